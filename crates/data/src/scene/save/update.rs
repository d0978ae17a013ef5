//! Saving a level into the text that it was loaded from, so that only what differs changes.
//!
//! Each entity is a merge of three texts: as a save would have written the old entity, as the file has it, and as a
//! save writes the new one. The result is read again. If it does not mean the new entity, that is written afresh.

use super::row_order::row_order;
use crate::archetype::reconcile::as_loaded;
use foldhash::{HashMap, HashSet};
use muster_codec::{finish_scene, scene_writer, write_stored};
use muster_core::{Schema, TypeRegistry, Value};
use muster_model::{Format, Notes, ParsedScene, SceneReader, StoredScene, each_entity, saved_only};
use muster_syntax::{
    Code, Diagnostic, Dialect, Form, Piece, Reporter, SceneText, SourceFile, ThreeWay, comments_of,
};
use std::sync::Arc;

/// The text of a level as it was.
pub struct Original {
    /// The text.
    pub file: Arc<SourceFile>,
    /// Its format.
    pub dialect: Dialect,
    /// For each entity of the text: its id in the new level, unless it is gone.
    pub ids: Vec<Option<u64>>,
}

pub(super) struct Updated {
    pub text: String,
    /// Comments that went with what they were about.
    pub lost: Vec<String>,
    /// The places of the new entities, in the order of the text.
    pub order: Vec<usize>,
}

impl Updated {
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let warning = |comment| {
            let message =
                format!("this comment goes with what it is about, which is gone: {comment}");
            Diagnostic::new(Code::LostData, message).into_warning()
        };
        self.lost.iter().map(warning).collect()
    }
}

struct Update<'a> {
    schema: &'a Schema,
    /// The linked components, if the new scene has been through their conversions.
    registry: Option<&'static TypeRegistry>,
    format: Format,
    dialect: Dialect,
    line_end: &'static str,
    /// The numbers that the old text refers to in vain. They stay as long as nothing else is put there.
    dangling: &'a HashSet<u64>,
    merge: ThreeWay,
}

/// `None` if the old text cannot be read, or is laid out in a way that has no place for an edit.
pub(super) fn updated(
    Original { file, dialect, ids }: &Original,
    format: Format,
    mut new: StoredScene,
    partly_listed: &HashSet<u64>,
    (schema, registry): (&Schema, Option<&'static TypeRegistry>),
) -> Option<Updated> {
    let (mut reporter, line_end, dialect) = (Reporter::new(file), file.line_end(), *dialect);
    let (parsed, _) = reader(schema, dialect, &mut reporter).finish(&mut reporter);
    let (dangling, without_id) =
        (HashSet::from_iter(parsed.dangling.iter().copied()), parsed.without_id.clone());
    let mut update = Update {
        schema,
        registry,
        format,
        dialect,
        line_end,
        dangling: &dangling,
        merge: ThreeWay::updating(dialect, line_end),
    };
    let mut old = update.stored(parsed, &mut reporter).filter(|_| ThreeWay::takes(&file.text))?;

    let places: HashMap<u64, usize> =
        new.entities.iter().map(|entity| entity.0.id).zip(0..).collect();
    let successors = Vec::from_iter(
        (0..old.entities.len()).map(|row| places.get(ids.get(row)?.as_ref()?).copied()),
    );
    align(&mut old, &mut new, &successors, &without_id, schema);
    let (was, now) = (update.written(&old)?, update.written(&new)?);
    let kept = Vec::from_iter(successors.iter().flatten().copied());
    let order = row_order(&new.entities, &kept, partly_listed);
    let [was, now] = [&was, &now].map(|text| SceneText::of(text, dialect));
    let (was, now) = (was?, now?);
    let is_same = |(old, place): (&Piece<'_>, &Option<usize>)| {
        place.is_some_and(|place| old.value == now.rows.pieces[place].value)
    };
    if order == kept
        && was.frame() == now.frame()
        && was.rows.pieces.iter().zip(&successors).all(is_same)
    {
        return Some(Updated { text: file.text.clone(), lost: Vec::new(), order });
    }

    let text = SceneText::of(&file.text, dialect)
        .filter(|text| text.rows.pieces.len() == old.entities.len())?;
    let (mut rows, mut lost, mut left_over) = (HashMap::default(), Vec::new(), String::new());
    for (row, (piece, successor)) in text.rows.pieces.iter().zip(&successors).enumerate() {
        let Some(place) = *successor else {
            left_over = update.deleted(piece, left_over, &mut lost);
            continue;
        };
        let mut piece = update.row(
            [&was.rows.pieces[row], piece, &now.rows.pieces[place]],
            new.entities[place].0.id,
            &now,
        );
        piece.lead = update.joined(std::mem::take(&mut left_over), &piece.lead).into();
        rows.insert(place, piece);
    }
    let mut layout = text.rows.clone();
    layout.pieces.clear();
    for &place in &order {
        let (fresh, neighbour) =
            (&now.rows.pieces[place], layout.pieces.last().or(text.rows.pieces.first()));
        let piece = rows.remove(&place).unwrap_or_else(|| match neighbour {
            Some(_) => update.merge.adopted(fresh, neighbour, text.row_form()),
            None => fresh.clone(),
        });
        layout.pieces.push(piece);
    }
    if !comments_of(&left_over, dialect).is_empty() {
        layout.before_closer = (left_over + &layout.before_closer).into();
    }
    if text.rows.pieces.is_empty()
        && dialect != Dialect::Toml
        && layout.before_closer.trim().is_empty()
    {
        (layout.before_closer, layout.has_last_comma) =
            (now.rows.before_closer.clone(), now.rows.has_last_comma);
    }
    let frame = update.frame([&was, &text, &now], &mut lost);
    Some(Updated { text: text.in_frame(&frame, &layout.to_text(dialect, line_end)), lost, order })
}

/// The scene that a save has just written.
pub(super) fn read_back(
    bytes: &[u8],
    dialect: Dialect,
    registry: &TypeRegistry,
) -> Option<StoredScene> {
    let mut reporter = Reporter::new(&SourceFile::new("", str::from_utf8(bytes).ok()?));
    let (parsed, _) = reader(registry.schema(), dialect, &mut reporter).finish(&mut reporter);
    Some(parsed.into_stored(registry.schema(), &mut reporter)).filter(|_| reporter.errors == 0)
}

fn reader<'s>(schema: &'s Schema, dialect: Dialect, reporter: &mut Reporter) -> SceneReader<'s> {
    let mut reader = SceneReader::new(schema, false, Notes::default());
    reader.read_text(dialect, &mut |_, _, _| None, reporter);
    reader
}

/// Takes out the differences between two scenes that are none, and makes one of each id that has to be written.
fn align(
    old: &mut StoredScene,
    new: &mut StoredScene,
    successors: &[Option<usize>],
    without_id: &[usize],
    schema: &Schema,
) {
    new.head.header = new.head.header.take().or(old.head.header.clone());
    let mut needed = HashSet::from_iter(new.entities.iter().filter_map(|entity| entity.0.parent));
    for component in new.entities.iter().flat_map(|entity| &entity.1).chain(&new.head.resources) {
        each_entity(&component.value, &mut |id| _ = needed.insert(id.to_bits()));
    }
    let children = |scene: &StoredScene| {
        let mut children = HashMap::<u64, Vec<u64>>::default();
        for (header, _) in &scene.entities {
            header
                .parent
                .into_iter()
                .for_each(|parent| children.entry(parent).or_default().push(header.id));
        }
        children
    };
    let (old_children, new_children) = (children(old), children(new));
    for (row, ((was, _), place)) in old.entities.iter_mut().zip(successors).enumerate() {
        let Some((now, _)) = place.map(|place| &mut new.entities[place]) else { continue };
        // Children that the file lists as before have the order that they had.
        if let (Some(was_keys), Some(keys)) = (&was.optional, &mut now.optional)
            && was_keys.ordered != keys.ordered
            && old_children.get(&was.id) == new_children.get(&now.id)
        {
            Arc::make_mut(keys).ordered = was_keys.ordered;
        }
        if without_id.binary_search(&row).is_ok() {
            let needs_id = needed.contains(&now.id) || new.head.names.contains_key(&now.id);
            was.id = now.id ^ u64::from(needs_id);
        }
    }
    for scene in [old, new] {
        tidy(scene, schema);
    }
}

/// Puts what has no order into one.
fn tidy(scene: &mut StoredScene, schema: &Schema) {
    for keys in scene.entities.iter_mut().filter_map(|entity| entity.0.optional.as_mut()) {
        let keys = Arc::make_mut(keys);
        [&mut keys.remove, &mut keys.remove_children, &mut keys.disabled_components]
            .into_iter()
            .for_each(|names| names.sort());
    }
    scene.head.resources.sort_by(|a, b| a.key.cmp(&b.key));
    scene.settle_format(schema);
}

impl Update<'_> {
    /// What a save would write straight after a load.
    fn stored(&self, parsed: ParsedScene, reporter: &mut Reporter) -> Option<StoredScene> {
        let mut scene = parsed.into_stored(self.schema, reporter);
        let is_dangling = |value: &Value| matches!(value, Value::Entity(Some(id)) if self.dangling.contains(&id.to_bits()));
        for component in scene
            .entities
            .iter_mut()
            .flat_map(|entity| &mut entity.1)
            .chain(&mut scene.head.resources)
        {
            if !self.dangling.is_empty() {
                component.value.walk_mut(&mut |part| match part {
                    Value::Option(inner) if inner.as_deref().is_some_and(is_dangling) => {
                        *inner = None
                    }
                    _ if is_dangling(part) => *part = Value::Entity(None),
                    _ => {}
                });
            }
            let info = component.regular.zip(self.registry).map(|(index, all)| all.listed()[index]);
            if let Some(info) = info.filter(|info| info.plan().has_conversions) {
                component.value =
                    as_loaded(info, std::mem::replace(&mut component.value, Value::EMPTY));
                saved_only(info.schema(), info.field_type(), &mut component.value);
            }
        }
        (reporter.errors == 0).then_some(scene)
    }

    fn written(&self, scene: &StoredScene) -> Option<String> {
        let mut writer = scene_writer(self.format, self.schema, &scene.head, false).ok()?;
        write_stored(&mut *writer, &scene.entities).ok()?;
        let text = String::from_utf8(finish_scene(writer).0).ok()?;
        Some(if self.line_end == "\n" { text } else { text.replace('\n', self.line_end) })
    }

    /// A part of a scene, as a save would write it again. Its entities are not checked against each other.
    fn rewritten(&self, text: String, id: u64) -> Option<String> {
        let mut reporter = Reporter::new(&SourceFile::new("", text));
        let (mut parsed, _) = reader(self.schema, self.dialect, &mut reporter).unlinked();
        parsed.without_id.iter().for_each(|&row| parsed.rows[row].header.id = id);
        let mut scene = self.stored(parsed, &mut reporter)?;
        tidy(&mut scene, self.schema);
        self.written(&scene)
    }

    fn row<'t>(
        &mut self,
        [was, own, now]: [&Piece<'t>; 3],
        id: u64,
        scene: &SceneText<'_>,
    ) -> Piece<'t> {
        if was.value == now.value {
            return own.clone();
        }
        let merged = self.merge.value([&was.value, &own.value, &now.value], scene.row_form());
        let alone = match self.dialect {
            Dialect::Toml => format!("version = 2\n{merged}\n"),
            _ => format!("{{\"version\": 2, \"entities\": [{merged}]}}"),
        };
        let is_right = |text: String| {
            SceneText::of(&text, self.dialect).is_some_and(
                |text| matches!(&text.rows.pieces[..], [only] if only.value == now.value),
            )
        };
        let value = if merged == now.value || self.rewritten(alone, id).is_some_and(is_right) {
            merged
        } else {
            now.value.to_string()
        };
        let value = if scene.row_form() == Form::Value {
            self.merge.fitted(value, own, now)
        } else {
            value
        };
        // A comment whose value has gone stays with the entity.
        let mut lead = own.lead.to_string();
        let indent = lead[lead.trim_end_matches([' ', '\t']).len()..].to_owned();
        for comment in missing(&own.value, &value, self.dialect) {
            lead.extend([comment, self.line_end, &indent]);
        }
        Piece { lead: lead.into(), value: value.into(), ..own.clone() }
    }

    /// Notes the comments of an entity that is gone. What stood before a blank line above it is about more than
    /// that entity, and is returned with the `earlier` such text.
    fn deleted(&self, piece: &Piece<'_>, earlier: String, lost: &mut Vec<String>) -> String {
        let (heading, own) = piece.lead.split_at(self.heading_length(&piece.lead));
        for text in [own, &piece.value, piece.comma, &piece.trail] {
            lost.extend(comments_of(text, self.dialect).into_iter().map(String::from));
        }
        self.joined(earlier, heading)
    }

    /// Where the last blank line of a lead ends.
    fn heading_length(&self, lead: &str) -> usize {
        let blank = lead.rfind(&self.line_end.repeat(2)).map_or(0, |at| at + self.line_end.len());
        // A blank line inside a block comment parts nothing.
        if comments_of(&lead[..blank], self.dialect)
            .last()
            .is_some_and(|last| last.starts_with("/*") && !last.ends_with("*/"))
        {
            0
        } else {
            blank
        }
    }

    /// One blank line is enough.
    fn joined(&self, heading: String, lead: &str) -> String {
        let has_blank_line = lead.starts_with(&self.line_end.repeat(2)) || lead == self.line_end;
        match has_blank_line {
            true => [heading.trim_end(), lead].concat(),
            false => heading + lead,
        }
    }

    fn frame(&mut self, scenes: [&SceneText<'_>; 3], lost: &mut Vec<String>) -> String {
        let [was, own, now] = scenes.map(SceneText::frame);
        if was == now {
            return own;
        }
        let merged = self.merge.document([&was, &own, &now]);
        let meaning = |frame: &str| self.rewritten(scenes[2].without_rows(frame), 0);
        let frame = if meaning(&merged).is_some_and(|text| Some(text) == meaning(&now)) {
            merged
        } else {
            now
        };
        lost.extend(missing(&own, &frame, self.dialect).into_iter().map(String::from));
        frame
    }
}

/// The comments of `old` that `new` lacks.
fn missing<'t>(old: &'t str, new: &str, dialect: Dialect) -> Vec<&'t str> {
    let mut left = HashMap::<&str, usize>::default();
    comments_of(new, dialect)
        .into_iter()
        .for_each(|comment| *left.entry(comment).or_default() += 1);
    let mut comments = comments_of(old, dialect);
    comments.retain(|comment| {
        left.get_mut(comment).filter(|count| **count > 0).map(|count| *count -= 1).is_none()
    });
    comments
}
