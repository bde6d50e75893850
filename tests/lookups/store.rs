//! The objects of a pretended cluster, and a record of what was asked of it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

pub const NAMESPACE: &str = "mqtt";

#[derive(Clone)]
pub enum Reply {
    Object(Value),
    Absent,
    Forbidden,
    KindNotServed,
    /// No answer ever comes.
    Hang,
}

/// Objects are known as `v1/Secret/name`.
#[derive(Clone, Default)]
pub struct Store {
    replies: BTreeMap<String, Reply>,
    asked: Arc<Mutex<Vec<String>>>,
}

impl Store {
    pub fn of(objects: impl IntoIterator<Item = Value>) -> Self {
        objects.into_iter().fold(Self::default(), |store, object| {
            let id =
                [&object["apiVersion"], &object["kind"], &object["metadata"]["name"]].map(text).join("/");
            store.with(&id, Reply::Object(object))
        })
    }

    pub fn with(mut self, id: &str, reply: Reply) -> Self {
        self.replies.insert(id.into(), reply);
        self
    }

    pub fn get(&self, namespace: &str, id: String) -> Reply {
        let reply = self.replies.get(&id).filter(|_| namespace == NAMESPACE).cloned();
        self.asked.lock().unwrap().push(id);
        reply.unwrap_or(Reply::Absent)
    }

    /// What was asked since the last call, in the order of the names.
    pub fn take_asked(&self) -> Vec<String> {
        let mut asked = std::mem::take(&mut *self.asked.lock().unwrap());
        asked.sort();
        asked
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn config_map(name: &str, data: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data})
}

pub fn secret(name: &str, entries: &[(&str, &str)]) -> Value {
    let data: Map<_, _> =
        entries.iter().map(|&(key, value)| (key.into(), BASE64_STANDARD.encode(value).into())).collect();
    json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "type": "Opaque", "data": data})
}
