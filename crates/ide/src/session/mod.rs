//! [`Session`]: a project and one level as an editor has them, with one history of edits for both.
//!
//! An archetype's file that has been edited is a draft: an overlay of the project until it is saved.

mod applying;
mod archetypes;
mod catalog;
mod disk;
mod game;
mod history;
mod locate;
mod recovery;
mod saving;
mod table;

pub use catalog::{Catalog, Entry, Relatives};
pub use disk::Conflict;
pub use game::Game;
pub use locate::Spot;
pub use recovery::{Recovered, UnsavedWork};
pub use saving::SavePlan;
pub use table::{Cell, columns};

use crate::{
    changes::Changes,
    level::{Encoded, Engine, Level},
    workspace::Workspace,
};
use history::History;
use muster_core::{Schema, TypeRegistry};
use muster_data::{
    __private::{Overlay, Reading, Storage, choose_schema},
    Library, Project, read_schema,
};
use muster_model::{Format, StableHash};
use muster_syntax::{Code, Diagnostic, Diagnostics, SourceFile};
use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};

/// Where a project is.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Folders {
    pub assets: PathBuf,
    pub mods: Vec<PathBuf>,
    /// The schema's file, if it is not the one in the assets.
    pub schema: Option<PathBuf>,
}

impl Folders {
    pub fn schema_file(&self) -> PathBuf {
        self.schema.clone().unwrap_or_else(|| self.assets.join("schema.ron"))
    }

    /// A name for the project that is the same in every run.
    pub fn key(&self) -> String {
        format!("{:016x}", StableHash::of(Storage::Disk.identity(&self.assets).display()).finish())
    }

    fn schema_bytes(&self) -> Option<Vec<u8>> {
        Storage::Disk.read(&self.schema_file()).ok().map(Cow::into_owned)
    }

    fn read_project(&self, schema: &Schema) -> Project {
        Project::read_with_mods(&self.assets, &self.mods, schema, Reading::FOR_EDITS)
    }

    /// The schema, and a warning if it or the binary is out of date.
    fn read_schema(
        &self,
        linked: Option<&'static TypeRegistry>,
    ) -> Result<(Cow<'static, Schema>, Option<Diagnostic>), Diagnostics> {
        let Some(linked) = linked else {
            return Ok((Cow::Owned(read_schema(self.schema_file())?), None));
        };
        let chosen = choose_schema(&self.assets, self.schema.as_deref(), linked.schema())?;
        Ok((chosen.schema, chosen.warning))
    }
}

/// The text of a file; `None` if there is no such file.
type Text = Option<Arc<SourceFile>>;

fn is_same(a: &Text, b: &Text) -> bool {
    a.as_ref().map(|file| &file.text) == b.as_ref().map(|file| &file.text)
}

/// A file of archetypes or records that has been edited.
#[derive(Debug, Clone)]
struct Draft {
    now: Text,
    /// As it was last read or written.
    stored: Text,
}

impl Draft {
    fn is_unsaved(&self) -> bool {
        !is_same(&self.now, &self.stored)
    }
}

/// The file of the open level.
#[derive(Debug, Clone, Default)]
struct LevelFile {
    /// `None` for a new level, and for one in a format that is only read.
    path: Option<PathBuf>,
    /// The text that a save changes.
    known: Encoded,
    /// The file as it was last read or written.
    stored: Option<Arc<[u8]>>,
    /// What the level has lost on its way through a merge or a new schema, which the next save tells of.
    lost: Vec<String>,
    /// Tells one state of the level from every other.
    revision: u64,
    saved_revision: Option<u64>,
}

#[derive(Debug)]
pub struct Session {
    pub folders: Folders,
    linked: Option<&'static TypeRegistry>,
    /// The schema's file as it was last read.
    schema_bytes: Option<Vec<u8>>,
    project: Project,
    /// The project's, with the last good version of what is broken.
    library: Arc<Library>,
    pub catalog: Catalog,
    drafts: BTreeMap<PathBuf, Draft>,
    pub level: Level,
    file: LevelFile,
    history: History,
    /// What the level shows, in place of a file.
    game: Option<Game>,
    /// The merges that wait for the user's choices.
    pub conflicts: Vec<Conflict>,
    /// What is to be said of the schema.
    schema_problems: Vec<Diagnostic>,
    /// What the last thing that happened could not keep, or could not do.
    pub notices: Vec<Diagnostic>,
    /// Counts the changes of the project.
    pub content_version: u64,
    /// Count those that may have changed what extends what, and the [`file_problems`](Self::file_problems).
    pub lineage_version: u64,
    pub problems_version: u64,
    /// Counts the times that the level has been replaced.
    pub levels_read: u64,
}

impl Session {
    /// Reads a project, with an empty level. `prefers_linked` starts with the linked schema, whatever the file says.
    pub fn open(
        folders: &Folders,
        linked: Option<&'static TypeRegistry>,
        prefers_linked: bool,
    ) -> Result<Self, Diagnostics> {
        if let Some(folder) = [&folders.assets]
            .into_iter()
            .chain(&folders.mods)
            .find(|folder| !Storage::Disk.is_folder(folder))
        {
            let missing = Diagnostic::of_file(Code::Io, folder, "there is no such folder");
            return Err(missing
                .with_help(
                    "name the assets folder with `--assets DIR`, and a mod's with `--mod DIR`",
                )
                .into());
        }
        let recovery = Storage::Disk.recover(&folders.assets);
        let schema_bytes = folders.schema_bytes();
        let (schema, warning) = match linked.filter(|_| prefers_linked) {
            Some(linked) => (Cow::Borrowed(linked.schema()), None),
            None => folders.read_schema(linked)?,
        };
        let session = Self::with_schema(folders, linked, &schema, recovery);
        Ok(Self { schema_bytes, schema_problems: Vec::from_iter(warning), ..session })
    }

    fn with_schema(
        folders: &Folders,
        linked: Option<&'static TypeRegistry>,
        schema: &Schema,
        notice: Option<Diagnostic>,
    ) -> Self {
        let folders = Folders {
            assets: absolute(&folders.assets),
            mods: folders.mods.iter().map(|folder| absolute(folder)).collect(),
            schema: folders.schema.as_deref().map(absolute),
        };
        let project = folders.read_project(schema);
        let library = Arc::new(project.library().clone());
        let engine = Arc::new(Engine::new(library.graph().schema(), linked));
        Self {
            game: None,
            catalog: Catalog::of(&library),
            level: Level::empty(&library, &engine),
            file: LevelFile { saved_revision: Some(0), ..LevelFile::default() },
            drafts: BTreeMap::new(),
            history: History::default(),
            conflicts: Vec::new(),
            schema_problems: Vec::new(),
            content_version: 0,
            lineage_version: 0,
            problems_version: 0,
            levels_read: 0,
            folders,
            linked,
            schema_bytes: None,
            project,
            library,
            notices: Vec::from_iter(notice),
        }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn library(&self) -> &Library {
        &self.library
    }

    pub fn level_path(&self) -> Option<&Path> {
        self.file.path.as_deref()
    }

    pub fn is_level_unsaved(&self) -> bool {
        self.file.saved_revision != Some(self.file.revision)
    }

    fn unsaved_drafts(&self) -> impl Iterator<Item = (&PathBuf, &Draft)> {
        self.drafts.iter().filter(|(_, draft)| draft.is_unsaved())
    }

    /// The files of archetypes and records that have unsaved edits.
    pub fn unsaved_files(&self) -> impl Iterator<Item = &Path> {
        self.unsaved_drafts().map(|(path, _)| &**path)
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.is_level_unsaved() || self.unsaved_files().next().is_some()
    }

    /// Changes whenever what is unsaved does.
    pub fn work_version(&self) -> [u64; 4] {
        [self.content_version, self.levels_read, self.file.revision, self.has_unsaved_work().into()]
    }

    /// Puts an empty level in place of the one that is open, without asking.
    pub fn new_level(&mut self) {
        self.show(Level::empty(&self.library, self.level.engine()), LevelFile::default(), true);
    }

    /// Opens a level in place of the one that is open, without asking. An error changes nothing.
    pub fn open_level(&mut self, path: &Path) -> Result<(), Diagnostics> {
        let (level, known) = self.read_level(path, &Storage::Disk.read(path)?)?;
        let path = Format::of_path(path).map(|_| absolute(path));
        let stored = Some(Arc::clone(&known.bytes));
        self.show(level, LevelFile { path, known, stored, ..LevelFile::default() }, true);
        Ok(())
    }

    fn read_level(&self, path: &Path, bytes: &[u8]) -> Result<(Level, Encoded), Diagnostics> {
        Level::read(path, bytes, &self.library, self.level.engine())
    }

    fn show(&mut self, level: Level, file: LevelFile, is_saved: bool) {
        let revision = self.history.next_revision();
        self.history.forget(true, Vec::new());
        self.conflicts.retain(|conflict| !conflict.is_level);
        (self.level, self.file) =
            (level, LevelFile { revision, saved_revision: is_saved.then_some(revision), ..file });
        self.levels_read += 1;
        self.problems_version += 1;
    }

    /// What makes the edits for [`take`](Self::take).
    fn workspace(&self) -> Workspace<'_> {
        let mut workspace = Workspace::of(&self.project);
        workspace.is_checked_later = true;
        workspace
    }

    /// Makes changes to the drafts, as a part of the edit that is under way, and fails if they break an archetype. The scenes on
    /// disk take too long for a frame, and have [`slow_problems`](Self::slow_problems).
    fn take(&mut self, changes: Changes) -> Result<(), Diagnostics> {
        self.notices.extend(changes.warnings);
        let texts = changes
            .texts
            .into_iter()
            .map(|one| (one.path.clone(), Some(SourceFile::new(one.path, one.text))));
        let before = Arc::clone(&self.library);
        let touched = self.set_texts(texts.collect());
        let (old, new) = (before.graph(), self.library.graph());
        let was_sound = |name: &&String| old.definition(name).is_none() || old.find(name).is_some();
        let is_broken = |name: &&String| new.definition(name).is_some() && new.find(name).is_none();
        let broken = touched.iter().filter(is_broken).find(was_sound);
        broken.map_or(Ok(()), |name| {
            Err(new.diagnostics_of(name).into_iter().filter(Diagnostic::is_error).collect())
        })
    }

    /// Returns the names of the archetypes that this touches.
    fn set_texts(&mut self, texts: BTreeMap<PathBuf, Text>) -> BTreeSet<String> {
        if texts.is_empty() {
            return BTreeSet::new();
        }
        for (path, new) in &texts {
            let draft = self.drafts.entry(path.clone()).or_insert_with(|| {
                let stored = self.project.content_file(path).map(|file| Arc::clone(&file.source));
                Draft { now: stored.clone(), stored }
            });
            self.history.note_text(path, std::mem::replace(&mut draft.now, new.clone()));
        }
        self.overlay(texts.keys());
        self.follow_project().0
    }

    /// Has the project read these files as their drafts have them.
    fn overlay<'p>(&mut self, paths: impl Iterator<Item = &'p PathBuf>) {
        let (unsaved, saved): (Vec<_>, Vec<_>) =
            paths.partition(|path| self.drafts.get(*path).is_some_and(Draft::is_unsaved));
        saved.into_iter().for_each(|path| self.project.remove_overlay(path));
        if !unsaved.is_empty() {
            let overlay = |path: &'p PathBuf| {
                (&**path, self.drafts[path].now.clone().map_or(Overlay::Deleted, Overlay::Text))
            };
            self.project.overlay_all(unsaved.into_iter().map(overlay));
        }
    }

    /// Brings the library, the catalog and the level in line with the project. Returns the names of what was resolved
    /// again, and of what has changed by that.
    fn follow_project(&mut self) -> (BTreeSet<String>, Vec<String>) {
        let mut library = self.project.library().clone();
        let touched = library.differs_from(&self.library);
        let succession = library.succeed(&self.library);
        let graphs = [self.library.graph(), library.graph()];
        let has_other_parents = |name: &String| {
            let [old, new] = graphs.map(|graph| {
                graph.definition(name).map(|own| {
                    Vec::from_iter(own.spec.dependencies().into_iter().map(|parent| &parent.0))
                })
            });
            old != new
        };
        let has_problems = |name: &String| {
            graphs.iter().any(|graph| {
                !graph.diagnostics_of(name).is_empty() || graph.patches_of(name).next().is_some()
            })
        };
        self.lineage_version += u64::from(touched.iter().any(has_other_parents));
        self.problems_version += u64::from(touched.iter().any(has_problems));
        self.library = Arc::new(library);
        let listed = self.catalog.version;
        self.catalog.update(&self.library, touched.iter().map(String::as_str));
        self.level.follow(&self.library, &touched, self.catalog.version != listed);
        self.content_version += 1;
        (touched, [succession.changed, succession.gone].concat())
    }

    /// What is wrong with the schema, the archetypes and records, and the level's file.
    pub fn file_problems(&self) -> Vec<Diagnostic> {
        // The level finds these for itself, as it is now.
        let live = [Code::OutOfRange, Code::BrokenRule];
        let of_level = self.file.known.warnings.iter().filter(|one| !live.contains(&one.kind()));
        self.schema_problems
            .iter()
            .cloned()
            .chain(self.game.iter().flat_map(Game::problems))
            .chain(self.library.diagnostics())
            .chain(of_level.cloned())
            .collect()
    }

    /// A job for another thread: it finds what is wrong with the other scenes, and what the engine refuses of the archetypes.
    pub fn slow_problems(&self) -> impl FnOnce() -> Vec<Diagnostic> + Send + use<> {
        let (project, engine) = (self.project.clone(), Arc::clone(self.level.engine()));
        let open = self.file.path.clone();
        move || {
            let (library, open) =
                (project.library(), open.map(|path| Storage::Disk.identity(&path)));
            let others = Vec::from_iter(
                project.scenes().filter(|path| Some(Storage::Disk.identity(path)) != open),
            );
            let mut found = Vec::from_iter(project.diagnostics());
            found.retain(|one| one.location().is_some_and(|at| others.contains(&at.path())));
            let schema = project.schema();
            for own in library.graph().named().filter(|own| !own.is_abstract) {
                let Some(archetype) = library.find(&own.key) else { continue };
                for (name, value) in
                    archetype.entities().iter().flat_map(|entity| &entity.components)
                {
                    let index = schema.find(name).and_then(|ty| schema.types().element_offset(ty));
                    found.extend(
                        index.into_iter().flat_map(|index| engine.refusals(index, value)).map(
                            |(_, problem)| {
                                let message = format!(
                                    "the engine refuses the `{name}` of `{}`: {}",
                                    own.key,
                                    problem.message()
                                );
                                Diagnostic::new(Code::Refused, message).at(own.name_place())
                            },
                        ),
                    );
                }
            }
            found
        }
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}
