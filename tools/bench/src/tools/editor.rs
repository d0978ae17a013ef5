//! The editor's frames with 10,000 archetypes and a level of 10,000 entities, against a frame in which nothing happens.

use super::{Assets, LEAF};
use crate::{
    component_reflection::Workload,
    growth::{MS, report, rounds},
    rounds::{quartiles, timed},
    scratch,
    workload::COUNT,
};
use muster::{
    Inspector, SchemaGuard,
    egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, vec2},
};
use muster_editor::Editor;
use std::{fs, thread::sleep, time::Duration};

const ROUNDS: usize = 21;

struct Window {
    editor: Editor,
    ctx: Context,
    frames: u32,
    /// What the last frame said that it has, if it was asked.
    labels: Vec<(String, Pos2)>,
}

impl Window {
    /// The seconds that one frame takes, up to its triangles.
    fn frame(&mut self, events: Vec<Event>) -> f64 {
        self.frames += 1;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1440.0, 900.0)));
        let input = RawInput {
            screen_rect,
            events,
            time: Some(f64::from(self.frames) / 10.0),
            ..RawInput::default()
        };
        let (seconds, nodes) = timed(|| {
            let mut output = self.ctx.run_ui(input, |ui| self.editor.ui(ui));
            output.textures_delta.clear();
            assert!(!self.ctx.tessellate(output.shapes, output.pixels_per_point).is_empty());
            output.platform_output.accesskit_update
        });
        let labels = nodes.into_iter().flat_map(|update| update.nodes).filter_map(|(_, node)| {
            let middle = node.bounds().map(|rect| {
                Pos2::new((rect.x0 + rect.x1) as f32 / 2.0, (rect.y0 + rect.y1) as f32 / 2.0)
            });
            Some((node.label().or(node.value())?.to_owned(), middle?))
        });
        self.labels = labels.collect();
        seconds
    }

    /// A frame with nothing to do, once the other threads have finished what the last edit gave them.
    fn idle(&mut self) -> f64 {
        (0..8).for_each(|_| _ = self.frame(Vec::new()));
        sleep(Duration::from_millis(120));
        quartiles((0..9).map(|_| self.frame(Vec::new())))[1]
    }

    /// The slowest of the frame that has the events and the half second after it, in which the rest catches up.
    fn act(&mut self, events: Vec<Event>) -> f64 {
        [events]
            .into_iter()
            .chain(vec![Vec::new(); 5])
            .map(|events| self.frame(events))
            .fold(0.0, f64::max)
    }

    fn find(&mut self, label: &str) -> Option<Pos2> {
        self.ctx.enable_accesskit();
        self.frame(Vec::new());
        self.ctx.disable_accesskit();
        self.labels.iter().find(|found| found.0 == label).map(|found| found.1)
    }

    /// Presses the pointer on a widget, and returns the event that lets go.
    fn press(&mut self, label: &str) -> Vec<Event> {
        let pos = self.find(label).unwrap_or_else(|| panic!("there is no {label}"));
        let button = |pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.frame(vec![Event::PointerMoved(pos)]);
        self.frame(vec![button(true)]);
        vec![button(false)]
    }

    fn click(&mut self, label: &str) -> f64 {
        let release = self.press(label);
        self.act(release)
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) -> f64 {
        self.act(
            [true, false]
                .map(|pressed| Event::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers,
                })
                .into(),
        )
    }

    fn entities(&self) -> usize {
        self.editor.world().len() as usize
    }
}

/// The bytes that this process has read, where the system says.
fn bytes_read() -> Option<f64> {
    fs::read_to_string("/proc/self/io")
        .ok()?
        .lines()
        .find_map(|line| line.strip_prefix("rchar: ")?.parse().ok())
}

fn open(assets: &Assets) -> Window {
    let entity = |id: usize| {
        let place = format!("(position: ({}.0, 0.0, {}.0))", id % 100 * 4, id / 100 * 4);
        format!(
            "        (id: {id}, archetype: \"Rock{id}\", components: {{ \"Transform3D\": {place} }}),\n"
        )
    };
    let level = assets.folder.join("scenes/field.ron");
    fs::create_dir_all(level.parent().unwrap()).unwrap();
    let entities = String::from_iter((0..COUNT).map(entity));
    fs::write(&level, format!("Scene(\n    version: 1,\n    entities: [\n{entities}    ],\n)\n"))
        .unwrap();
    SchemaGuard::new(Workload::registry().schema(), &assets.folder).update().unwrap();
    let mut editor = Editor::without_project(Some(&Workload::factory()), Inspector::new());
    let _ = fs::remove_dir_all(scratch().join("editor"));
    editor.remember_in(scratch().join("editor"));
    editor.open_project(&assets.folder, &[], None).unwrap();
    editor.open(level).unwrap();
    let mut window = Window { editor, ctx: Context::default(), frames: 0, labels: Vec::new() };
    // The project's other thread reads the scenes once.
    (0..10).for_each(|_| _ = window.idle());
    window
}

pub fn frames(assets: &Assets) {
    let (mut window, ctrl) = (open(assets), Modifiers::COMMAND);
    let read_before = bytes_read();
    // This scrolls to the end of the tree, where new entities go.
    window.key(ctrl, Key::A);
    window.idle();
    let last = "Entity Rock9990";
    window.click(last);

    let release = window.press("Move X");
    let start = window.find("Move X").unwrap();
    let mut distance = 0.0;
    let drags = rounds(ROUNDS, || {
        distance += 5.0;
        window.act(vec![Event::PointerMoved(start + vec2(-distance, 0.0))])
    });
    window.act(release);
    assert!(window.find("Move X").unwrap().x < start.x - 90.0);
    report(
        "a frame that drags / an idle one",
        MS,
        2.0,
        &Vec::from_iter(drags.into_iter().map(|drag| [drag, window.idle()])),
    );

    for (name, modifiers, key, change) in [
        ("duplicates", ctrl, Key::D, 1),
        ("groups", ctrl, Key::G, 1),
        ("deletes", Modifiers::NONE, Key::Delete, -1),
    ] {
        let mut undos = Vec::new();
        let pairs = rounds(ROUNDS, || {
            window.click(last);
            let (idle, edit) = (window.idle(), window.key(modifiers, key));
            assert_eq!(window.entities(), COUNT.strict_add_signed(change));
            // The next frame drops that world.
            window.key(ctrl, Key::Z);
            window.key(ctrl, Key::Y);
            undos.push([window.idle(), window.key(ctrl, Key::Z)]);
            [edit, idle]
        });
        report(&format!("a frame that {name} / an idle one"), MS, 2.0, &pairs);
        if key == Key::G {
            report(
                "a frame that undoes that / an idle one",
                MS,
                2.0,
                &Vec::from_iter(undos.into_iter().map(|[idle, undo]| [undo, idle])),
            );
        }
    }

    window.click("Search archetypes");
    window.frame(vec![Event::Text(format!("Rock{LEAF}"))]);
    window.click(&format!("Archetype Rock{LEAF}"));
    window.click("Search archetypes");
    window.key(ctrl, Key::A);
    window.key(Modifiers::NONE, Key::Backspace);
    window.key(Modifiers::NONE, Key::Escape);
    let pairs = rounds(ROUNDS, || {
        let (idle, edit) = (window.idle(), window.click("Remove RigidBody"));
        assert!(window.find("Remove RigidBody").is_none());
        window.key(ctrl, Key::Z);
        [edit, idle]
    });
    report("a frame that takes a component from an archetype / an idle one", MS, 2.0, &pairs);

    if let Some((before, after)) = read_before.zip(bytes_read()) {
        let folder = assets.texts.iter().map(String::len).sum::<usize>() as f64;
        report(
            "bytes read during all those edits / of the archetypes",
            ("kB", 1e-3),
            0.05,
            &[[after - before, folder]],
        );
    }
}
