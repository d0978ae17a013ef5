//! [`check_files`]: everything that a load would report, for some files or all.

use crate::{
    input::SceneInput,
    library::Library,
    project::{
        Project,
        entry::{CheckedScene, Reading, unknown_names},
    },
    refusal::SceneRefusals,
    schema::{SchemaGuard, read_schema},
    selection::{library_with, paths_of_kind, select_files},
    storage::Storage,
};

use muster_core::{ComponentList, Schema, TypeRegistry};
use muster_model::{ComponentContent, Notes, RowBody, SceneReader, defaults_out_of_range};
use muster_syntax::{Diagnostic, Diagnostics, FileKind, Reporter};
use std::path::{Path, PathBuf};

/// What [`check_files`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Checked {
    /// Every error and warning.
    pub diagnostics: Diagnostics,
    /// How many archetype files were checked.
    pub archetypes: usize,
    /// How many scene files were checked.
    pub scenes: usize,
}

/// Checks the files and folders in `paths`, or with none the whole assets folder. Parents and placed
/// archetypes are looked up among those files first, and then in the assets folder. With `strict`,
/// what a scene has that the schema lacks is an error.
pub fn check_files(assets: &Path, paths: &[PathBuf], schema: &Schema, strict: bool) -> Checked {
    check(assets, paths, schema, strict, None)
}

/// The same by the linked components, whose setters, conversions and `validate` functions may refuse a value too.
pub fn check_linked(
    assets: &Path,
    paths: &[PathBuf],
    registry: &TypeRegistry,
    strict: bool,
) -> Checked {
    let may_refuse = registry.listed().iter().any(|info| info.plan().may_refuse());
    check(assets, paths, registry.schema(), strict, Some(registry).filter(|_| may_refuse))
}

fn check(
    assets: &Path,
    paths: &[PathBuf],
    schema: &Schema,
    strict: bool,
    registry: Option<&TypeRegistry>,
) -> Checked {
    let reading = Reading { scenes: true, mentions: false, strict };
    if paths.is_empty() {
        let project = Project::read(Storage::Disk, assets, schema, reading);
        let (library, mut problems) = (project.library(), defaults_out_of_range(schema));
        problems.extend(
            registry.into_iter().flat_map(|registry| {
                refusals(registry, library, library.names(), project.scenes())
            }),
        );
        let diagnostics = project.diagnostics().into_iter().chain(problems).collect();
        return Checked {
            diagnostics,
            archetypes: project.library().names().count(),
            scenes: project.scenes().count(),
        };
    }
    let mut problems = Vec::new();
    let files = select_files(&Storage::Disk, assets, paths, &mut problems);
    let [archetypes, scenes, schemas] = [FileKind::Archetype, FileKind::Scene, FileKind::Schema]
        .map(|kind| paths_of_kind(&files, kind));
    let (library, names) = library_with(assets, &archetypes, schema, false);
    problems.extend(names.iter().flat_map(|name| library.diagnostics_of(name)));
    let check =
        |path: &&Path| CheckedScene::new(SceneInput::stored(&Storage::Disk, path), schema, reading);
    let checked = Vec::from_iter(scenes.iter().map(check));
    problems.extend(checked.iter().flat_map(|scene| scene.diagnostics(&library)));
    if checked.iter().any(CheckedScene::refers_to_other_scenes) {
        let project = Project::read(Storage::Disk, assets, schema, reading);
        let all = checked.iter().chain(project.checked_scenes().map(|(_, scene)| scene));
        problems.extend(unknown_names(checked.iter(), all));
    }
    problems.extend(registry.into_iter().flat_map(|registry| {
        refusals(registry, &library, names.iter().map(String::as_str), scenes.iter().copied())
    }));
    problems.extend(schemas.iter().filter_map(|path| read_schema(path).err()).flatten());
    Checked {
        diagnostics: problems.into_iter().collect(),
        archetypes: archetypes.len(),
        scenes: scenes.len(),
    }
}

/// What the engine's own code refuses of these archetypes and scenes.
fn refusals<'a>(
    registry: &TypeRegistry,
    library: &Library,
    names: impl Iterator<Item = &'a str>,
    scenes: impl Iterator<Item = &'a Path>,
) -> Vec<Diagnostic> {
    let archetypes = names.filter_map(|name| library.find(name));
    let mut found =
        Vec::from_iter(archetypes.flat_map(|archetype| library.refusals(registry, &archetype)));
    let schema = registry.schema();
    for input in scenes.filter_map(|path| SceneInput::stored(&Storage::Disk, path).ok()) {
        let mut read = input.read(SceneReader::new(schema, false, Notes::default()), None);
        read.place(schema, Some(&|name| library.get(name)));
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
    let checked = SchemaGuard::new(schema, assets)
        .check()
        .and_then(|()| check_linked(assets, &[], L::registry(), false).diagnostics.into_result());
    if let Err(problems) = checked {
        panic!("\n{problems}\n");
    }
}
