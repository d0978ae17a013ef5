//! [`check_files`]: everything that a load would report, for some files or all.

use crate::{
    input::SceneInput,
    project::{
        Project,
        entry::{CheckedScene, Reading},
    },
    schema::{SchemaGuard, read_schema},
    selection::{library_with, paths_of_kind, select_files},
    storage::Storage,
};
use muster_core::{ComponentList, Schema};
use muster_syntax::{Diagnostics, FileKind};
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
    let reading = Reading { scenes: true, mentions: false, strict };
    if paths.is_empty() {
        let project = Project::read(Storage::Disk, assets, schema, reading);
        let diagnostics = project.diagnostics();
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
    for path in &scenes {
        problems.extend(
            CheckedScene::new(SceneInput::stored(&Storage::Disk, path), schema, reading)
                .diagnostics(&library),
        );
    }
    problems.extend(schemas.iter().filter_map(|path| read_schema(path).err()).flatten());
    Checked {
        diagnostics: problems.into_iter().collect(),
        archetypes: archetypes.len(),
        scenes: scenes.len(),
    }
}

/// The guard as a one-line test: `assert_schema_is_current::<Components>("assets")`.
///
/// # Panics
/// If `schema.ron` in the assets folder is out of date, or an asset has an error.
#[track_caller]
pub fn assert_schema_is_current<L: ComponentList>(assets: impl AsRef<Path>) {
    let (schema, assets) = (L::registry().schema(), assets.as_ref());
    let checked = SchemaGuard::new(schema, assets)
        .check()
        .and_then(|()| check_files(assets, &[], schema, false).diagnostics.into_result());
    if let Err(problems) = checked {
        panic!("\n{problems}\n");
    }
}
