//! [`Project`]: a project's files, read once and kept up to date.

pub(crate) mod entry;
mod mods;
mod packing;
mod root;
mod supplied;
mod update;

use crate::{
    input::SceneInput,
    library::Library,
    storage::{Storage, write::Replaces},
};
use entry::{CheckedScene, Overlay, ProjectFile, Reading};
use muster_core::Schema;
use muster_model::{ArchetypeGraph, ContentFile, Subject, default_references};
use muster_syntax::{Diagnostic, Diagnostics, SourceFile, Span};
use root::Root;
use std::{
    borrow::Cow,
    collections::BTreeMap,
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

/// The archetypes, records and scenes of an assets folder and its mods, each read once. When it is told of a changed file,
/// it reads that one, and checks again only what depends on it.
///
/// Its files come from a folder, from memory, from the binary or from a pack. A clone is cheap: it shares what
/// has been read, and the stored files, but has its own overlays.
///
/// ```
/// # use muster::{Project, prelude::*};
/// # let schema = muster_components::Components::registry().schema();
/// let mut project = Project::in_memory([("archetypes/Orc.ron", r#"(extends: ["Enemy"])"#)], schema);
/// assert_eq!(project.diagnostics()[0].code(), "unknown-archetype");
/// project.write("archetypes/Enemy.ron", "Archetype()")?;
/// assert!(project.library().get("Orc").is_ok());
/// # Ok::<(), muster::Diagnostics>(())
/// ```
#[derive(Clone)]
pub struct Project {
    /// The game's, and then each mod's.
    roots: Vec<Root>,
    reading: Reading,
    /// What is to be said of the project as a whole.
    notices: Vec<Diagnostic>,
    /// What the defaults in the schema name, each with its type.
    default_names: Arc<OnceLock<Vec<(String, Subject)>>>,
    /// By the path that a listing gives them; for an overlay outside the folders, by its identity.
    files: BTreeMap<Arc<Path>, ProjectFile>,
    overlays: BTreeMap<Arc<Path>, Overlay>,
    library: Library,
}

impl Project {
    /// Reads an assets folder. What is wrong with it is in [`diagnostics`](Self::diagnostics).
    pub fn open(assets: impl AsRef<Path>, schema: &Schema) -> Self {
        Self::read(Storage::Disk, assets.as_ref(), schema, Reading::ALL)
    }

    /// A project whose files are in memory, each with its path from the assets folder.
    pub fn in_memory<P: Into<PathBuf>, B: Into<Vec<u8>>>(
        files: impl IntoIterator<Item = (P, B)>,
        schema: &Schema,
    ) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (path.into(), Cow::Owned(bytes.into())));
        Self::read(Storage::memory(files.collect(), false), Path::new(""), schema, Reading::ALL)
    }

    /// A read-only project whose files are part of the binary, as `muster_audit::embed_assets` lists them.
    pub fn embedded(files: &[(&str, &'static [u8])], schema: &Schema) -> Self {
        let files = files.iter().map(|&(path, bytes)| (path.into(), Cow::Borrowed(bytes)));
        Self::read(Storage::memory(files.collect(), true), Path::new(""), schema, Reading::ALL)
    }

    #[doc(hidden)]
    pub fn read(storage: Storage, assets: &Path, schema: &Schema, reading: Reading) -> Self {
        let mut project = Self::unread(vec![Root::new(storage, assets, None)], schema, reading);
        project.reload();
        project
    }

    fn unread(roots: Vec<Root>, schema: &Schema, reading: Reading) -> Self {
        let library =
            Library::new(ArchetypeGraph::new(Arc::new(schema.clone()), Vec::new()), Vec::new());
        Self {
            roots,
            reading,
            notices: Vec::new(),
            default_names: Arc::default(),
            files: BTreeMap::new(),
            overlays: BTreeMap::new(),
            library,
        }
    }

    /// The assets folder. It is the empty path for a project that is not on disk.
    pub fn assets(&self) -> &Path {
        self.roots[0].folder()
    }

    /// The schema that the files are read by.
    pub fn schema(&self) -> &Schema {
        self.library.graph().schema()
    }

    /// The archetypes and the records.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// The paths of the scenes, sorted.
    pub fn scenes(&self) -> impl Iterator<Item = &Path> {
        self.checked_scenes().map(|(path, _)| path)
    }

    /// Every problem of every file.
    pub fn diagnostics(&self) -> Diagnostics {
        // Only what has no errors is packed.
        if self.library.is_packed() {
            return Diagnostics::default();
        }
        let of_scenes =
            self.checked_scenes().flat_map(|(_, scene)| scene.diagnostics(&self.library));
        let scenes = || self.checked_scenes().map(|(_, scene)| scene);
        of_scenes
            .chain(entry::unknown_names(scenes(), scenes()))
            .chain(self.library.diagnostics())
            .chain(self.wrong_defaults())
            .collect()
    }

    /// A warning for each default in the engine's code that names no archetype or record, or names one by an alias.
    fn wrong_defaults(&self) -> impl Iterator<Item = Diagnostic> {
        let named = |(ty, reference): (&str, _)| Some((ty.to_owned(), Subject::of(&reference)?));
        let names = self.default_names.get_or_init(|| {
            default_references(self.schema()).into_iter().filter_map(named).collect()
        });
        names.iter().filter_map(|(ty, subject)| {
            let problem = self.library.graph().reference_problem(subject, usize::MAX, || None)?;
            let warning = Diagnostic::new(
                problem.kind(),
                format!("in the default of `{ty}`, {}", problem.message()),
            );
            Some(warning.into_warning().with_help("change that default in the engine"))
        })
    }

    /// Reads `text` in place of a file, as for one that is open in an editor. The file becomes part
    /// of the project, wherever it is.
    pub fn overlay(&mut self, path: impl AsRef<Path>, text: &str) {
        let file = SourceFile::new(path.as_ref(), text.trim_start_matches('\u{feff}'));
        self.overlay_all([(path.as_ref(), Overlay::Text(file))]);
    }

    /// Stores a file atomically, and reads it. One that is read-only is refused, as is an archetype
    /// that has changed since the project read it.
    pub fn write(
        &mut self,
        path: impl AsRef<Path>,
        bytes: impl AsRef<[u8]>,
    ) -> Result<(), Diagnostic> {
        let read = self.content_file(path.as_ref());
        let replaces = read.map_or(Replaces::Anything, |file| Replaces::text(&file.source));
        self.storage_of(path.as_ref()).write(path.as_ref(), bytes.as_ref(), replaces)?;
        self.reload_files([path]);
        Ok(())
    }

    /// Deletes a stored file. A read-only file is refused.
    pub fn delete(&mut self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        self.storage_of(path.as_ref()).delete(path.as_ref())?;
        self.reload_files([path]);
        Ok(())
    }

    #[doc(hidden)]
    pub fn storage(&self) -> &Storage {
        &self.roots[0].storage
    }

    #[doc(hidden)]
    pub fn storage_of(&self, path: &Path) -> &Storage {
        &self.root_of(&self.key_of(path)).storage
    }

    /// The text of a file as the project has it, or else as it is stored.
    #[doc(hidden)]
    pub fn source(&self, path: &Path) -> Result<Arc<SourceFile>, Diagnostic> {
        let key = self.key_of(path);
        match (self.overlays.get(&*key), self.files.get(&*key)) {
            (Some(Overlay::Text(source)), _) => Ok(Arc::clone(source)),
            (_, Some(ProjectFile::Content(file)))
                if file.source.path == path && !file.source.synthetic =>
            {
                Ok(Arc::clone(&file.source))
            }
            _ => self.root_of(&key).storage.read_text(path),
        }
    }

    /// Each file's text, with what it refers to; with `only`, just that file's.
    #[doc(hidden)]
    pub fn mentions(
        &self,
        only: Option<&Path>,
    ) -> impl Iterator<Item = (&Arc<SourceFile>, &[(Span, Subject)])> {
        let one = only.and_then(|path| self.files.get_key_value(&*self.key_of(path)));
        let all = only.is_none().then_some(&self.files).into_iter().flatten();
        all.chain(one).filter_map(|(path, file)| match file {
            ProjectFile::Content(file) => Some((&file.source, &*file.mentions)),
            _ => self
                .checked_scene(path, file)
                .and_then(|scene| Some((scene.file.as_ref()?, &*scene.mentions))),
        })
    }

    #[doc(hidden)]
    pub fn content_file(&self, path: &Path) -> Option<&Arc<ContentFile>> {
        let ProjectFile::Content(file) = self.files.get(&*self.key_of(path))? else {
            return None;
        };
        Some(file)
    }

    /// A scene's file, by its path from the assets folder or a mod's.
    pub(crate) fn scene_input(&self, path: &Path) -> Result<SceneInput<'static>, Diagnostic> {
        let (root, path) =
            self.find_in_mods(path).unwrap_or_else(|| (&self.roots[0], self.assets().join(path)));
        match self.overlays.get(&*self.key_of(&path)) {
            Some(Overlay::Text(source)) => SceneInput::of_text(source),
            _ => SceneInput::stored(&root.storage, &path),
        }
    }

    fn checked_scene<'p>(&self, path: &Path, file: &'p ProjectFile) -> Option<&'p CheckedScene> {
        let ProjectFile::Scene(scene) = file else { return None };
        let root = self.root_of(path);
        scene.checked((&root.storage, root.from_mod.as_ref()), path, self.schema(), self.reading)
    }

    pub(crate) fn checked_scenes(&self) -> impl Iterator<Item = (&Path, &CheckedScene)> {
        self.files
            .iter()
            .filter_map(|(path, file)| Some((&**path, self.checked_scene(path, file)?)))
    }
}

impl fmt::Debug for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Project")
            .field("assets", &self.assets())
            .field("files", &self.files.len())
            .finish_non_exhaustive()
    }
}

impl Library {
    /// Reads the archetypes and records of an assets folder. The archetypes are those under `archetypes/` in it,
    /// or, if there is no such folder, all of them. Any error in any file fails it, and all are reported.
    pub fn load(assets: impl AsRef<Path>, schema: &Schema) -> Result<Self, Diagnostics> {
        let library = Self::open(assets, schema);
        library.diagnostics().into_result().map(|()| library)
    }

    /// Like [`load`](Self::load), but an error fails only the archetypes that it touches.
    pub fn open(assets: impl AsRef<Path>, schema: &Schema) -> Self {
        Project::read(Storage::Disk, assets.as_ref(), schema, Reading::ARCHETYPES).library
    }
}
