use crate::{component_reflection::*, game::*};
use bevy_asset::{AssetServer, Assets, Handle, uuid_handle};
use bevy_ecs::prelude::*;
use muster::{
    plugin::{Content, ContentLoaded, Factory, SceneLoaded, SceneSaved},
    prelude::*,
};

const PICTURES: [(&str, &str); 2] = [("orc.pic", "green"), ("elf.pic", "pale")];

fn looking(picture: &str) -> String {
    format!(
        r#"Archetype(components: {{ "Look": (picture: "{picture}", frames: [None, Some("elf.pic")]) }})"#
    )
}

fn game(picture: &str, watches: bool) -> Game {
    let files = [PICTURES[0], PICTURES[1], ("archetypes/Orc.ron", &looking(picture))];
    Game::unstarted(&files, watches, |_, plugin| plugin).started()
}

#[track_caller]
pub fn shown(game: &mut Game, handle: &Handle<Picture>) -> String {
    game.until(|world| world.resource::<Assets<Picture>>().contains(handle));
    game.world().resource::<Assets<Picture>>().get(handle).unwrap().0.clone()
}

fn shown_on(game: &mut Game, entity: Entity) -> String {
    let handle = game.get::<Look>(entity).picture;
    shown(game, &handle)
}

#[test]
fn a_path_with_its_label_is_a_handle_by_the_time_that_observers_run() {
    let mut game = game("orc.pic#Loud", false);
    game.app.add_observer(|added: On<Add<Look>>, looks: Query<&Look>| {
        assert_eq!(
            looks.get(added.entity).unwrap().picture.path().unwrap().to_string(),
            "orc.pic#Loud"
        );
    });
    let orc = game.spawn("Orc");
    assert_eq!(shown_on(&mut game, orc), "GREEN");
    let frame = game.get::<Look>(orc).frames[1].clone().unwrap();
    assert_eq!(shown(&mut game, &frame), "pale");
}

#[test]
fn an_edit_by_name_and_a_reload_load_the_other_asset() {
    let mut game = game("orc.pic", true);
    let (edited, following) = (game.spawn("Orc"), game.spawn("Orc"));
    let factory = game.world().resource::<Factory>().clone();
    factory
        .get_mut(game.world(), edited, "Look")
        .unwrap()
        .set("picture", "elf.pic#Loud".to_owned())
        .unwrap();
    assert_eq!(shown_on(&mut game, edited), "PALE");
    game.change::<ContentLoaded>("archetypes/Orc.ron", &looking("elf.pic"));
    assert_eq!(shown_on(&mut game, following), "pale");
}

#[test]
fn a_handle_is_saved_as_its_path_in_every_format() {
    const BUILT_IN: Handle<Picture> = uuid_handle!("6f1d2c1e-8a54-4d0b-9a57-3f5f0f6f2b11");

    for file in ["save.ron", "save.json", "save.toml", "save.bin"] {
        let mut game = game("orc.pic", false);
        let picture = game.world().resource::<AssetServer>().load("elf.pic#Loud");
        game.world().spawn(Look { picture, frames: vec![Some(BUILT_IN), Some(Handle::default())] });
        let path = game.path(file);
        game.command(|commands| (commands.save_game(&path), commands.load_game(&path)));
        assert!(game.next::<SceneSaved>().warnings.is_empty());
        let [entity] = game.next::<SceneLoaded>().entities[..] else { panic!() };
        assert_eq!(shown_on(&mut game, entity), "PALE");
        assert_eq!(game.get::<Look>(entity).frames, [Some(BUILT_IN), Some(Handle::default())]);
    }
}

#[test]
fn a_handle_that_has_no_path_is_reported_by_a_save() {
    let mut game = game("orc.pic", false);
    let made = game.world().resource_mut::<Assets<Picture>>().add(Picture("drawn".into()));
    game.world().spawn(Look { frames: vec![Some(made)], ..Look::default() });
    let path = game.path("save.ron");
    game.command(|commands| commands.save_game(path));
    let warnings = game.next::<SceneSaved>().warnings.to_string();
    assert!(warnings.contains("Look") && warnings.contains("no path"), "{warnings}");
}

#[test]
fn an_untouched_handle_is_no_override_in_a_level() {
    let mut game = game("orc.pic", false);
    game.spawn("Orc");
    let path = game.path("level.ron");
    game.command(|commands| commands.save_with(&path, |saver| saver.as_level()));
    game.next::<SceneSaved>();
    let text = std::fs::read_to_string(path).unwrap();
    assert!(text.contains("\"Orc\"") && !text.contains("pic"), "{text}");
}

#[test]
fn the_schema_has_a_handle_as_an_asset_path() {
    let fields = &Components::registry().schema().find("Look").unwrap().fields;
    let described =
        Vec::from_iter(fields.iter().map(|field| (field.ty.to_string(), field.flags.asset_path)));
    assert_eq!(described, [("String".into(), true), ("List<Option<String>>".into(), true)]);
}

#[test]
fn a_path_that_bevy_cannot_parse_is_an_error_at_its_place() {
    let mut game = game("orc.pic#", false);
    game.spawn("Orc");
    assert!(game.next::<muster::plugin::Failed>().diagnostics.to_string().contains("label"));
    let diagnostics = game.next::<ContentLoaded>().diagnostics;
    assert!(
        diagnostics.has_errors() && diagnostics.to_string().contains("Orc.ron:1:"),
        "{diagnostics}"
    );
}

#[test]
fn a_record_has_its_handles_loaded() {
    let axe = ("records/Axe.ron", r#"Record(kind: "Item", fields: (icon: "orc.pic"))"#);
    let mut game = Game::new(&[PICTURES[0], axe]);
    let icon = game.world().resource::<Content>().record::<Item>("Axe").unwrap().icon.clone();
    assert_eq!(shown(&mut game, &icon), "green");
}

#[test]
fn a_mods_file_stands_in_for_the_games_and_a_save_does_not_name_the_mod() {
    let files = [
        PICTURES[0],
        PICTURES[1],
        ("archetypes/Orc.ron", &looking("orc.pic#Loud")),
        ("mods/red/orc.pic", "red"),
    ];
    let mut game = Game::unstarted(&files, false, |_, plugin| plugin.mods(["mods/red"])).started();
    let orc = game.spawn("Orc");
    assert_eq!(shown_on(&mut game, orc), "RED");
    let path = game.path("save.ron");
    game.command(|commands| commands.save_game(&path));
    game.next::<SceneSaved>();
    assert!(std::fs::read_to_string(path).unwrap().contains("\"orc.pic#Loud\""));
}

#[test]
fn an_asset_stays_until_the_game_lets_it_go() {
    let mut game = game("orc.pic", false);
    let orc = game.spawn("Orc");
    shown_on(&mut game, orc);
    let id = game.get::<Look>(orc).picture.id();
    game.world().despawn(orc);
    (0..5).for_each(|_| game.app.update());
    assert!(game.world().resource::<Assets<Picture>>().contains(id));
    game.command(|commands| commands.unload_unused_assets());
    game.until(|world| !world.resource::<Assets<Picture>>().contains(id));
    let orc = game.spawn("Orc");
    assert_eq!(shown_on(&mut game, orc), "green");
}
