//! The inspector, driven by its labels.

use crate::{fixture::*, support};
use egui_kittest::{
    Harness,
    kittest::{NodeT, Queryable},
};
use muster::{
    Format, Hecs, History, Inspector,
    egui::{Key, Modifiers, accesskit::Role, vec2},
    hecs::{DynamicBundle, Entity, World},
    prelude::*,
};

#[derive(Debug, Clone, Default, PartialEq)]
struct Lamp {
    color: muster::glam::Vec3,
    reach: Metres,
    wired: bool,
}

impl Lamp {
    fn extend(&mut self, by: f32) -> f32 {
        self.reach.0 += by;
        self.reach.0
    }
}

reflect_type!(Lamp, on_remove = |lamp| if lamp.wired { Err("it is wired in") } else { Ok(()) }, {
    reflect_field!(color, "Colour");
    reflect_field!(reach, "Reach");
    reflect_field!(wired, "Wired");
    reflect_method!(fn extend(&mut self, by: f32) -> f32, "Extend");
});
#[derive(Debug, Clone, Default, PartialEq)]
struct Wind {
    knots: u8,
}

reflect_type!(Wind, resource, {
    reflect_field!(knots);
});
register_components! { struct All: Components, crate::conditions::Strict, crate::field_types::types::Brought { more: [Lamp, Wind] } }

struct Panel {
    world: World,
    history: History<Hecs>,
    entity: Entity,
}

struct User(Harness<'static, Panel>);

impl User {
    fn with(mut inspector: Inspector, world: World, entity: Entity) -> Self {
        let panel = Panel { world, history: History::new(&All::factory()), entity };
        let draw = move |ui: &mut muster::egui::Ui, panel: &mut Panel| {
            inspector.entity(ui, &mut panel.world, &mut panel.history, panel.entity);
        };
        Self(
            Harness::builder()
                .with_size([520.0, 2400.0])
                .with_max_steps(30)
                .build_ui_state(draw, panel),
        )
    }

    fn of(components: impl DynamicBundle) -> Self {
        let mut world = World::new();
        let entity = world.spawn(components);
        Self::with(Inspector::new(), world, entity)
    }

    fn click(&mut self, labels: &[&str]) {
        for label in labels {
            self.0.get_all_by_label(label).last().unwrap().click();
            self.0.run();
        }
    }

    fn enter(&mut self, label: &str, text: &str) {
        self.0.get_all_by_label(label).last().unwrap().focus();
        self.0.run();
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        for letter in text.chars() {
            self.0.event(muster::egui::Event::Text(letter.into()));
            self.0.run();
        }
        self.0.key_press(Key::Enter);
        self.0.run();
    }

    fn sees(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    fn get<T: Clone + Send + Sync + 'static>(&self) -> T {
        T::clone(&self.0.state().world.get::<&T>(self.0.state().entity).unwrap())
    }

    /// Undoes everything, and counts the steps.
    fn undo_all(&mut self) -> usize {
        let Panel { world, history, .. } = self.0.state_mut();
        std::iter::from_fn(|| history.undo(world).unwrap().then_some(())).count()
    }
}

#[test]
fn every_kind_of_field_is_drawn_and_drawing_changes_nothing() {
    let mut user = User::of((
        Everything::default(),
        Body::default(),
        Bag::default(),
        Links::default(),
        Flat::default(),
    ));
    user.0.run();
    let fields = muster::TypeInfo::of::<Everything, _>().fields();
    assert!(fields.iter().all(|field| user.sees(field.display_name())));
    assert!(user.sees("net") && user.sees("unsaved") && user.sees("Surface"));
    assert_eq!(user.undo_all(), 0);
}

#[test]
fn numbers_clamp_and_a_drag_or_a_typed_word_is_one_step() {
    let mut user = User::of((Body::default(),));
    user.enter("Mass", "123456");
    user.enter("Position Y", "-2.5");
    user.enter("Material", "stone");
    let from = user.0.get_by_label("Position X").rect().center();
    user.0.hover_at(from);
    user.0.drag_at(from);
    (1..9).for_each(|step| user.0.hover_at(from + vec2(step as f32 * 5.0, 0.0)));
    user.0.drop_at(from + vec2(40.0, 0.0));
    user.0.run();
    let body = user.get::<Body>();
    assert_eq!((body.mass, body.position.y, &*body.material), (1e4, -2.5, "stone"));
    assert!(body.position.x > 10.0);
    assert_eq!((user.undo_all(), user.get()), (4, Body::default()));
}

#[test]
fn flags_lock_and_hide_fields() {
    let mut user = User::of((Body::default(),));
    let locked =
        |name| user.0.get_by_role_and_label(Role::SpinButton, name).accesskit_node().is_disabled();
    assert_eq!(["Mass", "Speed", "Layer"].map(locked), [false, true, true]);
    user.click(&["Type", "Fixed in place"]);
    assert!(user.get::<Body>().r#type == Kind::Static && !user.sees("Mass"));
}

#[test]
fn a_variant_brings_its_fields() {
    let mut user = User::of((Body::default(),));
    user.click(&["Shape", "Capsule"]);
    user.enter("Shape Height", "2");
    assert_eq!(user.get::<Body>().shape, Shape::Capsule(0.0, 2.0));
}

#[test]
fn collections_are_added_to_reordered_and_removed_from() {
    let mut user = User::of((Bag { items: vec![item("a", 2), item("b", 3)], ..Bag::default() },));
    user.click(&["Add to Items", "Move Items 2 up", "Remove Items 0", "Held is set"]);
    user.enter("New key of Stats", "luck");
    user.click(&["Add to Stats"]);
    user.enter("Stats luck", "99");
    let bag = user.get::<Bag>();
    assert_eq!((bag.items, bag.held), (vec![item("", 1), item("b", 3)], Some(item("", 1))));
    assert_eq!(bag.stats, [("luck".into(), 20)].into());
}

#[test]
fn pickers_list_entities_and_real_files() {
    let (assets, mut world) = (tempfile::tempdir().unwrap(), World::new());
    for name in ["ice.mat", "stone.mat"] {
        std::fs::write(assets.path().join(name), "").unwrap();
    }
    let (other, entity) = (world.spawn(()), world.spawn((Body::default(), Links::default())));
    let mut user = User::with(Inspector::new().assets(assets.path()), world, entity);
    user.click(&["Choose Material", "stone.mat", "Target is set", "Target", "Entity 0"]);
    assert_eq!(
        (&*user.get::<Body>().material, user.get::<Links>().target),
        ("stone.mat", Some(other))
    );
}

#[test]
fn the_picker_of_an_asset_lists_the_paths_that_it_was_given() {
    let (mut inspector, mut world) = (Inspector::new(), World::new());
    inspector.set_asset_paths(["packed/ice.mat".into()]);
    let entity = world.spawn((Body::default(),));
    let mut user = User::with(inspector, world, entity);
    user.click(&["Choose Material", "packed/ice.mat"]);
    assert_eq!(user.get::<Body>().material, "packed/ice.mat");
}

#[test]
fn components_are_searched_added_and_removed_unless_they_veto() {
    let mut user = User::of(());
    user.click(&["Add component"]);
    user.enter("Search", "lam");
    user.click(&["Wired", "Remove Lamp"]);
    assert!(user.sees("it is wired in") && user.sees("Colour picker"));
    user.click(&["Wired", "Remove Lamp"]);
    assert!(!user.sees("Wired") && !user.sees("it is wired in"));
}

#[test]
fn methods_have_buttons_and_types_may_have_widgets() {
    let mut world = World::new();
    let entity = world.spawn((Lamp::default(),));
    let inspector = Inspector::new().widget(|ui, reach: &mut Metres| {
        if ui.button("Double").clicked() {
            reach.0 *= 2.0;
        }
    });
    let mut user = User::with(inspector, world, entity);
    user.click(&["Methods"]);
    user.enter("Extend by", "1.5");
    user.click(&["Extend", "Double"]);
    assert!(user.sees("= 1.5"));
    assert_eq!(user.get::<Lamp>().reach, Metres(3.0));
    assert_eq!((user.undo_all(), user.get()), (2, Lamp::default()));
}

#[test]
fn unknown_and_unregistered_components_hide_nothing() {
    let scene = support::scene_of(r#""Future": (), "Body": ()"#);
    let (mut world, loaded) = support::load(&All::factory(), scene, Format::Ron);
    world.insert_one(loaded.entities[0], 7_u8).unwrap();
    let user = User::with(Inspector::new(), world, loaded.entities[0]);
    assert!(user.sees("Unknown: Future") && user.sees("not registered") && user.sees("Mass"));
}

#[test]
fn adding_a_component_with_no_default_asks_for_its_fields() {
    use crate::conditions::{Life, Name, Place};
    let mut user = User::of(());
    user.click(&["Add component", "Name"]);
    assert!(user.sees("Name has no default"));
    user.enter("Text", "Ada");
    user.click(&["Add"]);
    assert_eq!((user.get::<Name>().text, user.get::<Name>().size), ("Ada".into(), 12));
    assert!(!user.sees("Name has no default"));

    user.click(&["Add component", "Life"]);
    user.enter("Max", "5");
    assert!(user.sees("`current <= max` must hold"));
    assert_eq!((user.get(), user.get()), (Life::default(), Place::default()));
    assert_eq!(user.undo_all(), 2);
}

#[test]
fn a_converted_field_is_edited_as_what_it_is_stored_as() {
    use crate::field_types::types::{Converted, Hex};
    let mut user = User::of((Converted::default(),));
    user.enter("Tint", "#ff8000");
    assert_eq!(user.get::<Converted>().tint, Hex(0xff8000));
    user.enter("Tint", "red");
    assert!(user.sees("it starts with `#`"));
    assert_eq!(user.get::<Converted>().tint, Hex(0xff8000));
}

#[test]
fn a_new_part_whose_blank_is_refused_stays_until_it_is_filled_in_or_discarded() {
    use crate::field_types::types::{Hex, Standard};
    let mut user = User::of((Standard::default(),));
    user.enter("Name", "first");
    user.click(&["Peer is set"]);
    assert!(user.sees("Not applied") && user.get::<Standard>().peer.is_none());
    user.enter("Peer", "10.0.0.7:8");
    assert_eq!(user.get::<Standard>().peer, "10.0.0.7:8".parse().ok());
    assert!(!user.sees("Not applied"));

    user.click(&["Add to Slice"]);
    user.enter("Slice 0", "#f");
    assert_eq!(*user.get::<Standard>().slice, [Hex(0xf)]);
    user.click(&["Add to Slice", "Discard"]);
    assert!(!user.sees("Slice 1") && !user.sees("not a valid"));
    assert_eq!((user.undo_all(), user.get()), (3, Standard::default()));
}

#[test]
fn resources_are_drawn_with_no_entity_chosen() {
    let mut world = World::new();
    world.spawn((Lamp::default(),));
    let (entity, mut inspector) = (world.spawn((Wind::default(),)), Inspector::new());
    let draw = move |ui: &mut muster::egui::Ui, panel: &mut Panel| {
        inspector.resources(ui, &mut panel.world, &mut panel.history);
    };
    let mut user = User(
        Harness::builder()
            .build_ui_state(draw, Panel { world, history: History::new(&All::factory()), entity }),
    );
    user.enter("Knots", "12");
    assert_eq!((user.get::<Wind>().knots, user.sees("Reach")), (12, false));
    assert_eq!((user.undo_all(), user.get::<Wind>().knots), (1, 0));
}
