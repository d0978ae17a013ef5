//! The dependencies, as cargo knows them.

use super::{Crate, ModuleId, Source};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    process::Command,
};
use tinyjson::JsonValue;

#[derive(Default, Clone)]
pub struct Package {
    pub name: String,
    pub version: String,
    /// The features that are on.
    pub features: Vec<String>,
    /// The root of its library.
    library: PathBuf,
    /// The id of each dependency, by the name that the code has for it.
    pub(super) dependencies: HashMap<String, String>,
}

fn member<'j>(json: &'j JsonValue, key: &str) -> &'j JsonValue {
    json.get::<HashMap<String, JsonValue>>()
        .and_then(|object| object.get(key))
        .unwrap_or(&JsonValue::Null)
}

fn list<'j>(json: &'j JsonValue, key: &str) -> &'j [JsonValue] {
    member(json, key).get::<Vec<JsonValue>>().map_or(&[], |items| items)
}

fn text(json: &JsonValue) -> String {
    json.get::<String>().cloned().unwrap_or_default()
}

impl Source {
    /// Without this, the types of other crates are known only by their names.
    pub fn ask_cargo(&mut self) -> Result<(), String> {
        let root = self.modules[0].file.clone();
        let manifest = root
            .ancestors()
            .map(|folder| folder.join("Cargo.toml"))
            .find(|file| file.is_file())
            .unwrap_or_default();
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        command
            .args([
                "metadata",
                "--format-version=1",
                "--filter-platform=host-tuple",
                "--manifest-path",
            ])
            .arg(&manifest);
        let output = command.output().map_err(|error| error.to_string())?;
        let problem = || {
            String::from_utf8_lossy(&output.stderr)
                .lines()
                .find(|line| line.starts_with("error"))
                .unwrap_or_default()
                .to_owned()
        };
        let metadata: JsonValue =
            String::from_utf8_lossy(&output.stdout).parse().map_err(|_| problem())?;

        let mut own = None;
        for package in list(&metadata, "packages") {
            let is_library = |target: &&JsonValue| {
                list(target, "kind").iter().any(|kind| text(kind).ends_with("lib"))
            };
            let library = list(package, "targets").iter().find(is_library);
            let known = Package {
                name: text(member(package, "name")),
                version: text(member(package, "version")),
                library: library
                    .map(|library| text(member(library, "src_path")).into())
                    .unwrap_or_default(),
                ..Package::default()
            };
            let id = text(member(package, "id"));
            if Path::new(&text(member(package, "manifest_path")))
                .canonicalize()
                .is_ok_and(|path| path == manifest)
            {
                own = Some((id.clone(), library.map(|library| text(member(library, "name")))));
            }
            self.packages.insert(id, known);
        }
        for node in list(member(&metadata, "resolve"), "nodes") {
            let Some(package) = self.packages.get_mut(&text(member(node, "id"))) else { continue };
            package.features = list(node, "features").iter().map(text).collect();
            let dependencies = list(node, "deps").iter().filter(|one| {
                list(one, "dep_kinds").iter().any(|kind| member(kind, "kind").is_null())
            });
            package.dependencies = dependencies
                .map(|one| (text(member(one, "name")), text(member(one, "pkg"))))
                .collect();
        }
        let (id, library) = own.ok_or("it does not list this package")?;
        let package = &mut self.crates[0].package;
        package.clone_from(&self.packages[&id]);
        // A binary may use the library of its own package.
        if package.library.canonicalize().is_ok_and(|library| library != root) {
            package.dependencies.extend(library.map(|name| (name.replace('-', "_"), id)));
        }
        Ok(())
    }

    /// The root of the crate that the code of `krate` has this name for.
    pub(super) fn dependency(&mut self, krate: usize, name: &str) -> Option<ModuleId> {
        let id = self.crates[krate].package.dependencies.get(name)?.clone();
        if let Some(known) = self.crates.iter().find(|known| known.id == id) {
            return Some(known.root);
        }
        let package = self.packages.get(&id)?.clone();
        let library = package.library.clone();
        Some(self.add_crate(Crate { root: 0, id, package }, &library))
    }

    /// The crates that the engine's code can name and that have been looked into, each with its root.
    pub(super) fn known_dependencies(&self) -> Vec<(String, ModuleId)> {
        let root = |(name, id): (&String, &String)| {
            Some((name.clone(), self.crates.iter().find(|known| known.id == *id)?.root))
        };
        let mut all = Vec::from_iter(self.crates[0].package.dependencies.iter().filter_map(root));
        all.sort();
        all
    }

    /// Whether a package has a dependency on the package with this name.
    pub fn depends_on(&self, krate: usize, name: &str) -> bool {
        self.crates[krate]
            .package
            .dependencies
            .values()
            .any(|id| self.packages.get(id).is_some_and(|package| package.name == name))
    }

    /// The version of a package that a crate depends on.
    pub fn version_of(&self, krate: usize, name: &str) -> Option<&str> {
        let mut dependencies =
            self.crates[krate].package.dependencies.values().filter_map(|id| self.packages.get(id));
        Some(&dependencies.find(|package| package.name == name)?.version)
    }

    /// Whether Muster is built with this feature.
    pub fn has_feature(&self, feature: &str) -> bool {
        self.is_built_with("muster-core", feature)
    }

    /// Whether the build has this package, with this feature.
    pub fn is_built_with(&self, name: &str, feature: &str) -> bool {
        self.packages
            .values()
            .any(|package| package.name == name && package.features.iter().any(|on| on == feature))
    }

    /// Whether Muster describes the types of this very package.
    pub fn is_known_to_muster(&self, krate: usize) -> bool {
        let muster = self.packages.values().filter(|package| {
            matches!(&*package.name, "muster-core" | "muster-hecs" | "muster-bevy")
        });
        muster
            .flat_map(|package| package.dependencies.values())
            .any(|id| *id == self.crates[krate].id)
    }
}
