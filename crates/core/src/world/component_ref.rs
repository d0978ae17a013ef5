//! Borrowing a component from a world.

use crate::{
    Adapter, Annex, Error, FieldKey, OwnedValue, Source, TypeInfo, Value, ValueMut, ValueRef,
    info::replaced::ReplacedRef,
};
use std::{any::Any, fmt};

/// A component borrowed from a world.
pub struct ComponentRef<'w, A: Adapter> {
    guard: A::Ref<'w>,
    info: &'static TypeInfo,
    /// If the component is disabled, `guard` holds the annex, and this is its place there.
    parked: Option<usize>,
}

impl<A: Adapter> ComponentRef<'_, A> {
    /// The component, for reading.
    #[inline]
    pub fn view(&self) -> ValueRef<'_> {
        match self.parked.and_then(|index| self.guard.downcast_ref::<Annex>()?.parked().get(index))
        {
            Some(parked) => parked.view(),
            None => ValueRef { any: &*self.guard, info: self.info },
        }
    }

    /// Short for [`ValueRef::get`] on the view.
    #[inline]
    pub fn get<'p, T: Any + Clone>(&self, path: impl Into<FieldKey<'p>>) -> Result<T, Error> {
        self.view().get(path)
    }

    /// Short for [`ValueRef::get_value`] on the view.
    pub fn get_value<'p>(&self, path: impl Into<FieldKey<'p>>) -> Result<Value, Error> {
        self.view().get_value(path)
    }

    /// Whether the component itself is enabled, whatever its entity is.
    #[inline]
    pub fn is_enabled(&self) -> bool {
        self.parked.is_none()
    }
}

impl<A: Adapter> fmt::Debug for ComponentRef<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(f)
    }
}

#[inline]
pub(super) fn borrow<'w, A: Adapter>(
    info: &'static TypeInfo,
    storage: &A::Storage,
    world: &'w A::World,
    entity: A::Entity,
) -> Option<ComponentRef<'w, A>> {
    if let Some(guard) = A::get(storage, world, entity) {
        return Some(ComponentRef { guard, info, parked: None });
    }
    let guard = A::get(&A::annex(), world, entity)?;
    let parked =
        guard.downcast_ref::<Annex>()?.parked().iter().position(|parked| parked.info == info)?;
    Some(ComponentRef { guard, info, parked: Some(parked) })
}

/// Borrows an enabled component for writing.
#[inline]
pub(super) fn lend<'w, A: Adapter>(
    info: &'static TypeInfo,
    storage: &A::Storage,
    world: &'w mut A::World,
    entity: A::Entity,
) -> Option<ValueMut<'w>> {
    if A::is_mutable(storage) && !(A::BINDS_HANDLES && info.holds_handles()) {
        return Some(ValueMut::erased(A::get_mut(storage, world, entity)?, info));
    }
    let value = ValueRef { any: &*A::get(storage, world, entity)?, info }.to_owned_value();
    let storage = *storage;
    let insert = move |world: &mut dyn Any, value: OwnedValue| {
        if let Some(world) = world.downcast_mut().filter(|world| A::contains(world, entity)) {
            A::overwrite(&storage, world, entity, &mut Source::owning(value));
        }
    };
    let replaced = Some(ReplacedRef::new(value, Box::new(insert)));
    Some(ValueMut { replaced, ..ValueMut::erased(world, info) })
}
