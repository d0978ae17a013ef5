//! Saving and leaving, with the questions that keep either from losing anything.

use super::{
    Session,
    dialog::{Dialog, Leave, Save},
    level::Level,
};
use muster::{Diagnostic, Diagnostics};

impl Session {
    pub fn leave(&mut self, leave: Leave) {
        let archetypes = self.archetypes.unsaved().filter(|_| leave == Leave::Quit);
        let mut files: Vec<_> = archetypes.map(|path| path.display().to_string()).collect();
        files.extend(self.level.is_unsaved().then(|| self.level.name()));
        match files.is_empty() {
            true => self.leave_now(leave),
            false => self.dialog = Some(Dialog::Unsaved { files, leave }),
        }
    }

    pub fn leave_now(&mut self, leave: Leave) {
        match leave {
            Leave::New => self.show_level(Level::empty(self.level.history.factory())),
            Leave::Open(path) => {
                let outcome = self.open(&path);
                self.attempt(outcome);
            }
            Leave::Quit => self.quitting = true,
        }
    }

    pub fn ask_where(&mut self, save: Save) {
        let path = self.level.path.clone().unwrap_or(self.assets.join("scenes/untitled.ron"));
        self.dialog = Some(Dialog::SaveAs { path: path.display().to_string(), save });
    }

    /// Saves all that is unsaved: a level holds only what differs from its archetypes, so the two
    /// go together.
    pub fn save(&mut self, save: Save) {
        let outcome = self.try_save(save);
        if let Err(problems) = &outcome {
            self.dialog = Some(Dialog::Failed(problems.to_string()));
        }
        self.attempt(outcome);
    }

    fn try_save(&mut self, save: Save) -> Result<(), Diagnostics> {
        let own = self.level.path.clone().filter(|_| self.level.is_unsaved());
        // Made before the conflicts are looked for, so that a change after that is refused.
        let mut changes = self.archetypes.changes();
        let (path, mut losses) = (save.path.clone().or(own), self.archetypes.conflicts());
        if path.is_none() && self.level.is_unsaved() {
            self.ask_where(save);
            return Ok(());
        }
        let scene =
            path.map(|path| self.level.encode(&path).map(|saved| (path, saved))).transpose()?;
        if let Some((path, saved)) = &scene {
            changes.join_scene(path, &saved.bytes)?;
            losses.extend(self.level.conflict(path));
            losses.extend(self.level.gone_archetypes(self.archetypes.library()));
            losses.extend(saved.warnings.iter().map(Diagnostic::message).map(String::from));
        }
        if losses.iter().any(|loss| !save.accepted.contains(loss)) {
            self.dialog = Some(Dialog::Overwrite(Save { accepted: losses, ..save }));
            return Ok(());
        }
        let count = self.archetypes.unsaved().count() + usize::from(scene.is_some());
        changes.apply()?;
        self.archetypes.mark_saved();
        scene.into_iter().for_each(|(path, saved)| self.level.mark_saved(&path, saved));
        self.status = format!("Saved {count} {}", if count == 1 { "file" } else { "files" });
        save.then.into_iter().for_each(|leave| self.leave_now(leave));
        Ok(())
    }
}
