use crate::{component_reflection::*, game::*};
use bevy_asset::{
    AssetApp,
    io::{
        AssetSourceBuilder,
        memory::{Dir, MemoryAssetReader},
    },
};
use muster::{
    Overrides, Project,
    plugin::{Content, ContentLoaded, Failed, SceneLoaded},
    prelude::*,
};

fn orc(max: &str) -> String {
    format!("Archetype(components: {{\n\"Health\": (current: 30, max: {max}) }})")
}

#[test]
fn a_mistake_is_logged_with_its_place_and_the_rest_works() {
    let mut game = Game::new(&[ORC, ("archetypes/Mistyped.ron", &orc("\"lots\""))]);
    assert!(game.next::<ContentLoaded>().diagnostics.has_errors());
    assert!(logged().contains("archetypes/Mistyped.ron:2:"), "{}", logged());
    game.spawn("Orc");
    game.spawn("Mistyped");
    assert!(game.next::<Failed>().diagnostics.to_string().contains("Mistyped.ron:2:"));
    assert_eq!(game.all::<Health>().len(), 1);
}

#[test]
fn other_crates_ron_files_are_left_alone() {
    let mut game = Game::new(&[
        ORC,
        ("settings.ron", "(volume: 0.5)"),
        ("intro.scn.ron", "(resources: {}, entities: {})"),
    ]);
    let diagnostics = game.next::<ContentLoaded>().diagnostics;
    assert!(diagnostics.is_empty(), "{diagnostics}");
}

#[test]
fn a_changed_file_reaches_live_instances_and_keeps_their_overrides() {
    let mut game = Game::watching(&[ORC, BAND]);
    let band = game.spawn("Band");
    let own = Overrides::new().set("Health.max", 45_u32);
    let own = game.command(|commands| commands.spawn_archetype_with("Orc", own).id());
    let loaded = game.change::<ContentLoaded>(ORC.0, &orc("90"));
    assert_eq!(loaded.changed, ["Band", "Orc"]);
    assert_eq!([band, own].map(|entity| game.get::<Health>(entity).max), [90, 45]);

    assert!(game.change::<ContentLoaded>(ORC.0, &orc("9000")).diagnostics.has_errors());
    let later = game.spawn("Orc");
    assert_eq!([band, later].map(|entity| game.get::<Health>(entity).max), [90, 90]);

    assert!(game.change::<ContentLoaded>(ORC.0, &orc("91")).diagnostics.is_empty());
    assert_eq!(game.get::<Health>(later).max, 91);
}

#[test]
fn a_file_that_is_new_or_gone_is_noticed_in_any_folder() {
    let mut game = Game::watching(&[ORC]);
    assert_eq!(
        game.change::<ContentLoaded>("archetypes/new/Troll.ron", &orc("200")).changed,
        ["Troll"]
    );
    let troll = game.spawn("Troll");
    assert_eq!(game.change::<ContentLoaded>("archetypes/new/Troll.ron", &orc("201")).instances, 1);
    assert_eq!(game.get::<Health>(troll).max, 201);

    std::fs::remove_dir_all(game.path("assets/archetypes/new")).unwrap();
    game.until(|world| world.resource::<Content>().get("Troll").is_err());
    game.write("orc.pic", "green");
    game.until(|world| world.resource::<Content>().asset_paths().contains(&"orc.pic".into()));
}

#[test]
fn content_comes_from_any_asset_source() {
    let root = Dir::default();
    root.insert_asset_text("content/archetypes/Orc.ron".as_ref(), ORC.1);
    root.insert_asset_text(
        "cave.ron".as_ref(),
        r#"Scene(version: 1, entities: [(archetype: "Orc")])"#,
    );
    let mut game = Game::unstarted(&[], false, |app, plugin| {
        let reader = move || Box::new(MemoryAssetReader { root: root.clone() }) as _;
        app.register_asset_source("memory", AssetSourceBuilder::new(reader));
        plugin.folder("memory://content")
    });
    game.command(|commands| commands.load_level("memory://cave.ron"));
    game.next::<SceneLoaded>();
    assert_eq!(game.all::<Health>().len(), 1);
}

#[test]
fn a_source_or_a_pack_that_is_not_there_is_reported() {
    let adjust: [fn(MusterPlugin) -> MusterPlugin; 3] = [
        |plugin| plugin.folder("nowhere://x"),
        |plugin| plugin.folder("nowhere"),
        |plugin| plugin.pack("nowhere.pack"),
    ];
    for adjust in adjust {
        let mut game = Game::unstarted(&[ORC], false, |_, plugin| adjust(plugin));
        let diagnostics = game.next::<ContentLoaded>().diagnostics;
        assert!(
            diagnostics.has_errors() && diagnostics.to_string().contains("nowhere"),
            "{diagnostics}"
        );
    }
}

const HARD: (&str, &str) = (
    "mods/hard/patches/Orc.ron",
    r#"Patch(target: "Orc", components: { "Health": (max: Multiply(2)) })"#,
);

#[test]
fn mods_apply_and_a_broken_one_is_left_out() {
    let broken =
        ("mods/broken/patches/Orc.ron", r#"Patch(target: "Orc", components: { "Helth": () })"#);
    let unnamed = ("mods/unnamed/patches/Orc.ron", HARD.1);
    let mut game = Game::unstarted(&[ORC, HARD, broken, unnamed], true, |_, plugin| {
        plugin.mods(["mods/broken", "mods/hard"])
    });
    assert!(
        game.next::<ContentLoaded>()
            .diagnostics
            .to_string()
            .contains("mods/broken/patches/Orc.ron:1:")
    );
    let orc = game.spawn("Orc");
    assert_eq!(game.get::<Health>(orc).max, 80);

    let mended = r#"Patch(target: "Orc", components: { "Health": (max: Add(5)) })"#;
    assert!(!game.change::<ContentLoaded>(broken.0, mended).diagnostics.has_errors());
    assert_eq!(game.get::<Health>(orc).max, 90);
}

#[test]
fn a_pack_has_the_archetypes_and_the_levels_and_takes_mods() {
    let level = ("scenes/cave.ron", r#"Scene(version: 1, entities: [(archetype: "Orc")])"#);
    let pack = Project::in_memory([ORC, level], Components::registry().schema()).pack().unwrap();
    let mut game =
        Game::unstarted(&[HARD], false, |_, plugin| plugin.pack("game.pack").mods(["mods/hard"]));
    game.write("game.pack", pack);
    game.command(|commands| commands.load_level("scenes/cave.ron"));
    game.next::<SceneLoaded>();
    assert_eq!(game.all::<Health>(), [Health { current: 30, max: 80 }]);
    assert!(game.world().resource::<Content>().get("Orc").is_ok());
}
