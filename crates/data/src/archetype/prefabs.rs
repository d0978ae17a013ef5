//! [`Prefabs`]: a library's archetypes and records, as the game's own types.

use super::{overrides::Overrides, prefab::Prefab};
use crate::{library::Library, refusal::instantiate_checked};
use foldhash::HashMap;
use muster_core::{
    __private::OnceCell, Adapter, ComponentFactory, Error, ErrorKind, OwnedValue, TypeInfo,
};
use muster_model::{Archetype, key_of};
use muster_syntax::{Diagnostic, Diagnostics};
use std::{
    any::{Any, TypeId, type_name},
    collections::{BTreeMap, BTreeSet},
    fmt,
    sync::Arc,
};

/// Every archetype and record of a [`Library`], compiled. Each is found by its name or by an alias, so the text of an
/// `archetype` or `refers_to` field leads to it in one call.
///
/// ```
/// # use muster::{Library, Hecs};
/// # use muster_components::*;
/// let text = r#"Record(kind: "CraftingRecipe", fields: (seconds: 30.0))"#;
/// let library = Library::from_texts([("Bread.ron", text)], Components::registry().schema());
/// let prefabs = library.compile(&Components::factory::<Hecs>())?;
/// assert_eq!(prefabs.record::<CraftingRecipe>("Bread")?.seconds, 30.0);
/// assert_eq!(prefabs.records::<CraftingRecipe>()?.len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Prefabs<A: Adapter> {
    factory: ComponentFactory<A>,
    /// Those of a pack are filled when they are first asked for.
    archetypes: HashMap<String, OnceCell<Prefab<A>>>,
    /// By their kind, and then by their names.
    records: HashMap<TypeId, Records>,
    /// From the library's key for an alias to that for today's name.
    aliases: HashMap<String, String>,
    /// The names of the abstract archetypes, for the message about spawning one.
    abstracts: BTreeSet<String>,
    pack: Option<Library>,
}

impl Library {
    /// Compiles each archetype and record once. It fails if any of them has an error. Those of a pack were checked when
    /// that was made, so each waits until it is first used.
    pub fn compile<A: Adapter>(
        &self,
        factory: &ComponentFactory<A>,
    ) -> Result<Prefabs<A>, Diagnostics> {
        if self.is_packed() {
            return Ok(Prefabs::of_pack(self, factory));
        }
        let mut prefabs = Prefabs::empty(factory);
        let refused = prefabs.update(self, self.keys());
        let broken = self
            .graph()
            .broken()
            .filter(|one| !one.is_patch)
            .filter_map(|one| self.get(&one.key).err())
            .flatten();
        // A patch whose target is not there breaks no archetype.
        let astray =
            self.graph().broken().any(|one| one.is_patch && self.path_of(&one.key).is_none());
        let astray = astray.then(|| self.diagnostics()).into_iter().flatten();
        Diagnostics::from_iter(broken.chain(astray).chain(refused.into_values()))
            .into_result()
            .map(|()| prefabs)
    }
}

fn compile_record(info: &'static TypeInfo, record: &Archetype) -> Result<Arc<OwnedValue>, Error> {
    match record.entities()[0].component(info.name()) {
        Some(value) => instantiate_checked(info, value).map(Arc::new),
        None => info.create().map(Arc::new),
    }
}

impl<A: Adapter> Prefabs<A> {
    /// Short for [`Library::load`] and [`Library::compile`], for a game that needs no library: one that
    /// loads no levels and does not replicate.
    pub fn load(
        assets: impl AsRef<std::path::Path>,
        factory: &ComponentFactory<A>,
    ) -> Result<Self, Diagnostics> {
        Library::load(assets, factory.registry().schema())?.compile(factory)
    }

    /// No prefabs, for [`update`](Self::update) to fill.
    #[doc(hidden)]
    pub fn empty(factory: &ComponentFactory<A>) -> Self {
        let records =
            factory.registry().records().iter().map(|info| (info.id(), BTreeMap::new())).collect();
        let (archetypes, aliases, abstracts, pack) = Default::default();
        Self { factory: factory.clone(), archetypes, records, aliases, abstracts, pack }
    }

    /// Prefabs that are made when they are first used.
    #[doc(hidden)]
    pub fn of_pack(library: &Library, factory: &ComponentFactory<A>) -> Self {
        let mut prefabs = Self { pack: Some(library.clone()), ..Self::empty(factory) };
        for one in library.listed() {
            match (one.is_abstract, one.kind) {
                (true, _) => _ = prefabs.abstracts.insert(one.key.into()),
                (false, None) => _ = prefabs.archetypes.insert(one.key.into(), OnceCell::new()),
                (false, Some(_)) => prefabs
                    .records_of(one.key)
                    .into_iter()
                    .for_each(|(_, name, all)| _ = all.insert(name.into(), OnceCell::new())),
            }
        }
        prefabs.update(library, []);
        prefabs
    }

    /// If a key is a record's: its type, its name, and the records of its kind.
    fn records_of<'k>(
        &mut self,
        key: &'k str,
    ) -> Option<(&'static TypeInfo, &'k str, &mut Records)> {
        let (kind, name) = key.split_once(':')?;
        let info = self.factory.registry().by_name(kind)?;
        Some((info, name, self.records.get_mut(&info.id())?))
    }

    /// Compiles these archetypes and records of the library again, and drops those that it does not have. One
    /// that the engine refuses stays as it was; the result says why.
    #[doc(hidden)]
    pub fn update<'n>(
        &mut self,
        library: &Library,
        keys: impl IntoIterator<Item = &'n str>,
    ) -> BTreeMap<String, Diagnostic> {
        self.aliases = library.aliases().map(|(alias, name)| (alias.into(), name.into())).collect();
        let mut refused = BTreeMap::new();
        for key in keys {
            if let Err(error) = self.update_one(key, library.find(key)) {
                let all = library
                    .find(key)
                    .map(|found| library.refusals(self.factory.registry(), &found));
                refused.insert(
                    key.into(),
                    all.into_iter()
                        .flatten()
                        .next()
                        .unwrap_or_else(|| library.refused(key, 0, &error)),
                );
            }
        }
        refused
    }

    fn update_one(&mut self, key: &str, found: Option<Arc<Archetype>>) -> Result<(), Error> {
        self.abstracts.remove(key);
        self.abstracts.extend(
            found.iter().filter(|found| found.is_abstract()).map(|found| found.name().into()),
        );
        // After a rename, the old name finds the new one.
        let newer = found.filter(|found| !found.is_abstract());
        let own = newer.as_ref().filter(|found| found.name() == key);
        if own.is_none_or(|own| own.record_kind().is_some())
            && let Some((info, name, all)) = self.records_of(key)
        {
            match own {
                Some(record) => all.insert(name.into(), compile_record(info, record)?.into()),
                None => all.remove(name),
            };
            return Ok(());
        }
        let old = match own {
            Some(own) => self
                .archetypes
                .insert(key.into(), Prefab::new(&self.factory, Arc::clone(own))?.into()),
            None => self.archetypes.remove(key),
        };
        if let Some((old, newer)) = old.and_then(OnceCell::into_inner).zip(newer) {
            old.archetype.replace_by(&newer);
        }
        Ok(())
    }

    /// Binds the handles of each record. Those of an archetype wait until it is spawned.
    #[doc(hidden)]
    pub fn bind_handles(&mut self, loader: &mut dyn Any) {
        for &info in self.factory.registry().records().iter().filter(|info| info.holds_handles()) {
            let mut all = self.records.remove(&info.id()).unwrap_or_default();
            for (name, cell) in &mut all {
                if self.compiled(info, (name, cell)).is_ok()
                    && let Some(record) = cell.get_mut()
                {
                    info.bind_handles(Arc::make_mut(record).view_mut().into_any(), loader);
                }
            }
            self.records.insert(info.id(), all);
        }
    }

    /// The archetypes' names, sorted.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        BTreeSet::from_iter(self.archetypes.keys().map(String::as_str)).into_iter()
    }

    fn unpacked(&self, key: &str) -> Result<Arc<Archetype>, Error> {
        self.pack
            .as_ref()
            .and_then(|pack| pack.find(key))
            .ok_or_else(|| Error::new(ErrorKind::Refused, format!("the pack's `{key}` is damaged")))
    }

    /// [`get`](Self::get), with no account of why there is none.
    pub(super) fn find(&self, name: &str) -> Option<Result<&Prefab<A>, Error>> {
        let cell =
            self.archetypes.get(name).or_else(|| self.archetypes.get(self.aliases.get(name)?))?;
        Some(cell.get_or_try_init(|| Prefab::new(&self.factory, self.unpacked(name)?)))
    }

    /// The prefab of an archetype. Keep it to spawn without looking up the name.
    pub fn get(&self, name: &str) -> Result<&Prefab<A>, Error> {
        self.find(name).unwrap_or_else(|| {
            Err(self
                .abstract_error(name)
                .unwrap_or_else(|| Error::unknown("archetype", name, self.names())))
        })
    }

    fn abstract_error(&self, key: &str) -> Option<Error> {
        let message = || format!("`{key}` is abstract, so only what extends it can be used");
        self.abstracts.contains(key).then(|| Error::new(ErrorKind::Refused, message()))
    }

    /// Spawns an archetype by name, and returns its root.
    pub fn spawn(&self, world: &mut A::World, name: &str) -> Result<A::Entity, Error> {
        self.get(name)?.spawn(world)
    }

    /// The same, with some values replaced.
    pub fn spawn_with(
        &self,
        world: &mut A::World,
        name: &str,
        overrides: &Overrides,
    ) -> Result<A::Entity, Error> {
        self.get(name)?.spawn_with(world, overrides)
    }

    /// The record of the kind `T` that has this name.
    pub fn record<T: Any>(&self, name: &str) -> Result<&T, Error> {
        let (info, all) = self.kind::<T>()?;
        let key = || key_of(Some(info.name()), name);
        let by_alias =
            || all.get_key_value(self.aliases.get(&key())?.get(info.name().len() + 1..)?);
        let unknown = || {
            self.abstract_error(&key()).unwrap_or_else(|| {
                Error::unknown(info.name(), name, all.keys().map(String::as_str))
            })
        };
        self.typed(info, all.get_key_value(name).or_else(by_alias).ok_or_else(unknown)?)
    }

    /// Each record of the kind `T` that is not abstract, with its name, sorted by that.
    pub fn records<T: Any>(&self) -> Result<Vec<(&str, &T)>, Error> {
        let (info, all) = self.kind::<T>()?;
        all.iter().map(|entry| Ok((&**entry.0, self.typed(info, entry)?))).collect()
    }

    fn kind<T: Any>(&self) -> Result<(&'static TypeInfo, &Records), Error> {
        let id = TypeId::of::<T>();
        self.factory.registry().by_id(id).zip(self.records.get(&id)).ok_or_else(no_record::<T>)
    }

    fn typed<'r, T: Any>(
        &self,
        info: &'static TypeInfo,
        (name, cell): (&String, &'r OnceCell<Arc<OwnedValue>>),
    ) -> Result<&'r T, Error> {
        self.compiled(info, (name, cell))?.view().downcast().ok_or_else(no_record::<T>)
    }

    fn compiled<'r>(
        &self,
        info: &'static TypeInfo,
        (name, cell): (&String, &'r OnceCell<Arc<OwnedValue>>),
    ) -> Result<&'r Arc<OwnedValue>, Error> {
        cell.get_or_try_init(|| {
            compile_record(info, &*self.unpacked(&key_of(Some(info.name()), name))?)
        })
    }
}

/// The records of one kind, by their names.
type Records = BTreeMap<String, OnceCell<Arc<OwnedValue>>>;

fn no_record<T>() -> Error {
    let message = format!(
        "`{}` is no kind of record in this list; its block needs `record`",
        type_name::<T>()
    );
    Error::new(ErrorKind::BadRegistration, message)
}

impl<A: Adapter> Clone for Prefabs<A> {
    fn clone(&self) -> Self {
        Self {
            factory: self.factory.clone(),
            archetypes: self.archetypes.clone(),
            records: self.records.clone(),
            aliases: self.aliases.clone(),
            abstracts: self.abstracts.clone(),
            pack: self.pack.clone(),
        }
    }
}

impl<A: Adapter> fmt::Debug for Prefabs<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Prefabs({})", self.archetypes.len())
    }
}
