//! Bevy's own components, reflected for Muster, and Muster's inspector inside a Bevy game.
//!
//! Each list is behind the feature of its name. Include those that your game uses in its own list:
//!
//! ```
//! use muster::prelude::*;
//! use muster_bevy_extras::{Names, Sprites};
//!
//! register_components! { struct Components: Names, Sprites {} }
//!
//! assert!(Components::registry().components().iter().any(|info| info.name() == "Transform"));
//! ```

#[cfg(feature = "cameras")]
#[path = "cameras/component_reflection.rs"]
#[rustfmt::skip]
mod cameras;
#[cfg(feature = "colors")]
#[path = "colors/component_reflection.rs"]
#[rustfmt::skip]
mod colors;
#[cfg(feature = "gltf")]
#[path = "gltf/component_reflection.rs"]
#[rustfmt::skip]
mod gltf;
#[cfg(feature = "lights")]
#[path = "lights/component_reflection.rs"]
#[rustfmt::skip]
mod lights;
#[cfg(feature = "meshes")]
#[path = "meshes/component_reflection.rs"]
#[rustfmt::skip]
mod meshes;
#[cfg(feature = "names")]
#[path = "names/component_reflection.rs"]
#[rustfmt::skip]
mod names;
#[cfg(feature = "sprites")]
#[path = "sprites/component_reflection.rs"]
#[rustfmt::skip]
mod sprites;
#[cfg(feature = "timers")]
#[path = "timers/component_reflection.rs"]
#[rustfmt::skip]
mod timers;
#[cfg(feature = "transforms")]
#[path = "transforms/component_reflection.rs"]
#[rustfmt::skip]
mod transforms;
#[cfg(feature = "visibility")]
#[path = "visibility/component_reflection.rs"]
#[rustfmt::skip]
mod visibility;
#[cfg(feature = "inspector")]
pub mod inspector;

#[cfg(feature = "cameras")]
pub use cameras::Cameras;
#[cfg(feature = "colors")]
pub use colors::Colors;
#[cfg(feature = "gltf")]
pub use gltf::GltfScenes;
#[cfg(feature = "lights")]
pub use lights::Lights;
#[cfg(feature = "meshes")]
pub use meshes::Meshes;
#[cfg(feature = "names")]
pub use names::Names;
#[cfg(feature = "sprites")]
pub use sprites::Sprites;
#[cfg(feature = "timers")]
pub use timers::Timers;
#[cfg(feature = "transforms")]
pub use transforms::Transforms;
#[cfg(feature = "visibility")]
pub use visibility::Visibilities;

/// Compiles the manual's example.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
mod manual {}
