//! The tables against the facts files that they were made from, in `$EMQX_POLICY_UPSTREAM/emqx-schema`.

use std::path::Path;
use std::{env, fs};

use serde_json::{Value as Json, json};

use super::{broker, first_fatal};
use crate::broker::schema::{Bounds, Kind, ROOTS, Type, TypeId};
use crate::broker::{Builds, Tables, check};
use crate::hocon::{Node, Value};
use crate::settings::v;

fn for_each_build(test: impl Fn(&Json, Builds, &mut Vec<String>)) {
    let upstream = env::var_os("EMQX_POLICY_UPSTREAM").expect("EMQX_POLICY_UPSTREAM is set");
    let (mut seen, mut wrong) = (Builds::NONE, Vec::new());
    for entry in fs::read_dir(Path::new(&upstream).join("emqx-schema")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "json") {
            let facts: Json = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
            let build =
                Tables::of(&broker(facts["version"].as_str().unwrap(), facts["edition"].as_str().unwrap()))
                    .builds;
            test(&facts, build, &mut wrong);
            seen |= build;
        }
    }
    assert_eq!(seen, Builds::ALL);
    assert!(wrong.is_empty(), "{wrong:#?}");
}

const SAMPLED: [(&str, Kind); 19] = [
    ("atom", Kind::Atom),
    ("boolean", Kind::Boolean),
    ("burst", Kind::Burst),
    ("bytesize", Kind::Bytesize),
    ("capacity", Kind::Capacity),
    ("comma_list", Kind::CommaList),
    ("duration", Kind::DurationMs),
    ("float", Kind::Float),
    ("integer", Kind::Integer),
    ("integer>=0", Kind::Integer),
    ("ip_port", Kind::IpPort),
    ("json", Kind::Json),
    ("number", Kind::Number),
    ("object", Kind::Object),
    ("percent", Kind::Percent),
    ("rate", Kind::Rate),
    ("secret", Kind::Secret),
    ("string", Kind::String),
    ("url", Kind::Url),
];

/// Where one kind covers several Erlang types of which only one was sampled, the model accepts what any may.
fn is_known_leniency(kind: Kind, value: &Value, build: Builds) -> bool {
    let is_text_kind = matches!(kind, Kind::String | Kind::Secret | Kind::Atom | Kind::CommaList | Kind::Url);
    match value {
        Value::Array(_) => is_text_kind,
        Value::Integer(_) => is_text_kind && build.meets(Builds::before(v(5, 1, 0))),
        Value::String(text) if kind == Kind::Url => {
            text.contains(':') && build.meets(Builds::before(v(5, 2, 0)))
        }
        Value::String(text) => {
            kind == Kind::Burst && text == "infinity" && build.meets(Builds::before(v(5, 9, 0)))
        }
        _ => false,
    }
}

#[test]
#[cfg_attr(not(has_upstream), ignore = "EMQX_POLICY_UPSTREAM is not set")]
fn scalars_are_read_as_each_build_read_the_samples() {
    for_each_build(|facts, build, wrong| {
        for (name, kind) in SAMPLED {
            let Some(accepted) = facts["samples"][name].as_array() else { continue };
            let bounds = Bounds { min: (name == "integer>=0").then_some(0), max: None };
            for sample in facts["samples"]["tried"].as_array().unwrap() {
                let value = Node::from_json(sample).value;
                let fits = check::refusing(kind, &bounds, &value, build).is_empty();
                if fits != accepted.contains(sample) && !(fits && is_known_leniency(kind, &value, build)) {
                    wrong.push(format!("{build}: {name} {sample} fits: {fits}"));
                }
            }
        }
    });
}

/// A placeholder in the facts, and two defaults that do not fit their own key's type.
const UNUSABLE_DEFAULTS: [&str; 3] = ["<built-in>", "auth_basic", "restapi"];

struct Defaults<'f> {
    facts: &'f Json,
    build: Builds,
    visited: Vec<&'f str>,
    wrong: &'f mut Vec<String>,
}

impl<'f> Defaults<'f> {
    fn check_fields(&mut self, fields: &'f Json, of: TypeId) {
        for field in fields.as_array().unwrap().iter().filter(|field| field["deprecated"].is_null()) {
            let name = field["name"].as_str().unwrap();
            let of = of.fields().named(name, self.build).next().expect(name).of;
            let default = &field["default"];
            // An empty object may lack a required key.
            if *default != json!({}) && !UNUSABLE_DEFAULTS.iter().any(|unusable| default == unusable) {
                let mut faults = Vec::new();
                check::value_of_type(of, &Node::from_json(&field["default"]), self.build, &[], &mut faults);
                let refused = first_fatal(&faults)
                    .map(|it| format!("{}: {name} {} {:?}", self.build, field["default"], it.kind));
                self.wrong.extend(refused);
            }
            self.descend(&field["type"], of);
        }
    }

    fn descend(&mut self, described: &'f Json, of: TypeId) {
        match (of.shape(), described["ref"].as_str()) {
            (Type::Struct(_), Some(name)) if !self.visited.contains(&name) => {
                self.visited.push(name);
                self.check_fields(&self.facts["structs"][name]["fields"], of);
            }
            (Type::Map(of) | Type::Array(of), _) => self.descend(&described["of"], of),
            (Type::Union(members, _), _) => {
                members
                    .iter()
                    .enumerate()
                    .for_each(|(at, member)| self.descend(&described["of"][at], member));
            }
            _ => {}
        }
    }
}

#[test]
#[cfg_attr(not(has_upstream), ignore = "EMQX_POLICY_UPSTREAM is not set")]
fn every_key_is_in_the_tables_and_accepts_its_own_default() {
    for_each_build(|facts, build, wrong| {
        Defaults { facts, build, visited: Vec::new(), wrong }.check_fields(&facts["roots"], ROOTS)
    });
}
