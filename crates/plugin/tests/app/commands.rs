use crate::{component_reflection::*, game::*};
use bevy_app::{App, Startup};
use bevy_ecs::prelude::*;
use muster::{
    Overrides, WhenEmpty,
    plugin::{Acquired, Action, ArchetypeSpawned, Factory, Failed, SceneLoaded},
    prelude::*,
};
use std::sync::{Arc, Mutex};

#[derive(Component, Clone)]
struct Mine;

#[test]
fn a_spawn_in_startup_waits_for_the_content_and_keeps_its_entity() {
    let mut game = Game::unstarted(&[ORC, BAND], false, |_, plugin| plugin);
    let told = Arc::new(Mutex::new(Vec::new()));
    let tell = Arc::clone(&told);
    game.app.add_systems(Startup, move |mut commands: Commands| {
        let tell = Arc::clone(&tell);
        let overrides = Overrides::new().set("Health.current", 7_u32);
        commands.spawn_archetype_with("Band", overrides).insert(Mine).observe(
            move |spawned: On<ArchetypeSpawned>, children: Query<&Children>| {
                tell.lock()
                    .unwrap()
                    .push((spawned.entity, children.get(spawned.entity).unwrap()[0]));
            },
        );
    });
    let game = game.started();
    let [(root, wolf)] = told.lock().unwrap()[..] else { panic!() };
    game.get::<Mine>(root);
    assert_eq!(game.get::<Health>(root), Health { current: 7, max: 40 });
    assert_eq!(game.get::<Follower>(wolf).leader, Some(root));
}

#[test]
fn what_the_game_inserts_wins_whether_the_spawn_waited_or_not() {
    let mut game = Game::unstarted(&[ORC], false, |_, plugin| plugin);
    let own = Health { current: 1, max: 2 };
    let early = game.command(|commands| commands.spawn_archetype("Orc").insert(own.clone()).id());
    let mut game = game.started();
    let late = game.command(|commands| commands.spawn_archetype("Orc").insert(own.clone()).id());
    assert_eq!([game.get::<Health>(early), game.get(late)], [own.clone(), own]);
}

#[test]
fn a_spawn_that_was_despawned_while_it_waited_is_dropped() {
    let mut game = Game::unstarted(&[ORC], false, |_, plugin| plugin);
    game.command(|commands| commands.spawn_archetype("Orc").despawn());
    let mut game = game.started();
    assert!(game.all::<Health>().is_empty() && game.seen::<Failed>().is_empty());
}

#[test]
fn a_spawn_that_fails_is_an_event_with_the_cause_and_the_caller() {
    let mut game = Game::new(&[ORC]);
    let entity = game.spawn("Ork");
    let failed = game.next::<Failed>();
    assert_eq!(failed.action, Action::Spawn("Ork".into(), entity));
    let text = failed.diagnostics.to_string();
    assert!(text.contains("`Orc`") && text.contains("game.rs:"), "{text}");

    let overrides = Overrides::new().set("Health.max", 5000_u32);
    game.command(|commands| _ = commands.spawn_archetype_with("Orc", overrides));
    assert!(game.next::<Failed>().diagnostics.to_string().contains("1000"));
    assert!(game.all::<Health>().is_empty());
}

#[test]
fn a_command_without_the_plugin_says_so() {
    Game::new(&[]);
    let mut app = App::new();
    app.world_mut().commands().load_level("any.ron");
    app.world_mut().flush();
    assert!(logged().contains("has no `MusterPlugin`"));
}

fn acquire(game: &mut Game, bundle: impl Bundle) -> Entity {
    let got = Arc::new(Mutex::new(None));
    let tell = Arc::clone(&got);
    let observer = game
        .world()
        .add_observer(move |acquired: On<Acquired>| *tell.lock().unwrap() = Some(acquired.entity))
        .id();
    game.command(|commands| commands.acquire("Orc", bundle));
    game.world().despawn(observer);
    got.lock().unwrap().unwrap()
}

#[test]
fn a_pool_hands_out_the_same_entity_as_new() {
    let mut game = Game::new(&[ORC]);
    let first = acquire(&mut game, Health { current: 1, max: 1 });
    assert_eq!(game.get::<Health>(first).current, 1);
    game.command(|commands| commands.release(first));
    assert!(game.all::<Health>().is_empty());
    assert_eq!(acquire(&mut game, ()), first);
    assert_eq!(game.all::<Health>(), [Health { current: 30, max: 40 }]);

    game.command(|commands| (commands.release(first), commands.release(first)));
    assert_eq!(
        Vec::from_iter(game.seen::<Failed>().into_iter().map(|one| one.action)),
        [Action::Release(first)]
    );
}

#[test]
fn a_pool_that_refuses_has_room_again_after_a_despawn() {
    let mut game = Game::new(&[ORC]);
    game.command(|commands| commands.make_pool("Orc", 1, WhenEmpty::Refuse));
    let only = acquire(&mut game, ());
    game.command(|commands| commands.acquire("Orc", ()));
    assert_eq!(game.next::<Failed>().action, Action::Acquire("Orc".into()));
    game.command(|commands| commands.entity(only).despawn());
    acquire(&mut game, ());
    assert_eq!((game.all::<Health>().len(), game.seen::<Failed>().len()), (1, 0));
}

#[test]
fn an_instance_that_was_saved_while_in_use_is_despawned_by_its_release() {
    let mut game = Game::new(&[ORC]);
    let path = game.path("save.ron");
    acquire(&mut game, ());
    game.command(|commands| (commands.save_game(&path), commands.load_game(&path)));
    let [loaded] = game.next::<SceneLoaded>().entities[..] else { panic!() };
    game.command(|commands| commands.release(loaded));
    assert!(game.all::<Health>().is_empty() && game.seen::<Failed>().is_empty());
}

#[test]
fn an_observer_may_acquire_while_a_pool_is_at_work() {
    let spark = ("archetypes/Spark.ron", r#"Archetype(components: { "Follower": () })"#);
    let mut game = Game::new(&[ORC, spark]);
    game.app
        .add_observer(|_: On<Add<Health>>, mut commands: Commands| commands.acquire("Spark", ()));
    game.command(|commands| commands.acquire("Orc", ()));
    assert_eq!((game.all::<Health>().len(), game.all::<Follower>().len()), (1, 1));
}

#[test]
fn a_type_with_both_reflections_is_one_component() {
    use bevy_reflect::GetPath;

    let mut game = Game::new(&[ORC]);
    let orc = game.spawn("Orc");
    let mut registry = bevy_reflect::TypeRegistry::new();
    registry.register::<Health>();
    let of_bevy =
        registry.get_type_data::<ReflectComponent>(std::any::TypeId::of::<Health>()).unwrap();
    let mut held = of_bevy.reflect_mut(game.world().entity_mut(orc).into_mutable()).unwrap();
    *held.path_mut::<u32>("current").unwrap() = 12;
    let factory = game.world().resource::<Factory>().clone();
    assert_eq!(
        factory.get(game.world(), orc, "Health").unwrap().get::<u32>("current").unwrap(),
        12
    );
}
