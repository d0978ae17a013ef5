//! What the inspector shows.

use muster::hecs::Entity;

#[derive(Debug, Clone, PartialEq)]
pub enum Selection {
    Nothing,
    Entity(Entity),
    Archetype(String),
}
