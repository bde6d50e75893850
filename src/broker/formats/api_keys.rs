//! The file of API keys, which has a line `key:secret` for each.

use super::{Flaw, lines};
use crate::broker::{Broker, releases};
use crate::report::Certainty;

const LINE_BREAKS: &str = "end neither half in a line break: make Secrets with `printf` or `echo -n`";
const EMPTY_LINE: Flaw = Flaw::new("a line of the key file is empty", LINE_BREAKS);
const NO_COLON: Flaw = Flaw::new("a line of the key file has no `:`", LINE_BREAKS);
const EMPTY_HALF: Flaw = Flaw::new("a key or its secret is empty", "give each line as `key:secret`");
const ROLE: Flaw = Flaw::new("what follows a second `:` is no role", "choose a key and a secret without `:`");

/// The first flaw, at which the broker stops reading.
pub(crate) fn flaw(text: &str, broker: &Broker) -> Option<Flaw> {
    lines(text).find_map(|(offset, line)| {
        let flaw = match line.trim().split_once(':') {
            // A floating tag has long since moved past those releases.
            None if line.trim().is_empty() => {
                (broker.is_in(releases::REFUSES_EMPTY_KEY_LINES) == Certainty::Always).then_some(EMPTY_LINE)
            }
            None => Some(NO_COLON),
            Some(("", _) | (_, "")) => Some(EMPTY_HALF),
            Some((_, secret)) => has_false_role(secret, broker).then_some(ROLE),
        };
        flaw.map(|flaw| flaw.at(offset))
    })
}

/// Whether the broker takes a part of a secret for a role that it does not know.
pub(crate) fn has_false_role(secret: &str, broker: &Broker) -> bool {
    let role = secret.split(':').nth(1);
    let is_known = |role| match role {
        "viewer" | "publisher" => broker.is_open_source() != Certainty::Always,
        _ => matches!(role, "" | "administrator" | "ns"),
    };
    role.is_some_and(|role| !is_known(role))
        && broker.is_in(releases::READS_API_KEY_ROLES) == Certainty::Always
}
