//! Validates and defaults EMQX custom resources (`apps.emqx.io`) before they reach a cluster.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod broker;
mod hocon;
mod report;
mod settings;
#[doc(hidden)]
pub mod unstable;

pub use report::{AppliedFix, Finding, Severity};
pub use settings::{Settings, SettingsError};
