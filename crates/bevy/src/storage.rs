//! The only code that is compiled once for each component.

use bevy_ecs::{
    component::{Component, Mutable},
    entity::Entity,
    world::World,
};
use muster_core::{Annex, AnyBox, Column, Rows, Source};
use std::any::Any;

/// Inserts a clone of a component that it holds.
pub type Prepared = Box<dyn Fn(&mut World, Entity) + Send + Sync>;

/// The functions that reach one component type.
pub struct Storage {
    pub(crate) get: fn(&World, Entity) -> Option<&dyn Any>,
    pub(crate) rows: for<'w> fn(&'w World, &[Entity]) -> Option<Rows<'w>>,
    pub(crate) get_mut: fn(&mut World, Entity) -> Option<&mut dyn Any>,
    pub(crate) insert: fn(&mut World, Entity, &mut Source<'_>),
    pub(crate) remove: fn(&mut World, Entity) -> Option<AnyBox>,
    pub(crate) column: fn() -> Column,
    pub(crate) prepare: fn(&mut Source<'_>) -> Prepared,
}

/// Muster's annex, as a component of Bevy's.
#[derive(Component, Clone)]
pub(crate) struct AnnexSlot(Annex);

/// An observer may have despawned the entity since its last component went in.
fn insert<T: Component>(world: &mut World, entity: Entity, component: T) {
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        entity.insert(component);
    }
}

/// Bevy has no safe way to a column as a slice.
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

fn prepare<T: Component + Clone>(component: T) -> Prepared {
    Box::new(move |world, entity| insert(world, entity, component.clone()))
}

impl Storage {
    pub(crate) const fn of<T: Component<Mutability = Mutable> + Default + Clone>() -> Self {
        Self {
            get: |world, entity| Some(world.get::<T>(entity)?),
            rows: |world, entities| rows::<T, T>(world, entities, |component| component),
            get_mut: |world, entity| Some(world.get_mut::<T>(entity)?.into_inner()),
            insert: |world, entity, source| insert(world, entity, source.take::<T>()),
            remove: |world, entity| Some(Box::new(world.get_entity_mut(entity).ok()?.take::<T>()?)),
            column: Column::new::<T>,
            prepare: |source| prepare(source.take::<T>()),
        }
    }

    pub(crate) const ANNEX: Self = Self {
        get: |world, entity| Some(&world.get::<AnnexSlot>(entity)?.0),
        rows: |world, entities| rows(world, entities, |slot: &AnnexSlot| &slot.0),
        get_mut: |world, entity| Some(&mut world.get_mut::<AnnexSlot>(entity)?.into_inner().0),
        insert: |world, entity, source| insert(world, entity, AnnexSlot(source.take())),
        remove: |world, entity| {
            Some(Box::new(world.get_entity_mut(entity).ok()?.take::<AnnexSlot>()?.0))
        },
        column: Column::new::<Annex>,
        prepare: |source| prepare(AnnexSlot(source.take())),
    };
}
