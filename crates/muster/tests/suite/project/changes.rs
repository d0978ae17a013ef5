//! After any series of changes, a project equals one that is read afresh.

use crate::support::Dice;
use muster::{Hecs, Library, LiveArchetypes, Project, Subject, Workspace, hecs::World, prelude::*};
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

#[derive(Clone, Default)]
struct Spawner {
    of: String,
}

reflect_type!(Spawner, {
    reflect_field!(of, archetype);
});
register_components! { struct Components: crate::fixture::Components { all: [Spawner] } }

const NAMES: [&str; 7] = ["Ant", "Bat", "Cat", "Dog", "Eel", "Fox", "Gnu"];
const FOLDERS: [&str; 7] = [
    "archetypes",
    "archetypes",
    "archetypes",
    "archetypes/deep",
    "scenes",
    "",
    "archetypes/.hidden",
];

/// Mostly sound, with each kind of fault that spans files: a missing parent or child, a cycle, a name
/// that is taken, and a field that only a parent gives.
fn archetype(dice: &mut Dice) -> String {
    let mut keys = Vec::new();
    let mut maybe = |odds, key: &dyn Fn(&str) -> String| {
        let name = dice.one_of(&NAMES);
        keys.extend((dice.below(odds) == 0).then(|| key(name)));
    };
    maybe(8, &|name| format!("name: {name:?}"));
    maybe(2, &|name| format!("extends: [{name:?}]"));
    maybe(5, &|name| format!("children: {{ \"pet\": (extends: [{name:?}]) }}"));
    maybe(3, &|name| format!("category: {name:?}"));
    maybe(8, &|_| "remove: [\"Flat\"]".into());
    maybe(8, &|name| format!("aliases: [{name:?}]"));
    maybe(10, &|_| "abstract: true".into());
    let components = [
        r#""Flat": (x: 1.0)"#,
        r#""Flat": (x: 2.0, flag: true)"#,
        r#""flat": ()"#,
        r#""Flat": (y: 1.0)"#,
        r#""Bag": (held: Some((id: "a")))"#,
        r#""Bag": (held: Some((count: 2)))"#,
        r#""Bag": (tags: Append(["b"]))"#,
        r#""Bag": (tags: Remove(["b"]))"#,
        r#""Flat": (x: Add(1))"#,
        r#""Spawner": (of: "Cat")"#,
    ];
    keys.push(format!("components: {{ {} }}", dice.one_of(&components)));
    format!("{}Archetype({})", "\n".repeat(dice.below(3)), keys.join(",\n"))
}

/// A file with several. It has one of a few texts in each place, so an edit often leaves a neighbour as it was.
fn several(dice: &mut Dice) -> String {
    let one = |name: &str| match dice.below(8) {
        0 => format!(
            r#"Patch(target: "{}", components: {{ "Flat": (x: Add(2)) }})"#,
            dice.one_of(&NAMES)
        ),
        1 => format!(r#"Archetype(name: "{name}", components: {{ "Spawner": (of: "Ant") }})"#),
        2 => format!(
            r#"Archetype(name: "{name}", abstract: true, components: {{ "Bag": (held: Some((count: 2))) }})"#
        ),
        3 => format!(r#"Archetype(name: "{name}", extends: ["Gnu"], remove: ["Bag"])"#),
        _ => format!(r#"Archetype(name: "{name}", components: {{ "Flat": (x: 5.0) }})"#),
    };
    format!("[{}]", ["Gnu", "Hen"].map(one).join(",\n"))
}

fn level(dice: &mut Dice) -> String {
    let overrides = dice.one_of(&["", r#""Bag": (held: Some((count: 3)))"#, r#""Future": ()"#]);
    let child = dice.one_of(&["", r#"(parent: 0, child: "pet")"#]);
    format!(
        "Scene(version: 1, entities: [(id: 0, archetype: {:?}, components: {{ {overrides} }}), {child}])",
        dice.one_of(&NAMES)
    )
}

/// A path from the assets folder, and a text for it.
fn file(dice: &mut Dice) -> (PathBuf, String) {
    let (folder, name) = (dice.one_of(&FOLDERS), dice.one_of(&NAMES));
    let text = match dice.below(12) {
        0 => "Archetype(".into(),
        1 => level(dice),
        2 | 3 => return ("archetypes/several.ron".into(), several(dice)),
        _ if folder == "scenes" => level(dice),
        _ => archetype(dice),
    };
    let extension = if dice.below(20) == 0 { "ron.txt" } else { "ron" };
    (Path::new(folder).join(format!("{name}.{extension}")), text)
}

fn resolved(library: &Library, name: &str) -> Option<String> {
    library.get(name).ok().map(|one| format!("{:?} {:?}", one.category(), one.entities()))
}

/// All that a tool can learn from it.
fn observed(project: &Project) -> Vec<String> {
    let library = project.library();
    let mut lines = vec![
        project.diagnostics().to_string(),
        format!("{:?} {:?}", Vec::from_iter(library.names()), Vec::from_iter(project.scenes())),
    ];
    for name in NAMES {
        let uses = Workspace::of(project).usages(&Subject::Archetype(name.into()));
        lines.push(format!(
            "{:?} {:?} {uses:?}",
            resolved(library, name),
            library.provenance(name)
        ));
    }
    lines
}

/// Changes the folder behind the project's back, and returns the paths that a watcher would give.
fn change_the_disk(dice: &mut Dice, assets: &Path, elsewhere: &Path) -> Vec<PathBuf> {
    let (path, text) = file(dice);
    let (path, other) = (assets.join(path), assets.join(file(dice).0));
    let folder =
        assets.join(dice.one_of(&["archetypes", "archetypes/deep", "archetypes/deep", "scenes"]));
    // Many of these fail, as there is no such file. Then a path is given that has not changed.
    match dice.below(24) {
        0..3 => _ = fs::remove_file(&path),
        3..5 => _ = fs::rename(&path, &other),
        5 => return fs::remove_dir_all(&folder).map_or(Vec::new(), |()| vec![folder]),
        6 => {
            let moved = assets.join("archetypes/moved");
            return fs::rename(&folder, &moved).map_or(Vec::new(), |()| vec![folder, moved]);
        }
        #[cfg(unix)]
        7..9 => {
            let outside = elsewhere.join("Ant.ron");
            let (target, link) = dice.one_of(&[
                (elsewhere, &*folder),
                (&outside, &path),
                (&other, &path),
                (assets, &folder),
            ]);
            return std::os::unix::fs::symlink(target, link)
                .map_or(Vec::new(), |()| vec![link.into()]);
        }
        9 => {
            return fs::write(elsewhere.join("Ant.ron"), text)
                .map_or(Vec::new(), |()| vec![elsewhere.join("Ant.ron")]);
        }
        _ => _ = fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, text)),
    }
    vec![path, other]
}

#[test]
fn a_folder_that_changes() {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let (schema, mut sound) = (factory.registry().schema(), 0);
    for seed in 0..60 {
        let (mut dice, [assets, elsewhere]) =
            (Dice(seed), [(); 2].map(|()| tempfile::tempdir().unwrap()));
        let (mut project, mut live) =
            (Project::open(&assets, schema), LiveArchetypes::open(assets.path(), &factory));
        for step in 0..40 {
            let changed = change_the_disk(&mut dice, assets.path(), elsewhere.path());
            project.reload_files(&changed);
            live.reload_files(&mut world, &changed);
            let fresh = Project::open(&assets, schema);
            assert_eq!(
                observed(&project),
                observed(&fresh),
                "seed {seed}, step {step}: {changed:?}"
            );
            // A game keeps the last good version of a broken archetype, so only the others are compared.
            for name in NAMES
                .into_iter()
                .filter(|name| fresh.library().get(name).is_ok_and(|one| !one.is_abstract()))
            {
                let prefab = live.prefabs().get(name).unwrap().archetype();
                assert_eq!(
                    Some(format!("{:?} {:?}", prefab.category(), prefab.entities())),
                    resolved(fresh.library(), name)
                );
                sound += 1;
            }
        }
    }
    assert!(sound > 1000, "only {sound} archetypes were sound");
}

#[test]
fn files_in_memory_with_overlays() {
    let schema = Components::registry().schema();
    for seed in 0..40 {
        let (mut dice, mut stored, mut overlays) = (Dice(seed), BTreeMap::new(), BTreeMap::new());
        let mut project = Project::in_memory(stored.clone(), schema);
        for step in 0..40 {
            let (path, text) = file(&mut dice);
            match dice.below(10) {
                0..2 => {
                    project.overlay(&path, &text);
                    overlays.insert(path, text);
                }
                2 => overlays
                    .pop_first()
                    .into_iter()
                    .for_each(|(path, _)| project.remove_overlay(path)),
                3 | 4 => assert_eq!(project.delete(&path).is_ok(), stored.remove(&path).is_some()),
                _ => {
                    project.write(&path, &text).unwrap();
                    stored.insert(path, text);
                }
            }
            let mut fresh = Project::in_memory(stored.clone(), schema);
            overlays.iter().for_each(|(path, text)| fresh.overlay(path, text));
            assert_eq!(observed(&project), observed(&fresh), "seed {seed}, step {step}");
        }
    }
}
