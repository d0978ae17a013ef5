//! The level's entities as a tree. Only the rows on screen are drawn.

use super::widgets::{Words, header, in_full_view, mark};
use crate::{
    desk::{Desk, commands::Command},
    view::Dragged,
};
use foldhash::HashSet;
use muster::{
    EntityId,
    egui::{
        Button, Rect, Response, RichText, ScrollArea, Sense, Shape, Stroke, StrokeKind, Ui, Vec2,
        WidgetInfo, accesskit::Role, collapsing_header::paint_default_icon,
    },
};
use muster_ide::editing::{Beside, RESOURCES};

const INDENT: f32 = 14.0;

/// The selected entities, on their way to another place in the tree.
struct Moving;

#[derive(Default)]
pub struct Tree {
    search: String,
    closed: HashSet<EntityId>,
    /// Each with its depth.
    rows: Vec<(EntityId, usize)>,
    /// The versions of the level, and the search, that those are for.
    listed_for: Option<([u64; 2], String)>,
    on_screen: std::ops::Range<usize>,
    /// Where a click with Shift selects from.
    anchor: Option<EntityId>,
}

impl Tree {
    fn list(&mut self, desk: &Desk) {
        let level = desk.level();
        let version = if self.search.is_empty() { level.structure } else { level.version };
        if self.listed_for.replace(([desk.session.levels_read, version], self.search.clone()))
            == self.listed_for
        {
            return;
        }
        let words = Words::new(&self.search, level.schema());
        let resources = level.schema().resources().next().map(|_| RESOURCES);
        let tops = resources.into_iter().chain(level.children(None)).collect();
        self.rows = level.descend(tops, |id| !words.is_empty() || !self.closed.contains(&id));
        if !words.is_empty() {
            self.rows.retain_mut(|(id, depth)| {
                *depth = 0;
                let texts = |label| {
                    [
                        label,
                        level.placed(*id).unwrap_or_default(),
                        level.name_of(*id).unwrap_or_default(),
                    ]
                };
                level.node(*id).is_some_and(|node| {
                    words
                        .find(&texts(&node.label), || node.components.iter().map(|held| held.index))
                })
            });
        }
    }

    pub fn ui(&mut self, desk: &mut Desk, ui: &mut Ui) {
        let title = format!("{}{}", desk.level_name(), mark(desk.session.is_level_unsaved()));
        if header(ui, &title, desk.level().count(), "New entity", &mut self.search) {
            desk.run(Command::NewEntity, ui.ctx());
        }
        let reveal =
            desk.selection.entities().last().copied().filter(|_| std::mem::take(&mut desk.reveals));
        for above in reveal.into_iter().flat_map(|id| desk.level().ancestry(id).skip(1)) {
            self.listed_for.take_if(|_| self.closed.remove(&above));
        }
        self.list(desk);
        if !self.search.is_empty()
            && !self.rows.is_empty()
            && ui.small_button(format!("Select these {}", self.rows.len())).clicked()
        {
            desk.select(self.rows.iter().map(|row| row.0));
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        let height = ui.spacing().interact_size.y;
        let mut area = ScrollArea::vertical().id_salt("entities").auto_shrink(false);
        if let Some(place) =
            reveal.and_then(|id| self.place_of(id)).filter(|place| !self.on_screen.contains(place))
        {
            area = area.vertical_scroll_offset(
                (place as f32 * (height + 1.0) - ui.available_height() / 2.0).max(0.0),
            );
        }
        area.show_rows(ui, height, self.rows.len(), |ui, shown| {
            self.on_screen = in_full_view(&shown);
            for place in shown {
                ui.push_id(self.rows[place].0, |ui| ui.horizontal(|ui| self.row(desk, ui, place)));
            }
        });
    }

    fn place_of(&self, id: EntityId) -> Option<usize> {
        self.rows.iter().position(|row| row.0 == id)
    }

    fn row(&mut self, desk: &mut Desk, ui: &mut Ui, place: usize) {
        let ((id, depth), level, height) =
            (self.rows[place], desk.level(), ui.spacing().interact_size.y);
        // A command of the row before may have deleted it.
        let Some(node) = level.node(id) else { return };
        let label = node.label.clone();
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.add_space(INDENT * depth.min(12) as f32);
        let is_closed = self.closed.contains(&id);
        if self.search.is_empty()
            && (is_closed || self.rows.get(place + 1).is_some_and(|next| next.1 > depth))
        {
            let fold = ui.allocate_response([INDENT, INDENT].into(), Sense::click());
            fold.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Fold {label}")));
            paint_default_icon(ui, f32::from(!is_closed), &fold);
            if fold.clicked() {
                _ = self.closed.insert(id) || self.closed.remove(&id);
                self.listed_for = None;
                ui.request_repaint();
            }
        } else {
            ui.add_space(INDENT);
        }
        let mut name =
            RichText::new(format!("{}{label}", if level.is_added_child(id) { "+ " } else { "" }));
        if node.is_disabled || desk.hidden.contains(&id) {
            name = name.weak();
        } else if node.instance().is_some() && !desk.selection.contains(id) {
            name = name.color(ui.visuals().hyperlink_color.lerp_to_gamma(
                ui.visuals().text_color(),
                if node.is_inherited() { 0.6 } else { 0.35 },
            ));
        }
        let note = level
            .placed(id)
            .filter(|archetype| archetype.replace(' ', "") != label.replace(' ', ""));
        let is_overridden = node.is_inherited() && level.is_overridden(id);
        let note = match is_overridden {
            true => RichText::new("overridden").color(ui.visuals().warn_fg_color),
            false => RichText::new(note.unwrap_or_default()).weak(),
        };
        let button = Button::selectable(desk.selection.contains(id), name).right_text(note.small());
        let room = Vec2::new((ui.available_width() - 2.0 * height - 6.0).max(20.0), height);
        let response = ui
            .add_sized(room, button.truncate().sense(Sense::click_and_drag()))
            .accessible_name(format!("Entity {label}"));
        if id != RESOURCES {
            switches(desk, ui, id, &label, response.rect);
            if response.drag_started() && !desk.selection.contains(id) {
                desk.select([id]);
            }
            response.dnd_set_drag_payload(Moving);
            take_drop(desk, ui, &response, id);
        }
        let modifiers = ui.input(|input| input.modifiers);
        match self
            .anchor
            .filter(|_| response.clicked() && modifiers.shift)
            .and_then(|anchor| self.place_of(anchor))
        {
            Some(from) => {
                let range = self.rows[from.min(place)..=from.max(place)].iter().map(|row| row.0);
                desk.select(range.filter(|other| *other != id).chain([id]));
            }
            None if response.clicked()
                || response.secondary_clicked() && !desk.selection.contains(id) =>
            {
                desk.select(if modifiers.command { desk.selection.toggled(id) } else { vec![id] });
                self.anchor = Some(id);
            }
            None => {}
        }
        if response.double_clicked() {
            desk.run(Command::Frame, ui.ctx());
        }
        response.context_menu(|ui| desk.entity_menu(ui));
    }
}

/// An eye and a padlock, which are faint until they are used or the pointer is on their row.
fn switches(desk: &mut Desk, ui: &mut Ui, id: EntityId, label: &str, row: Rect) {
    let is_pointed_at = ui.rect_contains_pointer(row.with_max_x(ui.max_rect().right()));
    for (is_lock, is_on) in [(false, desk.hidden.contains(&id)), (true, desk.locked.contains(&id))]
    {
        let verb = [["Hide", "Show"], ["Lock", "Unlock"]][usize::from(is_lock)][usize::from(is_on)];
        let switch =
            ui.allocate_response(Vec2::splat(row.height()), Sense::click()).on_hover_text(verb);
        switch.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{verb} {label}")));
        let colour = if is_on {
            ui.visuals().warn_fg_color
        } else {
            ui.visuals().text_color().gamma_multiply(if is_pointed_at { 0.8 } else { 0.0 })
        };
        let (middle, stroke, painter) =
            (switch.rect.center(), Stroke::new(1.2, colour), ui.painter());
        if is_lock {
            painter.rect_filled(
                Rect::from_center_size(middle + Vec2::Y * 2.0, Vec2::new(9.0, 7.0)),
                1.0,
                colour,
            );
            painter.circle_stroke(middle - Vec2::Y * 2.0, 2.6, stroke);
        } else {
            painter.add(Shape::ellipse_stroke(middle, Vec2::new(5.5, 3.2), stroke));
            match is_on {
                true => painter.line_segment(
                    [middle + Vec2::new(-5.0, 5.0), middle + Vec2::new(5.0, -5.0)],
                    stroke,
                ),
                false => painter.circle_filled(middle, 1.6, colour),
            };
        }
        if switch.clicked() {
            desk.toggle(&[id], is_lock);
        }
    }
}

/// Dropped on the middle of a row, an entity becomes its child; on an edge, its neighbour. An archetype is placed as a child.
fn take_drop(desk: &mut Desk, ui: &Ui, response: &Response, id: EntityId) {
    let (rect, stroke) = (response.rect, (1.5, ui.visuals().hyperlink_color));
    if let Some(dragged) = response.dnd_hover_payload::<Dragged>() {
        ui.painter().rect_stroke(rect, 2.0, stroke, StrokeKind::Inside);
        if response.dnd_release_payload::<Dragged>().is_some() {
            let placed = desk.edit(&format!("place {}", dragged.0), |session| {
                session.level.place(Some(&dragged.0), Some(id), |at| at)
            });
            placed.into_iter().for_each(|placed| desk.select([placed]));
        }
    }
    let is_moving =
        response.dnd_hover_payload::<Moving>().is_some() && !desk.selection.contains(id);
    let Some(pointer) = ui.pointer_interact_pos().filter(|_| is_moving) else { return };
    let share = (pointer.y - rect.top()) / rect.height();
    let (parent, beside) = if (0.25..=0.75).contains(&share) {
        ui.painter().rect_stroke(rect, 2.0, stroke, StrokeKind::Inside);
        (Some(id), Beside::Last)
    } else {
        ui.painter().hline(
            rect.x_range(),
            if share > 0.5 { rect.bottom() } else { rect.top() },
            stroke,
        );
        (
            desk.level().ancestry(id).nth(1),
            if share > 0.5 { Beside::After(id) } else { Beside::Before(id) },
        )
    };
    if response.dnd_release_payload::<Moving>().is_some() {
        desk.reparent(parent, beside);
    }
}
