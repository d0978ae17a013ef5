//! What other players see.

/// Says what other players see of the entity.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct NetworkIdentity {
    pub replicate_transform: bool,
    pub replicate_health: bool,
}

impl Default for NetworkIdentity {
    fn default() -> Self {
        Self { replicate_transform: true, replicate_health: true }
    }
}
