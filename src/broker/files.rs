//! The files that a config names, and those that the image holds.

use super::Boot;
use crate::hocon::{Node, Origin, Segment};
use crate::report::{Certainty, secrecy};

pub(crate) const HOME: &str = "/opt/emqx";
pub(crate) const DATA_DIR: &str = "/opt/emqx/data";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileUse {
    /// The rules of a `file` authorization source, which the schema check itself reads.
    Acl,
    License,
    /// A certificate or key of a listener, a database or a bridge.
    Tls,
    /// Authorities that a listener does not check its clients against.
    UnusedAuthorities,
    /// Users to import.
    Users,
    /// A password given as `file://`.
    Secret,
}

pub(crate) struct NamedFile {
    pub key: String,
    /// Absolute.
    pub path: String,
    pub usage: FileUse,
    pub origin: Origin,
}

/// What an official image holds that a config may name.
pub(crate) const IN_THE_IMAGE: [&str; 17] = [
    "/opt/emqx/etc/acl.conf",
    "/opt/emqx/etc/auth-built-in-db-bootstrap.csv",
    "/opt/emqx/etc/certs/cacert.pem",
    "/opt/emqx/etc/certs/cert.pem",
    "/opt/emqx/etc/certs/key.pem",
    "/opt/emqx/etc/certs/client-cert.pem",
    "/opt/emqx/etc/certs/client-key.pem",
    "/opt/emqx/etc/examples",
    "/opt/emqx/lib",
    "/opt/emqx/releases",
    "/etc/ssl",
    "/usr",
    "/dev",
    "/proc",
    // The kubelet and identity webhooks mount tokens and authorities here.
    "/var/run/secrets",
    "/run/secrets",
    "/opt/emqx/data/bootstrap_api_key",
];

/// The files that a node's settings name, leaving out those of parts that are turned off.
pub(crate) fn named_by(boot: &Boot) -> Vec<NamedFile> {
    let mut files = Vec::new();
    // For each block on the path in hand, whether it is in use.
    let mut in_use = vec![true];
    boot.config.walk(&mut |path, parent, node| {
        in_use.truncate(path.len());
        let is_on = in_use[path.len() - 1];
        match node.as_str() {
            Some(text) => files.extend(
                named_file(parent, path, text, node.origin)
                    .filter(|file| is_on || file.usage == FileUse::Acl),
            ),
            None => in_use.push(is_on && is_switched_on(node, path)),
        }
        true
    });
    // The dashboard's HTTPS is turned off by its port.
    if !boot.listeners.iter().any(|it| it.transport == "https" && it.enabled != Certainty::Never) {
        files.retain(|file| !file.key.starts_with("dashboard.listeners.https."));
    }
    files
}

fn is_switched_on(block: &Node, path: &[Segment]) -> bool {
    let switch = block.get("enable").or_else(|| block.get("enabled"));
    switch.map_or_else(|| is_on_unasked(block, path), |switch| switch.as_bool() == Some(true))
}

/// Whether a block without a switch of its own is in use. A client's TLS settings are not.
fn is_on_unasked(block: &Node, path: &[Segment]) -> bool {
    use Segment::Key;
    match path {
        [Key("rpc")] => block.get("protocol").and_then(Node::as_str) == Some("ssl"),
        // Here `ssl` is a transport, or a listener's name.
        [Key("listeners"), below @ ..] | [Key("gateway"), _, Key("listeners"), below @ ..]
            if below.len() <= 2 =>
        {
            true
        }
        [.., Key("ssl")] | [.., Key("etcd" | "exporter" | "handler"), Key("ssl_options")] => false,
        _ => true,
    }
}

fn named_file(parent: &Node, path: &[Segment], text: &str, origin: Origin) -> Option<NamedFile> {
    let (Segment::Key(root), Segment::Key(key)) = (path.first()?, path.last()?) else { return None };
    let word = |key: &str| parent.get(key).and_then(Node::as_str);
    let (usage, written) = match (*root, *key, text.strip_prefix("file://")) {
        ("license", "key", Some(file)) => (FileUse::License, file),
        // Not every secret can be read from a file, and such a value is the secret itself.
        ("dashboard" | "node", _, Some(_)) => return None,
        (_, "password" | "secret" | "token", Some(file)) if file.starts_with('/') => (FileUse::Secret, file),
        ("authorization", "path", _) if word("type") == Some("file") => (FileUse::Acl, text),
        (_, "bootstrap_file", _) if word("backend") == Some("built_in_database") => (FileUse::Users, text),
        (_, "cacertfile", _) if word("verify") != Some("verify_peer") => (FileUse::UnusedAuthorities, text),
        (_, "certfile" | "keyfile" | "cacertfile", _) => (FileUse::Tls, text),
        _ => return None,
    };
    Some(NamedFile { path: absolute(written)?, key: Segment::dotted(path), usage, origin })
}

/// `None` if the path depends on a variable, or if the value is a file's content, which must never be shown.
fn absolute(written: &str) -> Option<String> {
    let path = written.replace("${EMQX_ETC_DIR}", "/opt/emqx/etc");
    if !secrecy::is_plain_path(&path) || path.contains("..") {
        return None;
    }
    let start = if path.starts_with('/') { "" } else { HOME };
    Some(
        path.split('/')
            .filter(|part| !matches!(*part, "" | "."))
            .fold(start.to_owned(), |path, part| path + "/" + part),
    )
}
