//! Characters, vehicles, navigation and scenery.

use glam::{Vec3, Vec4};

/// Where sounds are heard from.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct AudioListenerComponent {
    pub is_active: bool,
    pub volume_scale: f32,
}

impl Default for AudioListenerComponent {
    fn default() -> Self {
        Self { is_active: true, volume_scale: 1.0 }
    }
}

/// Walks a character without rigid-body physics.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct CharacterControllerComponent {
    pub height: f32,
    pub radius: f32,
    pub step_height: f32,
    pub slope_limit: f32,
    pub skin_width: f32,
    pub gravity: f32,
    pub move_speed: f32,
    pub jump_force: f32,
    pub ground_state: i32,
}

impl Default for CharacterControllerComponent {
    fn default() -> Self {
        Self {
            height: 1.8,
            radius: 0.3,
            step_height: 0.35,
            slope_limit: 50.0,
            skin_width: 0.08,
            gravity: -9.81,
            move_speed: 5.0,
            jump_force: 5.0,
            ground_state: 0,
        }
    }
}

/// An area for which paths are built.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct NavRegionComponent {
    pub half_extents: Vec3,
    pub agent_radius: f32,
    pub agent_height: f32,
    pub max_slope: f32,
    pub cell_size: f32,
    pub auto_rebuild: bool,
}

impl Default for NavRegionComponent {
    fn default() -> Self {
        Self {
            half_extents: Vec3::new(25.0, 10.0, 25.0),
            agent_radius: 0.3,
            agent_height: 1.8,
            max_slope: 45.0,
            cell_size: 0.3,
            auto_rebuild: true,
        }
    }
}

/// Joins two places that a walk cannot.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct NavLinkComponent {
    pub end_offset: Vec3,
    pub radius: f32,
    pub traversal_cost: f32,
    pub bidirectional: bool,
    pub enabled: bool,
    pub animation_name: String,
    pub traversal_type: TraversalType,
}

impl Default for NavLinkComponent {
    fn default() -> Self {
        Self {
            end_offset: Vec3::new(0.0, 0.0, 5.0),
            radius: 0.5,
            traversal_cost: 1.0,
            bidirectional: true,
            enabled: true,
            animation_name: String::new(),
            traversal_type: TraversalType::Walk,
        }
    }
}

/// The choices of [`NavLinkComponent::traversal_type`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum TraversalType {
    #[default]
    Walk,
    Jump,
    Drop,
    Climb,
    Teleport,
}

/// What is drawn behind everything.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct SkyboxComponent {
    pub cubemap_path: String,
    pub top_color: Vec4,
    pub bottom_color: Vec4,
    pub turbidity: f32,
    pub sun_size: f32,
    pub exposure: f32,
    pub rotation: f32,
    pub mode: SkyMode,
}

impl Default for SkyboxComponent {
    fn default() -> Self {
        Self {
            cubemap_path: String::new(),
            top_color: Vec4::new(0.2, 0.4, 0.8, 1.0),
            bottom_color: Vec4::new(0.8, 0.9, 1.0, 1.0),
            turbidity: 2.0,
            sun_size: 1.0,
            exposure: 1.0,
            rotation: 0.0,
            mode: SkyMode::Procedural,
        }
    }
}

/// The choices of [`SkyboxComponent::mode`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum SkyMode {
    #[default]
    Procedural,
    Cubemap,
    Gradient,
    SolidColor,
}

/// Pushes a body on every step.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct ConstantForceComponent {
    pub force: Vec3,
    pub torque: Vec3,
    pub relative_force: bool,
    pub relative_torque: bool,
    pub enabled: bool,
}

impl Default for ConstantForceComponent {
    fn default() -> Self {
        Self {
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            relative_force: false,
            relative_torque: false,
            enabled: true,
        }
    }
}

/// Pushes every body inside a box.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct ForceRegionComponent {
    pub half_extents: Vec3,
    pub force_direction: Vec3,
    pub force_magnitude: f32,
    pub damping: f32,
    pub enabled: bool,
    pub force_type: ForceType,
}

impl Default for ForceRegionComponent {
    fn default() -> Self {
        Self {
            half_extents: Vec3::new(5.0, 5.0, 5.0),
            force_direction: Vec3::new(0.0, 1.0, 0.0),
            force_magnitude: 10.0,
            damping: 0.0,
            enabled: true,
            force_type: ForceType::Directional,
        }
    }
}

/// The choices of [`ForceRegionComponent::force_type`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum ForceType {
    #[default]
    Directional,
    Point,
    Buoyancy,
}

/// Lets physics pose a skeleton.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct RagdollComponent {
    pub definition_name: String,
    pub blend_weight: f32,
    pub joint_stiffness: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub self_collision: bool,
    pub mode: RagdollMode,
}

impl Default for RagdollComponent {
    fn default() -> Self {
        Self {
            definition_name: String::new(),
            blend_weight: 0.5,
            joint_stiffness: 1.0,
            linear_damping: 0.1,
            angular_damping: 0.5,
            self_collision: false,
            mode: RagdollMode::Animated,
        }
    }
}

/// The choices of [`RagdollComponent::mode`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum RagdollMode {
    #[default]
    Animated,
    Blended,
    Physics,
}

/// Cloth, or a body that squashes.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct SoftBodyComponent {
    pub mass: f32,
    pub stiffness: f32,
    pub damping: f32,
    pub wind_influence: f32,
    pub gravity_scale: f32,
    pub solver_iterations: i32,
    pub self_collision: bool,
    pub two_sided: bool,
}

impl Default for SoftBodyComponent {
    fn default() -> Self {
        Self {
            mass: 1.0,
            stiffness: 0.8,
            damping: 0.02,
            wind_influence: 1.0,
            gravity_scale: 1.0,
            solver_iterations: 4,
            self_collision: false,
            two_sided: false,
        }
    }
}

/// Drives on wheels or tracks.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct VehicleComponent {
    pub wheel_count: i32,
    pub mass: f32,
    pub max_engine_torque: f32,
    pub max_steer_angle: f32,
    pub max_brake_force: f32,
    pub suspension_length: f32,
    pub suspension_stiffness: f32,
    pub suspension_damping: f32,
    pub gear_count: i32,
    pub anti_roll_bar: bool,
    pub vehicle_type: VehicleType,
}

impl Default for VehicleComponent {
    fn default() -> Self {
        Self {
            wheel_count: 4,
            mass: 1500.0,
            max_engine_torque: 500.0,
            max_steer_angle: 35.0,
            max_brake_force: 5000.0,
            suspension_length: 0.3,
            suspension_stiffness: 30000.0,
            suspension_damping: 4000.0,
            gear_count: 6,
            anti_roll_bar: true,
            vehicle_type: VehicleType::Wheeled,
        }
    }
}

/// The choices of [`VehicleComponent::vehicle_type`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum VehicleType {
    #[default]
    Wheeled,
    Tracked,
    Motorcycle,
}

/// Water that bodies float in.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct BuoyancyVolumeComponent {
    pub half_extents: Vec3,
    pub water_density: f32,
    pub linear_drag: f32,
    pub angular_drag: f32,
    pub flow_speed: f32,
    pub flow_direction: Vec3,
    pub enabled: bool,
}

impl Default for BuoyancyVolumeComponent {
    fn default() -> Self {
        Self {
            half_extents: Vec3::new(10.0, 5.0, 10.0),
            water_density: 1000.0,
            linear_drag: 0.3,
            angular_drag: 0.05,
            flow_speed: 0.0,
            flow_direction: Vec3::new(1.0, 0.0, 0.0),
            enabled: true,
        }
    }
}

/// Holds a camera back, and pulls it in at walls.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct SpringArmComponent {
    pub target_length: f32,
    pub probe_radius: f32,
    pub smooth_speed: f32,
    pub min_length: f32,
    pub do_collision_test: bool,
    pub current_length: f32,
    pub is_colliding: bool,
}

impl Default for SpringArmComponent {
    fn default() -> Self {
        Self {
            target_length: 5.0,
            probe_radius: 0.2,
            smooth_speed: 10.0,
            min_length: 0.5,
            do_collision_test: true,
            current_length: 5.0,
            is_colliding: false,
        }
    }
}

/// Draws a ribbon behind the entity.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct TrailRendererComponent {
    pub lifetime: f32,
    pub min_vertex_distance: f32,
    pub start_width: f32,
    pub end_width: f32,
    pub start_color: Vec4,
    pub end_color: Vec4,
    pub material_path: String,
    pub emitting: bool,
    pub sorting_layer: i32,
}

impl Default for TrailRendererComponent {
    fn default() -> Self {
        Self {
            lifetime: 2.0,
            min_vertex_distance: 0.1,
            start_width: 0.5,
            end_width: 0.0,
            start_color: Vec4::ONE,
            end_color: Vec4::new(1.0, 1.0, 1.0, 0.0),
            material_path: String::new(),
            emitting: true,
            sorting_layer: 0,
        }
    }
}

/// Text placed in the world.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct Text3DComponent {
    pub text: String,
    pub font_path: String,
    pub font_size: f32,
    pub color: Vec4,
    pub face_camera: bool,
    pub cast_shadows: bool,
    pub max_width: f32,
    pub sorting_layer: i32,
    pub alignment: TextAlignment,
}

impl Default for Text3DComponent {
    fn default() -> Self {
        Self {
            text: String::new(),
            font_path: String::new(),
            font_size: 1.0,
            color: Vec4::ONE,
            face_camera: true,
            cast_shadows: false,
            max_width: 0.0,
            sorting_layer: 0,
            alignment: TextAlignment::Center,
        }
    }
}

/// The choices of [`Text3DComponent::alignment`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum TextAlignment {
    Left,
    #[default]
    Center,
    Right,
}

/// Scatters plants inside a box.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct FoliageVolumeComponent {
    pub half_extents: Vec3,
    pub seed: i32,
    pub density_scale: f32,
    pub min_slope_angle: f32,
    pub max_slope_angle: f32,
    pub min_altitude: f32,
    pub max_altitude: f32,
    pub align_to_surface: bool,
    pub cast_shadows: bool,
    pub cull_distance: f32,
    pub enabled: bool,
}

impl Default for FoliageVolumeComponent {
    fn default() -> Self {
        Self {
            half_extents: Vec3::new(50.0, 50.0, 50.0),
            seed: 0,
            density_scale: 1.0,
            min_slope_angle: 0.0,
            max_slope_angle: 45.0,
            min_altitude: -1000.0,
            max_altitude: 1000.0,
            align_to_surface: true,
            cast_shadows: true,
            cull_distance: 100.0,
            enabled: true,
        }
    }
}
