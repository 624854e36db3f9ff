//! A shoal round a pillar, with a cruiser on patrol and a diver's lamp that scatters it.
//!
//! `cargo run --release --example reef -- [--night] [--hide-fish] [--screenshot FILE.png]`

mod common;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_shoaling::{Daylight, Floor, Obstacle, School, Species, Threat};

const FLOOR: f32 = -7.0;

#[derive(Component)]
struct Lamp;

fn main() -> AppExit {
    let (night, others): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument == "--night");
    let Some(mut app) = common::app(others.into_iter()) else {
        eprintln!("usage: reef [--night] [--hide-fish] [--screenshot FILE.png]");
        return AppExit::from_code(2);
    };
    app.insert_resource(Floor::Flat(FLOOR))
        .insert_resource(Daylight { night: (!night.is_empty()).into(), ..default() })
        .add_systems(Startup, (spawn_fish, spawn_scenery, spawn_camera_and_sun))
        .add_systems(Update, move_lamp)
        .run()
}

fn spawn_fish(mut commands: Commands) {
    commands.spawn(School::new(Species::bait_ball(), 1200, 5.0));
    commands.spawn(School { fear_radius: 1.5, ..School::new(Species::cruiser(), 1, 4.0) });
}

fn spawn_scenery(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut matt = |base_color| materials.add(StandardMaterial { base_color, perceptual_roughness: 1.0, ..default() });
    let (sand, stone) = (matt(Color::srgb(0.72, 0.68, 0.52)), matt(Color::srgb(0.5, 0.42, 0.38)));
    let bed = meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(200.0)));
    commands.spawn((Mesh3d(bed), MeshMaterial3d(sand), Transform::from_xyz(0.0, FLOOR, 0.0)));

    // The pillar, then the boulders: radius, length, x and z.
    for (radius, length, x, z) in
        [(0.7, 14.0, 0.0, 0.0), (1.5, 0.0, -5.5, 1.0), (1.8, 0.6, 6.0, -3.0), (0.8, 0.0, 4.2, 1.5)]
    {
        let shape = Capsule3d::new(radius, length);
        let look = (Mesh3d(meshes.add(shape)), MeshMaterial3d(stone.clone()));
        commands.spawn((Obstacle(shape), look, Transform::from_xyz(x, FLOOR, z)));
    }

    let glow = materials.add(StandardMaterial { base_color: Color::srgb(1.0, 0.6, 0.2), unlit: true, ..default() });
    commands.spawn((Lamp, Threat::sphere(1.8), Mesh3d(meshes.add(Sphere::new(0.18))), MeshMaterial3d(glow)));
}

/// Gives Bevy's meshes the light and the water that the fish are drawn in.
fn spawn_camera_and_sun(mut commands: Commands, daylight: Res<Daylight>) {
    // Bevy's own light and fog are dimmed for the night as the fish's are.
    let mut lighting = daylight.lighting.clone();
    let tint = lighting.night_tint.powf(daylight.night);
    for color in [&mut lighting.sun_color, &mut lighting.ambient_color, &mut lighting.water_color] {
        *color *= tint;
    }
    let color = |rgb: [f32; 3]| Color::from(LinearRgba::from_f32_array_no_alpha(rgb));
    let water = color(lighting.water_color.into());
    commands.spawn((
        DirectionalLight { color: color(lighting.sun_color.into()), illuminance: 900.0, ..default() },
        Transform::default().looking_to(-Vec3::from(lighting.sun_direction.to_array()), Vec3::Y),
    ));
    commands.spawn((
        Camera3d::default(),
        Camera { clear_color: water.into(), ..default() },
        Transform::from_xyz(0.0, -3.6, 11.5).looking_at(Vec3::new(0.0, -4.2, 0.0), Vec3::Y),
        AmbientLight { color: color(lighting.ambient_color.into()), brightness: 1000.0, ..default() },
        DistanceFog { color: water, falloff: FogFalloff::from_visibility(lighting.visibility), ..default() },
        Tonemapping::None,
    ));
}

fn move_lamp(time: Res<Time>, mut lamp: Single<&mut Transform, With<Lamp>>) {
    let (sin, cos) = (0.5 * time.elapsed_secs()).sin_cos();
    lamp.translation = Vec3::new(3.0 * cos, -4.0 + sin, 3.0 * sin);
}
