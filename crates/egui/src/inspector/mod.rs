//! The inspector. This folder is compiled once for each version of egui, so its files take `egui` from here, and name
//! each other through `super`.

mod accessible;
mod adding;
mod archetype;
mod blank;
mod card;
mod draft;
mod entity;
mod form;
mod methods;
mod pickers;
#[doc(hidden)]
pub mod plain;

pub use super::egui;

use super::newer;
pub use archetype::ArchetypeEdit;
pub use entity::entity_name;

use egui::{Id, Ui};
use muster_core::{FieldType, Reflect, Rules, Value};
use muster_data::Project;
use std::{collections::BTreeSet, fmt, path::PathBuf};

/// Draws a value, and returns the new one if the user changed it.
type Custom = Box<dyn Fn(&mut Ui, &Value) -> Option<Value> + Send + Sync>;

/// Draws an entity or an archetype from reflection alone. Keep one for each panel.
///
/// ```
/// # use muster::{History, Inspector, egui, Hecs, hecs::World};
/// # use muster_components::*;
/// let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
/// let (mut inspector, mut history) = (Inspector::new(), History::new(&factory));
/// let entity = world.spawn((Transform::default(),));
/// // Each frame, in a panel of yours:
/// # egui::__run_test_ui(|ui| {
/// inspector.entity(ui, &mut world, &mut history, entity);
/// # });
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Inspector {
    assets: Option<PathBuf>,
    /// What the picker of an asset lists, in place of a folder's files.
    asset_paths: Option<BTreeSet<String>>,
    /// What the pickers of archetypes and records list, and the mods whose files that of an asset does.
    project: Option<Project>,
    custom: Vec<(FieldType, Custom)>,
    /// What is being dragged or typed in, and the text field if it is one.
    gesture: Option<(Id, Option<Id>)>,
    /// The last refusal, and the component that it is shown under.
    refusal: Option<(Id, String)>,
    /// What was refused, if it is still shown.
    draft: Option<draft::Draft>,
    /// The field that a problem has led to.
    sought: Option<plain::Sought>,
}

impl Inspector {
    /// An inspector with no assets folder and no widgets of yours.
    pub fn new() -> Self {
        Self::default()
    }

    /// The folder whose files the picker of an `asset_path` field lists.
    #[must_use]
    pub fn assets(self, folder: impl Into<PathBuf>) -> Self {
        Self { assets: Some(folder.into()), ..self }
    }

    /// Has that picker list these paths instead, for assets that are not in a folder.
    pub fn set_asset_paths(&mut self, paths: impl IntoIterator<Item = String>) {
        self.asset_paths = Some(paths.into_iter().collect());
    }

    /// Gives each `archetype` and `refers_to` field a picker of this project's archetypes or records, and has that of an
    /// `asset_path` list its mods' files too. Call it again when the project has changed.
    pub fn set_project(&mut self, project: &Project) {
        self.project = Some(project.clone());
    }

    /// Draws every `T`, wherever it is, with a widget of yours. Whatever that leaves in the value is
    /// checked and applied as any other edit.
    #[must_use]
    pub fn widget<T: Reflect<M>, M>(
        mut self,
        draw: impl Fn(&mut Ui, &mut T) + Send + Sync + 'static,
    ) -> Self {
        let info = T::type_info();
        let erased = move |ui: &mut Ui, value: &Value| {
            let mut typed = info.create_from(value, Rules::Stored).ok()?.downcast().ok()?;
            let before = Value::of(&typed);
            draw(ui, &mut typed);
            Some(Value::of(&typed)).filter(|after| *after != before)
        };
        self.custom.insert(0, (info.field_type().clone(), Box::new(erased)));
        self
    }

    /// Whether the user is still dragging, or typing in, the value that changed last.
    pub fn is_busy(&mut self, ctx: &egui::Context) -> bool {
        let (held, focused) =
            (ctx.input(|input| input.pointer.any_down()), ctx.memory(|memory| memory.focused()));
        self.gesture
            .take_if(|(_, typing)| if typing.is_some() { *typing != focused } else { !held });
        self.gesture.is_some()
    }

    /// Notes a change to `target`, and returns whether it goes on with the gesture before it.
    fn continues(&mut self, ctx: &egui::Context, target: Id) -> bool {
        let typing = ctx.text_edit_focused().then(|| ctx.memory(|memory| memory.focused()));
        self.gesture.replace((target, typing.flatten())).is_some_and(|last| last.0 == target)
    }
}

impl fmt::Debug for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspector").field("assets", &self.assets).finish_non_exhaustive()
    }
}
