//! Unions: picking the member that a value is meant to be, and whose faults are worth reporting.

use super::walk::{Checker, Path};
use super::{Refusal, scalar};
use crate::broker::schema::{Kind, Members, Type, TypeId, Words};
use crate::broker::{Builds, Expected, Fault, FaultKind};
use crate::hocon::{Node, Value};

/// Keys that tell members apart where no selector insists on them. They choose the message, never the verdict.
const CUSTOMARY_TAGS: [&str; 8] =
    ["type", "kind", "mode", "backend", "mechanism", "redis_type", "mongo_type", "influxdb_type"];

pub(in crate::broker) enum NoMember {
    /// The manifest does not show the key that picks it.
    Unknown,
    Refused(Refusal),
}

/// The members that the value may be. `tags` are the keys that the union's selector reads.
pub(in crate::broker) fn members_for(
    members: Members,
    tags: &[&'static str],
    node: &Node,
    builds: Builds,
) -> Result<Vec<TypeId>, NoMember> {
    let mut members: Vec<TypeId> = members.iter().filter(|member| has_shape(*member, &node.value)).collect();
    if node.as_object().is_none() {
        return Ok(members);
    }
    let is_selected = !tags.is_empty();
    for &tag in if is_selected { tags } else { &CUSTOMARY_TAGS } {
        let written = node.get(tag);
        if written.is_none() && !is_selected {
            continue;
        }
        let value = written.map_or(&Value::Null, |node| &node.value);
        let matches: Vec<Match> =
            members.iter().map(|&member| Match::of(member, tag, value, builds)).collect();
        if matches.iter().all(|&it| it == Match::Untagged) {
            continue;
        }
        if *value == Value::Unknown {
            return Err(NoMember::Unknown);
        }
        // A selector never falls back from the member that is named to one that takes any word.
        let keeps_untagged = written.is_some() && !(is_selected && matches.contains(&Match::Named));
        let remains = |it: &Match| *it == Match::Named || *it == Match::Untagged && keeps_untagged;
        if !matches.iter().any(remains) {
            return Err(NoMember::Refused(refusal(&members, tag, written, builds)));
        }
        let mut matches = matches.iter();
        members.retain(|_| matches.next().is_some_and(remains));
    }
    Ok(members)
}

/// The members that an object which is still being written may become. `written` gives the word of one of its keys.
#[cfg(feature = "manifest")]
pub(in crate::broker) fn members_so_far(
    members: Members,
    tags: &[&'static str],
    written: &dyn Fn(&str) -> Option<Value>,
    builds: Builds,
) -> Vec<TypeId> {
    let mut members: Vec<TypeId> = members.iter().collect();
    for (tag, word) in tags.iter().chain(&CUSTOMARY_TAGS).filter_map(|tag| Some((tag, written(tag)?))) {
        let is_named = |member: &TypeId| Match::of(*member, tag, &word, builds) == Match::Named;
        if members.iter().any(is_named) {
            members.retain(is_named);
        }
    }
    members
}

/// How a member stands to the value of a tag.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    /// It has no list of words for that key.
    Untagged,
    Other,
    Named,
}

impl Match {
    fn of(member: TypeId, tag: &str, value: &Value, builds: Builds) -> Self {
        let judge = |words| if scalar::is_one_of(words, value) { Self::Named } else { Self::Other };
        choices(member, tag, builds).map(judge).max().unwrap_or(Self::Untagged)
    }
}

fn refusal(members: &[TypeId], tag: &str, written: Option<&Node>, builds: Builds) -> Refusal {
    let mut words = Vec::new();
    for word in members.iter().flat_map(|member| choices(*member, tag, builds)).flat_map(Words::iter) {
        if !words.contains(&word) {
            words.push(word);
        }
    }
    let expected = Expected::OneOf(words);
    let kind = match written {
        Some(node) => FaultKind::Invalid { expected, written: node.as_str().map(String::from) },
        None => FaultKind::Missing(Some(expected)),
    };
    Refusal::new(kind).at(tag)
}

fn choices(member: TypeId, tag: &str, builds: Builds) -> impl Iterator<Item = Words> {
    let words = |of: TypeId| if let Type::Enum(words) = of.shape() { Some(words) } else { None };
    member.fields().named(tag, builds).filter_map(move |field| words(field.of))
}

fn has_shape(member: TypeId, value: &Value) -> bool {
    match member.get() {
        Type::Struct(_) | Type::Map(_) | Type::Scalar(Kind::Object | Kind::StringObject, _) => {
            matches!(value, Value::Object(_))
        }
        Type::Array(_) => matches!(value, Value::Array(_) | Value::Object(_)),
        Type::Scalar(..) | Type::Enum(_) => !matches!(value, Value::Object(_)),
        _ => true,
    }
}

impl Checker<'_> {
    pub(super) fn check_union(
        &mut self,
        of: TypeId,
        members: Members,
        tags: &[&'static str],
        node: &Node,
        builds: Builds,
        path: &Path,
    ) -> Builds {
        let members = match members_for(members, tags, node, builds) {
            Ok(members) => members,
            Err(NoMember::Unknown) => return Builds::NONE,
            Err(NoMember::Refused(refusal)) => return self.refuse(refusal, node, builds, path),
        };
        let start = self.faults.len();
        let mut refusing = builds;
        let mut attempts: Vec<Vec<Fault>> = Vec::new();
        for member in members {
            let accepting = refusing - self.check(member, node, refusing, path);
            refusing = refusing - accepting;
            if refusing.is_empty() {
                return refusing;
            }
            attempts.push(self.faults.split_off(start));
        }
        let depth = path.steps().len();
        let is_inside = |faults: &Vec<Fault>| faults.iter().all(|fault| fault.path.len() > depth);
        let closest = attempts.into_iter().filter(is_inside).min_by_key(|faults| distance(faults, depth));
        let mut unexplained = refusing;
        for fault in closest.into_iter().flatten().filter(|fault| fault.builds.meets(refusing)) {
            if fault.kind.is_fatal() {
                unexplained = unexplained - fault.builds;
            }
            self.faults.push(Fault { builds: fault.builds & refusing, ..fault });
        }
        self.invalid(Expected::Type(of), node, unexplained, path);
        refusing
    }
}

/// A member that knows the value's keys is closer than one with fewer faults.
fn distance(faults: &[Fault], depth: usize) -> (usize, usize) {
    let is_foreign_key =
        |fault: &&Fault| matches!(fault.kind, FaultKind::UnknownKey { .. }) && fault.path.len() == depth + 1;
    (faults.iter().filter(is_foreign_key).count(), faults.len())
}
