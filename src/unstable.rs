//! What this project's own tests, benchmarks and fuzzers need beyond the public API. It may change at any time.

pub mod hocon {
    pub use crate::hocon::{
        Dialect, Document, Error, ErrorKind, MAX_DEPTH, MAX_TEXT_BYTES, Node, Options, Route, Value, parse,
    };
}

pub mod operator_parser {
    pub use crate::operator::parser::{Library, Prediction, predict};
}

pub use crate::report::Span;
pub use crate::settings::Version;

pub const SETTING_KEYS: [&str; crate::Settings::KEYS.len()] = crate::Settings::KEYS;

#[cfg(feature = "manifest")]
pub use catalogue::{RuleEntry, fix, rule_entries};

#[cfg(feature = "manifest")]
mod catalogue;

#[cfg(feature = "manifest")]
pub use files::{check_file, effective_config, fix_file, migrate_file};

#[cfg(feature = "manifest")]
mod files;

#[cfg(feature = "js")]
pub mod js {
    pub use crate::hosts::js::assist::{complete, hover, language_of, quick_fixes};
    pub use crate::hosts::js::{check, fix, migrate, rules, show};
}
