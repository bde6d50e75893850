//! What the broker will make of the config and the environment.

mod advice;
mod changes;
mod colliding_ports;
mod config_value_changed;
mod conflicting_settings;
mod deprecated_config_key;
mod duplicate_auth_entry;
mod env_crashes_boot;
mod env_value_changed;
mod foreign_bind;
mod ignored_config_root;
mod ignored_env_variable;
mod invalid_config_value;
mod loopback_bind;
mod malformed_license_key;
mod missing_config_key;
mod misspelt_auth_root;
mod optional_client_certificate;
mod packet_size_over_protocol;
mod startup;
mod undefined_zone;
mod unknown_config_key;

#[cfg(feature = "cli")]
pub(crate) use startup::{Memo, Startup};

use super::Rule;

/// Every rule here inspects one node's start, so the same list serves a cluster and a bare file.
macro_rules! family {
    ($($rule:ident),+ $(,)?) => {
        pub(super) const RULES: &[Rule] = &[$($rule::RULE),+];

        /// The findings for a config file, with no operator involved.
        #[cfg(feature = "cli")]
        pub(crate) fn inspect(startup: &Startup) -> Vec<crate::report::Finding> {
            let mut findings = Vec::new();
            $(
                let earlier = findings.len();
                $rule::inspect(startup, &mut findings);
                findings[earlier..].iter_mut().for_each(|finding| finding.rule = $rule::RULE.name);
            )+
            findings
        }
    };
}

family![
    unknown_config_key,
    invalid_config_value,
    missing_config_key,
    conflicting_settings,
    malformed_license_key,
    env_crashes_boot,
    misspelt_auth_root,
    ignored_config_root,
    ignored_env_variable,
    deprecated_config_key,
    env_value_changed,
    config_value_changed,
    colliding_ports,
    loopback_bind,
    foreign_bind,
    undefined_zone,
    duplicate_auth_entry,
    optional_client_certificate,
    packet_size_over_protocol,
];
