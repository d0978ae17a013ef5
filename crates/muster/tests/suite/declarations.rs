//! What the macros declare, and what the registry makes of it.

use crate::fixture::*;
use muster::{ComponentList, ErrorKind, FieldType, TypeInfo, Value};
use std::any::TypeId;

fn names<'a>(types: impl IntoIterator<Item = &'a &'static TypeInfo>) -> Vec<&'static str> {
    types.into_iter().map(|info| info.name()).collect()
}

#[test]
fn a_type_knows_its_layout_and_its_fields() {
    let body = Components::registry().by_name("Body").unwrap();
    assert_eq!(
        (body.id(), body.size(), body.alignment()),
        (TypeId::of::<Body>(), size_of::<Body>(), align_of::<Body>())
    );
    assert_eq!((body.version(), body.category(), body.is_component()), (1, Some("Physics"), true));
    let fields: Vec<_> = body.fields().iter().map(|field| field.name()).collect();
    assert_eq!(fields, ["position", "mass", "material", "speed", "layer", "shape", "type"]);
    let mass = body.field("mass").unwrap();
    assert_eq!(
        (mass.offset(), mass.size(), mass.field_type()),
        (Some(std::mem::offset_of!(Body, mass)), 4, &FieldType::F32)
    );
    let radius = &TypeInfo::of::<Shape, _>().variant("Sphere").unwrap().fields()[0];
    assert_eq!((radius.name(), radius.offset()), ("radius", None));
}

#[test]
fn attributes_arrive() {
    let field = |name| TypeInfo::of::<Body, _>().field(name).unwrap();
    assert_eq!(field("mass").range().unwrap().to_string(), "0.0 to 10000.0");
    assert_eq!(field("weight").name(), "mass");
    assert!(
        field("mass").flags().replicated
            && field("mass").flags().serialized
            && !field("material").flags().replicated
    );
    assert!(field("speed").flags().read_only && !field("speed").flags().serialized);
    assert!(field("material").flags().asset_path && field("layer").flags().archetype_only);
    assert_eq!(
        (field("material").tooltip(), field("material").category()),
        (Some("Surface response"), Some("Surface"))
    );
    assert_eq!(TypeInfo::of::<Everything, _>().field("by_kind").unwrap().display_name(), "By Kind");
    assert_eq!(field("type").enum_names(), ["Static", "Dynamic", "None"]);
    let condition = field("mass").visible_when().unwrap();
    assert_eq!(condition.field, "type");
    assert!(
        condition.holds_for(&Value::variant("Dynamic"))
            && !condition.holds_for(&Value::variant("Static"))
    );
}

#[test]
fn field_types_are_deduced_and_their_names_parse_back() {
    let fields =
        TypeInfo::of::<Everything, _>().fields().iter().chain(TypeInfo::of::<Links, _>().fields());
    let types: Vec<_> = fields.map(|field| field.field_type()).collect();
    let spelt: Vec<_> = types.iter().map(ToString::to_string).collect();
    assert_eq!(
        spelt.join(" | "),
        "bool | (i8, i16, i32, u8, u16, u32) | (i64, u64, i128, u128, isize, usize) | u64 | f32 | f64 | char | String | \
         PathBuf | Duration | (Vec3, Vec4, DVec2, IVec3, Quat) | Mat4 | Affine3 | Option<Option<Kind>> | Metres | [u8; 3] | \
         List<Option<Metres>> | Set<i16> | Map<(i8, i8), Shape> | Map<Kind, f32> | Map<String, Option<String>> | Marker | Tree | \
         Option<Entity> | List<Entity> | Map<Entity, f32>"
    );
    for (ty, text) in types.iter().zip(&spelt) {
        assert_eq!(&&text.parse::<FieldType>().unwrap(), ty);
    }
    assert_eq!("List<".parse::<FieldType>().unwrap_err().kind(), ErrorKind::Syntax);
}

#[test]
fn the_registry_finds_by_name_alias_and_id_and_keeps_the_order() {
    let registry = Components::registry();
    assert_eq!(
        names(registry.components()),
        ["Body", "Bag", "Marker", "Flat", "Everything", "Links"]
    );
    assert_eq!(registry.by_name("RigidBody"), registry.by_id(TypeId::of::<Body>()));
    assert_eq!(registry.group_of(registry.by_name("Bag").unwrap()), Some("gameplay/inventory"));
    assert!(!registry.by_name("Item").unwrap().is_component(), "a field's type registers itself");
    assert_eq!(
        registry.by_name("Metres").unwrap().id(),
        TypeId::of::<Metres>(),
        "not the Box that holds it"
    );
    assert!(registry.by_id(TypeId::of::<Vec<Item>>()).is_some());
    assert_eq!(registry.by_name("Nothing"), None);
}

#[test]
fn every_thread_gets_the_same_registry() {
    let threads: Vec<_> = (0..8).map(|_| std::thread::spawn(Components::registry)).collect();
    for thread in threads {
        assert!(std::ptr::eq(thread.join().unwrap(), Components::registry()));
    }
}

/// Written as a stranger would: no prelude, and the standard names shadowed.
#[allow(dead_code)]
mod unusual {
    use std::marker::PhantomData;

    struct Option;
    struct Box;
    struct Some;
    type Result = ();

    pub mod inner {
        #[derive(Clone, Default)]
        pub struct Nested {
            pub index: u8,
            #[cfg(any())]
            pub absent: u8,
            hidden: u8,
        }
    }

    #[derive(Clone, Default)]
    pub struct Timer<T> {
        pub left: T,
    }

    pub struct Mesh;

    pub struct Handle<T>(pub u32, PhantomData<T>);

    impl<T> Clone for Handle<T> {
        fn clone(&self) -> Self {
            Self(self.0, PhantomData)
        }
    }

    #[derive(Clone, Default)]
    pub struct Uses {
        pub mesh: std::option::Option<Handle<Mesh>>,
        pub window: std::ops::Range<u32>,
        pub orders: Vec<std::io::ErrorKind>,
    }

    muster::reflect_type!(inner::Nested, {
        /// Doc comments are let through.
        muster::reflect_field!(index);
        #[cfg(any())]
        reflect_field!(absent);
        ..
    });
    muster::reflect_type!(Fuse as Timer<f32>, {
        reflect_field!(left);
    });
    muster::reflect_type!(Countdown as Timer<u64>, {
        reflect_field!(left);
    });
    muster::reflect_type!(MeshHandle as Handle<Mesh>, value, {
        reflect_field!(0);
        reflect_field!(1, skip);
    });
    muster::reflect_type!(Window as std::ops::Range<u32>, value, {
        reflect_field!(start);
        reflect_field!(end);
    });
    muster::reflect_type!(IoKind as std::io::ErrorKind, value, {
        reflect_variant!(NotFound);
        ..
    });
    muster::reflect_type!(Uses, {
        reflect_field!(mesh);
        reflect_field!(window);
        reflect_field!(orders);
    });

    muster::register_components! {
        pub struct Extra: crate::fixture::Components, crate::fixture::Components {
            timers: [Timer<f32>, #[cfg(all())] Timer<u64>, #[cfg(any())] DoesNotExist],
            #[cfg(any())]
            off: [NorThis],
            #[cfg(all())]
            r#mod: { deep: { deeper: [inner::Nested, Uses] } },
        }
    }
}

#[test]
fn paths_generics_foreign_types_cfg_and_included_lists() {
    let registry = unusual::Extra::registry();
    assert_eq!(
        names(&registry.components()[5..]),
        ["Links", "Fuse", "Countdown", "Nested", "Uses"]
    );
    assert_eq!(registry.group_of(registry.by_name("Uses").unwrap()), Some("mod/deep/deeper"));
    assert_eq!(registry.by_name("Countdown").unwrap().fields()[0].field_type(), &FieldType::U64);
    assert_eq!(registry.schema().removed(), ["Stamina"]);

    let mut uses = registry.create("Uses").unwrap();
    uses.view_mut().set("window.end", 7).unwrap();
    uses.view_mut().set_value("mesh", &Value::Tuple(vec![3.into()])).unwrap();
    uses.view_mut()
        .set("orders", vec![std::io::ErrorKind::NotFound, std::io::ErrorKind::Other])
        .unwrap();
    assert_eq!(
        uses.view().to_value().to_string(),
        "(mesh: Some((3)), window: (start: 0, end: 7), orders: [NotFound, <unreflected>])"
    );

    let mut world = muster::hecs::World::new();
    let entity = world.spawn(());
    unusual::Extra::factory::<muster::Hecs>().add(&mut world, entity, "Countdown").unwrap();
    assert!(world.satisfies::<&unusual::Timer<u64>>(entity));
}

mod clashing {
    use muster::prelude::*;

    #[derive(Clone, Default)]
    pub struct Body {
        pub a: u8,
        pub b: u8,
    }

    reflect_type!(Body, {
        reflect_field!(a, alias = "b");
        reflect_field!(b);
    });
    register_components! { pub struct Clash: crate::fixture::Components { all: [Body] } }
}

#[test]
fn contradictions_are_all_named() {
    let error = clashing::Clash::try_registry().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BadRegistration);
    for expected in [
        "two types are called `Body`",
        "suite::fixture",
        "suite::declarations::clashing",
        "name or alias `b`",
    ] {
        assert!(error.message().contains(expected), "{expected} is not in {error}");
    }
}
