//! What a Bevy game does with its world: hooks and observers, required and immutable components, and relationships.

mod observers;
mod relationships;
mod required;

use bevy_ecs::prelude::*;
use muster::{
    Bevy, ComponentFactory, Format, Library, Prefab, SceneLoader, SceneSaver, prelude::*,
};

#[derive(Component, Clone, Default, Debug, PartialEq)]
struct Health(u32);

#[derive(Component, Clone, Default)]
struct Follower {
    leader: Option<Entity>,
}

#[derive(Component, Clone, Default)]
struct Tag;

#[derive(Component, Clone, Default)]
#[require(Speed(5))]
struct Runner;

#[derive(Component, Clone, Default, Debug, PartialEq)]
struct Speed(u32);

#[derive(Component, Clone, Default)]
#[require(Charge)]
struct Caster;

/// It is not registered.
#[derive(Component, Default)]
struct Charge(u32);

#[derive(Component, Clone, Default, Debug, PartialEq)]
#[component(immutable)]
struct Team {
    id: u8,
    size: f32,
}

impl Team {
    fn switch(&mut self) {
        self.id += 1;
    }
}

#[derive(Resource, Clone, Default)]
#[component(immutable)]
struct Rules {
    judge: Option<Entity>,
}

#[derive(Component, Clone, Debug, PartialEq)]
#[relationship(relationship_target = Inventory)]
struct ItemOf(Entity);

#[derive(Component, Clone, Default)]
#[relationship_target(relationship = ItemOf, linked_spawn)]
struct Inventory(Vec<Entity>);

#[derive(Component, Clone, Debug, PartialEq)]
#[relationship(relationship_target = LikedBy)]
struct Likes(Entity);

/// It is not registered.
#[derive(Component)]
#[relationship_target(relationship = Likes)]
struct LikedBy(Vec<Entity>);

reflect_type!(Health, {
    reflect_field!(0, replicated);
});
reflect_type!(Follower, {
    reflect_field!(leader, replicated);
});
reflect_type!(Tag);
reflect_type!(Runner);
reflect_type!(Speed, {
    reflect_field!(0);
});
reflect_type!(Caster);
reflect_type!(Team, {
    reflect_field!(id, max = 9, replicated);
    reflect_field!(size);
    reflect_method!(fn switch(&mut self));
});
reflect_type!(Rules, resource, {
    reflect_field!(judge, replicated);
});
reflect_type!(ItemOf, no_default, {
    reflect_field!(0, replicated);
});
// Bevy has the field be private, so this is what `muster-audit --add` writes.
reflect_type!(Inventory, {
    reflect_property!(
        sources,
        get = |all: &Inventory| muster::bevy_ecs::relationship::RelationshipTarget::collection(all)
            .to_owned(),
        set = |all: &mut Inventory, new| {
            *muster::bevy_ecs::relationship::RelationshipTarget::collection_mut_risky(all) = new
        },
        replicated
    );
    ..
});
reflect_type!(Likes, no_default, {
    reflect_field!(0, replicated);
});
register_components! {
    struct Parts { all: [Health, Follower, Tag, Runner, Speed, Caster, Team, Rules, ItemOf, Inventory, Likes] }
}

fn factory() -> ComponentFactory<Bevy> {
    Parts::factory()
}

fn library(text: &str) -> Library {
    Library::from_texts([("A.ron", text)], Parts::registry().schema())
}

fn prefab(text: &str) -> Prefab<Bevy> {
    Prefab::new(&factory(), library(text).get("A").unwrap()).unwrap()
}

#[track_caller]
fn save(saver: SceneSaver<'_, Bevy>, world: &World) -> String {
    let saved = saver.save(world, Format::Ron).unwrap();
    crate::support::says(&saved.warnings, &[]);
    String::from_utf8(saved.bytes).unwrap()
}

#[track_caller]
fn load(world: &mut World, library: &Library, text: &str) -> Vec<Entity> {
    SceneLoader::new(&factory())
        .archetypes(library)
        .load(world, text.as_bytes(), Format::Ron)
        .unwrap()
        .entities
}

/// A server and its client, each with a world.
#[cfg(feature = "net")]
struct Link {
    server: muster::net::Server<Bevy>,
    client: muster::net::Client<Bevy>,
    connection: muster::net::Connection,
}

#[cfg(feature = "net")]
impl Link {
    fn new(library: Option<&Library>) -> Self {
        let protocol = muster::net::Protocol::new(&factory(), library).unwrap();
        let (server, client) =
            (muster::net::Server::new(&protocol), muster::net::Client::new(&protocol));
        Self { connection: server.accept(&client.hello()).unwrap(), server, client }
    }

    fn tick(&mut self, world: &World, copy: &mut World, shown: impl Fn(Entity) -> bool) {
        self.server.update(world).unwrap();
        for packet in self.server.packets_showing(&mut self.connection, shown) {
            self.client.receive(copy, &packet).unwrap();
        }
        self.connection.acknowledge(&self.client.acknowledgement()).unwrap();
    }

    fn twin(&self, entity: Entity) -> Entity {
        self.client.entity(self.server.net_id(entity).unwrap()).unwrap()
    }
}
