//! The language server, as an editor talks to it. The end-to-end tests do so with Neovim.

#![cfg(feature = "cli")]

mod client;
mod completion;
mod diagnostics;
mod quick_fixes;
mod robustness;

/// Seven lines, and nothing wrong.
const HEAD: &str = "apiVersion: apps.emqx.io/v2beta1\nkind: EMQX\nmetadata:\n  name: broker\nspec:\n  image: emqx/emqx:5.8.9\n  coreTemplate: {spec: {maxUnavailable: 1}}\n";

/// A resource whose config is a block with these lines.
fn with_config(lines: &str) -> String {
    format!("{HEAD}  config:\n    data: |\n      {}\n", lines.replace('\n', "\n      "))
}
