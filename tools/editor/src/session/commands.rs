//! What the menus, the shortcuts and the panels ask the editor to do.

use super::{
    Selection, Session,
    dialog::{Dialog, Leave, Save},
};
use muster::{Diagnostics, Edit, egui::Vec2, hecs::Entity};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Command {
    NewScene,
    NewArchetype,
    Open,
    Save,
    SaveAs,
    Quit,
    Undo,
    Redo,
    NewEntity,
    NewChild,
    Duplicate,
    Unparent,
    Delete,
    Frame,
}

impl Session {
    /// What undo, or redo, would do to the archetype that is selected, or else to the scene.
    pub fn next_step(&self, redo: bool) -> Option<&str> {
        match &self.selection {
            Selection::Archetype(name) => self.archetypes.next_step(name, redo),
            _ if redo => self.level.history.next_redo(),
            _ => self.level.history.next_undo(),
        }
    }

    pub fn can(&self, command: Command) -> bool {
        let selected = self.selected_entity();
        match command {
            Command::Undo | Command::Redo => self.next_step(command == Command::Redo).is_some(),
            Command::NewChild | Command::Duplicate | Command::Delete => selected.is_some(),
            Command::Unparent => selected.is_some_and(|entity| {
                self.level.history.factory().parent(&self.level.world, entity).is_some()
            }),
            _ => true,
        }
    }

    pub fn run(&mut self, command: Command) {
        self.commit();
        match (command, self.selected_entity()) {
            (Command::NewScene, _) => self.leave(Leave::New),
            (Command::NewArchetype, _) => {
                self.dialog = Some(Dialog::new_archetype(&self.selection))
            }
            (Command::Open, _) => self.dialog = Some(Dialog::open(&self.assets)),
            (Command::Save, _) => self.save(Save::default()),
            (Command::SaveAs, _) => self.ask_where(Save::default()),
            (Command::Quit, _) => self.leave(Leave::Quit),
            (Command::Undo | Command::Redo, _) => self.step(command == Command::Redo),
            (Command::Frame, _) => self.framing = Some(self.selected_entity()),
            (Command::NewEntity, _) => self.apply(Edit::Spawn { archetype: None, parent: None }),
            (Command::NewChild, parent @ Some(_)) => {
                self.apply(Edit::Spawn { archetype: None, parent })
            }
            (Command::Duplicate, Some(entity)) => self.apply(Edit::Duplicate { entity }),
            (Command::Delete, Some(entity)) => self.apply(Edit::Despawn { entity }),
            (Command::Unparent, Some(entity)) => self.reparent(entity, None, None),
            (_, None) => {}
        }
    }

    /// Ends a gesture in an archetype.
    pub fn commit(&mut self) {
        match self.archetypes.commit(&mut self.level.world) {
            Ok(false) => {}
            outcome => {
                self.attempt(outcome);
                self.outline.invalidate();
            }
        }
    }

    pub fn select(&mut self, selection: Selection) {
        self.commit();
        self.reveal = matches!(selection, Selection::Entity(_));
        self.selection = selection;
    }

    pub fn apply(&mut self, edit: Edit<Entity>) {
        let outcome = self.level.history.apply(&mut self.level.world, edit);
        if let Some(applied) = self.attempt(outcome) {
            self.select(Selection::Entity(applied.entity));
            self.outline.invalidate();
        }
    }

    /// Moves an entity in the view, as a step of its own or as more of the last.
    pub fn move_to(&mut self, entity: Entity, to: Vec2, amend: bool) {
        self.outline.update(&self.level.world);
        let Some(edit) = self.outline.move_to(entity, to) else { return };
        let (history, world) = (&mut self.level.history, &mut self.level.world);
        let outcome = if amend { history.amend(world, edit) } else { history.apply(world, edit) };
        self.attempt(outcome);
        self.outline.update_below(&self.level.world, entity);
    }

    /// The entity stays where it is in the view.
    pub fn reparent(&mut self, entity: Entity, parent: Option<Entity>, index: Option<usize>) {
        let (state, was) = (self.level.history.state(), self.outline.row_of(entity));
        let was = was.map(|row| &self.outline.rows[row]);
        let moves = was.filter(|row| row.parent.map(|at| self.outline.rows[at].entity) != parent);
        let at = moves.map(|row| row.at);
        self.apply(Edit::Reparent { entity, parent, index });
        if let Some(at) = at.filter(|_| self.level.history.state() != state) {
            self.move_to(entity, at, true);
        }
    }

    pub fn place(&mut self, name: &str, at: Vec2) {
        self.commit();
        let Some(archetype) = self.attempt(self.archetypes.library().get(name)) else { return };
        self.apply(Edit::Spawn { archetype: Some(archetype), parent: None });
        if let Some(entity) = self.selected_entity().filter(|_| self.failure.is_empty()) {
            self.move_to(entity, at, true);
        }
    }

    pub fn create_archetype(&mut self, name: &str, extends: &str) -> Result<(), Diagnostics> {
        let parents = extends.split(',').map(str::trim).filter(|parent| !parent.is_empty());
        let parents: Vec<_> = parents.map(String::from).collect();
        self.archetypes.create(name, &parents, &mut self.level.world)?;
        self.select(Selection::Archetype(name.into()));
        Ok(())
    }

    fn step(&mut self, redo: bool) {
        let Some(label) = self.next_step(redo) else { return };
        self.status = format!("{}: {label}", if redo { "Redone" } else { "Undone" });
        let (history, world) = (&mut self.level.history, &mut self.level.world);
        if let Selection::Archetype(name) = &self.selection {
            self.archetypes.step(name, redo, world);
        } else {
            let outcome = if redo { history.redo(world) } else { history.undo(world) };
            self.archetypes.refresh(world);
            self.attempt(outcome);
        }
        self.outline.invalidate();
    }
}
