//! An error can keep the rest of its block from being checked, as a wrong `mechanism` does an authenticator. So where
//! an update mends one, a fault in that block is old if the value at fault is the one that was stored, and
//! nothing else in the update accounts for it.
//!
//! The same comparison knows a fault again after the listener or the container that has it was renamed.

use std::cell::OnceCell;

use super::errors;
use crate::deployment::Cluster;
use crate::hocon::{KIND_KEYS, Node, Value};
use crate::report::{About, Field, Finding, Step, Tally};
use crate::resource::Role;

/// Each is compared with every finding.
const MOST_MENDS: usize = 32;

pub(super) struct Mends<'m> {
    revisions: [&'m Cluster<'m>; 2],
    stored: &'m serde_json::Value,
    judge: &'m dyn Fn(&serde_json::Value) -> Vec<Finding>,
    mends: Vec<Mend<'m>>,
    with_mended_items: OnceCell<Tally>,
    /// Both `spec`s as trees, so that one comparison serves fields and settings.
    specs: OnceCell<[Node; 2]>,
}

/// A stored error that the update no longer has.
struct Mend<'m> {
    error: &'m Finding,
    tree: Tree,
    path: Vec<String>,
    /// Where that place is in the update.
    new_path: Vec<String>,
}

/// What a path leads through.
#[derive(Clone, Copy, PartialEq)]
enum Tree {
    Spec,
    WrittenConfig,
    ConfigWithVariables(Role),
}

impl<'m> Mends<'m> {
    pub(super) fn new(
        judge: &'m dyn Fn(&serde_json::Value) -> Vec<Finding>,
        (stored, before): (&'m serde_json::Value, &'m Cluster),
        after: &'m Cluster,
        mended: impl Iterator<Item = &'m Finding>,
    ) -> Self {
        let mut mends = Self {
            revisions: [before, after],
            stored,
            judge,
            mends: Vec::new(),
            with_mended_items: OnceCell::new(),
            specs: OnceCell::new(),
        };
        for error in mended.take(MOST_MENDS) {
            let Some((tree, path)) = mends.place_of(error) else { continue };
            let Some([old, new]) = mends.trees(tree) else { continue };
            let new_path = counterpart(old, new, &path);
            mends.mends.push(Mend { error, tree, path, new_path });
        }
        mends
    }

    pub(super) fn uncover(&self, finding: &Finding) -> bool {
        let Some((tree, path)) = self.place_of(finding).filter(|_| !self.mends.is_empty()) else {
            return false;
        };
        let Some([old, new]) = self.trees(tree) else { return false };
        self.mends.iter().filter(|mend| (mend.tree == Tree::Spec) == (tree == Tree::Spec)).any(|mend| {
            let shared = mend.new_path.iter().zip(&path).take_while(|(one, other)| one == other).count();
            let was_there = || at(old, mend.path[..shared].iter().chain(&path[shared..])) == at(new, &path);
            if path == mend.new_path {
                // As when the item that has the fault gets another name or path.
                let is_same_fault = (finding.rule, &finding.message)
                    == (mend.error.rule, &mend.error.message)
                    && at(old, &mend.path).zip(at(new, &path)).is_some_and(|(was, is)| likeness(was, is) > 0);
                // Another misspelling in the place of one is new.
                let is_related =
                    finding.rule != mend.error.rule || mend.path != path && mend.path.last() == path.last();
                return is_same_fault || is_related && was_there();
            }
            // Another release refuses other things, whatever was mended.
            let is_comparable =
                tree == Tree::Spec || self.revisions[0].broker() == self.revisions[1].broker();
            is_comparable
                && shared >= mend.block_length()
                && was_there()
                && (path.starts_with(&mend.new_path) || !self.may_be_caused(finding, mend, [old, new]))
        })
    }

    /// Whether the update changes something else, besides the mend, that may have made the fault.
    fn may_be_caused(&self, finding: &Finding, mend: &Mend, [old, new]: [&Node; 2]) -> bool {
        if mend.tree == Tree::Spec {
            return !self.with_mended_items.get_or_init(|| self.judge_with_mended_items()).has(finding);
        }
        // A wrong kind hides all of its block, and the other values may well change along with it.
        if mend.path.last().is_some_and(|key| KIND_KEYS.contains(&key.as_str())) {
            return false;
        }
        let length = mend.block_length();
        let Some((was, is)) = at(old, &mend.path[..length]).zip(at(new, &mend.new_path[..length])) else {
            return false;
        };
        let is_mended = |key: &str| {
            self.mends.iter().any(|it| {
                it.path.starts_with(&mend.path[..length]) && it.path.get(length).is_some_and(|it| it == key)
            })
        };
        let is_word = |node: &Node| node.as_str().is_some() || node.as_bool().is_some();
        let is_switched = |(key, before): (&str, &Node)| {
            is_word(before) && is.get(key).is_some_and(|after| after != before) && !is_mended(key)
        };
        length > 1 && was.fields().any(is_switched)
    }

    /// The errors of the stored resource with nothing changed but the list items that the update mends.
    fn judge_with_mended_items(&self) -> Tally {
        let mut object = self.stored.clone();
        let pointer = |path: &[String]| -> String {
            let step = |step: &String| {
                step.parse::<usize>().map_or_else(|_| step.clone(), |item| item.saturating_sub(1).to_string())
            };
            path.iter().flat_map(|it| ["/".into(), step(it)]).collect()
        };
        for mend in self.mends.iter().filter(|mend| mend.tree == Tree::Spec) {
            let length = mend.block_length();
            let mended = self.revisions[1].emqx.spec_part.json.pointer(&pointer(&mend.new_path[..length]));
            if let Some((place, mended)) =
                object["spec"].pointer_mut(&pointer(&mend.path[..length])).zip(mended)
            {
                *place = mended.clone();
            }
        }
        errors(&(self.judge)(&object))
    }

    /// `None` for a finding that is not about one value, or about a field outside a list's items.
    fn place_of(&self, finding: &Finding) -> Option<(Tree, Vec<String>)> {
        let cluster = self.revisions[1];
        match &finding.about {
            About::Setting { path, .. } => {
                let is_in = |role: &Role| {
                    finding.field.steps().starts_with(&cluster.emqx.template(*role).field().steps())
                };
                let tree =
                    Role::BOTH.into_iter().find(is_in).map_or(Tree::WrittenConfig, Tree::ConfigWithVariables);
                Some((tree, path.split('.').map(String::from).collect()))
            }
            About::Field | About::Fault(_) => path_in_item(&finding.field).map(|path| (Tree::Spec, path)),
            About::Syntax(_) | About::Faults(_) => None,
        }
    }

    fn trees(&self, tree: Tree) -> Option<[&Node; 2]> {
        let [old, new] = match tree {
            Tree::Spec => self
                .specs
                .get_or_init(|| self.revisions.map(|it| Node::from_json(it.emqx.spec_part.json)))
                .each_ref()
                .map(Some),
            Tree::WrittenConfig => self.revisions.map(|it| it.config().root()),
            Tree::ConfigWithVariables(role) => self.revisions.map(|it| it.deployment.pods_of(role)?.config()),
        };
        Some([old?, new?])
    }
}

impl Mend<'_> {
    /// How many steps of the path lead to the block that the error kept from being checked.
    fn block_length(&self) -> usize {
        let is_item = self.path.last().is_some_and(|step| step.parse::<usize>().is_ok());
        // One root hides nothing of another, and one item nothing of another.
        self.path.len() - usize::from(self.path.len() > 1 && !is_item)
    }
}

/// The path below `spec`, with items counted from 1.
fn path_in_item(field: &Field) -> Option<Vec<String>> {
    let steps = field.steps();
    let step = |step: &&Step| match step {
        Step::Key(key) => key[..key.floor_char_boundary(1024)].to_owned(),
        Step::Item { index, .. } => (index + 1).to_string(),
        Step::Into(_) => String::new(),
    };
    steps
        .iter()
        .any(|step| matches!(step, Step::Item { .. }))
        .then(|| steps.iter().skip(1).map(step).collect())
}

fn at<'n, 'p>(root: &'n Node, path: impl IntoIterator<Item = &'p String>) -> Option<&'n Node> {
    path.into_iter().try_fold(root, |node, step| node.child(step))
}

/// Follows a path through items that have moved and keys that were renamed.
fn counterpart(old: &Node, new: &Node, path: &[String]) -> Vec<String> {
    let (mut old, mut new) = (Some(old), Some(new));
    let follow = |step: &String| {
        let (before, was) = (old, old.and_then(|old| old.child(step)));
        let moved = || {
            let (before, was, after) = (before?, was?, new?);
            let stays = after.as_object().is_some() && after.get(step).is_some();
            let candidates =
                after.children().filter(|(key, _)| !stays && before.get(&key.to_string()).is_none());
            // Of several that are as alike, the one in the same position.
            let best =
                candidates.max_by_key(|(key, node)| (likeness(was, node), key.to_string() == *step))?;
            (likeness(was, best.1) > 0).then(|| best.0.to_string())
        };
        let new_step = moved().unwrap_or_else(|| step.clone());
        (old, new) = (was, new.and_then(|new| new.child(&new_step)));
        new_step
    };
    path.iter().map(follow).collect()
}

fn likeness(old: &Node, new: &Node) -> usize {
    match &new.value {
        _ if old == new => usize::MAX,
        Value::Object(fields) => fields.iter().filter(|&(key, node)| old.get(key) == Some(node)).count(),
        _ => 0,
    }
}
