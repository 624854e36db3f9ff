//! Fish that Bevy draws get its light, cast its shadows, and are in its prepasses.

use bevy::asset::uuid_handle;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass, NormalPrepass};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, TextureFormat};
use bevy::shader::ShaderRef;
use bevy_shoaling::shoaling::render::Model;
use bevy_shoaling::{FishModel, Floor, ModelFile, School, Sea, Species};

use crate::harness::*;

const SIDE: u32 = 64;
pub const FISH: Vec3 = Vec3::new(0.0, -4.0, 0.0);
const PROBE: Handle<Shader> = uuid_handle!("0b7a51de-33c2-4f0a-9d55-7e8c1a246b90");

/// Shows the prepasses: the motion to the right in red, the normal's z in green, and whether there is a depth in blue.
#[derive(Asset, AsBindGroup, TypePath, Clone)]
struct Probe {}

const PROBE_WGSL: &str = "
#import bevy_pbr::{forward_io::VertexOutput, prepass_utils::{prepass_depth, prepass_motion_vector, prepass_normal}}
@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let is_there = f32(prepass_depth(in.position, 0u) > 0.0);
    return vec4f(10.0 * prepass_motion_vector(in.position, 0u).x, is_there * prepass_normal(in.position, 0u).z, is_there, 1.0);
}";

impl Material for Probe {
    fn fragment_shader() -> ShaderRef {
        PROBE.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }
}

/// A paused app with one white fish, 2 m long and side on to the Z axis. Its model is a box whose nose is toward -X.
pub fn one_fish() -> (App, Entity) {
    let mut app = app_with((plugins().disable::<LogPlugin>(), MaterialPlugin::<Probe>::default()));
    app.insert_resource(GlobalAmbientLight::NONE)
        .insert_resource(ClearColor(Color::BLACK))
        .insert_resource(Floor::Flat(-9.0));
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let mesh = Mesh::from(Cuboid::new(50.0, 15.0, 10.0)).translated_by(Vec3::splat(70.0));
    let mesh = app.world_mut().add_asset(mesh.with_removed_attribute(Mesh::ATTRIBUTE_NORMAL));
    let model = FishModel::new(mesh, app.world_mut().add_asset(StandardMaterial::default())).with_nose(Dir3::NEG_X);
    let school = app.world_mut().spawn((School::new(Species::cruiser(), 1, 30.0), model)).id();
    app.update();
    place(&mut app, school, FISH);
    (app, school)
}

pub fn place(app: &mut App, school: Entity, at: Vec3) {
    let id = sea(app).school(school).unwrap();
    app.world_mut().resource_mut::<Sea>().simulation_mut().place_fish(id, &[(at.to_array(), [1.0, 0.0, 0.0])]).unwrap();
}

pub fn camera(app: &mut App, transform: Transform) -> Entity {
    let image = app.world_mut().add_asset(Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None));
    let plain = (Tonemapping::None, DebandDither::Disabled, Msaa::Off);
    app.world_mut().spawn((Camera3d::default(), RenderTarget::from(image), transform, plain)).id()
}

pub fn sun(app: &mut App, color: Color, toward: Vec3) -> Entity {
    let light = DirectionalLight { color, illuminance: 2000.0, shadow_maps_enabled: true, ..default() };
    app.world_mut().spawn((light, Transform::default().looking_to(toward, Vec3::X))).id()
}

pub fn colour_at(app: &mut App, camera: Entity, [x, y]: [u32; 2]) -> Vec3 {
    picture(app, camera).get_color_at(x, y).unwrap().to_linear().to_vec3()
}

#[test]
fn a_light_s_colour_and_the_material_s_reach_a_fitted_fish() {
    let (mut app, school) = one_fish();
    let camera = camera(&mut app, Transform::from_translation(FISH + 4.0 * Vec3::Z));
    let light = sun(&mut app, Color::srgb(1.0, 0.0, 0.0), Vec3::NEG_Z);
    let red = colour_at(&mut app, camera, [44, 32]);
    assert!(red.x > 0.2 && red.y + red.z < 0.01, "{red}");
    assert_eq!([[32, 20], [60, 32]].map(|beside| colour_at(&mut app, camera, beside)), [Vec3::ZERO; 2]);

    app.world_mut().get_mut::<DirectionalLight>(light).unwrap().color = Color::srgb(0.0, 1.0, 1.0);
    let material = app.world().get::<FishModel>(school).unwrap().material.clone();
    app.world_mut().resource_mut::<Assets<StandardMaterial>>().get_mut(&material).unwrap().base_color =
        Color::srgb(1.0, 1.0, 0.0);
    let green = colour_at(&mut app, camera, [44, 32]);
    assert!(green.y > 0.2 && green.x + green.z < 0.3 * green.y, "{green}");

    app.world_mut().entity_mut(school).remove::<FishModel>();
    assert!(colour_at(&mut app, camera, [32, 32]).z > 0.05, "the plugin's own fish is back");
    assert_eq!(app.world_mut().query::<&Mesh3d>().iter(app.world()).count(), 0);
}

#[test]
fn a_fish_that_is_out_of_view_shades_the_ground_and_is_shaded_itself() {
    let (mut app, school) = one_fish();
    let white = MeshMaterial3d::<StandardMaterial>(app.world_mut().add_asset(StandardMaterial::default()));
    let sheet = Mesh3d(app.world_mut().add_asset(Mesh::from(Cuboid::new(20.0, 0.1, 20.0))));
    let ground = app.world_mut().spawn((sheet, white, Transform::from_xyz(0.0, -9.0, 0.0))).id();
    let looking_down = |y| Transform::from_xyz(0.0, y, 0.0).looking_to(Vec3::NEG_Y, Vec3::Z);
    let (under, over) = (camera(&mut app, looking_down(-6.0)), camera(&mut app, looking_down(-2.0)));
    sun(&mut app, Color::WHITE, Vec3::NEG_Y);
    let [shaded, lit] = [[32, 32], [32, 8]].map(|pixel| colour_at(&mut app, under, pixel).y);
    assert!(shaded < 0.02 && lit > 0.2, "{shaded}, {lit}");
    assert!(colour_at(&mut app, over, [32, 32]).y > 0.2);

    app.world_mut().get_mut::<Transform>(ground).unwrap().translation.y = -1.0;
    assert!(colour_at(&mut app, over, [32, 32]).y < 0.02);
    app.world_mut().get_mut::<Transform>(ground).unwrap().translation.y = -9.0;
    place(&mut app, school, FISH + 5.0 * Vec3::Z);
    assert!(colour_at(&mut app, under, [32, 32]).y > 0.2);
}

#[test]
fn a_fish_writes_its_depth_its_normal_and_its_motion() {
    let (mut app, school) = one_fish();
    app.world_mut().resource_mut::<Assets<Shader>>().insert(&PROBE, Shader::from_wgsl(PROBE_WGSL, "probe")).unwrap();
    let camera = camera(&mut app, Transform::from_translation(FISH + Vec3::new(0.5, 0.0, 4.0)));
    app.world_mut().entity_mut(camera).insert((DepthPrepass, NormalPrepass, MotionVectorPrepass));
    let pane = (
        Mesh3d(app.world_mut().add_asset(Mesh::from(Rectangle::new(9.0, 9.0)))),
        MeshMaterial3d::<Probe>(app.world_mut().add_asset(Probe {})),
    );
    app.world_mut().spawn((pane, Transform::from_translation(FISH + 3.0 * Vec3::Z)));
    let still = colour_at(&mut app, camera, [32, 32]);
    assert!(still.x == 0.0 && still.y > 0.9 && still.z == 1.0, "{still}");
    assert_eq!(colour_at(&mut app, camera, [32, 8]), Vec3::ZERO);

    // It swims about 0.1 m in a frame, which is 0.032 of the picture's width.
    place(&mut app, school, FISH);
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    let moving = colour_at(&mut app, camera, [32, 32]);
    assert!((0.22..0.45).contains(&moving.x), "{moving}");
}

#[test]
fn every_fish_of_a_growing_school_is_drawn_with_no_more_entities() {
    let (mut app, school) = one_fish();
    app.world_mut().get_mut::<School>(school).unwrap().species = Species::shoal();
    app.world_mut().get_mut::<School>(school).unwrap().count = 1000;
    (0..3).for_each(|_| app.update());
    assert_eq!(app.world_mut().query::<&Mesh3d>().iter(app.world()).count(), 2, "one near, and one distant");

    let camera = camera(&mut app, Transform::from_translation(FISH + 0.6 * Vec3::Z));
    sun(&mut app, Color::WHITE, Vec3::NEG_Z);
    let id = sea(&app).school(school).unwrap();
    for shown in [0, 500, 999] {
        let places =
            Vec::from_iter((0..1000).map(|fish| ([9.0 * f32::from(fish != shown), -4.0, 0.0], [1.0, 0.0, 0.0])));
        app.world_mut().resource_mut::<Sea>().simulation_mut().place_fish(id, &places).unwrap();
        assert!(colour_at(&mut app, camera, [32, 32]).y > 0.2, "fish {shown}");
    }
}

#[test]
fn a_model_plays_its_clip_in_the_light_and_in_the_motion_vectors() {
    let (mut app, school) = one_fish();
    // A card that stands and sinks once a second, by too little to count as a journey.
    let card = |y: f32| [[0.0, y - 0.1, -0.5], [0.0, y - 0.1, 0.5], [0.0, y + 0.1, 0.5], [0.0, y + 0.1, -0.5]];
    let model = Model::new(&card(0.0), &[[0, 2, 1], [0, 3, 2]]).unwrap().with_frames(1.0, &[card(0.18), card(-0.18)]);
    let file = app.world_mut().add_asset(ModelFile(model.unwrap()));
    app.world_mut().entity_mut(school).insert(FishModel::from_file(file));
    let camera = camera(&mut app, Transform::from_translation(FISH + 4.0 * Vec3::Z));
    sun(&mut app, Color::WHITE, Vec3::NEG_Z);
    let heights = (0..10).map(|_| {
        app.world_mut().resource_mut::<Time<Virtual>>().unpause();
        app.update();
        app.world_mut().resource_mut::<Time<Virtual>>().pause();
        place(&mut app, school, FISH);
        let picture = picture(&mut app, camera);
        (0..SIDE).find(|y| picture.get_color_at(32, *y).unwrap().to_linear().green > 0.1).expect("no lit fish")
    });
    let heights = Vec::from_iter(heights);
    assert!(heights.iter().max().unwrap() - heights.iter().min().unwrap() >= 9, "{heights:?}");

    let upward = PROBE_WGSL.replace(
        "10.0 * prepass_motion_vector(in.position, 0u).x",
        "10.0 * abs(prepass_motion_vector(in.position, 0u).y)",
    );
    app.world_mut().resource_mut::<Assets<Shader>>().insert(&PROBE, Shader::from_wgsl(upward, "probe")).unwrap();
    app.world_mut().entity_mut(camera).insert((DepthPrepass, NormalPrepass, MotionVectorPrepass));
    let pane = Mesh3d(app.world_mut().add_asset(Mesh::from(Rectangle::new(9.0, 9.0))));
    let probe = MeshMaterial3d::<Probe>(app.world_mut().add_asset(Probe {}));
    app.world_mut().spawn((pane, probe, Transform::from_translation(FISH + 3.0 * Vec3::Z)));
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    // It moves 0.14 m in a frame, which is 0.043 of the picture's height, but for the frames in which it turns back.
    let fastest = (0..3).map(|_| {
        place(&mut app, school, FISH);
        let picture = picture(&mut app, camera);
        (0..SIDE).map(|y| picture.get_color_at(32, y).unwrap().to_linear().red).fold(0.0, f32::max)
    });
    let fastest = fastest.fold(0.0, f32::max);
    assert!((0.3..0.9).contains(&fastest), "{fastest}");
}

#[test]
fn a_file_loads_as_a_model_beside_bevy_s_own_reading_of_it() {
    let (mut app, school) = one_fish();
    let assets = app.world().resource::<AssetServer>().clone();
    let (file, mesh): (Handle<ModelFile>, Handle<Mesh>) =
        (assets.load("fish.glb"), assets.load("fish.glb#Mesh0/Primitive0"));
    wait_for(&mut app, || (assets.is_loaded(&file) && assets.is_loaded(&mesh)).then_some(()));
    app.world_mut().entity_mut(school).insert(FishModel::from_file(file).with_nose(Dir3::X));
    let camera = camera(&mut app, Transform::from_translation(FISH + 4.0 * Vec3::Z));
    sun(&mut app, Color::WHITE, Vec3::NEG_Z);
    let picture = picture(&mut app, camera);
    let row = Vec::from_iter((0..SIDE).map(|x| picture.get_color_at(x, 32).unwrap().to_linear()));
    assert!(
        row.iter().any(|color| color.red > 0.2 && color.blue < 0.5 * color.red),
        "it has no orange stripe: {row:?}"
    );
}
