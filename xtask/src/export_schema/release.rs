//! What the folder of an installed EMQX says about itself.

use std::collections::BTreeMap;
use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail};

/// The shell variables that the release's start script reads.
const VARIABLES: &str = "releases/emqx_vars";

pub struct Release {
    version: String,
    is_enterprise: bool,
    pub schema_module: String,
    pub erl: PathBuf,
    /// The `ebin` folder of each application.
    pub code: Vec<PathBuf>,
}

impl Release {
    pub fn read(folder: &Path) -> Result<Self> {
        let folder = path::absolute(folder)?;
        let variables = fs::read_to_string(folder.join(VARIABLES)).with_context(|| {
            format!("{} is not an installed EMQX 5 or later: cannot read {VARIABLES}", folder.display())
        })?;
        let get =
            |name| variable(&variables, name).with_context(|| format!("{VARIABLES} does not set {name}"));
        Ok(Self {
            version: get("REL_VSN")?.into(),
            is_enterprise: get("IS_ENTERPRISE")? == "yes",
            schema_module: get("SCHEMA_MOD")?.into(),
            erl: folder.join(format!("erts-{}/bin/erl", get("ERTS_VSN")?)),
            code: code_folders(&folder.join("lib"))?,
        })
    }

    /// The version without a suffix such as `-rc.1`, which the tables cannot hold.
    pub fn number(&self) -> &str {
        self.version.split_once('-').map_or(&self.version, |(number, _)| number)
    }

    pub fn edition(&self) -> &'static str {
        if self.is_enterprise { "ee" } else { "ce" }
    }

    /// Upstream's tags lost their letter with 6.0.
    pub fn tag(&self) -> String {
        let letter = match (self.version.starts_with("5."), self.is_enterprise) {
            (true, true) => "e",
            (true, false) => "v",
            (false, _) => "",
        };
        format!("{letter}{}", self.version)
    }
}

/// An upgrade appends new values, so the last one counts.
fn variable<'a>(variables: &'a str, name: &str) -> Option<&'a str> {
    let value = variables.lines().rev().find_map(|line| line.strip_prefix(name)?.strip_prefix('='))?;
    Some(value.trim().trim_matches(['"', '\'']))
}

fn code_folders(lib: &Path) -> Result<Vec<PathBuf>> {
    let mut folders = BTreeMap::new();
    for entry in fs::read_dir(lib).with_context(|| format!("cannot read {}", lib.display()))? {
        let entry = entry?;
        let (name, code) = (entry.file_name().to_string_lossy().into_owned(), entry.path().join("ebin"));
        let application = name.split_once('-').map_or(&*name, |(application, _)| application);
        if code.is_dir() && folders.insert(application.to_owned(), code).is_some() {
            bail!("{} holds two versions of {application}: use a fresh copy of the release", lib.display());
        }
    }
    Ok(folders.into_values().collect())
}
