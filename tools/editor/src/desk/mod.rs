//! [`Desk`]: a session, with what is selected in it and what the user is being asked. It draws nothing.

pub mod arrange;
pub mod commands;
pub mod dialog;
mod game;
pub mod menus;
mod saving;
mod selection;

pub use selection::Selection;

use crate::home::{Keeper, WorkFile};
use arrange::Axes;
use dialog::Dialog;
use foldhash::HashSet;
use muster::{
    Archetype, ComponentFactory, Diagnostic, Diagnostics, EntityId, Hecs, egui::Context,
    glam::DVec3,
};
use muster_ide::editing::{Folders, Level, Session};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// What the middle of the window shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Level,
    Preview,
    Table,
}

/// A value of an archetype that is still being dragged or typed, and is not in its text yet.
pub struct Pending {
    pub setting: String,
    /// The archetype with that setting.
    pub archetype: Arc<Archetype>,
}

pub struct Desk {
    pub session: Session,
    pub factory: Option<ComponentFactory<Hecs>>,
    pub selection: Selection,
    pub pending: Option<Pending>,
    pub tab: Tab,
    /// The way that the view looks, and the point in its middle.
    pub axes: Axes,
    pub centre: DVec3,
    /// The entities that are not drawn, and those that cannot be changed. It goes for all below them too.
    pub hidden: HashSet<EntityId>,
    pub locked: HashSet<EntityId>,
    /// The entities that have joined or left those since the view last looked.
    pub remarked: Vec<EntityId>,
    pub dialog: Option<Dialog>,
    /// Why the last thing that the user asked for was not done.
    pub failure: Vec<Diagnostic>,
    /// What that was. It is the status for as long as the failure is shown.
    pub failed: Option<String>,
    pub status: String,
    /// The user has been asked about unsaved work, and the window may close.
    pub is_quitting: bool,
    /// The same, for this or for another project.
    pub is_left: bool,
    pub next_project: Option<Folders>,
    /// That is to be shown with its running game.
    pub attaches: bool,
    /// Counts the levels that the user has opened or started.
    pub levels_opened: u64,
    /// The tree is to scroll to the selection, and the view to bring it into sight.
    pub reveals: bool,
    pub frames: bool,
    /// A component and a path in it that the inspector is to point out.
    pub sought: Option<(String, String)>,
    /// The text that was last copied, and the reading of the level that it is from.
    copied: Option<(String, u64)>,
    /// What was selected before the game was restarted, and what each was called.
    awaited: Vec<(EntityId, String)>,
    gestures: u64,
    keeper: Option<Keeper>,
    /// The files of unsaved work that have yet to be offered.
    left_work: Vec<WorkFile>,
}

impl Desk {
    pub fn new(session: Session, factory: Option<ComponentFactory<Hecs>>) -> Self {
        Self {
            axes: Axes::usual(session.level.schema()),
            session,
            factory,
            selection: Selection::default(),
            pending: None,
            tab: Tab::Level,
            centre: DVec3::ZERO,
            hidden: HashSet::default(),
            locked: HashSet::default(),
            remarked: Vec::new(),
            dialog: None,
            failure: Vec::new(),
            failed: None,
            status: String::new(),
            is_quitting: false,
            is_left: false,
            next_project: None,
            attaches: false,
            levels_opened: 0,
            reveals: false,
            frames: false,
            sought: None,
            copied: None,
            awaited: Vec::new(),
            gestures: 0,
            keeper: None,
            left_work: Vec::new(),
        }
    }

    pub fn level(&self) -> &Level {
        &self.session.level
    }

    pub fn level_name(&self) -> String {
        if let Some(game) = self.session.game() {
            return game::title(game);
        }
        let name = self.session.level_path().and_then(Path::file_name);
        name.map_or("Untitled".into(), |name| name.to_string_lossy().into())
    }

    /// Changes with all that the panels show.
    pub fn version(&self) -> [u64; 4] {
        let session = &self.session;
        [
            session.levels_read,
            session.level.version,
            session.content_version,
            self.selection.version,
        ]
    }

    /// Opens a scene in place of the one that is open, without asking. An error changes nothing.
    pub fn open(&mut self, scene: &Path) -> Result<(), Diagnostics> {
        self.session.open_level(scene)?;
        self.start_level();
        self.status = format!("Opened {}", scene.file_name().unwrap_or_default().display());
        Ok(())
    }

    fn start_level(&mut self) {
        self.select([]);
        (self.hidden, self.locked, self.tab) = (HashSet::default(), HashSet::default(), Tab::Level);
        self.levels_opened += 1;
    }

    /// Takes in the files that another program has changed.
    pub fn follow_files(&mut self, paths: &[PathBuf]) {
        self.commit();
        let levels_read = self.session.levels_read;
        if let Some(news) = self.session.follow_files(paths) {
            self.status = news;
        }
        if self.session.levels_read != levels_read {
            self.keep_lasting_marks();
        }
        self.selection.drop_missing(&self.session);
    }

    /// For a level that has been read again, in which an entity with no id may have another's number.
    pub fn keep_lasting_marks(&mut self) {
        let level = &self.session.level;
        [&mut self.hidden, &mut self.locked]
            .into_iter()
            .for_each(|ids| ids.retain(|&id| level.has_lasting_id(id)));
        if self.selection.archetype().is_none() {
            let selected = Vec::from_iter(
                self.selection.entities().iter().copied().filter(|&id| level.has_lasting_id(id)),
            );
            self.selection.set_entities(selected);
        }
    }

    /// Shows the failure, or clears the one before.
    pub fn attempt<T>(&mut self, outcome: Result<T, Diagnostics>) -> Option<T> {
        self.failure.clear();
        self.failed = None;
        outcome.map_err(|problems| self.failure.extend(problems)).ok()
    }

    pub fn fail(&mut self, title: &'static str, problems: Diagnostics) {
        self.dialog = Some(Dialog::Failed { title, why: problems.to_string() });
    }

    /// Makes one step of an edit, or of all the edits of a `gesture`.
    pub fn try_edit<T>(
        &mut self,
        label: &str,
        gesture: Option<u64>,
        edit: impl FnOnce(&mut Session) -> Result<T, Diagnostics>,
    ) -> Result<T, Diagnostics> {
        if !self.commit() {
            return Err(self.failure.iter().cloned().collect());
        }
        self.failure.clear();
        self.status.clear();
        let outcome = self.session.edit_in_gesture(label, gesture, edit);
        self.selection.drop_missing(&self.session);
        outcome
    }

    /// The same, with a refusal under Problems.
    pub fn edit<T>(
        &mut self,
        label: &str,
        edit: impl FnOnce(&mut Session) -> Result<T, Diagnostics>,
    ) -> Option<T> {
        let outcome = self.try_edit(label, None, edit);
        let done = self.attempt(outcome);
        self.failed = done.is_none().then(|| format!("Could not {label}: see Problems"));
        done
    }

    /// The gesture that is going on, or a new one.
    pub fn gesture(&mut self, continues: bool) -> u64 {
        self.gestures += u64::from(!continues);
        self.gestures
    }

    /// Writes the setting that waits into its archetype, as one step. `false` if that is refused.
    pub fn commit(&mut self) -> bool {
        let Some(Pending { setting, archetype }) = self.pending.take() else { return true };
        let label = format!("set {}", setting.split('=').next().unwrap_or_default());
        self.edit(&label, |session| session.set_in_archetype(archetype.name(), &setting)).is_some()
    }

    /// The archetype or record that is selected, with the setting that waits.
    pub fn shown_archetype(&self) -> Option<Arc<Archetype>> {
        let pending = self.pending.as_ref().map(|pending| Arc::clone(&pending.archetype));
        pending.or_else(|| self.session.library().find(self.selection.archetype()?))
    }

    pub fn select(&mut self, ids: impl IntoIterator<Item = EntityId>) {
        self.commit();
        self.selection.set_entities(ids.into_iter().map(|id| self.session.id_in_game(id)));
        self.awaited.clear();
        (self.reveals, self.sought) = (true, None);
    }

    /// `child` is a path in it.
    pub fn select_archetype(&mut self, name: &str, child: &str) {
        self.commit();
        self.awaited.clear();
        self.selection.set_archetype(name, child);
        self.sought = None;
    }

    pub fn is_locked(&self, id: EntityId) -> bool {
        !self.locked.is_empty() && self.level().ancestry(id).any(|id| self.locked.contains(&id))
    }

    /// The selected entities that are not locked, and not below another that is selected.
    pub fn movable(&self) -> Vec<EntityId> {
        self.level().tops(&Vec::from_iter(
            self.selection.entities().iter().copied().filter(|&id| !self.is_locked(id)),
        ))
    }

    /// Hides or locks entities; or if they all are so, shows or unlocks them.
    pub fn toggle(&mut self, ids: &[EntityId], is_lock: bool) {
        let marked = if is_lock { &mut self.locked } else { &mut self.hidden };
        match ids.iter().all(|id| marked.contains(id)) {
            true => ids.iter().for_each(|id| _ = marked.remove(id)),
            false => marked.extend(ids),
        }
        self.remarked.extend(ids);
    }

    pub fn keep_work_in(&mut self, home: &Path) {
        match Keeper::start(home, &self.session) {
            // Such work may have a level, which has no place beside a running game. It is offered at the next start.
            Ok((keeper, _)) if self.session.game().is_some() => self.keeper = Some(keeper),
            Ok((keeper, left)) => (self.keeper, self.left_work) = (Some(keeper), left),
            Err(problem) => self.failure.push(problem),
        }
    }

    /// How many more windows have left unsaved work.
    pub fn left_work(&self) -> usize {
        self.left_work.len()
    }

    pub fn end_frame(&mut self, ctx: &Context) {
        if self.dialog.is_none() {
            self.dialog = self.next_question();
            self.dialog.iter().for_each(|_| ctx.request_repaint());
        }
        if let Some(keeper) = self.keeper.as_mut().filter(|_| !self.is_left) {
            self.failure.extend(keeper.follow(&self.session, ctx).into_iter().flatten());
        }
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        match &mut self.keeper {
            // After a panic the session may be in the middle of an edit, and the last copy is better.
            Some(_) if std::thread::panicking() => {}
            Some(keeper) if self.is_left => keeper.clear(),
            Some(keeper) => keeper.copy(&self.session),
            None => {}
        }
    }
}
