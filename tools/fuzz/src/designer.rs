//! What the designer's tools read: spreadsheets, the conditions of a search, a schema, and a file with a cursor in it.

use crate::{CHIEF, GOBLIN, SEVERAL, folder, schema, shown};
use muster::{__private::Query, Library, Project, Workspace, read_schema};
use std::{fs, path::Path, sync::LazyLock};

static PROJECT: LazyLock<Project> = LazyLock::new(|| Project::open("assets", schema()));

pub fn sheet(bytes: &[u8]) {
    let path = folder().with_extension("csv");
    fs::write(&path, bytes).unwrap();
    Workspace::of(&PROJECT).import(&path).inspect_err(shown).ok();
}

pub fn sheet_seeds() -> Vec<Vec<u8>> {
    let export = |field: &str| {
        Workspace::of(&PROJECT).export(&[], None, &[field.into()]).unwrap().into_bytes()
    };
    ["HealthComponent", "Transform", "Inventory", "CraftingRecipe"].map(export).into()
}

pub fn condition(text: &str) {
    let query = Query { conditions: text.lines().map(String::from).collect(), ..Query::default() };
    Workspace::of(&PROJECT).find(&query).inspect_err(shown).ok();
}

pub fn condition_seeds() -> Vec<Vec<u8>> {
    ["HealthComponent.max_health > 100\n!Loot", "Inventory.items[0].id = coin"]
        .map(Vec::from)
        .into()
}

/// A schema that is accepted can check content.
pub fn schema_file(bytes: &[u8]) {
    let path = folder().with_extension("ron");
    fs::write(&path, bytes).unwrap();
    let Ok(schema) = read_schema(&path).inspect_err(shown) else { return };
    let components = String::from_iter(schema.components().map(|ty| format!("{:?}: (),", ty.name)));
    let text = format!("Archetype(components: {{ {components} }})");
    shown(&Library::from_texts([("A.ron", &*text)], &schema).diagnostics());
}

pub fn schema_seeds() -> Vec<Vec<u8>> {
    let frozen = Path::new("crates/muster/tests/frozen");
    ["v1/schema.ron", "v1/migrations-schema.ron", "v2/schema.ron", "v2/game/schema.ron"]
        .map(|name| fs::read(frozen.join(name)).unwrap())
        .into()
}

/// The cursor is at the first `$`.
pub fn cursor(text: &str) {
    let Some((before, after)) = text.split_once('$') else { return };
    let project = Project::in_memory([("A.ron", [before, after].concat())], schema());
    let (workspace, path) = (Workspace::of(&project), Path::new("A.ron"));
    let _ = (workspace.complete(path, before.len()), workspace.hover(path, before.len()));
}

pub fn cursor_seeds() -> Vec<Vec<u8>> {
    let with_cursor = |text| String::from_utf8_lossy(text).replacen("\": (", "\": ($", 1).into();
    [GOBLIN, CHIEF, SEVERAL.as_bytes()].map(with_cursor).into()
}
