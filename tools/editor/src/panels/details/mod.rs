//! The inspector's panel: what is selected, with a heading.

mod archetype;
mod components;
mod entities;

use crate::desk::Desk;
use archetype::ArchetypeDetails;
use components::Common;
use muster::{
    Inspector,
    egui::{Align, Label, Layout, RichText, Ui},
};

#[derive(Default)]
pub struct Details {
    archetype: ArchetypeDetails,
    common: Common,
    /// The field that the inspector has been told to point out.
    sought: Option<(String, String)>,
}

/// A title at the left, and `buttons` from the right.
fn heading(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            buttons(ui);
            let title = Label::new(RichText::new(title).heading().strong()).truncate();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(title));
        })
    });
}

impl Details {
    pub fn ui(&mut self, desk: &mut Desk, inspector: &mut Inspector, ui: &mut Ui) {
        ui.take_available_space();
        if self.sought != desk.sought {
            self.sought.clone_from(&desk.sought);
            inspector.seek(ui.ctx(), desk.sought.clone());
        }
        match desk.selection.archetype().map(String::from) {
            Some(name) => self.archetype(desk, inspector, ui, &name),
            None if desk.selection.entities().is_empty() => {
                ui.add_space(12.0);
                ui.weak("Choose an entity or an archetype to edit it.");
                ui.weak("Drag an archetype into the view to place it.");
            }
            None => self.entities(desk, inspector, ui),
        }
        if !inspector.is_busy(ui.ctx()) {
            desk.commit();
        }
    }
}
