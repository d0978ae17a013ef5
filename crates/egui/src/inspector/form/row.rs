//! One row: a label with its marks, a widget, and where an archetype's value comes from.

use super::super::{
    accessible::Accessible,
    egui,
    form::{Form, FormChange, FormField, is_within},
    newer,
};
use egui::{Align, Label, Layout, RichText, Ui};

/// The width of the column that says where a value comes from.
const ORIGIN_WIDTH: f32 = 76.0;

/// Where an archetype's value comes from.
pub struct Origin {
    /// Whether the archetype's own file sets it, or some of it.
    pub own: bool,
    pub files: String,
    pub places: String,
}

impl Form<'_> {
    /// A label, a widget and an origin. With `folds`, the label opens and closes what is under the
    /// row, and the result says whether that is open.
    pub fn row(
        &self,
        ui: &mut Ui,
        slot: &FormField<'_>,
        folds: bool,
        widget: impl FnOnce(&mut Ui) -> Option<FormChange>,
    ) -> (Option<FormChange>, bool) {
        let (id, height) = (slot.id(ui), ui.spacing().interact_size.y);
        let reserved =
            self.origins.map_or(0.0, |_| ORIGIN_WIDTH + self.beside_revert.map_or(0.0, |_| 8.0));
        let label_width = ((ui.available_width() - reserved) * 0.36).clamp(48.0, 190.0);
        let mut state = egui::collapsing_header::CollapsingState::load_with_default_open(
            ui.ctx(),
            id.with("open"),
            !slot.path.contains('['),
        );
        let cell = |ui: &mut Ui, width: f32, add: &mut dyn FnMut(&mut Ui)| {
            ui.allocate_ui_with_layout(
                [width, height].into(),
                Layout::left_to_right(Align::Center),
                |ui| {
                    ui.set_min_width(width);
                    add(ui);
                },
            );
        };
        let (mut change, mut widget) = (None, Some(widget));
        let found = self.origins.and_then(|origins| origins(&slot.path));
        let is_own = found.as_ref().is_some_and(|found| found.own);
        let right = ui.max_rect().right();
        // In a child of its own: a widget that is too wide would make a panel grow with each frame.
        let mut line = ui.new_child(egui::UiBuilder::new().id_salt(id));
        line.horizontal(|ui| {
            cell(ui, label_width, &mut |ui| {
                if folds {
                    let toggle =
                        state.show_toggle_button(ui, egui::collapsing_header::paint_default_icon);
                    toggle.accessible_as(format!("Show {}", slot.name));
                }
                label(ui, slot, is_own);
            });
            cell(ui, (ui.available_width() - reserved).max(40.0), &mut |ui| {
                if slot.locked.is_some() {
                    ui.disable();
                }
                change =
                    widget.take().and_then(|widget| newer::name_inputs(ui, &slot.name, widget));
            });
            // At the edge, even if a long number has made the widget wider.
            let column = ui.max_rect().with_min_x(right - reserved + 8.0).with_max_x(right + 8.0);
            let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(column));
            if found.is_some_and(|found| origin(ui, slot, &found)) {
                change = Some(FormChange { path: slot.path.clone(), value: None, edit: None });
            }
            if let Some(draw) = self.beside_revert.filter(|_| is_own && slot.locked.is_none()) {
                draw(ui, &slot.path, &slot.name);
            }
        });
        let (_, rect) = ui.allocate_space([ui.available_width(), line.min_rect().height()].into());
        if is_own {
            ui.painter().vline(
                rect.left() - 3.0,
                rect.y_range(),
                (2.0, ui.visuals().warn_fg_color),
            );
        }
        let is_sought = |path: &str| {
            path == slot.path || is_within(path, &slot.path) && !(folds && state.is_open())
        };
        if slot.sought.is_some_and(is_sought) {
            self.inspector.point_out(ui, rect, &slot.name);
        }
        if folds {
            state.store(ui.ctx());
        }
        (change, state.is_open())
    }
}

fn label(ui: &mut Ui, slot: &FormField<'_>, is_own: bool) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let flags = slot.field.map(|field| field.flags).unwrap_or_default();
        let marks = [
            (flags.replicated, "net", "Replicated: the server sends it to its clients."),
            (!flags.serialized, "unsaved", "Scenes do not hold it."),
            (
                slot.mixed.iter().any(|path| is_within(path, &slot.path)),
                "mixed",
                "The selected entities differ here.",
            ),
        ];
        for (_, mark, meaning) in marks.into_iter().filter(|mark| mark.0) {
            let colour = ui.visuals().hyperlink_color.gamma_multiply(0.7);
            ui.add(Label::new(RichText::new(mark).small().color(colour)).selectable(false))
                .on_hover_text(meaning);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let text = RichText::new(&slot.label);
            let text =
                Label::new(if is_own { text.strong() } else { text }).truncate().selectable(false);
            ui.add(text.show_tooltip_when_elided(false)).on_hover_ui(|ui| {
                ui.strong(&slot.label);
                let tooltip = slot.field.and_then(|field| field.labels.tooltip.as_deref());
                tooltip.into_iter().chain(slot.locked).for_each(|line| _ = ui.label(line));
                let range = slot.range.map(|range| format!(", {range}")).unwrap_or_default();
                ui.weak(format!("{}: {}{range}", slot.path, slot.ty));
            });
        });
    });
}

/// Whether the user asked to inherit the value again.
fn origin(ui: &mut Ui, slot: &FormField<'_>, origin: &Origin) -> bool {
    if !origin.own {
        let text = Label::new(RichText::new(&origin.files).small().weak()).truncate();
        ui.add(text.selectable(false).show_tooltip_when_elided(false))
            .on_hover_text(&origin.places);
        return false;
    }
    ui.spacing_mut().item_spacing.x = 2.0;
    let text = RichText::new("revert").small().color(ui.visuals().warn_fg_color);
    let button = ui.add_enabled(slot.locked.is_none(), egui::Button::new(text).small());
    let help = format!("{}\nClick to inherit it instead.", origin.places);
    button.accessible_as(format!("Revert {}", slot.name)).on_hover_text(help).clicked()
}
