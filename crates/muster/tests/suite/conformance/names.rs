//! Entities that have names, and references between scenes.

use super::*;
use crate::support::{FORMATS, says, text};
use muster::{Edit, ErrorKind, Format, History, find_named, name_of, set_name};

const KEEP: &str = r#"Scene(version: 2, entities: [
    (id: "boss", components: { "Health": (points: 99) }),
    (id: 0, parent: Some("boss"), components: { "Aim": (target: Some("boss")) }),
])"#;
const YARD: &str = r#"Scene(version: 2, entities: [
    (id: 0, archetype: "Ship", components: { "Aim": (target: Some("boss")) }),
    (id: 1, components: { "Squad": (ranks: { "watch": ["boss", 0, "gate"] }) }),
])"#;
const SHIP: &str = r#"(components: { "Aim": () })"#;

pub fn find_an_entity_after_any_save<A: TestWorld>(mut game: Game<A>) {
    let library = game.library(SHIP);
    game.open(&library, KEEP, Format::Ron);
    for format in FORMATS {
        for saver in [game.saver(), game.saver().as_level(), game.saver().as_game()] {
            let mut other = game.other();
            other.spawn(1, None);
            let loaded =
                other.open(&library, saver.save(&game.world, format).unwrap().bytes, format);
            let boss = find_named::<A>(&other.world, "boss");
            says(&loaded.warnings, &[]);
            assert_eq!(
                [
                    boss,
                    other.aim(loaded.entities[1]),
                    other.factory.parent(&other.world, loaded.entities[1])
                ],
                [Some(loaded.entities[0]); 3]
            );
        }
    }
    assert_eq!(find_named::<A>(&game.world, "Boss"), None);
    game.open(&library, KEEP, Format::Ron);
    says(
        &game.saver().save(&game.world, Format::Ron).unwrap().warnings,
        &["warning 0: two entities are called \"boss\""],
    );
}

pub fn join_scenes_that_come_and_go<A: TestWorld>(mut game: Game<A>) {
    let library = game.library(SHIP);
    let yard = game.open(&library, YARD, Format::Ron);
    says(&yard.warnings, &[]);
    let [ship, watch] = yard.entities[..] else { panic!() };
    let assert_saved_as_it_was = |game: &Game<A>| {
        let saved =
            game.saver().only([ship, watch]).as_level().save(&game.world, Format::Ron).unwrap();
        says(&saved.warnings, &[]);
        assert_eq!(text(saved.bytes), YARD);
    };
    for _ in 0..2 {
        assert!(game.aim(ship).is_none_or(|boss| !A::contains(&game.world, boss)));
        assert_saved_as_it_was(&game);
        let boss = game.open(&library, KEEP, Format::Ron).entities[0];
        assert_eq!(
            (game.aim(ship), game.read::<Squad>(watch).ranks["watch"][0]),
            (Some(boss), A::id(boss))
        );
        assert_saved_as_it_was(&game);
        game.factory.despawn(&mut game.world, boss).unwrap();
    }
    // A save holds the name too, and the other scene may come first.
    for format in FORMATS {
        let (saved, mut other) =
            (game.saver().as_game().save(&game.world, format).unwrap(), game.other());
        says(&saved.warnings, &[]);
        let boss = other.open(&library, KEEP, Format::Ron).entities[0];
        let ship = other.open(&library, saved.bytes, format).entities[0];
        assert_eq!(other.aim(ship), Some(boss));
    }
}

pub fn are_undone_and_not_cloned<A: TestWorld>(mut game: Game<A>) {
    let [boss, guard] = game.open(&game.library(SHIP), KEEP, Format::Ron).entities[..] else {
        panic!()
    };
    let (mut history, level) = (History::new(&game.factory), |game: &Game<A>| {
        text(game.saver().as_level().save(&game.world, Format::Ron).unwrap().bytes)
    });
    for (name, kind) in
        [("boss", ErrorKind::AlreadyPresent), ("12", ErrorKind::Refused), (" ", ErrorKind::Refused)]
    {
        assert_eq!(set_name::<A>(&mut game.world, guard, Some(name)).unwrap_err().kind(), kind);
    }
    history
        .apply(&mut game.world, Edit::SetName { entity: boss, name: Some("king".into()) })
        .unwrap();
    assert_eq!(level(&game), KEEP.replace("boss", "king"));
    let copy = history.apply(&mut game.world, Edit::Duplicate { entity: boss }).unwrap().entity;
    assert_eq!(name_of::<A>(&game.world, copy), None);
    history.apply(&mut game.world, Edit::Despawn { entity: boss }).unwrap();
    while history.undo(&mut game.world).unwrap() {}
    assert_eq!(
        (find_named::<A>(&game.world, "boss"), level(&game)),
        (Some(history.current(boss)), KEEP.into())
    );
}
