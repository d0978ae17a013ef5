//! Shooting and interacting.

use glam::Vec3;

/// Projects an image onto nearby surfaces.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct DecalComponent {
    pub texture_path: String,
    pub category: String,
    pub size: Vec3,
    pub lifetime: f32,
    pub fade_out_duration: f32,
    pub receive_lighting: bool,
    pub sort_order: i32,
}

impl Default for DecalComponent {
    fn default() -> Self {
        Self {
            texture_path: String::new(),
            category: "generic".into(),
            size: Vec3::new(0.1, 0.1, 0.05),
            lifetime: 30.0,
            fade_out_duration: 2.0,
            receive_lighting: true,
            sort_order: 0,
        }
    }
}

/// Something that was fired.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct ProjectileComponent {
    pub direction: Vec3,
    pub speed: f32,
    pub gravity_scale: f32,
    pub damage: f32,
    pub explosion_radius: f32,
    pub max_range: f32,
    pub max_lifetime: f32,
    pub impact_effect_name: String,
    pub impact_decal_path: String,
    pub trail_effect_name: String,
    pub movement_type: ProjectileMovement,
    pub impact_behavior: ImpactBehavior,
}

impl Default for ProjectileComponent {
    fn default() -> Self {
        Self {
            direction: Vec3::new(0.0, 0.0, 1.0),
            speed: 100.0,
            gravity_scale: 1.0,
            damage: 25.0,
            explosion_radius: 0.0,
            max_range: 500.0,
            max_lifetime: 10.0,
            impact_effect_name: String::new(),
            impact_decal_path: String::new(),
            trail_effect_name: String::new(),
            movement_type: ProjectileMovement::Ballistic,
            impact_behavior: ImpactBehavior::Destroy,
        }
    }
}

/// The choices of [`ProjectileComponent::movement_type`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum ProjectileMovement {
    Hitscan,
    #[default]
    Ballistic,
}

/// The choices of [`ProjectileComponent::impact_behavior`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum ImpactBehavior {
    #[default]
    Destroy,
    Bounce,
    Pierce,
    Stick,
}

/// Lets a player use the entity.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct InteractionComponent {
    pub display_name: String,
    pub action_verb: String,
    pub interaction_radius: f32,
    pub hold_duration: f32,
    pub cooldown_duration: f32,
    pub uses_remaining: i32,
    pub show_highlight: bool,
    pub required_item_id: String,
    pub on_interact_event: String,
    pub interact_sound_name: String,
    pub r#type: InteractionType,
    pub state: InteractionState,
}

impl Default for InteractionComponent {
    fn default() -> Self {
        Self {
            display_name: String::new(),
            action_verb: "Use".into(),
            interaction_radius: 2.5,
            hold_duration: 0.0,
            cooldown_duration: 0.0,
            uses_remaining: -1,
            show_highlight: true,
            required_item_id: String::new(),
            on_interact_event: String::new(),
            interact_sound_name: String::new(),
            r#type: InteractionType::Use,
            state: InteractionState::Idle,
        }
    }
}

/// The choices of [`InteractionComponent::type`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum InteractionType {
    #[default]
    Use,
    Pickup,
    Hold,
    Toggle,
}

/// The choices of [`InteractionComponent::state`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum InteractionState {
    #[default]
    Idle,
    Active,
    Cooldown,
    Disabled,
    Destroyed,
}
