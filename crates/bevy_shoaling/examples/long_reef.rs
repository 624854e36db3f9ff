//! Flies round an atoll: four kilometres of reef and 100,000 fish, of which only the near ones cost much.
//!
//! `cargo run --release --example long_reef -- [--hide-fish] [--screenshot FILE.png]`

mod common;

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::camera::visibility::VisibilityRange;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster};
use bevy::prelude::*;
use bevy_shoaling::{FishModel, FishRange, Floor, Heightfield, Obstacle, School, Species, Threat, Viewpoints};

/// In metres: the way round the reef, and how far one can see in its water.
const LAP: f32 = 4000.0;
const SIGHT: f32 = 60.0;
/// In metres a second.
const SPEED: f32 = 5.0;
/// Schools that may meet step together, so these live far enough apart that they make no chain round the reef.
const SCHOOLS: u32 = 200;
const CORALS: u32 = 4000;
/// The samples along a side of the seabed, and the metres between them.
const SAMPLES: u32 = 361;
const CELL: f32 = 4.0;

fn main() -> AppExit {
    let Some(mut app) = common::app(std::env::args().skip(1)) else {
        eprintln!("usage: long_reef [--hide-fish] [--screenshot FILE.png]");
        return AppExit::from_code(2);
    };
    app.insert_resource(Viewpoints::new(0.5 * SIGHT).with_sleep_beyond(3.0 * SIGHT))
        .add_systems(Startup, (spawn_seabed, spawn_corals, spawn_fish, spawn_camera_and_sun))
        .add_systems(Update, fly)
        .run()
}

/// The point that is so many metres along the reef, and so many seaward of its middle.
fn on_reef(along: f32, seaward: f32) -> Vec2 {
    Vec2::from_angle(TAU * along / LAP) * (LAP / TAU + seaward)
}

/// A channel of sand between two banks.
fn bed_height(at: Vec2) -> f32 {
    let banks = ((at.length() - LAP / TAU) / 22.0).powi(2).min(1.0);
    -6.0 + 2.5 * banks + 0.7 * (0.21 * at.x + (0.13 * at.y).sin()).sin() * (0.17 * at.y).cos()
}

/// Three random numbers from 0 to 1.
fn scatter(index: u32) -> Vec3 {
    let key = (index + 1).wrapping_mul(0x9e37_79b9);
    let [x, y, z, _] = (key ^ (key >> 15)).wrapping_mul(0x846c_a68b).to_be_bytes();
    Vec3::new(x.into(), y.into(), z.into()) / 255.0
}

fn spawn_seabed(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let side = CELL * (SAMPLES - 1) as f32;
    let place = |index: u32| CELL * UVec2::new(index % SAMPLES, index / SAMPLES).as_vec2() - 0.5 * side;
    let points = (0..SAMPLES * SAMPLES).map(place).map(|at| Vec3::new(at.x, bed_height(at), at.y));
    let heights = Vec::from_iter(points.clone().map(|point| point.y));
    let field = Heightfield::new([SAMPLES; 2], CELL.into(), heights)?.with_origin(place(0).as_dvec2().to_array())?;
    commands.insert_resource(Floor::Heightfield(field));

    let bed = Plane3d::default().mesh().subdivisions(SAMPLES - 2).build();
    let bed = bed.with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, Vec::from_iter(points)).with_computed_normals();
    commands.spawn((
        Mesh3d(assets.add(bed)),
        MeshMaterial3d(matt(&assets, Color::srgb(0.62, 0.66, 0.58))),
        NotShadowCaster,
    ));
    Ok(())
}

fn matt(assets: &AssetServer, base_color: Color) -> Handle<StandardMaterial> {
    assets.add(StandardMaterial { base_color, perceptual_roughness: 0.9, ..default() })
}

/// Fans of branches, and round heads.
fn spawn_corals(mut commands: Commands, assets: Res<AssetServer>) {
    let kinds =
        [(0.09, 2.2, 7, 345.0), (0.7, 0.2, 1, 40.0), (0.16, 1.5, 5, 280.0), (0.06, 1.4, 7, 20.0), (1.1, 0.1, 1, 90.0)];
    let kinds = kinds.map(|(radius, length, branches, hue)| {
        let shape = Capsule3d::new(radius, length);
        let look = (
            Mesh3d(assets.add(shape.mesh().longitudes(12).latitudes(8).build())),
            MeshMaterial3d(matt(&assets, Color::hsl(hue, 0.5, 0.55))),
        );
        (shape, look, branches)
    });
    for (index, (shape, look, branches)) in (0..CORALS).zip(kinds.iter().cycle()) {
        let at = on_reef(LAP * index as f32 / CORALS as f32, 26.0 * (scatter(index).x - 0.5));
        let foot = Vec3::new(at.x, bed_height(at), at.y);
        // Fish keep out of a whole fan, and so need not know its branches.
        commands.spawn((Obstacle::sphere(shape.radius + 1.8 * shape.half_length), Transform::from_translation(foot)));
        for lean in (0..*branches).map(|branch| scatter(index + branch)) {
            let turn = Quat::from_rotation_y(TAU * lean.y) * Quat::from_rotation_x(0.8 * lean.z);
            let place =
                Transform::from_translation(foot + turn * Vec3::Y * 0.8 * shape.half_length).with_rotation(turn);
            commands.spawn((look.clone(), place, VisibilityRange::abrupt(0.0, SIGHT)));
        }
    }
}

fn spawn_fish(mut commands: Commands, assets: Res<AssetServer>) {
    let striped = FishModel::new(assets.load("fish.glb#Mesh0/Primitive0"), assets.load("fish.glb#Material0/std"));

    // A blue body and a yellow tail, each with its own material.
    let body = Sphere::new(0.4).mesh().uv(12, 16).rotated_by(Quat::from_rotation_x(FRAC_PI_2));
    let tail = Triangle3d::new(Vec3::new(0.0, 0.0, -0.3), Vec3::new(0.0, 0.17, -0.6), Vec3::new(0.0, -0.17, -0.6));
    let yellow = StandardMaterial { double_sided: true, cull_mode: None, ..Color::srgb(1.0, 0.85, 0.1).into() };
    let tang = FishModel::new(
        assets.add(body.scaled_by(Vec3::new(0.16, 0.5, 1.0))),
        matt(&assets, Color::srgb(0.1, 0.3, 0.95)),
    )
    .with_part(assets.add(tail.into()), assets.add(yellow));

    let kinds = [
        (Species::bait_ball().with_body_length(0.3), striped.with_nose(Dir3::X)),
        (Species::shoal().with_body_length(0.35), tang),
    ];
    for (index, (species, model)) in (0..SCHOOLS).zip(kinds.iter().cycle()) {
        let home = on_reef(LAP * (index as f32 + 0.3) / SCHOOLS as f32, 8.0 * (scatter(index).y - 0.5));
        commands.spawn((
            School::new(species.clone(), 500, 4.0),
            model.clone(),
            Transform::from_xyz(home.x, 0.0, home.y),
        ));
    }
}

fn spawn_camera_and_sun(mut commands: Commands) {
    let water = Color::srgb(0.1, 0.42, 0.55);
    commands.spawn((
        DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() },
        CascadeShadowConfigBuilder { num_cascades: 2, maximum_distance: 0.6 * SIGHT, ..default() }.build(),
        Transform::default().looking_to(Vec3::new(0.4, -1.0, 0.3), Vec3::Y),
    ));
    commands.spawn((
        Camera3d::default(),
        Camera { clear_color: water.into(), ..default() },
        AmbientLight { color: Color::srgb(0.6, 0.85, 1.0), brightness: 700.0, ..default() },
        DistanceFog { color: water, falloff: FogFalloff::Linear { start: 0.0, end: SIGHT }, ..default() },
        Tonemapping::None,
        FishRange(SIGHT),
        Threat::sphere(1.5),
    ));
}

fn fly(time: Res<Time>, mut camera: Single<&mut Transform, With<Camera3d>>) {
    let above = |along: f32, y: f32| {
        let at = on_reef(along, 2.0 * (TAU * along / 200.0).sin());
        Vec3::new(at.x, y, at.y)
    };
    let along = (f64::from(SPEED) * time.elapsed_secs_f64() % f64::from(LAP)) as f32;
    **camera = Transform::from_translation(above(along, -2.4)).looking_at(above(along + 12.0, -3.9), Vec3::Y);
}
