//! What a given EMQX release will do with a config and an environment.

mod bind;
mod boot;
mod builds;
mod canonical;
mod check;
mod config;
#[cfg(feature = "manifest")]
mod defaults;
mod describe;
mod emqx4;
mod env;
mod fault;
pub(crate) mod files;
pub(crate) mod formats;
#[cfg(feature = "manifest")]
pub(crate) mod guide;
mod image;
mod listeners;
mod lookup;
pub(crate) mod placeholders;
pub(crate) mod references;
pub(crate) mod releases;
pub(crate) mod rule_engine;
mod schema;
mod secrets;
pub(crate) mod start_script;
#[cfg_attr(not(feature = "manifest"), allow(dead_code, reason = "only files hold workloads"))]
pub(crate) mod stock;
mod suggest;
#[cfg(test)]
mod tests;
mod upgrade;

pub(crate) use bind::Bind;
pub(crate) use boot::{Boot, DISTRIBUTION_PORT, boot, copy_for_boot};
pub(crate) use builds::{Builds, Tables};
pub(crate) use check::bytes;
pub(crate) use config::{Config, Excuse};
#[cfg(feature = "manifest")]
pub(crate) use defaults::{DefaultChange, changed_defaults, defaults_changed_in_6_3};
pub(crate) use describe::remedy;
pub(crate) use emqx4::emqx4_successor;
pub(crate) use env::{Variable, variable_name, variable_path};
pub(crate) use fault::{Change, Conflict, Crash, Expected, Fault, FaultKind, LicenseFault};
pub(crate) use image::{Broker, Reference};
pub(crate) use listeners::{LONGEST_NAME, Listener, ListenerGroup, bare_gateways, tombstones};
pub(crate) use lookup::{builds_with, holds_text};
#[cfg(feature = "manifest")]
pub(crate) use lookup::{holds_float, is_unknown_key, list_by_index};
pub(crate) use suggest::{Suggestion, choice, is_flattened_path, successor, suggest};
pub(crate) use upgrade::{is_step, sql_templates};
