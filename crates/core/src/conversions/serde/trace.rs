//! From what a `Deserialize` expects, place by place, to the types that it is stored as.

use super::{
    probe::{Expected, Finding, Step},
    untyped,
};
use crate::{
    FieldInfo, Reflect, TypeInfo,
    field_type::INDEX_NAMES,
    info::dynamic::{self, Field},
};

/// A type that holds itself through nothing but newtypes has no name to stop at.
const DEEPEST: usize = 48;

/// `name` is the block's, and `origin` the Rust type's.
pub(super) fn trace(
    name: &'static str,
    origin: &'static str,
    probe: fn(&[Step]) -> Finding,
) -> &'static TypeInfo {
    Tracer { name, origin, probe, named: Vec::new() }.type_at(&[])
}

struct Tracer {
    name: &'static str,
    origin: &'static str,
    probe: fn(&[Step]) -> Finding,
    /// The structs and enums so far, by the name of their Rust type.
    named: Vec<(&'static str, &'static TypeInfo)>,
}

fn to(path: &[Step], place: usize) -> Vec<Step> {
    [path, &[Step::Into(place)]].concat()
}

impl Tracer {
    fn expected(&self, path: &[Step]) -> (Expected, &'static str) {
        (self.probe)(path)
            .expected
            .filter(|_| path.len() < DEEPEST)
            .unwrap_or((Expected::Anything, ""))
    }

    fn type_at(&mut self, path: &[Step]) -> &'static TypeInfo {
        let (expected, rust_type) = self.expected(path);
        if let Some(&(_, known)) = self.named.iter().find(|known| known.0 == rust_type) {
            return known;
        }
        let mut part = |place| self.type_at(&to(path, place));
        match expected {
            Expected::Leaf(leaf) => leaf(),
            Expected::Bytes => dynamic::list(u8::type_info()),
            Expected::Unit | Expected::Tuple(0) => <()>::type_info(),
            Expected::Option => dynamic::option(part(0)),
            Expected::Newtype => part(0),
            Expected::List => dynamic::list(part(0)),
            Expected::Map => dynamic::keyed(part(0), Some(part(1))),
            Expected::Tuple(count) if rust_type.starts_with('[') => dynamic::array(part(0), count),
            Expected::Tuple(count) if count <= INDEX_NAMES.len() => {
                dynamic::tuple(&Vec::from_iter((0..count).map(part)))
            }
            Expected::Anything | Expected::Tuple(_) | Expected::Enum(_, []) => untyped::info(),
            Expected::Struct(name, _) | Expected::TupleStruct(name, _) => {
                let (places, fields): (Vec<_>, _) = self.fields(path).into_iter().unzip();
                let info = dynamic::structure(&self.free_name(name), self.origin, fields);
                self.named.push((rust_type, info));
                self.set_types(path, &places, info.fields());
                info
            }
            Expected::Enum(name, names) => {
                let variant = |(place, &name)| {
                    let (places, fields): (Vec<_>, _) =
                        self.fields(&to(path, place)).into_iter().unzip();
                    (places, (name, fields))
                };
                let (places, variants): (Vec<_>, _) = names.iter().enumerate().map(variant).unzip();
                let info = dynamic::enumeration(&self.free_name(name), self.origin, variants);
                self.named.push((rust_type, info));
                for (place, (places, variant)) in places.iter().zip(info.variants()).enumerate() {
                    self.set_types(&to(path, place), places, variant.fields());
                }
                info
            }
        }
    }

    /// The first type has the block's name. The others start with it, as another block may have theirs.
    fn free_name(&self, serde_name: &str) -> String {
        let own =
            format!("{}_{}", self.name, serde_name.replace(|c: char| !c.is_alphanumeric(), "_"));
        let names = [self.name.to_owned(), own.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{own}{number}")));
        names
            .into_iter()
            .find(|name| self.named.iter().all(|known| known.1.name() != name))
            .unwrap_or_default()
    }

    /// The fields of a struct or a variant, each with its place for a probe.
    fn fields(&self, path: &[Step]) -> Vec<(usize, Field)> {
        let count = match self.expected(path).0 {
            Expected::Struct(_, names) => return self.named_fields(path, names),
            Expected::Newtype => 1,
            Expected::Tuple(count) | Expected::TupleStruct(_, count) => count,
            _ => 0,
        };
        (0..count).map(|place| (place, Field::new(place.to_string().leak()))).collect()
    }

    /// serde lists a field's aliases among the names.
    fn named_fields(&self, path: &[Step], names: &[&'static str]) -> Vec<(usize, Field)> {
        let mut fields = Vec::<(usize, Field)>::new();
        for (place, &listed) in names.iter().enumerate() {
            let name =
                (self.probe)(&[path, &[Step::Twice(place)]].concat()).twice.unwrap_or(listed);
            let index = fields.iter().position(|known| known.1.name == name).unwrap_or_else(|| {
                let is_optional = matches!(self.expected(&to(path, place)).0, Expected::Option);
                fields.push((place, Field { is_optional, ..Field::new(name) }));
                fields.len() - 1
            });
            fields[index].1.aliases.extend((listed != name).then_some(listed));
        }
        fields
    }

    fn set_types(&mut self, path: &[Step], places: &[usize], fields: &[FieldInfo]) {
        for (&place, field) in places.iter().zip(fields) {
            dynamic::set_type(field, self.type_at(&to(path, place)));
        }
    }
}
