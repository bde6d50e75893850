//! What makes a finding the same one in another revision of a resource: what is wrong, and never where it stands.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Field, Finding};

/// Stands for some words in a comparison. It is small however long they are, and cannot be printed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    pub(crate) fn of(value: impl Hash) -> Self {
        Self::default().and(value)
    }

    pub(crate) fn and(self, value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        (self.0, value).hash(&mut hasher);
        Self(hasher.finish())
    }

    /// Both, in either order.
    pub(crate) fn beside(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    /// Goes down a dotted path of the config, leaving out positions in arrays.
    pub(crate) fn below(self, dotted: &str) -> Self {
        let names = dotted.split('.').filter(|step| !step.bytes().all(|byte| byte.is_ascii_digit()));
        names.fold(self, Self::and)
    }
}

/// What a finding is about.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum About {
    /// Its field and its key.
    #[default]
    Field,
    /// One of several faults that its field can have.
    Fault(Fingerprint),
    /// A setting of the broker, by its dotted path and by what the array elements on that path are.
    Setting { path: Box<str>, meaning: Fingerprint },
    /// A mistake at which a parser stops, by its kind and the setting that it is in.
    Syntax(Fingerprint),
    /// Faults that no one field holds, such as a port that two listeners share. The field is only where to look.
    Faults(Vec<Fingerprint>),
}

/// One fault. A finding has one for each fault that it tells of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Identity {
    rule: &'static str,
    fault: Fingerprint,
}

impl Finding {
    pub(crate) fn identities(&self) -> Vec<Identity> {
        let identity = |fault| Identity { rule: self.rule, fault };
        let in_field = |field: &Field, fault: Fingerprint| vec![identity(field.fingerprint().and(fault))];
        match &self.about {
            About::Field => {
                in_field(&self.field, Fingerprint::default().below(self.key.as_deref().unwrap_or("")))
            }
            About::Fault(fault) | About::Syntax(fault) => in_field(&self.field, *fault),
            // A variable's name holds positions too, so the list stands for it.
            About::Setting { meaning, .. } => in_field(self.field.list().unwrap_or(&self.field), *meaning),
            About::Faults(faults) => faults.iter().copied().map(identity).collect(),
        }
    }

    pub(crate) fn is_syntax_error(&self) -> bool {
        matches!(self.about, About::Syntax(_))
    }

    /// Tells findings apart within one revision, where positions do not move.
    pub(crate) fn address(&self) -> Fingerprint {
        let path = if let About::Setting { path, .. } = &self.about { Some(path) } else { None };
        Fingerprint::of((self.identities(), self.field.positions(), &self.key, path))
    }
}

/// How many times some findings have each fault, since a second fault of one kind is not the first.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tally(BTreeMap<Identity, usize>);

impl Tally {
    pub(crate) fn of<'f>(findings: impl IntoIterator<Item = &'f Finding>) -> Self {
        let mut tally = Self::default();
        for identity in findings.into_iter().flat_map(Finding::identities) {
            *tally.0.entry(identity).or_default() += 1;
        }
        tally
    }

    /// Adds another view of the same resource: a fault that both show counts once.
    pub(crate) fn merge(&mut self, other: Self) {
        for (identity, count) in other.0 {
            let own = self.0.entry(identity).or_default();
            *own = count.max(*own);
        }
    }

    pub(crate) fn has(&self, finding: &Finding) -> bool {
        finding.identities().iter().all(|identity| self.0.get(identity).is_some_and(|&count| count > 0))
    }

    /// Uses up the faults of a finding, if they are all here.
    pub(crate) fn take(&mut self, finding: &Finding) -> bool {
        let has = self.has(finding);
        for identity in finding.identities().into_iter().filter(|_| has) {
            self.0.entry(identity).and_modify(|count| *count = count.saturating_sub(1));
        }
        has
    }
}
