//! The path by which bevy_reflect would know a type.

use muster_core::{__private::Form, FieldType, TypeInfo};

pub const ENTITY: &str = "bevy_ecs::entity::Entity";

/// Where the compiler says that a type is, and where Bevy does.
const MOVED: [(&str, &str); 8] = [
    ("hecs::entities::Entity", ENTITY),
    ("std::collections::hash::map::HashMap", "std::collections::HashMap"),
    ("std::collections::hash::set::HashSet", "std::collections::HashSet"),
    ("alloc::collections::btree::map::BTreeMap", "alloc::collections::BTreeMap"),
    ("alloc::collections::btree::set::BTreeSet", "alloc::collections::BTreeSet"),
    ("alloc::collections::vec_deque::VecDeque", "alloc::collections::VecDeque"),
    ("core::ops::range::Range", "core::ops::Range"),
    ("core::ops::range::RangeInclusive", "core::ops::RangeInclusive"),
];

/// The type that a client sees: a box is what it holds, and a converted value is what it is stored as.
pub fn seen_as(info: &'static TypeInfo) -> &'static TypeInfo {
    match &info.plan().form {
        Form::Boxed(content) => seen_as(content.element().info),
        Form::Stored(proxy) => seen_as(proxy.stored),
        _ => info,
    }
}

fn is_in_path(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | ':')
}

/// Applies `change` to each path in the name of a type, such as the two in `Vec<u8>`.
fn with_paths(name: &str, change: impl Fn(&str) -> String) -> String {
    let piece = |piece: &str| {
        let path = piece.trim_end_matches(|c| !is_in_path(c));
        change(path) + &piece[path.len()..]
    };
    name.split_inclusive(|c| !is_in_path(c)).map(piece).collect()
}

fn last_name(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

/// Such as `Vec<String>`.
pub fn short_path(path: &str) -> String {
    with_paths(path, |path| last_name(path).into())
}

fn as_bevy_has_it(name: &str) -> String {
    with_paths(name, |path| match MOVED.iter().find(|moved| moved.0 == path) {
        Some(moved) => moved.1.into(),
        None if path.starts_with("glam::") => format!("glam::{}", last_name(path)),
        None => path.into(),
    })
}

pub fn path_of(info: &'static TypeInfo) -> String {
    let info = seen_as(info);
    let own = info.rust_name().map(as_bevy_has_it);
    let is = |start: &str| own.as_ref().is_some_and(|own| own.starts_with(start));
    let element = || info.element_type().map(path_of).unwrap_or_default();
    let key = || info.key_type().map(path_of).unwrap_or_default();
    const HASHER: &str = "std::collections::hash_map::RandomState";
    match info.field_type() {
        FieldType::Named(name) => own.unwrap_or_else(|| format!("muster::stored::{name}")),
        FieldType::Entity => ENTITY.into(),
        FieldType::String => "alloc::string::String".into(),
        FieldType::Path => "std::path::PathBuf".into(),
        FieldType::Duration => "core::time::Duration".into(),
        ty @ (FieldType::Vector(..) | FieldType::Quat(_) | FieldType::Matrix(..)) => {
            own.clone().filter(|_| is("glam::")).unwrap_or_else(|| format!("glam::{ty}"))
        }
        FieldType::Option(_) => format!("core::option::Option<{}>", element()),
        FieldType::List(_) if is("alloc::collections::VecDeque") => {
            format!("alloc::collections::VecDeque<{}>", element())
        }
        FieldType::List(_) => format!("alloc::vec::Vec<{}>", element()),
        FieldType::Array(_, length) => format!("[{}; {length}]", element()),
        FieldType::Set(_) if is("alloc::") => {
            format!("alloc::collections::BTreeSet<{}>", element())
        }
        FieldType::Set(_) => format!("std::collections::HashSet<{}, {HASHER}>", element()),
        FieldType::Map(..) if is("alloc::") => {
            format!("alloc::collections::BTreeMap<{}, {}>", key(), element())
        }
        FieldType::Map(..) => {
            format!("std::collections::HashMap<{}, {}, {HASHER}>", key(), element())
        }
        FieldType::Tuple(parts) => {
            let paths = Vec::from_iter(info.fields().iter().map(|part| path_of(part.type_info())));
            format!("({}{})", paths.join(", "), if parts.len() == 1 { "," } else { "" })
        }
        primitive => primitive.to_string(),
    }
}
