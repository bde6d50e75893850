//! Every fix removes its finding, adds no error, changes nothing else and is idempotent.

use emqx_policy::unstable;
use emqx_policy::{Severity, Verdict};

use crate::{alone, ensure, for_each_case, read_settings, review, settings_for};

fn errors(verdict: &Verdict) -> Vec<(&'static str, String, Option<String>)> {
    let errors = verdict.findings.iter().filter(|finding| finding.severity == Severity::Error);
    errors.map(|finding| (finding.rule, finding.field(), finding.key.clone())).collect()
}

#[test]
fn fixes_mend_their_finding_and_nothing_else() {
    let all_rules = unstable::rule_entries();
    for_each_case(|rule, case| {
        let (object, old, settings) = (case.object(), case.old(), settings_for(rule, case.settings()));
        let own_settings = read_settings(&alone(rule, &settings, &all_rules));
        let (fixed, applied) = unstable::fix(&object, old.as_ref(), &own_settings);
        let expected = case.fixed().unwrap_or_else(|| object.clone());
        ensure(fixed == expected, || format!("the fix gives {fixed}, not {expected}"))?;
        if applied.is_empty() {
            return Ok(());
        }
        ensure(rule.page.contains("\n## Fix\n"), || "the page does not describe the fix".into())?;
        let (before, after) =
            (review(&object, old.as_ref(), &settings), review(&fixed, old.as_ref(), &settings));
        ensure(after.findings.iter().all(|finding| finding.rule != rule.name), || {
            format!("the finding stays: {after:?}")
        })?;
        ensure(errors(&after).iter().all(|error| errors(&before).contains(error)), || {
            format!("an error is added: {after:?}")
        })?;
        ensure(unstable::fix(&fixed, old.as_ref(), &own_settings) == (fixed, Vec::new()), || {
            "a second run changes more".into()
        })
    });
}

#[test]
fn admission_makes_only_defaults_and_only_under_mutate() {
    let all_rules = unstable::rule_entries();
    for_each_case(|rule, case| {
        let (object, old) = (case.object(), case.old());
        let mut settings = alone(rule, &settings_for(rule, case.settings()), &all_rules);
        ensure(review(&object, old.as_ref(), &settings).mutated_object.is_none(), || {
            "mutated without `mutate`".into()
        })?;
        settings["mutate"] = true.into();
        let verdict = review(&object, old.as_ref(), &settings);
        ensure(verdict.mutated_object == case.fixed().filter(|_| case.default), || {
            format!("under `mutate`: {verdict:?}")
        })?;
        let Some(stored) = &verdict.mutated_object else { return Ok(()) };
        ensure(verdict.warnings().iter().any(|line| line.contains("defaulted")), || {
            "the default is not reported".into()
        })?;
        let again = review(&object, Some(stored), &settings);
        ensure(again.mutated_object.as_ref() == Some(stored), || {
            format!("applying the file again gives {again:?}")
        })
    });
}
