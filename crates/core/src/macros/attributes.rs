//! The expansion of the attributes of a type. The first token tree is the block's fields.

#[doc(hidden)]
#[macro_export]
macro_rules! __type_attribute {
    (@on $key:ident $($value:tt)*) => { __muster::Attributes::<__muster::OnType>::NEW.$key($($value)*) };
    (@hook $key:ident $run:ident $hook:expr) => {
        $crate::__type_attribute!(@on $key |value| __muster::$run::<__This>(value, $hook))
    };
    ($fields:tt value) => { __muster::Attr::Omitted };
    ($fields:tt default = $value:expr) => { $crate::__type_attribute!(@on default || ::std::boxed::Box::<__This>::new($value)) };
    ($fields:tt implements($($name:ident),+ $(,)?)) => {
        $crate::__type_attribute!(@on implements || ::std::vec![$((
            ::core::stringify!($name),
            ::std::boxed::Box::new(__muster::paste!([<Reflect $name>]::of::<__This>())) as __muster::AnyBox,
        )),+])
    };
    ($fields:tt on_acquire = $hook:expr) => { $crate::__type_attribute!(@hook on_acquire run_hook $hook) };
    ($fields:tt on_release = $hook:expr) => { $crate::__type_attribute!(@hook on_release run_hook $hook) };
    ($fields:tt on_clone = $hook:expr) => { $crate::__type_attribute!(@hook on_clone run_hook $hook) };
    ($fields:tt on_enable = $hook:expr) => { $crate::__type_attribute!(@hook on_enable run_hook $hook) };
    ($fields:tt on_disable = $hook:expr) => { $crate::__type_attribute!(@hook on_disable run_hook $hook) };
    ($fields:tt on_remove = $hook:expr) => {
        $crate::__type_attribute!(@on on_remove |value| __muster::run_veto::<__This, _>(value, $hook))
    };
    ($fields:tt no_default) => { __muster::Attr::Omitted };
    ($fields:tt stored_as $args:tt) => { __muster::Attr::Omitted };
    ($fields:tt serde) => { __muster::Attr::Omitted };
    ($fields:tt flags) => { __muster::Attr::Omitted };
    ($fields:tt mint) => { __muster::Attr::Omitted };
    ($fields:tt derive $args:tt) => { __muster::Attr::Omitted };
    ($fields:tt requires($($component:ty),+ $(,)?)) => {
        $crate::__type_attribute!(@on requires &[$(<$component as $crate::Reflect<_>>::type_info),+])
    };
    ($fields:tt ignoring($($component:ty),+ $(,)?)) => {
        $crate::__type_attribute!(@on ignoring const { &[$(::core::any::TypeId::of::<$component>()),+] })
    };
    ($fields:tt validate = $validate:expr) => {
        $crate::__type_attribute!(@on validate |value| __muster::run_validate::<__This, _>(value, $validate))
    };
    ([$({ [$($meta:tt)*] ($field:tt $($rest:tt)*) })*] rule($($rule:tt)+)) => {
        $crate::__type_attribute!(@on rule || {
            $($($meta)* $crate::__rule!(@name $field);)*
            $crate::__rule!([] $($rule)+)
        })
    };
    ($fields:tt $($attr:tt)*) => { $crate::__attribute!((__muster::Attributes::<__muster::OnType>::NEW) $($attr)*) };
}

/// An attribute that needs nothing but its own value.
#[doc(hidden)]
#[macro_export]
macro_rules! __attribute {
    (($on:expr) data = $value:expr) => { $on.data(|| ::std::boxed::Box::new($value)) };
    (($on:expr) $key:ident = $value:expr) => { $on.$key($value) };
    (($on:expr) $key:ident $args:tt) => { $on.$key $args };
    (($on:expr) $key:ident) => { $on.$key(true) };
}

/// A doc comment on a line is an attribute of it. Any other is not.
#[doc(hidden)]
#[macro_export]
macro_rules! __doc {
    ($on:ident doc = $line:expr) => {
        $on.doc($line)
    };
    ($($other:tt)*) => {
        __muster::Attr::Omitted
    };
}

/// Splits a rule at its operator. The tokens before that gather in the brackets.
#[doc(hidden)]
#[macro_export]
macro_rules! __rule {
    (@name $field:ident) => {
        #[allow(non_snake_case)]
        let $field = __muster::RuleField(::core::stringify!($field));
    };
    (@name $position:tt) => {};

    (@operand self . $first:tt $(. $part:tt)*) => { $crate::__rule!(@path $first $(. $part)*) };
    (@operand $first:ident $(. $part:tt)+) => { $crate::__rule!(@path $first $(. $part)+) };
    (@operand - $constant:expr) => { __muster::operand(-$constant) };
    (@operand $constant:literal) => { $crate::Operand::Constant($crate::Value::from($constant)) };
    (@operand $name_or_constant:expr) => { __muster::operand($name_or_constant) };
    (@path $($path:tt)+) => { __muster::operand(__muster::RuleField(::core::stringify!($($path)+))) };

    (@compare [$($left:tt)+] $comparison:ident $($right:tt)+) => {
        $crate::Rule::new($crate::__rule!(@operand $($left)+), $crate::Comparison::$comparison, $crate::__rule!(@operand $($right)+))
    };
    ($left:tt < $($right:tt)+) => { $crate::__rule!(@compare $left Less $($right)+) };
    ($left:tt <= $($right:tt)+) => { $crate::__rule!(@compare $left LessOrEqual $($right)+) };
    ($left:tt == $($right:tt)+) => { $crate::__rule!(@compare $left Equal $($right)+) };
    ($left:tt != $($right:tt)+) => { $crate::__rule!(@compare $left NotEqual $($right)+) };
    ($left:tt >= $($right:tt)+) => { $crate::__rule!(@compare $left GreaterOrEqual $($right)+) };
    ($left:tt > $($right:tt)+) => { $crate::__rule!(@compare $left Greater $($right)+) };
    ([$($left:tt)*] $next:tt $($rest:tt)*) => { $crate::__rule!([$($left)* $next] $($rest)*) };
    ($left:tt) => {
        ::core::compile_error!("a rule is one comparison, such as `rule(current <= max)`; for anything else, use `validate`")
    };
}

/// The attribute that says what a type is stored as.
#[doc(hidden)]
#[macro_export]
macro_rules! __conversion {
    (@proxy stored_as($stored:ty, to = $to:expr, from = $from:expr $(,)?)) => {
        |_| __muster::stored_as::<$stored, _, _>(
            0,
            |value, _| __muster::convert_to::<__This, $stored>(value, $to),
            |stored| __muster::convert_from::<__This, $stored, _>(stored, $from),
        )
    };
    (@proxy stored_as $other:tt) => {
        ::core::compile_error!("write `stored_as(Type, to = function, from = function)`")
    };
    (@proxy serde) => { __muster::by_serde::<__This> };
    (@proxy flags) => { __muster::by_flags::<__This> };
    (@proxy mint) => { __muster::by_mint::<__This> };

    // A field of a type that is stored as a number may have a range.
    (@scalar stored_as($first:tt, $($rest:tt)*)) => { $crate::__conversion!(@number $first) };
    (@scalar mint) => { <<__This as __muster::IntoMint>::MintType as __muster::AsField<(), __muster::Yielding>>::Scalar };
    (@scalar $($other:tt)*) => { __muster::NotANumber };
    (@number i8) => { i8 };
    (@number i16) => { i16 };
    (@number i32) => { i32 };
    (@number i64) => { i64 };
    (@number i128) => { i128 };
    (@number isize) => { isize };
    (@number u8) => { u8 };
    (@number u16) => { u16 };
    (@number u32) => { u32 };
    (@number u64) => { u64 };
    (@number u128) => { u128 };
    (@number usize) => { usize };
    (@number f32) => { f32 };
    (@number f64) => { f64 };
    (@number $other:tt) => { __muster::NotANumber };
}

/// `derive(Clone)`, for a type of this crate that lacks it. Any other attribute is nothing here.
#[doc(hidden)]
#[macro_export]
macro_rules! __derive {
    (@clone $this:ident $body:expr) => {
        #[allow(clippy::expl_impl_clone_on_copy, clippy::non_canonical_clone_impl)]
        impl ::core::clone::Clone for __This {
            fn clone(&self) -> Self {
                let $this = self;
                $body
            }
        }
    };
    (@variant $this:ident (
        $name:ident $(, $label:literal)? $(, $key:ident $(= $value:expr)?)*
        $(, { $($(#[$($meta:tt)*])* $(muster::)? $(prelude::)? reflect_field!($field:tt $($rest:tt)*);)* })? $(,)?
    )) => {
        if let __This::$name { .. } = $this {
            return __This::$name {
                $($($(#[$($meta)*])* $field: match $this {
                    __This::$name { $field: field, .. } => ::core::clone::Clone::clone(field),
                    _ => ::core::unreachable!(),
                },)*)?
            };
        }
    };

    ([value { $($how:tt)* }] $fields:tt $variants:tt derive(Clone)) => {
        $crate::__derive! { @clone this __muster::clone_converted(this, __muster::described(&__INFO, &__DECL)) }
    };
    ($kind:tt [$({ [$($meta:tt)*] ($field:tt $($rest:tt)*) })*] [] derive(Clone)) => {
        $crate::__derive! { @clone this __This { $($($meta)* $field: ::core::clone::Clone::clone(&this.$field),)* } }
    };
    ($kind:tt [] [$({ [$($meta:tt)*] $variant:tt })+] derive(Clone)) => {
        $crate::__derive! { @clone this {
            $($($meta)* { $crate::__derive!(@variant this $variant); })+
            ::core::unreachable!("a block with `derive(Clone)` has a line for each variant")
        } }
    };
    ($kind:tt $fields:tt $variants:tt derive $($other:tt)*) => {
        ::core::compile_error!("a block can derive only `Clone`");
    };
    ($($other:tt)*) => {};
}
