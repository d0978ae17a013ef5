//! The panels. Each draws part of a [`Session`](crate::session::Session), and asks that for any change.

pub mod browser;
pub mod details;
pub mod dialogs;
pub mod menu;
pub mod problems;
pub mod tree;
pub mod view;
pub mod widgets;
