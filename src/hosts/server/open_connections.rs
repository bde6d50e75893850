//! The open connections, and which of them to close.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::{AbortHandle, Id, JoinSet};

use super::progress::{Progress, Stage};

#[derive(Default)]
pub(super) struct OpenConnections {
    tasks: JoinSet<()>,
    connections: HashMap<Id, Connection>,
}

struct Connection {
    task: AbortHandle,
    progress: Arc<Progress>,
}

impl OpenConnections {
    pub(super) fn count(&self) -> usize {
        self.tasks.len()
    }

    pub(super) fn start<F: Future<Output = ()> + Send + 'static>(
        &mut self,
        serve: impl FnOnce(Arc<Progress>) -> F,
    ) {
        let progress = Arc::new(Progress::new());
        let task = self.tasks.spawn(serve(Arc::clone(&progress)));
        self.connections.insert(task.id(), Connection { task, progress });
    }

    /// Waits for a connection to end; `None` if none is open.
    pub(super) async fn next_end(&mut self) -> Option<()> {
        let ended = self.tasks.join_next_with_id().await?;
        self.connections.remove(&ended.map_or_else(|aborted| aborted.id(), |(id, ())| id));
        Some(())
    }

    /// The stages that it leaves alone have timers of their own.
    pub(super) fn close_stalled(&self, patience: Duration) {
        for Connection { task, progress } in self.connections.values() {
            let (stage, start) = progress.stage_and_start();
            if matches!(stage, Stage::Header | Stage::Answer | Stage::Closing) && start.elapsed() > patience {
                task.abort();
            }
        }
    }

    /// Closes the connection that has kept the server waiting longest.
    ///
    /// Closing an idle one can race with the API server's next request, so those are spared unless they are the
    /// majority. Then they go first, or new connections would only displace each other.
    pub(super) fn make_way(&self) {
        let all = self.connections.values().map(|open| (open.progress.stage_and_start(), &open.task));
        let (idle, others): (Vec<_>, Vec<_>) = all.partition(|((stage, _), _)| *stage == Stage::Idle);
        let majority = if idle.len() > others.len() { idle } else { others };
        let oldest = majority.into_iter().min_by_key(|&((stage, start), _)| (stage == Stage::Review, start));
        if let Some((_, task)) = oldest {
            task.abort();
        }
    }
}
