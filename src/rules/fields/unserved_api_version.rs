use crate::rules::{Check, Rule};

rule! {
    /// The operator does not serve this API version or kind, so the API server refuses the resource.
    ///
    /// | Kind | API version | Operator releases |
    /// | --- | --- | --- |
    /// | EMQX | v2alpha1 | 2.0 to 2.2 |
    /// | EMQX | v2beta1 | 2.2 and 2.3 |
    /// | EMQX | v2 | 2.3 |
    /// | EMQX | v3beta1 | 3.0 |
    /// | Rebalance | v1beta4 | 2.1.3 to 2.2 |
    /// | Rebalance | v2beta1 | 2.2 and 2.3 |
    /// | EmqxBroker, EmqxEnterprise, EmqxPlugin | any | up to 2.2 |
    ///
    /// `emqx-policy migrate` carries an EMQX to a later API version. Nothing converts the three kinds for EMQX 4, which
    /// are otherwise passed over.
    ///
    /// An API version that may be newer than this policy is a warning, and its resource is not checked.
    ///
    /// ## Bad
    /// ```yaml
    /// # settings: {operatorVersion: 2.3.0}
    /// apiVersion: apps.emqx.io/v2alpha1
    /// spec:
    ///   image: emqx/emqx:5.0.26
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # settings: {operatorVersion: 2.1.4}
    /// apiVersion: apps.emqx.io/v2alpha1
    /// spec:
    ///   image: emqx/emqx:5.0.26
    /// ```
    Rule::new("unserved-api-version", Check::File)
}
