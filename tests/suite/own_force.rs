//! A force of the user's own, and data for each fish.

use shoaling::glam::{DVec3, Vec3};
use shoaling::{Error, Fish, FishInstance, Instances, Query, School, Simulation, Species, View, limits};

use crate::harness::*;
use crate::metrics::*;

fn returning(expression: &str) -> String {
    format!("fn force(fish: ForceInput) -> vec3f {{ return {expression}; }}")
}

fn after_a_step_of(force: Option<&str>) -> Vec<Fish> {
    let mut simulation = open_water(50.0);
    simulation.spawn(shoal(0)).unwrap();
    let mut school = School::new(Species::koi(), 2, [1000.0, 0.0], 9.0).with_surface(1.0).with_groups(6);
    school.current = Vec3::Z * 0.01;
    let school = simulation.spawn(school).unwrap();
    simulation.take_steps(5).place_fish(school, &[0.0, 2.0].map(|z| ([1002.0, 0.25, z], [0.3, 0.0, 0.0]))).unwrap();
    simulation.set_fish_data(school, &[(1, 77)]).unwrap();
    simulation.set_force_uniforms(&[[0.0; 4], [1.0, 2.0, 3.0, 4.0]]).unwrap();
    simulation.set_force(force).unwrap();
    simulation.take_steps(1).fish()
}

#[test]
fn a_force_is_told_the_truth_and_its_acceleration_is_added() {
    let is_true = "all(fish.position == vec3f(1002.0, 0.25, 2.0)) && all(fish.from_home == vec3f(2.0, -0.75, 2.0))
        && all(fish.velocity == vec3f(0.3, 0.0, 0.0)) && fish.depth == 0.75 && fish.body_length == 0.5 && fish.id == 1u
        && fish.data == 77u && fish.school == 1u && fish.groups == 6u && fish.time == 0.1 && fish.dt == 0.02
        && fish.current.z == 0.01 && fish.neighbours == 1u && fish.startle + fish.alarm == 0.0
        && fish.uniforms[1].w == 4.0 && length(fish.steering) > 0.0";
    let (without, with) =
        (after_a_step_of(None), after_a_step_of(Some(&returning(&format!("vec3f(f32({is_true}), 0.0, 0.0)")))));
    assert_eq!(with[0], without[0]);
    assert!((with[1].velocity - without[1].velocity).distance(Vec3::X * 0.02) < 1e-3);
}

#[test]
fn a_nan_is_zero_and_an_endless_force_is_limited() {
    let from_bits =
        |bits: &str| after_a_step_of(Some(&returning(&format!("vec3f(bitcast<f32>({bits} | (fish.id >> 9u)))"))));
    assert_eq!(from_bits("0xffc00000u"), after_a_step_of(None));
    for fish in from_bits("0x7f800000u") {
        assert!((0.02..0.081).contains(&fish.velocity.distance(Vec3::X * 0.3)), "{fish:?}");
    }
    let mut simulation = open_water(30.0);
    simulation.spawn(shoal(50)).unwrap();
    simulation.set_force(Some(&returning("vec3f(0.0, -1e30, 0.0)"))).unwrap();
    assert!(simulation.run(10.0).fish().iter().all(|fish| (-12.0..-11.0).contains(&fish.position.y)));
}

#[test]
fn a_force_may_use_any_of_the_library_s_names() {
    let text = "\u{feff}const TAU = 6.0;\r\nstruct School { data: f32 }\r\nvar<private> frame = 1.0;\r\nalias Frame = f32;\r\n\
                fn hash(x: Frame) -> f32 { return School(x).data * TAU * frame; }\r\n";
    assert_eq!(after_a_step_of(Some(&(text.to_owned() + &returning("vec3f(hash(0.0))")))), after_a_step_of(None));
}

#[test]
fn a_mistake_is_refused_with_its_line_and_the_last_force_stays() {
    let pushed = || {
        let mut simulation = open_water(60.0);
        simulation.spawn(shoal(9)).unwrap();
        simulation.set_force(Some(&returning("vec3f(9.0)"))).map(|()| simulation).unwrap()
    };
    let (mut simulation, head) = (pushed(), "// é\nfn force(fish: ForceInput) -> vec3f {\n");
    for (text, wanted_line, word) in [
        (format!("{head}let a = 1.0;\nreturn fish.speed;\n}}"), Some(4), "speed"),
        (format!("{head}return vec3f(frame.dt);\n}}"), Some(3), "frame"),
        (format!("{head}let a = 1.0;\nreturn fish.id;\n}}"), Some(4), "u32"),
        (format!("{head}return vec3f();"), Some(3), "expected"),
        (format!("{head}return vec3f();\n}}\n@group(0) @binding(0) var<uniform> more: f32;"), Some(5), "bindings"),
        (format!("{head}return vec3f();\n}}\n@compute @workgroup_size(1) fn main() {{}}"), Some(2), "entry point"),
        ("\nfn force(at: vec3f) -> vec3f { return at; }".into(), Some(2), "ForceInput"),
        (String::new(), None, "fn force"),
    ] {
        let Err(Error::Force { line, message, .. }) = simulation.set_force(Some(&text)) else { panic!("{text}") };
        assert!(line == wanted_line && message.contains(word), "{text}: {line:?}, {message}");
    }
    assert_eq!(refused_field(simulation.set_force(Some(&" ".repeat(limits::FORCE_BYTES as usize + 1)))), "force");
    assert_eq!(refused_field(simulation.set_force_uniforms(&[[0.0; 4], [f32::NAN; 4]])), "uniforms[1]");
    assert_eq!(refused_field(simulation.set_force_uniforms(&[[0.0; 4]; 9])), "uniforms");
    assert_eq!(simulation.run(0.5).fish(), pushed().run(0.5).fish());
}

#[test]
fn the_example_s_whirlpool_winds_a_shoal_round_it_and_is_resumed_without_being_saved() {
    let whirling = || {
        let mut simulation = open_water(30.0);
        simulation.set_force(Some(include_str!("../../examples/whirlpool.wgsl"))).map(|()| simulation).unwrap()
    };
    let mut simulation = whirling();
    simulation.spawn(shoal(200)).unwrap();
    simulation.set_force_uniforms(&[[5.0, 0.0, 4.0, 2.0]]).unwrap();
    let fish = simulation.run(15.0).fish();
    let offset = |fish: &Fish| (fish.position - DVec3::X * 5.0).with_y(0.0).as_vec3();
    assert!(share(&fish, |fish| offset(fish).length() < 4.5 && offset(fish).cross(fish.velocity).y > 1.0) > 0.98);
    assert_resumes(&mut simulation, whirling());
    let bytes = GPU.ask(|encoder| simulation.save(encoder)).unwrap().to_bytes();
    assert!(!bytes.windows(10).any(|text| text == b"ForceInput"));
}

fn words(simulation: &mut Simulation) -> Vec<u32> {
    simulation.fish().iter().map(|fish| fish.data).collect()
}

#[test]
fn data_stays_with_its_fish_and_reaches_every_reader() {
    let mut simulation = open_water(60.0);
    let [first, second] = [3, 300].map(|count| simulation.spawn(shoal(count)).unwrap());
    simulation.set_fish_data(second, &Vec::from_iter((0..300).rev().map(|id| (id, !id)))).unwrap();
    simulation.set_fish_data(first, &[(2, 5)]).unwrap();
    assert_eq!(refused_field(simulation.set_fish_data(first, &[(0, 9), (3, 9)])), "id");
    simulation.step(&mut GPU.device().create_command_encoder(&Default::default())).unwrap();
    simulation.take_steps(20).reserve(5000).unwrap();
    let wanted = Vec::from_iter([0, 0, 5].into_iter().chain((0..300).map(|id| !id)));
    assert_eq!(words(&mut simulation), wanted);
    let found = GPU.ask(|encoder| simulation.find_fish(encoder, &Query::sphere([0.0; 3], 99.0), 999)).unwrap();
    assert_eq!(found.fish, simulation.fish());

    let mut instances = Instances::new(GPU.device()).unwrap();
    GPU.run(|encoder| instances.update(encoder, &mut simulation, &View::default())).unwrap();
    let bytes = GPU.read_buffer(instances.buffer()).unwrap();
    let mut drawn: Vec<FishInstance> = bytes.chunks(80).take(303).map(bytemuck::pod_read_unaligned).collect();
    drawn.sort_by_key(|fish| (fish.school, fish.id));
    assert_eq!(Vec::from_iter(drawn.iter().map(FishInstance::data)), wanted);

    assert_resumes(&mut simulation, open_water(60.0));
    simulation.despawn(second).unwrap();
    simulation.spawn(shoal(2)).unwrap();
    assert_eq!(words(&mut simulation), [0, 0, 5, 0, 0]);
}
