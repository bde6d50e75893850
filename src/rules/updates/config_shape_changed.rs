use std::mem::discriminant;

use super::configs;
use crate::deployment::Cluster;
use crate::hocon::{Node, Segment, Value};
use crate::operator::releases;
use crate::report::{Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// An update turns a setting into a list or a block, which crashes the operator.
    ///
    /// These releases compare the new config with the old one, and take each old value to be of the new one's kind. They
    /// stop at the first difference, in random order, so it is a warning if the update changes other settings too.
    ///
    /// ## Bad
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.14}
    /// spec:
    ///   image: emqx/emqx:5.5.1
    ///   config:
    ///     data: listeners.ssl.default.ssl_options.ciphers = "TLS_AES_256_GCM_SHA384"
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.5.1
    ///   config:
    ///     data: listeners.ssl.default.ssl_options.ciphers = ["TLS_AES_256_GCM_SHA384"]
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.14}
    /// spec:
    ///   image: emqx/emqx:5.5.1
    ///   config:
    ///     data: listeners.ssl.default.ssl_options.ciphers = "TLS_AES_256_GCM_SHA384"
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.5.1
    ///   config:
    ///     data: listeners.ssl.default.ssl_options.ciphers = "TLS_AES_256_GCM_SHA384,TLS_AES_128_GCM_SHA256"
    /// ```
    Rule::new("config-shape-changed", Check::Change(check)).on(releases::COMPARES_CONFIG_TREES).protecting_the_operator()
}

#[derive(Default)]
struct Comparison<'c> {
    /// The first setting that is of another kind than it was: the steps to it, last first, and its new value.
    reshaped: Option<(Vec<String>, &'c Node)>,
    has_other_changes: bool,
}

fn check(old: &Cluster, new: &Cluster, findings: &mut Vec<Finding>) {
    // A stored text that the operator could not use never became the one that it compares with.
    let Some((before, after)) = configs(old, new).filter(|_| !old.delivery.is_stopped()) else { return };
    let mut comparison = Comparison::default();
    comparison.compare(before, after);
    let Some((mut steps, node)) = comparison.reshaped else { return };
    steps.reverse();
    let span = node.key_span();
    let key = new.config().stray_key(&steps.join("."), span);
    let (severity, verb) = if comparison.has_other_changes {
        (Severity::Warning, "may crash")
    } else {
        (Severity::Error, "crashes")
    };
    let name = key.as_ref().map_or("a setting".into(), |key| say!("`{}`", key));
    let message = say!(
        "{} becomes another kind of value, which {} {} for every cluster that it manages",
        name,
        verb,
        new.operator
    );
    let help = "remove the setting in one update and add it in the next, or upgrade to 2.2.16";
    let finding = Finding::new(severity, &new.config().field, message, help).with_span(span);
    findings.push(finding.with_shown_key(key));
}

impl<'c> Comparison<'c> {
    fn compare(&mut self, before: &Node, after: &'c Node) {
        match (&before.value, &after.value) {
            (Value::Unknown, _) => self.has_other_changes = true,
            (Value::Object(was), Value::Object(is)) if was.len() == is.len() => {
                is.iter().for_each(|(key, node)| self.descend(Segment::Key(key), was.get(key), node));
            }
            (Value::Array(was), Value::Array(is)) if was.len() == is.len() => {
                // A list is compared in order, so nothing after its first difference is reached.
                if let Some((index, (was, is))) =
                    (1_usize..).zip(was.iter().zip(is)).find(|(_, (was, is))| was != is)
                {
                    self.descend(Segment::Index(index), Some(was), is);
                }
            }
            (was, is @ (Value::Object(_) | Value::Array(_))) if discriminant(was) != discriminant(is) => {
                self.reshaped.get_or_insert((Vec::new(), after));
            }
            (was, is) => self.has_other_changes |= was != is,
        }
    }

    fn descend(&mut self, step: Segment, before: Option<&Node>, after: &'c Node) {
        let Some(before) = before else { return self.has_other_changes = true };
        let was_found = self.reshaped.is_some();
        self.compare(before, after);
        if let Some((steps, _)) = self.reshaped.as_mut().filter(|_| !was_found) {
            steps.push(step.to_string());
        }
    }
}
