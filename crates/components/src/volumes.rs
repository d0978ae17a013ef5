//! Regions of a level with an effect.

use glam::{Vec3, Vec4};

/// Sends events as entities come and go.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct TriggerVolumeComponent {
    pub radius: f32,
    pub half_extents: Vec3,
    pub on_enter_event: String,
    pub on_exit_event: String,
    pub enabled: bool,
    pub one_shot: bool,
    pub shape: TriggerShape,
}

impl Default for TriggerVolumeComponent {
    fn default() -> Self {
        Self {
            radius: 5.0,
            half_extents: Vec3::new(5.0, 5.0, 5.0),
            on_enter_event: String::new(),
            on_exit_event: String::new(),
            enabled: true,
            one_shot: false,
            shape: TriggerShape::Sphere,
        }
    }
}

/// The choices of [`TriggerVolumeComponent::shape`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum TriggerShape {
    #[default]
    Sphere,
    AABB,
}

/// Changes the picture while the camera is inside.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct PostProcessVolumeComponent {
    pub is_global: bool,
    pub priority: i32,
    pub weight: f32,
    pub blend_distance: f32,
    pub bloom_intensity: f32,
    pub bloom_threshold: f32,
    pub saturation: f32,
    pub contrast: f32,
    pub temperature: f32,
    pub fog_density: f32,
}

impl Default for PostProcessVolumeComponent {
    fn default() -> Self {
        Self {
            is_global: false,
            priority: 0,
            weight: 1.0,
            blend_distance: 2.0,
            bloom_intensity: 1.0,
            bloom_threshold: 0.9,
            saturation: 1.0,
            contrast: 1.0,
            temperature: 0.0,
            fog_density: 0.01,
        }
    }
}

/// Captures the surroundings for reflections.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct ReflectionProbeComponent {
    pub resolution: i32,
    pub influence_radius: f32,
    pub box_extents: Vec3,
    pub use_box_projection: bool,
    pub is_dynamic: bool,
    pub importance: i32,
}

impl Default for ReflectionProbeComponent {
    fn default() -> Self {
        Self {
            resolution: 256,
            influence_radius: 10.0,
            box_extents: Vec3::new(5.0, 5.0, 5.0),
            use_box_projection: false,
            is_dynamic: false,
            importance: 1,
        }
    }
}

/// Stores indirect light for moving objects.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct LightProbeComponent {
    pub influence_radius: f32,
    pub baked: bool,
    pub sh_order: i32,
}

impl Default for LightProbeComponent {
    fn default() -> Self {
        Self { influence_radius: 10.0, baked: false, sh_order: 2 }
    }
}

/// Blocks path finding.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct NavObstacleComponent {
    pub half_extents: Vec3,
    pub radius: f32,
    pub height: f32,
    pub carve_on_move: bool,
    pub shape: NavObstacleShape,
}

impl Default for NavObstacleComponent {
    fn default() -> Self {
        Self {
            half_extents: Vec3::ONE,
            radius: 1.0,
            height: 2.0,
            carve_on_move: true,
            shape: NavObstacleShape::Box,
        }
    }
}

/// The choices of [`NavObstacleComponent::shape`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum NavObstacleShape {
    #[default]
    Box,
    Cylinder,
}

/// A water surface.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct WaterPlaneComponent {
    pub wave_height: f32,
    pub wave_speed: f32,
    pub wave_frequency: f32,
    pub reflection_strength: f32,
    pub refraction_strength: f32,
    pub receive_shadows: bool,
}

impl Default for WaterPlaneComponent {
    fn default() -> Self {
        Self {
            wave_height: 0.3,
            wave_speed: 1.0,
            wave_frequency: 0.5,
            reflection_strength: 0.5,
            refraction_strength: 0.3,
            receive_shadows: true,
        }
    }
}

/// Fog inside a box.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct FogVolumeComponent {
    pub half_extents: Vec3,
    pub density: f32,
    pub color: Vec4,
    pub falloff: f32,
    pub height_falloff: f32,
}

impl Default for FogVolumeComponent {
    fn default() -> Self {
        Self {
            half_extents: Vec3::new(10.0, 5.0, 10.0),
            density: 0.05,
            color: Vec4::new(0.7, 0.7, 0.7, 1.0),
            falloff: 1.0,
            height_falloff: 0.0,
        }
    }
}

/// Swaps in simpler models with distance.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct LODGroupComponent {
    pub lod_count: i32,
    pub cross_fade_duration: f32,
    pub auto_generate: bool,
    pub current_lod: i32,
}

impl Default for LODGroupComponent {
    fn default() -> Self {
        Self { lod_count: 3, cross_fade_duration: 0.5, auto_generate: true, current_lod: 0 }
    }
}

/// A place where characters appear.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct SpawnPointComponent {
    pub spawn_tag: String,
    pub team_id: i32,
    pub spawn_radius: f32,
    pub respawn_delay: f32,
    pub max_concurrent: i32,
    pub enabled: bool,
    pub priority: i32,
}

impl Default for SpawnPointComponent {
    fn default() -> Self {
        Self {
            spawn_tag: "default".into(),
            team_id: 0,
            spawn_radius: 1.0,
            respawn_delay: 5.0,
            max_concurrent: -1,
            enabled: true,
            priority: 0,
        }
    }
}

/// Adds echo to sounds nearby.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct AudioReverbZoneComponent {
    pub inner_radius: f32,
    pub outer_radius: f32,
    pub decay_time: f32,
    pub early_reflections: f32,
    pub late_reverb_level: f32,
    pub diffusion: f32,
    pub room_size: f32,
    pub enabled: bool,
    pub preset: ReverbPreset,
}

impl Default for AudioReverbZoneComponent {
    fn default() -> Self {
        Self {
            inner_radius: 5.0,
            outer_radius: 15.0,
            decay_time: 1.5,
            early_reflections: 0.5,
            late_reverb_level: 0.5,
            diffusion: 1.0,
            room_size: 0.5,
            enabled: true,
            preset: ReverbPreset::Room,
        }
    }
}

/// The choices of [`AudioReverbZoneComponent::preset`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum ReverbPreset {
    Generic,
    #[default]
    Room,
    Hall,
    Cave,
    Arena,
    Forest,
    Underwater,
}
