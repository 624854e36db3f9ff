//! Mesh files, and the scenes that name them.

use serde_json::{Value, json};
use shoaling::glam::{DVec3, Vec3};
use shoaling::{Error, Mesh, Scene};

use crate::harness::*;
use crate::terrain_files::mangle;

const SQUARE: &str =
    "# a square\nmtllib gone.mtl\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nvn 0 0 1\nusemtl glass\nf 1//1 2//1 3//1 4//1\n";
const CORNERS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 1.0, 0.0], [0.0, 1.0, 0.0]];

pub fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<[Vec3; 3]>, Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    std::fs::write(folder.path().join("my square.bin"), buffer()).unwrap();
    let mesh = Mesh::read(folder.path().join(name))?;
    Ok(mesh.triangles().iter().map(|triangle| triangle.map(|corner| mesh.vertices()[corner as usize])).collect())
}

pub fn square() -> Vec<[Vec3; 3]> {
    [[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|corner: usize| CORNERS[corner].into())).into()
}

fn buffer() -> Vec<u8> {
    [bytemuck::cast_slice(&CORNERS), bytemuck::cast_slice(&[0u16, 1, 2, 0, 2, 3])].concat()
}

pub fn document() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "children": [1] }, { "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [2, 1, 0] },
            { "bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 48 }, { "buffer": 0, "byteOffset": 48, "byteLength": 12 }],
        "buffers": [{ "byteLength": 60 }],
    })
}

pub fn glb(change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut document = document();
    change(&mut document);
    let text = document.to_string();
    let text = format!("{text:width$}", width = text.len().next_multiple_of(4));
    let word = |value: usize| (value as u32).to_le_bytes();
    let head = [*b"glTF", word(2), word(88 + text.len()), word(text.len()), *b"JSON"];
    [head.as_flattened(), text.as_bytes(), &word(60), b"BIN\0", &buffer()].concat()
}

#[test]
fn an_obj_reads_the_same_however_it_was_saved() {
    let texts = [
        SQUARE.into(),
        format!("\u{feff}{}", &SQUARE[SQUARE.find("v 0").unwrap()..]),
        SQUARE.replace('\n', "\r\n\r\n"),
        SQUARE.replace('\n', "\r").replace(' ', "\t"),
        SQUARE.to_uppercase(),
        SQUARE.replace("v 2 0 0", "v 2 0 0 0.5").replace("v 2 1 0", "v 2 1 0 1 0.5 0"),
        format!("f 1 2 3 4\nmtllib C:\\skins\\\n{}", &SQUARE[..SQUARE.find("vn").unwrap()]),
        SQUARE.replace("2//1 ", "2//1 \\\r\n"),
        SQUARE.replace("1//1 2//1 3//1 4//1", "-4 -3 \\\n -2 -1 # the face"),
    ];
    texts.iter().for_each(|text| assert_eq!(read("A.OBJ", text), Ok(square()), "{text}"));
    assert_eq!(read("a.obj", [b"o caf\xe9\n", SQUARE.as_bytes()].concat()), Ok(square()));
}

#[test]
fn a_concave_face_covers_its_own_area_from_whichever_corner_it_starts() {
    // A wall of 60 by 9, with a doorway of 6 by 6.
    let corners = [[1, -30], [-8, -30], [-8, -3], [-2, -3], [-2, 3], [-8, 3], [-8, 30], [1, 30]];
    let vertices = String::from_iter(corners.map(|[y, z]| format!("v {} {y} {z}\n", f64::from(z) * 0.75)));
    for (first, way) in (0..8).flat_map(|first| [(first, 1), (first, 7)]) {
        let face = String::from_iter((0..8).map(|at| format!(" {}", 1 + (first + way * at) % 8)));
        let normals = Vec::from_iter(
            read("a.obj", format!("{vertices}f{face}")).unwrap().iter().map(|[a, b, c]| (b - a).cross(c - a)),
        );
        assert_eq!(normals.iter().map(|normal| normal.length() / 2.0).sum::<f32>(), 1.25 * 504.0);
        assert!(normals.iter().all(|normal| (normal.x < 0.0) == (way == 1)), "it faces as it did");
    }
}

#[test]
fn a_gltf_reads_the_same_from_any_kind_of_buffer_and_primitive() {
    let beside = |uri: &str| {
        let mut document = document();
        document["buffers"][0]["uri"] = uri.into();
        read("a.gltf", format!("\u{feff}{document}"))
    };
    let data = "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAQAAAAAAAAAAAAAAAQAAAgD8AAAAAAAAAAAAAgD8AAAAAAAABAAIAAAACAAMA";
    let fan = glb(|file| file["meshes"][0]["primitives"][0] = json!({ "attributes": { "POSITION": 0 }, "mode": 6 }));
    let unlit = glb(|file| file["extensionsRequired"] = json!(["KHR_materials_unlit"]));
    for mesh in
        [read("a.glb", glb(|_| ())), beside("my%20square.bin"), beside(data), read("a.glb", fan), read("a.glb", unlit)]
    {
        assert_eq!(mesh, Ok(square()));
    }
}

#[test]
fn a_gltf_s_nodes_place_its_parts() {
    let placed = glb(|file| {
        file["nodes"][0]["translation"] = json!([0, 0, 5]);
        file["nodes"][1]["scale"] = json!([3, 1, 1]);
    });
    assert_eq!(read("a.glb", placed).unwrap()[0][2], Vec3::new(6.0, 1.0, 5.0));
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let whole = glb(|_| ());
    let huge = glb(|file| {
        file["accessors"][1] = json!({ "componentType": 5123, "count": 4_000_000_000u32, "type": "SCALAR", "sparse": {
            "count": 1, "indices": { "bufferView": 1, "componentType": 5123 }, "values": { "bufferView": 1 } } });
    });
    for (name, bytes, words) in [
        ("a.glb", &whole[..whole.len() - 9], "cut short"),
        ("a.glb", &glb(|file| file["extensionsRequired"] = json!(["EXT_unheard_of"])), "EXT_unheard_of"),
        ("a.glb", &glb(|file| file["extensionsUsed"] = json!(["CESIUM_RTC"])), "CESIUM_RTC"),
        ("a.glb", b"glTF\x01\0\0\0\x14\0\0\0\0\0\0\0\0\0\0\0", "glTF 1.0"),
        ("a.gltf", br#"{"asset": {"version": "1.0"}, "nodes": {"fish": {}}}"#, "glTF 1.0"),
        ("a.obj", format!("{SQUARE}surf 0 1 0 1 1 2 3 4").as_bytes(), "free-form"),
        ("a.glb", &huge, "2000000"),
        ("a.glb", &glb(|file| file["accessors"][0]["count"] = 3.into()), "index 3"),
        ("a.glb", &glb(|file| file["accessors"][0]["count"] = 5.into()), "accessor 0"),
        ("a.glb", &glb(|file| file["nodes"][1]["children"] = json!([0])), "ancestor"),
        ("a.glb", &glb(|file| file["meshes"][0]["primitives"][0]["mode"] = 1.into()), "no triangles"),
        ("a.glb", &glb(|file| file["buffers"][0]["uri"] = "gone.bin".into()), "gone.bin"),
        ("a.glb", b"", "not valid glTF"),
        ("a.obj", b"", "no triangles"),
        ("a.obj", b"\x1f\x8b\x08\0", "compressed"),
        ("a.obj", &SQUARE.as_bytes()[..SQUARE.len() - 11], "cut short"),
        ("a.obj", SQUARE.replace("v 2 1", "v 2,5 1").as_bytes(), "decimal points"),
        ("a.obj", SQUARE.replace("v 2 1", "v nan 1").as_bytes(), "NaN"),
        ("a.obj", SQUARE.replace("4//1", "9//1").as_bytes(), "out of bounds"),
        ("a.fbx", b"", ".glb, .gltf or .obj"),
    ] {
        assert_mentions(read(name, bytes).unwrap_err(), &[name, words]);
    }
}

/// Replaces one number of a JSON value, if it has so many.
pub fn replace_number(value: &mut Value, skip: &mut usize, new: u64) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| replace_number(item, skip, new)),
        Value::Object(items) => items.values_mut().for_each(|item| replace_number(item, skip, new)),
        Value::Number(_) if std::mem::replace(skip, skip.wrapping_sub(1)) == 0 => *value = new.into(),
        _ => {}
    }
}

#[test]
fn any_bytes_give_a_mesh_or_an_error() {
    let random = &mut Random(1);
    let numbers = [0, 1, 2, 5, 7, 5120, 5125, u64::from(u32::MAX), u64::MAX];
    let renumbered = (0..24).flat_map(|at| numbers.map(|new| glb(|file| replace_number(file, &mut { at }, new))));
    let mangled =
        (0..1000).flat_map(|_| [("a.glb", mangle(&glb(|_| ()), random)), ("a.obj", mangle(SQUARE.as_bytes(), random))]);
    for (name, bytes) in renumbered.map(|bytes| ("a.glb", bytes)).chain(mangled) {
        assert!(matches!(read(name, bytes), Ok(_) | Err(Error::File { .. })));
    }
}

#[test]
fn a_scene_places_its_solids_and_names_their_mistakes() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("net.obj"), SQUARE).unwrap();
    let text = "[[school]]\npreset = 'koi'\ncount = 2\nhome = [0, 0]\nhome_radius = 4\n\
                [[solid]]\nfile = 'net.obj'\nposition = [9, -3, 0]\nscale = 2\nyaw = 90\nvelocity = [0, 0, 6]\n";
    let start = |text: &str| Scene::from_text(folder.path().join("a.toml"), text)?.start_with(&PIPELINES);
    let solid = start(text).unwrap().take_steps(10).solids().next().unwrap();
    assert_eq!((solid.position, solid.scale), (DVec3::new(9.0, -3.0, 1.0), Vec3::splat(2.0)));
    assert!((solid.rotation * Vec3::X).distance(Vec3::NEG_Z) < 1e-6);
    let tilted = start(&format!("{text}pitch = 90\nroll = 90")).unwrap().solids().next().unwrap().rotation;
    assert!((tilted * Vec3::X).distance(Vec3::X) < 1e-6 && (tilted * Vec3::Z).distance(Vec3::NEG_Y) < 1e-6);

    for (right, wrong, words) in [
        ("net.obj", "gone.obj", ["a.toml:7:", "gone.obj"]),
        ("scale = 2", "scale = 0", ["a.toml:9:", "scale"]),
        ("yaw = 90", "yaw = nan", ["a.toml:10:", "yaw"]),
        ("yaw = 90", "angular_velocity = [0, 1e9, 0]", ["a.toml:10:", "angular_velocity"]),
        ("4\n[[solid]]", "4\ninside = 0\n[[solid]]\nstart = 1", ["a.toml:6:", "not there when the school starts"]),
        ("count = 2", "count = 2\ninside = 1", ["a.toml:4:", "1 [[solid]]"]),
        ("count = 2", "count = 2\ninside = 0", ["a.toml:1:", "no water"]),
        ("count = 2", "count = 2\ninside = 0", ["from [9.00, ", "surface at 0.00 m"]),
    ] {
        assert_mentions(start(&text.replace(right, wrong)).unwrap_err(), &words);
    }
}

#[test]
fn a_scene_s_solids_turn_come_and_go_and_its_schools_keep_their_tanks() {
    let folder = tempfile::tempdir().unwrap();
    let walls = "v -2 -3 -2\nv 2 -3 -2\nv 2 -3 2\nv -2 -3 2\nv -2 1 -2\nv 2 1 -2\nv 2 1 2\nv -2 1 2\n\
                 f 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\nf 1 2 3 4\n";
    std::fs::write(folder.path().join("tub.obj"), walls).unwrap();
    let text = "step_rate = 10\n[[school]]\npreset = 'koi'\ncount = 2\nhome = [0, 0]\nhome_radius = 4\ninside = 1\n\
                [[solid]]\nfile = 'tub.obj'\nposition = [20, 0, 0]\nstart = 1\nend = 2\n\
                [[solid]]\nfile = 'tub.obj'\nangular_velocity = [0, 30, 0]\n";
    let scene = Scene::from_text(folder.path().join("a.toml"), text).unwrap();
    let mut simulation = scene.start_with(&PIPELINES).unwrap();
    for step in 1..=30 {
        scene.apply(simulation.take_steps(1)).unwrap();
        let others = u32::from((10..20).contains(&step));
        assert_eq!(simulation.solids().count() as u32, 1 + others);
        assert_eq!(simulation.schools().next().unwrap().1.inside, Some(others));
        if step == 15 {
            simulation = scene.resume(GPU.device(), &GPU.ask(|encoder| simulation.save(encoder)).unwrap()).unwrap();
        }
    }
    assert!((simulation.solids().next().unwrap().rotation * Vec3::X).distance(Vec3::NEG_Z) < 1e-5);
}
