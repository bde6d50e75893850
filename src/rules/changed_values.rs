//! What the two rules about silently changed values share.

use crate::broker::Change;
use crate::report::Severity;

/// Follows "EMQX".
pub(super) fn effect(change: Change) -> &'static str {
    match change {
        Change::CutAtComment => "cuts the value short at `#` or `//`",
        Change::SpacesDropped => "drops the value's spaces or what follows them",
        Change::LinesJoined => "joins the value with the next line",
        Change::Reread => "drops the value's leading zeros, sign, `:` or `=`",
    }
}

/// Nodes agree on a changed cookie, and nothing depends on a description.
pub(super) fn severity_for(key: &str) -> Severity {
    if key.ends_with(".cookie") || key.ends_with(".description") {
        Severity::Warning
    } else {
        Severity::Error
    }
}
