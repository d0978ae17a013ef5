//! The expansion of each kind of line. `__This` is the reflected type, and `__muster` the
//! `__private` module; `reflect_type!` brings both into scope.

/// The fields of a struct (`$at` is `[]`) or of a variant (`$at` is `[Name]`).
#[doc(hidden)]
#[macro_export]
macro_rules! __record {
    ($kind:ident $at:tt []) => {
        __muster::RecordDecl::unit($crate::__record!(@construct $kind $at []))
    };
    ($kind:ident $at:tt [$({ [$($meta:tt)*] ($field:tt $($rest:tt)*) })+]) => {
        __muster::RecordDecl {
            fields: &[$($($meta)* $crate::__field!([$($meta)*] $at $field $($rest)*)),+],
            get: $crate::__record!(@access Peek downcast_ref [] $at $([$($meta)*] $field)+),
            get_mut: $crate::__record!(@access Place downcast_mut [mut] $at $([$($meta)*] $field)+),
            construct: $crate::__record!(@construct $kind $at [$([$($meta)*] $field ($($rest)*))+]),
        }
    };

    // One function for all fields. The optimiser turns its chain of tests into a jump table.
    (@access $place:ident $downcast:ident [$($mutable:tt)?] $at:tt $([$($meta:tt)*] $field:tt)+) => {{
        fn access(any: &$($mutable)? dyn ::core::any::Any, wanted: usize) -> ::core::option::Option<__muster::$place<'_>> {
            let ::core::option::Option::Some(this) = any.$downcast::<__This>() else { return ::core::option::Option::None };
            let mut index = 0;
            $($($meta)* {
                if index == wanted {
                    let $crate::__field!(@pattern $at $field field) = this else { return ::core::option::Option::None };
                    return __muster::$place::of(field);
                }
                index = __muster::next(index);
            })+
            ::core::option::Option::None
        }
        access
    }};

    // The struct literal is what makes a field with no line a compile error. A component is made
    // from its `Default`, so its literal is checked but never compiled to code.
    (@construct open $($rest:tt)*) => { ::core::option::Option::None };
    (@construct component [] [$([$($meta:tt)*] $field:tt $rest:tt)*]) => {{
        let _ = || ::core::option::Option::Some(__This { $($($meta)* $field: __muster::placeholder()?,)* });
        ::core::option::Option::None
    }};
    (@construct record $($rest:tt)*) => { $crate::__record!(@construct component $($rest)*) };
    (@construct value $at:tt $fields:tt) => { $crate::__record!(@literal $at $at $fields) };
    (@construct no_default $at:tt $fields:tt) => { $crate::__record!(@literal [no_default] $at $fields) };
    (@literal $at:tt [$($variant:ident)?] [$([$($meta:tt)*] $field:tt $rest:tt)*]) => {{
        fn __construct(parts: &mut __muster::Parts) -> ::core::option::Option<__muster::AnyBox> {
            let made = __This $(::$variant)? { $($($meta)* $field: $crate::__record!(@part $at parts $rest),)* };
            ::core::option::Option::Some(::std::boxed::Box::new(made))
        }
        ::core::option::Option::Some(__construct)
    }};
    (@part $at:tt $parts:ident (, skip = $value:expr $(,)?)) => { $value };
    (@part [] $parts:ident (, skip $(,)?)) => { __muster::IfDefault::<__This>::skipped()? };
    (@part [$variant:ident] $parts:ident (, skip $(,)?)) => { ::core::default::Default::default() };
    (@part $at:tt $parts:ident $rest:tt) => { $parts.take()? };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __field {
    (@pattern [$($variant:ident)?] $field:tt $binding:ident) => { __This $(::$variant)? { $field: $binding, .. } };

    (@offset [] $field:tt) => { ::core::option::Option::Some(::core::mem::offset_of!(__This, $field)) };
    (@offset [$variant:ident] $field:tt) => { ::core::option::Option::None };

    // An `Option<&FieldType>` that is always `None`: it is there for its type.
    (@typed $at:tt $field:tt) => {
        match ::core::option::Option::<&__This>::None {
            ::core::option::Option::Some($crate::__field!(@pattern $at $field field)) => ::core::option::Option::Some(field),
            _ => ::core::option::Option::None,
        }
    };

    // With the field's own name as the argument, an error about its type points at its line.
    (@deduce $at:tt $field:tt $is_named:ident) => {{
        // A `let` could not hide a constant of that name, and this does.
        #[allow(unused_imports)]
        use ::core::mem::drop as $field;
        #[allow(non_snake_case, clippy::used_underscore_binding, clippy::disallowed_names)]
        let $field = $crate::__field!(@typed $at $field);
        __muster::deduce($field, 0)
    }};
    (@deduce $at:tt $field:tt $position:tt) => { __muster::deduce($crate::__field!(@typed $at $field), 0) };

    (@attr $on:ident $at:tt $field:tt visible_when($sibling:tt == $value:expr)) => {
        $crate::__field!(@attr $on $at $field visible_when($sibling in [$value]))
    };
    (@attr $on:ident $at:tt $field:tt visible_when($sibling:tt in [$($value:expr),+ $(,)?])) => {
        $on.visible_when(::core::stringify!($sibling), || {
            __muster::values_like($crate::__field!(@typed $at $sibling), &[$($value),+], 0)
        })
    };
    (@attr $on:ident $at:tt $field:tt visible_when $($other:tt)*) => {
        ::core::compile_error!("write `visible_when(field == value)` or `visible_when(field in [a, b])`")
    };
    (@attr $on:ident $at:tt $field:tt skip $($other:tt)*) => {
        ::core::compile_error!("`skip` stands alone: `reflect_field!(name, skip)`")
    };
    (@attr $on:ident $at:tt $field:tt default = $value:expr) => {
        $on.default(|| __muster::boxed_like($crate::__field!(@typed $at $field), $value))
    };
    (@attr $on:ident $at:tt $field:tt refers_to($record:ty)) => {
        $on.refers_to(<$record as $crate::Reflect<_>>::type_info)
    };
    (@attr $on:ident $at:tt $field:tt refers_to $($other:tt)*) => {
        ::core::compile_error!("write `refers_to(Kind)`, with the type of a `record` block")
    };
    (@attr $on:ident $at:tt $field:tt shown_as($meaning:ident)) => { $on.shown_as($crate::ShownAs::$meaning) };
    (@attr $on:ident $at:tt $field:tt shown_as $($other:tt)*) => {
        ::core::compile_error!("write `shown_as(Position)`, with a variant of `ShownAs`")
    };
    (@attr $on:ident [] [$property:ident] replicated) => { $on.replicated(true) };
    (@attr $on:ident [] $field:tt replicated) => {
        $on.scanned(|| __muster::Scanner::new(|this: &__This| &this.$field, 0))
    };
    (@attr $on:ident $at:tt $field:tt set = $setter:expr) => {
        $on.set(|owner, value| {
            __muster::call_setter::<__This, _, _, _, _>(owner, &mut ::core::option::Option::Some(value), $setter)
        })
    };
    (@attr $on:ident $at:tt $field:tt $($attr:tt)*) => { $crate::__attribute!(($on) $($attr)*) };

    ($docs:tt $at:tt $field:tt, skip $(= $value:expr)? $(,)?) => {
        __muster::FieldDecl { name: "", ty: ::core::option::Option::None, offset: ::core::option::Option::None, holds_handle: false, attrs: &[] }
    };
    ([$(#[$($doc:tt)*])*] $at:tt $field:tt $(, $label:literal)? $(, $key:ident $(($($args:tt)*))? $(= $value:expr)?)* $(,)?) => {{
        let (ty, on, _) = $crate::__field!(@deduce $at $field $field);
        __muster::FieldDecl {
            name: ::core::stringify!($field),
            ty: ::core::option::Option::Some(ty),
            offset: $crate::__field!(@offset $at $field),
            holds_handle: on.holds_handle(),
            attrs: &[
                $($crate::__doc!(on $($doc)*),)* $(on.display_name($label),)?
                $($crate::__field!(@attr on $at $field $key $(($($args)*))? $(= $value)?),)*
            ],
        }
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __variant {
    (
        [$(#[$($doc:tt)*])*] $name:ident $(, $label:literal)? $(, $key:ident $(= $value:expr)?)*
        $(, { $($(#[$($meta:tt)*])* $(muster::)? $(prelude::)? reflect_field! $field:tt;)* })? $(,)?
    ) => {{
        let on = __muster::Attributes::<__muster::OnVariant>::NEW;
        __muster::VariantDecl {
            name: ::core::stringify!($name),
            attrs: &[$($crate::__doc!(on $($doc)*),)* $(on.display_name($label),)? $($crate::__attribute!((on) $key $(= $value)?),)*],
            record: $crate::__record!(value [$name] [$($({ [$(#[$($meta)*])*] $field })*)?]),
        }
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __property {
    (
        [$(#[$($doc:tt)*])*] $name:ident $(, $label:literal)?, get = $getter:expr
        $(, $key:ident $(($($args:tt)*))? $(= $value:expr)?)* $(,)?
    ) => {{
        let (ty, on) = __muster::deduce_property::<__This, _, _>($getter);
        __muster::PropertyDecl {
            name: ::core::stringify!($name),
            ty,
            get: |owner| __muster::call_getter::<__This, _, _>(owner, $getter),
            holds_handle: on.holds_handle(),
            attrs: &[
                $($crate::__doc!(on $($doc)*),)* $(on.display_name($label),)?
                $($crate::__field!(@attr on [] [$name] $key $(($($args)*))? $(= $value)?),)*
            ],
        }
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __method {
    ($docs:tt fn $name:ident(&mut self $(, $($params:tt)*)?) $($rest:tt)*) => {
        $crate::__method!(@returns $docs Mut [exclusive] $name ($($($params)*)?) $($rest)*)
    };
    ($docs:tt fn $name:ident(&self $(, $($params:tt)*)?) $($rest:tt)*) => {
        $crate::__method!(@returns $docs Ref [shared] $name ($($($params)*)?) $($rest)*)
    };
    ($docs:tt fn $name:ident $params:tt $($rest:tt)*) => { $crate::__method!(@returns $docs None [] $name $params $($rest)*) };

    (@returns $docs:tt $receiver:ident $borrow:tt $name:ident $params:tt $(, $($rest:tt)*)?) => {
        $crate::__method!(@returns $docs $receiver $borrow $name $params -> () $(, $($rest)*)?)
    };
    (
        @returns [$(#[$($doc:tt)*])*] $receiver:ident [$($borrow:ident)?] $name:ident ($($param:ident: $ty:ty),* $(,)?) -> $returns:ty
        $(, $label:literal)? $(, $key:ident $(= $value:expr)?)* $(,)?
    ) => {{
        let on = __muster::Attributes::<__muster::OnMethod>::NEW;
        __muster::MethodDecl {
            name: ::core::stringify!($name),
            receiver: $crate::Receiver::$receiver,
            params: &[$((::core::stringify!($param), <$ty as __muster::Param<_>>::TYPE)),*],
            returns: <$returns as __muster::Output<_>>::TYPE,
            call: |this, args| {
                let [$($param),*] = args else { return ::core::option::Option::None };
                let result: $returns = __This::$name(
                    $(this.$borrow::<__This>()?,)?
                    $(<$ty as __muster::Param<_>>::pass($param)?),*
                );
                ::core::option::Option::Some(__muster::Output::finish(result))
            },
            attrs: &[$($crate::__doc!(on $($doc)*),)* $(on.display_name($label),)? $($crate::__attribute!((on) $key $(= $value)?),)*],
        }
    }};
}

/// `Reflect::is_unchanged` for a `value` type. Being `inline`, it is compiled only where it is used.
#[doc(hidden)]
#[macro_export]
macro_rules! __unchanged {
    (@method { [$({ [$($meta:tt)*] $field:tt })*] [$({ [$($variant_meta:tt)*] $variant:tt })*] }) => {
        #[inline]
        fn is_unchanged(old: &Self, now: &Self) -> bool {
            $($($meta)* { $crate::__unchanged!(@field old now [] $field); })*
            $($($variant_meta)* { $crate::__unchanged!(@variant old now $variant); })*
            __muster::is_same_variant(old, now)
        }
    };
    (@variant $old:ident $now:ident (
        $name:ident $(, $label:literal)? $(, $key:ident $(= $value:expr)?)*
        , { $($(#[$meta:meta])* $(muster::)? $(prelude::)? reflect_field! $field:tt;)* } $(,)?
    )) => {
        $($(#[$meta])* { $crate::__unchanged!(@field $old $now [$name] $field); })*
    };
    (@field $old:ident $now:ident $at:tt ($field:tt, skip $($rest:tt)*)) => {};
    (@field $old:ident $now:ident $at:tt ($field:tt $($rest:tt)*)) => {
        if let ($crate::__field!(@pattern $at $field old), $crate::__field!(@pattern $at $field now)) = ($old, $now) {
            if !$crate::__field!(@deduce $at $field $field).2(old, now) {
                return false;
            }
        }
    };
    // A variant with no fields; or a mistake, which the line's own macro reports.
    ($($other:tt)*) => {};
}
