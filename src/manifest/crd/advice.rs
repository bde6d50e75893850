//! What the author of an unknown field probably meant.

use super::facts::Shape;
use super::served::Schema;
use crate::kubernetes::names;
use crate::report::{Field, Shown, say, text};
use crate::settings::Version;

/// An object of the resource, and the fields that it may have.
#[derive(Clone)]
pub(super) struct Scope {
    pub field: Field,
    pub shape: &'static Shape,
}

pub(super) struct Advice {
    pub help: Shown,
    pub intended: Option<Field>,
}

/// Names from another API version or from a pod's spec, and the path that replaces each where it exists.
const OTHER_NAMES: [(&str, &str); 17] = [
    ("bootstrapConfig", "config.data"),
    ("bootstrapConfig", "config.roots"),
    ("config", "bootstrapConfig"),
    ("emqxConfig", "config.data"),
    ("data", "roots"),
    ("roots", "data"),
    ("volumeClaimTemplates", "persistentVolumeClaimSpec"),
    ("persistentVolumeClaimSpec", "volumeClaimTemplates"),
    ("connEvictRate", "connectionEvictionRate"),
    ("sessEvictRate", "sessionEvictionRate"),
    ("connectionEvictionRate", "connEvictRate"),
    ("sessionEvictionRate", "sessEvictRate"),
    ("containers", "extraContainers"),
    ("volumes", "extraVolumes"),
    ("volumeMounts", "extraVolumeMounts"),
    ("securityContext", "podSecurityContext"),
    ("serviceTemplate", "listenersServiceTemplate"),
];

/// How many levels up, and then down, a misplaced field is looked for.
const REACH: usize = 2;

/// `scopes` ends with the object that holds the key.
pub(super) fn for_unknown(key: &str, scopes: &[Scope], schema: &Schema) -> Advice {
    let release = schema.release;
    let guessed = scopes.last().and_then(|scope| {
        let names = || scope.shape.at(release).map(|field| field.name);
        let spelt = |name: &'static str| Advice {
            help: say!("did you mean `{}`?", name),
            intended: Some(scope.field.key(name)),
        };
        let exact = || {
            let in_other_case = names().find(|name| name.eq_ignore_ascii_case(key));
            in_other_case.map(spelt).or_else(|| renamed(key, scope, release))
        };
        in_other_releases(key, scope, release, exact())
            .or_else(exact)
            .or_else(|| misplaced(key, scopes, release))
            .or_else(|| text::nearest(key, names()).map(spelt))
            .or_else(|| stray_annotation(key, scope, release))
    });
    guessed.unwrap_or_else(|| Advice { help: "remove it, or check its indentation".into(), intended: None })
}

/// A name with a prefix, written directly in `metadata`.
fn stray_annotation(key: &str, scope: &Scope, release: Version) -> Option<Advice> {
    scope.shape.get("annotations", release).filter(|_| key.contains('/') && names::is_qualified_name(key))?;
    let intended = Some(scope.field.key("annotations").key(key.to_owned()));
    Some(Advice { help: "put it under `annotations`, or under `labels` if it is one".into(), intended })
}

fn in_other_releases(key: &str, scope: &Scope, release: Version, instead: Option<Advice>) -> Option<Advice> {
    let releases = scope.shape.forms(key).next()?.releases;
    let fact = if release < releases.first {
        say!("it exists from operator {}", releases.first)
    } else {
        say!("it existed up to operator {}", releases.last)
    };
    Some(match instead {
        Some(Advice { help, intended }) => Advice { help: say!("{}; {}", fact, help), intended },
        None => Advice {
            help: say!("{}; remove it, or use such a release", fact),
            intended: Some(scope.field.key(key.to_owned())),
        },
    })
}

fn renamed(key: &str, scope: &Scope, release: Version) -> Option<Advice> {
    OTHER_NAMES.iter().filter(|(name, _)| *name == key).find_map(|&(_, path)| {
        let (mut shape, mut field) = (Some(scope.shape), scope.field.clone());
        for name in path.split('.') {
            (shape, field) = (shape?.get(name, release)?.shape(), field.key(name));
        }
        Some(Advice { help: say!("here it is called `{}`", field), intended: Some(field) })
    })
}

/// The nearest object that has such a field: fewest levels up and down, and not on the way to where it is.
fn misplaced(key: &str, scopes: &[Scope], release: Version) -> Option<Advice> {
    let mut homes: Vec<(usize, Field)> = Vec::new();
    for (up, scope) in scopes.iter().rev().take(REACH + 2).enumerate() {
        let mut level = vec![scope.clone()];
        for down in 0..=REACH {
            let has_key = level.iter().filter(|scope| scope.shape.get(key, release).is_some());
            homes.extend(has_key.map(|scope| (up + down, scope.field.key(key.to_owned()))));
            level = level.iter().flat_map(|scope| children(scope, release)).collect();
        }
    }
    homes
        .retain(|(distance, home)| *distance <= REACH + 1 && scopes.iter().all(|scope| scope.field != *home));
    let nearest = homes.iter().map(|(distance, _)| *distance).min()?;
    homes.retain(|(distance, _)| *distance == nearest);
    let places = Shown::listed(homes.iter().take(3).map(|(_, home)| say!("`{}`", home)), "or");
    Some(Advice {
        help: say!("check its indentation: it belongs at {}", places),
        intended: Some(homes.swap_remove(0).1),
    })
}

fn children(scope: &Scope, release: Version) -> impl Iterator<Item = Scope> {
    let fields = scope.shape.at(release);
    fields.filter_map(|field| Some(Scope { shape: field.shape()?, field: scope.field.key(field.name) }))
}
