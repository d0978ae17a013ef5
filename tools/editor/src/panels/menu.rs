//! The menu bar and its shortcuts.

use crate::session::{Session, commands::Command};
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

pub fn shortcuts(session: &mut Session, ui: &Ui) {
    for (command, modifiers, key) in SHORTCUTS {
        // A text field has its own undo, and its own use for the plain keys.
        let is_free = !ui.text_edit_focused() || FILE.iter().any(|item| item.0 == command);
        if session.dialog.is_none()
            && is_free
            && ui.input_mut(|all| all.consume_key(modifiers, key))
        {
            session.run(command);
        }
    }
}

pub fn menu(session: &mut Session, ui: &mut Ui) {
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| items(session, ui, &FILE));
        ui.menu_button("Edit", |ui| {
            let [undo, redo] = [("Undo", false), ("Redo", true)].map(|(verb, redo)| {
                session.next_step(redo).map_or(verb.into(), |step| format!("{verb} {step}"))
            });
            items(session, ui, &[(Command::Undo, &undo), (Command::Redo, &redo)]);
        });
        ui.menu_button("Entity", |ui| entity_menu(session, ui));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(&session.status).weak()).truncate());
        });
    });
}

pub fn entity_menu(session: &mut Session, ui: &mut Ui) {
    items(session, ui, &ENTITY);
}

fn items(session: &mut Session, ui: &mut Ui, items: &[(Command, &str)]) {
    ui.set_min_width(200.0);
    for &(command, label) in items {
        let keys = SHORTCUTS.iter().find(|shortcut| shortcut.0 == command);
        let keys = keys.map(|keys| ui.format_shortcut(&KeyboardShortcut::new(keys.1, keys.2)));
        let button = Button::new(label).shortcut_text(keys.unwrap_or_default());
        if ui.add_enabled(session.can(command), button).accessible_name(label).clicked() {
            session.run(command);
        }
    }
}
