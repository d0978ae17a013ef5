//! A project: where its files come from, what a change costs, and what it refuses to write.

mod changes;

use crate::{fixture::*, support::says};
use muster::{Hecs, LiveArchetypes, Project, SceneLoader, Upgrade, Workspace, hecs::World};
use std::{fs, path::Path, sync::Arc};

const BASE: &str = r#"Archetype(components: { "Flat": (x: 1.0) })"#;
const ORC: &str = r#"Archetype(extends: ["Base"], components: { "Flat": (flag: true) })"#;
const LEVEL: &str = r#"Scene(version: 1, entities: [(archetype: "Orc")])"#;
const FILES: [(&str, &str); 4] = [
    ("archetypes/Base.ron", BASE),
    ("archetypes/Orc.ron", ORC),
    ("archetypes/Rock.ron", "Archetype()"),
    ("scenes/level.ron", LEVEL),
];

fn on_disk() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut project = Project::open(&folder, Components::registry().schema());
    FILES.iter().for_each(|(path, text)| project.write(folder.path().join(path), text).unwrap());
    folder
}

#[test]
fn a_folder_memory_and_the_binary_give_the_same_level() {
    let (folder, factory) = (on_disk(), Components::factory::<Hecs>());
    let (schema, embedded) =
        (factory.registry().schema(), FILES.map(|(path, text)| (path, text.as_bytes())));
    for project in [
        Project::open(&folder, schema),
        Project::in_memory(FILES, schema),
        Project::embedded(&embedded, schema),
    ] {
        says(&project.diagnostics(), &[]);
        assert_eq!(Vec::from_iter(project.scenes()), [project.assets().join("scenes/level.ron")]);
        let mut world = World::new();
        let loaded =
            SceneLoader::new(&factory).load_from(&mut world, &project, "scenes/level.ron").unwrap();
        let flat = world.get::<&Flat>(loaded.entities[0]).map(|flat| (flat.x, flat.flag)).unwrap();
        assert_eq!(flat, (1.0, true));
        let missing = SceneLoader::new(&factory)
            .load_from(&mut world, &project, "scenes/none.ron")
            .unwrap_err();
        assert_eq!(missing.io_error(), Some(std::io::ErrorKind::NotFound));
    }
}

#[test]
fn a_change_leaves_alone_what_it_does_not_touch() {
    let mut project = Project::in_memory(FILES, Components::registry().schema());
    let kept_after = |project: &mut Project, path, text: &str| {
        let all = |project: &Project| {
            ["Base", "Orc", "Rock"].map(|name| project.library().get(name).unwrap())
        };
        let before = all(project);
        project.write(path, text).unwrap();
        Vec::from_iter(before.iter().zip(all(project)).map(|(old, new)| Arc::ptr_eq(old, &new)))
    };
    assert_eq!(
        kept_after(&mut project, "archetypes/Orc.ron", &ORC.replace("true", "false")),
        [true, false, true]
    );
    assert_eq!(
        kept_after(&mut project, "archetypes/Base.ron", &BASE.replace("1.0", "2.0")),
        [false, false, true]
    );
    assert_eq!(kept_after(&mut project, "archetypes/Axe.ron", "Archetype()"), [true; 3]);
    assert_eq!(kept_after(&mut project, "archetypes/Rock.ron", "Archetype()"), [true; 3]);
}

#[test]
fn a_live_reload_reads_only_the_files_that_it_is_given() {
    let (folder, factory, mut world) = (on_disk(), Components::factory::<Hecs>(), World::new());
    let mut live = LiveArchetypes::open(folder.path(), &factory);
    let orc = live.prefabs().spawn(&mut world, "Orc").unwrap();
    let [base, rock] =
        ["Base", "Rock"].map(|name| folder.path().join(format!("archetypes/{name}.ron")));
    fs::write(&base, BASE.replace("1.0", "2.0")).and_then(|()| fs::write(&rock, BASE)).unwrap();
    assert_eq!(live.reload_files(&mut world, [&base]).changed, ["Base", "Orc"]);
    assert_eq!(world.get::<&Flat>(orc).unwrap().x, 2.0);
    assert_eq!(live.reload(&mut world).changed, ["Rock"]);
}

#[test]
fn edits_reach_files_in_memory_but_not_those_in_the_binary() {
    let schema = Components::registry().schema();
    let mut project = Project::in_memory(FILES, schema);
    Workspace::of(&project).rename("Orc", "Ogre", true).unwrap().apply().unwrap();
    project.reload();
    assert_eq!(Vec::from_iter(project.library().names()), ["Base", "Ogre", "Rock"]);
    assert_eq!(
        Workspace::of(&project).text(Path::new("scenes/level.ron")).unwrap(),
        LEVEL.replace("Orc", "Ogre")
    );

    let mut project = Project::embedded(&FILES.map(|(path, text)| (path, text.as_bytes())), schema);
    let refusal = Workspace::of(&project).rename("Orc", "Ogre", true).unwrap().apply().unwrap_err();
    says(&refusal, &["error 0: it is part of the binary"]);
    assert_eq!(project.delete("archetypes/Orc.ron").unwrap_err().code(), "read-only");
}

#[test]
fn nothing_is_written_over_a_change_that_was_not_seen() {
    let (folder, schema) = (on_disk(), Components::registry().schema());
    let workspace = Workspace::new(folder.path(), schema);
    let [base, orc, axe] =
        ["Base", "Orc", "Axe"].map(|name| folder.path().join(format!("archetypes/{name}.ron")));
    fs::write(&orc, ORC.replace("Flat", "flat")).unwrap();
    let rename = workspace.rename("Base", "Enemy", true).unwrap();
    let create = workspace.create("Axe", &[], &[], None).unwrap();
    let upgrade = Upgrade::plan(folder.path(), &[], schema, false).unwrap();

    let theirs = ORC.replace("true", "false");
    fs::write(&orc, &theirs).and_then(|()| fs::write(&axe, &theirs)).unwrap();
    for outcome in [rename.apply(), create.apply(), upgrade.apply()] {
        assert_eq!(outcome.unwrap_err()[0].code(), "changed-on-disk");
    }
    assert_eq!(
        [&base, &orc, &axe].map(|path| fs::read_to_string(path).unwrap()),
        [BASE, &theirs, &theirs]
    );

    let set = workspace.set(&base, &["Flat.x=3"]).unwrap();
    set.apply().and_then(|()| set.apply()).expect("the same result twice loses nothing");
}

#[test]
fn an_old_error_in_one_file_does_not_excuse_the_same_in_another() {
    let heir =
        r#"Archetype(extends: ["Base"], components: { "Bag": (items: Append([(count: 2)])) })"#;
    let parent = r#"Archetype(components: { "Bag": (held: Some((id: "a"))) })"#;
    let user = r#"Archetype(extends: ["Base"], components: { "Bag": (held: Some((count: 2))) })"#;
    let project = Project::in_memory(
        [("Base.ron", parent), ("Broken.ron", heir), ("User.ron", user)],
        Components::registry().schema(),
    );
    says(&project.diagnostics(), &["error 1: Item needs `id`"]);
    let refusal = Workspace::of(&project).unset(Path::new("Base.ron"), &["Bag.held"]).unwrap_err();
    says(&refusal, &["error 0: nothing was changed", "error 1: Item needs `id`"]);
}

#[test]
fn a_scene_is_not_saved_over_a_read_only_file() {
    let (folder, factory) = (on_disk(), Components::factory::<Hecs>());
    let level = folder.path().join("scenes/level.ron");
    let mut permissions = fs::metadata(&level).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&level, permissions).unwrap();
    let refusal = muster::SceneSaver::new(&factory).save_file(&World::new(), &level).unwrap_err();
    assert_eq!((refusal[0].code(), &*fs::read_to_string(&level).unwrap()), ("read-only", LEVEL));
}

#[test]
fn a_write_that_is_refused_among_hundreds_leaves_the_others() {
    let (folder, schema) = (on_disk(), Components::registry().schema());
    let path = |number| folder.path().join(format!("archetypes/{}/Heir{number}.ron", number / 100));
    for number in 0..500 {
        fs::create_dir_all(path(number).parent().unwrap())
            .and_then(|()| fs::write(path(number), ORC))
            .unwrap();
    }
    let project = Project::open(&folder, schema);
    let sorted =
        Vec::from_iter(project.library().names().map(|name| project.library().path_of(name)));
    assert!(sorted.len() == 503 && sorted.is_sorted());

    // A folder takes the name that the renamed file is to get.
    let rename = Workspace::of(&project).rename("Base", "Enemy", true).unwrap();
    fs::create_dir_all(folder.path().join("archetypes/Enemy.ron/taken")).unwrap();
    assert_eq!(rename.apply().unwrap_err()[0].code(), "changed-on-disk");
    assert!((0..500).all(|number| fs::read_to_string(path(number)).unwrap() == ORC));
    assert_eq!(fs::read_to_string(folder.path().join("archetypes/Base.ron")).unwrap(), BASE);
}
