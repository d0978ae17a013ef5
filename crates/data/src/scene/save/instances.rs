//! Which of the saved entities are instances, and the keys that say so in a level or a saved game.

use super::context::SaveContext;
use crate::archetype::instance::{Instance, placed_of};
use foldhash::HashSet;
use muster_core::{Adapter, Annex, EntityId};
use muster_model::{OptionalKeys, Placed, component_key, has_following_fields};
use std::sync::Arc;

/// All of it is by the entity's place in the save.
pub(super) struct Instances {
    /// The entities that are where their archetype put them, each with the place of its root. A child that was moved
    /// elsewhere, or a second copy of one, is a plain entity.
    members: Vec<Option<(Arc<Instance>, usize)>>,
    /// For a root: the entities of its instance, by their place in the archetype.
    families: Vec<Vec<Option<EntityId>>>,
    /// The entities whose archetype or child was not there at their load, and which go on naming it.
    unplaced: Vec<Option<Arc<OptionalKeys>>>,
    /// Whether the children are in another order than a load would give them by itself.
    ordered: Vec<bool>,
    /// By the component's place in the registry; empty for a level.
    has_following_fields: Vec<bool>,
    is_game: bool,
}

impl Instances {
    pub fn of<A: Adapter>(context: &SaveContext<'_, A>, is_game: bool) -> Self {
        let (count, registry) = (context.saved.order.len(), context.factory.registry());
        let components = registry.listed().iter().filter(|_| is_game);
        let mut this = Self {
            members: Vec::with_capacity(count),
            families: vec![Vec::new(); count],
            unplaced: vec![None; count],
            ordered: vec![false; count],
            has_following_fields: components
                .map(|info| has_following_fields(registry.schema(), info.field_type()))
                .collect(),
            is_game,
        };
        let (mut last_ranks, mut strays) = (vec![0; count], HashSet::default());
        for (place, &(entity, parent)) in context.saved.order.iter().enumerate() {
            let member = Instance::of::<A>(context.world, entity)
                .and_then(|instance| this.join(instance, place, parent));
            match &member {
                Some((instance, root)) => {
                    this.families[*root][instance.index] = Some(A::id(entity))
                }
                None => {
                    let placed =
                        Annex::read::<A, _>(context.world, entity, Annex::note::<Placed>).flatten();
                    let keys = placed.and_then(|placed| placed.unplaced.clone());
                    this.unplaced[place] = keys.filter(|keys| {
                        this.may_name(keys, parent)
                            && keys
                                .child
                                .as_ref()
                                .is_none_or(|name| strays.insert((parent, name.clone())))
                    });
                }
            }
            if let Some(parent) = parent.filter(|&parent| this.members[parent].is_some()) {
                let rank = member
                    .as_ref()
                    .map(|(instance, _)| instance.index)
                    .filter(|&index| index > 0)
                    .unwrap_or(usize::MAX);
                this.ordered[parent] |= rank < std::mem::replace(&mut last_ranks[parent], rank);
            }
            this.members.push(member);
        }
        this
    }

    fn join(
        &mut self,
        instance: Arc<Instance>,
        place: usize,
        parent: Option<usize>,
    ) -> Option<(Arc<Instance>, usize)> {
        if instance.index == 0 {
            self.families[place] = vec![None; instance.archetype.entities().len()];
            return Some((instance, place));
        }
        let (above, root) = self.members[parent?].as_ref()?;
        let fits = instance.is_child_of(above) && self.families[*root][instance.index].is_none();
        fits.then_some((instance, *root))
    }

    /// Whether an entity can go on naming what was not there. A level that does so with an archetype would not load.
    fn may_name(&self, keys: &OptionalKeys, parent: Option<usize>) -> bool {
        let Some(name) = &keys.child else { return self.is_game };
        match parent.map(|parent| (&self.members[parent], &self.unplaced[parent])) {
            Some((Some((above, _)), _)) => {
                let mut entities = above.archetype.entities().iter();
                !entities.any(|child| child.parent == Some(above.index) && child.name() == name)
            }
            Some((None, unplaced)) => unplaced.is_some(),
            None => false,
        }
    }

    /// An instance, with the entities of its family.
    pub fn member(&self, place: usize) -> Option<(&Instance, &[Option<EntityId>])> {
        self.members[place].as_ref().map(|(instance, root)| (&**instance, &*self.families[*root]))
    }

    pub fn archetype_name(&self, place: usize) -> Option<&str> {
        self.member(place)
            .filter(|(instance, _)| instance.index == 0)
            .map(|(instance, _)| instance.archetype.name())
    }

    pub fn child_name(&self, place: usize) -> Option<&str> {
        let (instance, _) = self.member(place).filter(|(instance, _)| instance.index > 0)?;
        Some(instance.archetype.entities()[instance.index].name())
    }

    pub fn is_placed(&self, place: usize) -> bool {
        self.members[place].is_some() || self.unplaced[place].is_some()
    }

    /// What the entity came from, and what it has lost of that.
    pub fn keys<A: Adapter>(&self, context: &SaveContext<'_, A>, place: usize) -> OptionalKeys {
        let (entity, mut keys) = (context.saved.order[place].0, OptionalKeys::default());
        if let Some((instance, family)) = self.member(place) {
            (keys.archetype, keys.child) = (
                self.archetype_name(place).map(String::from),
                self.child_name(place).map(String::from),
            );
            let planned = instance.archetype.entities();
            let gone = planned
                .iter()
                .zip(family)
                .filter(|(child, id)| child.parent == Some(instance.index) && id.is_none());
            keys.remove_children.extend(gone.map(|(child, _)| child.name().to_owned()));
            let inherited = planned[instance.index].components.iter().map(|(name, _)| name);
            keys.remove.extend(
                inherited
                    .filter(|name| context.factory.has(context.world, entity, *name) != Ok(true))
                    .cloned(),
            );
            keys.ordered = self.ordered[place];
        } else if let Some(loaded) = &self.unplaced[place] {
            (keys.archetype, keys.child, keys.ordered) =
                (loaded.archetype.clone(), loaded.child.clone(), loaded.ordered);
        } else {
            return keys;
        }
        if let Some(placed) =
            Annex::read::<A, _>(context.world, entity, Annex::note::<Placed>).flatten()
        {
            let lacks =
                |name: &&String| context.factory.has(context.world, entity, *name) != Ok(true);
            keys.disabled_components.extend(placed.disabled.iter().filter(lacks).cloned());
            keys.remove_children.extend(placed.remove_children.iter().cloned());
            keys.remove.extend(placed.remove.iter().cloned());
        }
        keys.remove.sort();
        keys.remove.dedup();
        OptionalKeys { state: self.is_game, ..keys }
    }

    /// The same for a saved game. The archetype gives the fields that follow it, so it also has the instance's
    /// overrides of those. `components` are the entity's, by their places in the registry.
    pub fn game_keys<A: Adapter>(
        &self,
        context: &SaveContext<'_, A>,
        place: usize,
        components: impl Iterator<Item = usize>,
    ) -> OptionalKeys {
        let (mut keys, registry) = (self.keys(context, place), context.factory.registry());
        for index in components.filter(|&index| keys.state && self.has_following_fields[index]) {
            let Some(placed) = placed_of::<A>(context.world, context.saved.order[place].0) else {
                break;
            };
            let (info, schema) = (registry.listed()[index], registry.schema());
            let given = placed
                .given(info.name())
                .and_then(|given| given.of_following_fields(schema, info.field_type()));
            let Some(mut given) = given else { continue };
            given.remap(&mut |entity| context.id_of(entity).map(EntityId::from_bits));
            keys.overrides.push((
                component_key(info.name(), info.version()),
                given.component_value(schema, index),
            ));
        }
        keys
    }
}
