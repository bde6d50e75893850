//! The `${name}` placeholders in the templates of authenticators and authorization sources.

use super::Broker;
use super::releases::{self, Placeholders};
use super::rule_engine::is_enabled;
use crate::hocon::{Node, Origin, Segment};
use crate::report::Certainty;

/// What the broker does with a template.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TemplateUse {
    Query,
    Request,
    Claim,
}

/// A placeholder that is not surely filled in.
pub(crate) struct Unfilled<'c> {
    pub name: &'c str,
    /// The template's path below the entry.
    pub key: String,
    pub origin: Origin,
    pub usage: TemplateUse,
    /// Those that the template may hold.
    pub valid: Vocabulary,
}

#[derive(Clone, Copy)]
pub(crate) struct Vocabulary(&'static [Placeholders]);

impl Vocabulary {
    /// Those that the broker may know. One that ends in a dot goes on with any name.
    pub(crate) fn names(self, broker: &Broker) -> impl Iterator<Item = &'static str> {
        let known = self.0.iter().filter(|&&(_, releases)| broker.is_in(releases) != Certainty::Never);
        known.flat_map(|(names, _)| names.iter().copied())
    }

    fn may_have(self, name: &str, broker: &Broker) -> bool {
        self.names(broker).any(|known| known == name || known.ends_with('.') && name.starts_with(known))
    }
}

/// Those of an authenticator that the broker does not know.
pub(crate) fn of_authenticator<'c>(entry: &'c Node, broker: &Broker) -> Vec<Unfilled<'c>> {
    let word = |key| entry.get(key).and_then(Node::as_str);
    match word("backend").or(word("mechanism")) {
        Some("jwt") => unfilled(entry, Some(TemplateUse::Claim), releases::CLAIM_PLACEHOLDERS, broker),
        kind => unfilled(entry, usage_of(kind), releases::AUTHENTICATION_PLACEHOLDERS, broker),
    }
}

pub(crate) fn of_source<'c>(entry: &'c Node, broker: &Broker) -> Vec<Unfilled<'c>> {
    let usage = usage_of(entry.get("type").and_then(Node::as_str));
    let is_request = usage == Some(TemplateUse::Request);
    let valid = if is_request {
        releases::AUTHORIZATION_REQUEST_PLACEHOLDERS
    } else {
        releases::AUTHORIZATION_QUERY_PLACEHOLDERS
    };
    unfilled(entry, usage, valid, broker)
}

fn usage_of(backend: Option<&str>) -> Option<TemplateUse> {
    match backend? {
        "mysql" | "postgresql" | "mongodb" | "redis" => Some(TemplateUse::Query),
        "http" => Some(TemplateUse::Request),
        _ => None,
    }
}

fn unfilled<'c>(
    entry: &'c Node,
    usage: Option<TemplateUse>,
    valid: &'static [Placeholders],
    broker: &Broker,
) -> Vec<Unfilled<'c>> {
    let Some(usage) = usage.filter(|_| is_enabled(entry)) else { return Vec::new() };
    let templates: &[&str] = match usage {
        TemplateUse::Query => &["query", "cmd", "filter"],
        TemplateUse::Request => &["url", "body", "headers"],
        TemplateUse::Claim => &["verify_claims"],
    };
    let (valid, mut found) = (Vocabulary(valid), Vec::new());
    entry.walk(&mut |path, _, node| {
        let is_template = matches!(path[0], Segment::Key(key) if templates.contains(&key));
        let names = names_in(node.as_str().filter(|_| is_template).unwrap_or_default());
        for name in names.filter(|name| !valid.may_have(name, broker)) {
            found.push(Unfilled { name, key: Segment::dotted(path), origin: node.origin, usage, valid });
        }
        is_template
    });
    found
}

/// `${$}` and whatever else has other characters is no placeholder.
fn names_in(template: &str) -> impl Iterator<Item = &str> {
    let names = template.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let is_name =
        |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte));
    names.filter(is_name).map(|name| name.strip_prefix('.').unwrap_or(name)).filter(|name| !name.is_empty())
}
