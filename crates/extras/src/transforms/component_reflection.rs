use bevy_transform::components::{GlobalTransform, Transform, TransformTreeChanged};
use muster::prelude::*;

reflect_type!(Transform as Transform, ignoring(GlobalTransform, TransformTreeChanged), {
    reflect_field!(translation, replicated);
    reflect_field!(rotation, replicated);
    reflect_field!(scale, replicated);
});

register_components! {
    /// `Transform`.
    pub struct Transforms {
        transforms: [Transform],
    }
}
