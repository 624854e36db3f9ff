//! Flows, and a surface that is not flat.

use shoaling::glam::{DVec3, Vec3};
use shoaling::{Fish, FishState, Flow, Heightfield, School, Simulation, Species, limits};

use crate::harness::*;
use crate::metrics::*;

#[track_caller]
fn assert_under_the_surface(simulation: &Simulation, fish: &[Fish]) {
    for fish in fish {
        let (floor, surface) =
            (simulation.floor_height(on_map(fish.position)), simulation.surface_offset(on_map(fish.position)));
        assert!((floor.unwrap()..surface).contains(&(fish.position.y as f32)), "{fish:?} under {surface}");
        assert_eq!(fish.state, FishState::Swimming);
    }
}

#[cfg(feature = "cli")]
#[test]
fn trout_hold_their_place_in_a_river_that_runs_faster_than_they_cruise() {
    for seed in seeds() {
        let mut simulation = project_scene("river", seed);
        let (first, film) = (simulation.fish(), simulation.run(10.0).film(80.0, 0.5).concat());
        assert_under_the_surface(&simulation, &[first, film.clone()].concat());
        let current = |fish: &Fish| simulation.flows().next().unwrap().velocity_at(fish.position);
        let facing =
            mean(film.iter().map(|fish| -f64::from(fish.velocity.normalize().dot(current(fish).normalize_or_zero()))));
        let speed = mean(film.iter().map(|fish| current(fish).length().into()));
        let farthest = film.iter().map(|fish| on_map(fish.position).distance([36.0, 6.5].into())).fold(0.0, f64::max);
        println!("trout, seed {seed}: in {speed:.2} m/s, facing it by {facing:.2}, within {farthest:.1} m");
        assert!(speed > 0.9 && facing > 0.9 && farthest < 6.5);
    }
}

#[test]
fn fish_stem_a_current_up_to_their_top_speed() {
    for name in Species::PRESETS {
        let species = Species::preset(name).unwrap();
        let top = species.max_speed * species.body_length;
        for (share_of_top, drift) in [(0.4, 0.0), (0.9, 0.0), (1.2, 0.2)] {
            let mut simulation = open_water(30.0);
            let mut school = School::new(species.clone(), if *name == "cruiser" { 1 } else { 60 }, [0.0, 0.0], 10.0);
            school.current = Vec3::X * share_of_top * top;
            simulation.spawn(school).unwrap();
            let (before, after) = (simulation.run(20.0).fish(), simulation.run(20.0).fish());
            let moved = (centre(&after) - centre(&before)).x.max(0.0) / 20.0 / f64::from(top);
            assert!((moved - drift).abs() < 0.04, "{name} in {share_of_top} of its top speed drifts by {moved}");
            assert!(after.iter().all(|fish| fish.velocity.x < 0.0), "{name}");
        }
    }
}

fn random_flow(random: &mut Random) -> Flow {
    let size =
        [2 + random.below(40), 2 + random.below(9), 1 + random.below(2) * random.below(6)].map(|side| side as u32);
    let velocities = Vec::from_iter((0..size.iter().product()).map(|_: u32| random.in_ball(0.5).as_vec3()));
    let origin = random.in_box([12.0, 3.0, 12.0]) + DVec3::new(1e6 - 5.0, -9.0, -5.0);
    Flow::new(size, random.between(0.3, 2.0), &velocities).unwrap().with_origin(origin).unwrap()
}

#[test]
fn each_fish_is_carried_by_the_sum_of_the_flows_that_it_is_in() {
    let (random, mut simulation) = (&mut Random(5), open_water(60.0));
    let school = simulation.spawn(School::new(Species::shoal().with_body_length(0.02), 300, [1e6, 0.0], 20.0)).unwrap();
    let mut assert_carried = |simulation: &mut Simulation| {
        let places =
            Vec::from_iter((0..300).map(|_| (random.in_box([15.0, 5.0, 15.0]) + DVec3::new(1e6, -6.0, 0.0), Vec3::X)));
        simulation.place_fish(school, &places).unwrap();
        for ((before, _), after) in places.iter().zip(simulation.take_steps(1).fish()) {
            let flow: Vec3 = simulation.flows().map(|flow| flow.velocity_at(*before)).sum();
            let carried = 60.0 * (after.position - before).as_vec3() - after.velocity;
            assert!(carried.distance(flow) < 0.003, "{carried} in a flow of {flow}");
        }
    };
    let mut flows = Vec::from_iter((0..limits::FLOWS.into()).map(|seed| random_flow(&mut Random(seed))));
    simulation.set_flows(&flows[..3]).unwrap();
    assert_carried(&mut simulation);
    simulation.set_flows(&flows).unwrap();
    simulation.step(&mut GPU.device().create_command_encoder(&Default::default())).unwrap();
    assert_carried(&mut simulation);
    for (index, flow) in (0..).zip(&flows) {
        let [columns, rows, layers] = flow.size();
        let velocities = vec![Vec3::Z; ((columns - 1) * (rows - 1) * layers) as usize];
        simulation.update_flow(index, [1, 1, 0], [columns - 1, rows - 1, layers], &velocities).unwrap();
    }
    assert_carried(&mut simulation);
    flows.remove(2);
    flows[0] = flows[0].clone().with_origin([1e6, -7.0, 0.0]).unwrap();
    simulation.set_flows(&flows).unwrap();
    assert_carried(&mut simulation);
    assert_resumes(&mut simulation, open_water(30.0));
}

#[test]
fn a_flow_s_samples_stand_where_its_manual_says() {
    let velocities = Vec::from_iter((0..12u8).map(|index| Vec3::X * f32::from(index)));
    let speed = |size, point: [f64; 3]| Flow::new(size, 2.0, &velocities).unwrap().velocity_at(point).x;
    let points = [[2.0, 0.0, 0.0], [0.0, 0.0, 2.0], [0.0, 2.0, 0.0], [3.0, 1.0, 1.0], [1.0, -1.0, 1.0]];
    assert_eq!(points.map(|point| speed([3, 2, 2], point)), [1.0, 3.0, 6.0, 6.0, 0.0]);
    assert_eq!(points.map(|point| speed([3, 4, 1], point)), [1.0, 3.0, 0.0, 3.0, 2.0]);
}

#[test]
fn a_bad_flow_or_surface_is_refused_and_changes_nothing() {
    let still = Flow::new([2, 2, 1], 1.0, &[Vec3::ZERO; 4]).unwrap();
    assert_eq!(refused_field(Flow::new([2, 2, 2], 1.0, &[Vec3::ZERO; 4])), "velocities");
    assert_eq!(refused_field(Flow::new([2, 2, 1], 1.0, &[Vec3::NAN; 4])), "velocities[0]");
    assert_eq!(refused_field(Flow::new([2, 2, 1], 0.0, &[Vec3::ZERO; 4])), "cell_size");
    for size in [[1, 4, 1], [2, 2, 0], [2048, 2048, 2], [u32::MAX; 3]] {
        assert_eq!(refused_field(Flow::new(size, 1.0, &[Vec3::ZERO; 4])), "size");
    }
    let mut simulation = open_water(60.0);
    simulation.set_flows(std::slice::from_ref(&still)).unwrap();
    assert_eq!(refused_field(simulation.set_flows(&vec![still.clone(); limits::FLOWS as usize + 1])), "flows");
    assert_eq!(refused_field(simulation.update_flow(1, [0; 3], [1; 3], &[Vec3::X])), "index");
    assert_eq!(refused_field(simulation.update_flow(0, [0, 0, 1], [1; 3], &[Vec3::X])), "size");
    assert_eq!(refused_field(simulation.update_flow(0, [0; 3], [2, 1, 1], &[Vec3::X, Vec3::NAN])), "velocities[1]");
    assert_eq!(refused_field(simulation.update_surface([0; 2], [1; 2], &[0.0])), "surface");
    assert!(simulation.flows().eq([still]));
}

#[test]
fn fish_stay_under_a_swell_that_is_set_in_every_step() {
    let swell = |time: f64| terrain(12.0, 0.5, |point| 0.4 * (0.7 * point.x - 2.0 * time).sin());
    let mut simulation = open_water(30.0);
    simulation.set_surface(Some(swell(0.0))).unwrap();
    simulation.spawn(School::new(Species::koi(), 20, [0.0, 0.0], 5.0)).unwrap();
    let (bytes, mut highest) = (simulation.take_steps(5).gpu_bytes(), -1f64);
    for step in 0..900 {
        simulation.set_surface(Some(swell(f64::from(step) / 30.0))).unwrap();
        let fish = simulation.take_steps(1).fish();
        assert_under_the_surface(&simulation, &fish);
        highest = fish.iter().map(|fish| fish.position.y).fold(highest, f64::max);
    }
    assert!(highest > -0.6 && simulation.gpu_bytes() < bytes + (1 << 20), "{highest}");
    simulation.update_surface([20, 20], [9, 9], &[-2.0; 81]).unwrap();
    let fish = simulation.take_steps(2).fish();
    assert_under_the_surface(&simulation, &fish);
    assert_resumes(&mut simulation, open_water(60.0));
}

#[test]
fn a_school_keeps_its_depth_down_a_slope_and_turns_back_where_the_water_ends() {
    let mut simulation = over(terrain(40.0, 1.0, |point| 44.0 + 0.1 * point.x), 30.0);
    let levels = [48.8, 51.2, 48.8, 51.2];
    simulation
        .set_surface(Some(Heightfield::new([2, 2], 24.0, levels).unwrap().with_origin([-12.0; 2]).unwrap()))
        .unwrap();
    simulation.spawn(School::new(Species::shoal(), 100, [0.0, 0.0], 30.0)).unwrap();
    let film = simulation.film(90.0, 0.5);
    assert_under_the_surface(&simulation, &film.concat());
    let (reach, slowest) = (deviations(&film.concat()).x, film.iter().map(|fish| mean_speed(fish)).fold(9.0, f64::min));
    let clamped = simulation.take_census().clamps as f64 / 270_000.0;
    assert!(reach > 4.0 && slowest > 0.5 && clamped < 0.001, "{reach}, {slowest}, {clamped}");
}
