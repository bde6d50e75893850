//! Objects from which a controller makes a Secret. Its keys are known as far as they say, and its values are not.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::kubernetes::{Kind, Neighbour, Reading};

/// Each with its API group.
pub(super) const KINDS: [(&str, &str); 3] = [
    ("Certificate", "cert-manager.io"),
    ("ExternalSecret", "external-secrets.io"),
    ("SealedSecret", "bitnami.com"),
];

pub(super) struct Made {
    pub name: Option<String>,
    /// `None` if it may have any keys.
    pub secret: Option<Neighbour>,
}

pub(super) fn secret_of(kind: &'static str, object: &Value, id: usize) -> Made {
    let (spec, own_name) = (&object["spec"], object["metadata"]["name"].as_str());
    let (name, keys) = match kind {
        "Certificate" => (spec["secretName"].as_str().or(own_name), Some(of_certificate(spec))),
        "ExternalSecret" => (
            spec["target"]["name"].as_str().filter(|it| !it.is_empty()).or(own_name),
            of_external_secret(spec),
        ),
        _ => (own_name, of_sealed_secret(object)),
    };
    let are_known = |keys: &BTreeSet<&str>| {
        !keys.is_empty() && !keys.iter().any(|key| key.contains("{{") || Reading::File.is_left_to_flux(key))
    };
    let maker = Neighbour::opaque(Kind(kind), own_name.unwrap_or_default(), id);
    Made { name: name.map(String::from), secret: keys.filter(are_known).map(|keys| maker.with_keys(keys)) }
}

fn keys_of(map: &Value) -> impl Iterator<Item = &str> {
    map.as_object().into_iter().flatten().map(|(key, _)| key.as_str())
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn of_certificate(spec: &Value) -> BTreeSet<&'static str> {
    // Whether there is a `ca.crt` depends on the issuer.
    let mut keys = BTreeSet::from(["tls.crt", "tls.key", "ca.crt"]);
    for format in items(&spec["additionalOutputFormats"]) {
        keys.insert(if format["type"] == "DER" { "key.der" } else { "tls-combined.pem" });
    }
    for (store, files) in
        [("jks", ["keystore.jks", "truststore.jks"]), ("pkcs12", ["keystore.p12", "truststore.p12"])]
    {
        keys.extend(files.into_iter().filter(|_| !spec["keystores"][store].is_null()));
    }
    keys
}

fn of_external_secret(spec: &Value) -> Option<BTreeSet<&str>> {
    let (target, template) = (&spec["target"], &spec["target"]["template"]);
    let adds_to_another = target["creationPolicy"] == "Merge" || target["creationPolicy"] == "None";
    if adds_to_another || items(&template["templateFrom"]).next().is_some() {
        return None;
    }
    let mut keys: BTreeSet<&str> = keys_of(&template["data"]).collect();
    // A template's data replaces what was fetched.
    if keys.is_empty() || template["mergePolicy"] == "Merge" {
        if items(&spec["dataFrom"]).next().is_some() {
            return None;
        }
        keys.extend(items(&spec["data"]).filter_map(|entry| entry["secretKey"].as_str()));
    }
    Some(keys)
}

fn of_sealed_secret(object: &Value) -> Option<BTreeSet<&str>> {
    let spec = &object["spec"];
    let is_patch =
        |holder: &Value| !holder["metadata"]["annotations"]["sealedsecrets.bitnami.com/patch"].is_null();
    (!is_patch(object) && !is_patch(&spec["template"]))
        .then(|| keys_of(&spec["encryptedData"]).chain(keys_of(&spec["template"]["data"])).collect())
}
