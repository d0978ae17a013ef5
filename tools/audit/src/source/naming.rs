//! How the one file can name a type.

use super::{
    ModuleId, Source, TypeId,
    resolve::{Meaning, Ty},
};
use std::collections::{BTreeSet, HashSet, VecDeque};

impl Source {
    /// The type as Rust; `None` if it, or a part of it, is private to where it is.
    pub fn spell(&mut self, ty: &Ty) -> Option<String> {
        self.text_of(ty, &mut |source, id| source.path_to(id))
    }

    /// The same for a type that another crate's macro makes: by that crate's name if the engine depends on it,
    /// or else by an alias.
    pub fn spell_unseen(&mut self, ty: &Ty) -> Option<String> {
        let Ty::Unseen(path, _) = ty else { return None };
        if path.len() > 1 && self.dependency(0, &path[0]).is_some() {
            return self.spell(ty);
        }
        (0..self.types.len()).find_map(|alias| {
            let (parameters, aliased) = self.types[alias].aliased()?;
            let module = self.types[alias].module;
            let is_it = parameters.is_empty() && self.resolve_type(module, &aliased, &[]) == *ty;
            is_it.then(|| self.path_to(alias))?
        })
    }

    /// The module that a type belongs with: the outermost, short of the crate's root, that re-exports it.
    pub fn shown_in(&mut self, ty: TypeId) -> ModuleId {
        let (name, mut module) = (self.types[ty].name.clone(), self.types[ty].module);
        while let Some(parent) = self.modules[module].parent
            && self.modules[parent].parent.is_some()
            && self.member(parent, &name, self.home) == Some(Meaning::Type(ty))
        {
            module = parent;
        }
        module
    }

    /// The type for a message, without paths.
    pub fn short(&mut self, ty: &Ty) -> String {
        let text = self.text_of(ty, &mut |source, id| Some(source.types[id].name.clone()));
        let text = text.unwrap_or_default();
        if text.contains("dyn ") {
            text
        } else {
            crate::pairing::without_paths(&text).replace(',', ", ").replace(';', "; ")
        }
    }

    fn text_of(
        &mut self,
        ty: &Ty,
        name: &mut dyn FnMut(&mut Self, TypeId) -> Option<String>,
    ) -> Option<String> {
        let (head, parts) = match ty {
            Ty::Defined(id, arguments) => (name(self, *id)?, arguments),
            Ty::Unseen(path, arguments) => (path.join("::").replace("alloc::", "std::"), arguments),
            Ty::Tuple(parts) => (String::new(), parts),
            Ty::Array(element, length) => {
                let length =
                    length.as_ref().map(|length| format!("; {length}")).unwrap_or_default();
                return Some(format!("[{}{length}]", self.text_of(element, name)?));
            }
            Ty::Other(text) => return Some(text.clone()),
        };
        let texts = parts
            .iter()
            .map(|part| self.text_of(part, name))
            .collect::<Option<Vec<_>>>()?
            .join(", ");
        Some(match (ty, parts.len()) {
            (Ty::Tuple(_), 1) => format!("({texts},)"),
            (Ty::Tuple(_), _) => format!("({texts})"),
            (_, 0) => head,
            _ => format!("{head}<{texts}>"),
        })
    }

    /// The path from its crate's root to where a type is defined, whether or not that is visible.
    pub fn defined_at(&self, ty: TypeId) -> String {
        self.path_in(self.types[ty].module, &self.types[ty].name).join("::")
    }

    /// The path from its crate's root to a name in a module.
    fn path_in(&self, module: ModuleId, name: &str) -> Vec<String> {
        let modules =
            Vec::from_iter(self.ancestors(module).map(|above| &*self.modules[above].name));
        modules.into_iter().rev().chain([name]).map(String::from).collect()
    }

    /// A path that leads to the type: its name, if the one file has that in scope; for the engine's own type, the
    /// visible path that is nearest to its definition; or else the shortest, through modules that have been read.
    fn path_to(&mut self, ty: TypeId) -> Option<String> {
        let (name, home) = (self.types[ty].name.clone(), self.home);
        if self.member(home, &name, home) == Some(Meaning::Type(ty)) {
            return Some(name);
        }
        let mut pending = VecDeque::from([("crate".to_owned(), 0)]);
        if self.crate_of(ty) != 0 {
            pending = self.known_dependencies().into();
        } else {
            for module in Vec::from_iter(self.ancestors(self.types[ty].module)) {
                let path = self.path_in(module, &name);
                if self.resolve(home, &path) == Meaning::Type(ty) {
                    return Some(path.join("::"));
                }
            }
        }
        let mut seen = HashSet::new();
        while let Some((path, module)) = pending.pop_front() {
            if !self.modules[module].is_read || !seen.insert(module) {
                continue;
            }
            if self.member(module, &name, home) == Some(Meaning::Type(ty)) {
                return Some(format!("{path}::{name}"));
            }
            for inner in self.module_names(module) {
                if let Some(Meaning::Module(found)) = self.member(module, &inner, home) {
                    pending.push_back((format!("{path}::{inner}"), found));
                }
            }
        }
        None
    }

    /// The names in a module, and in those that its globs lead to, that may be of modules.
    fn module_names(&mut self, module: ModuleId) -> BTreeSet<String> {
        let (mut modules, mut names, mut next) = (vec![module], BTreeSet::new(), 0);
        while let Some(&module) = modules.get(next) {
            let own = self.modules[module].names.keys();
            names.extend(own.filter(|name| name.starts_with(char::is_lowercase)).cloned());
            for (path, _) in
                self.modules[module].globs.clone().into_iter().filter(|glob| glob.1.is_none())
            {
                if let Meaning::Module(inner) = self.resolve(module, &path)
                    && !modules.contains(&inner)
                {
                    modules.push(inner);
                }
            }
            next += 1;
        }
        names
    }
}
