//! What hooks and observers see, and what they derive.

use super::*;
use bevy_ecs::entity_disabling::Disabled;
use muster::{
    Derived, Edit, ErrorKind, History, LiveArchetypes, Overrides, Pool, Project, WhenEmpty,
};

const SQUAD: &str = r#"(components: { "Health": (9), "Tag": () }, children: {
    "aide": (components: { "Health": (1), "Follower": (leader: Some(Root)), "Team": (id: 2), "Tag": () }) })"#;

/// What each observer saw of an aide: its health and team, and the health of its leader and of its parent.
#[derive(Resource, Default)]
struct Seen(Vec<[Option<u32>; 4]>);

type Watched<'w> =
    (Option<&'w Health>, Option<&'w Team>, Option<&'w Follower>, Option<&'w ChildOf>);

fn look<C: Component>(event: On<Add<C>>, all: Query<Watched<'_>>, mut seen: ResMut<Seen>) {
    let health = |entity: Option<Entity>| Some(all.get(entity?).ok()?.0?.0);
    let (own, team, follower, parent) = all.get(event.entity).unwrap();
    if own != Some(&Health(9)) {
        let (leader, team) =
            (follower.and_then(|follower| follower.leader), team.map(|team| team.id.into()));
        seen.0.push([
            own.map(|own| own.0),
            team,
            health(leader),
            health(parent.map(ChildOf::parent)),
        ]);
    }
}

/// Its first entities are what a reference that was not remapped would find.
fn watched_world() -> World {
    let mut world = World::new();
    world.spawn_batch((0..8).map(|_| Speed(0)));
    world.init_resource::<Seen>();
    world.add_observer(look::<Health>);
    world.add_observer(look::<Follower>);
    world.add_observer(look::<Team>);
    world.add_observer(look::<ChildOf>);
    world
}

#[track_caller]
fn saw(world: &mut World, aides: usize, health: u32) {
    let seen = std::mem::take(&mut world.resource_mut::<Seen>().0);
    assert_eq!(seen, vec![[health, 2, 9, 9].map(Some); 4 * aides]);
}

#[test]
fn see_a_complete_entity_however_it_is_made() {
    let (mut world, squad, factory) = (watched_world(), prefab(SQUAD), factory());
    let root = squad.spawn(&mut world).unwrap();
    saw(&mut world, 1, 1);
    squad.spawn_batch(&mut world, 200).unwrap();
    saw(&mut world, 200, 1);
    squad.spawn_with(&mut world, &Overrides::new().set("aide/Health.0", 4_u32)).unwrap();
    saw(&mut world, 1, 4);
    factory.clone_entity(&mut world, root).unwrap();
    saw(&mut world, 1, 1);

    for saver in [|saver| saver, SceneSaver::as_level, SceneSaver::as_game] {
        let text = save(saver(SceneSaver::new(&factory).only([root])), &world);
        load(&mut world, &library(SQUAD), &text);
        saw(&mut world, 1, 1);
    }

    let mut history = History::new(&factory);
    for entity in [factory.children(&world, root)[0], root] {
        history.apply(&mut world, Edit::Despawn { entity }).unwrap();
        history.undo(&mut world).unwrap();
        saw(&mut world, 1, 1);
    }
}

#[test]
fn see_a_child_that_a_reload_adds() {
    let mut world = watched_world();
    let project = Project::in_memory(
        [("A.ron", r#"(components: { "Health": (9) })"#)],
        Parts::registry().schema(),
    );
    let mut live = LiveArchetypes::new(project, &factory());
    live.prefabs().spawn(&mut world, "A").unwrap();
    live.replace(&mut world, library(SQUAD));
    saw(&mut world, 1, 1);
}

#[cfg(feature = "net")]
#[test]
fn see_a_replicated_entity() {
    for library in [None, Some(library(SQUAD))] {
        let (mut world, mut copy, mut link) =
            (World::new(), watched_world(), Link::new(library.as_ref()));
        let squad = library.map_or_else(
            || prefab(SQUAD),
            |one| Prefab::new(&factory(), one.get("A").unwrap()).unwrap(),
        );
        squad.spawn_batch(&mut world, 3).unwrap();
        link.tick(&world, &mut copy, |_| true);
        saw(&mut copy, 3, 1);
    }
}

#[test]
fn see_a_disabled_entity_before_it_is_disabled_and_keep_the_order_of_children() {
    let (mut world, factory) = (watched_world(), factory());
    let aide = r#"parent: Some(0), components: { "Health": (1), "Follower": (leader: Some(0)), "Team": (id: 2) }"#;
    let text = format!(
        r#"Scene(version: 1, entities: [(id: 1, {aide}), (id: 2, disabled: true, {aide}), (id: 0, components: {{ "Health": (9) }}), (id: 3, {aide})])"#
    );
    let loaded = load(&mut world, &library("()"), &text);
    saw(&mut world, 3, 1);
    let copy = factory.clone_entity(&mut world, loaded[2]).unwrap();
    saw(&mut world, 3, 1);
    assert_eq!(factory.children(&world, loaded[2]), [loaded[0], loaded[1], loaded[3]]);
    let disabled = factory
        .children(&world, copy)
        .into_iter()
        .map(|child| world.get::<Disabled>(child).is_some());
    assert!(disabled.eq([false, true, false]));
}

#[test]
fn one_that_is_added_later_is_served_too() {
    let (mut world, lone) =
        (World::new(), prefab(r#"(components: { "Health": (3), "Team": (id: 2) })"#));
    lone.spawn(&mut world).unwrap();
    world.init_resource::<Seen>();
    world.add_observer(look::<Health>);
    world.add_observer(look::<Team>);
    let entity = lone.spawn(&mut world).unwrap();
    assert_eq!(world.resource::<Seen>().0, [[Some(3), Some(2), None, None]; 2]);
    assert_eq!(factory().unregistered(&world, entity), []);
}

#[test]
fn one_may_despawn_the_entity_or_panic() {
    let (mut world, squad) = (World::new(), prefab(SQUAD));
    let observer = world
        .add_observer(|event: On<Add<Tag>>, mut commands: Commands| {
            commands.entity(event.entity).despawn()
        })
        .id();
    world.add_observer(|_: On<Add<Health>>| {});
    squad.spawn_with(&mut world, &Overrides::new().set("Health.0", 4_u32)).unwrap();
    load(
        &mut world,
        &library(SQUAD),
        r#"Scene(version: 1, entities: [(archetype: "A", disabled: true)])"#,
    );
    assert_eq!(world.query::<(&Health, Has<Disabled>)>().iter(&world).count(), 0);

    world.despawn(observer);
    world.add_observer(|event: On<Add<Tag>>, all: Query<&Follower>| {
        assert!(all.contains(event.entity))
    });
    assert!(
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| squad.spawn(&mut world))).is_err()
    );
    assert_eq!(world.query::<(&Health, &Tag)>().iter(&world).count(), 2);
}

#[test]
fn a_derived_child_is_never_doubled() {
    let with_bars = || {
        let mut world = World::new();
        world.add_observer(|event: On<Add<Health>>, mut commands: Commands| {
            commands.spawn((Derived, Speed(1), ChildOf(event.entity), children![Speed(2)]));
        });
        world
    };
    let (mut world, factory, text) = (with_bars(), factory(), r#"(components: { "Health": (9) })"#);
    prefab(text).spawn(&mut world).unwrap();
    for saver in [|saver| saver, SceneSaver::as_level, SceneSaver::as_game] {
        let saved = save(saver(SceneSaver::new(&factory)), &world);
        world = with_bars();
        assert_eq!(load(&mut world, &library(text), &saved).len(), 1);
    }
    let root = world.query_filtered::<Entity, With<Health>>().single(&world).unwrap();
    factory.clone_entity(&mut world, root).unwrap();
    let mut pool = Pool::new(&prefab(text), &mut world, 2, WhenEmpty::Refuse).unwrap();
    pool.acquire(&mut world).unwrap();
    assert_eq!(world.query::<&Speed>().iter(&world).count(), 3 * 2);
}

#[derive(Resource, Default)]
struct Inserted(Vec<u8>);

#[test]
fn an_immutable_component_is_replaced_by_each_write() {
    let (mut world, factory) = (World::new(), factory());
    world.init_resource::<Inserted>();
    world.add_observer(
        |event: On<Insert<Team>>, teams: Query<&Team>, mut inserted: ResMut<Inserted>| {
            inserted.0.push(teams.get(event.entity).unwrap().id);
        },
    );
    let team = prefab(r#"(components: { "Team": (id: 1) })"#);
    let entity = team.spawn_with(&mut world, &Overrides::new().set("Team.id", 2_u8)).unwrap();
    let mut held = factory.get_mut(&mut world, entity, "Team").unwrap();
    held.reborrow()
        .set("id", 3_u8)
        .and(held.set("size", 1.5_f32))
        .and(held.set_text("id", "4"))
        .unwrap();
    assert_eq!(held.set("id", 10).unwrap_err().kind(), ErrorKind::OutOfRange);
    held.call("switch", &[]).unwrap();
    assert!(held.view().get("id") == Ok(5_u8) && held.downcast::<Team>().is_none());

    let mut history = History::new(&factory);
    history.apply(&mut world, Edit::set(entity, "Team", "id", 6_u8)).unwrap();
    history.apply(&mut world, Edit::set(entity, "Team", "id", 60_u8)).unwrap_err();
    history.undo(&mut world).unwrap();
    assert_eq!(world.resource::<Inserted>().0, [2, 3, 3, 4, 5, 6, 5]);
    assert_eq!(world.get(entity), Some(&Team { id: 5, size: 1.5 }));

    let mut pool = Pool::new(&team, &mut world, 1, WhenEmpty::Refuse).unwrap();
    let lease = pool.acquire(&mut world).unwrap();
    let pooled = pool.entity(lease).unwrap();
    world.entity_mut(pooled).insert(Team { id: 7, size: 0.0 });
    pool.release(&mut world, lease).and_then(|()| pool.acquire(&mut world)).unwrap();
    assert_eq!(world.get::<Team>(pooled).unwrap().id, 1);
}

#[test]
fn an_immutable_resource_is_saved_edited_and_sent() {
    let (mut world, mut other, factory) = (World::new(), World::new(), factory());
    let judge = world.spawn(Team { id: 1, size: 0.0 }).id();
    world.insert_resource(Rules::default());
    let holder = factory.resource_holder(&world, "Rules").unwrap().unwrap();
    factory.get_mut(&mut world, holder, "Rules").unwrap().set("judge", Some(judge)).unwrap();
    let loaded = load(&mut other, &library("()"), &save(SceneSaver::new(&factory), &world));
    assert_eq!(other.resource::<Rules>().judge, Some(loaded[0]));

    #[cfg(feature = "net")]
    {
        let (mut copy, mut link) = (World::new(), Link::new(None));
        link.tick(&world, &mut copy, |_| true);
        world.entity_mut(judge).insert(Team { id: 4, size: 0.0 });
        link.tick(&world, &mut copy, |_| true);
        assert_eq!(copy.get::<Team>(copy.resource::<Rules>().judge.unwrap()).unwrap().id, 4);
    }
}

#[test]
fn past_the_limit_on_sets_of_watched_components_an_entity_still_gets_them_all() {
    macro_rules! marks {
        ($($name:ident)*) => {
            $(#[derive(Component, Clone, Default)] struct $name; reflect_type!($name);)*
            register_components! { struct Marks { all: [$($name),*] } }
            const NAMES: [&str; 9] = [$(stringify!($name)),*];
            fn watch(world: &mut World) {
                $(world.add_observer(|_: On<Add<$name>>| {});)*
            }
        };
    }
    marks!(A B C D E F G H I);

    let (mut world, factory) = (World::new(), Marks::factory::<Bevy>());
    watch(&mut world);
    for set in 1..512 {
        let names = Vec::from_iter((0..9).filter(|bit| set >> bit & 1 == 1).map(|bit| NAMES[bit]));
        let text = format!(
            "(components: {{ {} }})",
            String::from_iter(names.iter().map(|name| format!("{name:?}: (),")))
        );
        let prefabs = Library::from_texts([("A.ron", &*text)], Marks::registry().schema())
            .compile(&factory)
            .unwrap();
        let entity = prefabs.spawn(&mut world, "A").unwrap();
        let held = factory.components(&world, entity).unwrap();
        assert_eq!(Vec::from_iter(held.iter().map(|info| info.name())), names);
        assert!(factory.unregistered(&world, entity).is_empty());
    }
}
