//! The cases in `fixtures/<rule>.yaml`: each a resource in shorthand, and what its rule must say of it.

use std::fs;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Map, Value, json};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expect {
    Error,
    Warning,
    /// A near miss: the rule must stay silent.
    None,
}

/// A resource in shorthand. Every key is optional:
///
/// | Key | Stands for |
/// | --- | --- |
/// | `api`, `kind` | the version in `apiVersion` (v2beta1), and the kind (EMQX) |
/// | `metadata` | additions to `{name: broker, namespace: mqtt}` |
/// | `image`, `config` | `spec.image` (emqx/emqx:5.8.9), and the config of this API version |
/// | `core`, `replicant` | the `spec` of that template |
/// | `env` | the cores' `env`, as a map from name to value; a null value is taken from a Secret |
/// | `listeners`, `dashboard` | the `spec` of that Service template |
/// | `spec` | further fields of `spec`; `spec: null` leaves `spec` out |
/// | `mounts` | the broker's volumes and their mounts, as a map from the mount's path to the volume's source |
///
/// A StatefulSet, Deployment, DaemonSet or Pod has one container and the label `app: broker`. Its keys are `kind`,
/// `metadata`, `image`, `env`, `mounts` and `spec`, and further fields of its `pod` and its `container`.
type Shorthand = Map<String, Value>;

#[derive(Debug, Clone, Deserialize)]
pub struct Case {
    /// What the case shows.
    pub case: String,
    pub expect: Expect,
    /// How many findings the rule gives, if more than one.
    count: Option<usize>,
    /// Short for the setting `operatorVersion`.
    operator: Option<String>,
    #[serde(default)]
    settings: Map<String, Value>,
    /// Words that the findings must hold.
    #[serde(default)]
    pub says: Vec<String>,
    /// Secrets that no finding of any rule may hold.
    #[serde(default)]
    pub hides: Vec<String>,
    /// Judged by the CLI as a file, rather than at admission.
    #[serde(default)]
    pub file: bool,
    /// The CLI gets `--flux`.
    #[serde(default)]
    pub flux: bool,
    /// Further flags for the CLI, which then judges the case.
    #[serde(default)]
    pub flags: Vec<String>,
    /// The other objects in the file, each written as `{Kind: name, ...}`.
    #[serde(default)]
    context: Vec<Map<String, Value>>,
    /// The files from which the resource was rendered, by their names.
    #[serde(default)]
    pub rendered_from: Map<String, Value>,
    /// Makes the case an update: the keys in which the stored resource differs. A null takes a key away.
    old: Option<Shorthand>,
    /// The keys in which the resource differs once the rule's fix is made. Without it, there must be no fix.
    fixed: Option<Shorthand>,
    /// The fix is a default, which admission makes under `mutate`.
    #[serde(default)]
    pub default: bool,
    #[serde(flatten)]
    resource: Shorthand,
}

pub fn fixture_path(rule: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(format!("tests/rules/fixtures/{rule}.yaml"))
}

pub fn cases_of(rule: &str) -> Vec<Case> {
    let path = fixture_path(rule);
    let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    serde_norway::from_str(&text).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// An `AdmissionRequest` as the API server sends it.
pub fn request(object: &Value, old: Option<&Value>) -> Value {
    let version = object["apiVersion"].as_str().and_then(|api| api.rsplit('/').next());
    let plural = if object["kind"] == "EMQX" { "emqxes" } else { "rebalances" };
    let mut request = json!({
        "uid": "1",
        "kind": {"group": "apps.emqx.io", "version": version, "kind": object["kind"]},
        "resource": {"group": "apps.emqx.io", "version": version, "resource": plural},
        "operation": if old.is_some() { "UPDATE" } else { "CREATE" },
        "userInfo": {},
        "object": object,
    });
    if let Some(old) = old {
        request["oldObject"] = old.clone();
    }
    request
}

impl Case {
    pub fn object(&self) -> Value {
        expand(&self.resource)
    }

    pub fn old(&self) -> Option<Value> {
        self.old.as_ref().map(|differences| self.variant(differences))
    }

    pub fn fixed(&self) -> Option<Value> {
        self.fixed.as_ref().map(|differences| self.variant(differences))
    }

    pub fn context(&self) -> Vec<Value> {
        let expand = |shorthand: &Map<String, Value>| {
            let mut fields = shorthand.clone();
            let kind = fields.keys().find(|key| key.starts_with(char::is_uppercase)).expect("a kind").clone();
            let mut object =
                json!({"kind": kind, "metadata": {"name": fields.remove(&kind), "namespace": "mqtt"}});
            object["apiVersion"] = api_version(&kind).into();
            json_patch::merge(&mut object, &fields.into());

            object
        };
        self.context.iter().map(expand).collect()
    }

    /// Whether only a file can show it.
    pub fn needs_file(&self) -> bool {
        self.file || !self.flags.is_empty() || !self.context.is_empty() || is_workload(&self.object())
    }

    pub fn count(&self) -> usize {
        self.count.unwrap_or(usize::from(self.expect != Expect::None))
    }

    pub fn settings(&self) -> Value {
        let mut settings = self.settings.clone();
        settings.extend(self.operator.clone().map(|version| ("operatorVersion".into(), version.into())));
        settings.into()
    }

    fn variant(&self, differences: &Shorthand) -> Value {
        let mut shorthand = self.resource.clone();
        for (key, value) in differences {
            match value {
                Value::Null => shorthand.remove(key),
                _ => shorthand.insert(key.clone(), value.clone()),
            };
        }
        expand(&shorthand)
    }
}

pub fn api_version(kind: &str) -> &'static str {
    match kind {
        "EMQX" | "Rebalance" => "apps.emqx.io/v2beta1",
        "StatefulSet" | "Deployment" | "DaemonSet" => "apps/v1",
        "Role" | "RoleBinding" | "ClusterRole" | "ClusterRoleBinding" => "rbac.authorization.k8s.io/v1",
        "Certificate" => "cert-manager.io/v1",
        "ExternalSecret" => "external-secrets.io/v1",
        "SealedSecret" => "bitnami.com/v1alpha1",
        "Kustomization" => "kustomize.config.k8s.io/v1beta1",
        _ => "v1",
    }
}

pub fn is_workload(object: &Value) -> bool {
    ["StatefulSet", "Deployment", "DaemonSet", "Pod"].iter().any(|kind| object["kind"] == *kind)
}

/// The volumes, and their mounts. A source's `subPath` and `readOnly` go to the mount.
fn volumes_and_mounts(by_path: &Value) -> (Vec<Value>, Vec<Value>) {
    let pair = |(index, (path, source)): (usize, (&String, &Value))| {
        let (mut volume, mut mount) = (source.clone(), json!({"mountPath": path}));
        for key in ["subPath", "readOnly"] {
            volume.as_object_mut().unwrap().remove(key).into_iter().for_each(|value| mount[key] = value);
        }
        let name = source.get("name").cloned().unwrap_or(format!("volume-{index}").into());
        (volume["name"], mount["name"]) = (name.clone(), name);
        (volume, mount)
    };
    by_path.as_object().expect("`mounts` is a map").iter().enumerate().map(pair).unzip()
}

fn expand_workload(kind: &str, shorthand: &Shorthand) -> Value {
    let (mut container, mut pod) = (json!({"name": "emqx", "image": "emqx/emqx:5.8.9"}), json!({}));
    let mut rest = json!({});
    for (key, value) in shorthand {
        match key.as_str() {
            "kind" => {}
            "metadata" | "spec" => rest[key] = value.clone(),
            "image" => container["image"] = value.clone(),
            "env" if value.is_object() => container["env"] = env_list(value).into(),
            "env" => container["env"] = value.clone(),
            "container" => json_patch::merge(&mut container, value),
            "pod" => json_patch::merge(&mut pod, value),
            "mounts" => {
                let (volumes, mounts) = volumes_and_mounts(value);
                (pod["volumes"], container["volumeMounts"]) = (volumes.into(), mounts.into());
            }
            _ => panic!("a workload's case has the unknown key `{key}`"),
        }
    }
    let sidecars = pod["containers"].as_array().cloned().unwrap_or_default();
    pod["containers"] = [container].into_iter().chain(sidecars).collect();
    let (labels, metadata) = (json!({"app": "broker"}), json!({"name": "broker", "namespace": "mqtt"}));
    let mut object = json!({"apiVersion": api_version(kind), "kind": kind, "metadata": metadata});
    match kind {
        "Pod" => (object["metadata"]["labels"], object["spec"]) = (labels, pod),
        _ => {
            object["spec"] = json!({"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}})
        }
    }
    if kind == "StatefulSet" {
        object["spec"]["serviceName"] = "peers".into();
    }
    json_patch::merge(&mut object, &rest);
    object
}

fn expand(shorthand: &Shorthand) -> Value {
    let word = |key: &str, default| shorthand.get(key).and_then(Value::as_str).unwrap_or(default);
    let (api, kind) = (word("api", "v2beta1"), word("kind", "EMQX"));
    if is_workload(&json!({"kind": kind})) {
        return expand_workload(kind, shorthand);
    }
    let mut object = json!({"apiVersion": format!("apps.emqx.io/{api}"), "kind": kind, "metadata": {"name": "broker", "namespace": "mqtt"}});
    if kind == "EMQX" {
        object["spec"] = json!({"image": "emqx/emqx:5.8.9"});
    }
    for (key, value) in shorthand {
        let addition = match (key.as_str(), api) {
            ("api" | "kind", _) => continue,
            ("metadata" | "spec", _) => json!({key: value}),
            ("image", _) => json!({"spec": {"image": value}}),
            ("config", "v2alpha1") => json!({"spec": {"bootstrapConfig": value}}),
            ("config", "v3beta1") => json!({"spec": {"config": {"roots": value}}}),
            ("config", _) => json!({"spec": {"config": {"data": value}}}),
            ("core" | "replicant", _) => json!({"spec": {format!("{key}Template"): {"spec": value}}}),
            ("listeners" | "dashboard", _) => {
                json!({"spec": {format!("{key}ServiceTemplate"): {"spec": value}}})
            }
            ("env", _) => json!({"spec": {"coreTemplate": {"spec": {"env": env_list(value)}}}}),
            ("mounts", _) => {
                let (volumes, mounts) = volumes_and_mounts(value);
                json!({"spec": {"coreTemplate": {"spec": {"extraVolumes": volumes, "extraVolumeMounts": mounts}}}})
            }
            _ => panic!("a case has the unknown key `{key}`"),
        };
        json_patch::merge(&mut object, &addition);
    }
    padded(object)
}

/// A config that reads `# ... 300 KiB more` is made that long.
pub fn padded(mut object: Value) -> Value {
    let kibibytes =
        |text: &str| text.trim().strip_prefix("# ... ")?.strip_suffix(" KiB more")?.parse::<usize>().ok();
    if let Some(data) = object.pointer_mut("/spec/config/data")
        && let Some(length) = data.as_str().and_then(kibibytes)
    {
        *data = "# padding line.\n".repeat(length * 64).into();
    }
    object
}

fn env_list(variables: &Value) -> Vec<Value> {
    let entry = |(name, value): (&String, &Value)| match value {
        Value::Null => {
            json!({"name": name, "valueFrom": {"secretKeyRef": {"name": "broker", "key": "value"}}})
        }
        Value::String(_) => json!({"name": name, "value": value}),
        _ => json!({"name": name, "value": value.to_string()}),
    };
    variables.as_object().expect("`env` is a map").iter().map(entry).collect()
}
