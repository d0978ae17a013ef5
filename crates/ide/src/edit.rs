//! `set`, `unset` and `remove`: changing some values of an archetype's file, and nothing else.

use crate::{
    changes::Changes,
    editor::{ArchetypeEditor, check_editable},
    workspace::Workspace,
};
use muster_core::{__private::fold, Segment, Value};
use muster_data::{__private::Overlay, Project};
use muster_model::{ContentFile, Definition, Notes, Setting, Target};
use muster_syntax::{Code, Diagnostic, Diagnostics, extension};
use std::{borrow::Cow, cmp::Reverse, path::Path, sync::Arc};

impl Workspace<'_> {
    /// Applies settings such as `Transform.position.y=2` to an archetype's file. A component that the
    /// file lacks is added, and one at an old version is upgraded first.
    ///
    /// In place of a file, `path` may be the name of an archetype or a record, as it must be if the file has several. That
    /// holds for `unset` and `remove` too.
    pub fn set<S: AsRef<str>>(&self, path: &Path, settings: &[S]) -> Result<Changes, Diagnostics> {
        self.edit(path, settings, |editor, setting| {
            editor.set(&Setting::typed(&editor.in_full(setting.as_ref())))
        })
    }

    /// Takes values such as `Transform.position`, or whole components, out of an archetype's file,
    /// so that they are inherited again. A component under `remove` is taken out of that list.
    pub fn unset<S: AsRef<str>>(&self, path: &Path, targets: &[S]) -> Result<Changes, Diagnostics> {
        // From the back, so that each index means the list as it was.
        let order = |text: &&str| {
            // A record's field may come without its kind.
            let of_record = || Some((String::new(), "", Segment::parse(text).ok()?));
            let target = Target::parse(self.schema, text)
                .map(|target| (target.entity, &*target.component.name, target.path));
            Reverse(target.or_else(of_record).map(|(entity, component, path)| {
                let steps = path.into_iter().map(|segment| match segment {
                    Segment::Name(name) => Value::from(fold(&name)),
                    Segment::Key(key) => key,
                });
                (entity, component, steps.collect::<Vec<_>>())
            }))
        };
        let mut targets: Vec<&str> = targets.iter().map(AsRef::as_ref).collect();
        targets.sort_by_cached_key(order);
        targets.dedup_by_key(|target| order(target));
        self.edit(path, &targets, |editor, target| editor.unset(&editor.in_full(target)))
    }

    /// Takes components, such as `Camera` or `torch/LightComponent`, away from an archetype: out of
    /// its file, and under `remove` if they are inherited.
    pub fn remove<S: AsRef<str>>(
        &self,
        path: &Path,
        components: &[S],
    ) -> Result<Changes, Diagnostics> {
        self.edit(path, components, |editor, component| editor.remove(component.as_ref()))
    }

    pub(crate) fn edit<R>(
        &self,
        path: &Path,
        requests: &[R],
        edit: impl Fn(&mut ArchetypeEditor<'_>, &R) -> Result<(), Diagnostics>,
    ) -> Result<Changes, Diagnostics> {
        let mut project = self.project();
        let original = definition_at(&mut project, path)?;
        check_editable(&original.source)?;
        let mut editor = ArchetypeEditor::new(project.library().graph(), Arc::clone(&original))?;
        requests.iter().try_for_each(|request| edit(&mut editor, request))?;
        let (mut changes, path) = (self.no_changes(), original.source.path.clone());
        changes.rewrite_definitions([[original, Arc::clone(editor.file())]]);
        let verb = if changes.texts.is_empty() { "no change to" } else { "changed" };
        changes.notes.push(format!("{verb} {}", path.display()));
        changes.warnings = editor.warnings;
        changes.checked(&project)
    }
}

/// The only definition in a file, or the one that has this name.
fn definition_at(
    project: &mut Cow<'_, Project>,
    path: &Path,
) -> Result<Arc<Definition>, Diagnostics> {
    let (library, is_a_file_name) =
        (project.library(), matches!(&*extension(path), "ron" | "archetype"));
    if let Some(name) =
        path.to_str().filter(|_| !is_a_file_name || !project.storage_of(path).exists(path))
    {
        match library.key_called(name).map(|key| library.graph().definition(key)) {
            Ok(Some(found)) => return Ok(Arc::clone(found)),
            Err(why)
                if !is_a_file_name
                    && !project.storage_of(path).exists(path)
                    && !name.contains(['/', '\\']) =>
            {
                return Err(why);
            }
            _ => {}
        }
    }
    let source = project.source(path)?;
    check_editable(&source)?;
    // A file from elsewhere becomes part of the project.
    if project.content_file(path).is_none_or(|file| !Arc::ptr_eq(&file.source, &source)) {
        let mut notes = Notes::default().in_mod(project.mod_at(path));
        let file = ContentFile::read(&source, project.schema(), &mut notes);
        project.to_mut().overlay_all([(path, Overlay::Content(Arc::new(file)))]);
    }
    match project.content_file(path).map_or(&[][..], |file| &file.definitions) {
        [only] => Ok(Arc::clone(only)),
        several => {
            let names = Vec::from_iter(
                several.iter().filter(|one| !one.is_patch).take(3).map(|one| &*one.key),
            );
            let help = if names.is_empty() {
                "edit it by hand".into()
            } else {
                format!("give the name in place of the file, such as `{}`", names.join("` or `"))
            };
            let message = format!(
                "this file has {} definitions, and this does not say which is meant",
                several.len()
            );
            Err(Diagnostic::of_file(Code::Usage, path, message).with_help(help).into())
        }
    }
}
