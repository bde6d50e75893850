//! SIGTERM loses no request that the server had accepted.

use anyhow::{Result, ensure};
use testbed::eventually;

use crate::{Server, admission_review, example, logged};

#[test]
fn a_request_that_is_half_sent_is_answered_after_the_port_has_closed() -> Result<()> {
    let mut server = Server::start(&["--timeout", "60"])?;
    let review = admission_review(&example("mended")?).to_string();
    let (first, second) = review.split_at(20);
    let mut half_sent = server.client.connect()?;
    half_sent.begin_post("/validate", review.len())?.send(first)?;
    let mut before_its_handshake = server.client.connect()?;
    let mut idle = server.client.connect()?;
    idle.post("/validate", &review)?;

    server.daemon.terminate()?;
    // The server hangs up on an idle connection only once the listener is closed.
    assert!(idle.receive().is_err());
    assert!(server.client.connect().is_err());

    for response in [half_sent.send(second)?.receive()?, before_its_handshake.post("/validate", &review)?] {
        assert_eq!(response.json()?["response"]["allowed"], true);
        assert!(response.closes);
    }
    assert!(server.daemon.wait_for_exit()?.success());
    assert!(server.daemon.log().contains(r#""abandonedConnections":0"#));
    Ok(())
}

#[test]
fn during_the_shutdown_delay_it_is_unready_but_still_answers() -> Result<()> {
    let mut server = Server::start(&["--shutdown-delay", "600"])?;
    assert_eq!(server.client.get("/readyz")?.status, 200);
    server.daemon.terminate()?;
    logged(&mut server.daemon, "stopping")?;
    eventually("the server to be unready", || {
        ensure!(server.client.get("/readyz")?.status == 503);
        Ok(())
    })?;
    assert_eq!(server.client.get("/healthz")?.status, 200);
    assert_eq!(server.admit("/validate", &example("mended")?)?["allowed"], true);
    Ok(())
}
