//! Entities that are known by a name, such as `"boss"`.

use muster_core::{Adapter, Annex, Error, ErrorKind};
use muster_model::is_entity_name;

/// The entity that has this name, from a scene's `id: "boss"` or from [`set_name`]. If several have it, as when
/// one scene is loaded twice, it is the one in the world's first slot.
///
/// This looks through the whole world, so keep the result.
pub fn find_named<A: Adapter>(world: &A::World, name: &str) -> Option<A::Entity> {
    named::<A>(world, |other| other == name).into_iter().next().map(|(_, entity)| entity)
}

/// The name of an entity, if it has one.
pub fn name_of<A: Adapter>(world: &A::World, entity: A::Entity) -> Option<String> {
    Annex::read::<A, _>(world, entity, |annex| annex.name().map(String::from))?
}

/// Gives an entity a name, or with `None` takes that away. Every save writes the name as the entity's id. It fails
/// if another entity has the name, or if that is empty or a number.
pub fn set_name<A: Adapter>(
    world: &mut A::World,
    entity: A::Entity,
    name: Option<&str>,
) -> Result<(), Error> {
    if !A::contains(world, entity) {
        return Err(Error::new(ErrorKind::NoSuchEntity, format!("entity {entity:?} is not alive")));
    }
    if let Some(name) = name.filter(|name| name_of::<A>(world, entity).as_deref() != Some(name)) {
        if !is_entity_name(name) {
            return Err(Error::new(
                ErrorKind::Refused,
                format!("{name:?} cannot be a name, as it is empty or a number"),
            ));
        }
        if let Some(other) = find_named::<A>(world, name) {
            return Err(Error::new(
                ErrorKind::AlreadyPresent,
                format!("entity {other:?} is called {name:?} already"),
            ));
        }
    }
    Annex::change::<A>(world, entity, |annex| annex.set_name(name.map(String::from)));
    Ok(())
}

/// The entities whose names are `wanted`, by their slots. One that waits in a pool is not part of the game.
pub(crate) fn named<A: Adapter>(
    world: &A::World,
    wanted: impl Fn(&str) -> bool,
) -> Vec<(String, A::Entity)> {
    let (tables, mut found) = (A::tables(world), Vec::new());
    for (table, annexes) in tables.iter().zip(Annex::columns::<A>(world, &tables)) {
        let Some(annexes) = annexes else { continue };
        for (row, &entity) in table.entities.iter().enumerate() {
            let name =
                annexes.any(row).downcast_ref().and_then(Annex::name).filter(|name| wanted(name));
            found.extend(name.map(|name| (name.to_owned(), entity)));
        }
    }
    found.retain(|(_, entity)| !Annex::is_pooled::<A>(world, *entity));
    found.sort_unstable_by_key(|(_, entity)| A::id(*entity));
    found
}
