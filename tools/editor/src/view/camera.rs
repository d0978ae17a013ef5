//! [`Camera`]: between the level and the screen.

use crate::desk::arrange::Axes;
use muster::{
    egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Response, Ui, Vec2},
    glam::DVec3,
};

/// The points per unit that the view can be zoomed to.
const ZOOM: [f64; 2] = [1e-4, 1e4];

/// Those of x, y and z.
const AXIS_COLOURS: [Color32; 3] = [
    Color32::from_rgb(226, 104, 104),
    Color32::from_rgb(128, 190, 96),
    Color32::from_rgb(104, 152, 236),
];

/// The name and the colour of the axis that a direction is along.
pub fn axis_of(direction: DVec3) -> (&'static str, Color32) {
    let axis = direction.abs().max_position();
    (["X", "Y", "Z"][axis], AXIS_COLOURS[axis])
}

#[derive(Clone, Copy)]
pub struct Camera {
    pub centre: DVec3,
    /// Points per unit.
    pub zoom: f64,
    /// Right, up and out of the screen.
    pub directions: [DVec3; 3],
    pub rect: Rect,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: DVec3::ZERO, zoom: 24.0, directions: DVec3::AXES, rect: Rect::ZERO }
    }
}

impl Camera {
    pub fn aim(&mut self, axes: Axes, rect: Rect) {
        (self.directions, self.rect) = (axes.directions(), rect);
    }

    pub fn on_screen(&self, at: DVec3) -> Pos2 {
        let (offset, [right, up, _]) = ((at - self.centre) * self.zoom, self.directions);
        self.rect.center() + Vec2::new(offset.dot(right) as f32, -offset.dot(up) as f32)
    }

    /// The point under a place on the screen, as deep as the centre.
    pub fn in_level(&self, point: Pos2) -> DVec3 {
        let (offset, [right, up, _]) = (point - self.rect.center(), self.directions);
        self.centre + (right * f64::from(offset.x) - up * f64::from(offset.y)) / self.zoom
    }

    /// The least power of ten that is this many points long.
    pub fn step(&self, points: f64) -> f64 {
        10_f64.powf((points / self.zoom).log10().ceil())
    }

    pub fn grid_step(&self) -> f64 {
        self.step(18.0)
    }

    /// Brings points into view. With few, and close together, it shows at least `least` units.
    pub fn fit(&mut self, points: impl Iterator<Item = DVec3>, least: f64) {
        let bounds =
            points.filter(|at| at.is_finite()).fold(None, |bounds: Option<[DVec3; 2]>, at| {
                Some(bounds.map_or([at; 2], |[low, high]| [low.min(at), high.max(at)]))
            });
        let Some([low, high]) = bounds else { return };
        let fits = |axis: usize| {
            f64::from(self.rect.size()[axis]) * 0.8
                / (high - low).dot(self.directions[axis]).abs().max(least)
        };
        (self.centre, self.zoom) =
            (low.midpoint(high), fits(0).min(fits(1)).clamp(ZOOM[0], ZOOM[1]));
    }

    pub fn pan(&mut self, by: Vec2) {
        self.centre = self.in_level(self.rect.center() - by);
    }

    /// Zooms round the pointer.
    pub fn follow_wheel(&mut self, ui: &Ui, response: &Response) {
        let factor =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 200.0).exp());
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            let under = self.in_level(pointer);
            self.zoom = (self.zoom * f64::from(factor)).clamp(ZOOM[0], ZOOM[1]);
            self.centre += under - self.in_level(pointer);
        }
    }

    pub fn paint_grid(&self, ui: &Ui, painter: &Painter, step: f64) {
        let (line, rect) = (ui.visuals().weak_text_color(), self.rect);
        for axis in 0..2 {
            let along = self.directions[axis];
            let [low, high] = [rect.left_bottom(), rect.right_top()]
                .map(|at| self.in_level(at).dot(along) / step);
            for index in (low.ceil() as i64..=high.floor() as i64).take(400) {
                let at = self.on_screen(along * index as f64 * step);
                let stroke = match index {
                    0 => (1.0, axis_of(self.directions[1 - axis]).1.gamma_multiply(0.45)),
                    _ => (1.0, line.gamma_multiply(if index % 10 == 0 { 0.3 } else { 0.1 })),
                };
                match axis {
                    0 => painter.vline(at.x, rect.y_range(), stroke),
                    _ => painter.hline(rect.x_range(), at.y, stroke),
                };
            }
        }
    }

    /// Two arrows in a corner that say which way the axes go.
    pub fn paint_compass(&self, painter: &Painter) {
        let origin = self.rect.left_top() + Vec2::new(34.0, 34.0);
        for (direction, way) in self.directions.into_iter().zip([Vec2::X, -Vec2::Y]) {
            let ((name, colour), way) = (axis_of(direction), way * direction.element_sum() as f32);
            painter.arrow(origin, way * 18.0, (1.5, colour));
            painter.text(
                origin + way * 25.0,
                Align2::CENTER_CENTER,
                name,
                FontId::proportional(10.0),
                colour,
            );
        }
    }
}
