//! From the rows of `schema.txt` to the static tables that `src/broker/schema` declares.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

use crate::facts::{Mask, ROOTS, Structs};
use crate::models::Models;
use crate::pool::Pool;

/// In place of the index of a text. No table is long enough to reach it, since offsets have 16 bits too.
const NO_ALIASES: u16 = u16::MAX;

#[derive(Clone, Copy)]
struct Lowered {
    id: u16,
    /// The builds that refuse a config without this value, because of something required inside it.
    needed: Mask,
}

/// Equal types share one entry, so structs that differ only in name cost nothing.
#[derive(Default)]
struct Pools {
    texts: Pool,
    masks: Pool,
    bounds: Pool,
    lists: Pool,
    fields: Pool,
    usages: Pool,
    types: Pool,
    converters: Pool,
    validators: Pool,
    selectors: Pool,
    defaults: Pool,
}

struct Lowering<'f> {
    structs: &'f Structs,
    defaults: Option<&'f Structs>,
    models: &'f Models<'f>,
    pools: Pools,
    /// `None` while a struct's own fields are being lowered.
    done: BTreeMap<&'f str, Option<Lowered>>,
}

pub fn source(structs: &Structs, defaults: Option<&Structs>, models: &Models) -> Result<String> {
    let mut lowering = Lowering { structs, defaults, models, pools: Pools::default(), done: BTreeMap::new() };
    let roots = lowering.lower_struct(ROOTS)?.id;
    let pools = lowering.pools;
    let mut end = 0;
    let ends = pools.texts.entries.iter().map(|text| {
        end += text.len();
        end
    });
    let offsets: Vec<usize> = [0].into_iter().chain(ends).collect();
    // Only keys are searched for by their outline, and each is known to have one.
    let outline = |text: &String| [text.bytes().next().unwrap_or(0), text.len().try_into().unwrap_or(0)];
    let outlines: Vec<[u8; 2]> = pools.texts.entries.iter().map(outline).collect();
    Ok([
        format!("pub(super) const ROOTS: TypeId = TypeId({roots});\n"),
        format!("const NO_ALIASES: u16 = {NO_ALIASES};\n"),
        format!("static TEXTS: &str = {:?};\n", pools.texts.entries.concat()),
        format!("static TEXT_OFFSETS: [u16; {}] = {offsets:?};\n", offsets.len()),
        format!("static OUTLINES: [[u8; 2]; {}] = {outlines:?};\n", outlines.len()),
        pools.masks.to_static("MASKS", "u64"),
        pools.bounds.to_static("BOUNDS", "Bounds"),
        pools.lists.to_static("LISTS", "u16"),
        pools.fields.to_static("FIELDS", "KeyForm"),
        pools.usages.to_static("USAGES", "Usage"),
        pools.types.to_static("TYPES", "Entry"),
        pools.converters.to_static("CONVERTERS", "Converter"),
        pools.validators.to_static("VALIDATORS", "Validator"),
        pools.selectors.to_static("SELECTORS", "&[&str]"),
        defaults.map(|_| pools.defaults.to_static("DEFAULTS", "&[(u64, &str)]")).unwrap_or_default(),
    ]
    .concat())
}

impl<'f> Lowering<'f> {
    fn lower_struct(&mut self, name: &'f str) -> Result<Lowered> {
        if let Some(done) = self.done.get(name) {
            return done.with_context(|| format!("struct {name} contains itself"));
        }
        self.done.insert(name, None);
        let mut fields: Vec<(&str, String)> = Vec::new();
        let mut struct_needed = 0;
        for (row, &mask) in self.structs.get(name).with_context(|| format!("no struct is named {name}"))? {
            let of =
                self.lower(&row.type_text, name).with_context(|| format!("in {name}, key {}", row.names))?;
            let mut needed = match row.presence.as_str() {
                "required" => mask,
                "optional" => 0,
                _ => mask & of.needed,
            };
            struct_needed |= needed;
            let defaults = self.defaults_field(name, &row.names)?;
            let Pools { texts, masks, usages, .. } = &mut self.pools;
            let spellings = if row.names.contains(',') { texts.add(&row.names)? } else { NO_ALIASES };
            for key in row.names.split(',') {
                ensure!((1..=255).contains(&key.len()), "in {name}, a key is empty or too long");
                // An alias is never missing: its main name is.
                let (builds, needed) = (masks.add(mask)?, masks.add(std::mem::take(&mut needed))?);
                let usage = format!("Usage {{ spellings: {spellings}, builds: {builds}, needed: {needed} }}");
                let (name, usage) = (texts.add(key)?, usages.add(usage)?);
                fields.push((
                    key,
                    format!("KeyForm {{ name: {name}, usage: {usage}, of: TypeId({}){defaults} }}", of.id),
                ));
            }
        }
        fields.sort_by_key(|&(key, _)| key);
        let run = self.pools.fields.add_run(fields.into_iter().map(|(_, field)| field).collect())?;
        let lowered = self.entry(&format!("Struct({run})"), struct_needed)?;
        self.done.insert(name, Some(lowered));
        Ok(lowered)
    }

    /// The last field of a `KeyForm`, or nothing if the tables have no defaults.
    fn defaults_field(&mut self, within: &str, names: &str) -> Result<String> {
        let Some(defaults) = self.defaults else { return Ok(String::new()) };
        let rows = defaults.get(within).into_iter().flatten();
        let own = rows.filter(|(row, _)| names.split(',').next() == Some(&row.names));
        let forms: Vec<(Mask, &str)> = own.map(|(row, &mask)| (mask, row.type_text.as_str())).collect();
        Ok(format!(", defaults: {}", self.pools.defaults.add(format!("&{forms:?}"))?))
    }

    fn entry(&mut self, variant: &str, needed: Mask) -> Result<Lowered> {
        Ok(Lowered { id: self.pools.types.add(format!("Entry::{variant}"))?, needed })
    }

    /// A type is `@struct`, `kind`, `kind(arguments)` or `kind[function](arguments)`.
    fn lower(&mut self, text: &'f str, within: &str) -> Result<Lowered> {
        if let Some(name) = text.strip_prefix('@') {
            return self.lower_struct(name);
        }
        let (head, arguments) =
            text.strip_suffix(')').and_then(|it| it.split_once('(')).unwrap_or((text, ""));
        let (kind, function) = head.strip_suffix(']').and_then(|it| it.split_once('[')).unwrap_or((head, ""));
        let model = self.models.find(kind, function, within);
        let variant = camel_case(kind);
        match kind {
            "any" | "deprecated" => self.entry(&variant, 0),
            "map" | "array" => {
                let of = self.lower(arguments, within)?.id;
                self.entry(&format!("{variant}(TypeId({of}))"), 0)
            }
            "enum" => {
                let ids = arguments.split('|').map(|value| Ok(self.pools.texts.add(value)?.to_string()));
                let ids = ids.collect::<Result<_>>()?;
                let run = self.pools.lists.add_run(ids)?;
                self.entry(&format!("Enum({run})"), 0)
            }
            "union" => self.lower_union(arguments, model, within),
            "convert" | "validate" => {
                let of = self.lower(arguments, within)?;
                let index = match (kind, model) {
                    ("validate", None) | (_, Some("-")) => return Ok(of),
                    ("validate", Some(ours)) => self.pools.validators.add(format!("validators::{ours}"))?,
                    (_, Some(ours)) => self.pools.converters.add(format!("converters::{ours}"))?,
                    (_, None) => self.pools.converters.add("converters::unchecked")?,
                };
                self.entry(&format!("{variant}({index}, TypeId({}))", of.id), of.needed)
            }
            _ => {
                let bounds = self.pools.bounds.add(bounds(arguments)?)?;
                self.entry(&format!("Scalar(Kind::{variant}, {bounds})"), 0)
            }
        }
    }

    fn lower_union(&mut self, arguments: &'f str, tags: Option<&str>, within: &str) -> Result<Lowered> {
        let mut depth = 0;
        let is_separator = |character| {
            depth += i32::from(character == '(') - i32::from(character == ')');
            character == '|' && depth == 0
        };
        let members = arguments.split(is_separator).map(|member| self.lower(member, within));
        let members = members.collect::<Result<Vec<_>>>()?;
        let run = self.pools.lists.add_run(members.iter().map(|member| member.id.to_string()).collect())?;
        let tags: Vec<&str> = tags.into_iter().flat_map(|tags| tags.split(',')).collect();
        let selector = self.pools.selectors.add(format!("&{tags:?}"))?;
        // The broker checks an absent union as its first member.
        self.entry(&format!("Union({run}, {selector})"), members.first().map_or(0, |first| first.needed))
    }
}

fn bounds(range: &str) -> Result<String> {
    let Some((min, max)) = range.split_once("..").or(range.is_empty().then_some(("", ""))) else {
        bail!("`{range}` is not a range");
    };
    let bound = |text: &str| (!text.is_empty()).then(|| text.parse::<i128>()).transpose();
    Ok(format!("Bounds {{ min: {:?}, max: {:?} }}", bound(min)?, bound(max)?))
}

fn camel_case(kind: &str) -> String {
    let words = kind.split('_').filter_map(|word| word.split_at_checked(1));
    words.map(|(initial, rest)| initial.to_uppercase() + rest).collect()
}
