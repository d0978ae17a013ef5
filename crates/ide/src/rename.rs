//! Renaming an archetype, a record or a child, in every file that uses it.

use crate::{
    changes::{Changes, Rewrite},
    files::{check_free, check_name},
    search::{child_in_scenes, names_of, usages},
    workspace::Workspace,
};
use muster_core::Value;
use muster_data::{Project, Scene};
use muster_model::{Definition, Format, ParsedScene, Subject, default_references, key_of};
use muster_syntax::{
    Code, Diagnostic, Diagnostics, Dialect, Document, Edits, Item, Location, Node, SourceFile,
    Span, append_item, delete_item, edited, extension, repeats_of_toml_key, write_text,
};
use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

/// The edits that put a text in place of the one at `at`, as its file spells texts.
pub(crate) fn name_edits(at: &Location, name: &str) -> Edits {
    let (dialect, mut text) = (
        Format::of_path(&at.file.path).and_then(Format::dialect).unwrap_or(Dialect::Ron),
        String::new(),
    );
    // A binary file has no places, and what a migration has made is nowhere in its file.
    if at.file.synthetic || at.span.start == at.span.end {
        return Vec::new();
    }
    write_text(&mut text, name, dialect);
    let edit = (at.span, text);
    let repeats =
        if dialect == Dialect::Toml { repeats_of_toml_key(&at.file, &edit) } else { Vec::new() };
    [edit].into_iter().chain(repeats).collect()
}

/// Edits to many files, which become [`Changes`] together.
#[derive(Default)]
pub(crate) struct Respelling {
    /// With where each file goes, if it is moved.
    files: BTreeMap<PathBuf, (Arc<SourceFile>, Edits, Option<PathBuf>)>,
    warnings: Vec<Diagnostic>,
}

impl Respelling {
    fn file(&mut self, file: &Arc<SourceFile>) -> &mut (Arc<SourceFile>, Edits, Option<PathBuf>) {
        self.files.entry(file.path.clone()).or_insert_with(|| (Arc::clone(file), Vec::new(), None))
    }

    fn edit(&mut self, file: &Arc<SourceFile>, edits: Edits) {
        self.file(file).1.extend(edits);
    }

    pub fn move_file(&mut self, file: &Arc<SourceFile>, to: PathBuf) {
        self.file(file).2 = Some(to);
    }

    pub fn set_text(&mut self, at: &Location, text: &str) {
        let edits = name_edits(at, text);
        if edits.is_empty() && !at.file.synthetic {
            let warning = Diagnostic::new(
                Code::Migration,
                "a migration makes the old name here, so this use is not changed",
            );
            self.warnings.push(
                warning
                    .into_warning()
                    .at(at.clone())
                    .with_help("run `muster upgrade`, and then correct it"),
            );
        }
        self.edit(&at.file, edits);
    }

    /// `binary` makes the same change in a binary scene.
    pub fn into_changes(
        self,
        mut changes: Changes,
        project: &Project,
        binary: &dyn Fn(&mut ParsedScene),
    ) -> Result<Changes, Diagnostics> {
        for (path, (file, edits, moved_to)) in self.files {
            if file.synthetic {
                let (scene, _) = Scene::read_edited(
                    project.storage_of(&path),
                    &path,
                    project.schema(),
                    false,
                    binary,
                )?;
                changes.binaries.push(scene.rewrite(&path, Format::Binary)?);
                changes
                    .binaries
                    .last_mut()
                    .into_iter()
                    .for_each(|write| write.moved_to.clone_from(&moved_to));
            } else if !edits.is_empty() && Format::of_path(&path).is_none() {
                let refusal = Diagnostic::of_file(
                    Code::FileKind,
                    &path,
                    "nothing was changed, as this file has a use and cannot be edited",
                );
                return Err(refusal.with_help("`muster convert` makes a .ron file of it").into());
            } else if !edits.is_empty() || moved_to.is_some() {
                changes.texts.push(Rewrite {
                    path: moved_to.unwrap_or(path),
                    ..Rewrite::new(&file, edited(&file.text, edits))
                });
            }
        }
        let changed = changes.texts.iter().map(|rewrite| &*rewrite.path).chain(changes.binaries());
        let notes = Vec::from_iter(changed.map(|path| format!("changed {}", path.display())));
        changes.notes.extend(notes);
        changes.warnings.extend(self.warnings);
        changes.checked(project)
    }
}

/// A use could hide in a file that has an error.
pub(crate) fn refuse_if_broken(project: &Project, action: &str) -> Result<(), Diagnostics> {
    let errors = Vec::from_iter(project.diagnostics().into_iter().filter(Diagnostic::is_error));
    let refusal = Diagnostic::new(
        Code::Refused,
        format!(
            "nothing was {action}: first mend the errors below, as those files may use the name"
        ),
    );
    if errors.is_empty() { Ok(()) } else { Err(errors.into_iter().chain([refusal]).collect()) }
}

impl Workspace<'_> {
    /// Renames an archetype or a record, or with `Guard/torch` a child, in its own file and in every file that uses it.
    /// The old name stays as an alias, for the saves and maps that are outside the assets. With `move_file`, a file that
    /// is called after it is renamed too.
    pub fn rename(&self, old: &str, new: &str, move_file: bool) -> Result<Changes, Diagnostics> {
        self.rename_any(old, new, move_file, true)
    }

    /// The same, leaving no alias.
    pub fn rename_without_alias(
        &self,
        old: &str,
        new: &str,
        move_file: bool,
    ) -> Result<Changes, Diagnostics> {
        self.rename_any(old, new, move_file, false)
    }

    fn rename_any(
        &self,
        old: &str,
        new: &str,
        move_file: bool,
        with_alias: bool,
    ) -> Result<Changes, Diagnostics> {
        let project = self.project();
        let (library, graph) = (project.library(), project.library().graph());
        refuse_if_broken(&project, "renamed")?;
        let key = match (library.key_called(old), old.split_once('/')) {
            (Err(_), Some((archetype, path))) => {
                return self.rename_child(
                    &project,
                    (library.key_called(archetype)?, path),
                    new,
                    with_alias,
                );
            }
            (key, _) => key?,
        };
        let own = graph.definition(key).ok_or_else(|| graph.unknown(key))?;
        if old != own.key && old != own.name {
            let problem =
                Diagnostic::new(Code::OldName, format!("`{old}` is an old name of `{}`", own.name));
            return Err(problem
                .at(own.name_place())
                .with_help(format!("to rename it again, call it `{}`", own.name))
                .into());
        }
        let new = own
            .kind
            .as_ref()
            .and_then(|kind| new.strip_prefix(kind)?.strip_prefix(':'))
            .unwrap_or(new);
        check_name(new)?;
        let path = &own.source.path;
        let is_alone = project.content_file(path).is_some_and(|file| file.definitions.len() == 1);
        let moved = Some(path.with_file_name(format!("{new}.ron"))).filter(|_| {
            move_file && is_alone && path.file_stem().is_some_and(|stem| *stem == *own.name)
        });
        check_free(&project, (own.kind.as_deref(), new), moved.as_deref(), Some(own))?;
        if extension(path) != "ron" {
            let refusal = Diagnostic::of_file(
                Code::FileKind,
                path,
                "only an archetype's .ron file can be renamed",
            );
            return Err(refusal.with_help("`muster convert` makes one").into());
        }

        let mut respelling = Respelling::default();
        respelling.edit(&own.source, own_edits(own, new, moved.is_some(), with_alias));
        moved.into_iter().for_each(|to| respelling.move_file(&own.source, to));
        usages(&project, &own.subject()).iter().for_each(|at| respelling.set_text(at, new));
        let subjects = names_of(&project, &own.subject());
        respelling.warnings.extend(
            self.what_a_rename_leaves(&project, (own, old), &|subject| subjects.contains(subject)),
        );
        respelling.into_changes(self.no_changes(), &project, &|scene| {
            scene.rename_placed(&|subject| subjects.contains(subject).then(|| new.into()));
            scene.each_name(self.schema, &mut |kind, text| {
                if kind
                    .to(text)
                    .as_ref()
                    .and_then(Subject::of)
                    .is_some_and(|subject| subjects.contains(&subject))
                {
                    *text = new.into();
                }
            });
        })
    }

    /// Warnings about the engine's defaults that have the name, and about records that are called the same.
    fn what_a_rename_leaves(
        &self,
        project: &Project,
        (own, typed): (&Definition, &str),
        is_it: &dyn Fn(&Subject) -> bool,
    ) -> Vec<Diagnostic> {
        let mut owners = Vec::from_iter(
            default_references(self.schema)
                .into_iter()
                .filter(|(_, reference)| Subject::of(reference).as_ref().is_some_and(is_it))
                .map(|(ty, _)| ty),
        );
        owners.dedup();
        let in_defaults = owners.into_iter().map(|ty| {
            Diagnostic::new(
                Code::OldName,
                format!("the default of `{ty}` has `{}`, which is in the engine's code", own.name),
            )
            .with_help("change it there too")
        });
        let namesakes =
            self.schema.records().filter(|_| own.kind.is_none()).filter_map(|ty| {
                project.library().graph().definition(&key_of(Some(&ty.name), typed))
            });
        let namesakes = namesakes.map(|record| {
            Diagnostic::new(
                Code::Other,
                format!("the archetype `{typed}` is renamed, and this record is not"),
            )
            .at(record.name_place())
            .with_help(format!("to rename the record, call it `{}`", record.key))
        });
        in_defaults.chain(namesakes).map(Diagnostic::into_warning).collect()
    }

    fn rename_child(
        &self,
        project: &Project,
        (archetype, path): (&str, &str),
        new: &str,
        with_alias: bool,
    ) -> Result<Changes, Diagnostics> {
        let (graph, old) = (project.library().graph(), path.rsplit('/').next().unwrap_or(path));
        let [paths, _] = graph.child_paths(archetype);
        let Some(uses) =
            graph.child_uses(archetype, path).filter(|_| paths.iter().any(|known| known == path))
        else {
            let help = muster_syntax::hint(path, &Vec::from_iter(paths.iter().map(String::as_str)))
                .unwrap_or("`muster show` lists its children".into());
            return Err(Diagnostic::new(
                Code::UnknownChild,
                format!("`{archetype}` has no child `{path}`"),
            )
            .with_hint(help)
            .into());
        };
        // The new name may be typed as the old one was.
        let new = new
            .strip_prefix(&format!("{archetype}/{}", &path[..path.len() - old.len()]))
            .unwrap_or(new);
        if new.trim() != new || new.is_empty() || new.contains(['/', '.', '[', '=']) {
            let problem =
                Diagnostic::new(Code::BadName, format!("{new:?} cannot be the name of a child"));
            return Err(problem
                .with_help("use letters, digits and `_`; a child stays under its parent")
                .into());
        }
        if let Some(owner) =
            uses.siblings.get(new).map(String::as_str).or((new == old).then_some(archetype))
        {
            return Err(Diagnostic::new(
                Code::Duplicate,
                format!("`{owner}` has a child `{new}` there already"),
            )
            .with_help("choose another name")
            .into());
        }

        let mut respelling = Respelling::default();
        uses.names
            .iter()
            .chain(&child_in_scenes(project, &uses))
            .for_each(|at| respelling.set_text(at, new));
        uses.links.iter().for_each(|link| {
            respelling.edit(&link.at.file, vec![(link.at.span, link.renamed(new))])
        });
        for at in &uses.origins {
            let tree = Document::of(&at.file, Dialect::Ron).root;
            let child =
                find_item(&tree, &|item| item.key.as_ref().is_some_and(|key| key.span == at.span));
            let edits = child.map(|child| {
                let alias = format!("aliases: [{}]", Value::from(old));
                alias_edits(&at.file, &child.value, old, new, with_alias)
                    .unwrap_or_else(|| append_item(&at.file, &child.value, &alias))
            });
            respelling.edit(&at.file, edits.unwrap_or_default());
        }
        let is_it = |subject: &Subject| match subject {
            Subject::Child(placed, path) => graph
                .definition(placed)
                .is_some_and(|one| uses.entities.contains(&(one.name.clone(), path.clone()))),
            _ => false,
        };
        respelling.into_changes(self.no_changes(), project, &|scene| {
            scene.rename_placed(&|subject| is_it(subject).then(|| new.into()))
        })
    }
}

/// The first item, at any depth, that is `wanted`.
fn find_item<'n>(node: &'n Node<'n>, wanted: &dyn Fn(&Item<'_>) -> bool) -> Option<&'n Item<'n>> {
    node.group()?.items.iter().find_map(|item| {
        Some(item).filter(|item| wanted(item)).or_else(|| find_item(&item.value, wanted))
    })
}

/// The edits of the renamed definition's own text.
fn own_edits(own: &Definition, new: &str, is_moved: bool, with_alias: bool) -> Edits {
    let tree = Document::of(&own.source, Dialect::Ron).root;
    let node = own
        .in_list
        .and_then(|span| find_item(&tree, &|item| item.value.span == span))
        .map_or(&tree, |item| &item.value);
    let (spelt, listed) =
        (Value::from(new).to_string(), alias_edits(&own.source, node, &own.name, new, with_alias));
    let alias = listed.is_none().then(|| format!("aliases: [{}]", Value::from(&*own.name)));
    let name = match own.name_span {
        span if span != Span::default() => {
            vec![(span, Vec::from_iter([spelt].into_iter().chain(alias)).join(", "))]
        }
        _ => match Vec::from_iter(
            (!is_moved).then(|| format!("name: {spelt}")).into_iter().chain(alias),
        ) {
            entries if entries.is_empty() => Vec::new(),
            entries => append_item(&own.source, node, &entries.join(", ")),
        },
    };
    name.into_iter().chain(listed.into_iter().flatten()).collect()
}

/// The edits that take `new` out of a node's `aliases`, and put `old` in if that is wanted. `None` if it is, and the
/// node has no `aliases` yet.
fn alias_edits(
    file: &SourceFile,
    node: &Node<'_>,
    old: &str,
    new: &str,
    with_alias: bool,
) -> Option<Edits> {
    let is_aliases =
        |item: &&Item<'_>| item.name().is_some_and(|key| key.eq_ignore_ascii_case("aliases"));
    let Some(aliases) = node.group()?.items.iter().find(is_aliases) else {
        return (!with_alias).then(Vec::new);
    };
    let (spelt, listed) =
        (Value::from(old).to_string(), aliases.value.group().map(|list| &list.items[..]));
    let is_new = |item: &&Item<'_>| item.value.name() == Some(new);
    Some(match (listed.unwrap_or(std::slice::from_ref(aliases)).iter().find(is_new), with_alias) {
        (Some(back), true) => vec![(back.value.span, spelt)],
        (Some(back), false) => delete_item(file, back, Dialect::Ron),
        (None, true) if listed.is_some() => append_item(file, &aliases.value, &spelt),
        (None, true) => {
            vec![(aliases.value.span, format!("[{}, {spelt}]", file.slice(aliases.value.span)))]
        }
        (None, false) => Vec::new(),
    })
}
