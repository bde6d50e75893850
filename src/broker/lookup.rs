//! Questions about a path that the schema answers without a config.

use super::Builds;
use super::schema::{Kind, ROOTS, Type, TypeId};
#[cfg(feature = "manifest")]
use crate::hocon::{Node, Object};

/// Every type that a path may have, with the builds in which it does. Like the broker's test of a variable's name,
/// this looks into all members of a union.
pub(super) fn types_at(path: &[String], builds: Builds) -> Vec<(TypeId, Builds)> {
    let mut found = Vec::new();
    descend(ROOTS, path, builds, &mut |of, builds| found.push((of, builds)));
    found
}

fn descend(of: TypeId, path: &[String], builds: Builds, found: &mut dyn FnMut(TypeId, Builds)) {
    match (of.shape(), path.split_first()) {
        (Type::Union(members, _), _) => {
            members.iter().for_each(|member| descend(member, path, builds, found))
        }
        (_, None) | (Type::Deprecated, _) => found(of, builds),
        (Type::Struct(fields), Some((key, rest))) => {
            fields
                .named(key, builds)
                .for_each(|field| descend(field.of, rest, builds & field.builds(), found));
        }
        (Type::Map(of), Some((_, rest))) => descend(of, rest, builds, found),
        (Type::Array(of), Some((key, rest))) if key.parse::<i64>().is_ok() => {
            descend(of, rest, builds, found)
        }
        _ => {}
    }
}

/// Those of `builds` whose schema has the path.
pub(crate) fn builds_with(path: &[String], builds: Builds) -> Builds {
    let mut having = Builds::NONE;
    descend(ROOTS, path, builds, &mut |_, builds| having |= builds);
    having
}

/// Whether the setting is free text, in which every character counts.
pub(crate) fn holds_text(path: &[String], builds: Builds) -> bool {
    let is_text =
        |(of, _): &(TypeId, Builds)| matches!(of.shape(), Type::Scalar(Kind::String | Kind::Secret, _));
    types_at(path, builds).iter().any(is_text)
}

/// Whether the setting is a number that needs its decimal point.
#[cfg(feature = "manifest")]
pub(crate) fn holds_float(path: &[String], builds: Builds) -> bool {
    types_at(path, builds).iter().any(|(of, _)| matches!(of.shape(), Type::Scalar(Kind::Float, _)))
}

/// The elements, if the setting is a list that is written as an object with the keys 1, 2 and so on.
#[cfg(feature = "manifest")]
pub(crate) fn list_by_index<'o>(
    path: &[String],
    object: &'o Object,
    builds: Builds,
) -> Option<Vec<&'o Node>> {
    let is_list = || types_at(path, builds).iter().any(|(of, _)| matches!(of.shape(), Type::Array(_)));
    super::check::indexed_elements(object).filter(|elements| !elements.is_empty() && is_list())
}

/// Whether the path ends at a key that no build has, in a block that takes only known keys.
#[cfg(feature = "manifest")]
pub(crate) fn is_unknown_key(path: &[String]) -> bool {
    let Some((key, parent)) = path.split_last() else { return false };
    let around = types_at(parent, Builds::ALL);
    let lacks_it = |(of, _): &(TypeId, Builds)| match of.shape() {
        Type::Struct(fields) => !fields.has(key, Builds::ALL),
        _ => false,
    };
    !around.is_empty() && around.iter().all(lacks_it)
}
