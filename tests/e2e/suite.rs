//! Groups of scenarios that share their servers, and the list of those that cannot run here.

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use libtest_mimic::{Arguments, Trial};

pub type Scenario<T> = (&'static str, fn(&mut T) -> Result<()>);

/// Lists functions as scenarios, each under its own name.
macro_rules! scenarios {
    ($($function:ident),+ $(,)?) => {
        &[$((stringify!($function), $function)),+]
    };
}
pub(crate) use scenarios;

/// Something that `make e2e` cannot install.
#[derive(Clone, Copy)]
pub enum Need {
    Program(&'static str),
    /// The folder with `crds/` and `engine-crds/`.
    Upstream,
    /// `charts/gatekeeper/crds` of the release on PATH.
    GatekeeperCrds,
}

impl Need {
    pub fn path(self) -> Result<PathBuf> {
        let folder = |name| {
            env::var_os(name).filter(|path| !path.is_empty()).with_context(|| format!("{name} is not set"))
        };
        Ok(match self {
            Self::Program(name) => which::which(name).with_context(|| format!("{name} is not on PATH"))?,
            Self::Upstream => folder("EMQX_POLICY_UPSTREAM")?.into(),
            Self::GatekeeperCrds => folder("GATEKEEPER_CRDS")?.into(),
        })
    }
}

#[derive(Default)]
pub struct Suite {
    trials: Vec<Trial>,
    skipped: Vec<String>,
}

impl Suite {
    /// The group's servers start with the first of its scenarios to run, and stop after the last.
    pub fn add<T: Send + 'static>(
        &mut self,
        group: &str,
        needs: &[Need],
        start: impl Fn() -> Result<T> + Copy + Send + 'static,
        scenarios: &[Scenario<T>],
    ) {
        let lack = needs.iter().find_map(|need| need.path().err());
        self.skipped.extend(
            lack.iter().map(|lack| format!("skipped {group} ({} scenarios): {lack}", scenarios.len())),
        );
        let shared = Arc::new(Mutex::new(None));
        for &(name, scenario) in scenarios {
            let shared = Arc::clone(&shared);
            let trial = Trial::test(format!("{group}::{name}"), move || {
                let mut servers = shared.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
                match servers.get_or_insert_with(start) {
                    Ok(servers) => scenario(servers).map_err(|fault| format!("{fault:#}").into()),
                    Err(fault) => Err(format!("set-up failed: {fault:#}").into()),
                }
            });
            self.trials.push(trial.with_ignored_flag(lack.is_some()));
        }
    }

    pub fn run(self) -> ExitCode {
        // Some scenarios stop a server that their group shares.
        let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
        let conclusion = libtest_mimic::run(&arguments, self.trials);
        self.skipped.iter().for_each(|line| println!("{line}"));
        conclusion.exit_code()
    }
}
