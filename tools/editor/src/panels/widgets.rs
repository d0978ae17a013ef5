//! What several panels share.

use crate::desk::Desk;
use muster::{
    Diagnostics,
    egui::{Align, Layout, Response, RichText, TextEdit, Ui},
    plain::{Choice, pick},
};
use muster_ide::editing::Entry;
use std::ops::Range;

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
    let (of, by) =
        if title == "Archetypes" { ("archetypes", "category") } else { ("entities", "archetype") };
    let hint = format!("Name, {by} or component");
    let field = TextEdit::singleline(search).hint_text(hint).desired_width(f32::INFINITY);
    ui.add(field).accessible_name(format!("Search {of}"));
    row.inner.inner
}

/// Of the rows that a list draws, those at its ends may be cut off.
pub fn in_full_view(drawn: &Range<usize>) -> Range<usize> {
    drawn.start + usize::from(drawn.start > 0)..drawn.end.saturating_sub(2)
}

/// What follows the name of something that may be unsaved.
pub fn mark(unsaved: bool) -> &'static str {
    if unsaved { " *" } else { "" }
}

/// A row with a label and a text that counts once its field is left. Returns that text, if it is another than `now`.
pub fn text_row(ui: &mut Ui, label: &str, now: &str, hint: &str) -> Option<String> {
    let id = ui.make_persistent_id(("text row", label));
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or(now.into());
    let row = ui.horizontal(|ui| {
        side_label(ui, label);
        ui.add(TextEdit::singleline(&mut text).hint_text(hint).desired_width(ui.available_width()))
            .accessible_name(label)
    });
    if row.inner.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    (row.inner.lost_focus() && text.trim() != now).then(|| text.trim().into())
}

/// The label at the start of a row.
pub fn side_label(ui: &mut Ui, label: &str) {
    let used = ui.weak(label).rect.width();
    ui.add_space((72.0 - used).max(0.0));
}

/// A list under a button, of the archetypes and records that are `wanted`.
pub fn pick_archetype(
    desk: &Desk,
    button: &Response,
    wanted: impl Fn(&Entry) -> bool,
) -> Option<String> {
    let choice =
        |entry: &Entry| Choice::new(entry.name.clone(), &entry.name).note(entry.category.clone());
    pick(button, || {
        desk.session.catalog.entries().filter(|entry| wanted(entry)).map(choice).collect()
    })
}

/// Why something was refused, a line for each reason.
pub fn reasons(problems: &Diagnostics) -> String {
    Vec::from_iter(problems.iter().filter(|one| one.is_error()).map(muster::Diagnostic::summary))
        .join("\n")
}

/// What a search field asks for: each of its words must be in a text, or in the name of a component.
pub struct Words(Vec<(String, Vec<bool>)>);

impl Words {
    pub fn new(search: &str, schema: &muster::Schema) -> Self {
        let word = |word: &str| {
            let types = schema
                .types()
                .iter()
                .map(|ty| ty.component && ty.name.to_lowercase().contains(word));
            (word.to_owned(), types.collect())
        };
        Self(search.to_lowercase().split_whitespace().map(word).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `components` gives places in the schema.
    pub fn find<I: Iterator<Item = usize>>(
        &self,
        texts: &[&str],
        components: impl Fn() -> I,
    ) -> bool {
        self.0.iter().all(|(word, types)| {
            texts.iter().any(|text| text.to_lowercase().contains(word))
                || types.contains(&true) && components().any(|index| types[index])
        })
    }
}
