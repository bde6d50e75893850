//! Where in a config text an unquoted secret may go on.

use super::is_sensitive_name;

/// Whether the text at `offset` may be the tail of a secret.
pub(super) fn follows_sensitive_key(text: &str, offset: usize) -> bool {
    // Looking back no further keeps a config on one line linear; no password is as long.
    const REACH: usize = 512;
    let before = String::from_utf8_lossy(
        text.as_bytes().get(offset.saturating_sub(REACH)..offset).unwrap_or_default(),
    );
    let mut lines = before.rsplit('\n');
    let line = lines.next().unwrap_or_default();
    if sets_secret(line) || lacks_separator(line) || has_open_login(line) {
        return true;
    }
    // Settings are written in lower case, and secrets seldom are.
    let rest = text.as_bytes().get(offset..).unwrap_or_default();
    let word = &rest[..rest.iter().take(REACH).take_while(|byte| byte.is_ascii_alphanumeric()).count()];
    if looks_like_base64(word) {
        return true;
    }
    let looks_random = word.iter().any(u8::is_ascii_uppercase);
    // A secret may start on the line after its key, or be wrapped over several.
    let is_wrapped_piece = |line: &&str| !line.trim().contains([' ', '=', ':', '{', '}']);
    lines.map(str::trim_end).find(|line| !is_wrapped_piece(line)).is_some_and(|above| {
        sets_secret(above)
            && (above.ends_with(['=', ':']) || looks_random && !above.ends_with(['"', ',', '}', ']']))
    })
}

/// As a piece of a licence or a token does, wherever it was pasted. A name in camel case has fewer capitals.
fn looks_like_base64(word: &[u8]) -> bool {
    let capitals = word.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    word.len() >= 12 && 4 * capitals > word.len() && word.iter().any(u8::is_ascii_lowercase)
}

fn sets_secret(line: &str) -> bool {
    let mut pieces = line.split(['=', ':']).peekable();
    while let (Some(before_separator), Some(value)) = (pieces.next(), pieces.peek()) {
        let key = before_separator
            .trim_end()
            .trim_end_matches('"')
            .rsplit([' ', '\t', '{', ',', '.', '"'])
            .next()
            .unwrap_or_default();
        // The root `authorization` is an object; the header of that name is not.
        let is_header = key.eq_ignore_ascii_case("authorization") && !value.trim_start().starts_with('{');
        if is_header || is_sensitive_name(key) {
            return true;
        }
    }
    false
}

/// As in `password hunter2`.
fn lacks_separator(line: &str) -> bool {
    let last_word = line.split_whitespace().next_back().filter(|_| line.ends_with([' ', '\t']));
    last_word.is_some_and(|word| !word.ends_with([',', '{', '}', '"']) && is_sensitive_name(word))
}

/// As in `"http://user:hun"`, where a quote in the password ended the URL before its `@`.
fn has_open_login(line: &str) -> bool {
    let authority = line.rsplit_once("://").and_then(|(_, rest)| rest.split(['/', '"']).next());
    let after_colon = authority
        .filter(|authority| !authority.contains(['@', ']']))
        .and_then(|authority| authority.split_once(':'));
    after_colon.is_some_and(|(_, port)| port.parse::<u16>().is_err())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hides_tail(text: &str) -> bool {
        follows_sensitive_key(text, text.to_lowercase().find("tail").unwrap())
    }

    #[test]
    fn what_may_be_part_of_a_secret_is_hidden() {
        let texts = [
            "dashboard.default_password = abc tail=1",
            "license { \"key\": a=b,tail=1 }",
            "password =\n\n  tail:1",
            "license.key = MjIw\n  MTEx\n  Tail=.abc",
            "{ password tail=1 }",
            "license.key = \"MjIw\"\n  TailZq7xWv9kRXZh=.MEUCIQ",
            "license {\n  TailZq7xWv9kRXZh=.MEUCIQ",
            "headers.Authorization = Basic tail=1",
            "url = \"http://user:abc\",tail=\"@host\"",
        ];
        assert_eq!(texts.map(hides_tail), [true; 9]);
    }

    #[test]
    fn ordinary_neighbours_are_named() {
        let texts = [
            "password = abc\ntail = 1",
            "password = \"abc\"\nTail = 1",
            "password_hash_algorithm { tail = 1 }",
            "mechanism = password_based, tail = 1",
            "authorization = { tail = 1 }",
            "tailMaxPacketSize = 1",
            "TAILOFTHEQUEUE = 1",
            "url = \"http://host:8080/a\", tail = 1",
        ];
        assert_eq!(texts.map(hides_tail), [false; 8]);
    }
}
