//! What a given EMQX release will do with a config and an environment.

mod bind;
mod boot;
mod env;
mod image;
mod listeners;

pub(crate) use bind::Bind;
pub(crate) use boot::{Boot, boot};
pub(crate) use env::{Variable, variable_path};
pub(crate) use image::{Broker, Reference, SINGLE_EDITION};
pub(crate) use listeners::{Listener, ListenerGroup};
