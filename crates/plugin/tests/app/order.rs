//! Commands take effect in their order, though files are read later and observers give more.

use crate::{component_reflection::*, game::*};
use bevy_ecs::prelude::*;
use muster::{
    plugin::{ArchetypeSpawned, SceneLoaded, SceneSaved},
    prelude::*,
};

const CAVE: (&str, &str) =
    ("cave.ron", r#"Scene(version: 1, entities: [(archetype: "Orc"), (archetype: "Orc")])"#);

fn points(game: &mut Game) -> Vec<u32> {
    let mut all = Vec::from_iter(game.all::<Health>().iter().map(|health| health.current));
    all.sort_unstable();
    all
}

fn with(current: u32) -> Health {
    Health { current, max: 99 }
}

#[test]
fn a_change_of_level_replaces_what_came_before_it_and_nothing_after() {
    for has_started in [false, true] {
        let game = Game::unstarted(&[ORC, CAVE], false, |_, plugin| plugin);
        let mut game = if has_started { game.started() } else { game };
        game.command(|commands| {
            commands.spawn(with(1));
            commands.spawn_archetype("Orc").insert(with(2));
            commands.load_level(CAVE.0);
            commands.change_level(CAVE.0);
            commands.spawn(with(3));
            commands.spawn_archetype("Orc").insert(with(4));
        });
        game.next::<SceneLoaded>();
        game.next::<SceneLoaded>();
        assert_eq!(points(&mut game), [3, 4, 30, 30], "{has_started}");
    }
}

#[test]
fn a_save_has_the_loads_before_it_and_a_level_comes_after_a_saved_game() {
    let mut game = Game::new(&[ORC, CAVE]);
    let (path, hero) = (game.path("slot.ron"), game.world().spawn(with(7)).id());
    game.command(|commands| {
        commands.save_game(&path);
        commands.entity(hero).despawn();
        commands.load_game(&path);
        commands.load_level(CAVE.0);
        commands.save_game(&path);
        commands.load_game(&path);
    });
    let loaded = [(); 3].map(|()| game.next::<SceneLoaded>().entities.len());
    assert_eq!((loaded, points(&mut game)), ([1, 2, 3], vec![7, 30, 30]));
}

#[test]
fn a_default_that_bevy_has_added_meanwhile_does_not_replace_the_archetypes_value() {
    let mut game = Game::unstarted(&[ORC], false, |_, plugin| plugin);
    game.command(|commands| {
        commands.spawn_archetype("Orc").insert(Mortal);
        commands.spawn_archetype("Orc").insert((Mortal, with(5)));
    });
    assert_eq!(points(&mut game.started()), [5, 30]);
}

#[test]
fn a_save_that_an_observer_asks_for_during_a_load_has_every_entity_whole() {
    let mut game = Game::new(&[ORC, CAVE]);
    let path = game.path("auto.ron");
    let (to, mut is_first) = (path.clone(), true);
    game.app.add_observer(move |_: On<Add<Health>>, mut commands: Commands| {
        if std::mem::take(&mut is_first) {
            commands.save_game(&to);
        }
    });
    game.command(|commands| commands.load_level(CAVE.0));
    game.next::<SceneSaved>();
    assert_eq!(std::fs::read_to_string(path).unwrap().matches("current: 30").count(), 2);
}

#[test]
fn an_observer_may_despawn_a_root_that_waits() {
    let mut game = Game::unstarted(&[ORC], false, |_, plugin| plugin);
    game.app.add_observer(|_: On<Add<Health>>| {});
    game.command(|commands| {
        let [first, second] = [(); 2].map(|()| commands.spawn_archetype("Orc").id());
        commands.entity(first).observe(move |_: On<ArchetypeSpawned>, mut commands: Commands| {
            commands.entity(second).despawn()
        });
    });
    assert_eq!(points(&mut game.started()), [30]);
}

#[test]
fn what_a_parents_observer_gives_a_child_stays() {
    let pair = (
        "Pair.ron",
        r#"Archetype(components: { "Follower": () }, children: { "orc": (components: { "Health": (current: 30) }) })"#,
    );
    let mut game = Game::new(&[pair]);
    game.app.add_observer(|_: On<Add<Health>>| {});
    game.app.add_observer(
        |added: On<Add<Follower>>,
         all: Query<Entity, Without<bevy_ecs::resource::IsResource>>,
         observers: Query<&Observer>,
         mut commands: Commands| {
            for other in all.iter().filter(|&one| one != added.entity && !observers.contains(one)) {
                commands.entity(other).insert(with(1));
            }
        },
    );
    game.spawn("Pair");
    assert_eq!(points(&mut game), [1]);
}

#[test]
fn a_level_that_was_added_twice_is_reloaded_twice() {
    let mut game = Game::watching(&[ORC, CAVE]);
    game.command(|commands| (commands.load_level(CAVE.0), commands.load_level(CAVE.0)));
    game.until(|world| world.query::<&Health>().iter(world).count() == 4);
    game.change::<SceneLoaded>(
        CAVE.0,
        r#"Scene(version: 1, entities: [(components: { "Health": (current: 1) })])"#,
    );
    assert_eq!(points(&mut game), [1, 1]);
}
