//! What the broker does to a value before it checks the type. `data/broker/models.txt` says where each applies.

mod integrations;
mod layouts;
mod values;

pub(in crate::broker) use integrations::*;
pub(in crate::broker) use layouts::*;
pub(in crate::broker) use values::*;

use super::{Conversion, Converted};
use crate::hocon::{Node, Object, Value};

fn replaced(node: &Node, value: Value) -> Conversion {
    Ok(Converted::To(Node::new(value, node.origin)))
}

fn accepted_if(is_accepted: bool) -> Conversion {
    Ok(if is_accepted { Converted::Accepted } else { Converted::Same })
}

/// A copy of an object, changed by `edit`, if `applies`.
fn edited(node: &Node, applies: bool, edit: &dyn Fn(&mut Object)) -> Conversion {
    let Some(mut object) = node.as_object().filter(|_| applies).cloned() else { return Ok(Converted::Same) };
    edit(&mut object);
    replaced(node, Value::Object(object))
}

fn without(node: &Node, keys: &[&str]) -> Conversion {
    let applies = keys.iter().any(|key| node.get(key).is_some());
    edited(node, applies, &|object| keys.iter().for_each(|key| drop(object.remove(key))))
}

/// Changes those entries of a map that have the key `marker`.
fn entries_edited(node: &Node, marker: &str, edit: &dyn Fn(&mut Value)) -> Conversion {
    edited(node, node.fields().any(|(_, entry)| entry.get(marker).is_some()), &|map| {
        map.iter_mut()
            .filter(|(_, entry)| entry.get(marker).is_some())
            .for_each(|(_, entry)| edit(&mut entry.value));
    })
}

fn remove(value: &mut Value, key: &str) {
    if let Value::Object(object) = value {
        object.remove(key);
    }
}

/// Moves the keys that `moves` picks into an object under `name`, below what is written there.
fn gathered(node: &Node, name: &str, moves: &dyn Fn(&str) -> bool) -> Conversion {
    let (mut moved, mut kept) = (Object::default(), Object::default());
    for (key, child) in node.fields() {
        if moves(key) { &mut moved } else { &mut kept }.insert(key, child.clone());
    }
    let mut moved = Node::new(Value::Object(moved), node.origin);
    if kept.remove(name).is_some_and(|written| moved.merge(written).is_err()) {
        return Ok(Converted::Accepted);
    }
    kept.insert(name, moved);
    replaced(node, Value::Object(kept))
}
