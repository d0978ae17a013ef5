//! [`History`]: undo and redo.

use super::{
    Edit,
    reversal::{Context, Reversal},
};
use muster_core::{
    Adapter, Annex, ComponentFactory, Error, ErrorKind, OwnedValue, TypeInfo, Value, ValueMut,
};
use muster_data::{__private::OverrideSnapshot, Prefab};
use std::{collections::VecDeque, fmt};

struct UndoStep<E> {
    /// No other step of the history has had it.
    id: u64,
    label: String,
    /// They run from the last to the first.
    reversals: Vec<Reversal<E>>,
    /// The [`History::state`] before the step and after it.
    states: [u64; 2],
    /// The entities of pools that it is about, each with the use that they were in.
    turns: Vec<(E, u64)>,
}

/// What an [`Edit`] gave.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Applied<E> {
    /// The entity that was spawned, or else the one that was edited.
    pub entity: E,
    /// What a called method returned.
    pub returned: Option<Value>,
}

/// Applies [`Edit`]s to one world, and takes them back.
///
/// The game may go on running: undo puts back only what the edit changed. An entity that comes back
/// has a new id. References in reflected fields follow it; for one that you hold, ask
/// [`current`](Self::current).
///
/// ```
/// # use muster::{Edit, History, Hecs, hecs::World};
/// # use muster_components::*;
/// let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
/// let (entity, mut history) = (world.spawn((Transform::default(),)), History::new(&factory));
/// history.apply(&mut world, Edit::set(entity, "Transform", "position.x", 4.0))?;
/// assert_eq!(history.next_undo(), Some("set Transform.position.x"));
/// history.undo(&mut world)?;
/// assert_eq!(world.get::<&Transform>(entity)?.position.x, 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct History<A: Adapter> {
    context: Context<A>,
    done: VecDeque<UndoStep<A::Entity>>,
    undone: Vec<UndoStep<A::Entity>>,
    most_steps: usize,
    /// Whether [`amend`](Self::amend) may join the last step.
    open: bool,
    state: u64,
    states_used: u64,
}

impl<A: Adapter> History<A> {
    /// An empty history that keeps the last 1,000 steps.
    pub fn new(factory: &ComponentFactory<A>) -> Self {
        Self {
            context: Context {
                factory: factory.clone(),
                successors: Default::default(),
                dangling: None,
                careful: true,
            },
            done: VecDeque::new(),
            undone: Vec::new(),
            most_steps: 1000,
            open: false,
            state: 0,
            states_used: 0,
        }
    }

    /// Keeps this many steps.
    #[must_use]
    pub fn most_steps(self, most_steps: usize) -> Self {
        Self { most_steps, ..self }
    }

    /// Despawns and duplicates entities that have components which are not registered, although
    /// undo and the copy lack those. Without this, that is an error.
    #[must_use]
    pub fn dropping_unregistered(mut self) -> Self {
        self.context.careful = false;
        self
    }

    /// The factory that this was made with.
    pub fn factory(&self) -> &ComponentFactory<A> {
        &self.context.factory
    }

    /// Applies an edit as a new step. One that is refused, or that changes nothing, makes no step.
    pub fn apply(
        &mut self,
        world: &mut A::World,
        edit: Edit<A::Entity>,
    ) -> Result<Applied<A::Entity>, Error> {
        self.open = false;
        self.amend(world, edit)
    }

    /// Applies an edit as part of the step that the last [`apply`](Self::apply) began: the rest of a
    /// drag, or of a change to several entities. After an undo or a redo it begins a new step.
    pub fn amend(
        &mut self,
        world: &mut A::World,
        edit: Edit<A::Entity>,
    ) -> Result<Applied<A::Entity>, Error> {
        self.context.dangling = None;
        let (applied, reversals) = self.perform(world, &edit)?;
        self.record(world, reversals, || edit.to_string());
        Ok(applied)
    }

    /// Makes one step of all the edits that `work` asks for; or with `joins` a part of the last step, as
    /// [`amend`](Self::amend) does. If `work` fails, they are taken back.
    #[doc(hidden)]
    pub fn together<R, E>(
        &mut self,
        world: &mut A::World,
        label: &str,
        joins: bool,
        work: impl FnOnce(&mut A::World, Apply<'_, A>) -> Result<R, E>,
    ) -> Result<R, E> {
        self.context.dangling = None;
        let mut reversals = Vec::new();
        let outcome = A::assemble(world, |world| {
            let outcome = work(world, &mut |world, edit| {
                let (applied, more) = self.perform(world, &edit)?;
                reversals.extend(more);
                Ok(applied)
            });
            if outcome.is_err() {
                reversals.drain(..).rev().for_each(|back| _ = self.context.run(world, &back));
            }
            outcome
        });
        self.open &= joins;
        self.record(world, reversals, || label.into());
        outcome
    }

    fn record(
        &mut self,
        world: &A::World,
        reversals: Vec<Reversal<A::Entity>>,
        label: impl FnOnce() -> String,
    ) {
        if reversals.is_empty() {
            return;
        }
        self.undone.clear();
        self.states_used += 1;
        let states = [std::mem::replace(&mut self.state, self.states_used), self.state];
        let turns = turns::<A>(world, &reversals);
        match self.done.back_mut().filter(|_| self.open) {
            Some(step) => {
                step.turns.extend(turns);
                step.turns.dedup();
                reversals.into_iter().for_each(|next| step.join(next, self.state));
            }
            None => self.done.push_back(UndoStep {
                id: self.state,
                label: label(),
                reversals,
                states,
                turns,
            }),
        }
        self.done.drain(..self.done.len().saturating_sub(self.most_steps));
        self.open = true;
    }

    /// Takes back the last step; `false` if there is none. If the game has made that impossible, as
    /// by despawning the entity or releasing it to its pool, the world stays as it is, and the step is
    /// dropped with the error.
    pub fn undo(&mut self, world: &mut A::World) -> Result<bool, Error> {
        let Some(step) = self.done.pop_back() else { return Ok(false) };
        let step = self.reverse(world, step)?;
        self.undone.push(step);
        Ok(true)
    }

    /// Makes the last undone step again. Otherwise it is as [`undo`](Self::undo).
    pub fn redo(&mut self, world: &mut A::World) -> Result<bool, Error> {
        let Some(step) = self.undone.pop() else { return Ok(false) };
        let step = self.reverse(world, step)?;
        self.done.push_back(step);
        Ok(true)
    }

    /// What [`undo`](Self::undo) would take back, such as `set Transform.position`.
    pub fn next_undo(&self) -> Option<&str> {
        Some(&self.done.back()?.label)
    }

    /// What [`redo`](Self::redo) would make again.
    pub fn next_redo(&self) -> Option<&str> {
        Some(&self.undone.last()?.label)
    }

    /// A number for the step that undo would take back, or that redo would make.
    #[doc(hidden)]
    pub fn next_step_id(&self, is_redo: bool) -> Option<u64> {
        Some(if is_redo { self.undone.last() } else { self.done.back() }?.id)
    }

    /// A number that each edit changes, and that undo and redo bring back. Keep it when you save:
    /// while it is the same, there is nothing unsaved.
    pub fn state(&self) -> u64 {
        self.state
    }

    /// The entity itself, or the one that stands for it since undo or redo spawned it again.
    pub fn current(&self, entity: A::Entity) -> A::Entity {
        self.context.successors.entity::<A>(entity)
    }

    fn reverse(
        &mut self,
        world: &mut A::World,
        step: UndoStep<A::Entity>,
    ) -> Result<UndoStep<A::Entity>, Error> {
        let (mut reversals, [to, from]) = (Vec::new(), step.states);
        self.open = false;
        if let Some((entity, _)) = step
            .turns
            .iter()
            .find(|&&(entity, then)| turn::<A>(world, self.current(entity)) != then)
        {
            let message =
                format!("entity {entity:?} has been back in its pool since `{}`", step.label);
            return Err(Error::new(ErrorKind::StaleLease, message));
        }
        for reversal in step.reversals.iter().rev() {
            match self.context.run(world, reversal) {
                Ok(opposite) => reversals.push(opposite),
                Err(error) => {
                    reversals.iter().rev().for_each(|back| _ = self.context.run(world, back));
                    return Err(error);
                }
            }
        }
        // After a dropped step, the world is in none of the states that it had before.
        self.states_used += 1;
        self.state = if self.state == from { to } else { self.states_used };
        let turns = turns::<A>(world, &reversals);
        Ok(UndoStep { id: step.id, label: step.label, reversals, states: [from, to], turns })
    }

    fn perform(&mut self, world: &mut A::World, edit: &Edit<A::Entity>) -> Performed<A> {
        let factory = self.context.factory.clone();
        let info = |name: &String| factory.find(name.into()).map(|found| found.0);
        let (entity, reversal) = match edit {
            Edit::Set { entity, component, path, value } => {
                let set =
                    |mut component: ValueMut<'_>| component.set_value(path, value).map(|()| None);
                return self.change(world, *entity, component, Some((path, value)), set);
            }
            Edit::Call { entity, component, method, args } => {
                let call = |mut component: ValueMut<'_>| component.call(method, args).map(Some);
                return self.change(world, *entity, component, None, call);
            }
            Edit::AddComponent { entity, component } => {
                return self.add(world, *entity, info(component)?, None);
            }
            Edit::AddComponentWith { entity, component, value } => {
                return self.add(world, *entity, info(component)?, Some(value));
            }
            &Edit::RemoveComponent { entity, ref component } => {
                let enabled = factory.get(world, entity, component)?.is_enabled();
                let value = factory.remove(world, entity, component)?;
                let pinned = OverrideSnapshot::of::<A>(world, entity, value.type_info(), true);
                OverrideSnapshot::forget::<A>(world, entity, value.type_info());
                (entity, Reversal::Insert { entity, value, enabled, pinned })
            }
            &Edit::SetEnabled { entity, ref component, enabled } => {
                let info = component.as_ref().map(info).transpose()?;
                (entity, self.context.run(world, &Reversal::Enable { entity, info, enabled })?)
            }
            Edit::Spawn { archetype, parent } => {
                let entity = match archetype {
                    Some(archetype) => Prefab::new(&factory, archetype.clone())?.spawn(world)?,
                    None => factory.spawn_empty(world),
                };
                let placed = factory.set_parent(world, entity, *parent);
                placed.inspect_err(|_| _ = factory.despawn(world, entity))?;
                (entity, Reversal::Despawn(entity))
            }
            &Edit::Duplicate { entity } => {
                let copy = match self.context.careful {
                    true => factory.clone_entity(world, entity)?,
                    false => factory.clone_registered(world, entity)?,
                };
                (copy, Reversal::Despawn(copy))
            }
            &Edit::Despawn { entity } => {
                (entity, self.context.run(world, &Reversal::Despawn(entity))?)
            }
            &Edit::SetName { entity, ref name } => {
                (entity, self.context.run(world, &Reversal::Name(entity, name.clone()))?)
            }
            &Edit::Reparent { entity, parent, index } => {
                let place = parent.map(|parent| (parent, index.unwrap_or(usize::MAX)));
                (entity, self.context.run(world, &Reversal::Move(entity, place))?)
            }
        };
        let changed = match (edit, &reversal) {
            (Edit::SetEnabled { enabled, .. }, Reversal::Enable { enabled: was, .. }) => {
                enabled != was
            }
            (Edit::SetName { name, .. }, Reversal::Name(_, was)) => name != was,
            (_, Reversal::Move(_, was)) => {
                *was != super::snapshot::place_of(&factory, world, entity)
            }
            _ => true,
        };
        Ok((Applied { entity, returned: None }, Vec::from_iter(changed.then_some(reversal))))
    }

    fn add(
        &self,
        world: &mut A::World,
        entity: A::Entity,
        asked: &'static TypeInfo,
        value: Option<&Value>,
    ) -> Performed<A> {
        let factory = &self.context.factory;
        let before = factory.components(world, entity)?;
        match value {
            Some(value) => factory.add_with(world, entity, asked, value)?,
            None => factory.add(world, entity, asked)?,
        }
        // Others that it requires come with it. They go last, and come back first.
        let mut added = factory.components(world, entity)?;
        added.retain(|info| !before.contains(info));
        added.sort_by_key(|&info| info == asked);
        let reversals = Vec::from_iter(added.into_iter().map(|info| {
            let pinned = OverrideSnapshot::of::<A>(world, entity, info, false);
            OverrideSnapshot::claim::<A>(world, entity, info);
            Reversal::Remove { entity, info, pinned }
        }));
        if let Some(value) = value {
            OverrideSnapshot::add(factory, world, (entity, asked), "", value)?;
        }
        Ok((Applied { entity, returned: None }, reversals))
    }

    /// Runs `change` on a component, and puts the component back if that fails.
    fn change(
        &mut self,
        world: &mut A::World,
        entity: A::Entity,
        component: &str,
        written: Option<(&str, &Value)>,
        change: impl Fn(ValueMut<'_>) -> Result<Option<Value>, Error>,
    ) -> Performed<A> {
        let factory = &self.context.factory;
        let info = factory.find(component.into())?.0;
        let (to, mut live) =
            (self.context.copy(world, entity, info)?, factory.get_mut(world, entity, info)?);
        let returned = live.in_place(|mut live| {
            change(live.reborrow()).inspect_err(|_| _ = live.copy_from(to.view()))
        })?;
        let (after, applied): (OwnedValue, _) =
            (live.view().to_owned_value(), Applied { entity, returned });
        let Some(changes) = to.view().diff(after.view())? else { return Ok((applied, Vec::new())) };
        let (pinned, (path, value)) = (
            OverrideSnapshot::of::<A>(world, entity, info, true),
            written.unwrap_or(("", changes.value())),
        );
        OverrideSnapshot::add(factory, world, (entity, info), path, value)?;
        Ok((applied, vec![Reversal::Values { entity, from: written.map(|_| after), to, pinned }]))
    }
}

fn turn<A: Adapter>(world: &A::World, entity: A::Entity) -> u64 {
    Annex::read::<A, _>(world, entity, Annex::turn).unwrap_or(0)
}

fn turns<A: Adapter>(world: &A::World, reversals: &[Reversal<A::Entity>]) -> Vec<(A::Entity, u64)> {
    let entities = reversals.iter().flat_map(Reversal::entities).flatten();
    entities
        .map(|entity| (entity, turn::<A>(world, entity)))
        .filter(|(_, turn)| *turn > 0)
        .collect()
}

/// Applies one of the edits of a step.
pub type Apply<'a, A> = &'a mut dyn FnMut(
    &mut <A as Adapter>::World,
    Edit<<A as Adapter>::Entity>,
) -> Result<Applied<<A as Adapter>::Entity>, Error>;

type Performed<A> =
    Result<(Applied<<A as Adapter>::Entity>, Vec<Reversal<<A as Adapter>::Entity>>), Error>;

impl<E: PartialEq> UndoStep<E> {
    /// A drag sets one component hundreds of times, and needs only its first and last value.
    fn join(&mut self, next: Reversal<E>, state: u64) {
        self.states[1] = state;
        match (self.reversals.last_mut(), next) {
            (
                Some(Reversal::Values { entity: same, from: Some(last), .. }),
                Reversal::Values { entity, from: Some(from), to, .. },
            ) if *same == entity && *last == to => *last = from,
            (_, next) => self.reversals.push(next),
        }
    }
}

impl<A: Adapter> fmt::Debug for History<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "History({} done, {} undone)", self.done.len(), self.undone.len())
    }
}
