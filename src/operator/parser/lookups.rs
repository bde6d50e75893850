//! The paths that the operator looks up in a config. It takes every step of them for an object, and panics if not.

use super::failure::{Cause, Failure};
use super::tree::{Entry, Item};
use super::{Usage, is_rejected, print};
use crate::operator::releases;

pub(super) fn look_up(root: &Entry, usage: &Usage) -> Result<(), Failure> {
    if !usage.operator.is(releases::TRUSTS_CONFIG_SHAPE) {
        return Ok(());
    }
    descend(root, &["node"])?;
    descend(root, &["dashboard", "listeners", "http"])?;
    if usage.operator.is(releases::KNOWS_DASHBOARD_HTTPS) {
        descend(root, &["dashboard", "listeners", "https"])?;
    }
    if !usage.reads_listeners {
        return Ok(());
    }
    for (_, group) in children(root, "listeners")? {
        group.fields().try_for_each(|(_, listener)| expect_object(listener))?;
    }
    children(root, "gateway")?.try_for_each(|(_, gateway)| look_into_gateway(gateway, usage))
}

fn look_into_gateway(gateway: &Entry, usage: &Usage) -> Result<(), Failure> {
    expect_block(gateway)?;
    // Later releases fail on the whole print before they come to a gateway's.
    if usage.operator.is(releases::FIRST_PORTS_FROM_RAW_CONFIG)
        && is_rejected(&print::printed(gateway, usage.library)?, usage.library)
    {
        return Err(Cause::Unreadable.at(gateway.value));
    }
    let is_false = |entry: &Entry| match &entry.item {
        Item::Keyword(word) => *word == "false",
        Item::Text(text) => super::values::keyword(text) == Some("false"),
        _ => false,
    };
    if ["enable", "enabled"].into_iter().filter_map(|key| gateway.get(key)).any(is_false) {
        return Ok(());
    }
    children(gateway, "listeners")?
        .flat_map(|(_, group)| group.fields())
        .try_for_each(|(_, entry)| expect_block(entry))
}

fn descend<'e, 't>(from: &'e Entry<'t>, path: &[&str]) -> Result<Option<&'e Entry<'t>>, Failure> {
    let Some((key, rest)) = path.split_first() else { return Ok(Some(from)) };
    let Some(child) = from.get(key) else { return Ok(None) };
    expect_object(child)?;
    descend(child, rest)
}

fn children<'e, 't>(
    parent: &'e Entry<'t>,
    key: &str,
) -> Result<impl Iterator<Item = (&'e str, &'e Entry<'t>)>, Failure> {
    let child = parent.get(key).filter(|child| !matches!(child.item, Item::Nil));
    child.map_or(Ok(()), expect_object)?;
    Ok(child.into_iter().flat_map(Entry::fields))
}

fn expect_object(entry: &Entry) -> Result<(), Failure> {
    if entry.item.is_object() { Ok(()) } else { Err(Cause::NotAnObject.at(entry.value)) }
}

/// This one is printed and parsed as a text of its own, which an array can be too.
fn expect_block(entry: &Entry) -> Result<(), Failure> {
    if matches!(entry.item, Item::Array(_)) { Ok(()) } else { expect_object(entry) }
}
