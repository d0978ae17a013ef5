//! The types of the standard library and of other crates that are stored as another type.

use super::records::Inclusive;
use crate::{
    Range, TypeInfo,
    info::{
        AnyBox,
        as_field::{AsField, Yielding},
        decl::NotANumber,
        proxy::{Proxy, convert_from, typed},
        shape::Basics,
    },
};
use std::{
    any::TypeId,
    borrow::Cow,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6},
    num::NonZero,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

/// Both conversions give a `Result` whose error is text. `blank` is any value of the type.
macro_rules! converted {
    (
        [$($generics:tt)*] $ty:ty: $marker:ty, $name:expr, as $stored:ty: $stored_marker:ty, $tier:ty, scalar $scalar:ty,
        to $to:expr, from $from:expr $(, blank $blank:expr)? $(, range $range:expr)?
    ) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> AsField<$marker, Yielding> for $ty {
            type Scalar = $scalar;

            fn describe() -> &'static TypeInfo {
                TypeInfo::intern(TypeId::of::<Self>(), || {
                    let mut proxy = Proxy::new(
                        <$stored as AsField<$stored_marker, $tier>>::describe(),
                        |value, _| {
                            let to: fn(&Self) -> Result<$stored, String> = $to;
                            Ok(Box::new(to(typed(value)?)?))
                        },
                        |stored| convert_from::<Self, $stored, String>(stored, $from),
                    );
                    proxy.range = None$(.or($range))?;
                    let blank: Option<fn() -> AnyBox> = None$(.or(Some(|| Box::<Self>::new($blank))))?;
                    proxy.describe($name, Basics::of::<Self>(), blank)
                })
            }
        }
    };
    ($ty:ty, $name:expr, as $stored:ty, scalar $scalar:ty, $($rest:tt)*) => {
        converted!([] $ty: (), $name, as $stored: (), crate::info::as_field::Own, scalar $scalar, $($rest)*);
    };
}

macro_rules! non_zero {
    ($($ty:ident)*) => {$(
        converted!(NonZero<$ty>, concat!("NonZero<", stringify!($ty), ">"), as $ty, scalar $ty,
            to |number| Ok(number.get()),
            from |number| Self::new(number).ok_or_else(|| "it cannot be 0".into()),
            blank const { NonZero::new(1).unwrap() },
            range ($ty::MIN == 0).then(|| Range { min: Some(1.into()), max: None }));
    )*};
}

non_zero!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

/// Types that are stored as the text that they print.
macro_rules! printed {
    ($($ty:ty, $name:literal, $blank:expr;)*) => {$(
        converted!($ty, $name, as String, scalar NotANumber,
            to |value| match value.to_string() {
                text if text.parse() == Ok(*value) => Ok(text),
                text => Err(format!("`{text}` does not say all that it holds")),
            },
            from |text| text.trim().parse::<Self>().map_err(|why| why.to_string()),
            blank $blank);
    )*};
}

printed! {
    IpAddr, "IP address", Ipv4Addr::UNSPECIFIED.into();
    Ipv4Addr, "IPv4 address", Self::UNSPECIFIED;
    Ipv6Addr, "IPv6 address", Self::UNSPECIFIED;
    SocketAddr, "address with a port", (Ipv4Addr::UNSPECIFIED, 0).into();
    SocketAddrV4, "IPv4 address with a port", Self::new(Ipv4Addr::UNSPECIFIED, 0);
    SocketAddrV6, "IPv6 address with a port", Self::new(Ipv6Addr::UNSPECIFIED, 0, 0, 0);
}

#[cfg(feature = "uuid")]
printed! { uuid::Uuid, "UUID", Self::nil(); }

macro_rules! paths {
    ($($ty:ty),*) => {$(
        converted!($ty, "path", as PathBuf, scalar NotANumber, to |path| Ok(path.to_path_buf()), from |path| Ok(path.into()));
    )*};
}

paths!(Box<Path>, Arc<Path>, Cow<'static, Path>);

converted!(SystemTime, "time", as i128, scalar NotANumber,
    to |time| Ok(nanoseconds_since_1970(*time)), from time_of_nanoseconds, blank UNIX_EPOCH);

fn nanoseconds_since_1970(time: SystemTime) -> i128 {
    time.duration_since(UNIX_EPOCH).map_or_else(
        |before| -(before.duration().as_nanos() as i128),
        |after| after.as_nanos() as i128,
    )
}

fn time_of_nanoseconds(since_1970: i128) -> Result<SystemTime, String> {
    let distance = Some(since_1970.unsigned_abs())
        .filter(|&nanos| nanos <= Duration::MAX.as_nanos())
        .map(Duration::from_nanos_u128);
    let moved = |distance| {
        if since_1970 < 0 {
            UNIX_EPOCH.checked_sub(distance)
        } else {
            UNIX_EPOCH.checked_add(distance)
        }
    };
    distance.and_then(moved).ok_or_else(|| "the system cannot hold it".into())
}

converted!([T: AsField<M, Tier>, M, Tier] RangeInclusive<T>: (M, Tier), "range", as Inclusive<T>: (M, Tier), Yielding, scalar NotANumber,
    to |range| Ok(Inclusive { start: range.start().clone(), end: range.end().clone() }),
    from |range| Ok(range.start..=range.end));

#[cfg(any(feature = "arrayvec", feature = "indexmap"))]
use super::sequences::AnyList;

#[cfg(feature = "arrayvec")]
mod of_arrayvec {
    use super::*;
    use arrayvec::{ArrayString, ArrayVec};

    converted!([T: AsField<M, Tier>, M, Tier, const N: usize] ArrayVec<T, N>: (M, Tier), "ArrayVec", as AnyList<T>: (M, Tier), Yielding, scalar T::Scalar,
        to |items| Ok(AnyList(items.to_vec())),
        from |AnyList(items)| match items.len() {
            length if length > N => Err(format!("it holds at most {N} elements, not {length}")),
            _ => Ok(items.into_iter().collect()),
        },
        blank Self::new());
    converted!([const N: usize] ArrayString<N>: (), "ArrayString", as String: (), crate::info::as_field::Own, scalar NotANumber,
        to |text| Ok(text.to_string()),
        from |text| Self::from(&text).map_err(|_| format!("it holds at most {N} bytes, not {}", text.len())),
        blank Self::new());
}

/// These are lists, as a stored map or set is sorted and their order is what they are for.
#[cfg(feature = "indexmap")]
mod of_indexmap {
    use super::*;
    use crate::impls::tuples::AnyPair;
    use indexmap::{IndexMap, IndexSet};
    use std::hash::{BuildHasher, Hash};

    /// Fails if collecting has made fewer than were given.
    fn distinct<C>(given: usize, collected: C, length: fn(&C) -> usize) -> Result<C, String> {
        if length(&collected) == given { Ok(collected) } else { Err("a key is given twice".into()) }
    }

    converted!([T: AsField<M, Tier> + Eq + Hash, M, Tier, S: BuildHasher + Default + Clone + Send + Sync + 'static]
        IndexSet<T, S>: (M, Tier), "IndexSet", as AnyList<T>: (M, Tier), Yielding, scalar T::Scalar,
        to |set| Ok(AnyList(set.iter().cloned().collect())),
        from |AnyList(items)| distinct(items.len(), Self::from_iter(items), Self::len),
        blank Self::default());
    converted!([K: AsField<KM, KT> + Eq + Hash, V: AsField<VM, VT>, KM, KT, VM, VT, S: BuildHasher + Default + Clone + Send + Sync + 'static]
        IndexMap<K, V, S>: (KM, KT, VM, VT), "IndexMap", as AnyList<AnyPair<K, V>>: ((KM, KT, VM, VT), Yielding), Yielding, scalar NotANumber,
        to |map| Ok(AnyList(map.iter().map(|(key, value)| AnyPair((key.clone(), value.clone()))).collect())),
        from |AnyList(entries)| distinct(entries.len(), Self::from_iter(entries.into_iter().map(|entry| entry.0)), Self::len),
        blank Self::default());
}
