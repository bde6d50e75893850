//! Merges the facts of all releases, and prints each distinct shape once.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::schema::{CrdField, SHAPE};

const HEADER: &str =
    "# Written by `cargo xtask crd-facts`; do not edit. The format is described in README.md.\n";

/// Indices into the list of releases.
type Releases = RangeInclusive<usize>;

#[derive(Default)]
pub struct History {
    apis: BTreeMap<String, Life>,
}

/// A field through all the releases that have it.
#[derive(Default)]
struct Life {
    forms: Vec<Form>,
    fields: BTreeMap<String, Life>,
}

/// A field's type and constraints, over releases in which they do not change.
struct Form {
    description: String,
    releases: Releases,
}

impl History {
    /// Releases must be added oldest first.
    pub fn add(&mut self, release: usize, api: String, spec: &CrdField) {
        self.apis.entry(api).or_default().add(release, spec);
    }

    pub fn print(&self, releases: &[String]) -> String {
        let mut printer = Printer { releases, shapes: BTreeMap::new() };
        let mut text = format!("{HEADER}\n");
        for (api, life) in &self.apis {
            let shape = printer.shape(life, &[&api.replace(' ', "-")]);
            for Form { description, releases: range } in &life.forms {
                let (first, last) = (&releases[*range.start()], &releases[*range.end()]);
                text +=
                    &format!("api {api} {} since={first} until={last}\n", description.replace(SHAPE, &shape));
            }
        }
        for (name, body) in printer.shapes {
            text += &format!("\nshape {name}\n{body}");
        }
        text
    }
}

impl Life {
    fn add(&mut self, release: usize, field: &CrdField) {
        let words = std::iter::once(&field.type_name).chain(&field.constraints);
        let description = words.map(String::as_str).collect::<Vec<_>>().join(" ");
        match self.forms.last_mut() {
            Some(form) if form.description == description && form.releases.end() + 1 == release => {
                form.releases = *form.releases.start()..=release;
            }
            _ => self.forms.push(Form { description, releases: release..=release }),
        }
        for (name, field) in &field.fields {
            self.fields.entry(name.clone()).or_default().add(release, field);
        }
    }

    fn begins_with(&self, form: &Form) -> bool {
        self.forms.first().is_some_and(|first| first.releases.start() == form.releases.start())
    }

    fn ends_with(&self, form: &Form) -> bool {
        self.forms.last().is_some_and(|last| last.releases.end() == form.releases.end())
    }
}

struct Printer<'r> {
    releases: &'r [String],
    /// The lines of each shape, by its name.
    shapes: BTreeMap<String, String>,
}

impl Printer<'_> {
    /// The name of the shape with this life's fields. Bounds that a field shares with its parent are left
    /// out, so that one shape serves every place and API version that has it.
    fn shape(&mut self, life: &Life, path: &[&str]) -> String {
        let mut body = String::new();
        for (name, field) in &life.fields {
            let is_object = field.forms.iter().any(|form| form.description.contains(SHAPE));
            let shape = if is_object { self.shape(field, &[path, &[name]].concat()) } else { String::new() };
            for form in &field.forms {
                body += &format!("  {name} {}", form.description.replace(SHAPE, &shape));
                if !life.begins_with(form) {
                    body += &format!(" since={}", self.releases[*form.releases.start()]);
                }
                if !life.ends_with(form) {
                    body += &format!(" until={}", self.last_of(form));
                }
                body.push('\n');
            }
        }
        self.name(body, path)
    }

    /// A form that lasts to the end of a series holds for that series' later patches too.
    fn last_of(&self, form: &Form) -> String {
        let series = |index: usize| Some(self.releases.get(index)?.rsplit_once('.')?.0);
        let end = *form.releases.end();
        match series(end) {
            Some(own) if series(end + 1) != Some(own) => format!("{own}.x"),
            _ => self.releases[end].clone(),
        }
    }

    /// A new shape is named by the shortest free end of the first path that leads to it.
    fn name(&mut self, body: String, path: &[&str]) -> String {
        if let Some((name, _)) = self.shapes.iter().find(|(_, known)| **known == body) {
            return name.clone();
        }
        let mut names = (0..path.len()).rev().map(|start| path[start..].join("."));
        let is_free = |name: &String| name != "spec" && !self.shapes.contains_key(name);
        let name = names.find(is_free).unwrap_or_else(|| path.join("."));
        self.shapes.insert(name.clone(), body);
        name
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::super::schema::served;
    use super::*;

    fn crd(spec: &Value) -> Value {
        let version = json!({"name": "v1", "served": true, "schema": {"openAPIV3Schema": {"properties": {"spec": spec}}}});
        json!({"spec": {"names": {"kind": "K"}, "versions": [version]}})
    }

    #[test]
    fn changes_get_release_bounds_and_equal_shapes_are_shared() {
        let pair = json!({"type": "object", "required": ["n"], "properties": {"n": {"type": "integer", "minimum": 1}}});
        let specs = [
            json!({"type": "object", "properties": {"a": pair, "old": {"type": "string"}}}),
            json!({"type": "object", "properties": {"a": pair, "b": {"type": "array", "items": pair}}}),
        ];
        let mut history = History::default();
        for (release, spec) in specs.iter().enumerate() {
            let (api, spec) = served(&crd(spec)).unwrap().remove(0);
            history.add(release, api, &spec);
        }
        let expected = "\napi K v1 K-v1 since=2.0.0 until=2.0.1\n\nshape K-v1\n  a a\n  b [a] since=2.0.1\n  \
                        old string until=2.0.0\n\nshape a\n  n int64 required min=1\n";
        assert_eq!(history.print(&["2.0.0".into(), "2.0.1".into()]), format!("{HEADER}{expected}"));
    }

    #[test]
    fn a_constraint_that_cannot_be_expressed_is_refused() {
        assert!(served(&crd(&json!({"type": "string", "pattern": "^x$"}))).is_err());
        assert!(served(&crd(&json!({"type": "integer", "multipleOf": 2}))).is_err());
    }
}
