//! The only code that is compiled once for each component.

use crate::{Bevy, columns::columns};
use bevy_ecs::world::EntityWorldMut;
use bevy_ecs::{
    component::{Component, Mutable},
    entity::Entity,
    world::World,
};
use muster_core::Table;
use muster_core::{Annex, AnyBox, Column, Rows, Source};
use std::{any::Any, sync::OnceLock};

/// A component, of which a template inserts clones.
pub(crate) trait Prepared: Send + Sync {
    fn insert(&self, entity: &mut EntityWorldMut<'_>);
    /// Each insertion moves the entity to another table, so this saves two moves.
    fn spawn<'w>(&self, world: &'w mut World, annex: AnnexSlot) -> EntityWorldMut<'w>;
}

impl<T: Component + Clone> Prepared for T {
    fn insert(&self, entity: &mut EntityWorldMut<'_>) {
        entity.insert(self.clone());
    }

    fn spawn<'w>(&self, world: &'w mut World, annex: AnnexSlot) -> EntityWorldMut<'w> {
        world.spawn((self.clone(), annex))
    }
}

/// Components to insert, and their order, which takes a world to work out.
pub struct Template {
    pub(crate) parts: Vec<(&'static Storage, Box<dyn Prepared>)>,
    pub(crate) annex: Option<AnnexSlot>,
    pub(crate) order: OnceLock<Vec<usize>>,
}

/// What a component requires goes before it, or Bevy would add a default of that first.
pub(crate) fn order<T>(world: &mut World, parts: &[(&'static Storage, T)]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..parts.len());
    order.sort_by_cached_key(|&index| (parts[index].0.requirements)(world));
    order
}

type Columns = for<'w> fn(&'w World, &[&Table<Bevy>]) -> Vec<Option<Rows<'w>>>;

/// The functions that reach one component type.
pub struct Storage {
    pub(crate) get: fn(&World, Entity) -> Option<&dyn Any>,
    pub(crate) rows: for<'w> fn(&'w World, &[Entity]) -> Option<Rows<'w>>,
    pub(crate) columns: Columns,
    pub(crate) get_mut: fn(&mut World, Entity) -> Option<&mut dyn Any>,
    pub(crate) insert: fn(&mut World, Entity, &mut Source<'_>),
    pub(crate) insert_batch: fn(&mut World, &[Entity], &mut Source<'_>),
    pub(crate) remove: fn(&mut World, Entity) -> Option<AnyBox>,
    /// How many components it requires, at any depth: always more than any of those do.
    pub(crate) requirements: fn(&mut World) -> usize,
    pub(crate) column: fn() -> Column,
    pub(crate) prepare: fn(&mut Source<'_>) -> Box<dyn Prepared>,
}

/// Muster's annex, as a component of Bevy's.
#[derive(Component, Clone)]
pub(crate) struct AnnexSlot(pub(crate) Annex);

/// An observer may have despawned the entity since its last component went in.
fn insert<T: Component>(world: &mut World, entity: Entity, component: T) {
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        entity.insert(component);
    }
}

fn insert_batch<T: Component>(world: &mut World, entities: &[Entity], mut next: impl FnMut() -> T) {
    let _ = world.try_insert_batch(entities.iter().map(|&entity| (entity, next())));
}

/// One lookup for each row.
fn rows<'w, C: Component, T: Any>(
    world: &'w World,
    entities: &[Entity],
    part: fn(&C) -> &T,
) -> Option<Rows<'w>> {
    let mut all = Vec::with_capacity(entities.len());
    for &entity in entities {
        all.push(part(world.get(entity)?));
    }
    Some(Rows::from_each(all))
}

fn annexes(slots: &[AnnexSlot]) -> Rows<'_> {
    Rows::from_each(slots.iter().map(|slot| &slot.0).collect())
}

impl Storage {
    pub(crate) const fn of<T: Component<Mutability = Mutable> + Clone>() -> Self {
        Self {
            get: |world, entity| Some(world.get::<T>(entity)?),
            rows: |world, entities| rows::<T, T>(world, entities, |component| component),
            columns: |world, tables| {
                columns::<T, T>(world, tables, Rows::from_slice, |component| component)
            },
            insert_batch: |world, entities, source| {
                let mut supply = source.supply::<T>();
                insert_batch(world, entities, || supply.take());
            },
            get_mut: |world, entity| Some(world.get_mut::<T>(entity)?.into_inner()),
            insert: |world, entity, source| insert(world, entity, source.take::<T>()),
            remove: |world, entity| Some(Box::new(world.get_entity_mut(entity).ok()?.take::<T>()?)),
            requirements: |world| {
                world.register_component::<T>();
                world.get_required_components::<T>().map_or(0, |all| all.iter_ids().count())
            },
            column: Column::new::<T>,
            prepare: |source| Box::new(source.take::<T>()),
        }
    }
}

pub(crate) static ANNEX: Storage = Storage {
    get: |world, entity| Some(&world.get::<AnnexSlot>(entity)?.0),
    rows: |world, entities| rows(world, entities, |slot: &AnnexSlot| &slot.0),
    columns: |world, tables| columns(world, tables, annexes, |slot: &AnnexSlot| &slot.0),
    insert_batch: |world, entities, source| {
        let mut supply = source.supply::<Annex>();
        insert_batch(world, entities, || AnnexSlot(supply.take()));
    },
    get_mut: |world, entity| Some(&mut world.get_mut::<AnnexSlot>(entity)?.into_inner().0),
    insert: |world, entity, source| insert(world, entity, AnnexSlot(source.take())),
    remove: |world, entity| {
        Some(Box::new(world.get_entity_mut(entity).ok()?.take::<AnnexSlot>()?.0))
    },
    requirements: |_| 0,
    column: Column::new::<Annex>,
    prepare: |source| Box::new(AnnexSlot(source.take())),
};
