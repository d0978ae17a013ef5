//! [`TypeInfo`].

use super::plan::Plan;
use super::{
    AnyBox, Common, Reflect, common_accessors,
    field::{FieldInfo, VariantInfo},
    method::MethodInfo,
    shape::{Basics, Record, Shape, TypeFn},
};
use crate::{
    Error, ErrorKind, FieldType, Migration, OwnedValue, Rule, Rules, Schema, Value,
    info::{apply, direct::Direct},
    name_table::NameTable,
};
use foldhash::{HashMap, HashSet};
use once_cell::{
    race::OnceBox,
    sync::{Lazy, OnceCell},
};
use std::{
    any::{Any, TypeId},
    fmt,
    sync::{PoisonError, RwLock},
};

/// The moments at which a component's own code can run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hook {
    /// A pool hands the entity out, freshly reset.
    Acquire,
    /// The entity goes back to its pool.
    Release,
    /// This component is the copy in a cloned entity.
    Clone,
    /// The component starts to count: it and its entity are now both enabled.
    Enable,
    /// The component, or its entity, is being disabled.
    Disable,
}

pub type HookFn = fn(&mut dyn Any);
pub type VetoFn = fn(&mut dyn Any) -> Result<(), String>;
pub type ValidateFn = fn(&dyn Any) -> Result<(), String>;
/// Puts the default into an `Option` of the type, which needs no box.
pub type WriteDefault = fn(&mut dyn Any);

/// What only a `reflect_type!` block declares.
#[derive(Default)]
pub(crate) struct Declared {
    pub component: bool,
    pub resource: bool,
    pub record: bool,
    pub replicated: bool,
    pub version: Option<u32>,
    pub module: &'static str,
    pub methods: Vec<MethodInfo>,
    pub traits: Vec<&'static str>,
    pub hooks: Vec<(Hook, HookFn)>,
    pub on_remove: Option<VetoFn>,
    pub migrations: Vec<Migration>,
    pub is_opaque: bool,
    pub write_default: Option<WriteDefault>,
    /// With those of its bases.
    pub requires: Vec<TypeFn>,
    /// With those of its bases.
    pub rules: Vec<Rule>,
    pub validate: Vec<ValidateFn>,
    /// The unregistered components that the engine derives from this one.
    pub ignoring: Vec<TypeId>,
    /// Muster describes it, under a name that says all about it. So two such types may have one name.
    pub is_built_in: bool,
}

/// What a type holds at any depth.
#[derive(Clone, Copy, Default)]
pub(crate) struct Holds {
    pub entities: bool,
    pub handles: bool,
    /// Text that names an asset, an archetype or a record.
    pub names: bool,
    /// A range, `read_only` or `archetype_only`.
    pub rules: bool,
    /// A `rule`, or a `validate` function.
    pub conditions: bool,
}

/// The description of a reflected type. There is one for each type, and it lives for ever.
pub struct TypeInfo {
    pub(crate) name: &'static str,
    pub(crate) common: Common,
    pub(crate) basics: Basics,
    /// Tells apart the types that are described at run time, which share a Rust type; 0 for all others.
    pub(crate) serial: usize,
    pub(crate) field_type: FieldType,
    pub(crate) default: Option<fn() -> AnyBox>,
    pub(crate) shape: Shape,
    pub(crate) declared: Declared,
    pub(crate) paths: OnceBox<NameTable<Direct>>,
    pub(crate) plan: OnceBox<Plan>,
    holds: OnceCell<Holds>,
    schema: OnceCell<Schema>,
}

impl TypeInfo {
    pub(crate) fn new(
        basics: Basics,
        field_type: FieldType,
        default: Option<fn() -> AnyBox>,
        shape: Shape,
    ) -> Self {
        Self {
            name: field_type.to_string().leak(),
            common: Common::default(),
            basics,
            serial: 0,
            field_type,
            default,
            shape,
            declared: Declared::default(),
            paths: OnceBox::new(),
            plan: OnceBox::new(),
            holds: OnceCell::new(),
            schema: OnceCell::new(),
        }
    }

    /// The one description of a generic type, which cannot have a `static` of its own.
    pub(crate) fn intern(id: TypeId, describe: fn() -> TypeInfo) -> &'static TypeInfo {
        static KNOWN: Lazy<RwLock<HashMap<TypeId, &'static TypeInfo>>> = Lazy::new(RwLock::default);
        let known = KNOWN.read().unwrap_or_else(PoisonError::into_inner).get(&id).copied();
        known.unwrap_or_else(|| {
            // Not under the lock: describing a container describes its element.
            let info = describe();
            let mut known = KNOWN.write().unwrap_or_else(PoisonError::into_inner);
            known.entry(id).or_insert_with(|| Box::leak(Box::new(info)))
        })
    }

    /// The description of `T`: `TypeInfo::of::<Vec3, _>()`.
    pub fn of<T: Reflect<M>, M>() -> &'static TypeInfo {
        T::type_info()
    }

    common_accessors!();

    /// The Rust type's id. It differs between builds, so files never hold it.
    #[inline]
    pub fn id(&self) -> TypeId {
        self.basics.id
    }

    /// The Rust type's path; `None` for a type that is described at run time.
    #[cfg(feature = "remote")]
    #[doc(hidden)]
    pub fn rust_name(&self) -> Option<&'static str> {
        (self.serial == 0).then(self.basics.rust_name)
    }

    /// The size in bytes.
    pub fn size(&self) -> usize {
        self.basics.size
    }

    /// The alignment in bytes.
    pub fn alignment(&self) -> usize {
        self.basics.alignment
    }

    /// The version of the component's stored data; 1 unless declared.
    pub fn version(&self) -> u32 {
        self.declared.version.unwrap_or(1)
    }

    /// Whether this is a component or a resource, as opposed to a record, a `value` or a built-in type.
    pub fn is_component(&self) -> bool {
        self.declared.component
    }

    /// Whether this is a component that a world has only once.
    #[inline]
    pub fn is_resource(&self) -> bool {
        self.declared.resource
    }

    /// Whether this is a kind of record: data that designers write, and that is on no entity.
    #[inline]
    pub fn is_record(&self) -> bool {
        self.declared.record
    }

    /// What a field of this type holds.
    #[inline]
    pub fn field_type(&self) -> &FieldType {
        &self.field_type
    }

    /// Whether it has data, and its block has no line for any of that.
    #[doc(hidden)]
    pub fn is_opaque(&self) -> bool {
        self.declared.is_opaque
    }

    #[inline]
    pub(crate) fn record(&self) -> Option<&Record> {
        if let Shape::Record(record) = &self.shape { Some(record) } else { None }
    }

    /// The fields in declared order, inherited ones included, and then the properties.
    #[inline]
    pub fn fields(&self) -> &[FieldInfo] {
        self.record().map_or(&[], |record| &record.fields)
    }

    /// The fields and properties without the inherited ones.
    pub fn own_fields(&self) -> impl Iterator<Item = &FieldInfo> {
        self.fields().iter().filter(|field| field.inherited_from.is_none())
    }

    /// The field with this name or alias.
    pub fn field(&self, name: &str) -> Option<&FieldInfo> {
        self.record()?.field(name)
    }

    /// The variants of an enum, in declared order.
    pub fn variants(&self) -> &[VariantInfo] {
        if let Shape::Enum(shape) = &self.shape { &shape.variants } else { &[] }
    }

    /// The variant with this name or alias.
    pub fn variant(&self, name: &str) -> Option<&VariantInfo> {
        self.variants()
            .iter()
            .find(|variant| variant.name == name || variant.aliases().contains(&name))
    }

    /// The methods: the type's own, then the inherited ones that it does not override.
    pub fn methods(&self) -> &[MethodInfo] {
        &self.declared.methods
    }

    /// The methods without the inherited ones.
    pub fn own_methods(&self) -> impl Iterator<Item = &MethodInfo> {
        self.methods().iter().filter(|method| method.inherited_from().is_none())
    }

    /// The method with this name or alias.
    pub fn method(&self, name: &str) -> Option<&MethodInfo> {
        self.methods()
            .iter()
            .find(|method| method.name() == name || method.aliases().contains(&name))
    }

    pub(crate) fn base_fields(&self) -> &[FieldInfo] {
        self.record().map_or(&[], |record| &record.bases)
    }

    /// The types that this one embeds with `base`, not counting their own bases.
    pub fn bases(&self) -> impl Iterator<Item = &'static TypeInfo> {
        self.base_fields().iter().map(FieldInfo::type_info)
    }

    /// Whether this is `other`, or has it as a base at any depth.
    pub fn is_a(&self, other: &TypeInfo) -> bool {
        self == other || self.bases().any(|base| base.is_a(other))
    }

    /// Whether the type, or a base of it, declares `implements(Name)`.
    pub fn implements(&self, name: &str) -> bool {
        self.declared.traits.contains(&name) || self.bases().any(|base| base.implements(name))
    }

    /// Whether a value of this type can refer to an entity, at any depth.
    pub fn holds_entities(&self) -> bool {
        self.holds().entities
    }

    /// This type and every type inside it, as plain data.
    pub fn schema(&'static self) -> &'static Schema {
        self.schema.get_or_init(|| Schema::export("", &reachable([self]), &[]))
    }

    /// The components that an entity has whenever it has this one, not counting what those require.
    pub fn requires(&self) -> impl Iterator<Item = &'static TypeInfo> {
        self.declared.requires.iter().map(|required| required())
    }

    /// The default value. A type that has none is an error, unless it is a component with no required
    /// field; see [`create_from`](Self::create_from).
    pub fn create(&'static self) -> Result<OwnedValue, Error> {
        match self.make_default() {
            Some(any) => Ok(OwnedValue { any, info: self }),
            None if (self.is_component() || self.is_record()) && self.variants().is_empty() => {
                self.create_from(&Value::EMPTY, Rules::Stored)
            }
            None => Err(Error::new(
                ErrorKind::MissingField,
                format!("`{}` has no default; create it from a value", self.name),
            )),
        }
    }

    /// A new value from a whole or partial [`Value`]. What is left out takes its default.
    pub fn create_from(&'static self, value: &Value, rules: Rules) -> Result<OwnedValue, Error> {
        let any =
            apply::build(self, value, rules.into()).map_err(|error| error.inside(self.name))?;
        let made = OwnedValue { any, info: self };
        if rules != Rules::Stored {
            made.view().check_conditions()?;
        }
        Ok(made)
    }

    pub(crate) fn make_default(&self) -> Option<AnyBox> {
        match (self.default, &self.shape, &self.field_type) {
            (Some(default), ..) => Some(default()),
            (_, Shape::Boxed(inner), _) => (inner.collect)(vec![inner.element.make_default()?]),
            (_, Shape::List(list), FieldType::Array(_, length)) => (list.collect)(
                (0..*length).map(|_| list.element.make_default()).collect::<Option<_>>()?,
            ),
            (_, Shape::Record(record), FieldType::Tuple(_)) => {
                let parts = record.fields.iter().map(|field| field.type_info().make_default());
                record.make(parts.collect::<Option<_>>()?)
            }
            _ => None,
        }
    }

    /// The fields of the struct, or of all variants.
    #[doc(hidden)]
    pub fn all_fields(&self) -> impl Iterator<Item = &FieldInfo> {
        self.fields().iter().chain(self.variants().iter().flat_map(VariantInfo::fields))
    }

    fn parts(&self) -> Vec<&'static TypeInfo> {
        match &self.shape {
            Shape::Option(inner) | Shape::Boxed(inner) | Shape::List(inner) => vec![inner.element],
            Shape::Keyed(keyed) => [keyed.key].into_iter().chain(keyed.value).collect(),
            Shape::Stored(proxy) => vec![proxy.stored],
            _ => {
                let signatures = self.methods().iter().flat_map(MethodInfo::types);
                self.bases()
                    .chain(self.all_fields().map(FieldInfo::type_info))
                    .chain(signatures)
                    .collect()
            }
        }
    }

    /// This type, and those of all that a value of it can hold.
    #[doc(hidden)]
    pub fn stored_types(&'static self) -> Vec<&'static TypeInfo> {
        let (mut found, mut next) = (vec![self], 0);
        while let Some(&info) = found.get(next) {
            let parts = match info.shape {
                Shape::Record(_) | Shape::Enum(_) => {
                    info.all_fields().map(FieldInfo::type_info).collect()
                }
                _ => info.parts(),
            };
            parts
                .into_iter()
                .for_each(|part| found.extend((!found.contains(&part)).then_some(part)));
            next += 1;
        }
        found
    }

    #[inline]
    pub(crate) fn holds(&self) -> Holds {
        *self.holds.get_or_init(|| {
            let mut holds = Holds::default();
            for info in reachable(self.parts()).into_iter().chain([self]) {
                holds.entities |= info.field_type == FieldType::Entity;
                holds.handles |= super::handles::handle_of(info).is_some();
                holds.conditions |=
                    !info.declared.rules.is_empty() || !info.declared.validate.is_empty();
                for field in info.all_fields() {
                    holds.names |= field.reference_kind().is_some();
                    holds.rules |= field.range.is_some()
                        || field.flags.read_only
                        || field.flags.archetype_only;
                }
            }
            holds
        })
    }
}

/// The `roots` and every type inside them, once each, owners first.
pub(crate) fn reachable(
    roots: impl IntoIterator<Item = &'static TypeInfo>,
) -> Vec<&'static TypeInfo> {
    let mut seen = HashSet::default();
    let mut found: Vec<_> =
        roots.into_iter().filter(|info| seen.insert((info.id(), info.serial))).collect();
    let mut next = 0;
    while let Some(info) = found.get(next) {
        found.extend(info.parts().into_iter().filter(|part| seen.insert((part.id(), part.serial))));
        next += 1;
    }
    found
}

impl PartialEq for TypeInfo {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id() && self.serial == other.serial
    }
}

impl Eq for TypeInfo {}

impl fmt::Debug for TypeInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
