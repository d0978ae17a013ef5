//! Saved games, across a patch of their archetypes.

use super::{reload::Folder, *};
use crate::support::{FORMATS, says};
use muster::{Format, Instance, SceneLoader};

const BEFORE: &str = r#"(components: { "Health": (points: 9), "Look": (mesh: "old", glow: 1), "Engine": (), "Aim": (target: Some(Child("gun"))) },
    children: { "gun": (components: { "Look": (mesh: "gun") }), "flag": (), "mast": (components: { "Health": () }) })"#;
const AFTER: &str = r#"(components: { "Health": (points: 20), "Look": (mesh: "new", glow: 2, wear: 9), "Engine": (), "Turbo": (), "Aim": () },
    children: { "radar": (components: { "Aim": (target: Some(Root)) }), "gun": (components: { "Look": (mesh: "cannon") }), "flag": () })"#;
const LEVEL: &str = r#"(version: 1, entities: [(id: 0, archetype: "Ship"),
    (id: 1, archetype: "Ship", components: { "Look": (mesh: "gold", glow: 7), "Health": (points: 50) })])"#;

fn look(mesh: &str, glow: u8, wear: u8) -> Look {
    Look { mesh: mesh.into(), glow, wear }
}

/// Two ships, of which the first has been played with.
fn played<A: TestWorld>(game: &mut Game<A>, format: Format) -> Vec<u8> {
    game.world = Default::default();
    let ship = game.open(&game.library(BEFORE), LEVEL, Format::Ron).entities[0];
    game.put(ship, Health { points: 3, ..Health::default() });
    game.put(ship, look("old", 200, 5));
    game.factory.remove(&mut game.world, ship, "Engine").unwrap();
    let flag = game.factory.children(&game.world, ship)[1];
    game.factory.despawn(&mut game.world, flag).unwrap();
    let saved = game.saver().as_game().save(&game.world, format).unwrap();
    says(&saved.warnings, &[]);
    saved.bytes
}

fn child_names<A: TestWorld>(game: &Game<A>, parent: A::Entity) -> Vec<String> {
    let name = |child| {
        Instance::of::<A>(&game.world, child)
            .map_or("plain".into(), |one| one.archetype().entities()[one.index()].path.clone())
    };
    game.factory.children(&game.world, parent).into_iter().map(name).collect()
}

fn assert_patched<A: TestWorld>(game: &Game<A>, entities: &[A::Entity]) {
    let [ship, gun, _mast, other, ..] = entities[..] else { panic!() };
    let has = |entity, name| game.factory.has(&game.world, entity, name).unwrap();
    assert_eq!((game.read::<Health>(ship).points, game.aim(ship)), (3, Some(gun)));
    assert_eq!(
        [ship, gun, other].map(|one| game.read::<Look>(one)),
        [look("new", 2, 5), look("cannon", 0, 0), look("gold", 7, 0)]
    );
    assert_eq!(
        [has(ship, "Engine"), has(ship, "Turbo"), has(other, "Engine")],
        [false, true, true]
    );
    assert_eq!(child_names(game, ship), ["radar", "gun", "plain"]);
    assert_eq!(child_names(game, other), ["radar", "gun", "flag", "plain"]);
    assert_eq!(game.aim(game.factory.children(&game.world, other)[0]), Some(other));
}

pub fn keep_their_state_and_follow_a_patch<A: TestWorld>(mut game: Game<A>) {
    for (format, by_tree) in
        FORMATS.into_iter().flat_map(|format| [(format, false), (format, true)])
    {
        let saved = played(&mut game, format);
        let (mut same, library) = (game.other(), game.library(BEFORE));
        says(&same.open(&library, &saved, format).warnings, &[]);
        assert_eq!(same.saver().as_game().save(&same.world, format).unwrap().bytes, saved);

        let (mut patched, library) = (game.other(), game.library(AFTER));
        let loader = SceneLoader::new(&game.factory).archetypes(&library);
        let loaded = if by_tree { loader.by_tree_alone() } else { loader }
            .load(&mut patched.world, &saved, format)
            .unwrap();
        let is_about_mast = |warning: &muster::Diagnostic| {
            warning.code() == "unknown-child" && warning.message().contains("`mast`")
        };
        assert!(
            !loaded.warnings.is_empty() && loaded.warnings.iter().all(is_about_mast),
            "{}",
            loaded.warnings
        );
        assert_patched(&patched, &loaded.entities);
    }
}

pub fn load_without_their_archetype_and_find_it_again<A: TestWorld>(mut game: Game<A>) {
    for format in FORMATS {
        let (saved, mut without) = (played(&mut game, format), game.other());
        let empty = Library::from_texts([("Rock.ron", "()")], game.factory.registry().schema());
        let strict = SceneLoader::new(&game.factory).archetypes(&empty).strict();
        assert!(strict.load(&mut without.world, &saved, format).is_err());
        let loaded = without.open(&empty, &saved, format);
        assert_eq!(
            Vec::from_iter(loaded.warnings.iter().map(|warning| warning.code())),
            ["unknown-archetype"]
        );
        assert_eq!(
            (without.read::<Look>(loaded.entities[0]), loaded.entities.len()),
            (look("old", 0, 5), 7)
        );

        let (again, mut patched) =
            (without.saver().as_game().save(&without.world, format).unwrap(), game.other());
        let loaded = patched.open(&game.library(AFTER), again.bytes, format);
        assert_patched(&patched, &loaded.entities);
    }
}

pub fn are_reloaded_live<A: TestWorld>(mut game: Game<A>) {
    let (saved, inside) =
        (played(&mut game, Format::Binary), |text: &'static str| &text[1..text.len() - 1]);
    game.world = Default::default();
    let mut folder = Folder::new(&mut game, &[("Ship", inside(BEFORE))]);
    let [ship, gun, _, other, ..] =
        game.open(folder.live.library(), saved, Format::Binary).entities[..]
    else {
        panic!()
    };
    assert_eq!(folder.write(&mut game, &[("Ship", inside(AFTER))]).instances, 2);
    assert_eq!(
        [ship, gun, other].map(|one| game.read::<Look>(one).mesh),
        ["new", "cannon", "gold"]
    );
    assert_eq!(
        (child_names(&game, ship), game.factory.has(&game.world, ship, "Engine")),
        (vec!["radar".into(), "gun".into()], Ok(false))
    );
}
