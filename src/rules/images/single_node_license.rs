use crate::broker::Broker;
use crate::broker::releases::SINGLE_EDITION;
use crate::deployment::{BrokerPods, Deployment};
use crate::hocon::Value;
use crate::report::{Certainty, Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// From EMQX 5.9, several nodes need a licence key.
    ///
    /// The built-in licence covers one node, and the others stop with `SINGLE_NODE_LICENSE`. The CRD's default of two
    /// cores is enough to cause it. The key `evaluation` allows a cluster with 25 sessions.
    ///
    /// It is a warning where a key may come from `envFrom`, an `include` or a custom image, or may have been stored
    /// through the dashboard of a running Enterprise cluster. The setting `licenseProvided` silences it.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:6.0.0
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:6.0.0
    ///   coreTemplate:
    ///     spec:
    ///       env:
    ///         - name: EMQX_LICENSE__KEY
    ///           valueFrom:
    ///             secretKeyRef: {name: license, key: key}
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/1208>
    Rule::new("single-node-license", Check::Deployment(check))
}

fn check(deployment: &Deployment, findings: &mut Vec<Finding>) {
    let Some(nodes) = deployment.size().filter(|&nodes| nodes > 1) else { return };
    if let Some(severity) = lacks_license(deployment).and(deployment.is_clustered).severity() {
        let message = say!(
            "no `license.key` is set, and from EMQX 5.9 the built-in license covers one node, not these {}",
            nodes
        );
        let help = "set `license.key` (`evaluation` allows 25 sessions), or run one node";
        findings
            .push(Finding::new(severity, &deployment.config.field, message, help).with_key("license.key"));
    }
}

/// How sure it is that a second node would be refused.
pub(in crate::rules) fn lacks_license(deployment: &Deployment) -> Certainty {
    // A node without a key gets its peers'.
    let has_key = |pods: &BrokerPods| {
        let Some(config) = pods.config() else { return true };
        config.get("license").is_some_and(|license| {
            license.value == Value::Unknown
                || license.get("key").is_some_and(|key| key.as_str() != Some("default"))
        })
    };
    if deployment.broker.releases.is_none()
        || deployment.settings.license_provided
        || deployment.pods.iter().any(has_key)
    {
        return Certainty::Never;
    }
    let may_be_stored = deployment.stored_image.is_some_and(|stored| {
        Broker::of_image(stored, deployment.settings).is_open_source() != Certainty::Always
    });
    let may_be_unseen = may_be_stored
        || !deployment.broker.is_official
        || deployment.pods.iter().any(|pods| pods.node.has_unseen_settings);
    deployment.broker.is_in(SINGLE_EDITION).and(if may_be_unseen {
        Certainty::Maybe
    } else {
        Certainty::Always
    })
}
