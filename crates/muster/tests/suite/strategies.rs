//! Random values of the fixture's types, with the awkward ones made likely.

use crate::fixture::*;
use muster::glam::*;
use proptest::{
    collection::{btree_map, hash_set, vec, vec_deque},
    option,
    prelude::*,
    test_runner::RngSeed,
};
use std::time::Duration;

pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn single() -> BoxedStrategy<f32> {
    let special = [
        0.0,
        -0.0,
        f32::NAN,
        -f32::NAN,
        f32::from_bits(0x7fc0_0001),
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::MAX,
        1e-45,
        7.038531e-26,
        16_777_216.0,
    ];
    prop_oneof![
        any::<u32>().prop_map(f32::from_bits),
        prop::sample::select(special.to_vec()),
        -10.0..10_f32
    ]
    .boxed()
}

pub fn double() -> BoxedStrategy<f64> {
    let special = [
        -0.0,
        f64::NAN,
        f64::from_bits(0xfff0_0000_0000_0001),
        f64::INFINITY,
        f64::MAX,
        5e-324,
        1e21,
    ];
    prop_oneof![any::<u64>().prop_map(f64::from_bits), prop::sample::select(special.to_vec())]
        .boxed()
}

pub fn words() -> BoxedStrategy<String> {
    let special = [
        "",
        "None",
        "Some",
        "null",
        "$ron",
        "Append",
        "Edit",
        "a\tree.obj",
        "a\nb.txt",
        "two\r\nlines",
        "C:\\x\\",
        "\"'“”",
        "// no",
        "1,5",
        "\0\u{7f}\u{feff}\u{2028}",
    ];
    prop_oneof![
        vec(any::<char>(), 0..6).prop_map(String::from_iter),
        prop::sample::select(special.to_vec()).prop_map(String::from)
    ]
    .boxed()
}

fn kind() -> BoxedStrategy<Kind> {
    prop::sample::select(vec![Kind::Static, Kind::Dynamic, Kind::None]).boxed()
}

fn shape() -> BoxedStrategy<Shape> {
    let sphere =
        (0.0..9_f32, any::<bool>()).prop_map(|(radius, hollow)| Shape::Sphere { radius, hollow });
    let leaf = prop_oneof![
        Just(Shape::Point),
        sphere,
        (single(), single()).prop_map(|(a, b)| Shape::Capsule(a, b))
    ];
    leaf.prop_recursive(2, 4, 1, |inner| inner.prop_map(|inner| Shape::Scaled(Box::new(inner))))
        .boxed()
}

pub fn everything() -> BoxedStrategy<Everything> {
    let wide = prop_oneof![
        any::<(i64, u64, i128, u128, isize, usize)>(),
        Just((i64::MIN, u64::MAX, i128::MIN, u128::MAX, isize::MIN, usize::MAX))
    ];
    let scalars = (
        any::<(bool, (i8, i16, i32, u8, u16, u32), char, [u8; 3])>(),
        wide,
        single(),
        double(),
        words(),
        words(),
        any::<Duration>(),
    );
    let tree = any::<char>().prop_map(|label| Tree { label, branches: vec![] });
    let tree = tree.prop_recursive(2, 4, 2, |inner| {
        (any::<char>(), vec(inner, 0..3)).prop_map(|(label, branches)| Tree { label, branches })
    });
    let containers = (
        option::of(option::of(kind())),
        vec_deque(option::of(single().prop_map(Metres)), 0..3),
        hash_set(any::<i16>(), 0..4),
        btree_map(any::<(i8, i8)>(), shape(), 0..3),
        btree_map(kind(), single(), 0..3),
        btree_map(words(), option::of(words()), 0..3),
        tree,
    );
    (scalars, containers, vec(single(), 16))
        .prop_map(
            |(
                ((flag, small, letter, array), wide, single, double, text, path, wait),
                (nested, queue, set, grid, by_kind, by_name, tree),
                x,
            )| Everything {
                limited: wide.1.min(u64::MAX - 1),
                path: path.into(),
                maths: (
                    Vec3A::from_slice(&x),
                    Vec4::from_slice(&x[3..]),
                    DVec2::new(double, 1.0),
                    IVec3::splat(small.2),
                    Quat::from_slice(&x[7..]),
                ),
                matrix: Mat4::from_cols_slice(&x),
                affine: Affine3A::from_cols_slice(&x),
                boxed: Box::new(Metres(x[0])),
                unit: Marker,
                flag,
                small,
                wide,
                single,
                double,
                letter,
                text,
                wait,
                nested,
                array,
                queue,
                set,
                grid,
                by_kind,
                by_name,
                tree,
            },
        )
        .boxed()
}

pub fn flat() -> BoxedStrategy<Flat> {
    (vec(single(), 8), any::<(bool, i64, u64)>(), words(), kind())
        .prop_map(|(x, (flag, signed, unsigned), text, kind)| Flat {
            x: x[0],
            at: Vec3::from_slice(&x[1..]),
            turn: Quat::from_slice(&x[4..]),
            flag,
            signed,
            unsigned,
            text,
            kind,
            cache: 0,
        })
        .boxed()
}
