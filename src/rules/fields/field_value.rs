use crate::rules::{Check, Rule};

rule! {
    /// A value outside the CRD's choices, bounds or pattern gets the resource refused.
    ///
    /// These differ by operator release: `config.mode` was in lower case up to 2.2.1, and an API key's secret could have
    /// only 32 characters up to 2.2.3. Items that a list must not repeat, such as two Service ports with one number and
    /// protocol, are reported here too. So is a number beyond 32 bits, which the API server may store and the
    /// operator then cannot read.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       resources:
    ///         limits: {memory: 2GB}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       resources:
    ///         limits: {memory: 2Gi}
    /// ```
    Rule::new("field-value", Check::File)
}
