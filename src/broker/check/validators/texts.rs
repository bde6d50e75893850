//! Validators of strings.

use super::{Validation, text_must};
use crate::broker::check::demand;
use crate::broker::check::scalar;
use crate::broker::rule_engine::Statement;
use crate::hocon::Node;

/// Also for arrays.
pub(in crate::broker) fn non_empty(node: &Node) -> Validation {
    text_must(node, &|text| !text.is_empty(), "a value that is not empty")
}

pub(in crate::broker) fn name(node: &Node) -> Validation {
    text_must(
        node,
        &scalar::is_name,
        "a name of letters, digits, `_` and `-` that starts with a letter or digit",
    )
}

pub(in crate::broker) fn cookie(node: &Node) -> Validation {
    let is_cookie =
        |text: &str| (1..=255).contains(&text.chars().count()) && !text.contains(['\\', '\'', '"', ' ']);
    text_must(node, &is_cookie, "1 to 255 characters, without spaces, quotes or backslashes")
}

pub(in crate::broker) fn ticket_seed(node: &Node) -> Validation {
    text_must(node, &|text| !(1..16).contains(&text.len()), "at least 16 bytes")
}

pub(in crate::broker) fn time_offset(node: &Node) -> Validation {
    let is_offset = |text: &str| {
        matches!(text, "system" | "utc")
            || matches!(
                text.as_bytes(),
                [b'+' | b'-', b'0'..=b'1', b'0'..=b'9', b':', b'0'..=b'6', b'0'..=b'9']
            )
    };
    text_must(node, &is_offset, "system, utc, or an offset such as \"+08:00\"")
}

pub(in crate::broker) fn http_method(node: &Node) -> Validation {
    let is_method = |text: &str| matches!(text, "post" | "put" | "get" | "delete") || text.contains("${");
    text_must(node, &is_method, "post, put, get, delete or a ${placeholder}")
}

/// Only the first word is checked.
pub(in crate::broker) fn sql(node: &Node) -> Validation {
    let is_statement = |text: &str| {
        let text = text.trim_start().to_ascii_lowercase();
        ["select", "foreach", "--", "/*"].iter().any(|start| text.starts_with(start))
    };
    text_must(node, &is_statement, "a statement that starts with SELECT or FOREACH")
}

/// That of a rule, which has topics to select from.
pub(in crate::broker) fn rule_sql(node: &Node) -> Validation {
    sql(node)?;
    node.as_str()
        .and_then(|text| Statement::read(text).refusal())
        .map_or(Ok(()), |wanted| demand(false, wanted))
}

/// Only that groups and classes are closed is checked.
pub(in crate::broker) fn regular_expression(node: &Node) -> Validation {
    let is_balanced = |pattern: &str| {
        let (mut groups, mut is_in_class) = (0_i32, false);
        let mut characters = pattern.chars();
        while let Some(character) = characters.next() {
            match character {
                '\\' => drop(characters.next()),
                '[' | ']' => is_in_class = character == '[',
                '(' if !is_in_class => groups += 1,
                ')' if !is_in_class => groups -= 1,
                _ => {}
            }
        }
        // Each of these changes how the brackets after it are read.
        let has_special_syntax = ["\\Q", "(?", "[]", "[^]", "[:"].iter().any(|start| pattern.contains(start));
        groups == 0 && !is_in_class || has_special_syntax
    };
    text_must(node, &is_balanced, "a regular expression whose brackets are closed")
}

pub(in crate::broker) fn kerberos_principal(node: &Node) -> Validation {
    text_must(node, &|text| text.contains('/'), "\"service/host@REALM\"")
}

/// Only that it compares something is checked.
pub(in crate::broker) fn ldap_filter(node: &Node) -> Validation {
    text_must(
        node,
        &|text| text.contains('=') || text.trim().is_empty(),
        "a filter such as \"(uid=${username})\"",
    )
}

pub(in crate::broker) fn distinguished_name(node: &Node) -> Validation {
    let is_name = |text: &str| text.contains(['=', '$']) || text.trim().is_empty();
    text_must(node, &is_name, "a distinguished name such as \"ou=users,dc=example\"")
}

pub(in crate::broker) fn json_object(node: &Node) -> Validation {
    text_must(node, &|text| text.trim_start().starts_with('{'), "a JSON object in a string")
}
