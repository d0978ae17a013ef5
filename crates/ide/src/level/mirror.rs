//! Showing a running game's world as a level. An instance then overrides all in which it differs from its archetype.

use super::{Level, RANK_STEP, RESOURCES, resolve::Base, row::Row};
use foldhash::{HashMap, HashSet};
use muster_core::EntityId;
use muster_model::{Merger, OptionalKeys, Patch, Reviser, linked};
use muster_remote::__private::{LiveEntity, LiveWorld};
use std::{collections::BTreeSet, sync::Arc};

/// All that an entity's row was made from.
#[derive(Debug, Clone)]
struct Source {
    live: Arc<LiveEntity>,
    parent: Option<EntityId>,
    rank: u64,
    placement: Placement,
}

#[derive(Debug, Clone)]
enum Placement {
    Plain,
    /// It is part of an instance of an archetype that the project lacks.
    Unknown,
    /// Its archetype, its instance's root, its place in that, and the entity at each place.
    Known {
        base: Arc<Base>,
        root: EntityId,
        place: usize,
        members: Arc<[Option<EntityId>]>,
    },
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        use Placement::{Known, Plain, Unknown};
        let is_placed_alike = match (&self.placement, &other.placement) {
            (
                Known { base, place, members, .. },
                Known { base: other, place: at, members: others, .. },
            ) => Arc::ptr_eq(base, other) && (place, members) == (at, others),
            (one, other) => matches!((one, other), (Plain, Plain) | (Unknown, Unknown)),
        };
        is_placed_alike
            && Arc::ptr_eq(&self.live, &other.live)
            && (self.parent, self.rank) == (other.parent, other.rank)
    }
}

/// What a level shows of a game.
#[derive(Debug, Default)]
pub(crate) struct Mirror {
    sources: HashMap<EntityId, Source>,
    /// The game's archetypes that the project lacks.
    pub unknown: BTreeSet<String>,
}

/// Every entity with its parent and its rank, each before its children. The game may have gone on while it was looked at,
/// so an entity is a root unless its parent is there and has it as a child.
fn hierarchy(world: &LiveWorld) -> Vec<(EntityId, Option<EntityId>, u64)> {
    let (mut order, mut seen) = (Vec::with_capacity(world.entities.len()), HashSet::default());
    let roots = world.entities.iter().filter(|(_, one)| one.parent.is_none());
    for (&root, _) in roots.chain(&world.entities) {
        let mut pending = vec![(root, None, u64::from(root.index()))];
        while let Some((id, parent, place)) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            order.push((id, parent, (place + 1) * RANK_STEP));
            let is_there = |child: &EntityId| {
                world
                    .entities
                    .get(child)
                    .is_some_and(|one| one.parent.is_some_and(|parent| parent.0 == id))
            };
            let children =
                world.entities[&id].children.iter().map(|child| child.0).filter(is_there);
            pending.extend(children.zip(0..).map(|(child, place)| (child, Some(id), place)));
        }
    }
    order
}

impl Level {
    /// Makes the level show a world. Only the rows of what differs from the last one are made again.
    pub(crate) fn mirror(&mut self, mirror: &mut Mirror, world: &LiveWorld) {
        let mut sources = self.sources_of(world, &mut mirror.unknown);
        let resources = Source {
            live: Arc::clone(&world.resources),
            parent: None,
            rank: 0,
            placement: Placement::Plain,
        };
        sources.insert(RESOURCES, resources);
        (self.is_live, self.next_id) = (true, None);
        for id in mirror.sources.keys().filter(|id| !sources.contains_key(id)) {
            self.put(*id, None);
        }
        for (&id, source) in
            sources.iter().filter(|(id, source)| mirror.sources.get(id) != Some(source))
        {
            let row = self.row_of(source);
            self.last_rank = self.last_rank.max(row.rank);
            if self.rows.get(&id).is_none_or(|old| **old != row) {
                self.put(id, Some(row));
            }
        }
        mirror.sources = sources;
        self.take_earlier();
        // A computed field is in no row, and may have changed alone.
        self.version += 1;
    }

    fn sources_of(
        &mut self,
        world: &LiveWorld,
        unknown: &mut BTreeSet<String>,
    ) -> HashMap<EntityId, Source> {
        let (mut sources, mut families) =
            (HashMap::<_, Source>::default(), HashMap::<_, Vec<_>>::default());
        let nobody = Arc::<[_]>::from([]);
        unknown.clear();
        for (id, parent, rank) in hierarchy(world) {
            let live = Arc::clone(&world.entities[&id]);
            let above = parent.map(|parent| &sources[&parent].placement);
            let placement = match (&live.archetype, &live.child, above) {
                (Some(name), None, _) => match self.base(name) {
                    Ok(base) => {
                        families.entry(id).or_insert(vec![None; base.archetype.entities().len()])
                            [0] = Some(id);
                        Placement::Known { base, root: id, place: 0, members: Arc::clone(&nobody) }
                    }
                    Err(_) => {
                        unknown.insert(name.clone());
                        Placement::Unknown
                    }
                },
                (_, Some(_), Some(Placement::Unknown)) => Placement::Unknown,
                (_, Some(path), Some(Placement::Known { base, root, place: above, .. }))
                    if let Some(place) = base.archetype.place_of(path)
                        && base.archetype.entities()[place].parent == Some(*above)
                        && let Some(member @ None) =
                            families.get_mut(root).map(|family| &mut family[place]) =>
                {
                    *member = Some(id);
                    Placement::Known {
                        base: Arc::clone(base),
                        root: *root,
                        place,
                        members: Arc::clone(&nobody),
                    }
                }
                _ => Placement::Plain,
            };
            sources.insert(id, Source { live, parent, rank, placement });
        }
        let families = HashMap::from_iter(
            families.into_iter().map(|(root, members)| (root, Arc::from(members))),
        );
        for source in sources.values_mut() {
            if let Placement::Known { root, members, .. } = &mut source.placement {
                *members = Arc::clone(&families[root]);
            }
        }
        sources
    }

    fn row_of(&self, Source { live, parent, rank, placement }: &Source) -> Row {
        let keys = OptionalKeys {
            disabled: live.disabled,
            disabled_components: live.disabled_components.clone(),
            ..OptionalKeys::default()
        };
        let mut row =
            Row { parent: *parent, rank: *rank, name: live.name.clone(), keys, ..Row::default() };
        if !matches!(placement, Placement::Plain) {
            row.keys.child =
                live.child.as_deref().and_then(|path| path.rsplit('/').next()).map(String::from);
            row.keys.archetype = live.archetype.clone().filter(|_| live.child.is_none());
        }
        let (mut inherited, mut family) = (&[][..], &[][..]);
        if let Placement::Known { base, place, members, .. } = placement {
            (inherited, family) = (&base.values[*place], members);
            let absent = base.children[*place].iter().filter(|&&child| members[child].is_none());
            row.keys.remove_children =
                absent.map(|&child| base.archetype.entities()[child].name().into()).collect();
            let removed =
                inherited.iter().filter(|own| live.values.iter().all(|(index, _)| *index != own.0));
            row.keys.remove = removed.map(|own| self.type_at(own.0).name.clone()).collect();
            row.keys.ordered = true;
        }
        for (index, value) in &live.values {
            let patch = match inherited.iter().find(|own| own.0 == *index) {
                Some((_, base, false)) if base == value => None,
                Some((_, base, _)) => {
                    let mut reviser = Reviser::of_all(Merger::new(&self.schema));
                    reviser.revise_to(
                        &self.field_type(*index),
                        Some(&linked(base, family)),
                        None,
                        value,
                    )
                }
                None => Some(Patch::from_value(&self.schema, &self.field_type(*index), value)),
            };
            row.set_patch(*index, patch);
        }
        row
    }
}
