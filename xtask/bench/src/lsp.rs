//! From a change in the editor to its diagnostics.

use std::fs;
use std::io::BufReader;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::figures::{self, Bar};
use crate::{cli, inputs};

const FILES_IN_FOLDER: usize = 100;

pub fn run(cli: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    cli::write_manifests(&folder.path().join("others"), FILES_IN_FOLDER, cli::with_neighbours)?;
    let mut server = Command::new(cli).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) = server.stdin.take().zip(server.stdout.take()).context("no pipes")?;
    let (mut output, root) =
        (BufReader::new(output), format!("file://{}", fs::canonicalize(&folder)?.display()));
    Message::from(Request::new(1.into(), "initialize".into(), json!({"capabilities": {}, "rootUri": root})))
        .write(&mut input)?;

    let (uri, mut version) = (format!("{root}/emqx.yaml"), 0);
    let mut exchange = |method: &str, params: Value| -> Result<Value> {
        Message::from(Notification::new(method.into(), params)).write(&mut input)?;
        loop {
            if let Message::Notification(it) = Message::read(&mut output)?.context("the server has ended")? {
                return Ok(it.params);
            }
        }
    };
    exchange(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": uri, "languageId": "yaml", "version": 0, "text": ""}}),
    )?;

    let typical = inputs::TYPICAL.replace("max_packet_size", "max_packet_sise");
    let zones: String = (typical.lines().count()..5000)
        .map(|it| format!("      zones.z{it}.mqtt.max_inflight = 1\n"))
        .collect();
    let long = typical.replacen("      mqtt {\n", &(zones + "      mqtt {\n"), 1);
    for (what, text, most) in [("the typical manifest", typical, 20.0), ("5,000 lines", long, 200.0)] {
        let mut change = || {
            version += 1;
            let change =
                json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": text}]});
            let published = exchange("textDocument/didChange", change)?;
            ensure!(
                published["version"] == version && published.to_string().contains("max_packet_sise"),
                "{published}"
            );
            Ok(())
        };
        let [time] = figures::race(21, [&mut change])?;
        let measure = format!("From a change to its diagnostics: {what}");
        figures::row(
            &measure,
            "beside 1,000 resources and their neighbours",
            time.as_secs_f64() * 1e3,
            " ms",
            Bar::AtMost(most),
        );
    }
    drop(input);
    ensure!(server.wait()?.success(), "the server failed");
    Ok(())
}
