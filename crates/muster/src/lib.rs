//! Muster.
pub use muster_core::*;
#[cfg(feature = "hecs")]
pub use muster_hecs::{Hecs, hecs};
/// p
pub mod prelude {
    pub use muster_core::{
        reflect_field, reflect_method, reflect_migration, reflect_property, reflect_trait,
        reflect_type, reflect_variant, register_components,
    };
}
