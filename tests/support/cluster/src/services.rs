//! Stands in for kube-proxy. The API server tunnels its calls to Services here, so webhooks can stay as they are shipped.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::os::unix::net::{UnixListener, UnixStream};
use std::thread;

use anyhow::Result;
use serde_json::{Value, json};

use crate::Cluster;

/// Relative to the cluster's folder.
const SOCKET: &str = "services.socket";

pub(crate) fn egress_config() -> Value {
    let connection = json!({"proxyProtocol": "HTTPConnect", "transport": {"uds": {"udsName": SOCKET}}});
    json!({
        "apiVersion": "apiserver.k8s.io/v1beta1",
        "kind": "EgressSelectorConfiguration",
        "egressSelections": [{"name": "cluster", "connection": connection}],
    })
}

impl Cluster {
    /// From now on, every Service leads to this address.
    pub fn route_services_to(&self, address: SocketAddr) -> Result<()> {
        let listener = UnixListener::bind(self.folder().join(SOCKET))?;
        thread::spawn(move || {
            for caller in listener.incoming().flatten() {
                thread::spawn(move || tunnel(caller, address));
            }
        });
        Ok(())
    }
}

fn tunnel(mut caller: UnixStream, address: SocketAddr) -> io::Result<()> {
    let (mut head, mut byte) = (Vec::new(), [0]);
    while !head.ends_with(b"\r\n\r\n") {
        caller.read_exact(&mut byte)?;
        head.extend(byte);
    }
    let mut server = TcpStream::connect(address)?;
    caller.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
    let (mut from_caller, mut to_server) = (caller.try_clone()?, server.try_clone()?);
    thread::spawn(move || {
        let _ = io::copy(&mut from_caller, &mut to_server);
        to_server.shutdown(Shutdown::Both)
    });
    let _ = io::copy(&mut server, &mut caller);
    caller.shutdown(Shutdown::Both)
}
