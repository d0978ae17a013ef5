//! Saving and leaving, with the questions that keep either from losing anything.

use super::{
    Desk,
    dialog::{Dialog, Next, Save},
};
use crate::home::WorkFile;
use muster::Diagnostics;
use muster_ide::editing::Recovered;

impl Desk {
    /// Does something that discards the scene or the project, after asking about what is unsaved of that.
    pub fn leave(&mut self, next: Next) {
        let leaves_project = matches!(next, Next::Quit | Next::OpenProject(_) | Next::Attach);
        let archetypes = self.session.unsaved_files().filter(|_| leaves_project);
        let assets = &self.session.folders.assets;
        let mut files = Vec::from_iter(
            archetypes.map(|path| path.strip_prefix(assets).unwrap_or(path).display().to_string()),
        );
        files.extend(self.session.is_level_unsaved().then(|| self.level_name()));
        if !leaves_project && !files.is_empty() && self.session.has_unsaved_applies() {
            files.push("What you have applied from it stays in the archetypes, even if you discard it here.".into());
        }
        match files.is_empty() {
            true => self.go_on(next),
            false => self.dialog = Some(Dialog::Unsaved { files, next }),
        }
    }

    pub fn go_on(&mut self, next: Next) {
        match next {
            Next::NewScene => {
                self.session.new_level();
                // The level before may have been all that kept a new schema out.
                self.follow_files(&[]);
                self.start_level();
            }
            Next::Open(path) => {
                let outcome = self.open(&path);
                self.attempt(outcome);
            }
            Next::OpenProject(folders) => (self.next_project, self.is_left) = (Some(folders), true),
            Next::Attach => {
                self.attaches = true;
                self.go_on(Next::OpenProject(self.session.folders.clone()));
            }
            Next::Quit => (self.is_quitting, self.is_left) = (true, true),
            Next::Rename { old, new } => {
                if let Err(problems) = self.session.rename(&old, &new) {
                    return self.fail("Not renamed", problems);
                }
                // An alias leads from the old name to the new.
                let (archetype, child) = old.split_once('/').unwrap_or((&old, ""));
                if let Some(found) = self.session.library().find(archetype) {
                    let child =
                        found.place_of(child).map_or("", |place| &found.entities()[place].path);
                    self.select_archetype(found.name(), child);
                }
                self.status = format!("Renamed {old} to {new}");
            }
        }
    }

    pub fn ask_where(&mut self, save: Save) {
        let usual = || self.session.folders.assets.join("scenes").join("untitled.ron");
        let path = self.session.level_path().map_or_else(usual, Into::into);
        let path = path.strip_prefix(&self.session.folders.assets).unwrap_or(&path);
        self.dialog = Some(Dialog::SaveAs { path: path.display().to_string(), save });
    }

    pub fn save(&mut self, save: Save) {
        if let Err(problems) = self.try_save(save) {
            self.fail("Not saved", problems);
        }
    }

    fn try_save(&mut self, save: Save) -> Result<(), Diagnostics> {
        // The watcher may not have told of a change yet.
        self.follow_files(&[]);
        if !self.session.conflicts.is_empty() {
            self.status = "Not saved yet: first settle the conflicts".into();
            return Ok(());
        }
        if save.path.is_none()
            && self.session.level_path().is_none()
            && self.session.is_level_unsaved()
        {
            self.ask_where(save);
            return Ok(());
        }
        let plan = self.session.plan_save(save.path.as_deref())?;
        if plan.losses.iter().any(|loss| !save.accepted.contains(loss)) {
            self.dialog = Some(Dialog::Overwrite(Save { accepted: plan.losses, ..save }));
            return Ok(());
        }
        let count = self.session.save(plan)?;
        self.failure.clear();
        self.status = format!("Saved {count} {}", if count == 1 { "file" } else { "files" });
        save.then.into_iter().for_each(|next| self.go_on(next));
        Ok(())
    }

    /// What has come up without the user asking: a conflict, or work that a crash has left.
    pub(super) fn next_question(&mut self) -> Option<Dialog> {
        if self.session.conflicts.first().is_some_and(|conflict| !conflict.is_postponed) {
            return Some(Dialog::Conflict { takes_theirs: Vec::new(), refusal: String::new() });
        }
        // A second lot would take the place of the first, so it waits until that is saved.
        let file = self.left_work.pop_if(|_| !self.session.has_unsaved_work())?;
        match Recovered::read(&file.path) {
            Ok(work) => Some(Dialog::Recover { file, work }),
            Err(problem) => {
                self.failure.push(problem);
                None
            }
        }
    }

    pub fn recover(&mut self, file: WorkFile, work: &Recovered) {
        if let Err(problems) = self.session.recover(work) {
            let kept = muster::Diagnostic::in_file(
                &file.path,
                "the work stays in this file, and is offered again at the next start",
            );
            return self
                .fail("The work was not restored", problems.into_iter().chain([kept]).collect());
        }
        self.start_level();
        self.status = "Restored the unsaved work".into();
        if let Some(keeper) = &mut self.keeper {
            keeper.take_over(file);
        }
    }
}
