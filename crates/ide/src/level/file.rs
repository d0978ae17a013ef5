//! Between a [`Level`] and the bytes of its file.

use super::{
    Engine, Level, RESOURCES,
    resolve::is_called,
    row::{Given, Row},
};
use foldhash::HashMap;
use muster_core::{EntityId, Value};
use muster_data::{
    __private::{Original, parsed_scene, write_level},
    Library,
};
use muster_model::{
    ComponentContent, EntityHeader, Format, IdNames, OptionalKeys, ParsedScene, Patch, RowBody,
    RowParts, SceneHead, StableHash, StoredComponent, StoredScene, component_key, id_of_name,
    put_back, saved_only,
};
use muster_syntax::{Code, Diagnostic, Diagnostics, Dialect, SourceFile};
use std::{path::Path, sync::Arc};

/// A file that a level was read from or written to.
#[derive(Debug, Clone, Default)]
pub(crate) struct Encoded {
    pub bytes: Arc<[u8]>,
    /// The entity of each row of it.
    pub entities: Arc<[EntityId]>,
    /// Its text, unless it has none that a save could keep.
    pub text: Option<(Arc<SourceFile>, Dialect)>,
    /// Of a read, what is wrong with it. Of a write, what it has lost.
    pub warnings: Vec<Diagnostic>,
}

/// A component that reads differently if the archetype lacks it: the entity, the component, and that patch.
type IfFirst = (EntityId, usize, Patch);

impl Level {
    /// Reads a level in the format of the path's extension. An archetype that is not there is a problem of its instances.
    pub(crate) fn read(
        path: &Path,
        bytes: &[u8],
        library: &Arc<Library>,
        engine: &Arc<Engine>,
    ) -> Result<(Self, Encoded), Diagnostics> {
        let mut level = Self::empty(library, engine);
        let ((mut scene, file), warnings) = parsed_scene(path, bytes, &level.schema)?;
        let (mut if_first, dangling) =
            (Vec::new(), foldhash::HashSet::from_iter(scene.dangling.clone()));
        let mut resources = Row::default();
        for row in std::mem::take(&mut scene.resources) {
            let RowBody::Parts(parts) = row.body else { continue };
            level.read_parts((RESOURCES, &mut resources), *parts, &mut if_first);
        }
        level.counted.extend(
            scene.without_id.iter().map(|&row| EntityId::from_bits(scene.rows[row].header.id)),
        );
        let rows = level.read_rows(&mut scene, &mut if_first);
        let entities = rows.iter().map(|(id, _)| *id).collect();
        for (id, mut row) in rows.into_iter().chain([(RESOURCES, resources)]) {
            if !dangling.is_empty() {
                row.remap(|target| {
                    Some(target).filter(|target| !dangling.contains(&target.to_bits()))
                });
            }
            level.named_in_file.extend(row.name.as_ref().map(|_| id));
            let rank = level.next_rank();
            level.put(id, Some(Row { rank, ..row }));
        }
        level.outside = scene.names;
        level.outside.retain(|id, _| !level.rows.contains_key(&EntityId::from_bits(*id)));
        (level.header, level.next_id) = (scene.header, None);
        level.settle();
        for (id, component, patch) in if_first {
            let is_resolved = level.node(id).is_some_and(|node| node.member.is_some());
            if is_resolved && level.held(id, component).is_ok_and(|held| held.base.is_none()) {
                level.change(id, |row| row.set_patch(component, Some(patch)));
            }
        }
        level.keep_order_of_file();
        level.take_earlier();
        let text = Format::of_path(path).and_then(Format::dialect).map(|dialect| (file, dialect));
        Ok((
            level,
            Encoded {
                bytes: bytes.into(),
                entities,
                text,
                warnings: warnings.into_iter().collect(),
            },
        ))
    }

    /// Another level of the same project.
    pub(crate) fn read_other(&self, path: &Path, bytes: &[u8]) -> Result<Self, Diagnostics> {
        Ok(Self::read(path, bytes, &self.library, &self.engine)?.0)
    }

    /// The entities of a scene as rows, which have no ranks yet.
    pub(super) fn read_rows(
        &self,
        scene: &mut ParsedScene,
        if_first: &mut Vec<IfFirst>,
    ) -> Vec<(EntityId, Row)> {
        let read = |row: muster_model::SceneRow| {
            let EntityHeader { id, parent, optional } = row.header;
            let mut own = Row {
                parent: parent.map(EntityId::from_bits),
                name: scene.names.get(&id).cloned(),
                keys: optional.map(Arc::unwrap_or_clone).unwrap_or_default(),
                ..Row::default()
            };
            let id = EntityId::from_bits(id);
            if let RowBody::Parts(parts) = row.body {
                self.read_parts((id, &mut own), *parts, if_first);
            }
            (id, own)
        };
        std::mem::take(&mut scene.rows).into_iter().map(read).collect()
    }

    fn read_parts(
        &self,
        (id, row): (EntityId, &mut Row),
        parts: RowParts,
        if_first: &mut Vec<IfFirst>,
    ) {
        for known in parts.known {
            let (index, fields) = (known.index, known.unknown_fields.clone());
            let unknown =
                (!fields.is_empty()).then(|| Arc::new((known.saved_value(&self.schema), fields)));
            let patch = match known.content {
                ComponentContent::Whole(value) => {
                    Patch::from_value(&self.schema, &self.field_type(index), &value)
                }
                ComponentContent::Override(patch, other) => {
                    if_first.extend(other.map(|other| (id, index, other)));
                    patch
                }
            };
            row.given.push(Given { index, patch, unknown });
        }
        row.given.sort_by_key(|given| given.index);
        row.unknown.extend(parts.unknown);
        row.keys.overrides.extend(parts.overrides.iter().map(|(index, patch)| {
            (self.key_of(*index), patch.component_value(&self.schema, *index))
        }));
    }

    /// A file that lists all the children of an instance gives them its order.
    fn keep_order_of_file(&mut self) {
        let is_listed_whole =
            |members: &[EntityId]| members.iter().all(|id| self.rows.contains_key(id));
        let parents = self
            .nodes
            .iter()
            .filter(|(_, node)| !node.members.is_empty() && is_listed_whole(&node.members));
        for id in Vec::from_iter(parents.map(|(id, _)| *id)) {
            if !self.rows_under[&Some(id)].iter().map(|entry| entry.1).eq(self.children(Some(id))) {
                self.change(id, |row| row.keys.ordered = true);
            }
        }
    }

    pub(super) fn key_of(&self, component: usize) -> String {
        component_key(&self.type_at(component).name, self.type_at(component).version)
    }

    /// An entity's id in a file.
    fn file_id(&self, id: EntityId) -> u64 {
        match self.rows.get(&id).and_then(|row| row.name.as_deref()) {
            Some(name) => id_of_name(name),
            None if self.named_in_file.contains(&id) => StableHash::of(id.to_bits()).id(),
            None => id.to_bits(),
        }
    }

    /// The row that a file has for an entity: with today's names, and whole values if it is no instance.
    pub(super) fn row_to_write(&self, id: EntityId) -> Row {
        let node = &self.nodes[&id];
        let (Some((family, place)), Some(planned)) = (&node.member, node.planned()) else {
            let row = &self.rows[&id];
            return if row.keys.is_placed() { Row::clone(row) } else { self.plain_row(id) };
        };
        let mut row = self.rows.get(&id).map_or_else(Row::default, |row| Row::clone(row));
        row.parent = node.parent;
        match place {
            0 => row.keys.archetype = Some(family.archetype.name().into()),
            _ => row.keys.child = Some(planned.name().into()),
        }
        for name in &mut row.keys.remove_children {
            let mut children =
                family.archetype.entities().iter().filter(|child| child.parent == Some(*place));
            children
                .find(|child| is_called(child, name))
                .into_iter()
                .for_each(|child| *name = child.name().into());
        }
        row.keys.ordered &= !self.children(Some(id)).starts_with(&node.members);
        row
    }

    /// Rows as a scene. What that cannot hold is added to `lost`.
    pub(super) fn stored(
        &self,
        rows: impl IntoIterator<Item = (EntityId, Row)>,
        lost: &mut Vec<Diagnostic>,
    ) -> StoredScene {
        let (mut scene, mut names) = (StoredScene::default(), IdNames::default());
        let mut id_in_file = |id: EntityId| {
            (self.nodes.contains_key(&id) || self.outside.contains_key(&id.to_bits()))
                .then_some(())?;
            names.extend(self.name_of(id).map(|name| (self.file_id(id), name.to_owned())));
            Some(self.file_id(id))
        };
        for (id, mut row) in rows {
            row.remap(|target| id_in_file(target).map(EntityId::from_bits));
            let is_placed = row.keys.is_placed();
            let known =
                row.given.into_iter().map(|given| self.stored_component(given, is_placed, lost));
            let unknown = row.unknown.into_iter().map(|(key, value)| StoredComponent {
                key,
                value,
                regular: None,
            });
            let components = known.chain(unknown).collect();
            if id == RESOURCES {
                scene.head.resources = components;
                continue;
            }
            let header = EntityHeader {
                id: id_in_file(id).unwrap_or_default(),
                parent: row.parent.and_then(&mut id_in_file),
                optional: OptionalKeys::unless_empty(row.keys),
            };
            scene.entities.push((header, components));
        }
        scene.head = SceneHead { names, ..scene.head };
        scene
    }

    fn stored_component(
        &self,
        given: Given,
        is_override: bool,
        lost: &mut Vec<Diagnostic>,
    ) -> StoredComponent {
        let (Given { index, patch, unknown }, schema) = (given, &*self.schema);
        let ty = self.field_type(index);
        let mut value: Value;
        if is_override {
            value = patch.into_saved_override(schema, &ty);
        } else {
            value = patch.to_value(schema, &ty);
            saved_only(schema, &ty, &mut value);
        }
        if let Some((loaded, fields)) = unknown.as_deref() {
            for field in
                fields.iter().filter(|field| !put_back(&mut value, loaded, &field.path, field))
            {
                let message = format!(
                    "the unknown field `{}` of `{}` goes with the value that held it",
                    field.name,
                    self.type_at(index).name
                );
                lost.push(Diagnostic::new(Code::LostData, message).into_warning());
            }
        }
        let regular = (!is_override && unknown.is_none()).then_some(index);
        StoredComponent { key: self.key_of(index), value, regular }
    }

    /// The level in the format of a path. If that is the format of the `earlier` file, only what differs from that changes.
    pub(crate) fn write(&self, path: &Path, earlier: &Encoded) -> Result<Encoded, Diagnostics> {
        let (format, all) = (Format::required(path)?, self.all());
        let mut warnings = Vec::from_iter(self.errors().chain(&self.dangling()).map(|problem| {
            let outcome = if problem.diagnostic.is_error() {
                ", so the game will not load the level"
            } else {
                ""
            };
            let message =
                format!("{}: {}{outcome}", self.place_of(problem), problem.diagnostic.message());
            Diagnostic::new(problem.diagnostic.kind(), message).into_warning()
        }));
        let rows = all.iter().chain([&RESOURCES]).map(|&id| (id, self.row_to_write(id)));
        let mut scene = self.stored(rows, &mut warnings);
        scene.head.header.clone_from(&self.header);
        let original = earlier.text.clone().map(|(file, dialect)| {
            let id = |id: &EntityId| self.node(*id).map(|_| self.file_id(*id));
            Original { file, dialect, ids: earlier.entities.iter().map(id).collect() }
        });
        let written = write_level(scene, original.as_ref(), &self.schema, format)?;
        let by_file_id = HashMap::from_iter(all.iter().map(|&id| (self.file_id(id), id)));
        warnings.extend(written.warnings);
        let text = format.dialect().map(|dialect| {
            SourceFile::decode(path, written.bytes.clone()).map(|file| (file, dialect))
        });
        Ok(Encoded {
            entities: written.ids.iter().map(|id| by_file_id[id]).collect(),
            text: text.transpose()?,
            bytes: written.bytes.into(),
            warnings,
        })
    }

    /// From now on the level has a file, and so perhaps other branches.
    pub(crate) fn mark_stored(&mut self) {
        self.next_id = None;
    }

    /// The level as RON, for a world to load. `is_whole` leaves the archetypes out.
    pub fn to_ron(&self, is_whole: bool) -> Result<Vec<u8>, Diagnostics> {
        let row = |id| (id, if is_whole { self.plain_row(id) } else { self.row_to_write(id) });
        let scene =
            self.stored(self.all().into_iter().chain([RESOURCES]).map(row), &mut Vec::new());
        Ok(write_level(scene, None, &self.schema, Format::Ron)?.bytes)
    }
}
