//! `serve` is stopped and started while the API server keeps calling it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use anyhow::{Result, anyhow, ensure};
use cluster::Cluster;
use testbed::Daemon;

use crate::hosts::Stage;
use crate::shipped::example;
use crate::suite::{Scenario, scenarios};

pub const SCENARIOS: &[Scenario<Stage>] = scenarios![a_restart_under_load_loses_no_accepted_request];

const CLIENTS: usize = 4;
const BATCH: usize = 50;
const NAME: &str = "under-load";

fn a_restart_under_load_loses_no_accepted_request(stage: &mut Stage) -> Result<()> {
    let (cluster, server) = (&stage.cluster, &mut stage.judge.daemon);
    let is_over = AtomicBool::new(false);
    let admitted = thread::scope(|scope| {
        let clients: Vec<_> =
            (0..CLIENTS).map(|_| scope.spawn(|| keep_creating(cluster, &is_over))).collect();
        let restarted = restart_twice(server);
        is_over.store(true, Ordering::Relaxed);
        let counts =
            clients.into_iter().map(|client| client.join().map_err(|_| anyhow!("a client panicked"))?);
        restarted.and(counts.sum::<Result<usize>>())
    })?;
    let judged = validations(server);
    ensure!(admitted == judged, "the server judged {judged} requests, but {admitted} answers arrived");
    Ok(())
}

fn restart_twice(server: &mut Daemon) -> Result<()> {
    wait_for_a_batch(server)?;
    for _ in 0..2 {
        server.terminate()?;
        ensure!(server.wait_for_exit()?.success(), "the server did not end well");
        server.restart()?;
        wait_for_a_batch(server)?;
    }
    Ok(())
}

fn wait_for_a_batch(server: &mut Daemon) -> Result<()> {
    let enough = validations(server) + BATCH;
    server.wait_for("the load to arrive", |server| {
        ensure!(validations(server) >= enough, "too few requests");
        Ok(())
    })
}

fn validations(server: &Daemon) -> usize {
    server
        .log()
        .lines()
        .filter(|line| line.contains(NAME) && line.contains(r#""endpoint":"validate""#))
        .count()
}

/// Returns how many were admitted. The only failure allowed is a connection that was never accepted.
fn keep_creating(cluster: &Cluster, is_over: &AtomicBool) -> Result<usize> {
    let batch = example("mended", NAME)?.to_string().repeat(BATCH);
    let mut admitted = 0;
    while !is_over.load(Ordering::Relaxed) {
        let printed = cluster.send("create --dry-run=server --validate=false", &batch)?;
        for line in printed.stderr.lines() {
            ensure!(line.contains("connect: connection refused"), "a request was lost: {line}");
        }
        admitted += printed.stdout.lines().count();
    }
    Ok(admitted)
}
