//! The start script's check of the licence key, short of its signature.

use crate::broker::{Builds, Fault, FaultKind, LicenseFault, Variable, releases};
use crate::hocon::{Node, Origin, Value};
use crate::settings::Edition;

const VARIABLE: &str = "EMQX_LICENSE__KEY";

pub(super) fn check(config: &Node, env: &[Variable], builds: Builds) -> Option<Fault> {
    let node = config.at("license.key")?;
    let raw = match node.origin {
        Origin::Variable(index) => {
            env.get(index).filter(|it| it.name == VARIABLE).and_then(|it| it.value.as_deref())
        }
        _ => None,
    };
    let key = match &node.value {
        Value::String(text) => raw.unwrap_or(text).trim(),
        Value::Integer(_) | Value::BigInteger(_) => "0",
        _ => return None,
    };
    let (fault, refusing) = match key {
        // With an empty variable the script falls back on the file.
        "" if raw.is_some() => return None,
        "default" => (LicenseFault::WordTooNew, releases::WITHOUT_DEFAULT_LICENSE),
        "evaluation" => (LicenseFault::WordTooNew, releases::WITHOUT_EVALUATION_LICENSE),
        _ if raw.is_some() && key.starts_with('"') => (LicenseFault::QuotedVariable, Builds::ALL),
        _ if key.starts_with("file://") || is_signed_form(key) => return None,
        _ => (LicenseFault::Malformed, Builds::ALL),
    };
    let refusing = builds & refusing & Builds::of_edition(Edition::Enterprise);
    let path = vec!["license".into(), "key".into()];
    (!refusing.is_empty()).then(|| Fault::new(FaultKind::License(fault), path, node.origin, refusing))
}

/// A payload and its signature, with a dot between them.
pub(in crate::broker) fn is_signed_form(key: &str) -> bool {
    key.split_once('.')
        .is_some_and(|parts| <[&str; 2]>::from(parts).iter().all(|it| !it.is_empty() && is_base64(it)))
}

pub(super) fn is_base64(text: &str) -> bool {
    let mut symbols = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    symbols.clone().count() % 4 == 0
        && symbols.all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
}
