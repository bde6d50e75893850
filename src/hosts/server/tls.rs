//! The TLS configuration, kept in step with its files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};
use serde_json::json;
use tokio::sync::watch;

use super::log;

/// The contents are compared, since the kubelet replaces a mounted Secret by moving a link.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

pub(super) type CurrentConfig = watch::Receiver<Arc<ServerConfig>>;

pub(super) struct Files {
    pub certificate: PathBuf,
    pub key: PathBuf,
    pub client_ca: Option<PathBuf>,
}

#[derive(PartialEq)]
struct Pem {
    certificate: Vec<u8>,
    key: Vec<u8>,
    client_ca: Option<Vec<u8>>,
}

/// Fails if the files are unusable now. A later change that is unusable leaves the last good one in force.
pub(super) fn watch(files: Files, failures: Counter) -> Result<CurrentConfig, String> {
    let mut seen = files.read();
    let (sender, receiver) = watch::channel(files.configure(&seen)?);
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(CHECK_INTERVAL).await;
            let current = files.read();
            if current == seen {
                continue;
            }
            seen = current;
            match files.configure(&seen) {
                Ok(config) => {
                    sender.send_replace(config);
                    log::info("certificates reloaded", json!({}));
                }
                Err(fault) => {
                    failures.inc();
                    log::warn("certificates not reloaded", json!({"error": fault}));
                }
            }
        }
    });
    Ok(receiver)
}

impl Files {
    fn read(&self) -> Result<Pem, String> {
        let read =
            |path: &Path| fs::read(path).map_err(|fault| format!("cannot read {}: {fault}", path.display()));
        Ok(Pem {
            certificate: read(&self.certificate)?,
            key: read(&self.key)?,
            client_ca: self.client_ca.as_deref().map(read).transpose()?,
        })
    }

    fn configure(&self, pem: &Result<Pem, String>) -> Result<Arc<ServerConfig>, String> {
        let pem = pem.as_ref().map_err(String::clone)?;
        let chain = certificates(&pem.certificate, &self.certificate)?;
        // The PEM reader's own errors can quote a line of the key.
        let key = PrivateKeyDer::from_pem_slice(&pem.key)
            .map_err(|_| format!("{} holds no unencrypted private key in PEM form", self.key.display()))?;

        let provider = Arc::new(provider());
        let clients = match self.client_ca.as_deref().zip(pem.client_ca.as_deref()) {
            None => WebPkiClientVerifier::no_client_auth(),
            Some((path, authorities)) => {
                let mut roots = RootCertStore::empty();
                roots.add_parsable_certificates(certificates(authorities, path)?);
                // The kubelet's probes bring no certificate, so it is the routes that demand one.
                WebPkiClientVerifier::builder_with_provider(roots.into(), Arc::clone(&provider))
                    .allow_unauthenticated()
                    .build()
                    .map_err(|fault| format!("cannot use {}: {fault}", path.display()))?
            }
        };
        let config = ServerConfig::builder_with_provider(provider)
            .with_protocol_versions(&[&rustls::version::TLS13])
            .and_then(|builder| builder.with_client_cert_verifier(clients).with_single_cert(chain, key));
        config.map(Arc::new).map_err(|fault| {
            format!("cannot use {} with {}: {fault}", self.certificate.display(), self.key.display())
        })
    }
}

fn certificates(pem: &[u8], path: &Path) -> Result<Vec<CertificateDer<'static>>, String> {
    let found: Option<Vec<_>> = CertificateDer::pem_slice_iter(pem).map(Result::ok).collect();
    found
        .filter(|chain| !chain.is_empty())
        .ok_or_else(|| format!("{} holds no certificate in PEM form", path.display()))
}

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds with a C compiler alone")]
pub(super) fn provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}
