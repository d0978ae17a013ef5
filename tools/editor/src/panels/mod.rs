//! The panels. Each draws part of a [`Desk`](crate::desk::Desk), and asks that for any change.

pub mod browser;
mod conflict;
pub mod details;
pub mod dialogs;
pub mod menu;
pub mod problems;
pub mod start;
pub mod table;
pub mod tree;
pub mod widgets;
