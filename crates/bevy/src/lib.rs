//! Muster's adapter for [`bevy_ecs`]. Depend on `muster-reflect` with its `bevy` feature, which
//! re-exports it.
//!
//! It uses Bevy's own `ChildOf`, `Children` and `Disabled`, and does not need `bevy_reflect`.

mod assembly;
mod binder;
mod carriers;
mod columns;
mod held;
mod hierarchy;
mod relationships;
mod storage;
mod template;

use assembly::assemble;
use bevy_ecs::{
    component::StorageType,
    entity::{EntityGeneration, EntityIndex},
    entity_disabling::Disabled,
    observer::ObservedBy,
    prelude::*,
    resource::IsResource,
};
use held::{Held, held, hold, is_open, is_watched, note_spawned};
use muster_core::{
    __private::Relationship, Adapter, AnyBox, Column, EntityId, Reflect, Rows, Source, Store,
    Table, TypeInfo,
};
use std::any::{Any, TypeId};
use storage::{ANNEX, AnnexSlot, Lend, Storage, order};
use template::Template;

pub use hierarchy::Derived;
#[doc(hidden)]
pub use {assembly::is_assembling, binder::Binder};

/// The adapter for a [`bevy_ecs::world::World`]. A component derives Bevy's `Component` as usual.
#[derive(Debug, Clone, Copy)]
pub struct Bevy;

impl Reflect<Bevy> for Entity {
    type Scalar = ();

    fn type_info() -> &'static TypeInfo {
        muster_core::entity_info::<Bevy>()
    }

    #[inline]
    fn is_unchanged(old: &Self, now: &Self) -> bool {
        old == now
    }
}

impl<T: Component<Mutability: Lend<T>> + Clone> Store<T> for Bevy {
    fn storage() -> &'static Storage {
        const { &Storage::of::<T>() }
    }
}

/// How many entities get their components together. Each passes through a table for every
/// component, and so those tables stay small enough for the cache.
const BATCH: usize = 128;

/// Stands for the components that were made at run time, and so have no Rust type.
struct Untyped;

impl Adapter for Bevy {
    type World = World;
    type Entity = Entity;
    type Storage = &'static Storage;
    type Ref<'w> = &'w dyn Any;
    type Template = Template;

    const NOBODY: Entity = Entity::PLACEHOLDER;
    const HAS_ENGINE_ENTITIES: bool = true;
    const ADDS_COMPONENTS: bool = true;
    const BINDS_HANDLES: bool = true;

    #[inline]
    fn id(entity: Entity) -> EntityId {
        EntityId::new(entity.index_u32(), entity.generation().to_bits())
    }

    #[inline]
    fn entity(id: EntityId) -> Option<Entity> {
        Some(Entity::from_index_and_generation(
            EntityIndex::from_raw_u32(id.index())?,
            EntityGeneration::from_bits(id.generation()),
        ))
    }

    #[inline]
    fn contains(world: &World, entity: Entity) -> bool {
        world.get_entity(entity).is_ok()
    }

    fn tables(world: &World) -> Vec<Table<Self>> {
        let mut tables = tables(world, |first| !hierarchy::is_hidden(world, first));
        let below = hierarchy::below_derived(world);
        if !below.is_empty() {
            tables
                .iter_mut()
                .filter(|table| !table.plain)
                .for_each(|table| table.entities.retain(|one| !below.contains(one)));
            tables.retain(|table| !table.entities.is_empty());
        }
        tables
    }

    // A type that derives only `Component` is on an entity of the game's.
    fn resource_holder(world: &World, id: TypeId) -> Option<Entity> {
        let id = world.components().get_id(id)?;
        world.resource_entities().get(id).or_else(|| {
            let mut holders = world.archetypes().iter().filter(|archetype| archetype.contains(id));
            holders.find_map(|archetype| Some(archetype.entities().first()?.id()))
        })
    }

    fn resource_tables(world: &World) -> Vec<Table<Self>> {
        tables(world, |first| world.get::<IsResource>(first).is_some())
    }

    fn despawn(world: &mut World, entity: Entity) {
        // The hook of `IsResource` queues a command for its entity, which panics if that is gone by then.
        if world.get::<IsResource>(entity).is_some() {
            world.entity_mut(entity).remove::<IsResource>();
            world.flush();
        }
        let _ = world.try_despawn(entity);
    }

    fn component_types(world: &World, entity: Entity, each: &mut dyn FnMut(TypeId)) {
        inserted_types(world, entity, each);
        let waiting = world.get::<Held>(entity).into_iter().flat_map(|held| &held.parts);
        waiting
            .filter(|part| (part.0.get)(world, entity).is_none())
            .for_each(|part| each(part.0.id));
    }

    // Bevy has names only with its `debug` feature, and otherwise says so in angle brackets.
    fn type_name(world: &World, id: TypeId) -> Option<String> {
        let components = world.components();
        Some(components.get_name(components.get_id(id)?)?.to_string())
            .filter(|name| !name.starts_with('<'))
    }

    #[inline]
    fn parent(world: &World, entity: Entity) -> Option<Entity> {
        hierarchy::parent(world, entity)
    }

    fn children(world: &World, entity: Entity, each: &mut dyn FnMut(Entity)) {
        hierarchy::children(world, entity, each);
    }

    fn set_parent(world: &mut World, child: Entity, parent: Option<Entity>) {
        hierarchy::set_parent(world, child, parent);
    }

    fn set_derived(world: &mut World, entity: Entity) -> bool {
        world.entity_mut(entity).insert(Derived);
        true
    }

    #[inline]
    fn is_disabled(world: &World, entity: Entity) -> bool {
        hierarchy::is_disabled(world, entity)
    }

    fn set_disabled(world: &mut World, entity: Entity, disabled: bool) {
        hierarchy::set_disabled(world, entity, disabled);
    }

    #[inline]
    fn annex() -> &'static Storage {
        &ANNEX
    }

    #[inline]
    fn get<'w>(
        storage: &&'static Storage,
        world: &'w World,
        entity: Entity,
    ) -> Option<&'w dyn Any> {
        let waiting = held(world, entity).and_then(|held| held.get(storage));
        waiting
            .or_else(|| (storage.get)(world, entity))
            .or_else(|| (storage.is_related)().then(|| world.get::<Held>(entity)?.get(storage))?)
    }

    fn rows<'w>(
        storage: &&'static Storage,
        world: &'w World,
        table: &Table<Self>,
    ) -> Option<Rows<'w>> {
        (storage.rows)(world, &table.entities)
    }

    fn rows_of_tables<'w>(
        storage: &&'static Storage,
        world: &'w World,
        tables: &[&Table<Self>],
    ) -> Vec<Option<Rows<'w>>> {
        let columns = (storage.columns)(world, tables).into_iter().zip(tables);
        columns.map(|(rows, table)| rows.or_else(|| Self::rows(storage, world, table))).collect()
    }

    fn mark(world: &World) -> Option<u64> {
        Some(columns::mark(world))
    }

    // Only Bevy may change who is in the list of a relationship's target.
    #[inline]
    fn is_mutable(storage: &&'static Storage) -> bool {
        storage.is_mutable && !(storage.is_related)()
    }

    #[inline]
    fn get_mut<'w>(
        storage: &&'static Storage,
        world: &'w mut World,
        entity: Entity,
    ) -> Option<&'w mut dyn Any> {
        match held(world, entity).and_then(|held| held.get(storage)) {
            Some(_) => world.get_mut::<Held>(entity)?.into_inner().get_mut(storage),
            None => (storage.get_mut)(world, entity),
        }
    }

    fn insert(
        storage: &&'static Storage,
        world: &mut World,
        entity: Entity,
        source: &mut Source<'_>,
    ) {
        let waits = match is_open(world) {
            true => is_watched(world, storage),
            false => (storage.is_related)() || binder::needs_binding(world, storage).is_some(),
        };
        if waits {
            (storage.register)(world);
            assemble(world, |world| hold(world, entity, (storage, (storage.boxed)(source))));
        } else {
            (storage.insert)(world, entity, source);
        }
    }

    fn overwrite(
        storage: &&'static Storage,
        world: &mut World,
        entity: Entity,
        source: &mut Source<'_>,
    ) {
        if !Self::is_mutable(storage)
            || held(world, entity).is_some_and(|held| held.get(storage).is_some())
        {
            return Self::insert(storage, world, entity, source);
        }
        let mut value = (storage.boxed)(source);
        binder::bind(world, storage, &mut *value);
        (storage.assign)(world, entity, value);
    }

    fn remove(storage: &&'static Storage, world: &mut World, entity: Entity) -> Option<AnyBox> {
        let may_wait = is_open(world) || (storage.is_related)();
        let waiting = may_wait.then(|| world.get_mut::<Held>(entity)?.take(storage)).flatten();
        waiting.or((storage.remove)(world, entity))
    }

    fn remove_derived(world: &mut World, entity: Entity, owner: TypeId, derived: &[TypeId]) {
        // One stays if another component requires it, unless that is only through `owner`.
        let mut needed = Vec::new();
        Self::component_types(world, entity, &mut |other| {
            let mut required = Vec::new();
            Self::required(world, other, &mut |id| required.push(id));
            if !derived.contains(&other) && !required.contains(&owner) {
                needed.append(&mut required);
            }
        });
        let unneeded = derived.iter().filter(|id| !needed.contains(id));
        let ids = Vec::from_iter(unneeded.filter_map(|&id| world.components().get_id(id)));
        if let Ok(mut holder) = world.get_entity_mut(entity) {
            holder.remove_by_ids(&ids);
        }
    }

    fn column(storage: &&'static Storage) -> Column {
        (storage.column)()
    }

    fn assemble<R>(world: &mut World, work: impl FnOnce(&mut World) -> R) -> R {
        assemble(world, work)
    }

    fn required(world: &World, id: TypeId, each: &mut dyn FnMut(TypeId)) {
        let components = world.components();
        let required = components.get_id(id).and_then(|id| world.get_required_components_by_id(id));
        let ids = required.into_iter().flat_map(|all| all.iter_ids());
        ids.filter_map(|id| components.get_info(id)?.type_id()).for_each(each);
    }

    fn add_required(storage: &&'static Storage, world: &mut World, entity: Entity) {
        (storage.add_required)(world, entity);
    }

    fn relationship(world: &World, id: TypeId) -> Option<Relationship> {
        relationships::relationship(world, id)
    }

    fn sources(
        storage: &&'static Storage,
        world: &World,
        target: Entity,
        listed: Option<Vec<Entity>>,
    ) -> Vec<Entity> {
        let mut sources = listed.unwrap_or_else(|| relationships::sources(storage, world, target));
        sources.retain(|&source| !hierarchy::is_hidden(world, source));
        sources
    }

    fn spawn(
        world: &mut World,
        parts: &mut [(&'static Storage, Source<'_>)],
        count: usize,
        spawned: &mut Vec<Entity>,
    ) {
        let first = spawned.len();
        spawned.extend(world.spawn_batch((0..count).map(|_| ())));
        note_spawned(world, &spawned[first..]);
        Self::fill(world, parts, &spawned[first..]);
    }

    // Bevy has no safe way to insert a bundle that is put together at run time, so what nothing watches goes in one
    // type at a time.
    fn fill(world: &mut World, parts: &mut [(&'static Storage, Source<'_>)], entities: &[Entity]) {
        let (watched, quiet): (Vec<usize>, Vec<usize>) =
            order(world, parts).into_iter().partition(|&index| is_watched(world, parts[index].0));
        assemble(world, |world| {
            for some in entities.chunks(BATCH) {
                for &index in &quiet {
                    let (storage, source) = &mut parts[index];
                    (storage.insert_batch)(world, some, source);
                }
                for &index in &watched {
                    let (storage, source) = &mut parts[index];
                    some.iter().for_each(|&entity| {
                        hold(world, entity, (storage, (storage.boxed)(source)))
                    });
                }
            }
        });
    }

    fn template(parts: &mut [(&'static Storage, Source<'_>)]) -> Template {
        Template::new(parts)
    }

    fn spawn_template(world: &mut World, template: &Template) -> Entity {
        template.spawn(world)
    }
}

/// Reports the types of the components that Bevy has on the entity, except its own and the adapter's.
fn inserted_types(world: &World, entity: Entity, each: &mut dyn FnMut(TypeId)) {
    let own = [
        TypeId::of::<ChildOf>(),
        TypeId::of::<Children>(),
        TypeId::of::<Disabled>(),
        TypeId::of::<ObservedBy>(),
        TypeId::of::<IsResource>(),
        TypeId::of::<AnnexSlot>(),
        TypeId::of::<Held>(),
        TypeId::of::<Derived>(),
    ];
    let Ok(entity) = world.get_entity(entity) else { return };
    for info in
        entity.archetype().iter_components().filter_map(|id| world.components().get_info(id))
    {
        let id = info.type_id().unwrap_or(TypeId::of::<Untyped>());
        let is_carrier = info.storage_type() == StorageType::SparseSet && carriers::is_carrier(id);
        if !own.contains(&id) && !is_carrier {
            each(id);
        }
    }
}

/// The tables whose first entity is `wanted`.
fn tables(world: &World, wanted: impl Fn(Entity) -> bool) -> Vec<Table<Bevy>> {
    let tables = world.archetypes().iter().filter_map(|archetype| {
        let first = world.get_entity(archetype.entities().first()?.id()).ok()?;
        if !wanted(first.id()) {
            return None;
        }
        let plain = !(first.contains::<ChildOf>()
            || first.contains::<Children>()
            || first.contains::<Disabled>());
        let mut types = Vec::new();
        inserted_types(world, first.id(), &mut |id| types.push(id));
        let entities = match columns::whole_table(world, archetype) {
            Some(entities) => entities.to_vec(),
            None => archetype.entities().iter().map(|entity| entity.id()).collect(),
        };
        Some(Table::new(archetype.id().index(), entities, types, plain))
    });
    tables.collect()
}
