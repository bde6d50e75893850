use crate::rules::{Check, Rule};

rule! {
    /// Flux will replace one of the broker's own placeholders.
    ///
    /// Flux takes every `${name}` for one of its variables, and puts nothing in place of one that it does not have. A query, a
    /// topic or a request then lacks the client's value. Written as `$${name}`, the placeholder reaches the broker. This is
    /// reported only under `--flux`, for the config and for `EMQX_*` variables.
    ///
    /// ## Bad
    /// ```yaml
    /// # with --flux
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.default.mountpoint = "${username}/"
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # with --flux
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.default.mountpoint = "$${username}/"
    /// ```
    Rule::new("placeholder-lost-to-flux", Check::File)
}
