//! Which EMQX releases do what. Models and rules name these ranges, and compare no versions of their own.

use crate::settings::{ANY, Releases, v};

// Generations and editions.
pub(crate) const EMQX_4: Releases = Releases::up_to(v(4, ANY, ANY));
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
pub(crate) const READS_API_KEY_ROLES: Releases = Releases::since(v(5, 4, 0));

// Listeners.
/// A listener whose zone is not defined no longer falls back on the global settings.
pub(crate) const NEEDS_DEFINED_ZONES: Releases = Releases::since(v(5, 1, 0));
/// A `max_packet_size` beyond the protocol's limit is advertised as it is.
pub(crate) const ADVERTISES_ANY_PACKET_SIZE: Releases = Releases::up_to(v(5, 8, 4));
/// A bind is rewritten as it is loaded, and reported in that form.
pub(crate) const REWRITES_BINDS: Releases = Releases::since(v(6, 2, 1));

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
