//! The engine's components: plain structs.

mod component_reflection;

pub use component_reflection::EngineComponents;

use muster::glam::Vec3;

#[derive(Debug, Clone, Default)]
pub struct Transform {
    pub position: Vec3,
}

#[derive(Debug, Clone, Default)]
pub struct Sprite {
    pub image: String,
    pub texture_handle: u64,
}
