//! [`ContentFile`]: a file of archetypes, records and patches, read and checked by itself.

use super::definition::{Definition, Spec};
use crate::{
    check::{
        Checker, Mode, Within,
        component::CheckedComponent,
        notes::{Notes, Subject},
    },
    names::key_of,
};
use muster_core::Schema;
use muster_syntax::{
    Bracket, Code, Diagnostic, Dialect, Group, Kind, Node, Parser, Reporter, SourceFile, Span, hint,
};
use std::{path::Path, sync::Arc};

pub const ARCHETYPE_KEYS: [&str; 9] = [
    "name",
    "category",
    "extends",
    "components",
    "remove",
    "children",
    "remove_children",
    "aliases",
    "abstract",
];
pub const CHILD_KEYS: [&str; 6] =
    ["extends", "components", "remove", "children", "remove_children", "aliases"];
pub const RECORD_KEYS: [&str; 7] =
    ["kind", "name", "category", "extends", "fields", "aliases", "abstract"];
pub const PATCH_KEYS: [&str; 9] = [
    "target",
    "category",
    "extends",
    "components",
    "remove",
    "children",
    "remove_children",
    "kind",
    "fields",
];
pub const DEFINITION_WORDS: [&str; 3] = ["Archetype", "Record", "Patch"];

#[derive(Debug, Clone)]
pub struct ContentFile {
    pub source: Arc<SourceFile>,
    pub definitions: Vec<Arc<Definition>>,
    /// What the file refers to, if that was asked for.
    pub mentions: Vec<(Span, Subject)>,
}

impl ContentFile {
    pub fn read(source: &Arc<SourceFile>, schema: &Schema, notes: &mut Notes) -> Self {
        let mut reporter = Reporter::new(source);
        let mut definitions = Self::read_into(schema, notes, &mut reporter);
        let problems = reporter.finish();
        if definitions.is_empty() && !problems.is_empty() {
            definitions
                .push(Definition { from_mod: notes.from_mod.clone(), ..Definition::empty(source) });
        }
        // A bracket too many ends a definition early, so what is wrong after one counts against it.
        for problem in problems {
            let start = problem.location().map_or(0, |at| at.span.start);
            let after = definitions
                .partition_point(|one| one.in_list.is_none_or(|span| span.start <= start));
            let owners = if problem.kind() == Code::Limit && problem.is_error() {
                0..definitions.len()
            } else {
                after.saturating_sub(1)..after.max(1)
            };
            definitions[owners].iter_mut().for_each(|owner| owner.problems.push(problem.clone()));
        }
        Self {
            source: Arc::clone(source),
            // `into_iter` would keep the far larger allocation.
            definitions: definitions.drain(..).map(Arc::new).collect(),
            mentions: notes.mentions.take().unwrap_or_default(),
        }
    }

    /// A file that could not be decoded. It still has its name, so its heirs get no second error.
    pub fn unreadable(path: &Path, problem: Diagnostic) -> Self {
        Definition {
            problems: vec![problem],
            ..Definition::empty(&SourceFile::synthetic(path, String::new()))
        }
        .into()
    }

    /// Reads the reporter's file, and leaves the problems with the reporter.
    pub fn read_into(
        schema: &Schema,
        notes: &mut Notes,
        reporter: &mut Reporter,
    ) -> Vec<Definition> {
        let source = Arc::clone(&reporter.file);
        let document = Parser::new(&source.text, Dialect::Ron, reporter)
            .document("Archetype(components: { \"Transform\": () })");
        let mut checker = Checker::new(schema, reporter, Dialect::Ron, Mode::Archetype);
        (checker.notes, checker.has_extensions) = (std::mem::take(notes), document.has_extensions);
        let definitions = match as_list(&document.root) {
            Some(list) => list
                .items
                .iter()
                .filter_map(|item| definition(&item.value, Some(list), &mut checker))
                .collect(),
            None => vec![
                definition(&document.root, None, &mut checker).unwrap_or_else(|| unread(&checker)),
            ],
        };
        *notes = checker.notes;
        definitions
    }
}

impl From<Definition> for ContentFile {
    fn from(only: Definition) -> Self {
        Self {
            source: Arc::clone(&only.source),
            definitions: vec![Arc::new(only)],
            mentions: Vec::new(),
        }
    }
}

/// The list of a file that has several definitions.
pub fn as_list<'n>(root: &'n Node<'n>) -> Option<&'n Group<'n>> {
    let is_one_archetype =
        |group: &Group<'_>| group.items.first().is_some_and(|first| first.key.is_some());
    root.group().filter(|group| {
        group.name.is_none() && group.bracket == Bracket::Square && !is_one_archetype(group)
    })
}

fn unread(checker: &Checker<'_, '_>) -> Definition {
    Definition {
        from_mod: checker.notes.from_mod.clone(),
        ..Definition::empty(&checker.reporter.file)
    }
}

/// `list` is the file's, if it is one.
fn definition(
    node: &Node<'_>,
    list: Option<&Group<'_>>,
    checker: &mut Checker<'_, '_>,
) -> Option<Definition> {
    let group = checker.section(node, "", "Archetype( … )")?;
    let mut read = Definition { in_list: list.map(|_| node.span), ..unread(checker) };
    checker.needs_merge = false;
    let (word, start) =
        (first_word(group, checker), Span { end: node.span.start + 1, ..node.span });
    let start = group.name.as_ref().map_or(start, |word| word.span);
    let (mut body, mut record, mut is_abstract, mut aliases, name, category) =
        ([None; 5], None, None, None, &mut None, &mut None);
    match word {
        "Record" => {
            let (kind, fields);
            [kind, *name, *category, body[0], fields, aliases, is_abstract] =
                checker.header(group, "a record", RECORD_KEYS);
            record = Some((kind, fields));
        }
        "Patch" => {
            let (kind, fields);
            [*name, *category, body[0], body[1], body[2], body[3], body[4], kind, fields] =
                checker.header(group, "a patch", PATCH_KEYS);
            (record, read.is_patch) = (kind.or(fields).map(|_| (kind, fields)), true);
        }
        _ => {
            [*name, *category, body[0], body[1], body[2], body[3], body[4], aliases, is_abstract] =
                checker.header(group, "an archetype", ARCHETYPE_KEYS)
        }
    }
    let has_neighbours = list.is_some_and(|list| list.items.len() > 1);
    read_name(&mut read, *name, has_neighbours.then_some(word), start, checker);
    read.category = category.and_then(|node| checker.name(node, "category"));
    read.aliases = checker.names(aliases, "aliases");
    read.is_abstract = is_abstract.is_some_and(|node| {
        checker.flag(node, Within { name: "abstract", ..Within::default() }) == Some(true)
    });
    match record {
        Some((kind, fields)) => read_record(&mut read, [kind, fields], body, start, checker),
        None => read.spec = spec(checker, body, (&read.name, "")),
    }
    read.key = key_of(read.kind.as_deref(), &read.name);
    if read.is_patch {
        checker.notes.mention(read.name_span, || read.subject());
    }
    read.references = std::mem::take(&mut checker.notes.references);
    read.needs_resolving = checker.needs_merge || read.is_patch;
    Some(read)
}

/// Which of the [`DEFINITION_WORDS`] a group starts with. With none, it is an archetype.
fn first_word(group: &Group<'_>, checker: &mut Checker<'_, '_>) -> &'static str {
    let Some(word) = group.name.as_deref() else { return "Archetype" };
    let known = DEFINITION_WORDS
        .into_iter()
        .find(|known| word.name().is_some_and(|name| name.eq_ignore_ascii_case(known)));
    match known {
        Some(known) if !word.is_word(known) => checker.respell(word, known),
        Some(_) => {}
        None => {
            let help = match word.name().and_then(|name| checker.schema.find(name)).filter(|ty| ty.record) {
                Some(ty) => format!("a record is written `Record(kind: {:?}, name: \"…\", fields: (…))`", ty.name),
                None => "an archetype file starts `Archetype(`, and its name goes in `name: \"…\"`; the other words are `Record` and `Patch`".into(),
            };
            checker
                .reporter
                .error(
                    Code::FileKind,
                    word.span,
                    format!("expected `Archetype`, found {}", word.describe()),
                )
                .set_help(help);
        }
    }
    known.unwrap_or("Archetype")
}

/// `among_others` is its first word, if the file has other definitions.
fn read_name(
    read: &mut Definition,
    node: Option<&Node<'_>>,
    among_others: Option<&str>,
    start: Span,
    checker: &mut Checker<'_, '_>,
) {
    let key = if read.is_patch { "target" } else { "name" };
    let Some(node) = node else {
        let (message, help) = match among_others {
            _ if read.is_patch => (
                "this patch has no `target`".into(),
                "add `target: \"…\"`, with the name of what it changes",
            ),
            Some(word) => (
                format!("this `{word}` has no `name`"),
                "add `name: \"…\"`; only what has a file to itself can take the file's name",
            ),
            None => return,
        };
        checker.reporter.error(Code::Missing, start, message).set_help(help);
        // A patch with no target is linked to nothing, and takes no name.
        (read.name, read.is_patch) = (String::new(), true);
        return;
    };
    if let Some(name) = checker.name(node, key) {
        if name.trim().is_empty() {
            checker
                .reporter
                .error(Code::BadName, node.span, "the name is empty")
                .set_help("leave `name` out to use the file's name");
        }
        (read.name, read.name_span) = (name, node.span);
    }
}

/// Reads a record, or a patch of one.
fn read_record(
    read: &mut Definition,
    [kind, fields]: [Option<&Node<'_>>; 2],
    [extends, of_entity @ ..]: [Option<&Node<'_>>; 5],
    start: Span,
    checker: &mut Checker<'_, '_>,
) {
    let (schema, spelt) =
        (checker.schema, kind.and_then(|node| Some((node, checker.name(node, "kind")?))));
    let kinds = Vec::from_iter(schema.records().map(|ty| &*ty.name));
    let no_kinds =
        "the engine declares no kind of record yet; its block has `record` after the name";
    if let Some(node) = of_entity.into_iter().flatten().next() {
        checker
            .reporter
            .error(Code::UnknownKey, node.span, "a record has no components and no children")
            .set_help("its values go under `fields`");
    }
    let Some((key, (typed, version))) =
        spelt.as_ref().and_then(|(key, spelt)| Some((*key, checker.split_version(key, spelt)?)))
    else {
        read.kind = Some(String::new());
        if read.is_patch {
            // There is no telling what its target is.
            read.name.clear();
        }
        if kind.is_none() {
            let help = kinds
                .first()
                .map_or(no_kinds.into(), |first| format!("add, for example, `kind: {first:?}`"));
            checker
                .reporter
                .error(Code::Missing, start, "this does not say what `kind` of record it is about")
                .set_help(help);
        }
        return;
    };
    let index = checker.find_component(key, typed).filter(|&index| schema.types()[index].record);
    let kind = read.kind.insert(index.map_or(typed, |index| &schema.types()[index].name).into());
    checker.notes.mention_member(key.span, || Subject::Component(kind.clone()));
    for (name, span) in checker.names(extends, "extends") {
        checker.notes.mention(span, || Subject::Record(kind.clone(), name.clone()));
        read.spec.extends.push((key_of(Some(kind), &name), span));
    }
    let Some(index) = index else {
        if checker.is_removed(typed) {
            checker
                .reporter
                .warning(
                    Code::Removed,
                    key.span,
                    format!("the kind `{typed}` was removed from the engine, so this is left out"),
                )
                .set_help("delete it");
            read.is_abstract = true;
        } else {
            checker
                .reporter
                .error(
                    Code::UnknownComponent,
                    key.span,
                    format!("there is no kind of record `{typed}`"),
                )
                .set_help(hint(typed, &kinds).unwrap_or(if kinds.is_empty() {
                    no_kinds.into()
                } else {
                    "`muster describe` lists the kinds".into()
                }));
        }
        return;
    };
    let nothing = Node { span: start, kind: Kind::Group(Group::new(Bracket::Round, Vec::new())) };
    // An enum has no empty value, and an heir needs none.
    if (fields.is_some() || read.spec.extends.is_empty() && !read.is_patch)
        && let Some(component) = checker.component(key, fields.unwrap_or(&nothing), index, version)
    {
        add_component(&mut read.spec, component);
    }
}

fn add_component(spec: &mut Spec, component: CheckedComponent) {
    if let CheckedComponent::Known { index, patch, if_first, .. } = component {
        spec.components.push((index, patch));
        spec.if_first.extend(if_first.map(|patch| (index, patch)));
    }
}

/// `owner` is the archetype's name, and the path of this entity with its last `/`.
fn spec(
    checker: &mut Checker<'_, '_>,
    [extends, components, remove, children, remove_children]: [Option<&Node<'_>>; 5],
    owner: (&str, &str),
) -> Spec {
    let children = children
        .and_then(|node| checker.section(node, "children", "{ \"name\": (components: { … }) }"));
    checker.needs_merge |= remove.is_some() || remove_children.is_some() || children.is_some();
    let removed = checker
        .names(remove, "remove")
        .into_iter()
        .filter_map(|(name, span)| Some((checker.listed_component(&name, span)?, span)));
    let mut spec =
        Spec { remove: removed.collect(), stands_alone: extends.is_some(), ..Spec::default() };
    spec.extends = checker.names(extends, "extends");
    spec.extends
        .iter()
        .for_each(|(name, span)| checker.notes.mention(*span, || Subject::Archetype(name.clone())));
    checker
        .components(components)
        .into_iter()
        .for_each(|component| add_component(&mut spec, component));
    spec.remove_children = checker.names(remove_children, "remove_children");
    for (name, span) in &spec.remove_children {
        checker
            .notes
            .mention(*span, || Subject::Child(owner.0.into(), format!("{}{name}", owner.1)));
    }
    Spec {
        children: children.map_or_else(Vec::new, |group| child_specs(checker, group, owner)),
        ..spec
    }
}

fn child_specs(
    checker: &mut Checker<'_, '_>,
    group: &Group<'_>,
    (archetype, above): (&str, &str),
) -> Vec<(String, Spec)> {
    let (mut children, mut seen) = (Vec::new(), foldhash::HashMap::default());
    for item in &group.items {
        let Some((key, name)) = checker.key_of(item, "child") else { continue };
        if name.trim().is_empty() || name.contains('/') {
            checker
                .reporter
                .error(Code::BadName, key.span, "a child's name cannot be empty or have `/` in it")
                .set_help("a grandchild goes in the child's own `children`");
        } else if let Some(first) = seen.insert(name, key.span) {
            checker.reporter.twice(key.span, first, format_args!("the child `{name}`"));
        } else if let Some(child) =
            checker.section(&item.value, name, "(extends: [ … ], components: { … })")
        {
            checker
                .notes
                .mention(key.span, || Subject::Child(archetype.into(), format!("{above}{name}")));
            let [body @ .., aliases] = checker.header(child, "a child", CHILD_KEYS);
            let aliases =
                checker.names(aliases, "aliases").into_iter().map(|alias| alias.0).collect();
            let child = spec(checker, body, (archetype, &format!("{above}{name}/")));
            children.push((name.to_owned(), Spec { name_span: key.span, aliases, ..child }));
        }
    }
    children
}
