//! The macros of `component_reflection.rs`.
//!
//! No macro here calls itself once for each field or component, so the size of a block or a list
//! never meets the recursion limit.

mod attributes;
mod lines;
mod members;
mod reflect_trait;
mod reflect_type;
mod register;
