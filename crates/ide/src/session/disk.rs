//! Following what other programs do to the files. Where there are unsaved edits, the two are merged.

use super::{Catalog, Draft, LevelFile, Session, Text, is_same};
use crate::{
    level::{Engine, Level},
    merge::merge,
};
use muster_core::Schema;
use muster_data::{
    __private::{Overlay, Storage},
    Library, Project,
};
use muster_model::Format;
use muster_syntax::{Code, Diagnostic, Diagnostics, SourceFile};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// A file in which the user and another program have changed the same thing.
#[derive(Debug)]
pub struct Conflict {
    pub path: PathBuf,
    /// The merged text in pieces, each as the user has it and as the file does. Most are the same in both.
    pub pieces: Vec<[String; 2]>,
    pub(super) is_level: bool,
    /// The user has put the question off.
    pub is_postponed: bool,
    /// The level's revision and the user's text, when they were merged; and what that text lacks.
    ours: (u64, Arc<SourceFile>),
    lost: Vec<String>,
    theirs: Arc<SourceFile>,
    /// The file itself.
    stored: Arc<[u8]>,
}

impl LevelFile {
    /// Its own path; or if it is not text, or not there yet, one that stands for it as RON.
    pub(super) fn text_path(&self) -> PathBuf {
        match &self.path {
            Some(path) if Format::of_path(path).and_then(Format::dialect).is_some() => path.clone(),
            path => path.as_deref().unwrap_or(Path::new("untitled")).with_extension("ron"),
        }
    }

    /// The reverse of [`text_of_stored`](Self::text_of_stored).
    pub(super) fn bytes_of(&self, text: &SourceFile, like: &Level) -> Option<Arc<[u8]>> {
        match self.path.as_ref().filter(|own| **own != text.path) {
            Some(binary) => Some(
                like.read_other(&text.path, text.text.as_bytes())
                    .ok()?
                    .write(binary, &Default::default())
                    .ok()?
                    .bytes,
            ),
            None => Some(text.text.as_bytes().into()),
        }
    }

    /// A level as text: in this file's own, or as RON if that has none; and what that text lacks.
    pub(super) fn text_of(
        &self,
        level: &Level,
    ) -> Result<(Arc<SourceFile>, Vec<String>), Diagnostics> {
        let path = self.text_path();
        let written = level.write(&path, &self.known)?;
        let lost = written
            .warnings
            .iter()
            .filter(|one| [Code::LostData, Code::DanglingReference].contains(&one.kind()));
        Ok((
            SourceFile::decode(&path, written.bytes.to_vec())?,
            lost.map(|one| one.message().into()).collect(),
        ))
    }

    /// The same for bytes that the file has had. `like` is any level of the project.
    pub(super) fn text_of_stored(
        &self,
        bytes: &[u8],
        like: &Level,
    ) -> Result<Arc<SourceFile>, Diagnostics> {
        let path = self.text_path();
        match self.path.as_ref().filter(|own| **own != path) {
            Some(binary) => {
                Ok(SourceFile::decode(&path, like.read_other(binary, bytes)?.to_ron(false)?)?)
            }
            None => Ok(SourceFile::decode(&path, bytes.into())?),
        }
    }
}

fn unmerged(path: &Path, why: &str) -> Diagnostic {
    let message = format!("this file {why}, so your unsaved edits are not merged with it");
    Diagnostic::of_file(Code::ChangedOnDisk, path, message).into_warning()
}

impl Session {
    /// Takes in these files, the schema, and every file that is being edited. Returns a line that says what happened.
    pub fn follow_files(&mut self, paths: &[PathBuf]) -> Option<String> {
        self.problems_version += 1;
        let mut news = Vec::new();
        let schema_bytes = self.folders.schema_bytes();
        let is_stale = schema_bytes != self.schema_bytes
            || self.schema_problems.iter().any(Diagnostic::is_error);
        // A running game has its own schema.
        if is_stale && self.game.is_none() {
            match self.follow_schema() {
                Ok(()) => {
                    self.schema_bytes = schema_bytes;
                    news.push("Read the new schema".into());
                }
                Err(problems) => {
                    let kept = Diagnostic::of_file(
                        Code::StaleSchema,
                        &self.folders.schema_file(),
                        "the schema has changed, but the errors below keep the old one in use",
                    );
                    self.schema_problems = [kept].into_iter().chain(problems).collect();
                }
            }
        }
        let (merged, touched) = self.follow_drafts();
        if !paths.is_empty() || !touched.is_empty() {
            self.overlay(touched.iter());
            self.project.reload_files(paths.iter().chain(&touched));
            let (_, mut changed) = self.follow_project();
            let more = changed.split_off(changed.len().min(5)).len();
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            news.extend(
                (!changed.is_empty() && merged.is_empty())
                    .then(|| format!("Reloaded {}{more}", changed.join(", "))),
            );
        }
        news.extend(merged.into_iter().chain(self.follow_level()));
        (!news.is_empty()).then(|| news.join(". "))
    }

    fn follow_schema(&mut self) -> Result<(), Diagnostics> {
        let (schema, warning) = self.folders.read_schema(self.linked)?;
        if *schema != *self.project.schema() {
            let (project, library, engine) = self.read_by(&schema);
            let mut file = self.file.clone();
            let stored = file
                .path
                .as_ref()
                .filter(|_| !self.is_level_unsaved())
                .and_then(|path| Some((path, Storage::Disk.read(path).ok()?)));
            let level;
            if let Some((path, bytes)) = stored {
                (level, file.known) = Level::read(path, &bytes, &library, &engine)?;
                file.stored = Some(Arc::clone(&file.known.bytes));
            } else {
                // Through its text, the level gets the new schema's migrations, and keeps what that lacks as unknown data.
                let (text, lost) = file.text_of(&self.level)?;
                (level, file.known) =
                    Level::read(&text.path, &text.encode(&text.text), &library, &engine)?;
                file.lost.extend(lost);
            }
            self.take_project(project, library);
            self.show(level, file, !self.is_level_unsaved());
        }
        self.schema_problems = Vec::from_iter(warning);
        Ok(())
    }

    /// The project with its drafts, as another schema reads it.
    pub(super) fn read_by(&self, schema: &Schema) -> (Project, Arc<Library>, Arc<Engine>) {
        let mut project = self.folders.read_project(schema);
        project.overlay_all(self.unsaved_drafts().map(|(path, draft)| {
            (&**path, draft.now.clone().map_or(Overlay::Deleted, Overlay::Text))
        }));
        let library = Arc::new(project.library().clone());
        let engine = Arc::new(Engine::new(library.graph().schema(), self.linked));
        (project, library, engine)
    }

    pub(super) fn take_project(&mut self, project: Project, library: Arc<Library>) {
        let version = self.catalog.version + 1;
        self.catalog = Catalog::of(&library);
        self.catalog.version = version;
        (self.project, self.library) = (project, library);
        self.content_version += 1;
        self.lineage_version += 1;
    }

    /// Returns a line for each merge, and the paths of the drafts whose files have changed.
    fn follow_drafts(&mut self) -> (Vec<String>, Vec<PathBuf>) {
        let (mut news, mut touched) = (Vec::new(), Vec::new());
        for (path, draft) in self.drafts.clone() {
            let theirs: Text = Storage::Disk.read_text(&path).ok();
            if is_same(&theirs, &draft.stored) {
                self.drafts.insert(path, Draft { stored: theirs, ..draft });
                continue;
            }
            if !draft.is_unsaved() || is_same(&theirs, &draft.now) {
                self.drafts.remove(&path);
                self.history.forget(false, vec![path.clone()]);
                touched.push(path);
                continue;
            }
            let (Some(base), Some(ours), Some(theirs)) = (draft.stored, draft.now, theirs) else {
                self.notices.push(unmerged(&path, "has been made or deleted on one side"));
                continue;
            };
            let stored = theirs.encode(&theirs.text).into();
            news.extend(self.merge_in(&path, [&base, &ours, &theirs], stored, None));
            touched.push(path);
        }
        (news, touched)
    }

    fn follow_level(&mut self) -> Option<String> {
        let path = self.file.path.clone()?;
        let stored: Arc<[u8]> = Storage::Disk.read(&path).ok()?.into();
        let base = self.file.stored.clone().filter(|base| *base != stored)?;
        if !self.is_level_unsaved() {
            let outcome = self.open_level(&path);
            return outcome
                .map_err(|problems| self.notices = Vec::from_iter(problems))
                .ok()
                .map(|()| format!("Reloaded {}", name_of(&path)));
        }
        let texts = self
            .file
            .text_of(&self.level)
            .and_then(|ours| Ok((self.file.text_of_stored(&base, &self.level)?, ours)));
        match texts {
            Ok((base, (ours, lost))) => self.merge_level(&base, (&ours, lost), stored),
            Err(problems) => {
                self.notices.extend(problems);
                None
            }
        }
    }

    /// Merges a text of the level with its file, which holds `stored`.
    pub(super) fn merge_level(
        &mut self,
        base: &Arc<SourceFile>,
        (ours, lost): (&Arc<SourceFile>, Vec<String>),
        stored: Arc<[u8]>,
    ) -> Option<String> {
        let path = self.file.path.clone()?;
        match self.file.text_of_stored(&stored, &self.level) {
            Ok(theirs) => self.merge_in(&path, [base, ours, &theirs], stored, Some(lost)),
            Err(_) => {
                self.notices.push(unmerged(&path, "cannot be read as it is now"));
                None
            }
        }
    }

    fn merge_in(
        &mut self,
        path: &Path,
        sides: [&Arc<SourceFile>; 3],
        stored: Arc<[u8]>,
        lost_of_level: Option<Vec<String>>,
    ) -> Option<String> {
        self.conflicts.retain(|conflict| conflict.path != path);
        let Some(merged) = merge(sides, &sides[2].path, &self.library, 7) else {
            self.notices
                .push(unmerged(path, "has changed on disk and cannot be read as it is now"));
            return None;
        };
        let conflict = Conflict {
            path: path.into(),
            pieces: merged.pieces,
            is_level: lost_of_level.is_some(),
            is_postponed: false,
            lost: lost_of_level.unwrap_or_default(),
            ours: (self.file.revision, Arc::clone(sides[1])),
            theirs: Arc::clone(sides[2]),
            stored,
        };
        if conflict.pieces.iter().any(|[ours, theirs]| ours != theirs) {
            self.conflicts.push(conflict);
            return None;
        }
        let outcome = self.adopt(&conflict, &|_| false);
        self.notices.extend(
            merged
                .problems
                .into_iter()
                .filter(|problem| problem.location().is_none_or(|at| at.position().is_none())),
        );
        match outcome {
            Ok(()) => Some(format!("Merged your edits with {} as it is on disk", name_of(path))),
            // Each side is sound, and the two together are not, so the user has to take one.
            Err(_) => {
                self.conflicts.push(Conflict {
                    pieces: vec![[sides[1].text.clone(), sides[2].text.clone()]],
                    ..conflict
                });
                None
            }
        }
    }

    /// Makes a merged text the one that is being edited.
    fn adopt(
        &mut self,
        conflict: &Conflict,
        takes_theirs: &dyn Fn(usize) -> bool,
    ) -> Result<(), Diagnostics> {
        let Conflict { path, pieces, theirs, .. } = conflict;
        let text = String::from_iter(
            pieces
                .iter()
                .enumerate()
                .map(|(place, sides)| &*sides[usize::from(takes_theirs(place))]),
        );
        // The indentation before a conflict is left over if the side that is taken starts on a new line.
        let is_left_over = |line: &&str| {
            line.trim().is_empty()
                && line.starts_with([' ', '\t'])
                && !theirs.text.contains(&format!("\n{line}"))
        };
        let text = String::from_iter(text.split_inclusive('\n').filter(|line| !is_left_over(line)));
        if conflict.is_level {
            let (level, known) = self.read_level(&theirs.path, &theirs.encode(&text))?;
            let lost = [&self.file.lost[..], &conflict.lost].concat();
            let file = LevelFile {
                known,
                lost,
                stored: Some(Arc::clone(&conflict.stored)),
                ..self.file.clone()
            };
            self.show(level, file, text == theirs.text);
        } else {
            self.drafts.insert(
                path.clone(),
                Draft { now: Some(SourceFile::new(path, text)), stored: Some(Arc::clone(theirs)) },
            );
            self.history.forget(false, vec![path.clone()]);
        }
        Ok(())
    }

    /// Settles the first conflict. `takes_theirs` says for each of its pieces whether the file's side is wanted.
    pub fn resolve_conflict(
        &mut self,
        takes_theirs: &dyn Fn(usize) -> bool,
    ) -> Result<(), Diagnostics> {
        let conflict = self.conflicts.remove(0);
        // After an edit since the merge, the next look at the files merges again.
        let is_current = match conflict.is_level {
            true => conflict.ours.0 == self.file.revision,
            false => self
                .drafts
                .get(&conflict.path)
                .is_some_and(|draft| is_same(&draft.now, &Some(Arc::clone(&conflict.ours.1)))),
        };
        if !is_current {
            return Ok(());
        }
        if let Err(problems) = self.adopt(&conflict, takes_theirs) {
            self.conflicts.insert(0, conflict);
            return Err(problems);
        }
        if !conflict.is_level {
            self.overlay([&conflict.path].into_iter());
            self.follow_project();
        }
        Ok(())
    }
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
