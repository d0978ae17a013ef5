//! Keeping Bevy's own entities out of saves, loads and replication.

use crate::content::Factory;
use bevy_ecs::{component::ComponentId, prelude::*};
use muster_bevy::Derived;

/// They are known by name, so that a game with no window need not compile the crates that have them.
const MARKS: [&str; 5] = [
    "bevy_time::delayed_commands::DelayedCommandQueue",
    "bevy_window::window::Window",
    "bevy_window::monitor::Monitor",
    "bevy_input::gamepad::Gamepad",
    "bevy_picking::pointer::PointerId",
];

#[derive(Resource, Default)]
struct Known {
    /// How many types of component the world had when these were looked for.
    count: usize,
    marks: Vec<ComponentId>,
}

/// Makes each entity derived that has one of those, unless the game has registered that.
pub(crate) fn mark(world: &mut World) {
    let Some(registry) = world.get_resource::<Factory>().map(|factory| factory.registry()) else {
        return;
    };
    let mut known = std::mem::take(&mut *world.get_resource_or_init::<Known>());
    let (components, derived) = (world.components(), world.component_id::<Derived>());
    if known.count != components.num_registered() {
        let marks = components.iter_registered().filter(|(_, info)| {
            MARKS.contains(&&*info.name())
                && info.type_id().is_some_and(|id| registry.by_id(id).is_none())
        });
        known =
            Known { count: components.num_registered(), marks: marks.map(|(id, _)| id).collect() };
    }
    let unmarked = world.archetypes().iter().filter(|archetype| {
        known.marks.iter().any(|&id| archetype.contains(id))
            && !derived.is_some_and(|id| archetype.contains(id))
    });
    let entities = Vec::from_iter(
        unmarked.flat_map(|archetype| archetype.entities()).map(|entity| (entity.id(), Derived)),
    );
    *world.resource_mut() = known;
    let _ = world.try_insert_batch(entities);
}

/// Bevy's gizmos keep three entities that have only a name.
pub(crate) fn mark_those_of_gizmos(
    named: Query<'_, '_, (Entity, &Name)>,
    mut commands: Commands<'_, '_>,
) {
    for (entity, name) in &named {
        if matches!(
            name.as_str(),
            "LineGizmoRenderer" | "LineStripGizmoRenderer" | "LineJointGizmoRenderer"
        ) {
            commands.entity(entity).insert(Derived);
        }
    }
}
