//! The one place that decides which of a manifest's words may be printed. Output reaches GitOps events and CI logs.
//!
//! Names may be shown, and values may not. But a value can end up where a name belongs, and each way in below knows how.

mod config_text;
#[cfg(feature = "cli")]
mod file_lines;
#[cfg(feature = "manifest")]
mod known_lines;

#[cfg(feature = "cli")]
pub(crate) use file_lines::FileLines;
#[cfg(feature = "manifest")]
pub(crate) use known_lines::KnownLines;

use super::{Shown, Span, text};

/// The longest name that is repeated in full.
const LONGEST_NAME: usize = 160;

const SENSITIVE_WORDS: [&str; 11] = [
    "pass",
    "pwd",
    "secret",
    "token",
    "cookie",
    "credential",
    "jwt",
    "service_account",
    "bearer",
    "seed",
    "connection_string",
];

/// Whether a config key or a variable of this name may hold a secret. It errs towards yes.
pub(crate) fn is_sensitive_name(name: &str) -> bool {
    let name = name.as_bytes();
    let is = |part: &[u8], word: &str| part.eq_ignore_ascii_case(word.as_bytes());
    let has = |word: &&str| name.windows(word.len()).any(|part| is(part, word));
    let ends_in = |word: &str| is(&name[name.len().saturating_sub(word.len())..], word);
    // `license.key` and `api_key` hold secrets, and so does a header such as `X-Auth`; `keyfile` does not.
    SENSITIVE_WORDS.iter().any(has) || ends_in("key") || ends_in("-auth")
}

/// Whether the character parts a name from a value that was pasted along with it.
pub(crate) fn ends_a_name(character: char) -> bool {
    match character {
        '=' | ':' | ',' | ';' | '"' | '\'' => true,
        '!'..='~' => false,
        _ => character.is_whitespace() || character.is_control(),
    }
}

/// Whether a setting's value is the path of a file, and not the file's content or a password.
pub(crate) fn is_plain_path(value: &str) -> bool {
    const LONGEST_PATH: usize = 255;
    let is_path_character = |c: char| c.is_ascii_alphanumeric() || "/._-@".contains(c);
    // Base64 has slashes too, but no dots, and capitals all over.
    value.len() <= LONGEST_PATH
        && value.chars().all(is_path_character)
        && (value.contains('.') || value.contains('/') && !value.contains(|c: char| c.is_ascii_uppercase()))
}

impl Shown {
    /// A name, a mount path, or a key that the schema knows. It is cut where a sensitive name runs on into its value.
    pub(crate) fn name(name: &str) -> Self {
        // One more character than is shown tells that there are more.
        let name = &name[..name.char_indices().nth(LONGEST_NAME + 1).map_or(name.len(), |(at, _)| at)];
        let mut ends = name.match_indices(ends_a_name).map(|(at, _)| at);
        Self::cut(name, ends.find(|&at| is_sensitive_name(&name[..at])).unwrap_or(name.len()))
    }

    /// A variable's name, without whatever was pasted after it.
    pub(crate) fn variable(name: &str) -> Self {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        let is_in_capitals = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
        let capitals = name.find(|c| !is_in_capitals(c)).unwrap_or(name.len());
        // Only the last level counts: a connector may well be called `TOKEN-SERVICE`.
        let is_last_level = !name[capitals..].contains("__");
        let end = if is_last_level && is_sensitive_name(&name[..capitals]) {
            capitals
        } else {
            name.find(|c| !is_in_name(c)).unwrap_or(name.len())
        };
        Self::cut(name, end)
    }

    /// A key that the schema does not vouch for, and where it is written in a config text. `None` if it may be the
    /// tail of a secret: an unquoted password falls apart into what reads as further keys and substitutions.
    pub(crate) fn stray_key(key: &str, text: &str, written_at: Option<Span>) -> Option<Self> {
        let is_tail = written_at.is_some_and(|span| config_text::follows_sensitive_key(text, span.start()));
        (!is_tail).then(|| Self::name(key))
    }

    /// The same for a key whose last step is written in the value of a variable, where no position is known.
    pub(crate) fn stray_key_in_value(key: &str, last_step: &str, value: &str) -> Option<Self> {
        /// A longer value is not searched once for each fault in it.
        const LONGEST_SEARCHED: usize = 4096;
        let written_at = (value.len() <= LONGEST_SEARCHED).then(|| value.rfind(last_step))?;
        Self::stray_key(key, value, written_at.map(|at| Span::new(at, at)))
    }

    /// A value that names an action, a topic or the like. It is cut where it stops looking like such a name, as a URL does.
    pub(crate) fn reference(value: &str) -> Self {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_-.:/+#".contains(c);
        let end = [value.find(|c| !is_in_name(c)), value.find("//")].into_iter().flatten().min();
        Self::cut(value, end.unwrap_or(value.len()))
    }

    /// The name in a `${...}` of the template at `key`. `None` if the template may hold a secret with those characters
    /// in it, unless the name is nearly that of a real placeholder.
    pub(crate) fn placeholder(name: &str, key: &str, is_near_a_real_one: bool) -> Option<Self> {
        let may_be_secret = key.starts_with("url") || key.starts_with("headers") || is_sensitive_name(key);
        (is_near_a_real_one || !may_be_secret).then(|| Self::name(name))
    }

    /// A YAML key that is no field. `None` if it may be a piece of an unquoted password with a comma or a colon in it.
    #[cfg(feature = "manifest")]
    pub(crate) fn stray_field(key: &str, has_value: bool) -> Option<Self> {
        let is_name = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./$".contains(&byte));
        // Go's tools write this one without a value.
        (is_name && has_value || key == "creationTimestamp").then(|| Self::name(key))
    }

    /// What the YAML parser says. Only one of its messages repeats a part of the text.
    #[cfg(feature = "manifest")]
    pub(crate) fn yaml_error(message: &str) -> Self {
        match message.starts_with("unexpected character") {
            true => "a value cannot begin with this character".into(),
            false => Self(message.to_owned().into()),
        }
    }

    fn cut(name: &str, end: usize) -> Self {
        let kept = text::one_line(&name[..end], LONGEST_NAME);
        Self([&*kept, if end < name.len() && !kept.ends_with("...") { "..." } else { "" }].concat().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_was_pasted_into_a_name_is_cut_off() {
        for joint in ["\t", " ", "=", ":", ",", "\n", "\u{a0}", "-", ".", "/", ""] {
            let shown = Shown::variable(&format!("EMQX_NODE__COOKIE{joint}hunter2"));
            assert_eq!(&*shown, "EMQX_NODE__COOKIE...", "{joint:?}");
        }
        assert_eq!(&*Shown::variable("DB_LOGIN\thunter2"), "DB_LOGIN...");
        assert_eq!(&*Shown::name("license.key=hunter2"), "license.key...");
    }

    #[test]
    fn a_name_ends_at_a_blank_or_a_control_character() {
        assert_eq!([' ', '\0', '=', '_'].map(ends_a_name), [true, true, true, false]);
        assert!(Shown::name(&"a".repeat(LONGEST_NAME + 1)).ends_with("..."));
    }

    #[test]
    fn a_path_is_told_from_a_files_content() {
        assert_eq!(["/etc/certs/CA.pem", "ca.pem", "/etc/key"].map(is_plain_path), [true; 3]);
        let long = "/a".repeat(200);
        assert_eq!(["MIIB/jCC", "plum", "-----BEGIN a.b", &long].map(is_plain_path), [false; 4]);
    }

    #[test]
    fn a_reference_is_cut_where_it_becomes_an_address_or_free_text() {
        let shown =
            ["http:store", "https://ann:plum@a", "a b"].map(|value| Shown::reference(value).to_string());
        assert_eq!(shown, ["http:store", "https:...", "a..."]);
    }

    #[test]
    fn a_placeholder_in_what_may_be_a_secret_is_named_only_if_it_is_nearly_a_real_one() {
        for key in ["url", "headers.x", "body.token"] {
            assert_eq!(
                (Shown::placeholder("a", key, false), Shown::placeholder("a", key, true)),
                (None, Some("a".into()))
            );
        }
        assert_eq!(Shown::placeholder("a", "query", false), Some("a".into()));
    }

    #[test]
    fn a_key_in_a_variables_value_is_hidden_behind_a_secret_and_in_a_long_value() {
        let shown = |value: &str| Shown::stray_key_in_value("a.tail", "tail", value);
        assert_eq!(shown("{tail = 1}"), Some("a.tail".into()));
        assert_eq!([shown("{password = b, tail = 1}"), shown(&"tail ".repeat(1000))], [None, None]);
    }

    #[cfg(feature = "manifest")]
    #[test]
    fn what_yaml_makes_of_a_password_is_hidden() {
        let fields = [("a-b/c", true), ("creationTimestamp", false), ("a", false), ("a!", true)];
        let shown = fields.map(|(key, has_value)| Shown::stray_field(key, has_value).map(String::from));
        assert_eq!(shown, [Some("a-b/c".into()), Some("creationTimestamp".into()), None, None]);
        assert_eq!(
            &*Shown::yaml_error("unexpected character: `@'"),
            "a value cannot begin with this character"
        );
    }

    #[test]
    fn ordinary_names_are_shown_whole() {
        for name in ["EMQX_CONNECTORS__HTTP__TOKEN-SERVICE__URL", "EMQX_LICENSE__KEY", "my.variable"] {
            assert_eq!(&*Shown::variable(name), name);
        }
        assert_eq!(&*Shown::name("/mnt/my files"), "/mnt/my files");
        assert_eq!(Shown::name(&"é".repeat(1000)).chars().count(), LONGEST_NAME);
    }
}
