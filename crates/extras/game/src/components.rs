//! The game's own components.

use bevy::prelude::*;

#[derive(Component, Clone, Default)]
pub struct Player {
    pub speed: f32,
}

#[derive(Component, Clone, Default)]
pub struct Health {
    pub current: f32,
    pub max: f32,
}

#[derive(Component, Clone, Default)]
pub struct Patrol {
    pub velocity: Vec2,
    pub turn: Timer,
}

#[derive(Component, Clone, Default)]
pub struct Hurts {
    pub per_second: f32,
}

#[derive(Component, Clone, Default)]
pub struct Gem {
    pub worth: u32,
    pub sparks: String,
}

#[derive(Component, Clone, Default)]
pub struct Solid;

#[derive(Component, Clone, Default)]
pub struct Velocity {
    pub linear: Vec2,
}

#[derive(Component, Clone, Default)]
pub struct Lifetime {
    pub timer: Timer,
}

#[derive(Resource, Clone, Default)]
pub struct Score {
    pub points: u32,
}
