//! Converters of bridges, connectors and actions.

use super::{Conversion, accepted_if, edited, entries_edited, remove, without};
use crate::broker::Builds;
use crate::broker::check::{Converted, Refusal, demand, validators};
use crate::broker::schema::TypeId;
use crate::hocon::{Node, Value};

pub(in crate::broker) fn line_protocol(node: &Node, _: TypeId, _: Builds) -> Conversion {
    let has_fields = node.as_str().map_or(matches!(node.value, Value::Array(_)), |text| text.contains('='));
    demand(has_fields, "InfluxDB line protocol, such as \"measurement field=${payload}\"")?;
    Ok(Converted::Accepted)
}

pub(in crate::broker) fn service_account(node: &Node, _: TypeId, _: Builds) -> Conversion {
    validators::service_account(node)?;
    Ok(Converted::Accepted)
}

/// A key directly in the connector stands for its `authentication`.
pub(in crate::broker) fn flat_service_account(node: &Node, _: TypeId, _: Builds) -> Conversion {
    const KEY: &str = "service_account_json";
    node.get(KEY).map_or(Ok(()), validators::service_account).map_err(|it| it.at(KEY))?;
    edited(node, node.get(KEY).is_some(), &|connector| {
        connector.remove(KEY);
        connector.insert("authentication", Node::new(Value::Unknown, node.origin));
    })
}

pub(in crate::broker) fn static_client_ids(node: &Node, _: TypeId, _: Builds) -> Conversion {
    let has_plain_ids = |entry: &Node| {
        entry.get("ids").is_some_and(|ids| ids.elements().iter().any(|id| id.as_str().is_some()))
    };
    accepted_if(node.elements().iter().any(has_plain_ids))
}

pub(in crate::broker) fn http_action_options(node: &Node, _: TypeId, _: Builds) -> Conversion {
    without(node, &["start_after_created", "start_timeout"])
}

/// The broker overwrites the batch settings of some of these actions.
pub(in crate::broker) fn unbatched_actions(node: &Node, _: TypeId, _: Builds) -> Conversion {
    entries_edited(node, "resource_opts", &|action| {
        if let Value::Object(action) = action
            && let Some(options) = action.get_mut("resource_opts")
        {
            ["batch_size", "batch_time"].into_iter().for_each(|key| remove(&mut options.value, key));
        }
    })
}

/// The converter has no clause for an action without `resource_opts`.
pub(in crate::broker) fn s3_actions(node: &Node, of: TypeId, builds: Builds) -> Conversion {
    match node
        .fields()
        .find(|(_, action)| action.as_object().is_some() && action.get("resource_opts").is_none())
    {
        Some((name, _)) => Err(Refusal::missing().at("resource_opts").under(name)),
        None => unbatched_actions(node, of, builds),
    }
}

/// The layout of early 5.0 is upgraded, and not checked here.
pub(in crate::broker) fn mqtt_bridges(node: &Node, _: TypeId, _: Builds) -> Conversion {
    entries_edited(node, "connector", &|bridge| *bridge = Value::Unknown)
}

pub(in crate::broker) fn kafka_bridges(node: &Node, _: TypeId, _: Builds) -> Conversion {
    entries_edited(node, "producer", &|bridge| *bridge = Value::Unknown)
}

pub(in crate::broker) fn http_bridges(node: &Node, _: TypeId, _: Builds) -> Conversion {
    entries_edited(node, "direction", &|bridge| {
        ["direction", "resource_opts"].into_iter().for_each(|key| remove(bridge, key))
    })
}
