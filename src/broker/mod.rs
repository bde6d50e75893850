//! What a given EMQX release will do with a config and an environment.

mod image;

pub(crate) use image::{Broker, Reference, SINGLE_EDITION};
