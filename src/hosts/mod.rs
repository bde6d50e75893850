//! The ways in. Each is a thin shell round `admission`, behind a feature of its own.

#[cfg(feature = "kubewarden")]
mod kubewarden;
#[cfg(feature = "server")]
mod server;
