//! `just fuzz PARSER` runs one of these. Nothing may panic, hang or swell; what is refused changes
//! nothing; and what is accepted can be edited, saved, merged and loaded again.

#![no_main]

#[path = "../../../crates/muster/tests/suite/fixture.rs"]
#[rustfmt::skip]
#[allow(dead_code)]
mod fixture;
mod designer;
mod request;

use muster::{hecs::World, net::*, prelude::*, *};
use muster_syntax::SourceFile;
use std::{env, fs, path::PathBuf, sync::LazyLock};

#[derive(Clone, Default)]
struct Cargo {
    all: fixture::Everything,
    links: fixture::Links,
}

reflect_type!(Cargo, {
    reflect_field!(all, replicated);
    reflect_field!(links, replicated);
});
register_components! { struct All: fixture::Components, muster_components::Components { more: [Cargo] } }

static PARSER: LazyLock<String> = LazyLock::new(|| env::var("PARSER").expect("PARSER is set"));
static FACTORY: LazyLock<ComponentFactory<Hecs>> = LazyLock::new(All::factory);
static LIBRARY: LazyLock<Library> = LazyLock::new(|| Library::load("assets", schema()).unwrap());
static PROTOCOL: LazyLock<Protocol<Hecs>> =
    LazyLock::new(|| Protocol::new(&FACTORY, Some(&LIBRARY)).unwrap().packet_size(400));
static SERVER: LazyLock<Server<Hecs>> = LazyLock::new(|| Server::new(&PROTOCOL));

const GOBLIN: &[u8] = include_bytes!("../../../assets/archetypes/enemies/Goblin.ron");
const CHIEF: &[u8] = include_bytes!("../../../assets/archetypes/enemies/GoblinChief.ron");
const SEVERAL: &str = r#"[
    Archetype(name: "X", abstract: true, aliases: ["W"], components: { "Transform": (scale: Multiply(2)) }, children: { "a": (aliases: ["b"]) }),
    Archetype(name: "Y", extends: ["W"], components: { "Transform": Replace((scale: Add((y: 1)))), "Loot": (drops: ["Y"]), "Target": (entity: Some(Child("b"))) }),
    Record(kind: "CraftingRecipe", name: "R", fields: (ingredients: { "Y": 2 })),
    Patch(kind: "CraftingRecipe", target: "R", fields: (ingredients: Append({ "Y": Add(1) }))),
]"#;

fn schema() -> &'static Schema {
    All::registry().schema()
}

fn folder() -> PathBuf {
    PathBuf::from("target/fuzz").join(&*PARSER)
}

/// With its checksum, which a fuzzer would never find.
fn sealed(body: &[u8]) -> Vec<u8> {
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

fn shown(problems: &Diagnostics) {
    problems.iter().take(4).for_each(|one| drop((one.to_string(), one.fix())));
}

fn scene(bytes: &[u8], format: Format) {
    let (mut world, loader) = (World::new(), SceneLoader::new(&FACTORY).archetypes(&LIBRARY));
    match loader.load(&mut world, bytes, format) {
        Ok(loaded) => shown(&loaded.warnings),
        Err(problems) => {
            assert!(world.is_empty());
            return shown(&problems);
        }
    }
    let mut saves = Vec::new();
    for step in 0..3 {
        let saver = || SceneSaver::new(&FACTORY);
        for saver in [saver().as_game(), saver().as_level()] {
            let Ok(saved) = saver.save(&world, format) else { return };
            let mut again = World::new();
            loader.load(&mut again, &saved.bytes, format).unwrap();
            assert_eq!(again.len(), world.len());
            saves.push(saved.bytes);
        }
        edit(&mut world, step);
    }
    merged([bytes, &saves[3], &saves[5]], format);
    merged([&saves[3], bytes, &saves[5]], format);
}

fn edit(world: &mut World, step: usize) {
    let entities = Vec::from_iter(world.iter().map(|entity| entity.entity()));
    let links = fixture::Links { squad: entities.clone(), ..Default::default() };
    for place in world.query_mut::<&mut muster_components::Transform>() {
        place.position[step] += 1.0;
    }
    match (step, entities.last()) {
        (1, Some(&last)) => FACTORY.despawn(world, last).unwrap(),
        _ => _ = world.spawn((links,)),
    }
}

fn merged(texts: [&[u8]; 3], format: Format) {
    let path = PathBuf::from("level").with_extension(format.extension());
    let [base, ours, theirs] = texts.map(|text| SourceFile::decode(&path, text.into()));
    if let (Ok(base), Ok(ours), Ok(theirs)) = (base, ours, theirs) {
        let merged = __private::merge([&base, &ours, &theirs], &path, &LIBRARY, 7);
        merged.into_iter().for_each(|merged| shown(&merged.problems.into_iter().collect()));
    }
}

fn archetype(text: &str) {
    let library = Library::from_texts(
        [("A.ron", text), ("B.ron", r#"(components: { "Bag": () })"#)],
        schema(),
    );
    shown(&library.diagnostics());
    let prefabs = library.compile(&FACTORY);
    prefabs
        .iter()
        .for_each(|all| library.names().for_each(|name| _ = all.spawn(&mut World::new(), name)));
    let project = Project::in_memory([("A.ron", text)], schema());
    let Ok(packed) = project.pack() else { return };
    let packed = Project::from_pack(packed, schema()).unwrap();
    for name in project.library().names() {
        packed.library().get(name).unwrap();
        let child = project
            .library()
            .get(name)
            .unwrap()
            .entities()
            .last()
            .map(|last| format!("{name}/{}", last.path));
        [name.into()].into_iter().chain(child).for_each(|old| {
            _ = Workspace::of(&project).rename(&old, "Other", true).inspect_err(shown)
        });
    }
}

/// `body` is all that follows the checksum.
fn pack(body: &[u8]) {
    let bytes = [b"\x89MPACK\r\n\x01", &crc32fast::hash(body).to_le_bytes()[..], body].concat();
    let Ok(project) = Project::from_pack(bytes, schema()) else { return };
    shown(&project.diagnostics());
    if let Ok(prefabs) = project.library().compile(&FACTORY) {
        prefabs.names().for_each(|name| _ = prefabs.spawn(&mut World::new(), name));
        let _ = prefabs.records::<muster_components::CraftingRecipe>();
    }
}

fn path(text: &str) {
    let (path, value) = text.split_once('=').unwrap_or((text, "1"));
    let mut bag = fixture::Bag {
        items: vec![fixture::item("a", 1)],
        stats: [("a".into(), 1)].into(),
        ..Default::default()
    };
    let mut cargo = Cargo::default();
    for mut target in [ValueMut::new(&mut bag), ValueMut::new(&mut cargo)] {
        let (before, parsed) = (target.view().to_value(), FieldPath::new(target.type_info(), path));
        assert!(parsed.is_ok() || target.view().get_value(path).is_err());
        match target.set_text(path, value) {
            Ok(()) => _ = target.view().get_text(path).unwrap(),
            Err(_) => assert_eq!(target.view().to_value(), before),
        }
    }
    LIBRARY.get("GoblinChief").unwrap().with_settings([text]).inspect_err(shown).ok();
}

/// Messages with a length of two bytes before each.
fn packets(mut bytes: &[u8]) {
    let (mut client, mut world) = (Client::with_salt(&PROTOCOL, 0), World::new());
    while let Some((length, rest)) = bytes.split_first_chunk() {
        let (body, rest) =
            rest.split_at(usize::from(u16::from_le_bytes(*length) % 512).min(rest.len()));
        let (packet, before) = (sealed(body), (world.len(), client.tick()));
        assert!(
            client
                .receive(&mut world, &packet)
                .map_or_else(|why| why.kind() == ErrorKind::Refused, |()| true)
                || before == (world.len(), client.tick())
        );
        let _ = SERVER.accept(&packet);
        bytes = rest;
    }
    assert!(client.acknowledgement().len() <= 400);
}

fn spark(bytes: &[u8]) {
    let path = folder().with_extension("archetype");
    fs::write(&path, bytes).unwrap();
    match SparkArchetype::read(&path, schema()) {
        Ok((read, warnings)) => {
            shown(&warnings);
            archetype(&read.to_ron());
        }
        Err(problems) => shown(&problems),
    }
}

/// Good inputs to start from.
fn seeds() -> Vec<Vec<u8>> {
    let (mut world, prefabs) = (World::new(), LIBRARY.compile(&FACTORY).unwrap());
    let chief = prefabs.spawn(&mut world, "GoblinChief").unwrap();
    let mut small = World::new();
    let flat = small.spawn((fixture::Flat::default(), fixture::Body::default()));
    small.spawn((
        fixture::Bag::default(),
        fixture::Everything::default(),
        fixture::Links { squad: vec![flat], ..Default::default() },
    ));
    world.spawn((Cargo {
        links: fixture::Links { squad: vec![chief; 400], ..Default::default() },
        ..Cargo::default()
    },));
    world.spawn((muster_components::WorldClock::default(),));
    set_name::<Hecs>(&mut world, chief, Some("boss")).unwrap();
    let saves = |format| {
        let saver = |level| {
            if level { SceneSaver::new(&FACTORY).as_level() } else { SceneSaver::new(&FACTORY) }
        };
        [(&small, false), (&world, true)]
            .map(|(world, level)| saver(level).save(world, format).unwrap().bytes)
            .to_vec()
    };
    match &**PARSER {
        "ron" => [
            saves(Format::Ron),
            ["scenes/goblin_camp", "records/potions", "mods/hard_mode/archetypes/hard_mode"]
                .map(|name| fs::read(format!("assets/{name}.ron")).unwrap())
                .into(),
            vec![SEVERAL.into()],
            LIBRARY.names().map(|name| fs::read(LIBRARY.path_of(name).unwrap()).unwrap()).collect(),
        ]
        .concat(),
        "json" => saves(Format::Json),
        "toml" => saves(Format::Toml),
        "binary" => {
            saves(Format::Binary).iter().map(|bytes| bytes[..bytes.len() - 4].to_vec()).collect()
        }
        "path" => [
            r#"items[0].id="b""#,
            r#"stats["a"]=2"#,
            "all.grid[(1, -2)].radius=1.5",
            "all.by_kind[Static]",
            "torch/Transform.position=(y: 2.0)",
        ]
        .map(Vec::from)
        .into(),
        "packet" => {
            let mut server = Server::new(&PROTOCOL);
            let mut connection = server.accept(&Client::with_salt(&PROTOCOL, 0).hello()).unwrap();
            server.update(&world).unwrap();
            let framed = |packet: Vec<u8>| {
                [&(packet.len() as u16 - 4).to_le_bytes(), &packet[..packet.len() - 4]].concat()
            };
            vec![
                server.packets(&mut connection).into_iter().flat_map(framed).collect(),
                b"\x0c\0MUSN\x01\0\0\0\0\x01\x01a".into(),
            ]
        }
        "pack" => {
            vec![Project::in_memory([("all.ron", SEVERAL)], schema()).pack().unwrap().split_off(13)]
        }
        "request" => request::seeds(),
        "spark" => vec![include_bytes!("../seed.archetype").into()],
        "sheet" => designer::sheet_seeds(),
        "condition" => designer::condition_seeds(),
        "schema" => designer::schema_seeds(),
        "cursor" => designer::cursor_seeds(),
        other => panic!("there is no parser `{other}`; `just --list` names them"),
    }
}

libfuzzer_sys::fuzz_target!(
    init: for (index, seed) in seeds().into_iter().enumerate() {
        fs::write(folder().join(format!("seed-{index}")), seed).unwrap();
    },
    |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes);
        match &**PARSER {
            "ron" if text.contains("entities") => scene(bytes, Format::Ron),
            "ron" => {
                archetype(&text);
                merged([GOBLIN, bytes, CHIEF], Format::Ron);
            }
            "json" => scene(bytes, Format::Json),
            "toml" => scene(bytes, Format::Toml),
            "binary" => scene(&sealed(bytes), Format::Binary),
            "path" => path(&text),
            "packet" => packets(bytes),
            "request" => request::run(bytes),
            "pack" => pack(bytes),
            "sheet" => designer::sheet(bytes),
            "condition" => designer::condition(&text),
            "schema" => designer::schema_file(bytes),
            "cursor" => designer::cursor(&text),
            _ => spark(bytes),
        }
    }
);
