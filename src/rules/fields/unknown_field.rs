use crate::rules::{Check, Rule};

rule! {
    /// A field that the CRD does not have is dropped, or gets the resource refused.
    ///
    /// `kubectl apply` refuses such a file. Other clients, Helm among them, may send it as it is, and the API server
    /// then prunes the field before any policy sees it: the setting is silently lost. The usual causes are a typo, a
    /// wrong indentation, and a field from another API version or operator release; the help says which.
    ///
    /// The fields of every release up to 2.3.0 are known in full. For later ones the finding is a warning, unless the
    /// field is one that its API version is known to have dropped. It is also a warning for a field without a value. A key that may be the tail of an unquoted password is given by
    /// position only.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.7.2
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 3
    ///     replicantTemplate:
    ///       spec:
    ///         replicas: 2
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.7.2
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 3
    ///   replicantTemplate:
    ///     spec:
    ///       replicas: 2
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/920>
    Rule::new("unknown-field", Check::File)
}
