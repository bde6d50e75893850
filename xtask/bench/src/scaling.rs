//! How the module's time and memory grow with its input.

use std::path::Path;

use anyhow::{Result, ensure};
use emqx_policy::unstable::hocon::MAX_TEXT_BYTES;
use module_host::Module;
use serde_json::{Value, json};

use crate::figures::{self, Bar, MIB};
use crate::inputs;
use crate::module::expect_verdict;

const PAGE_BYTES: usize = 1 << 16;
/// Large enough that the cost of an instance does not hide the growth.
const ITEMS: usize = 1_000;

pub fn run(path: &Path) -> Result<()> {
    let module = Module::load(path)?;
    let typical = inputs::typical()?;
    let with = |pointer: &str, value: Value, operator: &str| {
        let mut object = typical.clone();
        object.pointer_mut(pointer).into_iter().for_each(|slot| *slot = value.clone());
        inputs::payload(&object, None, &settings(operator))
    };
    let config = |text: String| with("/spec/config/data", text.into(), "2.2.29");
    let env =
        |count: usize| with("/spec/coreTemplate/spec/env", (0..count).map(variable).collect(), "2.2.29");
    let with_core = |text: String, key: &str, items: Value| {
        let mut object = typical.clone();
        object["spec"]["config"]["data"] = text.into();
        object["spec"]["coreTemplate"]["spec"][key] = items;
        inputs::payload(&object, None, &settings("2.2.29"))
    };
    let files_and_mounts = |count: usize| {
        with_core(
            (0..count / 4).map(tls_listener).collect(),
            "extraVolumeMounts",
            (0..count / 4).map(mount).collect(),
        )
    };
    let below_long_name = |count: usize| {
        let keys: String = (0..count).map(unknown_key).collect();
        config(format!("zones.{} {{\n{keys}}}\n", "n".repeat(10 * count)))
    };
    let counts = [10 * ITEMS, ITEMS];
    for (what, payloads, accepted) in [
        ("config", counts.map(|count| config((0..count).map(zone).collect())), true),
        ("variables", counts.map(env), true),
        ("findings", counts.map(|count| config((0..count).map(unknown_key).collect())), false),
        ("files and mounts", counts.map(files_and_mounts), true),
        ("name and the keys below it", counts.map(below_long_name), false),
    ] {
        payloads.iter().try_for_each(|payload| expect_verdict(&module, payload, accepted))?;
        let [large, small] = &payloads;
        let call = |payload: &[u8]| module.call("validate", payload).map(drop);
        let times = figures::race(15, [&mut || call(large), &mut || call(small)])?;
        figures::ratio_row(&format!("Ten times the {what}: time"), times, Bar::AtMost(12.0));
        let (large, small) = (memory(path, large)?, memory(path, small)?);
        let sizes = format!("{large:.1} MiB against {small:.1} MiB");
        figures::row(&format!("Ten times the {what}: memory"), &sizes, large / small, "×", Bar::AtMost(12.0));
    }

    // Release 2.2.22 also prints the config, and no text makes more objects than deep keys do.
    for (measure, text, operator) in [
        ("A config of 1 MiB", longest(zone), "2.2.29"),
        ("A config of 1 MiB", longest(zone), "2.2.22"),
        ("1 MiB of keys that are 60 deep", longest(deep_key), "2.2.22"),
    ] {
        let payload = with("/spec/config/data", text.into(), operator);
        expect_verdict(&module, &payload, true)?;
        let [time] = figures::race(7, [&mut || module.call("validate", &payload).map(drop)])?;
        let under = format!("under operator {operator}");
        figures::row(&format!("{measure}: time"), &under, time.as_millis() as f64, " ms", Bar::AtMost(250.0));
        figures::row(
            &format!("{measure}: memory"),
            &under,
            memory(path, &payload)?,
            " MiB",
            Bar::AtMost(64.0),
        );
    }
    Ok(())
}

/// With that rule off, a large config is admitted, which shows that all of it was found sound.
fn settings(operator: &str) -> Value {
    json!({"operatorVersion": operator, "rules": {"config-over-annotation-limit": "off"}})
}

/// As many lines as the limit on a text's size allows.
fn longest(line: fn(usize) -> String) -> String {
    (0..MAX_TEXT_BYTES / line(0).len()).map(line).collect()
}

fn deep_key(number: usize) -> String {
    format!("k{number:05}{} = 1\n", ".a".repeat(59))
}

fn zone(number: usize) -> String {
    format!(
        "zones.z{number:05}.mqtt {{\n  max_inflight = 32\n  max_packet_size = \"1MB\"\n  retain_available = true\n}}\n"
    )
}

fn unknown_key(number: usize) -> String {
    format!("mqtt.max_inflight_{number:05} = 1\n")
}

fn tls_listener(number: usize) -> String {
    let port = 20_000 + number;
    format!(
        "listeners.ssl.l{port} {{ bind = {port}, ssl_options.certfile = \"/mnt/{number:05}/tls.crt\" }}\n"
    )
}

fn mount(number: usize) -> Value {
    json!({"name": "tls", "mountPath": format!("/mnt/{number:05}")})
}

fn variable(number: usize) -> Value {
    json!({"name": format!("EMQX_ZONES__Z{number:05}__MQTT__MAX_INFLIGHT"), "value": "32"})
}

/// The MiB of linear memory that a call needs: the lowest limit under which it still answers.
fn memory(path: &Path, payload: &[u8]) -> Result<f64> {
    let answers = |pages: usize| -> Result<bool> {
        Ok(Module::load_within(path, Some(pages * PAGE_BYTES))?.call("validate", payload).is_ok())
    };
    let (mut too_few, mut enough) = (0, 1 << 13);
    ensure!(answers(enough)?, "the module needs more than 512 MiB");
    while enough - too_few > 1 {
        let middle = too_few.midpoint(enough);
        *if answers(middle)? { &mut enough } else { &mut too_few } = middle;
    }
    Ok((enough * PAGE_BYTES) as f64 / MIB)
}
