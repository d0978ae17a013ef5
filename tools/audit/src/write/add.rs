//! `--add`: finding the types that are asked for, and giving each its block and its line.

use super::{
    Writing, known,
    place::{Home, end_of_code},
    text::MARK,
};
use crate::{
    source::{
        ModuleId, Source, TypeId,
        definition::{Kind, Written},
        resolve::Ty,
    },
    unreflected,
};

/// The types of the engine's own crate that have this name, or a path that ends so.
fn types_called(source: &Source, path: &[String]) -> Vec<TypeId> {
    let wanted = format!("::{}", path.join("::"));
    let is_it = |&ty: &TypeId| {
        source.crate_of(ty) == 0 && format!("::{}", source.defined_at(ty)).ends_with(&wanted)
    };
    (0..source.types.len()).filter(is_it).collect()
}

/// Whether a type has `inner` anywhere in it.
fn mentions(ty: &Ty, inner: TypeId) -> bool {
    match ty {
        Ty::Defined(id, _) if *id == inner => true,
        Ty::Defined(_, parts) | Ty::Unseen(_, parts) | Ty::Tuple(parts) => {
            parts.iter().any(|part| mentions(part, inner))
        }
        Ty::Array(element, _) => mentions(element, inner),
        Ty::Other(_) => false,
    }
}

impl Writing<'_> {
    /// With no names, it adds all that the audit reports.
    pub(super) fn add(&mut self, names: &[&str]) -> Result<(), String> {
        let mut wanted = Vec::new();
        for name in names {
            wanted.extend(self.types_meant_by(name)?);
        }
        if names.is_empty() {
            let all = unreflected::find(&mut self.planner.source, self.found);
            wanted = self.components_among(all);
        }
        self.planner.components.clone_from(&wanted);
        for ty in &wanted {
            let Ty::Defined(id, _) = *ty else { continue };
            let found = self.found;
            let blocks = found.blocks.iter();
            let Some(block) = blocks
                .into_iter()
                .find(|block| self.planner.source.resolve_text(&block.ty).as_ref() == Some(ty))
            else {
                let line = found
                    .lines
                    .iter()
                    .find(|line| self.planner.source.resolve_text(&line.ty).as_ref() == Some(ty));
                self.listed.extend(line.map(|_| id));
                let home = line.map_or_else(
                    || self.placer.home_of(&mut self.planner.source, id),
                    |line| Home::Group(line.group),
                );
                self.add_component(ty, &home);
                continue;
            };
            if block.item.has("value") {
                let name = &block.item.name;
                self.rewrite.problems.push(format!("`{name}` has a `value` block at line {}; to make it a component, delete `value` and run `--fix`", block.item.at.line));
            } else if block.lines.is_empty() {
                self.add_line_of(block);
            }
        }
        self.write_modules();
        Ok(())
    }

    /// Has the audit look for components in a module, unless it does so already.
    fn watch(&mut self, module: ModuleId, path: &str) {
        let source = &mut self.planner.source;
        let named = self.found.modules.iter();
        let mut watched = Vec::from_iter(
            named.filter_map(|named| unreflected::module_called(source, &named.text)),
        );
        watched.extend(self.modules.iter().map(|(module, _)| module));
        if !source.ancestors(module).any(|above| watched.contains(&above)) {
            self.modules.push((module, path.into()));
            self.rewrite.notes.push(format!("added `{path}` to `modules`, so that the audit reports each type in it that has no block"));
        }
    }

    /// Extends the list's `modules`, or writes that line.
    fn write_modules(&mut self) {
        let (edits, paths) = (&mut self.edits, self.modules.iter().map(|(_, path)| &**path));
        match (self.found.modules_close, self.found.list) {
            _ if self.modules.is_empty() => {}
            (Some(close), _) => {
                let close = edits.offset(close);
                let items = Vec::from_iter(paths.map(|path| vec![format!("{path},")]));
                edits.append((end_of_code(edits.text, close), close), &items);
            }
            (None, Some([_, close])) => {
                let close = edits.offset(close);
                let line = format!("modules = [{}];", Vec::from_iter(paths).join(", "));
                match edits.after_comment(close + 1) == edits.line_end(close) {
                    true => edits.add_lines(close + 1, edits.indent(close), &[line]),
                    false => edits.insert(close + 1, format!(" {line}")),
                }
            }
            (None, None) => {}
        }
    }

    pub(super) fn add_component(&mut self, ty: &Ty, home: &Home) {
        let outcome = match known::contents(&self.planner.source, ty) {
            Some(_)
                if let Ty::Defined(id, _) = ty
                    && let Some([package, feature]) =
                        known::reflected_for_bevy(&self.planner.source, *id) =>
            {
                Err(format!(
                    "`{}` has its block already, from the feature `{feature}` of `{package}`; if it is a component, include that list in yours",
                    self.planner.source.short(ty)
                ))
            }
            Some(_) => Err(format!(
                "`{}` is a field type; a component needs a struct round it",
                self.planner.source.short(ty)
            )),
            None => self.planner.reflect(ty),
        };
        if let Err(why) = outcome {
            let mark = format!("{MARK} {why}");
            if !self.edits.text.contains(&mark) {
                self.placer.add_text(home, vec![mark]);
            }
            self.rewrite.problems.push(why);
        }
        self.place_blocks(home);
    }

    /// A type, an instance of a generic one, or a module.
    fn types_meant_by(&mut self, text: &str) -> Result<Vec<Ty>, String> {
        let source = &mut self.planner.source;
        let Some(written @ Written::Path(path, arguments)) = &Written::parse(text) else {
            return Err(format!("`{text}` is not the name of a type or of a module"));
        };
        match types_called(source, path)[..] {
            [only] => {
                let short = Written::Path(vec![source.types[only].name.clone()], arguments.clone());
                Ok(vec![source.resolve_type(source.types[only].module, &short, &[])])
            }
            [] if let Some(module) = unreflected::module_called(source, text) => {
                let mut all = unreflected::types_under(source, module);
                // Where derives mark the components, the audit needs no help, and other types need no block.
                let has_derives = all.iter().any(|&ty| source.types[ty].is_world_state());
                let left_out = Vec::from_iter(
                    self.found
                        .left_out
                        .iter()
                        .map(|named| crate::pairing::without_paths(&named.text)),
                );
                all.retain(|&ty| !left_out.contains(&source.types[ty].name));
                if !has_derives {
                    self.watch(module, text);
                }
                Ok(self.components_among(all))
            }
            [] => match source.resolve_type(source.home, written, &[]) {
                foreign @ Ty::Defined(..) => Ok(vec![foreign]),
                _ => {
                    let is_alike = |&ty: &TypeId| {
                        source.crate_of(ty) == 0
                            && path.last().is_some_and(|name| {
                                source.types[ty].name.to_lowercase().contains(&name.to_lowercase())
                            })
                    };
                    let hint = (0..source.types.len())
                        .find(is_alike)
                        .map(|ty| format!("; did you mean `{}`?", source.types[ty].name));
                    Err(format!(
                        "this crate has no type or module `{text}`{}",
                        hint.unwrap_or("; another crate's type needs its path, and one that a macro makes needs a block by hand".into())
                    ))
                }
            },
            ref several => {
                let paths = Vec::from_iter(several.iter().map(|&ty| source.defined_at(ty)));
                Err(format!("`{text}` could be `{}`; give its path", paths.join("` or `")))
            }
        }
    }

    /// Those that derive `Component` or `Resource`; or if none does, those that no other of them holds.
    fn components_among(&mut self, mut types: Vec<TypeId>) -> Vec<Ty> {
        let source = &mut self.planner.source;
        let derived_in = Vec::from_iter(
            source.types.iter().filter(|ty| ty.is_world_state()).map(|ty| ty.module),
        );
        let mut held = Vec::new();
        for &ty in &types {
            let fields = source
                .layout(ty)
                .into_iter()
                .flat_map(|layout| layout.variants)
                .flat_map(|variant| variant.fields);
            let inner = Vec::from_iter(
                Vec::from_iter(fields)
                    .iter()
                    .map(|field| source.resolve_type(source.types[ty].module, &field.ty, &[])),
            );
            held.extend(
                types.iter().filter(|&&other| {
                    other != ty && inner.iter().any(|field| mentions(field, other))
                }),
            );
        }
        types.retain(|&ty| {
            let definition = &source.types[ty];
            definition.is_world_state()
                || !(derived_in.contains(&definition.module)
                    || held.contains(&ty)
                    || matches!(definition.kind, Kind::Flags(_)))
        });
        types.into_iter().map(|ty| Ty::Defined(ty, Vec::new())).collect()
    }
}
