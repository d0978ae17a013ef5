//! [`Prefab`]: an archetype compiled for one adapter, ready to spawn.

use super::{
    implied::{self, Implied, implied_by},
    instance::Instance,
    notes::OverrideSnapshot,
    overrides::Overrides,
};
use crate::refusal::instantiate_checked;

use muster_core::__private::Sites;
use muster_core::{
    __private::Part, Adapter, Annex, ComponentFactory, EntityId, Error, ErrorKind, OwnedValue,
    Source, TypeInfo, Value, ValueRef,
};
use muster_model::{Archetype, ArchetypeEntity};

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

struct Member<A: Adapter> {
    /// A reference in these is the place of a member, until a spawn remaps it.
    components: Vec<(A::Storage, OwnedValue)>,
    /// The components that hold such references, and where.
    linked: Vec<(&'static TypeInfo, Sites)>,
    annex: Annex,
    template: A::Template,
    /// What the ECS adds to the components, which takes a world to find out.
    implied: OnceLock<Vec<&'static TypeInfo>>,
}

fn parts<'a, A: Adapter>(
    components: &'a [(A::Storage, OwnedValue)],
    annex: &'a Annex,
) -> Vec<Part<'a, A>> {
    let values =
        components.iter().map(|(storage, value)| (*storage, Source::cloning(value.view())));
    values.chain([(A::annex(), Source::cloning_annex(annex))]).collect()
}

/// An archetype as typed components. Spawning one parses nothing and hashes no name. Clones share
/// everything.
///
/// ```
/// # use muster::{Library, Overrides, Prefab, Hecs, hecs::World};
/// # use muster_components::*;
/// let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
/// let text = r#"Archetype(components: { "HealthComponent": (max_health: 80.0) })"#;
/// let library = Library::from_texts([("Orc.ron", text)], factory.registry().schema());
/// let orc = Prefab::new(&factory, library.get("Orc")?)?;
/// orc.spawn_batch(&mut world, 100)?;
/// let chief = orc.spawn_with(&mut world, &Overrides::new().set("HealthComponent.max_health", 250.0))?;
/// assert_eq!((world.len(), world.get::<&HealthComponent>(chief)?.max_health), (101, 250.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Prefab<A: Adapter> {
    factory: ComponentFactory<A>,
    pub(super) archetype: Arc<Archetype>,
    members: Arc<[Member<A>]>,
}

impl<A: Adapter> Prefab<A> {
    /// Compiles an archetype. It fails if that is abstract, if the factory lacks one of its components, or if the engine's
    /// own code refuses a value.
    pub fn new(
        factory: &ComponentFactory<A>,
        archetype: impl Into<Arc<Archetype>>,
    ) -> Result<Self, Error> {
        let archetype: Arc<Archetype> = archetype.into();
        if let Some(why) = archetype.why_not_spawnable() {
            return Err(Error::new(ErrorKind::Refused, why));
        }
        let member = |(index, entity): (usize, &ArchetypeEntity)| {
            let component = |(name, value): &(String, Value)| {
                let (info, storage) = factory.find(name.into())?;
                Ok((*storage, instantiate_checked(info, value)?))
            };
            let components: Vec<_> =
                entity.components.iter().map(component).collect::<Result<_, Error>>()?;
            let linked = components
                .iter()
                .filter_map(|(_, value)| Some((value.type_info(), Sites::of(value.view())?)))
                .collect();
            let mut annex = Annex::default();
            annex.share_note(Arc::new(Instance { archetype: Arc::clone(&archetype), index }));
            let template = A::template(&mut parts::<A>(&components, &annex));
            Ok(Member { components, linked, annex, template, implied: OnceLock::new() })
        };
        let members =
            archetype.entities().iter().enumerate().map(member).collect::<Result<_, Error>>()?;
        Ok(Self { factory: factory.clone(), archetype, members })
    }

    /// The archetype that this was compiled from.
    pub fn archetype(&self) -> &Archetype {
        &self.archetype
    }

    /// The factory that this was compiled with.
    pub fn factory(&self) -> &ComponentFactory<A> {
        &self.factory
    }

    /// Spawns the root with all its descendants, and returns the root. It can fail only if a
    /// property's setter refuses a reference to one of them, and then nothing is left behind.
    #[inline]
    pub fn spawn(&self, world: &mut A::World) -> Result<A::Entity, Error> {
        let [only] = &*self.members else {
            return self.spawn_all(world).map(|entities| entities[0]);
        };
        let entity = match only.linked.is_empty() {
            true => A::spawn_template(world, &only.template),
            false => A::assemble(world, |world| {
                let entities = [A::spawn_template(world, &only.template)];
                let linked = self.link(world, &entities);
                self.keep_if(linked, world, &entities).map(|()| entities[0])
            })?,
        };
        self.note_implied(world, only, &[entity]);
        Ok(entity)
    }

    /// The same, returning all the entities in the order of [`Archetype::entities`].
    pub fn spawn_all(&self, world: &mut A::World) -> Result<Vec<A::Entity>, Error> {
        let entities = A::assemble(world, |world| self.put_together(world, None))?;
        self.members
            .iter()
            .zip(&entities)
            .for_each(|(member, &entity)| self.note_implied(world, member, &[entity]));
        Ok(entities)
    }

    /// With a `root`, that entity is the first, and the rest are spawned.
    fn put_together(
        &self,
        world: &mut A::World,
        root: Option<A::Entity>,
    ) -> Result<Vec<A::Entity>, Error> {
        let mut entities = Vec::with_capacity(self.members.len());
        if let Some(entity) = root {
            let member = &self.members[0];
            let name = Annex::read::<A, _>(world, entity, |annex| annex.name().map(String::from))
                .flatten();
            A::fill(world, &mut parts::<A>(&member.components, &member.annex), &[entity]);
            Annex::change::<A>(world, entity, |annex| annex.set_name(name));
            entities.push(entity);
        }
        let rest = self.members[entities.len()..].iter();
        entities.extend(rest.map(|member| A::spawn_template(world, &member.template)));
        let connected = self.connect(world, &entities);
        self.keep_if(connected, world, &entities[root.iter().len()..]).map(|()| entities)
    }

    #[inline]
    fn note_implied(&self, world: &mut A::World, member: &Member<A>, entities: &[A::Entity]) {
        if A::ADDS_COMPONENTS {
            let given = member.components.iter().map(|component| component.1.type_info());
            let types = member.implied.get_or_init(|| implied_by(&self.factory, world, given));
            entities.iter().for_each(|&entity| implied::note(&self.factory, world, entity, types));
        }
    }

    /// Spawns `count` instances, much faster than one at a time, and returns their roots.
    pub fn spawn_batch(&self, world: &mut A::World, count: usize) -> Result<Vec<A::Entity>, Error> {
        let mut spawned = A::assemble(world, |world| self.put_many_together(world, count))?;
        for (member, entities) in self.members.iter().zip(spawned.chunks(count.max(1))) {
            self.note_implied(world, member, entities);
        }
        spawned.truncate(count);
        Ok(spawned)
    }

    /// The entities of each member in turn.
    fn put_many_together(
        &self,
        world: &mut A::World,
        count: usize,
    ) -> Result<Vec<A::Entity>, Error> {
        let mut spawned = Vec::new();
        for member in &*self.members {
            A::spawn(
                world,
                &mut parts::<A>(&member.components, &member.annex),
                count,
                &mut spawned,
            );
        }
        if self.members.len() > 1 || !self.members[0].linked.is_empty() {
            let mut instance = Vec::new();
            let connected = (0..count).try_for_each(|first| {
                instance.clear();
                instance.extend(spawned[first..].iter().step_by(count));
                self.connect(world, &instance)
            });
            self.keep_if(connected, world, &spawned)?;
        }
        Ok(spawned)
    }

    /// Spawns with some values replaced. If one is refused, nothing is spawned.
    pub fn spawn_with(
        &self,
        world: &mut A::World,
        overrides: &Overrides,
    ) -> Result<A::Entity, Error> {
        self.spawn_on(world, None, overrides)
    }

    /// The same, with a living entity as the `root`. The components that this has already win over the prefab's. It
    /// is never despawned.
    #[doc(hidden)]
    pub fn spawn_on(
        &self,
        world: &mut A::World,
        root: Option<A::Entity>,
        overrides: &Overrides,
    ) -> Result<A::Entity, Error> {
        let changes = overrides.by_component(&self.factory, &self.archetype)?;
        // A rehearsal on copies, so that a bad override never reaches the world.
        let mut added = Vec::new();
        for change in &changes {
            let original =
                self.components(change.member).find(|value| value.type_info() == change.info);
            let first = original
                .map_or_else(|| change.new_component(), |value| Ok(value.to_owned_value()))?;
            let mut copy = first.clone();
            change.apply(copy.view_mut())?;
            copy.view().check_conditions()?;
            added.extend(original.is_none().then_some((change.member, first)));
        }

        let mut own = Vec::new();
        if let Some(root) = root {
            for info in self.factory.components(world, root)? {
                let value = self.factory.get(world, root, info)?.view().to_owned_value();
                own.extend(
                    (!implied::is_untouched_requirement::<A>(world, root, &value)).then_some(value),
                );
            }
        }

        let apply = |world: &mut A::World, entities: &[A::Entity]| {
            for (member, component) in added {
                self.factory.insert_alone(world, entities[member], component)?;
            }
            for change in &changes {
                let at @ (entity, info) = (entities[change.member], change.info);
                self.factory.add_required(world, entity, info)?;
                self.factory
                    .get_mut(world, entity, info)?
                    .in_place(|component| change.apply(component))?;
                for (path, value) in &change.values {
                    OverrideSnapshot::add_whole(&self.factory, world, at, path, value)?;
                }
            }
            own.iter()
                .try_for_each(|value| self.factory.insert_alone(world, entities[0], value.clone()))
        };
        let entities = A::assemble(world, |world| {
            let entities = self.put_together(world, root)?;
            let applied = apply(world, &entities);
            self.keep_if(applied, world, &entities[root.iter().len()..]).map(|()| entities)
        })?;
        for (member, &entity) in entities.iter().enumerate().filter(|_| A::ADDS_COMPONENTS) {
            let changed =
                changes.iter().filter(|change| change.member == member).map(|change| change.info);
            let kept = own.iter().filter(|_| member == 0).map(OwnedValue::type_info);
            let given = Vec::from_iter(
                self.components(member).map(|value| value.type_info()).chain(changed).chain(kept),
            );
            implied::note(
                &self.factory,
                world,
                entity,
                &implied_by(&self.factory, world, given.into_iter()),
            );
        }
        Ok(entities[0])
    }

    fn components(&self, member: usize) -> impl Iterator<Item = ValueRef<'_>> {
        self.members[member].components.iter().map(|component| component.1.view())
    }

    /// Puts the prefab's values back into an instance that still has its components. Without heap
    /// fields this allocates nothing.
    #[doc(hidden)]
    pub fn reset(&self, world: &mut A::World, entities: &[A::Entity]) -> Result<(), Error> {
        for (member, &entity) in entities.iter().enumerate() {
            Annex::change::<A>(world, entity, |annex| {
                let implied = A::ADDS_COMPONENTS.then(|| annex.note::<Implied>()).flatten();
                annex.copy_notes(&self.members[member].annex);
                implied.into_iter().for_each(|implied| annex.set_note(implied));
            });
            self.components(member).try_for_each(|value| {
                self.factory.get_mut(world, entity, value.type_info())?.copy_from(value)
            })?;
        }
        self.link(world, entities)
    }

    fn connect(&self, world: &mut A::World, entities: &[A::Entity]) -> Result<(), Error> {
        for (&entity, planned) in entities.iter().zip(self.archetype.entities()).skip(1) {
            A::set_parent(world, entity, planned.parent.map(|parent| entities[parent]));
        }
        self.link(world, entities)
    }

    fn link(&self, world: &mut A::World, entities: &[A::Entity]) -> Result<(), Error> {
        let live =
            |place: EntityId| entities.get(place.index() as usize).map(|&entity| A::id(entity));
        for (member, &entity) in self.members.iter().zip(entities) {
            member.linked.iter().try_for_each(|(info, sites)| {
                sites.remap(self.factory.get_mut(world, entity, *info)?, live)
            })?;
        }
        Ok(())
    }

    fn keep_if(
        &self,
        outcome: Result<(), Error>,
        world: &mut A::World,
        entities: &[A::Entity],
    ) -> Result<(), Error> {
        // Some are gone already, with their parents.
        outcome.inspect_err(|_| {
            entities.iter().for_each(|&entity| _ = self.factory.despawn(world, entity))
        })
    }
}

impl<A: Adapter> Clone for Prefab<A> {
    fn clone(&self) -> Self {
        Self {
            factory: self.factory.clone(),
            archetype: Arc::clone(&self.archetype),
            members: Arc::clone(&self.members),
        }
    }
}

impl<A: Adapter> fmt::Debug for Prefab<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Prefab").field(&self.archetype.name()).finish()
    }
}
