//! [`Scene`]: a scene as plain data, for tools that have a schema but no world.

use super::{
    Data, Format, Header, Stored,
    draft::{Body, Content, Draft, Row},
    kept::put_back,
    placement,
    values::{remap, saved_only, unlike_edits},
    write_scene,
};
use crate::{
    Archetype, Diagnostic, Diagnostics, Library, read::component::key, sink::Sink,
    source::read_bytes, syntax::Dialect,
};
use muster_core::{EntityId, FieldType, Schema};
use std::path::Path;

/// A scene as plain data, at today's names and versions. Ids, placed archetypes and unknown data
/// stay as they are in the file.
#[derive(Debug, Clone)]
pub struct Scene<'s> {
    pub(super) schema: &'s Schema,
    pub(crate) entities: Vec<(Header, Vec<Stored>)>,
}

impl<'s> Scene<'s> {
    /// Reads a scene in the format of its extension, or a `.sparkscene`, with its warnings. With
    /// `strict`, what the schema lacks is an error instead of being kept.
    pub fn read(
        path: impl AsRef<Path>,
        schema: &'s Schema,
        strict: bool,
    ) -> Result<(Self, Diagnostics), Diagnostics> {
        let (path, mut draft) = (path.as_ref(), Draft::new(schema, strict, None));
        let mut sink = draft.read(path, read_bytes(path)?.into(), None)?;
        let scene = Self::from_draft(draft, &mut sink);
        if let Some(span) = sink.first_comment {
            sink.warning(span, "a scene's comments are not carried into a converted file")
                .set_help("keep the original, or copy them over");
        }
        Diagnostics::from_iter(sink.finish()).or(scene)
    }

    /// The scene in the text of `sink`'s file.
    pub(crate) fn read_text(schema: &'s Schema, dialect: Dialect, sink: &mut Sink) -> Self {
        let mut draft = Draft::new(schema, false, None);
        draft.read_text(dialect, sink);
        Self::from_draft(draft, sink)
    }

    /// [`check`](Self::check), for the text of `sink`'s file.
    #[cfg(feature = "toolbox")]
    pub(crate) fn check_text(
        schema: &Schema,
        dialect: Dialect,
        library: &Library,
        sink: &mut Sink,
    ) {
        let mut draft = Draft::new(schema, false, None);
        draft.read_text(dialect, sink);
        placement::expand(&mut draft, Some(library), sink);
    }

    /// Everything that a load would report, short of what the engine's own setters refuse.
    pub(crate) fn check(
        path: &Path,
        schema: &Schema,
        library: &Library,
        strict: bool,
    ) -> Result<Sink, Diagnostic> {
        let mut draft = Draft::new(schema, strict, None);
        let mut sink = draft.read(path, read_bytes(path)?.into(), None)?;
        placement::expand(&mut draft, Some(library), &mut sink);
        Ok(sink)
    }

    fn from_draft(draft: Draft<'s>, sink: &mut Sink) -> Self {
        let schema = draft.schema;
        let entity = |Row { header, body, .. }| {
            let Body::Parts(parts) = body else { return (header, Vec::new()) };
            let mut components = Vec::new();
            for known in &parts.known {
                let (ty, mut value, whole) = (
                    &schema.types()[known.index],
                    known.value(schema).into_owned(),
                    matches!(known.content, Content::Whole(_)),
                );
                saved_only(schema, &FieldType::Named(ty.name.clone()), &mut value);
                if !whole {
                    unlike_edits(&mut value);
                }
                if matches!(known.content, Content::Override(_, Some(_))) {
                    let message = format!(
                        "the migration of `{}` depends on whether its archetype has one",
                        ty.name
                    );
                    sink.once(true, known.span, message).set_help("run `muster upgrade` on this level first; or have the engine load it, and save it as a level");
                }
                if !known.unknown_fields.is_empty() {
                    let loaded = value.clone();
                    for lost in known
                        .unknown_fields
                        .iter()
                        .filter(|field| !put_back(&mut value, &loaded, &field.path, field))
                    {
                        sink.error(
                            known.span,
                            format!(
                                "the unknown field `{}` is in a place where it cannot be kept",
                                lost.name
                            ),
                        )
                        .set_help("remove it, or use a schema that has it");
                    }
                }
                components.push(Stored {
                    key: key(&ty.name, ty.version),
                    value,
                    regular: (whole && known.unknown_fields.is_empty()).then_some(known.index),
                });
            }
            components.extend(parts.unknown.into_iter().map(|(key, value)| Stored {
                key,
                value,
                regular: None,
            }));
            (header, components)
        };
        Self { schema, entities: draft.rows.into_iter().map(entity).collect() }
    }

    /// What spawning `count` instances of an archetype and saving them would give.
    pub fn of_archetype(archetype: &'s Archetype, count: usize) -> Self {
        let (schema, size) = (&*archetype.schema, archetype.entities.len() as u64);
        let mut entities = Vec::new();
        for first in (0..count as u64).map(|instance| instance * size) {
            for (id, entity) in (first..).zip(&archetype.entities) {
                let components = entity.components.iter().filter_map(|(name, value)| {
                    let (ty, mut value) = (schema.find(name)?, value.clone());
                    saved_only(schema, &FieldType::Named(name.clone()), &mut value);
                    remap(&mut value, |place| Some(EntityId::from_bits(first + place.to_bits())));
                    Some(Stored {
                        key: key(name, ty.version),
                        value,
                        regular: schema.types().element_offset(ty),
                    })
                });
                entities.push((
                    Header {
                        id,
                        parent: entity.parent.map(|parent| first + parent as u64),
                        rare: None,
                    },
                    components.collect(),
                ));
            }
        }
        Self { schema, entities }
    }

    /// How many entities the file has.
    pub fn entity_count(&self) -> usize {
        self.entities.len()
    }

    /// The scene in a format.
    pub fn to_bytes(&self, format: Format) -> Result<Vec<u8>, Diagnostics> {
        self.encode(format, false)
    }

    pub(super) fn encode(&self, format: Format, compact: bool) -> Result<Vec<u8>, Diagnostics> {
        let mut writer = format.writer(self.schema, compact);
        for (header, components) in &self.entities {
            let written =
                writer.entity(header, &components.iter().map(Data::Stored).collect::<Vec<_>>());
            written.map_err(|why| {
                Diagnostic::error(format!("cannot write entity {}: {why}", header.id))
            })?;
        }
        Ok(writer.finish())
    }

    /// Writes the scene in the format of the path's extension, atomically.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Diagnostics> {
        Ok(write_scene(path.as_ref(), &self.to_bytes(Format::required(path.as_ref())?)?)?)
    }
}
