//! The ways in. Each is a thin shell round `admission`, behind a feature of its own.

#[cfg(feature = "cli")]
pub(crate) mod cli;
#[cfg(feature = "js")]
pub(crate) mod js;
#[cfg(feature = "kubewarden")]
mod kubewarden;
#[cfg(any(feature = "kubewarden", feature = "server"))]
mod selection;
#[cfg(feature = "server")]
mod server;
