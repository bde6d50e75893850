//! Fitting text on a line, and finding what a word was meant to be.

use std::borrow::Cow;
use std::fmt::Write;

/// The text cut to `limit` characters, with control characters spelt out: the API server drops a warning
/// that has one, and a terminal would obey it.
pub(crate) fn one_line(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit && !text.chars().any(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut line = String::new();
    for character in text.chars().take(limit + 1) {
        if is_unprintable(character) {
            let _ = write!(line, "\\u{{{:x}}}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    if line.chars().count() > limit {
        line = line.chars().take(limit.saturating_sub(3)).collect();
        line.push_str("...");
    }
    Cow::Owned(line)
}

pub(crate) fn is_unprintable(character: char) -> bool {
    // The ranges hold the line separators and the marks that reorder text on screen.
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The candidate that `word` is most likely a misspelling of, if any is close.
pub(crate) fn nearest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    const LONGEST_TYPO: usize = 64;
    if word.len() > LONGEST_TYPO {
        return None;
    }
    let word = word.to_ascii_lowercase();
    let tolerance = word.len().div_ceil(3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_ascii_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_line_spells_out_controls_and_keeps_to_the_limit() {
        assert_eq!(one_line("a\n\u{1b}[0m", 40), "a\\u{a}\\u{1b}[0m");
        assert_eq!(one_line("ééééééé", 6), "ééé...");
        assert_eq!(one_line("éééééé", 6), "éééééé");
    }

    #[test]
    fn nearest_offers_only_close_words() {
        assert_eq!(nearest("Mutat", ["enforce", "mutate"]), Some("mutate"));
        let (longest, longer) = ("a".repeat(64), "a".repeat(65));
        assert_eq!(
            [
                nearest(&longest, [&*longest]).is_some(),
                nearest(&longer.repeat(2), [&*longer.repeat(2)]).is_some()
            ],
            [true, false]
        );
        assert_eq!(nearest("colour", ["enforce", "mutate"]), None);
    }
}
