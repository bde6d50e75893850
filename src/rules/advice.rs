//! The help for a key that the broker does not know.

use crate::broker::{Fault, FaultKind, Suggestion, choice, suggest};
use crate::deployment::BrokerNode;
use crate::report::{Shown, say};
use crate::rules::setting::{MOST_SUGGESTIONS, Setting};

/// `None` if nothing better is known than to remove it.
pub(super) fn for_stray_key(
    node: &BrokerNode,
    fault: &Fault,
    setting: &Setting,
    earlier: usize,
) -> Option<Shown> {
    if setting.has_value_in_name() {
        return Some("end the name before its value, and put that in `value`".into());
    }
    if setting.may_be_secret() {
        return Some("if it is part of the value before it, put that whole value in double quotes".into());
    }
    if earlier >= MOST_SUGGESTIONS {
        return None;
    }
    let within = if let FaultKind::UnknownKey { within } = fault.kind { Some(within) } else { None };
    Some(match suggest(&fault.path, within, fault.builds & node.boot.tables.builds)? {
        Suggestion::Emqx4(successor) => say!("it is an EMQX 4 setting: {}", successor),
        Suggestion::OtherBuilds(builds) => say!("it exists in {}: change the image, or remove it", builds),
        Suggestion::OtherKind => {
            let object = fault.path[..fault.path.len() - 1]
                .iter()
                .try_fold(&node.boot.config, |it, step| it.child(step));
            match within.zip(object).and_then(|(member, object)| choice(member, object, fault.builds)) {
                Some((key, word)) => {
                    say!("it does not go with `{} = {}`: remove it, or change that", key, word)
                }
                None => "it belongs to another type or layout than the keys beside it: keep to one".into(),
            }
        }
        Suggestion::Unquoted => "remove the quotes, which make the whole path one key".into(),
        Suggestion::OneOf(keys) => say!("the keys here are {}", Shown::listed(keys, "and")),
        Suggestion::Path(path) => say!("did you mean {}?", setting.spelt_alike(&path)),
    })
}
