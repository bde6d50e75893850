//! The ways in. Each is a thin shell round `admission`, behind a feature of its own.

#[cfg(feature = "cli")]
pub(crate) mod cli;
#[cfg(feature = "js")]
pub(crate) mod js;
#[cfg(feature = "kubewarden")]
mod kubewarden;
#[cfg(feature = "server")]
mod server;
