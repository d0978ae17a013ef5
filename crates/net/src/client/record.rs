//! Reading a packet's records. It touches no world, and reserves nothing on a count's word.

use crate::{
    protocol::Catalogue,
    wire::{DESPAWN, LIKE_LAST, Link, Presence, SPAWN, number},
};
use muster_codec::Input;
use muster_core::EntityId;
use std::borrow::Cow;

#[derive(Clone)]
pub struct Record<'a> {
    pub slot: u32,
    pub kind: Kind,
    pub link: Option<Link>,
    pub components: Vec<FieldChange<'a>>,
}

#[derive(Clone)]
pub enum Kind {
    Update,
    /// The generation; and the origin, with the entities that its targets are.
    Spawn(u32, Option<(usize, Vec<Option<EntityId>>)>),
    Despawn,
}

#[derive(Clone)]
pub struct FieldChange<'a> {
    pub id: usize,
    pub presence: Presence,
    /// The bytes of each part that has a new value.
    pub fields: Vec<(usize, Cow<'a, [u8]>)>,
}

impl<'a> Record<'a> {
    pub fn into_owned(self) -> Record<'static> {
        let own = |FieldChange { id, presence, fields }: FieldChange<'_>| {
            let fields = fields.into_iter().map(|(part, bytes)| (part, bytes.into_owned().into()));
            FieldChange { id, presence, fields: fields.collect() }
        };
        let Self { slot, kind, link, components } = self;
        Record { slot, kind, link, components: components.into_iter().map(own).collect() }
    }

    /// One record that does what this and then the update `later` would.
    pub fn followed_by(mut self, later: Self) -> Self {
        self.link = later.link.or(self.link);
        for mut change in later.components {
            let earlier = self.components.extract_if(.., |earlier| earlier.id == change.id).next();
            let mut kept = earlier
                .filter(|_| change.presence != Presence::Removed)
                .map_or_else(Vec::new, |earlier| earlier.fields);
            kept.retain(|(part, _)| change.fields.iter().all(|(newer, _)| newer != part));
            change.fields.extend(kept);
            change.fields.sort_by_key(|(part, _)| *part);
            self.components.push(change);
        }
        self
    }
}

/// Whether there is a link, and each component with its parts.
type Header = (bool, Vec<(usize, Presence, Vec<usize>)>);

pub fn read<'a>(
    mut input: Input<'a>,
    catalogue: &Catalogue,
    most: usize,
) -> Option<Vec<Record<'a>>> {
    let (mut records, mut last, input) = (Vec::<Record>::new(), None, &mut input);
    while !input.0.is_empty() {
        let head: u64 = number(input).filter(|_| records.len() < most)?;
        let next = records.last().map_or(0, |last| u64::from(last.slot) + 1);
        let slot = u32::try_from(next + (head >> 2)).ok()?;
        let kind = match head & 3 {
            DESPAWN => {
                records.push(Record {
                    slot,
                    kind: Kind::Despawn,
                    link: None,
                    components: Vec::new(),
                });
                last = None;
                continue;
            }
            SPAWN => Kind::Spawn(number(input)?, origin(input, catalogue)?),
            _ => Kind::Update,
        };
        if head & 3 != LIKE_LAST {
            last = Some(header(input, catalogue)?);
        }
        let (linked, components) = last.as_ref()?;
        let link = if *linked { Some(Link::read(input)?) } else { None };
        let change = |&(id, presence, ref parts): &(usize, Presence, Vec<usize>)| {
            let ty = |part: usize| catalogue.components[id].parts[part].ty;
            let fields = parts.iter().map(|&part| Some((part, input.sent(ty(part))?.into())));
            Some(FieldChange { id, presence, fields: fields.collect::<Option<_>>()? })
        };
        records.push(Record {
            slot,
            kind,
            link,
            components: components.iter().map(change).collect::<Option<_>>()?,
        });
    }
    Some(records)
}

fn origin(
    input: &mut Input<'_>,
    catalogue: &Catalogue,
) -> Option<Option<(usize, Vec<Option<EntityId>>)>> {
    let Some(origin) = input.index()?.checked_sub(1) else { return Some(None) };
    let targets = catalogue.origins.get(origin)?.targets.iter().map(|_| input.id());
    Some(Some((origin, targets.collect::<Option<_>>()?)))
}

fn header(input: &mut Input<'_>, catalogue: &Catalogue) -> Option<Header> {
    let (head, mut components) = (input.index()?, Vec::<(usize, _, _)>::new());
    for _ in 0..head >> 1 {
        let entry = input.index()?;
        let id = Some(entry >> 2).filter(|&id| components.iter().all(|earlier| earlier.0 != id))?;
        let presence =
            *[Presence::Enabled, Presence::Disabled, Presence::Removed].get(entry & 3)?;
        let count =
            catalogue.components.get(id)?.replicated * usize::from(presence != Presence::Removed);
        let mask = input.0.split_off(..count.div_ceil(8))?;
        let parts: Vec<_> =
            (0..mask.len() * 8).filter(|bit| mask[bit / 8] >> (bit % 8) & 1 == 1).collect();
        parts.iter().all(|&part| part < count).then(|| components.push((id, presence, parts)))?;
    }
    Some((head & 1 == 1, components))
}
