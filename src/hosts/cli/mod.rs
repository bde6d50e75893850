//! The `emqx-policy` command.

mod anchors;
mod check;
mod conf;
mod diagnostic;
mod diff;
mod explain;
mod fix;
mod github;
mod input;
mod kustomizations;
mod lsp;
mod migrate;
mod notices;
mod options;
mod output;
mod preview;
mod render;
mod replace;
mod results;
mod run;
mod sarif;
mod shared_warnings;
mod show;
mod tally;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use super::server;
use diagnostic::Failure;

const EXAMPLES: &str = "\
Examples:
  emqx-policy check deploy/ --operator-version 2.2.29
  emqx-policy check --render overlays/prod
  kubectl get emqx -A -o yaml | emqx-policy check - --upgrade-operator 2.3.0
  emqx-policy fix emqx.yaml --write
  emqx-policy migrate emqx.yaml --to v3beta1
  emqx-policy show emqx.yaml
  emqx-policy explain unknown-field

Exit status: 0 if nothing would be denied, 1 if something would, 2 for wrong usage or an unreadable input.";

/// Checks EMQX resources before they reach a cluster: will the broker boot, will the operator cope, and which
/// ports will be exposed?
#[derive(Parser)]
#[command(name = "emqx-policy", version, after_help = EXAMPLES, arg_required_else_help = true)]
enum Command {
    /// Judge EMQX and Rebalance resources, and workloads that run EMQX, as the cluster would
    Check(check::Args),
    /// Print the fixes as a diff, or apply them
    Fix(fix::Args),
    /// Carry resources to a later API version: print the change as a diff, or apply it
    Migrate(migrate::Args),
    /// Show the listeners that will run and the Service ports that will exist
    Show(show::Args),
    /// Read or check a bare emqx.conf, with no operator involved
    Conf(conf::Args),
    /// Print a rule's page or the facts of a config key, or list the rules
    Explain(explain::Args),
    /// Run the language server for editors, on standard input and output
    Lsp(lsp::Args),
    /// Run the Gatekeeper provider and the admission webhook, over HTTPS
    Serve {
        #[command(flatten)]
        server: server::Args,
        #[command(flatten)]
        settings: options::SettingsArgs,
    },
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(emqx-policy completions bash)")]
    Completions { shell: clap_complete::Shell },
}

/// How a command ended, as its exit status. Of several, the last in this order counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Allowed = 0,
    Denied = 1,
    Unreadable = 2,
}

/// Runs the command line tool on this process's arguments.
#[doc(hidden)]
pub fn run_cli() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check(args) => check::run(&args),
        Command::Fix(args) => fix::run(&args),
        Command::Migrate(args) => migrate::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Conf(args) => conf::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Lsp(args) => lsp::run(&args),
        Command::Serve { server, settings } => serve(server, &settings),
        Command::Completions { shell } => completions(shell),
    };
    let status = outcome.unwrap_or_else(|failure| {
        failure.report();
        Status::Unreadable
    });
    ExitCode::from(status as u8)
}

fn serve(args: server::Args, settings: &options::SettingsArgs) -> Result<Status, Failure> {
    server::run(args, settings.read()?).map_err(|error| Failure::new(error.to_string()))?;
    Ok(Status::Allowed)
}

fn completions(shell: clap_complete::Shell) -> Result<Status, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "emqx-policy", &mut script);
    output::print(|out| io::Write::write_all(out, &script))?;
    Ok(Status::Allowed)
}
