//! The entities that everyone is measured on.

pub const COUNT: usize = 10_000;

/// What the `set` rows write: a component, its field, and a path in `Transform3D`.
pub const COMPONENT: &str = "RigidBody";
pub const FIELD: &str = "restitution";
pub const PATH: &str = "position.x";

/// One entity, in nobody's types.
#[derive(Debug, Clone, PartialEq)]
pub struct Thing {
    pub vectors: [[f32; 3]; 4],
    pub numbers: [f32; 5],
    pub kind: usize,
    pub flags: [bool; 2],
    pub texts: [String; 3],
}

/// The same numbers from 0 to 1 on every run.
pub fn fractions() -> impl FnMut() -> f32 {
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    move || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 40) as f32 / (1 << 24) as f32
    }
}

pub fn things(count: usize) -> Vec<Thing> {
    let mut next = fractions();
    let thing = |index: usize| Thing {
        vectors: [
            [0; 3].map(|_| next() * 2000.0 - 1000.0),
            [0.0, (index % 360) as f32, 0.0],
            [1.0 + (index % 4) as f32 / 4.0; 3],
            [0; 3].map(|_| (next() * 40.0).round() / 4.0),
        ],
        numbers: [1 + index % 50, index % 10, index % 4, index % 100, 100 + index % 3]
            .into_iter()
            .zip([1.0, 10.0, 4.0, 1.0, 1.0])
            .map(|(whole, parts)| whole as f32 / parts)
            .collect::<Vec<_>>()
            .try_into()
            .expect("five numbers"),
        kind: index % 3,
        flags: [index.is_multiple_of(7), index.is_multiple_of(2)],
        texts: [
            format!("entity_{index}"),
            format!("meshes/rock_{}.glb", index % 40),
            format!("materials/stone_{}.mat", index % 12),
        ],
    };
    (0..count).map(thing).collect()
}

/// The value that a `set` row writes to an entity in a round.
pub fn number(round: usize, index: usize) -> f32 {
    ((round + index) % 64) as f32 / 64.0
}

/// Asserts that a world holds these things, in any order.
pub fn verify(mut found: Vec<Thing>, expected: &[Thing]) {
    found.sort_by(|a, b| (a.texts[0].len(), &a.texts[0]).cmp(&(b.texts[0].len(), &b.texts[0])));
    assert!(found == expected, "the world does not hold the workload");
}

/// The five components, with a contender's own attributes and `Vec3`, and the ways to and from a [`Thing`].
macro_rules! components {
    ([$(#[$component:meta])*] [$(#[$kind:meta])*]) => {
        #[derive(Clone, Copy, Default, PartialEq)] $(#[$kind])*
        pub enum BodyKind { Static, #[default] Dynamic, Kinematic }
        #[derive(Clone, Default, PartialEq)] $(#[$component])*
        pub struct Transform3D { pub position: Vec3, pub rotation: Vec3, pub scale: Vec3 }
        #[derive(Clone, Default, PartialEq)] $(#[$component])*
        pub struct RigidBody { pub kind: BodyKind, pub mass: f32, pub friction: f32, pub restitution: f32, pub velocity: Vec3, pub is_trigger: bool }
        #[derive(Clone, Default, PartialEq)] $(#[$component])*
        pub struct Health { pub current: f32, pub max: f32 }
        #[derive(Clone, Default, PartialEq)] $(#[$component])*
        pub struct Name { pub value: String }
        #[derive(Clone, Default, PartialEq)] $(#[$component])*
        pub struct MeshRenderer3D { pub mesh: String, pub material: String, pub cast_shadows: bool }

        pub type Refs<'a> = (&'a Transform3D, &'a RigidBody, &'a Health, &'a Name, &'a MeshRenderer3D);

        pub fn bundle(thing: &$crate::workload::Thing) -> (Transform3D, RigidBody, Health, Name, MeshRenderer3D) {
            let [position, rotation, scale, velocity] = thing.vectors.map(|[x, y, z]| Vec3 { x, y, z });
            let ([mass, friction, restitution, current, max], [is_trigger, cast_shadows]) = (thing.numbers, thing.flags);
            let [value, mesh, material] = thing.texts.clone();
            let kind = [BodyKind::Static, BodyKind::Dynamic, BodyKind::Kinematic][thing.kind];
            (
                Transform3D { position, rotation, scale },
                RigidBody { kind, mass, friction, restitution, velocity, is_trigger },
                Health { current, max },
                Name { value },
                MeshRenderer3D { mesh, material, cast_shadows },
            )
        }

        pub fn thing((place, body, health, name, mesh): Refs<'_>) -> $crate::workload::Thing {
            $crate::workload::Thing {
                vectors: [place.position, place.rotation, place.scale, body.velocity].map(|v| [v.x, v.y, v.z]),
                numbers: [body.mass, body.friction, body.restitution, health.current, health.max],
                kind: body.kind as usize,
                flags: [body.is_trigger, mesh.cast_shadows],
                texts: [name.value.clone(), mesh.mesh.clone(), mesh.material.clone()],
            }
        }
    };
}
pub(crate) use components;

/// A timer that writes one number into each of `$values`. `$erase` hides a value's type before the
/// clock starts, `$set` writes, and `$get` reads back.
macro_rules! setter {
    ($values:expr, $erase:expr, |$erased:ident, $x:ident| $set:expr, |$value:ident| $get:expr) => {{
        let (mut values, mut round): (Vec<_>, _) = ($values.collect(), 0);
        $crate::rounds::timer(move || {
            round += 1;
            let mut erased: Vec<_> = values.iter_mut().map($erase).collect();
            let all = std::hint::black_box(&mut erased).iter_mut().enumerate();
            let (seconds, ()) = $crate::rounds::timed(|| {
                for (index, $erased) in all {
                    let $x = $crate::workload::number(round, index);
                    $set;
                }
            });
            for (index, $value) in values.iter().enumerate() {
                assert_eq!($get, $crate::workload::number(round, index));
            }
            seconds
        })
    }};
}
pub(crate) use setter;
