//! The game's own relationships, and what a sweep leaves.

use super::*;
use muster::{Edit, History, Pool, References, WhenEmpty};

const HERO: &str = r#"(components: { "Health": (9) }, children: {
    "sword": (components: { "Health": (1), "ItemOf": (Root), "Likes": (Root) }) })"#;

fn points(world: &World, entities: &[Entity]) -> Vec<u32> {
    entities.iter().map(|&entity| world.get::<Health>(entity).unwrap().0).collect()
}

fn items(world: &World, owner: Entity) -> Vec<u32> {
    points(world, world.get::<Inventory>(owner).map_or(&[], |items| &items.0))
}

/// An owner of the items 3, 1 and 2, whom 7 likes.
fn owner(world: &mut World) -> (Entity, Entity) {
    let items = [1, 2, 3].map(|points| world.spawn(Health(points)).id());
    let owner = world.spawn(Health(9)).add_related::<ItemOf>(&[items[2], items[0], items[1]]).id();
    (owner, world.spawn((Health(7), Likes(owner))).id())
}

#[test]
fn are_spawned_cloned_and_edited() {
    let (mut world, factory) = (World::new(), factory());
    let hero = prefab(HERO).spawn(&mut world).unwrap();
    let copy = factory.clone_entity(&mut world, hero).unwrap();
    assert_eq!([items(&world, hero), items(&world, copy)], [[1], [1]]);

    let (sword, mut history) = (factory.children(&world, hero)[0], History::new(&factory));
    history.apply(&mut world, Edit::set(sword, "ItemOf", "0", muster::Value::of(&copy))).unwrap();
    assert_eq!([items(&world, hero), items(&world, copy)], [vec![], vec![1, 1]]);
    // Bevy would remove one that has no target, with its other fields.
    history
        .apply(&mut world, Edit::set(sword, "ItemOf", "0", muster::Value::Entity(None)))
        .unwrap();
    assert!(
        world.get::<ItemOf>(sword).is_none() && factory.has(&world, sword, "ItemOf") == Ok(true)
    );
    history.undo(&mut world).and(history.undo(&mut world)).unwrap();
    assert_eq!([items(&world, hero), items(&world, copy)], [[1], [1]]);

    // Who is in the list is up to the sources.
    factory
        .get_mut(&mut world, hero, "Inventory")
        .unwrap()
        .set("sources", vec![copy, copy])
        .unwrap();
    assert_eq!(items(&world, hero), [1]);
}

#[test]
fn are_saved_in_their_order() {
    let (mut world, factory) = (World::new(), factory());
    owner(&mut world);
    for format in crate::support::FORMATS {
        let (saved, mut other) =
            (SceneSaver::new(&factory).save(&world, format).unwrap(), World::new());
        let loaded =
            SceneLoader::new(&factory).load(&mut other, &saved.bytes, format).unwrap().entities;
        assert_eq!((items(&other, loaded[3]), saved.warnings.len()), (vec![3, 1, 2], 0));
        assert_eq!(other.get::<LikedBy>(loaded[3]).unwrap().0, [loaded[4]]);
    }
}

#[test]
fn come_back_with_a_despawned_target() {
    let (mut world, mut history) = (World::new(), History::new(&factory()));
    let (owner, admirer) = owner(&mut world);
    history.apply(&mut world, Edit::Despawn { entity: owner }).unwrap();
    for _ in 0..2 {
        assert!(
            world.query::<&Health>().iter(&world).eq([&Health(7)])
                && world.get::<Likes>(admirer).is_none()
        );
        history.undo(&mut world).unwrap();
        assert_eq!(items(&world, history.current(owner)), [3, 1, 2]);
        assert_eq!(world.get(admirer), Some(&Likes(history.current(owner))));
        history.redo(&mut world).unwrap();
    }
}

#[test]
fn do_not_reach_the_next_user_of_a_pool() {
    let mut world = World::new();
    let mut pool = Pool::new(&prefab(HERO), &mut world, 1, WhenEmpty::Refuse).unwrap();
    let lease = pool.acquire(&mut world).unwrap();
    let hero = pool.entity(lease).unwrap();
    let lease = pool.release(&mut world, lease).and_then(|()| pool.acquire(&mut world)).unwrap();
    assert_eq!((pool.entity(lease), items(&world, hero)), (Ok(hero), vec![1]));
    world.spawn((Health(2), Likes(hero)));
    let lease = pool.release(&mut world, lease).and_then(|()| pool.acquire(&mut world)).unwrap();
    assert_eq!(points(&world, &world.get::<LikedBy>(pool.entity(lease).unwrap()).unwrap().0), [1]);
}

#[cfg(feature = "net")]
#[test]
fn are_replicated_while_their_target_comes_and_goes() {
    let (mut world, mut copy, mut link) = (World::new(), World::new(), Link::new(None));
    let (owner, admirer) = owner(&mut world);
    for is_shown in [false, true, false, true] {
        link.tick(&world, &mut copy, |entity| is_shown || entity != owner);
        assert_eq!(copy.query::<&Health>().iter(&copy).count(), 4 + usize::from(is_shown));
        assert_eq!(copy.get::<Likes>(link.twin(admirer)).is_some(), is_shown);
        assert!(!is_shown || items(&copy, link.twin(owner)) == [3, 1, 2]);
    }
    world.despawn(owner);
    link.tick(&world, &mut copy, |_| true);
    assert_eq!(factory().components(&copy, link.twin(admirer)).unwrap().len(), 1);
    assert_eq!(copy.query::<&Health>().iter(&copy).count(), 1);
}

#[derive(Component)]
struct Window;

#[derive(Component)]
#[relationship(relationship_target = Guards)]
struct GuardOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = GuardOf)]
struct Guards(Vec<Entity>);

#[test]
fn a_sweep_leaves_the_window_and_what_a_relationship_or_a_resource_holds() {
    let mut world = World::new();
    let (owner, _) = owner(&mut world);
    let [judge, guarded, stray] = [20, 21, 22].map(|points| world.spawn(Health(points)).id());
    world.spawn((Health(23), GuardOf(guarded)));
    world.spawn(Window);
    world.insert_resource(Rules { judge: Some(judge) });
    assert_eq!(References::sweep(&factory(), &mut world, [owner]), [stray]);
}

#[test]
fn the_entities_in_bevys_own_sets_and_maps_are_remapped() {
    use bevy_ecs::entity::{EntityHashMap, EntityHashSet};

    #[derive(Component, Clone, Default)]
    struct Memory {
        seen: EntityHashSet,
        threat: EntityHashMap<u8>,
    }
    reflect_type!(Memory, {
        reflect_field!(seen);
        reflect_field!(threat);
    });
    register_components! { struct Minds { all: [Memory] } }

    let (factory, mut world) = (Minds::factory::<Bevy>(), World::new());
    let foe = world.spawn_empty().id();
    world.spawn(Memory { seen: [foe].into(), threat: [(foe, 3)].into() });
    let text = save(SceneSaver::new(&factory), &world);
    let loaded =
        SceneLoader::new(&factory).load(&mut world, text.as_bytes(), Format::Ron).unwrap().entities;
    let memory = world.get::<Memory>(loaded[1]).unwrap();
    assert_eq!((&memory.seen, &memory.threat), (&[loaded[0]].into(), &[(loaded[0], 3)].into()));
}
