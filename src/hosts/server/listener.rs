//! Accepts connections, and stops without losing a request.

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::watch;
use tokio::time::{interval, sleep, timeout};

use super::metrics::Overload;
use super::open_connections::OpenConnections;
use super::routes::Routes;
use super::tls::CurrentConfig;
use super::{connection, limits, log};

const ACCEPT_RETRY: Duration = Duration::from_millis(100);
const STALL_CHECK_INTERVAL: Duration = Duration::from_millis(250);
/// A client that finds the backlog full tries again only after a second, and the usual 128 fill in one burst.
const BACKLOG: u32 = 1024;

pub(super) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // For a quick restart. On Windows it would let another process take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Serves until `stop`, and then until the open connections end. Returns how many did not end in time.
pub(super) async fn serve(
    listener: TcpListener,
    tls: CurrentConfig,
    routes: Arc<Routes>,
    stop: impl Future<Output = ()>,
) -> usize {
    let (close, closing) = watch::channel(());
    let connect = |stream, progress| {
        connection::serve(
            stream,
            Arc::clone(&tls.borrow()).into(),
            Arc::clone(&routes),
            progress,
            closing.clone(),
        )
    };
    let mut open = OpenConnections::default();
    let (mut stop, mut stall_check) = (pin!(stop), interval(STALL_CHECK_INTERVAL));
    loop {
        tokio::select! {
            () = &mut stop => break,
            Some(()) = open.next_end() => {}
            _ = stall_check.tick() => open.close_stalled(routes.limits.time),
            // One over the limit means that a connection was told to make way, and still has its socket.
            accepted = listener.accept(), if open.count() <= limits::CONNECTIONS => match accepted {
                Ok((stream, _)) => {
                    if open.count() == limits::CONNECTIONS {
                        open.make_way();
                        routes.metrics.count_overload(Overload::Connections);
                    }
                    open.start(|progress| connect(stream, progress));
                }
                Err(fault) => {
                    log::warn("cannot accept a connection", json!({"error": fault.to_string()}));
                    sleep(ACCEPT_RETRY).await;
                }
            },
        }
    }
    for stream in backlog(listener) {
        open.start(|progress| connect(stream, progress));
    }
    close.send_replace(());
    // A handshake, the last call and a request, one after the other.
    let patience = routes.limits.time * 2 + connection::LAST_CALL;
    let _ = timeout(patience, async { while open.next_end().await.is_some() {} }).await;
    open.count()
}

/// Closes the listener. The connections that the kernel has already accepted for it would be reset otherwise.
fn backlog(listener: TcpListener) -> Vec<TcpStream> {
    let Ok(listener) = listener.into_std() else { return Vec::new() };
    let waiting = listener.incoming().map_while(Result::ok).take(limits::CONNECTIONS);
    waiting
        .filter_map(|stream| stream.set_nonblocking(true).and_then(|()| TcpStream::from_std(stream)).ok())
        .collect()
}
