//! `data/broker/models.txt`: which of our functions stands for each of the broker's own.

use anyhow::{Result, bail};

use crate::facts;

pub struct Models<'t>(Vec<Model<'t>>);

struct Model<'t> {
    role: &'t str,
    upstream: &'t str,
    ours: &'t str,
    /// If given, the model holds only in structs whose name contains one of these.
    scopes: Option<&'t str>,
}

impl<'t> Models<'t> {
    pub fn read(text: &'t str) -> Result<Self> {
        let read = |(number, line): (usize, &'t str)| match line.split_whitespace().collect::<Vec<_>>()[..] {
            [role @ ("convert" | "validate" | "union"), upstream, ours, ref scopes @ ..]
                if scopes.len() < 2 =>
            {
                Ok(Model { role, upstream, ours, scopes: scopes.first().copied() })
            }
            _ => bail!(
                "models.txt:{number}: expected a role, the broker's function, ours, and at most a scope"
            ),
        };
        facts::lines(text).map(read).collect::<Result<_>>().map(Self)
    }

    /// The first line that fits decides.
    pub fn find(&self, role: &str, upstream: &str, within: &str) -> Option<&'t str> {
        let is_in_scope = |scopes: &str| scopes.split(',').any(|scope| within.contains(scope));
        let fits = |model: &&Model| {
            model.role == role && model.upstream == upstream && model.scopes.is_none_or(is_in_scope)
        };
        self.0.iter().find(fits).map(|model| model.ours)
    }
}
