//! The kind `Rebalance`, which stays v2beta1 under operator 2.3 and is gone in operator 3.

use serde_json::Value;

use super::plan::{Plan, Refusal};
use super::{Change, Journey, Outcome, Writer};
use crate::kubernetes::Part;
use crate::manifest::{crd, edit};
use crate::report::Field;
use crate::resource::{ApiVersion, GROUP};

pub(super) fn carry(
    journey: Journey,
    object: &Value,
    outcome: &mut Outcome,
    write: Writer,
) -> Result<(), Refusal> {
    if journey.goal < ApiVersion::V2 {
        return Ok(());
    }
    let spec = Part::root(object, journey.checker.reading()).get("spec");
    let kind = spec.get("instanceKind");
    if object["apiVersion"] == format!("{GROUP}/v1beta4") {
        let message = "it is for EMQX 4, which operator 2.3 does not manage, so it is left as it is";
        outcome.lose(&spec.field, message.into(), crd::REBUILD_EMQX_4.into());
        return Ok(());
    }
    let mut plan = Plan::new(journey, journey.goal, object, outcome);
    if kind.json == "EmqxEnterprise" {
        plan.retire(
            &kind,
            "operator 2.3 does not manage EMQX 4, and looks for an EMQX of this name",
            crd::REBUILD_EMQX_4,
        );
    } else if kind.is_set() {
        plan.remove(&kind.field, "the instance is always an EMQX");
    }
    for threshold in
        ["relConnThreshold", "relSessThreshold"].map(|key| spec.get("rebalanceStrategy").get(key))
    {
        if let Some(whole) = threshold.json.as_str().filter(|text| text.parse::<u32>().is_ok()) {
            plan.set(&threshold.field, format!("{whole}.0").into(), "written with a dot, which it now needs");
        }
    }
    let (rewrites, wanted) = plan.finish();
    if wanted == *object { Ok(()) } else { write(rewrites, &wanted) }
}

/// Makes a comment of its document, if it has one to itself.
pub(super) fn retire(document: &mut String, is_alone: bool, outcome: &mut Outcome) {
    let field = Field::at("kind");
    let help = "remove the resource, and run `emqx ctl rebalance start` on a core when you need it";
    let reason = outcome.lose(&field, "operator 3 has no kind `Rebalance`".into(), help.into());
    if let Some(commented) = edit::comment_out_document(document, &reason).filter(|_| is_alone) {
        *document = commented;
        outcome.changes.push(Change { field, summary: "the whole resource is now a comment".into() });
    }
}
