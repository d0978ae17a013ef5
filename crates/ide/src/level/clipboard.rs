//! Copies of entities and components: as rows for a duplicate, and as RON for the clipboard.

use super::{Beside, Level, RESOURCES, refusal, row::Row};
use foldhash::{HashMap, HashSet};
use muster_core::{EntityId, Value};
use muster_data::__private::{parsed_scene, write_level};
use muster_model::{Format, IdNames, merged, spell_names};
use muster_syntax::{Diagnostic, Diagnostics, FileKind};
use std::path::Path;

/// What messages call pasted text.
const PASTED: &str = "the pasted text.ron";

impl Level {
    /// The rows of an entity and of all below it. A child that an archetype gives is a plain entity in them.
    fn copied_rows(&mut self, top: EntityId) -> Result<Vec<(EntityId, Row)>, Diagnostics> {
        let is_part = self.nodes[&top].unit != top;
        if is_part {
            self.refuse_if_unresolved(top)?;
        }
        let plain = HashSet::from_iter(if is_part { self.own_members(top) } else { Vec::new() });
        plain.iter().for_each(|&id| self.note_unsaved_fields(id));
        let row =
            |id| (id, if plain.contains(&id) { self.plain_row(id) } else { self.row_to_write(id) });
        Ok(self.subtree(top).into_iter().map(row).collect())
    }

    fn copied_rows_of_all(
        &mut self,
        tops: &[EntityId],
    ) -> Result<Vec<(EntityId, Row)>, Diagnostics> {
        let rows: Result<Vec<_>, _> = tops.iter().map(|&top| self.copied_rows(top)).collect();
        Ok(rows?.concat())
    }

    /// Adds rows under new ids, which the references among them follow. `outside` says what any other reference leads to.
    /// With `may_return`, an id that is free is kept. Returns the rows whose parent is not among them.
    fn add_rows(
        &mut self,
        rows: Vec<(EntityId, Row)>,
        may_return: bool,
        mut outside: impl FnMut(&mut Self, EntityId) -> Option<EntityId>,
    ) -> Vec<EntityId> {
        let mut new_ids = HashMap::default();
        for (id, row) in &rows {
            // A text has only the name of an entity that has one.
            let former =
                row.name.as_ref().map_or(Some(id), |name| self.last_named.get(name)).copied();
            let free = former.filter(|id| {
                may_return && !self.rows.contains_key(id) && !self.nodes.contains_key(id)
            });
            new_ids.insert(*id, free.unwrap_or_else(|| self.fresh_id()));
        }
        let has_names = rows.iter().any(|(_, row)| row.name.is_some());
        let names = self.rows.values().filter(|_| has_names).filter_map(|row| row.name.clone());
        let (taken, mut tops) = (HashSet::from_iter(names), Vec::new());
        for (id, mut row) in rows {
            row.remap(|target| new_ids.get(&target).copied().or_else(|| outside(self, target)));
            row.name.take_if(|name| taken.contains(name));
            match row.parent.and_then(|parent| new_ids.get(&parent)) {
                Some(parent) => row.parent = Some(*parent),
                None => tops.push(new_ids[&id]),
            }
            let rank = self.next_rank();
            self.put(new_ids[&id], Some(Row { rank, ..row }));
        }
        self.settle();
        tops
    }

    /// Copies entities, each beside its original. References between them lead to the copies.
    pub fn duplicate(&mut self, ids: &[EntityId]) -> Result<Vec<EntityId>, Diagnostics> {
        let tops = self.tops(ids);
        let parents = Vec::from_iter(tops.iter().map(|top| self.nodes[top].parent));
        parents.iter().flatten().for_each(|&parent| self.list(parent));
        let rows = self.copied_rows_of_all(&tops)?;
        let copies = self.add_rows(rows, false, |level, target| {
            level.list(target);
            Some(target)
        });
        if let ([copy], [Some(parent)]) = (&copies[..], &parents[..])
            && !self.nodes[&tops[0]].is_inherited()
        {
            self.order(&[*copy], *parent, Beside::After(tops[0]));
        }
        Ok(copies)
    }

    /// Entities as the text of a scene, each as a root that is where it is in this level; and what that text lacks.
    pub fn copy(&self, ids: &[EntityId]) -> Result<(String, Vec<Diagnostic>), Diagnostics> {
        let (mut scratch, tops) = (self.clone(), self.tops(ids));
        scratch.reparent(&tops, None, Beside::Last)?;
        let (rows, mut lost) = (scratch.copied_rows_of_all(&tops)?, scratch.take_notes());
        let bytes =
            write_level(scratch.stored(rows, &mut lost), None, &self.schema, Format::Ron)?.bytes;
        Ok((String::from_utf8_lossy(&bytes).into(), lost))
    }

    /// A component's whole value, as an entry of `components`.
    pub fn copy_component(&self, id: EntityId, component: usize) -> Result<String, Diagnostics> {
        self.held(id, component)?;
        let mut row = self.plain_row(id);
        row.given.retain(|given| given.index == component);
        let mut scene = self.stored([(id, row)], &mut Vec::new());
        let stored = scene
            .entities
            .iter_mut()
            .flat_map(|entity| &mut entity.1)
            .chain(&mut scene.head.resources)
            .next();
        let Some(stored) = stored else { return Ok(String::new()) };
        spell_names(&mut stored.value, &scene.head.names);
        Ok(format!("{}: {}", Value::from(&*stored.key), stored.value))
    }

    /// Whether pasted text is entities, and not components.
    pub fn is_entities(text: &str) -> bool {
        FileKind::of_text(text) == Some(FileKind::Scene)
    }

    /// What a reference in pasted text leads to, if its target was not copied with it. A number means something only in
    /// the level that the text `is_from`.
    fn pasted_target(
        &mut self,
        target: EntityId,
        names: &IdNames,
        is_from_here: bool,
    ) -> Option<EntityId> {
        if let Some(name) = names.get(&target.to_bits()) {
            return self.named(name).or_else(|| {
                self.outside.insert(target.to_bits(), name.clone());
                Some(target)
            });
        }
        if is_from_here && self.nodes.contains_key(&target) {
            self.list(target);
            return Some(target);
        }
        self.note("a reference to an entity that was not copied now points at nobody".into());
        None
    }

    /// Adds the entities of a scene's text, and returns its roots.
    pub fn paste(&mut self, text: &str, is_from_here: bool) -> Result<Vec<EntityId>, Diagnostics> {
        let ((mut scene, _), _) = parsed_scene(Path::new(PASTED), text.as_bytes(), &self.schema)?;
        if !scene.resources.is_empty() {
            self.note("the resources of the pasted scene were left out".into());
        }
        let rows = self.read_rows(&mut scene, &mut Vec::new());
        Ok(self.add_rows(rows, is_from_here, |level, target| {
            level.pasted_target(target, &scene.names, is_from_here)
        }))
    }

    /// Gives an entity the components in a text such as `"Health": (max: 5)`, in place of its own.
    pub fn paste_components(
        &mut self,
        id: EntityId,
        text: &str,
        is_from_here: bool,
    ) -> Result<(), Diagnostics> {
        let text = text.trim();
        let entries = if text.starts_with('{') { text.into() } else { format!("{{\n{text}\n}}") };
        // No number that a reference has is this entity's.
        let scene = match id == RESOURCES {
            true => format!("Scene(version: 2, entities: [], resources: {entries})"),
            false => format!(
                "Scene(version: 2, entities: [(id: {}, archetype: \"any\", components: {entries})])",
                u64::MAX >> 1
            ),
        };
        let ((mut scene, _), _) = parsed_scene(Path::new(PASTED), scene.as_bytes(), &self.schema)?;
        scene.rows.append(&mut scene.resources);
        for (_, mut row) in self.read_rows(&mut scene, &mut Vec::new()) {
            if let Some((key, _)) = row.unknown.first() {
                return Err(refusal(format!("this game's schema cannot read `{key}`")));
            }
            row.remap(|target| self.pasted_target(target, &scene.names, is_from_here));
            for given in row.given {
                for field in given.unknown.iter().flat_map(|unknown| &unknown.1) {
                    self.note(format!("the unknown field `{}` was not pasted", field.name));
                }
                let (ty, own) = (self.type_at(given.index), self.held(id, given.index).ok());
                let value =
                    merged(&self.schema, ty, own.map(|held| &*held.value), &given.patch, None);
                let value = value.ok_or_else(|| {
                    refusal(format!("the pasted `{}` lacks a required field", ty.name))
                })?;
                match own {
                    Some(_) => self.set_whole(id, given.index, &value)?,
                    None => self.add_component(id, given.index, Some(&value))?,
                }
            }
        }
        Ok(())
    }
}
