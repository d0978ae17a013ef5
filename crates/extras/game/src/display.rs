//! The health bar and the score. Both are made from other state, so they are `Derived`, and no save has them.

use crate::components::{Health, Score};
use bevy::prelude::*;
use muster::Derived;

pub fn plugin(app: &mut App) {
    app.add_observer(add_bar)
        .add_systems(Update, (fill_bars, show_score.run_if(resource_changed::<Score>)));
}

#[derive(Component)]
#[require(Derived)]
struct Bar;

#[derive(Component)]
#[require(Derived)]
struct Point;

fn add_bar(added: On<Add<Health>>, mut commands: Commands) {
    let sprite = Sprite::from_color(Color::srgb(0.9, 0.2, 0.25), Vec2::new(40.0, 5.0));
    commands.spawn((Bar, sprite, Transform::from_xyz(0.0, 28.0, 0.1), ChildOf(added.entity)));
}

fn fill_bars(mut bars: Query<(&mut Transform, &ChildOf), With<Bar>>, healths: Query<&Health>) {
    for (mut transform, owner) in &mut bars {
        let health = healths.get(owner.parent());
        transform.scale.x = health.map_or(0.0, |health| health.current / health.max.max(1.0));
    }
}

fn show_score(
    score: Res<Score>,
    points: Query<Entity, With<Point>>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) {
    points.iter().for_each(|point| commands.entity(point).despawn());
    for number in 0..score.points.min(30) {
        let sprite = Sprite {
            image: assets.load("sprites/gem.png"),
            custom_size: Some(Vec2::splat(24.0)),
            ..default()
        };
        commands.spawn((
            Point,
            sprite,
            Transform::from_xyz(440.0 - 28.0 * number as f32, 300.0, 9.0),
        ));
    }
}
