use bevy_transform::components::{GlobalTransform, Transform, TransformTreeChanged};
use muster::prelude::*;

reflect_type!(Transform as Transform, ignoring(GlobalTransform, TransformTreeChanged), {
    reflect_field!(translation, shown_as(Position), replicated);
    reflect_field!(rotation, shown_as(Rotation), replicated);
    reflect_field!(scale, shown_as(Scale), replicated);
});

register_components! {
    /// `Transform`.
    pub struct Transforms {
        transforms: [Transform],
    }
    left_out = [InspectorPanel, InspectorPlugin];
}
