//! Sound.

/// Plays a sound.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct AudioSourceComponent {
    pub sound_name: String,
    pub volume: f32,
    pub pitch: f32,
    pub min_distance: f32,
    pub max_distance: f32,
    pub is_3d: bool,
    pub r#loop: bool,
    pub play_on_awake: bool,
}

impl Default for AudioSourceComponent {
    fn default() -> Self {
        Self {
            sound_name: String::new(),
            volume: 1.0,
            pitch: 1.0,
            min_distance: 1.0,
            max_distance: 50.0,
            is_3d: true,
            r#loop: false,
            play_on_awake: false,
        }
    }
}
