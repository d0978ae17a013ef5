//! `reflect_trait!`.

/// Makes a trait reachable from a value that was found by name.
///
/// `reflect_trait!(pub Damageable);` defines the type data `ReflectDamageable`, and a block says
/// `implements(Damageable)`. Then `ReflectDamageable::get(value)` gives a `&dyn Damageable`, and
/// `get_mut` a `&mut dyn Damageable`. `reflect_trait!(Debug as std::fmt::Debug)` takes a path.
#[macro_export]
macro_rules! reflect_trait {
    ($vis:vis $name:ident) => {
        $crate::reflect_trait!($vis $name as $name);
    };
    ($vis:vis $name:ident as $path:path) => {
        $crate::__private::paste! {
            #[doc = "Gets a `dyn " $name "` from a reflected value whose block says `implements(" $name ")`."]
            $vis struct [<Reflect $name>]($crate::__private::TraitCast<dyn $path>);

            #[allow(dead_code)]
            impl [<Reflect $name>] {
                #[doc(hidden)]
                $vis fn of<T: $path + ::core::any::Any>() -> Self {
                    Self($crate::__private::TraitCast {
                        shared: |any| ::core::option::Option::Some(any.downcast_ref::<T>()?),
                        exclusive: |any| ::core::option::Option::Some(any.downcast_mut::<T>()?),
                    })
                }

                /// The value, or the base of it that implements the trait, as a trait object.
                $vis fn get(value: $crate::ValueRef<'_>) -> ::core::option::Option<&(dyn $path + 'static)> {
                    $crate::__private::cast_ref::<Self, _>(value)
                }

                /// The same, for writing.
                $vis fn get_mut(value: $crate::ValueMut<'_>) -> ::core::option::Option<&mut (dyn $path + 'static)> {
                    $crate::__private::cast_mut::<Self, _>(value)
                }
            }

            #[doc(hidden)]
            impl ::core::convert::AsRef<$crate::__private::TraitCast<dyn $path>> for [<Reflect $name>] {
                fn as_ref(&self) -> &$crate::__private::TraitCast<dyn $path> {
                    &self.0
                }
            }
        }
    };
}
