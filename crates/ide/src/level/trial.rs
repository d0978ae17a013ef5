//! Turning an edit of a level that mirrors a game into the changes that the game is asked to make.

use super::{Level, Node, RESOURCES, refusal};
use foldhash::{HashMap, HashSet};
use muster_core::{EntityId, Value};
use muster_remote::__private::{Change, Id, Spelt, Style, follow, least_writes, settable};
use muster_syntax::Diagnostics;
use std::sync::Arc;

/// What the level had yet to tell of, when an edit began.
pub(crate) struct Trial(HashSet<EntityId>);

/// Some entities, and the children of their parents.
#[derive(Default)]
struct State {
    nodes: HashMap<EntityId, (Arc<Node>, Option<String>)>,
    children: HashMap<EntityId, Vec<EntityId>>,
}

impl Level {
    pub(crate) fn begin_trial(&mut self) -> Trial {
        Trial(self.take_changed())
    }

    /// Takes back what has been done to the rows since then, and returns that as changes.
    pub(crate) fn end_trial(&mut self, Trial(untold): Trial) -> Result<Vec<Change>, Diagnostics> {
        let earlier = self.take_earlier();
        let mut ids = Vec::from_iter(self.changed.iter().copied());
        ids.sort_by_cached_key(|&id| {
            (self.ancestry(id).count(), self.rows.get(&id).map(|row| row.rank), id)
        });
        let has_moved = |id: &&EntityId| {
            let place = |row: Option<&Arc<super::Row>>| row.map(|row| (row.parent, row.rank));
            earlier.0.get(id).is_some_and(|old| place(old.as_ref()) != place(self.rows.get(id)))
        };
        let mut seen = HashSet::default();
        let parents = ids.iter().filter(has_moved).filter_map(|&id| self.node(id)?.parent);
        let parents = Vec::from_iter(parents.filter(|parent| seen.insert(*parent)));
        let after = self.state(&ids, &parents);
        self.restore(earlier);
        let before = self.state(&ids, &parents);
        self.changed.extend(untold);

        let mut changes = Vec::new();
        for &id in &ids {
            changes.extend(arrival(id, &before, &after)?);
        }
        parents.iter().for_each(|&parent| changes.extend(arrangement(parent, &before, &after)));
        for &id in &ids {
            match (before.nodes.get(&id), after.nodes.get(&id)) {
                (old, Some(new)) => self.differences(id, old, new, &after, &mut changes),
                // The game takes its descendants along.
                (Some((old, _)), None)
                    if old.parent.is_some_and(|parent| {
                        before.nodes.contains_key(&parent) && !after.nodes.contains_key(&parent)
                    }) => {}
                (Some(_), None) => changes.push(Change::Despawn { entity: Id(id) }),
                (None, None) => {}
            }
        }
        Ok(changes)
    }

    fn state(&self, ids: &[EntityId], parents: &[EntityId]) -> State {
        let node = |&id: &EntityId| {
            Some((id, (Arc::clone(self.nodes.get(&id)?), self.name_of(id).map(String::from))))
        };
        let parents = parents.iter().filter(|parent| self.nodes.contains_key(parent));
        State {
            nodes: ids.iter().filter_map(node).collect(),
            children: parents.map(|&parent| (parent, self.children(Some(parent)))).collect(),
        }
    }

    /// What gives an entity its new components, name and switches. One that was not there starts as its archetype has it.
    fn differences(
        &self,
        id: EntityId,
        old: Option<&(Arc<Node>, Option<String>)>,
        (new, name): &(Arc<Node>, Option<String>),
        after: &State,
        changes: &mut Vec<Change>,
    ) {
        let (entity, schema) = ((id != RESOURCES).then_some(Id(id)), &*self.schema);
        let planned =
            new.planned().filter(|_| old.is_none() && after.nodes.contains_key(&new.unit));
        let had = match old {
            Some((old, _)) => Vec::from_iter(
                old.components.iter().map(|held| self.type_at(held.index).name.clone()),
            ),
            None => planned
                .into_iter()
                .flat_map(|planned| &planned.components)
                .map(|own| own.0.clone())
                .collect(),
        };
        let is_gone = |name: &String| {
            new.components.iter().all(|held| self.type_at(held.index).name != *name)
        };
        changes.extend(
            had.into_iter().filter(is_gone).map(|component| Change::Remove { entity, component }),
        );
        for held in &new.components {
            let (ty, component) =
                (&self.field_type(held.index), self.type_at(held.index).name.clone());
            let was = old.and_then(|(old, _)| old.held(held.index));
            match was.map(|was| &was.value).or(held.base.as_ref().filter(|_| planned.is_some())) {
                Some(old) => {
                    let write = |(path, value): (String, Value)| {
                        let ty = follow(schema, (ty, old), &path, Style::Muster).ok()?.ty;
                        let value = Some(Spelt { schema, ty, value: &value }.to_json());
                        Some(Change::Set {
                            entity,
                            component: component.clone(),
                            path,
                            value,
                            text: None,
                        })
                    };
                    changes.extend(
                        least_writes(schema, ty, "", [old, &held.value])
                            .into_iter()
                            .filter_map(write),
                    );
                }
                None => {
                    let value =
                        Spelt { schema, ty, value: &settable(schema, ty, &held.value) }.to_json();
                    changes.push(Change::Insert {
                        entity,
                        component: component.clone(),
                        value,
                        text: None,
                    });
                }
            }
            if was.is_some_and(|was| was.is_disabled) != held.is_disabled {
                changes.push(Change::Enable {
                    entity: Id(id),
                    component: Some(component),
                    enabled: !held.is_disabled,
                });
            }
        }
        if old.is_some_and(|(old, _)| old.is_disabled) != new.is_disabled {
            changes.push(Change::Enable {
                entity: Id(id),
                component: None,
                enabled: !new.is_disabled,
            });
        }
        if old.and_then(|(_, name)| name.as_ref()) != name.as_ref() {
            changes.push(Change::Name { entity: Id(id), name: name.clone() });
        }
    }
}

/// What spawns an entity, or makes it a root.
fn arrival(id: EntityId, before: &State, after: &State) -> Result<Option<Change>, Diagnostics> {
    let Some((new, _)) = after.nodes.get(&id) else { return Ok(None) };
    let archetype = |node: &Node| {
        node.archetype().filter(|_| !node.is_inherited()).map(|own| own.name().to_owned())
    };
    match (before.nodes.get(&id), &new.member) {
        (Some((old, _)), _) if archetype(old) != archetype(new) => {
            Err(refusal("an entity in a running game cannot change its archetype"))
        }
        (Some((old, _)), _) => Ok((old.parent.is_some() && new.parent.is_none())
            .then_some(Change::Reparent { entity: Id(id), parent: None, index: None })),
        (None, Some((_, 1..))) if before.nodes.contains_key(&new.unit) => Err(refusal(
            "a child that the running game has despawned cannot be brought back; spawn the archetype again",
        )),
        (None, Some((_, 1..))) => Ok(None),
        (None, member) => {
            let members = member
                .iter()
                .flat_map(|(family, _)| family.archetype.entities().iter().zip(&family.ids))
                .skip(1);
            let children =
                members.map(|(planned, id)| (planned.path.clone(), id.map(Id))).collect();
            Ok(Some(Change::Spawn {
                archetype: archetype(new),
                parent: None,
                r#as: Some(Id(id)),
                children,
            }))
        }
    }
}

/// What gives a parent its new children in their order. Unless only one has moved, each is made the last in turn, from the
/// first that is out of place.
fn arrangement(parent: EntityId, before: &State, after: &State) -> Vec<Change> {
    let wanted = &after.children[&parent];
    let members = || after.nodes.get(&parent).map_or(&[][..], |(node, _)| &node.members);
    let (had, staying) = (
        before.children.get(&parent).map_or_else(members, Vec::as_slice),
        HashSet::from_iter(wanted),
    );
    let now = Vec::from_iter(had.iter().copied().filter(|child| staying.contains(child)));
    let in_place = now.iter().zip(wanted).take_while(|(now, wanted)| now == wanted).count();
    let reparent =
        |child, index| Change::Reparent { entity: Id(child), parent: Some(Id(parent)), index };
    let is_the_only = |moved: &&EntityId| {
        let others =
            |all: &[EntityId]| Vec::from_iter(all.iter().copied().filter(|child| child != *moved));
        now.len() == had.len() && others(&now) == others(wanted)
    };
    match [wanted.get(in_place), now.get(in_place)].into_iter().flatten().find(is_the_only) {
        Some(moved) => vec![reparent(*moved, wanted.iter().position(|child| child == moved))],
        None => wanted[in_place..].iter().map(|&child| reparent(child, None)).collect(),
    }
}
