//! Particles and skeletal animation.

use glam::Vec4;

/// Emits particles.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct ParticleEmitterComponent {
    pub effect_name: String,
    pub auto_play: bool,
    pub emission_rate: f32,
    pub lifetime: f32,
    pub start_color: Vec4,
    pub start_size: f32,
    pub start_speed: f32,
}

impl Default for ParticleEmitterComponent {
    fn default() -> Self {
        Self {
            effect_name: String::new(),
            auto_play: true,
            emission_rate: 10.0,
            lifetime: 1.0,
            start_color: Vec4::ONE,
            start_size: 0.1,
            start_speed: 1.0,
        }
    }
}

/// Plays skeletal animations.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct AnimationController {
    pub current_animation: String,
    pub default_animation: String,
    pub playback_speed: f32,
    pub playing: bool,
    pub r#loop: bool,
}

impl Default for AnimationController {
    fn default() -> Self {
        Self {
            current_animation: String::new(),
            default_animation: String::new(),
            playback_speed: 1.0,
            playing: true,
            r#loop: true,
        }
    }
}
