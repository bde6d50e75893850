//! Variables whose values come from a Secret. The broker's check sees them, but the config that rules read has them
//! as unknown. Only the fact that a value is at fault gets through, so no rule can repeat any of it.

use super::{Expected, Fault, FaultKind, Variable, variable_path};
use crate::hocon::Origin;

/// The variables as the broker gets them; `None` if none comes from a Secret.
pub(super) fn revealed(env: &[Variable]) -> Option<Vec<Variable>> {
    let reveal = |it: &Variable| Variable::new(&it.name, it.secret.as_deref().or(it.value.as_deref()), None);
    env.iter().any(|variable| variable.secret.is_some()).then(|| env.iter().map(reveal).collect())
}

/// Adds those of `with_secrets` that lie in a secret value.
pub(super) fn add_faults(faults: &mut Vec<Fault>, with_secrets: Vec<Fault>, env: &[Variable]) {
    let mut is_reported = vec![false; env.len()];
    for mut fault in with_secrets {
        let Origin::Variable(index) = fault.origin else { continue };
        let Variable { name, secret: Some(secret), .. } = &env[index] else { continue };
        // The keys in an object are a part of the value too.
        let has_keys = secret.contains(['{', '[']);
        let is_plain = match &mut fault.kind {
            FaultKind::Invalid { written, .. } => {
                *written = None;
                !has_keys
            }
            FaultKind::Conflict(_) => !has_keys,
            FaultKind::Missing(_) | FaultKind::UnknownKey { .. } if has_keys => false,
            FaultKind::VariableCrash(crash) if crash.lies_in_value() => true,
            FaultKind::ChangedVariable(_) | FaultKind::License(_) | FaultKind::VariableOverLimit(_) => true,
            // The rest do no harm, or show without the value.
            _ => continue,
        };
        if !is_plain {
            let kind = match fault.kind {
                FaultKind::Missing(_) => FaultKind::Conflict(super::Conflict {
                    problem: "lacks a required key",
                    help: ASK_CONF_CHECK,
                    rests_on_default: true,
                }),
                _ => FaultKind::Invalid { expected: Expected::Described(WHAT_IT_TAKES), written: None },
            };
            fault = Fault::new(kind, variable_path(name).unwrap_or_default(), fault.origin, fault.builds);
        }
        if !std::mem::replace(&mut is_reported[index], true) {
            faults.push(fault);
        }
    }
}

const ASK_CONF_CHECK: &str = "`emqx-policy conf check --env` says which, where the value may be shown";
const WHAT_IT_TAKES: &str = "what the schema takes; `emqx-policy conf check --env` says more";
