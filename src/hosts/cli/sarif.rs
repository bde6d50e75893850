//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;
use std::path::Path;

use serde_sarif::sarif::{
    self, ArtifactLocation, Invocation, Location, Message, MultiformatMessageString, Notification,
    PhysicalLocation, Region, ReportingDescriptor, ResultLevel, Run, Sarif, ToolComponent,
};

use super::anchors::Anchors;
use super::diagnostic::Diagnostic;
use super::notices::Notice;
use super::output::harmless;
use crate::report::Severity;
use crate::rules::{self, Rule};

/// Findings are results; inputs that could not be read are notifications of a failed run. Notices are notes.
pub(super) fn log<'d>(
    diagnostics: impl Iterator<Item = Diagnostic<'d>>,
    notices: impl Iterator<Item = Notice<'d>>,
    warning: Option<&str>,
    anchors: &Anchors,
) -> Sarif {
    let (mut results, mut notifications, mut used_rules) = (Vec::new(), Vec::new(), BTreeSet::new());
    for diagnostic in diagnostics {
        let message = message(&diagnostic.sentence());
        let locations = vec![location(diagnostic.file, diagnostic.position, anchors)];
        let Some(rule) = diagnostic.rule else {
            notifications
                .push(Notification::builder().level("error").message(message).locations(locations).build());
            continue;
        };
        let level =
            if diagnostic.severity == Severity::Error { ResultLevel::Error } else { ResultLevel::Warning };
        used_rules.insert(rule);
        results.push(
            sarif::Result::builder().rule_id(rule).level(level).message(message).locations(locations).build(),
        );
    }
    let driver = ToolComponent::builder()
        .name(env!("CARGO_PKG_NAME"))
        .version(env!("CARGO_PKG_VERSION"))
        .rules(used_rules.into_iter().filter_map(rules::named).map(descriptor).collect::<Vec<_>>())
        .build();
    let is_successful = notifications.is_empty();
    notifications.extend(notices.map(|Notice { file, sentence, .. }| {
        let note = Notification::builder().level("note").message(message(&sentence));
        note.locations(vec![location(file, None, anchors)]).build()
    }));
    notifications
        .extend(warning.map(|it| Notification::builder().level("warning").message(message(it)).build()));
    let invocation = Invocation::builder()
        .execution_successful(is_successful)
        .tool_execution_notifications(notifications)
        .build();
    let run = Run::builder()
        .tool(driver)
        .column_kind("unicodeCodePoints")
        .invocations(vec![invocation])
        .results(results)
        .build();
    Sarif::builder()
        .schema(sarif::SCHEMA_URL)
        .version(sarif::Version::V2_1_0.to_string())
        .runs(vec![run])
        .build()
}

fn message(sentence: &str) -> Message {
    // A viewer would turn `[text](address)` into a link.
    Message::from(&harmless(sentence).replace("](", "] ("))
}

fn descriptor(rule: &Rule) -> ReportingDescriptor {
    ReportingDescriptor::builder()
        .id(rule.name)
        .short_description(MultiformatMessageString::builder().text(rule.summary()).build())
        .help(MultiformatMessageString::builder().text(rule.summary()).markdown(rule.page()).build())
        .build()
}

fn location(file: &str, position: Option<(usize, usize)>, anchors: &Anchors) -> Location {
    // Code scanning refuses a result that has no address.
    let (file, position) = anchors.place(file, position).unwrap_or(("standard-input", position));
    let artifact = ArtifactLocation::builder().uri(uri(file)).build();
    let region =
        |(line, column)| Region::builder().start_line(line as i64).start_column(column as i64).build();
    let mut physical = PhysicalLocation::builder().artifact_location(artifact).build();
    physical.region = position.map(region);
    Location::builder().physical_location(physical).build()
}

fn uri(file: &str) -> String {
    let path = file.replace(std::path::MAIN_SEPARATOR, "/");
    let encode = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let encoded: String = path.bytes().map(encode).collect();
    if Path::new(file).is_absolute() {
        format!("file:///{}", encoded.trim_start_matches('/'))
    } else {
        encoded
    }
}
