//! One fault in both pod templates is one finding that names both.

use std::collections::BTreeMap;

use crate::report::{Field, Finding, Fingerprint, Step, say};

const CORES: &str = "coreTemplate";
const REPLICANTS: &str = "replicantTemplate";

/// This comes last, since the ratchet and the fixes have to treat each template by itself.
pub(crate) fn merge(findings: &mut Vec<Finding>) {
    if !findings.iter().any(|finding| template_of(&finding.field) == Some(REPLICANTS)) {
        return;
    }
    let mut of_cores = BTreeMap::new();
    for (position, finding) in
        findings.iter().enumerate().rev().filter(|(_, it)| template_of(&it.field) == Some(CORES))
    {
        of_cores.insert(without_template(finding), position);
    }
    let (mut has_partner, mut is_merged) = (vec![false; findings.len()], vec![false; findings.len()]);
    for position in 0..findings.len() {
        let second = &findings[position];
        let Some(first) = template_of(&second.field)
            .filter(|&it| it == REPLICANTS)
            .and_then(|_| of_cores.get(&without_template(second)).copied())
            .filter(|&first| !has_partner[first])
        else {
            continue;
        };
        let here_and_there = say!("here and at {}: ", second.field);
        let said = &findings[first].message;
        let of_both = if *said == second.message { said } else { &said.replace("core pods", "pods") };
        findings[first].message = [&*here_and_there, of_both].concat();
        (has_partner[first], is_merged[position]) = (true, true);
    }
    let mut is_merged = is_merged.into_iter();
    findings.retain(|_| is_merged.next() == Some(false));
}

fn template_of(field: &Field) -> Option<&'static str> {
    let steps = field.steps();
    let Step::Key(key) = steps.get(1)? else { return None };
    [CORES, REPLICANTS].into_iter().find(|template| template == key)
}

/// All that a finding says, but for which template it is in.
fn without_template(finding: &Finding) -> Fingerprint {
    let for_cores = |text: &str| text.replace("replicant", "core");
    let words = (for_cores(&finding.message), for_cores(&finding.help), &finding.key);
    finding.field.fingerprint_from(2).and((finding.rule, finding.severity as u8, words))
}
