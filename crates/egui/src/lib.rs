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
        use super::egui::{DragValue, Response, Ui};

        pub fn add_clipped(ui: &mut Ui, size: [f32; 2], field: DragValue<'_>) -> Response {
            ui.add_sized(size, field.clip_text(true))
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

    /// Here a widget of the game's has to name itself.
    mod newer {
        use super::egui::{DragValue, Response, Ui, UiBuilder};

        pub fn add_clipped(ui: &mut Ui, size: [f32; 2], field: DragValue<'_>) -> Response {
            let (_, room) = ui.allocate_space(size.into());
            let mut inside = ui.new_child(UiBuilder::new().max_rect(room));
            inside.shrink_clip_rect(room.expand(1.0));
            inside.add_sized(size, field)
        }

        pub fn name_inputs<R>(ui: &mut Ui, _: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
            add(ui)
        }
    }
}
