//! The lines inside a `reflect_type!` block. The block matches them as tokens, so these
//! definitions hold their documentation, and answer a line that stands outside a block.

/// Declares a field, inside [`reflect_type!`](crate::reflect_type) or
/// [`reflect_variant!`](crate::reflect_variant): `reflect_field!(name, "Display Name", attributes…);`
///
/// The type is deduced. The display name is optional. The fields of a tuple struct are `0`, `1`…
///
/// | attribute | meaning |
/// |---|---|
/// | `range = 0.0..=1.0`, `min = 0`, `max = 9` | limits, for every number in the field |
/// | `read_only` | editors and by-name writes may not change it; files may |
/// | `archetype_only` | may be edited in an archetype, but not on an instance |
/// | `replicated` | is for a server to send to its clients |
/// | `serialized = false` | scenes leave it out |
/// | `asset_path` | its text is a path under the assets folder |
/// | `archetype`, `refers_to(Recipe)` | each text in it names an archetype, or a record of that kind |
/// | `shown_as(Position)` | what it means to the editor's view; see [`ShownAs`](crate::ShownAs) |
/// | `tooltip = "…"`, `category = "…"` | editor text |
/// | `visible_when(shape == Shape::Box)`, `visible_when(shape in [A, B])` | shown only then |
/// | `alias = "old_name"` | an earlier name, still read; may be repeated |
/// | `default = 1.0` | its value when left out of a variant, or of a struct with no `Default` |
/// | `data = expr` | your own typed data, for `FieldInfo::data`; may be repeated |
/// | `base` | embeds a base type, whose fields and methods are inherited |
/// | `skip`, `skip = expr` | alone: not reflected. A new `value` gets `expr`, or the `Default` |
#[macro_export]
macro_rules! reflect_field {
    ($($line:tt)*) => {
        ::core::compile_error!("`reflect_field!` belongs inside a `reflect_type!` block");
    };
}

/// Declares a variant, inside [`reflect_type!`](crate::reflect_type):
/// `reflect_variant!(Name, "Display Name", attributes…, { fields… });`
///
/// All but the name is optional. The attributes are `alias`, `tooltip`, `category`, `data`, and
/// `removed = "field"`.
#[macro_export]
macro_rules! reflect_variant {
    ($($line:tt)*) => {
        ::core::compile_error!("`reflect_variant!` belongs inside a `reflect_type!` block");
    };
}

/// Declares a property, inside [`reflect_type!`](crate::reflect_type):
/// `reflect_property!(name, "Display Name", get = Type::getter, set = Type::setter, attributes…);`
///
/// `get` comes first. The setter returns `()` or a `Result`, and must change nothing when it
/// fails. Without one, the property is read-only and not saved. The other attributes are those of
/// [`reflect_field!`](crate::reflect_field), less `base`, `skip` and `default`.
#[macro_export]
macro_rules! reflect_property {
    ($($line:tt)*) => {
        ::core::compile_error!("`reflect_property!` belongs inside a `reflect_type!` block");
    };
}

/// Declares a method by its signature, inside [`reflect_type!`](crate::reflect_type):
/// `reflect_method!(fn heal(&mut self, amount: f32) -> f32, "Heal", category = "Combat");`
///
/// The compiler checks it against the real method. The receiver is `&self`, `&mut self` or none.
/// Parameters and the result are reflected types, `&` to them, `&[T]`, `&str` or `&Path`; the
/// result may be a `Result` whose error is `Display`. The attributes are `category`, `tooltip`,
/// `alias` and `data`.
#[macro_export]
macro_rules! reflect_method {
    ($($line:tt)*) => {
        ::core::compile_error!("`reflect_method!` belongs inside a `reflect_type!` block");
    };
}

/// Declares how a component's stored data goes from one version to the next, inside
/// [`reflect_type!`](crate::reflect_type):
/// `reflect_migration!(from = 1, rename("range_cm", "range"), scale("range", 0.01));`
///
/// The steps are the constructors of [`MigrationStep`](crate::MigrationStep); `run(function)` takes
/// just the function.
#[macro_export]
macro_rules! reflect_migration {
    ($($line:tt)*) => {
        ::core::compile_error!("`reflect_migration!` belongs inside a `reflect_type!` block");
    };
}
