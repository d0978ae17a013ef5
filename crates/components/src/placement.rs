//! Markers and props that a level designer places.

use glam::{Vec2, Vec3, Vec4};

/// Blows on things nearby.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct WindZoneComponent {
    pub direction: Vec3,
    pub main_strength: f32,
    pub turbulence_strength: f32,
    pub pulse_frequency: f32,
    pub radius: f32,
    pub affects_particles: bool,
    pub affects_vegetation: bool,
    pub affects_cloth: bool,
    pub mode: WindZoneMode,
}

impl Default for WindZoneComponent {
    fn default() -> Self {
        Self {
            direction: Vec3::new(1.0, 0.0, 0.0),
            main_strength: 1.0,
            turbulence_strength: 0.5,
            pulse_frequency: 0.0,
            radius: 10.0,
            affects_particles: true,
            affects_vegetation: true,
            affects_cloth: true,
            mode: WindZoneMode::Directional,
        }
    }
}

/// The choices of [`WindZoneComponent::mode`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum WindZoneMode {
    #[default]
    Directional,
    Spherical,
}

/// Ties one body to another.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct PhysicsJointComponent {
    pub anchor: Vec3,
    pub axis: Vec3,
    pub lower_limit: f32,
    pub upper_limit: f32,
    pub enable_limits: bool,
    pub enable_motor: bool,
    pub motor_speed: f32,
    pub motor_max_force: f32,
    pub break_force: f32,
    pub break_torque: f32,
    pub joint_type: JointType,
}

impl Default for PhysicsJointComponent {
    fn default() -> Self {
        Self {
            anchor: Vec3::ZERO,
            axis: Vec3::new(0.0, 1.0, 0.0),
            lower_limit: 0.0,
            upper_limit: 0.0,
            enable_limits: false,
            enable_motor: false,
            motor_speed: 0.0,
            motor_max_force: 100.0,
            break_force: 0.0,
            break_torque: 0.0,
            joint_type: JointType::Fixed,
        }
    }
}

/// The choices of [`PhysicsJointComponent::joint_type`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum JointType {
    #[default]
    Fixed,
    Hinge,
    Slider,
    BallSocket,
    Distance,
    ConeTwist,
}

/// Hides what is behind it from the renderer.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct OccluderComponent {
    pub half_extents: Vec3,
    pub double_sided: bool,
    pub shape: OccluderShape,
}

impl Default for OccluderComponent {
    fn default() -> Self {
        Self {
            half_extents: Vec3::new(1.0, 1.0, 0.1),
            double_sided: false,
            shape: OccluderShape::Box,
        }
    }
}

/// The choices of [`OccluderComponent::shape`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum OccluderShape {
    #[default]
    Box,
    Quad,
}

/// A place where AI can shelter.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct CoverPointComponent {
    pub width: f32,
    pub cover_normal: Vec3,
    pub can_lean_left: bool,
    pub can_lean_right: bool,
    pub can_fire_over: bool,
    pub max_occupants: i32,
    pub current_occupants: i32,
    pub height: CoverHeight,
}

impl Default for CoverPointComponent {
    fn default() -> Self {
        Self {
            width: 1.0,
            cover_normal: Vec3::new(0.0, 0.0, 1.0),
            can_lean_left: true,
            can_lean_right: true,
            can_fire_over: false,
            max_occupants: 1,
            current_occupants: 0,
            height: CoverHeight::Low,
        }
    }
}

/// The choices of [`CoverPointComponent::height`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum CoverHeight {
    #[default]
    Low,
    High,
}

/// A position that AI finds useful.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct TacticalPointComponent {
    pub quality_score: f32,
    pub radius: f32,
    pub enabled: bool,
    pub point_type: TacticalPointType,
}

impl Default for TacticalPointComponent {
    fn default() -> Self {
        Self {
            quality_score: 1.0,
            radius: 2.0,
            enabled: true,
            point_type: TacticalPointType::Cover,
        }
    }
}

/// The choices of [`TacticalPointComponent::point_type`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum TacticalPointType {
    #[default]
    Cover,
    Vantage,
    Ambush,
    Flank,
    Retreat,
    Rally,
}

/// Breaks under damage.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct DestructibleComponent {
    pub health: f32,
    pub max_health: f32,
    pub damage_stages: i32,
    pub fracture_pattern: String,
    pub debris_lifetime: f32,
    pub explosion_force: f32,
    pub min_damage_threshold: f32,
    pub generate_colliders: bool,
    pub chain_reaction: bool,
    pub current_stage: i32,
}

impl Default for DestructibleComponent {
    fn default() -> Self {
        Self {
            health: 100.0,
            max_health: 100.0,
            damage_stages: 3,
            fracture_pattern: "default".into(),
            debris_lifetime: 10.0,
            explosion_force: 5.0,
            min_damage_threshold: 5.0,
            generate_colliders: true,
            chain_reaction: false,
            current_stage: 0,
        }
    }
}

/// Starts a cutscene when a player comes near.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct CinematicTriggerComponent {
    pub sequence_name: String,
    pub radius: f32,
    pub play_once: bool,
    pub skipable: bool,
    pub pause_gameplay: bool,
    pub has_triggered: bool,
}

impl Default for CinematicTriggerComponent {
    fn default() -> Self {
        Self {
            sequence_name: String::new(),
            radius: 5.0,
            play_once: true,
            skipable: true,
            pause_gameplay: true,
            has_triggered: false,
        }
    }
}

/// Starts a conversation.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct DialogueTriggerComponent {
    pub dialogue_tree_name: String,
    pub speaker_name: String,
    pub interaction_radius: f32,
    pub requires_interact: bool,
    pub one_shot: bool,
    pub face_player: bool,
}

impl Default for DialogueTriggerComponent {
    fn default() -> Self {
        Self {
            dialogue_tree_name: String::new(),
            speaker_name: String::new(),
            interaction_radius: 3.0,
            requires_interact: true,
            one_shot: false,
            face_player: true,
        }
    }
}

/// A part of the world that loads by distance.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct AreaBoundaryComponent {
    pub area_name: String,
    pub scene_path: String,
    pub bounds_min: Vec3,
    pub bounds_max: Vec3,
    pub priority: i32,
    pub load_radius: f32,
    pub unload_radius: f32,
    pub always_loaded: bool,
}

impl Default for AreaBoundaryComponent {
    fn default() -> Self {
        Self {
            area_name: String::new(),
            scene_path: String::new(),
            bounds_min: Vec3::ZERO,
            bounds_max: Vec3::new(100.0, 100.0, 100.0),
            priority: 0,
            load_radius: 50.0,
            unload_radius: 100.0,
            always_loaded: false,
        }
    }
}

/// An image that turns to face the camera.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct BillboardComponent {
    pub texture_path: String,
    pub color: Vec4,
    pub size: Vec2,
    pub fade_start_distance: f32,
    pub fade_end_distance: f32,
    pub sorting_layer: i32,
    pub lock_axis: BillboardLockAxis,
}

impl Default for BillboardComponent {
    fn default() -> Self {
        Self {
            texture_path: String::new(),
            color: Vec4::ONE,
            size: Vec2::ONE,
            fade_start_distance: 50.0,
            fade_end_distance: 100.0,
            sorting_layer: 0,
            lock_axis: BillboardLockAxis::None,
        }
    }
}

/// The choices of [`BillboardComponent::lock_axis`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum BillboardLockAxis {
    #[default]
    None,
    YAxisUp,
    Flat,
}
