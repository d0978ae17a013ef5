//! `muster lsp`: the language server. It keeps only the open texts; each answer is worked out afresh
//! from them, the disk and the schema.

mod requests;
mod wire;

use crate::{Failure, Outcome, args::Common, assets::Assets, watch};
use lsp_server::{Connection, ErrorCode, Message, Notification, Response};
use muster::__private::Code;
use muster::{Diagnostic, Diagnostics, Schema, Workspace};
use serde_json::{Value, json};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

/// So long without a message, the editor has nothing more to say.
const PAUSE: std::time::Duration = std::time::Duration::from_millis(30);

struct Server {
    common: Common,
    linked: &'static Schema,
    /// The last schema that could be read, and what is wrong with the present one.
    assets: Assets,
    schema_problems: Diagnostics,
    /// Each open file's URI as the editor spells it, and its text.
    open: BTreeMap<PathBuf, (String, String)>,
    published: BTreeMap<String, Vec<Value>>,
    hover_format: &'static str,
}

pub fn run(common: Common, linked: &'static Schema) -> Outcome {
    let (connection, threads) = Connection::stdio();
    let failed = |error: &dyn std::fmt::Display| {
        Failure::from(Diagnostic::new(Code::Io, format!("the language server stopped: {error}")))
    };
    let (id, client) = connection.initialize_start().map_err(|error| failed(&error))?;
    let able = &client["capabilities"]["textDocument"];
    let capabilities = json!({
        "textDocumentSync": {"openClose": true, "change": 1, "save": true},
        "completionProvider": {"triggerCharacters": ["\"", "(", ":", " "]},
        "hoverProvider": true, "definitionProvider": true, "referencesProvider": true,
        "renameProvider": if able["rename"]["prepareSupport"] == true { json!({"prepareProvider": true}) } else { json!(true) },
        "codeActionProvider": if able["codeAction"]["codeActionLiteralSupport"].is_object() { json!({"codeActionKinds": ["quickfix"]}) } else { json!(false) },
    });
    let formats = able["hover"]["contentFormat"].as_array();
    let hover_format = if formats.is_some_and(|all| all.contains(&json!("markdown"))) {
        "markdown"
    } else {
        "plaintext"
    };
    connection
        .initialize_finish(id, json!({"capabilities": capabilities}))
        .map_err(|error| failed(&error))?;
    let root = wire::path(&client["workspaceFolders"][0]["uri"])
        .or_else(|| wire::path(&client["rootUri"]))
        .unwrap_or_default();
    let locate = |path: &Path| {
        [root.join(path), path.into()]
            .iter()
            .find_map(|path| path.canonicalize().ok())
            .unwrap_or_else(|| root.join(path))
    };
    let common = Common {
        assets: locate(&common.assets),
        schema: common.schema.as_deref().map(locate),
        ..common.clone()
    };
    let assets =
        Assets { folder: common.assets.clone(), schema: std::borrow::Cow::Borrowed(linked) };
    let mut server = Server {
        common,
        linked,
        assets,
        schema_problems: Diagnostics::default(),
        open: BTreeMap::new(),
        published: BTreeMap::new(),
        hover_format,
    };

    let (mut disk, mut stale, mut quiet, mut shut_down) = (None, true, true, false);
    loop {
        // Diagnostics wait until the editor has nothing more to say, so fast typing is checked once.
        if !shut_down && (quiet || disk.is_none()) {
            let now = Some(watch::fingerprint(
                [&*server.common.assets].into_iter().chain(server.common.schema.as_deref()),
            ));
            if std::mem::replace(&mut disk, now) != now {
                server.reload_schema();
                stale = true;
            }
            if std::mem::take(&mut stale) {
                server
                    .publish()
                    .into_iter()
                    .for_each(|notification| _ = connection.sender.send(notification.into()));
            }
        }
        let received = connection.receiver.recv_timeout(if stale && !shut_down {
            PAUSE
        } else {
            watch::INTERVAL
        });
        quiet = received.is_err();
        match received {
            Ok(Message::Request(request)) if shut_down => {
                let refusal = Response::new_err(
                    request.id,
                    ErrorCode::InvalidRequest as i32,
                    "the server is shut down".into(),
                );
                let _ = connection.sender.send(refusal.into());
            }
            Ok(Message::Request(request)) if request.method == "shutdown" => {
                shut_down = true;
                let _ = connection.sender.send(Response::new_ok(request.id, ()).into());
            }
            Ok(Message::Request(request)) => {
                let response = match server.answer(&request.method, &request.params) {
                    Some(Ok(result)) => Response::new_ok(request.id, result),
                    Some(Err(why)) => {
                        Response::new_err(request.id, ErrorCode::RequestFailed as i32, why)
                    }
                    None => Response::new_err(
                        request.id,
                        ErrorCode::MethodNotFound as i32,
                        format!("{} is not supported", request.method),
                    ),
                };
                let _ = connection.sender.send(response.into());
            }
            Ok(Message::Notification(notification)) if notification.method == "exit" => {
                if shut_down {
                    break;
                }
                return Err(failed(&"`exit` came before `shutdown`"));
            }
            Ok(Message::Notification(notification)) => {
                stale = true;
                if server.notice(&notification) == Some(true) {
                    disk = None;
                }
            }
            Err(error) if error.is_disconnected() => break,
            Ok(Message::Response(_)) | Err(_) => {}
        }
    }
    drop(connection);
    threads.join().map_err(|error| failed(&error))
}

impl Server {
    /// Takes in an opened, changed or closed file. `true` if that showed where the assets are.
    fn notice(&mut self, Notification { method, params }: &Notification) -> Option<bool> {
        let (uri, path) =
            (params["textDocument"]["uri"].as_str()?, wire::path(&params["textDocument"]["uri"])?);
        let text = match &**method {
            "textDocument/didOpen" => &params["textDocument"]["text"],
            "textDocument/didChange" => &params["contentChanges"].as_array()?.last()?["text"],
            "textDocument/didClose" => return self.open.remove(&path).map(|_| false),
            _ => return None,
        };
        let is_assets = |folder: &&Path| {
            folder.join("schema.ron").is_file() || folder.join("archetypes").is_dir()
        };
        let found = path
            .ancestors()
            .skip(1)
            .find(is_assets)
            .filter(|_| !self.common.assets.is_dir())
            .map(PathBuf::from);
        self.common.assets = found.clone().unwrap_or_else(|| self.common.assets.clone());
        self.open.insert(path, (uri.into(), text.as_str()?.trim_start_matches('\u{feff}').into()));
        Some(found.is_some())
    }

    fn reload_schema(&mut self) {
        self.assets.folder = self.common.assets.clone();
        self.schema_problems = Assets::open(&self.common, self.linked)
            .map(|assets| self.assets = assets)
            .err()
            .unwrap_or_default();
    }

    /// An editor sends every RON file that it opens; only Muster's own are read.
    fn workspace(&self) -> Workspace<'_> {
        let (mut workspace, assets) = (self.assets.workspace(), &self.common.assets);
        for (path, (_, text)) in &self.open {
            let by_place =
                ["archetypes", "scenes"].iter().any(|folder| path.starts_with(assets.join(folder)))
                    || path.starts_with(assets) && !assets.join("archetypes").is_dir();
            if by_place
                || text
                    .lines()
                    .any(|line| line.starts_with("Archetype(") || line.starts_with("Scene("))
            {
                workspace.overlay(path, text);
            }
        }
        workspace
    }

    fn uri(&self, path: &Path) -> String {
        self.open.get(path).map_or_else(|| wire::uri(path), |open| open.0.clone())
    }

    /// The diagnostics of each file for which they changed.
    fn publish(&mut self) -> Vec<Notification> {
        let mut now: BTreeMap<String, Vec<Value>> =
            self.open.values().map(|open| (open.0.clone(), Vec::new())).collect();
        for found in self.workspace().diagnostics().iter().chain(self.schema_problems.iter()) {
            if let Some(at) =
                found.location().filter(|at| !at.path().is_dir() && at.path() != self.common.assets)
            {
                now.entry(self.uri(at.path())).or_default().push(requests::diagnostic(found, at));
            }
        }
        let cleared = self
            .published
            .iter()
            .filter(|(uri, old)| !old.is_empty() && !now.contains_key(*uri))
            .map(|(uri, _)| (uri, &[][..]));
        let changed = now
            .iter()
            .filter(|(uri, list)| self.published.get(*uri) != Some(list))
            .map(|(uri, list)| (uri, &list[..]));
        let notify = |(uri, list)| {
            Notification::new(
                "textDocument/publishDiagnostics".into(),
                json!({"uri": uri, "diagnostics": list}),
            )
        };
        let notifications = cleared.chain(changed).map(notify).collect();
        self.published = now;
        notifications
    }
}
