//! Saving. A level holds only what differs from its archetypes, so the two are written together.

use super::{LevelFile, Session, absolute, is_same};
use crate::{level::Encoded, search::usages};
use muster_data::__private::{FileWrite, Replaces, Storage, parsed_scene, scene_write};
use muster_model::{ContentFile, Notes};
use muster_syntax::{Diagnostics, SourceFile};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// All that a save would write. It is refused if a file changes before it is carried out.
#[derive(Debug)]
pub struct SavePlan {
    /// A sentence for each thing that it would lose.
    pub losses: Vec<String>,
    writes: Vec<FileWrite>,
    deletions: Vec<PathBuf>,
    level: Option<(PathBuf, Encoded)>,
}

impl Session {
    /// Plans to save all that is unsaved, with the level at `path` if one is given. A level that has no file needs one.
    pub fn plan_save(&self, path: Option<&Path>) -> Result<SavePlan, Diagnostics> {
        let mut plan =
            SavePlan { losses: Vec::new(), writes: Vec::new(), deletions: Vec::new(), level: None };
        let changed = |path: &Path| {
            format!(
                "{} has changed on disk, and those changes are not merged with yours.",
                path.display()
            )
        };
        for (path, draft) in self.unsaved_drafts() {
            let stored = Storage::Disk.read_text(path).ok();
            plan.losses.extend((!is_same(&stored, &draft.stored)).then(|| changed(path)));
            match (&draft.now, stored) {
                (Some(new), Some(old)) => plan.writes.push(FileWrite::of_text(&old, &new.text)),
                (Some(new), None) => {
                    plan.writes.push(FileWrite::new(path, new.text.as_bytes(), Replaces::Nothing))
                }
                (None, Some(old)) => {
                    plan.losses.extend(self.still_used(&old));
                    plan.deletions.push(path.clone());
                }
                (None, None) => {}
            }
        }
        let Some(path) =
            path.map(absolute).or(self.file.path.clone().filter(|_| self.is_level_unsaved()))
        else {
            return Ok(plan);
        };
        let written = self.level.write(&path, &self.file.known)?;
        plan.writes.push(scene_write(&path, &written.bytes)?);
        match Storage::Disk.read(&path) {
            Ok(_) if self.file.path.as_ref() != Some(&path) => {
                plan.losses.push(format!("{} exists already.", path.display()))
            }
            Ok(now) if self.file.stored.as_deref() != Some(&*now) => {
                plan.losses.push(changed(&path))
            }
            _ => {}
        }
        plan.losses.extend(self.file.lost.iter().cloned());
        plan.losses.extend(written.warnings.iter().map(|warning| warning.message().to_owned()));
        Ok(SavePlan { level: Some((path, written)), ..plan })
    }

    /// A sentence for each archetype of a file that is to be deleted, if another level uses it. Undo can bring that about.
    fn still_used(&self, file: &Arc<SourceFile>) -> Vec<String> {
        let open = self.file.path.as_ref().map(|path| Storage::Disk.identity(path));
        let own = ContentFile::read(file, self.project.schema(), &mut Notes::default()).definitions;
        let gone = own.iter().filter(|own| self.library.graph().definition(&own.key).is_none());
        let used = gone.filter_map(|own| {
            let user = usages(&self.project, &own.subject())
                .into_iter()
                .find(|at| Some(Storage::Disk.identity(at.path())) != open)?;
            Some(format!("{} is deleted, and {} still uses it.", own.key, user.path().display()))
        });
        used.collect()
    }

    /// Writes all of the files or none, and returns how many they are.
    pub fn save(&mut self, plan: SavePlan) -> Result<usize, Diagnostics> {
        Storage::Disk.write_together(&self.folders.assets, &plan.writes, &|| Ok(()))?;
        if let Some((path, mut known)) = plan.level {
            let read = parsed_scene(&path, &known.bytes, self.project.schema());
            known.warnings =
                Vec::from_iter(read.map_or_else(|errors| errors, |(_, warnings)| warnings));
            let (stored, revision) = (Some(Arc::clone(&known.bytes)), self.file.revision);
            self.file = LevelFile {
                path: Some(path),
                known,
                stored,
                revision,
                lost: Vec::new(),
                saved_revision: Some(revision),
            };
            self.level.mark_stored();
        }
        let deleted = plan.deletions.iter().try_for_each(|path| self.project.delete(path));
        let paths = Vec::from_iter(self.unsaved_files().map(PathBuf::from));
        for (path, draft) in self.drafts.iter_mut().filter(|(_, draft)| draft.is_unsaved()) {
            draft.stored = Storage::Disk.read_text(path).ok();
        }
        self.overlay(paths.iter());
        self.project.reload_files(&self.file.path);
        self.follow_project();
        self.problems_version += 1;
        self.conflicts.clear();
        self.notices.clear();
        deleted?;
        Ok(plan.writes.len() + plan.deletions.len())
    }
}
