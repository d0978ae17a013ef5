//! `reflect_type!`, and the stages that sort its lines.

/// Reflects a struct or an enum: `reflect_type!(Name, attributes…, { lines… });`
///
/// The name is an identifier or a path. `Name as other_crate::Type` or `Name as Timer<f32>`
/// reflects a foreign type or a generic instance under a name of your choice.
///
/// The lines are [`reflect_field!`](crate::reflect_field), [`reflect_variant!`](crate::reflect_variant),
/// [`reflect_property!`](crate::reflect_property), [`reflect_method!`](crate::reflect_method) and
/// [`reflect_migration!`](crate::reflect_migration), in any order, each with an optional `#[cfg]`.
/// Every field and variant needs a line, unless the block ends in `..`, which is for
/// `#[non_exhaustive]` types and private fields.
///
/// A component is `Default + Clone + Send + Sync`, and has a line in
/// [`register_components!`](crate::register_components).
///
/// | attribute | meaning |
/// |---|---|
/// | `value` | lives inside components: needs no line in the list, and no `Default` |
/// | `version = 2` | the version of a component's stored data; 1 unless given |
/// | `category = "…"`, `display_name = "…"`, `tooltip = "…"` | editor text |
/// | `alias = "OldName"` | an earlier name, still read; may be repeated |
/// | `removed = "old_field"` | a field that is gone on purpose; may be repeated |
/// | `default = expr` | the default of a `value` type that has no `Default` |
/// | `implements(A, B)` | traits declared with [`reflect_trait!`](crate::reflect_trait) |
/// | `data = expr` | your own typed data, for `TypeInfo::data`; may be repeated |
/// | `on_acquire`, `on_release`, `on_clone`, `on_enable`, `on_disable` `= f` | a `fn(&mut Self)` |
/// | `on_remove = f` | a `fn(&mut Self) -> Result<(), impl Display>`; an `Err` vetoes the removal |
///
/// ```
/// # use muster::{prelude::*, TypeInfo};
/// #[derive(Clone, Default)]
/// struct Lamp {
///     watts: f32,
///     gpu_handle: u64,
/// }
///
/// reflect_type!(Lamp, category = "Lights", {
///     reflect_field!(watts, "Power", range = 0.0..=500.0);
///     reflect_field!(gpu_handle, skip);
/// });
/// register_components! { struct Components { lights: [Lamp] } }
///
/// assert_eq!(TypeInfo::of::<Lamp, _>().fields().len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[macro_export]
macro_rules! reflect_type {
    (
        $($segment:ident)::+ $(as $ty:ty)?
        $(, $key:ident $(($($args:tt)*))? $(= $value:expr)?)*
        $(, {
            $($(#[$meta:meta])* $($line:ident)::+ ! $input:tt;)*
            $(.. $($never:lifetime)?)?
        })? $(,)?
    ) => {
        $crate::__reflect_type! {
            @kind [$($key)*] {
                [$($segment)+] [$($ty)?] [$({ $key $(($($args)*))? $(= $value)? })*]
                [$($(open $($never)?)?)?]
                $($([$(#[$meta])*] $($line)::+ $input;)*)?
            }
        }
    };
    ($($segment:ident)::+ $(::)? < $($rest:tt)*) => {
        ::core::compile_error!(
            "a block is for one instance of a generic type, under a name of its own: `reflect_type!(Fuse as Timer<f32>, …)`"
        );
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __reflect_type {
    (@kind [value $($keys:ident)*] { $($rest:tt)* }) => { $crate::__reflect_type! { @sort value $($rest)* } };
    (@kind [$key:ident $($keys:ident)*] $rest:tt) => { $crate::__reflect_type! { @kind [$($keys)*] $rest } };
    (@kind [] { $($rest:tt)* }) => { $crate::__reflect_type! { @sort component $($rest)* } };

    (
        @sort $kind:ident $path:tt $ty:tt $attrs:tt $open:tt
        $($meta:tt $(muster::)? $(prelude::)?
            $(reflect_field $field:tt)? $(reflect_variant $variant:tt)? $(reflect_property $property:tt)?
            $(reflect_method $method:tt)? $(reflect_migration $migration:tt)?;
        )*
    ) => {
        $crate::__reflect_type! {
            @emit $kind $path $ty $attrs $open
            [$($({ $meta $field })?)*] [$($({ $meta $variant })?)*] [$($({ $meta $property })?)*]
            [$($({ $meta $method })?)*] [$($({ $meta $migration })?)*]
        }
    };

    (
        @emit $kind:ident [$($segment:ident)+] [$($ty:ty)?] [$({ $($attr:tt)* })*] $open:tt $fields:tt $variants:tt
        [$({ [$($property_meta:tt)*] ($($property:tt)*) })*]
        [$({ [$($method_meta:tt)*] ($($method:tt)*) })*]
        [$({ [$($migration_meta:tt)*] (from = $from:expr $(, $step:ident $step_args:tt)* $(,)?) })*]
    ) => {
        #[allow(unused_doc_comments, unused_variables, unused_assignments, unused_mut, unreachable_patterns)]
        #[allow(irrefutable_let_patterns, deprecated, clippy::init_numbered_fields, clippy::question_mark, clippy::collapsible_if)]
        const _: () = {
            #[allow(unused_imports)]
            use $crate::__private::{self as __muster, NoDefault as _};
            $crate::__reflect_type! { @this $kind [$($segment)+] [$($ty)?] { $fields $variants } }

            static __INFO: __muster::OnceCell<$crate::TypeInfo> = __muster::OnceCell::new();
            static __DECL: __muster::TypeDecl = __muster::TypeDecl {
                path: &[$(::core::stringify!($segment)),+],
                module: ::core::module_path!(),
                component: $crate::__reflect_type!(@is_component $kind),
                basics: __muster::Basics::of::<__This>(),
                default: __muster::IfDefault::<__This>::MAKE,
                attrs: &[$($crate::__type_attribute!($($attr)*)),*],
                body: $crate::__reflect_type!(@body $kind $open $fields $variants),
                properties: &[$($($property_meta)* $crate::__property!($($property)*)),*],
                methods: &[$($($method_meta)* $crate::__method!($($method)*)),*],
                migrations: &[$($($migration_meta)* __muster::MigrationDecl {
                    from: $from,
                    steps: || ::std::vec![$($crate::__reflect_type!(@step $step $step_args)),*],
                }),*],
            };
        };
    };

    (@this $kind:ident [$($segment:ident)+] [] $lines:tt) => { $crate::__reflect_type! { @impl $kind (), $($segment)::+, $lines } };
    (@this $kind:ident $path:tt [$ty:ty] $lines:tt) => {
        // A local type in the impl satisfies the orphan rule.
        pub struct __Marker;
        $crate::__reflect_type! { @impl $kind __Marker, $ty, $lines }
    };
    (@impl value $marker:ty, $ty:ty $(, $lines:tt)?) => {
        type __This = $ty;
        impl $crate::Reflect<$marker> for $ty {
            type Scalar = __muster::NotANumber;
            #[inline]
            fn type_info() -> &'static $crate::TypeInfo {
                __muster::described(&__INFO, &__DECL)
            }
            $($crate::__unchanged! { @method $lines })?
        }
    };
    // A component is compared field by field, by its scanners.
    (@impl component $marker:ty, $ty:ty, $lines:tt) => {
        $crate::__reflect_type! { @impl value $marker, $ty }
        impl __muster::Component<$marker> for $ty {}
        // In two lists, the list cannot be inferred. It then falls back to the type of a diverging
        // expression, and so the error is ours.
        #[allow(unreachable_code, clippy::empty_loop)]
        const _: () = {
            let _ = || __muster::require_component::<$ty, _>(loop {});
        };
    };

    (@is_component component) => { true };
    (@is_component value) => { false };

    (@step run ($function:expr)) => { $crate::MigrationStep::run(::core::stringify!($function), $function) };
    (@step $step:ident $args:tt) => { $crate::MigrationStep::$step $args };

    (@body $kind:ident [open] $fields:tt []) => {
        __muster::Body::Struct($crate::__record!(open [] $fields))
    };
    (@body $kind:ident [] $fields:tt []) => {
        __muster::Body::Struct($crate::__record!($kind [] $fields))
    };
    (@body $kind:ident [$($open:ident)?] [] [$({ [$($meta:tt)*] ($name:ident $($rest:tt)*) })+]) => {
        __muster::Body::Enum(&[$($($meta)* $crate::__variant!($name $($rest)*)),+], {
            fn index_of(any: &dyn ::core::any::Any) -> ::core::option::Option<usize> {
                let (this, mut index) = (any.downcast_ref::<__This>()?, 0);
                // rustc names any variant that has no line.
                match this {
                    $($($meta)* __This::$name { .. } => {})+
                    $($open => {})?
                }
                $($($meta)* {
                    if let __This::$name { .. } = this {
                        return ::core::option::Option::Some(index);
                    }
                    index += 1;
                })+
                ::core::option::Option::None
            }
            index_of
        })
    };
    (@body $($mixed:tt)*) => {
        ::core::compile_error!("a block has fields or variants, not both; a variant's fields go inside its `reflect_variant!`")
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __type_attribute {
    (@on $key:ident $($value:tt)*) => { __muster::Attributes::<__muster::OnType>::NEW.$key($($value)*) };
    (@hook $key:ident $run:ident $hook:expr) => {
        $crate::__type_attribute!(@on $key |value| __muster::$run::<__This>(value, $hook))
    };
    (value) => { __muster::Attr::Omitted };
    (default = $value:expr) => { $crate::__type_attribute!(@on default || ::std::boxed::Box::<__This>::new($value)) };
    (implements($($name:ident),+ $(,)?)) => {
        $crate::__type_attribute!(@on implements || ::std::vec![$((
            ::core::stringify!($name),
            ::std::boxed::Box::new(__muster::paste!([<Reflect $name>]::of::<__This>())) as __muster::AnyBox,
        )),+])
    };
    (on_acquire = $hook:expr) => { $crate::__type_attribute!(@hook on_acquire run_hook $hook) };
    (on_release = $hook:expr) => { $crate::__type_attribute!(@hook on_release run_hook $hook) };
    (on_clone = $hook:expr) => { $crate::__type_attribute!(@hook on_clone run_hook $hook) };
    (on_enable = $hook:expr) => { $crate::__type_attribute!(@hook on_enable run_hook $hook) };
    (on_disable = $hook:expr) => { $crate::__type_attribute!(@hook on_disable run_hook $hook) };
    (on_remove = $hook:expr) => {
        $crate::__type_attribute!(@on on_remove |value| __muster::run_veto::<__This, _>(value, $hook))
    };
    ($($attr:tt)*) => { $crate::__attribute!((__muster::Attributes::<__muster::OnType>::NEW) $($attr)*) };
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
