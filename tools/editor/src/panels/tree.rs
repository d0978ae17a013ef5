//! The scene's entities as a tree. Only the rows on screen are drawn.

use super::{
    menu::entity_menu,
    widgets::{header, mark},
};
use crate::session::{Selection, Session, commands::Command, outline::Outline};
use muster::{
    egui::{
        Button, Response, RichText, ScrollArea, Sense, StrokeKind, Ui, WidgetInfo, accesskit::Role,
        collapsing_header::paint_default_icon,
    },
    hecs::Entity,
};
use std::collections::HashSet;

const INDENT: f32 = 14.0;

#[derive(Default)]
pub struct Tree {
    search: String,
    closed: HashSet<Entity>,
    /// The rows of the outline that are listed, and the version and search that they are for.
    listed: Vec<usize>,
    listed_for: Option<(u64, String)>,

    /// The listed rows that were on screen in the last frame.
    on_screen: std::ops::Range<usize>,
}

impl Tree {
    fn list(&mut self, outline: &Outline) {
        let wanted = Some((outline.version, self.search.to_lowercase()));
        if self.listed_for == wanted {
            return;
        }
        self.listed_for = wanted;
        self.listed.clear();
        let (words, mut index) = (self.search.to_lowercase(), 0);
        while let Some(row) = outline.rows.get(index) {
            let text = || format!("{} {}", row.name, row.archetype.as_deref().unwrap_or_default());
            if words.split_whitespace().all(|word| text().to_lowercase().contains(word)) {
                self.listed.push(index);
            }
            let skip = words.is_empty() && self.closed.contains(&row.entity);
            index = if skip { row.end } else { index + 1 };
        }
    }

    pub fn ui(&mut self, session: &mut Session, ui: &mut Ui) {
        session.outline.update(&session.level.world);
        let title = format!("{}{}", session.level.name(), mark(session.level.is_unsaved()));
        if header(ui, &title, session.outline.rows.len(), "New entity", &mut self.search) {
            session.run(Command::NewEntity);
            session.outline.update(&session.level.world);
        }
        let selected = session.selected_entity().and_then(|entity| session.outline.row_of(entity));
        let reveal = selected.filter(|_| std::mem::take(&mut session.reveal));
        let above = |&row: &usize| session.outline.rows[row].parent;
        for row in std::iter::successors(reveal, above).skip(1) {
            if self.closed.remove(&session.outline.rows[row].entity) {
                self.listed_for = None;
            }
        }
        self.list(&session.outline);
        ui.spacing_mut().item_spacing.y = 1.0;
        let height = ui.spacing().interact_size.y;
        let mut area = ScrollArea::vertical().id_salt("entities").auto_shrink(false);
        if let Some(Ok(place)) = reveal.map(|row| self.listed.binary_search(&row))
            && !self.on_screen.contains(&place)
        {
            let offset = place as f32 * (height + 1.0) - ui.available_height() / 2.0;
            area = area.vertical_scroll_offset(offset.max(0.0));
        }
        area.show_rows(ui, height, self.listed.len(), |ui, shown| {
            self.on_screen = shown.clone();
            let version = session.outline.version;
            for place in shown {
                // A command of the row before may have changed the rows.
                if session.outline.version == version {
                    let index = self.listed[place];
                    let id = session.outline.rows[index].entity;
                    ui.push_id(id, |ui| ui.horizontal(|ui| self.row(session, ui, index, selected)));
                }
            }
        });
    }

    fn row(&mut self, session: &mut Session, ui: &mut Ui, index: usize, selected: Option<usize>) {
        let (row, height) = (&session.outline.rows[index], ui.spacing().interact_size.y);
        let (entity, is_flat) = (row.entity, !self.search.is_empty());
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.add_space(if is_flat { 0.0 } else { INDENT * row.depth.min(12) as f32 });
        if row.end > index + 1 && !is_flat {
            let fold = ui.allocate_response([INDENT, INDENT].into(), Sense::click());
            fold.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("Fold {}", row.name))
            });
            paint_default_icon(ui, f32::from(!self.closed.contains(&entity)), &fold);
            if fold.clicked() {
                _ = self.closed.insert(entity) || self.closed.remove(&entity);
                self.listed_for = None;
            }
        } else {
            ui.add_space(INDENT);
        }
        let name = RichText::new(&row.name);
        let note = row.archetype.as_deref().filter(|archetype| *archetype != row.name);
        let button = Button::selectable(
            selected == Some(index),
            if row.enabled { name } else { name.weak() },
        )
        .right_text(RichText::new(note.unwrap_or_default()).small().weak())
        .min_size([ui.available_width(), height].into());
        let response = ui.add(button.truncate().sense(Sense::click_and_drag()));
        let response = response.accessible_name(format!("Entity {}", row.name));
        response.dnd_set_drag_payload(entity);
        self.take_drop(session, ui, &response, index);
        if response.clicked() || response.secondary_clicked() {
            session.select(Selection::Entity(entity));
        }
        if response.double_clicked() {
            session.run(Command::Frame);
        }
        response.context_menu(|ui| entity_menu(session, ui));
    }

    /// Dropped on the middle of a row, an entity becomes its child; on an edge, its neighbour.
    fn take_drop(&mut self, session: &mut Session, ui: &Ui, response: &Response, index: usize) {
        let (row, rect) = (&session.outline.rows[index], response.rect);
        let dragged = response.dnd_hover_payload::<Entity>().filter(|one| **one != row.entity);
        let Some((dragged, pointer)) = dragged.zip(ui.pointer_interact_pos()) else { return };
        let (share, stroke) =
            ((pointer.y - rect.top()) / rect.height(), (1.5, ui.visuals().hyperlink_color));
        let (parent, place) = if (0.25..=0.75).contains(&share) {
            ui.painter().rect_stroke(rect, 2.0, stroke, StrokeKind::Inside);
            (Some(row.entity), None)
        } else {
            let after = share > 0.5;
            ui.painter().hline(
                rect.x_range(),
                if after { rect.bottom() } else { rect.top() },
                stroke,
            );
            let (factory, world) = (session.level.history.factory(), &session.level.world);
            let parent = factory.parent(world, row.entity);
            let others = parent.into_iter().flat_map(|parent| factory.children(world, parent));
            let place = others.filter(|&one| one != *dragged).position(|one| one == row.entity);
            (parent, place.map(|place| place + usize::from(after)))
        };
        if response.dnd_release_payload::<Entity>().is_some() {
            session.reparent(*dragged, parent, place);
        }
    }
}
