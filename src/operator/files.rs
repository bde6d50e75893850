//! The files that a config names, and whether the pods will have them.

use super::layout::{DATA_DIR, HOME, is_within};
use super::{Cluster, Pods};
use crate::hocon::{Node, Origin, Segment, Value};
use crate::report::Certainty;
use crate::resource::{Part, Role};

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
const STOCK: [&str; 17] = [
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

/// The files that these pods' settings name, leaving out those of parts that are turned off.
pub(crate) fn named_by(pods: &Pods) -> Vec<NamedFile> {
    let mut files = Vec::new();
    if let Some(config) = pods.config() {
        collect(config, &mut Vec::new(), true, &mut files);
    }
    // Only one node has to import the users, and the dashboard's HTTPS is turned off by its port.
    let has_https =
        || pods.listener("dashboard.listeners.https").is_some_and(|it| it.enabled != Certainty::Never);
    files.retain(|file| match file.usage {
        FileUse::Users => pods.role == Role::Core,
        _ => !file.key.starts_with("dashboard.listeners.https.") || has_https(),
    });
    files
}

fn collect<'c>(node: &'c Node, path: &mut Vec<Segment<'c>>, is_on: bool, files: &mut Vec<NamedFile>) {
    let switch = node.get("enable").or_else(|| node.get("enabled"));
    let is_on =
        is_on && switch.map_or_else(|| is_on_unasked(node, path), |switch| switch.as_bool() == Some(true));
    for (segment, child) in node.children() {
        path.push(segment);
        match &child.value {
            Value::String(text) => files.extend(
                named_file(node, path, text, child.origin).filter(|file| is_on || file.usage == FileUse::Acl),
            ),
            Value::Object(_) | Value::Array(_) => collect(child, path, is_on, files),
            _ => {}
        }
        path.pop();
    }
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
    Some(NamedFile {
        path: absolute(written)?,
        key: path.iter().map(Segment::to_string).collect::<Vec<_>>().join("."),
        usage,
        origin,
    })
}

/// `None` if the path depends on a variable, or if the value is a file's content, which must never be shown.
fn absolute(written: &str) -> Option<String> {
    const LONGEST_PATH: usize = 255;
    let path = written.replace("${EMQX_ETC_DIR}", "/opt/emqx/etc");
    let is_path_character = |c: char| c.is_ascii_alphanumeric() || "/._-@".contains(c);
    let is_plain = path.len() <= LONGEST_PATH && path.chars().all(is_path_character) && !path.contains("..");
    // Base64 has slashes too, but no dots, and capitals all over.
    let is_path =
        path.contains('.') || path.contains('/') && !path.contains(|c: char| c.is_ascii_uppercase());
    if !is_plain || !is_path {
        return None;
    }
    let start = if path.starts_with('/') { "" } else { HOME };
    Some(
        path.split('/')
            .filter(|part| !matches!(*part, "" | "."))
            .fold(start.to_owned(), |path, part| path + "/" + part),
    )
}

/// How sure it is that these pods lack a file.
pub(crate) fn is_missing(cluster: &Cluster, pods: &Pods, path: &str) -> Certainty {
    let (template, mut covering) = (&pods.template, None::<(Part, String)>);
    for mount in template.mounts() {
        let Some(directory) = mount.get("mountPath").text().map(|at| format!("/{}", at.trim_matches('/')))
        else {
            return Certainty::Never;
        };
        if is_within(path, &directory)
            && covering.as_ref().is_none_or(|(_, outer)| outer.len() < directory.len())
        {
            covering = Some((mount, directory));
        }
    }
    if let Some((mount, directory)) = covering {
        return Certainty::of(is_left_out(pods, &mount, path[directory.len()..].trim_start_matches('/')));
    }
    if STOCK.iter().any(|stock| is_within(path, stock)) {
        return Certainty::Never;
    }
    let has_own_start = template.has_own_start() || !template.spec.json["lifecycle"]["postStart"].is_null();
    // The data directory holds what the dashboard uploaded, and what a container beside the broker put there.
    let may_be_stored = is_within(path, DATA_DIR)
        && (cluster.stored.is_some()
            || cluster.cores().template.is_persistent()
            || !template.other_containers().is_empty());
    let may_be_made = !cluster.broker.is_official || has_own_start || may_be_stored || pods.may_be_injected();
    if may_be_made { Certainty::Maybe } else { Certainty::Always }
}

/// Whether the mounted ConfigMap or Secret lists its files, and this one is not among them.
pub(crate) fn is_left_out(pods: &Pods, mount: &Part, relative: &str) -> bool {
    let Some(volume) = pods
        .template
        .volume_of(mount)
        .filter(|_| mount.get("subPath").is_empty() && !mount.has("subPathExpr"))
    else {
        return false;
    };
    let items = ["configMap", "secret"].iter().find_map(|source| volume[source]["items"].as_array());
    let may_be_it = |item: &serde_json::Value| {
        item["path"].as_str().is_none_or(|own| own.trim_start_matches("./") == relative || own.contains('$'))
    };
    items.is_some_and(|items| !items.is_empty() && !items.iter().any(may_be_it))
}
