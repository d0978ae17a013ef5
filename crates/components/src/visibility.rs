//! Drawing layers.

/// The layers that the entity is drawn on.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct VisibilityMaskComponent {
    pub mask: u32,
}

impl Default for VisibilityMaskComponent {
    fn default() -> Self {
        Self { mask: u32::MAX }
    }
}

/// The layers that a camera draws.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct CameraDrawMaskComponent {
    pub draw_mask: u32,
}

impl Default for CameraDrawMaskComponent {
    fn default() -> Self {
        Self { draw_mask: u32::MAX }
    }
}
