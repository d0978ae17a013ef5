//! [`SceneLoader`]: from a file into a world, all or nothing.

use super::spawn::spawn;
use crate::{
    input::{ReadScene, SceneInput},
    library::Library,
    project::Project,
    refusal::SceneRefusals,
    storage::Storage,
    unknown_data::{FileIds, UnknownData, UnknownFields},
};
use foldhash::HashMap;
use muster_codec::Intake;
use muster_core::{Adapter, Annex, ComponentFactory, Schema, TypeInfo};
use muster_model::{
    Archetype, ComponentContent, FindArchetype, Format, Notes, ParsedScene, PlacedRow, RowBody,
    SceneReader, SceneRow, place_archetypes, possible_ids, remap,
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
    by_tree_alone: bool,
}

/// What a load spawned.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded<A: Adapter> {
    /// The entities in the file's order, then the children that placed archetypes added.
    pub entities: Vec<A::Entity>,
    /// Unknown data, old names and versions, values out of range or against a rule, and references to nobody.
    pub warnings: Diagnostics,
    /// How many of the entities went by the tree, and not by their plans.
    #[doc(hidden)]
    pub by_tree: usize,
}

impl<'a, A: Adapter> SceneLoader<'a, A> {
    /// A loader that keeps unknown data, and has no archetypes to place.
    pub fn new(factory: &'a ComponentFactory<A>) -> Self {
        Self { factory, library: None, strict: false, by_tree_alone: false }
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

    /// Leaves the plans out, for holding them against the tree.
    #[doc(hidden)]
    #[must_use]
    pub fn by_tree_alone(self) -> Self {
        Self { by_tree_alone: true, ..self }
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
        let (schema, new_column) = (registry.schema(), |index| A::column(self.factory.at(index).1));
        let find = library.map(|library| |name: &str| library.get(name));
        let find = find.as_ref().map(|find| find as FindArchetype<'_>);
        let (mut intake, by_plan) = (Intake::new(registry, &new_column, find), !self.by_tree_alone);
        let reader = SceneReader::new(schema, self.strict, Notes::default());
        let ReadScene { mut scene, mut notes, mut reporter } =
            input.read(reader, by_plan.then_some(&mut intake));
        drop(input);
        let mut add_unchanged = |archetype: &Archetype, index| {
            by_plan.then(|| intake.add_unchanged(archetype, index))?
        };
        let placed = place_archetypes(
            &mut scene,
            schema,
            find,
            &mut add_unchanged,
            &mut notes,
            &mut reporter,
        );
        let path = reporter.file.path.clone();
        let records = if reporter.errors == 0 {
            records(&scene, registry.components(), &mut intake, &mut reporter)
        } else {
            Vec::new()
        };
        let ((), warnings) = Diagnostics::from_iter(reporter.finish()).unless_errors(())?;

        let entities =
            spawn(self.factory, world, &scene, &placed, &records, intake).map_err(|error| {
                Diagnostic::of_file(
                    Code::Refused,
                    &path,
                    format!("the engine refuses a reference: {error}"),
                )
            })?;
        set_parents::<A>(world, &scene, &placed, &entities);
        keep_unknown_data::<A>(world, schema, &scene, &entities);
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
        let by_tree = scene.rows.iter().filter(|row| matches!(row.body, RowBody::Parts(_))).count();
        Ok(Loaded { entities, warnings, by_tree })
    }
}

/// The record of each row. Those that went by the tree join the columns here.
fn records(
    scene: &ParsedScene,
    components: &[&'static TypeInfo],
    intake: &mut Intake<'_>,
    reporter: &mut Reporter,
) -> Vec<u32> {
    let file = reporter.file.clone();
    let mut refusals = SceneRefusals::new(scene, &file);
    let record = |row: &SceneRow| {
        let parts = match &row.body {
            RowBody::Columns(record, _) => return *record,
            RowBody::Parts(parts) => parts,
        };
        for known in &parts.known {
            let ComponentContent::Whole(value) = &known.content else { continue };
            let (info, mut value) = (components[known.index], Cow::Borrowed(value));
            if info.holds_entities() {
                remap(value.to_mut(), |id| Some(intake.references.of_id(id.to_bits())));
            }
            if let Some(typed) =
                refusals.instantiate(info, &value, (row.header.id, known), reporter)
            {
                intake.columns.push_owned(known.index, typed);
            }
        }
        intake.columns.finish()
    };
    scene.rows.iter().map(record).collect()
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

fn keep_unknown_data<A: Adapter>(
    world: &mut A::World,
    schema: &Schema,
    scene: &ParsedScene,
    entities: &[A::Entity],
) {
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
