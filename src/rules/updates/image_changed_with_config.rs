use crate::broker;
use crate::deployment::Cluster;
use crate::hocon::Origin;
use crate::operator::releases;
use crate::report::{Certainty, Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// One update changes both the broker's release and the config, and each release refuses the other's config.
    ///
    /// From operator 2.2.19 the new pods boot with the old config, and it is replaced only once they are ready. Up to
    /// 2.2.18 the new config goes to the old pods first. Take two steps, with a config that both releases accept.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config: {data: "mqtt.client_attrs_init = []"}
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.3.2
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.3.2
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.9
    /// ```
    Rule::new("image-changed-with-config", Check::Change(check)).on(releases::SERIES_2_2)
}

fn check(old: &Cluster, new: &Cluster, findings: &mut Vec<Finding>) {
    let boots = |cluster: &Cluster| cluster.config().root().is_some() && cluster.cores().node.boot.loads();
    if old.broker() == new.broker()
        || old.config().text() == new.config().text()
        || !boots(old)
        || !boots(new)
    {
        return;
    }
    let config_first = new.operator.is(releases::CONFIG_BEFORE_PODS);
    let (config, pods) = if config_first { (new, old) } else { (old, new) };
    let Some(root) = config.config().root() else { return };
    let boot = broker::boot(pods.broker(), root.clone(), &pods.cores().node.variables, &mut {
        config.config().budget
    });
    for fault in boot.faults.iter().filter(|fault| fault.kind.is_fatal() && !fault.kind.rests_on_absence()) {
        let Origin::Text { key: span, .. } = fault.origin else { continue };
        let Some(key) = config.config().stray_key(&fault.key, Some(span)) else { continue };
        // A live update leaves these roots out.
        let is_sent = !config_first
            || !matches!(
                fault.path.first().map(String::as_str),
                Some("node" | "cluster" | "rpc" | "dashboard")
            );
        let Some(severity) = boot.tables.certainty_of(fault).and(Certainty::of(is_sent)).severity() else {
            continue;
        };
        let (operator, broker) = (new.operator, pods.broker());
        let (message, help) = if config_first {
            (
                say!(
                    "{} sends the config to the running {} first, which refuses `{}`",
                    operator,
                    broker,
                    key
                ),
                "change the image in one update, and the config in the next",
            )
        } else {
            (
                say!("{} starts {} with the old config, whose `{}` it refuses", operator, broker, key),
                "remove that key in one update, and change the image in the next",
            )
        };
        return findings.push(
            Finding::new(severity, &new.emqx.image.field, say!("{}, so the roll-out stalls", message), help)
                .with_key(&fault.key),
        );
    }
}
