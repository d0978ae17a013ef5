//! What nearly every entity has.

use glam::Vec3;

/// A name for people to read.
#[derive(Debug, Clone, PartialEq, Default)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct NameComponent {
    pub name: String,
}

/// Where an entity is, relative to its parent.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct Transform {
    pub position: Vec3,
    pub rotation: Vec3,
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self { position: Vec3::ZERO, rotation: Vec3::ZERO, scale: Vec3::ONE }
    }
}

/// Draws a 3D model.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct MeshRenderer {
    pub mesh_path: String,
    pub material_path: String,
    pub cast_shadows: bool,
    pub receive_shadows: bool,
    pub visible: bool,
    pub emissive: f32,
}

impl Default for MeshRenderer {
    fn default() -> Self {
        Self {
            mesh_path: String::new(),
            material_path: String::new(),
            cast_shadows: true,
            receive_shadows: true,
            visible: true,
            emissive: 0.0,
        }
    }
}

/// A perspective view of the world.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct Camera {
    pub fov: f32,
    pub near_plane: f32,
    pub far_plane: f32,
    pub is_main_camera: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { fov: 60.0, near_plane: 0.1, far_plane: 1000.0, is_main_camera: false }
    }
}

/// Runs gameplay code on the entity.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct Script {
    pub script_path: String,
    pub class_name: String,
    pub module_name: String,
    pub enabled: bool,
}

impl Default for Script {
    fn default() -> Self {
        Self {
            script_path: String::new(),
            class_name: String::new(),
            module_name: String::new(),
            enabled: true,
        }
    }
}
