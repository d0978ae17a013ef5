use crate::{Health, Projectile};
use muster::prelude::*;

// `points` was once called `hp`.
reflect_type!(Health, {
    reflect_field!(points, range = 0..=500, replicated, alias = "hp");
});
// Version 1 had `speed`, in centimetres a second.
reflect_type!(Projectile, version = 2, {
    reflect_field!(metres_per_second, "Speed", min = 0.0);
    reflect_migration!(from = 1, scale("speed", 0.01), rename("speed", "metres_per_second"));
});

register_components! {
    pub struct Components: engine::EngineComponents {
        combat: [Health, Projectile],
    }
}
