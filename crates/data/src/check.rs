//! [`check_files`]: everything that a load would report, for some files or all.

use crate::{
    input::SceneInput,
    library::Library,
    project::{
        Project,
        entry::{CheckedScene, Reading, unknown_names},
    },
    refusal::{SceneRefusals, may_refuse, refusals_of},
    schema::{SchemaGuard, read_schema},
    selection::{library_with, paths_of_kind, select_files},
    storage::Storage,
};

use foldhash::HashSet;
use muster_core::{ComponentList, Schema, TypeRegistry};
use muster_model::{ComponentContent, Notes, RowBody, SceneReader, defaults_out_of_range};
use muster_syntax::{Code, Diagnostic, Diagnostics, FileKind, Reporter};
use std::{
    cell::LazyCell,
    path::{Path, PathBuf},
};

/// What [`check_files`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Checked {
    /// Every error and warning.
    pub diagnostics: Diagnostics,
    /// How many archetypes were checked.
    pub archetypes: usize,
    /// How many scene files were checked.
    pub scenes: usize,
    /// How many records were checked.
    pub records: usize,
}

/// Checks the files and folders in `paths`, or with none the whole assets folder. Parents and placed
/// archetypes are looked up among those files first, and then in the assets folder. With `strict`,
/// what a scene has that the schema lacks is an error.
pub fn check_files(assets: &Path, paths: &[PathBuf], schema: &Schema, strict: bool) -> Checked {
    Check { assets, mods: &[], schema, registry: None, strict }.run(paths)
}

/// How files are checked.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs, reason = "public only for the command line")]
pub struct Check<'a> {
    pub assets: &'a Path,
    pub mods: &'a [PathBuf],
    pub schema: &'a Schema,
    /// The linked components, whose setters, conversions and `validate` functions may refuse a value too.
    pub registry: Option<&'a TypeRegistry>,
    pub strict: bool,
}

impl Check<'_> {
    fn reading(&self) -> Reading {
        Reading { scenes: true, strict: self.strict, ..Reading::ARCHETYPES }
    }

    /// As [`check_files`].
    pub fn run(&self, paths: &[PathBuf]) -> Checked {
        let project = Project::read_with_mods(self.assets, self.mods, self.schema, self.reading());
        let mut checked =
            if paths.is_empty() { self.whole(&project) } else { self.some(&project, paths) };
        if paths.is_empty() && checked.diagnostics.has_errors() {
            checked.diagnostics =
                checked.diagnostics.into_iter().chain(self.broken_mods()).collect();
        }
        checked
    }

    /// An error that names each mod which the game would leave out.
    pub fn broken_mods(&self) -> Vec<Diagnostic> {
        let mut project = LazyCell::new(|| {
            Project::read(Storage::Disk, self.assets, self.schema, self.reading())
        });
        let refused =
            self.mods.iter().filter_map(|folder| project.try_mod(folder, self.registry).err());
        refused.flatten().filter(|one| one.kind() == Code::BrokenMod).collect()
    }

    /// Checks a project that has been read.
    pub fn whole(&self, project: &Project) -> Checked {
        let (library, mut problems) = (project.library(), defaults_out_of_range(self.schema));
        problems.extend(
            self.registry
                .into_iter()
                .flat_map(|registry| refusals(registry, library, library.keys(), project.scenes())),
        );
        let records = library.listed().filter(|one| one.kind.is_some()).count();
        Checked {
            diagnostics: project.diagnostics().into_iter().chain(problems).collect(),
            archetypes: library.listed().count() - records,
            scenes: project.scenes().count(),
            records,
        }
    }

    fn some(&self, project: &Project, paths: &[PathBuf]) -> Checked {
        let mut problems = Vec::new();
        let files = select_files(&Storage::Disk, self.assets, paths, self.schema, &mut problems);
        let [archetypes, scenes, schemas] =
            [FileKind::Archetype, FileKind::Scene, FileKind::Schema]
                .map(|kind| paths_of_kind(&files, kind));
        let (library, names) = library_with(project, &archetypes, false);
        problems.extend(names.iter().flat_map(|name| library.diagnostics_of(name)));
        // A patch with no target, and a conflict between mods, belong to no archetype.
        let chosen = HashSet::from_iter(archetypes.iter().copied());
        problems.extend(
            library
                .diagnostics()
                .into_iter()
                .filter(|one| one.location().is_some_and(|at| chosen.contains(at.path()))),
        );
        let check = |path: &&Path| {
            CheckedScene::new(
                SceneInput::stored(&Storage::Disk, path),
                self.schema,
                self.reading(),
                project.mod_at(path),
            )
        };
        let checked = Vec::from_iter(scenes.iter().map(check));
        problems.extend(checked.iter().flat_map(|scene| scene.diagnostics(&library)));
        if checked.iter().any(CheckedScene::refers_to_other_scenes) {
            let all = checked.iter().chain(project.checked_scenes().map(|(_, scene)| scene));
            problems.extend(unknown_names(checked.iter(), all));
        }
        problems.extend(self.registry.into_iter().flat_map(|registry| {
            refusals(registry, &library, names.iter().map(String::as_str), scenes.iter().copied())
        }));
        problems.extend(schemas.iter().filter_map(|path| read_schema(path).err()).flatten());
        let own = Vec::from_iter(
            library.graph().named().filter(|one| chosen.contains(&*one.source.path)),
        );
        let records = own.iter().filter(|one| one.kind.is_some()).count();
        Checked {
            diagnostics: problems.into_iter().collect(),
            archetypes: own.len() - records,
            scenes: scenes.len(),
            records,
        }
    }
}

/// What the engine's own code refuses of these archetypes, records and scenes.
fn refusals<'a>(
    registry: &TypeRegistry,
    library: &Library,
    names: impl Iterator<Item = &'a str>,
    scenes: impl Iterator<Item = &'a Path>,
) -> Vec<Diagnostic> {
    let mut found = refusals_of(registry, library, names);
    let scenes = may_refuse(registry).then_some(scenes).into_iter().flatten();
    let schema = registry.schema();
    for input in scenes.filter_map(|path| SceneInput::stored(&Storage::Disk, path).ok()) {
        let mut read = input.read(SceneReader::new(schema, false, Notes::default()), None);
        read.place(schema, Some(&|name| library.placeable(name)));
        let mut reporter = Reporter::new(&read.reporter.file);
        let mut refusals = SceneRefusals::new(&read.scene, &read.reporter.file);
        for row in read.scene.rows.iter().chain(&read.scene.resources) {
            let RowBody::Parts(parts) = &row.body else { continue };
            for known in &parts.known {
                let info = registry.listed()[known.index];
                if let ComponentContent::Whole(value) = &known.content
                    && info.plan().may_refuse()
                {
                    refusals.instantiate(info, value, (row.header.id, known), &mut reporter);
                }
            }
        }
        found.extend(reporter.finish());
    }
    found
}

/// The guard as a one-line test: `assert_schema_is_current::<Components>("assets")`.
///
/// # Panics
/// If `schema.ron` in the assets folder is out of date, or an asset has an error, or a value
/// that the engine's own code refuses.
#[track_caller]
pub fn assert_schema_is_current<L: ComponentList>(assets: impl AsRef<Path>) {
    let (schema, assets) = (L::registry().schema(), assets.as_ref());
    let checked = SchemaGuard::new(schema, assets).check().and_then(|()| {
        Check { assets, mods: &[], schema, registry: Some(L::registry()), strict: false }
            .run(&[])
            .diagnostics
            .into_result()
    });
    if let Err(problems) = checked {
        panic!("\n{problems}\n");
    }
}
