//! A request that is too large or too slow is refused, and holds up no other.

use std::io::Read;
use std::net::TcpStream;

use anyhow::Result;

use crate::{Server, example};

#[test]
fn a_large_body_is_refused_whether_or_not_its_length_is_announced() -> Result<()> {
    let server = Server::start(&["--max-body", "1000"])?;
    let announced = server.client.connect()?.begin_post("/validate", 1001)?.receive()?;
    let chunked = format!(
        "POST /validate HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n3e9\r\n{}\r\n",
        " ".repeat(1001)
    );
    for response in [announced, server.client.connect()?.send(&chunked)?.receive()?] {
        assert_eq!(
            (response.status, response.body.as_str()),
            (413, "the body is over 1000 bytes (--max-body)\n")
        );
    }
    assert_eq!(
        server.client.post("/validate", &" ".repeat(1000))?.status,
        400,
        "a body at the limit is read"
    );
    Ok(())
}

#[test]
fn stalled_clients_are_dropped_while_others_are_served() -> Result<()> {
    let server = Server::start(&["--timeout", "3"])?;
    let mut without_handshake = TcpStream::connect(server.address)?;
    let mut without_body = server.client.connect()?;
    without_body.begin_post("/validate", 10)?;

    assert_eq!(server.admit("/validate", &example("mended")?)?["allowed"], true);
    assert_eq!(without_body.receive()?.status, 408);
    assert_eq!(without_handshake.read(&mut [0])?, 0);
    Ok(())
}
