//! A log that nobody reads costs lines, and nothing else.

use std::io::{BufRead, BufReader};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tempfile::TempDir;
use testbed::{Authority, Client, Daemon};

use crate::{counted, provider_request, serve};

#[test]
fn an_unread_log_holds_up_neither_reviews_nor_the_exit() -> Result<()> {
    let (folder, authority) = (TempDir::new()?, Authority::new()?);
    authority.issue(folder.path())?;
    let mut command = serve(&folder);
    command.args(["--listen", "127.0.0.1:0"]);
    let (mut daemon, log) = Daemon::start_piped(command)?;
    let mut lines = BufReader::new(log).lines();
    let listening: Value = serde_json::from_str(&lines.next().context("nothing is logged")??)?;
    let client =
        Client::new(listening["address"].as_str().context("no address")?.parse()?, &authority, None)?;

    // Each key is a line, and in all they are more than the pipe and the server hold.
    for _ in 0..50 {
        client.post("/provider", &provider_request(json!(vec!["{}"; 256])))?.json()?;
    }
    counted(&client, "dropped_log_lines_total")?;
    daemon.terminate()?;
    assert!(daemon.wait_for_exit()?.success());
    Ok(())
}
