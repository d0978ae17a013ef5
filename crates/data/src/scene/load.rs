//! [`SceneLoader`]: from a file into a world, all or nothing.

use super::{
    neighbours::Neighbours,
    remember::{origin_of, remember},
    spawn::{Typed, spawn},
};
use crate::{
    archetype::implied::{self, implied_by},
    input::{ReadScene, SceneInput},
    library::Library,
    project::Project,
    refusal::SceneRefusals,
    storage::Storage,
};
use muster_codec::Intake;
use muster_core::{Adapter, ComponentFactory, Error, TypeInfo};
use muster_model::{
    Archetype, ComponentContent, FindArchetype, Format, KnownComponent, Notes, ParsedScene,
    PlacedRow, RowBody, SceneReader, SceneRow, place_archetypes, remap,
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
    /// In a box, so that the loader is `Unpin` whatever the handle is.
    replaced: Box<[A::Entity]>,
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
        Self { factory, library: None, strict: false, by_tree_alone: false, replaced: Box::new([]) }
    }

    /// The archetypes that a level may place, and that the instances of a saved game follow.
    #[must_use]
    pub fn archetypes(self, library: &'a Library) -> Self {
        Self { library: Some(library), ..self }
    }

    /// Refuses unknown components, fields, variants and versions, and references to nobody.
    #[must_use]
    pub fn strict(self) -> Self {
        Self { strict: true, ..self }
    }

    /// Despawns these entities once the file has been read and checked, and before its own get their components. So a bad file
    /// leaves the game as it was, and the two never meet.
    #[must_use]
    pub fn replacing(self, entities: impl IntoIterator<Item = A::Entity>) -> Self {
        Self { replaced: entities.into_iter().collect(), ..self }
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

    /// Loads a scene of a project, by its path from the assets folder or a mod's. It places the project's archetypes,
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

    /// Loads a file that has been read already.
    #[doc(hidden)]
    pub fn load_read(
        &self,
        world: &mut A::World,
        path: &Path,
        bytes: Cow<'_, [u8]>,
    ) -> Result<Loaded<A>, Diagnostics> {
        self.load_any(world, SceneInput::new(path, bytes, None)?, self.library)
    }

    fn load_any(
        &self,
        world: &mut A::World,
        input: SceneInput<'_>,
        library: Option<&Library>,
    ) -> Result<Loaded<A>, Diagnostics> {
        let registry = self.factory.registry();
        let (schema, new_column) = (registry.schema(), |index| A::column(self.factory.at(index).1));
        let find = library.map(|library| |name: &str| library.placeable(name));
        let find = find.as_ref().map(|find| find as FindArchetype<'_>);
        let (mut intake, by_plan) = (Intake::new(registry, &new_column, find), !self.by_tree_alone);
        let reader = SceneReader::new(schema, self.strict, Notes::default());
        let ReadScene { mut scene, mut notes, mut reporter } =
            input.read(reader, by_plan.then_some(&mut intake));
        let mut origin = origin_of(&scene, input);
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
        let mut typed = if reporter.errors == 0 {
            typed(&scene, registry.listed(), &mut intake, &mut reporter)
        } else {
            Typed::default()
        };
        let ((), warnings) = Diagnostics::from_iter(reporter.finish()).unless_errors(())?;

        let mut neighbours = Neighbours::of(self.factory, world, &scene);
        origin
            .links
            .get_mut()
            .into_iter()
            .for_each(|links| links.names = std::mem::take(&mut neighbours.names));
        let origin = Arc::new(origin);
        let (entities, problems) = A::assemble(world, |world| {
            let entities = spawn(
                self.factory,
                world,
                (&scene, &origin),
                (&placed, &self.replaced),
                &mut typed,
                intake,
            )?;
            for row in child_order(&scene, &placed) {
                if let Some(parent) = scene.parent_of(row) {
                    A::set_parent(world, entities[row], Some(entities[parent]));
                }
            }
            remember(
                self.factory,
                world,
                (&scene, &origin),
                &entities,
                std::mem::take(&mut typed.resources),
            );
            let arrivals =
                Vec::from_iter(scene.own_names().map(|(row, name)| (name, A::id(entities[row]))));
            let problems = neighbours.introduce(self.factory, world, &arrivals);
            Ok((entities, problems))
        })
        .map_err(|error: Error| {
            Diagnostic::of_file(
                Code::Refused,
                &path,
                format!("the engine refuses a reference: {error}"),
            )
        })?;
        let warnings = warnings.into_iter().chain(problems).collect();
        for (given, rows) in &typed.shapes {
            let types = implied_by(self.factory, world, given.iter().copied());
            rows.iter().for_each(|&row| {
                implied::note(self.factory, world, entities[row as usize], &types)
            });
        }
        for (optional, &entity) in scene
            .rows
            .iter()
            .zip(&entities)
            .filter_map(|(row, entity)| Some((row.header.optional.as_ref()?, entity)))
        {
            // An observer may have despawned it.
            if !A::contains(world, entity) {
                continue;
            }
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

/// The rows that went by the tree join the columns here.
fn typed(
    scene: &ParsedScene,
    components: &[&'static TypeInfo],
    intake: &mut Intake<'_>,
    reporter: &mut Reporter,
) -> Typed {
    let file = reporter.file.clone();
    let mut refusals = SceneRefusals::new(scene, &file);
    let mut instantiate = |row: &SceneRow, known: &KnownComponent, intake: &mut Intake<'_>| {
        let ComponentContent::Whole(value) = &known.content else { return None };
        let (info, mut value) = (components[known.index], Cow::Borrowed(value));
        if info.holds_entities() {
            remap(value.to_mut(), |id| Some(intake.references.of_id(id.to_bits())));
        }
        refusals.instantiate(info, &value, (row.header.id, known), reporter)
    };
    let mut typed = Typed { records: Vec::with_capacity(scene.rows.len()), ..Typed::default() };
    for row in &scene.rows {
        typed.records.push(match &row.body {
            RowBody::Columns(record, _) => *record,
            RowBody::Parts(parts) => {
                for known in &parts.known {
                    if let Some(component) = instantiate(row, known, intake) {
                        intake.columns.push_owned(known.index, component);
                    }
                }
                intake.columns.finish()
            }
        });
    }
    for row in &scene.resources {
        let RowBody::Parts(parts) = &row.body else { continue };
        typed.resources.push(parts.known.first().and_then(|known| instantiate(row, known, intake)));
    }
    typed
}

/// The rows, in the order in which they join their parents. That is the file's, except that an archetype's own children
/// come first, in its order, unless the file lists them all or their parent is `ordered`.
pub(super) fn child_order(scene: &ParsedScene, placed: &[PlacedRow]) -> Vec<usize> {
    let implied = |row: usize| scene.rows[row].header.optional.is_none();
    let is_ordered = |row: usize| scene.rows[row].keys().is_some_and(|keys| keys.ordered);
    let parents = placed.iter().filter(|one| implied(one.row)).map(|one| scene.parent_of(one.row));
    let partly_listed: foldhash::HashSet<_> =
        parents.filter(|parent| !parent.is_some_and(is_ordered)).collect();
    let first = placed
        .iter()
        .filter(|one| {
            one.index > 0
                && !partly_listed.is_empty()
                && partly_listed.contains(&scene.parent_of(one.row))
        })
        .map(|one| one.row);
    let mut is_listed = vec![false; scene.rows.len()];
    first
        .chain(0..scene.rows.len())
        .filter(|&row| !std::mem::replace(&mut is_listed[row], true))
        .collect()
}
