//! A glTF reads as its specification says. `scripts/make-packed-models` wrote those in `data/packed`.

use std::cell::Cell;

use serde_json::{Value, json};
use shoaling::glam::{Quat, Vec3};
use shoaling::render::Model;
use shoaling::{Error, Mesh};

use crate::harness::*;
use crate::mesh_files::{document, glb, read, replace_number, square};
use crate::terrain_files::mangle;

pub const MANTA: &str = "scenes/meshes/manta.glb";
const PACKED: [&str; 5] = ["quantised", "meshopt", "meshopt-khr", "draco", "webp"];

fn push(file: &mut Value, list: &str, item: Value) -> usize {
    let list = file[list].as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

/// Adds a buffer view of these bytes.
pub fn view(file: &mut Value, bytes: &[u8]) -> usize {
    let uri = format!("data:;base64,{}", base64::Engine::encode(&base64::prelude::BASE64_STANDARD, bytes));
    let buffer = push(file, "buffers", json!({ "byteLength": bytes.len(), "uri": uri }));
    push(file, "bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }))
}

/// Adds an accessor of these rows.
pub fn floats<const N: usize>(file: &mut Value, rows: &[[f32; N]]) -> usize {
    let view = view(file, bytemuck::cast_slice(rows.as_flattened()));
    let kind = match N {
        1 => "SCALAR".into(),
        16 => "MAT4".into(),
        _ => format!("VEC{N}"),
    };
    push(file, "accessors", json!({ "bufferView": view, "componentType": 5126, "count": rows.len(), "type": kind }))
}

pub fn primitive(file: &mut Value) -> &mut Value {
    &mut file["meshes"][0]["primitives"][0]
}

#[track_caller]
fn assert_shows(change: impl FnOnce(&mut Value), copies: &[&dyn Fn(Vec3) -> Vec3]) {
    let shown = read("a.glb", glb(change)).unwrap();
    let wanted = Vec::from_iter(copies.iter().flat_map(|place| square().into_iter().flatten().map(place)));
    let is_near = shown.as_flattened().iter().zip(&wanted).all(|(shown, wanted)| shown.distance(*wanted) < 1e-5);
    assert!(is_near && 3 * shown.len() == wanted.len(), "{shown:?} is not {wanted:?}");
}

/// The square's right edge follows a joint that is raised by 2, and its left edge one that stays.
fn add_skin(file: &mut Value) {
    file["nodes"] = json!([{ "children": [1, 2, 3] }, { "mesh": 0, "skin": 0, "scale": [9, 9, 9] }, {}, { "translation": [2, 2, 0] }]);
    let unbind = |x: f32| shoaling::glam::Mat4::from_translation(-x * Vec3::X).to_cols_array();
    file["skins"] = json!([{ "joints": [2, 3], "inverseBindMatrices": floats(file, &[unbind(0.0), unbind(2.0)]) }]);
    // The second set holds half of each weight.
    for set in 0..2 {
        primitive(file)["attributes"][format!("JOINTS_{set}")] = floats(file, &[[0.0, 1.0, 0.0, 0.0]; 4]).into();
        let weights = floats(file, &[0.0, 0.5, 0.5, 0.0].map(|right| [0.5 - right, right, 0.0, 0.0]));
        primitive(file)["attributes"][format!("WEIGHTS_{set}")] = weights.into();
    }
}

/// A sparse target that moves the square's second corner by 4 along z.
fn add_morph(file: &mut Value) {
    let sparse = json!({ "count": 1, "indices": { "bufferView": view(file, &[1]), "componentType": 5121 },
        "values": { "bufferView": view(file, bytemuck::cast_slice(&[0f32, 0.0, 4.0])) } });
    let target =
        push(file, "accessors", json!({ "componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse }));
    primitive(file)["targets"] = json!([{ "POSITION": target }]);
    file["meshes"][0]["weights"] = json!([0.5]);
}

fn add_instances(file: &mut Value) {
    let turns = floats(file, &[Quat::IDENTITY, Quat::from_rotation_y(1.0)].map(|turn| turn.to_array()));
    let attributes = json!({ "TRANSLATION": floats(file, &[[5.0, 0.0, 0.0], [0.0, 0.0, 7.0]]), "ROTATION": turns });
    file["nodes"][1]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    file["nodes"][0]["scale"] = json!([2, 2, 2]);
}

#[test]
fn skins_morphs_and_instances_place_its_vertices() {
    assert_shows(add_skin, &[&|point| point + point.x * Vec3::Y]);
    let lifted = |by: f32| move |point: Vec3| if point == 2.0 * Vec3::X { point + by * Vec3::Z } else { point };
    assert_shows(add_morph, &[&lifted(2.0)]);
    let own_weights = |file: &mut Value| {
        add_morph(file);
        file["nodes"][1]["weights"] = json!([0.25]);
    };
    assert_shows(own_weights, &[&lifted(1.0)]);
    let turned = |point| 2.0 * (Quat::from_rotation_y(1.0) * point + 7.0 * Vec3::Z);
    assert_shows(add_instances, &[&|point| 2.0 * (point + 5.0 * Vec3::X), &turned]);
    let hidden = |file: &mut Value| {
        file["scenes"][0]["nodes"] = json!([
            0,
            push(
                file,
                "nodes",
                json!({ "children": [3], "extensions": { "KHR_node_visibility": { "visible": false } } })
            )
        ]);
        push(file, "nodes", json!({ "mesh": 0 }));
    };
    assert_shows(hidden, &[&|point| point]);
}

#[test]
fn optional_data_is_no_bar() {
    let changes: [fn(&mut Value); 5] = [
        |file| primitive(file)["attributes"]["_SWAY"] = 1.into(),
        |file| file["scenes"] = json!([{ "name": "spare" }, { "nodes": [0], "extras": 7 }]),
        |file| file["extensionsUsed"] = json!(["EXT_unheard_of"]),
        |file| {
            file["extensionsRequired"] = json!(["EXT_texture_webp"]);
            file["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
        },
        |file| {
            let pointer = json!({ "KHR_animation_pointer": { "pointer": "/materials/0/alphaCutoff" } });
            file["animations"] =
                json!([{ "channels": [{ "sampler": 0, "target": { "path": "pointer", "extensions": pointer } }] }]);
        },
    ];
    changes.into_iter().for_each(|change| assert_shows(change, &[&|point| point]));
}

#[test]
fn a_packed_file_has_the_shape_the_clip_and_the_texture_of_the_plain_one() {
    let summary = |path: &str| {
        let (mesh, baked) = (Mesh::read(path).unwrap(), Model::read(path).unwrap().bake().unwrap());
        let corners = mesh.triangles().iter().map(|triangle| triangle.map(|corner| mesh.vertices()[corner as usize]));
        let area: f32 = corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        // Of the vertex at the left wing's tip, and of the one at the top of the back.
        let farthest = |way: Vec3| {
            let reach = |at: &usize| (1e6 * way.dot(baked.vertices[*at].position.into())) as i32;
            (0..baked.vertices.len()).max_by_key(reach).unwrap()
        };
        let (tip, top) = (farthest(Vec3::X), baked.vertices[farthest(Vec3::Y)]);
        let rises = [0.3, 0.5, 0.8].map(|share| crate::animals::offset(&baked, tip, share).y);
        let picture = baked.parts[0].paint.picture.as_ref().unwrap();
        let brightness =
            picture.rgba.iter().map(|level| f32::from(*level) / 255.0).sum::<f32>() / picture.rgba.len() as f32;
        [
            [area, mesh.vertices().iter().map(|at| at.x).fold(0.0, f32::max), brightness],
            rises,
            top.normal,
            [top.uv[0], top.uv[1], baked.clip.seconds.unwrap()],
        ]
    };
    let plain = summary(MANTA);
    assert!(plain[1][0].abs() > 0.1, "{plain:?}");
    for name in PACKED {
        let packed = summary(&format!("tests/suite/data/packed/{name}.glb"));
        let is_near = packed.as_flattened().iter().zip(plain.as_flattened()).all(|(a, b)| (a - b).abs() < 0.015);
        assert!(is_near, "{name}: {packed:?} is not {plain:?}");
    }
}

#[test]
fn a_file_that_many_buffers_name_is_fetched_once() {
    let mut file = document();
    let corners = |buffer: usize| json!({ "buffer": buffer, "byteLength": 36 });
    let spelt = |buffer: usize| json!({ "uri": format!("{}x/../big.bin", "./".repeat(buffer)), "byteLength": 36 });
    let accessor = |view: usize| json!({ "bufferView": view, "componentType": 5126, "count": 3, "type": "VEC3" });
    (file["bufferViews"], file["buffers"]) = ((0..100).map(corners).collect(), (0..100).map(spelt).collect());
    file["accessors"] = (0..100).map(accessor).collect();
    file["meshes"][0]["primitives"] =
        (0..100).map(|accessor| json!({ "attributes": { "POSITION": accessor } })).collect();
    let fetches = Cell::new(0);
    let model = Model::from_bytes("a.gltf", file.to_string().into(), |name| {
        assert_eq!((name.to_str(), fetches.replace(1)), (Some("big.bin"), 0));
        Ok(bytemuck::cast_slice(&[0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0]).into())
    });
    assert_eq!(model.unwrap().bake().unwrap().parts[0].near.len(), 100);
}

#[test]
fn what_would_unpack_past_a_limit_is_refused_unread() {
    let copies = glb(|file| {
        let zeros = push(file, "accessors", json!({ "componentType": 5126, "count": 1u64 << 40, "type": "VEC3" }));
        file["nodes"][1]["extensions"] =
            json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": zeros } } });
    });
    let packed = glb(|file| {
        let packing =
            json!({ "buffer": 0, "byteLength": 60, "byteStride": 12, "count": 1u64 << 32, "mode": "ATTRIBUTES" });
        file["bufferViews"][0]["extensions"] = json!({ "EXT_meshopt_compression": packing });
    });
    let nodes = format!(r#"{{"asset":{{"version":"2.0"}},"nodes":[{}{{}}]}}"#, "{},".repeat(3_000_000));
    for (bytes, word) in [(copies, "2000000"), (packed, "1073741824"), (nodes.into(), "2097152")] {
        assert_mentions(read("a.glb", bytes).unwrap_err(), &[word]);
    }
}

#[test]
fn any_rig_or_packing_gives_a_model_or_an_error() {
    let check = |bytes: Vec<u8>| {
        let baked = Model::from_bytes("a.glb", bytes, |_| Err("none".into())).and_then(|model| model.bake());
        assert!(matches!(baked, Ok(_) | Err(Error::File { .. } | Error::Invalid { .. })));
    };
    for (at, new) in (0..170).flat_map(|at| [0, 1, 3, 5121, u64::MAX].map(|new| (at, new))) {
        check(glb(|file| {
            [add_skin, add_morph, add_instances].iter().for_each(|add| add(file));
            crate::animals::add_clip(file, "weights", "CUBICSPLINE", &[[0.0], [0.0], [0.0], [0.0], [1.0], [0.0]]);
            file["nodes"][0]["rotation"] = Quat::from_rotation_y(1.0).to_array().into();
            replace_number(file, &mut { at }, new);
        }));
    }
    let random = &mut Random(7);
    for name in ["meshopt", "meshopt-khr", "draco"] {
        let whole = std::fs::read(format!("tests/suite/data/packed/{name}.glb")).unwrap();
        for _ in 0..300 {
            let mut bytes = whole.clone();
            bytes[random.below(whole.len())] = random.bits() as u8;
            let model =
                Model::from_bytes("a.glb", if random.below(9) == 0 { mangle(&bytes, random) } else { bytes }, |_| {
                    Err("none".into())
                });
            assert!(matches!(model, Ok(_) | Err(Error::File { .. })));
        }
    }
}
