use crate::Transforms;
use bevy_camera::visibility::{InheritedVisibility, NoFrustumCulling, RenderLayers, ViewVisibility, Visibility, VisibilityClass};
use bevy_render::sync_world::{RenderEntity, SyncToRenderWorld};
use muster::prelude::*;

reflect_type!(Visibility as Visibility, replicated, ignoring(InheritedVisibility, ViewVisibility, VisibilityClass, SyncToRenderWorld, RenderEntity), {
    reflect_variant!(Inherited);
    reflect_variant!(Hidden);
    reflect_variant!(Visible);
});
reflect_type!(NoFrustumCulling as NoFrustumCulling);
reflect_type!(RenderLayers as RenderLayers, {
    reflect_property!(layers, get = |layers: &RenderLayers| Vec::from_iter(layers.iter()), set = set_layers, replicated);
    ..
});

/// Bevy keeps a bit for each layer up to the highest.
fn set_layers(held: &mut RenderLayers, layers: Vec<usize>) -> Result<(), &'static str> {
    if layers.iter().any(|&layer| layer > 65_535) {
        return Err("a layer is at most 65535");
    }
    *held = RenderLayers::from_layers(&layers);
    Ok(())
}

register_components! {
    /// `Visibility`, `RenderLayers` and `NoFrustumCulling`, with [`Transforms`].
    pub struct Visibilities: Transforms {
        visibility: [Visibility, RenderLayers, NoFrustumCulling],
    }
    left_out = [InspectorPanel, InspectorPlugin];
}
