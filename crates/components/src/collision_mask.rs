//! Collision layers.

/// Chooses what collides with what, one bit for each layer.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct CollisionMaskComponent {
    pub from_mask: u32,
    pub into_mask: u32,
}

impl Default for CollisionMaskComponent {
    fn default() -> Self {
        Self { from_mask: u32::MAX, into_mask: u32::MAX }
    }
}
