//! Converters that keep an older layout of an object working.

use super::{Conversion, edited, gathered, remove, without};
use crate::broker::Builds;
use crate::broker::check::{Converted, demand, units};
use crate::broker::schema::{Type, TypeId};
use crate::hocon::{Node, Value};

/// A handler's keys, written directly in `log.file`, belong to the handler named `default`.
pub(in crate::broker) fn file_handlers(node: &Node, of: TypeId, builds: Builds) -> Conversion {
    let Type::Union(members, _) = of.shape() else { return Ok(Converted::Accepted) };
    let is_handlers = |key: &str| members.iter().any(|handler| handler.fields().has(key, builds));
    if node.fields().any(|(key, _)| is_handlers(key)) {
        gathered(node, "default", &is_handlers)
    } else {
        Ok(Converted::Same)
    }
}

/// Without `ssl_options`, the TLS keys beside it make one, even if there are none.
pub(in crate::broker) fn flat_tls_options(node: &Node, of: TypeId, builds: Builds) -> Conversion {
    if node.as_object().is_none() || node.get("ssl_options").is_some() {
        return Ok(Converted::Same);
    }
    gathered(node, "ssl_options", &|key| {
        of.fields().named("ssl_options", builds).any(|options| options.of.fields().has(key, builds))
    })
}

/// `enable` and `exporter.interval` are the old places of two keys of `metrics`.
pub(in crate::broker) fn flat_metrics(node: &Node, _: TypeId, _: Builds) -> Conversion {
    let (enable, interval) = (node.get("enable"), node.at("exporter.interval"));
    edited(node, enable.or(interval).is_some(), &|settings| {
        settings.remove("enable");
        settings.get_mut("exporter").into_iter().for_each(|exporter| remove(&mut exporter.value, "interval"));
        let mut metrics = node.get("metrics").and_then(Node::as_object).cloned().unwrap_or_default();
        for (key, value) in [("enable", enable), ("interval", interval)] {
            value.into_iter().for_each(|value| metrics.insert(key, value.clone()));
        }
        settings.insert("metrics", Node::new(Value::Object(metrics), node.origin));
    })
}

/// The converter does arithmetic on these before they are read as numbers.
pub(in crate::broker) fn keepalive_backoff(node: &Node, _: TypeId, _: Builds) -> Conversion {
    let multiplier = node.get("keepalive_multiplier");
    let is_unquoted = |node: &Node| node.as_str().is_none();
    demand(multiplier.is_none_or(is_unquoted), "a number without quotes")
        .map_err(|it| it.at("keepalive_multiplier"))?;
    if let Some(backoff) = node.get("keepalive_backoff").filter(|_| multiplier.is_none()) {
        let is_in_range = units::number(&backoff.value).is_none_or(|it| (0.5..=32_767.5).contains(&it));
        demand(is_unquoted(backoff) && is_in_range, "a number from 0.5 to 32767, without quotes")
            .map_err(|it| it.at("keepalive_backoff"))?;
    }
    Ok(Converted::Same)
}

pub(in crate::broker) fn flapping_window(node: &Node, _: TypeId, _: Builds) -> Conversion {
    let is_disabled = node.get("window_time").and_then(Node::as_str) == Some("disable");
    without(node, if is_disabled { &["window_time", "enable"] } else { &[] })
}

/// A rate overwrites `flow_control`, and is read before numbers become strings.
pub(in crate::broker) fn delivery_rate(node: &Node, _: TypeId, _: Builds) -> Conversion {
    let written = ["deliver_rate", "delivery_rate"].into_iter().find_map(|key| Some((key, node.get(key)?)));
    let Some((key, rate)) = written else { return Ok(Converted::Same) };
    demand(
        matches!(rate.value, Value::String(_) | Value::Unknown),
        "a rate in double quotes, such as \"1000/s\"",
    )
    .map_err(|it| it.at(key))?;
    edited(node, true, &|retainer| {
        retainer.remove("flow_control");
        retainer.remove("deliver_rate");
        retainer.insert("delivery_rate", rate.clone());
    })
}
