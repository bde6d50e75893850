//! What must stay out of messages, which reach GitOps events and CI logs.

const SENSITIVE_WORDS: [&str; 10] = [
    "password",
    "passwd",
    "secret",
    "token",
    "cookie",
    "credential",
    "jwt",
    "service_account",
    "bearer",
    "seed",
];

/// Whether a config key or a variable of this name may hold a secret. It errs towards yes.
pub(crate) fn is_sensitive_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    // `license.key` and `api_key` hold secrets; `keyfile` does not.
    SENSITIVE_WORDS.iter().any(|word| name.contains(word)) || name.ends_with("key")
}

/// Whether the text at `offset` follows a sensitive key on its line. An unquoted password can fall apart into
/// what reads as further keys or substitutions, so these are given by position only.
pub(crate) fn follows_sensitive_key(text: &str, offset: usize) -> bool {
    // Looking back no further keeps a config on one line linear; no password is as long.
    const REACH: usize = 512;
    let before = text.as_bytes().get(offset.saturating_sub(REACH)..offset).unwrap_or_default();
    let line = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let line = String::from_utf8_lossy(line);
    let Some((assignments, _)) = line.rsplit_once(['=', ':']) else { return false };
    assignments.split(['=', ':']).any(|before_separator| {
        let key = before_separator.trim_end().trim_end_matches('"');
        key.rsplit([' ', '\t', '{', ',', '.']).next().is_some_and(is_sensitive_name)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hides_tail(text: &str) -> bool {
        follows_sensitive_key(text, text.find("tail").unwrap())
    }

    #[test]
    fn only_what_follows_a_sensitive_assignment_on_its_line_is_hidden() {
        assert!(hides_tail("dashboard.default_password = abc tail=1"));
        assert!(hides_tail("license { \"key\": a=b,tail=1 }"));
        assert!(!hides_tail("password = abc\ntail = 1"));
        assert!(!hides_tail("password_hash_algorithm { tail = 1 }"));
        assert!(!hides_tail("mechanism = password_based, tail = 1"));
    }
}
