//! Validates and defaults EMQX custom resources (`apps.emqx.io`) before they reach a cluster.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]
// Built with no host, as the fuzzers do, some of what hosts share has no caller.
#![cfg_attr(
    not(any(feature = "cli", feature = "js", feature = "kubewarden")),
    allow(dead_code, unused_imports)
)]

mod admission;
mod broker;
mod deployment;
mod hocon;
mod hosts;
mod kubernetes;
#[cfg(feature = "manifest")]
mod manifest;
mod operator;
mod report;
mod resource;
mod rules;
mod settings;
mod sorting;
#[doc(hidden)]
pub mod unstable;

pub use admission::{Verdict, review};
#[cfg(feature = "cli")]
pub use hosts::cli::run_cli;
pub use report::{AppliedFix, Finding, Severity};
pub use settings::{Settings, SettingsError};
