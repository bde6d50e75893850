use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::ops::Deref;

use crate::operator::files::{self, Mounts};
use crate::operator::{Cluster, Pods, layout};
use crate::report::{Certainty, Finding, Severity, Shown, say};
use crate::resource::Part;
use crate::rules::{Check, Rule};

rule! {
    /// A ConfigMap or Secret is mounted over files that the broker needs.
    ///
    /// A mount hides the whole directory under it. The start script needs `vm.args` from `/opt/emqx/etc`, and writes to
    /// `data/configs`. A mount at the path of a file, without `subPath`, turns that file into a directory. Hiding `etc` or its
    /// certificates is a warning where the volume may have files of the same names.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       extraVolumes:
    ///         - {name: acl, configMap: {name: acl}}
    ///       extraVolumeMounts:
    ///         - {name: acl, mountPath: /opt/emqx/etc/acl.conf}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       extraVolumes:
    ///         - {name: acl, configMap: {name: acl}}
    ///       extraVolumeMounts:
    ///         - {name: acl, mountPath: /opt/emqx/etc/acl.conf, subPath: acl.conf}
    /// ```
    Rule::new("mount-hides-image-files", Check::Cluster(check))
}

const ONE_FILE: &str = "mount single files with `subPath`, or mount it elsewhere and point the config there";

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for pods in &cluster.pods {
        let projections = LazyCell::new(|| pods.template.projections());
        let needs = LazyCell::new(|| Needs::of(cluster, pods));
        for mount in pods.template.mounts().iter().filter(|mount| {
            projections.contains(&mount.json["name"].as_str())
                && !mount.has("subPath")
                && !mount.has("subPathExpr")
        }) {
            let Some(path) = mount.get("mountPath").text().map(|path| path.trim_end_matches('/')) else {
                continue;
            };
            if let Some((severity, outcome)) = harm(pods, &needs, mount, path) {
                findings.push(Finding::new(
                    severity,
                    &mount.field,
                    say!("a volume at `{}` {}", Shown::name(path), outcome),
                    ONE_FILE,
                ));
            }
        }
    }
}

struct Needs<'a> {
    mounts: Mounts<'a>,
    named_files: BTreeSet<String>,
    uses_stock_certificate: bool,
}

impl<'a> Needs<'a> {
    fn of(cluster: &Cluster, pods: &Pods<'a>) -> Self {
        let mut named_files = BTreeSet::new();
        named_files.extend(files::named_by(pods).into_iter().map(|file| file.path));
        Self {
            mounts: Mounts::of(cluster, pods),
            named_files,
            uses_stock_certificate: uses_stock_certificate(pods),
        }
    }
}

fn harm<'a>(
    pods: &Pods,
    needs: &impl Deref<Target = Needs<'a>>,
    mount: &Part,
    path: &str,
) -> Option<(Severity, &'static str)> {
    let uses_stock_acl = || pods.config().is_some_and(|config| config.at("authorization.sources").is_none());
    Some(match path.strip_prefix(layout::HOME) {
        Some("" | "/bin" | "/lib" | "/releases") => {
            (Severity::Error, "hides the broker itself, so no pod starts")
        }
        Some("/etc") if needs.mounts.leaves_out(mount.json["name"].as_str()?, "vm.args") => {
            (Severity::Error, "hides `vm.args`, so no pod starts")
        }
        Some("/etc") => (
            Severity::Warning,
            "hides `vm.args` and the stock certificates, so no pod starts unless it has its own",
        ),
        Some("/data/configs" | "/data/mnesia") => {
            (Severity::Error, "is read-only where the broker writes at boot, so no pod starts")
        }
        Some(file @ ("/etc/acl.conf" | "/etc/vm.args")) if file != "/etc/acl.conf" || uses_stock_acl() => {
            (Severity::Error, "is a directory where the broker needs a file, so no pod starts")
        }
        Some("/etc/certs") if needs.uses_stock_certificate => {
            (Severity::Warning, "hides the stock `cert.pem` and `key.pem`, which a TLS listener still uses")
        }
        _ if path.contains('.') && needs.named_files.contains(path) => {
            (Severity::Error, "is a directory, but the config names it as a file")
        }
        _ => return None,
    })
}

fn uses_stock_certificate(pods: &Pods) -> bool {
    let Some(config) = pods.config() else { return false };
    let mut secure = pods
        .listeners()
        .iter()
        .filter(|it| matches!(it.transport.as_str(), "ssl" | "wss") && it.enabled == Certainty::Always);
    secure.any(|listener| listener.node(config).and_then(|node| node.at("ssl_options.certfile")).is_none())
}
