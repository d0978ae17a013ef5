//! The quick way to a field: along stored struct fields, worked out once. Whatever it does not reach,
//! or would have to refuse, goes the general way.

use super::path::{FieldKey, Segment};
use crate::{
    FieldInfo, Range, TypeInfo,
    info::{
        field::{Access, FieldAt},
        place::{Bounds, Peek, Place},
    },
    name_table::NameTable,
};
use std::any::{Any, TypeId};

/// Of a type with more paths than this, the deepest go the general way.
const MOST_PATHS: usize = 1024;

#[derive(Clone)]
pub(crate) struct Direct {
    first: FieldAt,
    rest: Vec<FieldAt>,
    /// Stands for a last step into a vector, which needs no call.
    axis: Option<u8>,
    pub target: &'static TypeInfo,
    pub range: Option<&'static Range>,
    /// Whether a field on the way is `read_only` or `archetype_only`, or the root has a rule to keep.
    protected: bool,
    /// What [`set_near`](Self::set_near) may write: nothing, unless this is an unprotected `f32` one
    /// step away.
    near: [f32; 2],
}

impl Direct {
    /// The way to `field`, of what `owner` leads to or else of the root.
    fn step(root: &TypeInfo, owner: Option<&Self>, field: &'static FieldInfo) -> Option<Self> {
        let Access::Stored(last) = field.access else { return None };
        let is_vector = |owner: &Self| {
            let mut sample = owner
                .target
                .default
                .filter(|_| matches!(owner.target.field_type, crate::FieldType::Vector(..)))?(
            );
            Place::classify(&mut *sample)?.axis(last.index).map(|_| last.index as u8)
        };
        let axis = owner.and_then(is_vector);
        let before =
            owner.into_iter().flat_map(|owner| [&owner.first].into_iter().chain(&owner.rest));
        let mut steps = before.chain(&field.route).copied().chain(axis.is_none().then_some(last));
        let range = field.range().or(owner.and_then(|owner| owner.range));
        let (first, rest, target) = (steps.next()?, Vec::from_iter(steps), field.type_info());
        let protected = owner.map_or_else(|| root.holds().conditions, |owner| owner.protected)
            || field.flags.read_only
            || field.flags.archetype_only;
        let is_near = rest.is_empty() && !protected && target.id() == TypeId::of::<f32>();
        let ends =
            range.map_or([f32::NEG_INFINITY, f32::INFINITY], |range| Bounds::new(range).floats);
        let near = if is_near { ends } else { [f32::NAN; 2] };
        Some(Self { first, rest, axis, target, range, protected, near })
    }

    pub fn along(root: &'static TypeInfo, segments: &[Segment]) -> Option<Self> {
        segments.iter().try_fold(None, |owner: Option<Self>, segment| {
            let Segment::Name(name) = segment else { return None };
            let field = owner.as_ref().map_or(root, |owner| owner.target).field(name)?;
            Self::step(root, owner.as_ref(), field).map(Some)
        })?
    }

    /// Every such path of a type, by its text.
    #[cold]
    fn table(root: &'static TypeInfo) -> NameTable<Self> {
        let below = |prefix: String, owner: Option<&Self>| {
            let fields = owner.map_or(root, |owner| owner.target).fields().iter();
            Vec::from_iter(fields.filter_map(|field| {
                Some((format!("{prefix}{}", field.name), Self::step(root, owner, field)?))
            }))
        };
        let (mut all, mut next) = (below(String::new(), None), 0);
        while let Some((path, owner)) = all.get(next).filter(|_| all.len() < MOST_PATHS) {
            all.extend(below(format!("{path}."), Some(owner)));
            next += 1;
        }
        NameTable::new(all)
    }

    #[inline(always)]
    pub fn find<'p>(root: &'static TypeInfo, path: FieldKey<'p>) -> Option<&'p Self> {
        match path {
            FieldKey::Parsed(path) => {
                path.direct.as_ref().filter(|_| std::ptr::eq(path.root, root))
            }
            FieldKey::Text(text) => {
                root.paths.get_or_init(|| Box::new(Self::table(root))).get(text)
            }
        }
    }

    #[inline]
    pub fn peek<'a>(&self, root: &'a dyn Any) -> Option<Peek<'a>> {
        let first = (self.first.get)(root, self.first.index)?;
        let last = self.rest.iter().try_fold(first, |at, step| (step.get)(at.any(), step.index))?;
        self.axis.map_or(Some(last), |axis| last.floats()?.get(usize::from(axis)).map(Peek::F32))
    }

    /// `None` if a flag is in the way of a write.
    pub fn place<'a>(&self, root: &'a mut dyn Any) -> Option<Place<'a>> {
        let first = (self.first.get_mut)(root, self.first.index).filter(|_| !self.protected)?;
        let last =
            self.rest.iter().try_fold(first, |at, step| (step.get_mut)(at.any(), step.index))?;
        match self.axis {
            Some(axis) => last.axis(axis.into()).map(Place::F32),
            None => Some(last),
        }
    }

    /// The commonest writes: an `f32` or an axis of a `Vec3`, one step away. The place is matched where
    /// it is returned, since moving it stalls the processor.
    #[inline(always)]
    pub fn set_near(&self, root: &mut dyn Any, x: f32) -> Option<()> {
        (self.near[0] <= x && x <= self.near[1]).then_some(())?;
        match ((self.first.get_mut)(root, self.first.index), self.axis) {
            (Some(Place::F32(target)), _) => *target = x,
            (Some(Place::Vec3(vector)), Some(axis)) => {
                *vector.as_mut().get_mut(usize::from(axis))? = x
            }
            _ => return None,
        }
        Some(())
    }
}
