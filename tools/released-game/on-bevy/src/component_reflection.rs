use crate::Health;
use muster::prelude::*;

reflect_type!(Health, {
    reflect_field!(points, range = 0..=500);
});

register_components! {
    pub struct Components {
        combat: [Health],
    }
}
