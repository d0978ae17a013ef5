//! The language server, over standard input and output, from a schema alone.

use crate::*;
use lsp_server::{Message, Notification, Request};
use serde_json::json;
use std::{
    io::BufReader,
    process::{Child, Stdio},
    sync::mpsc::{Receiver, channel},
    time::Duration,
};

mod protocol;

const ORC_FILE: &str = "archetypes/Orc.ron";

struct Editor {
    project: Project,
    server: Child,
    messages: Receiver<Message>,
}

impl Editor {
    fn start() -> Self {
        Self::with_capabilities(json!({}))
    }

    /// The project is in a folder whose name needs escaping, and the server is started elsewhere.
    fn with_capabilities(capabilities: Value) -> Self {
        let project = Project(tempfile::Builder::new().prefix("my gäme").tempdir().unwrap());
        fs::rename(designer().0.path().join("assets"), project.0.path().join("assets")).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_muster"));
        let mut server = command
            .args(["lsp", "--clientProcessId=1"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).ok()?)
                .try_for_each(|message| sender.send(message).ok())
        });
        let mut editor = Self { project, server, messages };
        let answer = editor.request("initialize", json!({"rootUri": editor.uri("..").trim_end_matches("/assets/.."), "capabilities": capabilities})).unwrap();
        assert_eq!(answer["capabilities"]["hoverProvider"], true);
        editor.notify("initialized", json!({}));
        editor
    }

    fn uri(&self, asset: &str) -> String {
        let folder = self.project.0.path().canonicalize().unwrap();
        format!("file://{}/assets/{asset}", folder.display())
            .replace(' ', "%20")
            .replace('ä', "%C3%A4")
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    fn wait<T>(&self, pick: impl FnMut(Message) -> Option<T>) -> T {
        std::iter::repeat_with(|| self.messages.recv_timeout(Duration::from_secs(60)).unwrap())
            .find_map(pick)
            .unwrap()
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        Message::from(Request::new(1.into(), method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        self.wait(|message| {
            if let Message::Response(response) = message {
                Some(response.response_result.map_err(|error| error.message))
            } else {
                None
            }
        })
    }

    /// Opens a file with `|` where the cursor is, and asks there.
    fn ask(&mut self, method: &str, asset: &str, text: &str) -> Result<Value, String> {
        let before = text.split('|').next().unwrap();
        let at = json!({"line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count()});
        self.open(asset, &text.replace('|', ""));
        self.request(&format!("textDocument/{method}"), json!({"textDocument": {"uri": self.uri(asset)}, "position": at, "range": {"start": at, "end": at}, "newName": "Beast"}))
    }

    fn open(&mut self, asset: &str, text: &str) {
        self.notify("textDocument/didOpen", json!({"textDocument": {"uri": self.uri(asset), "languageId": "ron", "version": 1, "text": text}}));
    }

    /// Waits until the file's diagnostics are so many.
    fn diagnostics(&self, asset: &str, count: usize) -> Value {
        self.wait(|message| match message {
            Message::Notification(said) if said.params["uri"] == self.uri(asset) => {
                Some(said.params["diagnostics"].clone())
                    .filter(|list| list.as_array().unwrap().len() == count)
            }
            _ => None,
        })
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn diagnostics_follow_typing_other_files_and_the_schema() {
    let mut editor = Editor::start();
    editor.open(ORC_FILE, &ORC.replace("gold:", "title: \"😀\", glod:"));
    let found = editor.diagnostics(ORC_FILE, 1);
    assert_eq!(
        (&found[0]["range"], &found[0]["message"]),
        (&range(5, 25, 29), &json!("Stats has no field `glod`\ndid you mean `gold`?"))
    );
    editor.notify("textDocument/didChange", json!({"textDocument": {"uri": editor.uri(ORC_FILE), "version": 2}, "contentChanges": [{"text": ORC}]}));
    editor.diagnostics(ORC_FILE, 0);

    editor.project.write("assets/schema.ron", FOREIGN_SCHEMA.replace("\"gold\"", "\"coins\""));
    editor.diagnostics("archetypes/Base.ron", 1);
    editor.project.write("assets/schema.ron", "Schema(");
    editor.diagnostics("schema.ron", 1);
    editor.project.write("assets/schema.ron", FOREIGN_SCHEMA);
    editor.diagnostics(ORC_FILE, 0);
    fs::remove_file(editor.project.0.path().join("assets/archetypes/Base.ron")).unwrap();
    assert!(
        editor.diagnostics(ORC_FILE, 1)[0]["message"]
            .as_str()
            .unwrap()
            .contains("no archetype `Base`")
    );

    assert!(editor.request("textDocument/formatting", json!({})).is_err());
    editor.request("shutdown", Value::Null).unwrap();
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn quick_fixes_mend_the_line() {
    let mut editor = Editor::start();
    for (typed, place, fixed) in [
        ("glod: 7", range(5, 12, 16), "gold"),
        ("max_life: 2,5", range(5, 22, 25), "2.5"),
        ("flies: True", range(5, 19, 23), "true"),
    ] {
        let actions = editor
            .ask("codeAction", ORC_FILE, &ORC.replace("gold:   7", &format!("|{typed}")))
            .unwrap();
        assert_eq!(
            actions[0]["edit"]["changes"][editor.uri(ORC_FILE)],
            json!([{"range": place, "newText": fixed}])
        );
    }
    assert_eq!(
        editor.ask("codeAction", ORC_FILE, &format!("|{}", ORC.replace("gold", "glod"))),
        Ok(json!([]))
    );
}

#[test]
fn completion_works_in_a_half_typed_file() {
    let mut editor = Editor::start();
    let cases = [
        (
            ORC_FILE,
            "Archetype(name: \"A\", extends: [], components: {}, remove: [], |",
            "category children remove_children aliases abstract",
        ),
        (ORC_FILE, "Archetype(extends: [\"|", "\"Base\""),
        (ORC_FILE, "Archetype(components: { \"Stats\": (), \"Ma|\n)", "\"Look\" \"Mana@2\""),
        (
            ORC_FILE,
            "Archetype(components: { /* ( */ \"Stats\": (title: \"a)\", gold: 1, fl|",
            "max_life flies school",
        ),
        (
            ORC_FILE,
            "Archetype(components: { \"Stats\": (title: \"\"\n gold: 1\n school: Storm()\n |",
            "max_life flies",
        ),
        (ORC_FILE, "Archetype(components: { \"Stats\": (school: |) })", "Fire Ice Storm"),
        (ORC_FILE, "Archetype(components: { \"Stats\": (school: Storm(|", "volts"),
        (
            ORC_FILE,
            "Archetype(children: { \"hat\": (components: { \"Look\": (spells: Append({ \"zap\": (cost: 1, |",
            "reach",
        ),
        (ORC_FILE, "Archetype(components: { \"Look\": (best: Some((|", "cost reach"),
        (
            ORC_FILE,
            "Archetype(components: { \"Look\": (spells: Edit(change: [(where: \"zap\", set: (|",
            "cost reach",
        ),
        (ORC_FILE, "Archetype(components: { // \"Stats\": (|", ""),
        (ORC_FILE, "Archetype(components: { \"Look\": (model: '(', best: Some((|", "cost reach"),
        (
            ORC_FILE,
            "Archetype(components: { \"Look\": (model: r#\"a\"(\"#, best: Some((|",
            "cost reach",
        ),
        (
            ORC_FILE,
            "Archetype(components: { \"Look\": (/* a /* ( */ \" */ best: Some((|",
            "cost reach",
        ),
        (ORC_FILE, "Archetype(components: { \"Look\": (model: b'(', best: Some((|", "cost reach"),
        (
            "scenes/a.json",
            "{\"entities\": [{\"components\": {\"Look\": {\"at\": {|",
            "\"x\" \"y\" \"z\"",
        ),
    ];
    for (asset, text, expected) in cases {
        let items = editor.ask("completion", asset, text).unwrap();
        let texts: Vec<_> = items
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["textEdit"]["newText"].as_str().unwrap())
            .collect();
        assert_eq!(texts.join(" "), expected, "{text}");
    }
    assert_eq!(
        editor.ask("completion", ORC_FILE, "Archetype(extends: [\"B|a\"])").unwrap()[0]["textEdit"]
            ["range"],
        range(0, 20, 24)
    );
}

#[test]
fn hover_and_definition_lead_to_what_is_inherited() {
    let mut editor = Editor::start();
    let on_field = ORC.replace("gold:", "max_l|ife:");
    let expected = "`Stats.max_life`: `f32`\n\nHit points\n\nRange: 1.0 to 5000.0\n\nDefault: `10.0`\n\nInherited: `40.0` from `Base.ron:3`";
    assert_eq!(editor.ask("hover", ORC_FILE, &on_field).unwrap()["contents"]["value"], expected);
    let base = editor.uri("archetypes/Base.ron");
    assert_eq!(
        editor.ask("definition", ORC_FILE, &on_field),
        Ok(json!({"uri": base, "range": range(2, 28, 32)}))
    );
    assert_eq!(
        editor.ask("definition", ORC_FILE, &ORC.replace("Base", "Ba|se")).unwrap()["uri"],
        base
    );
    assert_eq!(editor.ask("hover", ORC_FILE, &ORC.replace("loot", "lo|ot")), Ok(Value::Null));
}

#[test]
fn references_and_rename_span_the_files() {
    let mut editor = Editor::start();
    let on_parent = ORC.replace("Base", "Ba|se");
    let expected = json!([{"uri": editor.uri(ORC_FILE), "range": range(2, 14, 20)}, {"uri": editor.uri("scenes/level.ron"), "range": range(1, 16, 22)}]);
    assert_eq!(editor.ask("references", ORC_FILE, &on_parent), Ok(expected));
    let changes = editor.ask("rename", ORC_FILE, &on_parent).unwrap()["changes"].take();
    assert_eq!(
        changes[editor.uri(ORC_FILE)],
        json!([{"range": range(2, 16, 19), "newText": "east"}])
    );
    assert_eq!(
        (
            changes.as_object().unwrap().len(),
            &changes[editor.uri("archetypes/Base.ron")][0]["newText"]
        ),
        (3, &json!("    name: \"Beast\", aliases: [\"Base\"],\n"))
    );
    assert!(
        editor
            .ask("rename", ORC_FILE, &ORC.replace("gold", "go|ld"))
            .unwrap_err()
            .contains("only an archetype")
    );
    assert_eq!(
        editor.project.read("assets/archetypes/Orc.ron").unwrap(),
        ORC,
        "the editor makes the edits"
    );
}

#[test]
fn it_keeps_to_the_protocol_at_its_edges() {
    let mut editor = Editor::start();
    editor.project.write("loose.ron", r#"Archetype(components: {"Stats": (), "Look": ()})"#);
    // A URI with no authority, and a buffer that is shorter than the file on disk.
    let uri = editor.uri("../loose.ron").replace("file://", "file:");
    editor.notify(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": uri, "text": r#" Archetype(components: {"S"#}}),
    );
    let place = json!({"textDocument": {"uri": uri}, "position": {"line": 0, "character": 26}});
    assert!(
        editor
            .request("textDocument/completion", place.clone())
            .unwrap()
            .to_string()
            .contains("Stats")
    );

    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    editor.notify("$/cancelRequest", json!({"id": 1}));
    assert!(editor.request("textDocument/hover", place).unwrap_err().contains("shut down"));
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn it_takes_typing_in_ranges_and_the_files_that_the_editor_says_have_changed() {
    let mut editor = Editor::start();
    editor.open(ORC_FILE, &ORC.replace("gold:", "title: \"😀\", gold:").replace('\n', "\r\n"));
    let mut typed = |place: Value, text: &str, count| {
        let file = json!({"uri": editor.uri(ORC_FILE), "version": 2});
        editor.notify(
            "textDocument/didChange",
            json!({"textDocument": file, "contentChanges": [{"range": place, "text": text}]}),
        );
        editor.diagnostics(ORC_FILE, count)
    };
    let found = typed(range(5, 26, 28), "lo", 1);
    assert_eq!(
        (&found[0]["range"], &found[0]["code"]),
        (&range(5, 25, 29), &json!("unknown-field"))
    );
    typed(range(5, 25, 29), "gold", 0);

    // The operating system does not tell of a file elsewhere that a link leads to.
    #[cfg(unix)]
    {
        let outside = editor.project.0.path().join("outside.ron");
        fs::write(&outside, "Archetype(").unwrap();
        std::os::unix::fs::symlink(
            &outside,
            editor.project.0.path().join("assets/archetypes/Link.ron"),
        )
        .unwrap();
        editor.diagnostics("archetypes/Link.ron", 1);
        fs::write(&outside, "Archetype()").unwrap();
        editor.notify(
            "workspace/didChangeWatchedFiles",
            json!({"changes": [{"uri": editor.uri("../outside.ron"), "type": 2}]}),
        );
        editor.diagnostics("archetypes/Link.ron", 0);
    }
}

#[test]
fn a_long_list_of_archetypes_is_narrowed_to_what_is_typed() {
    let mut editor = Editor::start();
    (0..300).for_each(|number| {
        editor.project.write(&format!("assets/archetypes/Rock{number}.ron"), "Archetype()")
    });

    let changes = json!({"changes": [{"uri": editor.uri("archetypes"), "type": 2}]});
    editor.notify("workspace/didChangeWatchedFiles", changes);
    let list = editor.ask("completion", ORC_FILE, "Archetype(extends: [\"rock29|").unwrap();
    assert_eq!(
        (&list["isIncomplete"], list["items"].as_array().unwrap().len()),
        (&json!(true), 11)
    );
}

#[test]
fn each_file_belongs_to_its_own_game() {
    let mut editor = Editor::start();
    for (file, text) in
        [("schema.ron", FOREIGN_SCHEMA), ("archetypes/Base.ron", BASE), (ORC_FILE, ORC)]
    {
        editor.project.write(&format!("assets/sequel/{file}"), text.replace("gold", "coins"));
    }
    let (orc, text) = ("sequel/archetypes/Orc.ron", ORC.replace("gold", "coins"));
    editor.open(orc, ORC);
    assert_eq!(editor.diagnostics(orc, 1)[0]["range"], range(5, 12, 16));
    let changes =
        editor.ask("rename", orc, &text.replace("Base", "Ba|se")).unwrap()["changes"].take();
    let mut files = Vec::from_iter(changes.as_object().unwrap().keys().cloned());
    files.sort();
    assert_eq!(files, ["sequel/archetypes/Base.ron", orc].map(|file| editor.uri(file)));
}

#[cfg(unix)]
#[test]
fn a_file_behind_a_link_keeps_the_name_that_the_editor_has_for_it() {
    let mut editor = Editor::start();
    editor.project.write("shared/Imp.ron", ORC);
    let folder = editor.project.0.path();
    std::os::unix::fs::symlink(folder.join("shared"), folder.join("assets/archetypes/linked"))
        .unwrap();
    let imp = "archetypes/linked/Imp.ron";
    let changes =
        editor.ask("rename", imp, &ORC.replace("Base", "Ba|se")).unwrap()["changes"].take();
    assert!(changes.get(editor.uri(imp)).is_some(), "{changes}");
    assert!(!changes.to_string().contains("shared"), "{changes}");
}

#[test]
fn names_in_fields_are_completed_explained_and_renamed() {
    let mut editor = Editor::start();

    fs::remove_dir_all(editor.project.0.path().join("assets")).unwrap();
    editor.project.write("assets/schema.ron", fs::read(repository("assets/schema.ron")).unwrap());
    editor.project.write("assets/archetypes/all.ron", "[Archetype(name: \"Base\", abstract: true), Archetype(name: \"Potion\"),\nRecord(kind: \"CraftingRecipe\", name: \"Brew\", fields: (seconds: 4.0))]");
    let changed = ["schema.ron", "archetypes", "scenes"]
        .map(|asset| json!({"uri": editor.uri(asset), "type": 2}));
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": changed }));
    let record = "[Archetype(name: \"X\"), Record(kind: \"CraftingRecipe\", name: \"Y\", ";
    for (text, expected) in [
        ("(components: { \"Loot\": (drops: [|".into(), "Orc Potion"),
        ("(components: { \"CraftingStation\": (recipes: Append([\"|".into(), "Brew"),
        ("Patch(target: |".into(), "Base Potion"),
        ("[Archetype(name: \"X\"), |".into(), "Archetype Record Patch"),
        ("Record(kind: |".into(), "CraftingRecipe"),
        (format!("{record}extends: [|"), "Brew"),
        (format!("{record}fields: (makes: \"X\", |"), "ingredients seconds"),
        (format!("{record}fields: (ingredients: {{ |"), "X Potion"),
        (format!("{record}fields: (seconds: |"), "Add Multiply"),
    ] {
        let items = editor.ask("completion", ORC_FILE, &text).unwrap();
        let labels = Vec::from_iter(
            items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()),
        );
        assert_eq!(labels.join(" "), expected, "{text}");
    }
    let station = "(components: { \"CraftingStation\": (recipes: [\"Br|ew\"]) })";
    assert!(
        editor.ask("hover", ORC_FILE, station).unwrap()["contents"]["value"]
            .as_str()
            .unwrap()
            .contains("seconds: 4.0")
    );
    assert_eq!(
        editor.ask("definition", ORC_FILE, station),
        Ok(json!({"uri": editor.uri("archetypes/all.ron"), "range": range(1, 37, 43)}))
    );
    assert_eq!(
        editor.ask("rename", ORC_FILE, station).unwrap()["changes"].as_object().unwrap().len(),
        2
    );
    let heir = format!("{record}extends: [\"Brew\"], fields: (sec|onds: Add(1)))]");
    assert!(
        editor.ask("hover", ORC_FILE, &heir).unwrap()["contents"]["value"]
            .as_str()
            .unwrap()
            .contains("Inherited: `4.0`")
    );
}
