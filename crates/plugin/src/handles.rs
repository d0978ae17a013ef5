//! `Handle<T>` as a field: an asset path in files.

use bevy_asset::{Asset, AssetPath, AssetServer, Handle, UntypedHandle, uuid::Uuid};
use muster_core::{
    __private::{AssetHandle, HandleScalar, handle_info},
    Reflect, TypeInfo,
};
use std::{
    any::{Any, TypeId},
    cell::Cell,
    collections::HashMap,
    sync::{LazyLock, PoisonError, RwLock},
};

/// A handle that is not bound yet is a `Handle::Uuid` with these upper bits, and the number of its path as the lower.
const UNBOUND: u64 = u64::from_be_bytes(*b"MusterAP");

/// The spelling of a handle that the game has given an id of its own.
const BY_ID: &str = "uuid://";

#[derive(Default)]
struct Paths {
    by_number: Vec<String>,
    numbers: HashMap<String, u64>,
    /// For each file of a mod that was loaded in place of the game's: the path that files say.
    replaced: HashMap<AssetPath<'static>, String>,
}

/// A conversion has no world to keep these in.
static PATHS: LazyLock<RwLock<Paths>> = LazyLock::new(RwLock::default);

thread_local! {
    /// Whether a handle with no path has been converted since this was last taken.
    pub(crate) static MET_NO_PATH: Cell<bool> = const { Cell::new(false) };
}

fn unbound_path(id: Uuid) -> Option<String> {
    let (UNBOUND, number) = id.as_u64_pair() else { return None };
    PATHS.read().unwrap_or_else(PoisonError::into_inner).by_number.get(number as usize).cloned()
}

/// Loads the assets of one app.
pub(crate) struct Loader {
    server: AssetServer,
    /// The files of mods, by the path of the game's that each stands in for.
    of_mods: HashMap<AssetPath<'static>, AssetPath<'static>>,
    /// What has been bound, so that an asset is not unloaded between one bullet and the next.
    kept: HashMap<(TypeId, Uuid), UntypedHandle>,
}

impl Loader {
    pub fn new(server: AssetServer) -> Self {
        Self { server, of_mods: HashMap::new(), kept: HashMap::new() }
    }

    pub fn set_mods(&mut self, files: HashMap<AssetPath<'static>, AssetPath<'static>>) {
        if self.of_mods != files {
            self.of_mods = files;
            self.release();
        }
    }

    pub fn release(&mut self) {
        self.kept.clear();
    }

    /// The file that a path means, if that is a mod's.
    pub fn in_mod(&self, path: &AssetPath<'_>) -> Option<AssetPath<'static>> {
        let file = self.of_mods.get(&path.without_label().into_owned())?.clone();
        Some(path.label().into_iter().fold(file, |file, label| file.with_label(label.to_owned())))
    }

    fn load<T: Asset>(&self, text: &str) -> Handle<T> {
        let path = AssetPath::parse(text).into_owned();
        let Some(file) = self.in_mod(&path) else { return self.server.load(path) };
        PATHS
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .replaced
            .insert(file.clone(), text.into());
        self.server.load(file)
    }
}

/// The marker that lets this crate reflect Bevy's type.
pub struct ByPath;

impl<T: Asset> Reflect<ByPath> for Handle<T> {
    type Scalar = HandleScalar;

    fn type_info() -> &'static TypeInfo {
        handle_info::<Self, ByPath>()
    }

    #[inline]
    fn is_unchanged(old: &Self, now: &Self) -> bool {
        old == now
    }
}

impl<T: Asset> AssetHandle<ByPath> for Handle<T> {
    fn path(&self) -> Option<String> {
        match (self, Handle::path(self)) {
            _ if *self == Self::default() => Some(String::new()),
            (Handle::Uuid(id, _), _) => {
                Some(unbound_path(*id).unwrap_or_else(|| format!("{BY_ID}{id}")))
            }
            (Handle::Strong(_), Some(path)) => {
                let replaced = PATHS
                    .read()
                    .unwrap_or_else(PoisonError::into_inner)
                    .replaced
                    .get(path)
                    .cloned();
                Some(
                    replaced.unwrap_or_else(|| {
                        path.to_string().replace(std::path::MAIN_SEPARATOR, "/")
                    }),
                )
            }
            (Handle::Strong(_), None) => {
                MET_NO_PATH.set(true);
                None
            }
        }
    }

    fn of_path(path: String) -> Result<Self, String> {
        if path.is_empty() {
            return Ok(Self::default());
        }
        if let Some(id) = path.strip_prefix(BY_ID) {
            return Uuid::parse_str(id).map(Self::from).map_err(|why| why.to_string());
        }
        AssetPath::try_parse(&path).map_err(|why| why.to_string())?;
        let Paths { by_number, numbers, .. } =
            &mut *PATHS.write().unwrap_or_else(PoisonError::into_inner);
        let number = numbers.entry(path).or_insert_with_key(|path| {
            by_number.push(path.clone());
            by_number.len() as u64 - 1
        });
        Ok(Uuid::from_u64_pair(UNBOUND, *number).into())
    }

    fn bind(&mut self, loader: &mut dyn Any) {
        let (Handle::Uuid(id, _), Some(loader)) = (&*self, loader.downcast_mut::<Loader>()) else {
            return;
        };
        let key = (TypeId::of::<T>(), *id);
        if let Some(kept) = loader.kept.get(&key) {
            *self = kept.clone().typed();
        } else if let Some(path) = unbound_path(*id) {
            *self = loader.load(&path);
            loader.kept.insert(key, self.clone().untyped());
        }
    }
}

/// The app's loader.
pub(crate) fn loader(world: &mut bevy_ecs::world::World) -> Option<&mut Loader> {
    world.get_resource_mut::<muster_bevy::Binder>()?.into_inner().loader.downcast_mut()
}
