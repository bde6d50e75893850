//! Fixing files.

use std::fs;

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
