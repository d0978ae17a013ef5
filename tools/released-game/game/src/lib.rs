//! The game's components. They are in a library, so that the game and its tools share them.

mod component_reflection;

pub use component_reflection::Components;

#[derive(Debug, Clone, Default)]
pub struct Health {
    pub points: u32,
}

#[derive(Debug, Clone, Default)]
pub struct Projectile {
    pub metres_per_second: f32,
}

#[test]
fn old_saves_still_load() {
    muster::assert_schema_is_current::<Components>("../assets");
}
