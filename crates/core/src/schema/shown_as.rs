//! [`ShownAs`]: what a field means to an editor's view.

use crate::{FieldType, Fields, Schema};

/// What a field means to an editor's view: `reflect_field!(translation, shown_as(Position))`.
///
/// The field may be an `Option`, and may be in a struct or a variant inside a component. Lengths are in the
/// entity's own units. A field that `visible_when` hides is not shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShownAs {
    /// Text: what the entity is called.
    Name,
    /// A vector: where the entity is, relative to its parent.
    Position,
    /// A quaternion; or in degrees, pitch, yaw and roll, or one angle round z.
    Rotation,
    /// The same with angles in radians.
    RotationRadians,
    /// A vector or a number: how much larger the entity and its children are.
    Scale,
    /// An `asset_path`: an image in the plane of x and y.
    Sprite,
    /// A vector: the sprite's width and height, in place of its size in pixels.
    SpriteSize,
    /// A number: how many of the sprite's pixels make one unit.
    PixelsPerUnit,
    /// A number: the sprite is filled with copies of its image, each this many times its size.
    TileScale,
    /// Four numbers: the left, top, right and bottom of the part of the image to draw, in pixels.
    SpriteRect,
    /// The same in fractions of the image.
    SpriteUv,
    /// A vector: the point of the sprite that is at its position, from (0, 0) at the bottom left to (1, 1).
    Pivot,
    /// The same from (-0.5, -0.5) to (0.5, 0.5).
    Anchor,
    /// A `bool`: left and right of the sprite change places.
    FlipX,
    /// A `bool`: top and bottom do.
    FlipY,
    /// Three or four numbers, or a colour type: the colour of the sprite or the shapes beside it.
    Color,
    /// A vector: the whole size of a box.
    Size,
    /// A vector: half the size of a box.
    HalfExtents,
    /// A number: the radius of a sphere, or with a `Height` of a cylinder.
    Radius,
    /// A number: the length along y of the `Radius` beside it.
    Height,
    /// A number: how far something such as light or sound reaches, whatever the scale.
    Reach,
    /// A list of vectors: a line through them.
    Points,
    /// A vector: where the shapes beside it are centred.
    Offset,
}

impl ShownAs {
    const ALL: [Self; 23] = {
        use ShownAs::*;
        [
            Name,
            Position,
            Rotation,
            RotationRadians,
            Scale,
            Sprite,
            SpriteSize,
            PixelsPerUnit,
            TileScale,
            SpriteRect,
            SpriteUv,
            Pivot,
            Anchor,
            FlipX,
            FlipY,
            Color,
            Size,
            HalfExtents,
            Radius,
            Height,
            Reach,
            Points,
            Offset,
        ]
    };

    /// The one that `schema.ron` spells so.
    #[doc(hidden)]
    pub fn called(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|one| format!("{one:?}") == name)
    }

    /// What a field must hold to be shown so, if `ty` is something else.
    #[doc(hidden)]
    pub fn misfit(self, schema: &Schema, ty: &FieldType) -> Option<&'static str> {
        let ty = if let FieldType::Option(inner) = ty { inner } else { ty };
        let numbers = count_numbers(schema, ty, 3);
        let (fits, wanted) = match self {
            Self::Name | Self::Sprite => {
                (matches!(ty, FieldType::String | FieldType::Path), "text")
            }
            Self::FlipX | Self::FlipY => (*ty == FieldType::Bool, "a `bool`"),
            Self::PixelsPerUnit | Self::TileScale | Self::Radius | Self::Height | Self::Reach => {
                (numbers == Some(1), "a number")
            }
            Self::Position | Self::Size | Self::HalfExtents | Self::Offset => {
                (matches!(numbers, Some(2 | 3)), "two or three numbers, as a vector has")
            }
            Self::SpriteSize | Self::Pivot | Self::Anchor => {
                (numbers == Some(2), "two numbers, as a `Vec2` has")
            }
            Self::Scale => (matches!(numbers, Some(1..=3)), "a number or a vector"),
            Self::Rotation | Self::RotationRadians => {
                (matches!(numbers, Some(1 | 3 | 4)), "an angle, three angles or a quaternion")
            }
            Self::SpriteRect | Self::SpriteUv => (numbers == Some(4), "four numbers"),
            Self::Color => {
                let is_enum = matches!(ty, FieldType::Named(_)) && Fields::of(schema, ty).is_none();
                (
                    is_enum || matches!(numbers, Some(3 | 4)),
                    "three or four numbers, or an enum of such",
                )
            }
            Self::Points => {
                let is_point = |point| matches!(count_numbers(schema, point, 3), Some(2 | 3));
                let fits = matches!(ty, FieldType::List(point) | FieldType::Array(point, _) if is_point(point));
                (fits, "a list of vectors")
            }
        };
        (!fits).then_some(wanted)
    }
}

/// How many numbers a type is made of; `None` if it has anything else, or is nested deeper than `room`.
fn count_numbers(schema: &Schema, ty: &FieldType, room: usize) -> Option<usize> {
    if matches!(ty, FieldType::F32 | FieldType::F64) || ty.integer_bounds().is_some() {
        return Some(1);
    }
    let room = room.checked_sub(1)?;
    if let FieldType::Array(element, length) = ty {
        return count_numbers(schema, element, room)?.checked_mul(*length);
    }
    let fields = Fields::of(schema, ty)?;
    let mut counts = (0..fields.count()).map(|index| count_numbers(schema, fields.ty(index), room));
    counts.try_fold(0_usize, |sum, count| sum.checked_add(count?))
}
