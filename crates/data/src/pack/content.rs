//! [`PackedContent`]: the resolved archetypes and records of a pack. Each is decoded when it is first asked for.

use foldhash::HashMap;
use muster_codec::{Input, put_bytes, put_number, put_settable};
use muster_core::{__private::hint, EntityId, FieldSchema, FieldType, Schema};
use muster_model::{Archetype, ArchetypeEntity, ArchetypeGraph, Listed, StableHash, each_entity};
use muster_syntax::{Code, Diagnostic};
use std::{
    borrow::Cow,
    fmt::Write,
    ops::Range,
    path::Path,
    sync::{Arc, OnceLock},
};

#[derive(Debug)]
pub(crate) struct PackedContent {
    schema: Arc<Schema>,
    bytes: Cow<'static, [u8]>,
    /// Each different value of a component: its place in the schema, and its bytes.
    values: Vec<(usize, Range<usize>)>,
    entries: Vec<Entry>,
    aliases: Vec<(String, usize)>,
    /// By keys and by aliases.
    by_key: HashMap<String, usize>,
}

#[derive(Debug)]
struct Entry {
    key: String,
    /// The place in the schema of a record's kind.
    kind: Option<usize>,
    path: String,
    /// Empty if it is abstract.
    bytes: Range<usize>,
    resolved: OnceLock<Option<Arc<Archetype>>>,
}

/// All in a schema that a resolved value depends on. Labels are not, as a shipped game has none.
pub(super) fn fingerprint(schema: &Schema) -> u64 {
    let mut text = String::new();
    let describe = |text: &mut String, fields: &[FieldSchema]| {
        for field in fields {
            let default = field.default.as_ref().map(ToString::to_string);
            let range = field.range.as_ref().map(ToString::to_string);
            let named = (field.flags.archetype, &field.refers_to);
            let _ = write!(
                text,
                "{}: {} {} {default:?} {range:?} {named:?};",
                field.name, field.ty, field.computed
            );
        }
    };
    for ty in schema.types() {
        let (default, rules) = (
            ty.default.as_ref().map(ToString::to_string),
            Vec::from_iter(ty.rules.iter().map(ToString::to_string)),
        );
        let _ = write!(
            text,
            "\n{} {} {} {default:?} {:?} {rules:?}",
            ty.role(),
            ty.name,
            ty.version,
            ty.requires
        );
        describe(&mut text, &ty.fields);
        for variant in &ty.variants {
            text += &variant.name;
            describe(&mut text, &variant.fields);
        }
    }
    StableHash::of(&text).finish()
}

fn put_count(out: &mut Vec<u8>, count: usize) {
    put_number(out, count as u128);
}

/// 0 is none.
fn put_place(out: &mut Vec<u8>, place: Option<usize>) {
    put_count(out, place.map_or(0, |place| place + 1));
}

/// `defined` has the path and the key of each archetype and record.
pub(super) fn write(
    out: &mut Vec<u8>,
    defined: &[(String, &str)],
    graph: &ArchetypeGraph,
) -> Result<(), Diagnostic> {
    let (mut entries, mut values) = (Vec::new(), Values::default());
    let (schema, mut defined) = (graph.schema(), defined.to_vec());
    let order = HashMap::from_iter(graph.named().map(|one| &*one.key).zip(0..));
    defined.sort_by_key(|(_, key)| order.get(key).copied().unwrap_or(usize::MAX));
    for (path, key) in &defined {
        let failed =
            || Diagnostic::new(Code::Refused, format!("`{key}` has a value that cannot be packed"));
        let (archetype, mut bytes) = (graph.resolve_once(key).ok_or_else(failed)?, Vec::new());
        if !archetype.is_abstract() {
            put_archetype(&mut bytes, &archetype, &mut values).ok_or_else(failed)?;
        }
        put_bytes(&mut entries, key.as_bytes());
        put_place(
            &mut entries,
            archetype
                .record_kind()
                .and_then(|kind| schema.types().element_offset(schema.find(kind)?)),
        );
        put_bytes(&mut entries, path.as_bytes());
        put_bytes(&mut entries, &bytes);
    }
    out.extend(fingerprint(schema).to_le_bytes());
    put_count(out, values.places.len());
    out.extend(values.bytes);
    put_count(out, defined.len());
    out.extend(entries);
    let mut aliases = Vec::from_iter(graph.aliases());
    aliases.sort_unstable();
    put_count(out, aliases.len());
    for (alias, key) in aliases {
        put_bytes(out, alias.as_bytes());
        put_count(out, order[key]);
    }
    Ok(())
}

/// Heirs mostly have their parents' values, so each is written once.
#[derive(Default)]
struct Values {
    bytes: Vec<u8>,
    places: HashMap<(usize, Vec<u8>), usize>,
}

fn put_archetype(out: &mut Vec<u8>, archetype: &Archetype, values: &mut Values) -> Option<()> {
    let schema = archetype.schema();
    out.push(archetype.category().is_some().into());
    archetype.category().into_iter().for_each(|category| put_bytes(out, category.as_bytes()));
    put_count(out, archetype.entities().len());
    for entity in archetype.entities() {
        put_bytes(out, entity.path.as_bytes());
        put_count(out, entity.old_paths.len());
        entity.old_paths.iter().for_each(|path| put_bytes(out, path.as_bytes()));
        put_place(out, entity.parent);
        put_count(out, entity.components.len());
        for (name, value) in &entity.components {
            let (index, mut bytes) =
                (schema.types().element_offset(schema.find(name)?)?, Vec::new());
            put_settable(&mut bytes, schema, &FieldType::Named(name.clone()), value)?;
            let next = values.places.len();
            let place = values.places.entry((index, bytes)).or_insert_with_key(|(index, bytes)| {
                put_count(&mut values.bytes, *index);
                put_bytes(&mut values.bytes, bytes);
                next
            });
            put_count(out, *place);
        }
    }
    Some(())
}

impl PackedContent {
    /// `None` if the bytes are damaged.
    pub(super) fn read(bytes: Cow<'static, [u8]>, schema: &Schema) -> Option<Self> {
        let range = |input: &mut Input<'_>| {
            let (length, end) = (input.bytes()?.len(), bytes.len() - input.0.len());
            Some(end - length..end)
        };
        let mut input = Input(&bytes);
        let values = input.many(|input| Some((input.index()?, range(input)?)))?;
        let entries = input.many(|input| {
            let (key, kind) = (input.text()?, input.index()?.checked_sub(1));
            let has_kind = |kind: usize| {
                schema.types().get(kind).is_some_and(|ty| {
                    key.strip_prefix(&ty.name).is_some_and(|name| name.starts_with(':'))
                })
            };
            kind.is_none_or(has_kind).then_some(())?;
            Some(Entry {
                key: key.into(),
                kind,
                path: input.text()?.into(),
                bytes: range(input)?,
                resolved: OnceLock::new(),
            })
        })?;
        let aliases = input.many(|input| {
            Some((input.text()?.to_owned(), input.index().filter(|&index| index < entries.len())?))
        })?;
        let by_key = aliases
            .iter()
            .cloned()
            .chain(entries.iter().map(|entry| entry.key.clone()).zip(0..))
            .collect();
        Some(Self { schema: Arc::new(schema.clone()), bytes, values, entries, aliases, by_key })
    }

    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    fn kind_of(&self, entry: &Entry) -> Option<&str> {
        entry.kind.map(|kind| &*self.schema.types()[kind].name)
    }

    pub fn listed(&self) -> impl Iterator<Item = Listed<'_>> {
        self.entries.iter().map(|entry| {
            let kind = self.kind_of(entry);
            Listed {
                key: &entry.key,
                name: &entry.key[kind.map_or(0, |kind| kind.len() + 1)..],
                kind,
                is_abstract: entry.bytes.is_empty(),
            }
        })
    }

    pub fn aliases(&self) -> impl Iterator<Item = (&str, &str)> {
        self.aliases.iter().map(|(alias, index)| (&**alias, &*self.entries[*index].key))
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.get(*self.by_key.get(key)?)
    }

    pub fn path_of(&self, key: &str) -> Option<&Path> {
        Some(Path::new(&self.entry(key)?.path))
    }

    pub fn find(&self, key: &str) -> Option<Arc<Archetype>> {
        let entry = self.entry(key)?;
        entry.resolved.get_or_init(|| self.decode(entry).map(Arc::new)).clone()
    }

    /// Why [`find`](Self::find) gives nothing.
    pub fn why_not(&self, key: &str) -> Diagnostic {
        match self.entry(key) {
            Some(entry) if entry.bytes.is_empty() => Diagnostic::new(
                Code::Abstract,
                format!("`{key}` is abstract, so only what extends it can be used"),
            ),
            Some(_) => Diagnostic::new(Code::Damaged, format!("the pack's `{key}` is damaged")),
            None => {
                let known = Vec::from_iter(self.entries.iter().map(|entry| &*entry.key));
                Diagnostic::new(Code::UnknownArchetype, format!("there is no archetype `{key}`"))
                    .with_help(hint(key, &known).unwrap_or_default())
            }
        }
    }

    fn decode(&self, entry: &Entry) -> Option<Archetype> {
        let mut input = Input(&self.bytes[entry.bytes.clone()]);
        let category = if input.flag()? { Some(input.text()?.into()) } else { None };
        let component = |input: &mut Input<'_>| {
            let (index, range) = self.values.get(input.index()?)?;
            let name = &self.schema.types().get(*index)?.name;
            Some((
                name.clone(),
                Input(&self.bytes[range.clone()])
                    .settable(&self.schema, &FieldType::Named(name.clone()))?,
            ))
        };
        let entities = input.many(|input| {
            let paths = (input.text()?.into(), input.many(|input| input.text().map(String::from))?);
            Some(ArchetypeEntity::new(paths, input.index()?.checked_sub(1), input.many(component)?))
        })?;
        // Spawning goes by these places without asking.
        let mut is_whole = !entities.is_empty();
        for (place, entity) in entities.iter().enumerate() {
            is_whole &= entity.parent.map_or(place == 0, |parent| parent < place);
            for (_, value) in &entity.components {
                each_entity(value, &mut |target: EntityId| {
                    is_whole &= (target.index() as usize) < entities.len()
                });
            }
        }
        is_whole.then(|| {
            Archetype::new(
                &self.schema,
                (entry.key.clone(), self.kind_of(entry).map(String::from)),
                category,
                entities,
            )
        })
    }
}
