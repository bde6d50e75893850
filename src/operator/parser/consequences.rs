//! What comes of a text under one operator release.

use std::borrow::Cow;

use super::failure::{Cause, Failure, Stop};
use super::fault::{Fault, FaultKind, Faults, Stake};
use super::received::Receiver;
use super::tokens::Tokens;
use super::tree::Entry;
use super::usage::Printing;
use super::{Parsed, Usage, agreement, compare, lookups, parse};
use crate::hocon::{Document, Node, Options};
use crate::operator::{bind, releases};
use crate::report::{Fingerprint, Span};

#[derive(Debug, Default)]
pub(crate) struct Consequences {
    /// Why the operator gets no further with this text.
    pub failure: Option<Failure>,
    /// In the order of the text, one for each place.
    pub faults: Vec<Fault>,
    /// What the broker reads, if it boots from a print in which nothing went wrong. It awaits
    /// [`restore_agreed`](super::restore_agreed).
    pub received: Option<Node>,
    /// The model has no answer.
    pub is_unsure: bool,
}

impl Consequences {
    /// `meant` is what the broker would read from the text itself, with these options, if it could.
    pub(crate) fn of(text: &str, meant: Option<&Document>, usage: &Usage, options: Options) -> Self {
        let masked = if options.flux_variables { mask_flux_variables(text) } else { Cow::Borrowed(text) };
        let mut parsed = match read(&masked, usage) {
            Ok(parsed) => parsed,
            Err(Stop::Fails(failure)) => return Self { failure: Some(failure), ..Self::default() },
            Err(Stop::Unsure) => return Self { is_unsure: true, ..Self::default() },
        };
        let mut faults = Faults::new(text);
        if let Some(meant) = meant.filter(|_| !usage.prints_file() && !parsed.runaway_comments.is_empty()) {
            compare_ports(&meant.root, &parsed.root, usage, options, &mut faults);
        }
        (faults.stake, faults.unprinted_roots) = match usage.printing {
            Printing::Always => (Stake::File, &[][..]),
            Printing::HotUpdates(left_out) if meant.is_some() => (Stake::HotUpdate, left_out),
            _ => {
                return Self { faults: attribute(faults.found, &parsed.runaway_comments), ..Self::default() };
            }
        };
        if let Some(meant) = meant {
            agreement::drop_agreed(&mut parsed.root, &meant.root);
        }
        let received = Receiver { usage, options, faults: &mut faults }.node(parsed.root);
        if let Some(meant) = meant {
            compare::compare(&meant.root, Some(&received), &mut faults);
            for include in meant.includes.iter().filter(|_| usage.prints_file()) {
                faults.add(FaultKind::DroppedInclude, include.span, include.span);
            }
        }
        let faults = attribute(faults.found, &parsed.runaway_comments);
        let is_sound = usage.prints_file() && faults.is_empty() && received.as_object().is_some();
        Self { faults, received: is_sound.then_some(received), ..Self::default() }
    }
}

fn read<'t>(text: &'t str, usage: &Usage) -> Result<Parsed<'t>, Stop> {
    let parsed = parse(text, usage.library)?;
    let first = Tokens::new(text).current;
    if usage.operator.is(releases::REPRINTS_CONFIG) && matches!(first.text, "{" | "[") {
        return Err(Cause::RootBracket.at(first.span()).into());
    }
    lookups::look_up(&parsed.root, usage)?;
    Ok(parsed)
}

/// Flux will have put plain text there before the operator sees it.
fn mask_flux_variables(text: &str) -> Cow<'_, str> {
    let (mut masked, mut rest) = (String::new(), text);
    while let Some((before, variable)) = rest.split_once("${")
        && let Some((name, after)) = variable.split_once('}')
    {
        let plain = before.trim_end_matches('$');
        masked.extend([plain, &"x".repeat(before.len() - plain.len() + name.len() + "${}".len())]);
        rest = after;
    }
    Cow::Owned(masked + rest)
}

/// The binds that the operator takes from its own reading, even where the broker gets the text as it is.
fn compare_ports(meant: &Node, read: &Entry, usage: &Usage, options: Options, faults: &mut Faults) {
    if !usage.operator.is(releases::FROM_2_2) {
        return;
    }
    let mut check = |key: &str, default: i32| {
        let Some(ours) = meant.at(key) else { return };
        let theirs = match key.split('.').try_fold(read, Entry::get) {
            Some(entry) => {
                let faults = &mut Faults::new(faults.text);
                bind::port_of(Some(&Receiver { usage, options, faults }.node(entry.clone())))
            }
            None => Some(default),
        };
        if theirs.zip(bind::port_of(Some(ours))).is_some_and(|(theirs, ours)| theirs != ours) {
            let outer = faults.enter(key);
            compare::compare(ours, None, faults);
            faults.leave(outer);
        }
    };
    check("dashboard.listeners.http.bind", crate::operator::dashboard::DEFAULT_DASHBOARD_PORT);
    if usage.operator.is(releases::KNOWS_DASHBOARD_HTTPS) {
        check("dashboard.listeners.https.bind", 0);
    }
    for (kind, group) in
        read.get("listeners").filter(|_| usage.reads_listeners).into_iter().flat_map(Entry::fields)
    {
        group.fields().for_each(|(name, _)| check(&format!("listeners.{kind}.{name}.bind"), 0));
    }
}

/// Puts each lost setting down to its cause, and keeps one fault for each cause: the one with most at stake.
fn attribute(mut faults: Vec<Fault>, runaway_comments: &[Span]) -> Vec<Fault> {
    let has_numeric_segment = faults.iter().any(|fault| fault.kind == FaultKind::NumericSegment);
    for fault in faults.iter_mut().filter(|fault| fault.kind == FaultKind::Misread) {
        let before = runaway_comments.partition_point(|comment| comment.start() <= fault.span.start());
        if let Some(&comment) =
            runaway_comments[..before].last().filter(|last| fault.span.start() < last.end())
        {
            (fault.kind, fault.span) = (FaultKind::RunawayComment, comment);
            // Whichever setting follows it, the comment is what is wrong.
            fault.identity = Fingerprint::of(fault.kind);
        }
    }
    faults.retain(|fault| !(has_numeric_segment && fault.kind == FaultKind::Misread));
    let mut by_place = std::collections::BTreeMap::new();
    for fault in faults {
        by_place.entry(fault.span.start()).or_insert(fault);
    }
    by_place.into_values().collect()
}
