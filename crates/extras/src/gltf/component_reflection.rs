use crate::Visibilities;
use bevy_app::App;
use bevy_camera::visibility::Visibility;
use bevy_ecs::{entity_disabling::Disabled, prelude::*, query::Allow};
use bevy_transform::components::Transform;
use bevy_world_serialization::{WorldAssetRoot, WorldInstance, WorldInstanceReady, WorldInstanceSpawner};
use muster::{Derived, plugin::Setup, prelude::*};

reflect_type!(WorldAssetRoot as WorldAssetRoot, requires(Transform, Visibility), ignoring(WorldInstance), data = Setup(observe), {
    /// Such as `orc.glb#Scene0`.
    reflect_field!(0, "Scene", replicated);
});

register_components! {
    /// `WorldAssetRoot`, which shows a glTF scene, with [`Visibilities`]. The entities of that scene are [`Derived`].
    pub struct GltfScenes: Visibilities {
        scenes: [WorldAssetRoot],
    }
    left_out = [InspectorPanel, InspectorPlugin];
}

fn observe(app: &mut App) {
    app.add_observer(mark_the_model).add_observer(despawn_the_model);
}

/// On each entity of a root's scene.
#[derive(Component)]
#[require(Derived)]
struct OfModel;

/// Bevy spawns these entities again whenever their root is loaded.
fn mark_the_model(
    ready: On<'_, '_, WorldInstanceReady>,
    roots: Query<'_, '_, Has<Disabled>, (With<WorldAssetRoot>, Allow<Disabled>)>,
    spawner: Res<'_, WorldInstanceSpawner>,
    mut commands: Commands<'_, '_>,
) {
    let Ok(is_disabled) = roots.get(ready.entity) else { return };
    for entity in spawner.iter_instance_entities(ready.instance_id) {
        // The root may have gone back to its pool before the file was loaded.
        commands.entity(entity).try_insert(OfModel).try_insert_if(Disabled, || is_disabled);
    }
}

/// Bevy leaves the scene when its root component is removed, so putting that back would double it.
fn despawn_the_model(
    removed: On<'_, '_, Remove<WorldInstance>>,
    children: Query<'_, '_, &Children, Allow<Disabled>>,
    models: Query<'_, '_, (), (With<OfModel>, Allow<Disabled>)>,
    mut commands: Commands<'_, '_>,
) {
    for &child in children.get(removed.entity).into_iter().flatten() {
        if models.contains(child) {
            commands.entity(child).try_despawn();
        }
    }
}
