//! What a name means in a module: following `use` lines, globs, aliases and dependencies.

use super::{Binding, ModuleId, Source, TypeId, definition::Written};
use std::collections::HashSet;

/// What a path leads to.
#[derive(Debug, Clone, PartialEq)]
pub enum Meaning {
    Module(ModuleId),
    Type(TypeId),
    /// Something whose source is not at hand, such as a type of the standard library.
    Unseen(Vec<String>),
}

/// A type with its names resolved.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Ty {
    Defined(TypeId, Vec<Ty>),
    Unseen(Vec<String>, Vec<Ty>),
    Tuple(Vec<Ty>),
    /// With no length, a slice.
    Array(Box<Ty>, Option<String>),
    Other(String),
}

/// The names that are being looked up, as globs may lead in a circle.
type Asked = HashSet<(ModuleId, String)>;

/// An alias that leads through more than so many others is taken for a circle.
const MOST_ALIASES: usize = 32;

impl Source {
    pub fn resolve(&mut self, module: ModuleId, path: &[String]) -> Meaning {
        self.follow(module, path, &mut Asked::new()).unwrap_or_else(|| Meaning::Unseen(path.into()))
    }

    /// What a name means in `module`, to code that is in `from`.
    pub(super) fn member(
        &mut self,
        module: ModuleId,
        name: &str,
        from: ModuleId,
    ) -> Option<Meaning> {
        self.look_up(module, name, from, &mut Asked::new())
    }

    fn follow(&mut self, module: ModuleId, path: &[String], asked: &mut Asked) -> Option<Meaning> {
        let (first, rest) = path.split_first()?;
        let krate = self.modules[module].krate;
        let mut is_of_a_dependency = false;
        let mut at = match &**first {
            "crate" => Meaning::Module(self.crates[krate].root),
            "self" => Meaning::Module(module),
            "super" => Meaning::Module(self.modules[module].parent?),
            "std" | "core" | "alloc" => return Some(Meaning::Unseen(path.into())),
            _ => match self.look_up(module, first, module, asked) {
                Some(found) => found,
                None => {
                    let root = self.dependency(krate, first);
                    is_of_a_dependency = root.is_some();
                    root.map_or_else(|| Meaning::Unseen(vec![first.clone()]), Meaning::Module)
                }
            },
        };
        for name in rest {
            at = match at {
                Meaning::Module(inner) if name == "super" => {
                    Meaning::Module(self.modules[inner].parent?)
                }
                Meaning::Module(inner) => match self.look_up(inner, name, module, asked) {
                    Some(found) => found,
                    // A macro of that crate makes it.
                    None => return is_of_a_dependency.then(|| Meaning::Unseen(path.into())),
                },
                Meaning::Unseen(known) => Meaning::Unseen([known, vec![name.clone()]].concat()),
                Meaning::Type(_) => return None,
            };
        }
        Some(at)
    }

    fn look_up(
        &mut self,
        module: ModuleId,
        name: &str,
        from: ModuleId,
        asked: &mut Asked,
    ) -> Option<Meaning> {
        let question = (module, name.to_owned());
        asked.insert(question.clone()).then_some(())?;
        self.read(module);
        let found = self.bound(module, name, from, asked).or_else(|| {
            let globs = self.modules[module].globs.clone();
            globs.into_iter().find_map(|(path, visibility)| {
                self.is_visible(visibility, from).then_some(())?;
                let Meaning::Module(inner) = self.follow(module, &path, asked)? else {
                    return None;
                };
                self.look_up(
                    inner,
                    name,
                    if from == self.home && visibility.is_none() { from } else { module },
                    asked,
                )
            })
        });
        // One that has failed stays, so that it is not tried again by every other way that leads to it.
        if found.is_some() {
            asked.remove(&question);
        }
        found
    }

    /// The same without globs. A derive macro may share a type's name, so what is found in the source counts first.
    fn bound(
        &mut self,
        module: ModuleId,
        name: &str,
        from: ModuleId,
        asked: &mut Asked,
    ) -> Option<Meaning> {
        let mut unseen = None;
        for (binding, visibility) in self.modules[module].names.get(name)?.clone() {
            let meaning = match binding {
                _ if !self.is_visible(visibility, from) => continue,
                Binding::Module(inner) => Some(Meaning::Module(inner)),
                Binding::Type(ty) => Some(Meaning::Type(ty)),
                // glam's `use quat::{quat, Quat}` names a function after a module that a glob brings.
                Binding::Use(path) if path.len() > 1 && path[0] == name => self
                    .follow(module, &path, asked)
                    .filter(|found| !matches!(found, Meaning::Unseen(_))),
                Binding::Use(path) => self.follow(module, &path, asked),
            };
            match meaning {
                Some(Meaning::Unseen(_)) | None => unseen = unseen.or(meaning),
                seen => return seen,
            }
        }
        unseen
    }

    /// `arguments` are what the parameters of the definition that has the type stand for.
    pub fn resolve_type(
        &mut self,
        module: ModuleId,
        ty: &Written,
        arguments: &[(String, Ty)],
    ) -> Ty {
        self.resolve_within(module, ty, arguments, MOST_ALIASES)
    }

    fn resolve_within(
        &mut self,
        module: ModuleId,
        ty: &Written,
        arguments: &[(String, Ty)],
        room: usize,
    ) -> Ty {
        let mut inner = |ty| self.resolve_within(module, ty, arguments, room);
        let (path, given) = match ty {
            Written::Path(path, _)
                if let Some((_, argument)) =
                    arguments.iter().find(|(name, _)| [&**name] == path[..]) =>
            {
                return argument.clone();
            }
            Written::Path(path, given) => (path, given.iter().map(inner).collect()),
            Written::Tuple(parts) => return Ty::Tuple(parts.iter().map(inner).collect()),
            Written::Array(element, length) => {
                return Ty::Array(Box::new(inner(element)), length.clone());
            }
            Written::Other(text) => return Ty::Other(text.clone()),
        };
        match self.resolve(module, path) {
            Meaning::Type(id) => match self.types[id].aliased() {
                Some((parameters, aliased)) if room > 0 => self.resolve_within(
                    self.types[id].module,
                    &aliased,
                    &Vec::from_iter(parameters.into_iter().zip(given)),
                    room - 1,
                ),
                _ => Ty::Defined(id, given),
            },
            Meaning::Unseen(path) => Ty::Unseen(path, given),
            // A module may be called after a primitive type, as glam's `f32` is.
            Meaning::Module(_) => Ty::Unseen(path.clone(), given),
        }
    }

    /// A type as the one file writes it.
    pub fn resolve_text(&mut self, text: &str) -> Option<Ty> {
        Some(self.resolve_type(self.home, &Written::parse(text)?, &[]))
    }
}
