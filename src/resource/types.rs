//! The little that admission knows of the CRD's types. Files are checked against the whole CRD, which is too large for the module.

use serde_json::Value;

use super::{ApiVersion, Emqx, Role};
use crate::kubernetes::FieldType::{self, Integer, List, Mapping, String};
use crate::kubernetes::{Part, Quantity};
use crate::report::Field;

type Fields = &'static [(&'static str, FieldType)];

/// Gets a value, the type that it should have, and its path, which is made only if it is needed.
type Visit<'v> = dyn FnMut(&Value, FieldType, &dyn Fn() -> Field) + 'v;

const OF_SPEC: Fields = &[
    ("image", String),
    ("config", Mapping),
    ("bootstrapAPIKeys", List),
    ("coreTemplate", Mapping),
    ("replicantTemplate", Mapping),
    ("listenersServiceTemplate", Mapping),
    ("dashboardServiceTemplate", Mapping),
];
const OF_PODS: Fields = &[
    ("replicas", Integer),
    ("env", List),
    ("envFrom", List),
    ("ports", List),
    ("extraVolumes", List),
    ("extraVolumeMounts", List),
    ("volumeClaimTemplates", Mapping),
];
const OF_SERVICES: Fields = &[("type", String), ("ports", List)];

/// Fields of 32 bits. Others, such as `runAsUser` and quantities, have more.
const NARROW: [&str; 24] = [
    "port",
    "targetPort",
    "containerPort",
    "hostPort",
    "nodePort",
    "healthCheckNodePort",
    "replicas",
    "minAvailable",
    "maxUnavailable",
    "maxSurge",
    "revisionHistoryLimit",
    "initialDelaySeconds",
    "periodSeconds",
    "timeoutSeconds",
    "successThreshold",
    "failureThreshold",
    "connEvictRate",
    "sessEvictRate",
    "waitTakeover",
    "weight",
    "maxSkew",
    "minDomains",
    "defaultMode",
    "mode",
];

const QUANTITIES: [&str; 5] = ["cpu", "memory", "storage", "ephemeral-storage", "sizeLimit"];

impl Emqx<'_> {
    /// The fields that the models read and that have another type, each with the one that it should have.
    pub(crate) fn mistyped_fields(&self) -> Vec<(Field, FieldType)> {
        let mut mistyped = Vec::new();
        self.each_typed_field(&mut |json, wanted, field| {
            mistyped.extend((!json.is_null() && !wanted.fits(json)).then(|| (field(), wanted)));
        });
        mistyped
    }

    fn each_typed_field(&self, visit: &mut Visit) {
        let mut expect = |part: &Part, own: FieldType, children: Fields| {
            visit(part.json, own, &|| part.field.clone());
            children
                .iter()
                .for_each(|&(key, wanted)| visit(&part.json[key], wanted, &|| part.field.key(key)));
        };
        expect(&self.spec_part, Mapping, OF_SPEC);
        expect(&self.config_part(), if self.api == ApiVersion::V3beta1 { Mapping } else { String }, &[]);
        for spec in Role::BOTH.map(|role| &self.template(role).spec_part) {
            expect(spec, Mapping, OF_PODS);
            let is_sound = |entry: &Value| entry["value"].is_null() || entry["value"].is_string();
            if !spec.json["env"].as_array().into_iter().flatten().all(is_sound) {
                spec.list("env").iter().for_each(|entry| expect(&entry.get("value"), String, &[]));
            }
        }
        for template in ["listenersServiceTemplate", "dashboardServiceTemplate"]
            .into_iter()
            .filter_map(|key| self.spec_part.find(key))
        {
            expect(&template.get("spec"), Mapping, OF_SERVICES);
        }
    }

    /// The mappings, lists and list items that the models read and that a Flux variable stands for as a whole.
    #[cfg(feature = "manifest")]
    pub(crate) fn unknown_structures(&self) -> Vec<Field> {
        let is_unknown =
            |json: &Value| json.as_str().is_some_and(|text| self.reading().is_left_to_flux(text));
        let mut unknown = Vec::new();
        self.each_typed_field(&mut |json, wanted, field| {
            let has_unknown_item = json.as_array().is_some_and(|items| items.iter().any(is_unknown));
            if matches!(wanted, Mapping | List) && (is_unknown(json) || has_unknown_item) {
                unknown.push(field());
            }
        });
        unknown
    }

    /// The fields whose numbers the CRD admits and the operator cannot read, each with whether it is a quantity.
    pub(crate) fn unreadable_numbers(&self) -> Vec<(Field, bool)> {
        let (spec, mut fields) = (&self.spec_part, Vec::new());
        // The config is the broker's to read.
        for (key, value) in spec.json.as_object().into_iter().flatten().filter(|(key, _)| *key != "config") {
            if has_unreadable(key, value) {
                gather_unreadable(value, spec.field.key(key.clone()), &mut fields);
            }
        }
        fields
    }
}

fn has_unreadable(key: &str, value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.iter().any(|(key, value)| has_unreadable(key, value)),
        Value::Array(items) => items.iter().any(|item| has_unreadable("", item)),
        Value::String(text) => {
            QUANTITIES.contains(&key) && Quantity::parse(text) == Some(Quantity::Unreadable)
        }
        _ => value.as_i64().is_some_and(|number| i32::try_from(number).is_err()) && NARROW.contains(&key),
    }
}

/// Paths are made only on the way to such a number.
fn gather_unreadable(value: &Value, field: Field, fields: &mut Vec<(Field, bool)>) {
    match value {
        Value::Object(members) => {
            for (key, member) in members.iter().filter(|(key, member)| has_unreadable(key, member)) {
                gather_unreadable(member, field.key(key.clone()), fields);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate().filter(|(_, item)| has_unreadable("", item)) {
                gather_unreadable(item, field.item(index, item), fields);
            }
        }
        _ => fields.push((field, value.is_string())),
    }
}
