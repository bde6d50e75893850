//! Stands in for the kubelet: a workload's container as a plain process.

use std::fs;
use std::net::SocketAddr;
use std::process::Command;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::Cluster;
use crate::tools::{items, text};

impl Cluster {
    /// `program` with the arguments, the volumes and the account of a Deployment's or a Job's first container.
    /// Only a `--listen` argument is replaced, by `address`.
    pub fn container(&self, workload: &Value, program: &str, address: Option<SocketAddr>) -> Result<Command> {
        let (namespace, pod) =
            (text(&workload["metadata"]["namespace"]), &workload["spec"]["template"]["spec"]);
        let container = &pod["containers"][0];
        for volume in items(&pod["volumes"]) {
            self.fill(namespace, volume)?;
        }
        let mut command = Command::new(program);
        for argument in items(&container["args"]).iter().map(text) {
            let unmount = |argument: String, mount: &Value| {
                argument.replace(text(&mount["mountPath"]), &format!("volumes/{}", text(&mount["name"])))
            };
            command.arg(match address.filter(|_| argument.starts_with("--listen=")) {
                Some(address) => format!("--listen={address}"),
                None => items(&container["volumeMounts"]).iter().fold(argument.into(), unmount),
            });
        }
        let kubeconfig = match pod["automountServiceAccountToken"] == true {
            true => self.kubeconfig_of(namespace, text(&pod["serviceAccountName"]))?,
            false => "absent".into(),
        };
        command
            .current_dir(self.folder())
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("HOME", self.folder()).env("KUBECONFIG", kubeconfig);
        Ok(command)
    }

    fn fill(&self, namespace: &str, volume: &Value) -> Result<()> {
        let folder = self.folder().join("volumes").join(text(&volume["name"]));
        fs::create_dir_all(&folder)?;
        let secret = volume["secret"]["secretName"].as_str();
        let source = match secret {
            Some(name) => format!("secret/{name}"),
            None => format!("configmap/{}", text(&volume["configMap"]["name"])),
        };
        let object = self.get(&format!("--namespace {namespace} {source}"))?;
        for (key, value) in object["data"].as_object().into_iter().flatten() {
            let bytes =
                if secret.is_some() { BASE64_STANDARD.decode(text(value))? } else { text(value).into() };
            fs::write(folder.join(key), bytes)?;
        }
        Ok(())
    }
}
