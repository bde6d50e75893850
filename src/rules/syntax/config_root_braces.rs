use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Edit, Finding, Fix, Severity, Span, say};
use crate::rules::{Check, Rule};

rule! {
    /// The config starts with a brace or a byte order mark, which is valid only at the very start of a file.
    ///
    /// The operator puts default binds before the text, so the broker meets the brace or the mark in the middle of
    /// its file and does not start. Operator 2.2.0 does so unless the config sets the dashboard's bind. Releases 2.2.6
    /// to 2.2.23 crash on the brace themselves, which `operator-crashes-on-config` reports. From 2.3.2 the operator
    /// has another parser, and this is a warning.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       {"log": {"console": {"level": "warning"}}}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       "log": {"console": {"level": "warning"}}
    /// ```
    ///
    /// ## Fix
    /// In files only: the outer braces or the mark are removed.
    Rule::new("config-root-braces", Check::Cluster(check)).on(releases::PREFIXES_CONFIG)
        .standing_alone()
}

const BYTE_ORDER_MARK: char = '\u{FEFF}';

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let (config, operator) = (cluster.config(), cluster.operator);
    let (Some(text), Some(document), false) =
        (config.text(), &config.document, cluster.delivery.is_stopped())
    else {
        return;
    };
    let (what, spans) = match document.root_brace {
        Some(pair) => {
            ("outer braces", [pair.start(), pair.end() - 1].map(|at| Span::new(at, at + 1)).to_vec())
        }
        None if text.starts_with(BYTE_ORDER_MARK) => {
            ("byte order mark", vec![Span::new(0, BYTE_ORDER_MARK.len_utf8())])
        }
        None => return,
    };
    let adds_dashboard_bind = operator.is(releases::PREFIXES_MISSING_DASHBOARD_BIND)
        && document.root.at("dashboard.listeners.http.bind").is_none();
    if !adds_dashboard_bind && !operator.is(releases::PREFIXES_RAW_CONFIG) {
        return;
    }
    let severity = if operator.is(releases::USES_GO_HOCON) { Severity::Error } else { Severity::Warning };
    let message =
        say!("{} puts its defaults before the config's {}, and EMQX cannot read the result", operator, what);
    let edits = spans.iter().map(|&span| Edit::Splice(config.field.clone(), span, String::new())).collect();
    findings.push(
        Finding::new(severity, &config.field, message, say!("remove the {}", what))
            .with_span(spans.first().copied())
            .about_fault(what)
            .with_fix(Fix::for_files(say!("removed the {}", what), edits)),
    );
}
