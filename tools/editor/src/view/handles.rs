//! The handles that move, rotate and scale the selection.

use super::{
    camera::{Camera, axis_of},
    picture::{arrow, name_area},
};
use crate::desk::Desk;
use muster::{
    Diagnostics, EntityId, ShownAs,
    egui::{Color32, Painter, Pos2, Rect, Stroke, Ui, Vec2},
    glam::{DAffine3, DQuat, DVec3},
};
use muster_ide::editing::{Level, Pose};

/// From the middle of the handles to their ends, in points.
const LENGTH: f32 = 64.0;
const WAYS: [Vec2; 2] = [Vec2::X, Vec2::new(0.0, -1.0)];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
}

/// A direction is the screen's horizontal (0) or vertical (1) one; with none it is both.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Handle {
    Move(Option<usize>),
    Rotate,
    Scale(Option<usize>),
}

#[derive(Debug, Clone, Copy)]
pub struct Snapping {
    pub is_on: bool,
    /// With none it is the grid's.
    pub distance: Option<f64>,
    pub degrees: f64,
    pub factor: f64,
}

impl Default for Snapping {
    fn default() -> Self {
        Self { is_on: false, distance: None, degrees: 15.0, factor: 0.25 }
    }
}

fn rounded(number: f64, step: f64) -> f64 {
    (number / step).round() * step
}

impl Snapping {
    /// Ctrl turns it the other way.
    pub fn as_held(self, ui: &Ui) -> Self {
        Self { is_on: self.is_on != ui.input(|input| input.modifiers.command), ..self }
    }

    /// Without snapping, a distance still gets no more digits than the pointer can mean.
    pub fn step(self, camera: &Camera) -> f64 {
        if self.is_on { self.distance.unwrap_or(camera.grid_step()) } else { camera.step(0.3) }
    }

    /// The grid shows the distance, unless that is too fine to see.
    pub fn grid_step(self, camera: &Camera) -> f64 {
        self.distance.filter(|distance| distance * camera.zoom >= 6.0).unwrap_or(camera.grid_step())
    }

    pub fn point(self, camera: &Camera, at: DVec3) -> DVec3 {
        at.map(|number| rounded(number, self.step(camera)))
    }
}

impl Tool {
    /// Each handle, with the place of its knob.
    fn knobs(self, middle: Pos2) -> Vec<(Handle, Pos2)> {
        let end = |direction: usize| middle + WAYS[direction] * LENGTH;
        let diagonal = middle + (WAYS[0] + WAYS[1]).normalized() * LENGTH;
        match self {
            Self::Move => vec![
                (Handle::Move(Some(0)), end(0)),
                (Handle::Move(Some(1)), end(1)),
                (Handle::Move(None), middle + (WAYS[0] + WAYS[1]) * 16.0),
            ],
            Self::Rotate => vec![(Handle::Rotate, end(0))],
            Self::Scale => vec![
                (Handle::Scale(Some(0)), end(0)),
                (Handle::Scale(Some(1)), end(1)),
                (Handle::Scale(None), diagonal),
            ],
        }
    }

    pub fn handle_at(self, middle: Pos2, pointer: Pos2) -> Option<Handle> {
        let is_on = |&(handle, knob): &(Handle, Pos2)| match handle {
            Handle::Rotate => (pointer.distance(middle) - LENGTH).abs() < 7.0,
            Handle::Move(Some(_)) | Handle::Scale(Some(_)) => {
                Rect::from_two_pos(middle.lerp(knob, 0.35), knob).expand(7.0).contains(pointer)
            }
            Handle::Move(None) | Handle::Scale(None) => knob.distance(pointer) < 9.0,
        };
        self.knobs(middle).into_iter().rfind(is_on).map(|found| found.0)
    }

    pub fn paint(
        self,
        ui: &Ui,
        painter: &Painter,
        camera: &Camera,
        middle: Pos2,
        active: Option<Handle>,
    ) {
        for (handle, knob) in self.knobs(middle) {
            let direction = match handle {
                Handle::Move(direction) | Handle::Scale(direction) => direction,
                Handle::Rotate => Some(2),
            };
            let (axis, colour) = direction
                .map_or(("freely", Color32::from_gray(200)), |direction| {
                    axis_of(camera.directions[direction])
                });
            let colour =
                if active == Some(handle) { Color32::from_rgb(255, 224, 120) } else { colour };
            let (stroke, square) =
                (Stroke::new(2.0, colour), Rect::from_center_size(knob, Vec2::splat(10.0)));
            match handle {
                Handle::Move(Some(_)) => {
                    arrow(painter, middle.lerp(knob, 0.15), knob + (knob - middle) * 0.1, stroke)
                }
                Handle::Move(None) => {
                    _ = painter.rect_filled(square, 1.0, colour.gamma_multiply(0.6))
                }
                Handle::Rotate => {
                    painter.circle_stroke(middle, LENGTH, stroke);
                    painter.circle_filled(knob, 5.0, colour);
                }
                Handle::Scale(_) => {
                    painter.line_segment([middle.lerp(knob, 0.15), knob], stroke);
                    painter.rect_filled(square, 1.0, colour);
                }
            }
            let name = format!("{self:?} {axis}");
            name_area(ui, square, &name);
        }
    }
}

/// The selected entities that the handles move, and the point in their middle.
pub fn subjects(desk: &Desk) -> Option<(Vec<EntityId>, DVec3)> {
    let level = desk.level();
    let is_shown = |id: EntityId| {
        desk.hidden.is_empty() || !level.ancestry(id).any(|id| desk.hidden.contains(&id))
    };
    let ids = Vec::from_iter(
        desk.movable()
            .into_iter()
            .filter(|&id| level.has_field(id, ShownAs::Position) && is_shown(id)),
    );
    let middle =
        ids.iter().map(|&id| level.world(Some(id)).translation).sum::<DVec3>() / ids.len() as f64;
    middle.is_finite().then_some((ids, middle))
}

/// A drag of a handle. Each frame starts again from where the entities were, so no error adds up.
pub struct Grab {
    pub handle: Handle,
    /// Each entity with its pose, and the space of its parent.
    entities: Vec<(EntityId, Pose, DAffine3)>,
    pub pivot: DVec3,
    /// The point that snaps, and the one that was pressed.
    anchor: DVec3,
    start: DVec3,
    pub gesture: u64,
}

impl Grab {
    /// `grabbed` is the entity that is to snap, of several.
    pub fn new(
        desk: &mut Desk,
        handle: Handle,
        start: DVec3,
        grabbed: Option<EntityId>,
    ) -> Option<Self> {
        let ((ids, pivot), level) = (subjects(desk)?, desk.level());
        let anchor = level.world(grabbed.or(ids.last().copied())).translation;
        let entities = ids
            .into_iter()
            .map(|id| (id, level.pose(id), level.world(level.ancestry(id).nth(1))))
            .collect();
        Some(Self { handle, entities, pivot, anchor, start, gesture: desk.gesture(false) })
    }

    pub fn label(&self) -> &'static str {
        match self.handle {
            Handle::Move(_) => "move",
            Handle::Rotate => "rotate",
            Handle::Scale(_) => "scale",
        }
    }

    /// Puts the entities where the pointer has them at `now`, and returns a few words on how far that is.
    pub fn drag(
        &self,
        level: &mut Level,
        camera: &Camera,
        now: DVec3,
        snapping: Snapping,
    ) -> Result<String, Diagnostics> {
        let [right, up, _] = camera.directions;
        let directions = |only: Option<usize>| {
            [right, up]
                .into_iter()
                .enumerate()
                .filter(move |(at, _)| only.is_none_or(|only| only == *at))
                .map(|found| found.1)
        };
        let on_screen = |at: DVec3| {
            muster::glam::DVec2::new((at - self.pivot).dot(right), (at - self.pivot).dot(up))
        };
        let mut each = |change: &dyn Fn(Pose, DAffine3, DVec3) -> (Pose, DVec3)| {
            self.entities.iter().try_for_each(|&(id, pose, parent)| {
                let (pose, at) = change(pose, parent, parent.transform_point3(pose.position));
                level.set_pose(id, Pose { position: parent.inverse().transform_point3(at), ..pose })
            })
        };
        match self.handle {
            Handle::Move(only) => {
                let goal = snapping.point(camera, self.anchor + now - self.start);
                let by: DVec3 =
                    directions(only).map(|along| along * (goal - self.anchor).dot(along)).sum();
                each(&|pose, _, at| (pose, at + by))?;
                let words = directions(only).map(|along| {
                    format!("{} {:+}", axis_of(along).0, by.dot(along.abs()) as f32 + 0.0)
                });
                Ok(Vec::from_iter(words).join("   "))
            }
            Handle::Rotate => {
                let degrees = on_screen(self.start).angle_to(on_screen(now)).to_degrees();
                let degrees = rounded(
                    if degrees.is_finite() { degrees } else { 0.0 },
                    if snapping.is_on { snapping.degrees } else { 0.1 },
                );
                let (axis, angle) = (right.cross(up), degrees.to_radians());
                each(&|pose, parent, at| {
                    // In a mirrored parent, a turn goes the other way round.
                    let own_axis = parent.inverse().transform_vector3(axis).normalize_or(axis);
                    let turn = DQuat::from_axis_angle(
                        own_axis,
                        angle * parent.matrix3.determinant().signum(),
                    );
                    (
                        Pose { rotation: turn * pose.rotation, ..pose },
                        self.pivot + DQuat::from_axis_angle(axis, angle) * (at - self.pivot),
                    )
                })?;
                Ok(format!("{:+}°", degrees as f32 + 0.0))
            }
            Handle::Scale(only) => {
                let way: DVec3 = directions(only).sum();
                let factor = (now - self.pivot).dot(way) / (self.start - self.pivot).dot(way);
                let step = if snapping.is_on { snapping.factor } else { 0.01 };
                let factor = rounded(factor, step).max(step);
                each(&|pose, parent, at| {
                    // One handle stretches the entity's own axis that is nearest to its direction.
                    let own = (parent * pose.to_affine()).matrix3;
                    let nearest = DVec3::from_array(
                        [0, 1, 2].map(|axis| own.col(axis).normalize_or_zero().dot(way).abs()),
                    )
                    .max_position();
                    let (stretched, spread) = only
                        .map_or((DVec3::ONE, DVec3::ONE), |_| (DVec3::AXES[nearest], way.abs()));
                    let [stretch, spread] =
                        [stretched, spread].map(|axes| DVec3::ONE + axes * (factor - 1.0));
                    (
                        Pose { scale: pose.scale * stretch, ..pose },
                        self.pivot + (at - self.pivot) * spread,
                    )
                })?;
                Ok(format!("× {}", factor as f32))
            }
        }
    }
}
