//! What an editor offers while a manifest or a config is written. The language server and the npm package share it.

mod completion;
mod config_file;
mod half_written;
mod quick_fix;
mod spot;

#[cfg(feature = "cli")]
pub(crate) use completion::ItemKind;
pub(crate) use config_file::{ConfigFile, is_config};
#[cfg(feature = "cli")]
pub(crate) use quick_fix::QuickFix;

use super::Checker;
use crate::broker::guide::Facts;
use crate::report::Span;
use spot::{Spot, Written};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Yaml,
    Hocon(ConfigFile),
}

impl Checker {
    /// The facts of the key, value or variable at an offset, and where that word is.
    pub(crate) fn hover(&self, text: &str, language: Language, offset: usize) -> Option<(Span, Facts)> {
        let Spot { word, written, mut cursor, guide, .. } = self.spot(text, language, offset)?;
        let name = Some(word.of(text)).filter(|name| !name.is_empty())?;
        let facts = match written {
            Written::VariableName => {
                (cursor.path, cursor.is_at_key) = (crate::broker::variable_path(name)?, false);
                Facts::of_script_variable(name).or_else(|| guide.facts(&cursor))?
            }
            _ => {
                cursor.path.extend(std::mem::take(&mut cursor.is_at_key).then(|| name.to_owned()));
                guide.facts(&cursor)?
            }
        };
        Some((word, facts))
    }
}
