use crate::broker;
use crate::broker::releases::{self, Upgrade};
use crate::deployment::Deployment;
use crate::hocon::{Node, Segment};
use crate::report::{Certainty, Finding, say};
use crate::rules::volumes::enabling_switch;
use crate::rules::{Check, Rule};

rule! {
    /// This step from one EMQX release to another is known to stall or to lose data.
    ///
    /// | From | To | What happens |
    /// | --- | --- | --- |
    /// | 5.0 | 5.9 and later | The old limiter settings must be removed first |
    /// | 5.0 to 5.3 | 5.10 and later | There is no rolling upgrade, since the old routing table is gone |
    /// | before 5.10 | 5.10 and later | `broker.routing.storage_schema` must be removed |
    /// | 5.4 and 5.5 | 5.6 | The upgrade rolls, with limits that the vendor's table does not name |
    /// | 5.8.7 and later 5.8 | 5.9.0 and 5.10.0 | Those releases lack the headers of the OpenTelemetry exporter |
    /// | 5.4 to 5.7 | 6 | The vendor lists no such rolling upgrade |
    /// | 5 | 6 | Durable sessions, if they are on, are lost with their messages |
    /// | 6.1.0 | 6.2.0 | The new cores do not open the databases of the message queues, and the roll-out stalls |
    /// | before 6.3 | 6.3.0 | The old pods refuse the operator's API key, and the roll-out can stall |
    /// | before 6.3 | 6.3 and later | Several defaults change. This is reported until `mqtt.strict_mode` is written out |
    /// | before 6.3 | 6.3 and later | The ExProto gateway and the GCP device authenticator are removed |
    /// | earlier | 6.0.4 and later 6.0, 6.3 and later | An OpenTelemetry endpoint needs a scheme and a port |
    /// | earlier | 6.1.5 and later 6.1, 6.3.1 and later | SQL templates for MySQL, ClickHouse, TDengine and SQL Server may not have comments |
    ///
    /// These rest on release notes and on reports, so each is a warning. A row about a setting is reported only if the
    /// manifest has that setting. `check --upgrade-broker` also tells what no manifest shows, and which defaults change.
    /// A preview warns under this rule's name if its release is beyond the tables.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:6.2.2
    ///   config: {data: "license.key = evaluation, mqtt.strict_mode = false"}
    /// ---
    /// spec:
    ///   image: emqx/emqx:6.3.0
    ///   config: {data: "license.key = evaluation, mqtt.strict_mode = false"}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:6.2.2
    ///   config: {data: "license.key = evaluation, mqtt.strict_mode = false"}
    /// ---
    /// spec:
    ///   image: emqx/emqx:6.3.1
    ///   config: {data: "license.key = evaluation, mqtt.strict_mode = false"}
    /// ```
    Rule::new("upgrade-hazard", Check::Upgrade(check))
}

struct Hazard {
    steps: &'static [Upgrade],
    needs: Need,
    outcome: &'static str,
    help: &'static str,
}

/// What a deployment must have for the step to stumble.
enum Need {
    Nothing,
    Operator,
    Setting(fn(&Node) -> bool),
    /// A setting before the update. What it has stored is lost even if the update turns it off.
    Stored(fn(&Node) -> bool),
    /// This key is left to its default. The mend is then in the config, and not in the image.
    Default(&'static str),
}

const HAZARDS: [Hazard; 14] = [
    Hazard {
        steps: &[releases::LOSES_OLD_LIMITERS],
        needs: Need::Setting(has_limiter),
        outcome: "the old `limiter` settings are in the way",
        help: "remove them first",
    },
    Hazard {
        steps: &[releases::LOSES_ROUTING_TABLE],
        needs: Need::Nothing,
        outcome: "old and new nodes cannot run together",
        help: "upgrade to 5.9 first, and then stop all nodes at once",
    },
    Hazard {
        steps: &[releases::LOSES_ROUTING_SCHEMA],
        needs: Need::Setting(|config| config.at("broker.routing.storage_schema").is_some()),
        outcome: "`broker.routing.storage_schema` must go",
        help: "remove it on 5.9, and then stop all nodes at once",
    },
    Hazard {
        steps: &[releases::ROLLS_WITH_LIMITS],
        needs: Need::Nothing,
        outcome: "the rolling upgrade has limits",
        help: "read the release notes",
    },
    Hazard {
        steps: &[releases::SKIPS_5_8],
        needs: Need::Nothing,
        outcome: "no rolling upgrade is supported",
        help: "upgrade to 5.8, 5.9 or 5.10 first",
    },
    Hazard {
        steps: &releases::LOSES_TELEMETRY_HEADERS,
        needs: Need::Setting(|config| config.at("opentelemetry.exporter.headers").is_some()),
        outcome: "the OpenTelemetry `headers` are not known",
        help: "go to 5.9.1 or 5.10.1, or drop them",
    },
    Hazard {
        steps: &[releases::LOSES_DURABLE_SESSIONS],
        needs: Need::Stored(|config| enabling_switch(config).is_some()),
        outcome: "what `durable_sessions` has stored is lost",
        help: "plan for clients to start new sessions, or make a new cluster",
    },
    Hazard {
        steps: &[releases::LEAVES_QUEUES_CLOSED],
        needs: Need::Nothing,
        outcome: "the new cores do not open the databases of the message queues, and the roll-out stalls",
        help: "choose a later patch release",
    },
    Hazard {
        steps: &[releases::REHASHES_API_KEYS],
        needs: Need::Operator,
        outcome: "the old pods refuse the operator's API key, and the roll-out can stall",
        help: "upgrade to 6.3.1 or later instead",
    },
    Hazard {
        steps: &[releases::REACHES_6_3],
        needs: Need::Default("mqtt.strict_mode"),
        outcome: "defaults change, and `mqtt.strict_mode` turns on",
        help: "write out those to keep; `emqx-policy check --upgrade-broker` lists them",
    },
    Hazard {
        steps: &[releases::REACHES_6_3],
        needs: Need::Setting(|config| config.at("gateway.exproto").is_some()),
        outcome: "the ExProto gateway is removed",
        help: "remove it first",
    },
    Hazard {
        steps: &[releases::REACHES_6_3],
        needs: Need::Setting(has_gcp_authenticator),
        outcome: "the `gcp_device` authenticator is removed",
        help: "remove it first",
    },
    Hazard {
        steps: &releases::CHECKS_TELEMETRY_ENDPOINT,
        needs: Need::Setting(has_short_endpoint),
        outcome: "the OpenTelemetry `endpoint` needs a scheme and a port",
        help: "write both",
    },
    Hazard {
        steps: &releases::PARSES_SQL_TEMPLATES,
        needs: Need::Setting(|config| broker::sql_templates(config).any(has_comment)),
        outcome: "an action's SQL template may not have a comment",
        help: "remove it first",
    },
];

fn check(old: &Deployment, new: &Deployment, findings: &mut Vec<Finding>) {
    for Hazard { steps, needs, outcome, help } in &HAZARDS {
        let is_step = |&step: &Upgrade| broker::is_step(&old.broker, &new.broker, step) == Certainty::Always;
        let is_met = || match *needs {
            Need::Nothing => true,
            Need::Operator => new.cores().node.operator().is_some(),
            Need::Setting(is_in) => new.cores().config().is_some_and(is_in),
            Need::Default(key) => new.cores().config().is_some_and(|config| config.at(key).is_none()),
            Need::Stored(is_in) => old.cores().config().is_some_and(is_in),
        };
        if steps.iter().any(is_step) && is_met() {
            let message = say!("in an upgrade from {} to {}, {}", old.broker, new.broker, outcome);
            let field = if let Need::Default(_) = needs { &new.config.field } else { &new.image.field };
            findings.push(Finding::warning(field, message, *help).about_fault(outcome));
        }
    }
}

fn has_limiter(config: &Node) -> bool {
    let mut is_found = false;
    config.walk(&mut |path, _, node| {
        is_found |= node.get("limiter").is_some();
        matches!(path[0], Segment::Key("listeners"))
    });
    is_found || config.get("limiter").is_some()
}

fn has_gcp_authenticator(config: &Node) -> bool {
    let mut is_found = false;
    config.walk(&mut |_, _, node| {
        is_found |= node.get("mechanism").and_then(Node::as_str) == Some("gcp_device");
        true
    });
    is_found
}

fn has_short_endpoint(config: &Node) -> bool {
    let Some(url) = config.at("opentelemetry.exporter.endpoint").and_then(Node::as_str) else { return false };
    let mut parts = url.split('/');
    let has_scheme = parts.next().is_some_and(|scheme| scheme.ends_with(':'));
    let port = parts.nth(1).and_then(|authority| authority.rsplit_once(':'));
    !has_scheme || port.is_none_or(|(_, port)| port.parse::<u16>().is_err())
}

fn has_comment(sql: &str) -> bool {
    // Every second piece is inside a string.
    let mut code = sql.split('\'').step_by(2);
    code.any(|code| code.as_bytes().windows(2).any(|pair| matches!(pair, b"--" | b"/*" | b"# ")))
}
