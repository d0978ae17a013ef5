//! The traits that an ECS implements.

use crate::{Column, EntityId, Rows, Source, Table, info::AnyBox};
use std::{
    any::{Any, TypeId},
    fmt::Debug,
    hash::Hash,
    ops::Deref,
};

/// What Muster needs from an ECS. `docs/adapters.md` says how to write one.
///
/// The factory checks before it calls: the entities passed to `insert`, `despawn`, `set_parent` and
/// `set_disabled` are alive, a new parent makes no cycle, and a [`Source`] is of its storage's
/// type. Every other function answers for a dead entity as for an empty one.
pub trait Adapter: Sized + 'static {
    /// The user's world.
    type World;
    /// The ECS's own entity handle.
    type Entity: Copy + Eq + Hash + Debug + Send + Sync + 'static;
    /// The functions that reach one component type, made by [`Store::storage`].
    type Storage: Copy + Send + Sync + 'static;
    /// A shared borrow of a component.
    type Ref<'w>: Deref<Target = dyn Any>;
    /// A set of components prepared for spawning many times.
    type Template: Send + Sync;

    /// The handle that stands for no entity.
    const NOBODY: Self::Entity;

    /// Whether the engine keeps entities of its own among the game's, such as a window.
    #[doc(hidden)]
    const HAS_ENGINE_ENTITIES: bool = false;
    /// Whether the ECS may add components by itself, for [`required`](Self::required) to report or from a hook.
    #[doc(hidden)]
    const ADDS_COMPONENTS: bool = false;
    /// Whether it binds handles to their assets. A component that holds one is then written by
    /// [`overwrite`](Self::overwrite).
    #[doc(hidden)]
    const BINDS_HANDLES: bool = false;

    /// The adapter-neutral id of an entity. Indices are reused, so they stay near the most entities
    /// that were ever alive.
    fn id(entity: Self::Entity) -> EntityId;
    /// The reverse of [`id`](Self::id). Every index below `u32::MAX` at generation 0 must convert.
    fn entity(id: EntityId) -> Option<Self::Entity>;

    /// Whether the entity is alive.
    fn contains(world: &Self::World, entity: Self::Entity) -> bool;
    /// All of the game's entities, disabled ones included and derived ones not, in tables that are not empty.
    fn tables(world: &Self::World) -> Vec<Table<Self>>;
    /// The same entities, in any order.
    fn entities(world: &Self::World) -> Vec<Self::Entity> {
        Self::tables(world).into_iter().flat_map(|table| table.entities).collect()
    }
    /// Despawns an entity that has no parent and no children.
    fn despawn(world: &mut Self::World, entity: Self::Entity);
    /// Reports the type of each component of the entity, except the adapter's own and the annex.
    fn component_types(world: &Self::World, entity: Self::Entity, each: &mut dyn FnMut(TypeId));
    /// Takes off the components that the engine had derived from `owner`, which has just been taken off.
    #[doc(hidden)]
    fn remove_derived(
        _world: &mut Self::World,
        _entity: Self::Entity,
        _owner: TypeId,
        _derived: &[TypeId],
    ) {
    }
    /// The name of a component type that is not registered, if the ECS knows it.
    fn type_name(_world: &Self::World, _id: TypeId) -> Option<String> {
        None
    }

    /// The entity that holds the resource of this type, or that the ECS keeps for it. In an ECS that has no
    /// resources of its own, that is the first entity with a component of the type.
    fn resource_holder(world: &Self::World, id: TypeId) -> Option<Self::Entity> {
        let table = Self::tables(world).into_iter().find(|table| table.types.contains(&id))?;
        table.entities.first().copied()
    }
    /// The tables of an ECS's own entities for resources, which [`tables`](Self::tables) leaves out.
    fn resource_tables(_world: &Self::World) -> Vec<Table<Self>> {
        Vec::new()
    }

    /// The entity's parent, if that is alive.
    fn parent(world: &Self::World, entity: Self::Entity) -> Option<Self::Entity>;
    /// Reports the entity's living children, in order.
    fn children(world: &Self::World, entity: Self::Entity, each: &mut dyn FnMut(Self::Entity));
    /// Makes `child` the last child of `parent`, or a root.
    fn set_parent(world: &mut Self::World, child: Self::Entity, parent: Option<Self::Entity>);

    /// Hides an entity and its descendants from [`tables`](Self::tables) and from its parent's
    /// [`children`](Self::children); it is then disabled and despawned with that parent. `false` if the adapter cannot.
    fn set_derived(_world: &mut Self::World, _entity: Self::Entity) -> bool {
        false
    }

    /// Whether the entity has the marker that keeps it out of queries.
    fn is_disabled(world: &Self::World, entity: Self::Entity) -> bool;
    /// Adds or removes that marker, on this entity alone.
    fn set_disabled(world: &mut Self::World, entity: Self::Entity, disabled: bool);

    /// The storage of [`Annex`](crate::Annex), which Muster keeps on some entities.
    fn annex() -> Self::Storage;
    /// Borrows a component.
    fn get<'w>(
        storage: &Self::Storage,
        world: &'w Self::World,
        entity: Self::Entity,
    ) -> Option<Self::Ref<'w>>;
    /// Whether [`get`](Self::get) would find the component.
    fn has(storage: &Self::Storage, world: &Self::World, entity: Self::Entity) -> bool {
        Self::get(storage, world, entity).is_some()
    }
    /// Borrows a component of a whole table, which the world still has as it is.
    fn rows<'w>(
        storage: &Self::Storage,
        world: &'w Self::World,
        table: &Table<Self>,
    ) -> Option<Rows<'w>>;
    /// [`rows`](Self::rows) for each of several tables, for an ECS that finds them sooner together.
    fn rows_of_tables<'w>(
        storage: &Self::Storage,
        world: &'w Self::World,
        tables: &[&Table<Self>],
    ) -> Vec<Option<Rows<'w>>> {
        tables.iter().map(|table| Self::rows(storage, world, table)).collect()
    }

    /// For an ECS that tracks changes: a number by which [`Rows::tracked`] can tell the writes
    /// after this call from those before it.
    fn mark(_world: &Self::World) -> Option<u64> {
        None
    }

    /// Whether [`get_mut`](Self::get_mut) lends this type. If not, a write goes to a copy, which is then inserted.
    #[inline]
    fn is_mutable(_storage: &Self::Storage) -> bool {
        true
    }
    /// Borrows a component mutably, which counts as a change if the ECS tracks those.
    fn get_mut<'w>(
        storage: &Self::Storage,
        world: &'w mut Self::World,
        entity: Self::Entity,
    ) -> Option<&'w mut dyn Any>;
    /// Adds a component, or replaces it.
    fn insert(
        storage: &Self::Storage,
        world: &mut Self::World,
        entity: Self::Entity,
        source: &mut Source<'_>,
    );
    /// Ends a write that went to a copy.
    #[doc(hidden)]
    fn overwrite(
        storage: &Self::Storage,
        world: &mut Self::World,
        entity: Self::Entity,
        source: &mut Source<'_>,
    ) {
        Self::insert(storage, world, entity, source);
    }
    /// Takes a component out.
    fn remove(
        storage: &Self::Storage,
        world: &mut Self::World,
        entity: Self::Entity,
    ) -> Option<AnyBox>;
    /// An empty column for the storage's type.
    fn column(storage: &Self::Storage) -> Column;

    /// Runs `work`, which puts entities together step by step. An ECS that has hooks or observers holds those back
    /// until the end, so that they see no entity half made. Calls may nest.
    #[inline]
    fn assemble<R>(world: &mut Self::World, work: impl FnOnce(&mut Self::World) -> R) -> R {
        work(world)
    }

    /// Reports the types that the ECS adds by itself with this one, at any remove.
    #[doc(hidden)]
    #[inline]
    fn required(_world: &Self::World, _id: TypeId, _each: &mut dyn FnMut(TypeId)) {}
    /// Has the ECS add those of them that the entity, which has this component, lacks.
    #[doc(hidden)]
    fn add_required(_storage: &Self::Storage, _world: &mut Self::World, _entity: Self::Entity) {}

    /// The relationship of which this type is either side. The hierarchy is none.
    #[doc(hidden)]
    #[inline]
    fn relationship(_world: &Self::World, _id: TypeId) -> Option<Relationship> {
        None
    }
    /// The entities whose component of this storage relates them to `target`, except derived ones. `listed` is the
    /// target's own list, if that is registered.
    #[doc(hidden)]
    fn sources(
        _storage: &Self::Storage,
        _world: &Self::World,
        _target: Self::Entity,
        _listed: Option<Vec<Self::Entity>>,
    ) -> Vec<Self::Entity> {
        Vec::new()
    }

    /// Spawns `count` entities, each with one value from every source, and appends them to `spawned`
    /// in the order of those values.
    fn spawn(
        world: &mut Self::World,
        parts: &mut [(Self::Storage, Source<'_>)],
        count: usize,
        spawned: &mut Vec<Self::Entity>,
    );
    /// Gives each entity one value from every source, in order. The entities were just spawned
    /// with no components, so that a load knew their handles first.
    fn fill(
        world: &mut Self::World,
        parts: &mut [(Self::Storage, Source<'_>)],
        entities: &[Self::Entity],
    ) {
        for &entity in entities {
            for (storage, source) in &mut *parts {
                if Self::contains(world, entity) {
                    Self::insert(storage, world, entity, source);
                } else {
                    source.skip();
                }
            }
        }
    }

    /// Prepares one value from every source for [`spawn_template`](Self::spawn_template).
    fn template(parts: &mut [(Self::Storage, Source<'_>)]) -> Self::Template;
    /// Spawns an entity with clones of a template's components.
    fn spawn_template(world: &mut Self::World, template: &Self::Template) -> Self::Entity;
}

/// Two component types that an ECS keeps in step.
#[derive(Debug, Clone, Copy)]
pub struct Relationship {
    /// The one that points to a target.
    pub source: TypeId,
    /// The one with which the target lists its sources.
    pub target: TypeId,
    /// Whether despawning the target despawns its sources. Otherwise they lose their component.
    pub is_linked: bool,
}

/// An adapter that can store the component `T`.
pub trait Store<T>: Adapter {
    /// The functions that reach `T`.
    fn storage() -> Self::Storage;
}
