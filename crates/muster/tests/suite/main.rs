//! The library's tests, through its public interface. One binary, to link once.

mod access;
mod archetypes;
#[cfg(feature = "bevy")]
mod bevy_world;
mod codes;
mod conditions;
mod conformance;
mod content;
mod crossings;
mod declarations;
#[rustfmt::skip] // It would spread each line of a block over five.
mod fixture;
mod ecs_quirks;
mod elements;
mod field_types;
mod frozen;
mod frozen_2;
mod grammar;
mod guard;
mod guard_rule;
#[cfg(feature = "egui")]
mod inspector;
mod layers;
mod level_ids;
mod level_text;
mod levels;
mod live_files;
mod migration_paths;
mod migrations;
#[cfg(feature = "net")]
mod net;
#[cfg(feature = "net")]
mod net_delays;
mod objects;
mod patches;
mod plans;
mod project;
#[cfg(feature = "remote")]
mod remote;
mod round_trips;
mod saved_games;
mod scenes;
mod shown_as;
mod strategies;
mod support;
mod syntax;
mod unknown_data;
mod values;
#[cfg(feature = "toolbox")]
mod writer;
