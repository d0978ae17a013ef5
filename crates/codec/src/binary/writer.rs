//! Writing a binary scene.

use super::{END, FIRST_SHAPE, LAYOUT, SHAPE, TEXT_ENTITY};
use crate::{
    bytes::{put_bytes, put_number, put_signed},
    layout::encode_layout,
    plan::put_cell,
    text::writer::TextWriter,
    value_bytes::put_value,
    writer::{ComponentData, SceneWriter},
};
use foldhash::HashMap;
use muster_core::{FieldType, Schema};
use muster_model::{EntityHeader, SCENE_VERSION, check_storable};
use muster_syntax::BINARY_MAGIC;

pub struct BinaryWriter<'s> {
    out: Vec<u8>,
    schema: &'s Schema,
    /// The number in the file of each layout and shape that has been written.
    layouts: HashMap<usize, usize>,
    shapes: HashMap<Vec<usize>, usize>,
    /// The components and the shape of the entity before.
    last_shape: Option<(Vec<usize>, usize)>,
    next_id: u64,
}

impl<'s> BinaryWriter<'s> {
    pub fn new(schema: &'s Schema) -> Self {
        let mut out = BINARY_MAGIC.to_vec();
        put_number(&mut out, SCENE_VERSION.into());
        Self {
            out,
            schema,
            layouts: HashMap::default(),
            shapes: HashMap::default(),
            last_shape: None,
            next_id: 0,
        }
    }

    /// The shape's number, after writing whatever about it is new.
    fn shape(&mut self, components: impl Iterator<Item = usize> + Clone) -> usize {
        if let Some((last, shape)) = &self.last_shape
            && last.iter().copied().eq(components.clone())
        {
            return *shape;
        }
        let (components, count): (Vec<_>, _) = (components.collect(), self.shapes.len());
        let shape = *self.shapes.entry(components.clone()).or_insert(count);
        if shape == count {
            for &component in &components {
                let count = self.layouts.len();
                if *self.layouts.entry(component).or_insert(count) == count {
                    put_number(&mut self.out, LAYOUT);
                    put_bytes(
                        &mut self.out,
                        &encode_layout(self.schema, &self.schema.types()[component]),
                    );
                }
            }
            put_number(&mut self.out, SHAPE);
            put_number(&mut self.out, components.len() as u128);
            components
                .iter()
                .for_each(|component| put_number(&mut self.out, self.layouts[component] as u128));
        }
        self.last_shape.insert((components, shape)).1
    }

    fn component(&mut self, component: &ComponentData<'_>, index: usize) -> Result<(), String> {
        let (out, schema) = (&mut self.out, self.schema);
        let unfit = || format!("`{}`: its value does not fit its type", schema.types()[index].name);
        match component {
            ComponentData::Live(plan, _) if plan.fields.is_empty() => out.push(0),
            ComponentData::Live(plan, value) => {
                for field in &plan.fields {
                    match field.get(*value) {
                        Some(cell) => put_cell(out, field, cell),
                        None => put_value(out, schema, field.ty(), &field.value(*value)?)
                            .ok_or_else(unfit)?,
                    }
                }
            }
            ComponentData::Stored(stored) => {
                check_storable(&stored.value).map_err(|why| format!("`{}`: {why}", stored.key))?;
                put_value(
                    out,
                    schema,
                    &FieldType::Named(schema.types()[index].name.clone()),
                    &stored.value,
                )
                .ok_or_else(unfit)?;
            }
        }
        Ok(())
    }
}

impl SceneWriter for BinaryWriter<'_> {
    fn entity(
        &mut self,
        header: &EntityHeader,
        components: &[ComponentData<'_>],
    ) -> Result<(), String> {
        let indices = components.iter().map(|component| match component {
            ComponentData::Live(plan, _) => Some(plan.index),
            ComponentData::Stored(stored) => stored.regular,
        });
        // Overrides and unknown data have no layout, so such an entity is stored as text.
        if header.optional.is_some() || indices.clone().any(|index| index.is_none()) {
            put_number(&mut self.out, TEXT_ENTITY);
            put_bytes(&mut self.out, TextWriter::entity_text(header, components)?.as_bytes());
            return Ok(());
        }
        let shape = self.shape(indices.clone().flatten());
        put_number(&mut self.out, FIRST_SHAPE + shape as u128);
        put_signed(&mut self.out, i128::from(header.id) - i128::from(self.next_id));
        put_number(&mut self.out, header.parent.map_or(0, |parent| u128::from(parent) + 1));
        self.next_id = header.id.wrapping_add(1);
        components
            .iter()
            .zip(indices.flatten())
            .try_for_each(|(component, index)| self.component(component, index))
    }

    fn finish(mut self: Box<Self>) -> Vec<u8> {
        put_number(&mut self.out, END);
        let checksum = crc32fast::hash(&self.out);
        self.out.extend(checksum.to_le_bytes());
        self.out
    }
}
