//! Every bound on the server's time and memory. docs/webhook.md states them, and the memory limit in
//! policies/server/deployment.yaml follows from them.

use std::thread;
use std::time::Duration;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

pub(super) const DEFAULT_BODY_BYTES: usize = 8 * MIB;
pub(super) const HEADER_BYTES: usize = 16 * KIB;
/// Below the 1024 open files that a process usually gets.
pub(super) const CONNECTIONS: usize = 1000;
/// Longer than the 90 s after which Go's clients hang up. Closing first would race with their next request.
pub(super) const IDLE_TIME: Duration = Duration::from_secs(120);

/// An ordinary update fits, with both its objects and their `managedFields`.
pub(super) const LIGHT_BYTES: usize = 64 * KIB;
/// Each can double a text, so a few hundred bytes with many of them are as much work as megabytes without.
pub(super) const LIGHT_SUBSTITUTIONS: usize = 12;
/// A waiting review keeps its connection, so together these stay under half of [`CONNECTIONS`].
pub(super) const WAITING_LIGHT_REVIEWS: usize = 256;
pub(super) const WAITING_HEAVY_REVIEWS: usize = 128;

/// Each takes a connection, and so one of the open files that [`CONNECTIONS`] leaves.
pub(super) const LOOKUPS_AT_ONCE: usize = 8;
/// For all the objects that were looked up and wait for their review.
pub(super) const LOOKED_UP_BYTES: usize = 16 * MIB;

/// The shipped template sends one.
pub(super) const PROVIDER_KEYS: usize = 256;
pub(super) const WAITING_LOG_LINES: usize = 2048;

/// The limits that options set.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub body_bytes: usize,
    pub time: Duration,
}

/// The size of the JSON that is read from a request.
#[derive(Clone, Copy, Default)]
pub(super) struct JsonSize {
    /// What the values themselves take, which can be a hundred times their text.
    pub memory_bytes: usize,
    /// Of strings and keys. A review parses many of them into trees of its own.
    pub text_bytes: usize,
    /// Of lists and long maps. A review may make a model and a finding of each.
    pub entries: usize,
}

impl Limits {
    /// For all the bodies and answers that are held at one time.
    pub(super) fn buffered_bytes(self) -> usize {
        self.scale().saturating_mul(4)
    }

    /// Two objects of etcd's 1.5 MiB fit, even as lists of short variables.
    pub(super) fn json(self) -> JsonSize {
        let scale = self.scale();
        JsonSize {
            memory_bytes: scale.saturating_mul(12),
            text_bytes: scale / 16 * 7,
            entries: scale / MIB * 15_000,
        }
    }

    /// A higher `--max-body` raises the other limits with it. A lower one is no reason to refuse what fits it.
    fn scale(self) -> usize {
        self.body_bytes.max(DEFAULT_BODY_BYTES)
    }
}

/// For the network, and as many again for light reviews. The allocator keeps freed memory for each thread, so
/// the number must not follow the size of the node.
pub(super) fn threads() -> usize {
    thread::available_parallelism().map_or(1, usize::from).clamp(2, 4)
}
