//! A rough reading of any text, as the statements that its author meant. Unlike the parser, it goes on after a mistake.
//!
//! Nothing is judged by it. It says what a syntax error is in, what to put quotes round, and what two texts share.

use super::paths::KIND_KEYS;
use super::{Dialect, MAX_DEPTH, MAX_TEXT_BYTES, strings};
use crate::report::{Fingerprint, Span};

/// More than a real config has. It bounds the memory that a text of commas can take.
const MOST_STATEMENTS: usize = 100_000;

pub(crate) struct Outline<'t> {
    pub(super) text: &'t str,
    /// In the order of the text, so a block comes before what it holds.
    pub(super) statements: Vec<Statement>,
    /// If not, no statement's path can be trusted.
    pub is_balanced: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// A key with a plain value, or either alone.
    Setting,
    /// An object or an array, with its key if it has one.
    Block,
    Comment,
    TrailingComma,
    StrayBracket,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Statement {
    pub kind: Kind,
    /// Either may be empty. A block's value runs from bracket to bracket.
    pub key: Span,
    pub value: Span,
    /// The comma that parts it from the next.
    pub comma: Span,
    pub parent: Option<u32>,
    /// The keys down to it, with array elements given by their kind.
    pub path: Fingerprint,
}

impl Statement {
    pub(super) fn span(&self) -> Span {
        self.key.to(self.value)
    }

    pub(super) fn parent(&self) -> Option<usize> {
        self.parent.map(|index| index as usize)
    }
}

impl<'t> Outline<'t> {
    /// `None` for a text that is beyond the limits.
    pub(crate) fn of(text: &'t str, dialect: Dialect) -> Option<Self> {
        let outline = Self { text, statements: Vec::new(), is_balanced: true };
        let mut reader = Reader { outline, dialect, at: 0, open: Vec::new(), previous: None };
        while reader.skip_blanks() {
            let is_within_limits = text.len() <= MAX_TEXT_BYTES
                && reader.open.len() <= MAX_DEPTH
                && reader.outline.statements.len() < MOST_STATEMENTS;
            is_within_limits.then(|| reader.step())?;
        }
        reader.outline.is_balanced &= reader.open.is_empty();
        reader.outline.trace_paths();
        Some(reader.outline)
    }

    /// The path of the statement that begins last at or before an offset.
    pub(crate) fn path_at(&self, offset: usize) -> Fingerprint {
        let statements = self.statements.iter().filter(|statement| statement.key.start() <= offset);
        let last = statements.max_by_key(|statement| statement.key.start());
        last.map(|statement| statement.path).unwrap_or_default()
    }

    /// The opening of the first block whose closing bracket stands further left than the block's own line does. Such a
    /// bracket was meant for a block further out, so it is this one that lacks its own.
    pub(super) fn first_closed_too_far_left(&self) -> Option<Span> {
        /// No config is indented further, and a long line must not be read again for each block on it.
        const REACH: usize = 256;
        let indent = |at: usize| {
            let line = self.text.get(at.saturating_sub(REACH)..at)?.rsplit_once('\n')?.1;
            line.trim().is_empty().then_some(line.len())
        };
        let is_misclosed = |block: &&Statement| {
            let opening = if block.key.range().is_empty() { block.value } else { block.key };
            indent(block.value.end().saturating_sub(1))
                .zip(indent(opening.start()))
                .is_some_and(|(closing, opening)| closing < opening)
        };
        let blocks = self.statements.iter().filter(|it| it.kind == Kind::Block).filter(is_misclosed);
        blocks
            .min_by_key(|block| block.value.end())
            .map(|block| Span::new(block.value.start(), block.value.start() + 1))
    }

    fn trace_paths(&mut self) {
        let name = |statement: &Statement| statement.key.of(self.text).replace('"', "");
        let mut kinds = vec![Fingerprint::default(); self.statements.len()];
        for statement in self.statements.iter().filter(|statement| KIND_KEYS.contains(&&*name(statement))) {
            if let Some(parent) =
                statement.parent().filter(|&parent| self.statements[parent].key.range().is_empty())
            {
                kinds[parent] =
                    kinds[parent].beside(Fingerprint::of(statement.value.of(self.text).trim_matches('"')));
            }
        }
        for (index, kind) in kinds.into_iter().enumerate() {
            let statement = self.statements[index];
            let above = statement.parent().map(|parent| self.statements[parent].path).unwrap_or_default();
            self.statements[index].path = above.beside(kind).below(&name(&statement));
        }
    }
}

struct Reader<'t> {
    outline: Outline<'t>,
    dialect: Dialect,
    at: usize,
    /// The blocks round this place, outermost first.
    open: Vec<usize>,
    /// The last setting or block that was completed in the innermost one.
    previous: Option<usize>,
}

impl<'t> Reader<'t> {
    fn rest(&self) -> &'t [u8] {
        &self.outline.text.as_bytes()[self.at..]
    }

    /// Returns whether there is more.
    fn skip_blanks(&mut self) -> bool {
        self.at = self.outline.text.len() - self.outline.text[self.at..].trim_start().len();
        !self.rest().is_empty()
    }

    fn step(&mut self) {
        let here = Span::new(self.at, self.at);
        match self.rest() {
            [b'#', ..] | [b'/', b'/', ..] => {
                let comment = self.take(self.rest().iter().take_while(|&&byte| byte != b'\n').count());
                self.push(Kind::Comment, here, comment);
            }
            [b',', ..] => {
                let comma = self.take(1);
                match self.previous.map(|previous| &mut self.outline.statements[previous].comma) {
                    Some(own) if own.range().is_empty() => *own = comma,
                    _ => drop(self.push(Kind::Setting, here, comma)),
                }
            }
            [b'}' | b']', ..] => self.close(),
            _ => self.assignment(),
        }
    }

    fn take(&mut self, length: usize) -> Span {
        self.at += length;
        Span::new(self.at - length, self.at)
    }

    fn push(&mut self, kind: Kind, key: Span, value: Span) -> usize {
        let parent = self.open.last().map(|&parent| parent as u32);
        let statement =
            Statement { kind, key, value, comma: Span::default(), parent, path: Fingerprint::default() };
        self.outline.statements.push(statement);
        self.outline.statements.len() - 1
    }

    fn is_in_array(&self) -> bool {
        self.open
            .last()
            .is_some_and(|&block| self.outline.statements[block].value.of(self.outline.text).starts_with('['))
    }

    fn close(&mut self) {
        let comma =
            self.previous.map(|previous| std::mem::take(&mut self.outline.statements[previous].comma));
        if let Some(comma) = comma.filter(|comma| !comma.range().is_empty()) {
            self.push(Kind::TrailingComma, Span::new(comma.start(), comma.start()), comma);
        }
        let fits = !self.open.is_empty() && self.is_in_array() == self.rest().starts_with(b"]");
        let (here, bracket) = (Span::new(self.at, self.at), self.take(1));
        self.previous = self.open.pop_if(|_| fits);
        match self.previous.map(|block| &mut self.outline.statements[block].value) {
            Some(value) => *value = value.to(bracket),
            None => {
                self.outline.is_balanced = false;
                self.push(Kind::StrayBracket, here, bracket);
            }
        }
    }

    fn assignment(&mut self) {
        let start = self.at;
        let mut key = if self.is_in_array() { Span::new(start, start) } else { self.words(true) };
        let after_key = self.at;
        self.skip_blanks();
        match self.rest() {
            [b'=' | b':', ..] if !self.is_in_array() => {
                self.at += 1;
                self.skip_to_value();
            }
            [b'{', ..] => {}
            _ => {
                (key, self.at) = (Span::new(start, start), if after_key > start { start } else { after_key })
            }
        }
        if self.opens_block() {
            let value = Span::new(self.at, self.outline.text.len());
            self.at += 1;
            let block = self.push(Kind::Block, key, value);
            self.open.push(block);
            self.previous = None;
            return;
        }
        let value = self.words(false);
        // A string may go on in the next line.
        let goes_on = key.range().is_empty()
            && !self.is_in_array()
            && value.of(self.outline.text).starts_with(['"', '$']);
        match self.outline.statements.last_mut() {
            Some(last) if goes_on && last.kind == Kind::Setting => last.value = last.value.to(value),
            _ => self.previous = Some(self.push(Kind::Setting, key, value)),
        }
    }

    /// A value may stand on a later line, but another setting there means that this one has none.
    fn skip_to_value(&mut self) {
        let start = self.at;
        self.skip_blanks();
        let (value, line_end) = (self.at, self.outline.text[start..self.at].find('\n'));
        let is_setting =
            line_end.is_some() && !self.words(true).range().is_empty() && self.rest().starts_with(b"=");
        self.at = line_end.filter(|_| is_setting).map_or(value, |length| start + length);
    }

    fn opens_block(&self) -> bool {
        self.rest().starts_with(b"{") || self.rest().starts_with(b"[") && self.address_length().is_none()
    }

    /// That of `[::]:`, with which an address begins that lacks its quotes.
    fn address_length(&self) -> Option<usize> {
        let inside = self.rest().strip_prefix(b"[")?;
        let length =
            inside.iter().take_while(|byte| byte.is_ascii_hexdigit() || b":.".contains(byte)).count();
        inside[length..].starts_with(b"]:").then_some(length + "[]:".len())
    }

    /// Reads on to the end of a key or of a value, and returns it without the blanks after it.
    fn words(&mut self, is_key: bool) -> Span {
        let (start, mut end) = (self.at, self.at);
        // Such as `a:1,b:2`, which cannot be read as it stands and is meant as one value.
        let mut is_list_of_addresses = false;
        loop {
            let (rest, starts_word) = (self.rest(), self.at == start || self.at > end);
            self.at += match rest {
                [] | [b'\n' | b'{' | b'}' | b']', ..] => break,
                [b'=' | b':' | b'[', ..] if is_key => break,
                [b'#', ..] | [b'/', b'/', ..] if starts_word => break,
                [b',', next, ..] if is_list_of_addresses && next.is_ascii_alphanumeric() => 1,
                [b',', ..] => break,
                [b'[', ..] => match self.address_length() {
                    Some(length) => length,
                    None => break,
                },
                [b'"', ..] => strings::triple_length(rest, self.dialect)
                    .or_else(|| strings::quoted_length(rest))
                    .unwrap_or(1),
                [b'$', b'{', name @ ..] => {
                    let length = name.iter().take_while(|byte| !b"{}\n".contains(byte)).count();
                    "${".len() + length + usize::from(name.get(length) == Some(&b'}'))
                }
                [byte, ..] => {
                    is_list_of_addresses |= b":/".contains(byte);
                    1
                }
            };
            end = if rest[0].is_ascii_whitespace() { end } else { self.at };
        }
        Span::new(start, end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::v;

    fn outline(text: &str) -> Outline<'_> {
        Outline::of(text, Dialect::of(v(5, 8, 9))).unwrap()
    }

    #[test]
    fn reading_goes_on_after_a_mistake() {
        let text = "a { b = [::]:1, c: http://h:1/p,q # d\n e =\n \"f,}\", }\ng\nh = [i, j] ]";
        let outline = outline(text);
        let read: Vec<_> = outline.statements.iter().map(|it| (it.key.of(text), it.value.of(text))).collect();
        let expected = [
            ("b", "[::]:1"),
            ("c", "http://h:1/p,q"),
            ("", "# d"),
            ("e", "\"f,}\""),
            ("", ","),
            ("", "g"),
            ("h", "[i, j]"),
            ("", "i"),
            ("", "j"),
            ("", "]"),
        ];
        assert_eq!((&read[1..], outline.is_balanced), (&expected[..], false));
    }

    #[test]
    fn the_next_setting_is_not_the_value_of_a_key_that_has_none() {
        let text = "a =\n b=1\nc =\n d";
        let outline = outline(text);
        let read: Vec<_> = outline.statements.iter().map(|it| (it.key.of(text), it.value.of(text))).collect();
        assert_eq!(read, [("a", ""), ("b", "1"), ("c", "d")]);
    }

    #[test]
    fn a_path_depends_on_keys_and_kinds_and_not_on_layout_or_position() {
        let path = |text: &str| outline(text).path_at(text.find('!').unwrap());
        assert_eq!(path("a.b = !"), path("# c\nz = 1\na {\n  \"b\": !\n}"));
        assert_eq!(path("a = [{type = x, b = !}]"), path("a = [{type = y}, {b = !, type = \"x\"}]"));
        assert_ne!(path("a = [{type = x, b = !}]"), path("a = [{type = y, b = !}]"));
        assert_ne!(path("a.b = !"), path("c.b = !"));
    }
}
