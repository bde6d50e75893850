use crate::deployment::{BrokerPods, Cluster};
use crate::kubernetes::{ContainerKind, EnvEntry, Mount, Variable, is_within};
use crate::report::{Finding, Severity, Shown, say};
use crate::resource::Role;
use crate::rules::{Check, Rule};

rule! {
    /// A template changes a variable that the operator sets.
    ///
    /// The template's `env` comes last and wins. Another API key file locks the operator out, another discovery setting
    /// splits the cluster, one node name for several pods does the same, and another data directory leaves the data off
    /// its volume. Repeating the operator's value is harmless, and so is a cookie that all pods share. A value from a
    /// Secret is a warning, and so is another discovery for a single node.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       env:
    ///         - {name: EMQX_API_KEY__BOOTSTRAP_FILE, value: /mnt/keys/api-keys}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   bootstrapAPIKeys:
    ///     - secretRef:
    ///         key: {secretName: api-keys, secretKey: key}
    ///         secret: {secretName: api-keys, secretKey: secret}
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/963>
    Rule::new("operator-variable-overridden", Check::Cluster(check))
}

const REMOVE: &str = "remove the variable";

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for pods in &cluster.deployment.pods {
        for (variable, entry) in pods.env.written() {
            let Some((severity, outcome, help)) = judge(cluster, pods, variable, entry) else { continue };
            let message = say!(
                "`{}` replaces what {} sets, so {}",
                Shown::variable(&variable.name),
                cluster.operator,
                outcome
            );
            findings.push(Finding::new(
                if cluster.operator.is_known() { severity } else { Severity::Warning },
                entry.field(),
                message,
                help,
            ));
        }
    }
}

/// A severity, what comes of the change, and the help.
type Judgement = (Severity, &'static str, &'static str);

fn judge(cluster: &Cluster, pods: &BrokerPods, variable: &Variable, entry: &EnvEntry) -> Option<Judgement> {
    let value = variable.value.as_deref().map(plain);
    let unless = |is_excused: bool| if is_excused { Severity::Warning } else { Severity::Error };
    let (severity, outcome, help) = match &*variable.name {
        "EMQX_NODE__COOKIE" | "EMQX_NODE_COOKIE" => return cookie(cluster, pods, variable, entry),
        // A name is right only while it differs from pod to pod, and the operator finds a core by its pod's name.
        "EMQX_HOST" | "EMQX_NODE__NAME" | "EMQX_NODE_NAME" => {
            let is_core_address = pods.role == Role::Core && entry.is_field_of_pod("status.podIP");
            let outcome = "the node's name is not its pod's, and the operator does not find it";
            return (value.is_some() || is_core_address).then_some((Severity::Error, outcome, REMOVE));
        }
        "EMQX_API_KEY__BOOTSTRAP_FILE" | "EMQX_DASHBOARD__BOOTSTRAP_USERS_FILE" => {
            // An init container may build the file from the operator's.
            let severity = unless(pods.pod.has_container(ContainerKind::Init) || pods.has_own_start);
            (
                severity,
                "its own API key is never loaded and no pod becomes ready",
                "list your keys in `spec.bootstrapAPIKeys` instead",
            )
        }
        "EMQX_NODE__DATA_DIR" if value.is_some_and(|path| is_on_a_volume(pods, path)) => return None,
        "EMQX_NODE__DATA_DIR" => (Severity::Error, "the data is not on its volume", REMOVE),
        "EMQX_NODE__ROLE" | "EMQX_NODE__DB_ROLE" => (
            Severity::Error,
            "the node's role is not that of its pod",
            "remove the variable, and use the other template",
        ),
        "EMQX_CLUSTER__DISCOVERY_STRATEGY" | "EMQX_CLUSTER__DNS__RECORD_TYPE" | "EMQX_CLUSTER__DNS__NAME" => {
            (
                unless(cluster.deployment.size() == Some(1)),
                "a node does not find its peers, nor a new pod the old ones",
                REMOVE,
            )
        }
        _ => return None,
    };
    let own = match pods.env.supplied(&variable.name) {
        // Without a namespace in the file, the headless Service's name cannot be compared.
        Some(own) => plain(own?),
        // Before 2.2 the operator sets it in the config, which a variable beats.
        None => (variable.name == "EMQX_CLUSTER__DISCOVERY_STRATEGY").then_some("dns")?,
    };
    (value != Some(own)).then_some((
        if value.is_some() { severity } else { Severity::Warning },
        outcome,
        help,
    ))
}

/// A value without the spellings that mean nothing: quotes, a final dot or slash, and the broker's own directory.
fn plain(value: &str) -> &str {
    let value = value.trim().trim_matches('"').trim_end_matches(['.', '/']);
    value.strip_prefix("./").or_else(|| value.strip_prefix("/opt/emqx/")).unwrap_or(value)
}

fn is_on_a_volume(pods: &BrokerPods, path: &str) -> bool {
    let covers = |mount: &Mount| mount.path().is_some_and(|at| is_within(path, plain(at)));
    is_within(path, "data") || pods.pod.main.mounts.iter().any(covers)
}

fn cookie(cluster: &Cluster, pods: &BrokerPods, variable: &Variable, entry: &EnvEntry) -> Option<Judgement> {
    pods.cookie_variable().filter(|(counting, _)| counting.name == variable.name)?;
    let other = cluster.deployment.pods.iter().find(|other| other.role != pods.role)?;
    let theirs = other.cookie_variable();
    let in_config = cluster.config().root().and_then(|root| root.at("node.cookie"));
    let severity = match theirs {
        // Of two entries that differ, the replicants' is reported.
        Some(_) if pods.role == cluster.cores().role => return None,
        Some((own, own_entry)) => match (&own.value, &variable.value) {
            (Some(a), Some(b)) => (a.trim_matches('"') != b.trim_matches('"')).then_some(Severity::Error)?,
            _ => (!entry.has_source_of(own_entry)).then_some(Severity::Warning)?,
        },
        None if in_config.is_some_and(|cookie| {
            cookie.as_str().is_some() && cookie.as_str() == variable.value.as_deref()
        }) =>
        {
            return None;
        }
        None if variable.value.is_some() || in_config.is_none() && !names_operators_secret(entry) => {
            Severity::Error
        }
        None => Severity::Warning,
    };
    Some((
        severity,
        "cores and replicants have different cookies and cannot join",
        "set the same cookie in both templates, or in neither",
    ))
}

fn names_operators_secret(entry: &EnvEntry) -> bool {
    let secret = entry.secret_name();
    secret.is_left_to_flux()
        || entry.value().is_left_to_flux()
        || secret.value.is_some_and(|name| name.ends_with("-node-cookie"))
}
