//! Keys that are written twice, which only the YAML text shows.

use super::Source;
use super::yaml::{Kind, Node};
use crate::report::{About, Field, Finding, Fingerprint, Shown, say};
use crate::rules::fields::CONFLICTING_FIELDS;

const FAULT: &str = "duplicate key";

pub(super) fn is_duplicate(finding: &Finding) -> bool {
    finding.about == About::Fault(Fingerprint::of(FAULT))
}

/// Only fields that are still in `pruned` count: an unknown one has been reported as that.
pub(super) fn find(source: &Source, resource: &Node, pruned: &serde_json::Value) -> Vec<Finding> {
    let mut findings = Vec::new();
    if has_duplicates(resource) {
        visit(source, resource, pruned, &Field::default(), &mut findings);
    }
    findings
}

/// Nearly always no, and far cheaper than making every field's path.
fn has_duplicates(node: &Node) -> bool {
    match &node.kind {
        Kind::Mapping(mapping, _) => {
            mapping.duplicates().next().is_some()
                || mapping.entries.iter().any(|entry| has_duplicates(&entry.value))
        }
        Kind::Sequence(items, _) => items.iter().any(has_duplicates),
        Kind::Scalar(..) | Kind::Alias(_) => false,
    }
}

fn visit(
    source: &Source,
    node: &Node,
    pruned: &serde_json::Value,
    field: &Field,
    findings: &mut Vec<Finding>,
) {
    match &node.kind {
        Kind::Mapping(mapping, _) => {
            for (earlier, later) in mapping.duplicates().filter(|(_, later)| pruned.get(&later.key).is_some())
            {
                let (key, (line, _)) = (Shown::name(&later.key), source.position(earlier.key_span.start()));
                let message = say!(
                    "`{}` is written twice: kubectl drops the one on line {}, and Kustomize refuses the file",
                    key,
                    line
                );
                let finding =
                    Finding::warning(&field.key(later.key.clone()), message, "merge the two into one");
                findings.push(finding.of_rule(CONFLICTING_FIELDS).about_fault(FAULT));
            }
            for (key, value) in pruned.as_object().into_iter().flatten() {
                if let Some(entry) = mapping.own(key) {
                    visit(source, &entry.value, value, &field.key(key.clone()), findings);
                }
            }
        }
        Kind::Sequence(items, _) => {
            for (index, item) in items.iter().enumerate() {
                visit(source, item, &pruned[index], &field.item(index, &pruned[index]), findings);
            }
        }
        Kind::Scalar(..) | Kind::Alias(_) => {}
    }
}
