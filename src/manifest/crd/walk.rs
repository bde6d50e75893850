//! Goes through a resource beside its CRD.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::advice::{self, Scope};
use super::facts::{FACTS, Property, Shape, Type};
use super::served::Schema;
use super::{Faults, Intended, values};
use crate::kubernetes::Reading;
use crate::report::{Field, Finding, Severity, Shown, say};
use crate::rules::fields::{FIELD_TYPE, FIELD_VALUE, REQUIRED_FIELD, UNKNOWN_FIELD};

pub(super) fn resource(
    resource: &mut Map<String, Value>,
    schema: &Schema,
    is_patch: bool,
    faults: &mut Faults,
) {
    Walk { schema, is_patch, faults, scopes: Vec::new() }.object(
        resource,
        &schema.api.root,
        &Field::default(),
    );
}

struct Walk<'w> {
    schema: &'w Schema,
    is_patch: bool,
    faults: &'w mut Faults,
    /// The objects from the resource down to the current one.
    scopes: Vec<Scope>,
}

impl Walk<'_> {
    fn report(&mut self, rule: &'static str, mut finding: Finding) {
        if self.schema.is_beyond_facts {
            finding.severity = Severity::Warning;
        }
        self.faults.findings.push(finding.of_rule(rule));
    }

    fn object(&mut self, object: &mut Map<String, Value>, shape: &'static Shape, field: &Field) {
        let release = self.schema.release;
        self.scopes.push(Scope { field: field.clone(), shape });
        object.retain(|key, value| {
            let Some(property) = shape.get(key, release) else {
                let is_proven = !self.schema.api.is_partial || shape.dropped.contains(&key.as_str());
                self.unknown(key, value, field, is_proven);
                return !is_proven;
            };
            // The API server drops a null, and then applies the default.
            if !value.is_null() {
                self.value(value, &property.value_type, property, &field.key(property.name));
            }
            true
        });
        self.scopes.pop();
        if self.is_patch {
            return;
        }
        for property in shape.at(release).filter(|property| property.is_required) {
            if object.get(property.name).is_none_or(Value::is_null) {
                self.report(REQUIRED_FIELD, missing(property, field));
            }
        }
    }

    fn value(&mut self, value: &mut Value, expected: &Type, property: &Property, field: &Field) {
        if value.as_str().is_some_and(|text| Reading::File.is_left_to_flux(text)) {
            return;
        }
        if let Some(finding) = values::mistyped(value, expected, property, field) {
            return self.report(FIELD_TYPE, finding);
        }
        match (expected, &mut *value) {
            (Type::List(item_type), Value::Array(items)) => {
                return self.list(items, item_type, property, field);
            }
            (Type::Map(entry_type), Value::Object(entries)) => {
                for (key, entry) in entries.iter_mut().filter(|(_, entry)| !entry.is_null()) {
                    if entry.is_string() && **entry_type == Type::String {
                        continue;
                    }
                    self.value(entry, entry_type, property, &field.key(key.clone()));
                }
                return;
            }
            (Type::Object(name), Value::Object(object)) => {
                if let Some(shape) = FACTS.shape(name) {
                    self.object(object, shape, field);
                }
            }
            _ => {}
        }
        let is_patch = self.is_patch;
        let rules = property.rules.iter().filter(|rule| !(is_patch && rule.rests_on_absence(value)));
        let broken_rules = rules.filter_map(|rule| rule.check(value, field));
        for (rule, finding) in values::out_of_range(value, property, field, self.schema)
            .map(|finding| (FIELD_VALUE, finding))
            .into_iter()
            .chain(broken_rules)
        {
            self.report(rule, finding);
        }
    }

    fn list(&mut self, items: &mut [Value], item_type: &Type, property: &Property, field: &Field) {
        let mut identities = BTreeSet::new();
        for (index, item) in items.iter_mut().enumerate() {
            let field = field.item(index, item);
            self.value(item, item_type, property, &field);
            if identity(item, property).is_some_and(|identity| !identities.insert(identity)) {
                let keys = Shown::listed(property.unique.iter().map(|(key, _)| say!("`{}`", key)), "and");
                let message =
                    say!("an earlier item has the same {}, so the API server refuses the resource", keys);
                self.report(FIELD_VALUE, Finding::error(&field, message, "change or remove one of the two"));
            }
        }
    }

    fn unknown(&mut self, key: &str, value: &Value, parent: &Field, is_proven: bool) {
        let advice = advice::for_unknown(key, &self.scopes, self.schema);
        let name = if advice.intended.is_some() {
            Some(Shown::name(key))
        } else {
            Shown::stray_field(key, !value.is_null())
        };
        let (field, named) = match &name {
            Some(name) => (parent.key(key.to_owned()), say!("`{}`", name)),
            None => (parent.clone(), "this key".into()),
        };
        let place = if parent.steps().is_empty() { "the resource".into() } else { say!("`{}`", parent) };
        let schema = self.schema.name();
        let message = if is_proven {
            say!(
                "{} is not a field of {} in {}, so the API server drops it or refuses the resource",
                named,
                place,
                schema
            )
        } else {
            say!("{} is not a known field of {} in {}, so the API server may drop it", named, place, schema)
        };
        let severity = if is_proven && !value.is_null() { Severity::Error } else { Severity::Warning };
        let finding = Finding::new(severity, &field, message, advice.help).of_rule(UNKNOWN_FIELD);
        let finding = if name.is_some() {
            finding
        } else {
            Finding { unnamed_key: Some(key.into()), ..finding.about_fault(key) }
        };
        self.faults.intended.extend(
            advice.intended.map(|field| (finding.address(), Intended { field, value: value.clone() })),
        );
        self.report(UNKNOWN_FIELD, finding);
    }
}

fn missing(property: &Property, parent: &Field) -> Finding {
    let name = property.name;
    let help = match name {
        "image" => "add `image`; if this file is a patch, check what `kustomize build` makes of it".into(),
        _ => say!("add `{}`", name),
    };
    Finding::error(
        &parent.key(name),
        say!("`{}` is required, so the API server refuses the resource", name),
        help,
    )
}

/// What tells an item from the others in a list whose items must differ.
fn identity(item: &Value, property: &Property) -> Option<Vec<String>> {
    let part = |&(key, default): &(&str, &str)| match &item[key] {
        Value::Null => (!default.is_empty()).then(|| default.to_owned()),
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    };
    property.unique.iter().map(part).collect::<Option<Vec<_>>>().filter(|parts| !parts.is_empty())
}
