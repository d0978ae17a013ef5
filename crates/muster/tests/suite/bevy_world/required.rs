//! `#[require]`.

use super::*;
use muster::{LiveArchetypes, Overrides, Pool, Project, WhenEmpty};

const RUNNER: &str = r#"(components: { "Runner": () })"#;

#[test]
fn a_pool_resets_what_is_required() {
    let mut world = World::new();
    let mut pool = Pool::new(&prefab(RUNNER), &mut world, 1, WhenEmpty::Refuse).unwrap();
    let first = pool.acquire(&mut world).unwrap();
    let entity = pool.entity(first).unwrap();
    world.get_mut::<Speed>(entity).unwrap().0 = 80;
    let second = pool.release(&mut world, first).and_then(|()| pool.acquire(&mut world)).unwrap();
    assert_eq!((pool.entity(second), world.get(entity)), (Ok(entity), Some(&Speed(5))));
    assert!(!save(SceneSaver::new(&factory()).as_level(), &world).contains("Speed"));
}

#[test]
fn a_pool_spawns_again_what_it_cannot_reset_unless_that_is_ignored() {
    for (factory, charge) in [(factory(), 0), (factory().ignoring::<Charge>(), 3)] {
        let (mut world, library) = (World::new(), library(r#"(components: { "Caster": () })"#));
        let caster = Prefab::new(&factory, library.get("A").unwrap()).unwrap();
        let mut pool = Pool::new(&caster, &mut world, 1, WhenEmpty::Refuse).unwrap();
        let lease = pool.acquire(&mut world).unwrap();
        world.get_mut::<Charge>(pool.entity(lease).unwrap()).unwrap().0 = 3;
        let lease =
            pool.release(&mut world, lease).and_then(|()| pool.acquire(&mut world)).unwrap();
        assert_eq!(world.get::<Charge>(pool.entity(lease).unwrap()).unwrap().0, charge);
    }
}

#[test]
fn a_level_has_it_only_once_it_is_changed() {
    let (mut world, factory, runner) = (World::new(), factory(), prefab(RUNNER));
    let level = |world: &World| save(SceneSaver::new(&factory).as_level(), world);
    runner.spawn(&mut world).and(runner.spawn_batch(&mut world, 2)).unwrap();
    prefab("()").spawn_with(&mut world, &Overrides::new().set("Runner", Runner)).unwrap();
    assert!(!level(&world).contains("Speed"), "{}", level(&world));

    let text = r#"Scene(version: 1, entities: [(id: 0, archetype: "A"), (id: 1, components: { "Runner": () })])"#;
    let mut world = World::new();
    let loaded = load(&mut world, &library(RUNNER), text);
    assert_eq!(level(&world), text);
    // That is `Speed`'s default, but not what `Runner` gives it.
    world.get_mut::<Speed>(loaded[0]).unwrap().0 = 0;
    let mut other = World::new();
    let loaded = load(&mut other, &library(RUNNER), &level(&world));
    assert_eq!([0, 1].map(|row| other.get::<Speed>(loaded[row]).unwrap().0), [0, 5]);
}

#[test]
fn a_reload_gives_what_a_fresh_spawn_has() {
    let versions = [
        "",
        r#""Runner": ()"#,
        r#""Runner": (), "Speed": (0)"#,
        r#""Runner": (), "Speed": (8)"#,
        r#""Speed": (3)"#,
    ];
    let versions = versions.map(|components| format!("(components: {{ {components} }})"));
    for (number, is_observed) in (0..125).flat_map(|number| [(number, false), (number, true)]) {
        let (steps, mut world) = ([number % 5, number / 5 % 5, number / 25], World::new());
        if is_observed {
            world.add_observer(|_: On<Add<Speed>>| {});
        }
        let project =
            Project::in_memory([("A.ron", &*versions[steps[0]])], Parts::registry().schema());
        let mut live = LiveArchetypes::new(project, &factory());
        let entity = live.prefabs().spawn(&mut world, "A").unwrap();
        for step in &steps[1..] {
            live.replace(&mut world, library(&versions[*step]));
            let fresh = live.prefabs().spawn(&mut world, "A").unwrap();
            assert_eq!(world.get::<Speed>(entity), world.get(fresh), "{steps:?}");
            assert!(
                !save(SceneSaver::new(&factory()).as_level(), &world).contains("Speed"),
                "{steps:?}"
            );
        }
    }
}
