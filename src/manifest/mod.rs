//! Resources as files hold them: reading, checking, describing and fixing. The CLI and the Node package share it.

mod check;
mod crd;
mod duplicates;
mod edit;
pub(crate) mod encoding;
mod fix;
pub(crate) mod lines;
mod locate;
mod overview;
mod settings_file;
mod source;
mod upgrade;
mod yaml;

pub(crate) use check::{Checker, Report};
pub(crate) use fix::Fixed;
pub(crate) use overview::Overview;
pub(crate) use settings_file::read_settings;
pub(crate) use source::{Identity, Problem, Resource, Source};
pub(crate) use upgrade::Upgrade;
