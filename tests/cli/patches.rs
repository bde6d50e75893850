//! Files that a kustomization lists as patches.

use serde_json::json;

use crate::{Folder, HEAD, emqx};

const LISTED: &str = "resources: [emqx.yaml]\npatches:\n- path: patch.yaml\n";
/// In a whole resource this is denied, and gets two replicas.
const LABELS: &str = "  coreTemplate:\n    metadata: {labels: {team: iot}}\n";
const NOTE: &str = "patch.yaml was read as a patch";

fn with_patch(patch: &str) -> Folder {
    Folder::with(&[("kustomization.yaml", LISTED), ("emqx.yaml", HEAD), ("patch.yaml", patch)])
}

fn without_image(rest_of_spec: &str) -> String {
    emqx(rest_of_spec).replace("  image: emqx/emqx:5.8.9\n", "")
}

#[test]
fn a_patch_is_neither_denied_for_what_it_lacks_nor_completed() {
    for patch in [emqx(LABELS), without_image(LABELS)] {
        let folder = with_patch(&patch);
        let run = folder.run("check . --format json");
        assert_eq!(
            run.resources(&["file", "patch", "findings"]),
            ["emqx.yaml null []", "patch.yaml true []"]
        );
        assert_eq!((folder.run("fix . --write").code, folder.read("patch.yaml")), (0, patch));
    }
}

#[test]
fn a_file_that_is_not_listed_as_a_patch_is_a_whole_resource() {
    let folder = Folder::with(&[
        ("kustomization.yaml", "resources: [whole.yaml, part.yaml]\npatches: [{path: other/whole.yaml}]"),
        ("whole.yaml", &emqx(LABELS)),
        ("part.yaml", &without_image(LABELS)),
    ]);
    assert_eq!((folder.run("fix . --write").code, folder.read("part.yaml")), (1, without_image(LABELS)));
    assert!(folder.read("whole.yaml").contains("replicas: 2"));
}

#[test]
fn every_way_of_listing_a_patch_counts_when_only_the_patch_is_named() {
    for (name, kustomization) in [
        ("a/b/kustomization.yaml", "kind: Kustomization\npatches: [{patch: inline}, {path: ./p.yaml}]"),
        ("a/b/kustomization.yml", "patchesStrategicMerge: [../b/p.yaml]"),
        ("a/Kustomization", "kind: Component\npatches: [{path: b/p.yaml, target: {kind: EMQX}}]"),
        ("kustomization.yaml", "patchesJson6902: [{path: a/./b//p.yaml}]"),
    ] {
        let folder = Folder::with(&[(name, kustomization), ("a/b/p.yaml", &emqx(LABELS))]);
        assert_eq!(folder.run("check a/b/p.yaml").code, 0, "{name}");
        let mut from_below = std::process::Command::new(env!("CARGO_BIN_EXE_emqx-policy"));
        let output = from_below.args(["check", "p.yaml"]).current_dir(folder.path("a/b")).output().unwrap();
        assert!(output.status.success(), "{name}");
    }
}

#[test]
fn a_kustomization_beside_the_folder_counts_if_it_is_among_the_inputs() {
    let folder = Folder::with(&[
        ("prod/kustomization.yaml", "patches: [{path: ../shared/p.yaml}]"),
        ("shared/p.yaml", &emqx(LABELS)),
    ]);
    assert_eq!((folder.run("fix . --write").code, folder.read("shared/p.yaml")), (0, emqx(LABELS)));
}

#[test]
fn every_command_says_that_it_read_a_patch() {
    let folder = with_patch(&emqx(LABELS));
    for command in ["check .", "check . --format github", "check . --format sarif", "fix .", "show ."] {
        let run = folder.run(command);
        let said = run.stdout + &run.stderr;
        assert!(said.matches("read as a patch").count() == 1 && said.contains(NOTE), "{command}: {said}");
    }
    let sarif = folder.run("check . --format sarif").json();
    assert_eq!(sarif["runs"][0]["invocations"][0]["executionSuccessful"], true);
    assert!(!folder.run("show patch.yaml").stdout.contains("LISTENER"));
    assert_eq!(
        folder.run("show patch.yaml --format json").json()["resources"],
        json!([{"file": "patch.yaml", "kind": "EMQX", "namespace": "mqtt", "name": "broker", "patch": true}])
    );
}

#[test]
fn a_json_patch_is_told_of_if_its_target_is_ours() {
    for (kind, is_told) in [("EMQX", true), ("Deployment", false)] {
        let folder = Folder::with(&[
            ("kustomization.yaml", &format!("patches: [{{path: patch.yaml, target: {{kind: {kind}}}}}]")),
            ("patch.yaml", "- {op: remove, path: /spec/config}"),
        ]);
        assert_eq!(folder.run("check .").stdout.contains(NOTE), is_told);
    }
}

#[test]
fn rules_of_the_crd_do_not_rest_on_what_a_patch_lacks() {
    let findings = |patch: &str| with_patch(patch).run("check patch.yaml --format json").findings(&["rule"]);
    let replicants =
        "apiVersion: apps.emqx.io/v3beta1\nkind: EMQX\nspec:\n  replicantTemplate: {spec: {replicas: 3}}\n";
    assert_eq!(findings(replicants), [""; 0]);
    assert_eq!(
        findings(&format!("{replicants}  coreTemplate: {{spec: {{replicas: 1}}}}")),
        ["conflicting-fields"]
    );
    assert_eq!(findings("kind: EMQX\nspec: {coreTemplate: {spec: {replicas: 3}}}"), [""; 0]);
}

const DIRECTIVES: &str = "  $retainKeys: [config]
  $setElementOrder/imagePullSecrets: [{name: b}]
  bootstrapConfig: null
  replicantTemplate: {$patch: delete}
  imagePullSecrets:
    - $patch: replace
    - name: b
  coreTemplate:
    spec:
      $deleteFromPrimitiveList/args: [a]
      env:
        - {name: EMQX_NO_SUCH__KEY, $patch: delete}
  config:
    $patch: replace
    mode: null
    data: |
      mqtt { max_inflight = 64, }
";

#[test]
fn what_a_patch_writes_wrongly_is_found_and_fixed_among_its_directives() {
    let patch = emqx(&format!("{DIRECTIVES}  imagePulPolicy: Always\n"));
    let folder = with_patch(&patch);
    let findings = folder.run("check patch.yaml --format json").findings(&["rule", "line"]);
    assert_eq!(findings, ["unknown-field 23", "config-syntax 22"]);
    folder.run("fix patch.yaml --write");
    assert_eq!(folder.read("patch.yaml"), patch.replace("64,", "64"));
}

#[test]
fn a_patch_is_neither_stored_nor_an_update() {
    let run = with_patch(&emqx(LABELS)).run("check . --old .");
    assert!(run.code == 0 && run.stdout.contains("2 resources (1 paired with --old)"), "{}", run.stdout);
}

#[test]
fn a_container_that_a_patch_writes_wrongly_is_found() {
    let patch = without_image(
        "  coreTemplate:\n    spec:\n      extraContainers: [{name: Bad_Name}]\n      resources: {requests: {cpu: 2}, limits: {cpu: 1}}\n",
    );
    let findings = with_patch(&patch).run("check patch.yaml --format json").findings(&["rule"]);
    assert_eq!(findings, ["container-invalid"; 2]);
}
