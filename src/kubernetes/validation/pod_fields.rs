//! What every supported Kubernetes release demands of the fields that a template hands to its pods.

use serde_json::Value;

use super::demands::Demand::{
    self, All, AtMostOneOf, Between, ExactlyOneOf, Fields, Form, Never, Values, Word,
};
use super::demands::{PROTOCOLS, is_blank};
use crate::kubernetes::Quantity;
use crate::kubernetes::names;

pub(super) const PULL_POLICIES: &[&str] = &["Always", "IfNotPresent", "Never"];
pub(super) const PROBE_ACTIONS: &[&str] = &["httpGet", "tcpSocket", "exec", "grpc"];

/// The fields of a pod that have the same name wherever they are written.
pub(super) const POD: Demand = Fields(&[
    (
        "nodeSelector",
        Values(&Form(names::is_label_value, "use at most 63 letters, digits, `-`, `_` and `.`")),
    ),
    ("affinity", AFFINITY),
]);

pub(super) const POD_SECURITY: Demand = All(&[
    PROFILES,
    Fields(&[
        ("fsGroupChangePolicy", Word(&["Always", "OnRootMismatch"])),
        ("supplementalGroupsPolicy", Word(&["Merge", "Strict"])),
    ]),
]);

pub(super) const OBJECT_NAME: Demand =
    Form(names::is_dns_subdomain, "use lower-case letters, digits, `-` and `.`");

/// Likewise those of a container.
pub(super) const CONTAINER: Demand = Fields(&[("envFrom", VARIABLES), ("resources", RESOURCES)]);

pub(super) const CONTAINER_BESIDE: Demand =
    Fields(&[("imagePullPolicy", Word(PULL_POLICIES)), ("ports", PORT)]);

pub(super) const INIT_CONTAINER: Demand = Never(
    |container| {
        let of_sidecars = ["livenessProbe", "readinessProbe", "startupProbe", "lifecycle"];
        container["restartPolicy"] != "Always" && of_sidecars.iter().any(|key| !container[key].is_null())
    },
    "this init container has a probe or a hook",
    "remove it, or move the container to `extraContainers`",
);

const PORT: Demand = Fields(&[
    ("name", Form(names::is_port_name, "use at most 15 lower-case letters, digits and `-`")),
    ("containerPort", Between(1, 65535)),
    ("protocol", Word(PROTOCOLS)),
]);

pub(super) const VARIABLE: Demand = All(&[
    Never(|variable| variable["name"] == "", "this variable has no name", "name it, or remove it"),
    Fields(&[("valueFrom", VARIABLE_SOURCE)]),
]);

const VARIABLE_SOURCE: Demand = All(&[
    ExactlyOneOf(&["secretKeyRef", "configMapKeyRef", "fieldRef", "resourceFieldRef", "fileKeyRef"]),
    Fields(&[(
        "fieldRef",
        Fields(&[("fieldPath", Form(is_field_of_pod, "name a field such as `status.podIP`"))]),
    )]),
]);

const VARIABLES: Demand = ExactlyOneOf(&["secretRef", "configMapRef"]);

fn is_field_of_pod(path: &str) -> bool {
    match path.split_once('.') {
        Some(("metadata", field)) => {
            matches!(field, "name" | "namespace" | "uid")
                || field.starts_with("labels[")
                || field.starts_with("annotations[")
        }
        Some(("spec", field)) => matches!(field, "nodeName" | "host" | "serviceAccountName"),
        Some(("status", field)) => matches!(field, "podIP" | "podIPs" | "hostIP" | "hostIPs"),
        _ => false,
    }
}

const RESOURCES: Demand = Fields(&[("requests", AMOUNTS), ("limits", AMOUNTS)]);

const AMOUNTS: Demand = Never(
    |amounts| {
        let is_resource = |name: &str| {
            matches!(name, "cpu" | "memory" | "ephemeral-storage")
                || name.starts_with("hugepages-")
                || name.contains(['/', '$'])
        };
        amounts
            .as_object()
            .into_iter()
            .flatten()
            .any(|(name, amount)| !amount.is_null() && !is_resource(name))
    },
    "this names something that is no resource of a container",
    "write `cpu`, `memory` or `ephemeral-storage`",
);

const COMMAND: (&str, Demand) = (
    "exec",
    Never(
        |exec| exec["command"].as_array().map_or(exec["command"].is_null(), Vec::is_empty),
        "this runs nothing",
        "set `command`",
    ),
);

const PROBE: Demand = All(&[AtMostOneOf(PROBE_ACTIONS), Fields(&[COMMAND])]);

pub(super) const LIVENESS_OR_STARTUP_PROBE: Demand = All(&[
    PROBE,
    Never(
        |probe| probe["successThreshold"].as_i64().is_some_and(|count| count > 1),
        "only a readiness probe may ask for several successes",
        "remove `successThreshold`",
    ),
]);

pub(super) const READINESS_PROBE: Demand = All(&[
    PROBE,
    Never(
        |probe| !probe["terminationGracePeriodSeconds"].is_null(),
        "a readiness probe has no grace period",
        "remove `terminationGracePeriodSeconds`",
    ),
]);

pub(super) const HOOK: Demand =
    All(&[ExactlyOneOf(&["exec", "httpGet", "tcpSocket", "sleep"]), Fields(&[COMMAND])]);

/// Of a hook, where its pod has Kubernetes' default grace period.
pub(super) const SLEEP_WITHIN_GRACE: Demand = Fields(&[("sleep", Fields(&[("seconds", Between(0, 30))]))]);

const PROFILES: Demand = Fields(&[("seccompProfile", PROFILE), ("appArmorProfile", PROFILE)]);

const PROFILE: Demand = All(&[
    Fields(&[("type", Word(&["RuntimeDefault", "Localhost", "Unconfined"]))]),
    Never(
        |it| it["type"] == "Localhost" && it["localhostProfile"].is_null(),
        "this names no profile",
        "set `localhostProfile`",
    ),
]);

pub(super) const CONTAINER_SECURITY: Demand = All(&[
    PROFILES,
    Never(
        |context| context["privileged"] == true && context["allowPrivilegeEscalation"] == false,
        "a privileged container cannot forbid privilege escalation",
        "remove `privileged`",
    ),
]);

pub(super) const MOUNT: Demand = All(&[
    Fields(&[(
        "subPath",
        Form(
            |path| !path.starts_with('/') && !path.split('/').any(|step| step == ".."),
            "write a relative path without `..`",
        ),
    )]),
    Never(
        |it| {
            matches!(it["recursiveReadOnly"].as_str(), Some("Enabled" | "IfPossible"))
                && matches!(it["readOnly"], Value::Null | Value::Bool(false))
        },
        "`recursiveReadOnly` is set on a mount that can be written",
        "set `readOnly: true`",
    ),
]);

pub(super) const VOLUME: Demand = All(&[
    AtMostOneOf(&[
        "secret",
        "configMap",
        "projected",
        "downwardAPI",
        "emptyDir",
        "hostPath",
        "persistentVolumeClaim",
        "csi",
    ]),
    Fields(&[
        (
            "secret",
            All(&[
                FILE_MODES,
                Never(|it| is_blank(&it["secretName"]), "this names no Secret", "set `secretName`"),
            ]),
        ),
        (
            "configMap",
            All(&[FILE_MODES, Never(|it| is_blank(&it["name"]), "this names no ConfigMap", "set `name`")]),
        ),
        ("projected", FILE_MODES),
        ("downwardAPI", FILE_MODES),
    ]),
]);

const FILE_MODES: Demand = All(&[FILE_MODE, Fields(&[("items", FILE_MODE)])]);

const FILE_MODE: Demand = Never(
    |it| {
        ["defaultMode", "mode"]
            .iter()
            .any(|key| it[key].as_i64().is_some_and(|mode| !(0..=0o777).contains(&mode)))
    },
    "this file mode is above octal 777",
    "a mode without a leading zero is decimal: write 0644 or 420, not 644",
);

pub(super) const TOLERATION: Demand = All(&[
    Fields(&[
        ("operator", Word(&["Equal", "Exists", "Lt", "Gt"])),
        ("effect", Word(&["NoSchedule", "PreferNoSchedule", "NoExecute"])),
    ]),
    Never(
        |it| is_blank(&it["key"]) && (is_blank(&it["operator"]) || it["operator"] == "Equal"),
        "a toleration without `key` needs `operator: Exists`",
        "set one of the two",
    ),
    Never(
        |it| !it["tolerationSeconds"].is_null() && it["effect"] != "NoExecute",
        "`tolerationSeconds` needs `effect: NoExecute`",
        "remove `tolerationSeconds`",
    ),
]);

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";
const WEIGHT: (&str, Demand) = ("weight", Between(1, 100));
const NODE_TERM: Demand = Fields(&[(
    "matchExpressions",
    Fields(&[("operator", Word(&["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]))]),
)]);
const POD_AFFINITY: Demand = Fields(&[(PREFERRED, Fields(&[WEIGHT]))]);

const AFFINITY: Demand = Fields(&[
    (
        "nodeAffinity",
        Fields(&[
            (REQUIRED, Fields(&[("nodeSelectorTerms", NODE_TERM)])),
            (PREFERRED, Fields(&[WEIGHT, ("preference", NODE_TERM)])),
        ]),
    ),
    ("podAffinity", POD_AFFINITY),
    ("podAntiAffinity", POD_AFFINITY),
]);

pub(super) const SPREAD: Demand = Fields(&[
    ("maxSkew", Between(1, i32::MAX as i64)),
    ("whenUnsatisfiable", Word(&["DoNotSchedule", "ScheduleAnyway"])),
]);

pub(super) const CLAIM: Demand = All(&[
    Fields(&[("storageClassName", OBJECT_NAME)]),
    Never(
        |claim| Quantity::amount(&claim["resources"]["requests"]["storage"]).is_some_and(|size| size <= 0.0),
        "this claim has size 0",
        "ask for a size such as `5Gi`",
    ),
    Never(
        |claim| {
            let modes = claim["accessModes"].as_array().map_or(&[][..], Vec::as_slice);
            let is_exclusive = |mode: &Value| mode == "ReadWriteOncePod";
            modes.iter().any(is_exclusive) && !modes.iter().all(is_exclusive)
        },
        "`ReadWriteOncePod` stands beside another access mode",
        "keep one of them",
    ),
]);
