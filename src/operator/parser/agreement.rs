//! The objects that the operator reads just as the broker does, which in most configs are nearly all. They are
//! dropped from the operator's tree and later taken over from the broker's, so no third tree of them is built.

use super::received::{is_plain_key, survives};
use super::tree::{Entry, Item, Number};
use crate::hocon::{Node, Origin, Value};

/// Turns the objects below `read` that are as `meant` has them into [`Item::AsMeant`]. Returns whether all of it is.
pub(super) fn drop_agreed(read: &mut Entry, meant: &Node) -> bool {
    match (&mut read.item, &meant.value) {
        // A key with dots is printed as a path, and may then merge with its neighbours.
        (Item::Object(fields), Value::Object(ours)) if fields.iter().all(|(key, _)| is_plain_key(key)) => {
            let mut agreed = 0;
            for (key, field) in fields.iter_mut() {
                if ours.get(key).is_some_and(|ours| drop_agreed(field, ours)) {
                    agreed += 1;
                    if field.item.is_object() {
                        field.item = Item::AsMeant;
                    }
                }
            }
            agreed == fields.len() && agreed == ours.len()
        }
        (&mut Item::Integer(Number(integer)), &Value::Integer(ours)) => integer == ours,
        (Item::Keyword(word), &Value::Bool(ours)) => word.parse() == Ok(ours),
        (Item::Text(text), Value::String(ours)) => text == ours && survives(text),
        _ => false,
    }
}

/// Stands for such an object in what the broker receives. Being unknown, it differs from nothing.
pub(super) const AS_MEANT: Node = Node { value: Value::Unknown, origin: Origin::Default };

/// Puts the dropped objects back.
pub(crate) fn restore_agreed(received: &mut Node, meant: Node) {
    if received.origin == AS_MEANT.origin {
        *received = meant;
    } else if let (Value::Object(fields), Value::Object(ours)) = (&mut received.value, meant.value) {
        for (key, ours) in ours {
            if let Some(field) = fields.get_mut(&key) {
                restore_agreed(field, ours);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hocon::{self, Dialect, Options, Route};
    use crate::operator::parser::{Library, parse};
    use crate::settings::v;

    fn meant(text: &str) -> Node {
        hocon::parse(text, Options::new(Dialect::of(v(5, 8, 9)), Route::Api)).unwrap().root
    }

    #[test]
    fn only_objects_that_no_print_can_change_are_dropped() {
        let text = "same.b.c { d = 1, e = true, f = \"g h\" }\nswitch.b = on\nunit.b = 2h\nword.b = \"null\"\n\
            path { \"b.c\" = 1, b { d = 1 } }\nlost { b = 1 # see http://c\nd = 1\ne = 1\n}\n";
        let mut read = parse(text, Library::V1_2_15).unwrap().root;
        assert!(!drop_agreed(&mut read, &meant(text)));
        let dropped = read.fields().filter(|(_, root)| matches!(root.item, Item::AsMeant));
        assert_eq!(dropped.map(|(name, _)| name).collect::<Vec<_>>(), ["same"]);
        assert!(read.get("path").unwrap().get("b").unwrap().item.is_object());
    }

    #[test]
    fn what_was_dropped_comes_back_beside_what_was_received() {
        let mut received = meant("a.unit = \"2h0m0s\"");
        let Value::Object(roots) = &mut received.value else { panic!() };
        let Value::Object(fields) = &mut roots.get_mut("a").unwrap().value else { panic!() };
        fields.insert("b", AS_MEANT);
        restore_agreed(&mut received, meant("a { unit = 2h, b.c = 1 }"));
        assert_eq!(received, meant("a { unit = \"2h0m0s\", b.c = 1 }"));
    }
}
