//! The kinds for EMQX 4. Up to operator 2.2 they have webhooks of their own, and later operators do not serve them.

use crate::operator::releases;
use crate::report::{Field, Finding, Shown, say};
use crate::resource::GROUP;
use crate::rules::fields::UNSERVED_API_VERSION;
use crate::settings::Version;

const KINDS: [&str; 3] = ["EmqxBroker", "EmqxEnterprise", "EmqxPlugin"];

pub(crate) const REBUILD_EMQX_4: &str =
    "keep operator 2.2 until this cluster is rebuilt as a new `EMQX` with EMQX 5 or later";

pub(crate) fn is_for_emqx_4(api_version: &str, kind: &str) -> bool {
    KINDS.contains(&kind) && api_version.split('/').next() == Some(GROUP)
}

/// `None` if the release serves these kinds, or is not known.
pub(crate) fn unserved_emqx_4(kind: &str, operator: Option<Version>) -> Option<Finding> {
    let release = operator.filter(|&release| releases::FROM_2_3.contains(release))?;
    let message = say!(
        "operator {} does not serve {} and converts it to nothing; an upgrade with Helm deletes its CRD, and so the resource",
        release,
        Shown::name(kind)
    );
    Some(Finding::error(&Field::at("kind"), message, REBUILD_EMQX_4).of_rule(UNSERVED_API_VERSION))
}
