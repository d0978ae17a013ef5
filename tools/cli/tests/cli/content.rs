//! References, records, renames, mods, `find` and packs, on the reference components.

use crate::*;

const ALL: &str = r#"// Everything.
[
    Archetype(name: "Potion"), // drink it
    Archetype(
        name: "Guard",
        components: { "Target": (entity: Some(Child("torch"))), "HealthComponent": (max_health: 150.0) },
        children: { "torch": (components: { "LightComponent": (), "MeshRenderer": (mesh_path: "art/torch.glb#Scene0") }) },
    ),
    /* a chest */ Archetype(name: "Chest", components: { "Loot": (drops: ["Potion"], ) }),
]
"#;
const CAPTAIN: &str = r#"(extends: ["Guard"], children: { "torch": (components: { "LightComponent": (intensity: 8.0) }) })"#;
const CART: &str = r#"(children: { "driver": (extends: ["Guard"], remove_children: ["torch"], components: { "Target": (entity: None) }), "mate": (extends: ["Guard"]), "torch": (extends: []) },
    components: { "Target": (entity: Some(Child("mate/torch"))) })"#;
const RECIPES: &str = r#"[
    Record(kind: "CraftingRecipe", name: "Brew", fields: (makes: "Potion", ingredients: { "Potion": 2 }, seconds: 4.0)),
    Record(kind: "CraftingRecipe", name: "Slow", extends: ["Brew"]),
]"#;
const MAP: &str = r#"Scene(version: 1, entities: [
    (id: 0, archetype: "Captain"),
    (parent: 0, child: "torch", components: { "LightComponent": (range: 3.0) }),
    (archetype: "Chest", components: { "Loot": (drops: Append(["Potion"])), "MeshRenderer": (mesh_path: "art/torch.glb") }),
])"#;
const FILES: [(&str, &str); 6] = [
    ("assets/archetypes/all.ron", ALL),
    ("assets/archetypes/Captain.ron", CAPTAIN),
    ("assets/archetypes/Cart.ron", CART),
    ("assets/records/recipes.ron", RECIPES),
    ("assets/scenes/map.ron", MAP),
    ("assets/art/torch.glb", "glTF"),
];

/// With the level in all four formats.
fn game() -> Project {
    let project = Project::new(&FILES);
    for format in ["json", "toml", "bin"] {
        project
            .run(&format!("convert assets/scenes/map.ron assets/scenes/map.{format}"))
            .expect(0, &[]);
    }
    project
        .run("check --asset-paths")
        .expect(0, &["5 archetypes, 2 records and 4 scenes: all fine"]);
    project
}

impl Project {
    fn texts(&self) -> Vec<String> {
        FILES[..5].iter().map(|(path, _)| self.read(path).unwrap()).collect()
    }

    fn first_words(&self, args: &[&str]) -> String {
        let out = run_with(self.0.path().into(), args.iter().copied()).expect(0, &[]).out;
        Vec::from_iter(out.lines().filter_map(|line| line.split(' ').next())).join(" ")
    }
}

fn with(change: impl Fn(&str) -> String) -> Vec<String> {
    FILES[..5].iter().map(|(_, text)| change(text)).collect()
}

#[test]
fn a_rename_reaches_fields_and_leaves_an_alias() {
    let project = game();
    assert_eq!(project.run("usages Potion").expect(0, &["7 uses"]).out.lines().count(), 7);
    project.write("outside.ron", r#"Scene(version: 1, entities: [(archetype: "Potion")])"#);
    project.run("rename Potion Elixir").expect(0, &[]);
    let renamed = with(|text| {
        text.replace("Potion", "Elixir")
            .replace(r#"name: "Elixir""#, r#"name: "Elixir", aliases: ["Potion"]"#)
    });
    assert_eq!(project.texts(), renamed);
    project.run("check").expect(0, &["all fine"]);
    project.run("check outside.ron").expect(0, &["`Potion` is an old name of `Elixir`"]);
    project.run("rename Chest Potion").expect(1, &["is an alias of `Elixir`"]);
    project.run("rename Potion Flask").expect(1, &["is an old name"]);

    project.write("assets/scenes/map.ron", MAP);
    project.run("check --fix").expect(0, &["fixed", "all fine"]);
    assert_eq!(project.texts(), renamed);
    project.run("rename Elixir Potion --no-alias").expect(0, &[]);
    project.run("rename Brew Stew --no-alias").expect(0, &[]);
    assert_eq!(
        project.texts(),
        with(|text| text
            .replace("Brew", "Stew")
            .replace(r#"name: "Potion""#, r#"name: "Potion", aliases: []"#))
    );
    project.run("check").expect(0, &["all fine"]);
}

#[test]
fn a_child_is_renamed_wherever_it_is_overridden_referred_to_or_removed() {
    let project = game();
    let before = project.run("spawn Cart").out;
    project.run("usages Guard/torch").expect(0, &["9 uses"]);
    project.run("rename Guard/troch lamp").expect(1, &["did you mean `torch`?"]);
    project.run("rename Cart/mate driver").expect(1, &["has a child `driver`"]);
    project.run("rename Guard/torch lamp --no-alias").expect(0, &[]);
    // The cart's own torch is another child.
    assert_eq!(
        project.texts(),
        with(|text| text
            .replace("torch\"", "lamp\"")
            .replace("\"lamp\": (extends: [])", "\"torch\": (extends: [])"))
    );
    project.run("check --strict").expect(0, &["all fine"]);
    assert_eq!(project.run("spawn Cart").out, before);

    project.run("rename Captain/lamp light").expect(0, &[]);
    assert_eq!(project.texts().concat().matches(r#"aliases: ["lamp"]"#).count(), 1);
    project.write("assets/archetypes/Captain.ron", CAPTAIN.replace("torch", "lamp"));
    project.run("check").expect(0, &["`lamp` is an old name of the child `light`"]);
    project.run("check --fix").expect(0, &["all fine"]);
}

#[test]
fn a_moved_asset_takes_its_uses_along() {
    let project = game();
    project.write("assets/art/other.glb", "");
    project.run("move art/torch.gbl x.glb").expect(1, &["did you mean `art/torch.glb`?"]);
    project.run("move art/torch.glb art/Other.glb").expect(1, &["exists already"]);
    project.run("move art/torch.glb ../torch.glb").expect(1, &["not a path under"]);
    project.run("move archetypes/Cart.ron archetypes/Wagon.ron").expect(1, &["muster rename"]);
    project.run("move art/torch.glb art/fire/lamp.glb --dry-run").expect(0, &[]);
    assert_eq!(project.texts(), with(str::to_owned));

    project.run("move art/torch.glb art/fire/lamp.glb").expect(0, &[]);
    project.run("move art models").expect(0, &[]);
    assert_eq!(project.texts(), with(|text| text.replace("art/torch.glb", "models/fire/lamp.glb")));
    assert_eq!(project.read("assets/models/fire/lamp.glb").unwrap(), "glTF");
    assert!(!project.0.path().join("assets/art").exists());
    project.run("check --asset-paths").expect(0, &["all fine"]);
    assert_eq!(project.first_words(&["find", "--unused-assets"]), "models/other.glb");
}

#[test]
fn an_edit_of_one_leaves_its_neighbours_as_they_are() {
    let project = game();
    project
        .run("set assets/archetypes/all.ron Loot.drops=[]")
        .expect(1, &["3 definitions", "`Potion`"]);
    project.run(r#"set Chest Loot.drops=["Potoin"]"#).expect(1, &["did you mean `Potion`?"]);
    project
        .run(r#"spawn Chest --set Loot.drops=["Potoin"]"#)
        .expect(1, &["did you mean `Potion`?"]);
    project.run("set Guard HealthComponent.max_health=Multiply(2)").expect(0, &[]);
    project.run("set Slow seconds=Add(1.5)").expect(0, &[]);
    project.run("unset CraftingRecipe:Brew makes").expect(0, &[]);
    let edited = |text: &str| {
        text.replace("150.0", "Multiply(2)")
            .replace("makes: \"Potion\", ", "")
            .replace("[\"Brew\"]", "[\"Brew\"], fields: (seconds: Add(1.5))")
    };
    assert_eq!(project.texts(), with(edited));
    assert!(project.run("show Slow").out.contains("Add(1.5) = 5.5"));

    let sheet = project.run("export --field CraftingRecipe.seconds").expect(0, &[]).out;
    assert_eq!(
        sheet.replace('\r', ""),
        "\u{feff}archetype,CraftingRecipe.seconds\nCraftingRecipe:Brew,4.0\nCraftingRecipe:Slow,5.5\n"
    );
    project.write("a.csv", "archetype,CraftingRecipe.seconds\nBrew,6\nCraftingRecipe:Slow,7.5\n");
    project.run("import a.csv").expect(0, &[]);
    assert_eq!(project.texts(), with(|text| edited(text).replace("4.0", "6.0")));
    project.run("new Fast --kind CraftingRecipe --extends Brew").expect(0, &[]);
    assert!(project.read("assets/records/Fast.ron").unwrap().contains("// seconds: 1.0,"));
}

#[test]
fn list_and_find_answer_questions() {
    let project = game();
    for (args, expected) in [
        (&["list"][..], "Captain Cart Chest Guard Potion CraftingRecipe:Brew CraftingRecipe:Slow"),
        (&["list", "--kind", "Archetype", "--extends", "Guard"], "Captain Guard"),
        (&["find", "--unused"], "Cart CraftingRecipe:Slow"),
        (&["find", "HealthComponent.max_health > 100"], "Captain Cart Guard"),
        (&["find", "HealthComponent.max_health", ">", "150"], ""),
        (&["find", "LightComponent.intensity>=8", "MeshRenderer.mesh_path~TORCH"], "Captain"),
        (&["find", "LightComponent.intensity>=8", "HealthComponent"], ""),
        (&["find", "!Target"], "Chest Potion"),
        (&["find", "Loot.drops=Potion"], "Chest"),
        (
            &[
                "find",
                "LightComponent.color.x<2",
                "LightComponent.type!=Spot",
                "--extends",
                "Captain",
            ],
            "Captain",
        ),
        (
            &["find", "CraftingRecipe.ingredients[\"Potion\"]>1.5"],
            "CraftingRecipe:Brew CraftingRecipe:Slow",
        ),
    ] {
        assert_eq!(project.first_words(args), expected, "{args:?}");
    }
    let found: Value =
        serde_json::from_str(&project.run("find LightComponent.intensity=8 --format json").out)
            .unwrap();
    assert_eq!((&found[0]["name"], &found[0]["line"]), (&"Captain".into(), &1.into()));
    assert_eq!(
        found[0]["values"],
        serde_json::json!([{"field": "torch/LightComponent.intensity", "value": "8.0"}])
    );
    project.run("find HealthComponent.max_helth>1").expect(1, &["did you mean `max_health`?"]);
    project.run("find HealthComponent.max_health>lots").expect(1, &["a number"]);
}

#[test]
fn mods_are_checked_shown_and_packed() {
    let project = game();
    let patch = |value: &str| {
        format!(
            r#"Patch(target: "Guard", components: {{ "HealthComponent": (max_health: {value}) }})"#
        )
    };
    [("a", "Add(50)"), ("b", "Multiply(2)"), ("bad", "\"x\"")]
        .iter()
        .for_each(|(name, value)| project.write(&format!("{name}/patch.ron"), patch(value)));
    let shown = project.run("show Captain --mod a --mod b").expect(0, &[]).out;
    assert!(
        shown.contains("Add(50) = 200.0")
            && shown.contains("= 400.0")
            && shown.contains("patch.ron:1 (mod b)"),
        "{shown}"
    );
    project
        .run("check --mod a --mod b")
        .expect(0, &["the mods `a` and `b` both set `HealthComponent.max_health`"]);
    project.run("check --mod a --mod bad").expect(1, &["the mod `bad` has errors"]);
    project.run("check bad/patch.ron --mod bad").expect(1, &["needs a number"]);
    project.run("spawn Guard --mod bad").expect(1, &["the mod `bad` has errors"]);
    project.run("spawn Chest --mod bad").expect(0, &["the mod `bad` has errors"]);
    project
        .run("set Guard HealthComponent.max_health=120 --mod a")
        .expect(0, &["a patch applies on top of `HealthComponent.max_health=120`, and makes it"]);
    project.run("set a/patch.ron HealthComponent.health=5 --mod a").expect(0, &[]);
    project.run("rename Guard Sentry --mod a").expect(0, &[]);
    assert_eq!(
        project.read("a/patch.ron").unwrap(),
        patch("Add(50), health: 5.0").replace("Guard", "Sentry")
    );

    project.run("pack game.pack --mod bad").expect(1, &["nothing was packed"]);
    project.run("pack assets/scenes/map.ron").expect(1, &[".pack"]);
    project.run("pack game.pack --mod a").expect(0, &[]);
    let packed = muster::Project::open_pack(
        project.0.path().join("game.pack"),
        muster_components::Components::registry().schema(),
    )
    .unwrap();
    let captain = packed.library().get("Captain").unwrap();
    assert_eq!(
        captain.entities()[0].component("HealthComponent").unwrap().field("max_health"),
        Some(&170_f32.into())
    );
    assert!(packed.diagnostics().is_empty());
    run_in(repository(""), "check --mod assets/mods/hard_mode").expect(0, &["all fine"]);
}

#[test]
fn lists_merge_by_kind_and_name_and_diff_knows_a_rename() {
    let project = game();
    let added = |text: &str, name| {
        text.replace(
            "\n]",
            &format!("\n    Record(kind: \"CraftingRecipe\", name: \"{name}\"),\n]"),
        )
    };
    project.write("base", RECIPES);
    project.write("ours", added(&RECIPES.replace("4.0", "5.0"), "A"));
    project.write("theirs", added(&RECIPES.replace(": 2", ": 3"), "B"));
    project.run("merge base ours theirs").expect(0, &[]);
    assert_eq!(
        project.read("ours").unwrap(),
        added(&added(&RECIPES.replace("4.0", "5.0").replace(": 2", ": 3"), "A"), "B")
    );

    FILES.iter().for_each(|(path, text)| project.write(&path.replacen("assets", "old", 1), text));
    project.run("rename Cart Wagon").expect(0, &[]);
    project.run("set Brew seconds=5").expect(0, &[]);
    let expected = "CraftingRecipe:Brew\n  CraftingRecipe.seconds: 4.0 -> 5.0\nCraftingRecipe:Slow\n  CraftingRecipe.seconds: 4.0 -> 5.0\nWagon\n  renamed from Cart\n";
    assert_eq!(project.run("diff old assets").expect(0, &[]).out, expected);
}

#[test]
fn the_reference_game_spawns_the_same_from_a_pack() {
    let factory = muster_components::Components::factory::<muster::Hecs>();
    let texts = muster::Project::open(repository("assets"), factory.registry().schema());
    let pack = muster::Project::from_pack(texts.pack().unwrap(), texts.schema()).unwrap();
    assert!(pack.library().names().eq(texts.library().names()));
    let [from_texts, from_pack] = [texts, pack].map(|project| {
        let (prefabs, mut world) =
            (project.library().compile(&factory).unwrap(), muster::hecs::World::new());
        prefabs.names().for_each(|name| _ = prefabs.spawn(&mut world, name).unwrap());
        muster::SceneSaver::new(&factory).save(&world, muster::Format::Ron).unwrap().bytes
    });
    assert!(from_texts == from_pack && from_pack.len() > 10_000);
}
