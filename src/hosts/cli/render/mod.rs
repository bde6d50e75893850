//! `--render`: what the user's own Kustomize or Helm makes of a folder.

mod targets;
mod tools;

use std::path::{Path, PathBuf};

use super::input::{self, File};
use super::kustomizations::kustomization_in;
use crate::manifest::{Recipe, encoding};
pub(super) use targets::{Target, split};

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Rendering")]
#[group(id = "rendering")]
pub(super) struct Args {
    /// Render kustomizations and charts first, with your kustomize, kubectl or helm
    #[arg(long)]
    pub render: bool,
    /// A file of values for Helm; may be repeated
    #[arg(long, value_name = "FILE", requires = "render")]
    pub values: Vec<PathBuf>,
}

/// How a text was made.
pub(super) struct Rendering {
    /// The file that stands for it, where only a real one can be pointed at.
    pub anchor: String,
    pub recipe: Recipe,
    pub is_chart: bool,
}

impl Target {
    pub(super) fn render(&self, values: &[PathBuf]) -> File {
        let mut recipe = Recipe::default();
        let (output, anchor) = match self {
            Self::Kustomization(folder) => {
                for path in targets::kustomizations_under(folder) {
                    File::read(&path).with_source(|source| recipe.add_kustomization(source));
                }
                (tools::kustomize(folder), kustomization_in(folder))
            }
            Self::Chart(chart) => {
                // Helm reads them first, since a pipe can be read only once.
                let output = tools::helm(chart, values);
                let mut files = Vec::from([chart.join("values.yaml")]);
                files.extend_from_slice(values);
                files.retain(|path| path.is_file());
                files
                    .iter()
                    .for_each(|path| File::read(path).with_source(|source| recipe.add_values(source)));
                (output, files.pop())
            }
        };
        let path: &Path = self.path();
        let rendering = Rendering {
            anchor: input::shown(anchor.as_deref().unwrap_or(path)),
            recipe,
            is_chart: matches!(self, Self::Chart(_)),
        };
        let folder = Some(input::shown(path)).filter(|it| !it.is_empty()).unwrap_or(".".into());
        File::rendered(path, format!("{folder} (rendered)"), output.map(encoding::decode), rendering)
    }
}
