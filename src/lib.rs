//! Validates and defaults EMQX custom resources (`apps.emqx.io`) before they reach a cluster.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod admission;
mod broker;
mod hocon;
mod hosts;
mod operator;
mod report;
mod resource;
mod rules;
mod settings;
#[doc(hidden)]
pub mod unstable;

pub use admission::{Verdict, review};
pub use report::{AppliedFix, Finding, Severity};
pub use settings::{Settings, SettingsError};
