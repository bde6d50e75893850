//! A licence key in a file of its own.

use super::Flaw;
use crate::broker::check::is_signed_form;

pub(crate) fn flaw(text: &str) -> Option<Flaw> {
    let key = text.trim();
    // The broker reads the file as it would the setting.
    let is_key = is_signed_form(key) || matches!(key, "default" | "evaluation") || key.starts_with("file://");
    (!is_key)
        .then_some(Flaw::new("the file holds no licence key", "put the whole key there, as it was issued"))
}
