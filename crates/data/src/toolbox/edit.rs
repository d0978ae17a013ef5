//! `set` and `unset`: changing one value of an archetype's text, and nothing else.

use super::{
    Workspace,
    changes::Changes,
    surgery::{Edits, Writing, append, append_under, find_component, find_entry, item_of, opened},
    target::Target,
};
use crate::{
    Archetype, Diagnostic, Diagnostics, Library,
    archetype::{ArchetypeFile, overrides::end_of_target},
    assets::{FileKind, kind_of_ron},
    sink::Sink,
    source::{SourceFile, Span, extension},
    syntax::{Bracket, Dialect, Item, Node, Parser},
    upgrade::{edited, splice},
};
use muster_core::{__private::fold, FieldType, Schema, Segment, Value};
use std::{cmp::Reverse, path::Path, sync::Arc};

impl Workspace<'_> {
    /// Applies settings such as `Transform.position.y=2` to an archetype's file. A component that the
    /// file lacks is added, and one at an old version is upgraded first.
    pub fn set<S: AsRef<str>>(&self, path: &Path, settings: &[S]) -> Result<Changes, Diagnostics> {
        self.edit(path, settings, |editor, setting| editor.set(setting))
    }

    /// Takes values such as `Transform.position`, or whole components, out of an archetype's file,
    /// so that they are inherited again. A component under `remove` is taken out of that list.
    pub fn unset<S: AsRef<str>>(&self, path: &Path, targets: &[S]) -> Result<Changes, Diagnostics> {
        // From the back, so that each index means the list as it was.
        let order = |text: &&str| {
            Reverse(Target::parse(self.schema, text).map(|target| {
                let steps = target.path.into_iter().map(|segment| match segment {
                    Segment::Name(name) => Value::from(fold(&name)),
                    Segment::Key(key) => key,
                });
                (target.entity, &target.component.name, steps.collect::<Vec<_>>())
            }))
        };
        let mut targets: Vec<&str> = targets.iter().map(AsRef::as_ref).collect();
        targets.sort_by_cached_key(order);
        targets.dedup_by_key(|target| order(target));
        self.edit(path, &targets, |editor, target| editor.unset(target))
    }

    /// Takes components, such as `Camera` or `torch/LightComponent`, away from an archetype: out of
    /// its file, and under `remove` if they are inherited.
    pub fn remove<S: AsRef<str>>(
        &self,
        path: &Path,
        components: &[S],
    ) -> Result<Changes, Diagnostics> {
        self.edit(path, components, |editor, component| editor.remove(component))
    }

    fn edit<S: AsRef<str>>(
        &self,
        path: &Path,
        requests: &[S],
        edit: fn(&mut Editor<'_>, &str) -> Result<(), Diagnostics>,
    ) -> Result<Changes, Diagnostics> {
        let mut workspace = self.clone();
        let (source, library) = (workspace.include(path)?, workspace.library());
        let (mut editor, mut changes) =
            (Editor::new(&library, self.schema, &source)?, Changes::default());
        requests.iter().try_for_each(|request| edit(&mut editor, request.as_ref()))?;
        changes.rewrite(&source, editor.file.text.clone());
        changes.notes.push(format!(
            "{} {}",
            if changes.texts.is_empty() { "no change to" } else { "changed" },
            path.display()
        ));
        changes.warnings = editor.warnings;
        changes.checked(&workspace)
    }
}

/// One archetype's text, as it is being changed.
pub(super) struct Editor<'a> {
    library: &'a Library,
    schema: &'a Schema,
    pub file: Arc<SourceFile>,
    pub warnings: Vec<Diagnostic>,
}

/// A library of one file and its ancestors.
pub(super) fn alone(library: &Library, schema: &Schema, file: ArchetypeFile) -> Library {
    let mut parents = Vec::new();
    file.spec.dependencies(&mut parents);
    let ancestors = library.ancestry(parents.into_iter().map(|parent| &*parent.0).collect());
    let ancestors: Vec<_> =
        ancestors.into_iter().filter(|other| other.name != file.name).cloned().collect();
    Library::new([vec![file], ancestors].concat(), schema.clone(), Vec::new())
}

impl<'a> Editor<'a> {
    pub fn new(
        library: &'a Library,
        schema: &'a Schema,
        file: &Arc<SourceFile>,
    ) -> Result<Self, Diagnostic> {
        if extension(&file.path) != "ron"
            || kind_of_ron(&file.text).is_some_and(|kind| kind != FileKind::Archetype)
        {
            return Err(Diagnostic::in_file(
                &file.path,
                "only an archetype's .ron file can be edited",
            )
            .with_help("`muster convert` makes one from a .archetype"));
        }
        Ok(Self { library, schema, file: Arc::clone(file), warnings: Vec::new() })
    }

    fn library_of(&self, file: &Arc<SourceFile>) -> (Library, String) {
        let file = ArchetypeFile::read(Arc::clone(file), self.schema, false);
        let name = file.name.clone();
        (alone(self.library, self.schema, file), name)
    }

    fn resolve(&self, file: &Arc<SourceFile>) -> Result<Arc<Archetype>, Diagnostics> {
        let (library, name) = self.library_of(file);
        library.get(&name)
    }

    fn with(&self, edits: Edits) -> Arc<SourceFile> {
        SourceFile::new(&self.file.path, edited(&self.file.text, edits))
    }

    fn tree(&self) -> Node<'_> {
        Parser::new(&self.file.text, Dialect::Ron, &mut Sink::new(&self.file)).document("")
    }

    /// Brings the target's component, and no other, to today's version.
    fn upgrade(&mut self, target: &Target<'_>) {
        let (tree, mut sink) = (self.tree(), Sink::new(&self.file));
        let (_, Ok(item)) = find_component(&tree, target) else { return };
        if target.component.version == 1
            || item
                .name()
                .is_some_and(|key| key.ends_with(&format!("@{}", target.component.version)))
        {
            return;
        }
        let uses = self
            .library_of(&self.file)
            .0
            .inherited_uses()
            .into_iter()
            .filter(|one| one.0.path() == self.file.path);
        (sink.upgrades, sink.inherits) =
            (Some(Vec::new()), uses.map(|(at, inherited)| (at.span.start, inherited)).collect());
        ArchetypeFile::read_into(&self.file, self.schema, &mut sink, false);
        let within = item.span();
        self.file = self.with(
            sink.upgrades
                .into_iter()
                .flatten()
                .filter(|edit| within.start <= edit.0.start && edit.0.end <= within.end)
                .collect(),
        );
    }

    pub fn set(&mut self, setting: &str) -> Result<(), Diagnostics> {
        let (mut expected, mut sink) = (
            (*self.resolve(&self.file)?).clone(),
            Sink::new(&SourceFile::new("the setting", setting)),
        );
        let typed = expected.apply_setting(&mut sink);
        self.warnings.extend(Diagnostics::from_iter(sink.finish()).or(())?.1);
        let failure = Diagnostic::in_file(
            &self.file.path,
            format!("`{setting}` cannot be written into this file as it is laid out"),
        )
        .with_help("make the change by hand");
        let Some((target, typed)) = end_of_target(setting)
            .and_then(|end| Target::parse(self.schema, &setting[..end]))
            .zip(typed)
        else {
            return Err(failure.into());
        };
        self.upgrade(&target);
        let named = FieldType::Named(target.component.name.clone());
        let Some((whole, steps)) = target
            .whole(&expected)
            .and_then(|whole| Some((whole, target.steps(self.schema, &named, whole)?)))
        else {
            return Err(failure.into());
        };
        // What was typed may be partial, and lose the file's earlier overrides. Then the whole goes in.
        let all = expected.spelt(steps.last().map_or(whole, |step| step.value));
        let tree = self.tree();
        let mut tries = [typed, all].into_iter().map(|leaf| {
            self.with(
                Writing { file: &self.file, archetype: &expected, leaf }
                    .component(&tree, &target, whole, &steps),
            )
        });
        self.file = tries
            .find(|file| {
                self.resolve(file).is_ok_and(|result| result.entities == expected.entities)
            })
            .ok_or(failure)?;
        Ok(())
    }

    fn remove(&mut self, text: &str) -> Result<(), Diagnostics> {
        let has = |editor: &Self, target: &Target<'_>| {
            editor.resolve(&editor.file).map(|archetype| target.whole(&archetype).is_some())
        };
        let target = Target::parse(self.schema, text).filter(|target| target.path.is_empty());
        let target = match target {
            Some(target) if has(self, &target)? => target,
            _ => {
                return Err(Diagnostic::in_file(
                    &self.file.path,
                    format!("this archetype has no component `{text}`"),
                )
                .with_help("`muster show` lists those that it has")
                .into());
            }
        };
        if find_component(&self.tree(), &target).1.is_ok() {
            self.unset(text)?;
        }
        if has(self, &target)? {
            let (tree, name) = (self.tree(), format!("{:?}", target.component.name));
            self.file = self.with(match find_entry(&tree, &target, &["remove".into()]) {
                (_, Ok(item)) if item.value.group().is_some() => {
                    append(&self.file, &item.value, &name)
                }
                (_, Ok(item)) => vec![(
                    item.value.span,
                    format!("[{}, {name}]", self.file.slice(item.value.span)),
                )],
                (node, Err(keys)) => append_under(&self.file, node, &keys, &format!("[{name}]")),
            });
        }
        Ok(())
    }

    /// Takes the target's component out of `remove`; `false` if it is not there.
    fn unremove(&mut self, target: &Target<'_>) -> bool {
        let (tree, mut sink) = (self.tree(), Sink::new(&self.file));
        let (_, Ok(list)) = find_entry(&tree, target, &["remove".into()]) else { return false };
        let is_it = |node: &Node<'_>| node.name().is_some_and(|name| target.is_component(name));
        let gone = match list.value.group().map(|group| &group.items[..]) {
            Some([only]) => is_it(&only.value).then_some(list),
            Some(items) => items.iter().find(|item| is_it(&item.value)),
            None => is_it(&list.value).then_some(list),
        };
        let Some(gone) = gone else { return false };
        sink.upgrades = Some(Vec::new());
        splice::delete(&mut sink, gone, Dialect::Ron);
        self.file = self.with(sink.upgrades.unwrap_or_default());
        true
    }

    pub fn unset(&mut self, text: &str) -> Result<(), Diagnostics> {
        let (archetype, path) = (self.resolve(&self.file)?, self.file.path.clone());
        let not_here = || {
            Diagnostic::in_file(&path, format!("this file does not set `{text}`"))
                .with_help("`muster show` says where each value is set")
        };
        let target = Target::parse(self.schema, text).ok_or_else(not_here)?;
        if !target.path.is_empty() {
            self.upgrade(&target);
        } else if target.whole(&archetype).is_none() && self.unremove(&target) {
            return Ok(());
        }
        let (named, tree, mut sink) =
            (FieldType::Named(target.component.name.clone()), self.tree(), Sink::new(&self.file));
        let steps = target
            .whole(&archetype)
            .and_then(|whole| target.steps(self.schema, &named, whole))
            .ok_or_else(not_here)?;
        let mut trail = vec![(&tree, find_component(&tree, &target).1.map_err(|_| not_here())?)];
        for step in &steps {
            let (node, group) = opened(&trail[trail.len() - 1].1.value).ok_or_else(not_here)?;
            trail.push((node, item_of(group, step).ok_or_else(not_here)?));
        }
        // A field that would be left empty goes too; an element of a list or map stays.
        while trail.len() > 2
            && trail[trail.len() - 2].0.group().is_some_and(|group| group.bracket == Bracket::Round)
            && trail[trail.len() - 1].0.group().is_some_and(|group| {
                group.items.len() == 1 && group.name.is_none() && group.bracket == Bracket::Round
            })
        {
            trail.pop();
        }
        sink.upgrades = Some(Vec::new());
        match trail[trail.len() - 1] {
            // The other axes of `(1.0, 2.0, 3.0)` need their names now.
            (node, gone @ Item { key: None, .. })
                if steps.last().is_some_and(|step| matches!(&step.segment, Segment::Name(_))) =>
            {
                let others = node
                    .group()
                    .into_iter()
                    .flat_map(|group| &group.items)
                    .zip(["x", "y", "z", "w"])
                    .filter(|(item, _)| !std::ptr::eq(*item, gone));
                others.for_each(|(item, axis)| {
                    sink.upgrade(
                        Span { end: item.span().start, ..item.span() },
                        format!("{axis}: "),
                    )
                });
                splice::delete(&mut sink, gone, Dialect::Json);
            }
            (_, gone) => splice::delete(&mut sink, gone, Dialect::Ron),
        }
        self.file = self.with(sink.upgrades.unwrap_or_default());
        Ok(())
    }
}
