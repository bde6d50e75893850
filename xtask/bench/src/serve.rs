//! `emqx-policy serve` under a sustained load.

use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use crate::figures::{self, Bar};
use crate::inputs;
use crate::server::{Client, Server};

const CONNECTIONS: usize = 64;
const LENGTH: Duration = Duration::from_secs(30);
/// By then every connection is open and has its buffers.
const SETTLED: Duration = Duration::from_secs(5);

#[derive(Default)]
struct Tally {
    times: Vec<Duration>,
    errors: u32,
}

pub fn run(cli: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let server = Server::start(folder.path(), |setup| {
        let mut command = Command::new(cli);
        command.args([
            "serve",
            "--operator-version",
            "2.2.29",
            "--listen",
            &format!("127.0.0.1:{}", setup.port),
        ]);
        command.arg("--tls-cert").arg(setup.certificate).arg("--tls-key").arg(setup.key);
        command
    })?;
    let (review, start) = (inputs::typical_review()?, Instant::now());
    let (mut total, early, late) = thread::scope(|scope| -> Result<_> {
        let load = || anyhow::Ok(keep_asking(server.client("/validate")?, &review, start + LENGTH));
        let clients: Vec<_> = (0..CONNECTIONS).map(|_| scope.spawn(load)).collect();
        let memory_after = |elapsed: Duration| {
            thread::sleep(elapsed.saturating_sub(start.elapsed()));
            server.resident_memory()
        };
        let (early, late) = (memory_after(SETTLED)?, memory_after(LENGTH - Duration::from_secs(1))?);
        let mut total = Tally::default();
        for client in clients {
            let tally = client.join().map_err(|_| anyhow!("a client panicked"))??;
            total.times.extend(tally.times);
            total.errors += tally.errors;
        }
        Ok((total, early, late))
    })?;
    let rate = total.times.len() as f64 / LENGTH.as_secs_f64();
    let [median, p99] = [50, 99].map(|percent| figures::time(figures::percentile(&mut total.times, percent)));
    let measure = format!("`serve` under {CONNECTIONS} connections for {} s", LENGTH.as_secs());
    let speed = format!("{rate:.0} requests a second, median {median}, p99 {p99}");
    figures::row(&measure, &speed, total.errors.into(), " errors", Bar::AtMost(0.0));
    let sizes = format!("{late:.1} MiB at the end against {early:.1} MiB after {} s", SETTLED.as_secs());
    figures::row("Its resident memory", &sizes, late / early, "×", Bar::AtMost(1.1));
    Ok(())
}

/// Sends the next request as soon as the last is answered. An error leaves the connection unusable.
fn keep_asking(mut client: Client, review: &str, end: Instant) -> Tally {
    let mut tally = Tally::default();
    while Instant::now() < end && tally.errors == 0 {
        let start = Instant::now();
        match client.admit(review) {
            Ok(()) => tally.times.push(start.elapsed()),
            Err(_) => tally.errors += 1,
        }
    }
    tally
}
