//! Muster's adapter for [`bevy_ecs`]. Depend on `muster-reflect` with its `bevy` feature, which
//! re-exports it.
//!
//! It uses Bevy's own `ChildOf`, `Children` and `Disabled`, and does not need `bevy_reflect`.

mod columns;
mod storage;

use bevy_ecs::{
    component::{Component, Mutable},
    entity::{Entity, EntityGeneration, EntityIndex},
    entity_disabling::Disabled,
    hierarchy::{ChildOf, Children},
    observer::{ObservedBy, Observer},
    resource::IsResource,
    system::SystemIdMarker,
    world::World,
};
use muster_core::{
    Adapter, AnyBox, Column, EntityId, Reflect, Rows, Source, Store, Table, TypeInfo,
};
use std::any::{Any, TypeId};
use storage::{ANNEX, AnnexSlot, Storage, Template, order};

/// The adapter for a [`bevy_ecs::world::World`]. A component derives Bevy's `Component` as usual,
/// and is not `immutable`.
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

impl<T: Component<Mutability = Mutable> + Clone> Store<T> for Bevy {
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
        tables(world, |first| !is_bevys_own(world, first))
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
        let own = [
            TypeId::of::<ChildOf>(),
            TypeId::of::<Children>(),
            TypeId::of::<Disabled>(),
            TypeId::of::<ObservedBy>(),
            TypeId::of::<IsResource>(),
            TypeId::of::<AnnexSlot>(),
        ];
        let Ok(entity) = world.get_entity(entity) else { return };
        let infos =
            entity.archetype().iter_components().filter_map(|id| world.components().get_info(id));
        infos
            .map(|info| info.type_id().unwrap_or(TypeId::of::<Untyped>()))
            .filter(|id| !own.contains(id))
            .for_each(each);
    }

    // Bevy has names only with its `debug` feature, and otherwise says so in angle brackets.
    fn type_name(world: &World, id: TypeId) -> Option<String> {
        let components = world.components();
        Some(components.get_name(components.get_id(id)?)?.to_string())
            .filter(|name| !name.starts_with('<'))
    }

    #[inline]
    fn parent(world: &World, entity: Entity) -> Option<Entity> {
        world.get::<ChildOf>(entity).map(ChildOf::parent)
    }

    fn children(world: &World, entity: Entity, each: &mut dyn FnMut(Entity)) {
        let children = world.get::<Children>(entity).into_iter().flatten().copied();
        children.filter(|&child| !is_bevys_own(world, child)).for_each(each);
    }

    fn set_parent(world: &mut World, child: Entity, parent: Option<Entity>) {
        let Ok(mut child) = world.get_entity_mut(child) else { return };
        match parent {
            Some(parent) => child.insert(ChildOf(parent)),
            None => child.remove::<ChildOf>(),
        };
    }

    #[inline]
    fn is_disabled(world: &World, entity: Entity) -> bool {
        world.get::<Disabled>(entity).is_some()
    }

    fn set_disabled(world: &mut World, entity: Entity, disabled: bool) {
        let Ok(mut entity) = world.get_entity_mut(entity) else { return };
        if disabled {
            entity.insert(Disabled)
        } else {
            entity.remove::<Disabled>()
        };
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
        (storage.get)(world, entity)
    }

    fn rows<'w>(
        storage: &&'static Storage,
        world: &'w World,
        table: &Table<Self>,
    ) -> Option<Rows<'w>> {
        (storage.rows)(world, &table.entities)
    }

    fn columns<'w>(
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

    #[inline]
    fn get_mut<'w>(
        storage: &&'static Storage,
        world: &'w mut World,
        entity: Entity,
    ) -> Option<&'w mut dyn Any> {
        (storage.get_mut)(world, entity)
    }

    fn insert(
        storage: &&'static Storage,
        world: &mut World,
        entity: Entity,
        source: &mut Source<'_>,
    ) {
        (storage.insert)(world, entity, source);
    }

    fn remove(storage: &&'static Storage, world: &mut World, entity: Entity) -> Option<AnyBox> {
        (storage.remove)(world, entity)
    }

    fn column(storage: &&'static Storage) -> Column {
        (storage.column)()
    }

    fn spawn(
        world: &mut World,
        parts: &mut [(&'static Storage, Source<'_>)],
        count: usize,
        spawned: &mut Vec<Entity>,
    ) {
        let first = spawned.len();
        spawned.extend(world.spawn_batch((0..count).map(|_| ())));
        Self::fill(world, parts, &spawned[first..]);
    }

    // Bevy has no safe way to insert a bundle that is put together at run time, so it is one type
    // at a time.
    fn fill(world: &mut World, parts: &mut [(&'static Storage, Source<'_>)], entities: &[Entity]) {
        let order = order(world, parts);
        for some in entities.chunks(BATCH) {
            for &index in &order {
                let (storage, source) = &mut parts[index];
                (storage.insert_batch)(world, some, source);
                world.flush();
            }
        }
    }

    fn template(parts: &mut [(&'static Storage, Source<'_>)]) -> Template {
        let mut template = Template { parts: Vec::new(), annex: None, order: Default::default() };
        for (storage, source) in parts {
            match std::ptr::eq(*storage, &ANNEX) {
                true => template.annex = Some(AnnexSlot(source.take())),
                false => template.parts.push((*storage, (storage.prepare)(source))),
            }
        }
        template
    }

    fn spawn_template(
        world: &mut World,
        Template { parts, annex, order: known }: &Template,
    ) -> Entity {
        let mut parts =
            known.get_or_init(|| order(world, parts)).iter().map(|&index| &parts[index].1);
        let mut entity = match annex.clone() {
            Some(annex) if let Some(first) = parts.next() => first.spawn(world, annex),
            Some(annex) => world.spawn(annex),
            None => world.spawn_empty(),
        };
        for part in parts {
            // An observer may have despawned it.
            if !entity.is_despawned() {
                part.insert(&mut entity);
            }
        }
        entity.id()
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
        Bevy::component_types(world, first.id(), &mut |id| types.push(id));
        let entities = match columns::whole_table(world, archetype) {
            Some(entities) => entities.to_vec(),
            None => archetype.entities().iter().map(|entity| entity.id()).collect(),
        };
        Some(Table::new(archetype.id().index(), entities, types, plain))
    });
    tables.collect()
}

/// Bevy keeps resources, observers and one-shot systems on entities too. An observer that shares its
/// entity with other components is the game's.
fn is_bevys_own(world: &World, entity: Entity) -> bool {
    let is_bare_observer = || {
        let mut count = 0;
        Bevy::component_types(world, entity, &mut |_| count += 1);
        count == 1
    };
    world.get_entity(entity).is_ok_and(|found| {
        found.contains::<IsResource>()
            || found.contains::<SystemIdMarker>()
            || found.contains::<Observer>() && is_bare_observer()
    })
}
