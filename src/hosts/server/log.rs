//! One JSON object a line, on standard error. Callers pass names, never what a manifest holds.
//!
//! A thread of its own writes them. If nobody reads the log, lines are dropped and reviews go on.

use std::io::{self, Write};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{LazyLock, OnceLock};
use std::thread;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use prometheus_client::metrics::counter::Counter;
use serde_json::{Value, json};

use super::limits;

const FLUSH_TIME: Duration = Duration::from_secs(1);

pub(super) static DROPPED_LINES: LazyLock<Counter> = LazyLock::new(Counter::default);
static WRITER: OnceLock<SyncSender<Message>> = OnceLock::new();

enum Message {
    Line(String),
    /// Dropped once the lines before it are written.
    Flush(SyncSender<()>),
}

pub(super) fn start() -> io::Result<()> {
    let (sender, messages) = mpsc::sync_channel(limits::WAITING_LOG_LINES);
    thread::Builder::new().name("log".into()).spawn(|| {
        for message in messages {
            match message {
                // A closed log is no reason to stop admitting.
                Message::Line(line) => drop(io::stderr().write_all(line.as_bytes())),
                Message::Flush(done) => drop(done),
            }
        }
    })?;
    WRITER.get_or_init(|| sender);
    Ok(())
}

/// Gives the waiting lines a moment to be written before the process ends.
pub(super) fn flush() {
    let (done, wait) = mpsc::sync_channel(0);
    send(Message::Flush(done));
    let _ = wait.recv_timeout(FLUSH_TIME);
}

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
    send(Message::Line(format!("{line}\n")));
}

fn send(message: Message) {
    if WRITER.get().is_none_or(|writer| writer.try_send(message).is_err()) {
        DROPPED_LINES.inc();
    }
}
