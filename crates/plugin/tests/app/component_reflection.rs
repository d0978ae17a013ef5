use crate::game::Picture;
use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use muster::prelude::*;

/// Bevy's own reflection knows it too.
#[derive(Component, bevy_reflect::Reflect, Clone, Default, Debug, PartialEq)]
#[reflect(Component)]
pub struct Health {
    pub current: u32,
    pub max: u32,
}

#[derive(Component, Clone, Default)]
pub struct Follower {
    pub leader: Option<Entity>,
}

#[derive(Component, Clone, Default)]
#[require(Drawn)]
pub struct Look {
    pub picture: Handle<Picture>,
    pub frames: Vec<Option<Handle<Picture>>>,
}

/// What an engine keeps for each `Look`.
#[derive(Component, Default)]
pub struct Drawn;

/// It is not registered.
#[derive(Component)]
#[require(Health)]
pub struct Mortal;

#[derive(Resource, Clone, Default, Debug, PartialEq)]
pub struct Score(pub u32);

#[derive(Clone, Default)]
pub struct Item {
    pub icon: Handle<Picture>,
}

reflect_type!(Health, {
    reflect_field!(current, replicated);
    reflect_field!(max, max = 1000);
});
reflect_type!(Follower, {
    reflect_field!(leader, replicated);
});
reflect_type!(Look, ignoring(Drawn), {
    reflect_field!(picture, replicated);
    reflect_field!(frames);
});
reflect_type!(Score, resource, {
    reflect_field!(0, replicated);
});
reflect_type!(Item, record, {
    reflect_field!(icon);
});

register_components! {
    pub struct Components {
        all: [Health, Follower, Look, Score, Item],
    }
}
