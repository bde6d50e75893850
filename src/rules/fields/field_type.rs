use crate::rules::{Check, Rule};

rule! {
    /// A value of the wrong type gets the resource refused.
    ///
    /// Most often a number or a boolean stands where Kubernetes wants a string, as in `env` and in annotations. kubectl
    /// reads YAML 1.1, where `yes`, `no`, `on` and `off` are booleans too. A Flux `${VAR}` may become anything, and is
    /// not checked. At admission [unreadable-field](unreadable-field.md) makes the same check of the fields that rules read.
    /// In a workload, only `replicas`, container ports and the values of variables are checked.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       env:
    ///         - {name: EMQX_MQTT__MAX_INFLIGHT, value: 64}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       env:
    ///         - {name: EMQX_MQTT__MAX_INFLIGHT, value: "64"}
    /// ```
    Rule::new("field-type", Check::File)
}
