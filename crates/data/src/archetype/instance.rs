//! What an entity remembers of the archetype that it came from: which one, and what it overrides.

use muster_core::{Adapter, Annex, EntityId};
use muster_model::UnreadOverrides;
use muster_model::{Archetype, Placed};
use std::sync::Arc;

/// Which entity of which archetype an entity was spawned as.
#[derive(Debug)]
pub struct Instance {
    pub(crate) archetype: Arc<Archetype>,
    pub(crate) index: usize,
}

impl Instance {
    /// `None` for an entity that came from no archetype, or from a scene that was saved whole.
    pub fn of<A: Adapter>(world: &A::World, entity: A::Entity) -> Option<Arc<Self>> {
        Annex::read::<A, _>(world, entity, Annex::note::<Self>)?
    }

    /// The archetype, as it was when the entity was spawned or last reloaded.
    pub fn archetype(&self) -> &Arc<Archetype> {
        &self.archetype
    }

    /// The entity's place among [`Archetype::entities`]; 0 for the root.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Marks an entity that was put together elsewhere.
    #[doc(hidden)]
    pub fn attach<A: Adapter>(
        world: &mut A::World,
        entity: A::Entity,
        archetype: &Arc<Archetype>,
        index: usize,
    ) {
        let instance = Arc::new(Self { archetype: Arc::clone(archetype), index });
        Annex::change::<A>(world, entity, |annex| annex.share_note(instance));
    }

    /// The highest entity of the same instance that `entity`, which is this, is still below.
    #[doc(hidden)]
    pub fn top<A: Adapter>(
        self: &Arc<Self>,
        world: &A::World,
        entity: A::Entity,
    ) -> (A::Entity, Arc<Self>) {
        let above = |(entity, instance): &(A::Entity, Arc<Self>)| {
            let parent = A::parent(world, *entity)?;
            Some((
                parent,
                Self::of::<A>(world, parent).filter(|above| instance.is_child_of(above))?,
            ))
        };
        let first = (entity, Arc::clone(self));
        std::iter::successors(above(&first), above).last().unwrap_or(first)
    }

    /// Of `subtree`, which is the instance at `root` with its descendants: those that the game has put
    /// under an entity of the instance.
    #[doc(hidden)]
    pub fn strangers<A: Adapter>(
        world: &A::World,
        root: A::Entity,
        subtree: &[A::Entity],
    ) -> Vec<A::Entity> {
        let Some(instance) = Self::of::<A>(world, root).filter(|_| subtree.len() > 1) else {
            return Vec::new();
        };
        let family: foldhash::HashSet<_> =
            instance.family::<A>(world, root).into_iter().flatten().collect();
        let is_member = |entity| family.contains(&A::id(entity));
        let is_stranger = |&entity: &A::Entity| {
            !is_member(entity) && A::parent(world, entity).is_some_and(is_member)
        };
        subtree.iter().copied().filter(is_stranger).collect()
    }

    /// Whether this is a child that the archetype gives to `parent`.
    pub(crate) fn is_child_of(&self, parent: &Self) -> bool {
        Arc::ptr_eq(&self.archetype, &parent.archetype)
            && self.archetype.entities()[self.index].parent == Some(parent.index)
    }

    /// `top`, which is this instance, and those of its descendants that are where the archetype put
    /// them, by their place in the archetype.
    #[doc(hidden)]
    pub fn family<A: Adapter>(
        self: &Arc<Self>,
        world: &A::World,
        top: A::Entity,
    ) -> Vec<Option<EntityId>> {
        let mut members = vec![None; self.archetype.entities().len()];
        members[self.index] = Some(A::id(top));
        let mut pending = vec![(top, Arc::clone(self))];
        while let Some((parent, above)) = pending.pop() {
            A::children(world, parent, &mut |child| {
                if let Some(instance) = Self::of::<A>(world, child)
                    && instance.is_child_of(&above)
                    && members[instance.index].is_none()
                {
                    members[instance.index] = Some(A::id(child));
                    pending.push((child, instance));
                }
            });
        }
        members
    }
}

/// An instance's overrides, if it has ever had any.
pub(crate) fn placed_of<A: Adapter>(world: &A::World, entity: A::Entity) -> Option<Arc<Placed>> {
    let placed =
        |annex: &Annex| annex.note().or_else(|| Some(annex.note::<UnreadOverrides>()?.placed()));
    Annex::read::<A, _>(world, entity, placed)?
}

pub(crate) fn change_placed<A: Adapter>(
    world: &mut A::World,
    entity: A::Entity,
    change: impl FnOnce(&mut Placed),
) {
    let mut placed = placed_of::<A>(world, entity).map(Arc::unwrap_or_clone).unwrap_or_default();
    change(&mut placed);
    Annex::change::<A>(world, entity, |annex| {
        annex.remove_note::<UnreadOverrides>();
        annex.set_note(Arc::new(placed));
    });
}
