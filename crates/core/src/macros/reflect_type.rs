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
/// A doc comment on a line is its tooltip. A component is `Clone + Send + Sync`, and has a line in
/// [`register_components!`](crate::register_components).
///
/// | attribute | meaning |
/// |---|---|
/// | `value` | lives inside components: needs no line in the list, and no `Default` |
/// | `resource` | state that a world has once, such as a clock |
/// | `record` | designers' data that is on no entity, such as a recipe |
/// | `no_default` | a component with no `Default`: each field that has no `default` is required |
/// | `derive(Clone)` | implements `Clone`, for a type of this crate that lacks it |
/// | `requires(A, B)` | components that an entity gets with this one, and then cannot lose |
/// | `ignoring(A, B)` | unregistered components that the engine derives from this one; beside it, saves and clones leave them out |
/// | `replicated` | a component that is an enum: a server sends it whole |
/// | `rule(current <= max)` | a comparison of fields and constants that each value must meet; may be repeated |
/// | `validate = f` | a `fn(&Self) -> Result<(), impl Display>` that each value must pass |
/// | `stored_as(Type, to = f, from = g)` | a `value` with no lines, stored as `Type`: `fn(&Self) -> Type` and `fn(Type) -> Result<Self, impl Display>` |
/// | `serde`, `flags`, `mint` | the same, by its `Serialize` and `Deserialize`, its `bitflags` names, or its `mint` vector |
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
            $($(#[$($meta:tt)*])* $($line:ident)::+ ! $input:tt;)*
            $(.. $($never:lifetime)?)?
        })? $(,)?
    ) => {
        $crate::__reflect_type! {
            @kind [component default] [$({ $key $(($($args)*))? })*] {
                [$($segment)+] [$($ty)?] [$({ $key $(($($args)*))? $(= $value)? })*]
                [$($(open $($never)?)?)?]
                $($([$(#[$($meta)*])*] $($line)::+ $input;)*)?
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
    // The kind is `component`, `record` or `value`, and then how one is made: `default`, `no_default`, or the
    // attribute that converts it, in braces.
    (@kind [$kind:ident $made:tt] [{ value } $($keys:tt)*] $rest:tt) => { $crate::__reflect_type! { @kind [value $made] [$($keys)*] $rest } };
    (@kind [component $made:tt] [{ record } $($keys:tt)*] $rest:tt) => { $crate::__reflect_type! { @kind [record $made] [$($keys)*] $rest } };
    (@kind [$kind:ident default] [{ no_default } $($keys:tt)*] $rest:tt) => { $crate::__reflect_type! { @kind [$kind no_default] [$($keys)*] $rest } };
    (@kind [$kind:ident $made:ident] [{ stored_as $args:tt } $($keys:tt)*] $rest:tt) => { $crate::__reflect_type! { @kind [$kind { stored_as $args }] [$($keys)*] $rest } };
    (@kind [$kind:ident $made:ident] [{ serde } $($keys:tt)*] $rest:tt) => { $crate::__reflect_type! { @kind [$kind { serde }] [$($keys)*] $rest } };
    (@kind [$kind:ident $made:ident] [{ flags } $($keys:tt)*] $rest:tt) => { $crate::__reflect_type! { @kind [$kind { flags }] [$($keys)*] $rest } };
    (@kind [$kind:ident $made:ident] [{ mint } $($keys:tt)*] $rest:tt) => { $crate::__reflect_type! { @kind [$kind { mint }] [$($keys)*] $rest } };
    (@kind $kind:tt [$key:tt $($keys:tt)*] $rest:tt) => { $crate::__reflect_type! { @kind $kind [$($keys)*] $rest } };
    (@kind [record { $($how:tt)* }] [] $rest:tt) => { $crate::__reflect_type! { @kind [component { $($how)* }] [] $rest } };
    (@kind [component { $($how:tt)* }] [] $rest:tt) => {
        ::core::compile_error!("only a type that lives inside components is stored as another; add `value` after its name");
    };
    (@kind $kind:tt [] { $($rest:tt)* }) => { $crate::__reflect_type! { @sort $kind $($rest)* } };

    (
        @sort $kind:tt $path:tt $ty:tt $attrs:tt $open:tt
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
        @emit $kind:tt [$($segment:ident)+] [$($ty:ty)?] [$({ $($attr:tt)* })*] $open:tt $fields:tt $variants:tt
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
            $($crate::__derive! { $kind $fields $variants $($attr)* })*

            static __INFO: __muster::OnceCell<$crate::TypeInfo> = __muster::OnceCell::new();
            static __DECL: __muster::TypeDecl = __muster::TypeDecl {
                path: &[$(::core::stringify!($segment)),+],
                module: ::core::module_path!(),
                component: $crate::__reflect_type!(@is_component $kind),
                basics: __muster::Basics::of::<__This>(),
                default: $crate::__reflect_type!(@default $kind),
                write_default: $crate::__reflect_type!(@write_default $kind),
                attrs: &[$($crate::__type_attribute!($fields $($attr)*)),*],
                body: $crate::__reflect_type!(@body $kind $open $fields $variants),
                properties: &[$($($property_meta)* $crate::__property!([$($property_meta)*] $($property)*)),*],
                methods: &[$($($method_meta)* $crate::__method!([$($method_meta)*] $($method)*)),*],
                migrations: &[$($($migration_meta)* __muster::MigrationDecl {
                    from: $from,
                    steps: || ::std::vec![$($crate::__reflect_type!(@step $step $step_args)),*],
                }),*],
            };
        };
    };

    (@this $kind:tt [$($segment:ident)+] [] $lines:tt) => { $crate::__reflect_type! { @impl $kind (), $($segment)::+, $lines } };
    (@this $kind:tt $path:tt [$ty:ty] $lines:tt) => {
        // A local type in the impl satisfies the orphan rule.
        pub struct __Marker;
        $crate::__reflect_type! { @impl $kind __Marker, $ty, $lines }
    };
    (@impl [value { $($how:tt)* }] $marker:ty, $ty:ty, $lines:tt) => {
        $crate::__reflect_type! { @reflect $marker, $ty, $crate::__conversion!(@scalar $($how)*) }
    };
    (@impl [value $made:ident] $marker:ty, $ty:ty, $lines:tt) => {
        $crate::__reflect_type! { @reflect $marker, $ty, __muster::NotANumber, $lines }
    };
    // A component is compared field by field, by its scanners.
    (@impl [$kind:ident $made:ident] $marker:ty, $ty:ty, $lines:tt) => {
        $crate::__reflect_type! { @reflect $marker, $ty, __muster::NotANumber }
        impl __muster::Component<$marker> for $ty { $crate::__reflect_type! { @is_record $kind } }
        // In two lists, the list cannot be inferred. It then falls back to the type of a diverging
        // expression, and so the error is ours.
        #[allow(unreachable_code, clippy::empty_loop)]
        const _: () = {
            let _ = || __muster::require_component::<$ty, _>(loop {});
            $crate::__reflect_type!(@require $made $ty);
        };
    };
    (@reflect $marker:ty, $ty:ty, $scalar:ty $(, $lines:tt)?) => {
        type __This = $ty;
        impl $crate::Reflect<$marker> for $ty {
            type Scalar = $scalar;
            #[inline]
            fn type_info() -> &'static $crate::TypeInfo {
                __muster::described(&__INFO, &__DECL)
            }
            $($crate::__unchanged! { @method $lines })?
        }
    };
    (@require default $ty:ty) => { let _ = __muster::require_default::<$ty>; };
    (@require no_default $ty:ty) => {};

    (@is_component [component $made:tt]) => { true };
    (@is_component [$other:ident $made:tt]) => { false };
    (@is_record record) => { const IS_RECORD: bool = true; };
    (@is_record component) => {};
    (@default [$kind:ident no_default]) => { ::core::option::Option::None };
    (@default $kind:tt) => { __muster::IfDefault::<__This>::MAKE };
    (@write_default [component default]) => { __muster::IfDefault::<__This>::WRITE };
    (@write_default $kind:tt) => { ::core::option::Option::None };

    (@step run ($function:expr)) => { $crate::MigrationStep::run(::core::stringify!($function), $function) };
    (@step $step:ident $args:tt) => { $crate::MigrationStep::$step $args };

    (@body [value { $($how:tt)* }] [] [] []) => { __muster::Body::Stored($crate::__conversion!(@proxy $($how)*)) };
    (@body [value { $($how:tt)* }] $($lines:tt)*) => {
        ::core::compile_error!("a type that is stored as another has no lines; those go into the block of that other")
    };
    (@body $kind:tt [open] $fields:tt []) => {
        __muster::Body::Struct($crate::__record!(open [] $fields))
    };
    (@body [$kind:ident default] [] $fields:tt []) => {
        __muster::Body::Struct($crate::__record!($kind [] $fields))
    };
    (@body [$kind:ident no_default] [] $fields:tt []) => {
        __muster::Body::Struct($crate::__record!(no_default [] $fields))
    };
    (@body $kind:tt [$($open:ident)?] [] [$({ [$($meta:tt)*] ($name:ident $($rest:tt)*) })+]) => {
        __muster::Body::Enum(&[$($($meta)* $crate::__variant!([$($meta)*] $name $($rest)*)),+], {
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
