//! [`Despawned`]: all that a despawn takes from a world.

use super::snapshot::{Snapshot, Successors};
use foldhash::HashSet;
use muster_core::{Adapter, ComponentFactory, EntityId, Error, OwnedValue};

/// A subtree, and what an ECS with relationships takes along: the entities that are despawned with their target, and
/// the relationships of those that stay.
pub(super) struct Despawned<E> {
    /// The one that was asked for comes first.
    subtrees: Vec<Snapshot<E>>,
    relationships: Vec<(E, OwnedValue)>,
}

impl<E: Copy + Eq + std::hash::Hash + std::fmt::Debug> Despawned<E> {
    /// Despawns `root`. With `careful`, a component that could not come back is an error.
    pub fn take<A: Adapter<Entity = E>>(
        factory: &ComponentFactory<A>,
        world: &mut A::World,
        root: E,
        careful: bool,
    ) -> Result<Self, Error> {
        factory.components(world, root)?;
        let (mut roots, mut doomed, mut related, mut next) =
            (vec![root], HashSet::default(), Vec::new(), 0);
        let mut listed = HashSet::from_iter([root]);
        while let Some(&top) = roots.get(next) {
            for entity in
                factory.subtree(world, top).into_iter().filter(|&entity| doomed.insert(entity))
            {
                for (source, info, is_linked) in factory.sources(world, entity) {
                    roots.extend((is_linked && listed.insert(source)).then_some(source));
                    related.push((source, info));
                }
            }
            next += 1;
        }
        // One that is below another comes back with that.
        let is_top =
            |&one: &E| !A::parent(world, one).is_some_and(|parent| doomed.contains(&parent));
        roots.retain(is_top);
        // Only in a cycle of parents is there none.
        roots.extend(roots.is_empty().then_some(root));
        let copy = |(source, info)| {
            Ok((source, factory.get(world, source, info)?.view().to_owned_value()))
        };
        let staying = related.into_iter().filter(|(source, _)| !doomed.contains(source));
        let relationships = staying.map(copy).collect::<Result<_, Error>>()?;
        let subtrees = roots.iter().map(|&top| Snapshot::of(factory, world, top, careful));
        let subtrees = subtrees.collect::<Result<_, _>>()?;
        // The ECS has taken the later ones along by then.
        roots.into_iter().for_each(|top| _ = factory.despawn(world, top));
        Ok(Self { subtrees, relationships })
    }

    /// The ids that the entities had.
    pub fn ids<A: Adapter<Entity = E>>(&self) -> Vec<EntityId> {
        self.subtrees.iter().flat_map(Snapshot::ids::<A>).collect()
    }

    pub fn parent(&self) -> Option<E> {
        self.subtrees[0].parent()
    }

    /// Spawns the entities again, with references to their old ids, and returns the root of each subtree.
    pub fn restore<A: Adapter<Entity = E>>(
        &self,
        factory: &ComponentFactory<A>,
        world: &mut A::World,
        successors: &mut Successors,
    ) -> Result<Vec<E>, Error> {
        let mut in_order = Vec::from_iter(self.subtrees.iter().enumerate());
        // Siblings take their old places from the first to the last.
        in_order.sort_by_key(|(_, subtree)| subtree.index());
        self.subtrees.iter().try_for_each(|subtree| subtree.check(factory, world))?;
        let mut roots = vec![A::NOBODY; in_order.len()];
        for (place, subtree) in in_order {
            roots[place] = subtree.restore(factory, world, successors)?;
        }
        for (source, value) in &self.relationships {
            let source = successors.entity::<A>(*source);
            // The game may have despawned it since, or related it to another.
            if factory.has(world, source, value.type_info()) == Ok(false) {
                factory.insert_alone(world, source, successors.update(value)?)?;
            }
        }
        Ok(roots)
    }
}
