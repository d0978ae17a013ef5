use crate::{Colors, Visibilities};
use bevy_camera::{
    Camera, Camera2d, Camera3d, Camera3dDepthLoadOp, Camera3dDepthTextureUsage, CameraMainTextureUsages, CameraOutputMode,
    ClearColor, ClearColorConfig, Exposure, Hdr, ImageRenderTarget, ManualTextureViewHandle, MsaaWriteback,
    OrthographicProjection, PerspectiveProjection, Projection, RenderTarget, ScalingMode, SubCameraView, Viewport,
    primitives::Frustum, visibility::{Visibility, VisibleEntities},
};
use bevy_core_pipeline::prepass::PreviousViewData;
use bevy_light::cluster::Clusters;
use bevy_render::{
    camera::CameraRenderGraph,
    render_resource::{BlendState, TextureUsages},
    view::{ColorGrading, ColorGradingGlobal, ColorGradingSection, DebandDither, Msaa, Tonemapping},
};
use bevy_transform::components::Transform;
use bevy_window::WindowRef;
use muster::prelude::*;

// No field is replicated, as each player has a view of their own.

// --- Cameras ---
reflect_type!(Camera as Camera, requires(Transform, Visibility), ignoring(Frustum, VisibleEntities), {
    reflect_field!(viewport);
    reflect_field!(order);
    reflect_field!(is_active);
    reflect_field!(computed, skip);
    reflect_field!(output_mode);
    reflect_field!(msaa_writeback);
    reflect_field!(clear_color);
    reflect_field!(invert_culling);
    reflect_field!(sub_camera_view);
});
reflect_type!(Camera2d as Camera2d, requires(Camera), ignoring(CameraRenderGraph));
reflect_type!(Camera3d as Camera3d, requires(Camera), ignoring(CameraRenderGraph, Clusters, PreviousViewData), {
    reflect_field!(depth_load_op);
    reflect_field!(depth_texture_usages);
});
// A `Custom` projection is a trait object, so a save refuses it.
reflect_type!(Projection as Projection, {
    reflect_variant!(Perspective, { reflect_field!(0); });
    reflect_variant!(Orthographic, { reflect_field!(0); });
    ..
});
reflect_type!(RenderTarget as RenderTarget, {
    reflect_variant!(Window, { reflect_field!(0); });
    reflect_variant!(Image, { reflect_field!(0); });
    reflect_variant!(TextureView, { reflect_field!(0); });
    reflect_variant!(None, { reflect_field!(size); });
});
reflect_type!(CameraMainTextureUsages as CameraMainTextureUsages, {
    reflect_field!(0, "Usages");
});
reflect_type!(ClearColor as ClearColor, resource, {
    reflect_field!(0, "Color");
});

// --- Picture ---
reflect_type!(Exposure as Exposure, {
    reflect_field!(ev100);
});
reflect_type!(Hdr as Hdr);
reflect_type!(Msaa as Msaa, {
    reflect_variant!(Off);
    reflect_variant!(Sample2);
    reflect_variant!(Sample4);
    reflect_variant!(Sample8);
});
reflect_type!(Tonemapping as Tonemapping, {
    reflect_variant!(None);
    reflect_variant!(Linear);
    reflect_variant!(Reinhard);
    reflect_variant!(ReinhardLuminance);
    reflect_variant!(AcesFitted);
    reflect_variant!(AgX);
    reflect_variant!(SomewhatBoringDisplayTransform);
    reflect_variant!(TonyMcMapface);
    reflect_variant!(BlenderFilmic);
    reflect_variant!(KhronosPbrNeutral);
});
reflect_type!(DebandDither as DebandDither, {
    reflect_variant!(Disabled);
    reflect_variant!(Enabled);
});
reflect_type!(ColorGrading as ColorGrading, {
    reflect_field!(global);
    reflect_field!(shadows);
    reflect_field!(midtones);
    reflect_field!(highlights);
});

// --- Values ---
// Bevy works out `aspect_ratio` and `area` from the size of the target.
reflect_type!(PerspectiveProjection as PerspectiveProjection, value, {
    /// From the top to the bottom, in radians.
    reflect_field!(fov);
    reflect_field!(aspect_ratio, skip);
    reflect_field!(near);
    reflect_field!(far);
    reflect_field!(near_clip_plane);
});
reflect_type!(OrthographicProjection as OrthographicProjection, value, default = OrthographicProjection::default_2d(), {
    reflect_field!(near);
    reflect_field!(far);
    reflect_field!(viewport_origin);
    reflect_field!(scaling_mode);
    reflect_field!(scale);
    reflect_field!(area, skip);
});
reflect_type!(ScalingMode as ScalingMode, value, {
    reflect_variant!(WindowSize);
    reflect_variant!(Fixed, {
        reflect_field!(width);
        reflect_field!(height);
    });
    reflect_variant!(AutoMin, {
        reflect_field!(min_width);
        reflect_field!(min_height);
    });
    reflect_variant!(AutoMax, {
        reflect_field!(max_width);
        reflect_field!(max_height);
    });
    reflect_variant!(FixedVertical, { reflect_field!(viewport_height); });
    reflect_variant!(FixedHorizontal, { reflect_field!(viewport_width); });
});
reflect_type!(Viewport as Viewport, value, {
    reflect_field!(physical_position);
    reflect_field!(physical_size);
    reflect_field!(depth);
});
reflect_type!(SubCameraView as SubCameraView, value, {
    reflect_field!(full_size);
    reflect_field!(offset);
    reflect_field!(size);
});
reflect_type!(CameraOutputMode as CameraOutputMode, value, {
    reflect_variant!(Write, {
        reflect_field!(blend_state, default = None);
        reflect_field!(clear_color, default = ClearColorConfig::Default);
    });
    reflect_variant!(Skip);
});
reflect_type!(ClearColorConfig as ClearColorConfig, value, {
    reflect_variant!(Default);
    reflect_variant!(Custom, { reflect_field!(0); });
    reflect_variant!(None);
});
reflect_type!(MsaaWriteback as MsaaWriteback, value, {
    reflect_variant!(Off);
    reflect_variant!(Auto);
    reflect_variant!(Always);
});
reflect_type!(Camera3dDepthLoadOp as Camera3dDepthLoadOp, value, {
    reflect_variant!(Clear, { reflect_field!(0); });
    reflect_variant!(Load);
});
reflect_type!(Camera3dDepthTextureUsage as Camera3dDepthTextureUsage, value, {
    reflect_field!(0);
});
reflect_type!(WindowRef as WindowRef, value, {
    reflect_variant!(Primary);
    reflect_variant!(Entity, { reflect_field!(0); });
});
reflect_type!(ImageRenderTarget as ImageRenderTarget, value, {
    reflect_field!(handle);
    reflect_field!(scale_factor, default = 1.0);
});
reflect_type!(ManualTextureViewHandle as ManualTextureViewHandle, value, {
    reflect_field!(0);
});
reflect_type!(ColorGradingGlobal as ColorGradingGlobal, value, {
    reflect_field!(exposure);
    reflect_field!(temperature);
    reflect_field!(tint);
    reflect_field!(hue);
    reflect_field!(post_saturation);
    reflect_field!(midtones_range);
});
reflect_type!(ColorGradingSection as ColorGradingSection, value, {
    reflect_field!(saturation);
    reflect_field!(contrast);
    reflect_field!(gamma);
    reflect_field!(gain);
    reflect_field!(lift);
});
reflect_type!(BlendState as BlendState, value, serde);
reflect_type!(TextureUsages as TextureUsages, value, flags);

register_components! {
    /// 2D and 3D cameras, all that Bevy gives them, and `ClearColor`; with [`Colors`] and [`Visibilities`].
    pub struct Cameras: Colors, Visibilities {
        cameras: [Camera, Camera2d, Camera3d, Projection, RenderTarget, CameraMainTextureUsages, ClearColor],
        picture: [Exposure, Hdr, Msaa, Tonemapping, DebandDither, ColorGrading],
    }
    left_out = [InspectorPanel, InspectorPlugin];
}
