use crate::{Colors, Visibilities};
use bevy_camera::{
    primitives::{CascadesFrusta, CubemapFrusta, Frustum, Sphere},
    visibility::{CascadesVisibleEntities, CubemapVisibleEntities, Visibility, VisibilityClass, VisibleMeshEntities},
};
use bevy_light::{AmbientLight, CascadeShadowConfig, Cascades, DirectionalLight, GlobalAmbientLight, PointLight, RectLight, SpotLight};
use bevy_transform::components::Transform;
use muster::prelude::*;

// The first three end in `..` for the field that Bevy's feature `experimental_pbr_pcss` adds.
reflect_type!(PointLight as PointLight, requires(Transform, Visibility), ignoring(VisibilityClass, CubemapFrusta, CubemapVisibleEntities, Sphere), {
    reflect_field!(color, shown_as(Color), replicated);
    /// In lumens.
    reflect_field!(intensity, min = 0.0, replicated);
    reflect_field!(range, shown_as(Reach), min = 0.0, replicated);
    reflect_field!(radius, min = 0.0, replicated);
    reflect_field!(shadow_maps_enabled, replicated);
    reflect_field!(contact_shadows_enabled, replicated);
    reflect_field!(affects_lightmapped_mesh_diffuse, replicated);
    reflect_field!(shadow_depth_bias, replicated);
    reflect_field!(shadow_normal_bias, replicated);
    reflect_field!(shadow_map_near_z, replicated);
    ..
});
reflect_type!(SpotLight as SpotLight, requires(Transform, Visibility), ignoring(VisibilityClass, Frustum, VisibleMeshEntities, Sphere), {
    reflect_field!(color, shown_as(Color), replicated);
    /// In lumens.
    reflect_field!(intensity, min = 0.0, replicated);
    reflect_field!(range, shown_as(Reach), min = 0.0, replicated);
    reflect_field!(radius, min = 0.0, replicated);
    /// In radians.
    reflect_field!(outer_angle, replicated);
    /// In radians.
    reflect_field!(inner_angle, replicated);
    reflect_field!(shadow_maps_enabled, replicated);
    reflect_field!(contact_shadows_enabled, replicated);
    reflect_field!(affects_lightmapped_mesh_diffuse, replicated);
    reflect_field!(shadow_depth_bias, replicated);
    reflect_field!(shadow_normal_bias, replicated);
    reflect_field!(shadow_map_near_z, replicated);
    ..
});
reflect_type!(DirectionalLight as DirectionalLight, requires(Transform, Visibility), ignoring(VisibilityClass, Cascades, CascadesFrusta, CascadesVisibleEntities), {
    reflect_field!(color, replicated);
    /// In lux.
    reflect_field!(illuminance, min = 0.0, replicated);
    reflect_field!(shadow_maps_enabled, replicated);
    reflect_field!(contact_shadows_enabled, replicated);
    reflect_field!(affects_lightmapped_mesh_diffuse, replicated);
    reflect_field!(shadow_depth_bias, replicated);
    reflect_field!(shadow_normal_bias, replicated);
    ..
});
reflect_type!(RectLight as RectLight, requires(Transform, Visibility), ignoring(VisibilityClass, Sphere), {
    reflect_field!(color, replicated);
    /// In lumens.
    reflect_field!(intensity, min = 0.0, replicated);
    reflect_field!(range, min = 0.0, replicated);
    reflect_field!(width, replicated);
    reflect_field!(height, replicated);
});
reflect_type!(CascadeShadowConfig as CascadeShadowConfig, {
    reflect_field!(bounds, replicated);
    reflect_field!(overlap_proportion, replicated);
    reflect_field!(minimum_distance, replicated);
});
reflect_type!(AmbientLight as AmbientLight, {
    reflect_field!(color, replicated);
    reflect_field!(brightness, replicated);
    reflect_field!(affects_lightmapped_meshes, replicated);
});
reflect_type!(GlobalAmbientLight as GlobalAmbientLight, resource, {
    reflect_field!(color, replicated);
    reflect_field!(brightness, replicated);
    reflect_field!(affects_lightmapped_meshes, replicated);
});

register_components! {
    /// Point, spot, directional, rectangular and ambient lights, with [`Colors`] and [`Visibilities`].
    pub struct Lights: Colors, Visibilities {
        lights: [PointLight, SpotLight, DirectionalLight, RectLight, CascadeShadowConfig, AmbientLight, GlobalAmbientLight],
    }
    left_out = [InspectorPanel, InspectorPlugin];
}
