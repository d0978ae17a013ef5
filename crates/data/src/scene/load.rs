//! [`SceneLoader`]: from a file into a world, all or nothing.

use crate::{
    archetype::instance::Instance,
    input::{ReadScene, SceneInput},
    library::Library,
    project::Project,
    storage::Storage,
    unknown_data::{FileIds, UnknownData, UnknownFields},
};
use foldhash::HashMap;
use muster_codec::{Columns, instantiate};
use muster_core::{
    Adapter, Annex, ComponentFactory, EntityId, Error, OwnedValue, Schema, Source, TypeInfo,
};
use muster_model::{
    ComponentContent, FindArchetype, Format, Notes, ParsedScene, PlacedRow, RowBody, SceneReader,
    possible_ids, remap,
};
use muster_syntax::{Code, Diagnostic, Diagnostics, Reporter};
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
        self.load_any(world, SceneInput::stored(&Storage::Disk, path.as_ref())?, self.library)
    }

    /// Loads a scene of a project, by its path from the assets folder. It places the project's archetypes,
    /// unless the loader has been given others.
    pub fn load_from(
        &self,
        world: &mut A::World,
        project: &Project,
        path: impl AsRef<Path>,
    ) -> Result<Loaded<A>, Diagnostics> {
        self.load_any(
            world,
            project.scene_input(path.as_ref())?,
            self.library.or(Some(project.library())),
        )
    }

    /// Loads a scene from memory. Messages call it `scene`.
    pub fn load(
        &self,
        world: &mut A::World,
        bytes: &[u8],
        format: Format,
    ) -> Result<Loaded<A>, Diagnostics> {
        self.load_any(
            world,
            SceneInput::new(Path::new("scene"), bytes.into(), Some(format))?,
            self.library,
        )
    }

    fn load_any(
        &self,
        world: &mut A::World,
        input: SceneInput<'_>,
        library: Option<&Library>,
    ) -> Result<Loaded<A>, Diagnostics> {
        let registry = self.factory.registry();
        let new_column =
            |info: &'static TypeInfo| Some(A::column(self.factory.find(info.into()).ok()?.1));
        let (schema, mut columns) = (registry.schema(), Columns::new(registry, &new_column));
        let mut read =
            input.read(SceneReader::new(schema, self.strict, Notes::default()), Some(&mut columns));
        drop(input);
        let find = library.map(|library| |name: &str| library.get(name));
        let placed = read.place(schema, find.as_ref().map(|find| find as FindArchetype<'_>));
        let ReadScene { scene, mut reporter, .. } = read;
        let path = reporter.file.path.clone();
        let values = if reporter.errors == 0 {
            typed_values(&scene, registry.components(), &mut reporter)
        } else {
            Vec::new()
        };
        let ((), warnings) = Diagnostics::from_iter(reporter.finish()).unless_errors(())?;

        let mut entities = Vec::with_capacity(scene.rows.len());
        let filled = self
            .spawn(world, &scene, &mut columns, &values, &mut entities)
            .and_then(|()| self.link(world, &values, &entities));
        if let Err(error) = filled {
            entities.into_iter().for_each(|entity| A::despawn(world, entity));
            return Err(Diagnostic::of_file(
                Code::Refused,
                &path,
                format!("the engine refuses a reference: {error}"),
            )
            .into());
        }
        set_parents::<A>(world, &scene, &placed, &entities);
        attach_notes::<A>(world, schema, &scene, placed, &entities);
        for (optional, &entity) in scene
            .rows
            .iter()
            .zip(&entities)
            .filter_map(|(row, entity)| Some((row.header.optional.as_ref()?, entity)))
        {
            optional
                .disabled_components
                .iter()
                .for_each(|name| self.factory.start_component_disabled(world, entity, name.into()));
            if optional.disabled {
                self.factory.start_disabled(world, entity);
            }
        }
        Ok(Loaded { entities, warnings })
    }

    /// Spawns the rows in order, each run of one shape as a batch.
    fn spawn(
        &self,
        world: &mut A::World,
        scene: &ParsedScene,
        columns: &mut Columns<'_>,
        values: &[(usize, Vec<OwnedValue>)],
        entities: &mut Vec<A::Entity>,
    ) -> Result<(), Error> {
        let storage =
            |info: &'static TypeInfo| self.factory.find(info.into()).map(|found| *found.1);
        let mut values = values.iter();
        for run in scene.rows.chunk_by(
            |a, b| matches!((&a.body, &b.body), (RowBody::Columns(a), RowBody::Columns(b)) if a == b),
        ) {
            let parts: Result<Vec<_>, Error> = match run[0].body {
                RowBody::Columns(shape) => columns.of_shape(shape).map(|(info, column)| Ok((storage(info)?, Source::draining(column)))).collect(),
                RowBody::Parts(_) => values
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
    scene: &ParsedScene,
    components: &[&'static TypeInfo],
    reporter: &mut Reporter,
) -> Vec<(usize, Vec<OwnedValue>)> {
    // Each missing id gets a row of its own past the end, so that two of them in a set stay two.
    let mut missing = HashMap::default();
    let mut row_of = |id: EntityId| {
        let next = scene.rows.len() + missing.len();
        let row = scene
            .by_id
            .get(&id.to_bits())
            .copied()
            .unwrap_or_else(|| *missing.entry(id).or_insert(next));
        Some(EntityId::new(row as u32, 0))
    };
    let mut all = Vec::new();
    for (index, row) in scene.rows.iter().enumerate() {
        let RowBody::Parts(parts) = &row.body else { continue };
        let values = parts.known.iter().filter_map(|known| {
            let (ComponentContent::Whole(value), info) = (&known.content, components[known.index])
            else {
                return None;
            };
            let mut value = Cow::Borrowed(value);
            if info.holds_entities() {
                remap(value.to_mut(), &mut row_of);
            }
            instantiate(info, &value)
                .inspect_err(|error| {
                    _ = reporter.error(
                        Code::Refused,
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
    scene: &ParsedScene,
    placed: &[PlacedRow],
    entities: &[A::Entity],
) {
    let implied = |row: usize| scene.rows[row].header.optional.is_none();
    let partly_listed: foldhash::HashSet<_> =
        placed.iter().filter(|one| implied(one.row)).map(|one| scene.parent_of(one.row)).collect();
    let first = placed
        .iter()
        .filter(|one| one.index > 0 && partly_listed.contains(&scene.parent_of(one.row)))
        .map(|one| one.row);
    let mut linked = vec![false; entities.len()];
    for row in
        first.chain(0..entities.len()).filter(|&row| !std::mem::replace(&mut linked[row], true))
    {
        if let Some(parent) = scene.parent_of(row) {
            A::set_parent(world, entities[row], Some(entities[parent]));
        }
    }
}

fn attach_notes<A: Adapter>(
    world: &mut A::World,
    schema: &Schema,
    scene: &ParsedScene,
    placed: Vec<PlacedRow>,
    entities: &[A::Entity],
) {
    let live = |id: EntityId| scene.by_id.get(&id.to_bits()).map(|&row| A::id(entities[row]));
    for PlacedRow { row, archetype, index, mut placed } in placed {
        placed.remap(live);
        Annex::change::<A>(world, entities[row], |annex| {
            annex.set_note(Arc::new(Instance { archetype, index }));
            annex.set_note(Arc::new(placed));
        });
    }

    let rows = scene.rows.iter().zip(entities).filter_map(|(row, &entity)| match &row.body {
        RowBody::Parts(parts) if parts.unknown_values().next().is_some() => {
            Some((row, parts, entity))
        }
        _ => None,
    });
    let rows: Vec<_> = rows.collect();
    if rows.is_empty() {
        return;
    }
    let of_entity: HashMap<_, _> = scene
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
                let (component, loaded) =
                    (schema.types()[known.index].name.clone(), known.saved_value(schema));
                UnknownFields { component, loaded, fields: known.unknown_fields.clone() }
            });
        let is_unknown = |name: &&String| {
            parts.unknown.iter().any(|component| component.0.split('@').next() == Some(name))
        };
        let disabled = row
            .header
            .optional
            .iter()
            .flat_map(|optional| &optional.disabled_components)
            .filter(is_unknown)
            .cloned()
            .collect();
        let kept = UnknownData {
            components: parts.unknown.clone(),
            fields: fields.collect(),
            disabled,
            ids: Arc::clone(&ids),
        };
        Annex::change::<A>(world, entity, |annex| annex.set_note(Arc::new(kept)));
    }
}
