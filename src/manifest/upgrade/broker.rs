//! What a preview tells of another EMQX release, beyond what the rules can show from a manifest.

use super::Preview;
use crate::broker::releases::{self, Upgrade, previews};
use crate::broker::{self, Broker, Builds};
use crate::deployment::Deployment;
use crate::report::{Certainty, Finding, Shown, say};

/// What holds for every cluster, or rests on what a manifest does not show.
const NOTES: [(Upgrade, &str); 8] = [
    (
        releases::LOSES_OLD_LIMITERS,
        "remove the limiter settings of EMQX 5.0 first, also those that were made in the dashboard",
    ),
    (
        releases::LOSES_ROUTING_SCHEMA,
        "a cluster that has only ever been rolled since 5.3 may still have the old routing table, which no manifest shows; if so, stop all nodes at once on 5.9 first",
    ),
    (
        previews::JOINS_EDITIONS,
        "from 5.9 there is one edition, whose built-in licence allows one node, and a blue-green roll-out makes two of one; set `license.key` in the same change, unless the cluster has a key stored, which an open source one never has",
    ),
    (
        releases::LOSES_DURABLE_SESSIONS,
        "durable sessions are lost in the step to 6, with their messages; if `durable_sessions.enable` is on, also in a zone, the vendor asks for a new cluster",
    ),
    (
        previews::GAINS_SECURITY_PROFILES,
        "`EMQX_SECURITY_PROFILE` starts to count, wherever it is set: a bad value stops the boot, and on 6.2 `hardened` hides the dashboard",
    ),
    (releases::REACHES_6_3, "change no bootstrap secret until all nodes run 6.3"),
    (
        releases::REACHES_6_3,
        "6.3 removes the ExProto gateway, the GCP device authenticator, JSON from the Prometheus API, and the stock ACL's rule for localhost",
    ),
    (previews::IS_ONLY_PLANNED, "the vendor's table lists the rolling upgrade to 6.3 as planned"),
];

/// Returns a finding if the step is beyond the tables.
pub(super) fn describe(old: &Deployment, new: &Deployment, preview: &mut Preview) -> Option<Finding> {
    let (from, to) = (&old.broker, &new.broker);
    let applies = |upgrade| broker::is_step(from, to, upgrade) == Certainty::Always;
    let is_forward = from.releases.is_some() && from.candidates().last < to.candidates().first;
    if to.candidates().last < from.candidates().first {
        preview.notes.push("a step to an older release is not among the supported paths".into());
    } else if is_forward {
        preview.stops = stops(from, to);
        preview.notes.extend(way(old, new, &preview.stops));
    } else if from.releases != to.releases {
        preview.notes.push("the image does not show an older release than the new one, so the step itself cannot be judged; give --broker-version, or a whole version in the tag".into());
    }
    let has_stop_on_5_9 = applies(releases::LOSES_ROUTING_TABLE);
    let notes = NOTES.iter().filter(|(upgrade, _)| applies(*upgrade));
    let notes = notes.filter(|(upgrade, _)| !(has_stop_on_5_9 && *upgrade == releases::LOSES_ROUTING_SCHEMA));
    preview.notes.extend(notes.map(|(_, note)| Shown::from(*note)));
    let parses_sql = releases::PARSES_SQL_TEMPLATES.into_iter().any(applies);
    if parses_sql && new.cores().config().is_some_and(|config| broker::sql_templates(config).next().is_some())
    {
        preview.notes.push("the SQL templates of MySQL, ClickHouse, TDengine and SQL Server are now parsed, and one that the parser does not know is refused".into());
    }
    if is_forward && may_be_an_older_build(old, new) {
        preview.notes.push(say!("release series are kept up side by side, so {} may be an older build than {}, and lack some of its keys", to, from));
    }
    if to.candidates().only().is_none() {
        preview
            .notes
            .push(say!("{} stands for several releases, and only what holds for all of them is told", to));
    }
    if from.releases.is_some() && from.is_in(releases::EMQX_4) == Certainty::Never {
        defaults(old, new, preview);
    }
    let is_unjudged =
        !is_forward && from.releases != to.releases && to.candidates().last >= from.candidates().first;
    let unjudged = (is_unjudged || from.is_in(releases::EMQX_4) == Certainty::Always).then(|| {
        let message = say!("the tables say nothing of a step from {}, so only its result was checked", from);
        Finding::warning(&old.image.field, message, "read the notes of this preview")
    });
    beyond_the_tables(new).or(unjudged)
}

fn stops(from: &Broker, to: &Broker) -> Vec<Shown> {
    let applies = |upgrade| broker::is_step(from, to, upgrade) == Certainty::Always;
    let mut stops: Vec<Shown> = Vec::new();
    if applies(releases::LOSES_ROUTING_TABLE) {
        stops.push("EMQX 5.9, by a rolling upgrade".into());
        stops.push(
            "EMQX 5.9 again, by stopping all nodes at once, without `broker.routing.storage_schema`".into(),
        );
    } else if applies(releases::SKIPS_5_8) {
        stops.push("EMQX 5.8, 5.9 or 5.10, by a rolling upgrade".into());
    }
    if applies(releases::REHASHES_API_KEYS) {
        stops.push("EMQX 6.3.1 or later, in place of 6.3.0".into());
    } else if !stops.is_empty() {
        stops.push(say!("{}, by a rolling upgrade", to));
    }
    stops
}

fn way(old: &Deployment, new: &Deployment, stops: &[Shown]) -> Vec<Shown> {
    let (from, to) = (&old.broker, &new.broker);
    let obstacles = [releases::LOSES_ROUTING_TABLE, releases::SKIPS_5_8, releases::LEAVES_QUEUES_CLOSED];
    let is_listed = [from, to].iter().all(|it| it.is_in(previews::HAS_RELEASE_NOTES) == Certainty::Always)
        && obstacles.into_iter().all(|step| broker::is_step(from, to, step) == Certainty::Never);
    let way = match stops {
        [] if from.is_in(releases::EMQX_4) == Certainty::Always => {
            "no upgrade leads from EMQX 4, so this needs a new cluster"
        }
        [] if is_listed => "the vendor supports this step as a rolling upgrade",
        [] => "it is not known whether this step can be rolled",
        _ => "there is no rolling upgrade straight to this release",
    };
    let config = "do not change the config in the same step, except for the licence, since the old nodes would get it too";
    vec![way.into(), config.into()]
}

/// A patch release can be younger than the first releases of the next series.
fn may_be_an_older_build(old: &Deployment, new: &Deployment) -> bool {
    let (from, to) = (old.broker.candidates().first, new.broker.candidates().last);
    let is_after_its_tables = !old.cores().node.boot.tables.know_every_name();
    previews::HAS_PARALLEL_SERIES.contains(from)
        && from.patch > 0
        && (from.major, from.minor) != (to.major, to.minor)
        && (is_after_its_tables || to < Builds::of_series(to).version())
}

fn defaults(old: &Deployment, new: &Deployment, preview: &mut Preview) {
    let [before, after] = [old, new].map(|it| it.cores().node.boot.tables.nearest());
    let reaches_6_3 = broker::is_step(&old.broker, &new.broker, releases::REACHES_6_3) == Certainty::Always;
    for boot in old.pods.iter().filter(|pods| pods.config().is_some()).map(|pods| &pods.node.boot) {
        let announced = reaches_6_3.then(|| broker::defaults_changed_in_6_3(boot));
        for change in
            broker::changed_defaults(boot, before, after).into_iter().chain(announced.into_iter().flatten())
        {
            if preview.defaults.iter().all(|known| known.key != change.key) {
                preview.defaults.push(change);
            }
        }
    }
    if [(old, before), (new, after)]
        .iter()
        .any(|(it, build)| it.broker.candidates().only() != Some(build.version()))
    {
        preview.notes.push(match before.version() == after.version() {
            true => say!("one table, that of EMQX {}, is the nearest to both releases, so it shows no change of a default", after.version()),
            false => say!("defaults were compared between the nearest tables, those of EMQX {} and {}", before.version(), after.version()),
        });
    }
}

fn beyond_the_tables(new: &Deployment) -> Option<Finding> {
    let (tables, release) = (new.cores().node.boot.tables, new.broker.candidates().last);
    if tables.know_every_name() {
        return None;
    }
    let notes = match previews::HAS_RELEASE_NOTES.last {
        last if release > last => say!(", and of the release notes only those up to {} were used", last),
        _ => "".into(),
    };
    let message = say!(
        "{} {} beyond the tables, so the config was checked against EMQX {} instead{}",
        new.broker,
        if new.broker.candidates().only().is_some() { "is" } else { "may be" },
        tables.nearest().version(),
        notes
    );
    Some(Finding::warning(
        &new.image.field,
        message,
        "read its release notes, and try it on a copy of the cluster",
    ))
}
