//! The frame round one component.

use super::{accessible::Accessible, egui, pickers::title};
use egui::{
    Align, Button, Frame, Label, Layout, RichText, Sense, Ui,
    collapsing_header::{CollapsingState, paint_default_icon},
};
use muster_core::TypeSchema;

/// A component's header and body. `enabled` adds a switch, and `more` draws in the header. The result says whether the user asked to
/// remove the component.
pub fn card(
    ui: &mut Ui,
    ty: &TypeSchema,
    enabled: Option<&mut bool>,
    refusal: Option<&str>,
    more: &mut dyn FnMut(&mut Ui),
    body: impl FnOnce(&mut Ui),
) -> bool {
    let id = card_id(&ty.name);
    let (mut state, name) =
        (CollapsingState::load_with_default_open(ui.ctx(), id, true), title(ty));
    let frame = Frame::new().fill(ui.visuals().widgets.inactive.weak_bg_fill.gamma_multiply(0.6));
    let header =
        frame.corner_radius(3).inner_margin(egui::Margin::symmetric(4, 2)).show(ui, |ui| {
            ui.horizontal(|ui| {
                state
                    .show_toggle_button(ui, paint_default_icon)
                    .accessible_as(format!("Show {name}"));
                if let Some(enabled) = enabled {
                    let switch =
                        ui.checkbox(enabled, "").accessible_as(format!("{name} is enabled"));
                    switch.on_hover_text(
                        "A disabled component keeps its data, but the game does not see it.",
                    );
                }
                let label = ui.add(
                    Label::new(RichText::new(name).strong())
                        .selectable(false)
                        .sense(Sense::click()),
                );
                if ty
                    .labels
                    .tooltip
                    .iter()
                    .fold(label, |label, tip| label.on_hover_text(tip))
                    .clicked()
                {
                    state.toggle(ui);
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let remove =
                        ui.add_visible(!ty.record, Button::new("×").frame_when_inactive(false));
                    more(ui);
                    ty.labels
                        .category
                        .iter()
                        .for_each(|category| _ = ui.label(RichText::new(category).small().weak()));
                    remove.accessible_as(format!("Remove {name}")).on_hover_text("Remove").clicked()
                })
            })
        });
    refusal.into_iter().for_each(|why| _ = ui.colored_label(ui.visuals().error_fg_color, why));
    state.show_body_unindented(ui, |ui| {
        Frame::new()
            .inner_margin(egui::Margin::symmetric(4, 2))
            .show(ui, |ui| ui.push_id(&ty.name, body))
    });
    ui.add_space(3.0);
    header.inner.inner.inner
}

pub fn card_id(component: &str) -> egui::Id {
    egui::Id::NULL.with(("muster component", component))
}

/// Stands for data that cannot be shown.
pub fn notice(ui: &mut Ui, what: &str, why: &str) {
    let colour = ui.visuals().warn_fg_color;
    Frame::new().stroke((1.0, colour.gamma_multiply(0.5))).corner_radius(3).inner_margin(5).show(
        ui,
        |ui| {
            ui.take_available_width();
            ui.colored_label(colour, what);
            ui.weak(why);
        },
    );
}
