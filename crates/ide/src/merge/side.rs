//! [`Side`]: one of the three texts of a level, with its ids and where they stand.

use foldhash::{HashMap, HashSet};
use muster_core::Schema;
use muster_model::{IdNames, Notes, SceneReader, SceneRow};
use muster_syntax::{
    Code, Dialect, Reporter, SceneText, SourceFile, Span, edited, essence, write_text,
};
use std::sync::Arc;

pub(super) struct Side {
    pub file: Arc<SourceFile>,
    dialect: Dialect,
    pub rows: Vec<Row>,
    pub row_of: HashMap<u64, usize>,
    pub names: IdNames,
    /// The ids that its resources refer to.
    pub of_resources: Vec<u64>,
    /// Each id in the text, as an entity's own or as a reference.
    places: Vec<(Span, u64)>,
    /// The numbers that may be ids, but whose places or types are not known.
    pub doubtful: HashSet<u64>,
}

pub(super) struct Row {
    pub id: Option<u64>,
    pub parent: Option<u64>,
    pub archetype: Option<String>,
    pub child: Option<String>,
    /// Its text with no layout, no comments and no ids.
    pub content: String,
    /// The ids that it refers to, its parent included, in the order of the text.
    pub references: Vec<u64>,
    /// The numbers in its unknown data.
    pub doubtful: HashSet<u64>,
}

impl Side {
    /// `None` if the text cannot be parsed, or has an id twice.
    pub fn read(file: Arc<SourceFile>, dialect: Dialect, schema: &Schema) -> Option<Self> {
        let (mut notes, mut reporter) = (Notes::default(), Reporter::new(&file));
        notes.id_places = Some(Vec::new());
        let mut reader = SceneReader::new(schema, false, notes);
        reader.read_text(dialect, &mut |_, _, _| None, &mut reporter);
        let (scene, notes) = reader.unlinked();
        const UNREADABLE: [Code; 4] =
            [Code::Syntax, Code::MergeConflict, Code::Limit, Code::NewerVersion];
        (!reporter
            .finish()
            .iter()
            .any(|found| found.is_error() && UNREADABLE.contains(&found.kind())))
        .then_some(())?;
        let text = SceneText::of(&file.text, dialect)
            .filter(|text| text.rows.pieces.len() == scene.rows.len())?;

        // A migration by a Rust function does not keep the places of its values.
        let is_spelt_there = |&(span, id): &(Span, u64)| {
            let spelt = file.slice(span).trim_matches(['"', '\'']);
            spelt.parse() == Ok(id) || scene.names.get(&id).is_some_and(|name| name == spelt)
        };
        let (mut places, unplaced): (Vec<_>, Vec<_>) =
            notes.id_places?.into_iter().partition(is_spelt_there);
        places.sort_unstable();
        places.dedup();
        let mut doubtful = HashSet::from_iter(unplaced.into_iter().map(|(_, id)| id));
        scene.resources.iter().for_each(|row| row.add_unknown_numbers(&mut doubtful));
        let spans = Vec::from_iter(text.rows.pieces.iter().map(|piece| file.span_of(&piece.value)));
        let row = |(index, (row, &span)): (usize, (&SceneRow, &Span))| {
            let inside = &places[places.partition_point(|place| place.0.start < span.start)
                ..places.partition_point(|place| place.0.start < span.end)];
            let blanks = inside.iter().map(|(at, _)| {
                (Span { start: at.start - span.start, end: at.end - span.start }, "0".into())
            });
            let mut doubtful = HashSet::default();
            row.add_unknown_numbers(&mut doubtful);
            let id = scene.without_id.binary_search(&index).is_err().then_some(row.header.id);
            Row {
                id,
                parent: row.header.parent,
                archetype: row.keys().and_then(|keys| keys.archetype.clone()),
                child: row.keys().and_then(|keys| keys.child.clone()),
                content: essence(&edited(file.slice(span), blanks.collect()), dialect),
                references: inside
                    .iter()
                    .filter(|place| place.0 != row.span)
                    .map(|place| place.1)
                    .collect(),
                doubtful,
            }
        };
        let rows = Vec::from_iter(scene.rows.iter().zip(&spans).enumerate().map(row));
        doubtful.extend(rows.iter().flat_map(|row| &row.doubtful));
        let row_of: HashMap<_, _> =
            rows.iter().enumerate().filter_map(|(index, row)| Some((row.id?, index))).collect();
        let all_rows = spans
            .first()
            .zip(spans.last())
            .map(|(first, last)| first.to(*last))
            .unwrap_or_default();
        let of_resources = places
            .iter()
            .filter(|place| !all_rows.contains(place.0))
            .map(|place| place.1)
            .collect();
        (row_of.len() + scene.without_id.len() == rows.len()).then(|| Self {
            file: Arc::clone(&file),
            dialect,
            rows,
            row_of,
            names: scene.names,
            of_resources,
            places,
            doubtful,
        })
    }

    /// The text with other ids. `names` has those of them that are names.
    pub fn renumbered(&self, ids: &HashMap<u64, u64>, names: &IdNames) -> Arc<SourceFile> {
        let edit = |&(span, old): &(Span, u64)| {
            let (new, mut text) = (ids.get(&old)?, String::new());
            // JSON has a number in quotes where it is a key.
            let is_quoted =
                self.file.slice(span).starts_with('"') && !self.names.contains_key(&old);
            match names.get(new) {
                Some(name) => write_text(&mut text, name, self.dialect),
                None if is_quoted => text = format!("\"{new}\""),
                None => text = new.to_string(),
            }
            Some((span, text))
        };
        SourceFile::new(
            &self.file.path,
            edited(&self.file.text, self.places.iter().filter_map(edit).collect()),
        )
    }
}

impl Row {
    /// How much of their content two entities share, from 0 to 1.
    pub fn likeness(&self, other: &Self) -> f32 {
        let parts = |content| {
            HashSet::from_iter(
                str::split(content, [',', '(', ')', '{', '}', '[', ']'])
                    .filter(|part| !part.is_empty()),
            )
        };
        let (own, others) = (parts(&self.content), parts(&other.content));
        2.0 * own.intersection(&others).count() as f32 / (own.len() + others.len()).max(1) as f32
    }
}
