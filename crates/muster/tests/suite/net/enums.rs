//! Components that are enums.

use super::Pair;
use muster::{hecs::Entity, net::Protocol, prelude::*};

#[derive(Debug, Clone, Default, PartialEq)]
enum Mood {
    #[default]
    Calm,
    Angry(u8),
    Hunting {
        prey: Option<Entity>,
    },
}

#[derive(Debug, Clone, PartialEq)]
enum Door {
    Open,
    Locked(String),
}

#[derive(Clone, Default)]
struct Plain;

reflect_type!(Mood, replicated, {
    reflect_variant!(Calm);
    reflect_variant!(Angry, {
        reflect_field!(0);
    });
    reflect_variant!(Hunting, {
        reflect_field!(prey);
    });
});
reflect_type!(Door, no_default, replicated, {
    reflect_variant!(Open);
    reflect_variant!(Locked, {
        reflect_field!(0);
    });
});
reflect_type!(Plain, replicated);
register_components! { struct States { all: [Mood, Door] } }

#[test]
fn a_component_that_is_an_enum_travels_whole() {
    let mut pair = Pair::with(&Protocol::new(&States::factory(), None).unwrap());
    let (prey, hunter) = (pair.world.spawn(()), pair.world.spawn(()));
    let moods =
        |prey| [Mood::Angry(1), Mood::Angry(2), Mood::Hunting { prey: Some(prey) }, Mood::Calm];
    let doors = [Door::Locked("red".into()), Door::Locked("blue".into()), Door::Open, Door::Open];
    for (step, door) in doors.into_iter().enumerate() {
        pair.world.insert(hunter, (moods(prey)[step].clone(), door.clone())).unwrap();
        pair.server.update(&pair.world).unwrap();
        for packet in pair.server.packets(&mut pair.connection) {
            pair.client.receive(&mut pair.copy, &packet).unwrap();
        }
        pair.connection.acknowledge(&pair.client.acknowledgement()).unwrap();
        let twin = |entity| pair.client.entity(pair.server.net_id(entity).unwrap()).unwrap();
        assert_eq!(*pair.copy.get::<&Mood>(twin(hunter)).unwrap(), moods(twin(prey))[step]);
        assert_eq!(*pair.copy.get::<&Door>(twin(hunter)).unwrap(), door);
    }
}

#[test]
fn the_schema_file_says_so() {
    let assets = tempfile::tempdir().unwrap();
    muster::SchemaGuard::new(States::registry().schema(), &assets).update().unwrap();
    let read = muster::read_schema(assets.path().join("schema.ron")).unwrap();
    assert!(read.find("Mood").unwrap().replicated);
}

#[test]
fn a_struct_is_told_to_mark_its_fields() {
    register_components! { struct Wrong { all: [Plain] } }
    assert!(Wrong::try_registry().unwrap_err().to_string().contains("mark a field"));
}
