//! The only code that is compiled once for each component. It does without closures, `?` and
//! combinators, as a debug build makes a function of each of those for every type.

#![allow(clippy::manual_map, clippy::manual_ok_err, clippy::question_mark, reason = "as above")]

use hecs::{
    Archetype, ColumnBatchBuilder, Component, Entity, EntityBuilder, EntityBuilderClone, EntityRef,
    Ref, World,
};
use muster_core::{AnyBox, Column, Rows, Source};
use std::any::{Any, TypeId};

/// The functions that reach one component type.
pub struct Storage {
    pub(crate) id: TypeId,
    pub(crate) type_info: fn() -> hecs::TypeInfo,
    pub(crate) get: fn(EntityRef<'_>) -> Option<Ref<'_, dyn Any>>,
    pub(crate) rows: fn(&Archetype) -> Option<Rows<'_>>,
    pub(crate) get_mut: fn(&mut World, Entity) -> Option<&mut dyn Any>,
    /// hecs's typed insert is a third of all this code. A debug build goes through `build` instead,
    /// which compiles sooner and runs slower.
    pub(crate) insert: Option<fn(&mut World, Entity, &mut Source<'_>)>,
    pub(crate) remove: fn(&mut World, Entity) -> Option<AnyBox>,
    pub(crate) column: fn() -> Column,
    pub(crate) build: fn(&mut EntityBuilder, &mut Source<'_>),
    pub(crate) template: fn(&mut EntityBuilderClone, &mut Source<'_>),
    pub(crate) fill: fn(&ColumnBatchBuilder, &mut Source<'_>, usize),
}

impl Storage {
    pub(crate) const fn of<T: Component + Clone>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            type_info: hecs::TypeInfo::of::<T>,
            get: get::<T>,
            rows: rows::<T>,
            get_mut: get_mut::<T>,
            insert: if cfg!(debug_assertions) { None } else { Some(insert::<T>) },
            remove: remove::<T>,
            column: Column::new::<T>,
            build: build::<T>,
            template: template::<T>,
            fill: fill::<T>,
        }
    }
}

fn get<T: Component>(entity: EntityRef<'_>) -> Option<Ref<'_, dyn Any>> {
    match entity.get::<&T>() {
        Some(guard) => Some(Ref::map(guard, |component| component as &dyn Any)),
        None => None,
    }
}

fn rows<T: Component>(archetype: &Archetype) -> Option<Rows<'_>> {
    match archetype.get::<&T>() {
        Some(column) => Some(Rows::from_slice(column)),
        None => None,
    }
}

fn get_mut<T: Component>(world: &mut World, entity: Entity) -> Option<&mut dyn Any> {
    match world.query_one_mut::<&mut T>(entity) {
        Ok(component) => Some(component),
        Err(_) => None,
    }
}

fn insert<T: Component + Clone>(world: &mut World, entity: Entity, source: &mut Source<'_>) {
    let _ = world.insert(entity, (source.take::<T>(),));
}

fn remove<T: Component>(world: &mut World, entity: Entity) -> Option<AnyBox> {
    match world.remove::<(T,)>(entity) {
        Ok((component,)) => Some(Box::new(component)),
        Err(_) => None,
    }
}

fn build<T: Component + Clone>(builder: &mut EntityBuilder, source: &mut Source<'_>) {
    builder.add(source.take::<T>());
}

fn template<T: Component + Clone>(builder: &mut EntityBuilderClone, source: &mut Source<'_>) {
    builder.add(source.take::<T>());
}

fn fill<T: Component + Clone>(batch: &ColumnBatchBuilder, source: &mut Source<'_>, count: usize) {
    if let Some(mut writer) = batch.writer::<T>() {
        let mut supply = source.supply::<T>();
        for _ in 0..count {
            let _ = writer.push(supply.take());
        }
    }
}
