//! Undo. A step holds the rows and the texts that it changed, and undoing it swaps those with today's.

use super::{Session, Text, is_same};
use crate::level::Earlier;
use muster_syntax::{Code, Diagnostic, Diagnostics};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

#[derive(Debug, Default)]
struct Step {
    label: String,
    rows: Earlier,
    texts: BTreeMap<PathBuf, Text>,
    /// The level's, with those rows.
    revision: u64,
    /// The running game has made it under this number, and is the one to take it back.
    in_game: Option<u64>,
}

#[derive(Debug, Default)]
pub(super) struct History {
    /// For undo, and for redo.
    steps: [Vec<Step>; 2],
    /// The texts as they were before the edit that is under way.
    texts: BTreeMap<PathBuf, Text>,
    revisions: u64,
    /// The gesture that made the last step, while that may go on.
    gesture: Option<u64>,
}

impl History {
    pub fn next_revision(&mut self) -> u64 {
        self.revisions += 1;
        self.revisions
    }

    pub fn note_text(&mut self, path: &Path, before: Text) {
        self.texts.entry(path.into()).or_insert(before);
    }

    /// Whether a step has changed both the level and one of these files.
    pub fn has_applied_to(&self, is_wanted: impl Fn(&Path) -> bool) -> bool {
        self.steps[0]
            .iter()
            .any(|step| !step.rows.is_empty() && step.texts.keys().any(|path| is_wanted(path)))
    }

    pub fn forget_game(&mut self) {
        self.steps.iter_mut().for_each(|steps| steps.retain(|step| step.in_game.is_none()));
    }

    /// Drops the steps of the level and of some files, as they would undo another program's change too. A step that also
    /// changed something else takes the steps of that with it.
    pub fn forget(&mut self, mut level: bool, paths: Vec<PathBuf>) {
        let mut paths = BTreeSet::from_iter(paths);
        self.gesture = None;
        loop {
            let is_lost = |step: &mut Step| {
                level && !step.rows.is_empty() || step.texts.keys().any(|path| paths.contains(path))
            };
            let lost = Vec::from_iter(
                self.steps
                    .iter_mut()
                    .flat_map(|steps| Vec::from_iter(steps.extract_if(.., is_lost))),
            );
            if lost.is_empty() {
                return;
            }
            level |= lost.iter().any(|step| !step.rows.is_empty());
            paths.extend(lost.into_iter().flat_map(|step| step.texts.into_keys()));
        }
    }
}

impl Session {
    /// Makes one step of all that `edit` does to the level and the archetypes. If it fails, nothing has changed.
    pub fn edit<T>(
        &mut self,
        label: &str,
        edit: impl FnOnce(&mut Self) -> Result<T, Diagnostics>,
    ) -> Result<T, Diagnostics> {
        self.edit_in_gesture(label, None, edit)
    }

    /// The same. Edits that follow each other with the same `gesture`, as those of a drag do, are one step.
    pub fn edit_in_gesture<T>(
        &mut self,
        label: &str,
        gesture: Option<u64>,
        edit: impl FnOnce(&mut Self) -> Result<T, Diagnostics>,
    ) -> Result<T, Diagnostics> {
        self.notices.clear();
        let errors = self.level.errors().count();
        let trial = self.game.is_some().then(|| self.level.begin_trial());
        let mut outcome = edit(self).and_then(|done| self.refuse_new_errors(errors).map(|()| done));
        let mut texts = std::mem::take(&mut self.history.texts);
        texts.retain(|path, before| !is_same(before, &self.drafts[path].now));
        if let Some(trial) = trial {
            // The game goes by its own archetypes, so an edit of one is nothing to it until that is saved.
            let changes = self.level.end_trial(trial);
            if texts.is_empty() {
                outcome =
                    outcome.and_then(|done| self.ask_game(label, gesture, &changes?).map(|_| done));
            }
        }
        let step = Step {
            label: label.into(),
            rows: self.level.take_earlier(),
            texts,
            revision: self.file.revision,
            in_game: None,
        };
        let mut notes = self.level.take_notes();
        notes.dedup_by(|a, b| a.message() == b.message());
        self.notices.extend(notes);
        if outcome.is_err() {
            self.swap(step);
            self.notices.clear();
        } else if !step.rows.is_empty() || !step.texts.is_empty() {
            self.push(step, gesture);
        }
        self.show_game();
        outcome
    }

    /// An edit of an archetype may not break the level that is open.
    fn refuse_new_errors(&self, before: usize) -> Result<(), Diagnostics> {
        if self.history.texts.is_empty() || self.level.errors().count() <= before {
            return Ok(());
        }
        let refusal = |problem: &crate::level::Problem| {
            let message = format!(
                "it would break {} in the level: {}",
                self.level.place_of(problem),
                problem.diagnostic.summary()
            );
            Diagnostic::new(problem.diagnostic.kind(), message)
        };
        Err(self.level.errors().take(5).map(refusal).collect())
    }

    pub(super) fn push_step_of_game(&mut self, label: &str, gesture: Option<u64>, step: u64) {
        // The game starts a new step if another client has edited in the middle of a gesture.
        self.history.gesture.take_if(|_| {
            self.history.steps[0].last().is_none_or(|last| last.in_game != Some(step))
        });
        self.push(Step { label: label.into(), in_game: Some(step), ..Step::default() }, gesture);
    }

    fn push(&mut self, step: Step, gesture: Option<u64>) {
        if !step.rows.is_empty() {
            self.file.revision = self.history.next_revision();
        }
        let goes_on = gesture.is_some() && self.history.gesture == gesture;
        let [undo, redo] = &mut self.history.steps;
        match undo.last_mut().filter(|_| goes_on) {
            Some(last) => {
                last.rows.extend(step.rows);
                step.texts
                    .into_iter()
                    .for_each(|(path, text)| _ = last.texts.entry(path).or_insert(text));
            }
            None => undo.push(step),
        }
        redo.clear();
        self.history.gesture = gesture;
    }

    /// Puts back what a step holds, and returns the step that takes that back.
    fn swap(&mut self, step: Step) -> Step {
        let revision = self.file.revision;
        if !step.rows.is_empty() {
            self.file.revision = step.revision;
        }
        self.set_texts(step.texts);
        let (rows, texts) =
            (self.level.restore(step.rows), std::mem::take(&mut self.history.texts));
        Step { label: step.label, rows, texts, revision, in_game: step.in_game }
    }

    /// Whether an unsaved archetype has something that was moved there from the level.
    pub fn has_unsaved_applies(&self) -> bool {
        self.history.has_applied_to(|path| self.unsaved_files().any(|unsaved| unsaved == path))
    }

    /// What undo, or redo, would take back.
    pub fn next_step(&self, redo: bool) -> Option<&str> {
        Some(&self.history.steps[usize::from(redo)].last()?.label)
    }

    /// Only a running game can refuse that. The step is then dropped, as it is there; unless the game has not answered.
    pub fn step(&mut self, redo: bool) -> Result<(), Diagnostics> {
        let steps = &self.history.steps[usize::from(redo)];
        if let Some(step) = steps.last().and_then(|step| step.in_game)
            && let Err(refusal) = self.step_in_game(redo, step)
        {
            self.history.steps[usize::from(redo)].pop_if(|_| refusal.kind() != Code::Io);
            return Err(refusal.into());
        }
        if let Some(step) = self.history.steps[usize::from(redo)].pop() {
            let back = self.swap(step);
            self.history.steps[usize::from(!redo)].push(back);
            self.history.gesture = None;
            self.notices.clear();
            self.show_game();
        }
        Ok(())
    }
}
