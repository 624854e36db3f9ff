//! Fish and meshes hide each other, through any camera.

use bevy::camera::{Hdr, RenderTarget, Viewport};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy_shoaling::{HideFish, School, Sea, Species};

use crate::harness::{app, picture, sea};

const SIDE: u32 = 64;
const FISH: Vec3 = Vec3::new(0.0, -4.0, 0.0);

/// One still fish, side on to the Z axis, with a red wall on its -Z side.
fn fish_and_wall() -> App {
    let mut app = app();
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let entity = app.world_mut().spawn(School::new(Species::cruiser(), 1, 10.0)).id();
    let wall = app.world_mut().add_asset(Mesh::from(Cuboid::new(20.0, 20.0, 0.1)));
    let red: Handle<StandardMaterial> =
        app.world_mut().add_asset(StandardMaterial { unlit: true, ..Color::srgb(1.0, 0.0, 0.0).into() });
    app.world_mut().spawn((Mesh3d(wall), MeshMaterial3d(red), Transform::from_translation(FISH - Vec3::Z)));
    app.update();

    let id = sea(&app).school(entity).unwrap();
    let pose = [(FISH.to_array(), [1.0, 0.0, 0.0])];
    app.world_mut().resource_mut::<Sea>().simulation_mut().place_fish(id, &pose).unwrap();
    app
}

/// A camera that looks at the fish from this far along Z, and draws to an image of its own.
fn spawn_camera(app: &mut App, z: f32, settings: impl Bundle) -> Entity {
    let image = app.world_mut().add_asset(Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None));
    let transform = Transform::from_translation(FISH + z * Vec3::Z).looking_at(FISH, Vec3::Y);
    let mut camera = app.world_mut().spawn((Camera3d::default(), RenderTarget::from(image), transform));
    camera.insert(Tonemapping::None).insert(settings).id()
}

/// Whether a pixel of a camera's next picture shows the fish. If not, it must show the wall.
fn sees_fish(app: &mut App, camera: Entity, pixel: UVec2) -> bool {
    let color = picture(app, camera).get_color_at(pixel.x, pixel.y).unwrap().to_srgba();
    assert!(color.green > 0.25 || color.red > 0.9, "{color:?} is neither fish nor wall");
    color.green > 0.25
}

#[test]
fn a_fish_hides_a_wall_from_one_side_and_is_hidden_from_the_other() {
    let mut app = fish_and_wall();
    let cameras = [3.0, -3.0].map(|z| spawn_camera(&mut app, z, ()));
    for (hdr, msaa) in [(false, Msaa::Off), (false, Msaa::Sample4), (true, Msaa::Sample4), (true, Msaa::Off)] {
        for camera in cameras {
            app.world_mut().entity_mut(camera).insert(msaa);
            if hdr {
                app.world_mut().entity_mut(camera).insert(Hdr);
            }
        }
        let seen = cameras.map(|camera| sees_fish(&mut app, camera, UVec2::splat(SIDE / 2)));
        assert_eq!(seen, [true, false], "HDR {hdr}, {msaa:?}");
    }
}

#[test]
fn fish_are_drawn_in_the_viewport_until_they_are_hidden() {
    let mut app = fish_and_wall();
    let viewport = Some(Viewport { physical_size: UVec2::splat(SIDE / 2), ..default() });
    let camera = spawn_camera(&mut app, 3.0, Camera { viewport, ..default() });
    assert!(sees_fish(&mut app, camera, UVec2::splat(SIDE / 4)));
    app.world_mut().entity_mut(camera).insert(HideFish);
    assert!(!sees_fish(&mut app, camera, UVec2::splat(SIDE / 4)));
}
