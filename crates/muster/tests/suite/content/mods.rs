//! Mods.

use super::*;
use muster::{LiveArchetypes, SceneLoader};

const GAME: [&str; 4] = [
    r#"Archetype(name: "Enemy", abstract: true, components: { "Stats": (most: 40.0), "Loot": () })"#,
    r#"Archetype(name: "Ogre", extends: ["Enemy"], components: { "Stats": (most: Multiply(2), gold: 5) })"#,
    r#"Archetype(name: "Cart", children: { "driver": (extends: ["Ogre"]) })"#,
    r#"Record(kind: "Spell", name: "Zap", fields: (cost: 3))"#,
];

struct Game {
    folder: tempfile::TempDir,
    project: Project,
}

impl Game {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        write(
            folder.path(),
            &[
                ("assets/archetypes/all.ron", &list(&GAME)),
                ("assets/art/a.png", ""),
                ("assets/art/b.png", ""),
                ("secret.ron", "()"),
            ],
        );
        Self { project: Project::open(folder.path().join("assets"), schema()), folder }
    }

    fn add(&mut self, name: &str, lines: &[&str]) -> Result<Diagnostics, Diagnostics> {
        write(&self.folder.path().join(name), &[("mod.ron", &list(lines))]);
        self.project.add_mod(self.folder.path().join(name), Content::registry())
    }

    fn ogre(&self) -> Stats {
        spawned(self.project.library(), "Ogre")
    }
}

fn patch(components: &str) -> String {
    format!(r#"Patch(target: "Enemy", components: {{ {components} }})"#)
}

#[test]
fn patch_in_order_and_all_that_extends_the_target_follows() {
    let mut game = Game::new();
    let added = [
        &*patch(r#""Stats": (most: Add(10), gold: 1)"#),
        r#"Patch(kind: "Spell", target: "Zap", fields: (cost: Add(1)))"#,
        r#"Archetype(name: "Imp", extends: ["Enemy"])"#,
    ];
    says(&game.add("first", &added).unwrap(), &[]);
    assert_eq!((game.ogre().most, game.ogre().gold), (100.0, 5));
    let warnings = game
        .add(
            "assets/mods/second",
            &[&patch(r#""Stats": (most: Multiply(3)), "Loot": (drops: Append(["Imp"]))"#)],
        )
        .unwrap();
    says(&warnings, &["warning 1: the mods `first` and `second` both set `Stats.most` of `Enemy`"]);
    let library = game.project.library();
    assert_eq!((game.ogre().most, spawned::<Stats>(library, "Imp").most), (300.0, 150.0));
    assert_eq!(
        library.get("Cart").unwrap().entities()[1].component("Stats").unwrap().field("most"),
        Some(&300_f32.into())
    );
    assert_eq!(library.compile(&factory()).unwrap().record("Zap"), Ok(&Spell { cost: 4 }));
    // One that is kept in `mods/` is not the game's own.
    assert_eq!(
        spawned::<Stats>(&Library::load(game.project.assets(), schema()).unwrap(), "Ogre").most,
        80.0
    );
}

#[test]
fn a_conflict_is_about_one_field_key_or_component() {
    for (first, second, path) in [
        (r#""Stats": (gold: 1)"#, r#""Stats": (life: 2.0)"#, None),
        (r#""Stats": (gold: Add(1))"#, r#""Stats": (gold: Add(2))"#, None),
        (r#""Stats": (size: (x: 2.0))"#, r#""Stats": (size: (y: 2.0))"#, None),
        (
            r#""Loot": (odds: Append({ "Ogre": 1 }))"#,
            r#""Loot": (odds: Append({ "Cart": 1 }))"#,
            None,
        ),
        (
            r#""Loot": (odds: Append({ "Ogre": 1 }))"#,
            r#""Loot": (odds: Append({ "Ogre": 2 }))"#,
            Some("`Loot.odds[\"Ogre\"]` of `Enemy`; `b` wins"),
        ),
        (r#""Loot": (drops: Append(["Ogre"]))"#, r#""Loot": (drops: [])"#, Some("`Loot.drops`")),
        (r#""Stats": (size: (x: 2.0))"#, r#""Stats": (size: (3, 3, 3))"#, Some("`Stats.size.x`")),
        (r#""Stats": (gold: 1)"#, r#""Stats": Replace((most: 20.0))"#, Some("`Stats`")),
        (r#""Stats": (gold: 1)"#, r#"}, remove: ["Stats"], children: {"#, Some("`Stats`")),
    ] {
        let mut game = Game::new();
        game.add("a", &[&patch(first)]).unwrap();
        let expected = path.map(|path| format!("warning 1: both set {path}"));
        says(&game.add("b", &[&patch(second)]).unwrap(), expected.as_deref().as_slice());
    }
}

#[test]
fn a_broken_one_is_named_and_left_out() {
    for (line, code) in [
        ("Patch(target: ", "syntax"),
        (r#"Patch(target: "Enemi")"#, "unknown-archetype"),
        (r#"Patch(components: {})"#, "missing"),
        (r#"Archetype(name: "Ogre")"#, "duplicate"),
        (r#"Patch(target: "Enemy", extends: ["Ogre"])"#, "cycle"),
        // The error is in an heir, which is the game's.
        (&patch(r#""Stats": (most: 900.0)"#), "out-of-range"),
        (&patch(r#""Lamp": (watts: 13.0)"#), "broken-rule"),
        (&patch(r#""Loot": (table: [(icon: "../secret.ron")])"#), "outside-mod"),
        (&patch(r#""Loot": (table: [(icon: "/etc/a.png")])"#), "outside-mod"),
        (&patch(r#""Loot": (table: [(icon: "C:/a.png")])"#), "outside-mod"),
    ] {
        let mut game = Game::new();
        let errors = game.add("bad", &[line]).unwrap_err();
        assert!(
            codes(&errors).contains(&code)
                && errors.to_string().contains("the mod `bad` has errors"),
            "{line} {errors}"
        );
        game.add("good", &[&patch(r#""Stats": (most: Add(1))"#)]).unwrap();
        assert_eq!((game.ogre().most, game.project.mods().count()), (82.0, 1));
    }
}

#[test]
fn one_cannot_use_a_later_one() {
    let game = Game::new();
    write(
        game.folder.path(),
        &[("a/a.ron", r#"Patch(target: "Imp")"#), ("b/Imp.ron", "Archetype()")],
    );
    let with = |order: [&str; 2]| {
        game.project
            .clone()
            .with_mods(order.map(|name| game.folder.path().join(name)))
            .diagnostics()
    };
    says(&with(["a", "b"]), &["error 1: it comes from the mod `b`, which is applied later"]);
    says(&with(["b", "a"]), &[]);
    says(&with(["b", "b"]), &["error 0: shares its folder"]);
    says(&with(["b", "none"]), &["error 0: the mod `none` is not a folder"]);
}

#[test]
fn files_and_levels_come_from_the_last_that_has_them() {
    let (mut game, mut world) = (Game::new(), World::new());
    let top = game.folder.path().to_owned();
    write(
        &top,
        &[
            ("pretty/art/a.png", ""),
            ("pretty/scenes/lair.ron", r#"Scene(version: 1, entities: [(archetype: "Imp")])"#),
        ],
    );
    game.add("pretty", &[r#"Archetype(name: "Imp")"#]).unwrap();
    let files = ["art/a.png", "art/b.png", "art/c.png", "../secret.ron"]
        .map(|path| game.project.asset_file(path));
    assert_eq!(
        files,
        [Some(top.join("pretty/art/a.png")), Some(top.join("assets/art/b.png")), None, None]
    );
    SceneLoader::new(&factory()).load_from(&mut world, &game.project, "scenes/lair.ron").unwrap();
    assert_eq!(world.len(), 1);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_folder_is_not_followed() {
    for target in ["../secret.ron", "../assets", "../nowhere"] {
        let mut game = Game::new();
        let folder = game.folder.path().join("sly");
        write(&folder, &[("Own.ron", "Archetype()")]);
        std::os::unix::fs::symlink(target, folder.join("Stolen.ron")).unwrap();
        assert_eq!(
            codes(&game.project.add_mod(&folder, Content::registry()).unwrap_err()),
            ["broken-mod", "outside-mod"]
        );
        let kept = game.project.with_mods([folder]);
        assert!(
            kept.library().names().eq(["Ogre", "Cart", "Own"])
                && kept.asset_file("Stolen.ron").is_none()
        );
    }
}

#[test]
fn are_reloaded_live() {
    let (mut game, mut world) = (Game::new(), World::new());
    game.add("a", &[&patch(r#""Stats": (most: 50.0)"#)]).unwrap();
    let mut live = LiveArchetypes::new(game.project.clone(), &factory());
    let (ogre, file) =
        (live.prefabs().spawn(&mut world, "Ogre").unwrap(), game.folder.path().join("a/mod.ron"));
    for (text, most) in [
        (patch(r#""Stats": (most: 60.0)"#), 120.0),
        (patch(r#""Stats": (mots: 1.0)"#), 120.0),
        ("[]".into(), 80.0),
    ] {
        fs::write(&file, text).unwrap();
        live.reload_files(&mut world, [&file]);
        assert_eq!(world.get::<&Stats>(ogre).unwrap().most, most);
    }
}
