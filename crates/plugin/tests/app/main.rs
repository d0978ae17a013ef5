//! The plugin in an app with no window.

mod commands;
mod component_reflection;
mod content;
mod game;
mod handles;
mod order;
mod remote;
mod replication;
mod scenes;
