use std::mem::discriminant;

use crate::broker::{Config, Excuse};
use crate::deployment::BrokerNode;
use crate::hocon::{Error, ErrorKind, Repairs};
use crate::operator::releases;
use crate::report::{About, Edit, Finding, Fingerprint, Fix, Severity, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// The broker cannot read the config text.
    ///
    /// EMQX's HOCON is stricter than most: addresses, paths and sizes in plain bytes need double quotes, a file may
    /// have no trailing comma, and `${NAME}` never reads the environment. A broker that cannot read its file does not
    /// start. Its API does take trailing commas, so an edit can apply to a running cluster and then stop the next pod.
    ///
    /// This is only a warning where the text may still work: an `include` may supply a substitution, the image may
    /// hold a release that reads it, or the operator (2.0, 2.1 and 2.2.6 to 2.2.23) re-prints it in a form that the
    /// broker reads. Under those operators trailing commas are not reported.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.default {
    ///         bind = 0.0.0.0:1883,
    ///       }
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.default {
    ///         bind = "0.0.0.0:1883"
    ///       }
    /// ```
    ///
    /// ## Fix
    /// In files only: trailing commas are removed and unquoted values are quoted, if that makes the whole text readable.
    ///
    /// ## Report
    /// <https://github.com/onedr0p/home-ops/pull/8184>, <https://github.com/emqx/emqx/issues/18422>
    Rule::new("config-syntax", Check::Node(check))
        .standing_alone()
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    let (config, written) = (&node.config, node.text());
    let Some((error, excuse)) = config.error.as_ref().filter(|(error, _)| !error.is_limit()) else { return };
    let key = error.key.and_then(|key| config.stray_key(key.of(written), Some(key)));
    let subject = key.as_ref().map_or("the config".into(), |key| say!("`{}`", key));
    let outcome = match (excuse, node.operator()) {
        (None, Some(operator))
            if error.kind == ErrorKind::TrailingComma && operator.is(releases::FROM_2_2) =>
        {
            say!("{} mounts the text as it is, so no new pod will start", operator)
        }
        (None, _) if node.container.is_none() => "it will not start".into(),
        (None, _) => "no new pod will start".into(),
        (Some(Excuse::Include), _) => "no new pod will start unless an included file sets it".into(),
        (Some(Excuse::OlderBroker), _) => {
            "only older releases read it, and the image does not say which it holds".into()
        }
        (Some(Excuse::Reprinted), operator) => say!(
            "it may work only as long as {} re-prints it",
            operator.map_or("it".into(), |it| say!("{}", it))
        ),
    };
    let severity = if excuse.is_some() { Severity::Warning } else { Severity::Error };
    let message = say!("EMQX cannot read {}: {}; {}", subject, error, outcome);
    let about = match error.kind {
        // These depend on the rest of the text, and do not keep it from being read to its end.
        ErrorKind::Unresolved { .. } | ErrorKind::IndexOutOfRange { .. } => {
            About::Fault(Fingerprint::of(error.span.of(written)))
        }
        _ => config.syntax_error(discriminant(&error.kind), error.span),
    };
    let finding = Finding::new(severity, &config.field, message, help(config, error, written));
    let span = error.cause.unwrap_or(error.span);
    findings.push(finding.with_span(span).with_shown_key(key).about(about).with_fix(fix(config, written)));
}

fn help(config: &Config, error: &Error, written: &str) -> Shown {
    let is_flux_name = |c: char| c.is_ascii_uppercase() || c == '_';
    let variable = written.get(error.span.start()..).and_then(|rest| rest.strip_prefix("${"));
    if config.may_pass_through_flux && variable.is_some_and(|name| name.starts_with(is_flux_name)) {
        return say!("if Flux fills this in, check with `--flux`; otherwise, {}", error.help());
    }
    error.help().into()
}

fn fix(config: &Config, written: &str) -> Option<Fix> {
    let repairs = Repairs::of(written, config.options)?.splices;
    let splice = |(span, replacement)| Edit::Splice(config.field.clone(), span, replacement);
    let summary = match (
        repairs.iter().any(|(_, new)| new.is_empty()),
        repairs.iter().all(|(_, new)| new.is_empty()),
    ) {
        (_, true) => "removed trailing commas",
        (true, false) => "removed trailing commas and quoted values",
        (false, false) => "quoted values",
    };
    Some(Fix::for_files(summary, repairs.into_iter().map(splice).collect()))
}
