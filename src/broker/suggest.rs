//! What was probably meant by a key that the broker does not know.

use super::schema::{Fields, KeyForm, ROOTS, Type, TypeId};
use super::{Builds, emqx4_successor, lookup};
use crate::hocon::Node;
use crate::report::text;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Suggestion {
    /// It is an EMQX 4 setting, with this successor.
    Emqx4(&'static str),
    /// Only these builds have it.
    OtherBuilds(Builds),
    /// It belongs to another member of the union than the keys beside it.
    OtherKind,
    /// It is misspelt or misplaced. `<name>` stands for the name of a map's entry.
    Path(Vec<String>),
    /// It is a real path, in quotes that make it one key.
    Unquoted,
    /// Nothing is close, but the keys that belong there are few.
    OneOf(Vec<&'static str>),
}

const MOST_LISTED: usize = 10;
const PLACEHOLDER: &str = "<name>";
/// No real path is longer, and the searches below take time in proportion to it.
const LONGEST_PATH: usize = 200;

/// `within` is the struct that holds the key, where a union leaves a choice.
pub(crate) fn suggest(path: &[String], within: Option<TypeId>, builds: Builds) -> Option<Suggestion> {
    let dotted = path.join(".");
    if dotted.len() > LONGEST_PATH {
        return None;
    }
    if let Some(successor) = emqx4_successor(&dotted) {
        return Some(Suggestion::Emqx4(successor));
    }
    if let Some(meant) =
        access_path_meant(path).filter(|_| lookup::builds_with(&path[..1], Builds::ALL).is_empty())
    {
        return Some(Suggestion::Path(meant));
    }
    let having = lookup::builds_with(path, Builds::ALL);

    let known = match within {
        Some(_) => path.len().checked_sub(1)?,
        None => (0..path.len()).rfind(|&length| !lookup::builds_with(&path[..length], builds).is_empty())?,
    };
    let search = Search { path, known, builds };
    let holders: Vec<TypeId> = within.map_or_else(|| search.types(known), |within| vec![within]);
    let found = search.regrouped(&holders).or_else(|| search.moved(known, &holders, 1));
    // A root that another release has is that, whatever else is called the same.
    if !having.is_empty() && (found.is_none() || known == 0) {
        return Some(if having.meets(builds) {
            Suggestion::OtherKind
        } else {
            Suggestion::OtherBuilds(having)
        });
    }
    let moved_up = |levels| {
        (known.saturating_sub(levels)..known).rev().find_map(|at| search.moved(at, &search.types(at), 1))
    };
    let far = || {
        search.moved(known, &holders, 2).or_else(|| moved_up(known)).or_else(|| search.moved(0, &[ROOTS], 3))
    };
    match found.or_else(|| search.respelt(&holders)).or_else(far) {
        Some(meant) if meant.join(".") == dotted => Some(Suggestion::Unquoted),
        Some(meant) => Some(Suggestion::Path(meant)),
        None => Some(search.names(&holders))
            .filter(|names| (1..=MOST_LISTED).contains(&names.len()))
            .map(Suggestion::OneOf),
    }
}

/// The reference manual's headings, such as `authn:builtin_db`, look like paths. Removing one leaves the broker open.
fn access_path_meant(path: &[String]) -> Option<Vec<String>> {
    let (root, rest) = path.split_first()?;
    let has = |words: [&str; 2]| root.split(['_', '-', ':']).any(|word| words.contains(&word));
    let list: &[&str] = match () {
        () if has(["authn", "authentication"]) => &["authentication", "1"],
        () if has(["authz", "authorization"]) => &["authorization", "sources", "1"],
        () => return None,
    };
    Some(list.iter().map(|&step| step.into()).chain(rest.last().cloned()).collect())
}

/// Where a retired key went, if exactly one root has a live key of that name.
pub(crate) fn successor(path: &[String], builds: Builds) -> Option<[&'static str; 2]> {
    // A single word, such as `enable`, means something else in each place.
    let name = path.last().filter(|name| name.contains('_'))?;
    let is_live = |field: &&KeyForm| !matches!(field.of.get(), Type::Deprecated);
    let home = |root: &'static KeyForm| {
        Some([root.name(), root.of.fields().named(name, builds).find(is_live)?.name()])
    };
    let mut homes = ROOTS.fields().within(builds.newest()).filter_map(home);
    homes.next().filter(|_| homes.next().is_none())
}

/// The key and the word by which an object chose the member of a union that it is, such as `name` and `bcrypt`.
pub(crate) fn choice(member: TypeId, object: &Node, builds: Builds) -> Option<(&'static str, &'static str)> {
    let chosen = member.fields().within(builds).filter_map(|field| {
        let (Type::Enum(words), written) = (field.of.shape(), object.get(field.name())?.as_str()?) else {
            return None;
        };
        Some((words.iter().count(), field.name(), words.iter().find(|word| *word == written)?))
    });
    // A key that picks a member has few words in it, and most often one.
    chosen.min_by_key(|&(count, key, _)| (count, key == "mechanism")).map(|(_, key, word)| (key, word))
}

/// Whether the name is a real path, with `_` in place of its dots.
pub(crate) fn is_flattened_path(name: &str, builds: Builds) -> bool {
    name.len() <= LONGEST_PATH && Search { path: &[], known: 0, builds }.split(ROOTS, name).is_some()
}

/// For a scalar written as an entry of a map: the path with the entry's name put in, or with a key respelt.
pub(super) fn entry_meant(path: &[String], builds: Builds) -> Option<Vec<String>> {
    let search = Search { path, known: path.len().checked_sub(1)?, builds };
    let holders = search.types(search.known);
    holders.iter().any(|holder| matches!(holder.shape(), Type::Map(_))).then_some(())?;
    search.moved(search.known, &holders, 1).or_else(|| search.respelt(&holders))
}

struct Search<'p> {
    path: &'p [String],
    /// How many steps of the path the schema has.
    known: usize,
    builds: Builds,
}

impl Search<'_> {
    fn types(&self, length: usize) -> Vec<TypeId> {
        lookup::types_at(&self.path[..length], self.builds).into_iter().map(|(of, _)| of).collect()
    }

    fn spliced(&self, kept: usize, steps: &[&str], tail_from: usize) -> Vec<String> {
        let steps = steps.iter().map(|&step| step.to_owned());
        self.path[..kept].iter().cloned().chain(steps).chain(self.path[tail_from..].iter().cloned()).collect()
    }

    fn names(&self, holders: &[TypeId]) -> Vec<&'static str> {
        let fields = holders.iter().flat_map(|holder| holder.fields().within(self.builds));
        let mut names: Vec<_> =
            fields.filter(|field| !matches!(field.of.get(), Type::Deprecated)).map(KeyForm::name).collect();
        names.dedup();
        names
    }

    fn respelt(&self, holders: &[TypeId]) -> Option<Vec<String>> {
        let nearest = text::nearest(&self.path[self.known], self.names(holders))?;
        Some(self.spliced(self.known, &[nearest], self.known + 1))
    }

    /// The same words, with the levels between them in other places: `cache_max_size` for `cache.max_size`.
    fn regrouped(&self, holders: &[TypeId]) -> Option<Vec<String>> {
        let words = self.path[self.known..].join("_").replace(['.', '-'], "_").to_ascii_lowercase();
        let steps = holders.iter().find_map(|&holder| self.split(holder, &words))?;
        Some(self.spliced(self.known, &steps, self.path.len())).filter(|path| path != self.path)
    }

    fn split<'w>(&self, of: TypeId, words: &'w str) -> Option<Vec<&'w str>> {
        let then = |step: &'w str, of: TypeId| match words[step.len()..].strip_prefix('_') {
            None => (step == words).then(|| vec![step]),
            Some(rest) => Some([vec![step], self.split(of, rest)?].concat()),
        };
        let first_word = words.split('_').next()?;
        match of.shape() {
            Type::Struct(fields) => {
                let mut starting = fields.within(self.builds).filter(|field| words.starts_with(field.name()));
                starting.find_map(|field| then(&words[..field.name().len()], field.of))
            }
            Type::Map(entry) if first_word != words => then(first_word, entry),
            Type::Array(element) if first_word.parse::<u8>().is_ok() => then(first_word, element),
            Type::Union(members, _) => members.iter().find_map(|member| self.split(member, words)),
            _ => None,
        }
    }

    /// The same key, up to `depth` levels below the first `kept` steps of the path.
    fn moved(&self, kept: usize, holders: &[TypeId], depth: usize) -> Option<Vec<String>> {
        let least = usize::from(kept == self.known);
        let steps =
            (least..=depth).find_map(|depth| holders.iter().find_map(|&holder| self.find(holder, depth)))?;
        Some(self.spliced(kept, &steps, self.known))
    }

    /// The steps to a struct, exactly `depth` levels down, that has the key.
    fn find(&self, of: TypeId, depth: usize) -> Option<Vec<&'static str>> {
        let below = |step: &'static str, of| Some([vec![step], self.find(of, depth - 1)?].concat());
        match (of.shape(), depth) {
            (Type::Union(members, _), _) => members.iter().find_map(|member| self.find(member, depth)),
            (Type::Struct(fields), 0) => self.is_live(fields).then(Vec::new),
            (Type::Struct(fields), _) => {
                fields.within(self.builds).find_map(|field| below(field.name(), field.of))
            }
            (Type::Map(entry), 1..) => below(PLACEHOLDER, entry),
            (Type::Array(element), 1..) => below("1", element),
            _ => None,
        }
    }

    fn is_live(&self, fields: Fields) -> bool {
        fields
            .named(&self.path[self.known], self.builds)
            .any(|field| !matches!(field.of.get(), Type::Deprecated))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_path_leads_to_the_right_one() {
        let cases = [
            ("mqtt.max_inflite", "mqtt.max_inflight"),
            ("mqtt.maxInflight", "mqtt.max_inflight"),
            ("cluster.K8s", "cluster.k8s"),
            ("authorization.cache_max_size", "authorization.cache.max_size"),
            ("listeners.ssl.default.certfile", "listeners.ssl.default.ssl_options.certfile"),
            ("zones.a.mqtt.force_shutdown", "zones.a.force_shutdown"),
            ("listeners.tcp.default.max_inflight", "mqtt.max_inflight"),
            ("dashboard_default_password", "dashboard.default_password"),
            ("listeners_tcp_default_bind", "listeners.tcp.default.bind"),
            ("authentication.mechanism", "authentication.1.mechanism"),
        ];
        let steps = |dotted: &str| dotted.split('.').map(String::from).collect::<Vec<_>>();
        for (wrong, right) in cases {
            assert_eq!(
                suggest(&steps(wrong), None, Builds::ALL.newest()),
                Some(Suggestion::Path(steps(right)))
            );
        }
        assert_eq!(suggest(&steps("mqtt.colour"), None, Builds::ALL.newest()), None);
    }
}
