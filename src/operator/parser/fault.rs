//! What goes wrong with a text that the operator's parser accepts.

use crate::report::{Fingerprint, Shown, Span};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Fault {
    pub kind: FaultKind,
    pub stake: Stake,
    /// The setting, unless its name could be the tail of a password.
    pub key: Option<Shown>,
    /// What is wrong and with which setting, wherever that stands.
    pub identity: Fingerprint,
    pub span: Span,
    /// The group of listeners that the operator passes over because of it.
    pub lost_transport: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum FaultKind {
    /// The value is printed as something that the broker cannot read.
    UnreadableValue,
    /// The value is printed as something that the broker reads as another value.
    ChangedValue,
    /// The broker reads the printed value, but the operator's own parser does not.
    NotReadBack,
    /// The operator reads its print of a listener, but not its print of that, and passes over the whole transport.
    LosesListeners,
    /// The operator cannot read its own print, and goes on without looking at the error.
    PanicsOnPrint,
    /// An optional substitution without a target, on printing which the operator panics.
    Unprintable,
    /// The key needs its quotes, and is printed without them.
    UnreadableKey,
    /// `a.1` is read as a stray word and the key `.1`.
    NumericSegment,
    /// A `#` comment takes the setting with it. The span runs from the `#` to where reading goes on.
    RunawayComment,
    /// The setting is lost or read as something else, for any other reason.
    Misread,
    /// The file is looked for on the operator's disk, and the line is not printed.
    DroppedInclude,
}

/// What the operator makes from the part that it got wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stake {
    /// The file that pods boot from.
    File,
    /// The ports of Services and containers.
    Ports,
    /// What it sends to running brokers when the config changes.
    HotUpdate,
}

/// Gathers faults during a walk through a tree.
pub(super) struct Faults<'t> {
    pub text: &'t str,
    pub stake: Stake,
    /// Roots that are left out of the print, so that nothing can go wrong with them.
    pub unprinted_roots: &'static [&'static str],
    pub found: Vec<Fault>,
    /// The dotted path of the node in hand, with a dot before each segment.
    path: String,
}

impl<'t> Faults<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, stake: Stake::Ports, unprinted_roots: &[], found: Vec::new(), path: String::new() }
    }

    /// Returns what to pass to `leave`.
    pub fn enter(&mut self, segment: &str) -> usize {
        let outer = self.path.len();
        self.path.extend([".", segment]);
        outer
    }

    pub fn leave(&mut self, outer: usize) {
        self.path.truncate(outer);
    }

    /// The root that the node in hand lies under.
    pub fn root(&self) -> Option<&str> {
        self.shown_path().split('.').next().filter(|_| !self.path.is_empty())
    }

    pub fn add(&mut self, kind: FaultKind, key: Span, span: Span) {
        if self.root().is_some_and(|root| self.unprinted_roots.contains(&root)) {
            return;
        }
        let identity = Fingerprint::of(kind).below(self.shown_path());
        let key = Shown::stray_key(self.shown_path(), self.text, Some(key)).filter(|_| !self.path.is_empty());
        let transport = self.shown_path().split('.').nth(1).filter(|_| kind == FaultKind::LosesListeners);
        let lost_transport = transport.map(str::to_owned);
        self.found.push(Fault { kind, stake: self.stake, key, identity, span, lost_transport });
    }

    /// No more of the path than a message has room for, since it is read again for every value below it.
    fn shown_path(&self) -> &str {
        self.path.get(1..self.path.floor_char_boundary(1024)).unwrap_or_default()
    }
}
