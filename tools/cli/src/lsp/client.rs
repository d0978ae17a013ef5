//! What the editor says of itself, and what the server offers it.

use super::wire;
use gen_lsp_types as lsp;
use std::path::PathBuf;

pub struct Client {
    /// The folder that the editor has open; empty if it has none.
    pub root: PathBuf,
    /// The one that it prefers.
    pub hover_format: lsp::MarkupKind,
    /// Whether it can be asked to tell of changed files.
    pub watches_files: bool,
    prepares_renames: bool,
    takes_code_actions: bool,
}

impl Client {
    pub fn new(said: &lsp::InitializeParams) -> Self {
        let folder = match &said.workspace_folders_initialize_params.workspace_folders {
            Some(lsp::WorkspaceFolders::WorkspaceFolderList(folders)) => {
                folders.first().map(|folder| &folder.uri)
            }
            _ => None,
        };
        #[allow(deprecated, reason = "some editors send nothing else")]
        let root = folder.or(said.root_uri.as_ref()).and_then(wire::path).unwrap_or_default();
        let text = said.capabilities.text_document.clone().unwrap_or_default();
        let formats = text.hover.and_then(|hover| hover.content_format).unwrap_or_default();
        let watching = said
            .capabilities
            .workspace
            .as_ref()
            .and_then(|workspace| workspace.did_change_watched_files.as_ref());
        Self {
            root,
            hover_format: formats
                .into_iter()
                .find(|format| {
                    matches!(format, lsp::MarkupKind::Markdown | lsp::MarkupKind::PlainText)
                })
                .unwrap_or(lsp::MarkupKind::PlainText),
            watches_files: watching
                .is_some_and(|watching| watching.dynamic_registration == Some(true)),
            prepares_renames: text
                .rename
                .is_some_and(|rename| rename.prepare_support == Some(true)),
            takes_code_actions: text
                .code_action
                .is_some_and(|action| action.code_action_literal_support.is_some()),
        }
    }

    pub fn offer(&self) -> lsp::InitializeResult {
        let sync = lsp::TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(lsp::TextDocumentSyncKind::Incremental),
            save: Some(true.into()),
            ..Default::default()
        };
        let trigger_characters = Some(["\"", "(", ":", " "].map(String::from).into());
        let rename = lsp::RenameOptions { prepare_provider: Some(true), ..Default::default() };
        let actions = lsp::CodeActionOptions {
            code_action_kinds: Some(vec![lsp::CodeActionKind::QuickFix]),
            ..Default::default()
        };
        let capabilities = lsp::ServerCapabilities {
            text_document_sync: Some(sync.into()),
            completion_provider: Some(lsp::CompletionOptions {
                trigger_characters,
                ..Default::default()
            }),
            hover_provider: Some(true.into()),
            definition_provider: Some(true.into()),
            references_provider: Some(true.into()),
            rename_provider: Some(if self.prepares_renames { rename.into() } else { true.into() }),
            code_action_provider: Some(if self.takes_code_actions {
                actions.into()
            } else {
                false.into()
            }),
            ..Default::default()
        };
        lsp::InitializeResult { capabilities, server_info: None }
    }
}

/// Asks the editor to tell of changed files. It may hear of some that the operating system does not.
pub fn file_watching() -> lsp::RegistrationParams {
    let glob_pattern =
        lsp::GlobPattern::Pattern("**/*.{ron,archetype,json,toml,bin,sparkscene}".into());
    let options = lsp::DidChangeWatchedFilesRegistrationOptions {
        watchers: vec![lsp::FileSystemWatcher { glob_pattern, kind: None }],
    };
    let registration = lsp::Registration {
        id: "files".into(),
        method: lsp::LspNotificationMethod::WorkspaceDidChangeWatchedFiles.into(),
        register_options: serde_json::to_value(options).ok(),
    };
    lsp::RegistrationParams { registrations: vec![registration] }
}
