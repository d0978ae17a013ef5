//! The `game_*` rows. Each is measured on the Bevy adapter, and again on hecs.

pub mod on_bevy;
pub mod on_hecs;
pub mod ours;
pub mod workload;

use crate::{
    rounds::{Timer, timed, timer},
    workload::COUNT,
};
use muster::{Adapter, Bevy, ComponentFactory, Hecs};
use workload::{Actor, Position, model, verify};

/// An ECS that holds the game.
pub trait Game: Adapter<World: Default> {
    /// What the two components are called that hold its entities.
    const BRAIN: &str;
    const OWNER: &str;

    fn factory() -> ComponentFactory<Self>;
    fn world(actors: &[Actor]) -> (Self::World, Vec<Self::Entity>);
    /// With `is_own`, each reference must be to the entity that has it.
    fn contents(world: &Self::World, is_own: bool) -> Vec<Actor>;
    fn position(world: &mut Self::World, entity: Self::Entity) -> &mut Position;
    /// A row in hand-written code.
    fn limit<'a>(row: &'static str, actors: &'a [Actor]) -> Option<Timer<'a>>;

    /// Moves every tenth entity, of all shapes alike.
    fn step(world: &mut Self::World, entities: &[Self::Entity]) {
        let moved = entities.chunks(10).enumerate().map(|(index, ten)| ten[index % 10]);
        moved.for_each(|entity| Self::position(world, entity).step());
    }
}

/// Muster, Bevy, flecs and the limit. flecs_ecs cannot reflect these types without unsafe code.
pub fn timers<'a>(row: &'static str, actors: &'a [Actor]) -> [Option<Timer<'a>>; 4] {
    match row.strip_suffix("_hecs") {
        Some(row) => on::<Hecs>(row, actors),
        None => on::<Bevy>(row, actors),
    }
}

fn on<'a, G: Game>(row: &'static str, actors: &'a [Actor]) -> [Option<Timer<'a>>; 4] {
    let [ours, limit] = match row.split_once('_') {
        Some(("level", format)) => ours::instances::<G>(format, actors, |saver| saver.as_level()),
        Some(("saved", format)) => ours::instances::<G>(format, actors, |saver| saver.as_game()),
        Some(("edited", format)) => ours::edited::<G>(format, actors),
        _ => {
            return [
                ours::row::<G>(row, actors),
                on_bevy::peer(row, actors),
                None,
                G::limit(row, actors),
            ];
        }
    };
    [ours, None, None, limit]
}

fn round_trip<'a, G: Game>(
    what: &'a str,
    actors: &'a [Actor],
    save: impl Fn() -> Vec<u8> + 'a,
    load: impl Fn(&[u8]) -> G::World + 'a,
) -> Option<Timer<'a>> {
    crate::limit::round_trip(what, save, load, |world| verify(G::contents(world, false), actors))
}

/// `prepare` runs off the clock, and gives what spawns all the copies of the model.
fn spawner<'a, G: Game, S: FnMut(&mut G::World, &Actor)>(
    prepare: impl Fn(&mut G::World) -> S + 'a,
) -> Option<Timer<'a>> {
    timer(move || {
        let (mut world, model) = (G::World::default(), model());
        let mut spawn = prepare(&mut world);
        let (seconds, ()) = timed(|| spawn(&mut world, &model));
        assert!(G::contents(&world, true) == vec![model; COUNT]);
        seconds
    })
}
