//! Where in a config a cursor stands, in a text that need not parse.

use super::outline::{Kind, Outline};

/// The way to a cursor, and what is written beside that way.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Cursor {
    /// That of the value at the cursor, or of the object whose key is there. Elements count from 1.
    pub path: Vec<String>,
    pub is_at_key: bool,
    beside: Vec<Beside>,
}

/// A key of the object at the first `depth` steps of the path.
#[derive(Debug, PartialEq, Eq)]
struct Beside {
    depth: usize,
    key: String,
    /// `None` for an object or an array.
    word: Option<String>,
}

impl Cursor {
    /// It stands in a text for the cursor, and so makes a statement where there is none yet.
    pub(crate) const MARK: char = '\u{E000}';

    pub(crate) fn new(path: Vec<String>, is_at_key: bool) -> Self {
        Self { path, is_at_key, beside: Vec::new() }
    }

    /// Takes note of keys that are written below the first `depth` steps. If they keep to the path, gives the depth
    /// that they reach.
    pub(crate) fn note(&mut self, depth: usize, keys: &[String], word: Option<&str>) -> Option<usize> {
        let shared = keys.iter().zip(&self.path[depth..]).take_while(|(one, other)| one == other).count();
        let Some(key) = keys.get(shared) else { return Some(depth + shared) };
        let word = word.filter(|_| shared + 1 == keys.len()).map(String::from);
        if !key.contains(Self::MARK) {
            self.beside.push(Beside { depth: depth + shared, key: key.clone(), word });
        }
        None
    }

    /// The keys of the object at the first `depth` steps, each with its value if that is a single one.
    pub(crate) fn beside(&self, depth: usize) -> impl DoubleEndedIterator<Item = (&str, Option<&str>)> {
        self.beside.iter().filter(move |it| it.depth == depth).map(|it| (&*it.key, it.word.as_deref()))
    }
}

impl Outline<'_> {
    /// `None` if the text has no [`Cursor::MARK`], or has it in a comment.
    pub(crate) fn cursor(&self) -> Option<Cursor> {
        let mark = self.text.find(Cursor::MARK)?;
        let keys = self.keys();
        let own = self.statements.iter().rposition(|it| it.span().range().contains(&mark))?;
        if self.statements[own].kind == Kind::Comment {
            return None;
        }
        let way = std::iter::successors(Some(own), |&index| self.statements[index].parent());
        let mut path: Vec<String> =
            way.collect::<Vec<_>>().iter().rev().flat_map(|&it| keys[it].clone()).collect();
        let marked_key = path.iter().position(|key| key.contains(Cursor::MARK));
        path.truncate(marked_key.unwrap_or(path.len()));

        let mut cursor = Cursor::new(path, marked_key.is_some());
        // For each block on the path, how far down that it is.
        let mut depths: Vec<Option<usize>> = Vec::new();
        for (statement, keys) in self.statements.iter().zip(&keys) {
            let word =
                (statement.kind == Kind::Setting).then(|| statement.value.of(self.text).trim_matches('"'));
            let above = statement.parent().map_or(Some(0), |parent| depths[parent]);
            depths.push(above.and_then(|depth| cursor.note(depth, keys, word)));
        }
        Some(cursor)
    }

    /// The first key of each statement at the top.
    pub(crate) fn roots(&self) -> Vec<String> {
        let all = self.statements.iter().zip(self.keys());
        all.filter(|(it, _)| it.parent.is_none()).filter_map(|(_, keys)| keys.into_iter().next()).collect()
    }

    /// For each statement, the keys that lead to it from the block round it.
    fn keys(&self) -> Vec<Vec<String>> {
        let mut lengths = vec![0_usize; self.statements.len()];
        let mut all = Vec::new();
        for statement in &self.statements {
            let (key, value) = (statement.key.of(self.text), statement.value.of(self.text));
            let array =
                statement.parent().filter(|&it| self.statements[it].value.of(self.text).starts_with('['));
            all.push(match (statement.kind, array) {
                (Kind::Setting | Kind::Block, Some(array)) if value != "," => {
                    lengths[array] += 1;
                    vec![lengths[array].to_string()]
                }
                // A word by itself is a key that is yet to get its value.
                (Kind::Setting, None) if key.is_empty() && value != "," => steps(value),
                (Kind::Setting | Kind::Block, None) if !key.is_empty() => steps(key),
                _ => Vec::new(),
            });
        }
        all
    }
}

/// A dot in quotes parts nothing.
fn steps(key: &str) -> Vec<String> {
    let mut is_quoted = false;
    let parts = key.split(|it| {
        is_quoted ^= it == '"';
        it == '.' && !is_quoted
    });
    parts.map(|step| step.trim().replace('"', "")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hocon::Dialect;
    use crate::settings::v;

    fn cursor(text: &str) -> Option<Cursor> {
        Outline::of(&text.replace('|', &Cursor::MARK.to_string()), Dialect::of(v(5, 8, 9)))?.cursor()
    }

    #[test]
    fn the_path_is_found_in_text_that_does_not_parse() {
        for (text, path, is_at_key) in [
            ("|", "", true),
            ("a.b.|", "a.b", true),
            ("a {\n  b|\n  c = 1\n", "a", true),
            ("a.b|.c { d = 1 }", "a", true),
            ("{ a { b = |, } }", "a.b", false),
            ("z = [,\n]\na = [{}, {b: \"x|", "a.2.b", false),
            ("a = [x, |]", "a.2", false),
            ("a { b = 1 }\r\n\"c.d\" { | }", "c.d", true),
        ] {
            let found = cursor(text).unwrap();
            assert_eq!((&*found.path.join("."), found.is_at_key), (path, is_at_key), "{text}");
        }
        assert_eq!(cursor("a { # b|\n}"), None);
    }

    #[test]
    fn what_stands_beside_the_path_is_known_wherever_it_is_written() {
        let found = cursor("a = [{b = no}, {|}]\na.2.b = \"yes\"\na.2.c.d = 1").unwrap();
        assert_eq!(found.beside(2).collect::<Vec<_>>(), [("b", Some("yes")), ("c", None)]);
    }
}
