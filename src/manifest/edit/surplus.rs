//! Which items of a list are to go, or to come, as opposed to those that only change.

use std::ops::Range;

use serde_json::Value;
use similar::{Algorithm, DiffTag};

/// The indices of the items without which `list` would be as long as `other`, and most like it. They ascend.
pub(super) fn surplus(list: &[Value], other: &[Value]) -> Vec<usize> {
    let [texts, other_texts] =
        [list, other].map(|items| items.iter().map(Value::to_string).collect::<Vec<_>>());
    let mut indices = Vec::new();
    for change in similar::capture_diff_slices(Algorithm::Myers, &texts, &other_texts) {
        match change.as_tag_tuple() {
            (DiffTag::Delete, gone, _) => indices.extend(gone),
            (DiffTag::Replace, ours, theirs) if ours.len() > theirs.len() => {
                let mut least_like: Vec<usize> = ours.clone().collect();
                least_like.sort_by_cached_key(|&index| {
                    other[theirs.clone()].iter().map(|changed| likeness(&list[index], changed)).max()
                });
                indices.extend(&least_like[..ours.len() - theirs.len()]);
            }
            _ => {}
        }
    }
    indices.sort_unstable();
    indices.truncate(list.len() - other.len());
    indices
}

/// Whether they have the same name, and then how many fields they share.
fn likeness(item: &Value, other: &Value) -> (bool, usize) {
    let fields = item.as_object().into_iter().flatten();
    (item["name"] == other["name"], fields.filter(|(key, value)| other[key] == **value).count())
}

/// Ascending indices, with neighbours joined.
pub(super) fn runs(indices: &[usize]) -> impl Iterator<Item = Range<usize>> {
    indices.chunk_by(|one, next| one + 1 == *next).map(|run| run[0]..run[0] + run.len())
}
