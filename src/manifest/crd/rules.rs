//! The patterns and CEL rules of the CRDs.

use serde_json::Value;

use super::values::{REFUSED, named};
use crate::kubernetes::Quantity;
use crate::report::{Field, Finding, Shown, say};
use crate::rules::fields::{CONFLICTING_FIELDS, FIELD_VALUE, REQUIRED_FIELD};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    Quantity,
    Word,
    DashedWord,
    Ratio,
    Named,
    OneBudget,
    TwoCoresForReplicants,
    RolloutCanProgress,
    UnreservedPortName,
}

impl Rule {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "quantity" => Self::Quantity,
            "word" => Self::Word,
            "dashed-word" => Self::DashedWord,
            "ratio" => Self::Ratio,
            "named" => Self::Named,
            "one-budget" => Self::OneBudget,
            "two-cores-for-replicants" => Self::TwoCoresForReplicants,
            "rollout-can-progress" => Self::RolloutCanProgress,
            "unreserved-port-name" => Self::UnreservedPortName,
            _ => return None,
        })
    }

    /// Whether what it finds in this value depends on a field that is not there.
    pub(super) fn rests_on_absence(self, value: &Value) -> bool {
        match self {
            Self::Named => true,
            Self::TwoCoresForReplicants => value["coreTemplate"]["spec"]["replicas"].is_null(),
            Self::RolloutCanProgress => value["maxSurge"].is_null(),
            Self::Quantity
            | Self::Word
            | Self::DashedWord
            | Self::Ratio
            | Self::OneBudget
            | Self::UnreservedPortName => false,
        }
    }

    /// The finding, after the name of the policy's rule that reports it.
    pub(super) fn check(self, value: &Value, field: &Field) -> Option<(&'static str, Finding)> {
        let refused = |rule, field: &Field, fault: Shown, help: &'static str| {
            (rule, Finding::error(field, say!("{}, {}", fault, REFUSED), help))
        };
        let misshapen =
            |fault: &'static str, help| refused(FIELD_VALUE, field, say!("{} {}", named(field), fault), help);
        let has = |key: &str| !value[key].is_null();
        match self {
            Self::Quantity => Quantity::parse(value.as_str()?).is_none().then(|| {
                misshapen(
                    "is not a Kubernetes quantity",
                    "write an amount such as `500m`, `2G` or `2Gi`, without `B`",
                )
            }),
            Self::Word => (!is_word(value.as_str()?, "_")).then(|| {
                misshapen("is empty or has a character that is not allowed", "use letters, digits and `_`")
            }),
            Self::Ratio => (!is_ratio(value.as_str()?)).then(|| {
                misshapen("is not a ratio", "write digits from 1 to 9, a dot and more digits, as in \"1.1\"")
            }),
            Self::DashedWord => (!is_word(value.as_str()?, "-_")).then(|| {
                misshapen(
                    "is empty or has a character that is not allowed",
                    "use letters, digits, `-` and `_`",
                )
            }),
            Self::Named => {
                ["name", "generateName"].iter().all(|&key| !has(key) || value[key] == "").then(|| {
                    refused(
                        REQUIRED_FIELD,
                        &field.key("name"),
                        "the resource has no `name`".into(),
                        "add `name`",
                    )
                })
            }
            Self::OneBudget => (has("minAvailable") && has("maxUnavailable")).then(|| {
                let fault = "`minAvailable` and `maxUnavailable` exclude each other";
                refused(CONFLICTING_FIELDS, &field.key("maxUnavailable"), fault.into(), "keep one of the two")
            }),
            Self::TwoCoresForReplicants => has_replicants_with_one_core(value).then(|| {
                let cores = field.key("coreTemplate").key("spec").key("replicas");
                let help =
                    "set the `replicas` of `coreTemplate` to 2 or more, or those of `replicantTemplate` to 0";
                refused(CONFLICTING_FIELDS, &cores, "replicants need at least 2 cores".into(), help)
            }),
            Self::RolloutCanProgress => stalled_rollout(value)
                .map(|fault| refused(CONFLICTING_FIELDS, field, fault.into(), "set `maxSurge` to 1 or more")),
            Self::UnreservedPortName => {
                let name =
                    value["name"].as_str().filter(|name| ["dashboard", "dashboard-https"].contains(name))?;
                let fault = say!("the port name `{}` is reserved for the operator", Shown::name(name));
                let help = "remove the port, and set the dashboard's `bind` in `config.roots`";
                Some(refused(FIELD_VALUE, &field.key("name"), fault, help))
            }
        }
    }
}

fn is_word(text: &str, symbols: &str) -> bool {
    !text.is_empty()
        && text.chars().all(|character| character.is_ascii_alphanumeric() || symbols.contains(character))
}

fn is_ratio(text: &str) -> bool {
    let has_digits = |part: &str, least: u8| {
        (1..=8).contains(&part.len()) && part.bytes().all(|it| (least..=b'9').contains(&it))
    };
    text.split_once('.')
        .is_some_and(|(whole, fraction)| has_digits(whole, b'1') && has_digits(fraction, b'0'))
}

fn has_replicants_with_one_core(spec: &Value) -> bool {
    let cores = &spec["coreTemplate"]["spec"]["replicas"];
    // Without a number there is one core.
    (cores.is_null() || cores == 0 || cores == 1)
        && spec["replicantTemplate"]["spec"]["replicas"].as_i64().is_some_and(|replicants| replicants > 0)
}

fn stalled_rollout(rollout: &Value) -> Option<&'static str> {
    let (unavailable, surge) = (&rollout["maxUnavailable"], &rollout["maxSurge"]);
    let is_zero = |budget: &Value| budget == 0 || budget == "0%";
    if is_zero(unavailable) && is_zero(surge) {
        Some("`maxUnavailable` and `maxSurge` are both zero")
    } else if unavailable == "100%" && (surge.is_null() || is_zero(surge)) {
        Some("`maxUnavailable` is 100% and `maxSurge` is zero")
    } else {
        None
    }
}
