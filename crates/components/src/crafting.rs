//! What entities drop, and what can be made of that.

use std::collections::BTreeMap;

/// What appears when the entity is destroyed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct Loot {
    pub drops: Vec<String>,
}

/// A place where things are made.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct CraftingStation {
    pub recipes: Vec<String>,
}

/// How one thing is made of others. It is a record, so no ECS holds it.
#[derive(Debug, Clone, PartialEq)]
pub struct CraftingRecipe {
    pub makes: String,
    pub ingredients: BTreeMap<String, u32>,
    pub seconds: f32,
}

impl Default for CraftingRecipe {
    fn default() -> Self {
        Self { makes: String::new(), ingredients: BTreeMap::new(), seconds: 1.0 }
    }
}
