use crate::Visibilities;
use bevy_camera::{primitives::Aabb, visibility::{ViewVisibility, Visibility, VisibilityClass}};
use bevy_ecs::prelude::*;
use bevy_light::{NotShadowCaster, NotShadowReceiver};
use bevy_mesh::Mesh3d;
use bevy_pbr::{PreviousGlobalTransform, StandardMaterial};
use bevy_transform::components::Transform;
use muster::{plugin::Setup, prelude::*};

reflect_type!(Mesh3d as Mesh3d, requires(Transform, Visibility), ignoring(Aabb, VisibilityClass, PreviousGlobalTransform), data = Setup(|app| _ = app.add_observer(show_again)), {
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
    left_out = [InspectorPanel, InspectorPlugin];
}

/// The renderer drops an entity's material with its mesh, and takes it again only when something else changes. So a mesh
/// that undo or a reload puts back would stay unseen.
fn show_again(added: On<'_, '_, Add<Mesh3d>>, mut seen: Query<'_, '_, &mut ViewVisibility>) {
    if let Ok(mut visibility) = seen.get_mut(added.entity) {
        visibility.set_changed();
    }
}
