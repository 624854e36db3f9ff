//! Models that play their own clips: how they are baked, timed and drawn.

use std::f32::consts::TAU;

use serde_json::{Value, json};
use shoaling::glam::{Quat, Vec3};
use shoaling::render::{BakedModel, Model};
use shoaling::{FishInstance, Instances, Scene, School, Species, Threat, View};

use crate::gltf_files::{MANTA, floats, primitive};
use crate::harness::*;
use crate::instances::batches;
use crate::mesh_files::glb;
use crate::render::{PLAIN, picture_of};
use crate::swim::run_kernel;

/// How far a vertex has moved in the frame at a share of the clip.
pub fn offset(baked: &BakedModel, vertex: usize, share: f32) -> Vec3 {
    let size = baked.clip.size;
    let texel =
        (share * size.depth_or_array_layers as f32).round() as usize * (size.width * size.height) as usize + vertex;
    let numbers: [i16; 3] = bytemuck::pod_read_unaligned(&baked.clip.bytes[8 * texel..][..6]);
    Vec3::from(numbers.map(|number| 4.0 * f32::from(number) / 32_767.0))
}

/// Adds a clip of two keys, at 1 and 3 s, that moves the mesh's node.
pub fn add_clip<const N: usize>(file: &mut Value, path: &str, interpolation: &str, values: &[[f32; N]]) {
    let curve = json!({ "input": floats(file, &[[1.0], [3.0]]), "output": floats(file, values), "interpolation": interpolation });
    file["animations"] =
        json!([{ "samplers": [curve], "channels": [{ "sampler": 0, "target": { "node": 1, "path": path } }] }]);
}

fn read(change: impl FnOnce(&mut Value)) -> Model {
    Model::from_bytes("a.glb", glb(change), |_| Err("none".into())).unwrap().with_nose(Vec3::X).unwrap()
}

#[test]
fn a_clip_of_morphs_is_sampled_as_its_curves_say() {
    let cubic = [[0.0], [0.0], [1.0], [0.0], [1.0], [0.0]];
    for (curve, values, weight) in
        [("STEP", &[[0.0], [1.0]][..], 0.0), ("LINEAR", &[[0.0], [1.0]], 0.5), ("CUBICSPLINE", &cubic, 0.75)]
    {
        // The upper and the lower edge part, each by a tenth of the length.
        let baked = read(|file| {
            let target = floats(file, &[-0.2, -0.2, 0.2, 0.2].map(|y| [0.0, y, 0.0]));
            primitive(file)["targets"] = json!([{ "POSITION": target }]);
            add_clip(file, "weights", curve, values);
        });
        let baked = baked.bake().unwrap();
        let moved = offset(&baked, 2, 0.5) - offset(&baked, 2, 0.0);
        assert!(moved.distance(0.1 * weight * Vec3::Y) < 1e-3 && baked.clip.seconds == Some(2.0), "{curve}: {moved}");
    }
}

#[test]
fn a_clip_s_travel_is_taken_out_and_its_sway_is_kept() {
    let corners = [[0.0, -0.2, -0.5], [0.1, -0.2, 0.5], [0.0, 0.2, 0.5], [-0.1, 0.2, -0.5]].map(Vec3::from);
    let farthest = |place: &dyn Fn(f32, Vec3) -> Vec3| {
        let frames =
            Vec::from_iter((0..60u8).map(|frame| corners.map(|corner| place(TAU * f32::from(frame) / 60.0, corner))));
        let baked =
            Model::new(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap().with_frames(2.0, &frames).unwrap().bake().unwrap();
        (0..60u8).map(|frame| offset(&baked, 1, f32::from(frame) / 60.0).length()).fold(0.0, f32::max)
    };
    assert!(farthest(&|angle, corner| Quat::from_rotation_y(angle) * (corner + 3.0 * Vec3::X)) < 0.005);
    assert!((farthest(&|angle, corner| corner + 0.1 * angle.sin() * Vec3::Y) - 0.1).abs() < 0.005);
    let forward = read(|file| add_clip(file, "translation", "LINEAR", &[[0.0; 3], [9.0, 0.0, 0.0]])).bake().unwrap();
    assert!([0.0, 0.5, 0.9].iter().all(|share| offset(&forward, 0, *share).length() < 1e-3));
}

#[test]
fn the_clip_to_play_is_the_one_that_swims_or_the_one_that_is_named() {
    let with = |names: &[&str]| {
        read(|file| {
            add_clip(file, "scale", "LINEAR", &[[1.0; 3]; 2]);
            let clip = |(seconds, name): (u8, &&str)| {
                let mut clip = file["animations"][0].clone();
                (clip["name"], clip["samplers"][0]["input"]) =
                    (json!(name), floats(file, &[[0.0], [seconds.into()]]).into());
                clip
            };
            file["animations"] = (1..).zip(names).map(clip).collect();
        })
    };
    let played = |model: Model| (model.bake().unwrap().clip.seconds, model.warnings().concat());
    assert_eq!(played(with(&["Bite", "Rig|Swim_Fast", "Rig|SWIM"])), (Some(3.0), "".into()));
    assert_eq!(played(with(&["Take 1"])), (Some(1.0), "".into()));
    assert_eq!(played(with(&["Bite", "Swim"]).with_clip("bite").unwrap()), (Some(1.0), "".into()));
    assert_eq!(played(with(&["Swim"]).with_clip("").unwrap()), (None, "".into()));
    let (seconds, warning) = played(with(&["Bite", "Die"]));
    assert!(seconds.is_none() && warning.contains("`mesh_clip`") && warning.contains("\"Die\""), "{warning}");
    assert_mentions(with(&["Bite"]).with_clip("Swim").unwrap_err(), &["`clip`", "\"Bite\""]);
    let broken = read(|file| add_clip(file, "rotation", "LINEAR", &[[0.0; 4]]));
    assert_eq!(refused_field(broken.bake()), "clip");
    assert!(broken.with_clip("").unwrap().bake().is_ok());
}

#[test]
fn a_scene_warns_of_a_model_that_would_swim_sideways_and_names_a_missing_clip() {
    let said = |keys: &str| {
        let text = format!("[[school]]\npreset = 'koi'\ncount = 1\nhome = [0, 0]\nhome_radius = 9\n{keys}");
        Scene::from_text("scenes/meshes/a.toml", &text)
            .map_or_else(|error| error.to_string(), |scene| scene.warnings().concat())
    };
    for sideways in
        ["mesh = 'butterflyfish.glb'", "mesh = 'butterflyfish.glb'\nmesh_nose = [0, 0, -1]", "mesh = 'manta.glb'"]
    {
        assert_mentions(said(sideways), &["a.toml:6", "`mesh_nose`", "[1, 0, 0]"]);
    }
    assert_eq!(
        said("mesh = 'butterflyfish.glb'\nmesh_nose = [1, 0, 0]") + &said("mesh = 'manta.glb'\nmesh_nose = [0, 0, 1]"),
        ""
    );
    assert_mentions(said("mesh = 'manta.glb'\nmesh_clip = 'Leap'"), &["a.toml:7", "`mesh_clip`", "\"Swim\""]);
}

#[test]
fn a_clip_takes_its_own_length_at_cruising_speed_and_quickens_in_flight() {
    let (mut simulation, mut instances) = (open_water(60.0), Instances::new(GPU.device()).unwrap());
    simulation.spawn(shoal(60)).unwrap();
    instances.set_motion(0, Some(2.0), 1.0).unwrap();
    let mut cycles_a_second = |simulation: &mut shoaling::Simulation, frames: u8| {
        let mut last = batches(&mut instances, simulation, &View::default()).concat();
        let cycles = (0..frames).map(|_| {
            let now = batches(&mut instances, simulation.take_steps(3), &View::default()).concat();
            let beaten =
                |(now, then): (&FishInstance, &FishInstance)| (now.tail_phase - then.tail_phase).rem_euclid(TAU) / TAU;
            now.iter().zip(&std::mem::replace(&mut last, now.clone())).map(beaten).sum::<f32>() / 60.0
        });
        cycles.sum::<f32>() * 20.0 / f32::from(frames)
    };
    let calm = cycles_a_second(simulation.run(5.0), 100);
    let centre = GPU.read_fish(&mut simulation).unwrap()[0].position;
    simulation.set_threats(&[Threat::sphere(centre, 8.0)]).unwrap();
    let fleeing = cycles_a_second(simulation.run(0.3), 10);
    println!("a clip of 2 s plays {calm:.3} times a second, and {fleeing:.3} in flight");
    assert!((calm - 0.5).abs() < 0.06 && fleeing > 2.0 * calm);
    assert_eq!(refused_field(instances.set_motion(0, Some(0.0), 1.0)), "seconds");
}

#[test]
fn a_shader_of_one_s_own_plays_the_clip_with_true_motion_vectors() {
    let baked = Model::read(MANTA).unwrap().bake().unwrap();
    let tip = (0..baked.vertices.len()).max_by_key(|at| (1e6 * baked.vertices[*at].position[0]) as i32).unwrap();
    let [x, y, z] = baked.vertices[tip].position;
    let kernel = format!(
        "@group(0) @binding(2) var clip: texture_2d_array<u32>;
        fn row_of(fish: FishInstance) -> array<vec3f, 5> {{
            let point = vec3f({x:?}, {y:?}, {z:?});
            let still = FishPose(vec3f(), 1.0, vec4f(0.0, 0.0, 0.0, 1.0), fish.tail_phase, 1.0, 0.0, 0.0);
            return array(
                fish_play(fish_pose(fish), point, vec3f(), clip, {tip}u).position,
                fish_play(fish_previous_pose(fish), point, vec3f(), clip, {tip}u).position,
                fish_play(still, point, vec3f(), clip, {tip}u).position - point,
                fish_play(still, point, vec3f(), clip, {tip}u - 3u).normal,
                vec3f(fish.tail_phase),
            );
        }}"
    );
    let (mut simulation, mut instances) = (open_water(60.0), Instances::new(GPU.device()).unwrap());
    simulation.spawn(shoal(64)).unwrap();
    instances.set_motion(0, baked.clip.seconds, baked.radius).unwrap();
    let clip = baked.clip.upload(GPU.device(), GPU.queue()).unwrap();
    let [last, next] =
        [60, 1].map(|steps| run_kernel(&kernel, Some(&clip), &mut instances, simulation.take_steps(steps)));
    for ([_, before, moved, normal, phase], [was, ..]) in next.iter().zip(&last) {
        assert!(before.distance(*was) / 0.3 < 0.004, "{before} is not {was}");
        assert!(moved.distance(offset(&baked, tip, (phase.x / TAU).min(0.99))) < 0.03 && normal.is_normalized());
    }
    let rises = next.iter().map(|[_, _, moved, ..]| moved.y);
    assert!(
        rises.clone().fold(0.0, f32::max) - rises.fold(0.0, f32::min) > 0.5,
        "each is at its own moment of a wide stroke"
    );
}

#[test]
fn the_renderer_plays_it_near_and_far_and_on_a_distant_model_of_one_s_own() {
    // Seen from the side, the wing that points at the camera stands up or hangs down.
    let manta = Model::read(MANTA).unwrap();
    let rigid = manta.clone().with_clip("").unwrap();
    let height = |model: &Model, distance: f32| {
        let picture = picture_of(Species::cruiser(), PLAIN, |renderer, view| {
            renderer.set_model(GPU.queue(), 2, Some(model)).unwrap();
            view.detail_distance = Some(distance);
        });
        picture.chunks(128).filter(|row| row.iter().any(|pixel| pixel[3] > 0)).count()
    };
    let heights = [height(&manta, 9.0), height(&manta, 0.1), height(&manta.clone().with_distant(rigid.clone()), 0.1)];
    let flat = height(&rigid, 9.0);
    assert!(heights.iter().all(|height| *height > 2 * flat && height.abs_diff(heights[0]) < 10), "{heights:?}, {flat}");
}

#[test]
fn a_distant_model_is_simpler_and_keeps_its_thin_fins() {
    let part = &Model::read(MANTA).unwrap().bake().unwrap().parts[0];
    assert!(2 * part.far.len() < part.near.len(), "{} of {}", part.far.len(), part.near.len());

    // A comb of rays, each of eight triangles, and a third as wide as what may be lost of a body.
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (ray, row) in (0..50u8).flat_map(|ray| (0..5u8).map(move |row| (f32::from(ray), row))) {
        let at = vertices.len() as u32;
        vertices.extend([0.0, 0.005].map(|side| [0.0, 0.1 * f32::from(row), 0.02 * ray + side]));
        triangles.extend([[at, at + 1, at + 2], [at + 1, at + 3, at + 2]].into_iter().filter(|_| row < 4));
    }
    let baked = Model::new(&vertices, &triangles).unwrap().bake().unwrap();
    assert_eq!(baked.parts[0].far.len(), 100);
}

#[test]
fn hundreds_of_looks_each_get_their_own_fish_and_no_more_room_than_those_need() {
    let (mut simulation, mut instances) = (open_water(60.0), Instances::new(GPU.device()).unwrap());
    for index in 0..300 {
        let mut species = Species::koi();
        species.look = index * 16 % (Species::LOOKS - 1);
        simulation.spawn(School::new(species, 1 + index % 5, [30.0 * f64::from(index), 0.0], 9.0)).unwrap();
    }
    let looks = batches(&mut instances, &mut simulation, &View::default());
    assert_eq!((looks.len(), instances.buffer().size()), (300, 300 * 16 * size_of::<FishInstance>() as u64));
    for (fish, batch) in looks.iter().zip(instances.batches()) {
        let school = fish[0].school;
        assert_eq!((batch.look, fish.len() as u32), (school * 16 % (Species::LOOKS - 1), 1 + school % 5));
        assert!((0..).zip(fish).all(|(id, fish)| (fish.school, fish.id) == (school, id)));
    }
}
