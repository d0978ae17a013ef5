//! A list to search and choose from, under a button.

use super::{accessible::Accessible, egui};
use egui::{Button, Key, Popup, PopupCloseBehavior, Response, RichText, ScrollArea, TextEdit};
use muster_core::TypeSchema;
use std::sync::Arc;

/// One row of the list.
#[allow(missing_docs, reason = "the names say it")]
pub struct Choice<T> {
    pub value: T,
    pub label: String,
    pub note: String,
    pub tooltip: Option<String>,
}

impl<T> Choice<T> {
    /// One with no note and no tooltip.
    pub fn new(value: T, label: impl Into<String>) -> Self {
        Self { value, label: label.into(), note: String::new(), tooltip: None }
    }

    /// Weak text at the right, which is searched too.
    pub fn note(self, note: String) -> Self {
        Self { note, ..self }
    }

    fn matches(&self, words: &str) -> bool {
        let text = format!("{} {}", self.label, self.note).to_lowercase();
        words.split_whitespace().all(|word| text.contains(word))
    }
}

/// `list` is called once each time the button opens it. Enter takes the first match.
pub fn pick<T: Clone + Send + Sync + 'static>(
    button: &Response,
    list: impl FnOnce() -> Vec<Choice<T>>,
) -> Option<T> {
    let (id, popup) = (button.id.with("choices"), Popup::menu(button));
    let state =
        button.ctx.data_mut(|data| data.remove_temp::<Option<(Arc<Vec<Choice<T>>>, String)>>(id));
    let popup = popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.width(button.rect.width().max(280.0)).show(|ui| {
        let (all, mut search) =
            state.flatten().unwrap_or_else(|| (Arc::new(list()), String::new()));
        let field =
            TextEdit::singleline(&mut search).hint_text("Search").desired_width(f32::INFINITY);
        ui.add(field).accessible_as("Search").request_focus();
        let words = search.to_lowercase();
        let found: Vec<_> =
            all.iter().filter(|one| words.is_empty() || one.matches(&words)).collect();
        let mut chosen =
            found.first().copied().filter(|_| ui.input(|input| input.key_pressed(Key::Enter)));
        if found.is_empty() {
            ui.weak("Nothing matches.");
        }
        let height = ui.spacing().interact_size.y;
        let area = ScrollArea::vertical().max_height(300.0).min_scrolled_height(300.0);
        area.show_rows(ui, height, found.len(), |ui, rows| {
            for &choice in &found[rows] {
                let row = Button::new(&choice.label).right_text(RichText::new(&choice.note).weak());
                let row = ui.add(row.truncate()).accessible_as(&choice.label);
                if choice.tooltip.iter().fold(row, |row, tip| row.on_hover_text(tip)).clicked() {
                    chosen = Some(choice);
                }
            }
        });
        let chosen = chosen.map(|choice| choice.value.clone());
        match chosen {
            Some(_) => ui.close(),
            None => _ = ui.data_mut(|data| data.insert_temp(id, Some((Arc::clone(&all), search)))),
        }
        chosen
    });
    shown?.inner
}

pub fn title(ty: &TypeSchema) -> &str {
    ty.labels.display_name.as_deref().unwrap_or(&ty.name)
}
