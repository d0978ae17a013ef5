//! A reference from one entity to another.

use glam::Vec3;
use muster::{Adapter, Hecs};

/// Another entity that this one aims at or follows.
#[derive(Debug, Clone, PartialEq, Default)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct Target {
    pub entity: Option<hecs::Entity>,
    pub offset: Vec3,
}

impl Target {
    /// The target in a world of the adapter `A`. The field is hecs's handle, but what it holds, an
    /// index and a generation, means the same in any world.
    pub fn entity_in<A: Adapter>(&self) -> Option<A::Entity> {
        A::entity(Hecs::id(self.entity?))
    }
}
