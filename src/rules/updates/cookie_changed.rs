use super::configs;
use crate::deployment::Cluster;
use crate::hocon::{Node, Value};
use crate::operator::releases;
use crate::report::{Finding, Severity, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// The Erlang cookie of a running cluster is changed.
    ///
    /// `node.cookie` in the config fills a Secret once, so a change is silently ignored. A cookie in the template's `env`
    /// does take effect, and then the new pods cannot join the old ones or get their data. Writing a cookie where there
    /// was none is a warning, as it may be the one in use.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config: {data: node.cookie = first-example}
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config: {data: node.cookie = second-example}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config: {data: node.cookie = first-example}
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.9
    /// ```
    Rule::new("cookie-changed", Check::Change(check)).on(releases::FROM_2_2)
}

const KEY: &str = "node.cookie";

fn check(old: &Cluster, new: &Cluster, findings: &mut Vec<Finding>) {
    let [before, after] = [old, new].map(|cluster| cluster.cores().cookie_variable());
    if let Some((variable, entry)) = after {
        let severity =
            match (before.and_then(|(variable, _)| variable.value.as_deref()), variable.value.as_deref()) {
                (Some(was), Some(is)) => {
                    (was.trim_matches('"') != is.trim_matches('"')).then_some(Severity::Error)
                }
                _ => before
                    .is_none_or(|(_, was)| {
                        !entry.has_source_of(was) || was.value().as_written != entry.value().as_written
                    })
                    .then_some(Severity::Warning),
            };
        let message = say!(
            "with another `{}` the new pods cannot join the running ones, and start without their data",
            Shown::variable(&variable.name)
        );
        return findings.extend(severity.map(|severity| {
            Finding::new(severity, entry.field(), message, "keep the cookie that is in use")
        }));
    }
    if let Some((variable, _)) = before {
        let message = say!(
            "without `{}` the new pods use the operator's cookie, and may not join the running ones",
            Shown::variable(&variable.name)
        );
        return findings.push(Finding::warning(
            &new.cores().pod.spec_field("env"),
            message,
            "keep the cookie that is in use",
        ));
    }
    let Some((before, after)) = configs(old, new).filter(|_| new.operator.is(releases::BEFORE_3)) else {
        return;
    };
    let (was, Some(is)) = (before.at(KEY), after.at(KEY)) else { return };
    let spelt = |cookie: &Node| cookie.as_str().map_or_else(|| cookie.to_string(), str::to_owned);
    if was.map(spelt) != Some(spelt(is)) && is.value != Value::Unknown {
        let severity = if was.is_some_and(|was| was.value != Value::Unknown) {
            Severity::Error
        } else {
            Severity::Warning
        };
        let message = say!(
            "the operator reads `{}` only when it creates the cluster, so the old cookie stays in use",
            KEY
        );
        findings.push(
            Finding::new(severity, &new.config().field, message, "leave it as it was, or remove it")
                .with_key(KEY)
                .with_span(is.key_span()),
        );
    }
}
