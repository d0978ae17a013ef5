//! The way that the view looks, and lining entities up in that.

use super::Desk;
use muster::{Schema, ShownAs, glam::DVec3};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Viewpoint {
    Top,
    Front,
    Side,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Axes {
    pub side: Viewpoint,
    /// Whether z points out of the screen in the view from the front. y is always up.
    pub is_right_handed: bool,
}

impl Axes {
    /// Bevy and glTF, which are right-handed, call a position `translation`.
    pub fn usual(schema: &Schema) -> Self {
        let is_bevys = schema.components().any(|ty| {
            ty.name == "Transform" && ty.fields.iter().any(|field| field.name == "translation")
        });
        Self { side: Viewpoint::Top, is_right_handed: is_bevys }
    }

    /// The directions in the level that are right, up, and out of the screen.
    pub fn directions(self) -> [DVec3; 3] {
        let away = if self.is_right_handed { DVec3::NEG_Z } else { DVec3::Z };
        match self.side {
            Viewpoint::Top => [DVec3::X, away, DVec3::Y],
            Viewpoint::Front => [DVec3::X, DVec3::Y, -away],
            Viewpoint::Side => [away, DVec3::Y, DVec3::X],
        }
    }

    /// The point that is where `seen` is on the screen, and as deep as `old`.
    pub fn over(self, seen: DVec3, old: DVec3) -> DVec3 {
        let out = self.directions()[2];
        seen + out * (old - seen).dot(out)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Alignment {
    Least,
    Middle,
    Most,
    /// With equal steps between them.
    Spread,
}

impl Desk {
    /// Moves the selected entities along the screen's horizontal (0) or vertical (1) direction.
    pub fn align(&mut self, direction: usize, alignment: Alignment) {
        let (along, level) = (self.axes.directions()[direction], self.level());
        let placed =
            self.movable().into_iter().filter(|&id| level.has_field(id, ShownAs::Position));
        let mut all = Vec::from_iter(placed.map(|id| (id, level.world(Some(id)).translation)));
        all.sort_by(|a, b| a.1.dot(along).total_cmp(&b.1.dot(along)));
        let [first, .., last] = all[..] else { return };
        let (least, most, steps) = (first.1.dot(along), last.1.dot(along), (all.len() - 1) as f64);
        self.edit("align", |session| {
            all.iter().enumerate().try_for_each(|(place, &(id, at))| {
                let share = match alignment {
                    Alignment::Least => 0.0,
                    Alignment::Middle => 0.5,
                    Alignment::Most => 1.0,
                    Alignment::Spread => place as f64 / steps,
                };
                session
                    .level
                    .move_to(id, at + along * (least + (most - least) * share - at.dot(along)))
            })
        });
    }
}
