//! From a request to a verdict: levels, exemptions, the ratchet on updates, and defaults.
//!
//! Everything here is pure. Each host is a shell round [`review`] or [`judge`].

mod edits;
mod evaluation;
mod ratchet;
mod request;
mod verdict;

use serde_json::Value;
pub use verdict::Verdict;

use crate::report::{AppliedFix, Finding, FixScope, Severity};
use crate::resource::Reading;
use crate::rules;
use crate::settings::{Settings, SettingsError};
use evaluation::Evaluation;

/// Judges a Kubernetes `AdmissionRequest`. It does no I/O and never panics; a malformed request is denied.
///
/// ```
/// use emqx_policy::{Settings, review};
/// use serde_json::json;
///
/// let request = json!({"operation": "CREATE", "object": {
///     "apiVersion": "apps.emqx.io/v2beta1", "kind": "EMQX", "metadata": {"name": "broker"},
///     "spec": {"image": "emqx/emqx:5.8.9", "replicantTemplate": {}},
/// }});
/// let verdict = review(&request, &Settings::default());
/// assert!(!verdict.allowed);
/// assert_eq!(verdict.findings[0].rule, "template-without-spec");
/// ```
pub fn review(request: &Value, settings: &Settings) -> Verdict {
    match request::read(request) {
        Ok(Some(subject)) => judge(subject, settings, Vec::new()),
        Ok(None) => Verdict::admitted(),
        Err(fault) => Verdict::malformed(fault, settings.enforce),
    }
}

impl Settings {
    /// Reads settings; `null` gives the defaults. An unknown key or rule name is refused.
    pub fn from_json(json: &Value) -> Result<Self, SettingsError> {
        Self::read(json, || rules::all().map(|rule| rule.name).collect())
    }
}

/// A resource to judge, and on an update the stored one.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub object: &'a Value,
    pub old: Option<&'a Value>,
    pub reading: Reading,
    /// Only a part of a resource, such as a Kustomize patch. Nothing follows from what it lacks.
    pub is_fragment: bool,
}

/// `file_findings` are those of the rules that only a reader of files can check, each with its rule's name.
pub(crate) fn judge(subject: Subject, settings: &Settings, file_findings: Vec<Finding>) -> Verdict {
    let is_being_deleted = |object: &Value| !object["metadata"]["deletionTimestamp"].is_null();
    if is_being_deleted(subject.object) || subject.old.is_some_and(is_being_deleted) {
        return Verdict::admitted();
    }
    let evaluation = Evaluation::new(subject, settings);
    let Mended { object, fixes, mut findings } =
        mend(&evaluation, subject.object, settings.mutate.then_some(FixScope::Default));
    ratchet::soften_old_errors(
        &mut findings,
        object.as_ref().unwrap_or(subject.object),
        subject.reading,
        &evaluation,
    );
    findings.splice(0..0, evaluation.levelled(file_findings));
    if !settings.enforce {
        for finding in findings.iter_mut().filter(|finding| finding.severity == Severity::Error) {
            finding.soften("would be denied");
        }
    }
    Verdict::of(findings, fixes, object)
}

/// The resource with every fix made, those for files too.
#[cfg(feature = "manifest")]
pub(crate) fn fix(subject: Subject, settings: &Settings) -> (Value, Vec<AppliedFix>) {
    // Every whole EMQX has an image, so one without is probably a patch. Completing that would overwrite its base.
    let lacks_image = subject.object["kind"] == "EMQX" && subject.object["spec"]["image"].is_null();
    let subject = Subject { is_fragment: subject.is_fragment || lacks_image, ..subject };
    let Mended { object, fixes, .. } =
        mend(&Evaluation::new(subject, settings), subject.object, Some(FixScope::File));
    (object.unwrap_or_else(|| subject.object.clone()), fixes)
}

struct Mended {
    /// `None` if nothing was changed.
    object: Option<Value>,
    fixes: Vec<AppliedFix>,
    /// What is still wrong.
    findings: Vec<Finding>,
}

/// Makes the fixes up to `widest`, judging again after each round because one fix can uncover another finding.
fn mend(evaluation: &Evaluation, object: &Value, widest: Option<FixScope>) -> Mended {
    // A parser stops at its first error, so a file needs a round for each unquoted value.
    let rounds = match widest {
        None => 0,
        Some(FixScope::Default) => 3,
        Some(FixScope::File) => 100,
    };
    let mut mended = Mended { object: None, fixes: Vec::new(), findings: evaluation.findings(object) };
    for _ in 0..rounds {
        // A default for an old finding would start a roll-out that nobody asked for.
        let is_due = |finding: &&Finding| {
            finding.fix.as_ref().is_some_and(|fix| Some(fix.scope) <= widest)
                && (widest == Some(FixScope::File) || !ratchet::was_found_before(finding, evaluation))
        };
        let due: Vec<&Finding> = mended.findings.iter().filter(is_due).collect();
        let Some((edited, fixes)) = edits::apply(mended.object.as_ref().unwrap_or(object), &due) else {
            break;
        };
        mended.fixes.extend(fixes);
        mended.findings = evaluation.findings(&edited);
        mended.object = Some(edited);
    }
    mended
}
