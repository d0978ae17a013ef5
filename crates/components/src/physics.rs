//! 3D physics.

use glam::Vec3;

/// Moves the entity by 3D physics.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct RigidBodyComponent {
    pub r#type: RigidBodyType,
    pub mass: f32,
    pub friction: f32,
    pub restitution: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub gravity_factor: f32,
    pub is_trigger: bool,
    pub motion_quality: MotionQuality,
}

impl Default for RigidBodyComponent {
    fn default() -> Self {
        Self {
            r#type: RigidBodyType::Dynamic,
            mass: 1.0,
            friction: 0.5,
            restitution: 0.1,
            linear_damping: 0.1,
            angular_damping: 0.1,
            gravity_factor: 1.0,
            is_trigger: false,
            motion_quality: MotionQuality::Discrete,
        }
    }
}

/// The choices of [`RigidBodyComponent::type`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum RigidBodyType {
    Static,
    Kinematic,
    #[default]
    Dynamic,
}

/// The choices of [`RigidBodyComponent::motion_quality`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum MotionQuality {
    #[default]
    Discrete,
    LinearCast,
}

/// The solid shape that 3D physics sees.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct ColliderComponent {
    pub shape: ColliderShape,
    pub half_extents: Vec3,
    pub radius: f32,
    pub height: f32,
    pub offset: Vec3,
}

impl Default for ColliderComponent {
    fn default() -> Self {
        Self {
            shape: ColliderShape::Box,
            half_extents: Vec3::new(0.5, 0.5, 0.5),
            radius: 0.5,
            height: 1.0,
            offset: Vec3::ZERO,
        }
    }
}

/// The choices of [`ColliderComponent::shape`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum ColliderShape {
    #[default]
    Box,
    Sphere,
    Capsule,
    Cylinder,
    ConvexHull,
    Mesh,
    Heightfield,
}
