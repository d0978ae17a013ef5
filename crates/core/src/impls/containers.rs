//! Options, boxes, lists, sets, maps and tuples. Each passes its element's marker through.

use crate::{
    FieldInfo, FieldType, Reflect, TypeInfo,
    field_type::INDEX_NAMES,
    info::{
        AnyBox,
        decl::{NotANumber, make_default, unbox},
        field::{Access, FieldAt},
        place::{Peek, Place},
        shape::{Basics, Construct, Keyed, PeekAt, PlaceAt, Record, Sequence, Shape, TypeFn},
    },
};
use std::{
    any::{Any, TypeId},
    collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque},
    hash::{BuildHasher, Hash},
    marker::PhantomData,
};

fn type_of<T: Reflect<M>, M>() -> Box<FieldType> {
    Box::new(T::type_info().field_type().clone())
}

fn unbox_all<T: Any>(items: Vec<AnyBox>) -> Option<Vec<T>> {
    items.into_iter().map(unbox).collect()
}

macro_rules! sequence {
    ([$($generics:tt)*] $ty:ty, $shape:ident, $field_type:expr, $default:expr,
     |$this:ident, $index:ident| $get:expr, $get_mut:expr, |$items:ident| $collect:expr) => {
        impl<T: Reflect<M>, M, $($generics)*> Reflect<M> for $ty {
            type Scalar = T::Scalar;

            fn type_info() -> &'static TypeInfo {
                TypeInfo::intern(TypeId::of::<Self>(), || {
                    let sequence = Sequence {
                        element: T::type_info(),
                        get: |any, $index| {
                            let $this = any.downcast_ref::<Self>()?;
                            let element: &T = $get?;
                            Some(element)
                        },
                        get_mut: |any, $index| {
                            let $this = any.downcast_mut::<Self>()?;
                            let element: &mut T = $get_mut?;
                            Some(element)
                        },
                        collect: |items| {
                            let $items = unbox_all::<T>(items)?;
                            Some(Box::<Self>::new($collect))
                        },
                    };
                    TypeInfo::new(Basics::of::<Self>(), $field_type, $default, Shape::$shape(sequence))
                })
            }
        }
    };
}

sequence!([] Option<T>, Option, FieldType::Option(type_of::<T, M>()), Some(make_default::<Self>),
    |this, i| this.iter().nth(i), this.iter_mut().nth(i), |items| items.into_iter().next());
sequence!([] Box<T>, Boxed, *type_of::<T, M>(), None,
    |this, i| (i == 0).then_some(&**this), (i == 0).then_some(&mut **this),
    |items| Box::new(items.into_iter().next()?));
sequence!([] Vec<T>, List, FieldType::List(type_of::<T, M>()), Some(make_default::<Self>),
    |this, i| this.get(i), this.get_mut(i), |items| items);
sequence!([] VecDeque<T>, List, FieldType::List(type_of::<T, M>()), Some(make_default::<Self>),
    |this, i| this.get(i), this.get_mut(i), |items| items.into());
sequence!([] Box<[T]>, List, FieldType::List(type_of::<T, M>()), Some(make_default::<Self>),
    |this, i| this.get(i), this.get_mut(i), |items| items.into());
sequence!([const N: usize] [T; N], List, FieldType::Array(type_of::<T, M>(), N), None,
    |this, i| this.get(i), this.get_mut(i), |items| items.try_into().ok()?);

macro_rules! set {
    ([$($generics:tt)*] $ty:ty) => {
        impl<M, $($generics)*> Reflect<M> for $ty {
            type Scalar = T::Scalar;

            fn type_info() -> &'static TypeInfo {
                TypeInfo::intern(TypeId::of::<Self>(), || {
                    let keyed = Keyed {
                        key: T::type_info(),
                        value: None,
                        entries: |any| any.downcast_ref::<Self>().into_iter().flatten().map(|key| (key as _, &() as _)).collect(),
                        get: |_, _| None,
                        get_mut: |_, _| None,
                        insert: |any, key, _| Some(any.downcast_mut::<Self>()?.insert(unbox(key)?)),
                    };
                    let field_type = FieldType::Set(type_of::<T, M>());
                    TypeInfo::new(Basics::of::<Self>(), field_type, Some(make_default::<Self>), Shape::Keyed(keyed))
                })
            }
        }
    };
}

set!([T: Reflect<M> + Ord] BTreeSet<T>);
set!([T: Reflect<M> + Eq + Hash, S: BuildHasher + Default + Clone + Send + Sync + 'static] HashSet<T, S>);

macro_rules! map {
    ([$($generics:tt)*] $ty:ty) => {
        impl<KM, VM, V: Reflect<VM>, $($generics)*> Reflect<(KM, VM)> for $ty {
            type Scalar = V::Scalar;

            fn type_info() -> &'static TypeInfo {
                TypeInfo::intern(TypeId::of::<Self>(), || {
                    let keyed = Keyed {
                        key: K::type_info(),
                        value: Some(V::type_info()),
                        entries: |any| {
                            let entries = any.downcast_ref::<Self>().into_iter().flatten();
                            entries.map(|(key, value)| (key as _, value as _)).collect()
                        },
                        get: |any, key| Some(any.downcast_ref::<Self>()?.get(key.downcast_ref::<K>()?)?),
                        get_mut: |any, key| Some(any.downcast_mut::<Self>()?.get_mut(key.downcast_ref::<K>()?)?),
                        insert: |any, key, value| {
                            Some(any.downcast_mut::<Self>()?.insert(unbox(key)?, unbox(value)?).is_none())
                        },
                    };
                    let field_type = FieldType::Map(type_of::<K, KM>(), type_of::<V, VM>());
                    TypeInfo::new(Basics::of::<Self>(), field_type, Some(make_default::<Self>), Shape::Keyed(keyed))
                })
            }
        }
    };
}

map!([K: Reflect<KM> + Ord] BTreeMap<K, V>);
map!([K: Reflect<KM> + Eq + Hash, S: BuildHasher + Default + Clone + Send + Sync + 'static] HashMap<K, V, S>);

/// The shape of a tuple or glam type.
pub(super) fn positional(
    names: &[&'static str],
    types: &[TypeFn],
    get: PeekAt,
    get_mut: PlaceAt,
    construct: Option<Construct>,
) -> Shape {
    let field = |(index, (name, ty)): (usize, (&&'static str, &TypeFn))| {
        FieldInfo::new(name, *ty, Access::Stored(FieldAt { get, get_mut, index }))
    };
    let fields: Vec<_> = names.iter().zip(types).enumerate().map(field).collect();
    Shape::Record(Record { positional: !fields.is_empty(), fields, bases: Vec::new(), construct })
}

macro_rules! tuples {
    ($(($($index:tt $part:ident $marker:ident)+))*) => {$(
        impl<$($part: Reflect<$marker>, $marker),+> Reflect<($($marker,)+)> for ($($part,)+) {
            type Scalar = NotANumber;

            fn type_info() -> &'static TypeInfo {
                TypeInfo::intern(TypeId::of::<Self>(), || {
                    let shape = positional(
                        &INDEX_NAMES,
                        &[$($part::type_info),+],
                        |any, index| match (any.downcast_ref::<Self>()?, index) {
                            $((this, $index) => Peek::of(&this.$index),)+
                            _ => None,
                        },
                        |any, index| match (any.downcast_mut::<Self>()?, index) {
                            $((this, $index) => Place::of(&mut this.$index),)+
                            _ => None,
                        },
                        Some(|parts| Some(Box::new(($(parts.take::<$part>()?,)+)))),
                    );
                    let field_type = FieldType::Tuple(vec![$(*type_of::<$part, $marker>()),+]);
                    TypeInfo::new(Basics::of::<Self>(), field_type, None, shape)
                })
            }
        }
    )*};
}

tuples! {
    (0 A MA)
    (0 A MA 1 B MB)
    (0 A MA 1 B MB 2 C MC)
    (0 A MA 1 B MB 2 C MC 3 D MD)
    (0 A MA 1 B MB 2 C MC 3 D MD 4 E ME)
    (0 A MA 1 B MB 2 C MC 3 D MD 4 E ME 5 F MF)
    (0 A MA 1 B MB 2 C MC 3 D MD 4 E ME 5 F MF 6 G MG)
    (0 A MA 1 B MB 2 C MC 3 D MD 4 E ME 5 F MF 6 G MG 7 H MH)
    (0 A MA 1 B MB 2 C MC 3 D MD 4 E ME 5 F MF 6 G MG 7 H MH 8 I MI)
    (0 A MA 1 B MB 2 C MC 3 D MD 4 E ME 5 F MF 6 G MG 7 H MH 8 I MI 9 J MJ)
    (0 A MA 1 B MB 2 C MC 3 D MD 4 E ME 5 F MF 6 G MG 7 H MH 8 I MI 9 J MJ 10 K MK)
    (0 A MA 1 B MB 2 C MC 3 D MD 4 E ME 5 F MF 6 G MG 7 H MH 8 I MI 9 J MJ 10 K MK 11 L ML)
}

fn unit<T: Any + Clone + Default + Send + Sync>() -> &'static TypeInfo {
    TypeInfo::intern(TypeId::of::<T>(), || {
        let shape = Shape::Record(Record::default());
        TypeInfo::new(
            Basics::of::<T>(),
            FieldType::Tuple(Vec::new()),
            Some(make_default::<T>),
            shape,
        )
    })
}

impl Reflect for () {
    type Scalar = NotANumber;

    fn type_info() -> &'static TypeInfo {
        unit::<Self>()
    }
}

/// `T` need not be reflected, so a `Handle<T>` can be.
impl<T: ?Sized + 'static> Reflect for PhantomData<T>
where
    Self: Send + Sync,
{
    type Scalar = NotANumber;

    fn type_info() -> &'static TypeInfo {
        unit::<Self>()
    }
}
