//! The list of archetypes and records.

use super::widgets::{Words, header, in_full_view, mark};
use crate::{
    desk::{
        Desk,
        commands::Command,
        dialog::{Dialog, Naming},
    },
    view::Dragged,
};
use muster::egui::{Button, Label, RichText, ScrollArea, Sense, Ui};

enum Row {
    Heading(String),
    Entry(String),
}

#[derive(Default)]
pub struct Browser {
    search: String,
    rows: Vec<Row>,
    /// The version of the project, and the search, that the rows are for.
    listed_for: Option<(u64, String)>,
    /// The name that was selected in the last frame, and the rows that were on screen.
    selected: Option<String>,
    on_screen: std::ops::Range<usize>,
}

impl Browser {
    fn list(&mut self, desk: &Desk) {
        let session = &desk.session;
        let version =
            if self.search.is_empty() { session.catalog.version } else { session.content_version };
        if self.listed_for.replace((version, self.search.clone())) == self.listed_for {
            return;
        }
        let (schema, mut last) = (session.level.schema(), None);
        let words = Words::new(&self.search, schema);
        self.rows.clear();
        for entry in session.catalog.entries() {
            let components = || {
                let archetype = session.library().find(&entry.name);
                let names = archetype
                    .iter()
                    .flat_map(|one| one.entities())
                    .flat_map(|entity| &entity.components);
                Vec::from_iter(
                    names.filter_map(|(name, _)| schema.types().element_offset(schema.find(name)?)),
                )
                .into_iter()
            };
            if words.find(&[&entry.name, &entry.category], components) {
                if last.replace((entry.is_record, &entry.category)) != last {
                    let records = if entry.is_record { "Records: " } else { "" };
                    self.rows
                        .push(Row::Heading(format!("{records}{}", entry.category).to_uppercase()));
                }
                self.rows.push(Row::Entry(entry.name.clone()));
            }
        }
    }

    pub fn ui(&mut self, desk: &mut Desk, ui: &mut Ui) {
        ui.take_available_space();
        if header(
            ui,
            "Archetypes",
            desk.session.catalog.entries().len(),
            "New archetype",
            &mut self.search,
        ) {
            desk.run(Command::NewArchetype, ui.ctx());
        }
        self.list(desk);
        let height = ui.spacing().interact_size.y;
        ui.spacing_mut().item_spacing.y = 1.0;
        let mut area = ScrollArea::vertical().id_salt("archetypes").auto_shrink(false);
        if self.selected.as_deref() != desk.selection.archetype() {
            self.selected = desk.selection.archetype().map(String::from);
            let place = self.rows.iter().position(
                |row| matches!(row, Row::Entry(name) if Some(name) == self.selected.as_ref()),
            );
            if let Some(place) = place.filter(|place| !self.on_screen.contains(place)) {
                area = area.vertical_scroll_offset(
                    (place as f32 * (height + 1.0) - ui.available_height() / 2.0).max(0.0),
                );
            }
        }
        area.show_rows(ui, height, self.rows.len(), |ui, shown| {
            self.on_screen = in_full_view(&shown);
            for row in &self.rows[shown] {
                ui.horizontal(|ui| match row {
                    Row::Heading(text) => {
                        _ = ui.add(Label::new(RichText::new(text).small().weak()).selectable(false))
                    }
                    Row::Entry(name) => _ = ui.push_id(name, |ui| entry(desk, ui, name)),
                });
            }
        });
    }
}

fn entry(desk: &mut Desk, ui: &mut Ui, name: &str) {
    let Some(entry) = desk.session.catalog.get(name).cloned() else { return };
    ui.add_space(8.0);
    let is_unsaved = desk.session.unsaved_files().any(|path| path == entry.path);
    let note = match entry.is_broken {
        true => RichText::new("error").color(ui.visuals().error_fg_color),
        false => RichText::new(if entry.is_abstract { "abstract" } else { "" }).weak(),
    };
    let plain =
        name.strip_prefix(&entry.category).and_then(|name| name.strip_prefix(':')).unwrap_or(name);
    let row = Button::selectable(
        desk.selection.archetype() == Some(name),
        format!("{plain}{}", mark(is_unsaved)),
    )
    .right_text(note.small())
    .min_size([ui.available_width(), ui.spacing().interact_size.y].into());
    let row = ui.add(row.truncate().sense(Sense::click_and_drag()));
    if entry.can_be_placed() {
        row.dnd_set_drag_payload(Dragged(name.into()));
    }
    let row = row.accessible_name(format!("Archetype {name}"));
    if row.double_clicked() && entry.can_be_placed() {
        desk.place(Some(name), desk.centre);
    } else if row.clicked() || row.secondary_clicked() {
        desk.select_archetype(name, "");
    }
    row.context_menu(|ui| archetype_menu(desk, ui, name));
}

/// What can be done to the archetype or record that is selected.
pub fn archetype_menu(desk: &mut Desk, ui: &mut Ui, name: &str) {
    let Some(entry) = desk.session.catalog.get(name).cloned() else { return };
    if ui.button("Make a variant…").clicked() {
        desk.ask_for_variant();
    }
    if ui.button("Rename…").clicked() {
        let naming = Naming::Rename { old: name.into(), uses: desk.session.uses(name, None) };
        desk.dialog = Dialog::name(
            naming,
            if entry.is_record { &name[entry.category.len() + 1..] } else { name },
        );
    }
    if ui.button("Delete…").clicked() {
        desk.dialog =
            Some(Dialog::Delete { name: name.into(), uses: desk.session.uses(name, None) });
    }
    let is_unsaved = desk.session.unsaved_files().any(|path| path == entry.path);
    if ui.add_enabled(is_unsaved, Button::new("Discard the changes to its file")).clicked() {
        desk.edit("discard changes", |session| session.discard(name));
    }
}
