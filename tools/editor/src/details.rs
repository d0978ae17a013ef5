//! The inspector's panel: a heading for what is selected, and the widget under it.

use crate::{Editor, editor::Selection};
use muster::{
    Edit, Hecs, Instance,
    egui::{Align, Label, Layout, RichText, ScrollArea, Ui},
    entity_name,
    hecs::Entity,
};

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

impl Editor {
    pub(crate) fn details(&mut self, ui: &mut Ui) {
        ui.take_available_space();
        match (self.selection.clone(), self.selected_entity()) {
            (Selection::Archetype(name), _) => self.archetype_details(ui, &name),
            (_, Some(entity)) => self.entity_details(ui, entity),
            _ => {
                ui.add_space(12.0);
                ui.weak("Choose an entity or an archetype to edit it.");
                ui.weak("Drag an archetype into the view to place it.");
            }
        }
    }

    fn entity_details(&mut self, ui: &mut Ui, entity: Entity) {
        let (factory, world) = (self.level.history.factory(), &self.level.world);
        let (name, mut enabled) =
            (entity_name(factory, world, entity), factory.is_enabled(world, entity));
        let instance = Instance::of::<Hecs>(world, entity);
        heading(ui, &name, |ui| {
            if ui.checkbox(&mut enabled, "Enabled").changed() {
                self.apply(Edit::SetEnabled { entity, component: None, enabled });
            }
        });
        ui.horizontal(|ui| {
            let Some(instance) = instance else {
                ui.weak("An entity with no archetype");
                return;
            };
            ui.weak(if instance.index() == 0 { "An instance of" } else { "A child of" });
            let name = instance.archetype().name();
            if ui.link(name).accessible_name(format!("Edit {name}")).clicked() {
                self.select(Selection::Archetype(name.into()));
            }
        });
        ui.separator();
        let (world, history) = (&mut self.level.world, &mut self.level.history);
        let area = ScrollArea::vertical().id_salt(entity).auto_shrink(false);
        if area.show(ui, |ui| self.inspector.entity(ui, world, history, entity)).inner {
            self.outline.update_below(world, entity);
        }
    }

    fn archetype_details(&mut self, ui: &mut Ui, name: &str) {
        let path = self.archetypes.library().path_of(name).map(std::path::PathBuf::from);
        let path = path.unwrap_or_default();
        heading(ui, name, |ui| {
            if ui.button("Place").on_hover_text("Put one in the middle of the view").clicked() {
                self.place(name, self.view.centre);
            }
            if self.archetypes.unsaved().any(|unsaved| unsaved == path)
                && ui.button("Discard changes").clicked()
            {
                let outcome = self.archetypes.discard(&path, &mut self.level.world);
                self.attempt(outcome);
                self.outline.invalidate();
            }
        });
        let file = path.strip_prefix(&self.assets).unwrap_or(&path).display();
        ui.add(Label::new(RichText::new(format!("The archetype in {file}")).weak()).truncate());
        let broken = self.archetypes.listed.iter().any(|one| one.name == name && one.broken);
        if broken {
            let why = "It, or an archetype that it uses, has an error: see Problems. Mend that in a text editor.";
            ui.colored_label(ui.visuals().error_fg_color, why);
        }
        ui.separator();
        let area = ScrollArea::vertical().id_salt(name).auto_shrink(false);
        let edit = area.show(ui, |ui| {
            if broken {
                ui.disable();
            }
            let shown = self.archetypes.show(name).ok()?;
            self.inspector.archetype(ui, &shown.archetype, &shown.provenance, &shown.path)
        });
        if let Some(edit) = edit.inner {
            let outcome = self.archetypes.edit(edit, &mut self.level.world);
            self.attempt(outcome);
            self.outline.invalidate();
        }
        if !self.inspector.is_busy(ui.ctx()) {
            self.commit();
        }
    }
}
