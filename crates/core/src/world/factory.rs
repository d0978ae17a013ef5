//! [`ComponentFactory`]: components by name, on the user's own world.

use super::table::{Rows, Table};
use super::{
    component_ref::{ComponentRef, borrow, lend},
    hooks::{has_hook, has_veto, run_hook, veto},
    source::Origin,
};
use crate::{
    Adapter, Annex, ComponentList, Error, ErrorKind, Hook, ListFor, OwnedValue, Rules, Source,
    TypeInfo, TypeRegistry, Value, ValueMut, world::list::Collector,
};
use std::{any::TypeId, fmt, sync::Arc};

/// Adds, finds and removes components by name, in a world of the adapter `A`.
///
/// It holds no world and no entity, so one factory serves any number of worlds and threads. Clones
/// share everything. A disabled component still counts as there: only typed queries miss it.
///
/// ```
/// # use muster::{glam::Vec3, Hecs, hecs::World};
/// # use muster_components::*;
/// let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
/// let entity = world.spawn(());
/// factory.add(&mut world, entity, "Transform")?;
/// factory.get_mut(&mut world, entity, "Transform")?.set("position.y", 2.0)?;
/// assert_eq!(factory.get(&world, entity, "Transform")?.get::<Vec3>("position")?.y, 2.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ComponentFactory<A: Adapter> {
    registry: &'static TypeRegistry,
    /// In the order of `registry.listed()`.
    storages: Arc<[A::Storage]>,
    /// Each unregistered type that holds no state; with a second, only on an entity that has that too.
    pub(super) ignored: Arc<[(TypeId, Option<TypeId>)]>,
}

/// A component type: its name or alias, or its description, which saves hashing the name.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum ComponentKey<'a> {
    /// A name or an alias.
    Name(&'a str),
    /// A description from the registry.
    Type(&'a TypeInfo),
}

impl<'a> From<&'a str> for ComponentKey<'a> {
    #[inline]
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl<'a> From<&'a String> for ComponentKey<'a> {
    #[inline]
    fn from(name: &'a String) -> Self {
        Self::Name(name)
    }
}

impl<'a> From<&'a TypeInfo> for ComponentKey<'a> {
    #[inline]
    fn from(info: &'a TypeInfo) -> Self {
        Self::Type(info)
    }
}

impl<A: Adapter> ComponentFactory<A> {
    /// The factory for the list `L`. `L::factory::<A>()` says the same.
    ///
    /// # Panics
    /// As [`ComponentList::registry`] does.
    #[track_caller]
    pub fn new<L: ComponentList + ListFor<A>>() -> Self {
        let storages =
            Collector::<A>::run::<L>().entries.into_iter().map(|entry| entry.2).collect();
        let ignored = L::registry()
            .listed()
            .iter()
            .flat_map(|info| info.declared.ignoring.iter().map(|&id| (id, Some(info.id()))))
            .collect();
        Self { registry: L::registry(), storages, ignored }
    }

    /// The registry of the factory's list.
    #[inline]
    pub fn registry(&self) -> &'static TypeRegistry {
        self.registry
    }

    /// The description and the storage of a component type.
    #[doc(hidden)]
    #[inline(always)]
    pub fn find(&self, key: ComponentKey<'_>) -> Result<(&'static TypeInfo, &A::Storage), Error> {
        let index = match key {
            ComponentKey::Name(name) => self.registry.index_by_name(name),
            ComponentKey::Type(info) => self.registry.index_by_id(info.id()),
        };
        match index {
            Some(index) => Ok(self.at(index)),
            None => Err(self.unknown(key)),
        }
    }

    /// The same, by the component's place in the registry.
    #[doc(hidden)]
    #[inline]
    pub fn at(&self, index: usize) -> (&'static TypeInfo, &A::Storage) {
        (self.registry.types()[index], &self.storages[index])
    }

    #[cold]
    fn unknown(&self, key: ComponentKey<'_>) -> Error {
        let name = match key {
            ComponentKey::Name(name) => name,
            ComponentKey::Type(info) => info.name,
        };
        Error::unknown("component", name, self.registry.listed().iter().map(|info| info.name))
    }

    /// Adds a default component, and those that it requires. It fails if the entity already has the
    /// component, or if that has required fields; [`add_with`](Self::add_with) takes those.
    #[inline]
    pub fn add<'k>(
        &self,
        world: &mut A::World,
        entity: A::Entity,
        component: impl Into<ComponentKey<'k>>,
    ) -> Result<(), Error> {
        let (info, storage) = self.find(component.into())?;
        lacks::<A>(info, storage, world, entity)?;
        self.refuse_second_resource(world, entity, info)?;
        match info.declared.write_default.filter(|_| info.declared.requires.is_empty()) {
            Some(write) => self.put(storage, world, entity, &mut Source(Origin::Default(write))),
            None => self.insert(world, entity, info.create()?)?,
        }
        Ok(())
    }

    /// The same with these fields, or with this variant of an enum. What `value` leaves out takes its default.
    pub fn add_with<'k>(
        &self,
        world: &mut A::World,
        entity: A::Entity,
        component: impl Into<ComponentKey<'k>>,
        value: &Value,
    ) -> Result<(), Error> {
        let (info, storage) = self.find(component.into())?;
        lacks::<A>(info, storage, world, entity)?;
        self.insert(world, entity, info.create_from(value, Rules::Archetype)?)
    }

    /// Adds a component with this value, or replaces the one that is there. Those that it requires are added too.
    pub fn insert(
        &self,
        world: &mut A::World,
        entity: A::Entity,
        value: OwnedValue,
    ) -> Result<(), Error> {
        self.find(value.info.into())?;
        self.refuse_second_resource(world, entity, value.info)?;
        self.add_required(world, entity, value.info)?;
        self.insert_alone(world, entity, value)
    }

    /// The same with no others: for undo, a clone, and a client that follows its server.
    #[doc(hidden)]
    pub fn insert_alone(
        &self,
        world: &mut A::World,
        entity: A::Entity,
        value: OwnedValue,
    ) -> Result<(), Error> {
        let (info, storage) = self.find(value.info.into())?;
        alive::<A>(world, entity)?;
        let live = A::has(storage, world, entity);
        match Annex::existing::<A>(world, entity)
            .filter(|_| !live)
            .and_then(|annex| annex.find_parked(info))
        {
            Some(parked) => *parked = value,
            None => self.put(storage, world, entity, &mut Source::owning(value)),
        }
        Ok(())
    }

    /// An ECS may add a default of each component that this one requires. One that the entity has
    /// already, but disabled, must not be replaced by that.
    #[inline]
    pub(super) fn put(
        &self,
        storage: &A::Storage,
        world: &mut A::World,
        entity: A::Entity,
        source: &mut Source<'_>,
    ) {
        let parked = Annex::read::<A, _>(world, entity, |annex| {
            let storages = annex
                .parked()
                .iter()
                .filter_map(|parked| Some(self.find(parked.info.into()).ok()?.1));
            Vec::from_iter(storages.filter(|storage| !A::has(storage, world, entity)))
        });
        A::insert(storage, world, entity, source);
        parked.into_iter().flatten().for_each(|parked| _ = A::remove(parked, world, entity));
    }

    /// Whether the entity has the component. An unknown name or a dead entity is an error, so that
    /// a typo is never a silent `false`.
    pub fn has<'k>(
        &self,
        world: &A::World,
        entity: A::Entity,
        component: impl Into<ComponentKey<'k>>,
    ) -> Result<bool, Error> {
        let (info, storage) = self.find(component.into())?;
        alive::<A>(world, entity).map(|()| is_there::<A>(info, storage, world, entity))
    }

    /// Takes a component out, unless another of the entity's requires it, or its `on_remove` hook vetoes that.
    pub fn remove<'k>(
        &self,
        world: &mut A::World,
        entity: A::Entity,
        component: impl Into<ComponentKey<'k>>,
    ) -> Result<OwnedValue, Error> {
        let info = self.find(component.into())?.0;
        self.refuse_if_required(world, entity, info)?;
        self.remove_alone(world, entity, info)
    }

    /// The same, whatever requires it.
    #[doc(hidden)]
    pub fn remove_alone(
        &self,
        world: &mut A::World,
        entity: A::Entity,
        info: &TypeInfo,
    ) -> Result<OwnedValue, Error> {
        if has_veto(info) {
            self.get_mut(world, entity, info)?.in_place(veto)?;
        }
        self.take(world, entity, info)
    }

    /// The same, with no veto: for undo, and for a client that follows its server.
    #[doc(hidden)]
    pub fn take(
        &self,
        world: &mut A::World,
        entity: A::Entity,
        info: &TypeInfo,
    ) -> Result<OwnedValue, Error> {
        let (info, storage) = self.find(info.into())?;
        self.take_off(world, entity, info, storage)
            .or(unpark::<A>(world, entity, info))
            .ok_or_else(|| missing::<A>(world, entity, info))
    }

    /// Takes an enabled component out of the ECS, with what the engine has derived from it.
    pub(super) fn take_off(
        &self,
        world: &mut A::World,
        entity: A::Entity,
        info: &'static TypeInfo,
        storage: &A::Storage,
    ) -> Option<OwnedValue> {
        let any = A::remove(storage, world, entity)?;
        if !info.declared.ignoring.is_empty() {
            let derived = info
                .declared
                .ignoring
                .iter()
                .copied()
                .filter(|&id| self.registry.index_by_id(id).is_none());
            A::remove_derived(world, entity, info.id(), &Vec::from_iter(derived));
        }
        Some(OwnedValue { any, info })
    }

    /// Borrows a component.
    #[inline]
    pub fn get<'w, 'k>(
        &self,
        world: &'w A::World,
        entity: A::Entity,
        component: impl Into<ComponentKey<'k>>,
    ) -> Result<ComponentRef<'w, A>, Error> {
        let (info, storage) = self.find(component.into())?;
        borrow::<A>(info, storage, world, entity).ok_or_else(|| missing::<A>(world, entity, info))
    }

    /// The same, by the component's place in the registry.
    #[doc(hidden)]
    #[inline]
    pub fn get_at<'w>(
        &self,
        world: &'w A::World,
        entity: A::Entity,
        index: usize,
    ) -> Result<ComponentRef<'w, A>, Error> {
        let (info, storage) = self.at(index);
        borrow::<A>(info, storage, world, entity).ok_or_else(|| missing::<A>(world, entity, info))
    }

    /// Borrows a component for writing. Each write to one that its ECS keeps immutable replaces it, as an insertion does.
    #[inline]
    pub fn get_mut<'w, 'k>(
        &self,
        world: &'w mut A::World,
        entity: A::Entity,
        component: impl Into<ComponentKey<'k>>,
    ) -> Result<ValueMut<'w>, Error> {
        let (info, storage) = self.find(component.into())?;
        if A::has(storage, world, entity) {
            return lend::<A>(info, storage, world, entity).ok_or_else(|| absent(entity, info));
        }
        alive::<A>(world, entity)?;
        let parked = Annex::existing::<A>(world, entity).and_then(|annex| annex.find_parked(info));
        parked.map(OwnedValue::view_mut).ok_or_else(|| absent(entity, info))
    }

    /// The registered components of an entity, in registration order.
    pub fn components(
        &self,
        world: &A::World,
        entity: A::Entity,
    ) -> Result<Vec<&'static TypeInfo>, Error> {
        alive::<A>(world, entity)?;
        let mut found = Vec::new();
        let mut note = |id| found.extend(self.registry.index_by_id(id));
        A::component_types(world, entity, &mut note);
        Annex::read::<A, _>(world, entity, |annex| {
            annex.parked().iter().for_each(|parked| note(parked.info.id()))
        });
        found.sort_unstable();
        found.dedup();
        Ok(found.into_iter().map(|index| self.registry.listed()[index]).collect())
    }

    /// The components of an entity that are not in the list, which Muster can neither show, save
    /// nor clone.
    pub fn unregistered(&self, world: &A::World, entity: A::Entity) -> Vec<TypeId> {
        let mut found = Vec::new();
        A::component_types(world, entity, &mut |id| {
            found.extend(self.is_unregistered(world, entity, id).then_some(id))
        });
        found
    }

    /// For each table, the rows of its registered components that are `wanted`, by their place in
    /// the registry and in that order.
    #[doc(hidden)]
    pub fn columns<'w>(
        &self,
        world: &'w A::World,
        tables: &[Table<A>],
        wanted: impl Fn(usize) -> bool,
    ) -> Vec<Vec<(usize, Option<Rows<'w>>)>> {
        let indices = |(place, table): (usize, &Table<A>)| {
            Vec::from_iter(
                table.types.iter().filter_map(|&id| Some((self.registry.index_by_id(id)?, place))),
            )
        };
        let mut pairs = Vec::from_iter(
            tables.iter().enumerate().flat_map(indices).filter(|pair| wanted(pair.0)),
        );
        pairs.sort_unstable();
        let mut columns = Vec::from_iter(tables.iter().map(|_| Vec::new()));
        for holders in pairs.chunk_by(|a, b| a.0 == b.0) {
            let (index, of) =
                (holders[0].0, Vec::from_iter(holders.iter().map(|pair| &tables[pair.1])));
            for (&(_, place), rows) in
                holders.iter().zip(A::rows_of_tables(&self.storages[index], world, &of))
            {
                columns[place].push((index, rows));
            }
        }
        columns
    }

    /// Runs a hook of every enabled component of the entity that has it, in registration order.
    #[doc(hidden)]
    pub fn run_hook(&self, world: &mut A::World, entity: A::Entity, hook: Hook) {
        for &index in self.registry.with_hooks() {
            let info = self.registry.listed()[index];
            if has_hook(info, hook)
                && let Some(mut component) = lend::<A>(info, &self.storages[index], world, entity)
            {
                let _ = component.in_place(|component| {
                    run_hook(component, hook);
                    Ok(())
                });
            }
        }
    }
}

impl<A: Adapter> Clone for ComponentFactory<A> {
    fn clone(&self) -> Self {
        Self {
            registry: self.registry,
            storages: Arc::clone(&self.storages),
            ignored: Arc::clone(&self.ignored),
        }
    }
}

impl<A: Adapter> fmt::Debug for ComponentFactory<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ComponentFactory").field(self.registry).finish()
    }
}

#[inline]
pub(super) fn alive<A: Adapter>(world: &A::World, entity: A::Entity) -> Result<(), Error> {
    match A::contains(world, entity) {
        true => Ok(()),
        false => {
            Err(Error::new(ErrorKind::NoSuchEntity, format!("entity {entity:?} is not alive")))
        }
    }
}

#[cold]
fn absent(entity: impl fmt::Debug, info: &TypeInfo) -> Error {
    Error::new(ErrorKind::MissingComponent, format!("entity {entity:?} has no `{}`", info.name))
}

#[cold]
pub(super) fn missing<A: Adapter>(world: &A::World, entity: A::Entity, info: &TypeInfo) -> Error {
    alive::<A>(world, entity).err().unwrap_or_else(|| absent(entity, info))
}

/// Fails unless the entity is alive and without the component.
#[inline]
fn lacks<A: Adapter>(
    info: &TypeInfo,
    storage: &A::Storage,
    world: &A::World,
    entity: A::Entity,
) -> Result<(), Error> {
    alive::<A>(world, entity)?;
    match is_there::<A>(info, storage, world, entity) {
        true => Err(Error::new(
            ErrorKind::AlreadyPresent,
            format!("entity {entity:?} has a `{}` already", info.name),
        )),
        false => Ok(()),
    }
}

#[inline]
fn is_there<A: Adapter>(
    info: &TypeInfo,
    storage: &A::Storage,
    world: &A::World,
    entity: A::Entity,
) -> bool {
    let is_parked = |annex: &Annex| annex.parked().iter().any(|parked| parked.info == info);
    A::has(storage, world, entity) || Annex::read::<A, _>(world, entity, is_parked) == Some(true)
}

pub(super) fn unpark<A: Adapter>(
    world: &mut A::World,
    entity: A::Entity,
    info: &TypeInfo,
) -> Option<OwnedValue> {
    let annex = Annex::existing::<A>(world, entity)?;
    let index = annex.parked().iter().position(|parked| parked.info == info)?;
    Some(annex.parked_mut().remove(index))
}
