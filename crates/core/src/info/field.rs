//! [`FieldInfo`] and [`VariantInfo`].

use super::{
    AnyBox, Common, common_accessors,
    place::{Peek, Place},
    shape::{PeekAt, PlaceAt, Record, TypeFn},
    type_info::TypeInfo,
};
use crate::{FieldFlags, FieldType, Range, ReferenceKind, Value, ValueRef, VisibleWhen};
use once_cell::race::OnceRef;
use std::{any::Any, fmt};

type MakeValues = fn() -> Vec<Value>;
pub type Getter = fn(&dyn Any) -> Option<AnyBox>;
pub type Setter = fn(&mut dyn Any, AnyBox) -> Option<Result<AnyBox, String>>;

/// One step from a value into a field of it.
#[derive(Clone, Copy)]
pub(crate) struct FieldAt {
    pub get: PeekAt,
    pub get_mut: PlaceAt,
    pub index: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Access {
    Stored(FieldAt),
    Property(Getter, Option<Setter>),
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
    pub(crate) refers_to: Option<TypeFn>,
    pub(crate) shown_as: Option<crate::ShownAs>,
    pub(crate) range: Option<Range>,
    pub(crate) visible_when: Option<(&'static str, MakeValues)>,
    pub(crate) default: Option<fn() -> AnyBox>,
    pub(crate) scanner: Option<fn() -> crate::info::scanner::Scanner>,
    /// The way to the base that declares the field; empty for a type's own field.
    pub(crate) route: Vec<FieldAt>,
    pub(crate) inherited_from: Option<&'static TypeInfo>,
    pub(crate) access: Access,
}

impl FieldInfo {
    pub(crate) fn new(name: &'static str, ty: TypeFn, access: Access) -> Self {
        Self {
            name,
            common: Common::default(),
            ty: (ty, Box::leak(Box::default())),
            offset: None,
            flags: FieldFlags::default(),
            refers_to: None,
            shown_as: None,
            range: None,
            visible_when: None,
            default: None,
            scanner: None,
            route: Vec::new(),
            inherited_from: None,
            access,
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

    /// What each text in the field names, at any depth. A field inside it may declare another kind.
    pub fn reference_kind(&self) -> Option<ReferenceKind<'static>> {
        self.flags.reference_kind(self.refers_to.map(|record| record().name))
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
        matches!(self.access, Access::Property(..))
    }

    /// Whether the field is a property with no setter.
    pub fn is_computed(&self) -> bool {
        matches!(self.access, Access::Property(_, None))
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
        let Access::Stored(step) = &self.access else { return None };
        (step.get)(if self.route.is_empty() { owner } else { self.holder(owner)? }, step.index)
    }

    #[inline]
    pub(crate) fn place<'a>(&self, owner: &'a mut dyn Any) -> Option<Place<'a>> {
        let Access::Stored(step) = &self.access else { return None };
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

    /// `None` for a stored field.
    #[inline(never)]
    pub(crate) fn call_getter(&self, owner: &dyn Any) -> Option<crate::OwnedValue> {
        let Access::Property(get, _) = self.access else { return None };
        Some(crate::OwnedValue { any: get(self.holder(owner)?)?, info: self.type_info() })
    }

    /// A new scanner of this field, which an own field that says `replicated` has.
    #[doc(hidden)]
    pub fn scanner(&self) -> Option<crate::info::scanner::Scanner> {
        self.scanner.filter(|_| self.route.is_empty()).map(|make| make())
    }

    /// Lends the value of the field or property to `read`.
    pub(crate) fn with<R>(
        &self,
        owner: &dyn Any,
        read: impl FnOnce(ValueRef<'_>) -> R,
    ) -> Option<R> {
        let info = self.type_info();
        Some(match self.access {
            Access::Stored(_) => read(ValueRef { any: self.borrow(owner)?, info }),
            Access::Property(get, _) => read(ValueRef { any: &*get(self.holder(owner)?)?, info }),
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
