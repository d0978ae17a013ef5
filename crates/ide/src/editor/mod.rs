//! [`ArchetypeEditor`]: the text of one archetype, record or patch, as it is being changed. Each edit splices the text, and
//! reads the result to see that it means what was asked for.

mod elements;
mod relative;
mod structure;

pub(crate) use relative::is_relative;

use crate::text_edit::{
    Writing, append_under, appended_entries, find_component, find_entry, item_of, opened,
};
use muster_core::{FieldType, Schema, Segment, Value};
use muster_model::{
    Archetype, ArchetypeGraph, Change, ContentFile, Definition, Notes, Patch, Setting, Target,
    component_key,
};
use muster_syntax::{
    Bracket, Code, Diagnostic, Diagnostics, Dialect, Document, Edits, FileKind, Item, Node,
    SourceFile, Span, append_item, delete_item, edited, extension,
};
use std::sync::Arc;

pub(crate) struct ArchetypeEditor<'a> {
    /// Where its ancestors come from.
    others: &'a ArchetypeGraph,
    schema: &'a Schema,
    now: Version,
    pub warnings: Vec<Diagnostic>,
}

/// One text of the definition, with its ancestors.
#[derive(Clone)]
struct Version {
    file: Arc<Definition>,
    graph: ArchetypeGraph,
}

impl Version {
    fn new(others: &ArchetypeGraph, file: Arc<Definition>) -> Self {
        Self { graph: others.with_only(Arc::clone(&file)), file }
    }

    fn resolve(&self) -> Result<Arc<Archetype>, Diagnostics> {
        self.graph.get_despite_rules(&self.file.key)
    }

    fn gives(&self, expected: &Archetype) -> bool {
        self.resolve().is_ok_and(|result| result.entities() == expected.entities())
    }
}

fn value_at(target: &Target<'_>, archetype: &Archetype) -> Option<Value> {
    let (named, whole) =
        (FieldType::Named(target.component.name.clone()), target.whole(archetype)?);
    Some(
        target
            .steps(archetype.schema(), &named, whole)?
            .last()
            .map_or(whole, |step| step.value)
            .clone(),
    )
}

pub(crate) fn check_editable(file: &SourceFile) -> Result<(), Diagnostic> {
    if extension(&file.path) == "ron"
        && FileKind::of_text(&file.text).is_none_or(|kind| kind == FileKind::Archetype)
    {
        return Ok(());
    }
    let refusal = Diagnostic::of_file(
        Code::FileKind,
        &file.path,
        "only an archetype's .ron file can be edited",
    );
    Err(refusal.with_help("`muster convert` makes one from a .archetype"))
}

impl<'a> ArchetypeEditor<'a> {
    /// A definition in a list is edited as a text of its own, so an edit costs the same however many neighbours it has.
    pub fn new(others: &'a ArchetypeGraph, file: Arc<Definition>) -> Result<Self, Diagnostics> {
        let mut editor = Self {
            others,
            schema: others.schema(),
            now: Version::new(others, file),
            warnings: Vec::new(),
        };
        if editor.file().in_list.is_some() {
            // Only now do the errors have their lines in the file.
            editor.now.resolve()?;
            editor.now = editor.with_text(editor.file().text().into());
        }
        Ok(editor)
    }

    pub fn file(&self) -> &Arc<Definition> {
        &self.now.file
    }

    fn source(&self) -> &Arc<SourceFile> {
        &self.now.file.source
    }

    fn tree(&self) -> Node<'_> {
        Document::of(self.source(), Dialect::Ron).root
    }

    fn with(&self, edits: Edits) -> Version {
        self.with_text(edited(&self.source().text, edits))
    }

    fn with_text(&self, text: String) -> Version {
        let source = SourceFile::new(&self.source().path, text);
        let read = ContentFile::read(
            &source,
            self.schema,
            &mut Notes::default().in_mod(self.file().from_mod.as_ref()),
        )
        .definitions
        .pop();
        Version::new(self.others, read.unwrap_or_else(|| Arc::new(Definition::empty(&source))))
    }

    /// What the text says of the target's component.
    fn own_patch(&self, target: &Target<'_>) -> Option<&Patch> {
        let mut children = target.entity.split('/').filter(|name| !name.is_empty());
        let spec = children.try_fold(&self.file().spec, |spec, name| {
            Some(&spec.children.iter().find(|child| child.0 == name)?.1)
        })?;
        let is_it = |(index, _): &&(usize, Patch)| {
            self.schema.types()[*index].name == target.component.name
        };
        Some(&spec.components.iter().find(is_it)?.1)
    }

    fn target_of(&self, setting: &Setting) -> Option<Target<'a>> {
        Target::parse(self.schema, setting.target()?)
    }

    /// The value that the text gives a setting's target; and the value that the patches make of that, if it is another.
    pub fn outcome(&self, setting: &Setting) -> Option<(Value, Option<Value>)> {
        let (target, patched) =
            (self.target_of(setting)?, self.others.with_only_patched(self.file()));
        // Only then can it be other than what was typed.
        (patched.is_some() || is_relative(setting)).then_some(())?;
        let own = value_at(&target, &*self.now.resolve().ok()?)?;
        let patched = patched
            .and_then(|graph| value_at(&target, &*graph.get_despite_rules(&self.file().key).ok()?))
            .filter(|patched| *patched != own);
        Some((own, patched))
    }

    fn warn(&mut self, message: String, help: &str) {
        self.warnings.push(
            Diagnostic::of_file(Code::Other, &self.source().path, message)
                .into_warning()
                .with_help(help),
        );
    }

    /// A target or a setting as the checker takes it. For a record, its kind need not be typed.
    pub fn in_full(&self, text: &str) -> String {
        let head = text.trim_start().split(['.', '=', '[']).next().unwrap_or_default().trim_end();
        match &self.file().kind {
            Some(kind) if head != kind => format!("{kind}.{}", text.trim_start()),
            _ => text.into(),
        }
    }

    /// Brings the target's component, and no other, to today's version.
    fn upgrade(&mut self, target: &Target<'_>) {
        if target.component.version == 1 {
            return;
        }
        let tree = self.tree();
        let kind = tree.group().and_then(|group| group.item("kind")).map(|item| item.value.span);
        let key = Value::from(component_key(&target.component.name, target.component.version))
            .to_string();
        let (_, Ok(item)) = find_component(&tree, target) else {
            // A record that has no `fields` yet is at any version.
            self.now = self.with(Vec::from_iter(kind.map(|kind| (kind, key))));
            return;
        };
        if item.name().is_some_and(|key| key.ends_with(&format!("@{}", target.component.version))) {
            return;
        }
        let uses = self
            .now
            .graph
            .inherited_uses()
            .into_iter()
            .filter(|(at, _)| at.path() == self.source().path);
        let mut notes = Notes::collecting_upgrades(
            uses.map(|(at, inherited)| (at.span.start, inherited)).collect(),
            false,
        );
        ContentFile::read(self.source(), self.schema, &mut notes);
        let edits = notes
            .upgrades
            .into_iter()
            .flatten()
            .filter(|(span, _)| item.span().contains(*span) || Some(*span) == kind);
        self.now = self.with(edits.collect());
    }

    pub fn set(&mut self, setting: &Setting) -> Result<(), Diagnostics> {
        let (expected, patch) = self.rehearse(setting)?;
        self.write(setting, &expected, patch, false)?;
        if let Some((_, Some(patched))) = self.outcome(setting) {
            self.warn(
                format!("a patch applies on top of `{setting}`, and makes it {patched}"),
                "`muster show` has each step",
            );
        }
        Ok(())
    }

    /// The same, unless the archetype has that value anyway; then it is `false`. Of a whole collection, only the
    /// elements that differ are overridden.
    pub fn set_if_different(&mut self, setting: &Setting) -> Result<bool, Diagnostics> {
        let (expected, patch) = self.rehearse(setting)?;
        if expected.entities() == self.now.resolve()?.entities() {
            return Ok(false);
        }
        check_editable(self.source())?;
        self.write(setting, &expected, patch, true).map(|()| true)
    }

    /// The archetype as a setting makes it, and the setting's patch.
    fn rehearse(&mut self, setting: &Setting) -> Result<(Archetype, Option<Patch>), Diagnostics> {
        let (before, target) =
            (self.now.clone(), self.target_of(setting).filter(|_| is_relative(setting)));
        // `Add` and `Multiply` take the place of the file's own value, so they work on what is inherited without that.
        if let Some(target) = setting.target().filter(|_| target.is_some()) {
            let _ = self.unset(target);
        }
        let inherited =
            std::mem::replace(&mut self.now, before).resolve().or_else(|_| self.now.resolve())?;
        if let Some(target) = target
            && let Some((base, old)) =
                value_at(&target, &inherited).zip(value_at(&target, &*self.now.resolve()?))
            && base != old
        {
            let message = format!(
                "`{setting}` takes the place of this file's {old}, so it works on {base}, which is inherited or the default"
            );
            self.warn(message, "to change the file's own number, give the result");
        }
        let mut expected = Archetype::clone(&inherited);
        let (patch, problems) = expected.apply(setting, "the setting");
        let (patch, warnings) = Diagnostics::from_iter(problems).unless_errors(patch)?;
        self.warnings.extend(warnings);
        Ok((expected, patch))
    }

    fn write(
        &mut self,
        setting: &Setting,
        expected: &Archetype,
        patch: Option<Patch>,
        by_difference: bool,
    ) -> Result<(), Diagnostics> {
        let target = self.target_of(setting).map(|target| target.by_todays_path(expected));
        if let Some(target) = &target {
            self.upgrade(target);
            self.with_axes_apart(target).into_iter().for_each(|version| self.now = version);
        }
        let mut is_in_element = false;
        let written = target.as_ref().zip(patch).and_then(|(target, patch)| {
            let is_edit = matches!(patch.change, Change::Edit(_));
            self.with_elements_set(target, expected, [is_edit, by_difference && !is_edit])
                .inspect(|_| is_in_element = true)
                .or_else(|| self.written(target, &patch, expected))
        });
        self.now = written.ok_or_else(|| {
            let message = format!("`{setting}` cannot be written into this file as it is laid out");
            Diagnostic::of_file(Code::Refused, &self.source().path, message)
                .with_help("make the change by hand")
        })?;
        if let Some(target) = target.filter(|_| is_in_element && is_relative(setting)) {
            match self.with_number_as(setting.value_text().trim(), &target, expected) {
Some(version) => self.now = version,
None => self.warn(format!("`{setting}` is written as its result, which will not follow what is inherited"), "write it into the `Edit` by hand"),
}
        }
        Ok(())
    }

    /// The text with the patch at the target, if that gives the `expected` archetype.
    fn written(&self, target: &Target<'_>, patch: &Patch, expected: &Archetype) -> Option<Version> {
        let (named, whole) =
            (FieldType::Named(target.component.name.clone()), target.whole(expected)?);
        let steps = target.steps(self.schema, &named, whole)?;
        let (ty, value) = steps.last().map_or((&named, whole), |step| (step.ty, step.value));
        let tree = self.tree();
        let attempt = |leaf: Value, appended: Vec<String>| {
            let writing = Writing { file: self.source(), archetype: expected, leaf, appended };
            let version = self.with(writing.component(&tree, target, whole, &steps));
            version.gives(expected).then_some(version)
        };
        // The patch may be partial, and lose the file's earlier overrides. Then the whole goes in.
        attempt(patch.to_value(self.schema, ty), appended_entries(patch, self.schema, ty))
            .or_else(|| attempt(expected.spelt(value), Vec::new()))
    }

    pub fn remove(&mut self, text: &str) -> Result<(), Diagnostics> {
        let has = |editor: &Self, target: &Target<'_>| {
            editor.now.resolve().map(|archetype| target.whole(&archetype).is_some())
        };
        let target = Target::parse(self.schema, text).filter(|target| target.path.is_empty());
        let target = match target {
            Some(target) if has(self, &target)? => target,
            _ => {
                return Err(Diagnostic::of_file(
                    Code::UnknownComponent,
                    &self.source().path,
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
            self.now = self.with(match find_entry(&tree, &target, &["remove".into()]) {
                (_, Ok(item)) if item.value.group().is_some() => {
                    append_item(self.source(), &item.value, &name)
                }
                (_, Ok(item)) => vec![(
                    item.value.span,
                    format!("[{}, {name}]", self.source().slice(item.value.span)),
                )],
                (node, Err(keys)) => append_under(self.source(), node, &keys, &format!("[{name}]")),
            });
        }
        Ok(())
    }

    /// Takes the target's component out of `remove`; `false` if it is not there.
    fn unremove(&mut self, target: &Target<'_>) -> bool {
        let tree = self.tree();
        let (_, Ok(list)) = find_entry(&tree, target, &["remove".into()]) else { return false };
        let is_it = |node: &Node<'_>| node.name().is_some_and(|name| target.is_component(name));
        let gone = match list.value.group().map(|group| &group.items[..]) {
            Some([only]) => is_it(&only.value).then_some(list),
            Some(items) => items.iter().find(|item| is_it(&item.value)),
            None => is_it(&list.value).then_some(list),
        };
        let Some(gone) = gone else { return false };
        self.now = self.with(delete_item(self.source(), gone, Dialect::Ron));
        true
    }

    pub fn unset(&mut self, text: &str) -> Result<(), Diagnostics> {
        let (archetype, path) = (self.now.resolve()?, self.source().path.clone());
        let not_here = || {
            Diagnostic::of_file(Code::NoEffect, &path, format!("this file does not set `{text}`"))
                .with_help("`muster show` says where each value is set")
        };
        let target = Target::parse(self.schema, text).ok_or_else(not_here)?;
        if !target.path.is_empty() {
            self.upgrade(&target);
            self.with_axes_apart(&target).into_iter().for_each(|version| self.now = version);
        } else if target.whole(&archetype).is_none() && self.unremove(&target) {
            return Ok(());
        }
        if let Some(version) = self.with_element_unset(&target, &archetype) {
            self.now = version;
            return Ok(());
        }
        let (named, tree) = (FieldType::Named(target.component.name.clone()), self.tree());
        let steps = target
            .whole(&archetype)
            .and_then(|whole| target.steps(self.schema, &named, whole))
            .ok_or_else(not_here)?;
        let mut trail = vec![(&tree, find_component(&tree, &target).1.map_err(|_| not_here())?)];
        for step in &steps {
            let (node, group) =
                opened(&trail[trail.len() - 1].1.value, Some(step.owner)).ok_or_else(not_here)?;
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
        let edits = match trail[trail.len() - 1] {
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
                let names =
                    others.map(|(item, axis)| (Span::at(item.span().start), format!("{axis}: ")));
                let edits: Edits =
                    names.chain(delete_item(self.source(), gone, Dialect::Json)).collect();
                if self.with(edits.clone()).resolve().is_err() {
                    let message = format!("`{text}` cannot be left out of the value that it is in");
                    let refusal = Diagnostic::of_file(Code::Refused, &path, message);
                    return Err(refusal.with_help("unset that whole value instead").into());
                }
                edits
            }
            (_, gone) => delete_item(self.source(), gone, Dialect::Ron),
        };
        self.now = self.with(edits);
        Ok(())
    }
}
