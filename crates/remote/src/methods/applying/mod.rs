//! Carrying out [`Change`]s as one step of the history: all of them, or none.

mod label;
mod making;
mod values;

use super::{Methods, Outcome, alive, id_of, within_limit};
use crate::{
    change::Change,
    json::Json,
    rpc::{RpcError, code},
    spelling::{Id, path::Style},
};
use foldhash::HashMap;
use muster_core::{Adapter, EntityId, Error, TypeInfo};
use muster_data::{Library, Limit};
use muster_runtime::{Applied, Edit, History};

/// How changes are to be made.
pub struct Step<'a> {
    /// What undo calls it. By default that is after its first edit.
    pub label: Option<String>,
    /// It joins the step before, if that had the same.
    pub gesture: Option<u64>,
    pub paths: Style,
    pub archetypes: Option<&'a Library>,
}

/// What changes have given.
#[derive(Default)]
pub struct Done {
    /// The roots of what was spawned.
    pub spawned: Vec<Id>,
    /// The entity behind each number that the request has chosen.
    pub aliases: HashMap<EntityId, EntityId>,
    /// What each method has returned.
    pub returned: Vec<Json>,
    pub touched: Vec<Id>,
    pub has_changed: bool,
}

type Apply<'a, A> = &'a mut dyn FnMut(
    &mut <A as Adapter>::World,
    Edit<<A as Adapter>::Entity>,
) -> Result<Applied<<A as Adapter>::Entity>, Error>;

struct Run<'a, A: Adapter> {
    methods: &'a Methods<A>,
    step: &'a Step<'a>,
    done: Done,
    /// How many entities it has made.
    created: usize,
    /// The entities that are left with nothing, as their resource is gone.
    emptied: Vec<A::Entity>,
}

impl<A: Adapter> Methods<A> {
    /// If the changes `are_independent`, each is tried on a copy before the first is made. A refusal then costs the game
    /// nothing that undoing could not hide, such as an observer's call or a change tick.
    pub(super) fn apply(
        &mut self,
        world: &mut A::World,
        step: &Step<'_>,
        changes: &[Change],
        are_independent: bool,
    ) -> Outcome<Done> {
        let mut trial = Run::new(self, step);
        for change in within_limit(changes)?.iter().filter(|_| are_independent && changes.len() > 1)
        {
            trial.rehearse(world, change)?;
        }
        let label = step
            .label
            .clone()
            .or_else(|| changes.first().map(|first| trial.label(world, first)))
            .unwrap_or_default();
        let label = label + &trial.lost_by_undo(world, changes);
        let mut history = std::mem::replace(&mut self.history, History::new(&self.factory));
        let (before, joins) =
            (history.state(), step.gesture.is_some() && step.gesture == self.gesture);
        let mut run = Run::new(self, step);
        let outcome = history.together(world, &label, joins, |world, apply| {
            // An entity that comes back has another number, so nothing that can fail may follow a despawn.
            let (despawns, others): (Vec<_>, Vec<_>) =
                changes.iter().partition(|change| matches!(change, Change::Despawn { .. }));
            others.into_iter().try_for_each(|change| run.make(world, apply, change))?;
            let doomed =
                despawns.into_iter().filter_map(|change| Some(run.entity(world, subject(change)?)));
            let doomed = doomed.collect::<Outcome<Vec<_>>>()?;
            let is_empty = |&entity: &A::Entity| {
                self.factory.components(world, entity).is_ok_and(|all| all.is_empty())
            };
            for entity in [doomed, run.emptied.iter().copied().filter(is_empty).collect()].concat()
            {
                if A::contains(world, entity) {
                    apply(world, Edit::Despawn { entity })?;
                }
            }
            Ok::<_, RpcError>(())
        });
        let done = Done { has_changed: history.state() != before, ..run.done };
        self.gesture = step.gesture.filter(|_| joins || done.has_changed);
        self.history = history;
        outcome.map(|()| done)
    }
}

/// The entity that a change is about.
fn subject(change: &Change) -> Option<Id> {
    match change {
        Change::Spawn { .. } => None,
        Change::Despawn { entity }
        | Change::Duplicate { entity }
        | Change::Reparent { entity, .. }
        | Change::Enable { entity, .. }
        | Change::Name { entity, .. } => Some(*entity),
        Change::Insert { entity, .. }
        | Change::Set { entity, .. }
        | Change::Remove { entity, .. }
        | Change::Call { entity, .. } => *entity,
    }
}

impl<'a, A: Adapter> Run<'a, A> {
    fn new(methods: &'a Methods<A>, step: &'a Step<'a>) -> Self {
        Self { methods, step, done: Done::default(), created: 0, emptied: Vec::new() }
    }

    fn entity(&self, world: &A::World, id: Id) -> Outcome<A::Entity> {
        alive::<A>(world, Id(self.done.aliases.get(&id.0).copied().unwrap_or(id.0)))
    }

    /// A component or a resource, and the entity that has it.
    fn holder(
        &self,
        world: &A::World,
        entity: Option<Id>,
        component: &str,
    ) -> Outcome<(A::Entity, &'static TypeInfo)> {
        let entity = entity.map(|id| self.entity(world, id)).transpose()?;
        let info = self.methods.own(component, entity.is_none())?;
        match entity {
            Some(entity) if self.methods.factory.has(world, entity, info)? => Ok((entity, info)),
            // Bevy has this code for a write, and the one for an absent component only for a read.
            Some(entity) => Err(RpcError::new(
                code::COMPONENT,
                format!("entity {} has no `{}`", id_of::<A>(entity), info.name()),
            )),
            None => Ok((self.methods.holder(world, info)?, info)),
        }
    }

    /// Refuses what can be seen to fail without changing anything.
    fn rehearse(&mut self, world: &A::World, change: &Change) -> Outcome<()> {
        let factory = &self.methods.factory;
        match change {
            Change::Spawn { parent, .. } => {
                _ = parent.map(|id| self.entity(world, id)).transpose()?
            }
            Change::Insert { entity: Some(id), component, value, text } => {
                let entity = (*id != Id::NOBODY).then(|| self.entity(world, *id)).transpose()?;
                let info = self.methods.own(component, false)?;
                match entity.filter(|&entity| factory.has(world, entity, info) == Ok(true)) {
                    Some(entity) => {
                        _ = self.replacing(world, (entity, info), value, text.as_deref())?
                    }
                    None => {
                        let value = self.new_value(info, value, text.as_deref())?;
                        entity
                            .map(|entity| self.refuse_protected(world, Some(entity), info, &value))
                            .transpose()?;
                    }
                }
            }
            Change::Reparent { entity, parent: Some(parent), .. } => {
                let parent = self.entity(world, *parent)?;
                if *entity != Id::NOBODY {
                    self.refuse_cycle(world, self.entity(world, *entity)?, parent)?;
                }
            }
            _ => {
                _ = subject(change)
                    .filter(|id| *id != Id::NOBODY)
                    .map(|id| self.entity(world, id))
                    .transpose()?
            }
        }
        Ok(())
    }

    fn refuse_cycle(&self, world: &A::World, child: A::Entity, parent: A::Entity) -> Outcome<()> {
        // An ECS may let a game close a cycle, so the way up may have no end.
        let mut ancestry = std::iter::successors(Some(parent), |&one| A::parent(world, one))
            .take(Limit::Entities.get());
        match ancestry.any(|ancestor| ancestor == child) {
            true => Err(RpcError::new(
                code::OWN_PARENT,
                format!("entity {} would be its own ancestor", id_of::<A>(child)),
            )),
            false => Ok(()),
        }
    }
}
