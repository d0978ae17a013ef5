//! A `bitflags` type, stored as a set of an enum that has a variant for each flag.

use crate::{
    OwnedValue, Reflect, Rules, TypeInfo, Value,
    info::{
        AnyBox,
        dynamic::{self, Field},
        proxy::{Proxy, typed},
    },
};
use bitflags::Flags;
use std::any::Any;

/// The variant for the bits that have no name, which a mask such as `!0` has.
const UNNAMED: &str = "Bits";

pub fn by_flags<T: Flags<Bits: Reflect> + Send + Sync>(name: &'static str) -> Proxy {
    let names =
        T::FLAGS.iter().filter(|flag| flag.is_named()).map(|flag| (flag.name(), Vec::new()));
    let variants = names.chain([(UNNAMED, vec![Field::new("0")])]).collect();
    let flag = dynamic::enumeration(name, std::any::type_name::<T>(), variants);
    flag.all_fields().for_each(|bits| dynamic::set_type(bits, T::Bits::type_info()));
    Proxy::new(dynamic::keyed(flag, None), to_names::<T>, from_names::<T>)
}

fn to_names<T: Flags<Bits: Reflect>>(
    flags: &dyn Any,
    stored: &'static TypeInfo,
) -> Result<AnyBox, String> {
    let mut names = typed::<T>(flags)?.iter_names();
    let mut members = Vec::from_iter(names.by_ref().map(|(name, _)| Value::variant(name)));
    if !names.remaining().is_empty() {
        let bits = Value::of(&names.remaining().bits());
        members.push(Value::Variant(UNNAMED.into(), Box::new(Value::Tuple(vec![bits]))));
    }
    Ok(stored.create_from(&Value::List(members), Rules::Stored).map_err(|why| why.to_string())?.any)
}

fn from_names<T: Flags<Bits: Reflect> + Send + Sync>(stored: OwnedValue) -> Result<AnyBox, String> {
    let mut flags = T::empty();
    for member in stored.view().elements().into_iter().flatten() {
        let named = member.variant().and_then(|variant| T::from_name(variant.name()));
        flags.insert(match named {
            Some(flag) => flag,
            None => T::from_bits_retain(member.get("0").map_err(|why| why.to_string())?),
        });
    }
    Ok(Box::new(flags))
}
