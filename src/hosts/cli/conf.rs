//! `conf parse` and `conf check`: a bare `emqx.conf`, with no operator involved.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::diagnostic::{Diagnostic, Failure};
use super::{Status, input, options, output};
use crate::admission;
use crate::broker::{Bind, Boot, Broker, Config, Listener, Variable};
use crate::deployment::BrokerNode;
use crate::hocon::{Dialect, Options, Route};
use crate::report::{Certainty, Field, Finding, Severity};
use crate::settings::{Edition, Releases, Settings};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print the tree that a broker reads from a HOCON file, as JSON
    Parse(Source),
    /// Check whether a broker loads a config file
    #[command(
        after_help = "Example:\n  emqx-policy conf check emqx.conf --broker-version 5.8.9 --env EMQX_NODE__COOKIE=x"
    )]
    Check(CheckArgs),
}

#[derive(clap::Args)]
struct Source {
    /// The config file, or - for standard input
    file: PathBuf,
    /// The release of EMQX, such as 5.8.9, or a series such as 5.8
    #[arg(long, value_name = "VERSION", value_parser = options::broker_version)]
    broker_version: Releases,
}

#[derive(clap::Args)]
struct CheckArgs {
    #[command(flatten)]
    source: Source,
    /// ce for open source, ee for Enterprise; from 5.9 there is only ee
    #[arg(long = "broker-edition", visible_alias = "edition", value_name = "ce|ee", value_parser = options::edition, default_value = "ce")]
    edition: Edition,
    /// A variable of the broker's environment; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    env: Vec<String>,
    /// The policy's settings as YAML or JSON, of which `rules` and `enforce` apply
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Show the config's lines, which may hold secrets, even if the output is not a terminal
    #[arg(long)]
    show_source: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Human,
    Json,
}

#[derive(Serialize)]
struct Report {
    /// The verdict of the broker's own check, which lets some errors through.
    loads: bool,
    findings: Vec<Finding>,
    listeners: Option<BTreeMap<String, ListenerReport>>,
}

#[derive(Serialize)]
struct ListenerReport {
    bind: Option<String>,
    enable: bool,
}

pub(super) fn run(args: &Args) -> Result<Status, Failure> {
    match &args.command {
        Command::Parse(source) => parse(source),
        Command::Check(args) => check(args),
    }
}

impl Source {
    /// The file's name and text. A byte order mark stays in, since the broker's parser has its own rule for it.
    fn read(&self) -> Result<(String, String), Failure> {
        let name = self.file.display().to_string();
        let text = if input::is_standard_input(&self.file) {
            io::read_to_string(io::stdin())
        } else {
            std::fs::read_to_string(&self.file)
        };
        let text = text.map_err(|error| Failure::new(format!("cannot read {name}: {error}")))?;
        Ok((name, text))
    }

    /// A series is read as its newest release reads it.
    fn config(&self, text: &str) -> Config {
        let options = Options::new(Dialect::of(self.broker_version.last), Route::File);
        let mut config = Config::of_text(Field::default(), text, options);
        // An absolute path is one on the broker's machine, which need not be this one.
        config.require_includes(|path| {
            Path::new(path).is_absolute() || self.file.with_file_name(path).exists()
        });
        config
    }
}

fn diagnostic<'d>(file: &'d str, finding: &'d Finding) -> Diagnostic<'d> {
    Diagnostic {
        file,
        rule: Some(finding.rule),
        severity: finding.severity,
        position: finding.line.zip(finding.column),
        span: finding.span,
        subject: None,
        message: &finding.message,
        help: &finding.help,
        also_in: None,
    }
}

fn parse(source: &Source) -> Result<Status, Failure> {
    let (name, text) = source.read()?;
    let config = source.config(&text);
    if let Some(root) = config.root() {
        return output::print(|out| writeln!(out, "{root}")).map(|()| Status::Allowed);
    }
    let node = BrokerNode::bare(Broker::stated(source.broker_version, None), config, Vec::new());
    for finding in admission::judge_node(&node, &Settings::default()) {
        diagnostic(&name, &finding).report();
    }
    Ok(Status::Denied)
}

fn check(args: &CheckArgs) -> Result<Status, Failure> {
    let env = variables(&args.env)?;
    let (name, text) = args.source.read()?;
    let broker = Broker::stated(args.source.broker_version, Some(args.edition));
    let settings = args.settings.as_deref().map_or(Ok(Settings::default()), options::read_settings)?;
    let report = judge(&BrokerNode::bare(broker, args.source.config(&text), env), &settings);
    let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    match args.format {
        Format::Json => output::print_json(&report)?,
        Format::Human => output::print(|out| {
            let source = output::shows_source(args.show_source).then_some(text.as_str());
            for finding in &report.findings {
                writeln!(
                    out,
                    "{}\n",
                    diagnostic(&name, finding).render(source, output::has_colour(&io::stdout()))
                )?;
            }
            let verdict =
                if report.loads { "nothing proves that it fails to load in" } else { "it does not load in" };
            let (errors, warnings) = (
                output::counted(errors, "error"),
                output::counted(report.findings.len() - errors, "warning"),
            );
            writeln!(out, "{errors}, {warnings}: {verdict} {broker}")
        })?,
    }
    Ok(if errors == 0 { Status::Allowed } else { Status::Denied })
}

/// The last value of a name counts. Clap would repeat a malformed argument, which may be a secret.
fn variables(assignments: &[String]) -> Result<Vec<Variable>, Failure> {
    let pairs: Option<BTreeMap<&str, &str>> = assignments.iter().map(|it| it.split_once('=')).collect();
    let pairs = pairs.ok_or_else(|| Failure::new("--env takes NAME=VALUE"))?;
    Ok(pairs.into_iter().map(|(name, value)| Variable::new(name, Some(value), None)).collect())
}

fn judge(node: &BrokerNode, settings: &Settings) -> Report {
    let boot = &node.boot;
    let loads = node.config.root().is_some() && !boot.faults.iter().any(|fault| node.is_stopped_by(fault));
    let listeners = boot.listeners.iter().map(|listener| (listener.key(), listener_report(listener, boot)));
    Report {
        loads,
        findings: admission::judge_node(node, settings),
        listeners: loads.then(|| listeners.collect()),
    }
}

fn listener_report(listener: &Listener, boot: &Boot) -> ListenerReport {
    let bind = match listener.bind {
        Bind::Missing => None,
        // 5.0 loads a port that is out of range.
        Bind::Unknown => listener
            .node(&boot.config)
            .and_then(|settings| settings.get("bind"))
            .map(|bind| bind.as_str().map_or_else(|| bind.to_string(), String::from)),
        Bind::At { .. } => Some(listener.bind.to_string()),
    };
    ListenerReport { bind, enable: listener.enabled != Certainty::Never }
}
