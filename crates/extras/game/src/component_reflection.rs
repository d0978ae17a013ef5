use crate::components::*;
use muster::prelude::*;
use muster_bevy_extras::{Names, Sprites, Timers};

reflect_type!(Player, {
    /// In pixels a second.
    reflect_field!(speed, range = 0.0..=1000.0);
});
reflect_type!(Health, rule(current <= max), {
    reflect_field!(current);
    reflect_field!(max, min = 0.0);
});
reflect_type!(Patrol, {
    reflect_field!(velocity);
    /// It turns round each time that this finishes.
    reflect_field!(turn);
});
reflect_type!(Hurts, { reflect_field!(per_second, min = 0.0); });
reflect_type!(Gem, {
    reflect_field!(worth, max = 10);
    /// What flies off when it is picked up.
    reflect_field!(sparks, archetype);
});
reflect_type!(Solid);
reflect_type!(Velocity, { reflect_field!(linear); });
reflect_type!(Lifetime, { reflect_field!(timer); });
reflect_type!(Score, resource, { reflect_field!(points); });

register_components! {
    pub struct Components: Names, Sprites, Timers {
        game: [Player, Health, Patrol, Hurts, Gem, Solid, Velocity, Lifetime, Score],
    }
    unreflected = deny;
}
