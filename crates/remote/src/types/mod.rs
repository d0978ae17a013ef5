//! What the protocol calls a game's types, and how it describes them.

pub(crate) mod bevy_schema;
pub(crate) mod full_schema;
mod paths;

use foldhash::HashMap;
use muster_core::{Error, FieldInfo, FieldType, ShownAs, TypeInfo, TypeRegistry};
use paths::path_of;

/// A component as a client sees it. Bevy's tools build their tree from the last four, so those stand for what any
/// adapter has in their place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// By its place in the registry.
    Own(usize),
    Name,
    ChildOf,
    Children,
    Disabled,
}

pub const BEVYS: [(Kind, &str); 4] = [
    (Kind::Name, "bevy_ecs::name::Name"),
    (Kind::ChildOf, "bevy_ecs::hierarchy::ChildOf"),
    (Kind::Children, "bevy_ecs::hierarchy::Children"),
    (Kind::Disabled, "bevy_ecs::entity_disabling::Disabled"),
];

pub struct Catalog {
    pub registry: &'static TypeRegistry,
    /// By their places in the registry.
    paths: Vec<String>,
    by_path: HashMap<String, Kind>,
    /// The text fields that say what an entity is called, each with its component.
    pub name_fields: Vec<(&'static TypeInfo, &'static str)>,
}

impl Catalog {
    pub fn new(registry: &'static TypeRegistry) -> Self {
        let paths = Vec::from_iter(registry.listed().iter().map(|info| path_of(info)));
        let own = paths.iter().cloned().zip((0..).map(Kind::Own));
        let by_path = own.chain(BEVYS.map(|(kind, path)| (path.into(), kind))).collect();
        let fields = |is_name: &dyn Fn(&TypeInfo, &FieldInfo) -> bool| {
            Vec::from_iter(registry.components().iter().filter_map(|&info| {
                let mut texts =
                    info.fields().iter().filter(|field| *field.field_type() == FieldType::String);
                Some((info, texts.find(|field| is_name(info, field))?.name()))
            }))
        };
        let marked = fields(&|info, field| {
            let declared =
                registry.schema().find(info.name()).into_iter().flat_map(|ty| &ty.fields);
            declared
                .filter(|one| one.name == field.name())
                .any(|one| one.shown_as == Some(ShownAs::Name))
        });
        let name_fields = if marked.is_empty() {
            fields(&|info, _| info.name().starts_with("Name"))
        } else {
            marked
        };
        Self { registry, paths, by_path, name_fields }
    }

    pub fn info(&self, index: usize) -> &'static TypeInfo {
        self.registry.listed()[index]
    }

    pub fn path(&self, kind: Kind) -> &str {
        match kind {
            Kind::Own(index) => &self.paths[index],
            _ => BEVYS.iter().find(|one| one.0 == kind).map_or("", |one| one.1),
        }
    }

    /// By its path, or by the name that files have for it.
    pub fn find(&self, name: &str) -> Option<Kind> {
        self.by_path.get(name).copied().or_else(|| self.registry.index_by_name(name).map(Kind::Own))
    }

    /// `what` is "component" or "resource".
    pub fn unknown(&self, what: &str, name: &str) -> Error {
        let listed = self
            .registry
            .listed()
            .iter()
            .enumerate()
            .filter(|(_, info)| info.is_resource() == (what == "resource"));
        let known = listed.map(
            |(index, info)| if name.contains("::") { &*self.paths[index] } else { info.name() },
        );
        Error::unknown(what, name, known)
    }

    /// The components, or the resources. A game that registers Bevy's own `Name` has it once.
    pub fn all(&self, are_resources: bool) -> impl Iterator<Item = Kind> {
        let own = (0..self.paths.len())
            .filter(move |&index| self.info(index).is_resource() == are_resources);
        let bevys = BEVYS.iter().map(|one| one.0).filter(move |_| !are_resources);
        own.map(Kind::Own).filter(|&kind| self.is_listed(kind)).chain(bevys)
    }

    pub fn is_listed(&self, kind: Kind) -> bool {
        self.by_path.get(self.path(kind)) == Some(&kind)
    }
}
