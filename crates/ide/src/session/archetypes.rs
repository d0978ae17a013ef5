//! Editing archetypes and records. All but a rename are made in drafts, inside [`Session::edit`].

use super::Session;
use crate::{changes::Changes, editor::ArchetypeEditor, search::usages, workspace::Workspace};
use muster_core::Value;
use muster_data::__private::Storage;
use muster_model::{Definition, Setting, Subject};
use muster_syntax::{
    Code, Diagnostic, Diagnostics, Dialect, Document, Location, SourceFile, delete_item, edited,
};
use std::{path::Path, sync::Arc};

impl Session {
    fn definition(&self, name: &str) -> Result<Arc<Definition>, Diagnostics> {
        let graph = self.library.graph();
        Ok(Arc::clone(graph.definition(name).ok_or_else(|| graph.unknown(name))?))
    }

    pub(super) fn edit_text(
        &mut self,
        name: &str,
        edit: impl Fn(&mut ArchetypeEditor<'_>) -> Result<(), Diagnostics>,
    ) -> Result<(), Diagnostics> {
        let changes = self.workspace().edit(Path::new(name), &[()], |editor, ()| edit(editor))?;
        self.take(changes)
    }

    /// Applies a setting such as `torch/Light.range=2`.
    pub fn set_in_archetype(&mut self, name: &str, setting: &str) -> Result<(), Diagnostics> {
        self.edit_text(name, |editor| editor.set(&Setting::typed(setting)))
    }

    /// Has a value be inherited again, or brings back a component that the file removes.
    pub fn unset_in_archetype(&mut self, name: &str, target: &str) -> Result<(), Diagnostics> {
        self.edit_text(name, |editor| editor.unset(target))
    }

    pub fn remove_from_archetype(
        &mut self,
        name: &str,
        component: &str,
    ) -> Result<(), Diagnostics> {
        self.edit_text(name, |editor| editor.remove(component))
    }

    fn set_key(&mut self, name: &str, key: &str, value: Option<Value>) -> Result<(), Diagnostics> {
        self.edit_text(name, |editor| {
            editor.set_key(key, value.as_ref());
            Ok(())
        })
    }

    pub fn set_parents(&mut self, name: &str, parents: &[String]) -> Result<(), Diagnostics> {
        let plain = |parent: &String| Ok(Value::from(&*self.definition(parent)?.name));
        let names = parents.iter().map(plain).collect::<Result<Vec<_>, Diagnostics>>()?;
        self.set_key(name, "extends", (!names.is_empty()).then_some(Value::List(names)))
    }

    /// With an empty one, it inherits its category.
    pub fn set_category(&mut self, name: &str, category: &str) -> Result<(), Diagnostics> {
        self.set_key(name, "category", (!category.is_empty()).then(|| category.into()))
    }

    /// It is refused while a level places the archetype.
    pub fn set_abstract(&mut self, name: &str, is_abstract: bool) -> Result<(), Diagnostics> {
        let changes = Workspace::of(&self.project).edit(Path::new(name), &[()], |editor, ()| {
            editor.set_key("abstract", is_abstract.then_some(&Value::Bool(true)));
            Ok(())
        })?;
        self.take(changes)
    }

    /// Adds a child to the entity at the path `parent`, as an instance of an archetype or empty. Returns its path.
    pub fn add_child(
        &mut self,
        name: &str,
        parent: &str,
        child: &str,
        extends: Option<&str>,
    ) -> Result<String, Diagnostics> {
        if child.contains('/') {
            return Err(
                Diagnostic::new(Code::BadName, "the name of a child cannot have a `/`").into()
            );
        }
        let path = if parent.is_empty() { child.into() } else { format!("{parent}/{child}") };
        let mut line =
            format!("extends: {}", Value::List(Vec::from_iter(extends.map(Value::from))));
        if let Some(key) = self.level.position_key().filter(|_| extends.is_none()) {
            line += &format!(", components: {{ {}: () }}", Value::from(key));
        }
        self.edit_text(name, |editor| editor.add_child(&path, &line)).map(|()| path)
    }

    pub fn remove_child(&mut self, name: &str, path: &str) -> Result<(), Diagnostics> {
        self.edit_text(name, |editor| editor.remove_child(path))
    }

    /// The paths of the inherited children that an archetype's own text removes.
    pub fn removed_children(&self, name: &str) -> Vec<String> {
        let (own, mut found) = (self.library.graph().definition(name), Vec::new());
        let mut pending = Vec::from_iter(own.map(|own| (String::new(), &own.spec)));
        while let Some((path, spec)) = pending.pop() {
            found.extend(spec.remove_children.iter().map(|(name, _)| format!("{path}{name}")));
            pending.extend(
                spec.children.iter().map(|(name, child)| (format!("{path}{name}/"), child)),
            );
        }
        found
    }

    pub fn restore_child(&mut self, name: &str, path: &str) -> Result<(), Diagnostics> {
        self.edit_text(name, |editor| {
            editor.restore_child(path);
            Ok(())
        })
    }

    pub fn swap_children(&mut self, name: &str, paths: [&str; 2]) -> Result<(), Diagnostics> {
        self.edit_text(name, |editor| editor.swap_children(paths))
    }

    /// Starts an archetype, or a record of a kind, in a file of its own. Returns what the library calls it.
    pub fn create(
        &mut self,
        kind: Option<&str>,
        name: &str,
        parents: &[String],
    ) -> Result<String, Diagnostics> {
        let mut changes = match kind {
            Some(kind) => self.workspace().create_record(kind, name, parents)?,
            None => self.workspace().create(name, parents, &[], None)?,
        };
        let key = muster_model::key_of(kind, name);
        // A record's required fields can be given only once it is shown, which an abstract one is without them.
        let is_unfinished = parents.is_empty()
            && kind
                .and_then(|kind| self.project.schema().find(kind))
                .is_some_and(|ty| !ty.needs_nothing());
        if is_unfinished {
            changes.texts[0].text = changes.texts[0].text.replacen(
                "    fields:",
                "    abstract: true,\n    fields:",
                1,
            );
            let note = format!("`{key}` is abstract until you have given it its required fields");
            changes.warnings.push(Diagnostic::new(Code::Missing, note).into_warning());
        }
        self.take(changes).map(|()| key)
    }

    /// Goes back to an archetype's file as it is stored.
    pub fn discard(&mut self, name: &str) -> Result<(), Diagnostics> {
        let path = self.definition(name)?.source.path.clone();
        let stored = self.drafts.get(&path).map(|draft| (path.clone(), draft.stored.clone()));
        if self.history.has_applied_to(|other| other == path) {
            let message = "what you applied to this file from the level is now in neither; undo brings it back";
            self.notices.push(Diagnostic::of_file(Code::LostData, &path, message).into_warning());
        }
        self.set_texts(stored.into_iter().collect());
        Ok(())
    }

    /// A line for each use of an archetype, a record or `Archetype/child`, outside its own text.
    pub fn uses(&self, name: &str, child: Option<&str>) -> Vec<String> {
        let Ok(own) = self.definition(name) else { return Vec::new() };
        let subject = child.map_or(own.subject(), |path| Subject::Child(name.into(), path.into()));
        let open = self
            .file
            .path
            .as_ref()
            .filter(|_| self.is_level_unsaved())
            .map(|path| Storage::Disk.identity(path));
        let counts = |at: &Location| {
            !own.holds(at) && (open.is_none() || Some(Storage::Disk.identity(at.path())) != open)
        };
        let line = |at: &Location| {
            let file = at.path().strip_prefix(&self.folders.assets).unwrap_or(at.path()).display();
            match at.position() {
                Some((line, _)) => format!(
                    "{file}:{line}   {}",
                    at.file.slice(at.file.line_at(at.span.start).1).trim()
                ),
                None => file.to_string(),
            }
        };
        let mut lines = Vec::from_iter(
            usages(&self.project, &subject).iter().filter(|at| counts(at)).map(line),
        );
        // The file does not have the level as it is now.
        if self.is_level_unsaved() && child.is_none() {
            lines.extend(
                self.level
                    .users_of(&own.key)
                    .into_iter()
                    .map(|label| format!("this level   {label}")),
            );
        }
        lines
    }

    /// Deletes an archetype or a record that nothing uses, with its file if it has that to itself.
    pub fn delete_archetype(&mut self, name: &str) -> Result<(), Diagnostics> {
        let own = self.definition(name)?;
        if !self.uses(name, None).is_empty() {
            return Err(Diagnostic::new(Code::Refused, format!("`{name}` is still used"))
                .with_help("first change those uses")
                .into());
        }
        let (file, tree) = (&own.source, Document::of(&own.source, Dialect::Ron).root);
        let listed = tree.group().filter(|list| own.in_list.is_some() && list.items.len() > 1);
        let item = listed
            .and_then(|list| list.items.iter().find(|item| Some(item.value.span) == own.in_list));
        let rest = item.map(|item| {
            SourceFile::new(&file.path, edited(&file.text, delete_item(file, item, Dialect::Ron)))
        });
        self.set_texts([(file.path.clone(), rest)].into());
        Ok(())
    }

    /// What renaming an archetype, a record or `Archetype/child` would write.
    pub fn renaming(&self, old: &str, new: &str) -> Result<Changes, Diagnostics> {
        Workspace::of(&self.project).rename(old, new, true)
    }

    /// Renames it in the files themselves, as it reaches levels that are not open. Nothing may be unsaved.
    pub fn rename(&mut self, old: &str, new: &str) -> Result<(), Diagnostics> {
        let changes = self.renaming(old, new)?;
        changes.apply()?;
        let texts = changes.texts().flat_map(|[(old, _), (new, _)]| [old, new]);
        self.follow_files(&Vec::from_iter(texts.chain(changes.binaries()).map(Path::to_path_buf)));
        self.notices.extend(changes.warnings);
        Ok(())
    }
}
