//! Types with no parts: numbers, text, time and entities.

use crate::{
    Adapter, EntityId, FieldType, Reflect, TypeInfo, Value,
    info::{
        as_field::{AsField, Yielding},
        decl::{NotANumber, make_default},
        shape::{Basics, LeafOps, Shape},
    },
};
use once_cell::sync::Lazy;
use std::{any::TypeId, borrow::Cow, ffi::OsString, path::PathBuf, sync::Arc, time::Duration};

macro_rules! leaf {
    ($ty:ty, $variant:ident, $scalar:ty, $unchanged:expr, $read:expr, $write:expr) => {
        impl Reflect for $ty {
            type Scalar = $scalar;

            #[inline]
            fn type_info() -> &'static TypeInfo {
                static INFO: Lazy<TypeInfo> = Lazy::new(|| {
                    const READ: fn(&$ty) -> Value = $read;
                    const WRITE: fn(Value) -> Option<$ty> = $write;
                    let leaf = LeafOps {
                        read: |any| any.downcast_ref().map(READ),
                        write: |any, value| {
                            *any.downcast_mut::<$ty>()? = WRITE(value)?;
                            Some(())
                        },
                    };
                    TypeInfo::new(
                        Basics::of::<$ty>(),
                        FieldType::$variant,
                        Some(make_default::<$ty>),
                        Shape::Leaf(leaf),
                    )
                });
                &INFO
            }

            #[inline]
            fn is_unchanged(old: &Self, now: &Self) -> bool {
                const UNCHANGED: fn(&$ty, &$ty) -> bool = $unchanged;
                UNCHANGED(old, now)
            }
        }
    };
}

macro_rules! integers {
    ($($ty:ident $variant:ident),*) => {$(
        leaf!($ty, $variant, $ty, PartialEq::eq, |n| Value::from(*n), |value| match value {
            Value::Int(n) => $ty::try_from(n).ok(),
            Value::BigUInt(n) => $ty::try_from(n).ok(),
            _ => None,
        });
    )*};
}

macro_rules! direct {
    ($unchanged:expr; $($ty:ident $variant:ident $scalar:ident),*) => {$(
        leaf!($ty, $variant, $scalar, $unchanged, |leaf| Value::$variant(leaf.clone()), |value| match value {
            Value::$variant(leaf) => Some(leaf),
            _ => None,
        });
    )*};
}

integers!(i8 I8, i16 I16, i32 I32, i64 I64, i128 I128, isize Isize);
integers!(u8 U8, u16 U16, u32 U32, u64 U64, u128 U128, usize Usize);
direct!(|old, now| old.to_bits() == now.to_bits(); f32 F32 f32, f64 F64 f64);
direct!(PartialEq::eq; bool Bool NotANumber, char Char NotANumber);
direct!(PartialEq::eq; String String NotANumber, Duration Duration NotANumber);

leaf!(
    PathBuf,
    Path,
    NotANumber,
    |old, now| old.as_os_str() == now.as_os_str(),
    |path| path.to_str().map_or_else(|| Value::List(code_units(path.as_os_str())), Value::from),
    |value| match value {
        Value::String(text) => Some(text.into()),
        Value::List(units) => from_code_units(&units).map(PathBuf::from),
        _ => None,
    }
);

/// Other holders of text.
macro_rules! texts {
    ($($ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl AsField<(), Yielding> for $ty {
            type Scalar = NotANumber;

            fn describe() -> &'static TypeInfo {
                TypeInfo::intern(TypeId::of::<Self>(), || {
                    let leaf = LeafOps {
                        read: |any| Some(Value::from(&**any.downcast_ref::<Self>()?)),
                        write: |any, value| {
                            let (Value::String(new), text) = (value, any.downcast_mut::<Self>()?) else { return None };
                            // Text that is only repeated stays shared.
                            if **text != *new {
                                *text = new.into();
                            }
                            Some(())
                        },
                    };
                    TypeInfo::new(Basics::of::<Self>(), FieldType::String, Some(make_default::<Self>), Shape::Leaf(leaf))
                })
            }

            #[inline]
            fn is_same(old: &Self, now: &Self) -> bool {
                old == now
            }
        }
    )*};
}

texts!(Box<str>, Arc<str>, Cow<'static, str>);
#[cfg(feature = "smol_str")]
texts!(smol_str::SmolStr);

/// For a component that serves any adapter. `Option<EntityId>` is the way to say "maybe none".
impl Reflect for EntityId {
    type Scalar = NotANumber;

    fn type_info() -> &'static TypeInfo {
        const NOBODY: EntityId = EntityId::new(u32::MAX, u32::MAX);
        static INFO: Lazy<TypeInfo> = Lazy::new(|| {
            let leaf = LeafOps {
                read: |any| {
                    Some(Value::Entity(Some(*any.downcast_ref()?).filter(|id| *id != NOBODY)))
                },
                write: |any, value| {
                    let Value::Entity(id) = value else { return None };
                    *any.downcast_mut()? = id.unwrap_or(NOBODY);
                    Some(())
                },
            };
            TypeInfo::new(
                Basics::of::<EntityId>(),
                FieldType::Entity,
                Some(|| Box::new(NOBODY)),
                Shape::Leaf(leaf),
            )
        });
        &INFO
    }

    #[inline]
    fn is_unchanged(old: &Self, now: &Self) -> bool {
        old == now
    }
}

fn code_units(text: &std::ffi::OsStr) -> Vec<Value> {
    #[cfg(windows)]
    let units = std::os::windows::ffi::OsStrExt::encode_wide(text);
    #[cfg(not(windows))]
    let units = text.as_encoded_bytes().iter().copied();
    units.map(Value::from).collect()
}

fn from_code_units(units: &[Value]) -> Option<OsString> {
    fn narrow<U: TryFrom<i128>>(units: &[Value]) -> Option<Vec<U>> {
        units
            .iter()
            .map(|unit| if let Value::Int(n) = unit { U::try_from(*n).ok() } else { None })
            .collect()
    }

    #[cfg(windows)]
    let text = Some(std::os::windows::ffi::OsStringExt::from_wide(&narrow(units)?));
    #[cfg(unix)]
    let text = Some(std::os::unix::ffi::OsStringExt::from_vec(narrow(units)?));
    #[cfg(not(any(windows, unix)))]
    let text = String::from_utf8(narrow(units)?).ok().map(OsString::from);
    text
}

/// The description of an adapter's entity type, for its `Reflect` impl.
pub fn entity_info<A: Adapter>() -> &'static TypeInfo {
    TypeInfo::intern(TypeId::of::<A::Entity>(), || {
        let leaf = LeafOps {
            read: |any| {
                let entity = *any.downcast_ref::<A::Entity>()?;
                Some(Value::Entity((entity != A::NOBODY).then(|| A::id(entity))))
            },
            write: |any, value| {
                let Value::Entity(id) = value else { return None };
                *any.downcast_mut::<A::Entity>()? = id.map_or(Some(A::NOBODY), A::entity)?;
                Some(())
            },
        };
        TypeInfo::new(
            Basics::of::<A::Entity>(),
            FieldType::Entity,
            Some(|| Box::new(A::NOBODY)),
            Shape::Leaf(leaf),
        )
    })
}
