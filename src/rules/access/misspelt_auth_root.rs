use crate::broker::{Builds, Fault, FaultKind, builds_with};
use crate::deployment::BrokerNode;
use crate::report::{Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// A root that is plainly meant as `authentication` or `authorization` is ignored.
    ///
    /// The broker drops an unknown root with only a line in its log. Without an authenticator it lets every
    /// client in, and without its sources it applies the default rules. This covers typos, another case,
    /// `authn` and `authz`, and the `emqx_` prefix that belongs on variables.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       emqx_authentication = [{mechanism = password_based, backend = built_in_database}]
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       authentication = [{mechanism = password_based, backend = built_in_database}]
    /// ```
    Rule::new("misspelt-auth-root", Check::Node(check))
        .standing_alone()
}

/// Each root, its short form, and what happens without it.
const ROOTS: [(&str, &str, &str); 2] = [
    ("authentication", "authn", "clients will get in without it"),
    ("authorization", "authz", "its rules will not apply"),
];

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    for fault in &node.boot.faults {
        let Some((root, _, outcome)) = root_meant(node, fault) else { continue };
        let Some(setting) = node.stray_setting(fault) else { continue };
        let flattened = fault.path[0].split_once('_').map(|(_, rest)| rest).filter(|rest| has_index(rest));
        let path: Vec<String> = [root]
            .into_iter()
            .chain(flattened.into_iter().flat_map(|rest| rest.splitn(2, '_')))
            .map(str::to_owned)
            .chain(fault.path[1..].iter().cloned())
            .collect();
        let message = say!("{} is not `{}`, so EMQX ignores it: {}", setting.name(), root, outcome);
        findings.push(setting.finding(
            Severity::Error,
            message,
            say!(
                "write {}",
                setting.spelt_alike(if setting.has_value_in_name() { &path[..1] } else { &path })
            ),
        ));
    }
}

pub(in crate::rules) fn root_meant(
    node: &BrokerNode,
    fault: &Fault,
) -> Option<(&'static str, &'static str, &'static str)> {
    const LONGEST_VARIANT: usize = 64;
    let written = match fault.kind {
        FaultKind::UnknownRoot => fault.path.first(),
        // Without `__` it may be the user's own variable.
        FaultKind::IgnoredVariable
            if fault.path.len() > 1 || fault.key.split_once('_').is_some_and(|(_, rest)| has_index(rest)) =>
        {
            fault.path.first()
        }
        _ => None,
    };
    let written = written.filter(|written| written.len() <= LONGEST_VARIANT)?;
    let lower = written.to_ascii_lowercase();
    let bare =
        ["emqx_", "emqx-", "emqx."].iter().find_map(|prefix| lower.strip_prefix(prefix)).unwrap_or(&lower);
    // A quoted key keeps its dots.
    let bare = bare.split('.').next()?;
    // An index after a single `_` is part of the root's name.
    let bare = bare.split_once('_').filter(|(_, rest)| has_index(rest)).map_or(bare, |(root, _)| root);
    let meant = ROOTS.into_iter().find(|&(root, short, _)| {
        let is_nested = bare == "emqx"
            && node.config.root().and_then(|file| file.get(written)).is_some_and(|it| it.get(root).is_some());
        bare == short
            || is_nested
            || bare.len().abs_diff(root.len()) <= 2 && strsim::osa_distance(bare, root) <= 2
    })?;
    let is_real_root = !builds_with(&fault.path[..1], Builds::ALL).is_empty();
    (!is_real_root && !node.is_substituted(written)).then_some(meant)
}

fn has_index(rest_of_name: &str) -> bool {
    rest_of_name.split('_').next().is_some_and(|index| index.parse::<u8>().is_ok())
}
