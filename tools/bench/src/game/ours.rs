//! Muster on the game, through its public API.

use super::{
    Game, round_trip, spawner,
    workload::{Actor, Errand, model, verify},
};
use crate::{
    ours::{format, load, save},
    rounds::{Timer, timed, timer},
    workload::COUNT,
};
use muster::{
    Format, Library, Prefab, SceneLoader, SceneSaver, Value,
    net::{Client, Protocol, Server},
};

/// An archetype with all the values of an actor. Its references are to itself.
fn archetype<G: Game>(actor: &Actor) -> String {
    let mut components = vec![
        ("Position", Value::of(&actor.position).to_string()),
        ("Look", Value::of(&actor.look).to_string()),
    ];
    if let Some((bag, stats, errand)) = &actor.creature {
        let task = match errand {
            Errand::Idle => "Idle".into(),
            Errand::Patrol(route) => format!("Patrol(route: {})", Value::of(route)),
            Errand::Chase(_) => "Chase(target: Root)".into(),
        };
        components.extend([
            ("Bag", Value::of(bag).to_string()),
            ("Stats", Value::of(stats).to_string()),
            (G::BRAIN, format!("(task: {task})")),
        ]);
    }
    components.extend(actor.owner.map(|_| (G::OWNER, "(entity: Some(Root))".into())));
    let lines = components.iter().map(|(name, value)| format!("{name:?}: {value},"));
    format!("Archetype(components: {{ {} }})", lines.collect::<String>())
}

pub fn row<'a, G: Game>(row: &'static str, actors: &'a [Actor]) -> Option<Timer<'a>> {
    let factory = G::factory();
    match row.split_once('_') {
        Some((name, what)) => {
            let (world, format, loader) = (G::world(actors).0, format(name), factory.clone());
            round_trip::<G>(
                what,
                actors,
                move || save(&factory, &world, format),
                move |bytes| load(&loader, bytes, format),
            )
        }
        None if row == "spawn" => {
            let library = Library::from_texts(
                [("Model.ron", archetype::<G>(&model()))],
                factory.registry().schema(),
            );
            let prefab = Prefab::new(&factory, library.get("Model").unwrap()).unwrap();
            spawner::<G, _>(move |_| {
                let prefab = prefab.clone();
                move |world, _| (0..COUNT).for_each(|_| _ = prefab.spawn(world).unwrap())
            })
        }
        None => delta::<G>(actors),
    }
}

/// The server's whole tick for one client, with packets of 1,200 bytes.
fn delta<'a, G: Game>(actors: &[Actor]) -> Option<Timer<'a>> {
    let protocol = Protocol::new(&G::factory(), None).unwrap().packets_per_tick(4096);
    let (mut server, mut client) = (Server::new(&protocol), Client::new(&protocol));
    let mut connection = server.accept(&client.hello()).unwrap();
    let ((mut world, entities), mut copy) = (G::world(actors), G::World::default());
    let mut tick = move || {
        G::step(&mut world, &entities);
        let (seconds, packets) =
            timed(|| server.update(&world).map(|()| server.packets(&mut connection)).unwrap());
        packets.iter().for_each(|packet| client.receive(&mut copy, packet).unwrap());
        connection.acknowledge(&client.acknowledgement()).unwrap();
        if server.tick() % 25 == 2 {
            let mut expected = G::contents(&world, false);
            expected.sort_by_key(|actor| actor.position.number());
            verify(G::contents(&copy, false), &expected);
        }
        seconds
    };
    tick();
    timer(tick)
}

fn loader<'a, G: Game>(
    bytes: Vec<u8>,
    format: Format,
    library: Option<Library>,
    expected: Vec<Actor>,
) -> Option<Timer<'a>> {
    let factory = G::factory();
    timer(move || {
        let (mut world, loader) = (G::World::default(), SceneLoader::new(&factory));
        let loader = library.iter().fold(loader, SceneLoader::archetypes);
        let (seconds, loaded) = timed(|| loader.load(&mut world, &bytes, format).unwrap());
        assert!(loaded.warnings.is_empty());
        verify(G::contents(&world, false), &expected);
        seconds
    })
}

/// A world of instances of 45 archetypes, with each one's position and owner as overrides: as `how`
/// saves it, and saved whole.
pub fn instances<'a, G: Game>(
    name: &str,
    actors: &[Actor],
    how: fn(SceneSaver<G>) -> SceneSaver<G>,
) -> [Option<Timer<'a>>; 2] {
    const KINDS: usize = 45;
    let (factory, format, mut world) = (G::factory(), format(name), G::World::default());
    let files = (0..KINDS).map(|kind| (format!("Kind{kind}.ron"), archetype::<G>(&actors[kind])));
    let library = Library::from_texts(files, factory.registry().schema());
    let placed = |(index, actor): (usize, &Actor)| {
        let owner = actor
            .owner
            .map_or_else(String::new, |owner| format!("{:?}: (entity: Some({owner}))", G::OWNER));
        let (kind, position) = (index % KINDS, Value::of(&actor.position));
        format!(
            "(id: {index}, archetype: \"Kind{kind}\", components: {{\"Position\": {position}, {owner}}}),"
        )
    };
    let text = format!(
        "Scene(version: 1, entities: [{}])",
        actors.iter().enumerate().map(placed).collect::<String>()
    );
    SceneLoader::new(&factory)
        .archetypes(&library)
        .load(&mut world, text.as_bytes(), Format::Ron)
        .unwrap();
    let instance = |(index, actor): (usize, &Actor)| {
        let mut instance = Actor {
            position: actor.position.clone(),
            owner: actor.owner,
            ..actors[index % KINDS].clone()
        };
        if let Some((_, _, Errand::Chase(target))) = &mut instance.creature {
            *target = index;
        }
        instance
    };
    let (expected, saver) =
        (Vec::from_iter(actors.iter().enumerate().map(instance)), SceneSaver::new(&factory));
    let saver = if format == Format::Json { saver.compact() } else { saver };
    let level = how(saver).save(&world, format).unwrap().bytes;
    [
        loader::<G>(level, format, Some(library), expected.clone()),
        loader::<G>(save(&factory, &world, format), format, None, expected),
    ]
}

/// A saved game that has been through a person's hands, and the same as it was saved. Each entity
/// has a comment and fields out of order; the line ends are CRLF, and `1.0` is `1`.
pub fn edited<'a, G: Game>(name: &str, actors: &[Actor]) -> [Option<Timer<'a>>; 2] {
    let (format, world) = (format(name), G::world(actors).0);
    let saved = SceneSaver::new(&G::factory()).save(&world, format).unwrap().bytes;
    let mut lines = Vec::from_iter(str::from_utf8(&saved).unwrap().lines().map(String::from));
    for at in 1..lines.len() {
        if lines[at].trim_start_matches([' ', '"']).starts_with("tint") {
            lines[at] += if format == Format::Toml { " # warmer?" } else { " // warmer?" };
            lines.swap(at - 1, at);
        }
    }
    let edited = lines.join("\r\n").replace(".0,", " ,").replace(".0)", ")").replace(".0}", "}");
    [edited.into(), saved].map(|bytes| loader::<G>(bytes, format, None, actors.into()))
}
