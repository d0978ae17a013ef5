//! `schema.names`: the names of the archetypes, children and records that saves and players' maps may hold.

use crate::library::Library;
use foldhash::HashSet;
use muster_core::Schema;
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
    let keys = graph.named().map(|one| &*one.key).chain(graph.aliases().map(|(alias, _)| alias));
    for (key, one) in keys.filter_map(|key| Some((key, graph.definition(key)?))) {
        if !one.is_abstract && one.kind.as_deref().is_none_or(|kind| kinds.contains(kind)) {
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

pub(crate) fn names_text(names: &BTreeSet<String>) -> String {
    names.iter().fold(HEADING.into(), |text: String, name| text + name + "\n")
}

/// An error for each name in the file that the library does not have now.
pub(crate) fn gone_names(
    file: &Arc<SourceFile>,
    now: &BTreeSet<String>,
    schema: &Schema,
) -> Vec<Diagnostic> {
    let lines = file.text.split(['\r', '\n']).map(str::trim).filter(|line| line.starts_with('"'));
    let problem = |line: &str| {
        let (key, child) = line
            .split_once("\" \"")
            .map_or((line, None), |(key, child)| (&line[..=key.len()], Some(child)));
        let (has_owner, name) = (now.contains(key), key.trim_matches('"'));
        let kind = name
            .split_once(':')
            .and_then(|(kind, name)| Some((schema.find(kind).filter(|ty| ty.record)?, name)));
        let (what, old) = match (child.map(|child| child.trim_end_matches('"')), kind) {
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
    lines.filter(|line| !now.contains(*line)).filter_map(problem).collect()
}
