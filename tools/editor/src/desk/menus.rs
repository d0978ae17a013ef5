//! The commands' names and keys, for the menu bar and for the menus of the tree and the view.

use super::{Desk, arrange::Alignment, commands::Command};
use muster::egui::{Button, Key, KeyboardShortcut, Modifiers, Ui};

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);

/// One with Shift comes before the same without, which would take it too.
pub const SHORTCUTS: [(Command, Modifiers, Key); 21] = [
    (Command::NewArchetype, CTRL_SHIFT, Key::N),
    (Command::NewScene, CTRL, Key::N),
    (Command::OpenProject, CTRL_SHIFT, Key::O),
    (Command::Open, CTRL, Key::O),
    (Command::SaveAs, CTRL_SHIFT, Key::S),
    (Command::Save, CTRL, Key::S),
    (Command::Quit, CTRL, Key::Q),
    (Command::Redo, CTRL_SHIFT, Key::Z),
    (Command::Redo, CTRL, Key::Y),
    (Command::Undo, CTRL, Key::Z),
    (Command::Cut, CTRL, Key::X),
    (Command::Copy, CTRL, Key::C),
    (Command::Paste, CTRL, Key::V),
    (Command::SelectAll, CTRL, Key::A),
    (Command::Duplicate, CTRL, Key::D),
    (Command::Group, CTRL, Key::G),
    (Command::Delete, Modifiers::NONE, Key::Delete),
    (Command::Frame, Modifiers::NONE, Key::F),
    (Command::ShowAll, Modifiers::SHIFT, Key::H),
    (Command::Hide, Modifiers::NONE, Key::H),
    (Command::Lock, Modifiers::NONE, Key::L),
];

pub const FILE: [(Command, &str); 8] = [
    (Command::NewScene, "New scene"),
    (Command::NewArchetype, "New archetype or record…"),
    (Command::Open, "Open scene…"),
    (Command::OpenProject, "Open project…"),
    (Command::Attach, "Attach to the running game"),
    (Command::Save, "Save"),
    (Command::SaveAs, "Save scene as…"),
    (Command::Quit, "Quit"),
];

pub const EDIT: [(Command, &str); 4] = [
    (Command::Cut, "Cut"),
    (Command::Copy, "Copy"),
    (Command::Paste, "Paste"),
    (Command::SelectAll, "Select all"),
];

const ENTITY: [(Command, &str); 6] = [
    (Command::NewEntity, "New entity"),
    (Command::NewChild, "New child"),
    (Command::Duplicate, "Duplicate"),
    (Command::Group, "Group"),
    (Command::Unparent, "Unparent"),
    (Command::Delete, "Delete"),
];

const ALIGN: [(Command, &str); 8] = [
    (Command::Align(0, Alignment::Least), "Left"),
    (Command::Align(0, Alignment::Middle), "Centre"),
    (Command::Align(0, Alignment::Most), "Right"),
    (Command::Align(0, Alignment::Spread), "Spread sideways"),
    (Command::Align(1, Alignment::Most), "Top"),
    (Command::Align(1, Alignment::Middle), "Middle"),
    (Command::Align(1, Alignment::Least), "Bottom"),
    (Command::Align(1, Alignment::Spread), "Spread up and down"),
];

pub const INSTANCE: [(Command, &str); 4] = [
    (Command::ApplyAll, "Apply all overrides"),
    (Command::RevertAll, "Revert all overrides"),
    (Command::Unpack, "Unpack"),
    (Command::MakeArchetype, "Make an archetype…"),
];

const SIGHT: [(Command, &str); 4] = [
    (Command::Frame, "Frame in the view"),
    (Command::Hide, "Hide or show"),
    (Command::Lock, "Lock or unlock"),
    (Command::ShowAll, "Show and unlock all"),
];

impl Desk {
    pub fn entity_menu(&mut self, ui: &mut Ui) {
        self.menu_items(ui, &ENTITY);
        ui.menu_button("Align", |ui| self.menu_items(ui, &ALIGN));
        for items in [INSTANCE, SIGHT] {
            ui.separator();
            self.menu_items(ui, &items);
        }
    }

    pub fn menu_items(&mut self, ui: &mut Ui, items: &[(Command, &str)]) {
        ui.set_min_width(220.0);
        for &(command, label) in items {
            let keys = SHORTCUTS.iter().find(|shortcut| shortcut.0 == command);
            let keys = keys.map(|keys| ui.format_shortcut(&KeyboardShortcut::new(keys.1, keys.2)));
            let button = Button::new(label).shortcut_text(keys.unwrap_or_default());
            if ui.add_enabled(self.can(command), button).accessible_name(label).clicked() {
                self.run(command, ui.ctx());
            }
        }
    }
}
