//! A container of a pod.

use super::{EnvEntry, IntOrString, Mount, Part, Quantity, Text};
use crate::report::Field;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ContainerKind {
    /// The one that the pod is there for.
    Main,
    Init,
    Beside,
}

/// The keys that a custom resource may name differently than a pod does.
pub(crate) struct ContainerKeys {
    pub mounts: &'static str,
    pub security: &'static str,
}

impl ContainerKeys {
    pub(super) const STANDARD: Self = Self { mounts: "volumeMounts", security: "securityContext" };
}

pub(crate) struct Container<'a> {
    pub kind: ContainerKind,
    pub variables: Vec<EnvEntry<'a>>,
    pub ports: Vec<ContainerPort<'a>>,
    pub mounts: Vec<Mount<'a>>,
    pub probes: Vec<Probe<'a>>,
    pub(super) part: Part<'a>,
    pub(super) security: Option<Part<'a>>,
}

impl<'a> Container<'a> {
    pub(super) fn read(part: Part<'a>, kind: ContainerKind, keys: &ContainerKeys) -> Self {
        let probe = |(key, kind)| Some(Probe { kind, part: part.find(key)? });
        let probes = [
            ("startupProbe", ProbeKind::Startup),
            ("readinessProbe", ProbeKind::Readiness),
            ("livenessProbe", ProbeKind::Liveness),
        ];
        Self {
            kind,
            variables: part.list("env").into_iter().map(EnvEntry).collect(),
            ports: part.list("ports").into_iter().map(ContainerPort::read).collect(),
            mounts: part.list(keys.mounts).into_iter().map(Mount).collect(),
            probes: probes.into_iter().filter_map(probe).collect(),
            security: part.find(keys.security),
            part,
        }
    }

    /// Whether it runs for as long as the main one does.
    pub(super) fn keeps_running(&self) -> bool {
        self.kind != ContainerKind::Init || self.part.json["restartPolicy"] == "Always"
    }

    /// The words of `command` and `args`; `None` for one that is no string.
    pub(crate) fn command_words(&self) -> impl Iterator<Item = Option<&'a str>> {
        let lists = ["command", "args"].into_iter().filter_map(|key| self.part.json[key].as_array());
        lists.flatten().map(|word| word.as_str())
    }

    pub(crate) fn has_post_start_hook(&self) -> bool {
        !self.part.json["lifecycle"]["postStart"].is_null()
    }

    pub(crate) fn pre_stop_hook(&self) -> Option<Field> {
        Some(self.part.find("lifecycle")?.find("preStop").filter(|hook| !hook.is_empty())?.field)
    }

    /// The `preStop` hook, and the arguments of the command that it runs.
    pub(crate) fn pre_stop_command(&self) -> Option<(Field, impl Iterator<Item = &'a str>)> {
        let command = self.part.json["lifecycle"]["preStop"]["exec"]["command"].as_array()?;
        Some((self.part.at("lifecycle.preStop").field, command.iter().filter_map(|word| word.as_str())))
    }

    /// Each request and limit that can be read.
    pub(crate) fn amounts(&self) -> impl Iterator<Item = (Field, f64)> {
        let resources = self.part.find("resources");
        let lists = ["requests", "limits"].into_iter().filter_map(move |key| resources.as_ref()?.find(key));
        lists
            .flat_map(|list| list.entries())
            .filter_map(|(_, it)| Some((it.field, Quantity::amount(it.json)?)))
    }

    /// Whether its own security context names user 0.
    pub(crate) fn runs_as_root(&self) -> bool {
        self.security.as_ref().is_some_and(|context| context.json["runAsUser"] == 0)
    }

    /// The field that makes its root filesystem read-only, if one does.
    pub(crate) fn read_only_root(&self) -> Option<Field> {
        let switch = self.security.as_ref()?.find("readOnlyRootFilesystem")?;
        (switch.json == true).then_some(switch.field)
    }
}

#[derive(Clone)]
pub(crate) struct ContainerPort<'a> {
    /// Empty if it has none.
    pub name: &'a str,
    /// `None` if the manifest does not show it.
    pub number: Option<i32>,
    /// `None` if whatever makes the pod adds it.
    pub(super) part: Option<Part<'a>>,
}

impl<'a> ContainerPort<'a> {
    pub(crate) fn supplied(name: &'a str, number: Option<i32>) -> Self {
        Self { name, number, part: None }
    }

    fn read(part: Part<'a>) -> Self {
        let name = part.json["name"].as_str().unwrap_or_default();
        Self { name, number: port_number(&part.json["containerPort"]), part: Some(part) }
    }

    pub(crate) fn field(&self) -> Option<&Field> {
        self.part.as_ref().map(|part| &part.field)
    }
}

/// Go reads an absent port as 0.
pub(super) fn port_number(json: &serde_json::Value) -> Option<i32> {
    if json.is_null() { Some(0) } else { json.as_i64()?.try_into().ok() }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ProbeKind {
    Startup,
    Readiness,
    Liveness,
}

pub(crate) struct Probe<'a> {
    pub kind: ProbeKind,
    pub(super) part: Part<'a>,
}

/// What a probe asks over the network.
pub(crate) struct ProbeTarget<'a> {
    pub field: Field,
    pub port: IntOrString<'a>,
    /// `None` for a probe that only connects.
    pub http: Option<HttpRequest<'a>>,
    /// It asks another host than its pod.
    pub has_host: bool,
}

pub(crate) struct HttpRequest<'a> {
    /// `None` if the manifest does not show it.
    pub scheme: Option<&'a str>,
    pub path: Text<'a>,
}

impl<'a> Probe<'a> {
    pub(crate) fn target(&self) -> Option<ProbeTarget<'a>> {
        let action = self.part.find("httpGet").or_else(|| self.part.find("tcpSocket"))?;
        let http = self.part.has("httpGet").then(|| HttpRequest {
            scheme: action.find("scheme").map_or(Some("HTTP"), |scheme| scheme.text()),
            path: action.get("path").into(),
        });
        let has_host = action.find("host").is_some_and(|host| !host.is_empty());
        Some(ProbeTarget { port: action.get("port").into(), http, has_host, field: action.field })
    }
}
