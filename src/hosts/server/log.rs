//! One JSON object a line, on standard error. Callers pass names, never what a manifest holds.

use std::io::{self, Write};
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

pub(super) fn info(event: &str, fields: Value) {
    write("info", event, fields);
}

pub(super) fn warn(event: &str, fields: Value) {
    write("warning", event, fields);
}

fn write(level: &str, event: &str, fields: Value) {
    let time = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
    let mut line = json!({"time": time, "level": level, "event": event});
    if let (Some(line), Value::Object(fields)) = (line.as_object_mut(), fields) {
        line.extend(fields);
    }
    // A closed log is no reason to stop admitting.
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}
