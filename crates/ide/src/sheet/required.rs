//! Adding a component that has required fields. They have to be set at once, though each has its own cell.

use super::{
    cells::{self, Request},
    type_of,
};
use muster_core::{Schema, Segment};
use muster_model::{Archetype, Setting, Target, split_target};
use std::collections::BTreeMap;

/// The names on the way to a part of a component, and that part as RON.
type Part = (Vec<String>, String);

/// A setting for each such component that the archetype lacks, made of a row's `cells`, each with its column.
pub(super) fn additions<'c>(
    schema: &Schema,
    archetype: &Archetype,
    cells: impl Iterator<Item = (&'c str, &'c str)>,
    delimiter: u8,
) -> Vec<Setting> {
    let part = |(column, cell): (&str, &str)| {
        let target = Target::parse(schema, column)?;
        let is_needed = !target.component.needs_nothing() && target.whole(archetype).is_none();
        is_needed.then_some(())?;
        // A cell that cannot be read is reported when its turn comes.
        let request = cells::read(column, cell, type_of(schema, column).as_ref(), None, delimiter);
        let Ok(Request::Set(setting)) = request else { return None };
        let names = target.path.iter().map(|step| match step {
            Segment::Name(name) => Some(name.to_string()),
            Segment::Key(_) => None,
        });
        let (entity, component) = (split_target(column).0, &target.component.name);
        let whole = format!("{entity}{}{component}", if entity.is_empty() { "" } else { "/" });
        Some((whole, (names.collect::<Option<_>>()?, setting.value_text())))
    };
    let mut components = BTreeMap::<String, Vec<Part>>::new();
    for (whole, part) in cells.filter_map(part) {
        components.entry(whole).or_default().push(part);
    }
    let setting = |(whole, mut parts): (String, Vec<Part>)| {
        parts.sort();
        Setting::typed(&format!("{whole}={}", nested(&parts, 0)))
    };
    components.into_iter().map(setting).collect()
}

/// The value that sorted parts make up, whose first `depth` names are the same.
fn nested(parts: &[Part], depth: usize) -> String {
    if let Some((_, text)) = parts.iter().find(|part| part.0.len() == depth) {
        return text.clone();
    }
    let mut fields = Vec::from_iter(parts.chunk_by(|a, b| a.0[depth] == b.0[depth]));
    // The fields of a tuple go by their order, and without their names.
    let place = |field: &&[Part]| field[0].0[depth].parse::<usize>().ok();
    fields.sort_by_key(place);
    let spelt = |(index, field): (usize, &&[Part])| match nested(field, depth + 1) {
        value if place(field) == Some(index) => value,
        value => format!("{}: {value}", field[0].0[depth]),
    };
    format!("({})", Vec::from_iter(fields.iter().enumerate().map(spelt)).join(", "))
}
