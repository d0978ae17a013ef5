//! Sets and maps.

use super::container::{
    Container, all_unchanged, container_of_one, reflect_container, type_of, yielding_container,
};
use crate::{
    FieldType, Reflect, TypeInfo,
    info::{
        as_field::{AsField, Own, Yielding},
        decl::{make_default, unbox},
        place::{Peek, Place},
        shape::{Basics, Keyed, Shape},
    },
};
use std::{
    any::TypeId,
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    hash::{BuildHasher, Hash},
};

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
    ($tier:ident [$($bounds:tt)*] [$($generics:tt)*] $ty:ty) => {
        container_of_one!($tier [$($bounds)*] [$($generics)*] $ty);

        impl<T: AsField<M, Tier> $($bounds)*, M, Tier, $($generics)*> Container<(M, Tier)> for $ty {
            fn info() -> &'static TypeInfo {
                TypeInfo::intern(TypeId::of::<Self>(), || {
                    let keyed = Keyed {
                        key: T::describe(),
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
                    let field_type = FieldType::Set(type_of::<T, M, Tier>());
                    TypeInfo::new(Basics::of::<Self>(), field_type, Some(make_default::<Self>), Shape::Keyed(keyed))
                })
            }

            #[inline]
            fn are_same(old: &Self, now: &Self) -> bool {
                all_unchanged::<T, M, Tier>(old.iter(), now.iter())
            }
        }
    };
}

set!(own [+ Ord] [] BTreeSet<T>);
set!(own [+ Eq + Hash] [S: BuildHasher + Default + Clone + Send + Sync + 'static] HashSet<T, S>);

macro_rules! map {
    (own [$($bounds:tt)*] [$($generics:tt)*] $ty:ty) => {
        reflect_container!([K: Reflect<KM> $($bounds)*, V: Reflect<VM>, KM, VM, $($generics)*]
            $ty: (KM, VM), (KM, Own, VM, Own), <V as Reflect<VM>>::Scalar);
        yielding_container!([K: Reflect<KM> $($bounds)*, V: AsField<VM, Yielding>, KM, VM, $($generics)*]
            $ty: (KM, VM), (KM, Own, VM, Yielding), V::Scalar);
        yielding_container!([K: AsField<KM, Yielding> $($bounds)*, V: AsField<VM, VT>, KM, VM, VT, $($generics)*]
            $ty: (KM, VM, VT), (KM, Yielding, VM, VT), V::Scalar);
        map!([$($bounds)*] [$($generics)*] $ty);
    };
    (yielding [$($bounds:tt)*] [$($generics:tt)*] $ty:ty) => {
        yielding_container!([K: AsField<KM, KT> $($bounds)*, V: AsField<VM, VT>, KM, KT, VM, VT, $($generics)*]
            $ty: (KM, KT, VM, VT), (KM, KT, VM, VT), V::Scalar);
        map!([$($bounds)*] [$($generics)*] $ty);
    };
    ([$($bounds:tt)*] [$($generics:tt)*] $ty:ty) => {
        impl<K: AsField<KM, KT> $($bounds)*, V: AsField<VM, VT>, KM, KT, VM, VT, $($generics)*> Container<(KM, KT, VM, VT)> for $ty {
            fn info() -> &'static TypeInfo {
                TypeInfo::intern(TypeId::of::<Self>(), || {
                    let keyed = Keyed {
                        key: K::describe(),
                        value: Some(V::describe()),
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
                    let field_type = FieldType::Map(type_of::<K, KM, KT>(), type_of::<V, VM, VT>());
                    TypeInfo::new(Basics::of::<Self>(), field_type, Some(make_default::<Self>), Shape::Keyed(keyed))
                })
            }

            // A clone has its original's order, so no key is hashed.
            #[inline]
            fn are_same(old: &Self, now: &Self) -> bool {
                let mut pairs = old.iter().zip(now);
                old.len() == now.len()
                    && pairs.all(|(old, now)| K::is_same(old.0, now.0) && V::is_same(old.1, now.1))
            }
        }
    };
}

map!(own [+ Ord] [] BTreeMap<K, V>);
map!(own [+ Eq + Hash] [S: BuildHasher + Default + Clone + Send + Sync + 'static] HashMap<K, V, S>);

#[cfg(feature = "hashbrown")]
mod of_hashbrown {
    use super::*;

    impl<T: Eq + Hash, S: BuildHasher> MakeRoom for hashbrown::HashSet<T, S> {
        fn make_room(&mut self, entries: usize) {
            self.reserve(entries);
        }
    }

    impl<K: Eq + Hash, V, S: BuildHasher> MakeRoom for hashbrown::HashMap<K, V, S> {
        fn make_room(&mut self, entries: usize) {
            self.reserve(entries);
        }
    }

    set!(yielding [+ Eq + Hash] [S: BuildHasher + Default + Clone + Send + Sync + 'static] hashbrown::HashSet<T, S>);
    map!(yielding [+ Eq + Hash] [S: BuildHasher + Default + Clone + Send + Sync + 'static] hashbrown::HashMap<K, V, S>);
}

#[cfg(feature = "bevy-collections")]
mod of_bevy {
    use super::*;
    use bevy_ecs::entity::{EntityEquivalent, EntityEquivalentHashMap, EntityEquivalentHashSet};
    use bevy_platform::collections::{HashMap, HashSet};

    impl<T, S> MakeRoom for HashSet<T, S> {}
    impl<K, V, S> MakeRoom for HashMap<K, V, S> {}
    impl<T: EntityEquivalent + Hash> MakeRoom for EntityEquivalentHashSet<T> {}
    impl<K: EntityEquivalent + Hash, V> MakeRoom for EntityEquivalentHashMap<K, V> {}

    set!(yielding [+ Eq + Hash] [S: BuildHasher + Default + Clone + Send + Sync + 'static] HashSet<T, S>);
    map!(yielding [+ Eq + Hash] [S: BuildHasher + Default + Clone + Send + Sync + 'static] HashMap<K, V, S>);
    set!(yielding [+ EntityEquivalent + Hash] [] EntityEquivalentHashSet<T>);
    map!(yielding [+ EntityEquivalent + Hash] [] EntityEquivalentHashMap<K, V>);
}
