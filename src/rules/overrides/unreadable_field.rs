use serde_json::Value;

use crate::operator::Cluster;
use crate::report::{Finding, say};
use crate::resource::{ApiVersion, Part, Reading, Role, ServiceKind};
use crate::rules::{Check, Rule};

rule! {
    /// A field that the rules read has the wrong type.
    ///
    /// A mutating policy, or `kwctl run`, sees a resource before the API server has checked it against the CRD. The
    /// API server will refuse it; this says which field, and that the other rules could not look inside. In files
    /// the CRD's own check reports it instead.
    ///
    /// ## Bad
    /// ```yaml
    /// # admission only
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: {mqtt: {max_inflight: 64}}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # admission only
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: mqtt.max_inflight = 64
    /// ```
    Rule::new("unreadable-field", Check::Cluster(check))
}

/// A type's name, and its test.
type Shape = (&'static str, fn(&Value) -> bool);

const OBJECT: Shape = ("an object", Value::is_object);
const LIST: Shape = ("a list", Value::is_array);
const TEXT: Shape = ("a string", Value::is_string);
const INTEGER: Shape = ("a whole number", |value| value.as_f64().is_some_and(|number| number.fract() == 0.0));

const OF_SPEC: &[(&str, Shape)] = &[
    ("image", TEXT),
    ("config", OBJECT),
    ("bootstrapAPIKeys", LIST),
    ("coreTemplate", OBJECT),
    ("replicantTemplate", OBJECT),
    ("listenersServiceTemplate", OBJECT),
    ("dashboardServiceTemplate", OBJECT),
];
const OF_PODS: &[(&str, Shape)] = &[
    ("replicas", INTEGER),
    ("env", LIST),
    ("envFrom", LIST),
    ("ports", LIST),
    ("extraVolumes", LIST),
    ("extraVolumeMounts", LIST),
    ("volumeClaimTemplates", OBJECT),
];
const OF_SERVICES: &[(&str, Shape)] = &[("type", TEXT), ("ports", LIST)];

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let emqx = &cluster.emqx;
    if emqx.spec.reading != Reading::Admission {
        return;
    }
    let mut expect = |part: &Part, shape: Shape, children: &[(&'static str, Shape)]| {
        let wrong = |json: &Value, (_, fits): Shape| !json.is_null() && !fits(json);
        let own = wrong(part.json, shape).then(|| (part.field.clone(), shape.0));
        let inner = children
            .iter()
            .filter(|(key, shape)| wrong(&part.json[key], *shape))
            .map(|(key, shape)| (part.field.key(*key), shape.0));
        findings.extend(own.into_iter().chain(inner).map(|(field, wanted)| {
            Finding::error(
                &field,
                say!("this must be {}, so the API server refuses the resource", wanted),
                say!("write {}", wanted),
            )
        }));
    };
    expect(&emqx.spec, OBJECT, OF_SPEC);
    expect(&emqx.config(), if emqx.api == ApiVersion::V3beta1 { OBJECT } else { TEXT }, &[]);
    for role in Role::BOTH {
        expect(&emqx.template(role).spec, OBJECT, OF_PODS);
    }
    for (_, entry) in cluster.pods.iter().flat_map(|pods| pods.env.written()) {
        expect(entry, OBJECT, &[("value", TEXT)]);
    }
    for kind in [ServiceKind::Listeners, ServiceKind::Dashboard] {
        expect(&emqx.service_template(kind).spec, OBJECT, OF_SERVICES);
    }
}
