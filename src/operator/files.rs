//! The files that a config names, and whether the pods will have them.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::layout::{DATA_DIR, HOME, is_within};
use super::{Cluster, Pods};
use crate::hocon::{Node, Origin, Segment};
use crate::report::{Certainty, secrecy};
use crate::resource::Role;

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
        // For each block on the path in hand, whether it is in use.
        let mut in_use = vec![true];
        config.walk(&mut |path, parent, node| {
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
    }
    // Only one node has to import the users, and the dashboard's HTTPS is turned off by its port.
    let has_https = LazyCell::new(|| {
        pods.listener("dashboard.listeners.https").is_some_and(|it| it.enabled != Certainty::Never)
    });
    files.retain(|file| match file.usage {
        FileUse::Users => pods.role == Role::Core,
        _ => !file.key.starts_with("dashboard.listeners.https.") || *has_https,
    });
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

/// What the pods of one role have mounted, for looking up many files.
pub(crate) struct Mounts<'a> {
    /// By directory, without its outer slashes. `None` if a mount's path is not known.
    by_directory: Option<BTreeMap<&'a str, Option<&'a str>>>,
    /// The files of each ConfigMap or Secret volume that lists them.
    listed: BTreeMap<&'a str, BTreeSet<&'a str>>,
    may_be_made: bool,
    data_may_be_stored: bool,
}

impl<'a> Mounts<'a> {
    pub(crate) fn of(cluster: &Cluster, pods: &Pods<'a>) -> Self {
        let template = &pods.template;
        let mut by_directory = Some(BTreeMap::new());
        for mount in template.mounts().iter().rev() {
            let is_whole = mount.get("subPath").is_empty() && !mount.has("subPathExpr");
            let volume = mount.json["name"].as_str().filter(|_| is_whole);
            by_directory = by_directory.zip(mount.get("mountPath").text()).map(|(mut all, directory)| {
                all.insert(directory.trim_matches('/'), volume);
                all
            });
        }
        let mut listed = BTreeMap::new();
        listed.extend(
            template
                .list("extraVolumes")
                .iter()
                .filter_map(|volume| Some((volume.json["name"].as_str()?, listed_files(volume.json)?))),
        );
        let has_own_start =
            template.has_own_start() || !template.spec.json["lifecycle"]["postStart"].is_null();
        Self {
            by_directory,
            listed,
            may_be_made: !cluster.broker.is_official || has_own_start || pods.may_be_injected(),
            // The data directory holds what the dashboard uploaded, and what a container beside the broker put there.
            data_may_be_stored: cluster.stored.is_some()
                || cluster.cores().template.is_persistent()
                || !template.other_containers().is_empty(),
        }
    }

    /// How sure it is that the pods lack a file.
    pub(crate) fn lack(&self, path: &str) -> Certainty {
        let Some(by_directory) = &self.by_directory else { return Certainty::Never };
        let ends = [path.len()].into_iter().chain(path.rmatch_indices('/').map(|(at, _)| at));
        let mut covering =
            ends.filter_map(|end| Some((by_directory.get(path[..end].trim_matches('/'))?, &path[end..])));
        if let Some((volume, relative)) = covering.next() {
            return Certainty::of(
                volume.is_some_and(|volume| self.leaves_out(volume, relative.trim_start_matches('/'))),
            );
        }
        if STOCK.iter().any(|stock| is_within(path, stock)) {
            return Certainty::Never;
        }
        if self.may_be_made || self.data_may_be_stored && is_within(path, DATA_DIR) {
            Certainty::Maybe
        } else {
            Certainty::Always
        }
    }

    /// Whether a volume lists its files, and this one is not among them.
    pub(crate) fn leaves_out(&self, volume: &str, file: &str) -> bool {
        self.listed.get(volume).is_some_and(|files| !files.contains(file))
    }
}

fn listed_files(volume: &serde_json::Value) -> Option<BTreeSet<&str>> {
    let items = ["configMap", "secret"].iter().find_map(|source| volume[source]["items"].as_array())?;
    let mut files = BTreeSet::new();
    for item in items {
        files.insert(item["path"].as_str().filter(|path| !path.contains('$'))?.trim_start_matches("./"));
    }
    (!files.is_empty()).then_some(files)
}
