//! The options that say under which settings and releases resources are judged.

use std::path::{Path, PathBuf};

use super::diagnostic::Failure;
use super::input::{File, Files, Paths, is_standard_input};
use super::render;
use super::run::Run;
use crate::manifest::{self, Checker, Source, Stored};
use crate::settings::{Edition, Releases, Settings, Version};

#[derive(clap::Args)]
#[command(next_help_heading = "Settings")]
pub(super) struct SettingsArgs {
    /// The settings as YAML or JSON, or the Kubewarden policy or Gatekeeper constraint that holds them
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// The installed operator release [default: by API version]
    #[arg(long, value_name = "VERSION", value_parser = operator_version)]
    operator_version: Option<Version>,
    /// The EMQX release, for images that do not say
    #[arg(long, value_name = "VERSION", value_parser = broker_version)]
    broker_version: Option<Releases>,
    /// The EMQX edition, for images that do not say
    #[arg(long, value_name = "ce|ee", value_parser = edition)]
    broker_edition: Option<Edition>,
}

#[derive(clap::Args)]
pub(super) struct JudgingArgs {
    #[command(flatten)]
    settings: SettingsArgs,
    /// Take every ${VAR} for a Flux variable, even in the config text or if it looks like the broker's placeholder
    #[arg(long)]
    flux: bool,
}

pub(super) fn operator_version(text: &str) -> Result<Version, &'static str> {
    Version::parse(text)
        .filter(|version| version.major >= 2)
        .ok_or("expected a whole version from 2.0.0 on, such as 2.2.29")
}

pub(super) fn broker_version(text: &str) -> Result<Releases, &'static str> {
    Releases::parse(text).ok_or("expected a version such as 5.8.9, or a series such as 5.8")
}

pub(super) fn edition(text: &str) -> Result<Edition, &'static str> {
    Edition::parse(text).ok_or("expected ce or ee")
}

impl SettingsArgs {
    /// Flags win over the file.
    pub(super) fn read(&self) -> Result<Settings, Failure> {
        self.over(self.settings.as_deref())
    }

    fn over(&self, file: Option<&Path>) -> Result<Settings, Failure> {
        let settings = file.map_or(Ok(Settings::default()), read_settings)?;
        Ok(Settings {
            operator_version: self.operator_version.or(settings.operator_version),
            broker_version: self.broker_version.or(settings.broker_version),
            broker_edition: self.broker_edition.or(settings.broker_edition),
            ..settings
        })
    }
}

pub(super) fn read_settings(path: &Path) -> Result<Settings, Failure> {
    let File { name, content, .. } = File::read(path);
    let settings = content.and_then(|(text, _)| manifest::read_settings(&Source::new(&text)));
    settings.map_err(|problem| Failure::InFile(name, problem))
}

impl JudgingArgs {
    /// For an editor's folder, from which the path of the settings starts. `default` counts if none is given.
    pub(super) fn checker_in(&self, folder: &Path, default: Option<PathBuf>) -> Result<Checker, Failure> {
        let file = self.settings.settings.as_ref().map(|file| folder.join(file)).or(default);
        Ok(Checker { settings: self.settings.over(file.as_deref())?, flux: self.flux, ..Checker::default() })
    }

    /// `old` holds the stored resources, if `inputs` are updates. Its files are returned for what else they hold.
    pub(super) fn checker(&self, inputs: &Paths, old: Option<&Path>) -> Result<(Checker, Files), Failure> {
        self.checker_rendering(inputs, old, &render::Args::default())
    }

    /// The same, where `old` is rendered as the inputs are.
    pub(super) fn checker_rendering(
        &self,
        inputs: &Paths,
        old: Option<&Path>,
        rendering: &render::Args,
    ) -> Result<(Checker, Files), Failure> {
        let others = [self.settings.settings.as_deref(), old].into_iter().flatten();
        if others.filter(|path| is_standard_input(path)).count() + usize::from(inputs.has_standard_input())
            > 1
        {
            return Err(Failure::new("standard input (-) can be read only once"));
        }
        let mut checker = Checker { settings: self.settings.read()?, flux: self.flux, ..Checker::default() };
        let old_files =
            old.map(|old| inputs.like(old).read_or_render(rendering)).transpose()?.unwrap_or_default();
        checker.old = stored_in(&old_files, &checker)?;
        Ok((checker, old_files))
    }
}

/// An unreadable file stops the command: its resources would otherwise be judged as new, and wrongly denied.
fn stored_in(files: &Files, checker: &Checker) -> Result<Stored, Failure> {
    let (mut old, sources) = (Stored::default(), files.sources());
    // A patch has the name of its base, and is stored nowhere.
    let read = Run::new(files, &sources, checker).each_resource(|source, resource| {
        (!source.is_patch).then(|| (resource.identity(), resource.to_json()))
    });
    for (read, _) in read.into_iter().zip(&files.all).filter(|(_, file)| !file.is_patch()) {
        if let Some(problem) = read.problems.into_iter().next() {
            return Err(Failure::InFile(read.file.into(), problem));
        }
        for (identity, object) in read.results {
            old.add(identity, object)
                .map_err(|fault| Failure::new(format!("--old {fault}; the second is in {}", read.file)))?;
        }
    }
    Ok(old)
}
