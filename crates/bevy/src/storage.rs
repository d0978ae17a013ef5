//! The only code that is compiled once for each component.

use crate::{Bevy, columns::columns};
use bevy_ecs::{
    component::{
        ComponentId, ComponentMutability, Immutable, Mutable, RequiredComponentsRegistrator,
    },
    entity::EntityMapper,
    prelude::*,
};
use muster_core::{Annex, AnyBox, Column, Rows, Source, Table};
use std::{
    any::{Any, TypeId},
    cell::RefCell,
};

/// A component's value, with the functions of its type.
pub(crate) type Part = (&'static Storage, AnyBox);

/// Replaces each entity of a component by what a function gives for it.
pub(crate) struct Mapper<'f>(pub &'f mut dyn FnMut(Entity) -> Entity);

impl EntityMapper for Mapper<'_> {
    fn get_mapped(&mut self, source: Entity) -> Entity {
        self.0(source)
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}

thread_local! {
    /// The values that a carrier is bringing in. Bevy has taken them all before it runs a hook.
    pub(crate) static LOAD: RefCell<Vec<Part>> = const { RefCell::new(Vec::new()) };
}

fn unload(id: TypeId) -> AnyBox {
    LOAD.with_borrow_mut(|load| {
        let place = load.iter().position(|part| part.0.id == id);
        load.swap_remove(place.expect("a carrier is only inserted with its load")).1
    })
}

/// A component, of which a template inserts clones.
pub(crate) trait Prepared: Send + Sync {
    fn insert(&self, entity: &mut EntityWorldMut<'_>);
    /// Each insertion moves the entity to another table, so this saves two moves.
    fn spawn<'w>(&self, world: &'w mut World, annex: AnnexSlot) -> EntityWorldMut<'w>;
    fn boxed(&self) -> AnyBox;
}

impl<T: Component + Clone> Prepared for T {
    fn insert(&self, entity: &mut EntityWorldMut<'_>) {
        entity.insert(self.clone());
    }

    fn spawn<'w>(&self, world: &'w mut World, annex: AnnexSlot) -> EntityWorldMut<'w> {
        world.spawn((self.clone(), annex))
    }

    fn boxed(&self) -> AnyBox {
        Box::new(self.clone())
    }
}

/// What the component `T` allows, by its `Mutability`.
pub trait Lend<T> {
    /// `None` if it is immutable.
    fn get_mut(world: &mut World, entity: Entity) -> Option<&mut T>;
}

impl<T: Component<Mutability = Mutable>> Lend<T> for Mutable {
    fn get_mut(world: &mut World, entity: Entity) -> Option<&mut T> {
        Some(world.get_mut::<T>(entity)?.into_inner())
    }
}

impl<T> Lend<T> for Immutable {
    fn get_mut(_: &mut World, _: Entity) -> Option<&mut T> {
        None
    }
}

/// What a component requires goes before it, or Bevy would add a default of that first.
pub(crate) fn order<T>(world: &mut World, parts: &[(&'static Storage, T)]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..parts.len());
    order.sort_by_cached_key(|&index| parts[index].0.requirements(world));
    order
}

type Columns = for<'w> fn(&'w World, &[&Table<Bevy>]) -> Vec<Option<Rows<'w>>>;

/// The functions that reach one component type.
pub struct Storage {
    pub(crate) id: TypeId,
    pub(crate) is_mutable: bool,
    /// Whether it is either side of a relationship.
    pub(crate) is_related: fn() -> bool,
    pub(crate) register: fn(&mut World) -> ComponentId,
    pub(crate) get: fn(&World, Entity) -> Option<&dyn Any>,
    pub(crate) rows: for<'w> fn(&'w World, &[Entity]) -> Option<Rows<'w>>,
    pub(crate) columns: Columns,
    pub(crate) get_mut: fn(&mut World, Entity) -> Option<&mut dyn Any>,
    pub(crate) insert: fn(&mut World, Entity, &mut Source<'_>),
    pub(crate) insert_batch: fn(&mut World, &[Entity], &mut Source<'_>),
    pub(crate) remove: fn(&mut World, Entity) -> Option<AnyBox>,
    /// Overwrites a mutable component, with no hook.
    pub(crate) assign: fn(&mut World, Entity, AnyBox),
    /// Adds what the component requires and the entity lacks.
    pub(crate) add_required: fn(&mut World, Entity),
    /// Makes it a requirement of a carrier.
    pub(crate) require: fn(&mut RequiredComponentsRegistrator<'_, '_>),
    /// A copy with the entities replaced that Bevy knows of.
    pub(crate) map_entities: fn(&dyn Any, Mapper<'_>) -> Option<AnyBox>,
    pub(crate) boxed: fn(&mut Source<'_>) -> AnyBox,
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
    /// How many components it requires, at any depth: always more than any of those do.
    pub(crate) fn requirements(&self, world: &mut World) -> usize {
        let id = (self.register)(world);
        world.get_required_components_by_id(id).map_or(0, |all| all.iter_ids().count())
    }

    pub(crate) const fn of<T: Component<Mutability: Lend<T>> + Clone>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            is_mutable: T::Mutability::MUTABLE,
            is_related: || T::relationship_accessor().is_some(),
            register: World::register_component::<T>,
            get: |world, entity| Some(world.get::<T>(entity)?),
            rows: |world, entities| rows::<T, T>(world, entities, |component| component),
            columns: |world, tables| {
                columns::<T, T>(world, tables, Rows::from_slice, |component| component)
            },
            insert_batch: |world, entities, source| {
                let mut supply = source.supply::<T>();
                insert_batch(world, entities, || supply.take());
            },
            get_mut: |world, entity| Some(T::Mutability::get_mut(world, entity)?),
            insert: |world, entity, source| insert(world, entity, source.take::<T>()),
            remove: |world, entity| Some(Box::new(world.get_entity_mut(entity).ok()?.take::<T>()?)),
            assign: |world, entity, value| {
                if let Some(held) = T::Mutability::get_mut(world, entity) {
                    *held = Source::boxed(value).take();
                }
            },
            add_required: |world, entity| {
                if let Some(held) = world.get::<T>(entity).cloned() {
                    world.entity_mut(entity).insert_if_new(held);
                }
            },
            require: |required| {
                required.register_required(|| Source::boxed(unload(TypeId::of::<T>())).take::<T>())
            },
            map_entities: |value, mut mapper| {
                let mut copy = value.downcast_ref::<T>()?.clone();
                T::map_entities(&mut copy, &mut mapper);
                Some(Box::new(copy))
            },
            boxed: |source| Box::new(source.take::<T>()),
            column: Column::new::<T>,
            prepare: |source| Box::new(source.take::<T>()),
        }
    }
}

pub(crate) static CHILD_OF: Storage = Storage::of::<ChildOf>();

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

    column: Column::new::<Annex>,
    prepare: |source| Box::new(AnnexSlot(source.take())),
    ..Storage::of::<AnnexSlot>()
};
