//! Every component's block, and the list of them.

use muster::prelude::*;

// --- Parts ---
reflect_type!(Dir2 as bevy::math::Dir2, value, serde);

reflect_type!(crate::parts::Banner, {
    reflect_field!(frames);
    reflect_field!(tint);
    reflect_field!(timer);
    reflect_field!(pose);
    reflect_field!(spin);
    reflect_field!(way);
    reflect_field!(seen);
    reflect_field!(counts);
});

reflect_type!(crate::parts::InBag, no_default, {
    reflect_field!(0);
});

reflect_type!(crate::parts::Bag, {
    reflect_property!(
        sources,
        get = |all: &crate::parts::Bag| muster::bevy_ecs::relationship::RelationshipTarget::collection(all).to_owned(),
        set = |all: &mut crate::parts::Bag, new| *muster::bevy_ecs::relationship::RelationshipTarget::collection_mut_risky(all) = new
    );
    ..
});

register_components! {
    pub struct Components {
        parts: [
            crate::parts::Banner,
            crate::parts::InBag,
            crate::parts::Bag,
        ],
    }
}
