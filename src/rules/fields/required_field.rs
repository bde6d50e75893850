use crate::rules::{Check, Rule};

rule! {
    /// A missing field that the CRD requires gets the resource refused.
    ///
    /// A Kustomize patch is only a part of a resource, so check what `kustomize build` prints, not the patch.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 3
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 3
    /// ```
    Rule::new("required-field", Check::File)
}
