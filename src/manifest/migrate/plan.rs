//! One step of a migration: the resource as it becomes, how that is written, and what the user is told.

use serde_json::Value;

use super::{Change, HELP_FOR_PATCH, Journey, Loss, Outcome};
use crate::kubernetes::Part;
use crate::manifest::edit::{Annotated, Rewrite};
use crate::operator::Operator;
use crate::report::{Field, Shown, Span, Step, say};
use crate::resource::ApiVersion;

/// Why a file is left as it is.
pub(super) struct Refusal {
    pub field: Field,
    /// A place in the field's text.
    pub inside: Option<Span>,
    pub message: Shown,
    pub help: &'static str,
}

impl Refusal {
    pub(super) fn new(field: &Field, message: impl Into<Shown>, help: &'static str) -> Self {
        Self { field: field.clone(), inside: None, message: message.into(), help }
    }

    pub(super) fn of_patch() -> Self {
        let message =
            "a kustomization lists this file as a patch, and what it leaves to its base is not known";
        Self::new(&Field::default(), message, HELP_FOR_PATCH)
    }

    pub(super) fn of_layout() -> Self {
        let message = "the changes cannot be written without changing something else in this document";
        Self::new(&Field::default(), message, "write out its aliases and merge keys, and try again")
    }
}

/// Fields are named by where they are before the step. So removals wait until it is finished.
pub(super) struct Plan<'p> {
    pub journey: Journey<'p>,
    pub to: ApiVersion,
    pub outcome: &'p mut Outcome,
    object: Value,
    rewrites: Vec<(Field, Rewrite)>,
    removals: Vec<(Field, Rewrite)>,
}

impl<'p> Plan<'p> {
    pub(super) fn new(
        journey: Journey<'p>,
        to: ApiVersion,
        object: &Value,
        outcome: &'p mut Outcome,
    ) -> Self {
        Self { journey, to, outcome, object: object.clone(), rewrites: Vec::new(), removals: Vec::new() }
    }

    /// The release that serves the result of this step.
    pub(super) fn operator(&self) -> Operator {
        Operator::of(self.to, &self.journey.checker.settings)
    }

    /// The resource so far, with all that is yet to be removed.
    pub(super) fn object(&self) -> &Value {
        &self.object
    }

    /// Does nothing below a value of another type, which the check of the result reports.
    pub(super) fn set(&mut self, field: &Field, value: Value, summary: impl Into<Shown>) {
        if let Some(place) = field.place_in(&mut self.object).filter(|place| **place != value) {
            *place = value;
            self.tell(field, summary);
        }
    }

    /// Writes what an absent field has meant so far.
    pub(super) fn keep_default(&mut self, part: &Part, value: Value) {
        if !part.is_set() {
            self.set(&part.field, value, say!("wrote out the old default, which {} changes", self.to));
        }
    }

    /// Adds to a list, or makes one. Returns whether there can be a list.
    pub(super) fn append(&mut self, list: &Field, item: Value, summary: impl Into<Shown>) -> bool {
        match list.place_in(&mut self.object) {
            Some(Value::Array(items)) => items.push(item),
            Some(place @ Value::Null) => *place = vec![item].into(),
            _ => return false,
        }
        self.tell(list, summary);
        true
    }

    /// Moves a field, if it is written, to a path from its own parent.
    pub(super) fn rename(&mut self, part: &Part, keys: &'static [&'static str]) -> Result<(), Refusal> {
        let Some(value) = self.take(part) else { return Ok(()) };
        let new = self.put(part, keys, value)?;
        self.tell(&part.field, say!("moved to `{}`", new));
        self.rewrites.push((part.field.clone(), Rewrite::Move(keys)));
        Ok(())
    }

    /// Puts another entry in the place of a field.
    pub(super) fn replace(
        &mut self,
        part: &Part,
        key: &'static str,
        value: Annotated,
    ) -> Result<(), Refusal> {
        self.take(part);
        let new = self.put(part, &[key], value.to_json())?;
        self.tell(&part.field, say!("rewritten as `{}`", new));
        self.rewrites.push((part.field.clone(), Rewrite::Replace(key, value)));
        Ok(())
    }

    /// For what has no effect.
    pub(super) fn remove(&mut self, field: &Field, reason: impl Into<Shown>) {
        self.tell(field, say!("removed, since {}", reason.into()));
        self.removals.push((field.clone(), Rewrite::Release));
    }

    /// Makes a comment of a field that has no equivalent, if it is written.
    pub(super) fn retire(&mut self, part: &Part, message: impl Into<Shown>, help: impl Into<Shown>) {
        if !part.is_set() {
            return;
        }
        let (message, help) = (message.into(), help.into());
        if self.journey.takes_comments {
            let reason = self.outcome.lose(&part.field, message, help);
            self.removals.push((part.field.clone(), Rewrite::CommentOut(part.json.clone(), reason)));
        } else {
            let help =
                say!("{}; then remove the field, which is still there because JSON has no comments", help);
            self.outcome.lose(&part.field, message, help);
        }
    }

    /// Says in a comment that something cannot stay as it was, and removes nothing.
    pub(super) fn flag(&mut self, field: &Field, message: impl Into<Shown>, help: impl Into<Shown>) {
        let reason = self.outcome.lose(field, message.into(), help.into());
        self.rewrites.push((field.clone(), Rewrite::Remark(reason)));
    }

    pub(super) fn note(&mut self, note: impl Into<Shown>) {
        let note = note.into();
        if !self.outcome.notes.contains(&note) {
            self.outcome.notes.push(note);
        }
    }

    pub(super) fn finish(mut self) -> (Vec<(Field, Rewrite)>, Value) {
        // From the end of each list, so that the positions of the other items stay true.
        self.removals.sort_by_cached_key(|(field, _)| std::cmp::Reverse(field.positions()));
        for (mut field, rewrite) in self.removals {
            self.rewrites.push((field.clone(), rewrite));
            while let Some(emptied) = remove(&mut self.object, &field) {
                self.rewrites.push((emptied.clone(), Rewrite::Release));
                field = emptied;
            }
        }
        (self.rewrites, self.object)
    }

    fn tell(&mut self, field: &Field, summary: impl Into<Shown>) {
        self.outcome.changes.push(Change { field: field.clone(), summary: summary.into() });
    }

    fn take(&mut self, part: &Part) -> Option<Value> {
        let (parent, Step::Key(key)) = part.field.split_last()? else { return None };
        let pointer: String =
            parent.steps().iter().filter_map(|step| key_of(step)).flat_map(|key| ["/", key]).collect();
        self.object.pointer_mut(&pointer)?.as_object_mut()?.remove(&**key)
    }

    fn put(&mut self, old: &Part, keys: &[&'static str], value: Value) -> Result<Field, Refusal> {
        let parent = old.field.split_last().map(|(parent, _)| parent.clone()).unwrap_or_default();
        let is_free = parent.place_in(&mut self.object).is_some_and(|it| it.get(keys[0]).is_none());
        let (first, new) = (parent.key(keys[0]), keys.iter().fold(parent, |field, &key| field.key(key)));
        match new.place_in(&mut self.object).filter(|_| is_free) {
            Some(place) => *place = value,
            None => {
                let message = say!("`{}` becomes `{}`, and `{}` is written too", old.field, new, first);
                return Err(Refusal::new(
                    &first,
                    message,
                    "keep one of the two: so far the second had no effect",
                ));
            }
        }
        Ok(new)
    }
}

fn key_of(step: &Step) -> Option<&str> {
    if let Step::Key(key) = step { Some(key) } else { None }
}

/// Returns the field around it, if that is left empty and means the same when it is absent.
fn remove(object: &mut Value, field: &Field) -> Option<Field> {
    let (parent, last) = field.split_last()?;
    let is_emptied = match (last, parent.place_in(object)?) {
        (Step::Key(key), Value::Object(fields)) => fields.remove(&**key).is_some() && fields.is_empty(),
        (&Step::Item { index, .. }, Value::Array(items)) if index < items.len() => {
            items.remove(index);
            items.is_empty()
        }
        _ => false,
    };
    let name = key_of(&parent.split_last()?.1)?;
    (is_emptied && name != "spec").then(|| parent.clone())
}

impl Outcome {
    /// Lists a loss, and returns it as comment lines.
    pub(super) fn lose(&mut self, field: &Field, message: Shown, help: Shown) -> Vec<String> {
        let sentences = [say!("Not carried over, {}: {}.", field, message), say!("What to do: {}.", help)];
        let lines: Vec<String> = sentences.iter().flat_map(|sentence| comment_lines(sentence)).collect();
        self.known_lines.harmless.extend(lines.iter().cloned());
        self.losses.push(Loss { field: field.clone(), message, help });
        lines
    }
}

fn comment_lines(sentence: &str) -> Vec<String> {
    const WIDTH: usize = 96;
    let mut lines: Vec<String> = Vec::new();
    for word in sentence.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!("# {word}")),
        }
    }
    lines
}
