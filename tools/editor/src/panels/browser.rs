//! The list of archetypes.

use super::widgets::{Dragged, header, mark};
use crate::session::{Selection, Session, archetypes::Listed, commands::Command};
use muster::egui::{Button, Label, RichText, ScrollArea, Sense, Ui, Vec2};

/// `centre` is where a double click places an archetype.
pub fn browser(session: &mut Session, search: &mut String, centre: Vec2, ui: &mut Ui) {
    ui.take_available_space();
    let count = session.archetypes.listed.len();
    if header(ui, "Archetypes", count, "New archetype", search) {
        session.run(Command::NewArchetype);
    }
    // A category's heading, or an archetype.
    let (words, mut rows) = (search.to_lowercase(), Vec::new());
    for one in &session.archetypes.listed {
        let text = format!("{} {}", one.name, one.category).to_lowercase();
        if words.split_whitespace().all(|word| text.contains(word)) {
            let last: Option<&(bool, &Listed)> = rows.last();
            if last.is_none_or(|last| last.1.category != one.category) {
                rows.push((true, one));
            }
            rows.push((false, one));
        }
    }
    let (height, mut chosen) = (ui.spacing().interact_size.y, None);
    ui.spacing_mut().item_spacing.y = 1.0;
    let area = ScrollArea::vertical().id_salt("archetypes").auto_shrink(false);
    area.show_rows(ui, height, rows.len(), |ui, shown| {
        for &(is_heading, one) in &rows[shown] {
            ui.horizontal(|ui| {
                if is_heading {
                    let heading = RichText::new(one.category.to_uppercase()).small().weak();
                    ui.add(Label::new(heading).selectable(false));
                    return;
                }
                ui.add_space(8.0);
                let unsaved = session.archetypes.unsaved().any(|path| path == one.path);
                let selected =
                    matches!(&session.selection, Selection::Archetype(name) if *name == one.name);
                let note = match one.broken {
                    true => RichText::new("error").color(ui.visuals().error_fg_color),
                    false => RichText::new(if one.is_abstract { "abstract" } else { "" }).weak(),
                };
                let row = Button::selectable(selected, format!("{}{}", one.name, mark(unsaved)))
                    .right_text(note.small())
                    .min_size([ui.available_width(), height].into());
                let row = ui.add(row.truncate().sense(Sense::click_and_drag()));
                if one.can_be_placed {
                    row.dnd_set_drag_payload(Dragged(one.name.clone()));
                }
                let row = row.accessible_name(format!("Archetype {}", one.name));
                if row.clicked() {
                    chosen = Some((one.name.clone(), row.double_clicked() && one.can_be_placed));
                }
            });
        }
    });
    match chosen {
        Some((name, true)) => session.place(&name, centre),
        Some((name, false)) => session.select(Selection::Archetype(name)),
        None => {}
    }
}
