use crate::broker::{Change, holds_text};
use crate::deployment::BrokerNode;
use crate::hocon::{self, Node, Origin, Segment, Value};
use crate::operator::releases;
use crate::report::{Edit, Finding, Fix, Severity, Span, say, secrecy};
use crate::rules::changed_values::{effect, severity_for};
use crate::rules::{Check, Rule};

rule! {
    /// The broker silently joins or cuts an unquoted value in the config.
    ///
    /// Unquoted words are joined without their spaces, `#` and `//` start a comment even inside a word, and
    /// strings in an array need commas between them, or they become one. Only settings that hold free text
    /// are reported, and the value is never shown.
    ///
    /// This is a warning for the cookie and for descriptions, for a comment right after a value that is no
    /// secret, and under the operators that re-print the config.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       dashboard.default_password = one#two
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       dashboard.default_password = "one#two"
    /// ```
    ///
    /// ## Fix
    /// In files only: the value is put in double quotes, where it is plain what it was meant to be.
    Rule::new("config-value-changed", Check::Node(check))
        .standing_alone()
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    node.boot.config.walk(&mut |path, _, written| {
        if let (Value::String(_) | Value::Integer(_), Origin::Text { value, .. }) =
            (&written.value, written.origin)
        {
            let change = change(node.text(), value, matches!(path.last(), Some(Segment::Index(_))));
            findings.extend(change.and_then(|change| finding(node, written, path, change)));
        }
        true
    });
}

/// The change, and the text that was meant as the value if that is plain.
fn change(text: &str, span: Span, is_element: bool) -> Option<(Change, Option<Span>)> {
    let (written, after) = (span.of(text), text.get(span.end()..)?);
    if written.contains(['"', '$']) {
        let lacks_comma =
            is_element && written.contains('\n') && !written.contains("\"\"\"") && !written.contains("${");
        return lacks_comma.then_some((Change::LinesJoined, None));
    }
    if written.contains('\n') {
        Some((Change::LinesJoined, None))
    } else if after.starts_with('#') || after.starts_with("//") {
        let tail = after.lines().next()?.trim_end();
        let is_one_word = !tail.contains([' ', '\t', ',', '}', ']']);
        Some((Change::CutAtComment, is_one_word.then(|| Span::new(span.start(), span.end() + tail.len()))))
    } else {
        written.contains([' ', '\t']).then_some((Change::SpacesDropped, Some(span)))
    }
}

fn finding(
    node: &BrokerNode,
    written: &Node,
    path: &[Segment],
    (change, meant): (Change, Option<Span>),
) -> Option<Finding> {
    let path: Vec<String> = path.iter().map(Segment::to_string).collect();
    holds_text(&path, node.boot.tables.builds).then_some(())?;
    let key = path.join(".");
    let setting = node.setting(&key, written.origin)?;
    let may_be_a_comment =
        change == Change::CutAtComment && (meant.is_none() || !secrecy::is_sensitive_name(path.last()?));
    let is_reprinted = node.operator().is_some_and(|operator| operator.is(releases::REPRINTS_CONFIG));
    let severity = if may_be_a_comment || is_reprinted { Severity::Warning } else { severity_for(&key) };
    let message = say!("EMQX does not read {} as it is written, and {}", setting.name(), effect(change));
    let help = match change {
        Change::LinesJoined => "put a comma between values, and give every key a `=`",
        _ => "put the whole value in double quotes",
    };
    let fix = meant.filter(|_| !may_be_a_comment).and_then(|span| {
        let splice = Edit::Splice(setting.place.field.clone(), span, hocon::quote(span.of(node.text()))?);
        Some(Fix::for_files("quoted the value", vec![splice]))
    });
    Some(setting.finding(severity, message, help).with_fix(fix))
}
