//! What `register_components!` implements.

#![allow(missing_docs, reason = "public only for the macros")]

use crate::{Adapter, Error, Reflect, Store, TypeInfo, TypeRegistry};
use once_cell::sync::OnceCell;
use std::marker::PhantomData;

/// A list of components. `register_components!` implements it.
pub trait ComponentList: ListFor<NoWorld> + 'static {
    /// The registry of this list, or what is contradictory in its declarations, such as two types
    /// from different crates with one name.
    fn try_registry() -> Result<&'static TypeRegistry, Error>;

    /// The registry of this list. It is built on the first call; later calls return the same one.
    ///
    /// # Panics
    /// If [`try_registry`](Self::try_registry) fails: a mistake in the program, not in its data.
    #[track_caller]
    fn registry() -> &'static TypeRegistry {
        match Self::try_registry() {
            Ok(registry) => registry,
            Err(error) => panic!("the component registrations contradict each other:\n{error}"),
        }
    }
}

/// A list whose components the adapter `A` can all store. `register_components!` implements it for
/// every such adapter.
pub trait ListFor<A: Target> {
    #[doc(hidden)]
    fn collect(out: &mut Collector<A>);
}

/// An adapter, or [`NoWorld`].
pub trait Target {
    type Storage;
}

impl<A: Adapter> Target for A {
    type Storage = A::Storage;
}

/// Collects a list for its registry alone.
pub struct NoWorld;

impl Target for NoWorld {
    type Storage = ();
}

/// A line of a list. `where` clauses cannot carry `#[cfg]`, so a line that has one names its type
/// through [`Gate`], which gives [`Absent`] when it is switched off.
pub struct Line<T, const IS_RECORD: bool>(PhantomData<T>);
pub struct Absent;

pub trait Gate<const LINE: u64> {
    type Line;
}

pub trait Stored<A: Target> {
    fn storage() -> Option<A::Storage>;
}

impl<A: Store<T>, T> Stored<A> for Line<T, false> {
    fn storage() -> Option<A::Storage> {
        Some(A::storage())
    }
}

impl<T> Stored<NoWorld> for Line<T, false> {
    fn storage() -> Option<()> {
        Some(())
    }
}

/// No ECS stores a record, so it needs none of an ECS's traits.
impl<A: Target, T> Stored<A> for Line<T, true> {
    fn storage() -> Option<A::Storage> {
        None
    }
}

impl<A: Target> Stored<A> for Absent {
    fn storage() -> Option<A::Storage> {
        None
    }
}

/// One group of a list. Each is an impl of its own, which keeps `where` clauses short.
pub trait Group<A: Target, const GROUP: u64> {
    fn collect(out: &mut Collector<A>);
}

/// Tells groups and gated lines apart (FNV-1a).
pub const fn key(text: &str) -> u64 {
    let (bytes, mut hash, mut index) = (text.as_bytes(), 0xcbf2_9ce4_8422_2325_u64, 0);
    while index < bytes.len() {
        hash = (hash ^ bytes[index] as u64).wrapping_mul(0x0100_0000_01b3);
        index += 1;
    }
    hash
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is in `register_components!`, but is not reflected as a component",
    label = "this line needs a block",
    note = "add `reflect_type!({Self}, {{ … }});`, without `value`, or remove this line"
)]
pub trait Component<M>: Reflect<M> {
    const IS_RECORD: bool = false;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is reflected, but is missing from `register_components!`, or is in two such lists",
    label = "it could not be spawned by name, saved or replicated",
    note = "add `{Self},` to a group of the list, or mark its block `value` if it only lives inside components",
    note = "to have it in two lists, list it in one, and include that in the other: `struct All: Core {{ … }}`"
)]
pub trait Registered<List> {}

pub fn require_component<T: Registered<List>, List>(_: List) {}

#[diagnostic::on_unimplemented(
    message = "the component `{Self}` has no `Default`",
    label = "a file could not leave out any of its fields",
    note = "say so with `no_default` after the name in this block, or derive `Default`"
)]
pub trait HasDefault {}

#[diagnostic::do_not_recommend]
impl<T: Default> HasDefault for T {}

pub fn require_default<T: HasDefault>() {}

pub struct Collector<A: Target> {
    pub(crate) entries: Vec<(&'static TypeInfo, &'static [&'static str], A::Storage)>,
    records: Vec<(&'static TypeInfo, &'static [&'static str])>,
    removed: Vec<&'static str>,
    lists: Vec<std::any::TypeId>,
}

impl<A: Target> Collector<A> {
    pub(crate) fn run<L: ListFor<A>>() -> Self {
        let mut out = Self {
            entries: Vec::new(),
            records: Vec::new(),
            removed: Vec::new(),
            lists: Vec::new(),
        };
        L::collect(&mut out);
        out.entries.sort_by_key(|entry| entry.0.is_resource());
        out
    }

    /// Whether the list is new. Including one twice is harmless.
    pub fn enter(&mut self, list: std::any::TypeId, removed: &[&'static str]) -> bool {
        let new = !self.lists.contains(&list);
        if new {
            self.lists.push(list);
            self.removed.extend(removed);
        }
        new
    }

    pub fn add(
        &mut self,
        info: &'static TypeInfo,
        group: &'static [&'static str],
        storage: Option<A::Storage>,
    ) {
        if let Some(storage) = storage
            && self.entries.iter().all(|entry| entry.0 != info)
        {
            self.entries.push((info, group, storage));
        } else if info.is_record() && self.records.iter().all(|entry| entry.0 != info) {
            self.records.push((info, group));
        }
    }
}

pub const fn component_info<T: Component<M>, M>() -> fn() -> &'static TypeInfo {
    T::type_info
}

pub type RegistryCell = OnceCell<Result<TypeRegistry, Error>>;

pub fn registry_of<L: ListFor<NoWorld>>(
    cell: &'static RegistryCell,
    name: &'static str,
) -> Result<&'static TypeRegistry, Error> {
    let build = || {
        let list = Collector::<NoWorld>::run::<L>();
        let lines = list.entries.iter().map(|&(info, group, ())| (info, group)).chain(list.records);
        let lines = lines.map(|(info, group)| (info, group.join("/").replace("r#", "")));
        TypeRegistry::build(name, lines.collect(), list.removed)
    };
    cell.get_or_init(build).as_ref().map_err(Error::clone)
}
