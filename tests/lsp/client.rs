//! The least of an editor.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use lsp_types::Url;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Marks the cursor in a text.
pub const CURSOR: char = '‸';

pub struct Client {
    server: Child,
    output: BufReader<ChildStdout>,
    pub folder: TempDir,
    /// The latest of each file, by its address.
    diagnostics: BTreeMap<String, Vec<Value>>,
    pub messages: Vec<String>,
    open: BTreeSet<String>,
    version: i32,
}

impl Drop for Client {
    fn drop(&mut self) {
        drop((self.server.kill(), self.server.wait()));
    }
}

impl Client {
    pub fn in_folder(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let mut command = Command::new(env!("CARGO_BIN_EXE_emqx-policy"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self {
            server,
            output,
            folder,
            diagnostics: BTreeMap::new(),
            messages: Vec::new(),
            open: BTreeSet::new(),
            version: 0,
        };
        client.ask("initialize", json!({"capabilities": {}, "rootUri": client.uri("")})).unwrap();
        client.tell("initialized", json!({}));
        client
    }

    pub fn uri(&self, name: &str) -> String {
        Url::from_file_path(self.folder.path().join(name)).unwrap().into()
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_ref().unwrap().write_all(bytes).unwrap();
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    /// The error is its code.
    pub fn ask(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        let request = Request::new(1.into(), method.into(), params);
        Message::from(request).write(self.server.stdin.as_mut().unwrap()).unwrap();
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result.map_err(|error| error.code);
            }
        }
    }

    fn receive(&mut self) -> Message {
        let message = Message::read(&mut self.output).unwrap().expect("the server has ended");
        if let Message::Notification(Notification { params, .. }) = &message {
            self.messages.extend(params["message"].as_str().map(String::from));
            self.diagnostics.extend(
                params["uri"].as_str().map(String::from).zip(params["diagnostics"].as_array().cloned()),
            );
        }
        message
    }

    /// Opens a document or replaces its text, and waits until the server has judged that.
    pub fn write(&mut self, name: &str, text: &str) {
        self.version += 1;
        let (uri, version, text) = (self.uri(name), self.version, text.replace(CURSOR, ""));
        if !self.open.insert(uri.clone()) {
            let document = json!({"uri": uri, "version": version});
            self.tell(
                "textDocument/didChange",
                json!({"textDocument": document, "contentChanges": [{"text": text}]}),
            );
        } else {
            let document = json!({"uri": uri, "languageId": "", "version": version, "text": text});
            self.tell("textDocument/didOpen", json!({"textDocument": document}));
        }
        while !matches!(self.receive(), Message::Notification(it) if it.params["version"] == version) {}
        // Those of other files are sent before the answer to any later request.
        self.ask("$/nothing", Value::Null).unwrap_err();
    }

    pub fn diagnostics(&self, name: &str) -> Vec<Value> {
        self.diagnostics.get(&self.uri(name)).cloned().unwrap_or_default()
    }

    /// The rule of each diagnostic, and the part of the text that it marks.
    pub fn marks(&self, name: &str, text: &str) -> Vec<String> {
        let mark = |it: &Value| {
            format!("{} {}", it["code"].as_str().unwrap_or("problem"), &text[span(text, &it["range"])])
        };
        self.diagnostics(name).iter().map(mark).collect()
    }

    /// Writes a text, and asks about the place of its cursor.
    pub fn ask_at_cursor(&mut self, method: &str, name: &str, text: &str) -> Value {
        self.write(name, text);
        let before = text.split_once(CURSOR).unwrap().0;
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let at = json!({"line": before.matches('\n').count(), "character": column});
        let range = json!({"start": at, "end": at});
        let params = json!({"textDocument": {"uri": self.uri(name)}, "position": at, "range": range, "context": {"diagnostics": [], "triggerKind": 1}});
        self.ask(&format!("textDocument/{method}"), params).unwrap()
    }

    pub fn exit_status(&mut self) -> Option<i32> {
        self.tell("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

fn span(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |position: &Value| {
        let [line, column] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start
            + String::from_utf16(&text[start..].encode_utf16().take(column).collect::<Vec<_>>())
                .unwrap()
                .len()
    };
    offset(&range["start"])..offset(&range["end"])
}

/// A text without its cursor, once an edit is made in it.
pub fn edited(text: &str, edit: &Value) -> String {
    let mut text = text.replace(CURSOR, "");
    text.replace_range(span(&text, &edit["range"]), edit["newText"].as_str().unwrap());
    text
}
