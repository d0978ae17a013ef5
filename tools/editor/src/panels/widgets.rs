//! What several panels share.

use muster::egui::{Align, Layout, RichText, TextEdit, Ui};

/// An archetype on its way from the list to the view.
pub struct Dragged(pub String);

/// A list's title, count, "new" button and search field. Returns whether the button was clicked.
pub fn header(ui: &mut Ui, title: &str, count: usize, new: &str, search: &mut String) -> bool {
    ui.add_space(5.0);
    let row = ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let button = ui.small_button("+").accessible_name(new).on_hover_text(new);
            ui.weak(count.to_string());
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(muster::egui::Label::new(RichText::new(title).strong()).truncate())
            });
            button.clicked()
        })
    });
    let field = TextEdit::singleline(search).hint_text("Search").desired_width(f32::INFINITY);
    let of = if title == "Archetypes" { "archetypes" } else { "entities" };
    ui.add(field).accessible_name(format!("Search {of}"));
    row.inner.inner
}

/// What follows the name of something that may be unsaved.
pub fn mark(unsaved: bool) -> &'static str {
    if unsaved { " *" } else { "" }
}
