//! Writing a binary scene.

use super::{
    END, FIRST_SHAPE, LAYOUT, SHAPE, TEXT_ENTITY,
    origin::{fits_shape, put_origin},
};
use crate::{
    bytes::{put_bytes, put_number, put_signed},
    layout::encode_layout,
    live::{bytes::ByteEncoder, write::Ids},
    text::writer::TextWriter,
    value_bytes::put_value,
    writer::{LiveComponent, SceneWriter, check},
};
use foldhash::HashMap;
use muster_core::{__private::Medium, FieldType, Schema, Value};
use muster_model::{
    EntityHeader, IdNames, OptionalKeys, SceneHead, StoredComponent, each_entity, spell_names,
};
use muster_syntax::BINARY_MAGIC;
use std::sync::Arc;

/// The components of some entities, and the archetype that those came from.
type Shape = (Vec<usize>, Option<Arc<OptionalKeys>>);

pub struct BinaryWriter<'s> {
    out: Vec<u8>,
    schema: &'s Schema,
    /// The number in the file of each layout and shape that has been written.
    layouts: HashMap<usize, usize>,
    shapes: HashMap<Shape, usize>,
    /// The shape of the entity before, and its number.
    last_shape: (Shape, Option<usize>),
    version: u32,
    names: Arc<IdNames>,
    next_id: u64,
    oversized: Option<u64>,
}

impl<'s> BinaryWriter<'s> {
    pub fn new(schema: &'s Schema, head: &SceneHead) -> Self {
        let mut out = BINARY_MAGIC.to_vec();
        put_number(&mut out, head.version().into());
        if head.version() > 1 {
            let resources =
                head.resources.iter().map(|one| (one.key.as_str().into(), one.value.clone()));
            let mut resources = Value::Map(resources.collect());
            spell_names(&mut resources, &head.names);
            put_bytes(
                &mut out,
                head.header.as_ref().map(Value::to_string).unwrap_or_default().as_bytes(),
            );
            put_bytes(&mut out, resources.to_string().as_bytes());
        }
        Self {
            out,
            schema,
            layouts: HashMap::default(),
            shapes: HashMap::default(),
            version: head.version(),
            names: Arc::new(head.names.clone()),
            last_shape: Default::default(),
            next_id: 0,
            oversized: None,
        }
    }

    /// The shape's number, after writing whatever about it is new.
    fn shape(
        &mut self,
        header: &EntityHeader,
        components: impl Iterator<Item = usize> + Clone,
    ) -> usize {
        let (last, known) = &mut self.last_shape;
        if let Some(shape) = known
            .filter(|_| last.0.iter().copied().eq(components.clone()) && last.1 == header.optional)
        {
            return shape;
        }
        last.0.clear();
        last.0.extend(components);
        last.1.clone_from(&header.optional);
        *known.insert(self.shapes.get(last).copied().unwrap_or_else(|| {
            for &component in &last.0 {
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
            put_number(&mut self.out, last.0.len() as u128);
            last.0
                .iter()
                .for_each(|component| put_number(&mut self.out, self.layouts[component] as u128));
            if self.version > 1 {
                put_origin(&mut self.out, last.1.as_deref());
            }
            let shape = self.shapes.len();
            self.shapes.insert(last.clone(), shape);
            shape
        }))
    }

    /// Whether an entity has keys or names that only its text can hold.
    #[inline]
    fn needs_text(&self, header: &EntityHeader) -> bool {
        let is_named = |id: u64| self.names.contains_key(&id);
        header.optional.as_ref().is_some_and(|keys| !fits_shape(keys))
            || !self.names.is_empty()
                && (is_named(header.id) || header.parent.is_some_and(is_named))
    }

    fn refers_to_name(&self, component: &StoredComponent) -> bool {
        let mut is_named = false;
        each_entity(&component.value, &mut |id| is_named |= self.names.contains_key(&id.to_bits()));
        is_named
    }

    /// What an entity's record has before its components.
    #[inline]
    fn head(&mut self, header: &EntityHeader, shape: usize) {
        put_number(&mut self.out, FIRST_SHAPE + shape as u128);
        put_signed(&mut self.out, i128::from(header.id) - i128::from(self.next_id));
        put_number(&mut self.out, header.parent.map_or(0, |parent| u128::from(parent) + 1));
        self.next_id = header.id.wrapping_add(1);
    }

    /// Overrides and unknown data have no layout, so such an entity is stored as text.
    fn text_entity(&mut self, text: &TextWriter) {
        self.oversized = self.oversized.or(text.oversized());
        put_number(&mut self.out, TEXT_ENTITY);
        put_bytes(&mut self.out, text.text().as_bytes());
    }
}

impl SceneWriter for BinaryWriter<'_> {
    fn live(
        &mut self,
        header: &EntityHeader,
        components: &[LiveComponent<'_>],
        ids: &dyn Ids,
    ) -> Option<()> {
        if self.needs_text(header) {
            let mut text = TextWriter::of_one_entity(&self.names);
            return text.live(header, components, ids).map(|()| self.text_entity(&text));
        }
        let shape = self.shape(header, components.iter().map(|component| component.0));
        let before = (self.out.len(), self.next_id);
        self.head(header, shape);
        let mut encoder = ByteEncoder::new(&mut self.out, Medium::File, ids);
        let written = components.iter().try_for_each(|(_, component)| {
            encoder.put_any(component.type_info().plan(), component.any())
        });
        if written.is_none() {
            self.out.truncate(before.0);
            self.next_id = before.1;
        }
        written
    }

    fn stored(
        &mut self,
        header: &EntityHeader,
        components: &[StoredComponent],
    ) -> Result<(), String> {
        let indices = components.iter().map(|component| component.regular);
        if self.needs_text(header)
            || components.iter().any(|one| self.refers_to_name(one))
            || indices.clone().any(|index| index.is_none())
        {
            let mut text = TextWriter::of_one_entity(&self.names);
            return text.stored(header, components).map(|()| self.text_entity(&text));
        }
        let shape = self.shape(header, indices.clone().flatten());
        self.head(header, shape);
        components.iter().zip(indices.flatten()).try_for_each(|(component, index)| {
            let name = &self.schema.types()[index].name;
            check(component)?;
            put_value(&mut self.out, self.schema, &FieldType::Named(name.clone()), &component.value)
                .ok_or_else(|| format!("`{name}`: its value does not fit its type"))
        })
    }

    fn oversized(&self) -> Option<u64> {
        self.oversized
    }

    fn finish(mut self: Box<Self>) -> Vec<u8> {
        put_number(&mut self.out, END);
        let checksum = crc32fast::hash(&self.out);
        self.out.extend(checksum.to_le_bytes());
        self.out
    }
}
