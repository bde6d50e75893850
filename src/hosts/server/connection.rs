//! One connection: the handshake, its requests, and an end that loses no answer.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::json;
use tokio::io;
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use super::progress::{Progress, Stage, Watched};
use super::routes::{Caller, Routes};
use super::{limits, log};

/// At shutdown, the time that a quiet connection gets for a request that is already on its way.
pub(super) const LAST_CALL: Duration = Duration::from_secs(1);
/// The most that one TLS record holds. Rustls would keep four for a client that does not read.
const TLS_RECORD_BYTES: usize = 16 << 10;

pub(super) async fn serve(
    stream: TcpStream,
    tls: TlsAcceptor,
    routes: Arc<Routes>,
    progress: Arc<Progress>,
    mut closing: watch::Receiver<()>,
) {
    let peer = stream.peer_addr().ok();
    // Without this an answer can wait 40 ms for an acknowledgement.
    let _ = stream.set_nodelay(true);
    let mut stream =
        match timeout(routes.limits.time, tls.accept(stream)).await.unwrap_or_else(|late| Err(late.into())) {
            Ok(stream) => stream,
            Err(fault) => {
                return log::warn("handshake failed", json!({"peer": peer, "error": fault.to_string()}));
            }
        };
    let (_, session) = stream.get_mut();
    session.set_buffer_limit(Some(TLS_RECORD_BYTES));
    let caller = Caller { has_certificate: session.peer_certificates().is_some(), progress: &progress };
    let routes = &routes;
    let service = service_fn(|request| async move {
        caller.progress.enter(Stage::Body);
        let response = routes.answer(request, caller).await;
        caller.progress.enter(Stage::Idle);
        Ok::<_, Infallible>(response)
    });
    let mut last_call = pin!(async {
        let _ = closing.changed().await;
        sleep(LAST_CALL).await;
    });
    {
        let watched = TokioIo::new(Watched { stream: &mut stream, progress: &progress });
        let mut connection = pin!(http().serve_connection(watched, service));
        // A connection's errors are the client's doing: it hung up, stayed idle or spoke no HTTP.
        tokio::select! {
            biased;
            outcome = &mut connection => if outcome.is_err_and(|fault| !fault.is_parse()) { return },
            () = &mut last_call => {
                connection.as_mut().graceful_shutdown();
                return drop(connection.await);
            }
        }
    }
    // Closing on unread bytes resets the connection, and a client that is still sending would miss its refusal.
    progress.enter(Stage::Closing);
    let ((mut socket, _), mut nowhere) = (stream.into_inner(), io::sink());
    tokio::select! {
        _ = io::copy(&mut socket, &mut nowhere) => {}
        () = last_call => {}
    }
}

fn http() -> http1::Builder {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits::IDLE_TIME);
    http.max_header_size(limits::HEADER_BYTES).max_buf_size(limits::HEADER_BYTES);
    // Otherwise hyper copies an answer into a buffer of its own, where it is not counted.
    http.writev(true);
    http
}
