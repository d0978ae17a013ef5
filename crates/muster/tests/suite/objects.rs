//! Methods, bases, traits, properties, user data and partial values.

use crate::fixture::{Body, Shape};
use muster::{
    ErrorKind, Partial, Receiver, Rules, TypeInfo, Value, ValueMut, ValueRef, glam::Vec3,
    prelude::*,
};

trait Damageable {
    fn damage(&mut self, amount: f32);
    fn is_alive(&self) -> bool;
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Actor {
    name: String,
    health: f32,
}

impl Actor {
    fn heal(&mut self, amount: f32) -> Result<f32, &'static str> {
        self.health +=
            (amount >= 0.0).then_some(amount).ok_or("cannot heal by a negative amount")?;
        Ok(self.health)
    }
    fn rename(&mut self, name: &str) {
        self.name = name.into();
    }
    fn title(&self) -> &str {
        &self.name
    }
    fn reach(from: &Vec3, steps: &[f32]) -> f32 {
        from.x + steps.iter().sum::<f32>()
    }
}

impl Damageable for Actor {
    fn damage(&mut self, amount: f32) {
        self.health -= amount;
    }
    fn is_alive(&self) -> bool {
        self.health > 0.0
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Monster {
    rage: u8,
    actor: Actor,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Dragon {
    monster: Monster,
    wings: u8,
}

impl Dragon {
    fn title(&self) -> String {
        format!("{} the Terrible", self.monster.actor.name)
    }
}

mod private {
    #[derive(Debug, Clone, PartialEq)]
    pub struct Span {
        low: i32,
        high: i32,
        label: String,
    }

    impl Default for Span {
        fn default() -> Self {
            Self { low: 0, high: 1, label: String::new() }
        }
    }

    impl Span {
        pub fn low(&self) -> i32 {
            self.low
        }
        pub fn high(&self) -> i32 {
            self.high
        }
        pub fn label(&self) -> &str {
            &self.label
        }
        pub fn set_low(&mut self, low: i32) -> Result<(), String> {
            (low <= self.high)
                .then(|| self.low = low)
                .ok_or(format!("{low} is above {}", self.high))
        }
        pub fn set_high(&mut self, high: i32) -> Result<(), String> {
            (high >= self.low)
                .then(|| self.high = high)
                .ok_or(format!("{high} is below {}", self.low))
        }
        pub fn set_label(&mut self, label: &str) {
            self.label = label.into();
        }
    }
}
pub use private::Span;

#[derive(Debug, PartialEq)]
struct Unit(&'static str);

reflect_trait!(Damageable);
reflect_trait!(Debug as std::fmt::Debug);
reflect_type!(Actor, value, implements(Damageable), data = Unit("actor"), {
    reflect_method!(fn heal(&mut self, amount: f32) -> Result<f32, &'static str>, "Heal", category = "Combat");
    reflect_field!(name);
    reflect_field!(health, max = 500.0, data = Unit("hp"), data = 7_u8);
    reflect_method!(fn rename(&mut self, name: &str));
    reflect_method!(fn title(&self) -> &str);
    reflect_method!(fn reach(from: &Vec3, steps: &[f32]) -> f32);
});
reflect_type!(Monster, {
    reflect_field!(rage);
    reflect_field!(actor, base);
});
reflect_type!(Dragon, implements(Debug), {
    reflect_field!(monster, base);
    reflect_field!(wings);
    reflect_method!(fn title(&self) -> String);
});
reflect_type!(Span, {
    reflect_property!(low, "Low", get = Span::low, set = Span::set_low, min = -100);
    reflect_property!(high, get = Span::high, set = Span::set_high);
    reflect_property!(label, get = Span::label, set = Span::set_label);
    reflect_property!(length, get = |span| span.high() - span.low());
    ..
});
register_components! { pub struct Objects { all: [Monster, Dragon, Span] } }

#[test]
fn methods_are_listed_and_called_by_name() {
    let info = TypeInfo::of::<Actor, _>();
    let heal = info.method("heal").unwrap();
    assert_eq!(
        (heal.receiver(), heal.category(), heal.params()[0].name()),
        (Receiver::Mut, Some("Combat"), "amount")
    );
    let signatures: Vec<_> = info.methods().iter().map(ToString::to_string).collect();
    assert_eq!(
        signatures[1..],
        [
            "fn rename(&mut self, name: String)",
            "fn title(&self) -> String",
            "fn reach(from: Vec3, steps: List<f32>) -> f32"
        ]
    );

    let mut actor = Actor::default();
    assert_eq!(ValueMut::new(&mut actor).call("heal", &[5.into()]), Ok(Value::F32(5.0)));
    ValueMut::new(&mut actor).call("rename", &["Bo".into()]).unwrap();
    assert_eq!(ValueRef::new(&actor).call("title", &[]), Ok("Bo".into()));
    assert_eq!(
        info.call("reach", &[Value::of(&Vec3::X), Value::of(&vec![2.0_f32, 3.0])]),
        Ok(Value::F32(6.0))
    );
}

#[test]
fn a_wrong_call_shows_the_signature() {
    let mut actor = Actor::default();
    let wrong = [
        ValueMut::new(&mut actor).call("heal", &[]),
        ValueMut::new(&mut actor).call("heal", &["lots".into()]),
        ValueRef::new(&actor).call("heal", &[1.into()]),
        TypeInfo::of::<Actor, _>().call("heal", &[1.into()]),
    ];
    for error in wrong.map(Result::unwrap_err) {
        assert_eq!(error.kind(), ErrorKind::BadCall);
        assert!(
            error.message().ends_with("`fn heal(&mut self, amount: f32) -> Result<f32>`"),
            "{error}"
        );
    }
    let refused = ValueMut::new(&mut actor).call("heal", &[(-1).into()]).unwrap_err();
    assert_eq!(
        (refused.kind(), &*refused.to_string()),
        (ErrorKind::Refused, "Actor.heal: cannot heal by a negative amount")
    );
    assert!(ValueMut::new(&mut actor).call("hael", &[]).unwrap_err().message().contains("`heal`"));
    assert_eq!(actor, Actor::default());
}

#[test]
fn bases_lend_their_fields_and_methods() {
    let (actor, monster, info) =
        (TypeInfo::of::<Actor, _>(), TypeInfo::of::<Monster, _>(), TypeInfo::of::<Dragon, _>());
    assert_eq!(
        info.fields().iter().map(|f| f.name()).collect::<Vec<_>>(),
        ["rage", "name", "health", "wings"]
    );
    assert_eq!(info.own_fields().map(|f| f.name()).collect::<Vec<_>>(), ["wings"]);
    assert_eq!((info.own_methods().count(), info.methods().len()), (1, 4));
    let health = info.field("health").unwrap();
    assert_eq!(
        (health.inherited_from(), health.offset()),
        (Some(actor), Some(std::mem::offset_of!(Dragon, monster.actor.health)))
    );
    assert!(info.is_a(actor) && info.is_a(info) && !monster.is_a(info));
    assert_eq!(Objects::registry().derived_from(actor).collect::<Vec<_>>(), [monster, info]);

    let mut dragon = Dragon::default();
    let mut value = ValueMut::new(&mut dragon);
    value.set("name", "Ash").and(value.call("heal", &[9.into()]).map(drop)).unwrap();
    assert_eq!(value.set("health", 501.0).unwrap_err().kind(), ErrorKind::OutOfRange);
    assert_eq!(value.call("title", &[]), Ok("Ash the Terrible".into()));
    assert_eq!(value.view().as_base(actor).unwrap().call("title", &[]), Ok("Ash".into()));
    assert_eq!(
        value.view().to_value().to_string(),
        r#"(rage: 0, name: "Ash", health: 9.0, wings: 0)"#
    );
    assert_eq!(value.into_base(actor).unwrap().downcast::<Actor>().unwrap().health, 9.0);
}

#[test]
fn traits_are_reached_from_a_component_found_by_name() {
    let (factory, mut world) = (Objects::factory::<muster::Hecs>(), muster::hecs::World::new());
    let entity = world.spawn((Dragon::default(), Span::default()));
    ReflectDamageable::get_mut(factory.get_mut(&mut world, entity, "Dragon").unwrap())
        .unwrap()
        .damage(-3.0);
    let dragon = factory.get(&world, entity, "Dragon").unwrap();
    assert!(ReflectDamageable::get(dragon.view()).unwrap().is_alive());
    assert!(format!("{:?}", ReflectDebug::get(dragon.view()).unwrap()).contains("health: 3.0"));
    assert!(ReflectDamageable::get(factory.get(&world, entity, "Span").unwrap().view()).is_none());
    assert!(
        dragon.view().type_info().implements("Damageable")
            && !TypeInfo::of::<Monster, _>().implements("Debug")
    );
}

#[test]
fn user_data_is_found_by_its_type() {
    let info = TypeInfo::of::<Actor, _>();
    let health = info.field("health").unwrap();
    assert_eq!(
        (info.data(), health.data(), health.data::<u8>(), info.data::<u8>()),
        (Some(&Unit("actor")), Some(&Unit("hp")), Some(&7), None)
    );
}

#[test]
fn properties_go_through_their_setters() {
    let mut span = Span::default();
    let mut value = ValueMut::new(&mut span);
    value.set("high", 10).and(value.set("label", "ten")).unwrap();
    assert_eq!(value.view().get("length"), Ok(10));
    assert_eq!(value.set("low", 11).unwrap_err().to_string(), "Span.low: 11 is above 10");
    assert_eq!(value.set("low", -101).unwrap_err().kind(), ErrorKind::OutOfRange);
    assert_eq!(
        value.reborrow().with_rules(Rules::Stored).set("length", 1).unwrap_err().kind(),
        ErrorKind::ReadOnly
    );

    value
        .set_value("", &Value::fields([("low", 20.into()), ("high", 30.into())]))
        .expect("`low` waits for `high`");
    let refused = Value::fields([("label", "lost".into()), ("low", 99.into())]);
    assert_eq!(value.set_value("", &refused).unwrap_err().kind(), ErrorKind::Refused);
    assert_eq!(value.view().to_saved_value().to_string(), r#"(low: 20, high: 30, label: "ten")"#);
}

#[test]
fn values_are_created_cloned_compared_and_patched() {
    let registry = crate::fixture::Components::registry();
    let old = registry.create("Body").unwrap();
    let mut new = old.clone();
    assert_eq!((old == new, old.view().diff(new.view())), (true, Ok(None)));
    new.view_mut().set("mass", 4.0).and(new.view_mut().set("shape.hollow", true)).unwrap();
    let patch = old.view().diff(new.view()).unwrap().unwrap();
    assert_eq!(
        (patch.type_info().name(), &*patch.value().to_string()),
        ("Body", "(mass: 4.0, shape: Sphere(hollow: true))")
    );

    let mut other = Body { material: "kept".into(), ..Body::default() };
    ValueMut::new(&mut other).apply(&patch).unwrap();
    assert_eq!(
        (other.mass, &*other.material, &other.shape),
        (4.0, "kept", &Shape::Sphere { radius: 0.5, hollow: true })
    );
    assert_eq!(
        ValueMut::new(&mut Dragon::default()).apply(&patch).unwrap_err().message(),
        "expected Dragon, found Body"
    );

    let mut dragon = Dragon::default();
    ValueMut::new(&mut dragon)
        .apply(&Partial::new(TypeInfo::of::<Actor, _>(), Value::fields([("health", 2.into())])))
        .unwrap();
    assert_eq!(dragon.monster.actor.health, 2.0);

    assert_eq!(registry.create("Item").unwrap_err().kind(), ErrorKind::MissingField);
    let made = registry
        .by_name("Item")
        .unwrap()
        .create_from(&Value::fields([("id", "gem".into())]), Rules::Instance)
        .unwrap();
    assert_eq!(made.downcast().ok(), Some(crate::fixture::item("gem", 1)));
    assert_eq!(registry.create("Vec3").unwrap().downcast().ok(), Some(Vec3::ZERO));
}
