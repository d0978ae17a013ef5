//! Reading a binary scene. A component whose layout is today's streams into its column. Any other
//! entity is turned into RON and read as such, so that binary files evolve just as text does.

use super::{END, FIRST_SHAPE, LAYOUT, MAGIC, SHAPE, TEXT_ENTITY, codec::Input, layout};
use crate::{
    read::component::key,
    scene::{
        Data, Header, Stored, VERSION,
        draft::Draft,
        plan::{Columns, FieldKind},
        text::TextWriter,
    },
    sink::Sink,
    source::{SourceFile, Span},
    syntax::{Dialect, Parser, Stream},
};
use muster_core::{FieldType, Schema};

struct Layout {
    schema: Schema,
    /// The linked component that has exactly this layout.
    current: Option<usize>,
}

pub(in crate::scene) fn read(bytes: &[u8], draft: &mut Draft<'_>, sink: &mut Sink) {
    let restore = "restore it from a backup or from version control";
    let (problem, help) = match bytes.split_last_chunk::<4>() {
        _ if bytes.is_empty() => ("this file is empty".into(), restore),
        _ if !bytes.starts_with(&MAGIC[..4.min(bytes.len())]) => (
            "this is not a binary scene".into(),
            "if it is text, give it the extension .ron, .json or .toml",
        ),
        Some((body, checksum))
            if crc32fast::hash(body).to_le_bytes() == *checksum
                && let Some(body) = body.strip_prefix(MAGIC) =>
        {
            let mut input = Input(body);
            match input.number() {
                Some(version) if version != VERSION.into() => (
                    format!(
                        "this scene is in format version {version}, but this build reads version {VERSION}"
                    ),
                    "it needs a newer build",
                ),
                _ if records(&mut input, draft, sink).is_some() => return,
                _ => (
                    format!(
                        "this binary scene is damaged near byte {}",
                        bytes.len() - 4 - input.0.len()
                    ),
                    restore,
                ),
            }
        }
        _ if bytes.len() > MAGIC.len() && !bytes.starts_with(MAGIC) => (
            "this binary scene is damaged: its line ends were converted as if it were text".into(),
            "mark `*.bin` as binary in version control, and restore it",
        ),
        _ => {
            ("this binary scene is cut off or damaged: its checksum does not match".into(), restore)
        }
    };
    sink.context.clear();
    sink.error(Span::default(), problem).set_help(help);
}

fn records(input: &mut Input<'_>, draft: &mut Draft<'_>, sink: &mut Sink) -> Option<()> {
    let (mut layouts, mut shapes, mut next_id) = (Vec::<Layout>::new(), Vec::new(), 0_u64);
    loop {
        match input.number()? {
            END => return input.0.is_empty().then_some(()),
            LAYOUT => {
                let (bytes, today) = (input.bytes()?, draft.schema);
                let schema = layout::decode(bytes)?;
                let current = today
                    .find(&schema.types()[0].name)
                    .filter(|ty| ty.component && layout::encode(today, ty) == bytes);
                layouts.push(Layout {
                    current: current.and_then(|ty| today.types().element_offset(ty)),
                    schema,
                });
            }
            SHAPE => shapes
                .push(input.many(|input| input.index().filter(|index| *index < layouts.len()))?),
            TEXT_ENTITY => text_entity(input.text()?.into(), draft, sink),
            tag => {
                let shape = shapes
                    .get(usize::try_from(tag - FIRST_SHAPE).ok()?)?
                    .iter()
                    .map(|&index| &layouts[index]);
                let id = u64::try_from(input.signed()?.checked_add(next_id.into())?).ok()?;
                let parent = input.number()?.checked_sub(1).map(u64::try_from).transpose().ok()?;
                next_id = id.wrapping_add(1);
                let (mut attempt, schema) = (*input, draft.schema);
                if draft.quickly_with(Span::default(), |columns| {
                    shape
                        .clone()
                        .try_for_each(|layout| quickly(&mut attempt, layout, schema, columns))
                        .map(|()| (id, parent))
                }) {
                    *input = attempt;
                    continue;
                }
                let stored = |layout: &Layout| {
                    let ty = &layout.schema.types()[0];
                    Some(Stored {
                        key: key(&ty.name, ty.version),
                        value: input.value(&layout.schema, &FieldType::Named(ty.name.clone()))?,
                        regular: None,
                    })
                };
                let components: Vec<_> = shape.map(stored).collect::<Option<_>>()?;
                let text = TextWriter::entity_text(
                    &Header { id, parent, rare: None },
                    &components.iter().map(Data::Stored).collect::<Vec<_>>(),
                );
                text_entity(text.ok()?, draft, sink);
            }
        }
    }
}

fn text_entity(text: String, draft: &mut Draft<'_>, sink: &mut Sink) {
    let file = SourceFile::synthetic(&sink.file.path, text);
    sink.file = file.clone();
    let id = file.text.strip_prefix("(id:").and_then(|rest| rest.split(',').next());
    sink.context = format!("entity {}: ", id.unwrap_or("?"));
    let node = Parser::new(&file.text, Dialect::Ron, sink).document("()");
    draft.element(node, sink);
    sink.context.clear();
}

#[inline(always)]
fn quickly(
    input: &mut Input<'_>,
    layout: &Layout,
    schema: &Schema,
    columns: &mut Columns<'_>,
) -> Option<()> {
    let (plan, mut component) = columns.push(layout.current?)?;
    if plan.fields.is_empty() {
        input.array::<1>()?;
    }
    for field in &plan.fields {
        let component = &mut component;
        match field.kind {
            FieldKind::Floats(count) => {
                let mut all = [0.0; 4];
                for x in all.iter_mut().take(count) {
                    *x = f32::from_le_bytes(input.array()?);
                }
                field.set_floats(component, &all, count)
            }
            FieldKind::Bool => field.set_bool(component, input.flag()?),
            FieldKind::Text => field.set_text(component, input.text()?),
            FieldKind::Choice(ref all) => field.set_choice(component, all.get(input.index()?)?),
            FieldKind::Integer(true) => field.set_integer(component, input.signed()?),
            FieldKind::Integer(false) => {
                field.set_integer(component, input.number()?.try_into().ok()?)
            }
            FieldKind::Other => field.set_value(component, &input.value(schema, field.ty())?),
        }?;
    }
    Some(())
}
