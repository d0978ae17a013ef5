//! Agents.

/// Drives the entity by a behaviour tree.
#[derive(Debug, Clone, PartialEq, Default)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct AIComponent {
    pub behavior_tree_name: String,
    pub state: AIState,
}

/// The choices of [`AIComponent::state`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum AIState {
    #[default]
    Idle,
    Patrolling,
    Alert,
    Combat,
    Fleeing,
    Dead,
}
