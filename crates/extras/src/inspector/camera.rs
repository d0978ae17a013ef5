//! Keeping egui on the topmost camera. bevy_egui chooses one only once, but a camera may go with its level, or be
//! disabled in the inspector.

use super::panel::obey;
use bevy_app::{App, Last};
use bevy_camera::{Camera, RenderTarget};
use bevy_ecs::{entity_disabling::Disabled, prelude::*, query::Allow};
use bevy_egui::{
    EguiGlobalSettings, PrimaryEguiContext,
    render::{EguiCameraView, EguiViewTarget},
};
use bevy_render::{Render, RenderApp, RenderSystems};

pub fn follow(app: &mut App) {
    app.world_mut().resource_mut::<EguiGlobalSettings>().auto_create_primary_context = false;
    app.add_systems(Last, move_to_the_top.after(obey));
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        renderer.add_systems(
            Render,
            forget_old_views.after(RenderSystems::ExtractCommands).before(RenderSystems::Queue),
        );
    }
}

fn move_to_the_top(
    contexts: Query<'_, '_, Entity, (With<PrimaryEguiContext>, Allow<Disabled>)>,
    cameras: Query<'_, '_, (Entity, &Camera, &RenderTarget)>,
    mut commands: Commands<'_, '_>,
) {
    let holder = contexts.iter().next();
    let shown = cameras.iter().filter(|(_, camera, target)| {
        camera.is_active && matches!(target, RenderTarget::Window(_))
    });
    // A minimap is on top, but too small.
    let top = shown.max_by_key(|&(entity, camera, _)| {
        (camera.viewport.is_none(), camera.order, Some(entity) == holder)
    });
    let top = top.map(|(entity, ..)| entity);
    if holder != top {
        if let Some(holder) = holder {
            commands.entity(holder).remove_with_requires::<PrimaryEguiContext>();
        }
        if let Some(top) = top {
            commands.entity(top).try_insert(PrimaryEguiContext);
        }
    }
}

/// bevy_egui leaves its view of an earlier frame on a camera that has lost its context, and then fails on it.
fn forget_old_views(
    cameras: Query<'_, '_, (Entity, &EguiCameraView)>,
    views: Query<'_, '_, (), With<EguiViewTarget>>,
    mut commands: Commands<'_, '_>,
) {
    for (camera, view) in &cameras {
        if !views.contains(view.0) {
            commands.entity(camera).remove::<EguiCameraView>();
        }
    }
}
