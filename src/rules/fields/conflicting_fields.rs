use crate::rules::{Check, Rule};

rule! {
    /// Fields that contradict each other get the resource refused, or one of them is lost.
    ///
    /// The CRD refuses a template with both `minAvailable` and `maxUnavailable`. In v3beta1 it also refuses replicants
    /// with fewer than 2 cores, and a roll-out of replicants that can make no progress or would take all of them down.
    ///
    /// A key that is written twice in one mapping is a warning: kubectl keeps the last, and Kustomize refuses the file.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 3
    ///       minAvailable: 2
    ///       maxUnavailable: 1
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 3
    ///       maxUnavailable: 1
    /// ```
    Rule::new("conflicting-fields", Check::File)
}
