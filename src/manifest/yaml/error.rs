//! Why a document cannot be read, in words that never quote it.

use super::load::{MAX_ALIASED_BYTES, MAX_DEPTH};
use crate::manifest::lines;
use crate::report::{Shown, Span, say};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Error {
    pub offset: usize,
    pub(super) cause: Cause,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Cause {
    /// In the parser's words.
    Syntax(String),
    Template,
    TabInIndentation,
    NoBreakSpace,
    CodeFence,
    SlashComment,
    NotText,
    TextAfterDocument,
    KeyIsCollection,
    MergeOfOtherThanMappings,
    AliasInsideItsAnchor,
    TooManyAliases,
    TooDeep,
}

impl Cause {
    pub(super) fn at(self, span: Span) -> Error {
        Error { offset: span.start(), cause: self }
    }
}

impl Error {
    pub(crate) fn template(offset: usize) -> Self {
        Self { offset, cause: Cause::Template }
    }

    /// Looks for the usual reasons behind what the parser stumbled over.
    pub(super) fn explained(self, file: &str, document: Span) -> Self {
        if !matches!(self.cause, Cause::Syntax(_) | Cause::KeyIsCollection | Cause::TextAfterDocument) {
            return self;
        }
        let read = Span::new(document.start(), lines::end(file, self.offset));
        let usual: [(Finder, Cause); 4] = [
            (template_action, Cause::Template),
            (|line| line.starts_with("```").then_some(0), Cause::CodeFence),
            (no_break_space, Cause::NoBreakSpace),
            (|line| line.find("//").filter(|&index| line[..index].trim().is_empty()), Cause::SlashComment),
        ];
        // Further up, the same signs may be the harmless content of a string.
        let line_above = |offset| lines::start(file, lines::start(file, offset).saturating_sub(1));
        let near = Span::new(line_above(line_above(self.offset)).max(read.start()), read.end());
        for (find, cause) in usual {
            if let Some(offset) =
                find_in_lines(file, if cause == Cause::Template { read } else { near }, find)
            {
                return Self { offset, cause };
            }
        }
        // The parser blames a tab on the value before it.
        let is_about_a_tab = matches!(&self.cause, Cause::Syntax(cause) if cause.contains("tab"));
        let rest = Span::new(
            lines::start(file, self.offset),
            if is_about_a_tab { document.end() } else { read.end() },
        );
        let tab = |line: &str| {
            line.find(|character| character != ' ').filter(|&index| line[index..].starts_with('\t'))
        };
        find_in_lines(file, rest, tab).map_or(self, |offset| Self { offset, cause: Cause::TabInIndentation })
    }

    pub(crate) fn message(&self) -> Shown {
        let cause = match &self.cause {
            Cause::Template => return "this is a template that has not been rendered".into(),
            Cause::NotText => return "this is not text: it holds a NUL byte".into(),
            Cause::TooDeep => return say!("the YAML nests more than {} levels deep", MAX_DEPTH),
            Cause::TooManyAliases => {
                return say!("aliases add more than {} MiB to the document", MAX_ALIASED_BYTES >> 20);
            }
            Cause::Syntax(cause) => return say!("invalid YAML: {}", Shown::yaml_error(cause)),
            Cause::TabInIndentation => "a tab in the indentation",
            Cause::NoBreakSpace => "a no-break space, as text copied from a web page has",
            Cause::CodeFence => "a Markdown code fence",
            Cause::SlashComment => "a comment that begins with `//`",
            Cause::TextAfterDocument => "text after the end of the document",
            Cause::KeyIsCollection => "a list or mapping is used as a key",
            Cause::MergeOfOtherThanMappings => "`<<` can merge only mappings",
            Cause::AliasInsideItsAnchor => "an alias inside the value that it refers to",
        };
        say!("invalid YAML: {}", cause)
    }

    pub(crate) fn help(&self) -> &'static str {
        match &self.cause {
            Cause::Template => {
                "check what it renders to, with `--render` or `helm template . | emqx-policy check -`"
            }
            Cause::NotText => "save the file as UTF-8, or as UTF-16 with a byte order mark",
            Cause::TabInIndentation => "indent with spaces",
            Cause::NoBreakSpace => "replace every U+00A0 with an ordinary space",
            Cause::CodeFence => "remove the lines of backticks",
            Cause::SlashComment => "remove it; JSON has no comments, and those of YAML begin with `#`",
            Cause::TextAfterDocument => "check the indentation, and put `---` between documents",
            Cause::TooDeep | Cause::TooManyAliases | Cause::AliasInsideItsAnchor => {
                "write the values out, with less nesting"
            }
            Cause::MergeOfOtherThanMappings => "give it an alias of a mapping, or a list of them",
            Cause::Syntax(cause) if cause.contains("anchor") => {
                "define the anchor earlier in the same document, or quote a value that begins with `*` or `&`"
            }
            Cause::Syntax(cause) if cause.contains("quoted scalar") => {
                "close the quote, and escape any quote or backslash inside it"
            }
            Cause::Syntax(_) | Cause::KeyIsCollection => {
                "check the indentation and brackets here and above, and quote a value that holds `: ` or begins with a symbol"
            }
        }
    }
}

type Finder = fn(&str) -> Option<usize>;

/// The offset in the file of the first thing that `find` finds in a line.
fn find_in_lines(file: &str, lines: Span, find: Finder) -> Option<usize> {
    let mut end = lines.start();
    lines.of(file).split_inclusive('\n').find_map(|line| {
        end += line.len();
        find(line).map(|index| end - line.len() + index)
    })
}

/// Where `{{` or `{%` stands outside quotes and comments.
fn template_action(line: &str) -> Option<usize> {
    let index = line.find("{{").or_else(|| line.find("{%"))?;
    (!line[..index].contains(['#', '"', '\''])).then_some(index)
}

/// One in the indentation, or straight after a colon.
fn no_break_space(line: &str) -> Option<usize> {
    line.find('\u{A0}').filter(|&index| line[..index].trim().is_empty() || line[..index].ends_with(':'))
}
