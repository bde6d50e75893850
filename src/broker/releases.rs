//! Which EMQX releases do what. Models and rules name these ranges, and compare no versions of their own.
//!
//! The schema check works on sets of [`Builds`], so its ranges are turned into those here, by the compiler.

use super::Builds;
use crate::settings::{ANY, Releases, v};

// Generations and editions.
pub(crate) const EMQX_4: Releases = Releases::up_to(v(4, ANY, ANY));
/// What an image without a version may hold.
pub(super) const AFTER_EMQX_4: Releases = Releases::since(v(5, 0, 0));
/// What `latest` may have been pulled as, now or for a long time past.
pub(super) const TAGGED_LATEST: Releases = Releases::since(v(5, 1, 0));
/// A tag outside these is a date or a rebuild's own version, not one of EMQX.
pub(super) const PLAUSIBLE_TAGS: Releases = Releases::between(v(4, 0, 0), v(19, ANY, ANY));
pub(crate) const UP_TO_5_1_0: Releases = Releases::up_to(v(5, 1, 0));
/// Open source and Enterprise.
pub(crate) const TWO_EDITIONS: Releases = Releases::up_to(v(5, 8, ANY));
/// One edition, whatever the image is called, whose built-in licence covers one node.
pub(crate) const SINGLE_EDITION: Releases = Releases::since(v(5, 9, 0));
/// Only Enterprise knows the role `replicant`.
pub(crate) const REPLICANTS_NEED_ENTERPRISE: Releases = Releases::between(v(5, 8, 0), v(5, 8, ANY));

// What the operator relies on.
/// The file of dashboard users, by which operators before 2.2 log in, is no longer read.
pub(crate) const WITHOUT_BOOTSTRAP_USERS: Releases = Releases::since(v(5, 1, 0));
pub(crate) const WITHOUT_BASE_HOCON: Releases = Releases::up_to(v(5, 8, 3));
/// A live update cannot be told to skip the roots that are read only at boot.
pub(crate) const REFUSES_READ_ONLY_ROOTS: Releases = Releases::up_to(v(5, 6, ANY));
/// What follows a second `:` in the file of API keys is a role.
pub(super) const READS_API_KEY_ROLES: Releases = Releases::since(v(5, 4, 0));

// Listeners.
/// A listener whose zone is not defined no longer falls back on the global settings.
pub(crate) const NEEDS_DEFINED_ZONES: Releases = Releases::since(v(5, 1, 0));
/// A `max_packet_size` beyond the protocol's limit is advertised as it is.
pub(crate) const ADVERTISES_ANY_PACKET_SIZE: Releases = Releases::up_to(v(5, 8, 4));
/// A bind is rewritten as it is loaded, and reported in that form.
pub(crate) const REWRITES_BINDS: Releases = Releases::since(v(6, 2, 1));
/// The dashboard's listeners have default ports and an `enable`; later, port 0 is both default and off.
pub(super) const DASHBOARD_WITH_ENABLE: Releases = Releases::up_to(v(5, 0, ANY));
/// The hardened security profile puts a bind without an address on loopback.
pub(super) const HARDENS_BINDS: Releases = Releases::between(v(6, 2, 1), v(6, 2, ANY));
/// A bind without an address follows `node.default_listener_address`, which the image sets.
pub(crate) const HAS_DEFAULT_LISTENER_ADDRESS: Releases = Releases::since(v(6, 3, 0));

// The start script.
pub(crate) const HAS_SECURITY_PROFILES: Releases = Releases::since(v(6, 2, 1));
/// `EMQX_FEATURES` chooses which applications start.
pub(super) const HAS_FEATURE_GATES: Releases = Releases::since(v(6, 3, 0));

/// The dashboard's port is set in the stock `base.hocon`, and no longer in the stock `emqx.conf`.
pub(super) const DASHBOARD_PORT_IN_BASE: &[Releases] = &[
    Releases::between(v(6, 0, 3), v(6, 0, ANY)),
    Releases::between(v(6, 1, 2), v(6, 1, ANY)),
    Releases::since(v(6, 2, 1)),
];
/// A node that is not named by its address does not pass the config check under discovery by address records.
pub(crate) const REFUSES_NAMES_UNLIKE_RECORDS: Releases = Releases::since(v(5, 6, 0));

// Upgrades, each from some releases to some others.
pub(crate) type Upgrade = (Releases, Releases);
/// The old routing table is gone.
pub(crate) const LOSES_ROUTING_TABLE: Upgrade =
    (Releases::between(v(5, 0, 0), v(5, 3, ANY)), Releases::since(v(5, 10, 0)));
/// The vendor lists no such rolling upgrade.
pub(crate) const SKIPS_5_8: Upgrade =
    (Releases::between(v(5, 4, 0), v(5, 7, ANY)), Releases::since(v(6, 0, 0)));
pub(crate) const LOSES_DURABLE_SESSIONS: Upgrade =
    (Releases::up_to(v(5, ANY, ANY)), Releases::since(v(6, 0, 0)));
/// The new nodes do not open the databases of the message queues.
pub(crate) const LEAVES_QUEUES_CLOSED: Upgrade =
    (Releases::exactly(v(6, 1, 0)), Releases::exactly(v(6, 2, 0)));
/// The new nodes store the bootstrap API keys with a hash that the old ones cannot check.
pub(crate) const REHASHES_API_KEYS: Upgrade = (Releases::up_to(v(6, 2, ANY)), Releases::exactly(v(6, 3, 0)));
/// The limiters were written anew.
pub(crate) const LOSES_OLD_LIMITERS: Upgrade = (Releases::between(v(5, 0, 0), v(5, 0, ANY)), SINGLE_EDITION);
pub(crate) const LOSES_ROUTING_SCHEMA: Upgrade = (Releases::up_to(v(5, 9, ANY)), LOSES_ROUTING_TABLE.1);
/// The vendor's table marks it so, and names no limit.
pub(crate) const ROLLS_WITH_LIMITS: Upgrade =
    (Releases::between(v(5, 4, 0), v(5, 5, ANY)), Releases::between(v(5, 6, 0), v(5, 6, ANY)));
const SENDS_TELEMETRY_HEADERS: Releases = Releases::between(v(5, 8, 7), v(5, 8, ANY));
pub(crate) const LOSES_TELEMETRY_HEADERS: [Upgrade; 2] = [
    (SENDS_TELEMETRY_HEADERS, Releases::exactly(v(5, 9, 0))),
    (SENDS_TELEMETRY_HEADERS, Releases::exactly(v(5, 10, 0))),
];
pub(crate) const REACHES_6_3: Upgrade = (Releases::up_to(v(6, 2, ANY)), Releases::since(v(6, 3, 0)));
/// An OpenTelemetry endpoint needs a scheme and a port.
pub(crate) const CHECKS_TELEMETRY_ENDPOINT: [Upgrade; 2] =
    [(Releases::up_to(v(6, 0, 3)), Releases::between(v(6, 0, 4), v(6, 0, ANY))), REACHES_6_3];
pub(crate) const PARSES_SQL_TEMPLATES: [Upgrade; 2] = [
    (Releases::up_to(v(6, 1, 4)), Releases::between(v(6, 1, 5), v(6, 1, ANY))),
    (Releases::up_to(v(6, 3, 0)), Releases::since(v(6, 3, 1))),
];

/// What only a preview tells.
#[cfg(feature = "manifest")]
pub(crate) mod previews {
    use super::{ANY, Releases, Upgrade, v};

    /// The releases whose notes were read.
    pub(crate) const HAS_RELEASE_NOTES: Releases = Releases::between(v(5, 0, 0), v(6, 3, 1));
    /// These series get patches after the next one has begun.
    pub(crate) const HAS_PARALLEL_SERIES: Releases = Releases::since(v(5, 8, 0));
    pub(crate) const JOINS_EDITIONS: Upgrade = (super::TWO_EDITIONS, super::SINGLE_EDITION);
    pub(crate) const GAINS_SECURITY_PROFILES: Upgrade =
        (Releases::up_to(v(6, 2, 0)), super::HAS_SECURITY_PROFILES);
    pub(crate) const IS_ONLY_PLANNED: Upgrade =
        (super::REACHES_6_3.0, Releases::between(v(6, 3, 0), v(6, 3, ANY)));
}

// Authentication.
/// Neither the API nor a file can add users to the built-in database of a listener's own authenticator.
pub(crate) const HIDES_LISTENER_USERS: Releases = Releases::between(v(5, 1, 0), v(5, 7, 1));

// The ACL file.
/// An action may have options.
pub(super) const ACL_ACTION_OPTIONS: Releases = Releases::since(v(5, 1, 2));
pub(super) const ACL_CLIENT_ATTRIBUTES: Releases = Releases::since(v(5, 8, 5));
/// A rule may ask for a zone or a listener, and an atom may stand for a text.
pub(super) const ACL_ZONES_AND_ATOMS: Releases = Releases::since(v(5, 9, 0));
/// The atom `all` may stand for the list of topics.
pub(super) const ACL_ALL_TOPICS: &[Releases] = &[
    Releases::between(v(5, 8, 9), v(5, 8, ANY)),
    Releases::between(v(5, 9, 2), v(5, 9, ANY)),
    Releases::since(v(5, 10, 1)),
];
pub(super) const ACL_TOPIC_PLACEHOLDERS: &[Placeholders] = &[
    (&["username", "clientid"], Releases::ALL),
    ATTRIBUTES,
    (&["cert_common_name"], Releases::since(v(5, 8, 1))),
    ZONE,
];

// The files of users and of API keys.
/// A row of users is cut at spaces as well as at commas, and its empty fields vanish.
pub(super) const CUTS_USERS_AT_SPACES: Releases = Releases::up_to(v(6, 0, ANY));
/// An empty line among the API keys is a fault.
pub(super) const REFUSES_EMPTY_KEY_LINES: Releases = Releases::up_to(v(5, 5, ANY));
/// A fault among the API keys stops the boot. Later, the rest of the file is not read.
pub(crate) const STOPS_AT_BAD_API_KEYS: Releases = Releases::up_to(v(5, 7, 1));

// Joining a cluster.
/// A core writes an archive to its working directory when a peer joins.
pub(crate) const WRITES_ARCHIVE_TO_DISK: Releases = Releases::between(v(5, 0, 2), v(5, 0, 12));
/// The directories that a joining node copies from a peer over its own.
pub(crate) const COPIED_FROM_PEERS: [(&str, Releases); 4] = [
    ("/opt/emqx/data/authz", Releases::ALL),
    ("/opt/emqx/data/certs", Releases::ALL),
    ("/opt/emqx/data/schemas", Releases::since(v(5, 10, 0))),
    ("/opt/emqx/data/certs2", Releases::since(v(6, 1, 0))),
];

// The rule engine.
/// A rule's action may begin with `bridge:`.
pub(super) const READS_BRIDGE_PREFIX: Releases = Releases::since(v(5, 3, 1));
/// The name of a rule's action has no dot, and begins with a letter or a digit.
pub(super) const STRICT_ACTION_NAMES: Releases = Releases::since(v(5, 3, 2));
/// A rule may select events by `+` and `#`.
pub(super) const MATCHES_EVENT_WILDCARDS: Releases = Releases::since(v(5, 10, 0));
/// The topics of events, after `$events/`.
pub(super) const EVENTS: [(&[&str], Releases); 6] = [
    (
        &[
            "client_connected",
            "client_disconnected",
            "client_connack",
            "client_check_authz_complete",
            "session_subscribed",
            "session_unsubscribed",
            "message_delivered",
            "message_acked",
            "message_dropped",
            "delivery_dropped",
        ],
        Releases::ALL,
    ),
    (&["schema_validation_failed"], Releases::since(v(5, 7, 0))),
    (&["client_check_authn_complete", "message_transformation_failed"], Releases::since(v(5, 7, 1))),
    (&["sys/alarm_activated", "sys/alarm_deactivated"], Releases::since(v(5, 8, 5))),
    (
        &[
            "client/connected",
            "client/disconnected",
            "client/connack",
            "auth/check_authn_complete",
            "auth/check_authz_complete",
            "session/subscribed",
            "session/unsubscribed",
            "message/delivered",
            "message/acked",
            "message/dropped",
            "message/delivery_dropped",
            "message_transformation/failed",
            "schema_validation/failed",
        ],
        Releases::since(v(5, 10, 0)),
    ),
    (&["client/ping"], Releases::since(v(6, 1, 0))),
];

// Placeholders in authentication and authorization.
/// Some names, and the releases that fill them in.
pub(super) type Placeholders = (&'static [&'static str], Releases);
/// The lists below are known from here on.
pub(crate) const HAS_PLACEHOLDER_LISTS: Releases = Releases::since(v(5, 1, 0));
const OF_A_CLIENT: Placeholders =
    (&["username", "clientid", "peerhost", "cert_subject", "cert_common_name"], Releases::ALL);
const ATTRIBUTES: Placeholders = (&["client_attrs."], Releases::since(v(5, 7, 0)));
const ZONE: Placeholders = (&["zone"], Releases::since(v(5, 8, 2)));
const PORT_AND_LISTENER: Placeholders = (&["peerport", "listener"], Releases::since(v(5, 9, 0)));
const PEER_NAME: Placeholders = (&["peername"], Releases::since(v(6, 3, 1)));
pub(super) const CLAIM_PLACEHOLDERS: &[Placeholders] = &[(&["username", "clientid"], Releases::ALL)];
pub(super) const AUTHENTICATION_PLACEHOLDERS: &[Placeholders] = &[
    OF_A_CLIENT,
    (&["password"], Releases::ALL),
    ATTRIBUTES,
    (&["cert_pem"], Releases::since(v(5, 7, 1))),
    ZONE,
    PORT_AND_LISTENER,
    PEER_NAME,
];
pub(super) const AUTHORIZATION_QUERY_PLACEHOLDERS: &[Placeholders] =
    &[OF_A_CLIENT, ATTRIBUTES, ZONE, PORT_AND_LISTENER, PEER_NAME];
pub(super) const AUTHORIZATION_REQUEST_PLACEHOLDERS: &[Placeholders] = &[
    OF_A_CLIENT,
    (&["topic", "action", "proto_name", "mountpoint"], Releases::ALL),
    (&["qos", "retain"], Releases::since(v(5, 1, 2))),
    ATTRIBUTES,
    (&["access"], Releases::since(v(5, 7, 1))),
    (&["cert_pem"], Releases::since(v(5, 8, 0))),
    (&["zone"], Releases::since(v(5, 9, 0))),
    PORT_AND_LISTENER,
    PEER_NAME,
];

// Reading scalars.
/// Numbers and strings convert to each other, and ports and percentages have a range.
pub(super) const CONVERTS_SCALARS: Builds = Builds::since(v(5, 1, 0));
/// `B` is a unit of size.
pub(super) const READS_SINGLE_BYTES: Builds = Builds::since(v(5, 6, 0));
/// The rate limiter was written anew, and reads rates differently.
pub(super) const HAS_SECOND_LIMITER: Builds = Builds::since(v(5, 9, 0));

// Checking single settings.
/// TLS 1.3 cannot be offered with older versions but without 1.2.
pub(super) const REFUSES_TLS_VERSION_GAPS: Builds = Builds::since(v(5, 1, 0));
/// A listener's `fail_if_no_peer_cert` needs `verify_peer`.
pub(super) const CHECKS_PEER_CERT_OPTIONS: Builds = Builds::since(v(5, 1, 0));
pub(super) const LIMITS_HEAP_SIZE: Builds = Builds::since(v(5, 8, 6));
/// The claims that a JWT must have cannot be a list of `{name, value}`.
pub(super) const WITHOUT_CLAIM_LISTS: Builds = Builds::before(v(5, 8, 0));
/// The licence key cannot be the word `default`.
pub(super) const WITHOUT_DEFAULT_LICENSE: Builds = Builds::before(v(5, 4, 0));
/// The licence key cannot be the word `evaluation`.
pub(super) const WITHOUT_EVALUATION_LICENSE: Builds = Builds::before(v(5, 9, 0));

// Checking the whole config.
/// The node's name must suit the way in which peers are discovered.
pub(super) const CHECKS_NODE_NAME: Builds = Builds::since(REFUSES_NAMES_UNLIKE_RECORDS.first);
/// Later releases have this check as a validator of every list of authenticators.
pub(super) const CHECKS_AUTHENTICATORS_AT_ROOT: Builds = Builds::before(v(5, 3, 0));
/// Durable sessions in a cluster cannot use the `builtin_local` backend.
pub(super) const CHECKS_DURABLE_BACKEND: Builds = Builds::since(v(5, 8, 0));
/// Durable sessions and timers each have a backend beside that of messages.
pub(super) const HAS_SEPARATE_DURABLE_STORES: Builds = Builds::since(v(6, 0, 0));
/// An MQTT bridge becomes an action or a source, and cannot be both.
pub(super) const REFUSES_TWO_WAY_BRIDGES: Builds = Builds::since(v(5, 5, 0)).and_before(v(6, 0, 0));
