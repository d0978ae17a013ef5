//! What a reference holds until its target exists.

use foldhash::HashMap;
use muster_core::EntityId;
use muster_model::Mention;
use muster_syntax::Span;

/// A typed reference can hold only an index for certain, so the indices are shared out: small ids
/// stand for themselves, then come the places in an archetype, and then the large ids.
#[derive(Default)]
pub struct References {
    large: Vec<u64>,
    numbers: HashMap<u64, u32>,
    /// Those of the current entity.
    pub(super) mentions: Vec<Mention>,
    /// How many of them know their component.
    ended: usize,
}

const FIRST_PLACE: u32 = 1 << 29;
const FIRST_LARGE: u32 = 1 << 31;

/// What a reference stands for.
pub enum Referent {
    /// An id of the file's.
    Id(u64),
    /// An entity of the same placed archetype.
    Place(usize),
}

impl References {
    /// What stands for an id of the file's.
    #[inline]
    pub fn of_id(&mut self, id: u64) -> EntityId {
        let index = match u32::try_from(id) {
            Ok(small @ ..FIRST_PLACE) => small,
            _ => *self.numbers.entry(id).or_insert_with(|| {
                self.large.push(id);
                FIRST_LARGE + (self.large.len() - 1) as u32
            }),
        };
        EntityId::new(index, 0)
    }

    /// What stands for a place in an archetype.
    pub(super) fn of_place(place: EntityId) -> EntityId {
        EntityId::new(FIRST_PLACE + place.index(), 0)
    }

    /// The reverse of those two.
    #[inline]
    pub fn referent(&self, reference: EntityId) -> Option<Referent> {
        Some(match reference.index() {
            _ if reference.generation() > 0 => Referent::Id(reference.to_bits()),
            small @ ..FIRST_PLACE => Referent::Id(small.into()),
            place @ FIRST_PLACE..FIRST_LARGE => Referent::Place((place - FIRST_PLACE) as usize),
            large => Referent::Id(*self.large.get((large - FIRST_LARGE) as usize)?),
        })
    }

    /// [`of_id`](Self::of_id), for a reference that the scene has yet to check.
    #[inline]
    pub(crate) fn found(&mut self, id: u64) -> EntityId {
        self.ended = self.ended.min(self.mentions.len());
        self.mentions.push(Mention { component: 0, span: Span::default(), id });
        self.of_id(id)
    }

    /// Says which component has the references that were found since the last one.
    #[inline]
    pub(crate) fn end_component(&mut self, component: usize, span: Span) {
        for mention in self.mentions.iter_mut().skip(self.ended) {
            (mention.component, mention.span) = (component, span);
        }
        self.ended = self.mentions.len();
    }

    pub(super) fn abandon(&mut self) {
        self.mentions.clear();
    }
}
