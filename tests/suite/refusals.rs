//! Bad input gets a typed error that names it, and changes nothing.

use shoaling::{Clock, Error, Heightfield, Obstacle, Query, School, Simulation, Species, Threat, limits, wgpu};

use crate::harness::*;

/// Makes the mistakes in a running simulation, and checks that it goes on as one without them.
fn assert_harmless(mistakes: impl FnOnce(&mut Simulation)) {
    let [mut wronged, clean] = [0, 1].map(|_| {
        let mut simulation = over(terrain(40.0, 2.0, |point| if point.x > 20.0 { 1.0 } else { -5.0 }), 60.0);
        simulation.spawn(shoal(70)).unwrap();
        simulation.set_threats(&[Threat::sphere([0.0, -2.0, 0.0], 9.0)]).unwrap();
        simulation.take_steps(1);
        simulation
    });
    mistakes(&mut wronged);
    assert_eq!(wronged.capacity(), clean.capacity());
    let [wronged, clean] =
        [wronged, clean].map(|mut simulation| GPU.ask(|encoder| simulation.take_steps(3).save(encoder)).unwrap());
    assert!(wronged.to_bytes() == clean.to_bytes());
}

#[test]
fn every_species_number_refuses_nan_and_values_out_of_range() {
    assert_harmless(|simulation| {
        let live = simulation.schools().next().unwrap().0;
        for parameter in Species::PARAMETERS {
            for value in [f32::NAN, f32::INFINITY, parameter.range().start() - 1.0, parameter.range().end() * 1.01] {
                let mut school = shoal(10);
                parameter.set(&mut school.species, value);
                assert_mentions(
                    simulation.spawn(school).unwrap_err(),
                    &[parameter.name(), &format!("{value:?}"), "use a number from"],
                );
                assert_eq!(
                    refused_field(simulation.edit(live, |school| parameter.set(&mut school.species, value))),
                    parameter.name()
                );
            }
        }
    });
}

#[test]
fn a_school_s_own_numbers_are_checked() {
    type Mistake = fn(&mut School);
    let mistakes: [(&str, Mistake); 9] = [
        ("home", |school| school.home.x = f64::NAN),
        ("home", |school| school.home.y = 9_000.0),
        ("home_radius", |school| school.home_radius = -1.0),
        ("surface", |school| school.surface = f32::INFINITY),
        ("current", |school| school.current.y = f32::NAN),
        ("fear_radius", |school| school.fear_radius = -2.0),
        ("count", |school| school.count += 1),
        ("look", |school| school.species.look = Species::LOOKS),
        ("cruise_speed", |school| school.species.cruise_speed = 19.0),
    ];
    assert_harmless(|simulation| {
        let live = simulation.schools().next().unwrap().0;
        mistakes
            .into_iter()
            .for_each(|(field, mistake)| assert_eq!(refused_field(simulation.edit(live, mistake)), field));
    });
}

#[test]
fn a_dry_home_and_a_small_one_say_so() {
    assert_harmless(|simulation| {
        for dry in [
            School::new(Species::koi(), 1, [30.0, 0.0], 4.0),
            School::new(Species::koi(), 1, [9e3, 0.0], 8e3),
            shoal(9).with_surface(-5.0),
        ] {
            let error = simulation.spawn(dry).unwrap_err();
            assert!(matches!(error, Error::TooLittleWater { room: 0, .. }));
            assert_mentions(error, &["home", "no water"]);
        }
        let Err(Error::TooLittleWater { room, .. }) =
            simulation.spawn(School::new(Species::koi(), 5_000, [0.0, 0.0], 2.0))
        else {
            panic!()
        };
        assert!((500..2_000).contains(&room));
    });
}

#[test]
fn too_many_fish_are_refused_with_the_number_that_would_fit() {
    assert_harmless(|simulation| {
        for count in [8_388_600, 4_000_000_000] {
            let error = simulation.spawn(School::new(Species::shoal(), count, [0.0, 0.0], 100.0)).unwrap_err();
            assert!(matches!(error, Error::TooManyFish { room: 8_388_538, .. }));
            assert_mentions(error, &[&count.to_string(), "8388538"]);
        }
        assert!(matches!(simulation.reserve(9_000_000), Err(Error::TooManyFish { .. })));
    });
}

#[test]
fn the_required_limits_hold_the_fish_that_they_are_for() {
    assert_eq!(limits::required(8_388_608).unwrap(), wgpu::Limits::default());
    for fish in [8_388_609, 20_000_001, 64_000_000, limits::FISH] {
        assert!((fish..fish + 256).contains(&limits::max_fish(&limits::required(fish).unwrap())));
    }
    assert!(matches!(limits::required(limits::FISH + 1), Err(Error::TooManyFish { .. })));
}

#[test]
fn bad_terrain_is_refused() {
    assert_mentions(Heightfield::new([3, 2], 1.0, [0.0; 5]).unwrap_err(), &["heights", "5", "6"]);
    assert_eq!(refused_field(Heightfield::new([1_000_000; 2], 1.0, [0.0; 4])), "columns");
    assert_eq!(refused_field(Heightfield::new([2, 2], f64::NAN, [0.0; 4])), "cell_size");
    assert_eq!(refused_field(Heightfield::new([2, 2], 1.0, [0.0, 0.0, f32::INFINITY, 0.0])), "heights[2]");
    assert_eq!(refused_field(open_water(60.0).slide_heightfield([1, 0], |_| 0.0)), "heightfield");
    assert_harmless(|simulation| {
        assert_eq!(refused_field(simulation.set_floor(f32::NAN)), "floor");
        assert_eq!(
            refused_field(simulation.set_heightfield(Heightfield::new([9_000, 2], 1.0, vec![0.0; 18_000]).unwrap())),
            "size"
        );
        assert_eq!(refused_field(simulation.update_heightfield([40, 0], [2, 1], &[0.0; 2])), "size");
        assert_eq!(refused_field(simulation.update_heightfield([u32::MAX, 0], [2, 1], &[0.0; 2])), "size");
        assert_eq!(refused_field(simulation.update_heightfield([0, 0], [2, 2], &[0.0; 3])), "heights");
        assert_eq!(refused_field(simulation.slide_heightfield([1, 1], |_| 1e9)), "heights[0]");
        assert_eq!(refused_field(simulation.slide_heightfield([i32::MIN, 0], |_| 0.0)), "origin");
    });
}

#[test]
fn bad_threats_obstacles_fish_and_questions_are_refused() {
    let threat = Threat::sphere([0.0; 3], 1.0);
    assert_harmless(|simulation| {
        let live = simulation.schools().next().unwrap().0;
        assert_eq!(refused_field(simulation.set_threats(&vec![threat.clone(); 4097])), "threats");
        assert_eq!(
            refused_field(simulation.set_threats(&[threat.clone(), Threat::sphere([0.0; 3], -1.0)])),
            "threats[1].fear_radius"
        );
        assert_eq!(refused_field(simulation.set_obstacles(&[Obstacle::sphere([f32::NAN; 3], 1.0)])), "obstacles[0].a");
        assert_eq!(refused_field(simulation.place_fish(live, &[([0.0; 3], [0.0; 3])])), "fish");
        assert_eq!(refused_field(simulation.place_fish(live, &[([0.0; 3], [f32::NAN; 3]); 70])), "fish[0].velocity");
        assert_eq!(refused_field(simulation.place_fish(live, &[([4e4, 0.0, 0.0], [0.0; 3]); 70])), "fish[0].position");
        assert_eq!(
            refused_field(GPU.ask(|encoder| simulation.remove_found(encoder, &Query::sphere([0.0; 3], f32::NAN), 1))),
            "radius"
        );
        assert_eq!(refused_field(GPU.ask(|encoder| simulation.remove_fish(encoder, live, 70))), "id");
        assert_eq!(refused_field(GPU.run(|encoder| simulation.hold_fish(encoder, live, 0, [f64::NAN; 3]))), "point");
    });
    assert_eq!(refused_field(Simulation::new(GPU.device(), 0.0)), "step_rate");
    assert_eq!(refused_field(Clock::new(60.0).unwrap().set_time_scale(-1.0)), "time_scale");
}

#[test]
fn the_most_threats_and_obstacles_all_count() {
    let mut simulation = open_water(60.0);
    let school = simulation.spawn(shoal(1)).unwrap();
    simulation.place_fish(school, &[([0.0, -3.0, 0.0], [1.2, 0.0, 0.0])]).unwrap();
    let last_near = |left: u32, x: f64| [if left == 0 { x } else { 500.0 }, -3.0, 0.0];
    simulation
        .set_threats(&Vec::from_iter(
            (0..limits::THREATS).rev().map(|index| Threat::sphere(last_near(index, -1.0), 5.0)),
        ))
        .unwrap();
    simulation
        .set_obstacles(&Vec::from_iter(
            (0..limits::OBSTACLES).rev().map(|index| Obstacle::sphere(last_near(index, 1.065), 1.0)),
        ))
        .unwrap();
    let fish = simulation.take_steps(1).fish()[0];
    assert!(fish.position.x < 0.006 && simulation.take_census().clamps == 1);
    simulation.set_obstacles(&[]).unwrap();
    assert!(simulation.take_steps(10).fish()[0].velocity.x > 2.0);
}

#[test]
fn a_home_does_not_move_out_of_reach_of_a_fish_that_was_put_held_or_carried_far_out() {
    let far = [29_000.0, -3.0, 0.0];
    for way in ["put", "held", "carried"] {
        let mut simulation = open_water(5.0);
        let school = simulation.spawn(shoal(1)).unwrap();
        match way {
            "put" => simulation.place_fish(school, &[(far, [1.0, 0.0, 0.0])]).unwrap(),
            "held" => GPU.run(|encoder| simulation.hold_fish(encoder, school, 0, far)).unwrap(),
            _ => {
                simulation.edit(school, |school| school.current.x = 100.0).unwrap();
                simulation.run(300.0);
            }
        }
        let before = simulation.fish()[0].position.x;
        assert_eq!(refused_field(simulation.edit(school, |school| school.home.x -= 5_000.0)), "home", "{way}");
        simulation.edit(school, |school| school.home.x += 5_000.0).unwrap();
        assert!(before > 28_000.0 && (simulation.take_steps(1).fish()[0].position.x - before).abs() < 25.0, "{way}");
    }
}

#[test]
fn a_home_inside_an_obstacle_and_one_that_outruns_its_fish_are_refused() {
    let mut simulation = open_water(60.0);
    let school = simulation.spawn(shoal(1)).unwrap();
    let mut hop = || simulation.edit(school, |school| school.home.x += 7_000.0);
    assert!((0..4).all(|_| hop().is_ok()) && refused_field(hop()) == "home");

    simulation.set_obstacles(&[Obstacle::sphere([0.0; 3], 2_000.0)]).unwrap();
    assert_mentions(
        simulation.spawn(School::new(Species::shoal(), 10, [0.0, 0.0], 1_000.0)).unwrap_err(),
        &["obstacles"],
    );
}
