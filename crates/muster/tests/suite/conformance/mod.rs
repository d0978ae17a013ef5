//! What must hold on every adapter. Each case is generic, and is listed once, at the end.

mod components;
mod derived;
mod edits;
mod entities;
mod games;
mod mixes;
mod names;
mod panics;
mod pools;
mod reload;
#[cfg(feature = "remote")]
mod remote;
#[cfg(feature = "net")]
mod replication;
mod requirements;
mod resources;

use muster::{Adapter, ComponentFactory, EntityId, Library, ListFor, Prefab, prelude::*};
use std::cell::RefCell;

/// What the suite needs beyond the adapter: the ECS's own way to do a few things.
pub trait TestWorld: Adapter<World: Default> {
    fn spawn_empty(world: &mut Self::World) -> Self::Entity;
    fn add_unregistered(world: &mut Self::World, entity: Self::Entity);
    /// The health of each entity that the game's typed query sees, sorted.
    fn query_health(world: &mut Self::World) -> Vec<u32>;
    /// Sets the resource, and reads it, as a game of this ECS does.
    fn set_score(world: &mut Self::World, score: Score);
    fn score(world: &mut Self::World) -> Vec<Score>;
    /// The upkeep that a game does once a frame.
    fn end_frame(_world: &mut Self::World) {}
}

thread_local! {
    static FAILING: std::cell::Cell<&'static str> = const { std::cell::Cell::new("") };
    static LOG: RefCell<Option<Vec<&'static str>>> = const { RefCell::new(None) };
}

fn log(event: &'static str) {
    assert!(FAILING.get() != event, "this hook fails");
    LOG.with_borrow_mut(|log| log.iter_mut().for_each(|log| log.push(event)));
}

/// The hooks that run during `action`.
fn hooks_of<T>(action: impl FnOnce() -> T) -> String {
    LOG.set(Some(Vec::new()));
    action();
    LOG.take().unwrap().join(" ")
}

macro_rules! components {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, Default)]
        #[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
        $item
    )*};
}

components! {
    pub struct Health { points: u32, locked: bool, scratch: u8 }
    pub struct Engine;
    pub struct Turbo { engine: Engine }
    pub struct Aim { target: Option<EntityId> }
    pub struct Squad { ranks: std::collections::BTreeMap<String, Vec<EntityId>>, banners: Vec<String> }
    pub struct Look { mesh: String, glow: u8, wear: u8 }
    pub struct Unregistered;
}

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct Chase {
    prey: EntityId,
    speed: u8,
}

#[derive(Debug, Clone, PartialEq, Default)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::resource::Resource))]
pub struct Score {
    points: u32,
    leader: Option<EntityId>,
}

reflect_type!(Score, resource, version = 2, {
    reflect_field!(points, replicated);
    reflect_field!(leader, replicated);
    reflect_migration!(from = 1, rename("kills", "points"), scale("points", 10.0));
});
reflect_type!(Look, {
    reflect_field!(mesh, archetype_only);
    reflect_field!(glow, serialized = false);
    reflect_field!(wear);
});
reflect_type!(
    Health,
    on_acquire = |_| log("health+"),
    on_release = |_| log("health-"),
    on_enable = |_| log("health:on"),
    on_disable = |_| log("health:off"),
    on_clone = |copy| {
        assert!(FAILING.get() != "clone");
        copy.scratch += 1
    },
    on_remove = |health| if health.locked { Err("it is locked") } else { Ok(()) },
    {
        reflect_field!(points, replicated);
        reflect_field!(locked);
        reflect_field!(scratch, skip);
    }
);
reflect_type!(Engine, on_acquire = |_| log("engine+"), on_disable = |_| log("engine:off"));
reflect_type!(Turbo, on_acquire = |_| log("turbo+"), {
    reflect_field!(engine, base);
});
reflect_type!(Aim, {
    reflect_field!(target);
});
reflect_type!(Squad, {
    reflect_field!(ranks, replicated);
    reflect_field!(banners, asset_path, replicated);
});
reflect_type!(Chase, no_default, requires(Health), {
    reflect_field!(prey, replicated);
    reflect_field!(speed, default = 2);
});
register_components! { pub struct Parts { all: [Score, Turbo, Health, Engine, Aim, Squad, Chase, Look] } }

struct Game<A: TestWorld> {
    factory: ComponentFactory<A>,
    world: A::World,
}

impl<A: TestWorld> Game<A> {
    fn new() -> Self
    where
        Parts: ListFor<A>,
    {
        Self { factory: Parts::factory::<A>(), world: A::World::default() }
    }

    fn spawn(&mut self, points: u32, parent: Option<A::Entity>) -> A::Entity {
        let entity = A::spawn_empty(&mut self.world);
        self.put(entity, Health { points, ..Health::default() });
        self.factory.set_parent(&mut self.world, entity, parent).map(|()| entity).unwrap()
    }

    fn put<T: muster::Reflect>(&mut self, entity: A::Entity, component: T) {
        self.factory.insert(&mut self.world, entity, muster::OwnedValue::new(component)).unwrap();
    }

    fn read<T: muster::Reflect>(&self, entity: A::Entity) -> T {
        self.factory.get(&self.world, entity, T::type_info()).unwrap().get("").unwrap()
    }

    fn aim(&self, entity: A::Entity) -> Option<A::Entity> {
        A::entity(self.read::<Aim>(entity).target?)
    }

    fn visible(&mut self) -> Vec<u32> {
        A::query_health(&mut self.world)
    }

    /// Another world of the same game.
    fn other(&self) -> Self {
        Self { factory: self.factory.clone(), world: Default::default() }
    }

    fn library(&self, ship: &str) -> Library {
        Library::from_texts([("Ship.ron", ship)], self.factory.registry().schema())
    }

    #[track_caller]
    fn open(
        &mut self,
        library: &Library,
        bytes: impl AsRef<[u8]>,
        format: muster::Format,
    ) -> muster::Loaded<A> {
        muster::SceneLoader::new(&self.factory)
            .archetypes(library)
            .load(&mut self.world, bytes.as_ref(), format)
            .unwrap()
    }

    fn saver(&self) -> muster::SceneSaver<'_, A> {
        muster::SceneSaver::new(&self.factory)
    }

    /// A ship that aims at its gun, which aims back. It has no heap field.
    fn ship(&self) -> Prefab<A> {
        let text = r#"(components: { "Health": (points: 9), "Turbo": (), "Aim": (target: Some(Child("gun"))) },
            children: { "gun": (components: { "Health": (points: 1), "Aim": (target: Some(Root)) }) })"#;
        Prefab::new(
            &self.factory,
            Library::from_texts([("Ship.ron", text)], self.factory.registry().schema())
                .get("Ship")
                .unwrap(),
        )
        .unwrap()
    }
}

fn sorted(points: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut points: Vec<_> = points.collect();
    points.sort_unstable();
    points
}

impl TestWorld for muster::Hecs {
    fn set_score(world: &mut Self::World, score: Score) {
        world.spawn((score,));
    }

    fn score(world: &mut Self::World) -> Vec<Score> {
        world.query_mut::<&Score>().into_iter().cloned().collect()
    }

    fn spawn_empty(world: &mut Self::World) -> Self::Entity {
        world.spawn(())
    }

    fn add_unregistered(world: &mut Self::World, entity: Self::Entity) {
        world.insert_one(entity, Unregistered).unwrap();
    }

    fn query_health(world: &mut Self::World) -> Vec<u32> {
        sorted(
            world
                .query_mut::<muster::hecs::Enabled<&Health>>()
                .into_iter()
                .map(|health| health.points),
        )
    }
}

#[cfg(feature = "bevy")]
impl TestWorld for muster::Bevy {
    fn set_score(world: &mut Self::World, score: Score) {
        world.insert_resource(score);
    }

    fn score(world: &mut Self::World) -> Vec<Score> {
        world.get_resource().cloned().into_iter().collect()
    }

    fn spawn_empty(world: &mut Self::World) -> Self::Entity {
        world.spawn_empty().id()
    }

    fn add_unregistered(world: &mut Self::World, entity: Self::Entity) {
        world.entity_mut(entity).insert(Unregistered);
    }

    fn query_health(world: &mut Self::World) -> Vec<u32> {
        sorted(world.query::<&Health>().iter(world).map(|health| health.points))
    }

    fn end_frame(world: &mut Self::World) {
        world.clear_trackers();
    }
}

macro_rules! suite {
    ($($(#[$cfg:meta])? $module:ident: $($case:ident)+;)+) => {
        mod on_hecs {
            $($(#[$cfg])? suite!(@cases muster::Hecs, $module $($case)+);)+
        }
        #[cfg(feature = "bevy")]
        mod on_bevy {
            $($(#[$cfg])? suite!(@cases muster::Bevy, $module $($case)+);)+
        }
    };
    (@cases $adapter:ty, $module:ident $($case:ident)+) => {
        $(#[test] fn $case() { super::$module::$case(super::Game::<$adapter>::new()) })+
    };
}

suite! {
    components: are_added_found_and_removed_by_name a_veto_stops_a_removal_but_not_a_despawn a_disabled_one_is_hidden_only_from_queries;
    entities: form_a_hierarchy_without_cycles are_disabled_with_their_children are_cloned_with_their_references
        are_traced_and_swept are_spawned_from_prefabs are_saved_and_loaded_into_a_busy_world;
    edits: are_undone_and_redone_in_any_order keep_references_across_a_despawn join_a_drag_into_one_step
        refuse_what_would_lose_data leave_what_the_game_changed_since;
    reload: changes_only_what_changed many_times_equals_one_load keeps_the_last_good_version reaches_pools
        keeps_components_that_an_edit_added reaches_a_component_that_undo_brings_back;
    #[cfg(feature = "net")] replication: converges_through_a_bad_channel brings_archetypes_and_keeps_secrets
        maps_references_that_arrive_later never_moves_backwards follows_pools makes_a_component_that_has_no_default
        brings_a_resource_to_every_client treats_a_loaded_game_as_a_spawned_one;
    #[cfg(feature = "remote")] remote: spawns_queries_and_despawns refuses_all_of_a_request_or_none keeps_a_hierarchy_by_bevys_components
        serves_resources watches_values_and_components spawns_archetypes_and_undoes says_what_undo_cannot_bring_back;
    mixes: equal_a_fresh_load_with_the_surviving_edits keep_what_a_level_says_of_a_dropped_child do_not_reach_the_next_user_of_a_pool report_what_is_under_an_idle_instance undo_despawns_without_a_scan_for_each;
    requirements: come_with_an_add_and_stay are_undone_with_the_add follow_a_reload_a_clone_and_a_pool;
    games: keep_their_state_and_follow_a_patch load_without_their_archetype_and_find_it_again are_reloaded_live;
    names: find_an_entity_after_any_save join_scenes_that_come_and_go are_undone_and_not_cloned;
    resources: are_saved_with_their_references are_migrated_or_kept are_edited_and_undone exist_once hold_entities_against_a_sweep;
    derived: are_passed_over follow_their_parent;
    panics: in_hooks_leave_the_world_whole;
    pools: reset_what_they_reuse run_hooks_in_order refuse_or_grow_and_catch_bad_leases replace_what_the_game_rebuilt allocate_nothing_when_steady;
}
