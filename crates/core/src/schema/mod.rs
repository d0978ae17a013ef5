//! [`Schema`]: everything that files need to know about the components, as plain data.

pub(crate) mod flags;
pub(crate) mod migration;
pub(crate) mod reference;
pub(crate) mod rule;
pub(crate) mod shown_as;
pub(crate) mod structure;
pub(crate) mod view;

use crate::{FieldFlags, FieldType, Migration, Range, Rule, ShownAs, Value, VisibleWhen};
use foldhash::HashMap;

/// The names, types, defaults, ranges, flags and versions of a list of components.
///
/// Tools work from this alone, so they serve an engine that they were not compiled with.
#[derive(Debug, Clone, Default)]
pub struct Schema {
    list: String,
    types: Vec<TypeSchema>,
    removed: Vec<String>,
    by_name: HashMap<String, usize>,
}

impl Schema {
    /// A schema of `types`, for the component list called `list`, in which the components named in
    /// `removed` are declared as removed.
    pub fn new(list: String, types: Vec<TypeSchema>, removed: Vec<String>) -> Self {
        let names = types.iter().enumerate().map(|(index, ty)| (ty.name.clone(), index));
        let aliases = types
            .iter()
            .enumerate()
            .flat_map(|(index, ty)| ty.aliases.iter().map(move |alias| (alias.clone(), index)));
        Self { by_name: aliases.chain(names).collect(), list, types, removed }
    }

    /// Which list this describes: the package and the struct, as in `my-engine/Components`.
    pub fn list(&self) -> &str {
        &self.list
    }

    /// The components, resources and records in registration order, then the types that they use.
    pub fn types(&self) -> &[TypeSchema] {
        &self.types
    }

    /// The components in registration order.
    pub fn components(&self) -> impl Iterator<Item = &TypeSchema> {
        self.listed().filter(|ty| !ty.resource)
    }

    /// The resources in registration order.
    pub fn resources(&self) -> impl Iterator<Item = &TypeSchema> {
        self.listed().filter(|ty| ty.resource)
    }

    /// The kinds of record in registration order.
    pub fn records(&self) -> impl Iterator<Item = &TypeSchema> {
        self.types.iter().filter(|ty| ty.record)
    }

    /// The components, the resources and the records: the types that have versions.
    #[doc(hidden)]
    pub fn versioned(&self) -> impl Iterator<Item = &TypeSchema> {
        self.types.iter().filter(|ty| ty.is_versioned())
    }

    /// The components and the resources.
    #[doc(hidden)]
    pub fn listed(&self) -> impl Iterator<Item = &TypeSchema> {
        self.types.iter().filter(|ty| ty.component)
    }

    /// The names of the components that are declared as removed.
    pub fn removed(&self) -> &[String] {
        &self.removed
    }

    /// `ty`, then every type inside it, through the fields that `through` accepts.
    #[doc(hidden)]
    pub fn types_within<'s>(
        &'s self,
        ty: &'s TypeSchema,
        through: impl Fn(&FieldSchema) -> bool,
    ) -> Vec<&'s TypeSchema> {
        let (mut types, mut next) = (vec![ty], 0);
        while let Some(ty) = types.get(next) {
            let mut parts: Vec<_> =
                ty.all_fields().filter(|field| through(field)).map(|field| &field.ty).collect();
            while let Some(part) = parts.pop() {
                parts.extend(part.parts());
                if let FieldType::Named(name) = part
                    && types.iter().all(|known| known.name != *name)
                {
                    types.extend(self.find(name));
                }
            }
            next += 1;
        }
        types
    }

    /// The type with this name or alias.
    #[inline]
    pub fn find(&self, name: &str) -> Option<&TypeSchema> {
        self.types.get(*self.by_name.get(name)?)
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        (&self.list, &self.types, &self.removed) == (&other.list, &other.types, &other.removed)
    }
}

/// A struct or an enum in a [`Schema`].
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct TypeSchema {
    /// The declared name.
    pub name: String,
    /// Earlier names.
    pub aliases: Vec<String>,
    /// Whether it is a component or a resource, as opposed to a record or a `value` type.
    pub component: bool,
    /// The version of its stored data, from 1.
    pub version: u32,
    /// What an editor shows for it.
    pub labels: Labels,
    /// The whole default value, if the type has one.
    pub default: Option<Value>,
    /// The names of the types that it embeds with `base`.
    pub bases: Vec<String>,
    /// The fields of a struct, inherited ones included.
    pub fields: Vec<FieldSchema>,
    /// The names of fields that are declared as removed.
    pub removed: Vec<String>,
    /// The variants of an enum. A struct has none.
    pub variants: Vec<VariantSchema>,
    /// How older data is brought up to date, oldest first.
    pub migrations: Vec<Migration>,
    /// The components that an entity has whenever it has this one.
    pub requires: Vec<String>,
    /// What each of its values must meet.
    pub rules: Vec<Rule>,
    /// Whether it is a component that a world has only once.
    pub resource: bool,
    /// Whether it is a kind of record: data that designers write, and that is on no entity.
    pub record: bool,
    /// Whether it is an enum that a server sends whole. A struct has that on its fields.
    pub replicated: bool,
}

impl TypeSchema {
    /// Whether it has a line in the list, and so files record its version.
    #[doc(hidden)]
    pub fn is_versioned(&self) -> bool {
        self.component || self.record
    }

    /// What messages call it: `component`, `resource`, `record` or `value`.
    #[doc(hidden)]
    pub fn role(&self) -> &'static str {
        match self {
            Self { record: true, .. } => "record",
            Self { resource: true, .. } => "resource",
            Self { component: true, .. } => "component",
            _ => "value",
        }
    }

    /// The fields of a struct that a new value must be given, as it has no default for them.
    pub fn required_fields(&self) -> impl Iterator<Item = &FieldSchema> {
        self.fields
            .iter()
            .filter(|field| self.default.is_none() && field.default.is_none() && !field.computed)
    }

    /// Whether a value can be made with nothing given.
    pub fn needs_nothing(&self) -> bool {
        self.default.is_some()
            || self.variants.is_empty() && self.required_fields().next().is_none()
    }

    /// The variant with this name or alias.
    pub fn variant(&self, name: &str) -> Option<&VariantSchema> {
        self.variants.iter().find(|variant| {
            variant.name == name || variant.aliases.iter().any(|alias| alias == name)
        })
    }

    /// The fields of the struct, or of all variants.
    pub fn all_fields(&self) -> impl Iterator<Item = &FieldSchema> {
        self.fields.iter().chain(self.variants.iter().flat_map(|variant| &variant.fields))
    }
}

/// A variant in a [`Schema`].
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct VariantSchema {
    /// The declared name.
    pub name: String,
    /// Earlier names.
    pub aliases: Vec<String>,
    /// What an editor shows for it.
    pub labels: Labels,
    /// Its fields.
    pub fields: Vec<FieldSchema>,
    /// The names of fields that are declared as removed.
    pub removed: Vec<String>,
}

/// A field or property in a [`Schema`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct FieldSchema {
    /// The declared name.
    pub name: String,
    /// Earlier names.
    pub aliases: Vec<String>,
    /// What it holds.
    pub ty: FieldType,
    /// What an editor shows for it.
    pub labels: Labels,
    /// Its flags.
    pub flags: FieldFlags,
    /// Whether it is a property with no setter, which no file can set.
    pub computed: bool,
    /// The limits of its numbers.
    pub range: Option<Range>,
    /// When an editor shows it.
    pub visible_when: Option<VisibleWhen>,
    /// Its value when it is left out and its owner has no default.
    pub default: Option<Value>,
    /// The kind of record that its text names.
    pub refers_to: Option<String>,
    /// What it means to an editor's view.
    pub shown_as: Option<ShownAs>,
}

impl FieldSchema {
    /// A field with no attributes.
    pub fn new(name: impl Into<String>, ty: FieldType) -> Self {
        Self {
            name: name.into(),
            aliases: Vec::new(),
            ty,
            labels: Labels::default(),
            flags: FieldFlags::default(),
            computed: false,
            range: None,
            visible_when: None,
            default: None,
            refers_to: None,
            shown_as: None,
        }
    }
}

/// The text that an editor shows. A build without the `editor` feature has none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labels {
    /// The label.
    pub display_name: Option<String>,
    /// The help text.
    pub tooltip: Option<String>,
    /// The group.
    pub category: Option<String>,
}

/// Whether fields with these names are those of a tuple struct or tuple variant.
pub(crate) fn spelt_by_position<'a>(mut names: impl Iterator<Item = &'a str>) -> bool {
    let numeric = |name: &str| name.starts_with(|c: char| c.is_ascii_digit());
    names.next().is_some_and(numeric) && names.all(numeric)
}
