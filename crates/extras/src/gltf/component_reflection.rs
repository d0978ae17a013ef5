use crate::Visibilities;
use bevy_ecs::{entity_disabling::Disabled, prelude::*, query::Allow};
use bevy_world_serialization::{WorldAssetRoot, WorldInstance, WorldInstanceReady, WorldInstanceSpawner};
use muster::{Derived, plugin::Setup, prelude::*};

reflect_type!(WorldAssetRoot as WorldAssetRoot, ignoring(WorldInstance), data = Setup(|app| _ = app.add_observer(mark_the_model)), {
    /// Such as `orc.glb#Scene0`.
    reflect_field!(0, "Scene", replicated);
});

register_components! {
    /// `WorldAssetRoot`, which shows a glTF scene, with [`Visibilities`]. The entities of that scene are [`Derived`].
    pub struct GltfScenes: Visibilities {
        scenes: [WorldAssetRoot],
    }
}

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
        commands.entity(entity).try_insert(Derived).try_insert_if(Disabled, || is_disabled);
    }
}
