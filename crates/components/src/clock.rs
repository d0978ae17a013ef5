//! The time of day, which a world has once.

use std::time::Duration;

/// How long the game has run, and how fast it runs.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::resource::Resource))]
pub struct WorldClock {
    pub elapsed: Duration,
    pub speed: f32,
}

impl Default for WorldClock {
    fn default() -> Self {
        Self { elapsed: Duration::ZERO, speed: 1.0 }
    }
}
