//! No client can keep a connection by stalling, or keep others out by holding many.

use std::io::{self, Read};
use std::net::TcpStream;

use anyhow::{Result, ensure};
use testbed::{Connection, eventually};

use crate::{Server, counted};

const HEALTH: &str = "GET /healthz HTTP/1.1\r\n\r\n";
const OVER_THE_LIMIT: usize = 1005;

fn kept_open(server: &Server) -> Result<Connection> {
    let mut connection = server.client.connect()?;
    connection.send(HEALTH)?.receive()?;
    Ok(connection)
}

#[test]
fn a_slow_header_is_cut_off_while_an_idle_connection_stays() -> Result<()> {
    let server = Server::start(&["--timeout", "2"])?;
    let mut idle = kept_open(&server)?;
    for mut slow in [server.client.connect()?, kept_open(&server)?] {
        slow.send("POST /validate HTTP/1.1\r\nX-Slow: ")?;
        eventually("the server to hang up", || {
            ensure!(slow.send("a").is_err());
            Ok(())
        })?;
    }
    assert_eq!(idle.send(HEALTH)?.receive()?.status, 200);
    Ok(())
}

#[test]
fn a_large_header_is_refused() -> Result<()> {
    let server = Server::start(&[])?;
    let request = format!("GET /healthz HTTP/1.1\r\nX-Large: {}\r\n\r\n", "a".repeat(17 << 10));
    assert_eq!(server.client.connect()?.send(&request)?.receive()?.status, 431);
    Ok(())
}

#[test]
fn a_client_that_reads_no_answers_is_cut_off() -> Result<()> {
    let server = Server::start(&["--timeout", "2"])?;
    let (mut deaf, requests) = (server.client.connect()?, "GET /metrics HTTP/1.1\r\n\r\n".repeat(1000));
    let fault = loop {
        if let Err(fault) = deaf.send(&requests) {
            break fault.downcast::<io::Error>()?;
        }
    };
    assert_ne!(fault.kind(), io::ErrorKind::WouldBlock, "it was the client that gave up");
    server.check_responsive()
}

#[test]
fn at_the_limit_the_oldest_connection_of_the_crowd_makes_way() -> Result<()> {
    testbed::allow_open_files(2048)?;
    let server = Server::start(&["--timeout", "600"])?;
    let mut api_server = kept_open(&server)?;

    let mut half_open =
        (0..OVER_THE_LIMIT).map(|_| TcpStream::connect(server.address)).collect::<Result<Vec<_>, _>>()?;
    server.check_responsive()?;
    counted(&server.client, r#"overloads_total{limit="connections"}"#)?;
    assert_eq!(half_open[0].read(&mut [0])?, 0);
    assert_eq!(api_server.send(HEALTH)?.receive()?.status, 200, "it is older, but not of the crowd");
    drop(half_open);

    let mut newcomer = server.client.connect()?;
    newcomer.send("GET /healthz")?;
    let mut idle = (0..OVER_THE_LIMIT).map(|_| kept_open(&server)).collect::<Result<Vec<_>>>()?;
    server.check_responsive()?;
    assert!(idle[0].send(HEALTH).and_then(Connection::receive).is_err());
    assert_eq!(newcomer.send(" HTTP/1.1\r\n\r\n")?.receive()?.status, 200);
    Ok(())
}
