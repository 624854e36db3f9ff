//! Queries and catching, against a full read-back.

use shoaling::glam::DVec3;
use shoaling::{Fish, FishState, Query, School, Simulation, Species};

use crate::harness::*;
use crate::metrics::*;

const HOME: DVec3 = DVec3::new(100_000.0, -3.5, -40_000.0);

/// Two schools in one water, a sleeping one, an empty one, and one a whole wrap of the positions away.
fn busy() -> Simulation {
    let mut simulation = open_water(60.0);
    for (count, x) in [(900, 0.0), (40, 2.0), (0, 0.0), (70, -3.0), (100, 65_536.0)] {
        let school = simulation.spawn(School::new(Species::shoal(), count, [HOME.x + x, HOME.z], 10.0)).unwrap();
        simulation.edit(school, |school| school.asleep = count == 70).unwrap();
    }
    simulation.take_steps(10);
    simulation
}

fn within(fish: &[Fish], radius: f64) -> Vec<Fish> {
    fish.iter().filter(|fish| fish.position.distance(HOME) <= radius).copied().collect()
}

#[test]
fn a_sphere_lists_its_fish_and_a_cap_keeps_the_nearest() {
    let mut simulation = busy();
    let inside = within(&simulation.fish(), 3.0);
    let mut ask = |cap| GPU.ask(|encoder| simulation.find_fish(encoder, &Query::sphere(HOME, 3.0), cap)).unwrap();
    let (all, capped, counted) = (ask(u32::MAX), ask(50), ask(0));
    assert!(inside.len() > 100 && all.fish == inside && !all.overflowed());
    assert!([&all, &capped, &counted].iter().all(|found| found.count as usize == inside.len()));

    let reach = capped.fish.iter().map(|fish| fish.position.distance(HOME)).fold(0.0, f64::max);
    assert!(capped.overflowed() && capped.fish.len() == 50 && within(&inside, reach) == capped.fish);
    assert!(counted.fish.is_empty());
}

#[test]
fn the_nearest_fish_is_found_from_anywhere() {
    let mut simulation = busy();
    let (fish, mut random) = (simulation.fish(), Random(1));
    for point in (0..12).map(|index| HOME + random.in_ball(2f64.powi(index))).chain([fish[7].position]) {
        let nearest = fish.iter().min_by(|a, b| a.position.distance(point).total_cmp(&b.position.distance(point)));
        assert_eq!(
            GPU.ask(|encoder| simulation.nearest_fish(encoder, &Query::sphere(point, f32::INFINITY))).unwrap().as_ref(),
            nearest
        );
    }
    assert_eq!(
        GPU.ask(|encoder| open_water(60.0).nearest_fish(encoder, &Query::sphere(HOME, f32::INFINITY))),
        Ok(None)
    );
}

#[test]
fn the_census_agrees_with_the_fish() {
    let mut simulation = busy();
    let (all, census) = (simulation.fish(), simulation.take_census());
    assert_eq!(
        (census.step, Vec::from_iter(census.schools.iter().map(|school| school.count))),
        (10, vec![900, 40, 0, 70, 100])
    );
    for school in census.schools.iter().filter(|school| school.count > 0) {
        let fish = Vec::from_iter(all.iter().filter(|fish| fish.school == school.school).copied());
        let positions = || fish.iter().map(|fish| fish.position);
        assert_eq!(
            (Some(school.min), Some(school.max)),
            (positions().reduce(DVec3::min), positions().reduce(DVec3::max))
        );
        assert!(
            school.centre.distance(centre(&fish)) < 1e-6
                && (f64::from(school.polarisation) - polarisation(&fish)).abs() < 1e-4
        );
    }
}

#[test]
fn questions_change_no_fish_s_course() {
    let [mut asked, mut left] = [0, 1].map(|_| busy());
    for _ in 0..3 {
        asked.take_steps(1).take_census();
        GPU.ask(|encoder| asked.find_fish(encoder, &Query::sphere(HOME, 9.0), 10)).unwrap();
        GPU.ask(|encoder| asked.nearest_fish(encoder, &Query::sphere(HOME, f32::INFINITY))).unwrap();
    }
    assert!(asked.fish() == left.take_steps(3).fish());
}

#[test]
fn a_fish_is_caught_exactly_once_even_by_overlapping_nets() {
    let mut simulation = busy();
    let before = simulation.fish();
    let target = within(&before, 2.0)[0];
    let (hooked, nets, again) = GPU
        .run(|encoder| {
            let hooked = simulation.remove_fish(encoder, target.school, target.id)?;
            let nets = [(2.0, 10), (2.0, 999), (3.0, 999), (3.0, 999)]
                .map(|(radius, cap)| simulation.remove_found(encoder, &Query::sphere(HOME, radius), cap));
            Ok((hooked, nets, simulation.remove_fish(encoder, target.school, target.id)?))
        })
        .unwrap();
    assert_eq!([hooked, again].map(|answer| pollster::block_on(answer).unwrap()), [Some(target), None]);

    let nets = nets.map(|net| pollster::block_on(net.unwrap()).unwrap());
    assert!(nets[0].overflowed() && nets[3].count == 0);
    let mut caught = Vec::from_iter(nets.into_iter().flat_map(|net| net.fish).chain([target]));
    caught.sort_by_key(|fish| (fish.school, fish.id));
    assert!(caught == within(&before, 3.0));

    // Nor are the caught anybody's neighbours.
    let left = simulation.fish();
    let shoal = simulation.take_steps(1).take_census().schools.remove(0);
    assert_eq!(simulation.fish().len(), before.len() - caught.len());
    let pairs = close_pairs(&left[..shoal.count as usize], f64::from(4.4f32 * 0.3)).len();
    assert_eq!((shoal.mean_neighbours * shoal.count as f32).round() as usize, 2 * pairs);
}

#[test]
fn a_held_fish_stays_on_the_hook_until_it_is_let_go() {
    let mut simulation = busy();
    let school = simulation.schools().next().unwrap().0;
    for hook in [HOME, HOME.with_y(1.25)] {
        GPU.run(|encoder| simulation.hold_fish(encoder, school, 5, hook)).unwrap();
        let fish = simulation.take_steps(4).fish()[5];
        assert_eq!((fish.position, fish.state), (hook, FishState::Held));
    }
    GPU.run(|encoder| simulation.release_fish(encoder, school, 5)).unwrap();
    let fish = simulation.run(1.0).fish()[5];
    assert!(fish.state == FishState::Swimming && fish.position.y < 0.0 && on_map(fish.position) != on_map(HOME));
}

#[test]
fn a_cap_is_filled_from_a_huge_sphere_and_from_fish_at_one_point() {
    let mut simulation = busy();
    assert_eq!(GPU.ask(|encoder| simulation.find_fish(encoder, &Query::sphere(HOME, 1e5), 5)).unwrap().fish.len(), 5);
    let (school, hook) = (simulation.schools().next().unwrap().0, HOME.with_y(5.0));
    GPU.run(|encoder| (0..3).try_for_each(|id| simulation.hold_fish(encoder, school, id, hook))).unwrap();
    let landed = [0; 3]
        .map(|_| GPU.ask(|encoder| simulation.remove_found(encoder, &Query::sphere(hook, 0.5), 2)).unwrap().fish.len());
    assert_eq!(landed, [2, 1, 0]);
}

#[test]
fn a_cap_is_filled_exactly_and_alike_on_every_run_however_many_fish_tie() {
    let [first, second] = [0, 1].map(|_| {
        let mut simulation = open_water(60.0);
        let school = simulation.spawn(shoal(9000)).unwrap();
        simulation.place_fish(school, &[([1.0, -2.0, 3.0], [1.0, 0.0, 0.0]); 9000]).unwrap();
        let creel = Query::sphere([1.0, -2.0, 3.0], 0.0);
        [1, 1, 2, 7, 64, 1000, 4097].map(|cap| {
            let found = GPU.ask(|encoder| simulation.remove_found(encoder, &creel, cap)).unwrap();
            assert_eq!(found.fish.len(), cap as usize);
            (found, GPU.ask(|encoder| simulation.nearest_fish(encoder, &creel)).unwrap().unwrap())
        })
    });
    assert!(first == second && first[0].1 == first[1].0.fish[0]);
}

#[test]
fn a_query_keeps_to_its_radius_its_school_and_its_state() {
    let mut simulation = busy();
    let [first, second] = [0, 1].map(|index| simulation.schools().nth(index).unwrap().0);
    GPU.run(|encoder| simulation.hold_fish(encoder, second, 3, HOME)).unwrap();
    let (fish, all) = (simulation.fish(), Query::sphere(HOME, 6.0));
    type Matches<'a> = &'a dyn Fn(&Fish) -> bool;
    let cases: [(Query, Matches<'_>); 5] = [
        (all.clone().with_school(first), &|fish| fish.school == first),
        (all.clone().with_school(second), &|fish| fish.school == second),
        (all.clone().with_state(FishState::Held), &|fish| fish.position == HOME),
        (all.clone().with_state(FishState::Swimming), &|fish| fish.position != HOME),
        (all.clone().with_school(first).with_state(FishState::Held), &|_| false),
    ];
    for (query, matches) in cases {
        let expected = Vec::from_iter(within(&fish, 6.0).into_iter().filter(matches));
        let nearest = expected.iter().min_by(|a, b| a.position.distance(HOME).total_cmp(&b.position.distance(HOME)));
        assert_eq!(GPU.ask(|encoder| simulation.nearest_fish(encoder, &query)).unwrap().as_ref(), nearest);
        assert!(GPU.ask(|encoder| simulation.find_fish(encoder, &query, 9999)).unwrap().fish == expected, "{query:?}");
    }
    assert_eq!(GPU.ask(|encoder| simulation.nearest_fish(encoder, &Query::sphere(HOME.with_y(9.0), 5.0))), Ok(None));

    GPU.ask(|encoder| simulation.remove_found(encoder, &all.clone().with_state(FishState::Swimming), 9999)).unwrap();
    assert_eq!(Vec::from_iter(within(&simulation.fish(), 6.0).iter().map(|fish| fish.state)), [FishState::Held]);

    simulation.despawn(second).unwrap();
    let stale = GPU.ask(|encoder| simulation.find_fish(encoder, &all.with_school(second), 1));
    assert_eq!(stale, Err(shoaling::Error::StaleSchool(second)));
}
