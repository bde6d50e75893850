//! Gives a checked config one spelling, so that whoever reads a setting need not know the others.

use super::Builds;
use super::check::{indexed_elements, members_for, spelled};
use super::schema::{Fields, ROOTS, Type, TypeId};
use crate::hocon::{Node, Object, Value};

pub(super) fn rewrite(config: &mut Node, build: Builds) {
    visit(ROOTS, config, build);
}

pub(super) fn changes_nothing(config: &Node, build: Builds) -> bool {
    let mut rewritten = config.clone();
    rewrite(&mut rewritten, build);
    rewritten == *config
}

fn visit(of: TypeId, node: &mut Node, build: Builds) {
    if !matches!(node.value, Value::Object(_) | Value::Array(_)) {
        return;
    }
    match (of.shape(), &mut node.value) {
        (Type::Struct(fields), Value::Object(object)) => {
            rename_aliases(fields, object, build);
            for (key, child) in object.iter_mut() {
                fields.named(key, build).for_each(|field| visit(field.of, child, build));
            }
        }
        (Type::Map(entry), Value::Object(object)) => {
            object.iter_mut().for_each(|(_, child)| visit(entry, child, build))
        }
        (Type::Array(_), Value::Object(object)) => {
            // Only a converter lets an object with other keys than indices stand for a list.
            let elements = indexed_elements(object).map(|elements| elements.into_iter().cloned().collect());
            node.value = Value::Array(elements.unwrap_or_else(|| vec![node.clone()]));
            visit(of, node, build);
        }
        (Type::Array(element), Value::Array(elements)) => {
            elements.iter_mut().for_each(|child| visit(element, child, build));
        }
        (Type::Union(members, tags), _) => {
            // An array is never an object's first choice, since any object would become its element.
            let members = members_for(members, tags, node, build).unwrap_or_default();
            let is_list = |member: &&TypeId| matches!(member.shape(), Type::Array(_));
            let is_array = matches!(node.value, Value::Array(_));
            members
                .iter()
                .filter(|member| is_list(member) == is_array)
                .for_each(|&member| visit(member, node, build));
        }
        _ => {}
    }
}

fn rename_aliases(fields: Fields, object: &mut Object, build: Builds) {
    for field in fields.0.iter().filter(|field| field.has_aliases() && field.builds().meets(build)) {
        if object.get(field.name()).is_some()
            && let Some(main) = field.spellings().next().filter(|&main| main != field.name())
        {
            let value = spelled(field, object).map(|(_, value)| value.into_owned());
            object.remove(field.name());
            value.into_iter().for_each(|value| object.insert(main, value));
        }
    }
}
