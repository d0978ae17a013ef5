//! The workload's components, beside the reference engine's.

use crate::limit::{BodyKind, Health, MeshRenderer3D, Name, RigidBody, Transform3D};
use muster::prelude::*;

reflect_type!(Transform3D, {
    reflect_field!(position, replicated);
    reflect_field!(rotation, replicated);
    reflect_field!(scale, replicated);
});
reflect_type!(BodyKind, value, {
    reflect_variant!(Static);
    reflect_variant!(Dynamic);
    reflect_variant!(Kinematic);
});
reflect_type!(RigidBody, {
    reflect_field!(kind, replicated);
    reflect_field!(mass, range = 0.0..=1e4, replicated);
    reflect_field!(friction, range = 0.0..=1.0, replicated);
    reflect_field!(restitution, range = 0.0..=1.0, replicated);
    reflect_field!(velocity, replicated);
    reflect_field!(is_trigger, replicated);
});
reflect_type!(Health, {
    reflect_field!(current, min = 0.0, replicated);
    reflect_field!(max, min = 0.0, replicated);
});
reflect_type!(Name, {
    reflect_field!(value, replicated);
});
reflect_type!(MeshRenderer3D, {
    reflect_field!(mesh, asset_path, replicated);
    reflect_field!(material, asset_path, replicated);
    reflect_field!(cast_shadows, replicated);
});

register_components! {
    pub struct Workload: muster_components::Components {
        workload: [Transform3D, RigidBody, Health, Name, MeshRenderer3D],
    }
}
