//! Muster's inspector, for any engine's own egui context. Depend on `muster-reflect` with its `egui`
//! feature, which re-exports it.

#[cfg(feature = "current")]
pub use current::inspector::*;

#[cfg(feature = "current")]
#[path = "."]
mod current {
    pub use egui;
    pub mod inspector;

    /// The calls that the older egui lacks.
    mod newer {
        use super::egui::{DragValue, Ui};

        pub fn clipped(field: DragValue<'_>) -> DragValue<'_> {
            field.clip_text(true)
        }

        pub fn name_inputs<R>(ui: &mut Ui, name: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
            ui.name_inputs(name, add)
        }
    }
}

/// The same on the older egui that bevy_egui uses. `muster-bevy-extras` re-exports it.
#[cfg(feature = "for-bevy")]
#[doc(hidden)]
#[path = "."]
#[allow(clippy::duplicate_mod, reason = "one source serves both versions")]
pub mod for_bevy {
    pub use egui036 as egui;
    pub mod inspector;

    /// Here a long number widens its field, and a widget of the game's has to name itself.
    mod newer {
        use super::egui::{DragValue, Ui};

        pub fn clipped(field: DragValue<'_>) -> DragValue<'_> {
            field
        }

        pub fn name_inputs<R>(ui: &mut Ui, _: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
            add(ui)
        }
    }
}
