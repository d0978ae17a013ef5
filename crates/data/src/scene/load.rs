//! [`SceneLoader`]: from a file into a world, all or nothing.

use super::{
    Format,
    draft::{Body, Content, Draft},
    kept::{FileIds, Kept, KeptFields},
    placement::{self, Expanded},
    plan::Columns,
    values::{possible_ids, remap, saved_only},
};
use crate::{
    Diagnostic, Diagnostics, Library, archetype::prefab::instantiate, sink::Sink,
    source::read_bytes,
};
use foldhash::HashMap;
use muster_core::{
    Adapter, Annex, ComponentFactory, EntityId, Error, FieldType, OwnedValue, Source, TypeInfo,
};
use std::{borrow::Cow, path::Path, sync::Arc};

/// Loads scenes into a world, which may have entities already.
///
/// A load is all or nothing: the whole file is read and checked before anything is spawned.
///
/// ```
/// # use muster::{Format, SceneLoader, Hecs, hecs::World};
/// # use muster_components::*;
/// let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
/// let scene = br#"Scene(version: 1, entities: [(components: { "Transform": (), "FromAMod": () })])"#;
/// assert!(SceneLoader::new(&factory).strict().load(&mut world, scene, Format::Ron).is_err());
/// let loaded = SceneLoader::new(&factory).load(&mut world, scene, Format::Ron)?;
/// assert_eq!((loaded.entities.len(), loaded.warnings.len()), (1, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct SceneLoader<'a, A: Adapter> {
    factory: &'a ComponentFactory<A>,
    library: Option<&'a Library>,
    strict: bool,
}

/// What a load spawned.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded<A: Adapter> {
    /// The entities in the file's order, then the children that placed archetypes added.
    pub entities: Vec<A::Entity>,
    /// Unknown data, old names and versions, values out of range, and references to nobody.
    pub warnings: Diagnostics,
}

/// The names of the data that a load kept on an entity because this build does not know it:
/// `Component`, or `Component.field`.
pub fn unknown_data<A: Adapter>(world: &A::World, entity: A::Entity) -> Vec<String> {
    let Some(kept) = Annex::read::<A, _>(world, entity, Annex::note::<Kept>).flatten() else {
        return Vec::new();
    };
    let fields = kept.fields.iter().flat_map(|kept| {
        kept.fields.iter().map(|field| {
            let path = field.path.iter().map(ToString::to_string).chain([field.name.clone()]);
            path.fold(kept.component.clone(), |all, step| {
                if step.starts_with('[') { all + &step } else { format!("{all}.{step}") }
            })
        })
    });
    kept.components.iter().map(|component| component.0.clone()).chain(fields).collect()
}

impl<'a, A: Adapter> SceneLoader<'a, A> {
    /// A loader that keeps unknown data, and has no archetypes to place.
    pub fn new(factory: &'a ComponentFactory<A>) -> Self {
        Self { factory, library: None, strict: false }
    }

    /// The archetypes that a level may place.
    #[must_use]
    pub fn archetypes(self, library: &'a Library) -> Self {
        Self { library: Some(library), ..self }
    }

    /// Refuses unknown components, fields, variants and versions, and references to nobody.
    #[must_use]
    pub fn strict(self) -> Self {
        Self { strict: true, ..self }
    }

    /// Loads a file in the format of its extension, or a `.sparkscene`.
    pub fn load_file(
        &self,
        world: &mut A::World,
        path: impl AsRef<Path>,
    ) -> Result<Loaded<A>, Diagnostics> {
        self.load_any(world, path.as_ref(), read_bytes(path.as_ref())?.into(), None)
    }

    /// Loads a scene from memory. Messages call it `scene`.
    pub fn load(
        &self,
        world: &mut A::World,
        bytes: &[u8],
        format: Format,
    ) -> Result<Loaded<A>, Diagnostics> {
        self.load_any(world, Path::new("scene"), bytes.into(), Some(format))
    }

    fn load_any(
        &self,
        world: &mut A::World,
        path: &Path,
        bytes: Cow<'_, [u8]>,
        format: Option<Format>,
    ) -> Result<Loaded<A>, Diagnostics> {
        let registry = self.factory.registry();
        let new_column =
            |info: &'static TypeInfo| Some(A::column(self.factory.find(info.into()).ok()?.1));
        let mut draft =
            Draft::new(registry.schema(), self.strict, Some(Columns::new(registry, &new_column)));
        let mut sink = draft.read(path, bytes, format)?;
        let placed = placement::expand(&mut draft, self.library, &mut sink);
        let values = if sink.errors == 0 {
            typed_values(&draft, registry.components(), &mut sink)
        } else {
            Vec::new()
        };
        let ((), warnings) = Diagnostics::from_iter(sink.finish()).or(())?;

        let mut entities = Vec::with_capacity(draft.rows.len());
        let filled = self
            .spawn(world, &mut draft, &values, &mut entities)
            .and_then(|()| self.link(world, &values, &entities));
        if let Err(error) = filled {
            entities.into_iter().for_each(|entity| A::despawn(world, entity));
            return Err(Diagnostic::in_file(
                path,
                format!("the engine refuses a reference: {error}"),
            )
            .into());
        }
        set_parents::<A>(world, &draft, &placed, &entities);
        attach_notes::<A>(world, &draft, placed, &entities);
        for (rare, &entity) in draft
            .rows
            .iter()
            .zip(&entities)
            .filter_map(|(row, entity)| Some((row.header.rare.as_ref()?, entity)))
        {
            rare.disabled_components
                .iter()
                .for_each(|name| self.factory.start_component_disabled(world, entity, name.into()));
            if rare.disabled {
                self.factory.start_disabled(world, entity);
            }
        }
        Ok(Loaded { entities, warnings })
    }

    /// Spawns the rows in order, each run of one shape as a batch.
    fn spawn(
        &self,
        world: &mut A::World,
        draft: &mut Draft<'_>,
        values: &[(usize, Vec<OwnedValue>)],
        entities: &mut Vec<A::Entity>,
    ) -> Result<(), Error> {
        let storage =
            |info: &'static TypeInfo| self.factory.find(info.into()).map(|found| *found.1);
        let (mut values, Some(columns)) = (values.iter(), &mut draft.columns) else {
            return Ok(());
        };
        for run in draft.rows.chunk_by(
            |a, b| matches!((&a.body, &b.body), (Body::Columns(a), Body::Columns(b)) if a == b),
        ) {
            let parts: Result<Vec<_>, Error> = match run[0].body {
                Body::Columns(shape) => {
                    let used = columns
                        .slots
                        .iter_mut()
                        .flatten()
                        .flatten()
                        .filter(|slot| columns.shapes[shape].contains(&slot.0.index));
                    used.map(|(plan, column)| Ok((storage(plan.info)?, Source::draining(column))))
                        .collect()
                }
                Body::Parts(_) => values
                    .next()
                    .into_iter()
                    .flat_map(|row| &row.1)
                    .map(|value| Ok((storage(value.type_info())?, Source::cloning(value.view()))))
                    .collect(),
            };
            A::spawn(world, &mut parts?, run.len(), entities);
        }
        Ok(())
    }

    /// Turns the references, which hold rows, into the new entities.
    fn link(
        &self,
        world: &mut A::World,
        values: &[(usize, Vec<OwnedValue>)],
        entities: &[A::Entity],
    ) -> Result<(), Error> {
        let live = |row: EntityId| entities.get(row.index() as usize).map(|&entity| A::id(entity));
        for (row, values) in values {
            for info in
                values.iter().map(OwnedValue::type_info).filter(|info| info.holds_entities())
            {
                self.factory.get_mut(world, entities[*row], info)?.remap_entities(live)?;
            }
        }
        Ok(())
    }
}

/// The typed components of each row that is not in the columns. A reference holds its target's row.
fn typed_values(
    draft: &Draft<'_>,
    components: &[&'static TypeInfo],
    sink: &mut Sink,
) -> Vec<(usize, Vec<OwnedValue>)> {
    // Each missing id gets a row of its own past the end, so that two of them in a set stay two.
    let mut missing = HashMap::default();
    let mut row_of = |id: EntityId| {
        let next = draft.rows.len() + missing.len();
        let row = draft
            .by_id
            .get(&id.to_bits())
            .copied()
            .unwrap_or_else(|| *missing.entry(id).or_insert(next));
        Some(EntityId::new(row as u32, 0))
    };
    let mut all = Vec::new();
    for (index, row) in draft.rows.iter().enumerate() {
        let Body::Parts(parts) = &row.body else { continue };
        let values = parts.known.iter().filter_map(|known| {
            let (Content::Whole(value), info) = (&known.content, components[known.index]) else {
                return None;
            };
            let mut value = Cow::Borrowed(value);
            if info.holds_entities() {
                remap(value.to_mut(), &mut row_of);
            }
            instantiate(info, &value)
                .inspect_err(|error| {
                    _ = sink.error(
                        known.span,
                        format!("the engine refuses this for entity {}: {error}", row.header.id),
                    )
                })
                .ok()
        });
        all.push((index, values.collect()));
    }
    all
}

/// Children keep the file's order, except that an archetype's own come first, in its order, unless
/// the file lists them all.
fn set_parents<A: Adapter>(
    world: &mut A::World,
    draft: &Draft<'_>,
    placed: &[Expanded],
    entities: &[A::Entity],
) {
    let implied = |row: usize| draft.rows[row].header.rare.is_none();
    let partly_listed: foldhash::HashSet<_> =
        placed.iter().filter(|one| implied(one.row)).map(|one| draft.parent_of(one.row)).collect();
    let first = placed
        .iter()
        .filter(|one| one.instance.index > 0 && partly_listed.contains(&draft.parent_of(one.row)))
        .map(|one| one.row);
    let mut linked = vec![false; entities.len()];
    for row in
        first.chain(0..entities.len()).filter(|&row| !std::mem::replace(&mut linked[row], true))
    {
        if let Some(parent) = draft.parent_of(row) {
            A::set_parent(world, entities[row], Some(entities[parent]));
        }
    }
}

fn attach_notes<A: Adapter>(
    world: &mut A::World,
    draft: &Draft<'_>,
    placed: Vec<Expanded>,
    entities: &[A::Entity],
) {
    let live = |id: EntityId| draft.by_id.get(&id.to_bits()).map(|&row| A::id(entities[row]));
    for Expanded { row, instance, mut placed } in placed {
        placed.overrides.iter_mut().for_each(|given| remap(&mut given.1, live));
        Annex::change::<A>(world, entities[row], |annex| {
            annex.set_note(Arc::new(instance));
            annex.set_note(Arc::new(placed));
        });
    }

    let rows = draft.rows.iter().zip(entities).filter_map(|(row, &entity)| match &row.body {
        Body::Parts(parts) if parts.unknown_values().next().is_some() => Some((row, parts, entity)),
        _ => None,
    });
    let rows: Vec<_> = rows.collect();
    if rows.is_empty() {
        return;
    }
    let of_entity: HashMap<_, _> = draft
        .rows
        .iter()
        .zip(entities)
        .map(|(row, &entity)| (A::id(entity), row.header.id))
        .collect();
    let mut numbers = foldhash::HashSet::default();
    rows.iter()
        .flat_map(|row| row.1.unknown_values())
        .for_each(|value| possible_ids(value, &mut numbers));
    let ids = Arc::new(FileIds { of_entity: of_entity.into(), numbers });
    for (row, parts, entity) in rows {
        let fields =
            parts.known.iter().filter(|known| !known.unknown_fields.is_empty()).map(|known| {
                let (component, mut loaded) = (
                    draft.schema.types()[known.index].name.clone(),
                    known.value(draft.schema).into_owned(),
                );
                saved_only(draft.schema, &FieldType::Named(component.clone()), &mut loaded);
                KeptFields { component, loaded, fields: known.unknown_fields.clone() }
            });
        let is_unknown = |name: &&String| {
            parts.unknown.iter().any(|component| component.0.split('@').next() == Some(name))
        };
        let disabled = row
            .header
            .rare
            .iter()
            .flat_map(|rare| &rare.disabled_components)
            .filter(is_unknown)
            .cloned()
            .collect();
        let kept = Kept {
            components: parts.unknown.clone(),
            fields: fields.collect(),
            disabled,
            ids: Arc::clone(&ids),
        };
        Annex::change::<A>(world, entity, |annex| annex.set_note(Arc::new(kept)));
    }
}
