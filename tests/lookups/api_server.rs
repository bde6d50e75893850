//! As much of the Kubernetes API as a get needs, over plain HTTP on loopback. `make e2e` uses the real one.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use crate::store::{Reply, Store};

/// Serves until the tests end, and returns a kubeconfig that leads there.
pub fn start(store: &Store) -> Result<Value> {
    let (listener, store) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, store.clone());
    let url = format!("http://{}", listener.local_addr()?);
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let store = store.clone();
            thread::spawn(move || answer(stream, &store));
        }
    });
    Ok(json!({
        "current-context": "test",
        "contexts": [{"name": "test", "context": {"cluster": "test"}}],
        "clusters": [{"name": "test", "cluster": {"server": url}}],
    }))
}

fn answer(mut stream: TcpStream, store: &Store) -> Result<()> {
    let head: Vec<String> =
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let asked = head.first().and_then(|line| line.strip_suffix(" HTTP/1.1")).unwrap_or_default();
    let (version, namespace, plural, name) = match asked.split('/').collect::<Vec<_>>()[..] {
        ["GET ", "api", version, "namespaces", namespace, plural, name] => {
            (version.into(), namespace, plural, name)
        }
        ["GET ", "apis", group, version, "namespaces", namespace, plural, name] => {
            (format!("{group}/{version}"), namespace, plural, name)
        }
        // It goes on record, where no test expects it.
        _ => (String::new(), "", "", asked),
    };
    let kind = match plural {
        "configmaps" => "ConfigMap",
        "secrets" => "Secret",
        "emqxes" => "EMQX",
        other => other,
    };
    let failure = |code: u16, reason: &str| {
        let details = json!({"name": name, "kind": plural});
        (code, json!({"kind": "Status", "status": "Failure", "reason": reason, "details": details, "code": code}).to_string())
    };
    let (code, body) = match store.get(namespace, format!("{version}/{kind}/{name}")) {
        Reply::Object(object) => (200, object.to_string()),
        Reply::Absent => failure(404, "NotFound"),
        Reply::Forbidden => failure(403, "Forbidden"),
        Reply::KindNotServed => (404, "404 page not found".into()),
        Reply::Hang => {
            io::copy(&mut stream, &mut io::sink())?;
            bail!("the client gave up");
        }
    };
    Ok(write!(
        stream,
        "HTTP/1.1 {code} -\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )?)
}
