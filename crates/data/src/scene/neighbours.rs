//! References between scenes, which go by name.
//!
//! While the named entity is not in the world, such a reference holds a stand-in: an id that is never alive. So it
//! keeps its place in a list or a map, and is copied and undone as any other is.

use crate::{archetype::notes::remap_overrides, names::named, origin::Origin};
use foldhash::{HashMap, HashSet};
use muster_core::{Adapter, Annex, ComponentFactory, EntityId, Reference};
use muster_model::{ParsedScene, id_of_name};
use muster_syntax::{Code, Diagnostic};
use std::sync::Arc;

/// Stand-ins have the slots from here on, which no world reaches.
const FIRST_STAND_IN: u32 = 0xe000_0000;
const STAND_INS: u32 = 0x1000_0000;

/// The scenes that a world has when another is loaded. It is empty if that has no names.
#[derive(Default)]
pub(super) struct Neighbours {
    origins: Vec<Arc<Origin>>,
    /// What the new scene's references to each name hold, unless it has the name itself.
    pub names: HashMap<String, EntityId>,
}

impl Neighbours {
    pub fn of<A: Adapter>(
        factory: &ComponentFactory<A>,
        world: &A::World,
        scene: &ParsedScene,
    ) -> Self {
        if scene.names.is_empty() {
            return Self::default();
        }
        let tables = factory.tables_with_resources(world);
        let annexes = Annex::columns::<A>(world, &tables);
        let columns = annexes
            .iter()
            .zip(&tables)
            .filter_map(|(rows, table)| Some((rows.as_ref()?, table.entities.len())));
        let origins = Origin::all_in(columns);
        let living = named::<A>(world, |_| true).into_iter().rev();
        let mut names: HashMap<_, _> = living.map(|(name, entity)| (name, A::id(entity))).collect();
        let mut taken = HashSet::<EntityId>::default();
        origins.iter().for_each(|origin| taken.extend(origin.links().names.values()));
        for name in scene.outside.iter().map(|mention| &scene.names[&mention.id]) {
            names.entry(name.clone()).or_insert_with(|| {
                let slots = (id_of_name(name) as u32 % STAND_INS..STAND_INS).chain(0..STAND_INS);
                let mut stand_ins = slots.map(|slot| EntityId::new(FIRST_STAND_IN + slot, 0));
                stand_ins.find(|id| taken.insert(*id)).unwrap_or(EntityId::new(FIRST_STAND_IN, 0))
            });
        }
        Self { origins, names }
    }

    /// Points the references that have waited for these names at their entities.
    pub fn introduce<A: Adapter>(
        &self,
        factory: &ComponentFactory<A>,
        world: &mut A::World,
        arrivals: &[(&str, EntityId)],
    ) -> Vec<Diagnostic> {
        let mut successors = HashMap::default();
        for mut links in self.origins.iter().map(|origin| origin.links()) {
            for &(name, arrival) in arrivals {
                let held = links.names.entry(name.into()).or_insert(arrival);
                if !A::entity(*held).is_some_and(|entity| A::contains(world, entity)) {
                    successors.insert(std::mem::replace(held, arrival), arrival);
                }
            }
        }
        let (mut problems, current) = (Vec::new(), |id| successors.get(&id).copied().unwrap_or(id));
        let holders =
            if successors.is_empty() { Vec::new() } else { factory.entities_with_resources(world) };
        for entity in holders {
            let components = factory.components(world, entity).unwrap_or_default();
            for info in components.into_iter().filter(|info| info.holds_entities()) {
                let held = factory
                    .get(world, entity, info)
                    .map(|held| held.view().references())
                    .unwrap_or_default();
                if !held.iter().any(|found| matches!(found.1, Reference::Entity(id) if successors.contains_key(&id))) {
                    continue;
                }
                remap_overrides::<A>(world, entity, current);
                let filled = factory
                    .get_mut(world, entity, info)
                    .and_then(|mut held| held.remap_entities(|id| Some(current(id))));
                problems.extend(filled.err().map(|error| {
                    let message = format!(
                        "the engine refuses a reference of entity {entity:?} to this scene: {error}"
                    );
                    Diagnostic::new(Code::Refused, message).into_warning()
                }));
            }
        }
        problems
    }
}
