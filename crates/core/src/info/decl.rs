//! The constant data that the macros expand to. `build` turns it into a `TypeInfo` on first use,
//! so a block costs the compiler almost no code.

#![allow(missing_docs, reason = "public only for the macros")]

use super::{
    AnyBox,
    as_field::AsField,
    field::{Getter, Setter},
    method::{Call, Receiver},
    proxy::Proxy,
    shape::{Basics, Construct, PeekAt, PlaceAt, TypeFn},
    type_info::{Hook, HookFn, ValidateFn, VetoFn, WriteDefault},
};
use crate::{MigrationStep, Rule, ShownAs, Value, ValueRef, info::scanner::Scanner};
use std::{any::Any, marker::PhantomData, ops::RangeInclusive};

pub struct TypeDecl {
    /// The name is the last segment.
    pub path: &'static [&'static str],
    pub module: &'static str,
    pub component: bool,
    pub basics: Basics,
    pub default: Option<fn() -> AnyBox>,
    pub write_default: Option<WriteDefault>,
    pub attrs: &'static [Attr],
    pub body: Body,
    pub properties: &'static [PropertyDecl],
    pub methods: &'static [MethodDecl],
    pub migrations: &'static [MigrationDecl],
}

pub enum Body {
    Struct(RecordDecl),
    Enum(&'static [VariantDecl], fn(&dyn Any) -> Option<usize>),
    /// Takes the block's name.
    Stored(fn(&'static str) -> Proxy),
}

pub struct RecordDecl {
    pub fields: &'static [FieldDecl],
    pub get: PeekAt,
    pub get_mut: PlaceAt,
    pub construct: Option<Construct>,
}

impl RecordDecl {
    pub const fn unit(construct: Option<Construct>) -> Self {
        Self { fields: &[], get: |_, _| None, get_mut: |_, _| None, construct }
    }
}

pub struct FieldDecl {
    pub name: &'static str,
    /// `None` for a skipped field.
    pub ty: Option<TypeFn>,
    pub offset: Option<usize>,
    pub holds_handle: bool,
    pub attrs: &'static [Attr],
}

pub struct VariantDecl {
    pub name: &'static str,
    pub attrs: &'static [Attr],
    pub record: RecordDecl,
}

pub struct PropertyDecl {
    pub name: &'static str,
    pub ty: TypeFn,
    pub get: Getter,
    pub holds_handle: bool,
    pub attrs: &'static [Attr],
}

pub struct MethodDecl {
    pub name: &'static str,
    pub receiver: Receiver,
    pub params: &'static [(&'static str, TypeFn)],
    /// The type, and whether it comes in a `Result`.
    pub returns: (TypeFn, bool),
    pub call: Call,
    pub attrs: &'static [Attr],
}

pub struct MigrationDecl {
    pub from: u32,
    pub steps: fn() -> Vec<MigrationStep>,
}

#[derive(Clone, Copy)]
pub enum Number {
    Signed(i128),
    Unsigned(u128),
    F32(f32),
    F64(f64),
}

pub enum Attr {
    /// Editor text, in a build without the `editor` feature.
    Omitted,
    DisplayName(&'static str),
    Tooltip(&'static str),
    /// One line of a doc comment.
    Doc(&'static str),
    Category(&'static str),
    Alias(&'static str),
    Removed(&'static str),
    Data(fn() -> AnyBox),
    Default(fn() -> AnyBox),
    Version(u32),
    Record(bool),
    Resource(bool),
    Traits(fn() -> Vec<(&'static str, AnyBox)>),
    Hook(Hook, HookFn),
    OnRemove(VetoFn),
    Requires(&'static [TypeFn]),
    Ignoring(&'static [std::any::TypeId]),
    Rule(fn() -> Rule),
    Validate(ValidateFn),
    Range(Option<Number>, Option<Number>),
    ReadOnly(bool),
    ArchetypeOnly(bool),
    Archetype(bool),
    RefersTo(TypeFn),
    ShownAs(ShownAs),
    AssetPath(bool),
    Replicated(bool),
    /// Replicated, with a typed way to find changes.
    Scanned(fn() -> Scanner),
    Serialized(bool),
    Base(bool),
    VisibleWhen(&'static str, fn() -> Vec<Value>),
    Setter(Setter),
}

/// Each attribute is a method of this, so that a typo gets rustc's own suggestion. `On` says what
/// is being declared, and so which attributes it may have.
pub struct Attributes<On>(pub PhantomData<On>);
pub struct OnType;
pub struct OnVariant;
pub struct OnMethod;
pub struct OnField<Scalar>(PhantomData<Scalar>);
/// The `Scalar` of a type that can have no `range`.
pub struct NotANumber;
/// The `Scalar` of a handle to an asset. A constant cannot compare generic types, so it is known by a size that no other
/// `Scalar` has.
pub type HandleScalar = [u8; 3];

impl<On> Attributes<On> {
    pub const NEW: Self = Self(PhantomData);

    // The feature is read here: in a macro, `cfg` would ask the user's crate.
    pub const fn display_name(&self, text: &'static str) -> Attr {
        if cfg!(feature = "editor") { Attr::DisplayName(text) } else { Attr::Omitted }
    }
    pub const fn tooltip(&self, text: &'static str) -> Attr {
        if cfg!(feature = "editor") { Attr::Tooltip(text) } else { Attr::Omitted }
    }
    pub const fn doc(&self, line: &'static str) -> Attr {
        if cfg!(feature = "editor") { Attr::Doc(line) } else { Attr::Omitted }
    }

    pub const fn category(&self, text: &'static str) -> Attr {
        if cfg!(feature = "editor") { Attr::Category(text) } else { Attr::Omitted }
    }
    pub const fn alias(&self, name: &'static str) -> Attr {
        Attr::Alias(name)
    }
    pub const fn data(&self, make: fn() -> AnyBox) -> Attr {
        Attr::Data(make)
    }
}

macro_rules! attributes {
    ($($name:ident($value:ident: $ty:ty) => $attr:expr;)*) => {
        $(pub const fn $name(&self, $value: $ty) -> Attr { $attr })*
    };
}

impl Attributes<OnType> {
    attributes! {
        value(_flag: ValueFlag) => Attr::Omitted;
        no_default(_flag: ValueFlag) => Attr::Omitted;
        serde(_flag: ValueFlag) => Attr::Omitted;
        flags(_flag: ValueFlag) => Attr::Omitted;
        resource(on: bool) => Attr::Resource(on);
        record(on: bool) => Attr::Record(on);
        replicated(on: bool) => Attr::Replicated(on);
        requires(components: &'static [TypeFn]) => Attr::Requires(components);
        ignoring(components: &'static [std::any::TypeId]) => Attr::Ignoring(components);
        rule(make: fn() -> Rule) => Attr::Rule(make);
        validate(run: ValidateFn) => Attr::Validate(run);
        removed(field: &'static str) => Attr::Removed(field);
        default(make: fn() -> AnyBox) => Attr::Default(make);
        implements(make: fn() -> Vec<(&'static str, AnyBox)>) => Attr::Traits(make);
        on_acquire(run: HookFn) => Attr::Hook(Hook::Acquire, run);
        on_release(run: HookFn) => Attr::Hook(Hook::Release, run);
        on_clone(run: HookFn) => Attr::Hook(Hook::Clone, run);
        on_enable(run: HookFn) => Attr::Hook(Hook::Enable, run);
        on_disable(run: HookFn) => Attr::Hook(Hook::Disable, run);
        on_remove(run: VetoFn) => Attr::OnRemove(run);
        version(number: u32) => {
            assert!(number > 0, "versions start at 1");
            Attr::Version(number)
        };
    }
}

/// Such an attribute stands alone: it takes no `= …`.
pub struct ValueFlag;

impl Attributes<OnVariant> {
    attributes! { removed(field: &'static str) => Attr::Removed(field); }
}

impl<Scalar> Attributes<OnField<Scalar>> {
    attributes! {
        read_only(on: bool) => Attr::ReadOnly(on);
        archetype_only(on: bool) => Attr::ArchetypeOnly(on);
        asset_path(on: bool) => Attr::AssetPath(on);
        archetype(on: bool) => Attr::Archetype(on);
        refers_to(record: TypeFn) => Attr::RefersTo(record);
        shown_as(meaning: ShownAs) => Attr::ShownAs(meaning);
        replicated(on: bool) => Attr::Replicated(on);
        // A scanner that no attribute holds is never compiled.
        scanned(make: fn() -> Scanner) => if cfg!(feature = "net") { Attr::Scanned(make) } else { Attr::Replicated(true) };
        serialized(on: bool) => Attr::Serialized(on);
        base(on: bool) => Attr::Base(on);
        default(make: fn() -> AnyBox) => Attr::Default(make);
        set(setter: Setter) => Attr::Setter(setter);
    }
    pub const fn holds_handle(&self) -> bool {
        size_of::<Scalar>() == size_of::<HandleScalar>()
    }
    pub const fn visible_when(&self, field: &'static str, values: fn() -> Vec<Value>) -> Attr {
        Attr::VisibleWhen(field, values)
    }
}

macro_rules! ranges {
    ($($variant:ident($wide:ty): $($ty:ty)+;)*) => {$($(
        impl Attributes<OnField<$ty>> {
            attributes! {
                min(min: $ty) => Attr::Range(Some(Number::$variant(min as $wide)), None);
                max(max: $ty) => Attr::Range(None, Some(Number::$variant(max as $wide)));
                range(range: RangeInclusive<$ty>) => {
                    let (min, max) = (*range.start(), *range.end());
                    assert!(min <= max, "this range is empty: its start is above its end");
                    Attr::Range(Some(Number::$variant(min as $wide)), Some(Number::$variant(max as $wide)))
                };
            }
        }
    )+)*};
}

ranges! {
    Signed(i128): i8 i16 i32 i64 i128 isize;
    Unsigned(u128): u8 u16 u32 u64 u128 usize;
    F32(f32): f32;
    F64(f64): f64;
}

/// A field's type, its attributes, and its comparison.
type Deduced<F, Scalar> = (TypeFn, Attributes<OnField<Scalar>>, fn(&F, &F) -> bool);

/// Deduces a field's type from a reference to it that is never there. With `F::Scalar` in place of `S`, a type
/// that cannot be reflected would get a second error.
#[inline]
pub const fn deduce<F: AsField<M, Tier, Scalar = S>, M, Tier: Copy, S>(
    _: Option<&F>,
    _: Tier,
) -> Deduced<F, S> {
    (F::describe, Attributes::NEW, F::is_same)
}

/// Has the compiler check that `value` is of a field's type.
pub fn boxed_like<F: Any + Send + Sync>(_: Option<&F>, value: F) -> AnyBox {
    Box::new(value)
}

pub fn values_like<F: AsField<M, Tier>, M, Tier>(
    _: Option<&F>,
    values: &[F],
    _: Tier,
) -> Vec<Value> {
    values.iter().map(|any| ValueRef { any, info: F::describe() }.to_value()).collect()
}

/// The fields of a value that is being made, in declared order.
pub struct Parts {
    pub(crate) fields: std::vec::IntoIter<AnyBox>,
    pub(crate) variant: usize,
}

impl Parts {
    pub(crate) fn new(fields: Vec<AnyBox>, variant: usize) -> Self {
        Self { fields: fields.into_iter(), variant }
    }

    pub fn take<F: Any>(&mut self) -> Option<F> {
        self.fields.next().and_then(unbox)
    }
}

/// `+ 1` in a block's own code would bring a debug build an overflow check for each field.
#[inline]
pub const fn next(index: usize) -> usize {
    index + 1
}

pub(crate) fn unbox<T: Any>(boxed: AnyBox) -> Option<T> {
    boxed.downcast().ok().map(|value| *value)
}

/// Always `true` for a struct.
#[inline]
pub fn is_same_variant<T>(old: &T, now: &T) -> bool {
    std::mem::discriminant(old) == std::mem::discriminant(now)
}

pub fn make_default<T: Any + Default + Send + Sync>() -> AnyBox {
    Box::new(T::default())
}

fn write_default<T: Any + Default>(slot: &mut dyn Any) {
    if let Some(slot) = slot.downcast_mut() {
        *slot = Some(T::default());
    }
}

/// Asks whether `T: Default`: the inherent items apply if so, and [`NoDefault`]'s if not.
pub struct IfDefault<T>(PhantomData<T>);

impl<T: Any + Default + Send + Sync> IfDefault<T> {
    pub const MAKE: Option<fn() -> AnyBox> = Some(make_default::<T>);
    pub const WRITE: Option<WriteDefault> = Some(write_default::<T>);

    /// Such a type is made from its default, never from parts.
    pub fn skipped<F>() -> Option<F> {
        None
    }
}

pub trait NoDefault {
    const MAKE: Option<fn() -> AnyBox> = None;
    const WRITE: Option<WriteDefault> = None;

    fn skipped<F: Default>() -> Option<F> {
        Some(F::default())
    }
}

impl<T> NoDefault for IfDefault<T> {}

/// Stands for a field in a struct literal that is only type-checked.
pub fn placeholder<F>() -> Option<F> {
    None
}

pub fn run_hook<T: Any>(value: &mut dyn Any, hook: fn(&mut T)) {
    if let Some(value) = value.downcast_mut() {
        hook(value);
    }
}

pub fn run_veto<T: Any, E: std::fmt::Display>(
    value: &mut dyn Any,
    hook: fn(&mut T) -> Result<(), E>,
) -> Result<(), String> {
    value.downcast_mut().map_or(Ok(()), hook).map_err(|reason| reason.to_string())
}

pub fn run_validate<T: Any, E: std::fmt::Display>(
    value: &dyn Any,
    validate: fn(&T) -> Result<(), E>,
) -> Result<(), String> {
    value.downcast_ref().map_or(Ok(()), validate).map_err(|reason| reason.to_string())
}

/// `derive(Clone)` for a type whose fields cannot be reached.
///
/// # Panics
/// If the value does not come back from what it is stored as, since `Clone` has no other way to fail.
pub fn clone_converted<T: Any>(value: &T, info: &'static crate::TypeInfo) -> T {
    let super::shape::Shape::Stored(proxy) = &info.shape else {
        unreachable!("the macro has made it so")
    };
    match proxy.to_stored(value).and_then(|stored| proxy.restore(stored)).map(unbox) {
        Ok(Some(clone)) => clone,
        failed => panic!("cannot clone a `{}`: {:?}", proxy.name, failed.err()),
    }
}
