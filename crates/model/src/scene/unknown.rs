//! Putting fields that this build does not know back into the value that held them.

use crate::check::UnknownField;
use muster_core::{Segment, Value};

/// Puts an unknown field back into `now`. `false` if the struct that it was in is gone.
pub fn put_back(now: &mut Value, loaded: &Value, path: &[Segment], unknown: &UnknownField) -> bool {
    let next = |now: Option<&mut Value>, loaded: Option<&Value>| {
        now.zip(loaded).is_some_and(|(now, loaded)| put_back(now, loaded, &path[1..], unknown))
    };
    match (now, loaded, path.first()) {
        (Value::Option(Some(now)), Value::Option(Some(loaded)), _) => {
            put_back(now, loaded, path, unknown)
        }
        (Value::Variant(name, now), Value::Variant(old, loaded), _) => {
            name == old && put_back(now, loaded, path, unknown)
        }
        (now @ Value::Struct(_), _, None) => {
            now.set_field(unknown.name.clone(), unknown.value.clone())
        }
        (Value::Struct(now), _, Some(Segment::Name(name))) => next(
            now.iter_mut().find(|field| field.0 == *name).map(|field| &mut field.1),
            loaded.field(name),
        ),
        (Value::Tuple(now), Value::Tuple(loaded), Some(Segment::Name(name))) => {
            name.parse().is_ok_and(|index: usize| next(now.get_mut(index), loaded.get(index)))
        }
        (Value::Map(now), Value::Map(loaded), Some(Segment::Key(key))) => {
            // Keys that are entities may have been renumbered out of order.
            let find = |map: &[(Value, Value)]| {
                map.binary_search_by(|entry| entry.0.cmp(key))
                    .ok()
                    .or_else(|| map.iter().position(|entry| entry.0 == *key))
            };
            next(
                find(now).map(|index| &mut now[index].1),
                find(loaded).map(|index| &loaded[index].1),
            )
        }
        (Value::List(now), Value::List(loaded), Some(Segment::Key(Value::Int(index)))) => {
            let index = *index as usize;
            find_element(now, loaded, index)
                .is_some_and(|found| next(now.get_mut(found), loaded.get(index)))
        }
        _ => false,
    }
}

/// Where the element that was loaded at `index` is now.
fn find_element(now: &[Value], loaded: &[Value], index: usize) -> Option<usize> {
    // Fields that were put back already do not count as a change.
    let same = |old: &Value, new: &Value| new.diff(old).is_none();
    let old = loaded.get(index)?;
    if now.get(index).is_some_and(|new| same(old, new)) && now.len() == loaded.len() {
        return Some(index);
    }
    if now.len() == loaded.len()
        && now.get(index).is_some_and(|new| !loaded.iter().any(|other| same(other, new)))
        && !now.iter().any(|new| same(old, new))
    {
        // Edited where it stood. That is a guess unless its neighbours stayed too.
        let stayed = |at: usize| {
            at == index
                || now.get(at).is_none_or(|new| {
                    same(&loaded[at], new) || !loaded.iter().any(|other| same(other, new))
                })
        };
        return (stayed(index.saturating_sub(1)) && stayed(index + 1)).then_some(index);
    }
    let twins_before = loaded[..index].iter().filter(|other| *other == old).count();
    (0..now.len()).filter(|&at| same(old, &now[at])).nth(twins_before)
}
