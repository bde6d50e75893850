//! Makes the rules' fixes in the text of a file.

use serde::Serialize;
use serde_json::Value;

use super::{Checker, Identity, Problem, Source, edit};
use crate::admission::{self, Subject};
use crate::report::{AppliedFix, Span};

#[derive(Debug, Default, Serialize)]
pub(crate) struct Fixed {
    /// The whole file. A document with a problem is left as it was.
    pub text: String,
    pub fixes: Vec<FileFix>,
    pub problems: Vec<Problem>,
    /// How many resources were looked at.
    #[serde(skip)]
    pub resources: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct FileFix {
    #[serde(flatten)]
    pub resource: Identity,
    #[serde(flatten)]
    pub fix: AppliedFix,
}

impl Checker {
    pub(crate) fn fix(&self, source: &Source) -> Fixed {
        let mut fixed = Fixed::default();
        let mut copied = 0;
        for document in source.documents() {
            match self.fix_document(source, document, &mut fixed) {
                Ok(Some(text)) => {
                    fixed.text.extend([Span::new(copied, document.start()).of(source.text), &text]);
                    copied = document.end();
                }
                Ok(None) => {}
                Err(problem) => fixed.problems.push(problem),
            }
        }
        fixed.text.push_str(Span::new(copied, source.text.len()).of(source.text));
        fixed
    }

    /// The document's new text, if there is anything to fix.
    fn fix_document(
        &self,
        source: &Source,
        span: Span,
        fixed: &mut Fixed,
    ) -> Result<Option<String>, Problem> {
        let document = source.read(span)?;
        let (mut wanted, mut fixes) = (None, Vec::new());
        for resource in document.resources() {
            fixed.resources += 1;
            let identity = resource.identity();
            let subject = Subject {
                object: &resource.to_json(),
                old: self.old.get(&identity),
                reading: self.reading(),
                is_fragment: false,
            };
            let (mended, applied) = admission::fix(subject, &self.settings);
            if !applied.is_empty()
                && let Some(place) =
                    member(wanted.get_or_insert_with(|| document.root.to_json()), &resource.indices)
            {
                *place = mended;
                fixes.extend(applied.into_iter().map(|fix| FileFix { resource: identity.clone(), fix }));
            }
        }
        let Some(wanted) = wanted else { return Ok(None) };
        let text = edit::reconcile(span.of(source.text), &wanted).ok_or_else(|| {
            let message = "the fixes cannot be written without changing what else this document says";
            source.problem(span.start(), message, "make them by hand: `emqx-policy check` says what to write")
        })?;
        fixed.fixes.extend(fixes);
        Ok(Some(text))
    }
}

/// The resource at these indices of nested lists.
fn member<'v>(document: &'v mut Value, indices: &[usize]) -> Option<&'v mut Value> {
    indices.iter().try_fold(document, |list, &index| {
        if list.is_array() { list.get_mut(index) } else { list.get_mut("items")?.get_mut(index) }
    })
}
