//! Large bodies and answers share a bounded room, and never take that of smaller ones.

use anyhow::Result;
use serde_json::json;
use testbed::{Connection, eventually};

use crate::{Server, admission_review, counted, emqx, provider_request};

const MIB: usize = 1 << 20;

fn padded_review(length: usize) -> String {
    let review = admission_review(&emqx("broker", "")).to_string();
    " ".repeat(length - review.len()) + &review
}

/// The server says "continue" once it has made room for the body.
fn announce(server: &Server, length: usize) -> Result<Connection> {
    let mut connection = server.client.connect()?;
    connection.send(&format!(
        "POST /validate HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: {length}\r\n\r\n"
    ))?;
    connection.wait_for_answer()?;
    Ok(connection)
}

#[test]
fn unfinished_bodies_shut_out_only_large_ones_and_only_while_they_last() -> Result<()> {
    let (server, large) = (Server::start(&["--timeout", "600"])?, padded_review(8 * MIB));
    let unfinished = (0..3).map(|_| announce(&server, 8 * MIB)).collect::<Result<Vec<_>>>()?;

    let announced = server.client.connect()?.begin_post("/mutate", 8 * MIB)?.receive()?;
    for response in [announced, server.client.connect()?.post_in_chunks("/validate", &large)?] {
        assert!(response.status == 503 && response.body.contains("too many large requests"), "{response:?}");
    }
    assert_eq!(counted(&server.client, r#"overloads_total{limit="buffers"}"#)?, 2);
    server.check_responsive()?;
    server.client.post("/validate", &padded_review(3 * MIB))?.json()?;

    drop(unfinished);
    eventually("the room to be free", || {
        server.client.connect()?.post_in_chunks("/validate", &large)?.json()
    })?;
    Ok(())
}

#[test]
fn a_light_review_has_room_when_nothing_else_has() -> Result<()> {
    let server = Server::start(&["--timeout", "600"])?;
    // Each takes half of what is left, down to 64 KiB.
    let lengths = [8 * MIB, 8 * MIB].into_iter().chain((16..=23).rev().map(|power| 1 << power));
    let _unfinished = lengths.map(|length| announce(&server, length)).collect::<Result<Vec<_>>>()?;
    assert_eq!(server.client.post("/validate", &padded_review((64 << 10) + 1))?.status, 503);
    assert_eq!(server.client.post("/validate", &padded_review(64 << 10))?.status, 200);
    Ok(())
}

#[test]
fn an_answer_keeps_its_room_until_it_is_read() -> Result<()> {
    // The provider repeats a key in its answer, and this one is more than the kernel's buffers hold.
    let server = Server::start(&["--timeout", "600", "--max-body", "25000000"])?;
    let request = provider_request(json!(["?".repeat(24_000_000)])).to_string();
    let mut unread = Vec::new();
    for _ in 0..3 {
        let mut connection = server.client.connect()?;
        connection.begin_post("/provider", request.len())?.send(&request)?.wait_for_answer()?;
        unread.push(connection);
    }
    assert_eq!(server.client.post("/provider", &request)?.status, 503);
    server.check_responsive()?;

    assert_eq!(unread[0].receive()?.status, 200);
    assert_eq!(server.client.post("/provider", &request)?.status, 200);
    Ok(())
}
