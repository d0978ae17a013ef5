//! The components of both workloads. The flat ones stand beside the reference engine's.

use crate::game::{
    on_bevy,
    on_hecs::{Brain as Mind, Owner as Master, Task as Duty},
    workload::{Bag, Colour, Item, Look, Position, Stats},
};
use crate::limit::{BodyKind, Health, MeshRenderer3D, Name, RigidBody, Transform3D};
use muster::prelude::*;

reflect_type!(Transform3D, {
    reflect_field!(position, shown_as(Position), replicated);
    reflect_field!(rotation, shown_as(Rotation), replicated);
    reflect_field!(scale, shown_as(Scale), replicated);
});
reflect_type!(BodyKind, value, {
    reflect_variant!(Static);
    reflect_variant!(Dynamic);
    reflect_variant!(Kinematic);
});
reflect_type!(RigidBody, {
    reflect_field!(kind, replicated);
    reflect_field!(mass, range = 0.0..=1e4, replicated);
    reflect_field!(friction, range = 0.0..=1.0, replicated);
    reflect_field!(restitution, range = 0.0..=1.0, replicated);
    reflect_field!(velocity, replicated);
    reflect_field!(is_trigger, replicated);
});
reflect_type!(Health, {
    reflect_field!(current, min = 0.0, replicated);
    reflect_field!(max, min = 0.0, replicated);
});
reflect_type!(Name, {
    reflect_field!(value, replicated);
});
reflect_type!(MeshRenderer3D, {
    reflect_field!(mesh, asset_path, replicated);
    reflect_field!(material, asset_path, replicated);
    reflect_field!(cast_shadows, replicated);
});

register_components! {
    pub struct Workload: muster_components::Components {
        workload: [Transform3D, RigidBody, Health, Name, MeshRenderer3D],
    }
    left_out = [flecs::Vec3];
}

reflect_type!(Colour, value, {
    reflect_field!(r, range = 0.0..=1.0);
    reflect_field!(g, range = 0.0..=1.0);
    reflect_field!(b, range = 0.0..=1.0);
    reflect_field!(a, range = 0.0..=1.0);
});

reflect_type!(Item, value, {
    reflect_field!(id);
    reflect_field!(count, range = 1..=99);
    reflect_field!(wear, range = 0.0..=1.0);
});

reflect_type!(Position, {
    reflect_field!(at, replicated);
});

reflect_type!(Look, {
    reflect_field!(mesh, asset_path, replicated);
    reflect_field!(tint, replicated);
    reflect_field!(glow, min = 0.0, replicated);
});

reflect_type!(Bag, {
    reflect_field!(items, replicated);
});

reflect_type!(Stats, {
    reflect_field!(values, min = 0.0, replicated);
});

register_components! {
    pub struct GameOnAnyEcs {
        game: [Position, Look, Bag, Stats],
    }
}

reflect_type!(on_bevy::Task, value, {
    reflect_variant!(Idle);
    reflect_variant!(Patrol, {
        reflect_field!(route);
    });
    reflect_variant!(Chase, {
        reflect_field!(target);
    });
});

reflect_type!(on_bevy::Brain, {
    reflect_field!(task, replicated);
});

reflect_type!(on_bevy::Owner, {
    reflect_field!(entity, replicated);
});

register_components! {
    pub struct GameOnBevy: GameOnAnyEcs {
        game: [on_bevy::Brain, on_bevy::Owner],
    }
}

// The same three with hecs's entities. No two types of a file may have one name.
reflect_type!(Duty, value, {
    reflect_variant!(Idle);
    reflect_variant!(Patrol, {
        reflect_field!(route);
    });
    reflect_variant!(Chase, {
        reflect_field!(target);
    });
});

reflect_type!(Mind, {
    reflect_field!(task, replicated);
});

reflect_type!(Master, {
    reflect_field!(entity, replicated);
});

register_components! {
    pub struct GameOnHecs: GameOnAnyEcs {
        game: [Mind, Master],
    }
}
