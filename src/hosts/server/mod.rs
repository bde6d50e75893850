//! `emqx-policy serve`: the Gatekeeper provider and the plain admission webhook, over HTTPS.

mod api_server;
mod buffers;
mod connection;
mod endpoint;
mod fetched;
mod limits;
mod listener;
mod log;
mod metrics;
mod open_connections;
mod progress;
mod provider;
mod question;
mod queue;
mod reader;
mod refusal;
mod reviews;
mod routes;
mod tls;
mod webhook;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use serde_json::json;

use crate::Settings;

/// The options of `serve`.
#[derive(Debug, clap::Args)]
#[group(id = "server")]
pub(crate) struct Args {
    /// The address to listen on; port 0 picks a free one
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:8443")]
    listen: SocketAddr,
    /// The server's certificate chain, as PEM; it is read again when it changes
    #[arg(long, value_name = "FILE")]
    tls_cert: PathBuf,
    /// The server's private key, as PEM
    #[arg(long, value_name = "FILE")]
    tls_key: PathBuf,
    /// Judge only for clients with a certificate from one of these authorities, as PEM
    #[arg(long, value_name = "FILE")]
    client_ca: Option<PathBuf>,
    /// Apply defaults at /mutate, as the `mutate` setting does
    #[arg(long)]
    mutate: bool,
    /// Read these kinds from the cluster, besides those of the `lookups` setting
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = Settings::LOOKUP_KINDS)]
    lookups: Vec<String>,
    /// How long the look-ups for one request may take together; at most half of --timeout counts
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    lookup_timeout: u32,
    /// The largest request body; the default holds both objects of the largest update
    #[arg(long, value_name = "BYTES", default_value_t = limits::DEFAULT_BODY_BYTES)]
    max_body: usize,
    /// How long a handshake, a header, a request or the sending of its answer may take
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    timeout: u16,
    /// How long to go on accepting connections after SIGTERM, while the Service forgets this pod
    #[arg(long, value_name = "SECONDS", default_value_t = 0)]
    shutdown_delay: u16,
}

/// Why the server could not start.
#[derive(Debug)]
pub(crate) enum Error {
    Certificates(String),
    /// The client's own error is left out, since it may quote a kubeconfig.
    NoAccount,
    Listen(SocketAddr, io::Error),
    System(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Certificates(fault) => out.write_str(fault),
            Self::NoAccount => out.write_str(
                "`lookups` needs the Kubernetes API: mount the pod's service account token, or set KUBECONFIG to a valid file",
            ),
            Self::Listen(address, fault) => write!(out, "cannot listen on {address}: {fault}"),
            Self::System(fault) => write!(out, "cannot start the server: {fault}"),
        }
    }
}

impl std::error::Error for Error {}

/// Serves until SIGTERM or SIGINT. `settings` are the webhook's: Gatekeeper sends its own with each request.
pub(crate) fn run(args: Args, settings: Settings) -> Result<(), Error> {
    log::start().map_err(Error::System)?;
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(limits::threads()).enable_all().build();
    let outcome = runtime.map_err(Error::System)?.block_on(serve(args, settings));
    log::flush();
    outcome
}

async fn serve(args: Args, mut settings: Settings) -> Result<(), Error> {
    settings.mutate |= args.mutate;
    settings.lookups = Settings::LOOKUP_KINDS
        .into_iter()
        .filter(|kind| settings.lookups.contains(kind) || args.lookups.iter().any(|it| it == kind))
        .collect();
    let files = tls::Files { certificate: args.tls_cert, key: args.tls_key, client_ca: args.client_ca };
    let limits = limits::Limits { body_bytes: args.max_body, time: Duration::from_secs(args.timeout.into()) };
    let metrics = Arc::new(metrics::Metrics::new());
    let api_server = if settings.lookups.is_empty() {
        None
    } else {
        // A request that ran out of time would be refused, and no neighbour may cause that.
        let time = Duration::from_millis(args.lookup_timeout.into()).min(limits.time / 2);
        Some(api_server::ApiServer::new(time, Arc::clone(&metrics)).await.ok_or(Error::NoAccount)?)
    };
    let reviews =
        reviews::Reviews::start(webhook::Webhook::new(&settings), api_server, limits, Arc::clone(&metrics))
            .map_err(Error::System)?;
    let routes = Arc::new(routes::Routes::new(reviews, limits, metrics, files.client_ca.is_some()));
    let tls = tls::watch(files, routes.metrics.certificate_failures.clone()).map_err(Error::Certificates)?;
    let stop = stop_signal().map_err(Error::System)?;
    let listener = listener::bind(args.listen).map_err(|fault| Error::Listen(args.listen, fault))?;
    let address = listener.local_addr().map_err(Error::System)?;
    log::info(
        "listening",
        json!({"address": address, "version": env!("CARGO_PKG_VERSION"), "enforce": settings.enforce, "mutate": settings.mutate, "lookups": settings.lookups}),
    );

    let delay = Duration::from_secs(args.shutdown_delay.into());
    let stop_accepting = async {
        stop.await;
        log::info("stopping", json!({"delaySeconds": delay.as_secs()}));
        routes.start_draining();
        tokio::time::sleep(delay).await;
    };
    let abandoned = listener::serve(listener, tls, Arc::clone(&routes), stop_accepting).await;
    log::info("stopped", json!({"abandonedConnections": abandoned}));
    Ok(())
}

/// The handlers are installed at once, so that a signal before the first poll is not fatal.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
