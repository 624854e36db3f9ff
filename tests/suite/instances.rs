//! Draw instances, read back.

use std::f32::consts::TAU;

use shoaling::glam::camera::rh::{proj::directx, view};
use shoaling::glam::{DVec3, Quat, Vec3};
use shoaling::{Detail, FishInstance, Instances, School, Simulation, Species, Threat, View};

use crate::harness::*;

/// Updates the instances, and returns each batch's visible fish by school and id.
pub fn batches(instances: &mut Instances, simulation: &mut Simulation, view: &View) -> Vec<Vec<FishInstance>> {
    GPU.run(|encoder| instances.update(encoder, simulation, view)).unwrap();
    let (records, arguments) =
        (GPU.read_buffer(instances.buffer()).unwrap(), GPU.read_buffer(instances.draw_arguments()).unwrap());
    let visible = instances.batches().iter().map(|batch| {
        let count: u32 = bytemuck::pod_read_unaligned(&arguments[batch.arguments as usize + 4..][..4]);
        let bytes = &records[batch.instances.start as usize..batch.instances.end as usize];
        let mut fish: Vec<FishInstance> =
            bytes.chunks(size_of::<FishInstance>()).take(count as usize).map(bytemuck::pod_read_unaligned).collect();
        fish.sort_by_key(|fish| (fish.school, fish.id));
        fish
    });
    visible.collect()
}

fn draw(instances: &mut Instances, simulation: &mut Simulation, fraction: f32) -> Vec<FishInstance> {
    batches(instances, simulation, &View::default().with_fraction(fraction)).concat()
}

fn axis(fish: &FishInstance, axis: Vec3) -> Vec3 {
    Quat::from_array(fish.orientation) * axis
}

#[test]
fn instances_lie_between_steps_and_relative_to_a_far_origin() {
    let (mut simulation, mut instances) = (open_water(60.0), Instances::new(GPU.device()).unwrap());
    let school = simulation.spawn(School::new(Species::shoal(), 300, [100_000.0, 0.0], 15.0)).unwrap();
    let mut view = View::default();
    (view.origin, view.night) = (DVec3::new(100_001.25, -2.0, 0.5), 0.5);
    let (before, first) = (simulation.take_steps(9).fish(), batches(&mut instances, &mut simulation, &view).concat());
    let after = simulation.take_steps(1).fish();
    let drawn = batches(&mut instances, &mut simulation, &view.clone().with_fraction(0.25)).concat();

    assert_eq!(drawn.len(), 300);
    for (((old, new), first), drawn) in before.iter().zip(&after).zip(&first).zip(&drawn) {
        let expected = (old.position.lerp(new.position, 0.25) - view.origin).as_vec3();
        assert!(
            expected.distance(drawn.position.into()) < 3e-5
                && Vec3::from(first.position).distance(drawn.previous_position.into()) < 1e-5
        );
        assert!(axis(drawn, Vec3::Z).distance(old.velocity.lerp(new.velocity, 0.25).normalize()) < 1e-3);
        assert_eq!((drawn.school, drawn.id, drawn.glow, drawn.scale), (school.index(), new.id, 0.5, first.scale));
    }
    let sizes = || drawn.iter().map(|fish| fish.scale / 0.3);
    assert!(
        sizes().all(|size| (0.85..=1.15).contains(&size))
            && sizes().any(|size| size < 0.87)
            && sizes().any(|size| size > 1.13)
    );
}

#[test]
fn frames_of_no_time_do_not_change_the_drawn_fish() {
    let (mut simulation, mut instances) = (open_water(60.0), Instances::new(GPU.device()).unwrap());
    simulation.spawn(shoal(100)).unwrap();
    draw(&mut instances, simulation.take_steps(5), 0.0);
    let moving = draw(&mut instances, simulation.take_steps(1), 0.5);
    let still = draw(&mut instances, &mut simulation, 0.5);
    for (mut moving, still) in moving.into_iter().zip(&still) {
        // A fish that stands still has no motion to blur.
        (moving.previous_position, moving.effort, moving.turn_back) = (moving.position, still.effort, still.turn_back);
        assert_eq!(moving, *still);
    }
    assert!((0..100).all(|_| draw(&mut instances, &mut simulation, 0.5) == still));
}

#[test]
fn a_still_koi_and_a_vertical_one_have_an_orientation_and_do_not_snap() {
    let (mut simulation, mut instances) = (open_water(60.0), Instances::new(GPU.device()).unwrap());
    let school = simulation.spawn(School::new(Species::koi(), 3, [0.0, 0.0], 20.0)).unwrap();
    let fish =
        [([0.0, -1.0, 0.0], [0.0; 3]), ([9.0, -3.0, 0.0], [0.0, 0.3, 0.0]), ([-9.0, -1.0, 0.0], [0.0, 0.0, -0.3])];
    simulation.place_fish(school, &fish).unwrap();
    let mut before = draw(&mut instances, &mut simulation, 1.0);
    assert!(axis(&before[1], Vec3::Z).y > 0.999 && axis(&before[2], Vec3::Z).z < -0.999);
    for _ in 0..90 {
        let after = draw(&mut instances, simulation.take_steps(1), 1.0);
        for (old, new) in before.iter().zip(&after) {
            let [old, new] = [old, new].map(|fish| Quat::from_array(fish.orientation));
            assert!(new.is_normalized() && old.angle_between(new).to_degrees() < 3.5, "{old} to {new}");
        }
        before = after;
    }
    assert!(before.iter().all(|fish| axis(fish, Vec3::Y).y > 0.7));
}

#[test]
fn a_fish_banks_into_a_turn_and_beats_faster_at_speed() {
    let circling = |cruise_speed: f32| {
        let (mut simulation, mut instances) = (open_water(60.0), Instances::new(GPU.device()).unwrap());
        let mut species = steady(Species::koi());
        (species.tether, species.wander, species.cruise_speed) = (0.4, 0.0, cruise_speed);
        let school = simulation.spawn(School::new(species, 1, [0.0, 0.0], 50.0)).unwrap();
        simulation.place_fish(school, &[([0.0, -1.0, -1.25 * cruise_speed], [0.5 * cruise_speed, 0.0, 0.0])]).unwrap();
        let frames = Vec::from_iter((0..40).map(|_| draw(&mut instances, simulation.take_steps(3), 1.0)[0]));
        let (last, inward) = (&frames[39], -Vec3::from(frames[39].position).with_y(0.0).normalize());
        assert!(axis(last, Vec3::Y).dot(inward) > 0.05 && axis(last, Vec3::X).dot(inward) * last.bend > 0.05);
        (last.tail_phase - frames[38].tail_phase).rem_euclid(TAU)
    };
    assert!(circling(3.0) > 2.0 * circling(0.8));
}

#[test]
fn fish_are_culled_and_batched_by_look_and_distance() {
    let (mut simulation, mut instances, mut random) =
        (open_water(60.0), Instances::new(GPU.device()).unwrap(), Random(1));
    for index in 0..600 {
        let species = if index % 3 == 0 { Species::koi() } else { Species::shoal() };
        simulation.spawn(School::new(species, 3, on_map(random.in_box([60.0; 3])), 2.0)).unwrap();
    }
    instances.set_mesh(1, Detail::Far, 36).unwrap();
    let all = batches(&mut instances, &mut simulation, &View::default());
    assert_eq!(Vec::from_iter(all.iter().map(Vec::len)), [1200, 600]);

    let eye = Vec3::new(0.0, -2.0, 10.0);
    for projection in [directx::perspective(1.0, 1.5, 0.1, 500.0), directx::perspective_infinite_reverse(1.0, 1.5, 0.1)]
    {
        let clip = projection * view::look_at_mat4(eye, Vec3::new(5.0, -2.0, 0.0), Vec3::Y);
        let mut view = View::new(clip.to_cols_array_2d(), eye);
        (view.max_distance, view.detail_distance) = (Some(50.0), Some(70.0));
        let seen = batches(&mut instances, &mut simulation, &view);
        assert!(seen.len() == 4 && seen.iter().all(|batch| !batch.is_empty()) && seen.concat().len() < 500);
        for (look, fish) in all.iter().enumerate().flat_map(|(look, fish)| fish.iter().map(move |fish| (look, fish))) {
            let (at, distance) = (clip * Vec3::from(fish.position).extend(1.0), eye.distance(fish.position.into()));
            let drawn = seen[2 * look + usize::from(distance / fish.scale > 70.0)]
                .iter()
                .any(|seen| (seen.school, seen.id) == (fish.school, fish.id));
            let margin = (at.w - at.x.abs().max(at.y.abs())).min(50.0 - distance);
            assert!(if drawn { margin > -3.0 * fish.scale } else { margin < 0.0 });
        }
    }
    let far_koi = instances.batches()[3].arguments as usize;
    assert_eq!(GPU.read_buffer(instances.draw_arguments()).unwrap()[far_koi..][..4], 36u32.to_le_bytes());
}

#[test]
fn an_update_says_when_its_buffer_is_replaced_and_drops_what_is_gone() {
    let (mut simulation, mut instances) = (open_water(60.0), Instances::new(GPU.device()).unwrap());
    let mut update = |simulation: &mut Simulation| {
        let old = instances.buffer().clone();
        let replaced = GPU.run(|encoder| instances.update(encoder, simulation, &View::default())).unwrap();
        assert_eq!(replaced, *instances.buffer() != old);
        (replaced, draw(&mut instances, simulation, 1.0).len())
    };
    assert_eq!(update(&mut simulation), (false, 0));
    let first = simulation.spawn(shoal(100)).unwrap();
    assert_eq!([update(&mut simulation), update(&mut simulation)], [(true, 100), (false, 100)]);
    let second = simulation.spawn(shoal(900)).unwrap();
    assert_eq!(update(&mut simulation), (true, 1000));
    simulation.despawn(first).unwrap();
    GPU.ask(|encoder| simulation.remove_fish(encoder, second, 3)).unwrap();
    assert_eq!(update(&mut simulation), (false, 899));
}

#[test]
fn a_stranded_fish_says_so_and_barely_beats() {
    let (mut simulation, mut instances) = (open_water(60.0), Instances::new(GPU.device()).unwrap());
    simulation.spawn(shoal(1)).unwrap();
    let mut beat = |simulation: &mut Simulation| {
        let [before, after] = [0, 1].map(|_| draw(&mut instances, simulation.take_steps(1), 1.0)[0]);
        (after.state, (after.tail_phase - before.tail_phase).rem_euclid(std::f32::consts::TAU))
    };
    let swimming = beat(&mut simulation);
    simulation.set_floor(1.0).unwrap();
    let stranded = beat(&mut simulation);
    assert!((swimming.0, stranded.0) == (0, 1) && stranded.1 < 0.1 * swimming.1);
}

/// One fish that swims straight, drawn after each step.
fn swimming(species: Species, steps: u32, mut before: impl FnMut(&mut Simulation, u32)) -> Vec<FishInstance> {
    let (mut simulation, mut instances) = (open_water(60.0), Instances::new(GPU.device()).unwrap());
    let velocity = Vec3::X * species.cruise_speed * species.body_length;
    let school = simulation.spawn(School::new(species, 1, [0.0, 0.0], 500.0)).unwrap();
    simulation.place_fish(school, &[([0.0, -3.0, 0.0], velocity)]).unwrap();
    let frames = (0..steps).map(|step| {
        before(&mut simulation, step);
        draw(&mut instances, simulation.take_steps(1), 1.0)[0]
    });
    frames.collect()
}

#[test]
fn a_fast_tail_beats_at_the_real_rate_and_a_slow_one_at_its_stride() {
    for (speed, beats) in [(4.0, 6.67), (8.0, 12.0), (0.6, 0.92)] {
        let mut species = steady(Species::shoal());
        (species.cruise_speed, species.min_speed, species.speed_variation, species.wander) = (speed, 0.0, 0.0, 0.0);
        let frames = swimming(species, 4, |_, _| ());
        let rate = 60.0 * (frames[3].tail_phase - frames[2].tail_phase).rem_euclid(TAU) / TAU;
        assert!((rate - beats).abs() < 0.01 * beats && frames[3].stroke() == 1.0, "{rate} Hz at {speed} BL/s");
    }
}

#[test]
fn a_tail_beats_in_bursts_and_rests_in_glides() {
    let frames = swimming(Species::shoal(), 400, |_, _| ());
    let speed = |fish: &FishInstance| Vec3::from(fish.position).distance(fish.previous_position.into());
    let (bursts, glides): (Vec<_>, Vec<_>) = frames[1..].windows(2).partition(|pair| speed(&pair[1]) > speed(&pair[0]));
    assert!(bursts.len() > 40 && bursts.iter().all(|pair| pair[1].stroke() > 0.8));
    assert!(glides.iter().filter(|pair| pair[1].stroke() < 0.15).count() > glides.len() / 3);
    assert!(frames.windows(2).all(|pair| (pair[0].stroke() - pair[1].stroke()).abs() < 0.35));
}

#[test]
fn a_dart_shows_in_the_instance_and_bends_the_body() {
    let mut species = steady(Species::shoal());
    (species.dart, species.wander, species.wariness) = (2.0, 0.0, 0.0);
    let frames = swimming(species, 240, |simulation, step| {
        simulation
            .set_threats(&Vec::from_iter((5..25).contains(&step).then(|| Threat::sphere([-5.0, -3.0, 0.0], 9.0))))
            .unwrap();
    });
    let bend = frames.iter().map(|fish| fish.bend.abs()).fold(0.0, f32::max);
    assert!(frames[24].startle() > 0.8 && bend > 0.5, "{} and {bend}", frames[24].startle());
    assert!([4, 239].into_iter().all(|step| frames[step].startle() == 0.0 && frames[step].bend.abs() < 0.01));
}
