//! A fix that edits the config text changes only its own key: other lines keep every byte.

use emqx_policy::unstable;
use emqx_policy::unstable::hocon::{self, Route};
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};

use crate::inputs;
use crate::invariants::Releases;

/// Lines that need no fix under any release.
const BYSTANDERS: &[&str] = &[
    "",
    "# a comment, with é",
    "// mqtt { a = 1, }",
    "mqtt.max_inflight   =   64",
    "mqtt.response_information = \"a, } 0.0.0.0:1883\"",
    "log.console { level: info }",
    "alarm.actions = [\n\tlog,\n\tpublish\n]",
];

/// A mistake, what it is mended to, and a choice of releases under which it is one.
fn mistake() -> impl Strategy<Value = (&'static str, &'static str, Releases)> {
    let (raw, reprinted) = (Releases(60), Releases(4));
    select(vec![
        ("listeners.tcp.default.bind = 0.0.0.0:1883", "listeners.tcp.default.bind = \"0.0.0.0:1883\"", raw),
        ("retainer { enable = true, }", "retainer { enable = true }", raw),
        ("cluster.name = a@b // why", "cluster.name = \"a@b\" // why", raw),
        ("mqtt.max_packet_size\t= 4MB", "mqtt.max_packet_size\t= \"4MB\"", reprinted),
        ("# http://a\nretainer.enable = true", "// http://a\nretainer.enable = true", reprinted),
    ])
}

fn fixed_text(text: &str, env: &[(&str, &str)], releases: Releases) -> String {
    let (fixed, _) = unstable::fix(&releases.resource(text, env), None, &releases.settings());
    let spec = &fixed["spec"];
    spec["config"]["data"].as_str().or(spec["bootstrapConfig"].as_str()).unwrap().to_owned()
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_splice_leaves_every_other_byte(
        lines in subsequence(BYSTANDERS, 0..=BYSTANDERS.len()).prop_shuffle(),
        at in any::<Index>(),
        (wrong, right, releases) in mistake(),
    ) {
        let (before, after) = lines.split_at(at.index(lines.len() + 1));
        let around = |line: &str| [before, &[line], after, &[""]].concat().join("\n");
        prop_assert_eq!(fixed_text(&around(wrong), &[], releases), around(right));
    }

    #[test]
    fn fixes_keep_every_setting_and_comment(
        lines in subsequence(inputs::SETTINGS, 0..8).prop_shuffle(),
        releases in inputs::releases(),
    ) {
        let text = lines.join("\n") + "\n# the end";
        let fixed = fixed_text(&text, &[("EMQX_LISTENERS__WSS__DEFAULT__ENABLE", "false")], releases);
        let unquoted = |text: &str| text.replace('"', "");
        prop_assert!(unquoted(&fixed).starts_with(&unquoted(&text)), "{fixed}");
        prop_assert!(hocon::parse(&fixed, releases.options(Route::File)).is_ok(), "{fixed}");
    }
}
