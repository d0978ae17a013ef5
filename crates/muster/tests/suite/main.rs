//! The library's tests, through its public interface. One binary, to link once.

mod access;
mod archetypes;
mod codes;
mod conformance;
mod declarations;
#[rustfmt::skip] // It would spread each line of a block over five.
mod fixture;
mod ecs_quirks;
mod frozen;
mod guard;
#[cfg(feature = "egui")]
mod inspector;
mod layers;
mod levels;
mod live_files;
mod migration_paths;
mod migrations;
#[cfg(feature = "net")]
mod net;
mod objects;
mod plans;
mod project;
mod round_trips;
mod scenes;
mod strategies;
mod support;
mod syntax;
mod unknown_data;
