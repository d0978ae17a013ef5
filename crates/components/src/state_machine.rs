//! A state machine that a designer writes as data.

use std::{collections::BTreeMap, time::Duration};

/// Named states, and the rules that lead between them.
#[derive(Debug, Clone, PartialEq, Default)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct StateMachine {
    pub initial: String,
    pub current: Option<String>,
    pub states: BTreeMap<String, State>,
    pub time_in_state: Duration,
}

impl StateMachine {
    /// Goes to a state at once, whatever the transitions say.
    pub fn enter(&mut self, state: &str) -> Result<(), String> {
        if !self.states.contains_key(state) {
            return Err(format!("there is no state `{state}`"));
        }
        (self.current, self.time_in_state) = (Some(state.into()), Duration::ZERO);
        Ok(())
    }
}

/// One state of a [`StateMachine`].
#[derive(Debug, Clone, PartialEq, Default)]
pub struct State {
    pub animation: String,
    pub transitions: Vec<Transition>,
}

/// A way out of a [`State`].
#[derive(Debug, Clone, PartialEq)]
pub struct Transition {
    pub to: String,
    pub when: Condition,
}

/// What a [`Transition`] waits for.
#[derive(Debug, Clone, PartialEq)]
pub enum Condition {
    Always,
    After(Duration),
    Event(String),
    TargetWithin { distance: f32 },
    HealthBelow { fraction: f32 },
}
