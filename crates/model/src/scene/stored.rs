//! Entities as a file holds them, for writing a scene that no world has held.

use super::{
    EntityHeader, OptionalKeys, SceneHead, StoredComponent, StoredEntity,
    parsed::{ComponentContent, ParsedScene, RowBody, SceneRow},
    unknown::put_back,
};
use crate::{
    archetype::Archetype,
    names::component_key,
    values::{each_entity, remap, saved_only, walk},
};
use foldhash::HashSet;
use muster_core::{EntityId, FieldType, Schema, Value};
use muster_syntax::{Code, Reporter};
use std::sync::Arc;

/// A scene as a file holds it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StoredScene {
    pub head: SceneHead,
    pub entities: Vec<StoredEntity>,
}

impl StoredScene {
    /// Notes in the head whether format 1 can say all of the entities.
    pub fn settle_format(&mut self, schema: &Schema) {
        let is_no_variant =
            |word: &&str| schema.types().iter().all(|ty| ty.variant(word).is_none());
        let relative =
            Vec::from_iter(["Add", "Multiply", "Replace"].into_iter().filter(is_no_variant));
        self.head.is_beyond_1 = !self.head.names.is_empty()
            || self.entities.iter().any(|entity| needs_format_2(entity, &relative));
    }
}

/// Whether an entity has a key, changes an element or has a relative value, as only format 2 can.
fn needs_format_2((header, components): &StoredEntity, relative: &[&str]) -> bool {
    let Some(keys) = &header.optional else { return false };
    let mut changes_element = false;
    for component in components.iter().filter(|_| keys.is_placed()) {
        walk(&component.value, &mut |part| {
            changes_element |= matches!(part, Value::Variant(name, edit) if name == "Edit" && edit.field("change").is_some() || relative.contains(&&**name));
        });
    }
    keys.ordered || keys.state || changes_element
}

impl ParsedScene {
    /// The scene at today's names and versions, with its unknown data back in place.
    pub fn into_stored(self, schema: &Schema, reporter: &mut Reporter) -> StoredScene {
        let mut entity = |SceneRow { mut header, body, .. }| {
            let RowBody::Parts(parts) = body else { return (header, Vec::new()) };
            for (index, patch) in &parts.overrides {
                let (ty, keys) = (
                    &schema.types()[*index],
                    Arc::make_mut(header.optional.get_or_insert_default()),
                );
                keys.overrides.push((
                    component_key(&ty.name, ty.version),
                    patch.component_value(schema, *index),
                ));
            }
            let mut components = Vec::new();
            for known in &parts.known {
                let ty = &schema.types()[known.index];
                let (mut value, whole) = (
                    known.saved_value(schema),
                    matches!(known.content, ComponentContent::Whole(_)),
                );
                if matches!(known.content, ComponentContent::Override(_, Some(_))) {
                    let message = format!(
                        "the migration of `{}` depends on whether its archetype has one",
                        ty.name
                    );
                    reporter.once(Code::Migration, true, known.span, message).set_help("run `muster upgrade` on this level first; or have the engine load it, and save it as a level");
                }
                if !known.unknown_fields.is_empty() {
                    let loaded = value.clone();
                    for lost in known
                        .unknown_fields
                        .iter()
                        .filter(|field| !put_back(&mut value, &loaded, &field.path, field))
                    {
                        reporter
                            .error(
                                Code::LostData,
                                known.span,
                                format!(
                                    "the unknown field `{}` is in a place where it cannot be kept",
                                    lost.name
                                ),
                            )
                            .set_help("remove it, or use a schema that has it");
                    }
                }
                components.push(StoredComponent {
                    key: component_key(&ty.name, ty.version),
                    value,
                    regular: (whole && known.unknown_fields.is_empty()).then_some(known.index),
                });
            }
            components.extend(parts.unknown.into_iter().map(|(key, value)| StoredComponent {
                key,
                value,
                regular: None,
            }));
            (header, components)
        };
        let entities = Vec::from_iter(self.rows.into_iter().map(&mut entity));
        let head = SceneHead {
            is_beyond_1: false,
            names: self.names,
            header: self.header,
            resources: self.resources.into_iter().flat_map(|row| entity(row).1).collect(),
        };
        let mut scene = StoredScene { head, entities };
        scene.settle_format(schema);
        scene
    }
}

/// What spawning `count` instances of an archetype and saving them would give.
pub fn stored_instances(archetype: &Archetype, count: usize) -> impl Iterator<Item = StoredEntity> {
    let (schema, size) = (archetype.schema(), archetype.entities().len() as u64);
    (0..count as u64 * size).map(move |id| {
        let (first, entity) = (id - id % size, &archetype.entities()[(id % size) as usize]);
        let components = entity.components.iter().filter_map(|(name, value)| {
            let (ty, mut value) = (schema.find(name)?, value.clone());
            saved_only(schema, &FieldType::Named(name.clone()), &mut value);
            remap(&mut value, |place| Some(EntityId::from_bits(first + place.to_bits())));
            Some(StoredComponent {
                key: component_key(name, ty.version),
                value,
                regular: schema.types().element_offset(ty),
            })
        });
        let parent = entity.parent.map(|parent| first + parent as u64);
        (EntityHeader { id, parent, optional: None }, components.collect())
    })
}

/// Leaves out the children that the archetype gives anyway, unless something refers to them, or their ids are
/// `needed` for another reason.
pub fn prune_children(StoredScene { head, entities }: &mut StoredScene, mut needed: HashSet<u64>) {
    let ordered = entities
        .iter()
        .filter(|entity| entity.0.optional.as_ref().is_some_and(|keys| keys.ordered));
    let ordered = HashSet::from_iter(ordered.map(|entity| Some(entity.0.id)));
    entities
        .iter()
        .flat_map(|entity| &entity.1)
        .chain(&head.resources)
        .for_each(|stored| each_entity(&stored.value, &mut |id| _ = needed.insert(id.to_bits())));
    for (header, components) in entities.iter().rev() {
        let bare = header.optional.as_ref().is_some_and(|optional| {
            optional.child.is_some()
                && **optional
                    == OptionalKeys { child: optional.child.clone(), ..OptionalKeys::default() }
        });
        if ordered.contains(&header.parent)
            || !bare
            || !components.is_empty()
            || needed.contains(&header.id)
        {
            needed.extend(header.parent.into_iter().chain([header.id]));
        }
    }
    entities.retain(|entity| needed.contains(&entity.0.id));
}
