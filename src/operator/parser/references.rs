//! Replaces substitutions as the operator's parser does: by the final value of the path.
//!
//! It takes them in the random order of a Go map, so only one whose target holds no other has a certain answer.

use super::failure::{Cause, Stop};
use super::tree::{Entry, Item, Reference};
use crate::hocon::MAX_TEXT_BYTES;
use crate::report::Span;

pub(super) fn resolve(root: &mut Entry) -> Result<(), Stop> {
    let written = root.clone();
    Resolver { root: &written, budget: MAX_TEXT_BYTES }.entry(root)
}

struct Resolver<'r, 't> {
    root: &'r Entry<'t>,
    /// The bytes that may still be copied.
    budget: usize,
}

/// What copying one item counts as, on top of its text.
const ITEM_COST: usize = 8;

impl<'t> Resolver<'_, 't> {
    fn entry(&mut self, entry: &mut Entry<'t>) -> Result<(), Stop> {
        match &mut entry.item {
            Item::Object(fields) => fields.iter_mut().try_for_each(|(_, field)| {
                self.entry(field)?;
                match &field.item {
                    Item::Joined(pieces) if pieces.iter().any(|piece| matches!(piece, Item::Nil)) => {
                        Err(Cause::Nil.at(field.value).into())
                    }
                    _ => Ok(()),
                }
            }),
            Item::Array(elements) => elements.iter_mut().try_for_each(|element| self.entry(element)),
            Item::Joined(pieces) => pieces.iter_mut().try_for_each(|piece| {
                if let Item::Reference(reference) = piece {
                    *piece = self.target(reference)?.0;
                }
                // Joined objects also end up at the root of the config, in place of whatever has their key.
                if matches!(piece, Item::Object(_) | Item::Array(_)) { Err(Stop::Unsure) } else { Ok(()) }
            }),
            Item::Reference(reference) => {
                (entry.item, entry.value) = self.target(reference)?;
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn target(&mut self, reference: &Reference<'t>) -> Result<(Item<'t>, Span), Stop> {
        let mut found = Some(self.root);
        for name in reference.path.split('.') {
            found = match found {
                Some(parent) if parent.item.is_object() => parent.get(name),
                Some(parent) => {
                    self.charge(&parent.item)?;
                    return Err(Cause::NotAnObject.at(reference.span).into());
                }
                None => break,
            };
        }
        let (item, span) = match (found, &reference.fallback) {
            (Some(target), _) => (&target.item, target.value),
            _ if may_be_in_environment(&reference.path) => return Err(Stop::Unsure),
            _ if !reference.is_optional => return Err(Cause::Unresolved.at(reference.span).into()),
            (None, fallback) => (fallback.as_ref().unwrap_or(&Item::Nil), reference.span),
        };
        self.charge(item)?;
        Ok((item.clone(), span))
    }

    /// Pays for a copy of an item, which must hold no substitution.
    fn charge(&mut self, item: &Item) -> Result<(), Stop> {
        let length = match item {
            Item::Reference(_) => return Err(Stop::Unsure),
            Item::Text(text) => text.len(),
            Item::Object(fields) => fields
                .iter()
                .try_fold(0, |sum, (key, field)| self.charge(&field.item).map(|()| sum + key.len()))?,
            Item::Array(elements) => {
                elements.iter().try_for_each(|element| self.charge(&element.item)).map(|()| 0)?
            }
            Item::Joined(pieces) => pieces.iter().try_for_each(|piece| self.charge(piece)).map(|()| 0)?,
            _ => 0,
        };
        self.budget = self.budget.checked_sub(ITEM_COST + length).ok_or(Stop::Unsure)?;
        Ok(())
    }
}

/// A name that is not in the config is looked up in the operator's own environment, which has what every pod has.
fn may_be_in_environment(name: &str) -> bool {
    matches!(name, "HOME" | "HOSTNAME" | "PATH" | "SSL_CERT_FILE" | "TZ")
        || name.starts_with("KUBERNETES_")
        || name.contains("_SERVICE_")
}
