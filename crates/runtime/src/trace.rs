//! [`References`]: who refers to what, in a whole world.

use foldhash::{HashMap, HashSet};
use muster_core::{Adapter, Annex, ComponentFactory, EntityId, Reference, TypeInfo};
use muster_data::__private::holds_unknown_resource;
use std::fmt;

/// One reference, and where it is held.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Held<E> {
    /// The entity that holds it.
    pub holder: E,
    /// The component that holds it.
    pub component: &'static TypeInfo,
    /// The path within the component, such as `squad[2]`.
    pub path: String,
    /// The entity or the asset path.
    pub target: Reference,
}

/// The references of a world at one moment: to entities, and to asset paths, at any depth.
///
/// It sees the reflected fields of registered components, disabled ones included. It cannot see
/// into a skipped field, an unregistered component, or data that a load kept as unknown.
pub struct References<A: Adapter> {
    /// By holder, then in registration and field order.
    all: Vec<Held<A::Entity>>,
    by_holder: HashMap<A::Entity, std::ops::Range<usize>>,
    by_target: HashMap<EntityId, Vec<usize>>,
    /// The entities that hold resources, and those of which tracing cannot tell whether they are in use.
    roots: Vec<A::Entity>,
}

impl<A: Adapter> References<A> {
    /// Traces every entity of the world.
    pub fn of(factory: &ComponentFactory<A>, world: &A::World) -> Self {
        let roots = factory.resources(world).into_iter().map(|(_, holder)| holder).collect();
        let mut traced = Self {
            all: Vec::new(),
            by_holder: HashMap::default(),
            by_target: HashMap::default(),
            roots,
        };
        for holder in sorted::<A>(factory.entities_with_resources(world)) {
            let first = traced.all.len();
            traced.all.extend(Self::held_by(factory, world, holder));
            traced.by_holder.insert(holder, first..traced.all.len());
            traced.roots.extend(
                (A::HAS_ENGINE_ENTITIES && is_untraceable(factory, world, holder))
                    .then_some(holder),
            );
        }
        for (index, held) in traced.all.iter().enumerate() {
            if let Reference::Entity(target) = held.target {
                traced.by_target.entry(target).or_default().push(index);
            }
        }
        traced
    }

    /// What one entity holds. This needs no trace of the whole world.
    pub fn held_by(
        factory: &ComponentFactory<A>,
        world: &A::World,
        holder: A::Entity,
    ) -> Vec<Held<A::Entity>> {
        let of_component = |component: &'static TypeInfo| {
            let found = factory
                .get(world, holder, component)
                .map(|value| value.view().references())
                .unwrap_or_default();
            found.into_iter().map(move |(path, target)| Held { holder, component, path, target })
        };
        factory
            .components(world, holder)
            .unwrap_or_default()
            .into_iter()
            .flat_map(of_component)
            .collect()
    }

    /// Every reference.
    pub fn all(&self) -> &[Held<A::Entity>] {
        &self.all
    }

    /// The references to an entity.
    pub fn to(&self, target: A::Entity) -> impl Iterator<Item = &Held<A::Entity>> {
        self.by_target.get(&A::id(target)).into_iter().flatten().map(|&index| &self.all[index])
    }

    /// The references to entities that were dead.
    pub fn dangling(&self) -> impl Iterator<Item = &Held<A::Entity>> {
        let is_dead =
            |id| !A::entity(id).is_some_and(|target| self.by_holder.contains_key(&target));
        self.all
            .iter()
            .filter(move |held| matches!(held.target, Reference::Entity(id) if is_dead(id)))
    }

    /// The entities that cannot be reached from `roots`, by references, children, parents or relationships.
    /// Resources, and instances that wait in a pool, count as roots. On Bevy, so does an entity that has only
    /// unregistered components, such as the window, or that has either side of an unregistered relationship.
    pub fn unreachable(
        &self,
        world: &A::World,
        roots: impl IntoIterator<Item = A::Entity>,
    ) -> Vec<A::Entity> {
        let mut everyone = sorted::<A>(A::entities(world));
        let idle = everyone.iter().copied().filter(|&entity| {
            Annex::read::<A, _>(world, entity, Annex::is_idle) == Some(true)
                || holds_unknown_resource::<A>(world, entity)
        });
        let (mut pending, mut reached): (Vec<_>, _) = (
            roots.into_iter().chain(idle).chain(self.roots.iter().copied()).collect(),
            HashSet::default(),
        );
        while let Some(entity) = pending.pop() {
            if !reached.insert(entity) {
                continue;
            }
            let held =
                self.by_holder.get(&entity).map_or(&[][..], |range| &self.all[range.clone()]);
            pending.extend(held.iter().filter_map(|held| {
                if let Reference::Entity(id) = held.target { A::entity(id) } else { None }
            }));
            pending.extend(A::parent(world, entity));
            let relates =
                |held: &&Held<A::Entity>| A::relationship(world, held.component.id()).is_some();
            pending.extend(self.to(entity).filter(relates).map(|held| held.holder));
            A::children(world, entity, &mut |child| pending.push(child));
        }
        everyone.retain(|entity| !reached.contains(entity));
        everyone
    }

    /// Traces the world, despawns what is [`unreachable`](Self::unreachable), and returns that.
    pub fn sweep(
        factory: &ComponentFactory<A>,
        world: &mut A::World,
        roots: impl IntoIterator<Item = A::Entity>,
    ) -> Vec<A::Entity> {
        let doomed = Self::of(factory, world).unreachable(world, roots);
        // A child is gone already if its parent came first.
        doomed.iter().for_each(|&entity| _ = factory.despawn(world, entity));
        doomed
    }
}

fn is_untraceable<A: Adapter>(
    factory: &ComponentFactory<A>,
    world: &A::World,
    entity: A::Entity,
) -> bool {
    let unregistered = factory.unregistered(world, entity);
    let is_engines = || {
        !A::has(&A::annex(), world, entity)
            && factory.components(world, entity).is_ok_and(|all| all.is_empty())
    };
    !unregistered.is_empty()
        && (is_engines() || unregistered.iter().any(|&id| A::relationship(world, id).is_some()))
}

fn sorted<A: Adapter>(mut entities: Vec<A::Entity>) -> Vec<A::Entity> {
    entities.sort_unstable_by_key(|&entity| A::id(entity));
    entities
}

impl<A: Adapter> fmt::Debug for References<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.all).finish()
    }
}
