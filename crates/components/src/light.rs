//! Lights.

use glam::Vec3;

/// Lights the scene.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct LightComponent {
    pub r#type: LightType,
    pub color: Vec3,
    pub intensity: f32,
    pub range: f32,
    pub spot_angle: f32,
    pub spot_inner_angle: f32,
    pub cast_shadows: bool,
    pub shadow_map_resolution: i32,
}

impl Default for LightComponent {
    fn default() -> Self {
        Self {
            r#type: LightType::Point,
            color: Vec3::ONE,
            intensity: 1.0,
            range: 10.0,
            spot_angle: 45.0,
            spot_inner_angle: 30.0,
            cast_shadows: false,
            shadow_map_resolution: 1024,
        }
    }
}

/// The choices of [`LightComponent::type`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum LightType {
    Directional,
    #[default]
    Point,
    Spot,
}
