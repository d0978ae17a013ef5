//! [`InspectorPanel`].

use super::tree;
use bevy_ecs::prelude::*;
use bevy_egui::egui::{Button, CollapsingHeader, ScrollArea, TextEdit, Ui};
use muster::{
    Bevy, Edit, Error, History,
    plugin::{Content, Factory},
};
use muster_egui::for_bevy::inspector::Inspector;
use std::{fmt, sync::Arc};

/// The content of the inspector's window, as a resource. A game may also show it in a panel of its own.
#[derive(Resource, Default)]
pub struct InspectorPanel {
    /// Whether the window is shown.
    pub is_open: bool,
    /// The entity whose components are shown. A game may set it, as when the player clicks on something.
    pub selected: Option<Entity>,
    /// What draws those. Replace it with one that has widgets of yours.
    pub inspector: Inspector,
    history: Option<History<Bevy>>,
    search: String,
    /// It is carried out after egui's pass, as that must not lose the camera that it draws with.
    request: Option<Request>,
    /// Why the last button did nothing.
    refusal: Option<Error>,
    /// Of the content that the pickers have. Each reload makes a new list.
    asset_paths: Option<Arc<[String]>>,
}

enum Request {
    Undo,
    Redo,
    Edit(Edit<Entity>),
}

impl InspectorPanel {
    /// Draws it, and applies the user's edits to the world.
    pub fn show(&mut self, ui: &mut Ui, world: &mut World) {
        let (Some(factory), Some(content)) =
            (world.get_resource::<Factory>(), world.get_resource::<Content>())
        else {
            ui.weak("`MusterPlugin` has not read the content yet.");
            return;
        };
        if !self.asset_paths.as_ref().is_some_and(|known| Arc::ptr_eq(known, content.asset_paths()))
        {
            self.inspector.set_project(content.project());
            self.inspector.set_asset_paths(content.asset_paths().iter().cloned());
            self.asset_paths = Some(Arc::clone(content.asset_paths()));
        }
        let mut history = self.history.take().unwrap_or_else(|| History::new(factory));
        let request = ui.horizontal_wrapped(|ui| self.buttons(ui, world, &history)).inner;
        self.request = request.or(self.request.take());
        if let Some(why) = &self.refusal {
            ui.colored_label(ui.visuals().error_fg_color, why.to_string());
        }
        ui.add(
            TextEdit::singleline(&mut self.search)
                .hint_text("Search entities")
                .desired_width(f32::INFINITY),
        );
        tree::show(ui, history.factory(), world, &self.search, &mut self.selected);
        ui.separator();
        ScrollArea::vertical().id_salt("components").auto_shrink(false).show(ui, |ui| {
            if let Some(entity) = self.selected {
                self.inspector.entity(ui, world, &mut history, entity);
            }
            CollapsingHeader::new("Resources")
                .show(ui, |ui| self.inspector.resources(ui, world, &mut history));
        });
        self.history = Some(history);
    }

    fn buttons(&self, ui: &mut Ui, world: &World, history: &History<Bevy>) -> Option<Request> {
        let living = self.selected.filter(|&entity| world.get_entity(entity).is_ok());
        let buttons = [
            ("Undo", history.next_undo().map(|_| Request::Undo)),
            ("Redo", history.next_redo().map(|_| Request::Redo)),
            ("Duplicate", living.map(|entity| Request::Edit(Edit::Duplicate { entity }))),
            ("Despawn", living.map(|entity| Request::Edit(Edit::Despawn { entity }))),
        ];
        let mut chosen = None;
        for (label, request) in buttons {
            if ui.add_enabled(request.is_some(), Button::new(label)).clicked() {
                chosen = request;
            }
        }
        let spawn = ui.menu_button("Spawn", |ui| spawn_menu(ui, world.resource::<Content>()));
        chosen.or(spawn.inner.flatten().map(Request::Edit))
    }
}

/// Does what a button has asked for.
pub(super) fn obey(world: &mut World) {
    if world.get_resource::<InspectorPanel>().is_none_or(|panel| panel.request.is_none()) {
        return;
    }
    world.resource_scope(|world, panel: Mut<'_, InspectorPanel>| {
        let InspectorPanel { request, history: Some(history), selected, refusal, .. } =
            panel.into_inner()
        else {
            return;
        };
        let outcome = match request.take() {
            Some(Request::Undo) => history.undo(world).map(|_| *selected),
            Some(Request::Redo) => history.redo(world).map(|_| *selected),
            Some(Request::Edit(edit)) => {
                history.apply(world, edit).map(|applied| Some(applied.entity))
            }
            None => return,
        };
        match outcome {
            // An entity that comes back has a new id.
            Ok(entity) => {
                (*selected, *refusal) = (entity.map(|entity| history.current(entity)), None)
            }
            Err(why) => *refusal = Some(why),
        }
    });
}

fn spawn_menu(ui: &mut Ui, content: &Content) -> Option<Edit<Entity>> {
    let mut names = Vec::from_iter(content.names());
    names.sort_unstable();
    let height = ui.spacing().interact_size.y;
    let list =
        ScrollArea::vertical().max_height(300.0).show_rows(ui, height, names.len(), |ui, rows| {
            names[rows].iter().fold(None, |chosen, &name| {
                if ui.button(name).clicked() { Some(name) } else { chosen }
            })
        });
    let archetype = content.library().get(list.inner?).ok()?;
    Some(Edit::Spawn { archetype: Some(archetype), parent: None })
}

impl fmt::Debug for InspectorPanel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InspectorPanel").field("selected", &self.selected).finish_non_exhaustive()
    }
}
