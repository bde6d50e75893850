//! What became of the settings that people most often carry over from EMQX 4.

/// An old key, or the start of some, and what to write now. The first that fits decides.
const SUCCESSORS: [(&str, &str); 31] = [
    ("allow_anonymous", "anonymous clients are let in until `authentication` has an authenticator"),
    ("mqtt.allow_anonymous", "anonymous clients are let in until `authentication` has an authenticator"),
    ("auth", "use `authentication` and `authorization.sources`"),
    ("acl_nomatch", "use `authorization.no_match`"),
    ("acl_deny_action", "use `authorization.deny_action`"),
    ("acl_file", "add a source of `type = file` to `authorization.sources`"),
    ("enable_acl_cache", "use `authorization.cache.enable`"),
    ("acl_cache_max_size", "use `authorization.cache.max_size`"),
    ("acl_cache_ttl", "use `authorization.cache.ttl`"),
    ("listener", "use `listeners.<type>.<name>.bind`, such as `listeners.tcp.default.bind`"),
    ("zone", "use `mqtt.<key>` for all clients, or `zones.<name>.mqtt.<key>`"),
    (
        "loaded_plugins",
        "the stock plugins are built in, each under its own root; for others use `plugins.states`",
    ),
    ("loaded_modules", "the modules are built in, each under its own root, such as `delayed` or `rewrite`"),
    ("module", "the modules are built in, each under its own root, such as `delayed` or `rewrite`"),
    ("log.level", "use `log.console.level`"),
    ("log.to", "use `log.console.enable` and `log.file.enable`"),
    ("log.dir", "use `log.file.default.path`"),
    ("cluster.discovery", "use `cluster.discovery_strategy`, which the operator sets"),
    ("cluster.k8s.app_name", "remove it; the name comes from `node.name`"),
    ("cluster.dns.app", "remove it; the name comes from `node.name`"),
    ("dashboard.listener", "use `dashboard.listeners.http.bind`"),
    ("dashboard.default_user", "use `dashboard.default_username` and `dashboard.default_password`"),
    ("admin_password", "use `dashboard.default_password`"),
    ("management", "the API shares the dashboard's listener; for its keys use `api_key.bootstrap_file`"),
    ("retainer.storage_type", "use `retainer.backend.storage_type`"),
    ("retainer.max_retained_messages", "use `retainer.backend.max_retained_messages`"),
    ("retainer.expiry_interval", "use `retainer.msg_expiry_interval`"),
    ("broker.sys_interval", "use `sys_topics.sys_msg_interval`"),
    ("broker.sys_heartbeat", "use `sys_topics.sys_heartbeat_interval`"),
    ("bridge", "use `connectors` with `actions` or `sources`, or `bridges` before 5.4"),
    ("web", "use a rule with an HTTP action"),
];

/// The same for the last step of a key of a listener.
const OF_LISTENERS: [(&str, &str); 9] = [
    ("certfile", "use `listeners.ssl.default.ssl_options.certfile`"),
    ("keyfile", "use `listeners.ssl.default.ssl_options.keyfile`"),
    ("cacertfile", "use `listeners.ssl.default.ssl_options.cacertfile`"),
    ("verify", "use `listeners.ssl.default.ssl_options.verify`"),
    ("fail_if_no_peer_cert", "use `listeners.ssl.default.ssl_options.fail_if_no_peer_cert`"),
    ("tls_versions", "use `listeners.ssl.default.ssl_options.versions`"),
    ("ciphers", "use `listeners.ssl.default.ssl_options.ciphers`"),
    ("peer_cert_as_username", "use `mqtt.peer_cert_as_username`"),
    ("mqtt_path", "use `listeners.ws.default.websocket.mqtt_path`"),
];

pub(crate) fn emqx4_successor(key: &str) -> Option<&'static str> {
    // Below `listener.<type>.<name>`, which is the bind.
    if let Some(setting) = key.strip_prefix("listener.").and_then(|rest| rest.splitn(3, '.').nth(2)) {
        let known = OF_LISTENERS.iter().find(|(old, _)| *old == setting).map(|&(_, successor)| successor);
        return known.or(Some("set it under `listeners.<type>.<name>`, such as `listeners.tcp.default`"));
    }
    let fits = |old: &str| key.strip_prefix(old).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    SUCCESSORS.iter().find(|(old, _)| fits(old)).map(|&(_, successor)| successor)
}
