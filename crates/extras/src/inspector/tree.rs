//! The list of entities.

use bevy_ecs::{entity::EntityHashSet, prelude::*};
use bevy_egui::egui::{ScrollArea, Ui};
use muster::{Adapter, Bevy, ComponentFactory, adapter::Annex};
use muster_egui::for_bevy::inspector::entity_name;

/// The entities that a save would have, each with its depth, and children under their parent.
fn rows(factory: &ComponentFactory<Bevy>, world: &World) -> Vec<(Entity, usize)> {
    let mut all = EntityHashSet::from_iter(Bevy::entities(world));
    all.retain(|&entity| !Annex::is_pooled::<Bevy>(world, entity));
    let roots = all.iter().filter(|&&entity| Bevy::parent(world, entity).is_none());
    let mut pending = Vec::from_iter(roots.map(|&root| (root, 0)));
    pending.sort_unstable_by_key(|row| std::cmp::Reverse(row.0.index()));
    let mut rows = Vec::new();
    while let Some((entity, depth)) = pending.pop() {
        rows.push((entity, depth));
        let children = factory.children(world, entity).into_iter().rev();
        pending
            .extend(children.filter(|child| all.contains(child)).map(|child| (child, depth + 1)));
    }
    rows
}

pub fn show(
    ui: &mut Ui,
    factory: &ComponentFactory<Bevy>,
    world: &World,
    search: &str,
    selected: &mut Option<Entity>,
) {
    let (mut rows, search) = (rows(factory, world), search.trim().to_lowercase());
    if !search.is_empty() {
        rows.retain(|row| entity_name(factory, world, row.0).to_lowercase().contains(&search));
    }
    let area =
        ScrollArea::vertical().id_salt("entities").max_height(150.0).auto_shrink([false, true]);
    area.show_rows(ui, ui.spacing().interact_size.y, rows.len(), |ui, shown| {
        for &(entity, depth) in &rows[shown] {
            ui.horizontal(|ui| {
                ui.add_space(depth as f32 * ui.spacing().indent);
                ui.selectable_value(selected, Some(entity), entity_name(factory, world, entity));
            });
        }
    });
}
