//! Reading a binary scene. A component whose layout is today's streams into its column. Any other
//! entity goes through the tree and the checker, so that binary files evolve just as text does.

use super::{
    END, FIRST_SHAPE, LAYOUT, SHAPE, TEXT_ENTITY,
    origin::{origin_fields, read_origin},
};
use crate::{
    bytes::Input,
    intake::{Intake, bases::Member},
    layout::{decode_layout, encode_layout},
    live::{bytes::ByteDecoder, read::read_component},
    text::entity::read_text_entity,
};
use muster_core::{__private::Medium, FieldType, Schema, Value};
use muster_model::{OptionalKeys, QuickEntity, SCENE_VERSION, SceneReader, component_key};
use muster_syntax::{BINARY_MAGIC, Code, Dialect, Node, Parser, Reporter, SourceFile, Span};
use std::sync::Arc;

struct Layout {
    schema: Schema,
    /// The linked component that has exactly this layout.
    current: Option<usize>,
}

struct Shape {
    layouts: Vec<usize>,
    keys: Option<Arc<OptionalKeys>>,
    /// The archetype that the keys name, once it has been looked up.
    root: Option<Member>,
}

/// With no `intake`, every entity goes through the checker.
pub fn read_binary_scene(
    bytes: &[u8],
    scene: &mut SceneReader<'_>,
    intake: Option<&mut Intake<'_>>,
    reporter: &mut Reporter,
) {
    let restore = "restore it from a backup or from version control";
    let (code, problem, help) = match bytes.split_last_chunk::<4>() {
        _ if bytes.is_empty() => (Code::EmptyFile, "this file is empty".into(), restore),
        _ if !bytes.starts_with(&BINARY_MAGIC[..4.min(bytes.len())]) => (
            Code::FileKind,
            "this is not a binary scene".into(),
            "if it is text, give it the extension .ron, .json or .toml",
        ),
        Some((body, checksum))
            if crc32fast::hash(body).to_le_bytes() == *checksum
                && let Some(body) = body.strip_prefix(BINARY_MAGIC) =>
        {
            let mut input = Input(body);
            match input.number() {
                Some(version) if !(1..=SCENE_VERSION.into()).contains(&version) => (
                    Code::NewerVersion,
                    format!(
                        "this scene is in format version {version}, but this build reads up to version {SCENE_VERSION}"
                    ),
                    "it needs a newer build",
                ),
                Some(version)
                    if records(&mut input, version, scene, intake, reporter).is_some() =>
                {
                    return;
                }
                _ => (
                    Code::Damaged,
                    format!(
                        "this binary scene is damaged near byte {}",
                        bytes.len() - 4 - input.0.len()
                    ),
                    restore,
                ),
            }
        }
        _ if bytes.len() > BINARY_MAGIC.len() && !bytes.starts_with(BINARY_MAGIC) => (
            Code::Damaged,
            "this binary scene is damaged: its line ends were converted as if it were text".into(),
            "mark `*.bin` as binary in version control, and restore it",
        ),
        _ => (
            Code::Damaged,
            "this binary scene is cut off or damaged: its checksum does not match".into(),
            restore,
        ),
    };
    reporter.context.clear();
    reporter.error(code, Span::default(), problem).set_help(help);
}

/// The text of the game's own header, from the start of a file; empty if it has none. `None` if the bytes are no
/// scene's that this build reads, or end too soon.
pub fn binary_header(start: &[u8]) -> Option<&str> {
    let mut input = Input(start.strip_prefix(BINARY_MAGIC)?);
    match input.number()? {
        1 => Some(""),
        2 => input.text(),
        _ => None,
    }
}

fn head(input: &mut Input<'_>, scene: &mut SceneReader<'_>, reporter: &mut Reporter) -> Option<()> {
    let (header, resources) = (input.text()?, input.text()?);
    for (text, is_header) in
        [(header, true), (resources, false)].into_iter().filter(|part| !part.0.is_empty())
    {
        let file = SourceFile::synthetic(&reporter.file.path, text.into());
        reporter.file = file.clone();
        let node = Parser::new(&file.text, Dialect::Ron, reporter).document("()").root;
        scene.head(is_header.then_some(&node), (!is_header).then_some(&node), reporter);
    }
    Some(())
}

fn records(
    input: &mut Input<'_>,
    version: u128,
    scene: &mut SceneReader<'_>,
    mut intake: Option<&mut Intake<'_>>,
    reporter: &mut Reporter,
) -> Option<()> {
    let (mut layouts, mut shapes, mut next_id) = (Vec::<Layout>::new(), Vec::<Shape>::new(), 0_u64);
    if version > 1 {
        head(input, scene, reporter)?;
    }
    loop {
        match input.number()? {
            END => return input.0.is_empty().then_some(()),
            LAYOUT => {
                let (bytes, today) = (input.bytes()?, scene.schema);
                let schema = decode_layout(bytes)?;
                let current = today
                    .find(&schema.types()[0].name)
                    .filter(|ty| ty.component && encode_layout(today, ty) == bytes);
                layouts.push(Layout {
                    current: current.and_then(|ty| today.types().element_offset(ty)),
                    schema,
                });
            }
            SHAPE => shapes.push(Shape {
                layouts: input
                    .many(|input| input.index().filter(|index| *index < layouts.len()))?,
                keys: if version > 1 { read_origin(input)?.unless_empty() } else { None },
                root: None,
            }),
            TEXT_ENTITY => {
                let text = input.text()?;
                let read = intake
                    .as_deref_mut()
                    .and_then(|intake| read_text_entity(text, None, Dialect::Ron, scene, intake));
                if read.is_none() {
                    text_entity(text.into(), scene, reporter);
                }
            }
            tag => {
                let shape = shapes.get_mut(usize::try_from(tag - FIRST_SHAPE).ok()?)?;
                let id = u64::try_from(input.signed()?.checked_add(next_id.into())?).ok()?;
                let parent = input.number()?.checked_sub(1).map(u64::try_from).transpose().ok()?;
                next_id = id.wrapping_add(1);
                if let Some(intake) = intake.as_deref_mut() {
                    let mut attempt = *input;
                    if entity_by_plan(&mut attempt, (id, parent), shape, &layouts, intake).is_some()
                    {
                        let optional = shape.keys.clone();
                        intake.add(
                            QuickEntity {
                                id: Some(id),
                                parent,
                                optional,
                                ..QuickEntity::default()
                            },
                            None,
                            scene,
                        );
                        *input = attempt;
                        continue;
                    }
                    intake.abandon();
                }
                let component = |layout: &Layout| {
                    let ty = &layout.schema.types()[0];
                    let value = input.value(&layout.schema, &FieldType::Named(ty.name.clone()))?;
                    Some((component_key(&ty.name, ty.version).into(), value))
                };
                let components = shape.layouts.iter().map(|&index| &layouts[index]).map(component);
                let fields = [
                    ("id", id.into()),
                    ("parent", parent.map_or(Value::Option(None), Value::from)),
                    ("components", Value::Map(components.collect::<Option<_>>()?)),
                ];
                let entity = Value::fields(
                    fields
                        .into_iter()
                        .chain(shape.keys.iter().flat_map(|keys| origin_fields(keys))),
                );
                reporter.context = format!("entity {id}: ");
                scene.entity(&Node::from_value(&entity, Span::default()), reporter);
                reporter.context.clear();
            }
        }
    }
}

fn text_entity(text: String, scene: &mut SceneReader<'_>, reporter: &mut Reporter) {
    let file = SourceFile::synthetic(&reporter.file.path, text);
    reporter.file = file.clone();
    let id = file.text.strip_prefix("(id:").and_then(|rest| rest.split(',').next());
    reporter.context = format!("entity {}: ", id.unwrap_or("?"));
    let node = Parser::new(&file.text, Dialect::Ron, reporter).document("()").root;
    scene.entity(&node, reporter);
    reporter.context.clear();
}

#[inline(always)]
fn entity_by_plan(
    input: &mut Input<'_>,
    (id, parent): (u64, Option<u64>),
    shape: &mut Shape,
    layouts: &[Layout],
    intake: &mut Intake<'_>,
) -> Option<()> {
    shape.layouts.iter().try_for_each(|&index| by_plan(input, &layouts[index], intake))?;
    let Some(keys) = &shape.keys else { return intake.columns.add_required().map(drop) };
    let member = shape.root.or_else(|| intake.bases.member(keys, parent))?;
    shape.root = keys.archetype.is_some().then_some(member);
    intake.bases.complete(Some(member), Some(id), keys, &mut intake.columns)
}

#[inline(always)]
fn by_plan(input: &mut Input<'_>, layout: &Layout, intake: &mut Intake<'_>) -> Option<()> {
    let index = layout.current?;
    let (plan, component, prior) = intake.columns.push(index)?;
    let refer = |id| Some(intake.references.found(id));
    let mut decoder = ByteDecoder { input: *input, medium: Medium::File, refer };
    read_component(&mut decoder, plan, component, prior)?;
    *input = decoder.input;
    intake.references.end_component(index, Span::default());
    Some(())
}
