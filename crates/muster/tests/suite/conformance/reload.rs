//! Live reload.

use super::*;
use crate::support::{Dice, says};
use muster::{Edit, History, Instance, LiveArchetypes, Overrides, Pool, Reloaded, WhenEmpty};

pub struct Folder<A: TestWorld> {
    dir: tempfile::TempDir,
    pub live: LiveArchetypes<A>,
}

impl<A: TestWorld> Folder<A> {
    pub fn new(game: &mut Game<A>, files: &[(&str, &str)]) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let mut folder = Self { live: LiveArchetypes::open(dir.path(), &game.factory), dir };
        says(&folder.write(game, files).diagnostics, &[]);
        folder
    }

    pub fn write(&mut self, game: &mut Game<A>, files: &[(&str, &str)]) -> Reloaded {
        let folder = self.dir.path().join("archetypes");
        std::fs::create_dir_all(&folder).unwrap();
        for (name, text) in files {
            std::fs::write(folder.join(format!("{name}.ron")), format!("Archetype({text})"))
                .unwrap();
        }
        self.live.reload(&mut game.world)
    }

    pub fn spawn(&self, game: &mut Game<A>) -> A::Entity {
        self.live.prefabs().spawn(&mut game.world, "Ship").unwrap()
    }
}

const SHIP: (&str, &str) = ("Ship", r#"extends: ["Hull"]"#);

pub fn changes_only_what_changed<A: TestWorld>(mut game: Game<A>) {
    let hull = r#"components: { "Health": (points: 5), "Engine": () }"#;
    let mut folder = Folder::new(&mut game, &[SHIP, ("Hull", hull), ("Rock", "")]);
    let [plain, edited] = [0; 2].map(|_| folder.spawn(&mut game));
    let same = Overrides::new().set("Health.points", 5_u32);
    let overridden = folder.live.prefabs().spawn_with(&mut game.world, "Ship", &same).unwrap();
    History::new(&game.factory)
        .apply(&mut game.world, Edit::set(edited, "Health", "points", 6))
        .unwrap();
    game.put(plain, Health { points: 5, locked: true, scratch: 3 });
    game.put(plain, Aim::default());

    let hull = r#"components: { "Health": (points: 8), "Turbo": () }, children: { "gun": () }"#;
    let reloaded = folder.write(&mut game, &[("Hull", hull)]);
    assert_eq!((reloaded.changed, reloaded.instances), (vec!["Hull".into(), "Ship".into()], 3));
    assert_eq!(game.read::<Health>(plain), Health { points: 8, locked: true, scratch: 3 });
    assert_eq!([edited, overridden].map(|one| game.read::<Health>(one).points), [6, 5]);
    let has = ["Engine", "Turbo", "Aim"].map(|name| game.factory.has(&game.world, plain, name));
    assert_eq!(has, [false, true, true].map(Ok));
    assert_eq!(game.factory.children(&game.world, plain).len(), 1);
    assert_eq!(folder.write(&mut game, &[]).instances, 0);
}

fn random_entity(dice: &mut Dice, depth: usize) -> String {
    let mut components = vec![
        format!(r#""Health": (points: {}),"#, dice.below(3)),
        format!(r#""Squad": (banners: {}),"#, dice.one_of(&["[]", r#"["a"]"#, r#"Append(["b"])"#])),
        format!(r#""Aim": (target: {}),"#, dice.one_of(&["None", "Some(Root)"])),
        r#""Turbo": (),"#.into(),
    ];
    components.retain(|_| dice.below(2) == 0);
    let mut children = String::new();
    for name in ["a", "b", "c"] {
        if depth > 0 && dice.below(2) == 0 {
            children += &format!("{name:?}: ({}),", random_entity(dice, depth - 1));
        }
    }
    format!("components: {{ {} }}, children: {{ {children} }}", components.concat())
}

/// The values and the shape of an instance, with references as places in it.
fn shape<A: TestWorld>(game: &Game<A>, root: A::Entity) -> Vec<String> {
    let all = game.factory.subtree(&game.world, root);
    let place = |entity: Option<A::Entity>| all.iter().position(|&one| Some(one) == entity);
    let line = |&entity: &A::Entity| {
        let values = game.factory.components(&game.world, entity).unwrap().into_iter().map(
            |info| match info.name() {
                "Aim" => format!("Aim {:?}", place(game.aim(entity))),
                name => {
                    format!("{name} {:?}", game.factory.get(&game.world, entity, info).unwrap())
                }
            },
        );
        let index = Instance::of::<A>(&game.world, entity).unwrap().index();
        let parent = place(game.factory.parent(&game.world, entity));
        format!("{index} {parent:?} {:?}", values.collect::<Vec<_>>())
    };
    all.iter().map(line).collect()
}

pub fn many_times_equals_one_load<A: TestWorld>(mut game: Game<A>) {
    let (mut dice, mut folder) = (Dice(1), Folder::new(&mut game, &[SHIP, ("Hull", "")]));
    let old = folder.spawn(&mut game);
    for _ in 0..150 {
        let (name, head) = dice.one_of(&[("Hull", ""), ("Ship", r#"extends: ["Hull"],"#)]);
        let text = format!("{head}{}", random_entity(&mut dice, 2));
        // Random children often look like each other's overrides.
        let found = folder.write(&mut game, &[(name, &text)]).diagnostics;
        says(&found.into_iter().filter(|one| one.code() != "twin-child").collect(), &[]);
        let prefabs = muster::Prefabs::load(folder.dir.path(), &game.factory).unwrap();
        assert!(prefabs.names().eq(["Hull", "Ship"]));
        let fresh = prefabs.spawn(&mut game.world, "Ship").unwrap();
        assert_eq!(shape(&game, old), shape(&game, fresh));
        game.factory.despawn(&mut game.world, fresh).unwrap();
        assert_eq!(A::entities(&game.world).len(), shape(&game, old).len());
    }
}

pub fn keeps_the_last_good_version<A: TestWorld>(mut game: Game<A>) {
    let hull = |points: &str| format!(r#"components: {{ "Health": (points: {points}) }}"#);
    let mut folder = Folder::new(&mut game, &[SHIP, ("Hull", &hull("5"))]);
    folder.spawn(&mut game);
    let path = folder.dir.path().join("archetypes/Hull.ron");
    let whole = format!("Archetype({})", hull("77"));
    for written in 0..whole.len() {
        std::fs::write(&path, &whole[..written]).unwrap();
        let reloaded = folder.write(&mut game, &[]);
        assert!(reloaded.diagnostics.has_errors(), "{}", &whole[..written]);
        assert_eq!((reloaded.changed.len(), game.visible()), (0, vec![5]));
    }
    folder.spawn(&mut game);
    assert_eq!(game.visible(), [5, 5]);
    says(&folder.write(&mut game, &[("Hull", &hull("77"))]).diagnostics, &[]);
    assert_eq!(game.visible(), [77, 77]);
}

pub fn reaches_pools<A: TestWorld>(mut game: Game<A>) {
    let ship = |points: u32| format!(r#"components: {{ "Health": (points: {points}) }}"#);
    let mut folder = Folder::new(&mut game, &[("Ship", &ship(1))]);
    let prefab = folder.live.prefabs().get("Ship").unwrap();
    let mut pool = Pool::new(prefab, &mut game.world, 2, WhenEmpty::Refuse).unwrap();
    let lease = pool.acquire(&mut game.world).unwrap();
    folder.write(&mut game, &[("Ship", &ship(2))]);
    assert_eq!(game.visible(), [2]);
    pool.set_prefab(folder.live.prefabs().get("Ship").unwrap());
    pool.release(&mut game.world, lease).unwrap();
    (0..2).for_each(|_| _ = pool.acquire(&mut game.world).unwrap());
    assert_eq!(game.visible(), [2, 2]);
}

pub fn keeps_components_that_an_edit_added<A: TestWorld>(mut game: Game<A>) {
    let mut folder = Folder::new(&mut game, &[("Ship", r#"children: { "gun": () }"#)]);
    let (ship, mut history) = (folder.spawn(&mut game), History::new(&game.factory));
    let gun = game.factory.children(&game.world, ship)[0];
    for entity in [ship, gun] {
        history
            .apply(&mut game.world, Edit::AddComponent { entity, component: "Health".into() })
            .unwrap();
    }
    folder.write(&mut game, &[("Ship", r#"components: { "Health": () }"#)]);
    folder.write(&mut game, &[("Ship", "")]);
    assert_eq!(game.visible(), [0, 0]);
}

pub fn reaches_a_component_that_undo_brings_back<A: TestWorld>(mut game: Game<A>) {
    let ship = |points: u32| format!(r#"components: {{ "Health": (points: {points}) }}"#);
    let mut folder = Folder::new(&mut game, &[("Ship", &ship(10))]);
    let (entity, mut history) = (folder.spawn(&mut game), History::new(&game.factory));
    history
        .apply(&mut game.world, Edit::RemoveComponent { entity, component: "Health".into() })
        .unwrap();
    folder.write(&mut game, &[("Ship", &ship(20))]);
    history.undo(&mut game.world).unwrap();
    assert_eq!(game.visible(), [20]);
}
