//! Old files under new components: aliases, removals, migrations, and `upgrade`.

use crate::support::*;
use muster::{
    Format, Hecs, Library, Scene, SceneLoader, SchemaGuard, Upgrade, hecs::World, read_schema,
};
use std::fs;

pub mod old {
    use muster::prelude::*;

    #[derive(Clone, Default)]
    pub struct Gun {
        pub range_cm: u32,
        pub rounds: u16,
        pub mode: Mode,
        pub shots: Vec<Shot>,
        pub legacy: bool,
        pub note: String,
        pub power: f32,
    }
    #[derive(Clone, Default)]
    pub struct Shot {
        pub dmg: u8,
    }
    #[derive(Clone, Default)]
    pub enum Mode {
        #[default]
        Single,
        Burst,
    }
    #[derive(Clone, Default)]
    pub struct Stamina;

    reflect_type!(Gun, {
        reflect_field!(range_cm);
        reflect_field!(rounds);
        reflect_field!(mode);
        reflect_field!(shots);
        reflect_field!(legacy);
        reflect_field!(note);
        reflect_field!(power);
    });
    reflect_type!(Shot, value, {
        reflect_field!(dmg);
    });
    reflect_type!(Mode, value, {
        reflect_variant!(Single);
        reflect_variant!(Burst);
    });
    reflect_type!(Stamina);
    register_components! { pub struct Components { all: [Gun, Stamina] } }
}

pub mod new {
    use muster::{Value, prelude::*};

    #[derive(Clone, Default)]
    pub struct Weapon {
        pub range: f32,
        pub ammo: Ammo,
        pub mode: Mode,
        pub shots: Vec<Shot>,
        pub vintage: bool,
        pub strength: f32,
    }
    #[derive(Clone, Default)]
    pub struct Ammo {
        pub count: u32,
    }
    #[derive(Clone, Default)]
    pub struct Shot {
        pub damage: u8,
    }
    #[derive(Clone, Default)]
    pub enum Mode {
        #[default]
        Single,
        Auto,
    }

    fn halve_power(weapon: &mut Value) -> Result<(), String> {
        match weapon.field("power").and_then(Value::as_f64) {
            Some(13.0) => panic!("unlucky"),
            Some(..0.0) => return Err("power cannot be negative".into()),
            Some(power) => _ = weapon.set_field("power", power / 2.0),
            None => {}
        }
        Ok(())
    }

    reflect_type!(Weapon, version = 3, alias = "Gun", removed = "note", {
        reflect_field!(range, alias = "reach");
        reflect_field!(ammo);
        reflect_field!(mode);
        reflect_field!(shots);
        reflect_field!(vintage);
        reflect_field!(strength, alias = "power");
        reflect_migration!(from = 2, run(halve_power), rename("rounds", "ammo.count"));
        reflect_migration!(
            from = 1,
            scale("range_cm", 0.01),
            rename("range_cm", "range"),
            drop("legacy"),
            map_variant("mode", "Burst", "Auto"),
            rename("shots.*.dmg", "shots.*.damage"),
            set("vintage", "true")
        );
    });
    reflect_type!(Ammo, value, {
        reflect_field!(count);
    });
    reflect_type!(Shot, value, {
        reflect_field!(damage);
    });
    reflect_type!(Mode, value, {
        reflect_variant!(Single);
        reflect_variant!(Auto);
    });
    register_components! { pub struct Components { all: [Weapon] } removed = ["Stamina"]; }
}

const MIGRATED: &str = "(range: 0.35, ammo: (count: 6), mode: Auto, shots: [(damage: 4)], vintage: true, strength: 1.5)";

fn old_save(format: Format) -> Vec<u8> {
    let mut world = World::new();
    let shots = vec![old::Shot { dmg: 4 }];
    world.spawn((
        old::Gun {
            range_cm: 35,
            rounds: 6,
            mode: old::Mode::Burst,
            shots,
            legacy: true,
            note: "x".into(),
            power: 3.0,
        },
        old::Stamina,
    ));
    save(&old::Components::factory::<Hecs>(), &world, format)
}

fn weapon_in(bytes: &[u8], format: Format) -> (String, usize) {
    let factory = new::Components::factory::<Hecs>();
    let (world, loaded) = load(&factory, bytes, format);
    (
        factory.get(&world, loaded.entities[0], "Weapon").unwrap().view().to_value().to_string(),
        loaded.warnings.len(),
    )
}

#[test]
fn an_old_save_loads_and_upgrades_in_every_format() {
    for format in FORMATS {
        assert_eq!(weapon_in(&old_save(format), format), (MIGRATED.into(), 5), "{format:?}");
        let folder = tempfile::tempdir().unwrap();
        let paths = [folder.path().join("save").with_extension(format.extension())];
        fs::write(&paths[0], old_save(format)).unwrap();
        let plan = || {
            Upgrade::plan(folder.path(), &paths, new::Components::registry().schema(), false)
                .unwrap()
        };
        assert_eq!((plan().files().len(), fs::read(&paths[0]).unwrap()), (1, old_save(format)));
        plan().apply().unwrap();
        let upgraded = fs::read(&paths[0]).unwrap();
        assert_eq!(
            (weapon_in(&upgraded, format), plan().files().len()),
            ((MIGRATED.into(), 0), 0),
            "{format:?}"
        );
        assert!(
            format != Format::Json
                || serde_json::from_slice::<serde_json::Value>(&upgraded).is_ok()
        );
    }
}

fn archetype(component: &str) -> Library {
    Library::from_texts(
        [("A.ron", format!("(components: {{ {component} }})"))],
        new::Components::registry().schema(),
    )
}

#[test]
fn an_archetype_is_migrated_from_the_version_that_it_names() {
    let library = archetype(r#""Weapon@2": (rounds: 9)"#);
    says(&library.diagnostics(), &["warning 1: `muster upgrade`"]);
    assert!(
        library.get("A").unwrap().entities()[0].components[0]
            .1
            .to_string()
            .starts_with("(range: 0.0, ammo: (count: 9), mode: Single, shots: [], vintage: false")
    );
    says(
        &archetype(r#""Weapon@4": ()"#).diagnostics(),
        &["error 1: newest known here is version 3"],
    );
    says(
        &archetype(r#""Weapon@1": (range_cm: 1, range: 2)"#).diagnostics(),
        &["error 1: both its old and its new name"],
    );
}

#[test]
fn text_with_no_version_is_read_only_if_every_reading_agrees() {
    says(&archetype(r#""Weapon": (mode: Auto, vintage: false)"#).diagnostics(), &[]);
    says(
        &archetype(r#""Weapon": (range: 35)"#).diagnostics(),
        &["error 1: write \"Weapon@1\" if this is old text, to have it migrated, or \"Weapon@3\""],
    );
}

#[test]
fn a_migration_that_fails_or_panics_leaves_the_world_as_it_was() {
    let (factory, mut world) = (new::Components::factory::<Hecs>(), World::new());
    for (power, words) in [(-1, "error 1: power cannot be negative"), (13, "error 1: panicked")] {
        let scene = scene_of(&format!("\"Weapon@2\": (power: {power})"));
        says(
            &SceneLoader::new(&factory)
                .load(&mut world, scene.as_bytes(), Format::Ron)
                .unwrap_err(),
            &[words],
        );
    }
    assert!(world.is_empty());
}

#[test]
fn a_tool_that_lacks_the_function_says_so_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    SchemaGuard::new(new::Components::registry().schema(), &folder).update().unwrap();
    let (schema, path) =
        (read_schema(folder.path().join("schema.ron")).unwrap(), folder.path().join("save.ron"));
    assert_eq!(&schema, new::Components::registry().schema());
    fs::write(&path, scene_of(r#""Weapon": (range_cm: 1)"#)).unwrap();
    says(
        &Scene::read(&path, &schema, false).unwrap_err(),
        &[
            "error 1: `halve_power`, which this binary lacks; run this command with the engine's own",
        ],
    );
    assert!(Upgrade::plan(folder.path(), &[], &schema, false).is_err());
}

#[test]
fn an_upgrade_keeps_comments_layout_line_ends_and_encoding() {
    let before = r#"// A gun.
Archetype(
    components: {
        "Gun": ( // the header
            range_cm: 35,   // short
            /* loaded */ rounds: 6,
            legacy: true,
            shots: Append([(dmg: 4)]), mode: Burst,
            note: ( // inside
                1),
        ),
        "Stamina": (),
    },
)
"#;
    let after = r#"// A gun.
Archetype(
    components: {
        "Weapon@3": ( // the header
            vintage: true,
            ammo: (count: 6),
            range: 0.35,   // short
            /* loaded */ 
            shots: Append([(damage: 4)]), mode: Auto,
            // inside
            
        ),
    },
)
"#;
    let windows = |text: &str| {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let (folder, schema) = (tempfile::tempdir().unwrap(), new::Components::registry().schema());
    let path = folder.path().join("Gun.ron");
    for (before, after) in [(before.into(), after.into()), (windows(before), windows(after))] {
        fs::write(&path, before).unwrap();
        assert!(
            Upgrade::plan(folder.path(), &[], schema, false).is_err(),
            "it does not say that it is old"
        );
        Upgrade::plan(folder.path(), &[], schema, true).unwrap().apply().unwrap();
        assert_eq!(
            String::from_utf8_lossy(&fs::read(&path).unwrap()),
            String::from_utf8_lossy(&after)
        );
    }
}

#[test]
fn a_step_finds_a_field_under_its_alias_and_an_old_name_points_at_its_version() {
    assert!(
        weapon_in(scene_of(r#""Gun": (reach: 500)"#).as_bytes(), Format::Ron)
            .0
            .starts_with("(range: 5.0,")
    );
    says(
        &archetype(r#""Weapon@3": (range_cm: 35)"#).diagnostics(),
        &["error 1: write \"Weapon@1\" to have it migrated"],
    );
}

#[test]
fn toml_is_upgraded_however_its_tables_are_laid_out() {
    let layouts = [
        "[entities.components.Gun] # a gun\nrange_cm = 35\n[[entities.components.Gun.shots]]\ndmg = 4\n[[entities.components.Gun.shots]]\ndmg = 5\n",
        "components.Gun.range_cm = 35 # a gun\ncomponents.Gun.vintage = true\ncomponents.Gun.shots = [{dmg = 4}, {dmg = 5}]\n",
    ];
    for layout in layouts {
        let folder = tempfile::tempdir().unwrap();
        let paths = [folder.path().join("save.toml")];
        fs::write(&paths[0], format!("version = 1\n[[entities]]\nid = 0\n{layout}")).unwrap();
        Upgrade::plan(folder.path(), &paths, new::Components::registry().schema(), false)
            .unwrap()
            .apply()
            .unwrap();
        let upgraded = fs::read_to_string(&paths[0]).unwrap();
        let (weapon, warnings) = weapon_in(upgraded.as_bytes(), Format::Toml);
        assert!(
            warnings == 0
                && weapon.contains("0.35")
                && weapon.contains("[(damage: 4), (damage: 5)]")
                && upgraded.contains("# a gun"),
            "{upgraded}"
        );
    }
}
