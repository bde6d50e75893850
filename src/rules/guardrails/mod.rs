//! What a platform team may want to forbid, although it works. All but the first are off until given a level.

mod authentication_bypassed;
mod dashboard_exposed;
mod default_dashboard_password;
mod ephemeral_storage;
mod literal_secret;
mod plaintext_listener_exposed;
mod unauthenticated_listener_exposed;
mod unpinned_image;

use crate::broker::{Listener, ListenerGroup};
use crate::deployment::{Deployment, Route};
use crate::hocon::{Node, Value};
use crate::report::Certainty;
use crate::resource::ServiceKind;
use crate::rules::Rule;

pub(super) const RULES: &[Rule] = &[
    authentication_bypassed::RULE,
    unauthenticated_listener_exposed::RULE,
    plaintext_listener_exposed::RULE,
    default_dashboard_password::RULE,
    dashboard_exposed::RULE,
    literal_secret::RULE,
    unpinned_image::RULE,
    ephemeral_storage::RULE,
];

/// The listeners that a LoadBalancer or NodePort publishes.
fn published<'d>(deployment: &'d Deployment) -> impl Iterator<Item = (Route<'d>, &'d Listener)> {
    let routes =
        deployment.routes().filter(|it| it.kind == ServiceKind::Listeners && it.service.spec.is_external());
    routes.flat_map(|route| {
        let reaches = route.reach();
        let is_published = move |it: &&Listener| {
            it.enabled == Certainty::Always && it.group != ListenerGroup::Dashboard && reaches(it)
        };
        route.pods.listeners().iter().filter(is_published).map(move |listener| (route, listener))
    })
}

/// Whether a listener checks its clients, apart from its `enable_authn` switch: by an authenticator or a certificate.
fn has_client_check(listener: &Listener, config: &Node) -> bool {
    let own = listener.node(config);
    let owner = match &listener.group {
        ListenerGroup::Gateway(gateway) => config.get("gateway").and_then(|all| all.get(gateway)),
        _ => Some(config),
    };
    let is_on = |authenticator: &Node| authenticator.get("enable").and_then(Node::as_bool) != Some(false);
    let has_one = |chain: &Node| {
        if let Value::Array(all) = &chain.value { all.iter().any(is_on) } else { is_on(chain) }
    };
    [own, owner].into_iter().flatten().filter_map(|node| node.get("authentication")).any(has_one)
        || own.is_some_and(requires_certificate)
}

fn requires_certificate(listener: &Node) -> bool {
    let options = ["ssl_options", "dtls_options"].into_iter().filter_map(|key| listener.get(key));
    options
        .filter_map(|options| options.get("fail_if_no_peer_cert"))
        .any(|required| required.as_bool() != Some(false))
}

/// The `enable_authn` of a listener, if it is false.
fn authentication_switched_off<'c>(listener: &Listener, config: &'c Node) -> Option<&'c Node> {
    listener.node(config)?.get("enable_authn").filter(|switch| switch.as_bool() == Some(false))
}
