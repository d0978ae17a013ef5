//! Unsaved work as a text, from which it comes back after a crash.

use super::{Draft, LevelFile, Session, Text, disk::name_of};
use crate::level::Level;
use muster_data::__private::Storage;
use muster_syntax::{Code, Diagnostic, Diagnostics, SourceFile};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;

/// A file as it was last read or written, and as it has been edited since. `None` is no file.
#[derive(Debug, Serialize, Deserialize)]
struct Edited {
    path: Option<PathBuf>,
    stored: Option<String>,
    now: Option<String>,
}

/// Unsaved work that has been read back.
#[derive(Debug, Serialize, Deserialize)]
pub struct Recovered {
    format: u32,
    level: Option<Edited>,
    files: Vec<Edited>,
}

impl Recovered {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let damaged = |why: String| {
            Diagnostic::of_file(
                Code::Damaged,
                path,
                format!("cannot read this unsaved work: {why}"),
            )
        };
        let work: Self = ron::from_str(&Storage::Disk.read_text(path)?.text)
            .map_err(|why| damaged(why.to_string()))?;
        if work.format == FORMAT {
            Ok(work)
        } else {
            Err(damaged("it is from a newer editor".into()))
        }
    }

    /// The names of its files.
    pub fn names(&self) -> Vec<String> {
        let name = |file: &Edited| file.path.as_deref().map_or("An untitled level".into(), name_of);
        self.level.iter().chain(&self.files).map(name).collect()
    }
}

/// A copy of what is unsaved. It is quick to make, and is turned into text on another thread.
#[derive(Debug)]
pub struct UnsavedWork {
    level: Option<(Level, LevelFile)>,
    drafts: Vec<(PathBuf, Draft)>,
}

impl UnsavedWork {
    pub fn to_text(&self) -> Result<String, Diagnostics> {
        let text = |text: &Text| text.as_ref().map(|file| file.text.clone());
        let of_level = |(level, file): &(Level, LevelFile)| {
            let stored = file
                .stored
                .as_ref()
                .filter(|_| file.path.is_some())
                .map(|bytes| file.text_of_stored(bytes, level));
            let now = Some(file.text_of(level)?.0);
            Ok::<_, Diagnostics>(Edited {
                path: file.path.clone(),
                stored: text(&stored.transpose()?),
                now: text(&now),
            })
        };
        let of_draft = |(path, draft): &(PathBuf, Draft)| Edited {
            path: Some(path.clone()),
            stored: text(&draft.stored),
            now: text(&draft.now),
        };
        let work = Recovered {
            format: FORMAT,
            level: self.level.as_ref().map(of_level).transpose()?,
            files: self.drafts.iter().map(of_draft).collect(),
        };
        Ok(ron::to_string(&work).map_err(|why| {
            Diagnostic::new(Code::Io, format!("cannot keep the unsaved work: {why}"))
        })?)
    }
}

impl Session {
    /// `None` if all is saved.
    pub fn unsaved_work(&self) -> Option<UnsavedWork> {
        let drafts = self.unsaved_drafts();
        self.has_unsaved_work().then(|| UnsavedWork {
            level: self.is_level_unsaved().then(|| (self.level.clone(), self.file.clone())),
            drafts: drafts.map(|(path, draft)| (path.clone(), draft.clone())).collect(),
        })
    }

    /// Takes up work in place of the level that is open, and merges it with what has happened to its files since.
    pub fn recover(&mut self, work: &Recovered) -> Result<(), Diagnostics> {
        let level = work.level.as_ref().map(|edited| {
            let file = LevelFile { path: edited.path.clone(), ..LevelFile::default() };
            let source = |text: &String| SourceFile::new(file.text_path(), text);
            let (base, ours) = (
                edited.stored.as_ref().map(source),
                source(edited.now.as_ref().unwrap_or(&String::new())),
            );
            // Before anything is changed, as this may fail.
            self.read_level(&ours.path, ours.text.as_bytes()).map(|_| (file, base, ours))
        });
        let level = level.transpose()?;
        for (path, edited) in
            work.files.iter().filter_map(|edited| Some((edited.path.as_ref()?, edited)))
        {
            let source =
                |text: &Option<String>| text.as_ref().map(|text| SourceFile::new(path, text));
            self.drafts.insert(
                path.clone(),
                Draft { now: source(&edited.now), stored: source(&edited.stored) },
            );
            self.history.forget(false, vec![path.clone()]);
        }
        let paths = Vec::from_iter(self.drafts.keys().cloned());
        self.overlay(paths.iter());
        self.follow_files(&paths);
        let Some((file, base, ours)) = level else { return Ok(()) };
        let (level, known) = self.read_level(&ours.path, ours.text.as_bytes())?;
        let stored = file.path.as_ref().and_then(|path| Storage::Disk.read(path).ok());
        // Until it is merged, the file counts as changed, so that no save overwrites it unasked.
        let before = base.as_ref().and_then(|base| file.bytes_of(base, &self.level));
        self.show(level, LevelFile { known, stored: before, ..file }, false);
        if let Some((base, stored)) = base.zip(stored) {
            self.merge_level(&base, (&ours, Vec::new()), stored.into());
        }
        Ok(())
    }
}
