//! The directives of a strategic-merge patch, which tell Kustomize how to merge and never reach the resource.

use std::sync::Arc;

use serde_json::Value;

use super::yaml::{Entry, Kind, Mapping, Node};

const PATCH: &str = "$patch";
const RETAIN_KEYS: &str = "$retainKeys";
const LIST_PREFIXES: [&str; 2] = ["$setElementOrder/", "$deleteFromPrimitiveList/"];

fn is_directive(entry: &Entry) -> bool {
    [PATCH, RETAIN_KEYS].contains(&entry.key.as_str())
        || LIST_PREFIXES.iter().any(|prefix| entry.key.starts_with(prefix))
        || matches!(entry.value.target().kind, Kind::Scalar(Value::Null, _))
        || is_deletion(&entry.value)
}

fn is_deletion(node: &Node) -> bool {
    node.get(PATCH).and_then(Node::as_str) == Some("delete")
}

/// `- $patch: replace` is about its list.
fn is_directive_item(item: &Node) -> bool {
    is_deletion(item)
        || item.get(PATCH).is_some() && item.mapping().is_some_and(|only| only.entries.len() == 1)
}

/// What the patch sets, at its places in the file.
pub(super) fn without_directives(node: &Node) -> Node {
    let kind = match &node.kind {
        Kind::Mapping(mapping, layout) => {
            let entries = mapping.entries.iter().filter(|entry| !is_directive(entry)).map(|entry| Entry {
                key: entry.key.clone(),
                key_span: entry.key_span,
                value: without_directives(&entry.value),
            });
            Kind::Mapping(Mapping::new(entries.collect()), *layout)
        }
        Kind::Sequence(items, layout) => {
            let items = items.iter().filter(|item| !is_directive_item(item));
            Kind::Sequence(items.map(without_directives).collect(), *layout)
        }
        Kind::Alias(target) => Kind::Alias(Arc::new(without_directives(target))),
        Kind::Scalar(..) => node.kind.clone(),
    };
    Node { span: node.span, kind }
}

/// Puts the directives of a patch back into a mended copy of what it sets. `None` if the place of one is gone.
pub(super) fn restore_directives(written: &Node, mended: &mut Value) -> Option<()> {
    let (whole, stated) = (written.to_json(), without_directives(written).to_json());
    if whole == stated {
        return Some(());
    }
    if *mended == stated {
        *mended = whole;
        return Some(());
    }
    match (written.items(), mended) {
        (Some(items), Value::Array(mended)) if mended.len() == stated.as_array()?.len() => {
            for (index, item) in items.iter().enumerate() {
                if is_directive_item(item) {
                    mended.insert(index, item.to_json());
                } else {
                    restore_directives(item, &mut mended[index])?;
                }
            }
        }
        (None, Value::Object(mended)) => {
            for entry in whole.as_object()?.keys().filter_map(|key| written.entry(key)) {
                if is_directive(entry) {
                    mended.insert(entry.key.clone(), entry.value.to_json());
                } else {
                    restore_directives(&entry.value, mended.get_mut(&entry.key).unwrap_or(&mut Value::Null))?;
                }
            }
        }
        _ => return None,
    }
    Some(())
}
