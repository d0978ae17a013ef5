//! The menu bar and its shortcuts.

use crate::desk::{
    Desk,
    commands::Command,
    menus::{EDIT, FILE, SHORTCUTS},
};
use muster::egui::{Align, Event, Label, Layout, MenuBar, RichText, Ui};

/// Returns a command that has to wait until the panels have taken what is being typed.
pub fn shortcuts(desk: &mut Desk, ui: &Ui) -> Option<Command> {
    if desk.dialog.is_some() {
        return None;
    }
    // A text field has its own undo and clipboard, and its own use for the plain keys.
    let is_typing = ui.text_edit_focused();
    for (command, modifiers, key) in SHORTCUTS {
        let is_free = !is_typing || FILE.iter().any(|item| item.0 == command);
        // These come as events of their own.
        let is_clipboards = matches!(command, Command::Cut | Command::Copy | Command::Paste);
        if is_free && !is_clipboards && ui.input_mut(|all| all.consume_key(modifiers, key)) {
            if is_typing {
                return Some(command);
            }
            desk.run(command, ui.ctx());
        }
    }
    let is_clipboards =
        |event: &&Event| !is_typing && matches!(event, Event::Cut | Event::Copy | Event::Paste(_));
    for event in
        ui.input(|input| Vec::from_iter(input.events.iter().filter(is_clipboards).cloned()))
    {
        match event {
            Event::Paste(text) => desk.paste(&text),
            Event::Cut => desk.run(Command::Cut, ui.ctx()),
            _ => desk.run(Command::Copy, ui.ctx()),
        }
    }
    None
}

pub fn menu(desk: &mut Desk, ui: &mut Ui) {
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| desk.menu_items(ui, &FILE));
        ui.menu_button("Edit", |ui| {
            let [undo, redo] = [("Undo", false), ("Redo", true)].map(|(verb, redo)| {
                desk.session.next_step(redo).map_or(verb.into(), |step| format!("{verb} {step}"))
            });
            desk.menu_items(ui, &[(Command::Undo, &undo), (Command::Redo, &redo)]);
            ui.separator();
            desk.menu_items(ui, &EDIT);
        });
        ui.menu_button("Entity", |ui| desk.entity_menu(ui));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let status =
                desk.failed.as_ref().filter(|_| !desk.failure.is_empty()).unwrap_or(&desk.status);
            ui.add(Label::new(RichText::new(status).weak()).truncate());
        });
    });
}
