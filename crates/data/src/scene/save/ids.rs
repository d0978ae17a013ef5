//! The ids that a save gives its entities.

use super::{context::SaveContext, instances::Instances};
use crate::{names::name_of, origin::Origin};
use foldhash::{HashMap, HashSet};
use muster_core::{Adapter, EntityId, Reference};
use muster_model::{StableHash, id_of_name, remap};
use muster_syntax::{Code, Span};
use std::{collections::BTreeSet, sync::Arc};

/// The ids so far, by place.
struct Assignment {
    ids: Vec<Option<u64>>,
    taken: HashSet<u64>,
}

impl<A: Adapter> SaveContext<'_, A> {
    /// For a whole save and a saved game: entities are counted off, except for those that have names, and those
    /// of a file with unknown data.
    pub fn count_off(&mut self) {
        if self.saved.named.is_empty() && self.saved.with_unknown_data.is_empty() {
            return;
        }
        let mut assignment = self.by_names();
        self.keep_numbers(&self.saved.with_unknown_data.clone(), &mut assignment);
        let Assignment { ids, taken } = assignment;
        let mut fresh = (0..).filter(|id| !taken.contains(id));
        self.ids = Some(
            ids.into_iter().map(|id| id.or_else(|| fresh.next()).unwrap_or_default()).collect(),
        );
    }

    /// For a level that has been in a file: entities keep their ids. A new one gets an id that is made of the
    /// level's content, so that another branch is unlikely to choose it, and the same world gives the same one.
    pub fn keep_ids(&mut self, main: Option<&Arc<Origin>>, instances: &Instances) {
        let mut assignment = self.by_names();
        let is_main = |origin: &Arc<Origin>| main.is_some_and(|main| Arc::ptr_eq(main, origin));
        let others = self.origins.iter().filter(|origin| !is_main(origin));
        self.keep_numbers(
            &Vec::from_iter(main.into_iter().chain(others).cloned()),
            &mut assignment,
        );

        let Assignment { ids: kept, mut taken } = assignment;
        let (mut ids, mut content) = (Vec::<u64>::with_capacity(kept.len()), None);
        let mut given =
            main.map(|main| std::mem::take(&mut main.links().given)).unwrap_or_default();
        taken.extend(given.values());
        for (place, (id, &(entity, parent))) in kept.into_iter().zip(&self.saved.order).enumerate()
        {
            let new_id = || {
                // Two branches that override the same child choose the same id, and so mean the same entity.
                let mut hash = match instances.child_name(place).zip(parent) {
                    Some((name, parent)) => StableHash::of(ids[parent]).and(name),
                    None => content.get_or_insert_with(|| self.content_hash(instances)).and(place),
                };
                while !taken.insert(hash.id()) {
                    hash = hash.and("taken");
                }
                hash.id()
            };
            let id = id.unwrap_or_else(|| *given.entry(A::id(entity)).or_insert_with(new_id));
            ids.push(id);
        }
        main.into_iter().for_each(|main| main.links().given = std::mem::take(&mut given));
        self.ids = Some(ids);
    }

    /// The file that most of the saved entities were loaded from.
    pub fn main_origin(&self) -> Option<Arc<Origin>> {
        let saved = |origin: &&Arc<Origin>| {
            let mut links = origin.links();
            let places =
                Vec::from_iter(links.rows().keys().filter_map(|&entity| self.place_of(entity)));
            (places.len(), std::cmp::Reverse(places.into_iter().min()))
        };
        self.origins.iter().max_by_key(saved).cloned()
    }

    fn by_names(&mut self) -> Assignment {
        let mut ids = vec![None; self.saved.order.len()];
        for (place, name) in &self.saved.named {
            if self.names.insert(id_of_name(name), name.clone()).is_none() {
                ids[*place] = Some(id_of_name(name));
                continue;
            }
            let message = format!(
                "two entities are called {name:?}, so only the first is saved under that name"
            );
            self.reporter.warning(Code::LostData, Span::default(), message).set_help(
                "save each loaded scene to a file of its own, or rename one with `set_name`",
            );
        }
        Assignment { ids, taken: HashSet::default() }
    }

    /// Gives the entities of each file the numbers that they had there, unless an earlier file has those.
    fn keep_numbers(&mut self, files: &[Arc<Origin>], Assignment { ids, taken }: &mut Assignment) {
        let mut given = HashSet::<u64>::default();
        for file in files {
            let numbers = file.numbers();
            for (&entity, id) in numbers.iter().filter(|(_, id)| !taken.contains(id)) {
                self.place_of(entity)
                    .into_iter()
                    .for_each(|place| _ = ids[place].get_or_insert(*id));
            }
            let is_displaced = |id: &u64| taken.contains(id) && file.reserved.contains(id);
            if self.saved.with_unknown_data.iter().any(|known| Arc::ptr_eq(known, file))
                && (numbers.values().any(is_displaced) || !file.reserved.is_disjoint(&given))
            {
                let message = "unknown data from two loads is saved together, and their ids overlap; if a number in it is an entity's id, that now means another entity";
                self.reporter
                    .once(Code::LostData, false, Span::default(), message.into())
                    .set_help("save each loaded scene to a file of its own, or save with a build that knows the data");
            }
            given.extend(numbers.values());
            taken.extend(numbers.values().chain(&file.reserved));
        }
    }

    fn content_hash(&self, instances: &Instances) -> StableHash {
        let mut hash = StableHash::of("level");
        for (place, &(entity, parent)) in self.saved.order.iter().enumerate() {
            hash = hash
                .and(format_args!("{parent:?}"))
                .and(instances.archetype_name(place).unwrap_or_default());
            for info in self.factory.components(self.world, entity).unwrap_or_default() {
                let Ok(mut value) = self
                    .factory
                    .get(self.world, entity, info)
                    .map(|held| held.view().to_saved_value())
                else {
                    continue;
                };
                remap(&mut value, |target| Some(EntityId::new(self.place_of(target)? as u32, 0)));
                hash = hash.and(info.name()).and(value);
            }
        }
        hash
    }

    /// Finds the references to named entities that are not being saved, as they are of another scene, or that is
    /// away. In a level, an entity of its `own` file that is gone has been deleted, and its name with it.
    pub fn name_outsiders(&mut self, own: Option<&Arc<Origin>>) {
        let mut known = HashMap::default();
        for origin in &self.origins {
            known.extend(origin.links().names.iter().map(|(name, &entity)| (entity, name.clone())));
        }
        if let Some(own) = own {
            let mut links = own.links();
            known.retain(|entity, _| !links.rows().contains_key(entity));
        }
        if known.is_empty() && !self.tables.all.is_empty() {
            return;
        }
        let entities = self.saved.order.iter().map(|(entity, _)| *entity);
        let mut outsiders = BTreeSet::new();
        for holder in entities.chain(self.saved.resources.iter().map(|(_, holder)| *holder)) {
            let components = self.factory.components(self.world, holder).unwrap_or_default();
            let held = components.into_iter().filter(|info| info.holds_entities());
            let held = held.filter_map(|info| {
                Some(self.factory.get(self.world, holder, info).ok()?.view().references())
            });
            for (_, reference) in held.flatten() {
                let Reference::Entity(target) = reference else { continue };
                let name = match A::entity(target).filter(|&target| A::contains(self.world, target))
                {
                    _ if self.place_of(target).is_some() => None,
                    Some(living) => name_of::<A>(self.world, living),
                    None => known.get(&target).cloned(),
                };
                outsiders.extend(name.map(|name| (name, target)));
            }
        }
        for (name, target) in outsiders {
            self.outside.insert(target, self.outside_ids.len());
            self.outside_ids.push(id_of_name(&name));
            self.names.insert(id_of_name(&name), name);
        }
    }
}
