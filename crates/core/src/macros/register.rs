//! `register_components!`.

/// Lists the components, which makes them spawnable by name on any adapter. Resources and records have a line too.
///
/// ```
/// # use muster_core::*;
/// # #[derive(Clone, Default)] struct Health; reflect_type!(Health);
/// # #[derive(Clone, Default)] struct Brain; reflect_type!(Brain);
/// # #[derive(Clone, Default)] struct Body; reflect_type!(Body);
/// # register_components! { pub struct Core { physics: [Body] } }
/// register_components! {
///     pub struct Components: Core {     // includes other lists, separated by commas
///         gameplay: {                   // groups nest
///             combat: [Health],
///             ai: [Brain],
///         },
///     }
///     removed = ["Stamina"];            // components that are gone on purpose
///     modules = [gameplay, ai::brains]; // the audit expects a block for each type in these
///     left_out = [PathCache];           // types that have no block on purpose
///     unreflected = deny;               // a type with neither fails the build; without this it warns
/// }
///
/// let names: Vec<_> = Components::registry().components().iter().map(|c| c.name()).collect();
/// assert_eq!(names, ["Body", "Health", "Brain"]);
/// ```
///
/// A line names the Rust type: for `reflect_type!(Fuse as Timer<f32>, …)` it is `Timer<f32>`. Lines
/// and groups may have a `#[cfg]`. The struct implements [`ComponentList`](crate::ComponentList),
/// and has `registry()` and `factory::<Adapter>()` of its own.
#[macro_export]
macro_rules! register_components {
    (
        $(#[$meta:meta])*
        $vis:vis struct $list:ident $(: $($included:path),+)? {
            $($(#[cfg($cfg:meta)])* $group:ident: $content:tt),* $(,)?
        }
        $(
            $(removed = [$($removed:literal),* $(,)?])?
            // These are for the audit, which reads the text.
            $(modules = [$($module:path),* $(,)?])? $(left_out = [$($left_out:ty),* $(,)?])? $(unreflected = $level:ident)?;
        )*
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy)]
        $vis struct $list;

        #[allow(dead_code)]
        impl $list {
            /// The registry of this list. It is built on the first call.
            #[track_caller]
            $vis fn registry() -> &'static $crate::TypeRegistry {
                <Self as $crate::ComponentList>::registry()
            }

            /// A factory for this list on the adapter `A`. Keep it: it is cheap to clone, but not to make.
            #[track_caller]
            $vis fn factory<A: $crate::Adapter>() -> $crate::ComponentFactory<A>
            where
                Self: $crate::ListFor<A>,
            {
                $crate::ComponentFactory::new::<Self>()
            }
        }

        const _: () = {
            use $crate::__private as __muster;

            impl $crate::ComponentList for $list {
                fn try_registry() -> ::core::result::Result<&'static $crate::TypeRegistry, $crate::Error> {
                    static REGISTRY: __muster::RegistryCell = __muster::RegistryCell::new();
                    let name = ::core::concat!(::core::env!("CARGO_PKG_NAME"), "/", ::core::stringify!($list));
                    __muster::registry_of::<Self>(&REGISTRY, name)
                }
            }

            impl<__A: __muster::Target> $crate::ListFor<__A> for $list
            where
                $($($included: $crate::ListFor<__A>,)+)?
                Self: __muster::Group<__A, { $crate::__group!(@key [] []) }>,
            {
                fn collect(out: &mut __muster::Collector<__A>) {
                    if out.enter(::core::any::TypeId::of::<Self>(), &[$($($($removed,)*)?)*]) {
                        $($(<$included as $crate::ListFor<__A>>::collect(out);)+)?
                        <Self as __muster::Group<__A, { $crate::__group!(@key [] []) }>>::collect(out);
                    }
                }
            }

            $crate::__group! { $list [] [] { $($(#[cfg($cfg)])* $group: $content),* } }
        };
    };
}

/// `$list [$($group names)*] [$($cfg)*] $content`: one impl of `Group`, and those of its subgroups.
#[doc(hidden)]
#[macro_export]
macro_rules! __group {
    (@key $($parts:tt)*) => { __muster::key(::core::stringify!($($parts)*)) };

    ($list:ident $id:tt $names:tt { $($(#[cfg($cfg:meta)])* $group:ident: $content:tt),* $(,)? }) => {
        impl<__A: __muster::Target> __muster::Group<__A, { $crate::__group!(@key $id $names) }> for $list
        where
            $(Self: __muster::Group<__A, { $crate::__group!(@child_key $id $names $group [$($cfg),*]) }>,)*
        {
            fn collect(_out: &mut __muster::Collector<__A>) {
                $(<Self as __muster::Group<__A, { $crate::__group!(@child_key $id $names $group [$($cfg),*]) }>>::collect(_out);)*
            }
        }
        $($crate::__group! { @child $list $id $names $group [$($cfg),*] $content })*
    };
    (@child_key [$($id:tt)*] [$($name:ident)*] $group:ident $cfgs:tt) => {
        $crate::__group!(@key [$($id)* $cfgs] [$($name)* $group])
    };
    (@child $list:ident [$($id:tt)*] [$($name:ident)*] $group:ident [$($cfg:meta),*] $content:tt) => {
        #[cfg(all($($cfg),*))]
        $crate::__group! { $list [$($id)* [$($cfg),*]] [$($name)* $group] $content }
        #[cfg(not(all($($cfg),*)))]
        $crate::__group! { $list [$($id)* [$($cfg),*]] [$($name)* $group] {} }
    };

    ($list:ident $id:tt $names:tt [$($(#[cfg($cfg:meta)])* $ty:ty),* $(,)?]) => {
        impl<__A: __muster::Target> __muster::Group<__A, { $crate::__group!(@key $id $names) }> for $list
        where
            $($crate::__group!(@line $list [$($cfg),*] $ty): __muster::Stored<__A>,)*
        {
            fn collect(_out: &mut __muster::Collector<__A>) {
                $(
                    $(#[cfg($cfg)])*
                    _out.add(
                        const { __muster::component_info::<$ty, _>() }(),
                        $crate::__group!(@names $names),
                        <$crate::__group!(@line $list [$($cfg),*] $ty) as __muster::Stored<__A>>::storage(),
                    );
                )*
            }
        }
        $($crate::__group! { @register $list [$($cfg),*] $ty })*
    };
    (@names [$($name:ident)*]) => { &[$(::core::stringify!($name)),*] };

    (@line $list:ident [] $ty:ty) => { __muster::Line<$ty, { <$ty as __muster::Component<_>>::IS_RECORD }> };
    (@line $list:ident $cfgs:tt $ty:ty) => { <$list as __muster::Gate<{ $crate::__group!(@key $cfgs $ty) }>>::Line };

    (@register $list:ident [] $ty:ty) => { impl __muster::Registered<$list> for $ty {} };
    (@register $list:ident [$($cfg:meta),+] $ty:ty) => {
        #[cfg(all($($cfg),+))]
        impl __muster::Registered<$list> for $ty {}
        impl __muster::Gate<{ $crate::__group!(@key [$($cfg),+] $ty) }> for $list {
            #[cfg(all($($cfg),+))]
            type Line = $crate::__group!(@line $list [] $ty);
            #[cfg(not(all($($cfg),+)))]
            type Line = __muster::Absent;
        }
    };
}
