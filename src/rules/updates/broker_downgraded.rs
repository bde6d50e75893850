use crate::deployment::Deployment;
use crate::report::{Certainty, Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// The broker goes back to an older release, or from Enterprise to open source.
    ///
    /// The new nodes inherit config and data that they may not understand, and can fail to join. It is only a warning,
    /// because going back is also how a failed upgrade is undone.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.7.2
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.7.2
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.9
    /// ```
    Rule::new("broker-downgraded", Check::Upgrade(check))
}

fn check(old: &Deployment, new: &Deployment, findings: &mut Vec<Finding>) {
    let (before, after) = (&old.broker, &new.broker);
    let is_older = after.candidates().last < before.candidates().first;
    let loses_enterprise =
        before.is_open_source() == Certainty::Never && after.is_open_source() == Certainty::Always;
    if is_older || loses_enterprise {
        let message = say!(
            "this is a downgrade from {} to {}, which may not read the newer config and data",
            before,
            after
        );
        findings.push(Finding::warning(
            &new.image.field,
            message,
            "unless this undoes a failed upgrade, export the data and start a new cluster",
        ));
    }
}
