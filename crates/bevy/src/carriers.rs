//! Inserting several components in one step, so that the hooks and observers of each see the others.
//!
//! bevy_ecs has no safe bundle that is put together at run time. But it does insert all that a component requires with
//! that component, before any hook runs, and a type may choose its requirements when a world registers it. So each set of
//! components gets a carrier: an empty component that requires them, and whose constructors hand over the values.

use crate::storage::{LOAD, Part, Storage};
use bevy_ecs::{
    component::{ComponentId, Mutable, RequiredComponentsRegistrator, StorageType},
    prelude::*,
};
use std::{any::TypeId, collections::HashMap};

struct Carrier<const ROW: u8, const COLUMN: u8>;

impl<const ROW: u8, const COLUMN: u8> Component for Carrier<ROW, COLUMN> {
    const STORAGE_TYPE: StorageType = StorageType::SparseSet;
    type Mutability = Mutable;

    fn register_required_components(
        _: ComponentId,
        required: &mut RequiredComponentsRegistrator<'_, '_>,
    ) {
        require_load(required);
    }
}

fn require_load(required: &mut RequiredComponentsRegistrator<'_, '_>) {
    let storages = LOAD.with_borrow(|load| Vec::from_iter(load.iter().map(|part| part.0)));
    storages.into_iter().for_each(|storage| (storage.require)(required));
}

struct Kind {
    id: TypeId,
    insert: fn(&mut EntityWorldMut<'_>),
}

macro_rules! kinds {
    ($($number:literal)*) => { kinds!(@rows [$($number)*] [$($number)*]) };
    (@rows [$($row:literal)*] $columns:tt) => { [$(kinds!(@row $row $columns)),*] };
    (@row $row:literal [$($column:literal)*]) => {
        [$(Kind {
            id: TypeId::of::<Carrier<$row, $column>>(),
            insert: |entity| _ = entity.insert(Carrier::<$row, $column>),
        }),*]
    };
}

/// A carrier is a Rust type, so there are only so many.
static KINDS: [[Kind; 16]; 16] = kinds!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);

/// The carrier of each set of components that a world has met; `None` if none was left for it.
#[derive(Resource, Default)]
struct Carriers(HashMap<Vec<ComponentId>, Option<&'static Kind>>);

pub(crate) fn is_carrier(id: TypeId) -> bool {
    KINDS.as_flattened().iter().any(|kind| kind.id == id)
}

fn carrier_of(world: &mut World, set: Vec<ComponentId>) -> Option<&'static Kind> {
    if let Some(&known) = world.get_resource::<Carriers>().and_then(|carriers| carriers.0.get(&set))
    {
        return known;
    }
    let kinds = KINDS.as_flattened();
    let unused = kinds.iter().find(|kind| world.components().get_id(kind.id).is_none());
    if unused.is_none() {
        let names = set.iter().filter_map(|&id| world.components().get_name(id));
        log::warn!(
            "this world has more than {} different sets of components with hooks or observers, so these are inserted one \
             at a time, and may not see each other: {:?}",
            kinds.len(),
            Vec::from_iter(names),
        );
    }
    world.get_resource_or_init::<Carriers>().0.insert(set, unused);
    unused
}

/// Inserts components that the entity lacks. Gives them back if there is no carrier for them.
pub(crate) fn insert_together(
    world: &mut World,
    entity: Entity,
    mut parts: Vec<Part>,
) -> Result<(), Vec<Part>> {
    let id_of = |world: &mut World, storage: &Storage| (storage.register)(world);
    parts.sort_by_cached_key(|part| id_of(world, part.0));
    let set = parts.iter().map(|part| id_of(world, part.0)).collect();
    let Some(kind) = carrier_of(world, set) else { return Err(parts) };
    let Ok(mut holder) = world.get_entity_mut(entity) else { return Ok(()) };
    LOAD.set(parts);
    (kind.insert)(&mut holder);
    if let Some(id) = world.components().get_id(kind.id)
        && let Ok(mut holder) = world.get_entity_mut(entity)
    {
        holder.remove_by_id(id);
    }
    Ok(())
}
