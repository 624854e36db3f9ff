//! A model's parts and its distant self, in each kind of pass and through each camera.

use bevy::asset::RenderAssetUsages;
use bevy::core_pipeline::prepass::{DeferredPrepass, DepthPrepass, NormalPrepass};
use bevy::material::OpaqueRendererMethod;
use bevy::prelude::*;
use bevy::render::occlusion_culling::OcclusionCulling;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::render::view::NoIndirectDrawing;
use bevy_shoaling::{FishModel, FishRange, HideFish, School, Species};

use crate::harness::picture;
use crate::models::{FISH, camera, colour_at, one_fish, sun};

fn unlit(app: &mut App, rgb: Vec3) -> Handle<StandardMaterial> {
    app.world_mut().add_asset(StandardMaterial { unlit: true, ..Color::from(LinearRgba::from_vec3(rgb)).into() })
}

/// A box from one x to another.
fn block(app: &mut App, [from, to]: [f32; 2]) -> Handle<Mesh> {
    app.world_mut().add_asset(Mesh::from(Cuboid::new(to - from, 3.0, 1.0)).translated_by(from.midpoint(to) * Vec3::X))
}

fn side_on(app: &mut App, metres: f32) -> Entity {
    camera(app, Transform::from_translation(FISH + metres * Vec3::Z))
}

#[test]
fn parts_are_fitted_together_and_keep_their_materials_near_and_far() {
    let (mut app, school) = one_fish();
    let model = FishModel::new(block(&mut app, [5.0, 10.0]), unlit(&mut app, Vec3::X))
        .with_part(block(&mut app, [0.0, 5.0]), unlit(&mut app, Vec3::Y))
        .with_nose(Dir3::X);
    app.world_mut().entity_mut(school).insert(model);
    // It is 38 pixels long, and then 13.
    for (metres, [behind, tail, head, before]) in [(4.0, [6, 20, 44, 58]), (12.0, [22, 28, 35, 42])] {
        let camera = side_on(&mut app, metres);
        let colours = [behind, tail, head, before].map(|x| colour_at(&mut app, camera, [x, 32]).round());
        assert_eq!(colours, [Vec3::ZERO, Vec3::Y, Vec3::X, Vec3::ZERO], "at {metres} m");
    }
}

#[test]
fn a_distant_mesh_is_made_with_far_fewer_triangles_and_the_same_outline() {
    let (mut app, school) = one_fish();
    let egg = app.world_mut().add_asset(Sphere::new(1.0).mesh().ico(12).unwrap().scaled_by(Vec3::new(0.2, 0.5, 1.0)));
    let white = unlit(&mut app, Vec3::ONE);
    let model = FishModel::new(egg.clone(), white.clone());
    let camera = side_on(&mut app, 10.0);
    let mut outline = |model: FishModel| {
        app.world_mut().entity_mut(school).insert(model);
        let picture = picture(&mut app, camera);
        Vec::from_iter(picture.data.unwrap().chunks(4).map(|pixel| pixel[1] > 128))
    };
    let (full, made) = (outline(model.clone().with_distant(egg, white)), outline(model));
    let (area, wrong) = (full.iter().filter(|is| **is).count(), full.iter().zip(made).filter(|(a, b)| *a != b).count());
    assert!(area > 60 && 10 * wrong < area, "{wrong} of {area} pixels differ");

    let (mut shown, world) = (app.world_mut().query::<&Mesh3d>(), app.world());
    let indices = |mesh: &Mesh3d| world.resource::<Assets<Mesh>>().get(mesh).unwrap().indices().unwrap().len();
    let mut indices = Vec::from_iter(shown.iter(world).map(indices));
    indices.sort();
    assert!(indices.len() == 2 && 5 * indices[0] < indices[1], "{indices:?}");
}

#[test]
fn each_camera_has_its_own_detail_and_range_for_both_kinds_of_fish() {
    let (mut app, school) = one_fish();
    let model = FishModel::new(block(&mut app, [0.0, 10.0]), unlit(&mut app, Vec3::X))
        .with_distant(block(&mut app, [50.0, 59.0]), unlit(&mut app, Vec3::Z))
        .with_nose(Dir3::X);
    app.world_mut().entity_mut(school).insert(model);
    let cameras = [4.0, 12.0].map(|metres| side_on(&mut app, metres));
    let colours = |app: &mut App| cameras.map(|camera| colour_at(app, camera, [32, 32]));
    assert_eq!(colours(&mut app).map(Vec3::round), [Vec3::X, Vec3::Z]);
    cameras.iter().for_each(|camera| _ = app.world_mut().entity_mut(*camera).insert(FishRange(8.0)));
    assert_eq!(colours(&mut app).map(Vec3::round), [Vec3::X, Vec3::ZERO]);

    app.world_mut().entity_mut(school).remove::<FishModel>();
    assert_eq!(colours(&mut app).map(|colour| colour.z > 0.02), [true, false]);
    app.world_mut().entity_mut(cameras[1]).remove::<FishRange>();
    assert_eq!(colours(&mut app).map(|colour| colour.z > 0.02), [true, true]);
}

#[test]
fn the_plugin_s_own_fish_are_drawn_beside_a_model() {
    let (mut app, _) = one_fish();
    let plain = app.world_mut().spawn(School::new(Species::cruiser(), 1, 30.0)).id();
    app.update();
    crate::models::place(&mut app, plain, FISH + 8.0 * Vec3::Z);
    let camera = side_on(&mut app, 12.0);
    assert!(colour_at(&mut app, camera, [32, 32]).z > 0.05);
}

#[test]
fn a_camera_that_hides_fish_sees_neither_them_nor_their_shadows() {
    let (mut app, _) = one_fish();
    let red = MeshMaterial3d::<StandardMaterial>(
        app.world_mut().add_asset(StandardMaterial::from(Color::srgb(1.0, 0.0, 0.0))),
    );
    let wall = Mesh3d(app.world_mut().add_asset(Mesh::from(Rectangle::new(30.0, 30.0))));
    app.world_mut().spawn((wall, red, Transform::from_translation(FISH - 2.0 * Vec3::Z)));
    // The shadow falls 1.5 m below the fish, which is 19 pixels.
    sun(&mut app, Color::WHITE, Vec3::new(0.0, -1.5, -2.0));
    let [plain, hiding] = [(); 2].map(|()| side_on(&mut app, 4.0));
    app.world_mut().entity_mut(hiding).insert(HideFish);
    let mut sees =
        |camera| [colour_at(&mut app, camera, [32, 32]).y > 0.2, colour_at(&mut app, camera, [32, 51]).x < 0.05];
    assert_eq!([sees(plain), sees(hiding)], [[true; 2], [false; 2]]);
}

#[test]
fn a_fish_is_drawn_by_every_kind_of_material_and_camera() {
    let (mut app, school) = one_fish();
    sun(&mut app, Color::WHITE, Vec3::NEG_Z);
    // Bevy's transmission makes NaN of a black background, for any mesh.
    app.insert_resource(ClearColor(Color::srgb(0.0, 0.0, 1.0)));
    let [forward, direct, occluding, deferred] = [(); 4].map(|()| side_on(&mut app, 4.0));
    app.world_mut().entity_mut(direct).insert((NoIndirectDrawing, DepthPrepass, NormalPrepass));
    app.world_mut().entity_mut(occluding).insert((OcclusionCulling, DepthPrepass));
    app.world_mut().entity_mut(deferred).insert((DeferredPrepass, DepthPrepass));
    let mut check = |cameras: &[Entity], material: StandardMaterial| {
        let (name, handle) = (format!("{material:?}"), app.world().get::<FishModel>(school).unwrap().material.clone());
        app.world_mut().resource_mut::<Assets<StandardMaterial>>().insert(&handle, material).unwrap();
        for camera in [forward, direct, occluding, deferred] {
            app.world_mut().get_mut::<Camera>(camera).unwrap().is_active = cameras.contains(&camera);
        }
        for &camera in cameras {
            let [fish, beside] = [[44, 32], [32, 20]].map(|pixel| colour_at(&mut app, camera, pixel).y);
            assert!(fish > 0.1 && beside == 0.0, "{fish} and {beside} through {camera} for {name}");
        }
    };
    check(&[forward, direct, occluding], default());
    check(&[forward, direct], StandardMaterial { alpha_mode: AlphaMode::Mask(0.5), ..default() });
    check(&[forward], StandardMaterial { alpha_mode: AlphaMode::Blend, ..default() });
    check(&[forward], StandardMaterial { specular_transmission: 0.2, ..default() });
    for alpha_mode in [AlphaMode::Opaque, AlphaMode::Mask(0.5)] {
        check(
            &[deferred],
            StandardMaterial { alpha_mode, opaque_render_method: OpaqueRendererMethod::Deferred, ..default() },
        );
    }
}

#[test]
fn a_later_part_s_normal_map_follows_its_tangents() {
    let (mut app, school) = one_fish();
    // Every normal leans toward the tangent, which is toward the nose.
    let (leaning, format) = (vec![230, 128, 204, 255], TextureFormat::Rgba8Unorm);
    let map = Image::new(Extent3d::default(), TextureDimension::D2, leaning, format, RenderAssetUsages::default());
    let bumpy = StandardMaterial { normal_map_texture: Some(app.world_mut().add_asset(map)), ..default() };
    let flank = Mesh::from(Rectangle::new(10.0, 3.0))
        .with_inserted_attribute(Mesh::ATTRIBUTE_TANGENT, vec![[1.0, 0.0, 0.0, 1.0]; 4]);
    let model = FishModel::new(block(&mut app, [5.0, 6.0]), unlit(&mut app, Vec3::X))
        .with_part(app.world_mut().add_asset(flank), app.world_mut().add_asset(bumpy))
        .with_nose(Dir3::X);
    app.world_mut().entity_mut(school).insert(model);
    let camera = side_on(&mut app, 4.0);
    let [from_ahead, from_behind] = [-1.0, 1.0].map(|x| {
        let light = sun(&mut app, Color::WHITE, Vec3::new(x, 0.0, -1.0));
        let green = colour_at(&mut app, camera, [34, 32]).y;
        app.world_mut().despawn(light);
        green
    });
    assert!(from_ahead > 0.3 && from_behind < 0.3 * from_ahead, "{from_ahead}, {from_behind}");
}
