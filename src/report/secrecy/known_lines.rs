//! What the maker of an edit knows of its lines, beyond what they look like.

use std::collections::BTreeSet;

#[derive(Default)]
pub(crate) struct KnownLines {
    /// Comments in the project's own words.
    pub harmless: BTreeSet<String>,
    secrets: BTreeSet<String>,
}

impl KnownLines {
    /// No line with a line of this value in it is shown.
    pub(crate) fn hide(&mut self, secret: &str) {
        /// Anything shorter would be found in most lines.
        const SHORTEST: usize = 3;
        self.secrets
            .extend(secret.lines().map(str::trim).filter(|it| it.len() >= SHORTEST).map(String::from));
    }

    #[cfg(feature = "cli")]
    pub(crate) fn add(&mut self, other: &Self) {
        self.harmless.extend(other.harmless.iter().cloned());
        self.secrets.extend(other.secrets.iter().cloned());
    }

    /// Whether a message quotes one, alone or as a step of a path. A secret may be a word such as `public` too.
    #[cfg(feature = "cli")]
    pub(crate) fn has_secret_word(&self, message: &str) -> bool {
        let mut quoted = message.split('`').skip(1).step_by(2);
        quoted.any(|name| {
            self.secrets.contains(name) || self.secrets.contains(name.rsplit('.').next().unwrap_or(name))
        })
    }

    #[cfg(feature = "cli")]
    pub(super) fn has_secret(&self, line: &str) -> bool {
        self.secrets.iter().any(|secret| line.contains(secret))
    }
}
