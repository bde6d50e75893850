//! What an upgrade of the operator or the broker would newly break, and what else it would change.

mod broker;
mod image;
mod operator;
mod ports;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use super::Checker;
use crate::admission::{Neighbourhood, Verdict};
use crate::broker::DefaultChange;
use crate::deployment::{Cluster, Deployment, Reuse, Workload};
use crate::kubernetes::{Context, Controller, Reading};
use crate::report::{Finding, Fingerprint, Shown, say};
use crate::resource::Resource;
use crate::rules::fields::UNSERVED_API_VERSION;
use crate::settings::{Level, Releases, Settings, Version};
use image::Retagged;
use operator::Migration;
use ports::PortChange;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Upgrade {
    operator: Option<Version>,
    broker: Option<Releases>,
}

/// What an upgrade changes for one resource, beside its findings.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Preview {
    /// Such as "from EMQX 5.8.9 to EMQX 6.0.3".
    pub title: Shown,
    /// The releases to go through, in order, if there is no rolling upgrade straight to the last.
    pub stops: Vec<Shown>,
    pub notes: Vec<Shown>,
    pub defaults: Vec<DefaultChange>,
    pub ports: Vec<PortChange>,
}

/// Takes an object, the stored one and settings.
type Judge<'j> = &'j dyn Fn(Value, Option<&Value>, &Settings) -> Verdict;

/// A resource, and the settings that say which releases run it.
#[derive(Clone, Copy)]
struct Revision<'r> {
    object: &'r Value,
    settings: &'r Settings,
}

/// The model of a revision.
#[derive(Clone, Copy)]
struct Picture<'p> {
    deployment: &'p Deployment<'p>,
    /// `None` if no operator makes it.
    cluster: Option<&'p Cluster<'p>>,
}

/// The rule under whose name a preview says that it could not check a release.
const BEYOND_THE_TABLES: &str = "upgrade-hazard";

impl Upgrade {
    /// `None` if nothing is upgraded.
    pub(crate) fn to(operator: Option<Version>, broker: Option<Releases>) -> Option<Self> {
        (operator.is_some() || broker.is_some()).then_some(Self { operator, broker })
    }

    pub(super) fn operator(&self) -> Option<Version> {
        self.operator
    }

    /// The findings that the upgrade adds or makes graver, and for a resource that runs a broker the rest.
    pub(super) fn preview(
        &self,
        checker: &Checker,
        object: &Value,
        neighbours: Option<&Neighbourhood>,
        judge: Judge,
    ) -> (Vec<Finding>, Option<Preview>) {
        // Nothing admits a stored resource again when the operator is upgraded, so no default reaches it.
        let current = Settings { mutate: false, ..checker.settings.clone() };
        let upgraded =
            Settings { operator_version: self.operator.or(current.operator_version), ..current.clone() };
        let before = judge(object.clone(), None, &current).findings;
        let mut findings = newly_graver(judge(object.clone(), None, &upgraded).findings, &before);
        let migration =
            self.operator.and_then(|release| Migration::of(checker, object, release, &upgraded, judge));

        // Rules judge an API version that is not served under a release that does serve it, which nobody asked about.
        let is_unserved = findings.iter().any(|finding| finding.rule == UNSERVED_API_VERSION);
        findings.retain(|finding| !is_unserved || finding.rule == UNSERVED_API_VERSION);
        migration.iter().for_each(|migration| migration.point_to(&mut findings));
        let is_migrated = is_unserved && migration.is_some();
        let start = Revision { object, settings: &current };
        let middle = match &migration {
            Some(migration) if is_migrated => Revision { object: &migration.object, settings: &upgraded },
            _ if is_unserved => start,
            _ => Revision { object, settings: &upgraded },
        };

        let retagged = self.broker.and_then(|releases| Retagged::of(middle, releases));
        if let Some(Retagged { old, new, settings }) = &retagged {
            let mut after = judge(new.clone(), Some(old), settings).findings;
            // A new image is an update, whose ratchet would excuse what the operator's upgrade has just broken.
            let unratcheted = by_address(&findings);
            for finding in &mut after {
                let graver = unratcheted.get(&finding.address()).filter(|it| it.severity > finding.severity);
                graver.into_iter().for_each(|&graver| *finding = graver.clone());
                // A place in the migrated text is none in the file.
                finding.span.take_if(|_| is_migrated && finding.in_neighbour.is_none());
            }
            if is_unserved {
                findings.extend(newly_graver(
                    after,
                    &judge(middle.object.clone(), None, middle.settings).findings,
                ));
            } else {
                findings = newly_graver(after, &before);
                migration.iter().for_each(|migration| migration.point_to(&mut findings));
            }
        }

        let end = retagged.as_ref().map_or(middle, |it| Revision { object: &it.new, settings: &it.settings });
        let describe = |old: Picture, new: Picture| {
            let (mut preview, mut unchecked) = (Preview::default(), Vec::new());
            let mut titles = Vec::new();
            if let Some((release, (old, new))) = self.operator.zip(old.cluster.zip(new.cluster)) {
                titles.push(say!("to operator {}", release));
                unchecked.extend(operator::beyond_the_tables(release));
                migration.iter().for_each(|it| it.describe(is_migrated, &before, &findings, &mut preview));
                operator::describe(old, new, &mut preview);
            }
            if retagged.is_some() {
                titles.push(say!("from {} to {}", old.deployment.broker, new.deployment.broker));
                unchecked.extend(broker::describe(old.deployment, new.deployment, &mut preview));
            }
            preview.ports = ports::changes(old, new);
            (!titles.is_empty())
                .then(|| (Preview { title: Shown::listed(titles, "and"), ..preview }, unchecked))
        };
        let described = neighbours.and_then(|neighbours| {
            let (reading, context) =
                (checker.reading(), neighbours.variants.first().map_or(Context::NONE, |it| &it.context));
            start.look(reading, context, |old| end.look(reading, context, |new| describe(old, new)))??
        });
        let (preview, unchecked) = described.unzip();
        let is_told = current.level(BEYOND_THE_TABLES) != Some(Level::Off);
        findings.extend(
            unchecked.into_iter().flatten().filter(|_| is_told).map(|it| it.of_rule(BEYOND_THE_TABLES)),
        );
        (findings, preview)
    }
}

impl Revision<'_> {
    /// `None` if it runs no broker.
    fn look<T>(self, reading: Reading, context: &Context, look: impl FnOnce(Picture) -> T) -> Option<T> {
        if let Some(controller) = Controller::of(self.object, reading) {
            let workload = Workload::new(controller, None, self.settings, context)?;
            return Some(look(Picture { deployment: &workload.deployment, cluster: None }));
        }
        let emqx = Resource::of(self.object, reading)?.emqx()?;
        let cluster = Cluster::new(emqx, None, self.settings, context, &Reuse::default());
        Some(look(Picture { deployment: &cluster.deployment, cluster: Some(&cluster) }))
    }
}

fn by_address(findings: &[Finding]) -> BTreeMap<Fingerprint, &Finding> {
    findings.iter().map(|finding| (finding.address(), finding)).collect()
}

fn newly_graver(mut after: Vec<Finding>, before: &[Finding]) -> Vec<Finding> {
    let before = by_address(before);
    after.retain(|finding| before.get(&finding.address()).is_none_or(|old| old.severity < finding.severity));
    after
}

fn rules_of(findings: &[Finding]) -> BTreeSet<&'static str> {
    findings.iter().map(|finding| finding.rule).collect()
}
