//! Muster's inspector in a window of the running game.

mod camera;
mod panel;
mod tree;

#[doc(inline)]
pub use muster_egui::for_bevy::inspector::{ArchetypeEdit, Inspector};
pub use panel::InspectorPanel;

use bevy_app::{App, Last, Plugin};
use bevy_ecs::prelude::*;
use bevy_egui::{
    EguiContext, EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext, egui,
};
use bevy_input::{ButtonInput, keyboard::KeyCode};
use muster::plugin::Factory;

/// A window that lists the world's entities and resources, and edits them with undo. F1 opens and closes it.
///
/// Add it after `MusterPlugin`, and after `EguiPlugin` if the game has that. Otherwise it adds one, which draws with
/// the topmost camera, and keeps from the game what is typed into the window.
#[derive(Resource, Debug, Clone)]
pub struct InspectorPlugin {
    key: KeyCode,
}

impl Default for InspectorPlugin {
    fn default() -> Self {
        Self::opened_by(KeyCode::F1)
    }
}

impl InspectorPlugin {
    /// With another key.
    pub fn opened_by(key: KeyCode) -> Self {
        Self { key }
    }
}

impl Plugin for InspectorPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
            camera::follow(app);
            app.world_mut().resource_mut::<EguiGlobalSettings>().enable_absorb_bevy_input_system =
                true;
        }
        Factory::ignore_with_required::<PrimaryEguiContext>(app.world_mut());
        app.insert_resource(self.clone())
            .init_resource::<InspectorPanel>()
            .add_systems(EguiPrimaryContextPass, draw)
            .add_systems(Last, panel::obey);
    }
}

fn draw(world: &mut World) {
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>();
    let Ok(context) = contexts.single_mut(world).map(|mut context| context.get_mut().clone())
    else {
        return;
    };
    let key = world.resource::<InspectorPlugin>().key;
    let is_pressed =
        world.get_resource::<ButtonInput<KeyCode>>().is_some_and(|keys| keys.just_pressed(key));
    // egui may make a second pass in one frame.
    let toggles = is_pressed && context.current_pass_index() == 0;
    world.try_resource_scope(|world, mut panel: Mut<'_, InspectorPanel>| {
        let mut is_open = panel.is_open != toggles;
        let window = egui::Window::new("Inspector").default_size([380.0, 560.0]);
        window.open(&mut is_open).show(&context, |ui| panel.show(ui, world));
        panel.is_open = is_open;
    });
}
