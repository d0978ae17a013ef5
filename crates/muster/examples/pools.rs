//! A pool of arrows: hooks, a reset on reuse, and a lease that has ended.

use muster::{
    ErrorKind, Hecs, Library, Pool, WhenEmpty,
    glam::Vec3,
    hecs::{Enabled, World},
    prelude::*,
};

#[derive(Clone, Default)]
struct Arrow {
    position: Vec3,
    speed: f32,
    whistling: bool,
}

reflect_type!(Arrow, on_acquire = |arrow| arrow.whistling = true, {
    reflect_field!(position);
    reflect_field!(speed, archetype_only);
    reflect_field!(whistling, skip);
});
register_components! { struct Components { weapons: [Arrow] } }

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let text = r#"Archetype(components: { "Arrow": (speed: 45.0) })"#;
    let prefabs = Library::from_texts([("Arrow.ron", text)], factory.registry().schema())
        .compile(&factory)?;
    let mut arrows = Pool::new(prefabs.get("Arrow")?, &mut world, 2, WhenEmpty::Refuse)?;

    // The game's query moves only the arrow that is in flight.
    let shot = arrows.acquire(&mut world)?;
    let mut flying = 0;
    for arrow in world.query_mut::<Enabled<&mut Arrow>>() {
        arrow.position.z += arrow.speed;
        flying += 1;
    }
    assert_eq!((flying, world.len()), (1, 2));

    // The next shot is the same entity, as good as new.
    let entity = arrows.entity(shot)?;
    arrows.release(&mut world, shot)?;
    assert_eq!(arrows.release(&mut world, shot).unwrap_err().kind(), ErrorKind::DoubleRelease);
    let next = arrows.acquire(&mut world)?;
    assert_eq!(arrows.entity(next)?, entity);
    assert!(matches!(
        *world.get::<&Arrow>(entity)?,
        Arrow { position: Vec3::ZERO, whistling: true, .. }
    ));
    println!("an old lease:  {}", arrows.entity(shot).unwrap_err());

    arrows.acquire(&mut world)?;
    let empty = arrows.acquire(&mut world).unwrap_err();
    assert_eq!(empty.kind(), ErrorKind::PoolEmpty);
    println!("an empty pool: {empty}");
    Ok(())
}
