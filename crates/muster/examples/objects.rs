//! Methods, a base type, a trait, a property and a partial value, all reached by name.

use muster::{ErrorKind, Hecs, hecs::World, prelude::*};

trait Damageable {
    fn damage(&mut self, amount: f32);
}

#[derive(Clone, Default)]
struct Creature {
    health: f32,
}

impl Creature {
    fn heal(&mut self, amount: f32) -> Result<f32, String> {
        if amount < 0.0 {
            return Err("healing cannot be negative".into());
        }
        self.health += amount;
        Ok(self.health)
    }
}

impl Damageable for Creature {
    fn damage(&mut self, amount: f32) {
        self.health -= amount;
    }
}

#[derive(Clone, Default)]
struct Dragon {
    creature: Creature,
    wings: u8,
}

impl Dragon {
    fn set_wings(&mut self, wings: u8) -> Result<(), &'static str> {
        if !wings.is_multiple_of(2) {
            return Err("wings come in pairs");
        }
        self.wings = wings;
        Ok(())
    }
}

reflect_trait!(Damageable);
reflect_type!(Creature, value, implements(Damageable), {
    reflect_field!(health);
    reflect_method!(fn heal(&mut self, amount: f32) -> Result<f32, String>, category = "Combat");
});
reflect_type!(Dragon, {
    reflect_field!(creature, base);
    reflect_property!(wings, get = |dragon| dragon.wings, set = Dragon::set_wings);
    ..
});
register_components! { struct Components { monsters: [Dragon] } }

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let entity = world.spawn(());
    factory.add(&mut world, entity, "Dragon")?;
    let mut dragon = factory.get_mut(&mut world, entity, "Dragon")?;

    // The base's field and method are the dragon's own.
    dragon.set("health", 50.0)?;
    assert_eq!(dragon.call("heal", &[25.into()])?, 75.0_f32.into());
    let wrong = dragon.call("heal", &["lots".into()]).unwrap_err();
    assert_eq!(wrong.kind(), ErrorKind::BadCall);
    println!("a wrong call:    {wrong}");

    // So is its trait.
    ReflectDamageable::get_mut(dragon.reborrow()).ok_or("not damageable")?.damage(5.0);
    assert_eq!(dragon.view().get::<f32>("health")?, 70.0);

    // A property goes through its setter.
    dragon.set("wings", 4)?;
    let refused = dragon.set("wings", 3).unwrap_err();
    assert_eq!(dragon.view().get::<u8>("wings")?, 4);
    println!("a refused write: {refused}");

    // What changed since the default can be applied to another dragon.
    let mut other = factory.registry().create("Dragon")?;
    let changes = other.view().diff(dragon.view())?.ok_or("nothing changed")?;
    other.view_mut().apply(&changes)?;
    assert_eq!(other.view(), dragon.view());
    println!("a partial value: {} {}", changes.type_info().name(), changes.value());
    Ok(())
}
