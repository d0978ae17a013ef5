//! Which entities and resources a save has, and in what order.

use super::tables::Tables;
use crate::{
    archetype::instance::Instance,
    origin::Origin,
    unknown_data::{UnknownData, UnknownResource},
};
use foldhash::HashSet;
use muster_core::{Adapter, Annex, ComponentFactory, Error, ErrorKind, TypeInfo};
use muster_syntax::{Code, Reporter, Span};
use std::sync::Arc;

pub(super) struct Selection<A: Adapter> {
    /// Roots by their slot in the world, each followed by its descendants; with the place of the parent.
    pub order: Vec<(A::Entity, Option<usize>)>,
    /// The entities that have names, by their places.
    pub named: Vec<(usize, String)>,
    /// The files that have given any of them unknown data.
    pub with_unknown_data: Vec<Arc<Origin>>,
    pub resources: Vec<(&'static TypeInfo, A::Entity)>,
    /// The unknown data of resources, with the entity that holds it.
    pub unknown_resources: Vec<(Arc<UnknownResource>, A::Entity)>,
}

impl<A: Adapter> Selection<A> {
    /// With nothing `chosen` it is the whole world.
    pub fn new(
        factory: &ComponentFactory<A>,
        world: &A::World,
        tables: &Tables<'_, A>,
        chosen: Option<&[A::Entity]>,
        reporter: &mut Reporter,
    ) -> Result<Self, Error> {
        let mut this = Self {
            order: Vec::new(),
            named: Vec::new(),
            with_unknown_data: Vec::new(),
            resources: factory.resources(world),
            unknown_resources: Vec::new(),
        };
        let wanted = chosen.map(|chosen| chosen.iter().copied().collect::<HashSet<_>>());
        this.resources
            .retain(|(_, holder)| wanted.as_ref().is_none_or(|wanted| wanted.contains(holder)));
        let (roots, count) = roots(world, tables, wanted.as_ref())?;
        let unvisited =
            this.walk(factory, world, tables, (roots, count), wanted.as_ref(), reporter);
        if unvisited > 0 {
            return Err(cycle());
        }
        for &(_, holder) in &this.resources {
            let note = Annex::read::<A, _>(world, holder, Annex::note::<UnknownResource>).flatten();
            let is_new = this.unknown_resources.iter().all(|known| known.1 != holder);
            this.unknown_resources.extend(note.filter(|_| is_new).map(|note| (note, holder)));
        }
        for origin in Vec::from_iter(
            this.unknown_resources.iter().map(|(note, _)| Arc::clone(&note.0.origin)),
        ) {
            this.note_unknown_data(&origin);
        }
        this.report_second_holders(factory, world, tables, reporter);
        Ok(this)
    }

    /// Adds the roots and their descendants. Returns how many of the `count` entities that are wanted it did not meet.
    fn walk(
        &mut self,
        factory: &ComponentFactory<A>,
        world: &A::World,
        tables: &Tables<'_, A>,
        (roots, mut unvisited): (Vec<A::Entity>, usize),
        wanted: Option<&HashSet<A::Entity>>,
        reporter: &mut Reporter,
    ) -> usize {
        self.order.reserve(roots.len());
        let (mut roots, mut pending) = (roots.into_iter(), Vec::new());
        let is_wanted = |entity: &A::Entity| wanted.is_none_or(|wanted| wanted.contains(entity));
        while let Some((entity, parent)) = pending.pop().or_else(|| Some((roots.next()?, None))) {
            let is_holder = self.resources.iter().any(|held| held.1 == entity);
            if tables.is_alone(entity) && !is_holder {
                unvisited = unvisited.saturating_sub(1);
                self.order.push((entity, parent));
                continue;
            }
            let notes = |annex: &Annex| {
                (
                    annex.is_idle(),
                    annex.name().map(String::from),
                    annex.note::<UnknownData>(),
                    annex.note::<UnknownResource>(),
                )
            };
            let (is_idle, name, kept, resource) =
                Annex::read::<A, _>(world, entity, notes).unwrap_or_default();
            if is_idle {
                let covered = factory.subtree(world, entity);
                unvisited =
                    unvisited.saturating_sub(covered.iter().filter(|one| is_wanted(one)).count());
                let asked_for = (wanted.is_some() && is_wanted(&entity)).then_some(entity);
                for entity in
                    asked_for.into_iter().chain(Instance::strangers::<A>(world, entity, &covered))
                {
                    let message = format!(
                        "entity {entity:?} is not saved, as it or its parent waits in a pool"
                    );
                    reporter
                        .warning(Code::LostData, Span::default(), message)
                        .set_help("acquire the instance, or give the entity another parent");
                }
                continue;
            }
            unvisited = unvisited.saturating_sub(is_wanted(&entity).into());
            let first = pending.len();
            A::children(world, entity, &mut |child| pending.push((child, Some(self.order.len()))));
            pending[first..].reverse();
            let is_only_holder = (is_holder || resource.is_some())
                && (parent, pending.len(), &name) == (None, first, &None)
                && kept.is_none()
                && factory
                    .components(world, entity)
                    .is_ok_and(|all| all.iter().all(|info| info.is_resource()))
                && factory.unregistered(world, entity).is_empty();
            self.unknown_resources.extend(resource.map(|note| (note, entity)));
            if !is_only_holder {
                kept.iter().for_each(|kept| self.note_unknown_data(&kept.origin));
                self.named.extend(name.map(|name| (self.order.len(), name)));
                self.order.push((entity, parent));
            }
        }
        unvisited
    }

    fn note_unknown_data(&mut self, origin: &Arc<Origin>) {
        if !self.with_unknown_data.iter().any(|known| Arc::ptr_eq(known, origin)) {
            self.with_unknown_data.push(Arc::clone(origin));
        }
    }

    /// An ECS that has no resources lets a game spawn one twice.
    fn report_second_holders(
        &self,
        factory: &ComponentFactory<A>,
        world: &A::World,
        tables: &Tables<'_, A>,
        reporter: &mut Reporter,
    ) {
        for &info in factory.registry().resources() {
            let holders = tables.all.iter().filter(|table| table.types.contains(&info.id()));
            let mut holders = Vec::from_iter(holders.flat_map(|table| &table.entities).copied());
            if tables.all.is_empty() {
                let saved = self.order.iter().map(|(entity, _)| *entity);
                holders
                    .extend(saved.filter(|&entity| factory.has(world, entity, info) == Ok(true)));
            }
            if let Some(other) =
                holders.iter().find(|&&holder| !self.resources.contains(&(info, holder)))
            {
                let message = format!(
                    "the `{}` of entity {other:?} is not saved, as it is a resource, and not the one that this save has",
                    info.name()
                );
                reporter.warning(Code::LostData, Span::default(), message).set_help(
                    "keep each resource once, on an entity of its own; `insert_resource` does",
                );
            }
        }
    }
}

/// An ECS may let a game close a cycle of parents, which has no root to be saved from.
fn cycle() -> Error {
    Error::new(ErrorKind::Cycle, "some entities are their own ancestors, so they cannot be saved")
}

/// The entities that a save starts from, and how many are asked for in all.
fn roots<A: Adapter>(
    world: &A::World,
    tables: &Tables<'_, A>,
    chosen: Option<&HashSet<A::Entity>>,
) -> Result<(Vec<A::Entity>, usize), Error> {
    let Some(chosen) = chosen else {
        let mut roots = tables.entities();
        let count = roots.len();
        if !tables.all.iter().all(|table| table.plain) {
            roots.retain(|&entity| tables.is_alone(entity) || A::parent(world, entity).is_none());
        }
        return Ok((roots, count));
    };
    let (mut all, mut roots) = (Vec::from_iter(chosen.iter().copied()), Vec::new());
    all.sort_unstable_by_key(|&entity| A::id(entity));
    for entity in all {
        if !A::contains(world, entity) {
            let message = format!("entity {entity:?} is not alive, so it cannot be saved");
            return Err(Error::new(ErrorKind::NoSuchEntity, message));
        }
        let mut line = HashSet::from_iter([entity]);
        let mut ancestors =
            std::iter::successors(A::parent(world, entity), |&above| A::parent(world, above));
        match ancestors.find(|&above| !line.insert(above) || chosen.contains(&above)) {
            None => roots.push(entity),
            Some(above) if above == entity || !chosen.contains(&above) => return Err(cycle()),
            Some(_) => {}
        }
    }
    Ok((roots, chosen.len()))
}
