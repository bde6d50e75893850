//! A table under construction, which holds each distinct run of entries once.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

/// The entries are Rust expressions.
#[derive(Default)]
pub struct Pool {
    pub entries: Vec<String>,
    starts: BTreeMap<Vec<String>, u16>,
}

impl Pool {
    /// The index of an entry.
    pub fn add(&mut self, entry: impl ToString) -> Result<u16> {
        self.start_of(vec![entry.to_string()])
    }

    /// The `Run` expression for consecutive entries.
    pub fn add_run(&mut self, run: Vec<String>) -> Result<String> {
        let length = run.len();
        Ok(format!("Run({}, {length})", self.start_of(run)?))
    }

    fn start_of(&mut self, run: Vec<String>) -> Result<u16> {
        if let Some(&start) = self.starts.get(&run) {
            return Ok(start);
        }
        let start = u16::try_from(self.entries.len()).context("a table has outgrown its 16-bit indices")?;
        self.entries.extend_from_slice(&run);
        self.starts.insert(run, start);
        Ok(start)
    }

    pub fn to_static(&self, name: &str, entry_type: &str) -> String {
        format!(
            "static {name}: [{entry_type}; {}] = [\n{}\n];\n",
            self.entries.len(),
            self.entries.join(",\n")
        )
    }
}
