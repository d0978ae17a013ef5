//! The only code that is compiled once for each component.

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
    pub(crate) insert: fn(&mut World, Entity, &mut Source<'_>),
    pub(crate) remove: fn(&mut World, Entity) -> Option<AnyBox>,
    pub(crate) column: fn() -> Column,
    pub(crate) build: fn(&mut EntityBuilder, &mut Source<'_>),
    pub(crate) template: fn(&mut EntityBuilderClone, &mut Source<'_>),
    pub(crate) fill: fn(&ColumnBatchBuilder, &mut Source<'_>, usize),
}

impl Storage {
    pub(crate) const fn of<T: Component + Default + Clone>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            type_info: hecs::TypeInfo::of::<T>,
            get: |entity| Some(Ref::map(entity.get::<&T>()?, |component| component as &dyn Any)),
            rows: |archetype| Some(Rows::from_slice(archetype.get::<&T>()?)),
            get_mut: |world, entity| Some(world.query_one_mut::<&mut T>(entity).ok()?),
            insert: |world, entity, source| _ = world.insert_one(entity, source.take::<T>()),
            remove: |world, entity| Some(Box::new(world.remove_one::<T>(entity).ok()?)),
            column: Column::new::<T>,
            build: |builder, source| _ = builder.add(source.take::<T>()),
            template: |builder, source| _ = builder.add(source.take::<T>()),
            fill: |batch, source, count| {
                let Some(mut writer) = batch.writer::<T>() else { return };
                source.take_many(count, |component| _ = writer.push(component));
            },
        }
    }
}
