//! Components for `muster-audit --add` to write the blocks of.

use bevy::prelude::*;

#[derive(Component, Clone, Default)]
pub struct Banner {
    pub frames: Vec<Handle<Image>>,
    pub tint: Color,
    pub timer: Timer,
    pub pose: Transform,
    pub spin: Quat,
    pub way: Option<Dir2>,
    pub seen: bevy::ecs::entity::EntityHashSet,
    pub counts: bevy::platform::collections::HashMap<String, u32>,
}

#[derive(Component, Clone)]
#[relationship(relationship_target = Bag)]
pub struct InBag(pub Entity);

#[derive(Component, Clone, Default)]
#[relationship_target(relationship = InBag)]
pub struct Bag(Vec<Entity>);

#[derive(Component)]
#[require(muster::Derived)]
#[expect(dead_code)]
pub struct Bar;
