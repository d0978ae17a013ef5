//! Unregistered components that hold no state.

use crate::{Adapter, ComponentFactory};
use std::any::{Any, TypeId};

impl<A: Adapter> ComponentFactory<A> {
    /// Says that the unregistered component `T` holds no state, such as one that the engine derives from
    /// others. Saves, clones and undo then leave it out without a word.
    #[must_use]
    pub fn ignoring<T: Any>(self) -> Self {
        self.ignoring_all([TypeId::of::<T>()])
    }

    #[doc(hidden)]
    #[must_use]
    pub fn ignoring_all(mut self, types: impl IntoIterator<Item = TypeId>) -> Self {
        let added = types.into_iter().map(|id| (id, None));
        self.ignored = self.ignored.iter().copied().chain(added).collect();
        self
    }

    /// Whether a component of this entity is neither in the list nor ignored.
    pub(super) fn is_unregistered(&self, world: &A::World, entity: A::Entity, id: TypeId) -> bool {
        let is_listed = |id| self.registry().index_by_id(id).is_some();
        // The ECS builds the target's side of a relationship from its sources.
        !is_listed(id)
            && !self.is_ignored(world, entity, id)
            && !A::relationship(world, id)
                .is_some_and(|relationship| is_listed(relationship.source))
    }

    #[doc(hidden)]
    #[inline]
    pub fn is_ignored(&self, world: &A::World, entity: A::Entity, id: TypeId) -> bool {
        // A disabled component counts, as another may require what was derived from it.
        let has = |owner| {
            let info = self.registry().by_id(owner);
            info.is_some_and(|info| self.has(world, entity, info) == Ok(true))
        };
        self.ignored.iter().any(|&(ignored, owner)| ignored == id && owner.is_none_or(has))
            && self.registry().index_by_id(id).is_none()
    }
}
