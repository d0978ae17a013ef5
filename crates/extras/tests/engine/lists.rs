use crate::*;
use bevy::camera::{ScalingMode, visibility::RenderLayers};
use muster::{Edit, History, SceneLoader};

const MODEL: (&str, &str) = ("sword.gltf", include_str!("triangle.gltf"));

const STAGE: (&str, &str) = (
    "Stage.ron",
    r#"Archetype(components: { "Name": (text: "Stage"), "Transform": (), "Visibility": Visible }, children: {
        "sign": (components: {
            "Sprite": (color: Hsla((hue: 30.0)), custom_size: Some((2.0, 1.0)), image_mode: Sliced((max_corner_scale: 2.0))),
            "Anchor": ((0.5, 0.0)), "RenderLayers": (layers: [0, 70]),
        }),
        "blade": (components: {
            "Mesh3d": ("sword.gltf#Mesh0/Primitive0"), "MeshMaterial3d": ("sword.gltf#Material0/std"), "NotShadowCaster": (),
        }),
        "lamp": (components: { "PointLight": (range: 3.0, shadow_maps_enabled: true) }),
        "spot": (components: { "SpotLight": (outer_angle: 0.5, shadow_maps_enabled: true) }),
        "sun": (components: { "DirectionalLight": (illuminance: 5.0, shadow_maps_enabled: true) }),
        "pane": (components: { "RectLight": (width: 2.0) }),
        "eye": (components: { "Camera3d": (), "Projection": Perspective((fov: 1.0)), "AmbientLight": (brightness: 9.0), "Msaa": Off }),
        "map": (components: {
            "Camera2d": (), "Camera": (order: 1, output_mode: Write(clear_color: None)), "Msaa": Off,
            "Projection": Orthographic((scaling_mode: FixedVertical(viewport_height: 9.0))),
        }),
    })"#,
);

fn the<T: Component + Clone>(game: &mut Game) -> T {
    game.world().query::<&T>().single(game.app.world()).unwrap().clone()
}

fn stage() -> (Game, Entity) {
    let mut game = Game::new(&[MODEL, STAGE]);
    let stage = game.spawn("Stage");
    let (mesh, material) =
        (the::<Mesh3d>(&mut game), the::<MeshMaterial3d<StandardMaterial>>(&mut game));
    game.until(|world| {
        world.resource::<Assets<Mesh>>().contains(&mesh.0)
            && world.resource::<Assets<StandardMaterial>>().contains(&material.0)
    });
    (game, stage)
}

#[test]
fn an_archetype_sets_bevys_components() {
    let (mut game, stage) = stage();
    assert_eq!(game.world().get::<Name>(stage).unwrap(), &Name::new("Stage"));
    assert_eq!(the::<Sprite>(&mut game).color.hue(), 30.0);
    assert_eq!(the::<RenderLayers>(&mut game), RenderLayers::from_layers(&[0, 70]));
    assert_eq!(
        (the::<PointLight>(&mut game).range, the::<AmbientLight>(&mut game).brightness),
        (3.0, 9.0)
    );
    let mut flat = game.world().query_filtered::<&Projection, With<Camera2d>>();
    let Ok(Projection::Orthographic(flat)) = flat.single(game.app.world()) else { panic!() };
    assert!(
        matches!(flat.scaling_mode, ScalingMode::FixedVertical { viewport_height: 9.0 })
            && flat.near < 0.0
    );
}

#[test]
fn a_running_game_is_saved_with_no_warning_and_comes_back_the_same() {
    let (mut game, _) = stage();
    game.world().insert_resource(ClearColor(Color::srgb(0.1, 0.2, 0.3)));
    let mut cameras = game.world().query_filtered::<&mut Camera, With<Camera2d>>();
    cameras.single_mut(game.world()).unwrap().output_mode = bevy::camera::CameraOutputMode::Write {
        blend_state: Some(bevy::render::render_resource::BlendState::ALPHA_BLENDING),
        clear_color: ClearColorConfig::None,
    };
    let lines = |text: String| {
        let mut lines = Vec::from_iter(
            text.lines().filter(|line| line.trim_start().starts_with('"')).map(String::from),
        );
        lines.sort();
        lines
    };
    let before = lines(game.saved());
    assert!(before.len() > 40);
    for file in ["save.ron", "save.json", "save.toml", "save.bin"] {
        game.reload(file);
        assert_eq!(lines(game.saved()), before, "{file}");
    }
}

#[test]
fn a_level_has_no_override_for_what_bevy_adds_or_works_out() {
    let (mut game, _) = stage();
    let saved =
        SceneSaver::new(&game.factory()).as_level().save(game.world(), Format::Ron).unwrap();
    let text = String::from_utf8(saved.bytes).unwrap();
    assert!(saved.warnings.is_empty() && text.contains("\"Stage\""), "{}", saved.warnings);
    assert!(text.contains("components: {}") && text.matches("id:").count() == 1, "{text}");
}

#[test]
fn a_despawn_is_undone() {
    let (mut game, entity) = stage();
    let mut history = History::new(&game.factory());
    history.apply(game.world(), Edit::Despawn { entity }).unwrap();
    game.until(|_| true);
    history.undo(game.world()).unwrap();
    game.until(|_| true);
    assert_eq!(the::<SpotLight>(&mut game).outer_angle, 0.5);
    game.saved();
}

#[test]
fn a_mesh_that_is_no_sprites_is_reported() {
    let mut game = Game::new(&[]);
    game.world().spawn(Mesh2d::default());
    let saved = SceneSaver::new(&game.factory()).save(game.world(), Format::Ron).unwrap();
    assert!(saved.warnings.to_string().contains("Mesh2d"));
}

#[test]
fn the_entities_of_a_gltf_scene_are_neither_saved_nor_doubled() {
    let sword =
        ("Sword.ron", r#"Archetype(components: { "WorldAssetRoot": ("sword.gltf#Scene0") })"#);
    let mut game = Game::new(&[MODEL, sword]);
    game.spawn("Sword");
    for _ in 0..3 {
        game.until(|world| world.query::<&Mesh3d>().iter(world).count() > 0);
        the::<Mesh3d>(&mut game);
        let text = game.saved();
        assert!(text.contains("sword.gltf#Scene0") && !text.contains("Blade"), "{text}");
        game.reload("save.ron");
    }
}

#[test]
fn a_scene_that_arrives_under_a_disabled_root_is_derived_and_disabled() {
    let sword =
        ("Sword.ron", r#"Archetype(components: { "WorldAssetRoot": ("sword.gltf#Scene0") })"#);
    let mut game = Game::new(&[MODEL, sword]);
    let (factory, root) = (game.factory(), game.world().commands().spawn_archetype("Sword").id());
    game.world().flush();
    game.app.update();
    factory.set_enabled(game.world(), root, false).unwrap();
    game.until(|world| {
        world
            .query_filtered::<&Mesh3d, With<bevy::ecs::entity_disabling::Disabled>>()
            .iter(world)
            .count()
            == 1
    });
    assert!(!game.saved().contains("Blade"));
    factory.set_enabled(game.world(), root, true).unwrap();
    the::<Mesh3d>(&mut game);
}

#[test]
fn a_delayed_command_is_not_saved_and_outlasts_a_load() {
    let (mut game, _) = stage();
    game.world().commands().delayed().secs(0.3).insert_resource(ClearColor(Color::WHITE));
    game.reload("save.ron");
    game.saved();
    game.until(|world| world.resource::<ClearColor>().0 == Color::WHITE);
}

#[test]
fn what_bevy_has_made_from_a_component_goes_and_comes_with_it() {
    let tree = (
        "Tree.ron",
        r#"Archetype(components: { "WorldAssetRoot": ("sword.gltf#Scene0"), "Sprite": () })"#,
    );
    let mut game = Game::new(&[MODEL, tree]);
    let (factory, tree) = (game.factory(), game.spawn("Tree"));
    let drawn = |world: &mut World| {
        (world.query::<&Mesh2d>().iter(world).count(), world.query::<&Mesh3d>().iter(world).count())
    };
    for is_on in [true, false, true, false] {
        for component in ["WorldAssetRoot", "Sprite"] {
            factory.set_component_enabled(game.world(), tree, component, is_on).unwrap();
        }
        game.until(|world| drawn(world).1 >= usize::from(is_on));
        assert_eq!(drawn(game.world()), (is_on.into(), is_on.into()));
    }
    assert!(factory.remove(game.world(), tree, "Transform").is_err());
    factory.remove(game.world(), tree, "Sprite").unwrap();
    game.saved();
}

#[test]
fn a_timer_comes_back_as_it_was_at_any_moment() {
    let (factory, ms) = (All::factory::<Bevy>(), Duration::from_millis);
    for (mode, duration) in [TimerMode::Once, TimerMode::Repeating]
        .into_iter()
        .flat_map(|mode| [(mode, 0), (mode, 100)])
    {
        let mut fuse = Fuse { timer: Timer::new(ms(duration), mode), ..default() };
        for (step, delta) in [0, 30, 70, 5, 350, 1, 10].into_iter().enumerate() {
            fuse.timer.tick(ms(delta));
            fuse.watch.tick(ms(delta));
            if step == 4 {
                fuse.timer.pause();
                fuse.watch.pause();
            }
            let (mut world, mut copy) = (World::new(), World::new());
            world.spawn(fuse.clone());
            let saved = SceneSaver::new(&factory).save(&world, Format::Ron).unwrap();
            let loaded =
                SceneLoader::new(&factory).load(&mut copy, &saved.bytes, Format::Ron).unwrap();
            assert_eq!(copy.get::<Fuse>(loaded.entities[0]), Some(&fuse));
        }
    }
}

#[test]
fn the_lists_can_be_replicated_and_their_schema_read_by_the_tools() {
    let assets = TempDir::new().unwrap();
    let schema = All::registry().schema();
    muster::SchemaGuard::new(schema, &assets).update().unwrap();
    assert_eq!(&muster::read_schema(assets.path().join("schema.ron")).unwrap(), schema);

    let protocol = muster::net::Protocol::new(&All::factory::<Bevy>(), None).unwrap();
    let (mut server, mut client) =
        (muster::net::Server::new(&protocol), muster::net::Client::new(&protocol));
    let (mut world, mut copy, mut connection) =
        (World::new(), World::new(), server.accept(&client.hello()).unwrap());
    world.spawn((Name::new("Ghost"), Visibility::Hidden, Transform::from_xyz(1.0, 2.0, 3.0)));
    server.update(&world).unwrap();
    server
        .packets(&mut connection)
        .iter()
        .for_each(|packet| client.receive(&mut copy, packet).unwrap());
    let twin = copy.query::<(&Name, &Visibility, &Transform)>().single(&copy).unwrap();
    assert_eq!(
        (twin.0.as_str(), twin.1, twin.2.translation.y),
        ("Ghost", &Visibility::Hidden, 2.0)
    );
}
