//! Entities that a level places as an archetype plus overrides.

use super::{
    Header, Rare, Stored,
    draft::{Body, Content, Draft, Known, Parts, Row, merged},
    values::{each_entity, overlay, saved_only},
};
use crate::{
    Archetype, Library, Limit,
    archetype::instance::{Instance, Placed, linked, overridden},
    sink::Sink,
};
use foldhash::{HashMap, HashSet};
use muster_core::{__private::hint, EntityId, FieldType, Schema, Value};
use std::sync::Arc;

pub(super) struct Expanded {
    pub row: usize,
    pub instance: Instance,
    pub placed: Placed,
}

/// Gives each placed entity its whole components, and adds rows for the children that the file does
/// not mention. The result is in the archetypes' order, parents first.
pub(super) fn expand(
    draft: &mut Draft<'_>,
    library: Option<&Library>,
    sink: &mut Sink,
) -> Vec<Expanded> {
    let rare = |row: &Row| row.header.rare.as_deref().cloned().unwrap_or_default();
    let placed: Vec<usize> = (0..draft.rows.len())
        .filter(|&row| draft.rows[row].header.rare.as_ref().is_some_and(|rare| rare.is_placed()))
        .collect();
    if placed.is_empty() || sink.errors > 0 {
        return Vec::new();
    }
    let (most, mut total) = (Limit::Entities.get().saturating_mul(10), 0);
    for row in placed.iter().map(|&row| &draft.rows[row]) {
        let archetype = rare(row).archetype.and_then(|name| library?.get(&name).ok());
        total += archetype.map_or(0, |archetype| archetype.entities.len());
        if total > most {
            sink.error(
                row.span,
                format!("the archetypes that this level places make more than {most} entities"),
            )
            .set_help(Limit::Entities.help("split the level"));
            return Vec::new();
        }
    }
    let mut stubs = HashMap::default();
    for &row in &placed {
        if let Some(name) = rare(&draft.rows[row]).child
            && let Some(first) = stubs.insert((draft.parent_of(row), name.clone()), row)
        {
            sink.twice(
                draft.rows[row].span,
                draft.rows[first].span,
                format_args!("the child `{name}` of this parent"),
            );
        }
    }
    // A child that the file does not mention gets an id that nothing refers to, even in vain.
    let mut used = draft.mentioned_ids();
    used.extend(draft.by_id.keys());
    let (mut fresh, mut expanded) = ((0..).filter(|id| !used.contains(id)), Vec::new());
    for &root in &placed {
        let (Some(name), span) = (rare(&draft.rows[root]).archetype, draft.rows[root].span) else {
            continue;
        };
        let archetype = match library.map(|library| library.get(&name)) {
            Some(Ok(archetype)) => archetype,
            Some(Err(why)) => {
                let help = why.iter().find(|found| found.is_error()).map(|first| {
                    first.location().map_or_else(
                        || first.summary(),
                        |at| format!("first mend the error at {at}"),
                    )
                });
                sink.once(true, span, format!("the archetype `{name}` cannot be placed"))
                    .set_help(help.unwrap_or_default());
                continue;
            }
            None => {
                sink.once(
                    true,
                    span,
                    "this scene places archetypes, but was loaded without any".into(),
                )
                .set_help("give the loader a library, with `SceneLoader::archetypes`");
                continue;
            }
        };
        let mut members = vec![Some(root)];
        for entity in &archetype.entities[1..] {
            let parent = entity.parent.and_then(|parent| members[parent]).filter(|&parent| {
                !rare(&draft.rows[parent]).remove_children.iter().any(|gone| gone == entity.name())
            });
            members.push(parent.map(|parent| {
                stubs.remove(&(Some(parent), entity.name().to_owned())).unwrap_or_else(|| {
                    let header = Header {
                        id: fresh.next().unwrap_or_default(),
                        parent: Some(draft.rows[parent].header.id),
                        rare: None,
                    };
                    let parts =
                        Parts { file: sink.file.clone(), known: Vec::new(), unknown: Vec::new() };
                    draft.by_id.insert(header.id, draft.rows.len());
                    draft.rows.push(Row { header, span, body: Body::Parts(Box::new(parts)) });
                    draft.rows.len() - 1
                })
            }));
        }
        let ids: Vec<_> = members
            .iter()
            .map(|row| Some(EntityId::from_bits(draft.rows[(*row)?].header.id)))
            .collect();
        for (index, row) in
            members.into_iter().enumerate().filter_map(|(index, row)| Some((index, row?)))
        {
            let placed = fill(
                draft.schema,
                &mut draft.rows[row],
                base_values(&archetype, index, &ids),
                sink,
            );
            for (name, value) in archetype.entities[index]
                .components
                .iter()
                .filter(|component| placed.overrides.iter().all(|given| given.0 != component.0))
            {
                each_entity(value, &mut |place| {
                    if ids[place.index() as usize].is_none() {
                        let message = format!(
                            "`{name}` refers to the child `{}`, which this level removes, so it will point at nobody",
                            archetype.entities[place.index() as usize].path
                        );
                        sink.report(draft.strict, draft.rows[row].span, message)
                            .set_help("override that field, or keep the child");
                    }
                });
            }
            expanded.push(Expanded {
                row,
                instance: Instance { archetype: Arc::clone(&archetype), index },
                placed,
            });
        }
    }
    let failed = sink.errors > 0;
    let mut stubs: Vec<_> = stubs.into_iter().filter(|_| !failed).collect();
    stubs.sort_unstable_by_key(|stub| stub.1);
    let by_row: HashMap<_, _> = expanded.iter().map(|one| (Some(one.row), one)).collect();
    for ((parent, name), row) in stubs {
        let siblings = by_row.get(&parent).map(|one| {
            one.instance
                .archetype
                .entities
                .iter()
                .filter(|entity| entity.parent == Some(one.instance.index))
                .map(|entity| entity.name())
                .collect::<Vec<_>>()
        });
        let help = siblings
            .and_then(|known| hint(&name, &known))
            .unwrap_or("remove `child`, or this entity".into());
        sink.report(draft.strict, draft.rows[row].span, format!("its parent places no child `{name}`, so this is loaded as a plain entity with only the components given here")).set_help(help);
        fill(draft.schema, &mut draft.rows[row], Vec::new(), sink);
    }
    expanded
}

/// The components of an archetype's entity, with its references leading to `ids`.
pub(super) fn base_values(
    archetype: &Archetype,
    index: usize,
    ids: &[Option<EntityId>],
) -> Vec<(String, Value)> {
    let components = archetype.entities[index].components.iter();
    components.map(|(name, value)| (name.clone(), linked(value, ids))).collect()
}

fn fill(schema: &Schema, row: &mut Row, mut base: Vec<(String, Value)>, sink: &mut Sink) -> Placed {
    let (Body::Parts(parts), mut placed) = (&mut row.body, Placed::default()) else {
        return Placed::default();
    };
    for name in row.header.rare.iter().flat_map(|rare| &rare.remove) {
        let inherited =
            base.iter().position(|component| component.0 == *name).map(|index| base.remove(index));
        if inherited.is_none()
            || parts.known.iter().any(|known| schema.types()[known.index].name == *name)
        {
            placed.remove.push(name.clone());
        }
    }
    for known in &mut parts.known {
        let name = &schema.types()[known.index].name;
        let inherited = base
            .iter()
            .position(|component| component.0 == *name)
            .map(|index| base.remove(index).1);
        if let Content::Override(patch, if_first) = &mut known.content
            && let Some(if_first) = if_first.take()
        {
            sink.inherits.insert(patch.span.start, inherited.is_some());
            if inherited.is_none() {
                *patch = if_first;
            }
        }
        let overrides = known.value(schema).into_owned();
        if let Content::Override(patch, _) = &known.content
            && let Some(whole) =
                merged(schema, known.index, inherited.as_ref(), patch, &parts.file, sink)
        {
            placed.overrides.push((name.clone(), overrides));
            known.content = Content::Whole(whole);
        }
    }
    for (name, value) in base {
        match schema.find(&name).and_then(|ty| schema.types().element_offset(ty)) {
            Some(index) => parts.known.push(Known {
                index,
                span: row.span,
                content: Content::Whole(value),
                unknown_fields: Vec::new(),
            }),
            None => {
                _ = sink
                    .once(
                        true,
                        row.span,
                        format!("the archetype has a `{name}`, which is not a component here"),
                    )
                    .set_help("load the library with the factory's own schema")
            }
        }
    }
    placed
}

/// What a level says of one component of a placed entity; `None` if the archetype says it all.
/// All the values refer to live entities.
pub(super) fn overrides(
    schema: &Schema,
    name: &str,
    now: Value,
    base: Option<&Value>,
    placed: Option<&Placed>,
) -> Option<Value> {
    let saved = |value: &Value| {
        let mut value = value.clone();
        saved_only(schema, &FieldType::Named(name.into()), &mut value);
        value
    };
    match (placed.and_then(|placed| placed.given(name)), base) {
        (Some(given), _) => {
            let Some(loaded) = overridden(schema, name, base, given) else { return Some(now) };
            let mut overrides = saved(given);
            saved(&loaded)
                .diff(&now)
                .into_iter()
                .for_each(|change| overlay(&mut overrides, change));
            Some(saved(&overrides))
        }
        (None, Some(base)) => saved(base).diff(&now),
        (None, None) => Some(now),
    }
}

/// Leaves out the children that the archetype gives anyway, unless something refers to them.
pub(super) fn prune(entities: &mut Vec<(Header, Vec<Stored>)>, keep_all: bool) {
    let mut needed = HashSet::default();
    entities
        .iter()
        .flat_map(|entity| &entity.1)
        .for_each(|stored| each_entity(&stored.value, &mut |id| _ = needed.insert(id.to_bits())));
    for (header, components) in entities.iter().rev() {
        let bare = header.rare.as_ref().is_some_and(|rare| {
            rare.child.is_some() && **rare == Rare { child: rare.child.clone(), ..Rare::default() }
        });
        if keep_all || !bare || !components.is_empty() || needed.contains(&header.id) {
            needed.extend(header.parent.into_iter().chain([header.id]));
        }
    }
    entities.retain(|entity| needed.contains(&entity.0.id));
}
