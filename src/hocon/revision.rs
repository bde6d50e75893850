//! Splits a revised text into what the earlier one said too, and what it adds. Either part is a text in its own right,
//! with blanks in place of the other, so it can be judged and its spans are those of the whole.

use std::collections::BTreeSet;

use super::outline::{Kind, Outline, Statement};
use crate::report::{Fingerprint, Span};

impl Outline<'_> {
    /// The statements that `earlier` has too.
    pub(crate) fn kept_from(&self, earlier: &Outline) -> String {
        self.only(self.shared_with(earlier))
    }

    /// The statements that `earlier` lacks.
    pub(crate) fn added_to(&self, earlier: &Outline) -> String {
        self.only(self.shared_with(earlier).into_iter().map(|is_shared| !is_shared).collect())
    }

    /// A value that has gained its double quotes, or a statement its `=`, is the one that it was. One that has lost them is not.
    fn shared_with(&self, earlier: &Outline) -> Vec<bool> {
        let by_path = self.is_balanced && earlier.is_balanced;
        let mut known = BTreeSet::new();
        for statement in &earlier.statements {
            let [exact, loose] = earlier.spellings(statement, by_path);
            known.insert(exact);
            let value = statement.value.of(earlier.text);
            known.extend((!(value.starts_with('"') && value.ends_with('"'))).then_some(loose));
            let lacks_separator = statement.kind == Kind::Setting && statement.key.range().is_empty();
            known.extend(lacks_separator.then(|| earlier.run_together(statement, by_path)));
        }
        let is_shared = |statement: &Statement| {
            self.spellings(statement, by_path).iter().any(|it| known.contains(it))
                || statement.kind == Kind::Setting
                    && !statement.key.range().is_empty()
                    && known.contains(&self.run_together(statement, by_path))
        };
        self.statements.iter().map(is_shared).collect()
    }

    /// A statement as it is written, and without what mending its syntax may add or take away.
    fn spellings(&self, statement: &Statement, by_path: bool) -> [Fingerprint; 2] {
        let key = statement.key.of(self.text);
        let place = Fingerprint::of(statement.kind).and(by_path.then_some(statement.path));
        let value = if statement.kind == Kind::Block { "" } else { statement.value.of(self.text) };
        let loose = without_punctuation(value);
        [place.and((key, value)), place.below(if by_path { "" } else { key }).and(loose)]
    }

    /// The key and the value of a setting as one word, which is all there is of one that lacks its `=`.
    fn run_together(&self, statement: &Statement, by_path: bool) -> Fingerprint {
        let block = statement.parent().filter(|_| by_path).map(|parent| self.statements[parent].path);
        Fingerprint::of((
            block,
            without_punctuation(&[statement.key, statement.value].map(|part| part.of(self.text)).concat()),
        ))
    }

    /// A block stays for as long as anything in it does.
    fn only(&self, mut stays: Vec<bool>) -> String {
        let count = self.statements.len();
        let mut text = self.text.as_bytes().to_vec();
        let mut blank = |span: Span| {
            text[span.range()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ')
        };
        // For each block, and last for the root: what follows, among the statements in it that stay.
        let (mut has_later, mut has_trailing_comma) = (vec![false; count + 1], vec![false; count + 1]);
        for (index, statement) in self.statements.iter().enumerate().rev() {
            let block = statement.parent().unwrap_or(count);
            let is_member = matches!(statement.kind, Kind::Setting | Kind::Block);
            // A comma trails only while it has something before it.
            stays[index] |= is_member && std::mem::take(&mut has_trailing_comma[block]);
            if !stays[index] {
                blank(statement.span());
            }
            if !(stays[index] && has_later[block]) {
                blank(statement.comma);
            }
            if stays[index] {
                has_later[block] |= is_member;
                has_trailing_comma[block] |= statement.kind == Kind::TrailingComma;
                statement.parent().into_iter().for_each(|parent| stays[parent] = true);
            }
        }
        String::from_utf8_lossy(&text).into_owned()
    }
}

fn without_punctuation(words: &str) -> String {
    words.replace(|c: char| c.is_whitespace() || "\"'`‘’“”;".contains(c), "")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hocon::Dialect;
    use crate::settings::v;

    fn parts(earlier: &str, revised: &str) -> [String; 2] {
        let [earlier, revised] =
            [earlier, revised].map(|text| Outline::of(text, Dialect::of(v(5, 8, 9))).unwrap());
        [revised.kept_from(&earlier), revised.added_to(&earlier)].map(|part| {
            assert_eq!(part.len(), revised.text.len());
            part.split_whitespace().collect::<Vec<_>>().join(" ")
        })
    }

    #[test]
    fn each_part_keeps_its_blocks_and_no_spare_comma() {
        assert_eq!(parts("a { b = 1 }", "a { b = 1, c = é }\nd = 2"), ["a { b = 1 }", "a { c = é } d = 2"]);
        assert_eq!(parts("a { b = 1 }", "a { b = 1, }"), ["a { b = 1 }", "a { b = 1, }"]);
    }

    #[test]
    fn gaining_quotes_keeps_a_statement_and_losing_them_does_not() {
        assert_eq!(parts("a = '/b'", "a = \"/b\""), ["a = \"/b\"", ""]);
        assert_eq!(parts("a = \"/b\"", "a = /b"), ["", "a = /b"]);
    }

    #[test]
    fn a_missing_brace_does_not_move_what_follows_it() {
        assert_eq!(parts("a {\nb = 1\nc = 2", "a {\nb = 1\n}\nc = 2"), ["a { b = 1 } c = 2", ""]);
    }
}
