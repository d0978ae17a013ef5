//! What the Language Server Protocol asks of a server, beyond what most editors need.

use super::*;

#[test]
fn references_have_the_declaration_if_the_editor_asks() {
    let mut editor = Editor::start();
    for (is_wanted, first, count) in [(true, "archetypes/Base.ron", 3), (false, ORC_FILE, 2)] {
        let params = json!({
            "textDocument": {"uri": editor.uri(ORC_FILE)},
            "position": {"line": 2, "character": 16},
            "context": {"includeDeclaration": is_wanted},
        });
        let found = editor.request("textDocument/references", params).unwrap();
        assert_eq!(found[0]["uri"], editor.uri(first));
        assert_eq!(found.as_array().unwrap().len(), count);
    }
}

#[test]
fn a_byte_order_mark_counts_in_positions() {
    let mut editor = Editor::start();
    editor.open(ORC_FILE, "\u{feff}Archetype(components: {\"Stats\": (glod: 1)})");
    assert_eq!(editor.diagnostics(ORC_FILE, 1)[0]["range"], range(0, 34, 38));
    let typed = json!({
        "textDocument": {"uri": editor.uri(ORC_FILE), "version": 2},
        "contentChanges": [{"range": range(0, 35, 37), "text": "ol"}],
    });
    editor.notify("textDocument/didChange", typed);
    editor.diagnostics(ORC_FILE, 0);
}

#[test]
fn a_completion_replaces_nothing_on_another_line() {
    let text = "Archetype(components: {\"Sta\n|\": ()})";
    assert_eq!(Editor::start().ask("completion", ORC_FILE, text), Ok(json!([])));
}

#[test]
fn hover_has_the_format_that_the_editor_prefers() {
    for formats in [["plaintext", "markdown"], ["markdown", "plaintext"]] {
        let capabilities = json!({"textDocument": {"hover": {"contentFormat": formats}}});
        let mut editor = Editor::with_capabilities(capabilities);
        let hover = editor.ask("hover", ORC_FILE, &ORC.replace("Base", "Ba|se")).unwrap();
        assert_eq!(hover["contents"]["kind"], formats[0]);
    }
}

#[test]
fn brackets_are_escaped_in_a_uri() {
    let mut editor = Editor::start();
    let file = "archetypes/%5Bold%5D/Imp.ron";
    editor.project.write("assets/archetypes/[old]/Imp.ron", "Archetype(");
    let changes = json!({"changes": [{"uri": editor.uri(file), "type": 1}]});
    editor.notify("workspace/didChangeWatchedFiles", changes);
    editor.diagnostics(file, 1);
}

#[test]
fn notifications_after_shutdown_are_dropped() {
    let mut editor = Editor::start();
    editor.request("shutdown", Value::Null).unwrap();
    editor.notify("textDocument/didOpen", json!({}));
    editor.notify("exit", Value::Null);
    assert_eq!(editor.messages.iter().count(), 0);
}
