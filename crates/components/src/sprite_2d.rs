//! 2D drawing and physics.

use glam::{Vec2, Vec4};

/// Draws a 2D image.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct SpriteRenderer {
    pub texture_path: String,
    pub color: Vec4,
    pub source_rect: Vec4,
    pub pivot: Vec2,
    pub pixels_per_unit: f32,
    pub sorting_layer: i32,
    pub order_in_layer: i32,
    pub flip_x: bool,
    pub flip_y: bool,
    pub visible: bool,
    pub texture_width: i32,
    pub texture_height: i32,
}

impl Default for SpriteRenderer {
    fn default() -> Self {
        Self {
            texture_path: String::new(),
            color: Vec4::ONE,
            source_rect: Vec4::new(0.0, 0.0, 1.0, 1.0),
            pivot: Vec2::new(0.5, 0.5),
            pixels_per_unit: 100.0,
            sorting_layer: 0,
            order_in_layer: 0,
            flip_x: false,
            flip_y: false,
            visible: true,
            texture_width: 0,
            texture_height: 0,
        }
    }
}

/// Steps a sprite through frames.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct SpriteAnimator {
    pub current_clip_index: i32,
    pub current_frame_index: i32,
    pub frame_timer: f32,
    pub speed: f32,
    pub playing: bool,
    pub default_clip: String,
}

impl Default for SpriteAnimator {
    fn default() -> Self {
        Self {
            current_clip_index: -1,
            current_frame_index: 0,
            frame_timer: 0.0,
            speed: 1.0,
            playing: true,
            default_clip: String::new(),
        }
    }
}

/// A flat view of the world.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct Camera2D {
    pub ortho_size: f32,
    pub near_plane: f32,
    pub far_plane: f32,
    pub zoom: f32,
    pub shake_offset: Vec2,
    pub dead_zone: Vec2,
    pub follow_smoothing: f32,
    pub is_main_2d_camera: bool,
    pub clear_color: Vec4,
    pub viewport_x: i32,
    pub viewport_y: i32,
    pub viewport_width: i32,
    pub viewport_height: i32,
}

impl Default for Camera2D {
    fn default() -> Self {
        Self {
            ortho_size: 5.0,
            near_plane: -100.0,
            far_plane: 100.0,
            zoom: 1.0,
            shake_offset: Vec2::ZERO,
            dead_zone: Vec2::new(0.5, 0.5),
            follow_smoothing: 0.1,
            is_main_2d_camera: false,
            clear_color: Vec4::new(0.2, 0.2, 0.3, 1.0),
            viewport_x: 0,
            viewport_y: 0,
            viewport_width: 0,
            viewport_height: 0,
        }
    }
}

/// Background layers that scroll at their own pace.
#[derive(Debug, Clone, PartialEq, Default)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct ParallaxBackground {
    pub auto_scroll: bool,
    pub auto_scroll_speed: Vec2,
}

/// A grid of tiles.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct TilemapComponent {
    pub width: i32,
    pub height: i32,
    pub sorting_layer: i32,
    pub pixels_per_unit: f32,
    pub generate_collision: bool,
    pub grid_color: Vec4,
}

impl Default for TilemapComponent {
    fn default() -> Self {
        Self {
            width: 0,
            height: 0,
            sorting_layer: 0,
            pixels_per_unit: 100.0,
            generate_collision: true,
            grid_color: Vec4::new(0.3, 0.3, 0.3, 0.5),
        }
    }
}

/// Moves the entity by 2D physics.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct RigidBody2D {
    pub mass: f32,
    pub gravity_scale: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub fixed_rotation: bool,
    pub is_bullet: bool,
    pub linear_velocity: Vec2,
    pub angular_velocity: f32,
    pub friction: f32,
    pub restitution: f32,
    pub body_type: BodyType2D,
}

impl Default for RigidBody2D {
    fn default() -> Self {
        Self {
            mass: 1.0,
            gravity_scale: 1.0,
            linear_damping: 0.0,
            angular_damping: 0.05,
            fixed_rotation: false,
            is_bullet: false,
            linear_velocity: Vec2::ZERO,
            angular_velocity: 0.0,
            friction: 0.3,
            restitution: 0.0,
            body_type: BodyType2D::Dynamic,
        }
    }
}

/// The choices of [`RigidBody2D::body_type`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum BodyType2D {
    Static,
    Kinematic,
    #[default]
    Dynamic,
}

/// The solid shape that 2D physics sees.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct Collider2D {
    pub half_extents: Vec2,
    pub radius: f32,
    pub height: f32,
    pub offset: Vec2,
    pub is_trigger: bool,
    pub edge_start: Vec2,
    pub edge_end: Vec2,
    pub shape: ColliderShape2D,
}

impl Default for Collider2D {
    fn default() -> Self {
        Self {
            half_extents: Vec2::new(0.5, 0.5),
            radius: 0.5,
            height: 1.0,
            offset: Vec2::ZERO,
            is_trigger: false,
            edge_start: Vec2::new(-0.5, 0.0),
            edge_end: Vec2::new(0.5, 0.0),
            shape: ColliderShape2D::Box,
        }
    }
}

/// The choices of [`Collider2D::shape`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum ColliderShape2D {
    #[default]
    Box,
    Circle,
    Capsule,
    Polygon,
    Edge,
}

/// An image that stretches without distorting its border.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct NineSliceSprite {
    pub texture_path: String,
    pub border_left: f32,
    pub border_top: f32,
    pub border_right: f32,
    pub border_bottom: f32,
    pub size: Vec2,
    pub color: Vec4,
    pub fill_center: bool,
    pub sorting_layer: i32,
    pub order_in_layer: i32,
}

impl Default for NineSliceSprite {
    fn default() -> Self {
        Self {
            texture_path: String::new(),
            border_left: 8.0,
            border_top: 8.0,
            border_right: 8.0,
            border_bottom: 8.0,
            size: Vec2::ONE,
            color: Vec4::ONE,
            fill_center: true,
            sorting_layer: 0,
            order_in_layer: 0,
        }
    }
}

/// Keeps pixel art sharp at any window size.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct PixelPerfectComponent {
    pub reference_width: i32,
    pub reference_height: i32,
    pub upscale_to_fill: bool,
    pub crop_to_fit: bool,
    pub current_scale_factor: f32,
}

impl Default for PixelPerfectComponent {
    fn default() -> Self {
        Self {
            reference_width: 320,
            reference_height: 240,
            upscale_to_fill: true,
            crop_to_fit: false,
            current_scale_factor: 1.0,
        }
    }
}
