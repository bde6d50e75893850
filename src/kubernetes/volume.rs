//! Volumes, mounts and claims, and the files that they put into a container.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{Part, Pod, Text, may_be_the_same, part, same_meaning};
use crate::report::Field;

/// Whether `path` is `directory`, or lies below it.
pub(crate) fn is_within(path: &str, directory: &str) -> bool {
    path.strip_prefix(directory.trim_end_matches('/'))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub(crate) struct Volume<'a>(pub(super) Part<'a>);

/// A field of a volume that the API server fills in.
pub(crate) struct Defaulted {
    pub field: Field,
    pub key: &'static str,
    pub value: Value,
    /// The value as it is written in YAML.
    pub spelling: &'static str,
}

impl<'a> Volume<'a> {
    pub(crate) fn field(&self) -> &Field {
        &self.0.field
    }

    pub(crate) fn name(&self) -> Text<'a> {
        self.0.get("name").into()
    }

    /// Without one the API server makes it an `emptyDir`.
    pub(crate) fn has_source(&self) -> bool {
        self.0
            .json
            .as_object()
            .is_none_or(|fields| fields.iter().any(|(key, value)| key != "name" && !value.is_null()))
    }

    /// The fields of its sources that are left to their defaults.
    pub(crate) fn defaulted_fields(&self) -> Vec<Defaulted> {
        let mut defaulted = Vec::new();
        let mut expect = |holder: Option<Part>, key, value: Value, spelling| {
            let lacking =
                holder.filter(|holder| holder.json.is_object() && part::is_empty(&holder.json[key]));
            defaulted.extend(lacking.map(|holder| Defaulted {
                field: holder.field.key(key),
                key,
                value,
                spelling,
            }));
        };
        let projected =
            self.0.find("projected").map(|projected| projected.list("sources")).unwrap_or_default();
        for source in [&self.0].into_iter().chain(&projected) {
            expect(source.find("serviceAccountToken"), "expirationSeconds", 3600.into(), "3600");
            for item in source.find("downwardAPI").map(|files| files.list("items")).unwrap_or_default() {
                expect(item.find("fieldRef"), "apiVersion", "v1".into(), "\"v1\"");
            }
        }
        defaulted
    }

    pub(super) fn is_empty_dir(&self) -> bool {
        self.0.has("emptyDir")
    }

    /// Whether it is a ConfigMap, a Secret or the like: never writable, and holding only its own keys.
    fn is_projection(&self) -> bool {
        ["configMap", "secret", "projected", "downwardAPI"].iter().any(|source| self.0.has(source))
    }

    /// The files of a ConfigMap or a Secret, if it lists them all by name.
    fn listed_files(&self) -> Option<BTreeSet<&'a str>> {
        let items =
            ["configMap", "secret"].iter().find_map(|source| self.0.json[source]["items"].as_array())?;
        let mut files = BTreeSet::new();
        for item in items {
            files.insert(item["path"].as_str().filter(|path| !path.contains('$'))?.trim_start_matches("./"));
        }
        (!files.is_empty()).then_some(files)
    }
}

pub(crate) struct Mount<'a>(pub(super) Part<'a>);

impl<'a> Mount<'a> {
    pub(crate) fn field(&self) -> &Field {
        &self.0.field
    }

    /// The volume's name, if it is known.
    pub(crate) fn volume(&self) -> Option<&'a str> {
        self.known("name")
    }

    pub(crate) fn path(&self) -> Option<&'a str> {
        self.known("mountPath")
    }

    /// Whether it mounts the volume's top, rather than a file or a directory in it.
    pub(crate) fn is_of_whole_volume(&self) -> bool {
        part::is_empty(&self.0.json["subPath"]) && !self.0.has("subPathExpr")
    }

    pub(crate) fn is_marked_read_only(&self) -> bool {
        self.0.json["readOnly"] == true
    }

    fn known(&self, key: &str) -> Option<&'a str> {
        self.0.json[key].as_str().filter(|text| !self.0.reading.is_left_to_flux(text))
    }
}

/// What a pod's main container has mounted, for looking up many files.
pub(crate) struct MountedFiles<'a> {
    /// By directory, without its outer slashes: the volume, if it is mounted whole.
    by_directory: BTreeMap<&'a str, Option<&'a str>>,
    has_unknown_directory: bool,
    /// Each ConfigMap, Secret or the like, with its files if it lists them.
    projections: BTreeMap<&'a str, Option<BTreeSet<&'a str>>>,
}

impl<'a> MountedFiles<'a> {
    pub(crate) fn of(pod: &Pod<'a>) -> Self {
        let mut files = Self {
            by_directory: BTreeMap::new(),
            has_unknown_directory: false,
            projections: BTreeMap::new(),
        };
        // Of two with one name or path, the first counts.
        for mount in pod.main.mounts.iter().rev() {
            let volume = mount.volume().filter(|_| mount.is_of_whole_volume());
            match mount.path() {
                Some(path) => drop(files.by_directory.insert(path.trim_matches('/'), volume)),
                None => files.has_unknown_directory = true,
            }
        }
        for volume in pod.volumes.iter().rev().filter(|volume| volume.is_projection()) {
            files
                .projections
                .extend(volume.0.json["name"].as_str().map(|name| (name, volume.listed_files())));
        }
        files
    }

    /// Whether a mount may provide a file. `None` if no mount covers its path.
    pub(crate) fn may_provide(&self, path: &str) -> Option<bool> {
        let mut ends = [path.len()].into_iter().chain(path.rmatch_indices('/').map(|(at, _)| at));
        let innermost =
            ends.find_map(|end| Some((self.by_directory.get(path[..end].trim_matches('/'))?, &path[end..])));
        match innermost {
            _ if self.has_unknown_directory => Some(true),
            Some((volume, rest)) => {
                Some(!volume.is_some_and(|it| self.leaves_out(it, rest.trim_start_matches('/'))))
            }
            None => None,
        }
    }

    /// Whether a volume lists its files, and this one is not among them.
    pub(crate) fn leaves_out(&self, volume: &str, file: &str) -> bool {
        self.projections.get(volume).and_then(Option::as_ref).is_some_and(|files| !files.contains(file))
    }

    /// Whether a mount is of a ConfigMap, a Secret or the like.
    pub(crate) fn is_projection(&self, mount: &Mount) -> bool {
        mount.0.json["name"].as_str().is_some_and(|volume| self.projections.contains_key(volume))
    }
}

/// The `spec` of a claim for persistent storage, whether or not it is written.
#[derive(Clone)]
pub(crate) struct Claim<'a>(pub(super) Part<'a>);

impl<'a> From<Part<'a>> for Claim<'a> {
    fn from(part: Part<'a>) -> Self {
        Self(part)
    }
}

impl<'a> Claim<'a> {
    pub(crate) fn field(&self) -> &Field {
        &self.0.field
    }

    /// Go tells these fields from absent ones, even when they are empty.
    pub(crate) fn is_written(&self) -> bool {
        !self.0.is_empty() || ["storageClassName", "volumeMode", "selector"].iter().any(|key| self.0.has(key))
    }

    /// Whether it holds only an empty list or map, which Go tells from none until it writes the object back.
    pub(crate) fn is_hollow(&self) -> bool {
        let amounts = &self.0.json["resources"];
        !self.is_written()
            && (self.0.has("accessModes") || !amounts["requests"].is_null() || !amounts["limits"].is_null())
    }

    /// Whether it is written, and its fields can be read.
    pub(crate) fn is_readable(&self) -> bool {
        self.is_written() && self.0.json.is_object()
    }

    /// The list's field, and its items; `None` if there are none.
    pub(crate) fn access_modes(&self) -> (Field, Option<Vec<Text<'a>>>) {
        let modes = self.0.get("accessModes");
        let items = (!modes.is_empty()).then(|| modes.items().into_iter().map(Text::from).collect());
        (modes.field, items)
    }

    /// The field for its size, if that is missing.
    pub(crate) fn missing_size(&self) -> Option<Field> {
        part::is_empty(&self.0.json["resources"]["requests"]["storage"])
            .then(|| self.0.at("resources.requests.storage").field)
    }

    pub(crate) fn volume_mode(&self) -> Text<'a> {
        self.0.get("volumeMode").into()
    }

    /// Writing out what would be filled in changes nothing. `default_size` is the size of a claim that has none.
    pub(crate) fn may_be_the_same_as(&self, other: &Self, default_size: Option<&str>) -> bool {
        let filled = |claim: &Self| {
            let mut filled = json!({"volumeMode": "Filesystem", "accessModes": ["ReadWriteOnce"]});
            filled["resources"]["requests"]["storage"] = default_size.into();
            let written = claim.0.json.as_object().into_iter().flatten();
            for (key, value) in written.filter(|(_, value)| !same_meaning(value, &Value::Null)) {
                filled[key] = value.clone();
            }
            filled
        };
        let [one, two] = [self, other].map(filled);
        [self, other].iter().any(|claim| claim.0.json.is_string())
            || may_be_the_same(&Part::root(&one, self.0.reading), &Part::root(&two, other.0.reading))
    }
}
