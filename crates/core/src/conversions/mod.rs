//! The ways in which a block says what its type is stored as: `stored_as`, `flags`, `serde` and `mint`.

#![allow(missing_docs, reason = "public only for the macros")]

mod flags;
mod serde;

pub use self::{flags::by_flags, serde::by_serde};
pub use crate::info::proxy::{convert_from, convert_to, stored_as};

#[cfg(feature = "mint")]
pub fn by_mint<T>(_name: &str) -> crate::info::proxy::Proxy
where
    T: mint::IntoMint + From<T::MintType> + std::any::Any + Clone + Send + Sync,
    T::MintType: crate::info::as_field::AsField<(), crate::info::as_field::Yielding>,
{
    stored_as::<T::MintType, _, _>(
        0_u8,
        |value, _| convert_to::<T, T::MintType>(value, |vector| vector.clone().into()),
        |stored| convert_from::<T, T::MintType, String>(stored, |vector| Ok(vector.into())),
    )
}
