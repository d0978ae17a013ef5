//! Health, tags and other game rules.

use std::collections::BTreeSet;

/// A switch for gameplay systems.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct ActiveComponent {
    pub active: bool,
}

impl Default for ActiveComponent {
    fn default() -> Self {
        Self { active: true }
    }
}

/// Hit points.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct HealthComponent {
    pub health: f32,
    pub max_health: f32,
}

impl Default for HealthComponent {
    fn default() -> Self {
        Self { health: 100.0, max_health: 100.0 }
    }
}

/// Labels that gameplay code can search for.
#[derive(Debug, Clone, PartialEq, Default)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct TagComponent {
    pub tags: BTreeSet<String>,
}

/// The weather of a level.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct WeatherComponent {
    pub weather_type: i32,
    pub intensity: f32,
    pub wind_speed: f32,
    pub transition_time: f32,
    pub enabled: bool,
}

impl Default for WeatherComponent {
    fn default() -> Self {
        Self {
            weather_type: 0,
            intensity: 0.0,
            wind_speed: 0.0,
            transition_time: 3.0,
            enabled: true,
        }
    }
}

/// The limits of what the entity can carry.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct InventoryTag {
    pub max_slots: i32,
    pub max_weight: f32,
    pub currency: i32,
}

impl Default for InventoryTag {
    fn default() -> Self {
        Self { max_slots: 20, max_weight: 100.0, currency: 0 }
    }
}

/// Counts the entity's quests.
#[derive(Debug, Clone, PartialEq, Default)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct QuestTrackerTag {
    pub active_quest_count: i32,
    pub completed_quest_count: i32,
}
