//! What tests need to run servers on loopback, talk to them and leave nothing behind.

mod daemon;
mod https;
mod pki;

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

pub use daemon::Daemon;
pub use https::{Client, Connection, Response};
pub use pki::{Authority, Identity};

/// Generous, because only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Repeats an attempt until it succeeds. If it never does, the error is that of the last one.
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    let start = Instant::now();
    loop {
        match attempt() {
            Ok(value) => return Ok(value),
            Err(fault) if start.elapsed() > PATIENCE => {
                return Err(fault.context(format!("gave up waiting for {what}")));
            }
            Err(_) => {
                thread::sleep((start.elapsed() / 4).clamp(Duration::from_millis(10), Duration::from_secs(1)))
            }
        }
    }
}

/// Raises the limit on open files, for this process and those that it starts later.
pub fn allow_open_files(count: u64) -> Result<()> {
    ensure!(rlimit::increase_nofile_limit(count)? >= count, "this test needs {count} open files");
    Ok(())
}

/// A loopback address on which nothing listens at the moment.
pub fn free_address() -> Result<SocketAddr> {
    Ok(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?)
}
