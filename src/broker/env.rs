//! `EMQX_*` variables, applied to a config as the broker applies them.

use crate::hocon::{self, Dialect, Node, Options, Origin, Route, Value};

/// A variable as the container sees it: `$(NAME)` is expanded, and no name occurs twice.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Variable {
    pub name: String,
    /// `None` if the manifest does not show it.
    pub value: Option<String>,
}

/// The config path that a variable's name stands for: `EMQX_A__B` is `a.b`.
pub(crate) fn variable_path(name: &str) -> Option<Vec<String>> {
    let lower = name.strip_prefix("EMQX_")?.to_ascii_lowercase();
    let path: Vec<String> = lower.split("__").filter(|part| !part.is_empty()).map(String::from).collect();
    (!path.is_empty()).then_some(path)
}

pub(super) fn apply(config: &mut Node, env: &[Variable], dialect: Dialect) {
    for (index, variable) in env.iter().enumerate() {
        let Some(path) = variable_path(&variable.name).filter(|path| path.len() <= hocon::MAX_DEPTH) else {
            continue;
        };
        let origin = Origin::Variable(index);
        let value = variable.value.as_ref().map_or(Value::Unknown, |text| {
            hocon::parse(&format!("k={text}"), Options::new(dialect, Route::Api))
                .ok()
                .and_then(|document| Some(document.root.as_object()?.get("k")?.value.clone()))
                .unwrap_or_else(|| Value::String(text.clone()))
        });
        put(config, &path, Node::new(value, origin));
    }
}

fn put(node: &mut Node, path: &[String], value: Node) {
    let Some((key, rest)) = path.split_first() else { return *node = value };
    if node.as_object().is_none() {
        *node = Node::empty_object(value.origin);
    }
    if let Value::Object(object) = &mut node.value {
        if object.get(key).is_none() {
            object.insert(key, Node::new(Value::Null, value.origin));
        }
        if let Some(child) = object.get_mut(key) {
            put(child, rest, value);
        }
    }
}
