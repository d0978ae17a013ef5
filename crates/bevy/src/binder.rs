//! [`Binder`]: loading the assets of a component's handles, as that enters the world.

use crate::storage::Storage;
use bevy_ecs::prelude::*;
use muster_core::{AnyBox, TypeInfo, TypeRegistry};
use std::any::Any;

/// The plugin puts this into a world, as only that knows of `bevy_asset`.
#[derive(Resource)]
pub struct Binder {
    registry: &'static TypeRegistry,
    /// What a handle is given to bind itself.
    pub loader: AnyBox,
}

impl Binder {
    /// For the components of this list.
    pub fn new(registry: &'static TypeRegistry, loader: AnyBox) -> Self {
        Self { registry, loader }
    }
}

/// The component's description, if it has handles to bind.
#[inline]
pub(crate) fn needs_binding(world: &World, storage: &Storage) -> Option<&'static TypeInfo> {
    world.get_resource::<Binder>()?.registry.by_id(storage.id).filter(|info| info.holds_handles())
}

pub(crate) fn bind(world: &mut World, storage: &Storage, value: &mut dyn Any) {
    if let Some(info) = needs_binding(world, storage) {
        info.bind_handles(value, &mut *world.resource_mut::<Binder>().loader);
    }
}
