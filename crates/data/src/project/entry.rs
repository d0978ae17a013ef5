//! What a project holds of one file.

use crate::{
    input::{ReadScene, SceneInput},
    library::Library,
    ownership::is_scene,
    storage::Storage,
};
use foldhash::HashSet;
use muster_core::Schema;
use muster_model::{
    Archetype, ContentFile, Mod, Notes, SceneReader, Subject, child_subject, placed_paths,
};
use muster_syntax::{Code, Diagnostic, Limit, Location, SourceFile, Span, hint};
use std::{
    path::Path,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

/// What is read, and how.
#[derive(Debug, Clone, Copy)]
pub struct Reading {
    /// Whether scenes are part of the project.
    pub scenes: bool,
    /// Whether what each file refers to is kept, for searching.
    pub mentions: bool,
    /// Of that, components and fields are left out.
    pub only_content: bool,
    /// What a scene has that the schema lacks is an error.
    pub strict: bool,
    /// An archetype's component with no `@` is at version 1.
    pub assume_old: bool,
}

impl Reading {
    /// What a game needs.
    pub const ARCHETYPES: Self = Self {
        scenes: false,
        mentions: false,
        only_content: false,
        strict: false,
        assume_old: false,
    };
    /// What a tool needs.
    pub const ALL: Self = Self { scenes: true, mentions: true, ..Self::ARCHETYPES };
    /// What a tool needs that is not asked where a component or a field is used.
    pub const FOR_EDITS: Self = Self { only_content: true, ..Self::ALL };

    pub(crate) fn notes(self, from_mod: Option<&Arc<Mod>>) -> Notes {
        let mut notes = Notes::collecting_mentions(self.mentions).in_mod(from_mod);
        (notes.assume_old, notes.only_content) = (self.assume_old, self.only_content);
        notes
    }
}

/// What stands in for a stored file.
#[derive(Debug, Clone)]
pub enum Overlay {
    /// Another text.
    Text(Arc<SourceFile>),
    /// A text that has been read already.
    Content(Arc<ContentFile>),
    /// Nothing.
    Deleted,
}

#[derive(Debug, Clone)]
pub(super) enum ProjectFile {
    Content(Arc<ContentFile>),
    Scene(Arc<SceneFile>),
    /// A file that is not read, and the warning about that.
    Misnamed(Diagnostic),
}

/// A file that may be a scene. It is read when it is first asked about.
#[derive(Debug)]
pub(super) struct SceneFile {
    overlay: Option<Arc<SourceFile>>,
    /// `None` inside if it is no scene after all.
    checked: OnceLock<Option<CheckedScene>>,
}

impl SceneFile {
    pub fn new(overlay: Option<Arc<SourceFile>>) -> Arc<Self> {
        Arc::new(Self { overlay, checked: OnceLock::new() })
    }

    pub fn checked(
        &self,
        (storage, from_mod): (&Storage, Option<&Arc<Mod>>),
        path: &Path,
        schema: &Schema,
        reading: Reading,
    ) -> Option<&CheckedScene> {
        let check = || {
            let input = match &self.overlay {
                Some(source) => SceneInput::of_text(source),
                None if is_scene(storage, path) => SceneInput::stored(storage, path),
                None => return None,
            };
            Some(CheckedScene::new(input, schema, reading, from_mod))
        };
        self.checked.get_or_init(check).as_ref()
    }
}

#[derive(Debug)]
pub(crate) struct CheckedScene {
    /// The file that the mentions are in, if they are kept.
    pub file: Option<Arc<SourceFile>>,
    pub mentions: Vec<(Span, Subject)>,
    /// The archetypes and records that its fields name.
    references: Vec<(Location, Subject)>,
    /// The names of its entities.
    names: Vec<String>,
    /// Each name that it refers to and does not have, with what is to be said if no other scene has that.
    outside: Vec<(String, Diagnostic)>,
    outcome: SceneOutcome,
}

#[derive(Debug)]
enum SceneOutcome {
    /// The problems depend on no other file, so the parse is not kept.
    Final(Vec<Diagnostic>),
    Level {
        unplaced: Box<ReadScene>,
        last_placed: Mutex<Option<Placement>>,
    },
}

/// The problems that a level has with these very archetypes.
#[derive(Debug)]
struct Placement {
    /// By the names that the level has for them.
    archetypes: Vec<(String, Arc<Archetype>)>,
    problems: Vec<Diagnostic>,
}

impl CheckedScene {
    pub fn new(
        input: Result<SceneInput<'_>, Diagnostic>,
        schema: &Schema,
        reading: Reading,
        from_mod: Option<&Arc<Mod>>,
    ) -> Self {
        let reader = SceneReader::new(schema, reading.strict, reading.notes(from_mod));
        let mut read = match input {
            Ok(input) => input.read(reader, None),
            Err(problem) => {
                return Self {
                    file: None,
                    mentions: Vec::new(),
                    references: Vec::new(),
                    names: Vec::new(),
                    outside: Vec::new(),
                    outcome: SceneOutcome::Final(vec![problem]),
                };
            }
        };
        let mut mentions = read.notes.mentions.take().unwrap_or_default();
        if !read.notes.child_places.is_empty() {
            let paths = placed_paths(&read.scene);
            let mention = |(row, span, removed): (usize, Span, Option<String>)| {
                Some((span, child_subject(paths.get(row)?.as_ref()?, removed.as_deref())))
            };
            mentions.extend(read.notes.child_places.drain(..).filter_map(mention));
        }
        let references = read
            .notes
            .references
            .drain(..)
            .map(|(span, subject)| (read.reporter.locate(span), subject))
            .collect();
        let file = reading.mentions.then(|| Arc::clone(&read.reporter.file));
        let names = read.scene.own_names().map(|(_, name)| name.to_owned()).collect();
        let outside = Vec::from_iter(read.scene.outside.iter().map(|mention| {
            let name = &read.scene.names[&mention.id];
            let message = format!("no scene has an entity with the id {name:?}, so this reference will point at nobody");
            let problem = Diagnostic::new(Code::DanglingReference, message).at(read.reporter.locate(mention.span));
            (name.clone(), if reading.strict { problem } else { problem.into_warning() })
        }));
        let outcome = if read.scene.is_level() && read.reporter.errors == 0 {
            SceneOutcome::Level { unplaced: Box::new(read), last_placed: Mutex::default() }
        } else {
            SceneOutcome::Final(read.reporter.finish())
        };
        Self { file, mentions, references, names, outside, outcome }
    }

    pub fn refers_to_other_scenes(&self) -> bool {
        !self.outside.is_empty()
    }

    /// Everything that a load would report, short of what the engine's own setters refuse; and each wrong name in a field.
    pub fn diagnostics(&self, library: &Library) -> Vec<Diagnostic> {
        let problem = |(at, subject): &(Location, Subject)| {
            library.graph().reference_problem(subject, usize::MAX, || Some(at.clone()))
        };
        self.references
            .iter()
            .filter_map(problem)
            .take(Limit::Diagnostics.get())
            .chain(self.load_problems(library))
            .collect()
    }

    fn load_problems(&self, library: &Library) -> Vec<Diagnostic> {
        let (unplaced, mut last) = match &self.outcome {
            SceneOutcome::Final(problems) => return problems.clone(),
            SceneOutcome::Level { unplaced, last_placed } => {
                (unplaced, last_placed.lock().unwrap_or_else(PoisonError::into_inner))
            }
        };
        let is_current = |(name, old): &(String, Arc<Archetype>)| {
            library.find(name).is_some_and(|now| Arc::ptr_eq(old, &now))
        };
        if let Some(placement) =
            last.as_ref().filter(|placement| placement.archetypes.iter().all(is_current))
        {
            return placement.problems.clone();
        }
        let mut read = ReadScene::clone(unplaced);
        read.place(library.graph().schema(), Some(&|name| library.placeable(name)));
        let problems = read.reporter.finish();
        // Why an archetype cannot be placed may depend on any file, so that is not remembered.
        let names: HashSet<&str> = unplaced.scene.placed_archetypes().collect();
        let archetypes: Option<_> =
            names.into_iter().map(|name| Some((name.into(), library.find(name)?))).collect();
        *last = archetypes.map(|archetypes| Placement { archetypes, problems: problems.clone() });
        problems
    }
}

/// The references of some `scenes` to names that none of `all` has.
pub(crate) fn unknown_names<'s>(
    scenes: impl Iterator<Item = &'s CheckedScene>,
    all: impl Iterator<Item = &'s CheckedScene>,
) -> Vec<Diagnostic> {
    let mut known = Vec::from_iter(all.flat_map(|scene| &scene.names).map(String::as_str));
    known.sort_unstable();
    let unknown = scenes
        .flat_map(|scene| &scene.outside)
        .filter(|(name, _)| known.binary_search(&&**name).is_err());
    let with_help = |(count, (name, problem)): (usize, &(String, Diagnostic))| {
        let help = (count < Limit::Diagnostics.get()).then(|| hint(name, &known)).flatten();
        problem.clone().with_hint(
            help.unwrap_or("correct the name, or give it to an entity as its `id`".into()),
        )
    };
    unknown.enumerate().map(with_help).collect()
}
