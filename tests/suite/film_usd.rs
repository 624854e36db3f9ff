//! `shoaling export`, read as text. `scripts/check-film` reads it with OpenUSD and with Blender.

use std::collections::BTreeMap;

use shoaling::glam::{DVec3, Quat, Vec3};
use shoaling::render::{Look, Model};
use shoaling::{Instances, Scene, UsdStage, View};

use crate::cli::Folder;
use crate::harness::*;
use crate::swim::run_kernel;

const MANTA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/meshes/manta.glb");
/// Its herring do not flee, so some are soon eaten.
const HUNT: &str = "step_rate = 30
[[school]]\npreset = 'koi'\ncount = 2\nhome = [9000, 0]\nhome_radius = 3\nstart = 1\nend = 2\ncurrent = [0.1, 0, 0]
[[school]]\npreset = 'herring'\ncount = 12\nhome = [0, 0]\nhome_radius = 1\nfear = 0
[[school]]\npreset = 'shark'\ncount = 2\nhome = [0, 0]\nhome_radius = 4\n";

/// The text from a prim's name on.
fn prim<'a>(stage: &'a str, name: &str) -> &'a str {
    stage.split_once(&format!(" \"{name}\" ")).unwrap_or_else(|| panic!("there is no {name}")).1
}

fn numbers(text: &str) -> Vec<f64> {
    text.split(['[', ']', '(', ')', ',', ' ']).filter_map(|word| word.parse().ok()).collect()
}

fn value(prim: &str, attribute: &str) -> Vec<f64> {
    numbers(prim.split_once(&format!(" {attribute} = ")).unwrap().1.lines().next().unwrap())
}

fn samples<'a>(prim: &'a str, attribute: &str) -> BTreeMap<u64, &'a str> {
    let lines = prim.split_once(&format!(" {attribute}.timeSamples = {{\n")).unwrap().1.lines();
    lines.map_while(|line| line.trim().split_once(": ")).map(|(code, text)| (code.parse().unwrap(), text)).collect()
}

fn held(prim: &str, attribute: &str, code: u64) -> Vec<f64> {
    numbers(samples(prim, attribute).range(..=code).next_back().unwrap().1)
}

fn vectors(numbers: &[f64]) -> Vec<DVec3> {
    numbers.chunks(3).map(DVec3::from_slice).collect()
}

fn for_64_fish(kernel: &str, clip: Option<&shoaling::wgpu::TextureView>) -> Vec<[Vec3; 5]> {
    let mut simulation = open_water(60.0);
    simulation.spawn(shoal(64)).unwrap();
    run_kernel(kernel, clip, &mut Instances::new(GPU.device()).unwrap(), &mut simulation)
}

fn export(folder: &Folder, scene: &str, flags: &str) -> String {
    folder.write("a.toml", scene);
    folder.run(&format!("export a.toml --out a.usda {flags}"));
    String::from_utf8(folder.read("a.usda")).unwrap()
}

#[test]
fn an_export_has_the_fish_of_a_run_at_its_frames_times_as_they_come_and_go() {
    let folder = Folder::new();
    let stage =
        export(&folder, &[HUNT, "[[camera]]\neye = [0, -3, 8]\ntarget = [0, -4, 0]"].concat(), "--seconds 10 --fps 4");
    assert_mentions(
        &stage,
        &["upAxis = \"Y\"", "metersPerUnit = 1\n", "endTimeCode = 40\n", "timeCodesPerSecond = 4\n"],
    );
    let mut run: BTreeMap<[u64; 2], BTreeMap<u64, Vec<f64>>> = BTreeMap::new();
    for row in folder.run("run a.toml --seconds 10 --every 0.01").lines().skip(1).map(numbers) {
        run.entry([(row[0] * 30.0).round() as u64, row[1] as u64]).or_default().insert(row[2] as u64, row[3..].into());
    }
    let mut counts = Vec::new();
    for (school, code) in (0..3).flat_map(|school| (0..=40u64).map(move |code| (school, code))) {
        let (prim, none) = (prim(&stage, &format!("School_{school}")), BTreeMap::new());
        // Every other frame is half-way between two steps.
        let [before, after] =
            [15 * code / 2, (15 * code).div_ceil(2)].map(|step| run.get(&[step, school]).unwrap_or(&none));
        let [ids, positions, velocities, turns] =
            ["ids", "positions", "velocities", "orientations"].map(|name| held(prim, name, code));
        assert_eq!(ids, Vec::from_iter(after.keys().map(|id| *id as f64)), "school {school}, frame {code}");
        let (origin, current) =
            if school == 0 { (DVec3::from_slice(&value(prim, "xformOp:translate")), 0.1) } else { (DVec3::ZERO, 0.0) };
        for (index, (id, after)) in after.iter().enumerate() {
            let [place, velocity] = vectors(after).try_into().unwrap();
            let [was, had] = vectors(&before[id]).try_into().unwrap();
            assert!((origin + vectors(&positions)[index]).distance(was.midpoint(place)) < 1e-4);
            assert!(vectors(&velocities)[index].distance(velocity + current * DVec3::X) < 1e-4);
            let [w, x, y, z] = turns.as_chunks::<4>().0[index].map(|number| number as f32);
            assert!((Quat::from_xyzw(x, y, z, w) * Vec3::Z).as_dvec3().distance((had + velocity).normalize()) < 2e-3);
        }
        counts.push(ids.len());
    }
    assert_eq!(counts[2..10], [0, 0, 2, 2, 2, 2, 0, 0]);
    assert!(counts[41] == 12 && counts[81] < 12, "none was eaten");
}

#[test]
fn a_later_piece_of_a_shot_is_the_same_and_rust_reads_the_same_poses() {
    let (folder, text) = (
        Folder::new(),
        format!("[[school]]\npreset = 'koi'\ncount = 9\nhome = [0, 0]\nhome_radius = 3\nmesh = '{MANTA}'"),
    );
    let [whole, piece] =
        ["0", "0.75"].map(|from| export(&folder, &text, &format!("--from {from} --seconds 1 --fps 24")));
    assert_mentions(&piece, &["startTimeCode = 18\n", "def Camera"]);

    let scene = Scene::from_text("a.toml", &text).unwrap();
    let (mut simulation, mut instances) =
        (scene.start_with(&PIPELINES).unwrap(), Instances::new(GPU.device()).unwrap());
    scene.set_motions(&mut instances).unwrap();
    let mut stage = UsdStage::new(&scene, 0.0, 24.0, tempfile::tempfile().unwrap()).unwrap();
    for frame in 0..=24u64 {
        simulation.take_steps(((5 * frame).div_ceil(2) - simulation.steps()) as u32);
        let view = View::default().with_fraction(if frame % 2 == 0 { 1.0 } else { 0.5 });
        let poses = GPU.ask(|encoder| instances.read_poses(encoder, &mut simulation, &view)).unwrap();
        assert_mentions(stage.add_frame(&open_water(60.0), &poses).unwrap_err(), &["despawned"]);
        stage.add_frame(&simulation, &poses).unwrap();
    }
    let mut own = Vec::new();
    let lost = shoaling::SceneCamera::new(DVec3::NAN, DVec3::ZERO, 1.0);
    assert_mentions(stage.write(&mut own, 1.0, |_| Some(lost)).unwrap_err(), &["`eye`"]);
    stage.write(&mut own, 1.0, |_| None).unwrap();
    for name in ["positions", "orientations", "scales", "primvars:tailPhase", "primvars:bend"] {
        let [whole, piece, own] =
            [&whole, &piece, str::from_utf8(&own).unwrap()].map(|stage| held(prim(stage, "School_0"), name, 21));
        let is_alike =
            |other: &[f64]| other.len() == whole.len() && other.iter().zip(&whole).all(|(a, b)| (a - b).abs() < 1e-3);
        assert!(whole.len() >= 9 && is_alike(&piece) && is_alike(&own), "{name}: {whole:?}, {piece:?}, {own:?}");
    }
    assert_eq!(refused_field(UsdStage::new(&scene, 0.0, 0.0, tempfile::tempfile().unwrap())), "fps");
}

#[test]
fn prototypes_are_posed_as_the_shader_poses_them_and_each_fish_takes_a_near_one() {
    for mesh in [String::new(), format!("mesh = '{MANTA}'")] {
        let text = format!("[[school]]\npreset = 'shoal'\ncount = 64\nhome = [0, 0]\nhome_radius = 2\n{mesh}");
        let stage = export(&Folder::new(), &text, "--from 1 --seconds 1 --fps 10");
        let pose = |index: f64| prim(&stage, &format!("Pose_{index:03}"));
        let own =
            |index: f64| ["tailPhase", "swing", "bend"].map(|name| value(pose(index), &format!("shoaling:{name}"))[0]);
        let [indices, phases, strokes, bends] =
            ["protoIndices", "primvars:tailPhase", "primvars:stroke", "primvars:bend"]
                .map(|name| held(prim(&stage, "School_0"), name, 10));
        for (fish, index) in indices.iter().enumerate() {
            let [phase, swing, bend] = own(*index);
            assert!(swing == 0.0 || (phase - phases[fish]).cos() > 0.98, "{phase} for {}", phases[fish]);
            assert!(
                (!mesh.is_empty() || (swing / 0.085 - strokes[fish]).abs() < 0.26)
                    && (bend.clamp(-0.3, 0.3) - bends[fish].clamp(-0.3, 0.3)).abs() < 0.16
            );
        }

        // Each thread poses one vertex, spread over the model, as a fish with a bent body and a beating tail.
        let baked = Model::read(MANTA).unwrap().bake().unwrap();
        let clip = if mesh.is_empty() { Default::default() } else { baked.clip.clone() };
        let rest = if mesh.is_empty() {
            vectors(&value(pose(0.0), "points"))
        } else {
            Vec::from_iter(baked.vertices.iter().map(|vertex| Vec3::from(vertex.position).as_dvec3()))
        };
        let index = (stage.matches("def Mesh \"Pose_").count() - 6) as f64;
        let ([phase, swing, bend], stride) = (own(index), rest.len() / 64);
        let points = String::from_iter(
            rest.iter().step_by(stride).take(64).map(|at| format!("vec3f({:?}, {:?}, {:?}),", at.x, at.y, at.z)),
        );
        let kernel = format!(
            "@group(0) @binding(2) var clip: texture_2d_array<u32>;
            fn row_of(fish: FishInstance) -> array<vec3f, 5> {{
                var points = array({points});
                let pose = FishPose(vec3f(), 1.0, vec4f(0.0, 0.0, 0.0, 1.0), {phase:?}, 1.0, {bend:?}, {swing:?});
                let played = fish_play(pose, points[fish.id], vec3f(1.0, 0.0, 0.0), clip, fish.id * {stride}u);
                return array(played.position, played.normal, vec3f(), vec3f(), vec3f());
            }}"
        );
        let played = for_64_fish(&kernel, Some(&clip.upload(GPU.device(), GPU.queue()).unwrap()));
        let [points, normals] = ["points", "normals"].map(|name| vectors(&value(pose(index), name)));
        assert!(phase > 1.0 && bend > 0.2);
        for (vertex, [position, normal, ..]) in (0..).step_by(stride).zip(played) {
            assert!(points[vertex].distance(position.as_dvec3()) < 1e-3, "{} is not {position}", points[vertex]);
            assert!(mesh.is_empty() || normals[vertex].distance(normal.as_dvec3()) < 0.01);
        }
    }
}

#[test]
fn a_school_without_a_model_gets_the_fish_that_the_renderer_draws() {
    let stage = export(
        &Folder::new(),
        "[[school]]\npreset = 'cruiser'\ncount = 1\nhome = [0, 0]\nhome_radius = 9",
        "--seconds 0",
    );
    let points = vectors(&value(prim(&stage, "Pose_000"), "points"));
    let Look { height, width, tail_span, tail_fork, dorsal_fin, side_fins, .. } = Look::cruiser();
    // Vertices all over the body, and along the edges of the tail and of each fin.
    let kernel = format!(
        "const PI = 3.14159265;
        struct Look {{ height: f32, width: f32, tail_span: f32, tail_fork: f32, dorsal_fin: f32, side_fins: f32 }}
        const look = Look({height}, {width}, {tail_span}, {tail_fork}, {dorsal_fin}, {side_fins});
        {}
        fn row_of(fish: FishInstance) -> array<vec3f, 5> {{
            let id = vec3f(vec3u(fish.id) % vec3u(17u, 11u, 3u));
            let along = vec2f(f32(fish.id / 4u % 4u) / 3.0, f32(fish.id / 16u % 2u));
            let side = f32(fish.id % 2u);
            return array(
                rest_point(vec3f(pow(max(id.x / 16.0, 1e-9), 1.4), id.y / 10.0, BODY), 0.0),
                rest_point(vec3f(id.z / 2.0, f32(fish.id % 5u) / 4.0, TAIL), 0.0),
                rest_point(vec3f(along, DORSAL), 0.0),
                rest_point(vec3f(along, ANAL), 0.0),
                rest_point(vec3f(id.z / 2.0, along.y, LEFT_FIN + side), 0.0),
            );
        }}",
        include_str!("../../wgsl/draw/fish_shape.wgsl")
    );
    for drawn in for_64_fish(&kernel, None).as_flattened() {
        assert!(points.iter().any(|point| point.distance(drawn.as_dvec3()) < 1e-3), "it has no vertex at {drawn}");
    }
}

#[test]
fn the_ground_the_solids_the_camera_and_textures_come_along_and_names_stay_text() {
    let folder = Folder::new();
    folder.write(
        "bed.asc",
        "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 40\nnodata_value 9\n-8 -9 9\n-7 -6 -5\n",
    );
    // Not every system takes a quote in a file's name.
    let name = if cfg!(windows) { "}) @a@ é.obj" } else { "\"}) \\ @a@\né.obj" };
    folder.write(name, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("fish.glb", include_bytes!("../../scenes/meshes/butterflyfish.glb"));
    let text = format!(
        "[terrain]\nfile = 'bed.asc'\norigin = [-20, -20]
        [[school]]\npreset = 'koi'\ncount = 1\nhome = [0, 0]\nhome_radius = 3\nmesh = 'fish.glb'\nmesh_nose = [1, 0, 0]
        [[solid]]\nfile = {name:?}\nposition = [9, -5, 0]\nvelocity = [0, 0, 2]\nstart = 0.25\nend = 0.75
        [[obstacle]]\na = [-9, -5, 0]\nb = [-9, -1, 0]\nradius = 0.5
        [[camera]]\ntime = 0\neye = [0, -3, 8]\ntarget = [0, -3, 0]\nfov = 90
        [[camera]]\ntime = 1\neye = [0, -3, 4]\ntarget = [0, -3, 0]\nfov = 90"
    );
    let stage = export(&folder, &text, "--seconds 1 --fps 4 --size 200x100");
    let [terrain, solid, rod, camera] = ["Terrain", "Solid_0", "Obstacle_0", "Camera"].map(|name| prim(&stage, name));
    assert_eq!(vectors(&value(terrain, "points"))[4], DVec3::new(20.0, -6.0, 20.0));
    assert_eq!(value(terrain, "faceVertexIndices"), [0.0, 3.0, 4.0, 1.0]);
    assert_eq!(held(solid, "xformOp:translate", 2), [9.0, -5.0, 0.5]);
    let shown = samples(solid, "visibility");
    assert_eq!([0, 1, 2, 3].map(|code| shown[&code].contains("inherited")), [false, true, true, false]);
    assert_eq!((value(rod, "height"), value(rod, "xformOp:translate")), (vec![4.0], vec![-9.0, -3.0, 0.0]));
    assert_eq!(held(camera, "xformOp:translate", 1), [0.0, -3.0, 7.0]);
    assert_eq!(["verticalAperture", "focalLength"].map(|name| value(camera, name)[0]), [0.18, 0.09]);
    assert_mentions(solid, &[if cfg!(windows) { "\"}) @a@ é.obj\"" } else { r#""\"}) \\ @a@\012é.obj""# }]);
    let texture = stage.split_once("inputs:file = @").unwrap().1.split_once('@').unwrap().0;
    assert!(png::Decoder::new(std::io::Cursor::new(folder.read(texture))).read_info().unwrap().info().width > 16);
}
