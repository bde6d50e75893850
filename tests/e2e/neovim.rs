//! The language server under headless Neovim, set up as the manual says.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::suite::{Scenario, scenarios};

pub const SCENARIOS: &[Scenario<TempDir>] =
    scenarios![a_config_gets_a_diagnostic_completion_hover_and_a_quick_fix];

const MANIFEST: &str = "apiVersion: apps.emqx.io/v2beta1
kind: EMQX
metadata: {name: broker}
spec:
  image: emqx/emqx:5.8.9
  coreTemplate: {spec: {maxUnavailable: 1}}
  config:
    data: |
      listeners.tcp.default.mountpoint = \"😀é/\", mqtt.max_inflite = 64
";

/// It uses the editor's own commands, and prints what they come to show.
const SESSION: &str = r#"
local function await(what) assert(vim.wait(30000, what, 20), 'the editor waited in vain') return what() end
local function shown() return vim.diagnostic.get(0) end
vim.cmd('filetype on | edit emqx.yaml')
local first = await(function() return shown()[1] end)
local seen = {rule = first.code, marked = vim.fn.getline(first.lnum + 1):sub(first.col + 1, first.end_col)}

vim.fn.search('inflite')
local place = vim.lsp.util.make_position_params(0, 'utf-16')
local items = vim.lsp.get_clients()[1]:request_sync('textDocument/completion', place, 30000).result
seen.offered = vim.tbl_map(function(item) return item.label end, items)

vim.lsp.buf.code_action({apply = true, filter = function(action) return action.isPreferred end})
await(function() return #shown() == 0 end)
seen.text = table.concat(vim.fn.getline(1, '$'), '\n') .. '\n'

vim.fn.search('inflight')
vim.lsp.buf.hover()
seen.hover = vim.fn.getbufline(vim.fn.winbufnr(await(function() return vim.b.lsp_floating_preview end)), 1, '$')
io.write(vim.json.encode(seen))
"#;

fn a_config_gets_a_diagnostic_completion_hover_and_a_quick_fix(scratch: &mut TempDir) -> Result<()> {
    let page = fs::read_to_string("docs/editors.md")?;
    let set_up =
        page.split_once("```lua\n").and_then(|(_, rest)| rest.split("```").next()).context("no set-up")?;
    fs::write(scratch.path().join("session.lua"), [set_up, SESSION].concat())?;
    fs::write(scratch.path().join("emqx.yaml"), MANIFEST)?;

    let own = Path::new(env!("CARGO_BIN_EXE_emqx-policy")).with_file_name("");
    let path = env::join_paths([own].into_iter().chain(env::split_paths(&env::var("PATH")?)))?;
    let mut neovim = Command::new("nvim");
    neovim.args(["--clean", "--headless", "-n", "-l", "session.lua"]).current_dir(&scratch);
    let output = neovim.env("PATH", path).env("XDG_STATE_HOME", scratch.path()).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let seen: Value = serde_json::from_slice(&output.stdout)?;
    let has = |list: &str, item: &str| seen[list].as_array().is_some_and(|it| it.contains(&item.into()));
    let expected = json!(["unknown-config-key", "max_inflite", MANIFEST.replace("inflite", "inflight")]);
    ensure!(json!([seen["rule"], seen["marked"], seen["text"]]) == expected, "{seen}");
    ensure!(has("offered", "max_inflight") && has("hover", "Default: 32"), "{seen}");
    Ok(())
}
