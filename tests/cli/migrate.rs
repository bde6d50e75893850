//! `migrate`: what it does to files, and what it prints.

use std::fs;

use serde_json::{Value, json};

use crate::{Folder, piped};

const OLD: &str = "\
# Ours.
kind: ConfigMap
apiVersion: v1
---
apiVersion: 'apps.emqx.io/v2alpha1' # old
kind: EMQX
metadata: {name: broker}
spec:
    image: emqx/emqx:5.10.0
    # The config.
    bootstrapConfig: | # HOCON
        # The licence.
        license.key = evaluation

        listeners.tcp.default {
          max_connections = 5 // few
          # bind = 1884
        }
    coreTemplate:
        spec:
            volumeClaimTemplates: # disk
                resources: {requests: {storage: 1Gi}}
                accessModes: [ReadWriteOnce]
            podSecurityContext: {fsGroup: 1000}
";

const NEW: &str = "\
# Ours.
kind: ConfigMap
apiVersion: v1
---
apiVersion: 'apps.emqx.io/v3beta1' # old
kind: EMQX
metadata: {name: broker}
spec:
    image: emqx/emqx:5.10.0
    # The config.
    config:
        # HOCON
        roots:
            # The licence.
            license:
                key: evaluation

            listeners:
                tcp:
                    default:
                        max_connections: 5 # few
                        # bind = 1884
    coreTemplate:
        spec:
            persistentVolumeClaimSpec: # disk
                resources: {requests: {storage: 1Gi}}
                accessModes: [ReadWriteOnce]
            podSecurityContext: {fsGroup: 1000}
            containerSecurityContext: {}
            replicas: 3
";

fn v2(rest_of_spec: &str) -> String {
    format!(
        "apiVersion: apps.emqx.io/v2\nkind: EMQX\nmetadata: {{name: broker}}\nspec:\n  image: emqx/emqx:5.10.0\n{rest_of_spec}"
    )
}

#[test]
fn comments_order_style_and_other_documents_stay() {
    for newline in ["\n", "\r\n"] {
        let [old, new] = [OLD, NEW].map(|text| text.replace('\n', newline));
        let folder = Folder::with(&[("a.yaml", &old)]);
        let preview = folder.run("migrate a.yaml --to v3beta1");
        assert!(preview.stdout.contains("+            replicas: 3"), "{}", preview.stdout);
        assert_eq!((preview.code, folder.read("a.yaml")), (0, old), "{}", preview.stderr);
        for said in ["Migrated 1 resource to v3beta1.", "No file was changed."] {
            let run = folder.run("migrate . --to v3beta1 --write");
            assert!(
                run.stderr.contains("under operator 3.0.0: 0 errors") && run.stderr.contains(said),
                "{}",
                run.stderr
            );
            assert_eq!((run.code, folder.read("a.yaml")), (0, new.clone()));
        }
    }
}

#[test]
fn several_steps_at_once_give_what_they_give_one_by_one() {
    let step = |text: String, to| piped(&format!("migrate - --write --to {to}"), text).stdout;
    assert_eq!(["v2beta1", "v2", "v3beta1"].into_iter().fold(OLD.to_owned(), step), NEW);
}

#[test]
fn the_steps_in_the_cluster_come_in_order() {
    let said = piped("migrate - --to v3beta1", OLD).stderr;
    let places =
        ["upgrade the operator to 2.2", "Install operator 2.3", "NEW CLUSTER", "Install operator 3.0"];
    let places = places.map(|step| said.find(step).unwrap_or_else(|| panic!("no `{step}` in {said}")));
    assert!(places.is_sorted(), "{said}");
}

#[test]
fn every_resource_of_a_list_is_migrated_with_what_it_shares() {
    let item = |name: &str, spec: &str| {
        format!("- apiVersion: apps.emqx.io/v2\n  kind: EMQX\n  metadata: {{name: {name}}}\n  spec: {spec}\n")
    };
    let spec = "&spec\n    image: emqx/emqx:5.10.0\n    config: {mode: &mode Merge, data: a.b = 1} # flow\n    serviceAccountName: *mode";
    let list = format!("kind: List\nitems:\n{}{}", item("a", spec), item("b", "*spec"));
    let run = piped("migrate - --write --to v3beta1", list);
    let result: Value = serde_norway::from_str(&run.stdout).unwrap();
    for spec in [&result["items"][0]["spec"], &result["items"][1]["spec"]] {
        assert_eq!(spec["config"], json!({"roots": {"a": {"b": 1}}}), "{}{}", run.stdout, run.stderr);
        assert_eq!(spec["serviceAccountName"], "Merge");
    }
    assert!(run.stdout.contains("# flow") && run.stdout.contains("# mode: "), "{}", run.stdout);
}

#[test]
fn json_stays_json_and_keeps_what_it_has_no_comment_for() {
    let as_json = |spec: &str| {
        serde_json::to_string_pretty(&serde_norway::from_str::<Value>(&v2(spec)).unwrap()).unwrap()
    };
    let run =
        piped("migrate - --write --to v3beta1", as_json("  config: {mode: Merge, data: 'a.b = on # c'}"));
    assert_eq!(run.json()["spec"]["config"], json!({"mode": "Merge", "roots": {"a": {"b": "on"}}}));
    assert!(
        run.code == 1 && run.stderr.contains("still there because JSON has no comments"),
        "{}",
        run.stderr
    );

    let including = as_json("  config: {data: 'include \"a.conf\"'}");
    let run = piped("migrate - --write --to v3beta1", &including);
    assert_eq!((run.code, run.stdout), (2, including));
}

#[test]
fn a_file_that_cannot_be_migrated_is_left_whole() {
    for (faulty, to, said) in [
        (v2("  config: {data: 'a = { plum'}\n"), "v3beta1", "its config does not parse"),
        (v2("  config: {data: 'a = ${B:=1}'}\n"), "v3beta1", "give --flux"),
        (v2("  config: {data: a = 1, roots: {}}\n"), "v3beta1", "is written too"),
        (v2(""), "v2beta1", "it is v2 already, which is newer than v2beta1"),
        (v2("").replace("image: emqx/emqx:5.10.0", "coreTemplate: {}"), "v3beta1", "probably a patch"),
        (v2("").replace("/v2", "/v9"), "v3beta1", "not those of a known EMQX"),
        ("a: [\n".into(), "v2", "a.yaml:"),
    ] {
        let text = format!("{OLD}---\n{faulty}");
        let folder = Folder::with(&[("a.yaml", &text), ("b.yaml", OLD)]);
        let run = folder.run(&format!("migrate . --write --to {to}"));
        assert!(
            run.stderr.contains(said) && run.stderr.contains("a.yaml is left as it was"),
            "{}",
            run.stderr
        );
        assert_eq!((run.code, folder.read("a.yaml")), (2, text));
        assert_ne!(folder.read("b.yaml"), OLD);
    }
}

#[test]
fn a_patch_is_refused_and_its_base_comes_with_a_warning() {
    let (patch, operations) = (v2("  config: {data: a = 1}\n"), "- {op: remove, path: /spec/config/data}\n");
    let kustomization =
        "resources: [base.yaml]\npatches: [{path: patch.yaml}, {path: ops.yaml, target: {kind: EMQX}}]\n";
    let folder = Folder::with(&[
        ("kustomization.yaml", kustomization),
        ("base.yaml", &v2("")),
        ("patch.yaml", &patch),
        ("ops.yaml", operations),
    ]);
    let run = folder.run("migrate . --write --to v3beta1");
    for said in
        ["lists this file as a patch", "ops.yaml is left as it was", "a kustomization patches an EMQX"]
    {
        assert!(run.stderr.contains(said), "{}", run.stderr);
    }
    assert_eq!((run.code, folder.read("patch.yaml"), folder.read("ops.yaml")), (2, patch, operations.into()));
}

#[test]
fn a_file_that_cannot_be_written_is_not_said_to_be_migrated() {
    let folder = Folder::with(&[("a.yaml", OLD)]);
    let mut permissions = fs::metadata(folder.path("a.yaml")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("a.yaml"), permissions).unwrap();
    let run = folder.run("migrate a.yaml --write --to v2");
    assert!(
        run.stderr.contains("cannot write the file") && !run.stderr.contains("changed: "),
        "{}",
        run.stderr
    );
    assert_eq!((run.code, folder.read("a.yaml")), (2, OLD.into()));
}

#[test]
fn no_secret_is_printed() {
    let text = v2(r#"  bootstrapAPIKeys:
    - key: ci
      secret: >-
        plum
  config:
    data: |
      word = plum
      dashboard.default_password = ${word}
      node { cookie = pear,quince=medlar }
      license.key = """
      damson
      sloe: gage"""
      connectors.http.a { url = "https://ann:fig@a/", headers { x = lime } }
      connectors.mysql.b.password = "a"${Cherry}
      authentication = [{ secret = apple#melon
      }]
"#);
    let hidden = piped("migrate - --to v3beta1", &text);
    let shown = piped("migrate - --to v3beta1 --show-source", &text).stdout;
    let printed = hidden.stdout + &hidden.stderr;
    for secret in
        ["plum", "pear", "quince", "medlar", "damson", "sloe", "fig@", "lime", "Cherry", "apple", "melon"]
    {
        assert!(!printed.contains(secret) && shown.contains(secret), "{secret} in:\n{printed}");
    }
}

#[test]
fn a_rebalance_is_carried_to_operator_2_3_and_no_further() {
    let old = "apiVersion: apps.emqx.io/v2beta1\nkind: Rebalance\nmetadata: {name: a}\nspec:\n  instanceKind: EMQX\n  instanceName: broker\n  rebalanceStrategy: {connEvictRate: 1, relConnThreshold: \"2\"}\n";
    let run = piped("migrate - --write --to v2", old);
    assert_eq!(
        (run.code, run.stdout),
        (0, old.replace("  instanceKind: EMQX\n", "").replace("\"2\"", "\"2.0\""))
    );

    let run = piped("migrate - --write --to v2", old.replace("Kind: EMQX", "Kind: EmqxEnterprise"));
    assert!(run.code == 1 && run.stdout.contains("\n  # instanceKind: EmqxEnterprise\n"), "{}", run.stdout);

    let run = piped("migrate - --write --to v3beta1", old);
    assert!(run.code == 1 && run.stderr.contains("no kind `Rebalance`"), "{}", run.stderr);
    assert!(
        run.stdout.ends_with(&old.lines().map(|line| format!("# {line}\n")).collect::<String>()),
        "{}",
        run.stdout
    );
}

#[test]
fn a_kind_for_emqx_4_is_listed_and_left() {
    let old = "apiVersion: apps.emqx.io/v1beta4\nkind: EmqxBroker\nmetadata: {name: a}\n";
    let run = piped("migrate - --write --to v2", old);
    assert!(run.stderr.contains("not carried over: kind"), "{}", run.stderr);
    assert_eq!((run.code, run.stdout.as_str()), (1, old));
    assert_eq!(piped("migrate - --to v2beta1", old).code, 0);
}

#[test]
fn a_file_that_got_only_its_new_api_version_is_told_so() {
    let half = crate::emqx("  config: {data: 'mqtt.max_inflight = 1'}\n").replace("v2beta1", "v3beta1");
    let run = crate::piped("migrate - --to v3beta1", half);
    assert!(run.code == 2 && run.stderr.contains("set `apiVersion` back"), "{}", run.stderr);
}

#[test]
fn the_check_of_the_result_names_no_copy_of_a_secret() {
    let config = "dashboard.default_password = Heron4Birch, listeners.tcp.default.zone = ${dashboard.default_password}";
    let run =
        crate::piped("migrate - --to v3beta1", crate::emqx(&format!("  config: {{data: '{config}'}}\n")));
    assert!(
        run.stderr.contains("undefined-zone") && !(run.stdout + &run.stderr).contains("Heron"),
        "{}",
        run.stderr
    );
}

#[test]
fn unrelated_standard_input_is_passed_on() {
    assert_eq!(crate::piped("migrate - --to v2 --write --skip-unrelated", "a: 1\n").stdout, "a: 1\n");
}

#[test]
fn a_flux_variable_for_the_whole_old_config_is_listed() {
    let old = crate::emqx("  bootstrapConfig: ${CONF}\n").replace("v2beta1", "v2alpha1");
    let run = crate::piped("migrate - --to v2beta1 --flux", old);
    assert!(run.code == 1 && run.stderr.contains("not carried over: spec.bootstrapConfig"), "{}", run.stderr);
}
