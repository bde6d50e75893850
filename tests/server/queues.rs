//! Heavy reviews wait for each other, hold up no light one, and are dropped when their caller has gone.

use anyhow::{Result, ensure};
use serde_json::json;
use testbed::{Connection, eventually};

use crate::{Server, admission_review, counted, creation, emqx, provider_request};

const KEYS: usize = 256;

/// A few hundred bytes that make megabytes.
fn doubling() -> String {
    (0..16).fold("a0 = [1]\n".into(), |text, n| text + &format!("a{} = ${{a{n}}}${{a{n}}}\n", n + 1))
}

fn ask(server: &Server, path: &str, body: &impl ToString) -> Result<Connection> {
    let (mut connection, body) = (server.client.connect()?, body.to_string());
    connection.begin_post(path, body.len())?.send(&body)?;
    Ok(connection)
}

fn reviews_of(server: &Server, name: &str) -> usize {
    server.daemon.log().matches(&format!(r#""name":"{name}""#)).count()
}

fn wait_for_review_of(server: &Server, name: &str) -> Result<()> {
    eventually(name, || {
        ensure!(reviews_of(server, name) > 0);
        Ok(())
    })
}

/// Keeps the thread for heavy reviews busy with many keys, until the connection is dropped.
fn occupy(server: &Server) -> Result<Connection> {
    let key = json!({"request": creation(&emqx("long", &doubling()))}).to_string();
    let connection = ask(server, "/provider", &provider_request(json!(vec![key; KEYS])))?;
    wait_for_review_of(server, "long")?;
    Ok(connection)
}

#[test]
fn a_full_queue_refuses_its_largest_review_and_drops_those_whose_callers_go() -> Result<()> {
    let server = Server::start(&["--timeout", "600"])?;
    let long = occupy(&server)?;
    let mut largest = ask(&server, "/mutate", &admission_review(&emqx("largest", &"#".repeat(100_000))))?;
    // Small, so only their substitutions make these heavy.
    let small = admission_review(&emqx("abandoned", &doubling()));
    let waiting = (0..128).map(|_| ask(&server, "/validate", &small)).collect::<Result<Vec<_>>>()?;

    let refusal = largest.receive()?;
    assert!(refusal.status == 503 && refusal.body.contains("too many reviews"), "{refusal:?}");
    assert_eq!(counted(&server.client, r#"overloads_total{limit="queue"}"#)?, 1);
    server.check_responsive()?;

    drop(waiting);
    // By the next review of a key, the server has had time to see them go.
    let so_far = reviews_of(&server, "long");
    eventually("more keys to be judged", || {
        ensure!(reviews_of(&server, "long") > so_far + 2);
        Ok(())
    })?;
    drop(long);
    server.admit("/validate", &emqx("last", &"#".repeat(100_000)))?;
    wait_for_review_of(&server, "last")?;
    assert_eq!(reviews_of(&server, "abandoned"), 0);
    assert!(reviews_of(&server, "long") < KEYS);
    Ok(())
}

#[test]
fn sigterm_does_not_wait_for_work_that_has_timed_out() -> Result<()> {
    let mut server = Server::start(&["--timeout", "3"])?;
    let mut long = occupy(&server)?;
    server.daemon.terminate()?;
    assert_eq!(long.receive()?.status, 408);
    assert!(server.daemon.wait_for_exit()?.success());
    assert!(reviews_of(&server, "long") < KEYS);
    Ok(())
}
