//! Curves and what follows them.

/// A curve through the level.
#[derive(Debug, Clone, PartialEq, Default)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct SplineComponent {
    pub debug_visible: bool,
}

/// Moves the entity along a curve.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct SplineFollowerComponent {
    pub speed: f32,
    pub playing: bool,
    pub orient_to_path: bool,
    pub loop_mode: SplineLoopMode,
}

impl Default for SplineFollowerComponent {
    fn default() -> Self {
        Self { speed: 1.0, playing: true, orient_to_path: true, loop_mode: SplineLoopMode::Once }
    }
}

/// The choices of [`SplineFollowerComponent::loop_mode`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum SplineLoopMode {
    #[default]
    Once,
    Loop,
    PingPong,
}
