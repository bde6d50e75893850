//! Fixing files.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::{Folder, HEAD, emqx, piped};

const BROKEN: &str = "  # Tuned for the plant.\n  config:\n    data: |\n      dashboard.default_password = \"hunter2\"\n      mqtt { max_inflight = 64, } # why\n  coreTemplate:\n    metadata: {labels: {team: iot}}\n";
const MENDED: &str = "  # Tuned for the plant.\n  config:\n    data: |\n      dashboard.default_password = \"hunter2\"\n      mqtt { max_inflight = 64 } # why\n  coreTemplate:\n    metadata: {labels: {team: iot}}\n    spec:\n      replicas: 2\n";

#[test]
fn the_diff_has_no_context_and_changes_no_file() {
    let folder = Folder::with(&[("a.yaml", &emqx(BROKEN))]);
    let run = folder.run("fix a.yaml");
    let expected = "\
--- a.yaml
+++ a.yaml
@@ -10 +10 @@
-      mqtt { max_inflight = 64, } # why
+      mqtt { max_inflight = 64 } # why
@@ -12,0 +13,2 @@
+    spec:
+      replicas: 2
";
    assert_eq!((run.code, run.stdout.as_str(), folder.read("a.yaml")), (1, expected, emqx(BROKEN)));
}

#[test]
fn a_changed_line_with_a_password_is_left_out_of_the_diff() {
    let text = emqx("  config: {data: \"dashboard { default_password = hunter2, }\"}\n");
    let hidden = piped("fix -", &text).stdout;
    assert!(hidden.contains("@@ -6 +6 @@") && !hidden.contains("hunter2"), "{hidden}");
    assert!(piped("fix - --show-source", &text).stdout.contains("hunter2 }"));
}

#[test]
fn writing_keeps_other_documents_and_is_idempotent() {
    let file = |spec| format!("# top\nkind:   Service\n---\n{}\n--- # end\n{HEAD}", emqx(spec));
    let folder = Folder::with(&[("a.yaml", &file(BROKEN))]);
    assert_eq!((folder.run("fix a.yaml --write").code, folder.read("a.yaml")), (0, file(MENDED)));
    assert_eq!(folder.run("fix a.yaml --write").stderr, "Nothing to fix.\n");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn items_of_a_list_are_fixed_from_standard_input() {
    let list = |spec| {
        format!("kind: List\nitems:\n- kind: Service\n- {}\n", emqx(spec).trim_end().replace('\n', "\n  "))
    };
    assert_eq!(piped("fix - --write", list(BROKEN)).stdout, list(MENDED));
    assert_eq!(piped("fix - --write", HEAD).stdout, HEAD);
}

#[test]
fn a_file_from_powershell_stays_one() {
    let stored = |spec| -> Vec<u8> {
        format!("\u{FEFF}{}", emqx(spec).replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    let folder = Folder::with(&[]);
    fs::write(folder.path("a.yaml"), stored(BROKEN)).unwrap();
    folder.run("fix a.yaml --write");
    assert_eq!(fs::read(folder.path("a.yaml")).unwrap(), stored(MENDED));
}

#[test]
fn a_file_whose_bytes_would_be_lost_is_left_alone() {
    let (folder, bytes) = (Folder::with(&[]), [b"# caf\xE9\n", emqx(BROKEN).as_bytes()].concat());
    fs::write(folder.path("a.yaml"), &bytes).unwrap();
    let run = folder.run("fix a.yaml --write");
    assert!(
        run.code == 2 && run.stderr.contains("not valid UTF-8") && !run.stderr.contains("Made"),
        "{}",
        run.stderr
    );
    assert_eq!(fs::read(folder.path("a.yaml")).unwrap(), bytes);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with(&[("real/a.yaml", &emqx(BROKEN))]);
    fs::set_permissions(folder.path("real/a.yaml"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real/a.yaml", folder.path("link.yaml")).unwrap();
    folder.run("fix link.yaml --write");
    assert!(folder.path("link.yaml").is_symlink());
    assert_eq!(folder.read("real/a.yaml"), emqx(MENDED));
    assert_eq!(fs::metadata(folder.path("real/a.yaml")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn what_has_no_fix_is_still_said_to_be_denied() {
    let run = piped("fix - --write", emqx("  replicantTemplate: {}\n"));
    assert!(run.code == 1 && run.stderr.contains("1 resource would still be denied"), "{}", run.stderr);
}

#[test]
fn secrets_on_a_line_without_their_key_are_left_out_of_the_diff() {
    for config in [
        "dashboard {\n        default_password =\n          \"Heron42x\",\n      }",
        "a.headers {\n        X-Own = \"Heron42x\",\n      }",
    ] {
        let diff = piped("fix -", emqx(&format!("  config:\n    data: |\n      {config}\n"))).stdout;
        assert!(diff.contains("may hold a secret") && !diff.contains("Heron42x"), "{diff}");
    }
}

/// The empty pull secret cannot go, since a later field has an alias to it.
const ANCHORED: &str = "  imagePullSecrets:\n    - &unnamed {name: \"\"}\n    - name: registry\n  coreTemplate:\n    spec:\n      replicas: 2\n      envFrom: [{secretRef: *unnamed}]\n";

#[test]
fn a_fix_that_cannot_be_written_is_an_error_and_holds_up_no_other() {
    let file =
        |comma| emqx(&format!("{ANCHORED}  config: {{data: \"mqtt {{ max_inflight = 64{comma} }}\"}}\n"));
    let run = piped("fix - --write", file(","));
    assert_eq!((run.code, run.stdout), (2, file("")));
    for said in
        ["spec.imagePullSecrets[0]", "`empty-pull-secret`", "Made 1 fix.", "1 fix could not be written."]
    {
        assert!(run.stderr.contains(said), "{}", run.stderr);
    }
}

#[test]
fn there_is_nothing_to_fix_only_if_all_is_read_and_well() {
    let files = [
        ("anchored.yaml", emqx(ANCHORED)),
        ("locked.yaml", emqx(BROKEN)),
        ("denied.yaml", emqx("  replicantTemplate: {}\n")),
        ("broken.yaml", emqx("  config: [\n")),
    ];
    let folder = Folder::with(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    let mut permissions = fs::metadata(folder.path("locked.yaml")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("locked.yaml"), permissions).unwrap();
    let expected = [
        (2, "1 fix could not be written."),
        (2, "2 fixes could not be written."),
        (1, "No fix can be made automatically."),
        (2, "not everything could be read"),
    ];
    for ((name, text), (code, said)) in files.iter().zip(expected) {
        let run = folder.run(&format!("fix {name} --write"));
        assert!(run.stderr.contains(said) && !run.stderr.contains("Nothing to fix"), "{}", run.stderr);
        assert_eq!((run.code, &folder.read(name)), (code, text));
    }
}

#[test]
fn a_manifest_that_does_not_reach_standard_output_is_an_error() {
    // Another test's child may hold the reading end for a moment, so the manifest is more than a pipe holds.
    let folder = Folder::with(&[("a.yaml", &(emqx(BROKEN) + &"# more\n".repeat(20_000)))]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_emqx-policy"));
    command
        .args(["fix", "-", "--write"])
        .stdin(fs::File::open(folder.path("a.yaml")).unwrap())
        .stdout(writer);
    let output = command.output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("cannot write the output") && !said.contains("Made"), "{said}");
    assert_eq!(output.status.code(), Some(2));
}

#[test]
fn hundreds_of_entries_are_removed() {
    let file = |empty| {
        let secrets: String = (0..300).map(|at| format!("{empty}    - name: registry-{at}\n")).collect();
        emqx(&format!("  imagePullSecrets:\n{secrets}"))
    };
    assert_eq!(piped("fix - --write", file("    - name: \"\"\n")).stdout, file(""));
}

#[test]
fn a_list_whose_items_share_an_anchor_is_fixed_as_a_whole() {
    let list = |spec| {
        let first = emqx(spec).replace("spec:\n  image", "spec: &spec\n  image");
        let second = "{apiVersion: apps.emqx.io/v2beta1, kind: EMQX, metadata: {name: other}, spec: *spec}";
        format!("kind: List\nitems:\n- {}\n- {second}\n", first.trim_end().replace('\n', "\n  "))
    };
    let run = piped("fix - --write", list(BROKEN));
    assert!(run.stderr.contains("Made 4 fixes."), "{}", run.stderr);
    assert_eq!(run.stdout, list(MENDED));
}

#[test]
fn a_list_in_json_stays_as_it_was_printed() {
    let list = |data: &str| {
        let item = json!({"apiVersion": "apps.emqx.io/v2beta1", "kind": "EMQX", "metadata": {"name": "é"},
            "spec": {"image": "emqx/emqx:5.8.9", "config": {"data": data}}});
        format!("{:#}\n", json!({"items": [item, {"kind": "Service"}, item], "kind": "List"}))
    };
    let fixed = piped("fix - --write", list("mqtt { max_inflight = 64, }")).stdout;
    assert_eq!(fixed, list("mqtt { max_inflight = 64 }"));
}

#[test]
fn hundreds_of_values_are_quoted() {
    let file = |quote| {
        let line = |at| format!("      listeners.tcp.l{at}.bind = {quote}0.0.0.0:{}{quote}\n", 2000 + at);
        emqx(&format!("  config:\n    data: |\n{}", (0..300).map(line).collect::<String>()))
    };
    assert_eq!(piped("fix - --write", file("")).stdout, file("\""));
}

#[test]
fn a_resource_without_an_image_keeps_its_error_and_is_not_completed() {
    let file = |comma| {
        emqx(&format!("  coreTemplate: {{}}\n  config: {{data: \"mqtt {{ max_inflight = 64{comma} }}\"}}\n"))
            .replace("  image: emqx/emqx:5.8.9\n", "")
    };
    let run = piped("fix - --write", file(","));
    assert_eq!((run.code, run.stdout), (1, file("")));
}

#[test]
fn a_password_that_both_parsers_misread_is_quoted_whole() {
    for password in ["p@ss#word", "p@ss//word", "p@ss word"] {
        let file = |quote| {
            emqx(&format!(
                "  config:\n    data: |\n      dashboard.default_password = {quote}{password}{quote}\n"
            ))
        };
        assert_eq!(piped("fix - --write", file("")).stdout, file("\""));
    }
}
