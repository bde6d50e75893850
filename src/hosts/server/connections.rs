//! Accepts connections, and ends them without losing a request.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::json;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use super::log;
use super::routes::Routes;
use super::tls::CurrentConfig;

const MAX_CONNECTIONS: usize = 1000;
/// Longer than the 90 s after which Go's clients hang up. Closing first would race with their next request.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
/// At shutdown, the time that a quiet connection gets for a request that is already on its way.
const LAST_CALL: Duration = Duration::from_secs(1);
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

/// Serves until `stop`, and then until the open connections end. Returns how many did not end in time.
pub(super) async fn serve(
    listener: TcpListener,
    tls: CurrentConfig,
    routes: Arc<Routes>,
    stop: impl Future<Output = ()>,
) -> usize {
    let (close, closing) = watch::channel(());
    let connect =
        |stream| converse(stream, Arc::clone(&tls.borrow()).into(), Arc::clone(&routes), closing.clone());
    let mut open = JoinSet::new();
    let mut stop = pin!(stop);
    loop {
        tokio::select! {
            () = &mut stop => break,
            Some(_) = open.join_next() => {}
            accepted = listener.accept(), if open.len() < MAX_CONNECTIONS => match accepted {
                Ok((stream, _)) => drop(open.spawn(connect(stream))),
                Err(fault) => {
                    log::warn("cannot accept a connection", json!({"error": fault.to_string()}));
                    sleep(ACCEPT_RETRY).await;
                }
            },
        }
    }
    for stream in backlog(listener) {
        open.spawn(connect(stream));
    }
    close.send_replace(());
    // A handshake, the last call and a request, one after the other.
    let patience = routes.limits.time * 2 + LAST_CALL;
    let _ = timeout(patience, async { while open.join_next().await.is_some() {} }).await;
    open.len()
}

/// Closes the listener. The connections that the kernel has already accepted for it would be reset otherwise.
fn backlog(listener: TcpListener) -> Vec<TcpStream> {
    let Ok(listener) = listener.into_std() else { return Vec::new() };
    let waiting = listener.incoming().map_while(Result::ok).take(MAX_CONNECTIONS);
    waiting
        .filter_map(|stream| stream.set_nonblocking(true).and_then(|()| TcpStream::from_std(stream)).ok())
        .collect()
}

async fn converse(
    stream: TcpStream,
    tls: TlsAcceptor,
    routes: Arc<Routes>,
    mut closing: watch::Receiver<()>,
) {
    let peer = stream.peer_addr().ok();
    // Without this an answer can wait 40 ms for an acknowledgement.
    let _ = stream.set_nodelay(true);
    let stream =
        match timeout(routes.limits.time, tls.accept(stream)).await.unwrap_or_else(|late| Err(late.into())) {
            Ok(stream) => stream,
            Err(fault) => {
                return log::warn("handshake failed", json!({"peer": peer, "error": fault.to_string()}));
            }
        };
    let has_certificate = stream.get_ref().1.peer_certificates().is_some();
    let service = service_fn(|request| {
        let routes = Arc::clone(&routes);
        async move { Ok::<_, Infallible>(routes.answer(request, has_certificate).await) }
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service));
    let last_call = async {
        let _ = closing.changed().await;
        sleep(LAST_CALL).await;
    };
    // A connection's errors are the client's doing: it hung up, stayed idle or spoke no HTTP.
    tokio::select! {
        biased;
        _ = &mut connection => return,
        () = last_call => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}
