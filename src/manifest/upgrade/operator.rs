//! What a preview tells of another operator release.

use serde_json::Value;

use super::{Judge, Preview, rules_of};
use crate::deployment::Cluster;
use crate::manifest::Checker;
use crate::manifest::migrate::Outcome;
use crate::operator::{Operator, releases};
use crate::report::{Field, Finding, Severity, Shown, say};
use crate::resource::{ApiVersion, Resource, Role};
use crate::rules::fields::UNSERVED_API_VERSION;
use crate::settings::{Settings, Version};

/// What `migrate` would make of a resource for a release that has a later API version.
pub(super) struct Migration {
    to: ApiVersion,
    pub object: Value,
    outcome: Outcome,
    /// Those of the result, under that release.
    findings: Vec<Finding>,
}

impl Migration {
    pub(super) fn of(
        checker: &Checker,
        object: &Value,
        release: Version,
        upgraded: &Settings,
        judge: Judge,
    ) -> Option<Self> {
        let from = Resource::of(object, checker.reading())?.emqx()?.api;
        let to = Operator::newest_api(release).filter(|&to| from < to)?;
        let (object, outcome) = checker.migrated(object, to)?;
        Some(Self { to, findings: judge(object.clone(), None, upgraded).findings, object, outcome })
    }

    fn command(&self) -> Shown {
        say!("`emqx-policy migrate --to {}`", self.to)
    }

    /// Adds to the help of each finding that the result no longer has.
    pub(super) fn point_to(&self, findings: &mut [Finding]) {
        let (left, pointer) = (rules_of(&self.findings), say!("; {} mends this", self.command()));
        let is_mended = |it: &&mut Finding| it.rule != UNSERVED_API_VERSION && !left.contains(it.rule);
        // The rules about changes have nothing to say of a new resource, mended or not.
        let is_lasting =
            |it: &&mut Finding| crate::rules::named(it.rule).is_some_and(|rule| !rule.is_about_a_change());
        for finding in findings.iter_mut().filter(is_mended).filter(is_lasting) {
            if !finding.help.ends_with(&*pointer) {
                finding.help += &pointer;
            }
        }
    }

    /// `before` and `told` are the findings that the user knows of.
    pub(super) fn describe(
        &self,
        is_needed: bool,
        before: &[Finding],
        told: &[Finding],
        preview: &mut Preview,
    ) {
        if !is_needed {
            return preview.notes.push(say!(
                "the API version is still served, but deprecated; {} moves on from it",
                self.command()
            ));
        }
        preview.notes.push(say!("what follows is for the resource as {} writes it", self.command()));
        if self.to == ApiVersion::V3beta1 {
            preview.notes.push("operator 3.0 means a new cluster: it converts no resource and adopts no pod, so sessions, queued messages and durable storage are lost".into());
        }
        let losses = self.outcome.losses.iter();
        preview.notes.extend(losses.map(|loss| say!("not carried over: {}: {}", loss.field, loss.message)));
        let (before, told) = (rules_of(before), rules_of(told));
        let errors = self.findings.iter().filter(|it| it.severity == Severity::Error);
        for error in errors.filter(|it| !before.contains(it.rule) && !told.contains(it.rule)) {
            preview.notes.push(say!("the result would be denied by `{}`, at {}", error.rule, error.field));
        }
    }
}

pub(super) fn describe(old: &Cluster, new: &Cluster, preview: &mut Preview) {
    for role in Role::BOTH {
        let count =
            |cluster: &Cluster| cluster.deployment.pods_of(role).map_or(Some(0), |pods| pods.replicas);
        if let Some((was, is)) = count(old).zip(count(new)).filter(|(was, is)| was != is) {
            preview.notes.push(say!(
                "created anew, the resource would have {} and not {} as its number of {} pods; write out `replicas`",
                is,
                was,
                role
            ));
        }
    }
    if old.operator.is(releases::SERIES_2_2) && new.operator.is(releases::SERIES_2_3) {
        preview.notes.extend([
            "the pod template differs, so every cluster rolls out blue-green at once, which one node on the built-in licence cannot do".into(),
            "the config becomes the broker's lowest layer, so after a restart what was changed in the dashboard beats it".into(),
        ]);
    }
}

pub(super) fn beyond_the_tables(release: Version) -> Option<Finding> {
    let known = Operator::newest_known(release).filter(|&known| known != release)?;
    let message = say!(
        "operator {} is beyond the tables, so the resource was checked as for operator {} instead",
        release,
        known
    );
    Some(Finding::warning(
        &Field::at("apiVersion"),
        message,
        "read the release notes of everything after that",
    ))
}
