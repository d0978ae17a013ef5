//! `set`, `unset` and `remove`: changing some values of an archetype's file, and nothing else.

use crate::{
    changes::Changes,
    editor::{ArchetypeEditor, check_editable},
    workspace::Workspace,
};
use muster_core::{__private::fold, Segment, Value};
use muster_data::__private::Overlay;
use muster_model::{ArchetypeFile, Notes, Setting, Target};
use muster_syntax::Diagnostics;
use std::{cmp::Reverse, path::Path, sync::Arc};

impl Workspace<'_> {
    /// Applies settings such as `Transform.position.y=2` to an archetype's file. A component that the
    /// file lacks is added, and one at an old version is upgraded first.
    pub fn set<S: AsRef<str>>(&self, path: &Path, settings: &[S]) -> Result<Changes, Diagnostics> {
        self.edit(path, settings, |editor, setting| editor.set(&Setting::typed(setting.as_ref())))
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
        self.edit(path, components, |editor, component| editor.remove(component.as_ref()))
    }

    fn edit<R>(
        &self,
        path: &Path,
        requests: &[R],
        edit: impl Fn(&mut ArchetypeEditor<'_>, &R) -> Result<(), Diagnostics>,
    ) -> Result<Changes, Diagnostics> {
        let mut project = self.project();
        let source = project.source(path)?;
        check_editable(&source)?;
        let file =
            match project.archetype_file(path).filter(|file| Arc::ptr_eq(&file.source, &source)) {
                Some(file) => Arc::clone(file),
                // A file from elsewhere becomes part of the project.
                None => {
                    let file =
                        Arc::new(ArchetypeFile::read(&source, self.schema, &mut Notes::default()));
                    project.to_mut().overlay_all([(path, Overlay::Archetype(Arc::clone(&file)))]);
                    file
                }
            };
        let mut editor = ArchetypeEditor::new(project.library().graph(), file);
        requests.iter().try_for_each(|request| edit(&mut editor, request))?;
        let mut changes = self.no_changes();
        changes.rewrite_archetype(&source, editor.file());
        let verb = if changes.texts.is_empty() { "no change to" } else { "changed" };
        changes.notes.push(format!("{verb} {}", path.display()));
        changes.warnings = editor.warnings;
        changes.checked(&project)
    }
}
