//! The kinds for EMQX 4. Up to operator 2.2 they have webhooks of their own, and later operators do not serve them.

use crate::resource::GROUP;

const KINDS: [&str; 3] = ["EmqxBroker", "EmqxEnterprise", "EmqxPlugin"];

pub(crate) const REBUILD_EMQX_4: &str =
    "keep operator 2.2 until this cluster is rebuilt as a new `EMQX` with EMQX 5 or later";

pub(crate) fn is_for_emqx_4(api_version: &str, kind: &str) -> bool {
    KINDS.contains(&kind) && api_version.split('/').next() == Some(GROUP)
}
