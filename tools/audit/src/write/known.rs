//! What Muster and the standard library give a type, by its name.

use crate::source::{Source, TypeId, resolve::Ty};

const NUMBERS: [&str; 14] = [
    "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize", "f32",
    "f64",
];
/// Beside the numbers, the types with no parts that have a `Default`.
const PLAIN: [&str; 6] = ["bool", "char", "String", "PathBuf", "Duration", "PhantomData"];
const WITHOUT_DEFAULT: [&str; 8] = [
    "SystemTime",
    "NonZero",
    "IpAddr",
    "Ipv4Addr",
    "Ipv6Addr",
    "SocketAddr",
    "SocketAddrV4",
    "SocketAddrV6",
];
const COLLECTIONS: [&str; 5] = ["Option", "Vec", "VecDeque", "BTreeSet", "HashSet"];
const MAPS: [&str; 2] = ["BTreeMap", "HashMap"];
const POINTERS: [&str; 3] = ["Box", "Arc", "Cow"];
const WRAPPERS: [&str; 5] = ["Range", "RangeInclusive", "Wrapping", "Saturating", "Reverse"];
/// The crates that Muster has a feature for, and their types.
const FEATURES: [(&str, &[&str]); 7] = [
    ("uuid", &["Uuid"]),
    ("smol_str", &["SmolStr"]),
    ("smallvec", &["SmallVec"]),
    ("arrayvec", &["ArrayVec", "ArrayString"]),
    ("indexmap", &["IndexMap", "IndexSet"]),
    ("hashbrown", &["HashMap", "HashSet"]),
    (
        "mint",
        &[
            "Vector2",
            "Vector3",
            "Vector4",
            "Point2",
            "Point3",
            "Quaternion",
            "ColumnMatrix2",
            "ColumnMatrix3",
            "ColumnMatrix4",
        ],
    ),
];

/// Bevy's types that have their blocks in Muster's packages: a package and its feature, then Bevy's package and its
/// types. Of the lists, these are the types that a game has in its own fields.
const OF_BEVY: [([&str; 2], &str, &[&str]); 10] = [
    (["muster-reflect", "bevy-plugin"], "bevy_asset", &["Handle"]),
    (
        [EXTRAS, "colors"],
        "bevy_color",
        &[
            "Color",
            "Srgba",
            "LinearRgba",
            "Hsla",
            "Hsva",
            "Hwba",
            "Laba",
            "Lcha",
            "Oklaba",
            "Oklcha",
            "Xyza",
            "Okhsla",
            "Okhsva",
            "Okhwba",
        ],
    ),
    ([EXTRAS, "timers"], "bevy_time", &["Timer", "TimerMode", "Stopwatch"]),
    ([EXTRAS, "names"], "bevy_ecs", &["Name"]),
    ([EXTRAS, "transforms"], "bevy_transform", &["Transform"]),
    ([EXTRAS, "visibility"], "bevy_camera", &["Visibility", "RenderLayers"]),
    ([EXTRAS, "sprites"], "bevy_math", &["Rect"]),
    ([EXTRAS, "sprites"], "bevy_image", &["TextureAtlas"]),
    ([EXTRAS, "sprites"], "bevy_sprite", &["Sprite", "Anchor"]),
    ([EXTRAS, "cameras"], "bevy_camera", &["Projection", "ScalingMode", "Viewport"]),
];
const EXTRAS: &str = "muster-bevy-extras";

/// `Vec3`, `DQuat`, `Affine3A` and so on.
fn is_of_glam(name: &str) -> bool {
    let prefixes =
        ["", "B", "D", "I", "U", "I8", "I16", "I64", "ISize", "U8", "U16", "U64", "USize"];
    let kinds = ["Vec2", "Vec3", "Vec4", "Quat", "Mat2", "Mat3", "Mat4", "Affine2", "Affine3"];
    matches!(name, "Vec3A" | "Mat3A" | "Affine3A")
        || kinds
            .iter()
            .any(|kind| name.strip_suffix(kind).is_some_and(|prefix| prefixes.contains(&prefix)))
}

/// Whether the schema has a type of its own by this name.
pub fn is_reserved(name: &str) -> bool {
    is_of_glam(name) || matches!(name, "String" | "PathBuf" | "Duration" | "Entity" | "SerdeValue")
}

fn last(path: &[String]) -> &str {
    path.last().map_or("", |name| name)
}

/// Whether the path of a type whose source is not at hand starts at a crate that has none of Muster's field types.
fn is_of_another_crate(ty: &Ty) -> bool {
    let is_ours = |root: &str| {
        ["muster", "glam", "hecs", "bevy", "crate", "super", "self"]
            .iter()
            .any(|known| root.starts_with(known))
    };
    matches!(ty, Ty::Unseen(path, _) if path.len() > 1 && !is_ours(&path[0]))
}

/// Whether an entity is anywhere in a type, as far as its source shows. `seen` ends a circle.
pub fn holds_an_entity(source: &mut Source, ty: &Ty, seen: &mut Vec<TypeId>) -> bool {
    let parts = match ty {
        Ty::Other(_) => return false,
        Ty::Array(element, _) => return holds_an_entity(source, element, seen),
        Ty::Defined(_, parts) | Ty::Unseen(_, parts) | Ty::Tuple(parts) => parts,
    };
    if parts.iter().any(|part| holds_an_entity(source, part, seen)) {
        return true;
    }
    match ty {
        _ if contents(source, ty).is_some() => matches!(&*source.short(ty), "Entity" | "EntityId"),
        Ty::Defined(id, _) if !seen.contains(id) => {
            seen.push(*id);
            let variants = source.layout(*id).map(|layout| layout.variants).unwrap_or_default();
            variants.iter().flat_map(|variant| &variant.fields).any(|field| {
                let inner = source.resolve_type(source.types[*id].module, &field.ty, &[]);
                holds_an_entity(source, &inner, seen)
            })
        }
        _ => false,
    }
}

/// The feature of Muster's that describes this type, if one does.
pub fn feature_for(source: &Source, ty: TypeId) -> Option<&'static str> {
    let (package, name) =
        (&source.crates[source.crate_of(ty)].package.name, &*source.types[ty].name);
    FEATURES
        .iter()
        .find(|(feature, types)| feature == package && types.contains(&name))
        .map(|found| found.0)
}

/// The package and its feature that reflect this type of Bevy's, if any do.
pub fn reflected_for_bevy(source: &Source, ty: TypeId) -> Option<[&'static str; 2]> {
    let (package, name) =
        (&source.crates[source.crate_of(ty)].package.name, &*source.types[ty].name);
    OF_BEVY
        .iter()
        .find(|(_, owner, types)| owner == package && types.contains(&name))
        .map(|found| found.0)
}

/// If Muster describes this type without a block: the types in it, which must be reflected too.
pub fn contents<'t>(source: &Source, ty: &'t Ty) -> Option<&'t [Ty]> {
    let (name, arguments) = match ty {
        Ty::Tuple(parts) => return (parts.len() <= 12).then_some(parts),
        Ty::Array(element, Some(_)) => return Some(std::slice::from_ref(element)),
        Ty::Array(_, None) | Ty::Other(_) => return None,
        Ty::Unseen(path, arguments) => (last(path), arguments),
        Ty::Defined(id, _)
            if reflected_for_bevy(source, *id)
                .is_some_and(|[package, feature]| source.is_built_with(package, feature)) =>
        {
            return Some(&[]);
        }
        Ty::Defined(id, arguments) => {
            let (krate, name) = (source.crate_of(*id), &*source.types[*id].name);
            let is_described = match &*source.crates[krate].package.name {
                "muster-core" => return (name == "EntityId").then_some(&[]),
                "glam" => is_of_glam(name),
                "hecs" => name == "Entity",
                "bevy_ecs" => {
                    matches!(name, "Entity" | "EntityEquivalentHashSet" | "EntityEquivalentHashMap")
                }
                "bevy_platform" => matches!(name, "HashSet" | "HashMap"),
                _ => feature_for(source, *id).is_some_and(|feature| source.has_feature(feature)),
            };
            let count = if name.ends_with("Map") { 2 } else { usize::from(name != "ArrayString") };
            return (is_described && source.is_known_to_muster(krate))
                .then(|| &arguments[..count.min(arguments.len())]);
        }
    };
    match &arguments[..] {
        _ if NUMBERS.contains(&name)
            || PLAIN.contains(&name)
            || WITHOUT_DEFAULT.contains(&name)
            || name.starts_with("NonZero") =>
        {
            Some(&[])
        }
        // With no word from cargo, these are taken at their names.
        [] if (name == "Entity" || name == "EntityId" || is_of_glam(name))
            && !is_of_another_crate(ty) =>
        {
            Some(&[])
        }
        [Ty::Unseen(text, _)]
            if POINTERS.contains(&name) && matches!(last(text), "str" | "Path") =>
        {
            Some(&[])
        }
        [Ty::Array(element, None)] if POINTERS.contains(&name) => {
            Some(std::slice::from_ref(element))
        }
        [_, ..] if [&COLLECTIONS[..], &POINTERS, &WRAPPERS].concat().contains(&name) => {
            Some(&arguments[..1])
        }
        [_, _, ..] if MAPS.contains(&name) || name == "Result" => Some(&arguments[..2]),
        _ => None,
    }
}

/// Whether a type has a `Default`. `false` if that cannot be told.
pub fn has_default(source: &mut Source, ty: &Ty) -> bool {
    match ty {
        Ty::Defined(id, _) => {
            source.implements(*id, "Default")
                || source.crates[source.crate_of(*id)].package.name == "glam"
        }
        Ty::Tuple(parts) => parts.iter().all(|part| has_default(source, part)),
        Ty::Array(element, length) => length.as_ref().is_none_or(|length| {
            length.parse().is_ok_and(|length: u8| length <= 32) && has_default(source, element)
        }),
        Ty::Other(text) => text.ends_with(" str"),
        Ty::Unseen(path, arguments) => match last(path) {
            "Box" | "Arc" | "Mutex" | "RwLock" | "Range" | "Wrapping" => {
                arguments.iter().all(|inner| has_default(source, inner))
            }
            name => {
                [
                    &NUMBERS[..],
                    &PLAIN,
                    &COLLECTIONS,
                    &MAPS,
                    &["str", "BinaryHeap", "LinkedList", "Weak", "OnceLock"],
                ]
                .concat()
                .contains(&name)
                    || name.starts_with("Atomic")
            }
        },
    }
}

/// Whether a type is `Clone`. `false` if that cannot be told.
pub fn is_clone(source: &mut Source, ty: &Ty) -> bool {
    match ty {
        // A handle is a clone of its id, whatever it is a handle to.
        Ty::Defined(id, _) => source.implements(*id, "Clone"),
        Ty::Tuple(parts) => parts.iter().all(|part| is_clone(source, part)),
        Ty::Array(element, _) => is_clone(source, element),
        Ty::Other(text) => {
            text.starts_with("fn") || text.starts_with('&') && !text.contains("mut ")
        }
        Ty::Unseen(path, _)
            if matches!(
                last(path),
                "Arc" | "Weak" | "Instant" | "TypeId" | "Sender" | "SyncSender"
            ) =>
        {
            true
        }
        Ty::Unseen(..) => contents(source, ty)
            .is_some_and(|contents| contents.iter().all(|inner| is_clone(source, inner))),
    }
}

/// Whether a type is known to be bound to one thread.
pub fn is_single_threaded(ty: &Ty) -> bool {
    match ty {
        Ty::Unseen(path, arguments) => {
            matches!(last(path), "Rc" | "Cell" | "RefCell" | "NonNull")
                || arguments.iter().any(is_single_threaded)
        }
        Ty::Tuple(parts) | Ty::Defined(_, parts) => parts.iter().any(is_single_threaded),
        Ty::Array(element, _) => is_single_threaded(element),
        Ty::Other(text) => {
            text.starts_with('*') || text.starts_with("dyn ") && !text.contains("Sync")
        }
    }
}
