//! Entities that a level places as an archetype plus overrides.

use super::{
    EntityHeader, OptionalKeys,
    game::follow,
    parsed::{ComponentContent, KnownComponent, ParsedScene, RowBody, RowParts, SceneRow},
    placed::Placed,
};
use crate::{
    archetype::{Archetype, ArchetypeEntity},
    check::notes::Notes,
    merge::merged,
    values::{each_entity, linked},
};
use foldhash::{HashMap, HashSet};
use muster_core::{EntityId, FieldType, Schema, Value};
use muster_syntax::{Code, Diagnostics, Limit, Reporter, hint};
use std::sync::Arc;

/// A row that is an entity of a placed archetype.
#[derive(Debug)]
pub struct PlacedRow {
    pub row: usize,
    pub archetype: Arc<Archetype>,
    /// The entity's place among the archetype's.
    pub index: usize,
    pub placed: Placed,
}

/// Gives an archetype by its name, or says why it cannot.
pub type FindArchetype<'f> = &'f dyn Fn(&str) -> Result<Arc<Archetype>, Diagnostics>;

/// Puts an entity of an archetype into typed columns just as it is, and gives its record.
pub type AddUnchanged<'f> = &'f mut dyn FnMut(&Archetype, usize) -> Option<u32>;

/// Gives each placed entity its whole components, and adds rows for the children that the file does
/// not mention. The result is in the archetypes' order, parents first.
pub fn place_archetypes(
    scene: &mut ParsedScene,
    schema: &Schema,
    find: Option<FindArchetype<'_>>,
    add_unchanged: AddUnchanged<'_>,
    notes: &mut Notes,
    reporter: &mut Reporter,
) -> Vec<PlacedRow> {
    let is_placed = |&row: &usize| scene.rows[row].is_placed();
    let rows: Vec<usize> = (0..scene.rows.len()).filter(is_placed).collect();
    if rows.is_empty() || reporter.errors > 0 {
        return Vec::new();
    }

    let mut placer = Placer {
        scene,
        schema,
        notes,
        reporter,
        children: HashMap::default(),
        add_unchanged,
        used_ids: None,
        next_id: 0,
        placed: Vec::new(),
    };
    let Some(roots) = placer.find_archetypes(&rows, find) else { return Vec::new() };
    placer.placed.reserve(rows.len());
    placer.index_children(&rows);
    for (root, archetype) in roots {
        placer.place(root, archetype);
    }
    placer.load_strays();
    placer.placed
}

struct Placer<'a> {
    scene: &'a mut ParsedScene,
    schema: &'a Schema,
    notes: &'a mut Notes,
    reporter: &'a mut Reporter,
    /// The rows with a `child` that no archetype has claimed yet, by their parent's row and that name.
    children: HashMap<(Option<usize>, String), usize>,
    add_unchanged: AddUnchanged<'a>,
    /// Made when the first child needs an id.
    used_ids: Option<HashSet<u64>>,
    next_id: u64,
    placed: Vec<PlacedRow>,
}

impl Placer<'_> {
    /// Each row that places an archetype, with that. `None` if they make too many entities.
    fn find_archetypes(
        &mut self,
        rows: &[usize],
        find: Option<FindArchetype<'_>>,
    ) -> Option<Vec<(usize, Arc<Archetype>)>> {
        let (most, mut total) = (Limit::Entities.get().saturating_mul(10), 0);
        let (mut roots, mut looked_up, mut gone) = (Vec::new(), HashMap::default(), Vec::new());
        for &index in rows {
            let row = &self.scene.rows[index];
            let Some(name) = row.keys().and_then(|keys| keys.archetype.as_deref()) else {
                continue;
            };
            // A saved game has all of the entity's state, so it loads without the archetype.
            let is_error = !row.has_state() || self.scene.strict;
            let Some(find) = find else {
                gone.extend((!is_error).then_some(index));
                let message = "this scene places archetypes, but was loaded without any";
                self.reporter
                    .once(Code::Usage, is_error, row.span, message.into())
                    .set_help("give the loader a library, with `SceneLoader::archetypes`");
                continue;
            };
            match looked_up.entry(name).or_insert_with(|| find(name)) {
                Ok(archetype) => {
                    if archetype.name() != name && !row.has_state() {
                        let (new, message) = (
                            archetype.name(),
                            format!("`{name}` is an old name of `{}`", archetype.name()),
                        );
                        self.reporter
                            .once(Code::OldName, false, row.span, message)
                            .set_help(format!("write `{new}`; `muster check --fix` does"));
                    }
                    total += archetype.entities().len();
                    roots.push((index, Arc::clone(archetype)));
                }
                Err(why) => {
                    let help = why.iter().find(|found| found.is_error()).map(|first| {
                        first.location().map_or_else(
                            || first.summary(),
                            |at| format!("first mend the error at {at}"),
                        )
                    });
                    let outcome = if is_error {
                        ""
                    } else {
                        ", so its instances are loaded as they were saved"
                    };
                    let message = format!("the archetype `{name}` cannot be placed{outcome}");
                    gone.extend((!is_error).then_some(index));
                    let is_abstract = why
                        .iter()
                        .any(|found| found.kind() == Code::Abstract && found.location().is_none());
                    let code = if is_abstract { Code::Abstract } else { Code::UnknownArchetype };
                    self.reporter
                        .once(code, is_error, row.span, message)
                        .set_help(help.unwrap_or_default());
                }
            }
            if total > most {
                let message =
                    format!("the archetypes that this level places make more than {most} entities");
                self.reporter
                    .error(Code::Limit, row.span, message)
                    .set_help(Limit::Entities.help("split the level"));
                return None;
            }
        }
        gone.into_iter().for_each(|row| self.load_unplaced(row));
        Some(roots)
    }

    fn index_children(&mut self, rows: &[usize]) {
        for &index in rows {
            let row = &self.scene.rows[index];
            if let Some(name) = row.keys().and_then(|keys| keys.child.as_ref())
                && let Some(first) =
                    self.children.insert((self.scene.parent_of(index), name.clone()), index)
            {
                self.reporter.twice(
                    row.span,
                    self.scene.rows[first].span,
                    format_args!("the child `{name}` of this parent"),
                );
            }
        }
    }

    fn place(&mut self, root: usize, archetype: Arc<Archetype>) {
        if archetype.entities().len() == 1
            && matches!(self.scene.rows[root].body, RowBody::Columns(..))
        {
            return self.placed.push(PlacedRow {
                row: root,
                archetype,
                index: 0,
                placed: Placed::default(),
            });
        }
        // The row of each of the archetype's entities, unless the level removes it.
        let mut members = vec![Some(root)];
        for (index, entity) in archetype.entities().iter().enumerate().skip(1) {
            let removes_it =
                |keys: &OptionalKeys| keys.remove_children.iter().any(|gone| gone == entity.name());
            let parent = entity.parent.and_then(|parent| members[parent]);
            parent.into_iter().for_each(|parent| self.follow_rename(parent, entity));
            let parent =
                parent.filter(|&parent| !self.scene.rows[parent].keys().is_some_and(removes_it));
            members.push(parent.map(|parent| self.child_row(parent, &archetype, index, root)));
        }
        let id_of = |row: usize| EntityId::from_bits(self.scene.rows[row].header.id);
        let ids: Vec<_> = members.iter().map(|row| row.map(id_of)).collect();
        let removes_any = ids.contains(&None);
        for (index, row) in members.into_iter().enumerate() {
            let Some(row) = row else { continue };
            let mut placed = match self.scene.rows[row].body {
                RowBody::Columns(..) => Placed::default(),
                RowBody::Parts(_) => self.fill(row, base_values(&archetype, index, &ids)),
            };
            let has_child = |name: &&String| {
                archetype
                    .entities()
                    .iter()
                    .any(|child| child.parent == Some(index) && child.name() == *name)
            };
            let removed =
                self.scene.rows[row].keys().into_iter().flat_map(|keys| &keys.remove_children);
            placed.remove_children.extend(removed.filter(|name| !has_child(name)).cloned());
            let one = PlacedRow { row, archetype: Arc::clone(&archetype), index, placed };
            if removes_any && !self.scene.rows[row].has_state() {
                self.report_removed_targets(&one, &ids);
            }
            self.placed.push(one);
        }
    }

    /// Gives today's name to the row of a child that was renamed, and to its removal.
    fn follow_rename(&mut self, parent: usize, entity: &ArchetypeEntity) {
        let (key, new) = (|name: &str| (Some(parent), name.to_owned()), entity.name());
        for old in entity.old_names() {
            let own = (!self.children.contains_key(&key(new)))
                .then(|| self.children.remove(&key(old)))
                .flatten();
            self.children.extend(own.map(|row| (key(new), row)));
            let is_removed = self.scene.rows[parent]
                .keys()
                .is_some_and(|keys| keys.remove_children.iter().any(|gone| gone == old));
            for row in own.into_iter().chain(is_removed.then_some(parent)) {
                let (is_own, row) = (row != parent, &mut self.scene.rows[row]);
                let keys = Arc::make_mut(row.header.optional.get_or_insert_default());
                let names =
                    if is_own { keys.child.as_mut_slice() } else { &mut keys.remove_children };
                names.iter_mut().filter(|name| *name == old).for_each(|name| *name = new.into());
                if !row.has_state() {
                    let message = format!("`{old}` is an old name of the child `{new}`");
                    self.reporter
                        .once(Code::OldName, false, row.span, message)
                        .set_help(format!("write `{new}`; `muster check --fix` does"));
                }
            }
        }
    }

    /// The row that the file has for a child, or else a new one.
    fn child_row(
        &mut self,
        parent: usize,
        archetype: &Archetype,
        index: usize,
        root: usize,
    ) -> usize {
        let key = || (Some(parent), archetype.entities()[index].name().to_owned());
        if !self.children.is_empty()
            && let Some(row) = self.children.remove(&key())
        {
            return row;
        }
        // It gets an id that nothing refers to, even in vain.
        let used = self.used_ids.get_or_insert_with(|| {
            let mut used = self.scene.mentioned_ids(self.schema);
            used.extend(self.scene.rows.iter().map(|row| row.header.id));
            used
        });
        let id = (self.next_id..).find(|id| !used.contains(id)).unwrap_or_default();
        self.next_id = id + 1;
        let rows = &mut self.scene.rows;
        let header = EntityHeader { id, parent: Some(rows[parent].header.id), optional: None };
        let body = match (self.add_unchanged)(archetype, index) {
            Some(record) => RowBody::Columns(record, None),
            None => RowBody::Parts(Box::new(RowParts::new(&self.reporter.file))),
        };
        self.scene.by_id.insert(id, rows.len());
        rows.push(SceneRow { header, span: rows[root].span, body });
        rows.len() - 1
    }

    /// Reports each inherited reference to a child that the level removes.
    fn report_removed_targets(&mut self, one: &PlacedRow, ids: &[Option<EntityId>]) {
        let unread = match &self.scene.rows[one.row].body {
            RowBody::Columns(_, overrides) => overrides.as_ref().map(|overrides| overrides.parse()),
            RowBody::Parts(_) => None,
        };
        let (entities, placed) = (one.archetype.entities(), unread.as_ref().unwrap_or(&one.placed));
        let removed = self.scene.rows[one.row].keys().map_or(&[][..], |keys| &keys.remove);
        let inherited = entities[one.index].components.iter().filter(|(name, _)| {
            placed.given(name).is_none() && !removed.iter().any(|gone| **gone == **name)
        });
        for (name, value) in inherited {
            each_entity(value, &mut |place| {
                let place = place.index() as usize;
                if ids[place].is_none() {
                    let message = format!(
                        "`{name}` refers to the child `{}`, which this level removes, so it will point at nobody",
                        entities[place].path
                    );
                    self.reporter
                        .report(
                            Code::DanglingReference,
                            self.scene.strict,
                            self.scene.rows[one.row].span,
                            message,
                        )
                        .set_help("override that field, or keep the child");
                }
            });
        }
    }

    /// A row whose `child` no archetype has becomes a plain entity.
    fn load_strays(&mut self) {
        if self.reporter.errors > 0 || self.children.is_empty() {
            return;
        }
        let mut strays: Vec<_> = self.children.drain().collect();
        strays.sort_unstable_by_key(|(_, row)| *row);
        let by_row: HashMap<_, _> =
            self.placed.iter().enumerate().map(|(at, one)| (one.row, at)).collect();
        for ((parent, name), row) in strays {
            self.load_unplaced(row);
            let has_state = self.scene.rows[row].has_state();
            // What is missing further up has had its message.
            if has_state && !parent.is_some_and(|parent| by_row.contains_key(&parent)) {
                continue;
            }
            let help = parent.and_then(|parent| {
                let parent = &self.placed[*by_row.get(&parent)?];
                let children = parent
                    .archetype
                    .entities()
                    .iter()
                    .filter(|entity| entity.parent == Some(parent.index));
                let names = Vec::from_iter(children.map(|entity| entity.name()));
                let is_removed = names
                    .contains(&&*name)
                    .then(|| "the parent's `remove_children` drops it".into());
                is_removed.or_else(|| hint(&name, &names))
            });
            let message = format!(
                "its parent places no child `{name}`, so this is loaded as a plain entity with only the components given here"
            );
            let otherwise = if has_state {
                "it keeps the state that it was saved with"
            } else {
                "remove `child`, or this entity"
            };
            self.reporter
                .report(Code::UnknownChild, self.scene.strict, self.scene.rows[row].span, message)
                .set_help(help.unwrap_or(otherwise.into()));
        }
    }

    fn load_unplaced(&mut self, row: usize) {
        let unplaced = self.scene.rows[row].header.optional.clone();
        let orphan = unplaced.as_ref().and_then(|keys| keys.child.clone());
        let remove_children =
            unplaced.iter().flat_map(|keys| keys.remove_children.clone()).collect();
        let placed = Placed { unplaced, orphan, remove_children, ..self.fill(row, Vec::new()) };
        self.scene.unplaced.push((row, placed));
    }

    /// Merges the row's overrides over `base`, and gives it the rest of that.
    fn fill(&mut self, row: usize, mut base: Vec<(String, Value)>) -> Placed {
        let (strict, has_state) = (self.scene.strict, self.scene.rows[row].has_state());
        let (schema, row, reporter) = (self.schema, &mut self.scene.rows[row], &mut *self.reporter);
        let (RowBody::Parts(parts), mut placed) = (&mut row.body, Placed::default()) else {
            return Placed::default();
        };
        for name in row.header.optional.iter().flat_map(|optional| &optional.remove) {
            let inherited = base
                .iter()
                .position(|component| component.0 == *name)
                .map(|index| base.remove(index));
            if inherited.is_none()
                || parts.known.iter().any(|known| schema.types()[known.index].name == *name)
            {
                placed.remove.push(name.clone());
            }
        }
        for known in &mut parts.known {
            let name = &schema.types()[known.index].name;
            let mut inherited = base
                .iter()
                .position(|component| component.0 == *name)
                .map(|index| base.remove(index).1);
            if let Some((_, given)) = parts.overrides.iter().find(|given| given.0 == known.index) {
                let ty = &schema.types()[known.index];
                inherited = merged(schema, ty, inherited.as_ref(), given, None).or(inherited);
                placed.overrides.push((name.clone(), given.clone()));
            }
            if let ComponentContent::Override(patch, if_first) = &mut known.content
                && let Some(if_first) = if_first.take()
            {
                self.notes.inherits.insert(patch.place().start, inherited.is_some());
                if inherited.is_none() {
                    *patch = if_first;
                }
            }

            if let ComponentContent::Override(patch, _) = &known.content
                && let Some(mut whole) = merged(
                    schema,
                    &schema.types()[known.index],
                    inherited.as_ref(),
                    patch,
                    Some((&parts.file, reporter)),
                )
            {
                match &inherited {
                    _ if !has_state => placed.overrides.push((name.clone(), patch.clone())),
                    Some(base) => follow(schema, &FieldType::Named(name.clone()), base, &mut whole),
                    None => {}
                }
                known.content = ComponentContent::Whole(whole);
            }
        }
        for (name, value) in base {
            match schema.find(&name).and_then(|ty| schema.types().element_offset(ty)) {
                Some(index) => parts.known.push(KnownComponent {
                    index,
                    span: row.span,
                    content: ComponentContent::Whole(value),
                    unknown_fields: Vec::new(),
                }),
                None => {
                    _ = reporter
                        .once(
                            Code::UnknownComponent,
                            true,
                            row.span,
                            format!("the archetype has a `{name}`, which is not a component here"),
                        )
                        .set_help("load the library with the factory's own schema")
                }
            }
        }
        let removed = row.header.optional.as_ref().map_or(&[][..], |optional| &optional.remove);
        parts.add_required(schema, removed, (row.span, strict), reporter);
        let has = |name: &&String| {
            parts.known.iter().any(|known| schema.types()[known.index].name == **name)
                || parts.unknown.iter().any(|unknown| unknown.0.split('@').next() == Some(name))
        };
        let disabled =
            row.header.optional.iter().flat_map(|optional| &optional.disabled_components);
        placed.disabled.extend(disabled.filter(|name| !has(name)).cloned());
        placed
    }
}

/// The components of an archetype's entity, with its references leading to `ids`.
pub fn base_values(
    archetype: &Archetype,
    index: usize,
    ids: &[Option<EntityId>],
) -> Vec<(String, Value)> {
    let components = archetype.entities()[index].components.iter();
    components.map(|(name, value)| (name.clone(), linked(value, ids))).collect()
}
