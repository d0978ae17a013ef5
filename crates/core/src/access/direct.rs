//! The quick way to a field: along stored struct fields, worked out once. Whatever it does not reach,
//! or would have to refuse, goes the general way.

use super::path::{Path, Segment};
use crate::{
    FieldInfo, Range, TypeInfo,
    info::{
        field::{Slot, Step},
        place::{Bounds, Peek, Place},
    },
    name_table::NameTable,
};
use std::any::Any;

/// Of a type with more paths than this, the deepest go the general way.
const MOST_PATHS: usize = 1024;

#[derive(Clone)]
pub(crate) struct Direct {
    first: Step,
    rest: Vec<Step>,
    /// Stands for a last step into a vector, which needs no call.
    axis: Option<u8>,
    pub target: &'static TypeInfo,
    pub range: Option<&'static Range>,
    pub bounds: Bounds,
    /// Whether a field on the way is `read_only` or `archetype_only`.
    protected: bool,
}

impl Direct {
    /// The way to `field`, of what `owner` leads to or else of the root.
    fn step(owner: Option<&Self>, field: &'static FieldInfo) -> Option<Self> {
        let Slot::Stored(last) = field.slot else { return None };
        let is_vector = |owner: &Self| {
            let mut sample = owner.target.default.filter(|_| matches!(owner.target.field_type, crate::FieldType::Vector(..)))?();
            Place::classify(&mut *sample)?.axis(last.index).map(|_| last.index as u8)
        };
        let axis = owner.and_then(is_vector);
        let before = owner.into_iter().flat_map(|owner| [&owner.first].into_iter().chain(&owner.rest));
        let mut steps = before.chain(&field.route).copied().chain(axis.is_none().then_some(last));
        let range = field.range().or(owner.and_then(|owner| owner.range));
        Some(Self {
            first: steps.next()?,
            rest: steps.collect(),
            axis,
            target: field.type_info(),
            range,
            bounds: Bounds::new(range),
            protected: owner.is_some_and(|owner| owner.protected) || field.flags.read_only || field.flags.archetype_only,
        })
    }

    pub fn along(root: &'static TypeInfo, segments: &[Segment]) -> Option<Self> {
        segments.iter().try_fold(None, |owner: Option<Self>, segment| {
            let Segment::Name(name) = segment else { return None };
            let field = owner.as_ref().map_or(root, |owner| owner.target).field(name)?;
            Self::step(owner.as_ref(), field).map(Some)
        })?
    }

    /// Every such path of a type, by its text.
    #[cold]
    fn table(root: &'static TypeInfo) -> NameTable<Self> {
        let below = |prefix: String, owner: Option<&Self>| {
            let fields = owner.map_or(root, |owner| owner.target).fields().iter();
            Vec::from_iter(fields.filter_map(|field| Some((format!("{prefix}{}", field.name), Self::step(owner, field)?))))
        };
        let (mut all, mut next) = (below(String::new(), None), 0);
        while let Some((path, owner)) = all.get(next).filter(|_| all.len() < MOST_PATHS) {
            all.extend(below(format!("{path}."), Some(owner)));
            next += 1;
        }
        NameTable::new(all)
    }

    #[inline(always)]
    pub fn find<'p>(root: &'static TypeInfo, path: Path<'p>) -> Option<&'p Self> {
        match path {
            Path::Parsed(path) => path.direct.as_ref().filter(|_| std::ptr::eq(path.root, root)),
            Path::Text(text) => root.paths.get_or_init(|| Box::new(Self::table(root))).get(text),
        }
    }

    #[inline]
    pub fn peek<'a>(&self, root: &'a dyn Any) -> Option<Peek<'a>> {
        let first = (self.first.get)(root, self.first.index)?;
        let last = self.rest.iter().try_fold(first, |at, step| (step.get)(at.any(), step.index))?;
        self.axis.map_or(Some(last), |axis| last.floats()?.get(usize::from(axis)).map(Peek::F32))
    }

    /// `None` if a flag is in the way of a write.
    #[inline(always)]
    pub fn place<'a>(&self, root: &'a mut dyn Any) -> Option<Place<'a>> {
        if self.protected {
            return None;
        }
        let mut at = (self.first.get_mut)(root, self.first.index)?;
        if !self.rest.is_empty() {
            at = self.further(at)?;
        }
        match self.axis {
            Some(axis) => at.axis(axis.into()).map(Place::F32),
            None => Some(at),
        }
    }

    #[inline(never)]
    fn further<'a>(&self, first: Place<'a>) -> Option<Place<'a>> {
        self.rest.iter().try_fold(first, |at, step| (step.get_mut)(at.any(), step.index))
    }
}
