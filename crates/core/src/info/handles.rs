//! An engine's handles to assets, which are stored as their paths.
//!
//! Only the running game can load an asset. So a handle that is made from a path just stands for that path, and is
//! *bound* to the asset as its component enters a world. That is also why compiling a prefab loads nothing.

#![allow(missing_docs, reason = "public only for Muster's other crates")]

use super::{
    proxy::{Proxy, convert_from, typed},
    references::{Rewriter, rewrite},
    shape::{Basics, Shape},
    type_info::TypeInfo,
};
use crate::{Error, FieldInfo, Reflect, ValueRef};
use std::any::{Any, TypeId};

/// `M` is a type of the crate that implements this.
pub trait AssetHandle<M>: Any + Clone + Default + Send + Sync {
    /// Empty for the default; `None` for an asset that no path leads to.
    fn path(&self) -> Option<String>;
    fn of_path(path: String) -> Result<Self, String>;
    /// Does nothing to one that is bound.
    fn bind(&mut self, loader: &mut dyn Any);
}

pub(crate) struct HandleFns {
    has_path: fn(&dyn Any) -> bool,
    bind: fn(&mut dyn Any, &mut dyn Any),
}

pub fn handle_info<H: AssetHandle<M>, M>() -> &'static TypeInfo {
    TypeInfo::intern(TypeId::of::<H>(), || {
        let mut proxy = Proxy::new(
            <String as Reflect>::type_info(),
            |handle, _| Ok(Box::new(typed::<H>(handle)?.path().unwrap_or_default())),
            |path| convert_from(path, H::of_path),
        );
        proxy.handle = Some(HandleFns {
            has_path: |handle| typed::<H>(handle).is_ok_and(|handle| handle.path().is_some()),
            bind: |handle, loader| {
                handle.downcast_mut::<H>().into_iter().for_each(|handle| handle.bind(loader))
            },
        });
        proxy.describe("asset path", Basics::of::<H>(), Some(|| Box::new(H::default())))
    })
}

pub(crate) fn handle_of(info: &TypeInfo) -> Option<&HandleFns> {
    if let Shape::Stored(proxy) = &info.shape { proxy.handle.as_ref() } else { None }
}

struct EachHandle<'f> {
    only_saved: bool,
    visit: &'f mut dyn FnMut(&HandleFns, &mut dyn Any),
}

impl Rewriter for EachHandle<'_> {
    const CHANGES_WHAT_IS_STORED: bool = false;

    fn looks_into(&self, info: &TypeInfo) -> bool {
        info.holds_handles()
    }

    fn follows(&self, field: &FieldInfo) -> bool {
        !self.only_saved || field.flags.serialized
    }

    fn rewrite(&mut self, any: &mut dyn Any, info: &'static TypeInfo) -> Option<Result<(), Error>> {
        (self.visit)(handle_of(info)?, any);
        Some(Ok(()))
    }
}

#[doc(hidden)]
impl TypeInfo {
    #[inline]
    pub fn holds_handles(&self) -> bool {
        self.holds().handles
    }

    /// Binds each handle in a value of this type. One that a setter refuses stays as it is.
    pub fn bind_handles(&'static self, value: &mut dyn Any, loader: &mut dyn Any) {
        let visit = &mut |handle: &HandleFns, any: &mut dyn Any| (handle.bind)(any, loader);
        let _ = rewrite(value, self, &mut EachHandle { only_saved: false, visit });
    }
}

impl ValueRef<'_> {
    /// Whether a saved field has a handle that no path leads to.
    #[doc(hidden)]
    pub fn has_handle_without_path(self) -> bool {
        let mut found = false;
        let visit = &mut |handle: &HandleFns, any: &mut dyn Any| found |= !(handle.has_path)(any);
        let _ = rewrite(
            &mut *self.to_owned_value().any,
            self.info,
            &mut EachHandle { only_saved: true, visit },
        );
        found
    }
}
