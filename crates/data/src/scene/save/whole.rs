//! Saving every entity with all of its components, whole or as a saved game.

use super::{
    context::{SaveContext, Shape},
    instances::Instances,
};
use muster_codec::{Ids, SceneWriter};
use muster_core::{Adapter, EntityId};
use muster_model::{EntityHeader, OptionalKeys};
use muster_syntax::{Code, Diagnostic, Diagnostics};

/// A reference that leaves the saved entities needs a warning, and one to a name needs that text.
impl<A: Adapter> Ids for SaveContext<'_, A> {
    fn id(&self, entity: EntityId) -> Option<Option<EntityId>> {
        self.id_of(entity)
            .filter(|id| self.names.is_empty() || !self.names.contains_key(id))
            .map(|id| Some(EntityId::from_bits(id)))
    }

    fn rank(&self, entity: EntityId) -> Option<EntityId> {
        Some(EntityId::new(self.place_of(entity)? as u32, 0))
    }
}

/// With `game`, each instance also says what it came from.
pub(super) fn write<A: Adapter>(
    context: &mut SaveContext<'_, A>,
    game: Option<&Instances>,
    writer: &mut dyn SceneWriter,
) -> Result<(), Diagnostics> {
    let (factory, tables) = (context.factory, &context.tables.all);
    let all = factory
        .columns(context.world, tables, |index| !factory.at(index).0.is_resource())
        .into_iter()
        .zip(tables)
        .map(|(columns, table)| {
            let columns =
                columns.into_iter().map(|(index, rows)| Some((index, factory.at(index).0, rows?)));
            // Any ordinary entity stands for the others.
            let first = table.entities.iter().find(|&&one| context.tables.ordinary(one).is_some());
            let unregistered = factory.unregistered(context.world, *first?);
            Some((columns.collect::<Option<Vec<_>>>()?, unregistered))
        });
    let tables = Vec::from_iter(all);
    let (mut live, mut shape) = (Vec::new(), Shape::default());
    for place in 0..context.saved.order.len() {
        if let Some(((table, row), alone)) = context.tables.ordinary(context.saved.order[place].0)
            && let Some((columns, unregistered)) = &tables[table as usize]
        {
            live.clear();
            live.extend(
                columns.iter().map(|(index, info, rows)| (*index, rows.view(row as usize, info))),
            );
            let header = match (game, alone) {
                (Some(game), _) => context.header(
                    place,
                    game.game_keys(context, place, live.iter().map(|one| one.0)),
                    None,
                ),
                (None, true) => {
                    EntityHeader { id: context.id(place), parent: None, optional: None }
                }
                (None, false) => context.header(place, OptionalKeys::default(), None),
            };
            if writer.live(&header, &live, context).is_some() {
                context.count_unregistered(place, unregistered);
                continue;
            }
        }
        write_alone(context, game, place, &mut shape, writer)?;
    }
    Ok(())
}

/// An entity that is not just a row of a table, or that needs a message.
fn write_alone<A: Adapter>(
    context: &mut SaveContext<'_, A>,
    game: Option<&Instances>,
    place: usize,
    shape: &mut Shape,
    writer: &mut dyn SceneWriter,
) -> Result<(), Diagnostics> {
    context.components(place, shape)?;
    let (factory, world, entity) = (context.factory, context.world, context.saved.order[place].0);
    let guards = shape.indices.iter().map(|&index| factory.get_at(world, entity, index));
    let (guards, kept) = (guards.collect::<Result<Vec<_>, _>>()?, context.kept(place));
    let live = Vec::from_iter(
        shape.indices.iter().zip(&guards).map(|(&index, guard)| (index, guard.view())),
    );
    let disabled = guards.iter().filter(|guard| !guard.is_enabled());
    let mut keys = game
        .map(|game| game.game_keys(context, place, shape.indices.iter().copied()))
        .unwrap_or_default();
    keys.disabled_components
        .extend(disabled.map(|guard| guard.view().type_info().name().to_owned()));
    let header = context.header(place, keys, kept.as_deref());
    if kept.is_none() && writer.live(&header, &live, context).is_some() {
        return Ok(());
    }
    let mut stored = Vec::new();
    for (index, component) in live {
        let value = context.stored_value(header.id, component)?;
        stored.push(context.with_kept_fields(header.id, index, value, true, kept.as_deref()));
    }
    context.add_kept_components(header.id, &mut stored, kept.as_deref());
    let refusal =
        |why| Diagnostic::new(Code::Refused, format!("cannot save entity {entity:?}: {why}"));
    Ok(writer.stored(&header, &stored).map_err(refusal)?)
}
