//! Despawned entities, kept so that they can come back, and the new ids that they then have.

use foldhash::HashMap;
use muster_core::{
    Adapter, Annex, ComponentFactory, EntityId, Error, ErrorKind, OwnedValue, Reference, ValueRef,
};

/// For each id of an entity that was despawned and came back: the id that it then got.
#[derive(Debug, Default)]
pub(super) struct Successors(HashMap<EntityId, EntityId>);

impl Successors {
    pub fn current(&self, mut id: EntityId) -> EntityId {
        while let Some(&next) = self.0.get(&id) {
            id = next;
        }
        id
    }

    pub fn entity<A: Adapter>(&self, entity: A::Entity) -> A::Entity {
        A::entity(self.current(A::id(entity))).unwrap_or(entity)
    }

    fn are_needed_by(&self, value: ValueRef<'_>) -> bool {
        let is_old =
            |found: &_| matches!(found, (_, Reference::Entity(id)) if self.0.contains_key(id));
        value.type_info().holds_entities() && value.references().iter().any(is_old)
    }

    /// A copy of the value that refers to entities by today's ids.
    pub fn update(&self, value: &OwnedValue) -> Result<OwnedValue, Error> {
        let mut value = value.clone();
        if self.are_needed_by(value.view()) {
            value.view_mut().remap_entities(|id| Some(self.current(id)))?;
        }
        Ok(value)
    }
}

/// Where an entity is among its parent's children; `None` for a root.
pub(super) type Place<E> = Option<(E, usize)>;

pub(super) fn place_of<A: Adapter>(
    factory: &ComponentFactory<A>,
    world: &A::World,
    entity: A::Entity,
) -> Place<A::Entity> {
    let parent = A::parent(world, entity)?;
    Some((parent, factory.children(world, parent).iter().position(|&child| child == entity)?))
}

pub(super) fn move_to<A: Adapter>(
    factory: &ComponentFactory<A>,
    world: &mut A::World,
    entity: A::Entity,
    place: Place<A::Entity>,
) -> Result<(), Error> {
    factory.set_parent(world, entity, place.map(|place| place.0))?;
    // It is the last child by now.
    if let Some((parent, index)) = place.filter(|(_, index)| *index != usize::MAX) {
        let mut children = factory.children(world, parent);
        children.retain(|&child| child != entity);
        children.insert(index.min(children.len()), entity);
        factory.arrange(world, parent, &children);
    }
    Ok(())
}

struct Member<E> {
    entity: E,
    /// The parent's place in the snapshot.
    parent: Option<usize>,
    annex: Option<Annex>,
    disabled: bool,
    components: Vec<OwnedValue>,
}

/// An entity and its descendants, each parent before its children.
pub(super) struct Snapshot<E> {
    place: Place<E>,
    members: Vec<Member<E>>,
}

impl<E: Copy + Eq + std::hash::Hash + std::fmt::Debug> Snapshot<E> {
    /// With `careful`, a component that could not come back is an error.
    pub fn of<A: Adapter<Entity = E>>(
        factory: &ComponentFactory<A>,
        world: &A::World,
        root: E,
        careful: bool,
    ) -> Result<Self, Error> {
        let (entities, mut members) = (factory.subtree(world, root), Vec::new());
        let places: HashMap<E, usize> = entities.iter().copied().zip(0..).collect();
        for entity in entities {
            if careful && let Some(&id) = factory.unregistered(world, entity).first() {
                let name =
                    A::type_name(world, id).map_or_else(String::new, |name| format!(" (`{name}`)"));
                let message = format!(
                    "entity {entity:?} has a component that is not registered{name}, which undo could not \
                     bring back; register it, or use `History::dropping_unregistered`"
                );
                return Err(Error::new(ErrorKind::Unregistered, message));
            }
            let copy = |info| Ok(factory.get(world, entity, info)?.view().to_owned_value());
            let components = factory.components(world, entity)?.into_iter().map(copy);
            members.push(Member {
                entity,
                parent: A::parent(world, entity)
                    .and_then(|parent| places.get(&parent).copied().filter(|_| entity != root)),
                annex: Annex::read::<A, _>(world, entity, Annex::clone),
                disabled: A::is_disabled(world, entity),
                components: components.collect::<Result<_, Error>>()?,
            });
        }
        Ok(Self { place: place_of(factory, world, root), members })
    }

    /// The ids that the entities had.
    pub fn ids<A: Adapter<Entity = E>>(&self) -> Vec<EntityId> {
        self.members.iter().map(|member| A::id(member.entity)).collect()
    }

    pub fn parent(&self) -> Option<E> {
        Some(self.place?.0)
    }

    /// The root's place among its siblings.
    pub fn index(&self) -> Option<usize> {
        Some(self.place?.1)
    }

    /// Fails if the entities cannot come back.
    pub fn check<A: Adapter<Entity = E>>(
        &self,
        factory: &ComponentFactory<A>,
        world: &A::World,
    ) -> Result<(), Error> {
        for component in self.members.iter().flat_map(|member| &member.components) {
            let info = component.type_info();
            if info.is_resource() && factory.resource_holder(world, info)?.is_some() {
                let message = format!("the world has another `{}` now", info.name());
                return Err(Error::new(ErrorKind::AlreadyPresent, message));
            }
        }
        Ok(())
    }

    /// Spawns the entities again. If the parent has gone meanwhile, the root stays a root.
    pub fn restore<A: Adapter<Entity = E>>(
        &self,
        factory: &ComponentFactory<A>,
        world: &mut A::World,
        successors: &mut Successors,
    ) -> Result<E, Error> {
        let entities: Vec<E> = self.members.iter().map(|_| factory.spawn_empty(world)).collect();
        for (member, &entity) in self.members.iter().zip(&entities) {
            successors.0.insert(A::id(member.entity), A::id(entity));
            // The annex goes first: `insert` then replaces each disabled component where it is parked.
            if let Some(annex) = &member.annex {
                Annex::change::<A>(world, entity, |new| new.clone_from(annex));
            }
            for component in &member.components {
                factory.insert_alone(world, entity, component.clone())?;
            }
            A::set_parent(world, entity, member.parent.map(|parent| entities[parent]));
            A::set_disabled(world, entity, member.disabled);
        }
        let place = self.place.map(|(parent, index)| (successors.entity::<A>(parent), index));
        if let Some((parent, _)) = place.filter(|place| A::contains(world, place.0)) {
            // Linked first, so that a marker that came from the parent is not taken for its own.
            A::set_parent(world, entities[0], Some(parent));
            move_to(factory, world, entities[0], place)?;
        }

        Ok(entities[0])
    }
}
