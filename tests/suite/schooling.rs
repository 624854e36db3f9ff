//! A shoal in open water: it schools, keeps apart, bursts and re-forms, at any step rate.

use shoaling::{Fish, Simulation, Threat};

use crate::harness::*;
use crate::metrics::*;

const BODY: f64 = 0.3;

fn settled(count: u32, step_rate: f64, seed: u64) -> Simulation {
    let mut simulation = open_water(step_rate);
    simulation.spawn(shoal(count).with_seed(seed)).unwrap();
    simulation.watch(10.0, |fish| assert!(least_gap(fish, BODY) >= 0.5 * BODY));
    simulation
}

/// Long enough to turn at the edge of the home, which is when a calm school is tested most.
fn assert_calm(simulation: &mut Simulation, case: &str) {
    let (mut polarisations, mut turn_rates, mut gap, mut farthest) = (Vec::new(), Vec::new(), BODY, 0f64);
    let (mut before, step_rate) = (simulation.fish(), simulation.step_rate());
    simulation.watch(30.0, |fish| {
        polarisations.push(polarisation(fish));
        turn_rates.push(mean(turns(&before, fish)) * step_rate);
        gap = gap.min(least_gap(fish, BODY));
        farthest = fish.iter().map(|fish| on_map(fish.position).length()).fold(farthest, f64::max);
        before = fish.to_vec();
    });
    let (polarisation, turn_rate, census) = (median(polarisations), mean(turn_rates), simulation.take_census());
    println!(
        "{case}: polarisation {polarisation:.2}, {turn_rate:.1}°/s, gap {:.2} BL, {:.2} radii, \
         {:.0} neighbours, {} clamps",
        gap / BODY,
        farthest / 15.0,
        census.schools[0].mean_neighbours,
        census.clamps
    );
    // Each burst veers by about 27°, as a real fish's does, which alone makes some 40° a second.
    assert!(polarisation >= 0.8 && turn_rate < 90.0 && gap >= 0.5 * BODY && farthest <= 1.5 * 15.0);
    assert!((census.clamps as f64) < 0.001 * 500.0 * census.step as f64 && census.sampled_fish == 0);
}

fn assert_bursts_and_reforms(simulation: &mut Simulation, case: &str) {
    let calm = simulation.fish();
    let at = centre(&calm);
    let near = |fish: &[Fish]| share(fish, |fish| fish.position.distance(at) < 3.0);
    let (mut spread, mut overlap, mut speed) = (0f64, 0f64, 0f64);
    let mut look = |fish: &[Fish]| {
        spread = spread.max(deviations(fish).element_sum() / deviations(&calm).element_sum());
        overlap = overlap.max(overlapping(fish, 0.5 * BODY));
        speed = speed.max(mean_speed(fish) / mean_speed(&calm));
    };
    simulation.set_threats(&[Threat::sphere(at, 5.0)]).unwrap();
    simulation.watch(2.0, &mut look);
    let left = near(&simulation.fish()) / near(&calm);
    simulation.set_threats(&[]).unwrap();
    simulation.watch(3.0, &mut look);
    let later = mean_speed(&simulation.run(3.0).fish()) / mean_speed(&calm);

    // A ring that is still bursting is one group too, so what counts is the end of the minute.
    let groups = Vec::from_iter(simulation.film(52.0, 1.0).iter().map(|fish| largest_group(fish, 5.0 * BODY)));
    let (least, last) = (groups.iter().copied().fold(1.0, f64::min), groups[51]);
    println!(
        "{case}: {left:.3} left, spread ×{spread:.2}, overlap {overlap:.3}, speed ×{speed:.2} then ×{later:.2}, \
         largest group {least:.2} at least and {last:.2} at last"
    );
    assert!(left <= 0.05 && spread >= 1.3 && overlap <= 0.01 && last >= 0.9);
    assert!(speed > 1.5 && later < 1.15, "fleeing is fast, and dies down");
    assert_eq!(simulation.take_census().sampled_fish, 0);
}

fn schools_at(step_rate: f64) {
    for seed in seeds() {
        let case = format!("{step_rate} Hz, seed {seed}");
        let mut simulation = settled(500, step_rate, seed);
        assert_calm(&mut simulation, &case);
        assert_bursts_and_reforms(&mut simulation, &case);
    }
}

#[test]
fn a_shoal_schools_bursts_and_reforms_at_30_steps_a_second() {
    schools_at(30.0);
}

#[test]
fn a_shoal_schools_bursts_and_reforms_at_60_steps_a_second() {
    schools_at(60.0);
}

#[test]
fn a_shoal_schools_bursts_and_reforms_at_120_steps_a_second() {
    schools_at(120.0);
}

#[test]
fn fleeing_is_stronger_when_closer() {
    let speed_at = |distance: f64| {
        let mut simulation = open_water(60.0);
        let school = simulation.spawn(shoal(1)).unwrap();
        simulation.place_fish(school, &[([distance, -4.0, 0.0], [1.2, 0.0, 0.0])]).unwrap();
        simulation.set_threats(&[Threat::sphere([0.0, -4.0, 0.0], 5.0)]).unwrap();
        mean_speed(&simulation.take_steps(5).fish())
    };
    let speeds = [0.5, 2.0, 4.0, 6.0].map(speed_at);
    assert!(speeds.is_sorted_by(|near, far| *near > far + 0.1), "{speeds:?}");
}

#[test]
#[ignore = "takes minutes on a software adapter"]
fn a_calm_school_of_100_000_is_no_denser_than_one_of_3_000() {
    let neighbours = [3_000, 100_000].map(|count| {
        let mut simulation = open_water(30.0);
        simulation.spawn(shoal(count)).unwrap();
        let gap = simulation.film(20.0, 0.2).iter().map(|fish| least_gap(fish, BODY)).fold(BODY, f64::min);
        let census = simulation.take_census();
        println!("{count} fish: gap {:.2} BL, {:.1} neighbours", gap / BODY, census.schools[0].mean_neighbours);
        assert!(gap >= 0.5 * BODY && census.sampled_fish == 0);
        census.schools[0].mean_neighbours
    });
    assert!(neighbours[1] <= 1.5 * neighbours[0]);
}
