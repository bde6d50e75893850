//! What the API server prunes or refuses before any policy is asked: the CRD's fields and rules.

mod advice;
mod emqx4;
mod facts;
mod rules;
mod served;
mod values;
mod walk;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::report::{Field, Finding, Fingerprint};
use crate::settings::Settings;

pub(crate) use emqx4::{REBUILD_EMQX_4, is_for_emqx_4, unserved_emqx_4};
pub(crate) use served::is_ours;

/// What checking a resource's fields found.
#[derive(Default)]
pub(crate) struct Faults {
    pub findings: Vec<Finding>,
    /// The misspelt and misplaced fields, by the address of their findings.
    pub intended: BTreeMap<Fingerprint, Intended>,
}

/// A pruned value, and where it was meant to be.
pub(crate) struct Intended {
    pub field: Field,
    pub value: Value,
}

/// Checks a resource against its CRD, and removes the fields that the API server would prune.
pub(crate) fn check_and_prune(object: &mut Value, settings: &Settings) -> Faults {
    check(object, settings, false)
}

/// The same for a patch, whose base may have whatever it lacks. With a `target` it needs no type of its own.
pub(crate) fn check_and_prune_patch(object: &mut Value, settings: &Settings) -> Faults {
    let has_type = object["apiVersion"].is_string() && object["kind"].is_string();
    if has_type { check(object, settings, true) } else { Faults::default() }
}

fn check(object: &mut Value, settings: &Settings, is_patch: bool) -> Faults {
    let mut faults = Faults::default();
    if let Some(schema) = served::schema(object, settings, &mut faults.findings)
        && let Value::Object(resource) = object
    {
        walk::resource(resource, &schema, is_patch, &mut faults);
    }
    faults
}
