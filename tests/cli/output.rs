//! What is printed, in each format.

use serde_json::json;

use crate::{Folder, HEAD, emqx, piped};

const TYPO: &str = "  coreTemplate: {spec: {env: [{name: A, vaule: hunter2}]}}\n";
const MESSAGE: &str = "`vaule` is not a field of `spec.coreTemplate.spec.env[0]` in v2beta1 of operator 2.2.29 (assumed), so the API server drops it or refuses the resource";

#[test]
fn source_lines_are_shown_only_when_asked_for() {
    let folder = Folder::with(&[("a.yaml", &emqx(TYPO))]);
    let expected = format!(
        "\
error[unknown-field]: {MESSAGE}
 --> a.yaml:6:41
  |
6 |   coreTemplate: {{spec: {{env: [{{name: A, vaule: hunter2}}]}}}}
  |                                         ^^^^^^^^^^^^^^
  |
  = note: in EMQX mqtt/broker, at spec.coreTemplate.spec.env[0].vaule
  = help: did you mean `value`?

Checked 1 resource: 1 error, 0 warnings.
"
    );
    assert_eq!(folder.run("check a.yaml --show-source").stdout, expected);
    let plain = folder.run("check a.yaml").stdout;
    assert!(plain.contains("--> a.yaml:6:41\n") && !plain.contains("hunter2"), "{plain}");
}

#[test]
fn json_has_the_documented_shape() {
    let finding = json!({
        "rule": "unknown-field", "severity": "error", "field": "spec.coreTemplate.spec.env[0].vaule", "key": null,
        "line": 6, "column": 41, "message": MESSAGE, "help": "did you mean `value`?",
    });
    let resource = json!({"file": "-", "kind": "EMQX", "namespace": "mqtt", "name": "broker", "allowed": false, "findings": [finding]});
    assert_eq!(piped("check - --format json", emqx(TYPO)).json(), json!({"resources": [resource]}));
}

#[test]
fn sarif_has_results_rules_and_unreadable_inputs() {
    let log =
        Folder::with(&[("a b#.yaml", &emqx(TYPO)), ("z.yaml", "a: [")]).run("check . --format sarif").json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!(
        json!([log["version"], result["ruleId"], result["level"], run["tool"]["driver"]["rules"][0]["id"]]),
        json!(["2.1.0", "unknown-field", "error", "unknown-field"])
    );
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "a%20b%23.yaml"}, "region": {"startLine": 6, "startColumn": 41}})
    );
    let invocation = &run["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], false);
    assert_eq!(
        invocation["toolExecutionNotifications"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "z.yaml"
    );
}

#[test]
fn github_annotations_are_one_command_each() {
    let run = Folder::with(&[("a,b%.yaml", &emqx(TYPO))]).run("check . --format github");
    assert!(
        run.stdout.starts_with(
            "::error title=unknown-field,file=a%2Cb%25.yaml,line=6,col=41::a,b%25.yaml:6: EMQX mqtt/broker, "
        ),
        "{}",
        run.stdout
    );
    assert_eq!((run.code, run.stdout.lines().count()), (1, 2));
}

#[test]
fn text_from_a_manifest_stays_text() {
    let name = r#""a\n::warning::b\e[31m ##[error]c \u202E [d](e) %0A""#;
    let text = emqx("  coreTemplate: {} # \u{202E} ##[error]\n").replace("broker", name);
    let folder = Folder::with(&[("a.yaml", &text)]);
    for command in ["check --show-source", "check --format github", "check --format sarif", "show", "fix"] {
        let run = folder.run(&format!("{command} a.yaml"));
        let printed = run.stdout + &run.stderr;
        assert!(printed.contains("[31m"), "{command} leaves the name out");
        assert!(
            !printed.contains(['\u{1b}', '\u{202E}']) && !printed.contains("##["),
            "{command}: {printed}"
        );
        assert!(
            printed.lines().all(|line| !line.trim_start().starts_with("::warning::")),
            "{command}: {printed}"
        );
    }
    assert!(!folder.run("check a.yaml --format github").stdout.contains(" %0A"));
    assert!(!folder.run("check a.yaml --format sarif").stdout.contains("[d](e)"));
}

#[test]
fn long_lists_are_cut_for_people_and_whole_in_json() {
    let text = emqx(&(0..50).map(|index| format!("  unknown{index}: 1\n")).collect::<String>());
    let human = piped("check -", &text).stdout;
    assert_eq!(human.matches("error[").count(), 20);
    assert!(
        human.contains("... and 30 more findings") && human.ends_with("50 errors, 0 warnings.\n"),
        "{human}"
    );
    assert_eq!(piped("check - --format json", &text).findings(&["rule"]).len(), 50);
}

#[test]
fn warnings_never_crowd_out_an_error() {
    let text =
        (0..250).map(|at| emqx(&format!("  config: {{data: root{at} = 1}}\n---\n"))).collect::<String>()
            + &emqx(TYPO);
    let human = piped("check -", text).stdout;
    assert!(human.contains("error[unknown-field]") && human.contains("... and 51 more findings"));
}

#[test]
fn show_tells_where_each_listener_is_set_and_exposed() {
    let text = emqx(
        "  config:
    data: |
      listeners.ws.default.enable = false
      listeners.wss.default.enable = false
      listeners.tcp.default.bind = \"0.0.0.0:11883\"
  replicantTemplate:
    spec:
      env: [{name: EMQX_LISTENERS__SSL__DEFAULT__BIND, value: '9883'}]
",
    );
    let expected = "\
EMQX mqtt/broker in -
  operator 2.2.29 (assumed), EMQX 5.8.9 (open source)

  LISTENER                  PODS        BIND           STATE  SET BY                                       SERVICE PORT
  listeners.tcp.default     all         0.0.0.0:11883  on     config, line 10                              broker-listeners:11883
  listeners.ssl.default     cores       0.0.0.0:8883   on     default                                      -
  listeners.ssl.default     replicants  9883           on     EMQX_LISTENERS__SSL__DEFAULT__BIND, line 13  -
  listeners.ws.default      all         8083           off    config, line 8                               -
  listeners.wss.default     all         8084           off    config, line 9                               -
  dashboard.listeners.http  all         18083          on     operator                                     broker-dashboard:18083

  SERVICE           PORT       NAME         LEADS TO
  broker-listeners  8883/TCP   ssl-default  no listener
  broker-listeners  11883/TCP  tcp-default  listeners.tcp.default
  broker-dashboard  18083/TCP  dashboard    dashboard.listeners.http
";
    assert_eq!(piped("show -", text).stdout, expected);
    assert_eq!(
        piped("show - --format json", HEAD).json()["resources"][0]["listeners"][0]["setBy"],
        "default"
    );
    let unreadable = piped("show -", emqx("  config: {data: 'mqtt {'}\n"));
    assert!(unreadable.code == 1 && unreadable.stdout.contains("cannot be read"));
}

#[test]
fn help_pages_and_completions_are_printed() {
    for (arguments, words) in [
        ("--help", "Examples:"),
        ("check --help", "--upgrade-operator"),
        ("--version", env!("CARGO_PKG_VERSION")),
        ("explain", "  unknown-field  "),
        ("explain unknown-field", "## Good"),
        ("completions zsh", "unknown-field"),
    ] {
        let run = Folder::with(&[]).run(arguments);
        assert!(run.code == 0 && run.stdout.contains(words), "{arguments}: {}", run.stdout);
    }
}

#[test]
fn a_warning_that_resources_share_is_printed_once_with_their_names() {
    let named =
        |at| emqx("  config: {data: stray = 1}\n---\n").replace("name: broker", &format!("name: b{at}"));
    let text: String = (0..23).map(named).collect();
    let human = piped("check -", &text).stdout;
    assert_eq!(human.matches("warning[").count(), 1);
    assert!(
        human.contains("also in EMQX mqtt/b1 (-), EMQX mqtt/b2 (-),")
            && human.contains("b20 (-), and 2 more\n"),
        "{human}"
    );
    assert!(human.ends_with("0 errors, 23 warnings.\n") && !human.contains("more finding"), "{human}");
    assert_eq!(piped("check - --format json", &text).findings(&["rule"]).len(), 23);
}
