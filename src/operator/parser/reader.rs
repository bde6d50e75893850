//! The operator's grammar for objects, arrays and comments. Unlike the broker's, it goes by lines.

use super::Library;
use super::failure::{Cause, Stop};
use super::tokens::{Kind, Token, Tokens};
use super::tree::{Entry, Item};
use super::values::is_reserved;
use crate::hocon::{Fields, MAX_DEPTH};
use crate::report::Span;

pub(super) struct Reader<'t> {
    pub tokens: Tokens<'t>,
    pub library: Library,
    /// Each `#` comment that took more than comments with it, from the `#` to where reading went on.
    pub runaway_comments: Vec<Span>,
    pub has_references: bool,
    depth: usize,
}

/// What ends a list of fields.
#[derive(Clone, Copy, PartialEq)]
enum Until {
    Brace,
    End,
    /// The rest of a dotted key is read as an object of one field.
    OneField,
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str, library: Library) -> Self {
        Self {
            tokens: Tokens::new(text),
            library,
            runaway_comments: Vec::new(),
            has_references: false,
            depth: 0,
        }
    }

    pub fn document(&mut self) -> Result<Entry<'t>, Stop> {
        let whole = Span::new(0, self.tokens.text.len());
        // Nothing after a root array is read.
        let item = if self.tokens.is("[") { self.array()? } else { self.object(false)? };
        if item.is_object() && !self.tokens.is("") {
            return Err(self.fail(Cause::Unbalanced));
        }
        Ok(Entry { item, key: Span::default(), value: whole })
    }

    pub fn fail(&self, cause: Cause) -> Stop {
        cause.at(self.tokens.current.span()).into()
    }

    /// Reading stops as soon as the token in hand touches the end of the text, even if that token is unread.
    fn has_more(&self) -> bool {
        self.tokens.following().is_some()
    }

    fn descend(&mut self) -> Result<(), Stop> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(Stop::Unsure) } else { Ok(()) }
    }

    pub fn object(&mut self, continues_key: bool) -> Result<Item<'t>, Stop> {
        let open = self.tokens.current.span();
        if continues_key && self.tokens.is_word_before_word() && !self.tokens.is("include") {
            return self.inner_segment();
        }
        let until = match self.tokens.skip("{") {
            true => Until::Brace,
            false if continues_key => Until::OneField,
            false => Until::End,
        };
        let mut fields = Fields::default();
        self.descend()?;
        let is_closed = self.fields(&mut fields, until)?;
        self.depth -= 1;
        if until == Until::Brace && !is_closed {
            return Err(Cause::Unbalanced.at(open).into());
        }
        Ok(Item::Object(fields))
    }

    /// What [`Self::fields`] comes to for `b` in `a.b.c`. A text can have half a million of these.
    fn inner_segment(&mut self) -> Result<Item<'t>, Stop> {
        let (name, key) = (self.tokens.current.text, self.tokens.current.span());
        self.descend()?;
        self.tokens.advance_past_dot();
        let start = self.tokens.current.start;
        let item = self.object(true)?;
        self.depth -= 1;
        let value = Span::new(start, self.tokens.previous_end);
        Ok(Item::Object(Fields::of_one(name, Entry { item, key, value })))
    }

    /// Returns whether a closing brace was read.
    fn fields(&mut self, fields: &mut Fields<Entry<'t>>, until: Until) -> Result<bool, Stop> {
        let closes = |reader: &mut Self| until == Until::Brace && reader.tokens.skip("}");
        // The line on which the latest value began.
        let mut line = 0;
        while !closes(self) {
            if !self.has_more() {
                return Ok(false);
            }
            self.comments();
            self.includes()?;
            if closes(self) {
                break;
            }
            let key = self.field(fields, &mut line)?;
            let joins = self.library == Library::V1_2_15 || until != Until::OneField;
            if joins && let Some(entry) = fields.get_mut(key) {
                while self.tokens.current.line == line && !self.tokens.is("") && self.join(entry)? {}
            }
            if until == Until::OneField {
                return Ok(false);
            }
            if self.library == Library::V1_2_15 {
                self.comments();
            }
            if self.tokens.current.line == line
                && self.has_more()
                && !self.tokens.is(",")
                && !self.tokens.is("}")
            {
                return Err(self.leftover());
            }
            self.comma()?;
        }
        Ok(true)
    }

    /// Reads a key and what is assigned to it. A word with nothing assigned is passed over.
    fn field(&mut self, fields: &mut Fields<Entry<'t>>, line: &mut usize) -> Result<&'t str, Stop> {
        let (name, key) = (self.tokens.current.text.trim_matches('"'), self.tokens.current.span());
        if name == "." || name.len() == 1 && is_reserved(name) {
            return Err(self.fail(if name == "}" { Cause::Unbalanced } else { Cause::BadKey }));
        }
        self.tokens.advance();
        if self.skip_append() {
            let element = self.value()?;
            match fields.get_mut(name).map(|entry| &mut entry.item) {
                Some(Item::Array(elements)) => elements.push(element),
                Some(_) => return Err(Cause::BadValue.at(key).into()),
                None => {
                    fields.insert(name, Entry { key, value: element.value, item: Item::Array(vec![element]) })
                }
            }
            return Ok(name);
        }
        let entry = if self.tokens.skip("=") || self.tokens.skip(":") {
            *line = self.tokens.current.line;
            Entry { key, ..self.value()? }
        } else if self.tokens.is("{") || self.tokens.skip(".") {
            if matches!(self.tokens.current.text, "." | "=" | ":") || self.skip_append() {
                return Err(self.fail(Cause::BadKey));
            }
            *line = self.tokens.current.line;
            let start = self.tokens.current.start;
            let item = self.object(true)?;
            let entry = Entry { item, key, value: Span::new(start, self.tokens.previous_end.max(start)) };
            match fields.get_mut(name) {
                Some(earlier) => earlier.merge(entry),
                None => fields.insert(name, entry),
            }
            return Ok(name);
        } else {
            return Ok(name);
        };
        match fields.get_mut(name) {
            Some(earlier) => reassign(earlier, entry)?,
            None => fields.insert(name, entry),
        }
        Ok(name)
    }

    fn skip_append(&mut self) -> bool {
        self.tokens.following() == Some(b'=') && self.tokens.skip("+") && self.tokens.skip("=")
    }

    pub fn array(&mut self) -> Result<Item<'t>, Stop> {
        let open = self.tokens.current.span();
        self.tokens.advance();
        self.descend()?;
        let mut elements = Vec::new();
        while !self.tokens.skip("]") {
            if !self.has_more() {
                return Err(Cause::Unbalanced.at(open).into());
            }
            let Token { line, text, .. } = self.tokens.current;
            let comment = (text == "#").then(|| self.tokens.current.span());
            let mut element = self.value().map_err(|stop| match (comment, self.tokens.current.text) {
                (Some(comment), "]" | "#" | ",") => Cause::CommentInArray.at(comment).into(),
                _ => stop,
            })?;
            if self.tokens.current.line == line && !self.ends_element() {
                self.join_element(&mut element)?;
            }
            elements.push(element);
            self.comma()?;
        }
        self.depth -= 1;
        Ok(Item::Array(elements))
    }

    fn ends_element(&self) -> bool {
        self.tokens.is(",") || self.tokens.is("]")
    }

    /// Once an element has a second token, it takes all that can be joined, on whatever line.
    fn join_element(&mut self, element: &mut Entry<'t>) -> Result<(), Stop> {
        if self.library == Library::V1_2_7 || !self.join(element)? {
            return Err(if self.tokens.is("#") { self.fail(Cause::CommentInArray) } else { self.leftover() });
        }
        // The end of the text counts as an empty word, which can be joined any number of times.
        while self.tokens.current.kind != Kind::End {
            if !self.join(element)? {
                return Ok(());
            }
        }
        Err(Cause::EndlessArray.at(element.value).into())
    }

    fn comma(&mut self) -> Result<(), Stop> {
        if self.tokens.skip(",") && self.tokens.is(",") { Err(self.fail(Cause::BadValue)) } else { Ok(()) }
    }

    fn leftover(&self) -> Stop {
        let Token { text, start, kind, .. } = self.tokens.current;
        let line = self.tokens.text[..start].rsplit(['\n', '{', ',']).next().unwrap_or_default();
        let is_in_key = kind == Kind::Float && text.starts_with('.') && !line.contains(['=', ':', '[']);
        self.fail(if is_in_key { Cause::NumericSegment } else { Cause::Leftover })
    }

    /// An included file is looked for on the operator's own disk, and so is never there.
    fn includes(&mut self) -> Result<(), Stop> {
        while self.tokens.is("include") {
            let keyword = self.tokens.current.span();
            self.tokens.advance();
            match self.tokens.current.text {
                "file" | "classpath" => return Err(Stop::Unsure),
                path if path.len() < 2 || !path.starts_with('"') || !path.ends_with('"') => {
                    return Err(Cause::Include.at(keyword).into());
                }
                // These name a folder, which is there.
                path if path.bytes().all(|byte| b"\"./".contains(&byte)) => return Err(Stop::Unsure),
                _ => self.tokens.advance(),
            }
            if self.library == Library::V1_2_7 {
                break;
            }
        }
        Ok(())
    }

    fn comments(&mut self) {
        while self.tokens.is("#") {
            self.comment();
        }
    }

    /// A comment ends at the first token that touches a line feed, which need not be on its own line.
    pub fn comment(&mut self) {
        let start = self.tokens.current.start;
        let sees_unclosed_literal = self.library == Library::V1_2_15;
        while !(matches!(self.tokens.following(), None | Some(b'\n'))
            || sees_unclosed_literal && self.tokens.current.text.ends_with('\n'))
        {
            self.tokens.advance();
        }
        self.tokens.advance();
        let taken = Span::new(start, self.tokens.previous_end);
        let is_content =
            |line: &str| !matches!(line.trim_ascii().as_bytes(), [] | [b'#', ..] | [b'/', b'/', ..]);
        if taken.of(self.tokens.text).split('\n').skip(1).any(is_content) {
            self.runaway_comments.push(taken);
        }
    }
}

/// `=` onto a field that is set already. A substitution does not replace the earlier value.
fn reassign<'t>(earlier: &mut Entry<'t>, mut later: Entry<'t>) -> Result<(), Stop> {
    let stacks = |item: &Item| item.is_object() || item.is_bare_reference();
    if stacks(&earlier.item) && stacks(&later.item) && !(earlier.item.is_object() && later.item.is_object()) {
        later.item = Item::Joined(vec![earlier.item.take(), later.item]);
    } else if let Item::Reference(reference) = &mut later.item {
        if matches!(earlier.item, Item::Reference(_)) {
            return Err(Stop::Unsure);
        }
        reference.fallback = Some(earlier.item.take());
    }
    earlier.merge(later);
    Ok(())
}
