//! What `migrate` makes of each field, by the cases in `migrations.yaml`.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::piped;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    case: String,
    from: String,
    #[serde(default)]
    flags: String,
    spec: Value,
    becomes: Option<Value>,
    #[serde(default)]
    lost: Vec<String>,
    #[serde(default)]
    comments: Vec<String>,
    #[serde(default)]
    says: Vec<String>,
}

/// The next API version, the smallest `spec`, and what the step does to that.
fn base(from: &str) -> (&'static str, Value, Value) {
    let pod = json!({"replicas": 2, "podSecurityContext": {}, "containerSecurityContext": {}});
    let mut spec = json!({"image": "emqx/emqx:5.10.0", "coreTemplate": {"spec": pod}});
    let claim = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}});
    match from {
        "v2alpha1" => {
            spec["bootstrapConfig"] = "listeners.tcp.default.max_connections = 1".into();
            let step = json!({"bootstrapConfig": null, "config": {"data": spec["bootstrapConfig"]}});
            ("v2beta1", spec, step)
        }
        "v2beta1" => ("v2", spec, json!({})),
        _ => {
            spec["coreTemplate"]["spec"]["volumeClaimTemplates"] = claim.clone();
            spec["config"] = json!({"data": ""});
            let cores = json!({"volumeClaimTemplates": null, "persistentVolumeClaimSpec": claim});
            ("v3beta1", spec, json!({"config": {"data": null, "roots": {}}, "coreTemplate": {"spec": cores}}))
        }
    }
}

fn resource(api: &str, spec: &Value) -> Value {
    let metadata = json!({"name": "broker", "namespace": "mqtt"});
    json!({"apiVersion": format!("apps.emqx.io/{api}"), "kind": "EMQX", "metadata": metadata, "spec": spec})
}

#[test]
fn every_field_is_carried_over_or_kept_as_a_comment() {
    for Case { case, from, flags, spec: own, becomes, lost, comments, says } in
        serde_norway::from_str::<Vec<Case>>(include_str!("migrations.yaml")).unwrap()
    {
        let (to, mut spec, step) = base(&from);
        json_patch::merge(&mut spec, &own);
        let arguments = format!("migrate - --write --to {to} {flags}");
        let run = piped(&arguments, serde_norway::to_string(&resource(&from, &spec)).unwrap());
        let context = format!("{case}:\n{}{}", run.stdout, run.stderr);

        [Some(step), becomes].iter().flatten().for_each(|patch| json_patch::merge(&mut spec, patch));
        assert_eq!(serde_norway::from_str::<Value>(&run.stdout).unwrap(), resource(to, &spec), "{context}");
        let listed = run
            .stderr
            .lines()
            .filter_map(|line| line.strip_prefix("  not carried over: ")?.split(": ").next());
        assert_eq!(listed.collect::<Vec<_>>(), lost, "{context}");
        assert_eq!(run.code, i32::from(!lost.is_empty() || run.stderr.contains("error[")), "{context}");
        let written: Vec<&str> =
            run.stdout.lines().filter(|line| line.trim_start().starts_with('#')).collect();
        assert!(
            comments.iter().all(|comment| written.iter().any(|line| line.contains(comment))),
            "{context}"
        );
        assert!(says.iter().all(|words| run.stderr.contains(words)), "{context}");
        assert_eq!(piped(&arguments, &run.stdout).stdout, run.stdout, "{context}");
    }
}
