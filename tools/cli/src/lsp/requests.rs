//! The answers to an editor's requests.

use super::{Server, wire};
use muster::{Diagnostic, Location, Subject};
use serde_json::{Map, Value, json};
use std::path::Path;

pub fn diagnostic(found: &Diagnostic, at: &Location) -> Value {
    let message = [found.message()].into_iter().chain(found.help()).collect::<Vec<_>>().join("\n");
    json!({"range": wire::range_of(at), "severity": if found.is_error() { 1 } else { 2 }, "source": "muster", "message": message})
}

impl Server {
    /// `None` for a method that is not supported.
    pub(super) fn answer(&self, method: &str, params: &Value) -> Option<Result<Value, String>> {
        let methods = [
            "completion",
            "hover",
            "definition",
            "references",
            "prepareRename",
            "rename",
            "codeAction",
        ];
        let method =
            method.strip_prefix("textDocument/").filter(|method| methods.contains(method))?;
        Some(self.answer_at(method, params).unwrap_or(Ok(Value::Null)))
    }

    fn location(&self, at: &Location) -> Value {
        json!({"uri": self.uri(at.path()), "range": wire::range_of(at)})
    }

    /// `None` if there is nothing at that place.
    fn answer_at(&self, method: &str, params: &Value) -> Option<Result<Value, String>> {
        let (path, mut workspace) = (wire::path(&params["textDocument"]["uri"])?, self.workspace());
        let text = &self
            .open
            .get(&path)
            .map(|open| open.1.clone())
            .or_else(|| std::fs::read_to_string(&path).ok())?;
        let text = text.trim_start_matches('\u{feff}');
        workspace.overlay(&path, text);
        let offset =
            wire::offset(text, params.get("position").unwrap_or(&params["range"]["start"]))?;
        Some(Ok(match method {
            "completion" => {
                // An editor filters by the text that the edit replaces, opening quote included.
                let item = |found: muster::__private::Completion| {
                    let filter = if text[found.range.clone()].starts_with('"') { &found.text } else { &found.label };
                    json!({"label": found.label, "detail": found.detail, "filterText": filter, "textEdit": {"range": wire::range(text, found.range.clone()), "newText": found.text}})
                };
                workspace.complete(&path, offset).into_iter().map(item).collect()
            }
            "hover" => json!({"contents": {"kind": self.hover_format, "value": workspace.hover(&path, offset)?.text}}),
            "definition" => self.location(&workspace.hover(&path, offset)?.definition?),
            "references" => workspace.usages(&workspace.subject_at(&path, offset)?.1).iter().map(|at| self.location(at)).collect(),
            "codeAction" if params["context"]["only"].as_array().is_some_and(|kinds| !kinds.contains(&json!("quickfix")) && !kinds.contains(&json!(""))) => json!([]),
            "codeAction" => self.quick_fixes(&path, offset..=wire::offset(text, &params["range"]["end"])?),
            _ => match workspace.subject_at(&path, offset)? {
                (at, Subject::Archetype(name)) if method == "prepareRename" => json!({"range": wire::range_of(&at), "placeholder": name}),
                (_, Subject::Archetype(name)) => return Some(self.rename(&name, params["newName"].as_str()?)),
                _ => return Some(Err("only an archetype can be renamed here; components and fields are named in the engine".into())),
            },
        }))
    }

    /// Those on the lines of the selection, since a cursor is seldom right on a mistake.
    fn quick_fixes(&self, path: &Path, selection: std::ops::RangeInclusive<usize>) -> Value {
        let action = |found: &Diagnostic| {
            let (at, (place, fix)) =
                (found.location().filter(|at| at.path() == path)?, found.fix()?);
            let (text, range) = at.in_text();
            let between = text
                .get(range.end.min(*selection.end())..range.start.max(*selection.start()))
                .unwrap_or_default();
            let title = match place.in_text().1.is_empty() {
                true => format!("Add `{fix}`"),
                false => format!("Change to `{}`", fix.chars().take(60).collect::<String>()),
            };
            let edit = json!({"changes": {self.uri(path): [{"range": wire::range_of(&place), "newText": fix}]}});
            (!between.contains('\n')).then(|| json!({"title": title, "kind": "quickfix", "diagnostics": [diagnostic(found, at)], "edit": edit}))
        };
        self.workspace().diagnostics().iter().filter_map(action).collect()
    }

    fn rename(&self, old: &str, new: &str) -> Result<Value, String> {
        let changes = self.workspace().rename(old, new, false).map_err(|found| {
            found.iter().map(Diagnostic::message).collect::<Vec<_>>().join("\n")
        })?;
        if let Some(binary) = changes.binaries().next() {
            return Err(format!(
                "the binary scene {} uses it too; run `muster rename {old} {new}`",
                binary.display()
            ));
        }
        let edits: Map<_, _> = changes
            .texts()
            .map(|[(path, before), (_, after)]| {
                (self.uri(path), json!([wire::edit(before, after)]))
            })
            .collect();
        Ok(json!({"changes": edits}))
    }
}
