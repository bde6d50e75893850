//! The files in `data/crd`, whose format is described beside them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::rules::Rule;
use crate::settings::{Releases, Version};

const FILES: [&str; 3] = [
    include_str!("../../../data/crd/released.txt"),
    include_str!("../../../data/crd/partial.txt"),
    include_str!("../../../data/crd/resource.txt"),
];

/// A test proves that the files can be read.
pub(super) static FACTS: LazyLock<Facts> = LazyLock::new(|| Facts::read(&FILES).unwrap_or_default());

type Word = &'static str;

#[derive(Default)]
pub(super) struct Facts {
    pub apis: Vec<Api>,
    shapes: BTreeMap<Word, Shape>,
}

pub(super) struct Api {
    pub kind: Word,
    pub version: Word,
    pub releases: Releases,
    /// Whether the CRD may have fields that these facts lack.
    pub is_partial: bool,
    /// The whole resource.
    pub root: Shape,
}

#[derive(Clone, Default)]
pub(super) struct Shape {
    /// In the order of their names. A field has an entry for each of its forms.
    pub fields: Vec<Property>,
    /// Those of an earlier API version that it is known not to have, even if its facts are partial.
    pub dropped: Vec<Word>,
}

#[derive(Clone)]
pub(super) struct Property {
    pub name: Word,
    pub value_type: Type,
    pub releases: Releases,
    pub is_required: bool,
    pub min: Option<i64>,
    pub min_length: Option<usize>,
    pub max_length: Option<usize>,
    pub choices: Vec<Word>,
    /// The keys that tell a list's items apart, each with its default.
    pub unique: Vec<(Word, Word)>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Type {
    Any,
    String,
    Boolean,
    Int32,
    Int64,
    IntOrString,
    List(Box<Type>),
    Map(Box<Type>),
    Object(Word),
}

impl Facts {
    /// The error is the line that could not be read.
    fn read(files: &[Word]) -> Result<Self, Word> {
        let mut facts = Self::default();
        let mut declarations: BTreeMap<Word, Declaration> = BTreeMap::new();
        let mut current = "";
        for line in files.iter().flat_map(|file| file.lines()).filter(|line| !line.starts_with('#')) {
            match *line.split_whitespace().collect::<Vec<_>>() {
                [] => {}
                [name, type_name, ref words @ ..] if line.starts_with(' ') => {
                    let property = Property::read(name, type_name, words).ok_or(line)?;
                    declarations.get_mut(current).ok_or(line)?.fields.push(property);
                }
                ["shape", name, ref words @ ..] => {
                    declarations.insert(name, Declaration::read(words).ok_or(line)?);
                    current = name;
                }
                ["api", kind, version, shape, ref words @ ..] => {
                    facts.apis.push(Api::read(kind, version, shape, words).ok_or(line)?);
                }
                _ => return Err(line),
            }
        }
        for &name in declarations.keys() {
            facts.shapes.insert(
                name,
                Shape {
                    dropped: dropped_from(name, &declarations),
                    ..Shape::new(fields_of(name, &declarations)?)
                },
            );
        }
        let common = fields_of("resource", &declarations)?;
        for api in &mut facts.apis {
            api.root = Shape::new([common.as_slice(), &api.root.fields].concat());
        }
        Ok(facts)
    }

    pub(super) fn shape(&self, name: &str) -> Option<&Shape> {
        self.shapes.get(name)
    }
}

#[derive(Default)]
struct Declaration {
    like: Option<Word>,
    without: Vec<Word>,
    fields: Vec<Property>,
}

impl Declaration {
    fn read(words: &[Word]) -> Option<Self> {
        let mut declaration = Self::default();
        for word in words {
            match word.split_once('=')? {
                ("like", shape) => declaration.like = Some(shape),
                ("without", names) => declaration.without = names.split(',').collect(),
                _ => return None,
            }
        }
        Some(declaration)
    }
}

fn fields_of(name: Word, declarations: &BTreeMap<Word, Declaration>) -> Result<Vec<Property>, Word> {
    let Declaration { like, without, fields: own } = declarations.get(name).ok_or(name)?;
    let mut fields = like.map_or(Ok(Vec::new()), |like| fields_of(like, declarations))?;
    fields.retain(|field| !without.contains(&field.name) && own.iter().all(|own| own.name != field.name));
    fields.extend_from_slice(own);
    Ok(fields)
}

fn dropped_from(name: Word, declarations: &BTreeMap<Word, Declaration>) -> Vec<Word> {
    let line = std::iter::successors(declarations.get(name), |it| declarations.get(it.like?));
    line.flat_map(|declaration| declaration.without.iter().copied()).collect()
}

impl Api {
    fn read(kind: Word, version: Word, shape: Word, words: &[Word]) -> Option<Self> {
        let (partial, words): (Vec<Word>, Vec<Word>) = words.iter().partition(|word| **word == "partial");
        let mut spec = Property::read("spec", shape, &words)?;
        let releases = std::mem::replace(&mut spec.releases, Releases::ALL);
        Some(Self { kind, version, releases, is_partial: !partial.is_empty(), root: Shape::new(vec![spec]) })
    }
}

impl Shape {
    fn new(mut fields: Vec<Property>) -> Self {
        fields.sort_by_key(|field| field.name);
        Self { fields, dropped: Vec::new() }
    }

    /// The forms that a field has had.
    pub(super) fn forms<'s>(&'s self, name: &str) -> impl Iterator<Item = &'s Property> {
        let first = self.fields.partition_point(|field| field.name < name);
        self.fields[first..].iter().take_while(move |field| field.name == name)
    }

    pub(super) fn get(&self, name: &str, release: Version) -> Option<&Property> {
        self.forms(name).find(|field| field.releases.contains(release))
    }

    pub(super) fn at(&self, release: Version) -> impl Iterator<Item = &Property> {
        self.fields.iter().filter(move |field| field.releases.contains(release))
    }
}

impl Property {
    fn read(name: Word, type_name: Word, words: &[Word]) -> Option<Self> {
        let mut property = Self {
            name,
            value_type: Type::read(type_name),
            releases: Releases::ALL,
            is_required: false,
            min: None,
            min_length: None,
            max_length: None,
            choices: Vec::new(),
            unique: Vec::new(),
            rules: Vec::new(),
        };
        for &word in words {
            match word.split_once('=').unwrap_or((word, "")) {
                ("required", "") => property.is_required = true,
                ("since", release) => property.releases.first = Version::parse(release)?,
                ("until", release) => {
                    property.releases.last = Releases::parse(release.trim_end_matches(".x"))?.last
                }
                ("min", bound) => property.min = Some(bound.parse().ok()?),
                ("min-length", bound) => property.min_length = Some(bound.parse().ok()?),
                ("max-length", bound) => property.max_length = Some(bound.parse().ok()?),
                ("enum", choices) => property.choices = choices.split(',').collect(),
                ("unique", keys) => {
                    property.unique =
                        keys.split(',').map(|key| key.split_once(':').unwrap_or((key, ""))).collect();
                }
                ("rule", rule) => property.rules.push(Rule::named(rule)?),
                _ => return None,
            }
        }
        Some(property)
    }

    /// The shape of this field, if it is a single object.
    pub(super) fn shape(&self) -> Option<&'static Shape> {
        match self.value_type {
            Type::Object(name) => FACTS.shape(name),
            _ => None,
        }
    }
}

impl Type {
    fn read(name: Word) -> Self {
        let inside = |open, close| name.strip_prefix(open)?.strip_suffix(close).map(Self::read).map(Box::new);
        match name {
            "any" => Self::Any,
            "string" => Self::String,
            "boolean" => Self::Boolean,
            "int32" => Self::Int32,
            "int64" => Self::Int64,
            "int-or-string" => Self::IntOrString,
            _ => inside('[', ']')
                .map(Self::List)
                .or_else(|| inside('{', '}').map(Self::Map))
                .unwrap_or(Self::Object(name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::kubernetes::Reading;
    use crate::resource::{GROUP, Resource};

    fn shape_named_by(value_type: &Type) -> Option<Word> {
        match value_type {
            Type::List(inner) | Type::Map(inner) => shape_named_by(inner),
            Type::Object(name) => Some(name),
            _ => None,
        }
    }

    #[test]
    fn the_files_are_readable_and_name_only_shapes_that_exist() {
        let facts = Facts::read(&FILES).unwrap();
        let shapes = facts.shapes.values().chain(facts.apis.iter().map(|api| &api.root));
        for name in
            shapes.flat_map(|shape| &shape.fields).filter_map(|field| shape_named_by(&field.value_type))
        {
            assert!(facts.shape(name).is_some(), "no shape {name}");
        }
    }

    /// With every field, and the largest number that each integer holds.
    fn sound_value(value_type: &Type) -> Value {
        match value_type {
            Type::Any => Value::Null,
            Type::String => "a".into(),
            Type::Boolean => true.into(),
            Type::Int32 | Type::IntOrString => i32::MAX.into(),
            Type::Int64 => i64::MAX.into(),
            Type::List(item) => json!([sound_value(item)]),
            Type::Map(entry) => json!({"a": sound_value(entry)}),
            Type::Object(name) => sound_object(FACTS.shape(name).unwrap()),
        }
    }

    fn sound_object(shape: &Shape) -> Value {
        shape.fields.iter().map(|field| (field.name, sound_value(&field.value_type))).collect()
    }

    #[test]
    fn the_types_that_admission_knows_are_those_of_every_crd() {
        for api in FACTS.apis.iter().filter(|api| api.kind == "EMQX") {
            let mut object = sound_object(&api.root);
            (object["apiVersion"], object["kind"]) =
                (format!("{GROUP}/{}", api.version).into(), "EMQX".into());
            let emqx = Resource::of(&object, Reading::Admission).and_then(Resource::emqx).unwrap();
            assert_eq!(
                (emqx.mistyped_fields(), emqx.unreadable_numbers()),
                (vec![], vec![]),
                "{}",
                api.version
            );
        }
    }

    #[test]
    fn no_release_has_two_descriptions_of_one_api() {
        for (index, api) in FACTS.apis.iter().enumerate() {
            let same = FACTS.apis[..index]
                .iter()
                .filter(|other| (other.kind, other.version) == (api.kind, api.version));
            assert_eq!(
                same.filter_map(|other| other.releases.overlap(api.releases)).next(),
                None,
                "{}",
                api.version
            );
        }
    }
}
