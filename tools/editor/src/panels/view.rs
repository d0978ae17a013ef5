//! The scene from above, where entities are picked and dragged.

use super::widgets::Dragged;
use crate::session::{Selection, Session, outline::Row};
use muster::{
    egui::{
        Align2, Color32, FontId, Mesh, Painter, PointerButton, Pos2, Rect, Response, Sense, Ui,
        Vec2, WidgetInfo, accesskit::Role, ecolor::Hsva,
    },
    hecs::Entity,
};

/// How near the pointer must be to an entity, in points.
const REACH: f32 = 12.0;
/// With more entities than this on screen, they are small squares with no names.
const CROWD: usize = 250;
/// The points per unit that the view can be zoomed to.
const ZOOM: [f32; 2] = [1e-3, 2e3];

pub struct View {
    pub centre: Vec2,
    zoom: f32,

    /// What is dragged, its offset from the pointer, and the history's state before the drag.
    grabbed: Option<(Entity, Vec2, u64)>,
}

impl Default for View {
    fn default() -> Self {
        Self { centre: Vec2::ZERO, zoom: 24.0, grabbed: None }
    }
}

impl View {
    fn on_screen(&self, rect: Rect, at: Vec2) -> Pos2 {
        rect.center() + (at - self.centre) * Vec2::new(self.zoom, -self.zoom)
    }

    fn on_ground(&self, rect: Rect, point: Pos2) -> Vec2 {
        self.centre + (point - rect.center()) / Vec2::new(self.zoom, -self.zoom)
    }

    /// A power of ten, such that about five to fifty lines cross the view.
    fn grid_step(&self) -> f32 {
        10_f32.powf((18.0 / self.zoom).log10().ceil())
    }

    /// To a tenth of the grid, or with Ctrl to the grid.
    fn snapped(&self, ui: &Ui, at: Vec2) -> Vec2 {
        let coarse = ui.input(|input| input.modifiers.command);
        let step = self.grid_step() / if coarse { 1.0 } else { 10.0 };
        (at / step).round() * step
    }

    fn fit(&mut self, rect: Rect, rows: &[Row]) {
        let points = rows.iter().map(|row| row.at.to_pos2()).filter(|at| at.is_finite());
        let bounds = Rect::from_points(&points.collect::<Vec<_>>());
        if bounds.is_finite() {
            let fits = rect.size() * 0.8 / bounds.size().max(Vec2::splat(12.0));
            (self.centre, self.zoom) =
                (bounds.center().to_vec2(), fits.min_elem().clamp(ZOOM[0], ZOOM[1]));
        }
    }

    fn grid(&self, ui: &Ui, painter: &Painter, rect: Rect) {
        let (step, line) = (self.grid_step(), ui.visuals().weak_text_color());
        let [low, high] =
            [rect.left_bottom(), rect.right_top()].map(|at| self.on_ground(rect, at) / step);
        for (axis, colour) in
            [(0, Color32::from_rgb(104, 152, 236)), (1, Color32::from_rgb(226, 104, 104))]
        {
            for index in (low[axis].ceil() as i64..=high[axis] as i64).take(400) {
                let at = self.on_screen(rect, Vec2::splat(index as f32 * step));
                let stroke = match index {
                    0 => (1.0, colour.gamma_multiply(0.45)),
                    _ => (1.0, line.gamma_multiply(if index % 10 == 0 { 0.3 } else { 0.1 })),
                };
                match axis {
                    0 => painter.vline(at.x, rect.y_range(), stroke),
                    _ => painter.hline(rect.x_range(), at.y, stroke),
                };
            }
        }
        let help =
            format!("Grid {step}   ·   drag to pan, scroll to zoom, F to frame, Ctrl to snap");
        let corner = rect.left_bottom() + Vec2::new(8.0, -6.0);
        painter.text(corner, Align2::LEFT_BOTTOM, help, FontId::proportional(11.0), line);
    }
}

/// The same for each instance of an archetype.
fn colour(row: &Row) -> Color32 {
    let hue = |name: &String| {
        name.bytes().fold(7_u32, |sum, byte| sum.wrapping_mul(31) ^ u32::from(byte))
    };
    let colour = (row.archetype.as_ref()).map_or(Color32::GRAY, |name| {
        Hsva::new((hue(name) % 360) as f32 / 360.0, 0.75, 0.8, 1.0).into()
    });
    colour.gamma_multiply(if row.enabled { 1.0 } else { 0.3 })
}

impl View {
    pub fn ui(&mut self, session: &mut Session, ui: &mut Ui) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Top-down view"));
        session.outline.update(&session.level.world);
        if let Some(framed) = session.framing.take() {
            let (rows, first) =
                (&session.outline.rows, framed.and_then(|one| session.outline.row_of(one)));
            self.fit(response.rect, first.map_or(rows, |first| &rows[first..rows[first].end]));
        }
        self.steer(session, ui, &response);
        session.outline.update(&session.level.world);
        self.paint(session, ui, &painter, &response);
    }

    /// The nearest entity. The selected one wins among those that overlap, and then a parent.
    fn pick<'s>(&self, session: &'s Session, rect: Rect, pointer: Pos2) -> Option<&'s Row> {
        let selected = session.selected_entity();
        let near = session.outline.rows.iter().filter(|row| row.is_placed()).filter_map(|row| {
            let distance = self.on_screen(rect, row.at).distance(pointer);
            let bonus = if Some(row.entity) == selected { 3.0 } else { 0.0 };
            (distance < REACH).then_some((distance - bonus + row.depth.min(1) as f32 * 2.0, row))
        });
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1)
    }

    fn steer(&mut self, session: &mut Session, ui: &Ui, response: &Response) {
        let (rect, Some(pointer)) = (response.rect, ui.pointer_interact_pos()) else { return };
        if response.clicked() {
            let picked = self.pick(session, rect, pointer).map(|row| row.entity);
            session.select(picked.map_or(Selection::Nothing, Selection::Entity));
        }
        if response.drag_started() {
            let origin = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            let picked = self
                .pick(session, rect, origin)
                .filter(|_| response.dragged_by(PointerButton::Primary));
            let state = session.level.history.state();
            self.grabbed =
                picked.map(|row| (row.entity, row.at - self.on_ground(rect, origin), state));
            self.grabbed.into_iter().for_each(|held| session.select(Selection::Entity(held.0)));
        }
        let ground = self.on_ground(rect, pointer);
        match self.grabbed.filter(|_| response.dragged()) {
            Some((entity, offset, state)) => {
                let to = self.snapped(ui, ground + offset);
                session.move_to(entity, to, state != session.level.history.state());
            }
            None => self.centre -= response.drag_delta() / Vec2::new(self.zoom, -self.zoom),
        }
        if let Some(dragged) = response.dnd_hover_payload::<Dragged>()
            && response.dnd_release_payload::<Dragged>().is_some()
        {
            session.place(&dragged.0, self.snapped(ui, ground));
        }
        let factor =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 200.0).exp());
        if response.hovered() && factor != 1.0 {
            self.zoom = (self.zoom * factor).clamp(ZOOM[0], ZOOM[1]);
            self.centre += ground - self.on_ground(rect, pointer);
        }
    }

    fn paint(&self, session: &Session, ui: &Ui, painter: &Painter, response: &Response) {
        let (rect, visuals, font) = (response.rect, ui.visuals(), FontId::proportional(12.0));
        painter.rect_filled(rect, 0.0, visuals.extreme_bg_color);
        self.grid(ui, painter, rect);
        let placed = session.outline.rows.iter().filter(|row| row.is_placed());
        let mut shown: Vec<_> = placed.map(|row| (self.on_screen(rect, row.at), row)).collect();
        shown.retain(|(at, _)| rect.expand(REACH).contains(*at));
        let hovered = response.hover_pos().and_then(|pointer| self.pick(session, rect, pointer));
        let marked = [session.selected_entity(), hovered.map(|row| row.entity)];
        let (is_crowd, mut squares) = (shown.len() > CROWD, Mesh::default());
        for &(at, row) in shown.iter().rev() {
            if is_crowd {
                squares.add_colored_rect(Rect::from_center_size(at, Vec2::splat(4.0)), colour(row));
                continue;
            }
            if let Some(parent) = row.parent {
                let parent = self.on_screen(rect, session.outline.rows[parent].at);
                painter.line_segment([parent, at], (1.0, visuals.weak_text_color()));
            }
            painter.circle_filled(at, if row.depth == 0 { 7.0 } else { 4.0 }, colour(row));
        }
        painter.add(squares);
        // A name is left out where it would cover another. Those of marked entities go first.
        shown.retain(|(_, row)| marked.contains(&Some(row.entity)) || !is_crowd && row.depth == 0);
        shown.sort_by_key(|(_, row)| !marked.contains(&Some(row.entity)));
        let mut taken: Vec<Rect> = Vec::new();
        for (at, row) in shown {
            let is_marked = marked.contains(&Some(row.entity));
            let text = if is_marked { visuals.strong_text_color() } else { visuals.text_color() };
            if is_marked {
                let width = if marked[0] == Some(row.entity) { 2.0 } else { 1.0 };
                painter.circle_stroke(at, 10.0, (width, text));
            }
            let name = painter.layout_no_wrap(row.name.clone(), font.clone(), text);
            let place = Align2::LEFT_CENTER.anchor_size(at + Vec2::X * 14.0, name.size());
            if !taken.iter().any(|other| other.intersects(place)) {
                painter.galley(place.min, name, text);
                taken.push(place);
            }
        }
        if let Some((dragged, at)) =
            response.dnd_hover_payload::<Dragged>().zip(ui.pointer_interact_pos())
        {
            painter.circle_stroke(at, 7.0, (1.5, visuals.hyperlink_color));
            painter.text(
                at + Vec2::X * 14.0,
                Align2::LEFT_CENTER,
                &dragged.0,
                font,
                visuals.hyperlink_color,
            );
        }
    }
}
