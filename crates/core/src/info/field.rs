//! [`FieldInfo`] and [`VariantInfo`].

use super::{
    AnyBox, Common, common_accessors,
    place::{Peek, Place},
    shape::{PeekAt, PlaceAt, Record, TypeFn},
    type_info::TypeInfo,
};
use crate::{FieldType, Range, Value, ValueRef};
use once_cell::race::OnceRef;
use std::{any::Any, fmt};

type MakeValues = fn() -> Vec<Value>;
pub type Getter = fn(&dyn Any) -> Option<AnyBox>;
pub type Setter = fn(&mut dyn Any, AnyBox) -> Option<Result<AnyBox, String>>;

/// One step from a value into a field of it.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub get: PeekAt,
    pub get_mut: PlaceAt,
    pub index: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Slot {
    Stored(Step),
    Property(Getter, Option<Setter>),
}

/// The flags of a field. They are there with or without the `editor` feature.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldFlags {
    /// Editors and by-name writes may not change it. Files may.
    pub read_only: bool,
    /// Archetypes and their editors may change it, but not an edit of an instance.
    pub archetype_only: bool,
    /// Its text is the path of a file under the assets folder.
    pub asset_path: bool,
    /// A server sends it to its clients.
    pub replicated: bool,
    /// Scenes hold it. True unless declared otherwise.
    pub serialized: bool,
}

impl Default for FieldFlags {
    fn default() -> Self {
        Self {
            read_only: false,
            archetype_only: false,
            asset_path: false,
            replicated: false,
            serialized: true,
        }
    }
}

/// When an editor shows a field: while a sibling field has one of some values.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct VisibleWhen {
    /// The name of the sibling field.
    pub field: String,
    /// The values that make the field visible. Of an enum, only the variant counts.
    pub values: Vec<Value>,
}

impl VisibleWhen {
    /// A rule with these fields.
    pub fn new(field: impl Into<String>, values: Vec<Value>) -> Self {
        Self { field: field.into(), values }
    }

    /// Whether the field is visible while its sibling has this value.
    pub fn holds_for(&self, sibling: &Value) -> bool {
        self.values.iter().any(|value| match (value, sibling) {
            (Value::Variant(wanted, _), Value::Variant(found, _)) => wanted == found,
            _ => value == sibling,
        })
    }
}

/// A field or property of a struct or variant.
#[derive(Clone)]
pub struct FieldInfo {
    pub(crate) name: &'static str,
    pub(crate) common: Common,
    /// Resolved on first use, as a type may hold itself.
    pub(crate) ty: (TypeFn, &'static OnceRef<'static, TypeInfo>),
    pub(crate) offset: Option<usize>,
    pub(crate) flags: FieldFlags,
    pub(crate) range: Option<Range>,
    pub(crate) visible_when: Option<(&'static str, MakeValues)>,
    pub(crate) default: Option<fn() -> AnyBox>,
    pub(crate) scanner: Option<fn() -> crate::world::table::Scanner>,
    /// The way to the base that declares the field; empty for a type's own field.
    pub(crate) route: Vec<Step>,
    pub(crate) inherited_from: Option<&'static TypeInfo>,
    pub(crate) slot: Slot,
}

impl FieldInfo {
    pub(crate) fn new(name: &'static str, ty: TypeFn, slot: Slot) -> Self {
        Self {
            name,
            common: Common::default(),
            ty: (ty, Box::leak(Box::default())),
            offset: None,
            flags: FieldFlags::default(),
            range: None,
            visible_when: None,
            default: None,
            scanner: None,
            route: Vec::new(),
            inherited_from: None,
            slot,
        }
    }

    common_accessors!();

    /// The description of the field's type.
    #[inline]
    pub fn type_info(&self) -> &'static TypeInfo {
        self.ty.1.get_or_init(self.ty.0)
    }

    /// What the field holds.
    #[inline]
    pub fn field_type(&self) -> &'static FieldType {
        self.type_info().field_type()
    }

    /// The size of the field's type in bytes.
    pub fn size(&self) -> usize {
        self.type_info().size()
    }

    /// Bytes from the start of the struct. A property, and a field of a variant, tuple or glam
    /// type, has none.
    pub fn offset(&self) -> Option<usize> {
        self.offset
    }

    /// The field's flags.
    #[inline]
    pub fn flags(&self) -> FieldFlags {
        self.flags
    }

    /// The declared limits of a number.
    #[inline]
    pub fn range(&self) -> Option<&Range> {
        self.range.as_ref()
    }

    /// The names of the variants, if the field is an enum.
    pub fn enum_names(&self) -> Vec<&'static str> {
        self.type_info().variants().iter().map(VariantInfo::name).collect()
    }

    /// When an editor shows the field; `None` for always.
    pub fn visible_when(&self) -> Option<VisibleWhen> {
        self.visible_when
            .map(|(field, values)| VisibleWhen { field: field.into(), values: values() })
    }

    /// Whether the field is reached through a getter and a setter.
    pub fn is_property(&self) -> bool {
        matches!(self.slot, Slot::Property(..))
    }

    /// Whether the field is a property with no setter.
    pub fn is_computed(&self) -> bool {
        matches!(self.slot, Slot::Property(_, None))
    }

    /// The base type that declares the field; `None` for a type's own field.
    pub fn inherited_from(&self) -> Option<&'static TypeInfo> {
        self.inherited_from
    }

    /// What the field gets when its owner is made without it and has no `Default` to take it from.
    pub(crate) fn fallback(&self) -> Option<AnyBox> {
        match self.default {
            Some(default) => Some(default()),
            None if !self.flags.serialized => self.type_info().make_default(),
            None => None,
        }
    }

    #[inline(never)]
    fn holder<'a>(&self, owner: &'a dyn Any) -> Option<&'a dyn Any> {
        self.route.iter().try_fold(owner, |at, step| (step.get)(at, step.index).map(Peek::any))
    }

    #[inline(never)]
    pub(crate) fn holder_mut<'a>(&self, owner: &'a mut dyn Any) -> Option<&'a mut dyn Any> {
        self.route.iter().try_fold(owner, |at, step| (step.get_mut)(at, step.index).map(Place::any))
    }

    /// The field in place; `None` for a property.
    #[inline]
    pub(crate) fn peek<'a>(&self, owner: &'a dyn Any) -> Option<Peek<'a>> {
        let Slot::Stored(step) = &self.slot else { return None };
        (step.get)(if self.route.is_empty() { owner } else { self.holder(owner)? }, step.index)
    }

    #[inline]
    pub(crate) fn place<'a>(&self, owner: &'a mut dyn Any) -> Option<Place<'a>> {
        let Slot::Stored(step) = &self.slot else { return None };
        (step.get_mut)(
            if self.route.is_empty() { owner } else { self.holder_mut(owner)? },
            step.index,
        )
    }

    #[inline]
    pub(crate) fn borrow<'a>(&self, owner: &'a dyn Any) -> Option<&'a dyn Any> {
        self.peek(owner).map(Peek::any)
    }

    #[inline]
    pub(crate) fn borrow_mut<'a>(&self, owner: &'a mut dyn Any) -> Option<&'a mut dyn Any> {
        self.place(owner).map(Place::any)
    }

    /// A new scanner of this field, which an own field that says `replicated` has.
    #[doc(hidden)]
    pub fn scanner(&self) -> Option<crate::world::table::Scanner> {
        self.scanner.filter(|_| self.route.is_empty()).map(|make| make())
    }

    /// Lends the value of the field or property to `read`.
    pub(crate) fn with<R>(
        &self,
        owner: &dyn Any,
        read: impl FnOnce(ValueRef<'_>) -> R,
    ) -> Option<R> {
        let info = self.type_info();
        Some(match self.slot {
            Slot::Stored(_) => read(ValueRef { any: self.borrow(owner)?, info }),
            Slot::Property(get, _) => read(ValueRef { any: &*get(self.holder(owner)?)?, info }),
        })
    }
}

impl fmt::Debug for FieldInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.field_type())
    }
}

/// A variant of an enum.
pub struct VariantInfo {
    pub(crate) name: &'static str,
    pub(crate) common: Common,
    pub(crate) record: Record,
}

impl VariantInfo {
    common_accessors!();

    /// The variant's fields.
    pub fn fields(&self) -> &[FieldInfo] {
        &self.record.fields
    }
}

impl fmt::Debug for VariantInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
