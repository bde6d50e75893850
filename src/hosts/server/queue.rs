//! Threads for computation, behind a bounded queue in which the smallest job goes first.
//!
//! Tokio's blocking pool would not do: its queue has no bound, and it runs a job that nobody waits for any more.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::{io, thread};

use tokio::sync::oneshot;

use super::refusal::Refusal;

pub(super) struct Queue {
    capacity: usize,
    waiting: Mutex<Waiting>,
    has_jobs: Condvar,
}

#[derive(Default)]
struct Waiting {
    jobs: BTreeMap<Rank, Box<dyn FnOnce() + Send>>,
    arrivals: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    size: usize,
    arrival: u64,
}

/// Takes its job out of the queue when it is dropped.
struct Place<'q>(&'q Queue, Rank);

/// Tells a running job whether its caller has hung up or timed out.
pub(super) type IsAbandoned<'a> = &'a dyn Fn() -> bool;

impl Queue {
    /// The threads last as long as the process, whose exit does not wait for them.
    pub(super) fn start(name: &str, threads: usize, capacity: usize) -> io::Result<Arc<Self>> {
        let queue = Arc::new(Self { capacity, waiting: Mutex::default(), has_jobs: Condvar::new() });
        for _ in 0..threads {
            let queue = Arc::clone(&queue);
            thread::Builder::new().name(name.into()).spawn(move || queue.work())?;
        }
        Ok(queue)
    }

    /// A full queue refuses its largest job, which may be this one.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        size: usize,
        job: impl FnOnce(IsAbandoned) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (sender, receiver) = oneshot::channel();
        let _place = self.push(size, move || {
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| job(&|| sender.is_closed())));
            let _ = sender.send(outcome.unwrap_or(Err(Refusal::Panicked)));
        });
        receiver.await.unwrap_or(Err(Refusal::QueueFull))
    }

    fn push(&self, size: usize, job: impl FnOnce() + Send + 'static) -> Place<'_> {
        let mut waiting = self.lock();
        waiting.arrivals += 1;
        let rank = Rank { size, arrival: waiting.arrivals };
        waiting.jobs.insert(rank, Box::new(job));
        if waiting.jobs.len() > self.capacity {
            waiting.jobs.pop_last();
        }
        drop(waiting);
        self.has_jobs.notify_one();
        Place(self, rank)
    }

    fn work(&self) {
        loop {
            let mut waiting = self.lock();
            if let Some((_, job)) = waiting.jobs.pop_first() {
                drop(waiting);
                job();
            } else {
                drop(self.has_jobs.wait(waiting));
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.0.lock().jobs.remove(&self.1);
    }
}
