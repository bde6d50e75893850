//! What the server says, in the protocol's types.

use std::collections::{BTreeMap, HashMap};

use lsp_server::Request;
use lsp_types::notification::{DidChangeWatchedFiles, Notification};
use lsp_types::request::{RegisterCapability, Request as _};
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CompletionItem, CompletionItemKind, CompletionOptions,
    CompletionParams, Diagnostic, DiagnosticSeverity, Hover, HoverContents, HoverParams, InitializeResult,
    MarkupContent, MarkupKind, NumberOrString, Range, ServerCapabilities, ServerInfo, TextDocumentSyncKind,
    TextDocumentSyncOptions, TextEdit, Url, WorkspaceEdit,
};
use serde_json::json;

use super::positions::Positions;
use super::workspace::Workspace;
use crate::manifest::assist::{ItemKind, QuickFix};
use crate::manifest::{Source, lines};
use crate::report::{Finding, Severity, Span};

const NAME: &str = env!("CARGO_PKG_NAME");
/// No editor shows more for one file, and each fix is tried out.
const MOST_DIAGNOSTICS: usize = 1000;
const MOST_FINDINGS_TO_FIX: usize = 8;

pub(super) fn capabilities() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    let capabilities = ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(vec![".".into(), "_".into()]),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        code_action_provider: Some(true.into()),
        ..Default::default()
    };
    let server_info = Some(ServerInfo { name: NAME.into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
    InitializeResult { capabilities, server_info }
}

pub(super) fn watch_files() -> Request {
    let options = json!({"watchers": [{"globPattern": "**/*.{yaml,yml,json}"}]});
    let registration =
        json!({"id": NAME, "method": DidChangeWatchedFiles::METHOD, "registerOptions": options});
    Request::new(0.into(), RegisterCapability::METHOD.into(), json!({"registrations": [registration]}))
}

/// For each file that has any.
pub(super) fn diagnostics(workspace: &Workspace) -> BTreeMap<Url, Vec<Diagnostic>> {
    let mut all = BTreeMap::new();
    for (name, mut said) in workspace.check(None) {
        let Some((uri, text)) = workspace.address_and_text(&name) else { continue };
        let positions = Positions::of(text);
        said.findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        let problems = said
            .problems
            .iter()
            .map(|it| plain(positions.range(it.span.unwrap_or_default()), &it.message, it.help));
        let findings = said.findings.iter().map(|finding| diagnostic(finding, &positions));
        let mut diagnostics: Vec<Diagnostic> = problems.chain(findings).take(MOST_DIAGNOSTICS).collect();
        // Several resources may find one fault in a ConfigMap that they share.
        diagnostics
            .sort_by(|one, other| (one.range.start, &one.message).cmp(&(other.range.start, &other.message)));
        diagnostics.dedup();
        all.extend((!diagnostics.is_empty()).then_some((uri, diagnostics)));
    }
    all
}

fn plain(range: Range, message: &str, help: &str) -> Diagnostic {
    let (severity, source) = (Some(DiagnosticSeverity::ERROR), Some(NAME.into()));
    Diagnostic { range, severity, source, message: format!("{message}\nhelp: {help}"), ..Default::default() }
}

fn diagnostic(finding: &Finding, positions: &Positions) -> Diagnostic {
    Diagnostic {
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(finding.rule.into())),
        ..plain(positions.range(finding.span.unwrap_or_default()), &finding.message, &finding.help)
    }
}

pub(super) fn completion(workspace: &Workspace, params: &CompletionParams) -> Option<Vec<CompletionItem>> {
    let place = &params.text_document_position;
    let (source, language) = workspace.opened(&place.text_document.uri)?;
    let positions = Positions::of(source.text);
    let (word, items) =
        workspace.checker.complete(source.text, language, positions.offset(place.position))?;
    let range = positions.range(word);
    let items = items.into_iter().map(|item| CompletionItem {
        kind: Some(match item.kind {
            ItemKind::Key => CompletionItemKind::PROPERTY,
            ItemKind::Value => CompletionItemKind::ENUM_MEMBER,
            ItemKind::Variable => CompletionItemKind::VARIABLE,
        }),
        label: item.label,
        detail: Some(item.detail).filter(|detail| !detail.is_empty()),
        text_edit: Some(TextEdit::new(range, item.insert).into()),
        ..Default::default()
    });
    Some(items.collect())
}

pub(super) fn hover(workspace: &Workspace, params: &HoverParams) -> Option<Hover> {
    let place = &params.text_document_position_params;
    let (source, language) = workspace.opened(&place.text_document.uri)?;
    let positions = Positions::of(source.text);
    let (word, facts) = workspace.checker.hover(source.text, language, positions.offset(place.position))?;
    // The names in a path are the author's, so this is never Markdown.
    let rows: String = facts.rows.iter().map(|(label, text)| format!("\n{label}: {text}")).collect();
    let contents = MarkupContent { kind: MarkupKind::PlainText, value: format!("{}\n{rows}", facts.key) };
    Some(Hover { contents: HoverContents::Markup(contents), range: Some(positions.range(word)) })
}

pub(super) fn quick_fixes(workspace: &Workspace, params: &CodeActionParams) -> Option<Vec<CodeAction>> {
    let uri = &params.text_document.uri;
    let (source, language) = workspace.opened(uri)?;
    let (positions, name) = (Positions::of(source.text), source.name?);
    let judge = |text: &str| {
        let said = workspace.check(Some((name, text))).remove(name).unwrap_or_default();
        (said.problems.len(), said.findings)
    };
    let asked = whole_lines(&source, positions.span(params.range));
    let mut actions = Vec::new();
    let (_, findings) = judge(source.text);
    for finding in findings
        .iter()
        .filter(|it| it.span.is_some_and(|span| span.touches(asked)))
        .take(MOST_FINDINGS_TO_FIX)
    {
        for QuickFix { title, span, text, is_mend } in
            workspace.checker.quick_fixes(&source, language, finding, &judge)
        {
            let changes = HashMap::from([(uri.clone(), vec![TextEdit::new(positions.range(span), text)])]);
            actions.push(CodeAction {
                title,
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![diagnostic(finding, &positions)]),
                edit: Some(WorkspaceEdit::new(changes)),
                is_preferred: Some(is_mend),
                ..Default::default()
            });
        }
    }
    actions.sort_by_key(|action| action.is_preferred != Some(true));
    Some(actions)
}

/// A finding may be a single character wide, and nobody should have to hit that.
fn whole_lines(source: &Source, span: Span) -> Span {
    Span::new(lines::start(source.text, span.start()), lines::end(source.text, span.end()))
}
