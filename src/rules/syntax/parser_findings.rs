//! What the rules about the operator's parser share: the words for each cause, severities and fixes.

use crate::broker::Config;
use crate::deployment::Cluster;
use crate::hocon::{Node, Value};
use crate::operator::parser::{self, Cause, Failure, Fault, FaultKind, Stake};
use crate::report::{About, Edit, Finding, Fingerprint, Fix, Severity, Shown, Span, say};

pub(super) const USE_SLASHES: &str = "start the comment with `//` instead of `#`";
pub(super) const WRITE_WHOLE_ARRAY: &str =
    "write the whole array, or give the key a name that starts with a letter";

/// What the parser fails on, and what to write instead.
fn describe(cause: Cause) -> (&'static str, &'static str) {
    match cause {
        Cause::NumericSegment => ("a key with a segment that starts with a digit", WRITE_WHOLE_ARRAY),
        Cause::CommentInArray => ("this `#` comment in an array", USE_SLASHES),
        Cause::RunawayComment => ("what is left after this `#` comment swallows a bracket", USE_SLASHES),
        Cause::Leftover => (
            "what follows a value on this line",
            "put the value in double quotes, and a comma between two values",
        ),
        Cause::BadKey => ("this key", "write `key = value`, with a key that starts with a letter"),
        Cause::BadValue => ("this value", "put the value in double quotes"),
        Cause::Unbalanced => {
            ("this bracket", "pair every bracket, and put each closing one on a line of its own")
        }
        Cause::Include => (
            "this `include`, whose file it seeks on its own disk",
            "write `include \"path\"`, without `required`",
        ),
        Cause::RootBracket => {
            ("outer braces after the defaults that it puts first", "remove the outer braces")
        }
        Cause::Unresolved => (
            "a substitution that names no key of the text itself",
            "write the value out: it sees no included file",
        ),
        Cause::EndlessSubstitution => ("a `${` that is never closed", "add the missing `}`"),
        Cause::EndlessArray => ("an array that is never closed", "add the missing `]`"),
        Cause::NotAnObject => (
            "a value where it expects a block",
            "write a block here, as in `listeners.tcp.default { bind = 1883 }`, or remove the key",
        ),
        Cause::Nil => ("an optional substitution that names no key", WRITE_THE_VALUE),
        Cause::Unreadable => {
            ("a gateway that it prints and cannot read back", "put the gateway's values in double quotes")
        }
    }
}

pub(super) const WRITE_THE_VALUE: &str = "write the value out, or set the key through an `EMQX_*` variable";

/// `fails` says how, as in "cannot parse", and `outcome` what follows.
pub(super) fn of_failure(
    cluster: &Cluster,
    failure: Failure,
    fails: &'static str,
    outcome: &'static str,
) -> Finding {
    let (config, Failure { cause, span }) = (cluster.config(), failure);
    let (what, mut help) = describe(cause);
    if let (Some(broker_help), parser::Harm::Rejects) = (cluster.delivery.broker_help, cause.harm())
        && cause != Cause::Unresolved
    {
        help = broker_help;
    }
    let is_comment = matches!(cause, Cause::CommentInArray | Cause::RunawayComment);
    let setting =
        cluster.delivery.as_written().filter(|_| !is_comment).and_then(|root| setting_at(root, span.start()));
    let fix = match (cause, &setting) {
        _ if is_comment => Some(slashes(config, span)),
        (Cause::Leftover | Cause::BadValue, Some((_, node))) => {
            node.value_span().and_then(|value| quotes(config, value))
        }
        _ => None,
    };
    let key = setting.and_then(|(key, _)| config.stray_key(&key, Some(span)));
    let place = key.as_ref().map(|key| say!(" at `{}`", key)).unwrap_or_default();
    let message = say!("{} {} {}{}, {}", cluster.operator, fails, what, place, outcome);
    let about = match cause {
        // These depend on the rest of the text.
        Cause::Unresolved | Cause::Nil => {
            About::Fault(Fingerprint::of(span.of(config.text().unwrap_or_default())))
        }
        _ => config.syntax_error(what, span),
    };
    Finding::error(&config.field, message, help)
        .with_span(span)
        .with_shown_key(key)
        .about(about)
        .with_fix(fix)
}

/// The innermost setting whose key or value is written at an offset, and its path.
fn setting_at(node: &Node, offset: usize) -> Option<(String, &Node)> {
    node.children().find_map(|(key, child)| {
        // The dot before a segment counts as part of it.
        let is_in_key =
            child.key_span().is_some_and(|span| (span.start()..=span.end()).contains(&(offset + 1)));
        let is_in_value = child.value_span().is_some_and(|span| span.range().contains(&offset));
        match setting_at(child, offset) {
            Some((inner, found)) => Some((format!("{key}.{inner}"), found)),
            None => (is_in_key || is_in_value && !matches!(child.value, Value::Object(_)))
                .then(|| (key.to_string(), child)),
        }
    })
}

/// The setting, as a message names it.
pub(super) fn name(fault: &Fault) -> Shown {
    fault.key.as_ref().map_or("a setting".into(), |key| say!("`{}`", key))
}

pub(super) fn of_fault(cluster: &Cluster, fault: &Fault, message: Shown, help: &'static str) -> Finding {
    // The file is sound, and what is lost from one update may be in force already. Only an unusable print is proven.
    let breaks_this_update = || {
        !matches!(fault.kind, FaultKind::ChangedValue | FaultKind::RunawayComment | FaultKind::Misread)
            && cluster.is_update_lost_to(fault)
    };
    let is_proven = fault.stake != Stake::HotUpdate || breaks_this_update();
    let severity = if is_proven { Severity::Error } else { Severity::Warning };
    let finding = Finding::new(severity, &cluster.config().field, message, help).with_span(fault.span);
    finding.with_shown_key(fault.key.clone()).about(About::Fault(fault.identity))
}

pub(super) fn quotes(config: &Config, value: Span) -> Option<Fix> {
    let (written, after) = (value.of(config.text()?), config.text()?.get(value.end()..)?);
    // The broker reads less of such a value than was meant. Quotes round that part would hide the loss for good.
    let is_cut = after.starts_with('#') || after.starts_with("//") || written.contains(char::is_whitespace);
    if is_cut && !written.contains('"') {
        return None;
    }
    let quoted = parser::safely_quoted(written, config.options.dialect)?;
    Some(Fix::for_files(
        "put the value in double quotes",
        vec![Edit::Splice(config.field.clone(), value, quoted)],
    ))
}

/// Turns the `#` that starts a span into `//`, and likewise each one that starts a later line of it.
pub(super) fn slashes(config: &Config, comment: Span) -> Fix {
    let (mut edits, mut at) = (Vec::new(), comment.start());
    for line in comment.of(config.text().unwrap_or_default()).split_inclusive('\n') {
        let content = line.trim_ascii_start();
        if content.starts_with('#') {
            let hash = at + line.len() - content.len();
            edits.push(Edit::Splice(config.field.clone(), Span::new(hash, hash + 1), "//".into()));
        }
        at += line.len();
    }
    Fix::for_files("started the comment with `//`", edits)
}

/// The finding for a value whose print is at fault, with the quotes that would keep it whole.
pub(super) fn of_printed_value(cluster: &Cluster, fault: &Fault, message: Shown) -> Finding {
    // The broker does arithmetic on these two before it reads strings as numbers.
    let refuses_quotes =
        |key: &str| ["keepalive_multiplier", "keepalive_backoff"].iter().any(|it| key.ends_with(it));
    let fix =
        quotes(cluster.config(), fault.span).filter(|_| !fault.key.as_deref().is_some_and(refuses_quotes));
    let help = match fix {
        Some(_) => "put the value in plain double quotes, on one line",
        None => "set it through an `EMQX_*` variable, which the operator leaves alone",
    };
    of_fault(cluster, fault, message, help).with_fix(fix)
}
