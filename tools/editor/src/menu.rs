//! The menu bar and its shortcuts.

use crate::{Editor, commands::Command};
use muster::egui::{
    Align, Button, Key, KeyboardShortcut, Label, Layout, MenuBar, Modifiers, RichText, Ui,
};

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);

/// One with Shift comes before the same without, which would take it too.
const SHORTCUTS: [(Command, Modifiers, Key); 12] = [
    (Command::NewArchetype, CTRL_SHIFT, Key::N),
    (Command::NewScene, CTRL, Key::N),
    (Command::Open, CTRL, Key::O),
    (Command::SaveAs, CTRL_SHIFT, Key::S),
    (Command::Save, CTRL, Key::S),
    (Command::Quit, CTRL, Key::Q),
    (Command::Redo, CTRL_SHIFT, Key::Z),
    (Command::Redo, CTRL, Key::Y),
    (Command::Undo, CTRL, Key::Z),
    (Command::Duplicate, CTRL, Key::D),
    (Command::Delete, Modifiers::NONE, Key::Delete),
    (Command::Frame, Modifiers::NONE, Key::F),
];

const FILE: [(Command, &str); 6] = [
    (Command::NewScene, "New scene"),
    (Command::NewArchetype, "New archetype…"),
    (Command::Open, "Open scene…"),
    (Command::Save, "Save"),
    (Command::SaveAs, "Save scene as…"),
    (Command::Quit, "Quit"),
];

const ENTITY: [(Command, &str); 6] = [
    (Command::NewEntity, "New entity"),
    (Command::NewChild, "New child"),
    (Command::Duplicate, "Duplicate"),
    (Command::Unparent, "Unparent"),
    (Command::Delete, "Delete"),
    (Command::Frame, "Frame in the view"),
];

impl Editor {
    pub(crate) fn shortcuts(&mut self, ui: &Ui) {
        for (command, modifiers, key) in SHORTCUTS {
            // A text field has its own undo, and its own use for the plain keys.
            let is_free = !ui.text_edit_focused() || FILE.iter().any(|item| item.0 == command);
            if self.dialog.is_none()
                && is_free
                && ui.input_mut(|all| all.consume_key(modifiers, key))
            {
                self.run(command);
            }
        }
    }

    pub(crate) fn menu(&mut self, ui: &mut Ui) {
        MenuBar::new().ui(ui, |ui| {
            ui.menu_button("File", |ui| self.items(ui, &FILE));
            ui.menu_button("Edit", |ui| {
                let [undo, redo] = [("Undo", false), ("Redo", true)].map(|(verb, redo)| {
                    self.next_step(redo).map_or(verb.into(), |step| format!("{verb} {step}"))
                });
                self.items(ui, &[(Command::Undo, &undo), (Command::Redo, &redo)]);
            });
            ui.menu_button("Entity", |ui| self.entity_menu(ui));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(&self.status).weak()).truncate());
            });
        });
    }

    pub(crate) fn entity_menu(&mut self, ui: &mut Ui) {
        self.items(ui, &ENTITY);
    }

    fn items(&mut self, ui: &mut Ui, items: &[(Command, &str)]) {
        ui.set_min_width(200.0);
        for &(command, label) in items {
            let keys = SHORTCUTS.iter().find(|shortcut| shortcut.0 == command);
            let keys = keys.map(|keys| ui.format_shortcut(&KeyboardShortcut::new(keys.1, keys.2)));
            let button = Button::new(label).shortcut_text(keys.unwrap_or_default());
            if ui.add_enabled(self.can(command), button).accessible_name(label).clicked() {
                self.run(command);
            }
        }
    }
}
