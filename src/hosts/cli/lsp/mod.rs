//! `emqx-policy lsp`: the language server, on standard input and output.

mod answers;
mod positions;
mod transport;
mod workspace;

use std::collections::BTreeMap;
use std::io;
use std::panic::{self, AssertUnwindSafe};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notifications, Notification as _};
use lsp_types::request::{self as requests, Request as _};
use lsp_types::{
    Diagnostic, InitializeParams, MessageType, PublishDiagnosticsParams, ShowMessageParams, Url,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Status;
use super::diagnostic::Failure;
use super::options::JudgingArgs;
use workspace::Workspace;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Some editors pass this. There is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    judging: JudgingArgs,
}

struct Server<'a> {
    workspace: Workspace<'a>,
    can_watch_files: bool,
    is_initialized: bool,
    is_shut_down: bool,
    /// Something has changed since the diagnostics were last sent.
    is_stale: bool,
    /// Those that have any.
    published: BTreeMap<Url, Vec<Diagnostic>>,
    /// The documents that get theirs even if those are the same as before.
    touched: Vec<Url>,
    outbox: Vec<Message>,
}

pub(super) fn run(args: &Args) -> Result<Status, Failure> {
    let mut server = Server {
        workspace: Workspace::new(&args.judging),
        can_watch_files: false,
        is_initialized: false,
        is_shut_down: false,
        is_stale: false,
        published: BTreeMap::new(),
        touched: Vec::new(),
        outbox: Vec::new(),
    };
    let inbox = transport::listen();
    while let Ok(first) = inbox.recv() {
        // While someone types, only the last text is worth judging.
        for message in [first].into_iter().chain(inbox.try_iter()) {
            match message {
                Message::Notification(it) if it.method == notifications::Exit::METHOD => {
                    return Ok(if server.is_shut_down { Status::Allowed } else { Status::Denied });
                }
                Message::Notification(notification) => drop(guarded(|| server.take_note(notification))),
                Message::Request(request) => server.answer(request),
                Message::Response(_) => {}
            }
            server.send()?;
        }
        guarded(|| server.publish());
        server.send()?;
    }
    Ok(Status::Allowed)
}

/// A fault of our own must cost one answer, and not the editor's whole session.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}

fn read<T: DeserializeOwned>(params: Value) -> Result<T, ErrorCode> {
    serde_json::from_value(params).map_err(|_| ErrorCode::InvalidParams)
}

impl Server<'_> {
    fn send(&mut self) -> Result<(), Failure> {
        for message in std::mem::take(&mut self.workspace.complaints) {
            self.notify::<notifications::ShowMessage>(ShowMessageParams {
                typ: MessageType::WARNING,
                message,
            });
        }
        let mut out = io::stdout().lock();
        let sent = self.outbox.drain(..).try_for_each(|message| message.write(&mut out));
        sent.map_err(|error| Failure::new(format!("cannot write to the editor: {error}")))
    }

    fn notify<N: notifications::Notification>(&mut self, params: N::Params) {
        self.outbox.push(Notification::new(N::METHOD.into(), params).into());
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let result = guarded(|| self.result_of(&method, params)).unwrap_or(Err(ErrorCode::InternalError));
        self.outbox.push(Message::Response(match result {
            Ok(result) => Response::new_ok(id, result),
            Err(code) => Response::new_err(id, code as i32, format!("{code:?}")),
        }));
    }

    fn result_of(&mut self, method: &str, params: Value) -> Result<Value, ErrorCode> {
        let workspace = &self.workspace;
        Ok(match method {
            _ if self.is_shut_down => return Err(ErrorCode::InvalidRequest),
            requests::Initialize::METHOD => {
                self.initialize(read(params)?);
                json!(answers::capabilities())
            }
            _ if !self.is_initialized => return Err(ErrorCode::ServerNotInitialized),
            requests::Shutdown::METHOD => {
                self.is_shut_down = true;
                Value::Null
            }
            requests::Completion::METHOD => json!(answers::completion(workspace, &read(params)?)),
            requests::HoverRequest::METHOD => json!(answers::hover(workspace, &read(params)?)),
            requests::CodeActionRequest::METHOD => json!(answers::quick_fixes(workspace, &read(params)?)),
            _ => return Err(ErrorCode::MethodNotFound),
        })
    }

    fn initialize(&mut self, params: InitializeParams) {
        self.is_initialized = true;
        let watching = params.capabilities.workspace.and_then(|it| it.did_change_watched_files);
        self.can_watch_files = watching.and_then(|it| it.dynamic_registration) == Some(true);
        #[allow(deprecated, reason = "some editors send nothing else")]
        let folders = match params.workspace_folders.filter(|folders| !folders.is_empty()) {
            Some(folders) => folders.into_iter().map(|folder| folder.uri).collect(),
            None => Vec::from_iter(params.root_uri),
        };
        self.workspace.folders = folders.iter().filter_map(|folder| folder.to_file_path().ok()).collect();
    }

    fn take_note(&mut self, Notification { method, params }: Notification) -> Result<(), ErrorCode> {
        match &*method {
            notifications::Initialized::METHOD if self.can_watch_files => {
                self.outbox.push(answers::watch_files().into())
            }
            notifications::DidOpenTextDocument::METHOD => {
                let document = read::<lsp_types::DidOpenTextDocumentParams>(params)?.text_document;
                self.touched.push(document.uri.clone());
                self.workspace.open(document);
            }
            notifications::DidChangeTextDocument::METHOD => {
                let change: lsp_types::DidChangeTextDocumentParams = read(params)?;
                self.touched.push(change.text_document.uri.clone());
                self.workspace.change(change);
            }
            notifications::DidCloseTextDocument::METHOD => {
                self.workspace
                    .close(&read::<lsp_types::DidCloseTextDocumentParams>(params)?.text_document.uri);
            }
            notifications::DidSaveTextDocument::METHOD | notifications::DidChangeWatchedFiles::METHOD => {
                self.workspace.read_folders();
            }
            _ => return Ok(()),
        }
        self.is_stale = true;
        Ok(())
    }

    fn publish(&mut self) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let (now, touched) = (answers::diagnostics(&self.workspace), std::mem::take(&mut self.touched));
        let before = std::mem::replace(&mut self.published, now.clone());
        let all: std::collections::BTreeSet<&Url> = now.keys().chain(before.keys()).chain(&touched).collect();
        for uri in all.into_iter().filter(|uri| touched.contains(uri) || now.get(uri) != before.get(uri)) {
            let (diagnostics, version) =
                (now.get(uri).cloned().unwrap_or_default(), self.workspace.version_of(uri));
            self.notify::<notifications::PublishDiagnostics>(PublishDiagnosticsParams::new(
                uri.clone(),
                diagnostics,
                version,
            ));
        }
    }
}
