//! What a given release of the EMQX Operator will do with a resource.

mod bind;
mod cluster;
mod config;
mod config_update;
mod container_ports;
mod env;
pub(crate) mod files;
pub(crate) mod layout;
mod listener_ports;
pub(crate) mod parser;
mod pods;
mod release;
pub(crate) mod releases;
mod service;

pub(crate) use cluster::{Cluster, Place};
pub(crate) use config::{Config, Excuse, Obstacle};
pub(crate) use container_ports::{DASHBOARD, DashboardPort};
pub(crate) use env::Environment;
pub(crate) use listener_ports::DEFAULT_LISTENERS;
pub(crate) use pods::Pods;
pub(crate) use release::Operator;
pub(crate) use service::{Port, PortSource, Service, Target};
