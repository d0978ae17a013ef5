//! The buttons above the view.

use super::{View, handles::Tool};
use crate::desk::{Desk, Tab, arrange::Viewpoint};
use muster::egui::{
    DragValue, Grid, Key, Modifiers, PopupCloseBehavior, Ui,
    containers::menu::{MenuButton, MenuConfig},
};

/// A menu that stays open while its switches are used.
fn options(ui: &mut Ui, label: &str, add: impl FnOnce(&mut Ui)) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new(label).config(config).ui(ui, add);
}

impl View {
    pub fn toolbar(&mut self, desk: &mut Desk, ui: &mut Ui) {
        let is_free = !ui.text_edit_focused() && desk.dialog.is_none();
        let is_pressed =
            |ui: &Ui, key| is_free && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        for (side, key) in [
            (Viewpoint::Top, Key::Num1),
            (Viewpoint::Front, Key::Num2),
            (Viewpoint::Side, Key::Num3),
        ] {
            let button = ui
                .selectable_label(desk.axes.side == side, format!("{side:?}"))
                .on_hover_text(key.name());
            if button.clicked() || is_pressed(ui, key) {
                desk.axes.side = side;
            }
        }
        options(ui, "Show…", |ui| {
            ui.checkbox(&mut self.layers.outlines, "Outlines");
            ui.checkbox(&mut self.layers.reach, "Reach of lights and sounds");
            ui.checkbox(&mut self.layers.arrows, "Arrows for references");
            ui.checkbox(&mut self.layers.names, "Names");
            ui.separator();
            let help = "From the front, z points at you, as in Bevy and Godot. Otherwise it points away, as in Unity.";
            ui.checkbox(&mut desk.axes.is_right_handed, "Right-handed").on_hover_text(help);
        });
        if desk.tab != Tab::Level {
            return;
        }
        ui.separator();
        for (tool, key) in [(Tool::Move, Key::W), (Tool::Rotate, Key::E), (Tool::Scale, Key::R)] {
            let button = ui
                .selectable_label(self.tool == tool, format!("{tool:?}"))
                .on_hover_text(key.name());
            if button.accessible_name(format!("{tool:?} tool")).clicked() || is_pressed(ui, key) {
                self.tool = tool;
            }
        }
        ui.separator();
        ui.checkbox(&mut self.snapping.is_on, "Snap")
            .on_hover_text("Ctrl turns it the other way while you drag.");
        options(ui, "Steps…", |ui| {
            let snapping = &mut self.snapping;
            let mut distance = snapping.distance.unwrap_or(self.camera.grid_step());
            Grid::new("steps").show(ui, |ui| {
                let row = |ui: &mut Ui, label: &str, step: &mut f64| {
                    ui.label(label);
                    let field = ui.add(DragValue::new(step).range(0.001..=1e6).speed(0.1));
                    ui.end_row();
                    field.accessible_name(format!("{label} step")).changed()
                };
                if row(ui, "Distance", &mut distance) {
                    snapping.distance = Some(distance);
                }
                row(ui, "Degrees", &mut snapping.degrees);
                row(ui, "Factor", &mut snapping.factor);
            });
            if snapping.distance.is_some() && ui.button("Snap to the grid").clicked() {
                snapping.distance = None;
            }
        });
    }
}
