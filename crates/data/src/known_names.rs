//! `schema.names`: the names of the archetypes, children and records that saves and players' maps may hold.

use crate::library::Library;
use foldhash::HashSet;
use muster_core::Schema;
use muster_model::Definition;
use muster_syntax::{Code, Diagnostic, Location, SourceFile};
use std::{collections::BTreeSet, sync::Arc};

const HEADING: &str = "// Written by `muster schema`: the names that saves may hold. Commit it, but do not edit it.\n";

/// The kinds of record that a saved field refers to.
fn saved_kinds(schema: &Schema) -> HashSet<&str> {
    let types =
        schema.listed().flat_map(|ty| schema.types_within(ty, |field| field.flags.serialized));
    types
        .flat_map(|ty| ty.all_fields())
        .filter(|field| field.flags.serialized)
        .filter_map(|field| field.refers_to.as_deref())
        .collect()
}

/// One line for each name, alias and child's path, as a file spells a text. A child's follows its archetype's name.
pub(crate) fn names_of(library: &Library) -> BTreeSet<String> {
    let (graph, mut names) = (library.graph(), BTreeSet::new());
    let (kinds, quoted) =
        (saved_kinds(graph.schema()), |name: &str| muster_core::Value::from(name).to_string());
    // The name of what is broken may be a slip, or only its file's.
    let broken: HashSet<&str> = graph.broken().map(|one| &*one.key).collect();
    let keys = graph.named().map(|one| &*one.key).chain(graph.aliases().map(|(alias, _)| alias));
    for (key, one) in keys.filter_map(|key| Some((key, graph.definition(key)?))) {
        if !one.is_abstract
            && !broken.contains(&*one.key)
            && one.kind.as_deref().is_none_or(|kind| kinds.contains(kind))
        {
            names.insert(quoted(key));
            names.extend(
                graph
                    .child_paths(key)
                    .concat()
                    .iter()
                    .map(|path| format!("{} {}", quoted(key), quoted(path))),
            );
        }
    }
    names
}

/// The lines of the file that have a name. After a merge they may stand between git's markers.
fn lines_of(file: &SourceFile) -> impl Iterator<Item = &str> {
    let is_name = |line: &&str| {
        !line.is_empty()
            && !["//", "<<<", "|||", "===", ">>>"].iter().any(|start| line.starts_with(start))
    };
    file.text.split(['\r', '\n']).map(str::trim).filter(is_name)
}

/// A line's archetype or record, and its child's path, each with its quotes.
fn split_line(line: &str) -> (&str, Option<&str>) {
    line.split_once("\" \"")
        .map_or((line, None), |(key, _)| (&line[..=key.len()], Some(&line[key.len() + 2..])))
}

/// The lines of the file that an error in the library may hide: the children of what is broken, and any name that a
/// file which could not be read whole has in it.
pub(crate) fn hidden_names(file: &SourceFile, library: &Library) -> Vec<String> {
    let broken: Vec<&Definition> = library.graph().broken().map(|one| &**one).collect();
    let mut unread = Vec::from_iter(
        broken
            .iter()
            .filter(|one| one.problems.iter().any(Diagnostic::is_error))
            .map(|one| &one.source),
    );
    unread.dedup_by(|a, b| Arc::ptr_eq(a, b));
    let words: HashSet<&str> = unread.iter().flat_map(|file| file.text.split('"')).collect();
    let keys: HashSet<&str> = broken.iter().map(|one| &*one.key).collect();
    let is_hidden = |line: &&str| {
        let key = split_line(line).0.trim_matches('"');
        match library.graph().definition(key) {
            Some(found) => keys.contains(&*found.key),
            None => words.contains(key.split_once(':').map_or(key, |(_, name)| name)),
        }
    };
    lines_of(file).filter(is_hidden).map(String::from).collect()
}

pub(crate) fn names_text(names: &BTreeSet<String>) -> String {
    names.iter().fold(HEADING.into(), |text: String, name| text + name + "\n")
}

/// An error for each name in the file that the library does not have now.
pub(crate) fn gone_names(
    file: &Arc<SourceFile>,
    now: &BTreeSet<String>,
    schema: &Schema,
) -> Vec<Diagnostic> {
    let problem = |line: &str| {
        if !line.starts_with('"') {
            let problem = Diagnostic::new(Code::Syntax, "this line is not a name in quotes");
            return Some(
                problem
                    .at(Location::new(file, file.span_of(line)))
                    .with_help("restore the file from version control"),
            );
        }
        let (key, child) = split_line(line);
        let (has_owner, name) = (now.contains(key), key.trim_matches('"'));
        let kind = name
            .split_once(':')
            .and_then(|(kind, name)| Some((schema.find(kind).filter(|ty| ty.record)?, name)));
        let (what, old) = match (child.map(|child| child.trim_matches('"')), kind) {
            (Some(child), _) if has_owner => {
                (format!("the child `{child}` of `{name}`"), child.rsplit('/').next()?)
            }
            // Its archetype has the message.
            (Some(_), _) => return None,
            // The kind has another name now, or no saved field refers to it.
            (None, Some((ty, name)))
                if now.contains(&format!("\"{}:{name}\"", ty.name))
                    || !saved_kinds(schema).contains(&*ty.name) =>
            {
                return None;
            }
            (None, Some((ty, name))) => (format!("the {} `{name}`", ty.name), name),
            (None, None) => (format!("the archetype `{name}`"), name),
        };
        let problem = Diagnostic::new(
            Code::BreakingChange,
            format!("{what} is gone or abstract, but saves and maps may have its name"),
        );
        let help = format!(
            "if it was renamed, add `aliases: [\"{old}\"]` to what it is now. To break stored data on purpose, pass `--accept-breaking`"
        );
        Some(problem.at(Location::new(file, file.span_of(line))).with_help(help))
    };
    lines_of(file).filter(|line| !now.contains(*line)).filter_map(problem).collect()
}
