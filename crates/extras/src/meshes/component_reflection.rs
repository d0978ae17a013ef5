use crate::Visibilities;
use bevy_camera::{primitives::Aabb, visibility::{Visibility, VisibilityClass}};
use bevy_light::{NotShadowCaster, NotShadowReceiver};
use bevy_mesh::Mesh3d;
use bevy_pbr::{PreviousGlobalTransform, StandardMaterial};
use bevy_transform::components::Transform;
use muster::prelude::*;

reflect_type!(Mesh3d as Mesh3d, requires(Transform, Visibility), ignoring(Aabb, VisibilityClass, PreviousGlobalTransform), {
    /// Such as `orc.glb#Mesh0/Primitive0`.
    reflect_field!(0, "Mesh", replicated);
});
reflect_type!(MeshMaterial3d as bevy_pbr::MeshMaterial3d<StandardMaterial>, {
    /// Such as `orc.glb#Material0/std`.
    reflect_field!(0, "Material", replicated);
});
reflect_type!(NotShadowCaster as NotShadowCaster);
reflect_type!(NotShadowReceiver as NotShadowReceiver);

register_components! {
    /// `Mesh3d`, `MeshMaterial3d<StandardMaterial>` and the two markers for shadows, with [`Visibilities`].
    pub struct Meshes: Visibilities {
        meshes: [Mesh3d, bevy_pbr::MeshMaterial3d<StandardMaterial>, NotShadowCaster, NotShadowReceiver],
    }
}
