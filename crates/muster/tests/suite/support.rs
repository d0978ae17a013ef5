//! Short ways to say what many tests say.

use muster::{
    ComponentFactory, Diagnostics, Format, Hecs, Loaded, SceneLoader, SceneSaver, hecs::World,
};

pub const FORMATS: [Format; 4] = [Format::Ron, Format::Json, Format::Toml, Format::Binary];

/// Asserts the diagnostics exactly: each is `level line: words of its message or help`.
#[track_caller]
pub fn says(found: &Diagnostics, expected: &[&str]) {
    assert_eq!(found.len(), expected.len(), "{found:?}");
    for (one, expected) in found.iter().zip(expected) {
        let line = one.location().and_then(|at| at.position()).map_or(0, |(line, _)| line);
        let (head, words) = expected.split_once(": ").unwrap();
        let text = format!("{}; {}", one.message(), one.help().unwrap_or_default());
        assert!(
            head == format!("{} {line}", if one.is_error() { "error" } else { "warning" })
                && text.contains(words),
            "wanted {expected} in {found:?}"
        );
    }
}

#[track_caller]
pub fn save(factory: &ComponentFactory<Hecs>, world: &World, format: Format) -> Vec<u8> {
    let saved = SceneSaver::new(factory).save(world, format).unwrap();
    says(&saved.warnings, &[]);
    saved.bytes
}

#[track_caller]
pub fn load(
    factory: &ComponentFactory<Hecs>,
    bytes: impl AsRef<[u8]>,
    format: Format,
) -> (World, Loaded<Hecs>) {
    let mut world = World::new();
    let loaded = SceneLoader::new(factory).load(&mut world, bytes.as_ref(), format).unwrap();
    (world, loaded)
}

pub fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

/// A RON scene of one entity, on one line.
pub fn scene_of(components: &str) -> String {
    format!("Scene(version: 1, entities: [(id: 0, parent: None, components: {{ {components} }})])")
}

/// Appends a CRC-32 from a salt, as a packet has it. A binary scene has the salt 0.
pub fn sealed(salt: u32, body: &[u8]) -> Vec<u8> {
    let step = |crc: u32, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1));
    let crc = !body.iter().fold(!salt, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step));
    [body, &crc.to_le_bytes()].concat()
}

/// Seeded numbers, for tests that choose each step by the state that the last one left.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    pub fn one_of<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())].clone()
    }
}
