use bevy_ecs::name::Name;
use muster::prelude::*;

reflect_type!(Name as Name, {
    reflect_property!(text, get = |name: &Name| name.as_str().to_owned(), set = |name: &mut Name, text: String| name.set(text), shown_as(Name), replicated);
    ..
});

register_components! {
    /// `Name`, which files write as `(text: "Orc")`.
    pub struct Names {
        names: [Name],
    }
    left_out = [InspectorPanel, InspectorPlugin];
}
