use crate::{Colors, Visibilities};
use bevy_camera::{primitives::Aabb, visibility::{Visibility, VisibilityClass}};
use bevy_image::TextureAtlas;
use bevy_math::Rect;
use bevy_mesh::Mesh2d;
use bevy_sprite::{Anchor, BorderRect, SliceScaleMode, Sprite, SpriteAlphaMode, SpriteImageMode, SpriteScalingMode, TextureSlicer};
use bevy_sprite_render::{MeshMaterial2d, SpriteMeshMaterial};
use bevy_transform::components::Transform;
use muster::prelude::*;

// Bevy draws a sprite as a mesh with a material, which it makes from the sprite.
reflect_type!(Sprite as Sprite, requires(Transform, Visibility), ignoring(Aabb, VisibilityClass, Mesh2d, MeshMaterial2d<SpriteMeshMaterial>), {
    reflect_field!(image, shown_as(Sprite), replicated);
    reflect_field!(texture_atlas, replicated);
    reflect_field!(color, shown_as(Color), replicated);
    reflect_field!(flip_x, shown_as(FlipX), replicated);
    reflect_field!(flip_y, shown_as(FlipY), replicated);
    /// In place of the size of the image.
    reflect_field!(custom_size, shown_as(SpriteSize), replicated);
    /// The part of the image to draw, in pixels.
    reflect_field!(rect, shown_as(SpriteRect), replicated);
    reflect_field!(image_mode, replicated);
    reflect_field!(alpha_mode, replicated);
});
reflect_type!(Anchor as Anchor, {
    /// The point of the sprite that is at its position, from (-0.5, -0.5) to (0.5, 0.5).
    reflect_field!(0, "Point", shown_as(Anchor), replicated);
});

reflect_type!(Rect as Rect, value, {
    reflect_field!(min);
    reflect_field!(max);
});
reflect_type!(TextureAtlas as TextureAtlas, value, {
    reflect_field!(layout);
    reflect_field!(index);
});
reflect_type!(SpriteImageMode as SpriteImageMode, value, {
    reflect_variant!(Auto);
    reflect_variant!(Scale, { reflect_field!(0); });
    reflect_variant!(Sliced, { reflect_field!(0); });
    reflect_variant!(Tiled, {
        reflect_field!(tile_x, default = true);
        reflect_field!(tile_y, default = true);
        reflect_field!(stretch_value, shown_as(TileScale), default = 1.0);
    });
});
reflect_type!(SpriteScalingMode as SpriteScalingMode, value, {
    reflect_variant!(FillCenter);
    reflect_variant!(FillStart);
    reflect_variant!(FillEnd);
    reflect_variant!(FitCenter);
    reflect_variant!(FitStart);
    reflect_variant!(FitEnd);
});
reflect_type!(SpriteAlphaMode as SpriteAlphaMode, value, {
    reflect_variant!(Opaque);
    reflect_variant!(Mask, { reflect_field!(0); });
    reflect_variant!(Blend);
});
reflect_type!(TextureSlicer as TextureSlicer, value, {
    reflect_field!(border);
    reflect_field!(center_scale_mode);
    reflect_field!(sides_scale_mode);
    reflect_field!(max_corner_scale);
});
reflect_type!(BorderRect as BorderRect, value, {
    reflect_field!(min_inset);
    reflect_field!(max_inset);
});
reflect_type!(SliceScaleMode as SliceScaleMode, value, {
    reflect_variant!(Stretch);
    reflect_variant!(Tile, { reflect_field!(stretch_value, default = 1.0); });
});

register_components! {
    /// `Sprite` and `Anchor`, with [`Colors`] and [`Visibilities`].
    pub struct Sprites: Colors, Visibilities {
        sprites: [Sprite, Anchor],
    }
    left_out = [InspectorPanel, InspectorPlugin];
}
