//! What the API server demands of single fields of an object, written as tables.

use serde_json::Value;

use crate::kubernetes::Part;
use crate::report::{Finding, Showable, Shown, Step, say};

pub(super) const PROTOCOLS: &[&str] = &["TCP", "UDP", "SCTP"];

/// A demand on a list is a demand on each of its items.
pub(super) enum Demand {
    Fields(&'static [(&'static str, Demand)]),
    /// On each value of a map such as `nodeSelector`.
    Values(&'static Demand),
    All(&'static [Demand]),
    Word(&'static [&'static str]),
    Between(i64, i64),
    /// A test of a string, and the help.
    Form(fn(&str) -> bool, &'static str),
    AtMostOneOf(&'static [&'static str]),
    ExactlyOneOf(&'static [&'static str]),
    /// A test that finds a fault in an object, what the fault is, and the help.
    Never(fn(&Value) -> bool, &'static str, &'static str),
}

impl Demand {
    /// `refused` is what the API server refuses then, such as "the pods".
    pub(super) fn check(&self, part: &Part, refused: &'static str, findings: &mut Vec<Finding>) {
        match self {
            _ if part.json.is_array() => {
                part.items()
                    .iter()
                    .filter(|it| !it.json.is_array())
                    .for_each(|it| self.check(it, refused, findings));
            }
            Self::Fields(fields) => {
                for (key, demand) in *fields {
                    demand.check_any(part.find(key).as_ref(), refused, findings);
                }
            }
            Self::Values(demand) => {
                part.entries().iter().for_each(|(_, it)| demand.check(it, refused, findings))
            }
            Self::All(demands) => demands.iter().for_each(|demand| demand.check(part, refused, findings)),
            _ => findings.extend(
                self.fault(part).filter(|_| !(part.json.is_string() && part.text().is_none())).map(
                    |(fault, help)| {
                        refusal(part, fault, refused, help).standing_alone(self.is_of_one_value())
                    },
                ),
            ),
        }
    }

    pub(super) fn check_any(&self, part: Option<&Part>, refused: &'static str, findings: &mut Vec<Finding>) {
        part.into_iter().for_each(|part| self.check(part, refused, findings));
    }

    /// A patch may lack the rest of an object.
    fn is_of_one_value(&self) -> bool {
        matches!(self, Self::Word(_) | Self::Between(..) | Self::Form(..))
    }

    /// What is wrong, and the help.
    fn fault(&self, part: &Part) -> Option<(&'static str, Shown)> {
        // An empty string stands for a field's default, but an item of a list has none.
        let is_item = matches!(part.field.split_last(), Some((_, Step::Item { .. })));
        let written = part.json.as_str().filter(|text| is_item || !text.is_empty());
        match *self {
            Self::Word(words) if written.is_some_and(|word| !words.contains(&word)) => Some((
                "this is not a valid choice",
                say!("write {}, in that case", Shown::listed(words, "or")),
            )),
            Self::Between(least, most) if part.json.as_i64().is_some_and(|it| it < least || it > most) => {
                Some(("this is out of range", say!("write a number from {} to {}", least, most)))
            }
            Self::Form(is_valid, help) if written.is_some_and(|text| !is_valid(text)) => {
                Some(("this is not valid here", help.into()))
            }
            Self::AtMostOneOf(keys) | Self::ExactlyOneOf(keys) if part.json.is_object() => {
                let set: Vec<&str> = keys.iter().copied().filter(|key| part.has(key)).collect();
                match (set.len(), self) {
                    (0, Self::ExactlyOneOf(_)) => {
                        Some(("this is incomplete", say!("set {}", Shown::listed(keys, "or"))))
                    }
                    (2.., _) => {
                        Some(("this has rival fields", say!("keep one of {}", Shown::listed(&set, "and"))))
                    }
                    _ => None,
                }
            }
            Self::Never(is_faulty, fault, help) if part.json.is_object() && is_faulty(part.json) => {
                Some((fault, help.into()))
            }
            _ => None,
        }
    }
}

pub(super) fn refusal(
    part: &Part,
    fault: impl Showable,
    refused: &'static str,
    help: impl Into<Shown>,
) -> Finding {
    Finding::error(&part.field, say!("{}, so the API server refuses {}", fault, refused), help)
        .about_fault(fault.to_string())
}

/// Whether Go reads the field as an empty string.
pub(super) fn is_blank(value: &Value) -> bool {
    value.is_null() || value == ""
}
