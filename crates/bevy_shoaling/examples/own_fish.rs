//! Fish from a glTF file, lit by Bevy.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_shoaling::{FishModel, Floor, School, ShoalingPlugin, Species};

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, ShoalingPlugin::default()))
        .insert_resource(Floor::Flat(-5.0))
        .add_systems(Startup, setup)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    let fish = FishModel::new(assets.load("fish.glb#Mesh0/Primitive0"), assets.load("fish.glb#Material0/std"));
    commands.spawn((School::new(Species::bait_ball(), 400, 3.0), fish.with_nose(Dir3::X)));

    let bed = Mesh3d(assets.add(Plane3d::new(Vec3::Y, Vec2::splat(50.0)).into()));
    let sand = MeshMaterial3d::<StandardMaterial>(assets.add(Color::srgb(0.6, 0.55, 0.4).into()));
    commands.spawn((bed, sand, Transform::from_xyz(0.0, -5.0, 0.0)));
    let sun = DirectionalLight { shadow_maps_enabled: true, illuminance: 4000.0, ..default() };
    commands.spawn((sun, Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
    let view = Transform::from_xyz(0.0, -2.0, 7.0).looking_at(-3.5 * Vec3::Y, Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::AcesFitted, view));
}
