//! The manual's page on upgrading: each command prints the lines that the page shows, once the diffs above it are made.

use std::fs;

use crate::Folder;

#[test]
fn the_page_leads_to_operator_3_and_emqx_6() {
    let folder = Folder::with(&[("emqx.yaml", include_str!("../../examples/upgrading/emqx.yaml"))]);
    for block in include_str!("../../docs/upgrading.md").split("```").skip(1).step_by(2) {
        if let Some(session) = block.strip_prefix("console\n$ emqx-policy ") {
            let (arguments, shown) = session.split_once('\n').unwrap();
            let run = folder.run(arguments);
            let printed = run.stdout + &run.stderr;
            let mut lines = printed.lines();
            for line in shown.lines().filter(|line| line.trim() != "...") {
                assert!(lines.any(|it| it == line), "`{arguments}` does not print `{line}`:\n{printed}");
            }
        } else if let Some(hunk) = block.strip_prefix("diff\n") {
            let without = |mark| -> String {
                hunk.split_inclusive('\n')
                    .filter(|line| !line.starts_with(mark))
                    .map(|line| &line[1..])
                    .collect()
            };
            let (text, before) = (folder.read("emqx.yaml"), without('+'));
            assert!(text.contains(&before), "{text}lacks:\n{before}");
            fs::write(folder.path("emqx.yaml"), text.replacen(&before, &without('-'), 1)).unwrap();
        }
    }
    let end = folder.read("emqx.yaml");
    assert!(end.contains("apps.emqx.io/v3beta1") && end.contains("emqx/emqx:6."), "{end}");
    assert_eq!(folder.run("check emqx.yaml --deny-warnings").code, 0);
}
