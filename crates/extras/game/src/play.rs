//! The rules.

use crate::{LEVEL, components::*};
use bevy::prelude::*;
use muster::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (walk, patrol, pick_up, get_hurt, fly).chain());
}

fn bounds(transform: &Transform, sprite: &Sprite) -> Rect {
    let size = sprite.custom_size.unwrap_or_default() * transform.scale.truncate();
    Rect::from_center_size(transform.translation.truncate(), size)
}

fn touches(player: &Transform, other: Rect) -> bool {
    other.inflate(12.0).contains(player.translation.truncate())
}

fn walk(
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time>),
    mut players: Query<(&mut Transform, &Player), Without<Solid>>,
    walls: Query<(&Transform, &Sprite), With<Solid>>,
) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let way = Vec3::new(
        axis(KeyCode::ArrowLeft, KeyCode::ArrowRight),
        axis(KeyCode::ArrowDown, KeyCode::ArrowUp),
        0.0,
    );
    for (mut transform, player) in &mut players {
        let step = way.normalize_or_zero() * player.speed * time.delta_secs();
        // One axis at a time, so that the player slides along a wall.
        for part in [step * Vec3::X, step * Vec3::Y] {
            let moved = transform.with_translation(transform.translation + part);
            if !walls.iter().any(|(wall, sprite)| touches(&moved, bounds(wall, sprite))) {
                transform.set_if_neq(moved);
            }
        }
    }
}

fn patrol(time: Res<Time>, mut slimes: Query<(&mut Transform, &mut Patrol)>) {
    for (mut transform, mut patrol) in &mut slimes {
        if patrol.turn.tick(time.delta()).just_finished() {
            patrol.velocity *= -1.0;
        }
        transform.translation += patrol.velocity.extend(0.0) * time.delta_secs();
    }
}

fn pick_up(
    player: Single<&Transform, With<Player>>,
    gems: Query<(Entity, &Gem, &Transform, &Sprite)>,
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    for (entity, gem, transform, sprite) in &gems {
        if touches(&player, bounds(transform, sprite)) {
            score.points += gem.worth;
            commands.entity(entity).despawn();
            for turn in 0..8 {
                let linear = Vec2::from_angle(turn as f32 * std::f32::consts::FRAC_PI_4) * 160.0;
                commands.acquire(&gem.sparks, (*transform, Velocity { linear }));
            }
        }
    }
}

fn get_hurt(
    time: Res<Time>,
    player: Single<(Entity, &Transform, &mut Health), With<Player>>,
    slimes: Query<(&Hurts, &Transform, &Sprite)>,
    mut commands: Commands,
) {
    let (entity, player, mut health) = player.into_inner();
    for (hurts, transform, sprite) in &slimes {
        if touches(player, bounds(transform, sprite)) {
            health.current -= hurts.per_second * time.delta_secs();
        }
    }
    if health.current <= 0.0 {
        commands.entity(entity).despawn();
        commands.change_level(LEVEL);
    }
}

fn fly(
    time: Res<Time>,
    mut sparks: Query<(Entity, &mut Transform, &Velocity, &mut Lifetime)>,
    mut commands: Commands,
) {
    for (entity, mut transform, velocity, mut lifetime) in &mut sparks {
        transform.translation += velocity.linear.extend(0.0) * time.delta_secs();
        if lifetime.timer.tick(time.delta()).is_finished() {
            commands.release(entity);
        }
    }
}
