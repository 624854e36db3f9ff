//! Nothing is lost, and nothing swells, in long or odd use of the host's side.

use shoaling::glam::{DVec2, DVec3, Quat, Vec3};
use shoaling::{Error, FishInstance, Instances, Obstacle, Query, School, Simulation, Species, View, limits, wgpu};

use crate::harness::*;
use crate::metrics::*;

#[test]
fn a_home_can_move_to_and_fro_or_round_a_circle_for_ever() {
    for stride in [std::f64::consts::PI, 0.3] {
        let mut simulation = open_water(60.0);
        let school = simulation.spawn(shoal(5)).unwrap();
        for turn in 0..100_000 {
            simulation.edit(school, |school| school.home = DVec2::from_angle(stride * f64::from(turn))).unwrap();
        }
        // Had the water that its fish may be in swollen, this would seem to leave them out of reach.
        [8_000.0, 8_000.0, 8_000.0, 5_950.0].into_iter().for_each(|hop: f64| {
            assert_eq!(simulation.edit(school, |school| school.home.x += hop - 1.0), Ok(()));
        });
    }
}

#[test]
fn a_rejected_submit_is_as_a_dropped_encoder() {
    let host = Host::new(Default::default());
    let mut simulation = Simulation::new(&host.device, 60.0).unwrap();
    simulation.spawn(shoal(300)).unwrap();
    let mut encoder = host.encoder();
    let mut answer = simulation.step(&mut encoder).and_then(|()| simulation.read_fish(&mut encoder)).unwrap();
    host.spoil(encoder);
    host.wait();
    assert_eq!(answer.try_take(), Some(Err(Error::NotSubmitted)));

    let mut clean = Simulation::new(GPU.device(), 60.0).unwrap();
    clean.spawn(shoal(300)).unwrap();
    assert!(host.fish(&mut simulation) == clean.fish());
}

#[test]
fn an_encoder_that_relies_on_a_dropped_one_does_nothing_and_says_so() {
    for is_edited in [false, true] {
        let mut simulation = open_water(60.0);
        let school = simulation.spawn(shoal(9)).unwrap();
        let before = simulation.take_steps(1).fish();
        simulation.edit(school, |school| school.home.x += f64::from(is_edited)).unwrap();
        let mut first = GPU.device().create_command_encoder(&Default::default());
        simulation.step(&mut first).unwrap();
        let answer = GPU.ask(|second| {
            simulation.spawn(School::new(Species::koi(), 1, [90.0, 0.0], 4.0))?;
            let answer = simulation.remove_fish(second, school, 3);
            simulation.step(second)?;
            drop(first);
            answer
        });
        let after = simulation.fish();
        if is_edited {
            assert!(answer == Err(Error::NotSubmitted) && after.len() == 10 && after[..9] == before);
        } else {
            assert!(answer == Ok(Some(before[3])) && after.len() == 9 && after[0] != before[0]);
        }
    }
}

#[test]
#[cfg(not(target_vendor = "apple"))] // Metal has no allocator to report.
fn outgrown_buffers_are_freed_and_a_long_encoder_stages_little() {
    let host = Host::new(Default::default());
    let (bare, mut simulation) = (host.allocated_bytes(), Simulation::new(&host.device, 60.0).unwrap());
    simulation.spawn(shoal(9)).and_then(|_| simulation.reserve(200_000)).unwrap();
    drop(host.run(|encoder| simulation.step(encoder).and_then(|()| simulation.census(encoder))));
    simulation.reserve(300_000).unwrap();
    (0..3).for_each(|_| host.run(|encoder| simulation.step(encoder)));
    let held = host.allocated_bytes() - bare;
    assert!(held < simulation.gpu_bytes() + (1 << 20), "{held} are held, and {} reported", simulation.gpu_bytes());

    let mut encoder = host.encoder();
    (0..limits::STEPS_PER_SUBMIT).for_each(|_| simulation.step(&mut encoder).unwrap());
    let staged = host.allocated_bytes() - bare - held;
    assert!(staged <= u64::from(limits::STEPS_PER_SUBMIT) * 1024, "{staged}");
}

#[test]
#[cfg(not(target_vendor = "apple"))]
fn no_school_reallocates_after_a_reserve() {
    let host = Host::new(Default::default());
    let mut simulation = Simulation::new(&host.device, 60.0).unwrap();
    simulation.reserve(1_000_000).unwrap();
    let bytes = host.allocated_bytes();
    for seed in 0..129 {
        simulation.spawn(shoal(5).with_seed(seed)).unwrap();
        assert_eq!(host.allocated_bytes(), bytes);
    }
}

#[test]
fn half_a_million_schools_fit_the_default_limits() {
    let mut simulation = open_water(60.0);
    for index in 0..limits::SCHOOLS / 2 + 1 {
        let home = [index % 512, index / 512].map(|cell| 100.0 * f64::from(cell));
        simulation.spawn(School::new(Species::koi(), u32::from(index % 4096 == 0), home, 4.0)).unwrap();
    }
    assert!(simulation.fish().iter().zip(simulation.take_steps(1).fish()).all(|(old, new)| *old != new));
}

#[test]
fn a_torrent_carries_a_fish_no_farther_than_the_leash() {
    let mut simulation = open_water(5.0);
    let mut school = shoal(1);
    school.current = Vec3::new(100.0, 0.0, -100.0);
    simulation.spawn(school).unwrap();
    let film = simulation.film(400.0, 20.0).concat();
    assert!(film.is_sorted_by(|earlier, later| later.position.x > earlier.position.x - 2.0));
    assert!(on_map(film[19].position).distance(DVec2::new(1.0, -1.0) * limits::LEASH) < 2.0, "{:?}", film[19]);
}

#[test]
fn fish_keep_above_a_floor_of_vast_cells_far_from_its_origin() {
    let heights = Vec::from_iter((0..2 * 8192).map(|index| if index % 8192 > 8150 { 9000.0 } else { -1.0 }));
    let field = shoaling::Heightfield::new([8192, 2], 10_000.0, heights).unwrap();
    let mut simulation = over(field.clone(), 30.0);
    simulation.spawn(School::new(Species::koi(), 9, [81_500_000.0, 5000.0], 3.0)).unwrap();
    crate::water::assert_in_water(&simulation.film(60.0, 0.2).concat(), &field, 0.0);
}

#[test]
fn the_smallest_fish_swim_at_the_highest_rate() {
    let mut simulation = open_water(1000.0);
    simulation.spawn(School::new(Species::koi().with_body_length(0.01), 20, [0.0, 0.0], 1.0)).unwrap();
    let (before, after) = (simulation.fish(), simulation.run(0.5).fish());
    for (old, new) in before.iter().zip(after) {
        let speed = new.position.distance(old.position) / 0.5;
        assert!((0.7..1.4).contains(&(speed / mean_speed(&[*old, new]))), "{speed}");
    }
}

#[test]
fn a_home_within_an_obstacle_in_deep_water_is_refused() {
    let mut simulation = open_water(60.0);
    simulation.set_floor(-4000.0).unwrap();
    simulation.set_obstacles(&[Obstacle::capsule([0.0, 0.0, 0.0], [0.0, -4000.0, 0.0], 50.0)]).unwrap();
    assert!(matches!(simulation.spawn(shoal(10)), Err(Error::TooLittleWater { room: 0, .. })));
}

fn drawn(simulation: &mut Simulation, instances: &mut Instances, view: &View) -> Vec<FishInstance> {
    GPU.run(|encoder| instances.update(encoder, simulation, view)).unwrap();
    let count: u32 = bytemuck::pod_read_unaligned(&GPU.read_buffer(instances.draw_arguments()).unwrap()[4..8]);
    GPU.read_buffer(instances.buffer())
        .unwrap()
        .chunks(80)
        .take(count as usize)
        .map(bytemuck::pod_read_unaligned)
        .collect()
}

#[test]
fn a_fish_that_is_reeled_in_faces_the_pull() {
    let (mut simulation, mut instances) = (open_water(60.0), Instances::new(GPU.device()).unwrap());
    let school = simulation.spawn(shoal(1)).unwrap();
    simulation.place_fish(school, &[([0.0, -3.0, 0.0], [1.0, 0.0, 0.0])]).unwrap();
    let pull = Vec3::new(-0.8, 0.6, 0.0);
    for reeled in [0.01, 0.02, 0.02] {
        GPU.run(|encoder| simulation.hold_fish(encoder, school, 0, pull * reeled - 3.0 * Vec3::Y)).unwrap();
        let fish = drawn(simulation.take_steps(1), &mut instances, &View::default())[0];
        assert!((Quat::from_array(fish.orientation) * Vec3::Z).dot(pull) > 0.99);
    }
}

#[test]
fn a_hooked_fish_hangs_by_its_mouth_and_does_not_jump_when_it_is_let_go() {
    let (mut simulation, mut instances) = (open_water(60.0), Instances::new(GPU.device()).unwrap());
    let school = simulation.spawn(shoal(1)).unwrap();
    let mut last = Vec3::ZERO;
    for (hook, rise) in [([1.0, 2.0, 0.0], 0.99), ([2.0, 2.0, 0.0], 0.99), ([2.0, -3.0, 0.0], -1.0)] {
        GPU.run(|encoder| simulation.hold_fish(encoder, school, 0, hook)).unwrap();
        let fish = drawn(simulation.take_steps(1), &mut instances, &View::default())[0];
        let nose = Quat::from_array(fish.orientation) * Vec3::Z;
        last = fish.position.into();
        assert!((last + 0.45 * fish.scale * nose).distance(hook.into()) < 1e-3 && (nose.y - rise).abs() < 0.01);
    }
    GPU.run(|encoder| simulation.release_fish(encoder, school, 0)).unwrap();
    for _ in 0..30 {
        let now = Vec3::from(drawn(simulation.take_steps(1), &mut instances, &View::default())[0].position);
        assert!(now.distance(std::mem::replace(&mut last, now)) < 0.05);
    }
    assert!(last.as_dvec3().distance(simulation.fish()[0].position) < 0.05);
}

#[test]
fn sleepers_that_are_passed_over_are_still_found_wherever_they_are_put() {
    let (mut simulation, mut instances) = (open_water(60.0), Instances::new(GPU.device()).unwrap());
    let schools = Vec::from_iter((0..200).map(|index| {
        let mut school =
            School::new(Species::shoal(), 10, [1000.0 * f64::from(index % 4), 0.0], 15.0).with_seed(index as u64);
        school.asleep = true;
        simulation.spawn(school).unwrap()
    }));
    let mut view = View::default();
    view.max_distance = Some(100.0);
    let mut assert_near = |simulation: &mut Simulation, count| {
        for _ in 0..3 {
            let found = GPU.ask(|encoder| simulation.find_fish(encoder, &Query::sphere([0.0; 3], 100.0), 999)).unwrap();
            assert_eq!([found.fish.len(), drawn(simulation, &mut instances, &view).len()], [count; 2]);
        }
    };
    assert_near(&mut simulation, 500);
    GPU.run(|encoder| simulation.hold_fish(encoder, schools[1], 0, [0.0; 3])).unwrap();
    assert_near(&mut simulation, 501);
    simulation.place_fish(schools[2], &[(DVec3::NEG_Y, Vec3::X); 10]).unwrap();
    assert_near(&mut simulation, 511);
}

#[test]
fn a_device_needs_only_the_limits_that_are_used() {
    let limits = wgpu::Limits {
        max_compute_invocations_per_workgroup: 128,
        max_compute_workgroup_size_x: 128,
        max_compute_workgroup_storage_size: 8192,
        max_uniform_buffer_binding_size: 16 << 10,
        max_storage_buffer_binding_size: 16 << 20,
        max_buffer_size: 32 << 20,
        ..Default::default()
    };
    let host = Host::new(limits.clone());
    let (mut simulation, mut instances) =
        (Simulation::new(&host.device, 60.0).unwrap(), Instances::new(&host.device).unwrap());
    simulation.spawn(shoal(99)).unwrap();
    host.run(|encoder| {
        simulation.step(encoder).and_then(|()| instances.update(encoder, &mut simulation, &View::default()))
    });
    assert_eq!(host.run(|encoder| simulation.census(encoder)).try_take().unwrap().unwrap().schools[0].count, 99);

    let host = Host::new(wgpu::Limits { max_compute_invocations_per_workgroup: 64, ..limits });
    assert_eq!(refused_field(Simulation::new(&host.device, 60.0)), "max_compute_invocations_per_workgroup");
}

#[test]
fn any_buffer_is_read_or_refused_and_the_device_goes_on() {
    let buffer = |size, usage| {
        GPU.device().create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    };
    assert_eq!(refused_field(GPU.read_buffer(&buffer(8, wgpu::BufferUsages::STORAGE))), "buffer");
    for size in [0, 8] {
        assert_eq!(GPU.read_buffer(&buffer(size, wgpu::BufferUsages::COPY_SRC)), Ok(vec![0; size as usize]));
    }
}
