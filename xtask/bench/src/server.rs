//! An HTTPS server that is started on loopback for one benchmark, and a client for it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Result, ensure};
use rustls::pki_types::CertificateDer;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

use crate::figures::{self, MIB};

pub fn is_on_path(program: &str) -> bool {
    env::var_os("PATH")
        .is_some_and(|path| env::split_paths(&path).any(|folder| folder.join(program).is_file()))
}

/// What a server's command line needs.
pub struct Setup {
    pub certificate: PathBuf,
    pub key: PathBuf,
    pub port: String,
}

/// It is stopped when this is dropped.
pub struct Server {
    process: Child,
    port: u16,
    certificate: CertificateDer<'static>,
}

impl Server {
    pub fn start(folder: &Path, command: impl FnOnce(Setup) -> Command) -> Result<Self> {
        let issued = rcgen::generate_simple_self_signed([Ipv4Addr::LOCALHOST.to_string()])?;
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
        let setup = Setup {
            certificate: folder.join("tls.crt"),
            key: folder.join("tls.key"),
            port: port.to_string(),
        };
        fs::write(&setup.certificate, issued.cert.pem())?;
        fs::write(&setup.key, issued.signing_key.serialize_pem())?;
        let log_path = folder.join("server.log");
        let log = File::create(&log_path)?;
        let process = command(setup).stdout(log.try_clone()?).stderr(log).spawn()?;
        let mut server = Self { process, port, certificate: issued.cert.der().clone() };
        let deadline = Instant::now() + Duration::from_secs(120);
        while TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_err() {
            let is_starting = server.process.try_wait()?.is_none() && Instant::now() < deadline;
            ensure!(is_starting, "the server did not start:\n{}", fs::read_to_string(&log_path)?);
            thread::sleep(Duration::from_millis(50));
        }
        Ok(server)
    }

    /// A client with one connection of its own, which it keeps open.
    pub fn client(&self, path: &'static str) -> Result<Client> {
        let mut roots = RootCertStore::empty();
        roots.add(self.certificate.clone())?;
        #[expect(deprecated, reason = "`serve` is built with ring, and the key exchange is not measured")]
        let versions = ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
        let config = versions
            .with_safe_default_protocol_versions()?
            .with_root_certificates(roots)
            .with_no_client_auth();
        let tls = ClientConnection::new(config.into(), Ipv4Addr::LOCALHOST.into())?;
        let socket = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port))?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(Duration::from_secs(10)))?;
        Ok(Client { stream: BufReader::new(StreamOwned::new(tls, socket)), path })
    }

    /// In MiB, as Linux reports it.
    pub fn resident_memory(&self) -> Result<f64> {
        Ok(figures::memory_of(self.process.id(), "VmRSS")? / MIB)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // It may have ended by itself.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// Just enough HTTP for one request after another, so that the client's own cost stays out of the figures.
pub struct Client {
    stream: BufReader<StreamOwned<ClientConnection, TcpStream>>,
    path: &'static str,
}

impl Client {
    /// Sends an `AdmissionReview`; anything but its admission is an error.
    pub fn admit(&mut self, review: &str) -> Result<()> {
        let (path, length) = (self.path, review.len());
        let headers =
            format!("host: localhost\r\ncontent-type: application/json\r\ncontent-length: {length}");
        self.stream
            .get_mut()
            .write_all(format!("POST {path} HTTP/1.1\r\n{headers}\r\n\r\n{review}").as_bytes())?;
        let (mut line, mut body) = (String::new(), Vec::new());
        while line != "\r\n" {
            line.clear();
            ensure!(self.stream.read_line(&mut line)? > 0, "the server closed the connection");
            if let Some(length) = line.strip_prefix("content-length:") {
                body.resize(length.trim().parse()?, 0);
            }
        }
        self.stream.read_exact(&mut body)?;
        let answer = String::from_utf8(body)?;
        ensure!(answer.contains(r#""allowed":true"#), "the request was not admitted: {answer}");
        Ok(())
    }
}
