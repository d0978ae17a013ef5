//! Resources: components that a world has once, each on an entity of its own.

use crate::{
    Adapter, ComponentFactory, ComponentKey, Error, ErrorKind, OwnedValue, Table, TypeInfo,
};

impl<A: Adapter> ComponentFactory<A> {
    /// The entity that holds a resource; `None` if the world has no such resource yet. With that entity, a
    /// resource is read, written, inspected and edited as any component is.
    pub fn resource_holder<'k>(
        &self,
        world: &A::World,
        resource: impl Into<ComponentKey<'k>>,
    ) -> Result<Option<A::Entity>, Error> {
        let info = self.find_resource(resource.into())?;
        let holder = A::resource_holder(world, info.id());
        Ok(holder.filter(|&holder| self.has(world, holder, info) == Ok(true)))
    }

    /// The resources that a world has, in registration order, each with the entity that holds it.
    pub fn resources(&self, world: &A::World) -> Vec<(&'static TypeInfo, A::Entity)> {
        let held = |info: &'static TypeInfo| Some((info, self.resource_holder(world, info).ok()??));
        self.registry().resources().iter().copied().filter_map(held).collect()
    }

    /// Adds a resource, or replaces its value, and returns the entity that holds it.
    pub fn insert_resource(
        &self,
        world: &mut A::World,
        value: OwnedValue,
    ) -> Result<A::Entity, Error> {
        let info = self.find_resource(value.info.into())?;
        let holder =
            A::resource_holder(world, info.id()).unwrap_or_else(|| self.spawn_empty(world));
        self.insert_alone(world, holder, value).map(|()| holder)
    }

    /// The tables of the game's entities, and of those that hold registered resources.
    #[doc(hidden)]
    pub fn tables_with_resources(&self, world: &A::World) -> Vec<Table<A>> {
        let mut tables = A::tables(world);
        if !self.registry().resources().is_empty() {
            let is_registered = |table: &Table<A>| {
                self.registry().resources().iter().any(|info| table.types.contains(&info.id()))
            };
            tables.extend(A::resource_tables(world).into_iter().filter(is_registered));
        }
        tables
    }

    /// The entities of those tables.
    #[doc(hidden)]
    pub fn entities_with_resources(&self, world: &A::World) -> Vec<A::Entity> {
        self.tables_with_resources(world).into_iter().flat_map(|table| table.entities).collect()
    }

    fn find_resource(&self, key: ComponentKey<'_>) -> Result<&'static TypeInfo, Error> {
        let info = self.find(key)?.0;
        let message = || format!("`{}` is a component, and not a resource", info.name);
        info.is_resource()
            .then_some(info)
            .ok_or_else(|| Error::new(ErrorKind::WrongType, message()))
    }

    /// Fails if the type is a resource, and another entity than this one holds it.
    #[inline]
    pub(super) fn refuse_second_resource(
        &self,
        world: &A::World,
        entity: A::Entity,
        info: &TypeInfo,
    ) -> Result<(), Error> {
        match info.is_resource().then(|| A::resource_holder(world, info.id())).flatten() {
            Some(holder) if holder != entity => {
                let message = format!(
                    "`{}` is a resource, which a world has once: it belongs to entity {holder:?}",
                    info.name
                );
                Err(Error::new(ErrorKind::AlreadyPresent, message))
            }
            _ => Ok(()),
        }
    }
}
