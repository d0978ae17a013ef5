//! Parents and children, and what goes by them: despawning and cloning.

use super::{factory::alive, hooks::run_hook, unwind::Unwind};
use crate::{
    Adapter, Annex, ComponentFactory, Error, ErrorKind, Hook, OwnedValue, Reference, Source,
    TypeInfo,
};
use foldhash::HashMap;

impl<A: Adapter> ComponentFactory<A> {
    /// Spawns an entity with no components.
    pub fn spawn_empty(&self, world: &mut A::World) -> A::Entity {
        let mut spawned = Vec::with_capacity(1);
        A::spawn(world, &mut [], 1, &mut spawned);
        spawned[0]
    }

    /// Puts the children of `parent` into this order. `children` is all of them.
    #[doc(hidden)]
    pub fn arrange(&self, world: &mut A::World, parent: A::Entity, children: &[A::Entity]) {
        let now = self.children(world, parent);
        let moved = now.iter().zip(children).take_while(|(now, wanted)| now == wanted).count();
        now[moved..].iter().rev().for_each(|&child| A::set_parent(world, child, None));
        children[moved..].iter().for_each(|&child| A::set_parent(world, child, Some(parent)));
    }

    /// The entity's parent.
    pub fn parent(&self, world: &A::World, entity: A::Entity) -> Option<A::Entity> {
        A::parent(world, entity)
    }

    /// The entity's children, in order.
    pub fn children(&self, world: &A::World, entity: A::Entity) -> Vec<A::Entity> {
        let mut children = Vec::new();
        A::children(world, entity, &mut |child| children.push(child));
        children
    }

    /// The entity and all its descendants, depth first, each parent before its children.
    pub fn subtree(&self, world: &A::World, root: A::Entity) -> Vec<A::Entity> {
        let (mut found, mut stack) =
            (Vec::new(), Vec::from_iter(A::contains(world, root).then_some(root)));
        while let Some(entity) = stack.pop() {
            found.push(entity);
            let first = stack.len();
            // An ECS may let a game close a cycle behind the factory's back.
            A::children(world, entity, &mut |child| stack.extend((child != root).then_some(child)));
            stack[first..].reverse();
        }
        found
    }

    /// Makes `child` the last child of `parent`, or a root. It is disabled while its new parent is.
    pub fn set_parent(
        &self,
        world: &mut A::World,
        child: A::Entity,
        parent: Option<A::Entity>,
    ) -> Result<(), Error> {
        [child].into_iter().chain(parent).try_for_each(|entity| alive::<A>(world, entity))?;
        if parent.is_some_and(|parent| self.subtree(world, child).contains(&parent)) {
            return Err(Error::new(
                ErrorKind::Cycle,
                format!("entity {child:?} would be its own ancestor"),
            ));
        }
        self.adopt_marker(world, child);
        A::set_parent(world, child, parent);
        self.spread_enabled(world, child, true);
        Ok(())
    }

    /// Says that the game makes this entity, with its descendants, from others: a health bar, say. Saves, clones, undo,
    /// pools, sweeps and replication then pass it over, and it is not among its parent's [`children`](Self::children).
    /// It is still disabled and despawned with its parent.
    pub fn set_derived(&self, world: &mut A::World, entity: A::Entity) -> Result<(), Error> {
        alive::<A>(world, entity)?;
        let refusal = || Error::new(ErrorKind::Refused, "this adapter has no derived entities");
        A::set_derived(world, entity).then_some(()).ok_or_else(refusal)
    }

    /// The entities that have a registered relationship to `target`, each with that component, and with whether it is
    /// despawned with its target. They are in the target's order if that is registered too.
    #[doc(hidden)]
    pub fn sources(
        &self,
        world: &A::World,
        target: A::Entity,
    ) -> Vec<(A::Entity, &'static TypeInfo, bool)> {
        let mut found = Vec::new();
        A::component_types(world, target, &mut |id| {
            let Some(relationship) = A::relationship(world, id).filter(|one| one.target == id)
            else {
                return;
            };
            let Some(index) = self.registry().index_by_id(relationship.source) else { return };
            let (info, storage) = self.at(index);
            let listed =
                self.registry().by_id(id).and_then(|list| self.get(world, target, list).ok());
            let entity = |(_, reference)| {
                if let Reference::Entity(id) = reference { A::entity(id) } else { None }
            };
            let listed = listed
                .map(|list| list.view().references().into_iter().filter_map(entity).collect());
            let sources = A::sources(storage, world, target, listed);
            found.extend(sources.into_iter().map(|source| (source, info, relationship.is_linked)));
        });
        found
    }

    /// Despawns an entity with its descendants. No hook can veto that.
    pub fn despawn(&self, world: &mut A::World, entity: A::Entity) -> Result<(), Error> {
        alive::<A>(world, entity)?;
        for doomed in self.subtree(world, entity).into_iter().rev() {
            if A::contains(world, doomed) {
                A::set_parent(world, doomed, None);
                A::despawn(world, doomed);
            }
        }
        Ok(())
    }

    /// Clones an entity with its descendants, under the same parent, and runs `on_clone` on the
    /// copies. References inside the copy point inside the copy; others stay as they are.
    ///
    /// A component that is not registered cannot be cloned, so it is an error:
    /// [`clone_registered`](Self::clone_registered) leaves such components out instead.
    pub fn clone_entity(
        &self,
        world: &mut A::World,
        entity: A::Entity,
    ) -> Result<A::Entity, Error> {
        for original in self.subtree(world, entity) {
            if let Some(&id) = self.unregistered(world, original).first() {
                let name =
                    A::type_name(world, id).map_or_else(String::new, |name| format!(" (`{name}`)"));
                let message = format!(
                    "entity {original:?} has a component that is not registered{name}, which its clone would lack; \
                     register it, or call `clone_registered`"
                );
                return Err(Error::new(ErrorKind::Unregistered, message));
            }
        }
        self.clone_registered(world, entity)
    }

    /// Like [`clone_entity`](Self::clone_entity), without the components that are not registered.
    pub fn clone_registered(
        &self,
        world: &mut A::World,
        entity: A::Entity,
    ) -> Result<A::Entity, Error> {
        alive::<A>(world, entity)?;
        A::assemble(world, |world| self.clone_subtree(world, entity))
    }

    fn clone_subtree(&self, world: &mut A::World, entity: A::Entity) -> Result<A::Entity, Error> {
        let originals = self.subtree(world, entity);
        let mut copies = Vec::with_capacity(originals.len());
        A::spawn(world, &mut [], originals.len(), &mut copies);
        let twins: HashMap<_, _> = originals.iter().copied().zip(copies.iter().copied()).collect();
        let (mut unwind, mut pairs) = (Unwind::default(), originals.iter().zip(&copies));
        let filled = unwind.catch(|| {
            pairs.try_for_each(|(&original, &copy)| self.fill_clone(world, original, copy, &twins))
        });
        if filled != Some(Ok(())) {
            copies.iter().for_each(|&copy| A::despawn(world, copy));
        }
        unwind.resume();
        filled.transpose()?;
        for (&original, &copy) in originals.iter().zip(&copies) {
            let parent = A::parent(world, original);
            A::set_parent(
                world,
                copy,
                parent.map(|parent| {
                    twins.get(&parent).filter(|_| original != entity).copied().unwrap_or(parent)
                }),
            );
            if A::is_disabled(world, original) {
                A::set_disabled(world, copy, true);
            }
        }
        Ok(twins[&entity])
    }

    fn fill_clone(
        &self,
        world: &mut A::World,
        original: A::Entity,
        copy: A::Entity,
        twins: &HashMap<A::Entity, A::Entity>,
    ) -> Result<(), Error> {
        // The annex goes first: `insert` then replaces each disabled component where it is parked.
        if let Some(mut annex) = Annex::read::<A, _>(world, original, Annex::clone) {
            annex.set_idle(false);
            annex.set_name(None);
            A::insert(&A::annex(), world, copy, &mut Source::cloning_annex(&annex));
        }
        for info in self.components(world, original)? {
            self.refuse_second_resource(world, copy, info)?;
            let mut value: OwnedValue = self.get(world, original, info)?.view().to_owned_value();
            value.view_mut().remap_entities(|id| {
                Some(A::entity(id).and_then(|old| twins.get(&old)).map_or(id, |&new| A::id(new)))
            })?;
            run_hook(value.view_mut(), Hook::Clone);
            self.insert_alone(world, copy, value)?;
        }
        Ok(())
    }
}
