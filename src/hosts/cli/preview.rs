//! What `check` tells of an upgrade beside its findings.

use std::io::{self, Write};

use super::notices::Notice;
use super::output::{self, harmless};
use super::results::FileResults;
use crate::manifest::Report;
use crate::report::Shown;

/// For people.
pub(super) fn write(out: &mut dyn Write, file: &str, report: &Report) -> io::Result<()> {
    let Some(preview) = &report.preview else { return Ok(()) };
    writeln!(out, "{}", harmless(&format!("upgrade: {} in {file}, {}", report.identity, preview.title)))?;
    preview.notes.iter().try_for_each(|note| writeln!(out, "  - {}", harmless(note)))?;
    (1..).zip(&preview.stops).try_for_each(|(number, stop)| writeln!(out, "  stop {number}: {stop}"))?;
    let defaults = preview.defaults.iter().map(|it| [&it.key, &it.from, &it.to].map(|cell| cell.to_string()));
    let ports = preview.ports.iter().map(|it| [it.name.to_string(), or_none(&it.from), or_none(&it.to)]);
    for (heading, rows) in [("DEFAULT", defaults.collect::<Vec<_>>()), ("LISTENER OR PORT", ports.collect())]
    {
        if !rows.is_empty() {
            writeln!(out)?;
            output::table(out, &[vec![[heading, "BEFORE", "AFTER"].map(String::from)], rows].concat())?;
        }
    }
    writeln!(out)
}

/// For SARIF and GitHub.
pub(super) fn notices<'f>(files: &'f [FileResults<Report>]) -> impl Iterator<Item = Notice<'f>> {
    let reports = files.iter().flat_map(|file| file.results.iter().map(|report| (file.file, report)));
    reports.filter_map(|(file, report)| {
        let preview = report.preview.as_ref()?;
        let mut parts: Vec<String> = preview.notes.iter().map(Shown::to_string).collect();
        parts.extend((1..).zip(&preview.stops).map(|(number, stop)| format!("stop {number}: {stop}")));
        let ports = preview.ports.iter();
        parts.extend(
            ports.map(|it| format!("{} goes from {} to {}", it.name, or_none(&it.from), or_none(&it.to))),
        );
        parts.extend(
            preview.defaults.iter().map(|it| format!("`{}` defaults to {}, not {}", it.key, it.to, it.from)),
        );
        let sentence = format!("{file}: {}, {}: {}", report.identity, preview.title, parts.join(". "));
        (!parts.is_empty()).then_some(Notice { file, title: "Upgrade", sentence })
    })
}

fn or_none(value: &Option<Shown>) -> String {
    value.as_deref().unwrap_or("none").to_owned()
}
