//! Which lines of a file a diff may print.
//!
//! No list of sensitive names is complete, so a line is shown only if it is plainly harmless: its words are names,
//! numbers and addresses, and neither it nor anything that it stands under or continues is sensitive.

use std::borrow::Cow;

use super::{KnownLines, is_sensitive_name};
use crate::report::Shown;

/// Keys whose values are free text that often holds a credential, whatever it is called.
const FREE_TEXT: [&str; 8] = ["value", "headers", "args", "command", "body", "license", "login", "auth"];

pub(crate) struct FileLines<'t> {
    /// Each line, and whether it lies in the value of a sensitive key that an earlier line opened.
    lines: Vec<(&'t str, bool)>,
    known: &'t KnownLines,
}

/// The value of a sensitive key, for as long as it may go on.
struct OpenSecret {
    indent: usize,
    brackets: isize,
    awaits_value: bool,
}

impl<'t> FileLines<'t> {
    pub(crate) fn new(lines: &[&'t str], known: &'t KnownLines) -> Self {
        // A secret that was made a comment goes on as it did before.
        let uncommented: Vec<Cow<str>> = lines
            .iter()
            .map(|line| match line.trim_start().strip_prefix("# ") {
                Some(_) if known.harmless.contains(line.trim()) => "".into(),
                Some(_) => line.replacen("# ", "", 1).into(),
                None => (*line).into(),
            })
            .collect();
        let as_written = Self::continuations(lines.iter().copied());
        let before = Self::continuations(uncommented.iter().map(|line| &**line));
        let is_inside = |at: usize| as_written[at] || before[at] && is_comment(lines[at].trim());
        Self { lines: (0..lines.len()).map(|at| (lines[at], is_inside(at))).collect(), known }
    }

    /// For each line, whether it goes on with a sensitive value or with free text.
    fn continuations<'l>(lines: impl Iterator<Item = &'l str>) -> Vec<bool> {
        let (mut open, mut is_in_triple_quotes) = (None::<OpenSecret>, false);
        let classify = |line: &str| {
            let content = line.trim();
            let indent = line.len() - line.trim_start().len();
            open.take_if(|open| {
                let goes_on = indent > open.indent || open.brackets > 0 || open.awaits_value;
                !(goes_on || content.is_empty())
            });
            let is_inside = open.is_some() || is_in_triple_quotes;
            if open.is_none() && (names_a_secret(content) || opens_free_text(content)) {
                open = Some(OpenSecret { indent, brackets: 0, awaits_value: false });
            }
            if let Some(open) = open.as_mut().filter(|_| !content.is_empty() && !is_comment(content)) {
                let count = |brackets: [char; 2]| content.matches(brackets).count() as isize;
                open.brackets += count(['{', '[']) - count(['}', ']']);
                // A list may stand at its key's own indentation.
                let continues_list = open.awaits_value && content.starts_with('-');
                open.awaits_value =
                    split_at_comment(content).0.trim_end().ends_with(['=', ':', '\\']) || continues_list;
            }
            is_in_triple_quotes ^= content.matches("\"\"\"").count() % 2 == 1;
            is_inside
        };
        lines.map(classify).collect()
    }

    /// The line with this index, without its line feed. `None` if it may hold a secret.
    pub(crate) fn shown(&self, index: usize) -> Option<Shown> {
        let &(line, is_inside_secret) = self.lines.get(index)?;
        let line = line.trim_end_matches('\n');
        let (code, comment) = split_at_comment(line);
        let looks_harmless =
            !is_inside_secret && !names_a_secret(line) && is_plain(code) && is_prose(comment);
        let is_harmless =
            self.known.harmless.contains(line.trim()) || looks_harmless && !self.known.has_secret(line);
        is_harmless.then(|| Shown(line.to_owned().into()))
    }
}

/// Whether a block scalar begins that is not the config text.
fn opens_free_text(content: &str) -> bool {
    let Some((key, header)) = split_at_comment(content).0.trim_end().rsplit_once(": ") else { return false };
    header.starts_with(['|', '>']) && !matches!(key, "data" | "bootstrapConfig")
}

fn is_comment(content: &str) -> bool {
    content.starts_with('#') || content.starts_with("//")
}

fn split_at_comment(line: &str) -> (&str, &str) {
    let starts_word = |at: usize| line[..at].chars().next_back().is_none_or(char::is_whitespace);
    let start = line.char_indices().map(|(at, _)| at).find(|&at| is_comment(&line[at..]) && starts_word(at));
    line.split_at(start.unwrap_or(line.len()))
}

/// Words alone, where a password would have digits or symbols.
fn is_prose(comment: &str) -> bool {
    let mut words = comment
        .trim_start_matches(['#', '/'])
        .split_whitespace()
        .map(|word| word.trim_end_matches(['.', ',']));
    words.all(|word| word.chars().all(char::is_alphabetic) && is_plain_word(word))
}

fn names_a_secret(line: &str) -> bool {
    let is_header = line.contains("Authorization") || line.contains(".authorization");
    let mut words = line.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
    is_header
        || words.any(|word| is_sensitive_name(word) && word != "password_based" || FREE_TEXT.contains(&word))
}

/// Whether the line is keys, each with at most one plain word for its value, and brackets.
fn is_plain(code: &str) -> bool {
    let content = code.trim();
    let item = content.strip_prefix("- ");
    let mut parts = item.unwrap_or(content).split([',', '{', '}', '[', ']']).map(str::trim);
    let opens_block = content.contains('{');
    parts.all(|part| {
        let assignment = part.split_once('=').or_else(|| part.split_once(": "));
        match assignment.or_else(|| Some((part.strip_suffix(':')?, ""))) {
            Some((key, value)) => is_plain_word(key) && is_plain_word(value),
            // A word by itself says nothing of what it is, unless it is an item or names a block.
            None => part.is_empty() || (item.is_some() || opens_block) && is_plain_word(part),
        }
    })
}

/// A name, a path, a quantity or an address. What is random mixes letters and digits, and these do not.
fn is_plain_word(written: &str) -> bool {
    const LONGEST_MIXED: usize = 5;
    const LONGEST_NUMBER: usize = 10;
    let written = written.trim();
    let word = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(written);
    let host =
        word.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(word, |(host, _)| host);
    let is_plain_run = |run: &str| {
        let unit = run.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_quantity = unit.len() <= 2 && run.len() <= LONGEST_NUMBER;
        let capitals = run.matches(char::is_uppercase).count();
        let is_name =
            run.chars().all(char::is_alphabetic) && (capitals == run.len() || capitals * 3 <= run.len());
        run.chars().all(|c| c.is_ascii_alphanumeric())
            && (run.len() <= LONGEST_MIXED || is_quantity || is_name)
    };
    let is_api_version = |run: &str| matches!(run, "v2alpha1" | "v2beta1" | "v3beta1");
    matches!(word, "|" | "|-")
        || host.split(['_', '.', '-', '/', '%']).all(|run| is_plain_run(run) || is_api_version(run))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_line(text: &str) -> Option<String> {
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        FileLines::new(&lines, &KnownLines::default()).shown(lines.len() - 1).map(String::from)
    }

    #[test]
    fn a_line_that_is_or_continues_a_secret_is_hidden() {
        for text in [
            "default_password = plum",
            "password =\n\nplum, name = admin,",
            "password = # why\n# and how\nplum = 1",
            "license.key = ab\n   cd = ef,",
            "headers {\nfirst = 1\nsigned = plum,",
            "script = \"\"\"\nplum = 1",
            "args:\n- --first\n- plum",
            "value: >\n  first\n  plum: 1",
            "url = \"https://hooks.example.com/plum\",",
            "account = 9f8e7d6c5b4a,",
            "- name: \"login plum\"",
            "- name: db:plum",
            "plum,",
            "# secret: >\n#   plum",
            "script: |\n  plum: 1",
            "a = 1, # was Plum4!",
            "// the password is plum",
            "a = 1 # was ab12",
            "account = aBcDeFgH",
            "account = 12345678901",
            "account = 123abc",
            "Authorization = plum",
        ] {
            assert_eq!(last_line(text), None, "{text}");
        }
    }

    #[test]
    fn ordinary_lines_are_shown() {
        for line in [
            "  bind = \"0.0.0.0:1883\"",
            "mqtt { max_packet_size = 64MB, }",
            "      maxUnavailable: 1",
            "    - ReadWriteOnce",
            "a = 1 # Tuned for the plant.",
            "size = 102400MB",
            "kind = ReadWrite",
            "version = v5a1",
            "data: |",
            "apiVersion: apps.emqx.io/v2beta1",
            "- name: EMQX_LISTENERS__WS__DEFAULT__ENABLE",
            "path = /opt/emqx/log/broker.log\r",
        ] {
            assert_eq!(
                last_line(&format!("password = x\n{}", line.trim_start())).unwrap(),
                line.trim_start()
            );
            assert_eq!(last_line(line).unwrap(), line);
        }
    }
}
