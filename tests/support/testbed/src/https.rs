//! A client that can stop halfway through a request, which the usual ones cannot.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned, SupportedProtocolVersion, version};
use serde_json::Value;

use crate::{Authority, Identity, PATIENCE};

#[derive(Clone)]
pub struct Client {
    address: SocketAddr,
    config: Arc<ClientConfig>,
}

/// The TLS handshake takes place at the first `send`.
pub struct Connection(BufReader<StreamOwned<ClientConnection, TcpStream>>);

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    /// The server said that this is its last answer on the connection.
    pub closes: bool,
    pub body: String,
}

impl Client {
    pub fn new(address: SocketAddr, trusted: &Authority, identity: Option<&Identity>) -> Result<Self> {
        Self::speaking(&version::TLS13, address, trusted, identity)
    }

    pub fn with_tls_1_2(address: SocketAddr, trusted: &Authority) -> Result<Self> {
        Self::speaking(&version::TLS12, address, trusted, None)
    }

    fn speaking(
        version: &'static SupportedProtocolVersion,
        address: SocketAddr,
        trusted: &Authority,
        identity: Option<&Identity>,
    ) -> Result<Self> {
        let mut roots = RootCertStore::empty();
        roots.add(CertificateDer::from_pem_slice(trusted.pem().as_bytes())?)?;
        #[allow(deprecated, reason = "the server uses ring too")]
        let provider = rustls::crypto::ring::default_provider();
        let builder = ClientConfig::builder_with_provider(provider.into())
            .with_protocol_versions(&[version])?
            .with_root_certificates(roots);
        let config = match identity {
            None => builder.with_no_client_auth(),
            Some(Identity { certificate, key }) => builder.with_client_auth_cert(
                vec![CertificateDer::from_pem_file(certificate)?],
                PrivateKeyDer::from_pem_file(key)?,
            )?,
        };
        Ok(Self { address, config: config.into() })
    }

    pub fn connect(&self) -> Result<Connection> {
        let socket = TcpStream::connect(self.address)?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.set_write_timeout(Some(PATIENCE))?;
        let tls = ClientConnection::new(Arc::clone(&self.config), self.address.ip().into())?;
        Ok(Connection(BufReader::new(StreamOwned::new(tls, socket))))
    }

    pub fn get(&self, path: &str) -> Result<Response> {
        self.connect()?.send(&format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n"))?.receive()
    }

    pub fn post(&self, path: &str, body: &impl ToString) -> Result<Response> {
        self.connect()?.post(path, body)
    }
}

impl Connection {
    pub fn send(&mut self, text: &str) -> Result<&mut Self> {
        self.0.get_mut().write_all(text.as_bytes())?;
        self.0.get_mut().flush()?;
        Ok(self)
    }

    pub fn post_in_chunks(&mut self, path: &str, body: &str) -> Result<Response> {
        self.send(&format!("POST {path} HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"))?;
        for chunk in body.as_bytes().chunks(10_000) {
            self.send(&format!("{:x}\r\n{}\r\n", chunk.len(), str::from_utf8(chunk)?))?;
        }
        self.send("0\r\n\r\n")?.receive()
    }

    /// Sends the head of a POST, and leaves the body to the caller.
    pub fn begin_post(&mut self, path: &str, length: usize) -> Result<&mut Self> {
        self.send(&format!(
            "POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\r\n"
        ))
    }

    pub fn post(&mut self, path: &str, body: &impl ToString) -> Result<Response> {
        let body = body.to_string();
        self.begin_post(path, body.len())?.send(&body)?.receive()
    }

    /// Waits until an answer begins, and leaves it unread.
    pub fn wait_for_answer(&mut self) -> Result<()> {
        ensure!(!self.0.fill_buf()?.is_empty(), "the server hung up");
        Ok(())
    }

    pub fn receive(&mut self) -> Result<Response> {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            ensure!(self.0.read_line(&mut head)? > 0, "the server hung up");
        }
        let mut headers = [httparse::EMPTY_HEADER; 32];
        let mut parsed = httparse::Response::new(&mut headers);
        parsed.parse(head.as_bytes())?;
        let header = |name: &str| {
            let found = parsed.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
            str::from_utf8(found.value).ok()
        };
        let body = match header("content-length") {
            Some(length) => self.read(length.parse()?)?,
            None => {
                ensure!(header("transfer-encoding") == Some("chunked"), "the answer has no length");
                self.read_chunks()?
            }
        };
        Ok(Response {
            status: parsed.code.context("the answer has no status")?,
            closes: header("connection") == Some("close"),
            body: String::from_utf8(body)?,
        })
    }

    fn read(&mut self, length: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        self.0.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// The API server sends a longer answer this way.
    fn read_chunks(&mut self) -> Result<Vec<u8>> {
        let mut body = Vec::new();
        loop {
            let mut line = String::new();
            self.0.read_line(&mut line)?;
            let length = usize::from_str_radix(line.trim(), 16)?;
            body.extend(&self.read(length + "\r\n".len())?[..length]);
            if length == 0 {
                return Ok(body);
            }
        }
    }
}

impl Response {
    /// The body of a successful answer.
    pub fn json(&self) -> Result<Value> {
        ensure!(self.status == 200, "HTTP {}: {}", self.status, self.body);
        Ok(serde_json::from_str(&self.body)?)
    }
}
