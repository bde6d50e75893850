//! Reads a rule's SQL as far as tokens. The broker's grammar is known only in an early form, so this finds just the
//! mistakes that no release accepts, and passes over whatever else it cannot place.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Token<'s> {
    /// A name, a keyword or a number.
    Word(&'s str),
    /// A word after a dot, which is no keyword whatever it says.
    Member(&'s str),
    /// What stands between single or double quotes.
    Quoted(&'s str),
    Symbol(char),
}

use Token::{Member, Quoted, Symbol, Word};

const KEYWORDS: [&str; 18] = [
    "select", "foreach", "do", "incase", "from", "where", "as", "case", "when", "then", "else", "end", "and",
    "or", "not", "in", "div", "mod",
];

impl Token<'_> {
    fn is(self, keyword: &str) -> bool {
        matches!(self, Word(word) if word.eq_ignore_ascii_case(keyword))
    }

    fn is_value(self) -> bool {
        !matches!(self, Symbol(_)) && !KEYWORDS.iter().any(|keyword| self.is(keyword))
    }

    fn ends_operand(self) -> bool {
        self.is_value() || matches!(self, Symbol(')' | ']'))
    }
}

pub(crate) struct Statement<'s> {
    tokens: Vec<Token<'s>>,
    has_open_quote: bool,
    has_block_comment: bool,
    ends_in_comment: bool,
}

impl<'s> Statement<'s> {
    pub(crate) fn read(sql: &'s str) -> Self {
        let mut statement = Self {
            tokens: Vec::new(),
            has_open_quote: false,
            has_block_comment: false,
            ends_in_comment: false,
        };
        let mut rest = sql.trim_start();
        while let Some(first) = rest.chars().next() {
            statement.ends_in_comment = rest.starts_with("--");
            rest = statement.take(first, rest).trim_start();
        }
        statement
    }

    /// Reads one token or comment, and returns the text after it.
    fn take(&mut self, first: char, text: &'s str) -> &'s str {
        let is_in_word = |c: char| c.is_alphanumeric() || "_$@~".contains(c);
        let (token, rest) = match first {
            '-' if self.ends_in_comment => return text.split_once('\n').map_or("", |(_, rest)| rest),
            '/' if text.starts_with("/*") => {
                self.has_block_comment = true;
                return text[2..].split_once("*/").map_or("", |(_, rest)| rest);
            }
            // A doubled quote reads as two texts side by side, which changes nothing that is asked here.
            '\'' | '"' => {
                let closed = text[1..].split_once(first);
                self.has_open_quote |= closed.is_none();
                closed.map_or((Quoted(&text[1..]), ""), |(inside, rest)| (Quoted(inside), rest))
            }
            _ if is_in_word(first) && first != '~' => {
                let (word, rest) = text.split_at(text.find(|c| !is_in_word(c)).unwrap_or(text.len()));
                (if self.tokens.last() == Some(&Symbol('.')) { Member(word) } else { Word(word) }, rest)
            }
            _ => (Symbol(first), &text[first.len_utf8()..]),
        };
        self.tokens.push(token);
        rest
    }

    /// What follows `FROM`; `None` if there is none.
    fn tail(&self) -> Option<&[Token<'s>]> {
        self.tokens.iter().position(|token| token.is("from")).map(|at| &self.tokens[at + 1..])
    }

    fn sources(&self) -> impl Iterator<Item = Token<'s>> {
        self.tail().into_iter().flatten().copied().take_while(|token| !token.is("where"))
    }

    /// The quoted topics that it selects from.
    pub(crate) fn topics(&self) -> impl Iterator<Item = &'s str> {
        self.sources().filter_map(|token| if let Quoted(topic) = token { Some(topic) } else { None })
    }

    /// The schemas that it names outright.
    pub(crate) fn schemas(&self) -> impl Iterator<Item = &'s str> {
        self.tokens.windows(4).filter_map(|tokens| match *tokens {
            [function, Symbol('('), Quoted(name), Symbol(',')]
                if ["schema_decode", "schema_encode", "schema_check"].iter().any(|it| function.is(it)) =>
            {
                Some(name)
            }
            _ => None,
        })
    }

    /// Why no broker reads it, as what to write instead.
    pub(crate) fn refusal(&self) -> Option<&'static str> {
        let count = |token: Token| self.tokens.iter().filter(|&&it| it == token).count();
        let keywords = |keyword| self.tokens.iter().filter(|it| it.is(keyword)).count();
        Some(match self.tail() {
            _ if self.has_open_quote => "a statement in which every quote is closed",
            None => "a statement with a `FROM` and the topics after it",
            _ if self.sources().any(|token| token == Symbol('/')) => {
                "each topic after `FROM` in double quotes"
            }
            _ if [('(', ')'), ('[', ']')]
                .iter()
                .any(|&(open, close)| count(Symbol(open)) != count(Symbol(close))) =>
            {
                "a statement whose brackets match"
            }
            _ if keywords("case") > keywords("end") => "an `END` for every `CASE`",
            Some(tail) => {
                let foreign = |at| foreign_operator(&self.tokens[at..]);
                return (0..self.tokens.len())
                    .find_map(foreign)
                    .or_else(|| tail.windows(3).find_map(foreign_clause));
            }
        })
    }

    /// What the early grammar refuses, though a later one may take it.
    pub(crate) fn doubt(&self) -> Option<&'static str> {
        let doubtful = |at| match self.tokens[at..] {
            [Symbol(';'), ..] => Some("a `;`"),
            [Symbol('%'), ..] => Some("the operator `%`, for which there is `mod`"),
            [Symbol('('), Symbol('*'), Symbol(')'), ..] => Some("a `*` as an argument"),
            [Symbol(',')] => Some("a trailing comma"),
            [Symbol(','), next, ..] if next.is("from") || next.is("where") => Some("a trailing comma"),
            [Member(name), ..] if name.starts_with('_') => {
                Some("a name that begins with `_` and lacks double quotes")
            }
            // `mod` and `div` became words of the grammar later, and may well have been let through as names.
            [Member(name), ..] if KEYWORDS[..16].iter().any(|it| name.eq_ignore_ascii_case(it)) => {
                Some("a keyword that is used as a name and lacks double quotes")
            }
            _ => None,
        };
        match self {
            Self { has_block_comment: true, .. } => Some("a `/* */` comment, for which there is `--`"),
            Self { ends_in_comment: true, .. } => Some("a comment at its end"),
            _ => (0..self.tokens.len()).find_map(doubtful),
        }
    }
}

/// An operator of other dialects. Each of these words is also a valid name, so it counts only between two operands.
fn foreign_operator(tokens: &[Token]) -> Option<&'static str> {
    let (left, rest) = match tokens {
        [Symbol('='), Symbol('='), ..] => return Some("`=` in place of `==`"),
        [Symbol('&'), Symbol('&'), ..] => return Some("`AND` in place of `&&`"),
        [left, not, rest @ ..] if not.is("not") => (left, rest),
        [left, rest @ ..] => (left, rest),
        [] => return None,
    };
    match rest {
        _ if !left.ends_operand() => None,
        [word, right, ..] if word.is("like") && right.is_value() => {
            Some("`regex_match(...)` or `=~` in place of `LIKE`")
        }
        [word, right, ..] if word.is("between") && right.is_value() => {
            Some("two comparisons in place of `BETWEEN`")
        }
        [word, right, ..] if word.is("is") && (right.is("null") || right.is("not")) => {
            Some("`is_null(...)` or `is_not_null(...)` in place of `IS NULL`")
        }
        _ => None,
    }
}

fn foreign_clause(tokens: &[Token]) -> Option<&'static str> {
    match tokens {
        [left, word, right] if left.ends_operand() && right.is_value() => (word.is("limit")
            || word.is("group") && right.is("by"))
        .then_some("a statement without `GROUP BY` and `LIMIT`, since a rule sees one message at a time"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Statement;

    #[test]
    fn sound_statements_are_neither_refused_nor_doubted() {
        let sound = [
            r#"select * from "t/#", 'a/+' where a / 2 > 1 and topic =~ 't/#'"#,
            "SELECT payload.limit, a AS limit, b like, like(c) FROM t WHERE limit > 1 AND NOT between = 2",
            "SELECT -- it's \"FROM\" (\n 'it''s == (' AS a, b.\"end\", c[1..3], d[-1] FROM t",
            "FOREACH a AS s DO CASE WHEN s.a >= 1 THEN CASE s.b WHEN 1 THEN 2 END END AS c INCASE s IN (1) FROM t",
            "SELECT a mod 2, mod(a, 2), a.div, 1.5 AS é FROM t WHERE a NOT IN ('is', 'null') AND a <= 1",
        ];
        for statement in sound.map(Statement::read) {
            assert_eq!((statement.refusal(), statement.doubt()), (None, None), "{:?}", statement.tokens);
        }
    }

    #[test]
    fn each_refusal_says_what_to_write() {
        let refused = [
            ("SELECT * WHERE a = 1", "`FROM`"),
            ("SELECT a.from", "`FROM`"),
            ("SELECT * FROM t/#", "double quotes"),
            ("SELECT * FROM \"t", "quote"),
            ("SELECT f(a FROM t", "brackets"),
            ("SELECT a[1 FROM t", "brackets"),
            ("SELECT CASE WHEN a THEN b.end FROM t", "`END`"),
            ("SELECT * FROM t WHERE a == 1", "`==`"),
            ("SELECT * FROM t WHERE a = 1 && b = 2", "`&&`"),
            ("SELECT * FROM t WHERE a NOT LIKE 'b%'", "`LIKE`"),
            ("SELECT * FROM t WHERE f(a) IS NOT NULL", "`IS NULL`"),
            ("SELECT * FROM t WHERE a.b BETWEEN 1 AND 2", "`BETWEEN`"),
            ("SELECT * FROM t GROUP BY a", "`GROUP BY`"),
            ("SELECT * FROM \"t\" LIMIT 1", "`LIMIT`"),
        ];
        for (sql, word) in refused {
            assert!(Statement::read(sql).refusal().is_some_and(|it| it.contains(word)), "{sql}");
        }
    }

    #[test]
    fn what_a_later_grammar_may_take_is_only_doubted() {
        let doubted = [
            "SELECT a, FROM t",
            "SELECT a FROM t,",
            "SELECT a FROM t;",
            "SELECT a % 2 FROM t",
            "SELECT /* it's */ a FROM t",
            "SELECT count(*) FROM t",
            "SELECT a.end FROM t",
            "SELECT a._id FROM t",
            "SELECT a FROM t -- all\n",
        ];
        for sql in doubted {
            let statement = Statement::read(sql);
            assert!(statement.refusal().is_none() && statement.doubt().is_some(), "{sql}");
        }
    }

    #[test]
    fn topics_and_schemas_are_those_that_are_written_out() {
        let statement = Statement::read(
            "SELECT schema_decode('a', p), schema_check(b, p) FROM \"t/#\", u, 'v' WHERE c = 'w'",
        );
        assert_eq!(
            (statement.topics().collect(), statement.schemas().collect()),
            (vec!["t/#", "v"], vec!["a"])
        );
    }
}
