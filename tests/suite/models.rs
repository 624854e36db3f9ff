//! Users' models: in the renderer, from files, and in scenes.

use serde_json::{Value, json};
use shoaling::glam::Vec3;
use shoaling::render::Model;
use shoaling::{Error, Scene, Species};

use crate::gltf_files::{floats, primitive, view};
use crate::harness::*;
use crate::mesh_files::glb;
use crate::render::{PLAIN, picture_of};
use crate::terrain_files::mangle;

const BUTTERFLYFISH: &[u8] = include_bytes!("../../scenes/meshes/butterflyfish.glb");

/// A card of 40 by 20, far from its origin, with its nose toward -X.
fn card() -> Model {
    let corners = [[100.0, 70.0, 5.0], [140.0, 70.0, 5.0], [140.0, 50.0, 5.0], [100.0, 50.0, 5.0]];
    Model::new(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap().with_nose(Vec3::NEG_X).unwrap()
}

/// The strongest channel at points of the picture, as a letter, or a space where nothing is drawn.
fn seen<const N: usize>(model: &Model, detail_distance: f32, points: [[usize; 2]; N]) -> String {
    let mut species = Species::shoal();
    species.size_variation = 0.0;
    let picture = picture_of(species, PLAIN, |renderer, view| {
        renderer.set_model(GPU.queue(), 0, Some(model)).unwrap();
        view.detail_distance = Some(detail_distance);
    });
    let letter =
        |pixel: [u8; 4]| if pixel[3] == 0 { ' ' } else { ['r', 'g', 'b'][(0..3).max_by_key(|at| pixel[*at]).unwrap()] };
    points.iter().map(|[x, y]| letter(picture[128 * y + x])).collect()
}

#[test]
fn a_model_is_fitted_turned_textured_and_cut_out() {
    // One length is 90 pixels. Its nose is red above and green below, and its tail is blue above and cut out below.
    let pixels = [[255, 0, 0, 255], [0, 0, 255, 255], [0, 255, 0, 255], [255, 255, 255, 0]];
    let uvs = [[0.2, 0.2], [0.8, 0.2], [0.8, 0.8], [0.2, 0.8]];
    let model = card().with_texture(&uvs, [2, 2], pixels.as_flattened()).unwrap();
    let points = [[104, 46], [104, 82], [26, 46], [26, 82], [113, 46], [15, 46], [104, 38], [104, 90]];
    assert_eq!(seen(&model, 9.0, points), "rgb     ");
}

#[test]
fn a_model_has_its_colour_its_tint_and_a_simpler_self_in_the_distance() {
    let red = card().with_color([1.0, 0.02, 0.02]).unwrap();
    let both = red.clone().with_distant(card().with_color(Vec3::Y).unwrap());
    let tinted = card().with_tints(Vec3::Z, Vec3::Z).unwrap().with_normals(&[Vec3::ZERO; 4]).unwrap();
    let shown = [(&red, 1.0), (&both, 9.0), (&both, 1.0), (&tinted, 9.0)];
    assert_eq!(shown.map(|(model, distance)| seen(model, distance, [[64, 64]])).concat(), "rrgb");
    let hidden = picture_of(Species::shoal(), PLAIN, |renderer, _| renderer.set_visible(0, false).unwrap());
    assert!(hidden.iter().all(|pixel| *pixel == [0; 4]));
}

#[test]
fn parts_are_fitted_together_and_keep_their_order_and_their_colours() {
    let corners = [[140.0, 70.0, 5.0], [180.0, 70.0, 5.0], [180.0, 50.0, 5.0], [140.0, 50.0, 5.0]];
    let tail = Model::new(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap().with_uvs(&[[0.5, 0.25]; 4]).unwrap();
    let head = card().with_vertex_colors(&[[1.0, 0.0, 0.0, 1.0]; 4]).unwrap();
    let model = head.with_part(tail.with_color(Vec3::Z).unwrap()).unwrap();
    assert_eq!(seen(&model, 9.0, [[104, 64], [26, 64], [104, 46]]), "rb ");
    let baked = model.bake().unwrap();
    assert_eq!((baked.parts[1].near[0], baked.vertices[4].uv), ([4, 5, 6], [0.5, 0.25]));

    let moving = card().with_frames(1.0, &[corners; 2]).unwrap();
    assert_eq!(refused_field(moving.with_part(card())), "part");
}

#[test]
fn a_bad_model_is_refused_by_name() {
    assert_eq!(refused_field(Model::new::<Vec3>(&[], &[])), "triangles");
    assert_eq!(refused_field(card().with_normals(&[Vec3::X; 3])), "normals");
    assert_eq!(refused_field(card().with_texture(&[[f32::NAN; 2]; 4], [1, 1], &[0; 4])), "uvs[0]");
    assert_eq!(refused_field(card().with_texture(&[[0.0; 2]; 4], [2, 1], &[0; 4])), "rgba");
    assert_eq!(refused_field(card().with_texture(&[[0.0; 2]; 4], [1 << 20, 1 << 20], &[])), "size");
    assert_eq!(refused_field(card().with_nose(Vec3::ZERO)), "nose");
    picture_of(Species::shoal(), PLAIN, |renderer, _| {
        assert_eq!(
            refused_field(renderer.set_model(GPU.queue(), 0, Some(&card().with_nose(Vec3::Z).unwrap()))),
            "nose"
        );
        assert_eq!(refused_field(renderer.set_model(GPU.queue(), Species::LOOKS, Some(&card()))), "index");
    });
}

fn read(bytes: &[u8]) -> Result<Model, Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.glb"), bytes).unwrap();
    Model::read(folder.path().join("a.glb"))?.with_nose(Vec3::X)
}

#[test]
fn a_gltf_gives_its_texture_its_cut_outs_and_its_colour() {
    // The orange stripe, the yellow tail, and the water between the tail and the fin on its back.
    let fish = seen(&read(BUTTERFLYFISH).unwrap(), 9.0, [[73, 64], [30, 64], [28, 40]]);
    assert!(fish == "rr " || fish == "rg ", "{fish:?}");
    let plain = glb(|file| {
        file["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 1, 0] } }]);
        file["meshes"][0]["primitives"][0]["material"] = 0.into();
    });
    assert_eq!(seen(&read(&plain).unwrap(), 9.0, [[64, 64]]), "b");
}

/// The square, 90 pixels long, with a material. Its texture is one row, and spans half of it from the tail on.
fn picture_with(material: Value, sampler: Value, row: &[[u8; 4]]) -> Vec<[u8; 4]> {
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, row.len() as u32, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(row.as_flattened()).unwrap();
    let model = read(&glb(|file| {
        (file["materials"], file["samplers"]) = (json!([material]), json!([sampler]));
        (file["textures"], file["images"]) =
            (json!([{ "source": 0, "sampler": 0 }]), json!([{ "bufferView": view(file, &png) }]));
        primitive(file)["attributes"]["TEXCOORD_0"] = floats(file, &[0.0, 2.0, 2.0, 0.0].map(|u| [u, 0.5])).into();
        primitive(file)["material"] = 0.into();
    }));
    let mut species = Species::shoal();
    species.size_variation = 0.0;
    picture_of(species, PLAIN, |renderer, _| renderer.set_model(GPU.queue(), 0, Some(&model.unwrap())).unwrap())
}

#[test]
fn a_material_s_sampler_colour_and_opacity_are_as_the_file_says() {
    let (red, blue, texture) = ([255, 0, 0, 255], [0, 0, 255, 255], json!({ "index": 0 }));
    let textured = |mode: &str| json!({ "alphaMode": mode, "pbrMetallicRoughness": { "baseColorTexture": texture } });
    let reds = |picture: Vec<[u8; 4]>| [30, 52, 75, 98].map(|x| picture[128 * 64 + x][0] > picture[128 * 64 + x][2]);
    for (wrap, wanted) in
        [(10497, [true, false, true, false]), (33648, [true, false, false, true]), (33071, [true, false, false, false])]
    {
        assert_eq!(reds(picture_with(textured("OPAQUE"), json!({ "wrapS": wrap }), &[red, blue])), wanted);
    }
    let purples = |filter: u32| {
        let picture = picture_with(textured("OPAQUE"), json!({ "magFilter": filter }), &[red, blue]);
        picture.iter().filter(|[red, _, blue, _]| *red > 70 && *blue > 90).count()
    };
    assert!(purples(9728) == 0 && purples(9729) > 500, "{}, {}", purples(9728), purples(9729));
    let diffuse = json!({ "KHR_materials_pbrSpecularGlossiness": { "diffuseTexture": texture } });
    assert_eq!(reds(picture_with(json!({ "extensions": diffuse }), json!({}), &[red])), [true; 4]);

    let opacity = |material, row: &[[u8; 4]]| {
        let total = |picture: Vec<[u8; 4]>| picture.iter().map(|pixel| f32::from(pixel[3])).sum::<f32>();
        total(picture_with(material, json!({}), row)) / total(picture_with(json!({}), json!({}), &[red]))
    };
    let rays = Vec::from_iter((0..512).map(|at| [255, 0, 0, if at % 8 < 3 { 255 } else { 0 }]));
    let glass = json!({ "extensions": { "KHR_materials_transmission": { "transmissionFactor": 1 } } });
    for (material, row, wanted) in [
        (textured("BLEND"), &[[255, 0, 0, 102]][..], 0.4),
        (textured("BLEND"), &[red], 1.0),
        (textured("OPAQUE"), &[[255, 0, 0, 0]], 1.0),
        (textured("MASK"), &[[255, 0, 0, 140]; 512], 1.0),
        (textured("MASK"), &rays, 0.375),
        (glass, &[red], 0.15),
    ] {
        let shown = opacity(material.clone(), row);
        assert!((shown - wanted).abs() < 0.025, "{material} covers {shown}");
    }
}

#[test]
fn a_gltf_that_cannot_be_drawn_says_why() {
    let painted = |texture: Value, image: Value| {
        glb(|file| {
            file["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
            (file["textures"], file["images"]) = (json!([texture]), json!([image]));
            file["meshes"][0]["primitives"][0]["material"] = 0.into();
        })
    };
    let textured = |image| painted(json!({ "source": 0 }), image);
    for (bytes, word) in [
        (textured(json!({ "uri": "my%20scales.png" })), "my scales.png"),
        (textured(json!({ "bufferView": 0 })), "PNG, JPEG or WebP"),
        (textured(json!({})), "no bytes"),
        (painted(json!({ "extensions": { "KHR_texture_basisu": { "source": 0 } } }), json!({})), "KHR_texture_basisu"),
        (glb(|file| file["meshes"][0]["primitives"][0]["mode"] = 1.into()), "no triangles"),
    ] {
        assert_mentions(read(&bytes).unwrap_err(), &["a.glb", word]);
    }
    let random = &mut Random(3);
    for _ in 0..1500 {
        let mut bytes = BUTTERFLYFISH.to_vec();
        bytes[20 + random.below(1100)] = b"0123456789"[random.below(10)];
        assert!(matches!(read(&bytes), Ok(_) | Err(Error::File { .. })));
        assert!(matches!(read(&mangle(BUTTERFLYFISH, random)), Ok(_) | Err(Error::File { .. })));
    }
}

#[test]
fn each_different_model_in_a_scene_has_a_look_of_its_own() {
    let looks = |extras: &[&str]| {
        let school =
            |extra| format!("[[school]]\npreset = 'shoal'\ncount = 1\nhome = [0, 0]\nhome_radius = 9\n{extra}\n");
        let text = String::from_iter(extras.iter().map(school)).replace("FISH", "'meshes/butterflyfish.glb'");
        let scene = Scene::from_text("scenes/a.toml", &text)?;
        Ok::<_, Error>(Vec::from_iter(scene.start_with(&PIPELINES)?.schools().map(|(_, school)| school.species.look)))
    };
    let schools = ["", "mesh = FISH", "mesh = FISH\nmesh_distant = 'meshes/rock.obj'", "mesh = FISH", "look = 15"];
    assert_eq!(looks(&schools), Ok(vec![0, 14, 13, 14, 15]));
    let tinted = Vec::from_iter((0..300).map(|red| format!("mesh = FISH\nmesh_tints = [[{red}, 1, 1], [1, 1, 1]]")));
    assert_eq!(looks(&Vec::from_iter(tinted.iter().map(String::as_str))), Ok((0..16).rev().chain(16..300).collect()));
    assert_mentions(looks(&["", "mesh = FISH\nlook = 0"]).unwrap_err(), &["a.toml:13", "`look`"]);
    assert_mentions(looks(&["mesh = 'gone.glb'"]).unwrap_err(), &["a.toml:6", "gone.glb"]);
    assert_mentions(looks(&["mesh_nose = [1, 0, 0]"]).unwrap_err(), &["a.toml:6", "needs a `mesh`"]);
}
