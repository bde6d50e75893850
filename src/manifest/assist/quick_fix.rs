//! The edits that an editor offers for one finding.

use super::Language;
use crate::manifest::source::Document;
use crate::manifest::{Checker, Source, edit, fix, lines};
use crate::report::{Edit, Field, Finding, Span};
use crate::rules::{self, Rule};

/// Each try of a near name judges the text again.
const MOST_TRIES: usize = 4;
/// No name that a finding is about stands further from its start.
const REACH: usize = 300;

/// For another text in place of the finding's: how many of its documents cannot be read, and its findings.
type Judge<'j> = &'j dyn Fn(&str) -> (usize, Vec<Finding>);

pub(crate) struct QuickFix {
    pub title: String,
    pub span: Span,
    pub text: String,
    /// It mends the fault, where the others only silence it.
    pub is_mend: bool,
}

impl Checker {
    /// `finding` is placed in `source`.
    pub(crate) fn quick_fixes(
        &self,
        source: &Source,
        language: Language,
        finding: &Finding,
        judge: Judge,
    ) -> Vec<QuickFix> {
        let span = finding.span.unwrap_or_default();
        let mut fixes = Vec::from_iter(near_name(source.text, finding, judge));
        if language != Language::Yaml {
            fixes.extend(in_config_file(source.text, finding));
        } else if let Some(document) = source.documents().into_iter().rfind(|it| it.start() <= span.start())
            && let Ok(document) = source.read(document)
        {
            let own = finding.fix.as_ref().and_then(|fix| {
                let fixed = self.fix_of_rule(source, &document, finding.rule)?;
                Some(QuickFix::between(
                    format!("Fix it ({})", fix.summary),
                    source.text,
                    document.span,
                    &fixed,
                ))
            });
            fixes.extend(own.into_iter().chain(self.exemption(source, &document, finding)));
        }
        fixes
    }

    fn exemption(&self, source: &Source, document: &Document, finding: &Finding) -> Option<QuickFix> {
        let rule = rules::named(finding.rule)
            .filter(|it| !it.protects_operator && document.with_directives.is_none())?;
        let holder = document
            .objects()
            .into_iter()
            .rfind(|it| it.node.span.start() <= finding.span.unwrap_or_default().start());
        let mut wanted = document.root.to_json();
        let object = fix::member(&mut wanted, &holder.filter(|it| self.is_subject(it))?.indices)?;
        *Field::at("metadata.annotations")
            .key([Rule::IGNORE_PREFIX, rule.name].concat())
            .place_in(object)? = "say why".into();
        let annotated = edit::reconcile(document.span.of(source.text), &wanted)?;
        let condition =
            if self.settings.allow_exemptions { "" } else { ", which counts only under `allowExemptions`" };
        let title = format!("Ignore `{}` with an annotation{condition}", rule.name);
        Some(QuickFix { is_mend: false, ..QuickFix::between(title, source.text, document.span, &annotated) })
    }
}

impl QuickFix {
    /// The edit that puts `new` in place of a part of a text, cut down to the lines that change.
    fn between(title: String, text: &str, part: Span, new: &str) -> Self {
        let (old_lines, new_lines): (Vec<&str>, Vec<&str>) =
            (part.of(text).split_inclusive('\n').collect(), new.split_inclusive('\n').collect());
        let first = old_lines.iter().zip(&new_lines).take_while(|(old, new)| old == new).count();
        let from_end = old_lines[first..].iter().rev().zip(new_lines[first..].iter().rev());
        let last = from_end.take_while(|(old, new)| old == new).count();
        let length = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
        let span = Span::new(
            part.start() + length(&old_lines[..first]),
            part.end() - length(&old_lines[old_lines.len() - last..]),
        );
        Self { title, span, text: new_lines[first..new_lines.len() - last].concat(), is_mend: true }
    }

    fn made_in(&self, text: &str) -> String {
        [&text[..self.span.start()], &self.text, &text[self.span.end()..]].concat()
    }
}

fn in_config_file(text: &str, finding: &Finding) -> Option<QuickFix> {
    let fix = finding.fix.as_ref()?;
    let splices = fix
        .edits
        .iter()
        .map(|edit| if let Edit::Splice(_, span, new) = edit { Some((*span, new)) } else { None });
    let (mut splices, mut fixed) = (splices.collect::<Option<Vec<_>>>()?, text.to_owned());
    splices.sort();
    for (span, new) in splices.into_iter().rev() {
        fixed.get(span.range())?;
        fixed.replace_range(span.range(), new);
    }
    Some(QuickFix::between(format!("Fix it ({})", fix.summary), text, Span::new(0, text.len()), &fixed))
}

/// A help gives a whole path, of which the text may have only a part at this place. So the parts that are most alike
/// are swapped, and the edit is offered only if the finding is then gone.
fn near_name(text: &str, finding: &Finding, judge: Judge) -> Option<QuickFix> {
    let meant = finding.help.split_once("did you mean `")?.1.split_once('`')?.0;
    let start = finding.span?.start();
    let line = lines::start(text, start).max(start.saturating_sub(REACH))
        ..lines::end(text, start).min(start + REACH);
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let bytes = text.as_bytes();
    let starts = line.clone().filter(|&at| is_letter(&bytes[at]) && (at == 0 || !is_letter(&bytes[at - 1])));
    let tails = [0].into_iter().chain(meant.match_indices('.').map(|(at, _)| at + 1)).map(|at| &meant[at..]);

    let mut tries = Vec::new();
    for from in starts {
        let length =
            bytes[from..line.end].iter().take_while(|byte| is_letter(byte) || b"./".contains(byte)).count();
        let ends = (from + 1..=from + length).filter(|&at| !bytes.get(at).is_some_and(is_letter));
        for (span, new) in ends.flat_map(|to| tails.clone().map(move |new| (Span::new(from, to), new))) {
            let likeness = strsim::normalized_levenshtein(&span.of(text).to_lowercase(), &new.to_lowercase());
            tries.extend((span.of(text) != new && likeness > 0.3).then_some((likeness, span, new)));
        }
    }
    tries.sort_by(|one, other| {
        other.0.total_cmp(&one.0).then(one.1.start().abs_diff(start).cmp(&other.1.start().abs_diff(start)))
    });
    let count = |findings: &[Finding]| findings.iter().filter(|it| it.rule == finding.rule).count();
    let (unreadable, before) = judge(text);
    let is_gone = |(problems, after): (usize, Vec<Finding>)| {
        let is_it =
            |it: &Finding| it.rule == finding.rule && it.span.is_some_and(|span| span.start() == start);
        // A config that no longer parses has lost its other findings too.
        let is_broken = after
            .iter()
            .any(|it| it.rule == rules::CONFIG_SYNTAX && before.iter().all(|old| old.rule != it.rule));
        count(&after) < count(&before) && !after.iter().any(is_it) && !is_broken && problems <= unreadable
    };
    let fix = |(_, span, new): (f64, Span, &str)| QuickFix {
        title: format!("Change to `{meant}`"),
        span,
        text: new.into(),
        is_mend: true,
    };
    tries.into_iter().take(MOST_TRIES).map(fix).find(|fix| is_gone(judge(&fix.made_in(text))))
}
