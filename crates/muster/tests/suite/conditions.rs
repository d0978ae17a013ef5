//! What a block asks of a value in a file: required fields, required components, rules and `validate`.

use crate::support::*;
use muster::{
    Diagnostics, ErrorKind, Format, Hecs, Library, Overrides, SceneLoader, SceneSaver, Schema,
    SchemaGuard, TypeInfo, TypeSchema, ValueMut, glam::Vec2, hecs::World, prelude::*, read_schema,
};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Place {
    pub at: Vec2,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Life {
    pub current: f32,
    pub max: f32,
    pub motto: String,
}

impl Default for Life {
    fn default() -> Self {
        Self { current: 10.0, max: 10.0, motto: String::new() }
    }
}

impl Life {
    fn check(&self) -> Result<(), &'static str> {
        if self.motto.contains('!') { Err("a motto does not shout") } else { Ok(()) }
    }
}

/// Neither `Clone` nor `Default`.
#[derive(Debug, PartialEq)]
pub struct Name {
    pub text: String,
    pub size: u8,
    cache: Vec<u8>,
}

#[derive(Debug, PartialEq)]
pub enum Stance {
    Idle,
    Guarding(u8),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Label;

#[derive(Debug, Clone, PartialEq)]
pub struct Odds(pub f32, pub Option<u8>);

reflect_type!(Place, rule(at >= -100), {
    reflect_field!(at);
});
reflect_type!(
    Life,
    requires(Place),
    rule(current <= max),
    rule(max > 0),
    validate = Life::check,
    {
        /// What is left,
        /// in points.
        reflect_field!(current);
        /// Ignored.
        reflect_field!(max, tooltip = "The most");
        reflect_field!(motto);
    }
);
reflect_type!(Name, no_default, derive(Clone), {
    reflect_field!(text, "Text");
    reflect_field!(size, default = 12);
    reflect_field!(cache, skip = vec![7]);
});
reflect_type!(Stance, no_default, derive(Clone), {
    reflect_variant!(Idle);
    reflect_variant!(Guarding, {
        reflect_field!(0);
    });
});
reflect_type!(Label, requires(Name, Life));
reflect_type!(Odds, no_default, rule(self.0 <= 0.1), rule(self.1 != 3), {
    reflect_field!(0);
    reflect_field!(1);
});
register_components! { pub struct Strict { all: [Place, Life, Name, Stance, Label, Odds] } }

fn schema() -> &'static Schema {
    Strict::registry().schema()
}

/// `A` has these keys, on its second line. `Base` has a `Life` of 8 out of 20.
fn library(keys: &str) -> Library {
    let base = r#"(components: { "Life": (current: 8, max: 20) })"#;
    Library::from_texts([("Base.ron", base), ("A.ron", &format!("(\n{keys}\n)"))], schema())
}

fn problems(keys: &str) -> Diagnostics {
    library(keys).compile(&Strict::factory::<Hecs>()).err().unwrap_or_default()
}

fn name(text: &str, size: u8) -> Name {
    Name { text: text.into(), size, cache: vec![7] }
}

#[test]
fn a_doc_comment_is_a_tooltip() {
    let tooltip = |name| TypeInfo::of::<Life, _>().field(name).unwrap().tooltip();
    assert_eq!(
        ["current", "max", "motto"].map(tooltip),
        [Some("What is left, in points."), Some("The most"), None]
    );
}

#[test]
fn a_field_with_no_default_is_required_in_archetypes_and_scenes() {
    let factory = Strict::factory::<Hecs>();
    says(&problems(r#"components: { "Name": (size: 3) }"#), &["error 2: `text`"]);
    let scene = scene_of(r#""Name": (size: 3)"#);
    let refused = SceneLoader::new(&factory).load(&mut World::new(), scene.as_bytes(), Format::Ron);
    says(&refused.map(drop).unwrap_err(), &["error 1: `text`"]);

    let mut world = World::new();
    let keys =
        r#"components: { "Name": (text: "Ada"), "Stance": Guarding(2), "Odds": (0.1, None) }"#;
    library(keys).compile(&factory).unwrap().spawn(&mut world, "A").unwrap();
    for format in FORMATS {
        let (mut world, loaded) = load(&factory, save(&factory, &world, format), format);
        assert_eq!(
            world.query_one_mut::<(&Name, &Stance, &Odds)>(loaded.entities[0]).unwrap(),
            (&name("Ada", 12), &Stance::Guarding(2), &Odds(0.1, None))
        );
        assert_eq!((loaded.by_tree, loaded.warnings.len()), (0, 0));
    }
}

#[test]
fn overrides_give_the_required_fields_of_a_component_that_they_add() {
    let (factory, mut world, library) = (Strict::factory::<Hecs>(), World::new(), library(""));
    let prefabs = library.compile(&factory).unwrap();
    let sized = Overrides::new().set("Name.size", 3_u8);
    let refusal = prefabs.spawn_with(&mut world, "A", &sized).unwrap_err();
    assert!(refusal.to_string().contains("`text`") && world.is_empty(), "{refusal}");
    prefabs.spawn_with(&mut world, "A", &sized.set("Name.text", String::from("Bo"))).unwrap();

    let level = SceneSaver::new(&factory).as_level().save(&world, Format::Ron).unwrap().bytes;
    let loader = SceneLoader::new(&factory).archetypes(&library);
    let entity = loader.load(&mut world, &level, Format::Ron).unwrap().entities[0];
    assert_eq!(*world.get::<&Name>(entity).unwrap(), name("Bo", 3));
}

#[test]
fn an_archetype_gets_what_it_requires_and_says_why() {
    let library = library(r#"components: { "Label": (), "Name": (text: "Ada") }"#);
    let reasons = library.provenance("A").unwrap().into_iter();
    let reasons = reasons.filter_map(|one| Some(format!("{} {}", one.required_by?, one.component)));
    assert_eq!(Vec::from_iter(reasons), ["Life Place", "Label Life"]);
    says(&problems(r#"components: { "Label": () }"#), &["error 2: add `\"Name\": (text: …)`"]);
    says(
        &problems(r#"extends: ["Base"], remove: ["Place"]"#),
        &["error 2: `Place` cannot be removed, as `Life` requires it"],
    );
    says(&problems(r#"extends: ["Base"], remove: ["Life"]"#), &[]);
}

#[test]
fn a_load_brings_what_is_required() {
    let (factory, mut world) = (Strict::factory::<Hecs>(), World::new());
    world.spawn((Life::default(),));
    for format in FORMATS {
        let saved = save(&factory, &world, format);
        for loader in [SceneLoader::new(&factory), SceneLoader::new(&factory).by_tree_alone()] {
            let mut world = World::new();
            let loaded = loader.load(&mut world, &saved, format).unwrap();
            assert!(world.satisfies::<&Place>(loaded.entities[0]) && loaded.warnings.is_empty());
        }
    }
    let (_, loaded) = load(&factory, scene_of(r#""Label": ()"#), Format::Ron);
    says(&loaded.warnings, &["warning 1: `Label` requires `Name`, which has no default"]);
}

#[test]
fn a_rule_binds_the_merged_values_of_an_archetype_with_only_the_schema() {
    let assets = tempfile::tempdir().unwrap();
    SchemaGuard::new(schema(), &assets).update().unwrap();
    let stored = read_schema(assets.path().join("schema.ron")).unwrap();
    assert_eq!(&stored, schema());
    let check = |keys: &str| {
        let base = r#"(components: { "Life": (current: 8, max: 20) })"#;
        let library =
            Library::from_texts([("Base.ron", base), ("A.ron", &format!("(\n{keys})"))], &stored);
        library.get("A").err().unwrap_or_default()
    };
    says(&check(r#"extends: ["Base"], components: { "Life": (current: 15) }"#), &[]);
    says(
        &check("extends: [\"Base\"], components: { \"Life\": (\nmax: 5) }"),
        &["error 3: `current <= max` must hold, but `current` is 8.0 and `max` is 5.0"],
    );
    says(&check(r#"components: { "Life": (current: 15) }"#), &["error 2: `max` is 10.0"]);
    says(&check(r#"components: { "Place": (at: (y: -101)) }"#), &["error 2: `at >= -100.0`"]);
    says(
        &check(r#"components: { "Odds": (0.2, Some(3)) }"#),
        &["error 2: self.0 <= 0.1", "error 2: self.1 != 3"],
    );
}

#[test]
fn validate_runs_where_the_type_is() {
    let keys = r#"components: { "Life": (motto: "Go!") }"#;
    assert!(library(keys).get("A").is_ok());
    says(&problems(keys), &["error 2: a motto does not shout"]);

    let mut life = Life::default();
    let mut view = ValueMut::new(&mut life);
    for refusal in [view.set("max", 5.0_f32), view.set("motto", String::from("!"))] {
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::BrokenRule);
    }
    assert_eq!(life, Life::default());
}

#[test]
fn a_saved_game_that_breaks_either_loads_with_a_warning() {
    let (factory, mut world) = (Strict::factory::<Hecs>(), World::new());
    let life = Life { current: 11.0, max: 10.0, motto: "Go!".into() };
    world.spawn((life.clone(), Place::default()));
    for format in FORMATS {
        let (world, loaded) = load(&factory, save(&factory, &world, format), format);
        let warnings = loaded.warnings.to_string();
        assert!(
            warnings.contains("`current <= max`") && warnings.contains("not shout"),
            "{warnings}"
        );
        assert_eq!(
            (loaded.warnings.len(), &*world.get::<&Life>(loaded.entities[0]).unwrap()),
            (2, &life)
        );
    }
}

#[test]
fn a_rule_that_cannot_be_checked_is_a_bad_registration() {
    #[derive(Clone, Default)]
    struct Odd {
        text: String,
        count: u8,
    }
    reflect_type!(Odd, rule(text < count), {
        reflect_field!(text);
        reflect_field!(count);
    });
    register_components! { struct List { all: [Odd] } }
    let refusal = <List as muster::ComponentList>::try_registry().unwrap_err().to_string();
    assert!(refusal.contains("String cannot be compared with u8"), "{refusal}");
}

/// What the guard says of the step from a schema with this change to today's: its errors, or else its notes.
fn verdict(name: &str, earlier: impl FnOnce(&mut TypeSchema)) -> Result<String, String> {
    let (mut types, assets) = (schema().types().to_vec(), tempfile::tempdir().unwrap());
    earlier(types.iter_mut().find(|ty| ty.name == name).unwrap());
    let old = Schema::new(schema().list().into(), types, Vec::new());
    SchemaGuard::new(&old, &assets).update().unwrap();
    let outcome = SchemaGuard::new(schema(), &assets).update();
    outcome.map(|update| update.notes.join("\n")).map_err(|errors| errors.to_string())
}

#[test]
fn the_guard_knows_what_a_new_demand_breaks() {
    let without =
        |field: &'static str| move |ty: &mut TypeSchema| ty.fields.retain(|one| one.name != field);
    assert!(verdict("Name", without("text")).unwrap_err().contains("`text`"));
    assert_eq!(verdict("Name", without("size")), Ok(String::new()));
    let no_requirement = |ty: &mut TypeSchema| ty.requires.clear();
    assert!(
        verdict("Label", no_requirement)
            .unwrap_err()
            .contains("requires `Name`, which has no default")
    );
    assert!(verdict("Life", no_requirement).unwrap().contains("now requires `Place`"));
    assert!(verdict("Life", |ty| ty.rules.clear()).unwrap().contains("new rule `current <= max`"));
}

#[test]
fn a_schema_of_format_2_opens() {
    let stored =
        read_schema(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen/v2/schema.ron")).unwrap();
    let find = |name| stored.find(name).unwrap();
    let rules = ["Life", "Odds"].into_iter().flat_map(|name| &find(name).rules);
    assert_eq!(
        Vec::from_iter(rules.map(ToString::to_string)),
        ["current <= max", "max > 0.0", "self.0 <= 0.1", "self.1 != 3"]
    );
    assert_eq!(find("Label").requires, ["Name", "Life"]);
    assert_eq!(Vec::from_iter(find("Name").required_fields().map(|field| &*field.name)), ["text"]);
}
