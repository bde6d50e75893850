//! Who gets in: authentication, authorization, API keys, passwords and the cookie.

mod api_key_malformed;
mod cookie_in_config_roots;
mod duplicate_auth_entry;
mod listener_without_users;
mod misspelt_auth_root;
mod optional_client_certificate;
mod unexpanded_placeholder;
mod unknown_placeholder;

use crate::rules::Rule;

pub(super) use misspelt_auth_root::root_meant;

pub(super) const RULES: &[Rule] = &[
    misspelt_auth_root::RULE,
    duplicate_auth_entry::RULE,
    optional_client_certificate::RULE,
    cookie_in_config_roots::RULE,
    api_key_malformed::RULE,
    unexpanded_placeholder::RULE,
    unknown_placeholder::RULE,
    listener_without_users::RULE,
];
