//! Muster's reference engine: plain structs by category, and `component_reflection.rs`, the one
//! file that reflects and registers them.
//!
//! Most names, defaults and ranges are those of SparkEngine's components, so that its scenes
//! convert. The README has the attribution.

#![allow(
    missing_docs,
    reason = "a field is described once, by its tooltip in component_reflection.rs"
)]

mod advanced_placement;
mod ai;
mod animation;
mod audio;
mod basics;
mod clock;
mod collision_mask;
mod crafting;
#[rustfmt::skip] // rustfmt would spread each line of a block over five.
mod component_reflection;
mod fps;
mod gameplay;
mod inventory;
mod light;
mod networking;
mod physics;
mod placement;
mod spline;
mod sprite_2d;
mod state_machine;
mod target;
mod terrain;
mod visibility;
mod volumes;

pub use advanced_placement::*;
pub use ai::*;
pub use animation::*;
pub use audio::*;
pub use basics::*;
pub use clock::*;
pub use collision_mask::*;
pub use component_reflection::*;
pub use crafting::*;
pub use fps::*;
pub use gameplay::*;
pub use inventory::*;
pub use light::*;
pub use networking::*;
pub use physics::*;
pub use placement::*;
pub use spline::*;
pub use sprite_2d::*;
pub use state_machine::*;
pub use target::*;
pub use terrain::*;
pub use visibility::*;
pub use volumes::*;
