//! Options, boxes, lists, sets, maps and tuples. Each passes its element's marker through.

use crate::info::{plan::Plan, shape::Filler};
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

/// The elements that `filler` has, each read where it will stay.
fn filled<T: Any + Clone>(element: &Plan, filler: &mut dyn Filler) -> Option<Vec<T>> {
    let (make, mut items) = (element.maker::<T>(), Vec::with_capacity(filler.expected()));
    while filler.more()? {
        filler.element(Place::of(items.push_mut(make()?))?)?;
    }
    Some(items)
}

/// The same for a container of at most one.
fn filled_once<T: Any + Clone>(element: &Plan, filler: &mut dyn Filler) -> Option<Option<T>> {
    if !filler.more()? {
        return Some(None);
    }
    let mut item = element.maker::<T>()()?;
    filler.element(Place::of(&mut item)?).map(|()| Some(item))
}

#[inline]
fn all_unchanged<'a, T: Reflect<M>, M>(
    old: impl ExactSizeIterator<Item = &'a T>,
    now: impl ExactSizeIterator<Item = &'a T>,
) -> bool {
    old.len() == now.len() && old.zip(now).all(|(old, now)| T::is_unchanged(old, now))
}

/// `$iter` and `$iter_mut` must skip in constant time. `$collect` takes what `$read` gives.
macro_rules! sequence {
    ([$($generics:tt)*] $ty:ty, $shape:ident, $field_type:expr, $default:expr,
     |$this:ident| $iter:expr, $iter_mut:expr, $read:ident, |$items:ident| $collect:expr) => {
        impl<T: Reflect<M>, M, $($generics)*> Reflect<M> for $ty {
            type Scalar = T::Scalar;

            fn type_info() -> &'static TypeInfo {
                TypeInfo::intern(TypeId::of::<Self>(), || {
                    let sequence = Sequence {
                        element: T::type_info(),
                        count: |any| any.downcast_ref::<Self>().map_or(0, |$this| $iter.len()),
                        peek: |any, index| {
                            let $this = any.downcast_ref::<Self>()?;
                            Peek::of::<T>($iter.nth(index)?)
                        },
                        place: |any, index| {
                            let $this = any.downcast_mut::<Self>()?;
                            Place::of::<T>($iter_mut.nth(index)?)
                        },
                        collect: |items| {
                            let $items = unbox_all::<T>(items)?;
                            Some(Box::<Self>::new($collect))
                        },
                        fill: |any, element, filler| {
                            let $items = $read::<T>(element, filler)?;
                            *any.downcast_mut::<Self>()? = $collect;
                            Some(())
                        },
                    };
                    TypeInfo::new(Basics::of::<Self>(), $field_type, $default, Shape::$shape(sequence))
                })
            }

            #[inline]
            fn is_unchanged(old: &Self, now: &Self) -> bool {
                let [old, now] = [old, now].map(|$this| $iter);
                all_unchanged::<T, M>(old, now)
            }
        }
    };
}

sequence!([] Option<T>, Option, FieldType::Option(type_of::<T, M>()), Some(make_default::<Self>),
    |this| this.iter(), this.iter_mut(), filled_once, |items| items.into_iter().next());
sequence!([] Box<T>, Boxed, *type_of::<T, M>(), None,
    |this| std::iter::once(&**this), std::iter::once(&mut **this), filled_once, |items| Box::new(items.into_iter().next()?));
sequence!([] Vec<T>, List, FieldType::List(type_of::<T, M>()), Some(make_default::<Self>),
    |this| this.iter(), this.iter_mut(), filled, |items| items);
sequence!([] VecDeque<T>, List, FieldType::List(type_of::<T, M>()), Some(make_default::<Self>),
    |this| this.iter(), this.iter_mut(), filled, |items| items.into());
sequence!([] Box<[T]>, List, FieldType::List(type_of::<T, M>()), Some(make_default::<Self>),
    |this| this.iter(), this.iter_mut(), filled, |items| items.into());
sequence!([const N: usize] [T; N], List, FieldType::Array(type_of::<T, M>(), N), None,
    |this| this.iter(), this.iter_mut(), filled, |items| items.try_into().ok()?);

/// A tree has no room to make.
trait MakeRoom {
    fn make_room(&mut self, _entries: usize) {}
}

impl<T> MakeRoom for BTreeSet<T> {}

impl<K, V> MakeRoom for BTreeMap<K, V> {}

impl<T: Eq + Hash, S: BuildHasher> MakeRoom for HashSet<T, S> {
    fn make_room(&mut self, entries: usize) {
        self.reserve(entries);
    }
}

impl<K: Eq + Hash, V, S: BuildHasher> MakeRoom for HashMap<K, V, S> {
    fn make_room(&mut self, entries: usize) {
        self.reserve(entries);
    }
}

macro_rules! set {
    ([$($generics:tt)*] $ty:ty) => {
        impl<M, $($generics)*> Reflect<M> for $ty {
            type Scalar = T::Scalar;

            fn type_info() -> &'static TypeInfo {
                TypeInfo::intern(TypeId::of::<Self>(), || {
                    let keyed = Keyed {
                        key: T::type_info(),
                        value: None,
                        each: |any, each| {
                            let mut keys = any.downcast_ref::<Self>()?.iter();
                            keys.try_for_each(|key| Peek::of(key).map(|key| each(key, Peek::Other(&()))))
                        },
                        fill: |any, keyed, filler| {
                            let (set, make) = (any.downcast_mut::<Self>()?, keyed.key().maker::<T>());
                            set.clear();
                            set.make_room(filler.expected());
                            while filler.more()? {
                                let mut key = make()?;
                                filler.element(Place::of(&mut key)?)?;
                                set.insert(key).then_some(())?;
                            }
                            Some(())
                        },
                        get: |_, _| None,
                        get_mut: |_, _| None,
                        insert: |any, key, _| Some(any.downcast_mut::<Self>()?.insert(unbox(key)?)),
                    };
                    let field_type = FieldType::Set(type_of::<T, M>());
                    TypeInfo::new(Basics::of::<Self>(), field_type, Some(make_default::<Self>), Shape::Keyed(keyed))
                })
            }

            #[inline]
            fn is_unchanged(old: &Self, now: &Self) -> bool {
                all_unchanged::<T, M>(old.iter(), now.iter())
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
                        each: |any, each| {
                            for (key, value) in any.downcast_ref::<Self>()? {
                                each(Peek::of(key)?, Peek::of(value)?);
                            }
                            Some(())
                        },
                        fill: |any, keyed, filler| {
                            let map = any.downcast_mut::<Self>()?;
                            let (new_key, new_value) = (keyed.key().maker::<K>(), keyed.value()?.maker::<V>());
                            map.clear();
                            map.make_room(filler.expected());
                            while filler.more()? {
                                let (mut key, mut value) = (new_key()?, new_value()?);
                                filler.element(Place::of(&mut key)?)?;
                                filler.value(Place::of(&mut value)?)?;
                                map.insert(key, value).is_none().then_some(())?;
                            }
                            Some(())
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

            // A clone has its original's order, so no key is hashed.
            #[inline]
            fn is_unchanged(old: &Self, now: &Self) -> bool {
                let mut pairs = old.iter().zip(now);
                old.len() == now.len()
                    && pairs.all(|(old, now)| K::is_unchanged(old.0, now.0) && V::is_unchanged(old.1, now.1))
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
    Shape::Record(Record { positional: !fields.is_empty(), fields, construct, ..Record::default() })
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

            #[inline]
            fn is_unchanged(old: &Self, now: &Self) -> bool {
                $($part::is_unchanged(&old.$index, &now.$index))&&+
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
