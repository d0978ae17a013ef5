//! The types of a crate and of its dependencies, read from their source as text. A module is read when it
//! is first asked about. What a macro generates is not seen, except for `bitflags!`.

pub mod definition;
mod items;
pub mod naming;
mod packages;
pub mod resolve;

use crate::cfg::Cfg;
use definition::Definition;
use packages::Package;
use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::{Path, PathBuf},
    rc::Rc,
};

pub type ModuleId = usize;
pub type TypeId = usize;

#[derive(Default)]
pub struct Source {
    /// The first is the root of the engine's own crate.
    pub modules: Vec<Module>,
    pub types: Vec<Rc<Definition>>,
    /// The first is the engine's own.
    pub crates: Vec<Crate>,
    /// By their id, once cargo has been asked.
    packages: HashMap<String, Package>,
    /// The module of the one file.
    pub home: ModuleId,
    one_file: PathBuf,
    /// Whether the crate has a `mod` line for the one file.
    pub is_declared: bool,
    /// Every file that has been looked at.
    pub files: Vec<PathBuf>,
}

#[derive(Default, Clone)]
pub struct Crate {
    pub root: ModuleId,
    /// The id of its package.
    id: String,
    pub package: Package,
}

pub struct Module {
    pub krate: usize,
    pub parent: Option<ModuleId>,
    pub name: String,
    pub cfg: Cfg,
    /// Its own file, or the one that it is written in.
    pub file: PathBuf,
    /// Where the files of its modules are.
    folder: PathBuf,
    is_read: bool,
    names: BTreeMap<String, Vec<(Binding, Visibility)>>,
    globs: Vec<(Vec<String>, Visibility)>,
    /// The last name of the trait and of the type, for each `impl Trait for Type`.
    impls: Vec<[String; 2]>,
    /// The types that have a `reflect_type!` block here, by their last name.
    pub reflected: Vec<String>,
}

/// What a name in a module is. `#[cfg]` may choose between several.
#[derive(Clone)]
enum Binding {
    Module(ModuleId),
    Type(TypeId),
    Use(Vec<String>),
}

/// The module inside which something can be named; `None` if it is public.
pub type Visibility = Option<ModuleId>;

impl Source {
    /// The crate that `file` belongs to. Only the files are read that lead to other modules, or of which
    /// `is_wanted` says so.
    pub fn around(file: &Path, is_wanted: &dyn Fn(&str) -> bool) -> Option<Self> {
        let folder = fs::canonicalize(Path::new(".").join(file.parent()?)).ok()?;
        let file = folder.join(file.file_name()?);
        let package = folder.ancestors().find(|folder| folder.join("Cargo.toml").is_file())?;
        let folders = folder.ancestors().take_while(|folder| folder.starts_with(package));
        let roots = folders.flat_map(|folder| ["lib.rs", "main.rs"].map(|name| folder.join(name)));
        let mut first = None;
        for root in roots.filter(|root| root.is_file()) {
            let mut source = Self::default();
            source.add_crate(Crate::default(), &root);
            source.one_file.clone_from(&file);
            source.read_crate(0, is_wanted);
            if let Some(home) = source.modules.iter().position(|module| module.file == file) {
                return Some(Self { home, is_declared: true, ..source });
            }
            first.get_or_insert(source);
        }
        let mut source = first?;
        source.home = source.add_module(0, "component_reflection", file, folder, Cfg::ALWAYS);
        Some(source)
    }

    fn add_crate(&mut self, krate: Crate, root: &Path) -> ModuleId {
        self.crates.push(Crate { root: self.modules.len(), ..krate });
        let folder = root.parent().unwrap_or(root).into();
        self.modules.push(Module::new(
            self.crates.len() - 1,
            None,
            "crate",
            root.into(),
            folder,
            Cfg::ALWAYS,
        ));
        self.modules.len() - 1
    }

    fn add_module(
        &mut self,
        parent: ModuleId,
        name: &str,
        file: PathBuf,
        folder: PathBuf,
        cfg: Cfg,
    ) -> ModuleId {
        self.modules.push(Module::new(
            self.modules[parent].krate,
            Some(parent),
            name,
            file,
            folder,
            cfg,
        ));
        self.modules.len() - 1
    }

    /// Reads each module of a crate that leads to others, or whose text `is_wanted`.
    pub fn read_crate(&mut self, krate: usize, is_wanted: &dyn Fn(&str) -> bool) {
        let declares_a_file = |text: &str| {
            let after_mod = text.match_indices("mod ").map(|(at, word)| &text[at + word.len()..]);
            after_mod.into_iter().any(|rest| {
                rest.trim_start_matches(|c: char| c.is_alphanumeric() || "_# ".contains(c))
                    .starts_with(';')
            })
        };
        let mut module = 0;
        while module < self.modules.len() {
            let Module { krate: own, file, parent, .. } = &self.modules[module];
            // The one file is long, and is read only for what its names mean.
            if *own == krate && (*file != self.one_file || parent.is_none()) {
                self.read_if(module, &|text| is_wanted(text) || declares_a_file(text));
            }
            module += 1;
        }
    }

    pub fn read(&mut self, module: ModuleId) {
        self.read_if(module, &|_| true);
    }

    /// A file that cannot be read, or does not compile yet, gives what can be made of it.
    fn read_if(&mut self, module: ModuleId, is_wanted: &dyn Fn(&str) -> bool) {
        let Module { is_read: false, file, .. } = &self.modules[module] else { return };
        let (file, text) = (file.clone(), fs::read_to_string(file).unwrap_or_default());
        // `#[path]` can lead a module back to a file above it.
        let is_in_a_circle =
            self.ancestors(module).filter(|&above| self.modules[above].file == file).count() > 8;
        self.files.push(file);
        if is_wanted(&text) && !is_in_a_circle {
            self.modules[module].is_read = true;
            let tokens = text.trim_start_matches('\u{feff}').parse().unwrap_or_default();
            self.read_items(module, tokens);
        }
    }

    /// The module, and then those that it is in.
    pub fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&module| self.modules[module].parent)
    }

    pub fn is_visible(&self, visibility: Visibility, from: ModuleId) -> bool {
        visibility.is_none_or(|within| self.ancestors(from).any(|module| module == within))
    }

    pub fn crate_of(&self, ty: TypeId) -> usize {
        self.modules[self.types[ty].module].krate
    }

    /// Whether a type derives or implements the trait that has this last name.
    pub fn implements(&mut self, ty: TypeId, name: &str) -> bool {
        let (definition, krate) = (Rc::clone(&self.types[ty]), self.crate_of(ty));
        let features = &self.crates[krate].package.features;
        // Every configuration of the engine's own crate counts, and of another only the one that is built.
        let is_on = |cfg: &Cfg| {
            krate == 0
                || cfg.holds(&|(key, value)| {
                    key == "feature"
                        && value.as_ref().is_some_and(|feature| features.contains(feature))
                })
        };
        if definition.derives.iter().any(|(derived, cfg)| derived == name && is_on(cfg)) {
            return true;
        }
        self.read_crate(krate, &|text| text.contains(name) && text.contains(&*definition.name));
        let mut impls = self
            .modules
            .iter()
            .filter(|module| module.krate == krate)
            .flat_map(|module| &module.impls);
        impls.any(|[known, of]| known == name && *of == definition.name)
    }
}

impl Module {
    fn new(
        krate: usize,
        parent: Option<ModuleId>,
        name: &str,
        file: PathBuf,
        folder: PathBuf,
        cfg: Cfg,
    ) -> Self {
        let (names, globs, impls, reflected) = Default::default();
        Self {
            krate,
            parent,
            name: name.into(),
            cfg,
            file,
            folder,
            is_read: false,
            names,
            globs,
            impls,
            reflected,
        }
    }
}
