//! Calm fish move as real ones do. `docs/behaviour.md` defines the measures, and gives those of a real school.

use shoaling::glam::DVec3;
use shoaling::{Fish, School, Species};

use crate::harness::*;
use crate::metrics::*;

/// Seconds between frames.
const INTERVAL: f64 = 0.1;

/// A school as a camera above it would track it.
struct Tracks {
    points: Vec<Vec<DVec3>>,
    velocities: Vec<Vec<DVec3>>,
}

impl Tracks {
    fn of(film: &[Vec<Fish>]) -> Self {
        let points =
            Vec::from_iter(film.iter().map(|fish| Vec::from_iter(fish.iter().map(|fish| fish.position.with_y(0.0)))));
        let moves = |pair: &[Vec<DVec3>]| pair[0].iter().zip(&pair[1]).map(|(a, b)| (b - a) / INTERVAL).collect();
        Self { velocities: points.windows(2).map(moves).collect(), points }
    }

    fn moments(&self) -> impl Iterator<Item = (&Vec<DVec3>, &Vec<DVec3>)> {
        self.points.iter().zip(&self.velocities).step_by(10)
    }

    fn speeds(&self) -> f64 {
        median(self.moments().map(|(_, velocities)| {
            let mut speeds = Vec::from_iter(velocities.iter().map(|velocity| velocity.length()));
            speeds.sort_by(f64::total_cmp);
            speeds[speeds.len() * 9 / 10] / speeds[speeds.len() / 10]
        }))
    }

    /// Over windows of so many frames.
    fn surge(&self, frames: usize) -> f64 {
        median(self.velocities.chunks_exact(frames).flat_map(|window| {
            (0..window[0].len()).map(move |id| {
                let speeds = || window.iter().map(|velocities| velocities[id].length());
                let usual = mean(speeds());
                mean(speeds().map(|speed| (speed - usual).powi(2))).sqrt() / usual
            })
        }))
    }

    fn order(&self) -> f64 {
        median(self.moments().map(|(points, velocities)| {
            let headings = |id| nearest(points, id, 8).into_iter().map(|near| velocities[near].normalize());
            median((0..points.len()).map(|id| headings(id).sum::<DVec3>().length() / 8.0))
        }))
    }

    fn loyalty(&self) -> f64 {
        let gap = |points: &[DVec3], id: usize| points[id].distance(points[nearest(points, id, 2)[1]]);
        let spacing = median(self.moments().map(|(points, _)| median((0..points.len()).map(|id| gap(points, id)))));
        let speed = median(self.velocities.iter().flatten().map(|velocity| velocity.length()));
        let lag = (10.0 * spacing / speed / INTERVAL).round() as usize;
        median(self.points.iter().zip(&self.points[lag..]).step_by(10).map(|(before, after)| {
            mean((0..before.len()).map(|id| {
                let (old, new) = (nearest(before, id, 7), nearest(after, id, 7));
                old[1..].iter().filter(|near| new[1..].contains(near)).count() as f64 / 6.0
            }))
        }))
    }
}

#[test]
fn a_calm_shoal_bursts_and_coasts_within_the_range_of_a_real_school() {
    for (seed, step_rate) in seeds().chain([100]).flat_map(|seed| [(seed, 30.0), (seed, 60.0)]) {
        let mut simulation = open_water(step_rate);
        simulation.spawn(shoal(500).with_seed(seed)).unwrap();
        let film = simulation.run(15.0).film(25.0, INTERVAL);
        let tracks = Tracks::of(&film);
        let (speeds, surge, order, loyalty) = (tracks.speeds(), tracks.surge(20), tracks.order(), tracks.loyalty());
        let polarised = mean(film.iter().map(|fish| polarisation(fish)));
        let turn_rate = mean(film.windows(2).flat_map(|pair| turns(&pair[0], &pair[1]))) / INTERVAL;
        let touch = mean(film.iter().step_by(2).map(|fish| touching(fish, 0.3)));
        let group = film.iter().step_by(10).map(|fish| largest_group(fish, 1.5)).fold(1.0, f64::min);
        println!(
            "{step_rate} Hz, seed {seed}: speeds {speeds:.2}, surge {surge:.3}, order {order:.3}, loyalty {loyalty:.2}, \
             polarisation {polarised:.2}, {turn_rate:.0}°/s, {:.2} % touch, {group:.2} in one group",
            100.0 * touch
        );
        assert!((2.2..4.0).contains(&speeds) && (0.14..0.35).contains(&surge) && (0.7..0.98).contains(&order));
        assert!(loyalty <= 0.4 && polarised > 0.8 && turn_rate < 90.0 && touch <= 0.002 && group >= 0.95);
    }
}

#[test]
fn koi_and_the_cruiser_glide_each_at_its_own_pace() {
    for species in [Species::shoal(), Species::koi(), Species::cruiser()] {
        let (mut simulation, period) = (open_water(30.0), f64::from(species.burst_period));
        let cruise = f64::from(species.cruise_speed * species.body_length);
        simulation.spawn(School::new(species, 1, [0.0, 0.0], 3000.0)).unwrap();
        let speeds =
            Vec::from_iter(simulation.film(40.0 * period, INTERVAL).iter().map(|fish| mean_speed(fish) / cruise));
        let rising = Vec::from_iter(speeds.windows(2).map(|pair| pair[1] > pair[0]));
        let bursts = rising.windows(2).filter(|pair| *pair == [false, true]).count();
        let gliding = mean(rising.iter().map(|rising| f64::from(!rising)));
        let speed = mean(speeds);
        assert!(
            (30..=50).contains(&bursts) && gliding > 0.55 && (0.7..1.3).contains(&speed),
            "{bursts} {gliding} {speed}"
        );
    }
}

#[test]
fn a_shoal_changes_shape_winds_and_rises_and_sinks() {
    for seed in seeds() {
        let mut simulation = open_water(30.0);
        simulation.spawn(School::new(Species::shoal(), 300, [0.0, 0.0], 500.0).with_seed(seed)).unwrap();
        let film = simulation.run(10.0).film(120.0, 1.0);
        let range = |values: Vec<f64>| {
            values.iter().fold(f64::MIN, |a, b| a.max(*b)) - values.iter().fold(f64::MAX, |a, b| a.min(*b))
        };
        let rise = range(film.iter().map(|fish| centre(fish).y).collect());
        let stretch = range(film.iter().map(|fish| (deviations(fish).x / deviations(fish).z).ln()).collect()).exp();
        let courses = Vec::from_iter(film.windows(2).map(|pair| on_map(centre(&pair[1]) - centre(&pair[0]))));
        let winding = median(courses.windows(2).map(|pair| pair[0].angle_to(pair[1]).abs().to_degrees()));
        let group = largest_group(&film[119], 1.5);
        println!(
            "outline, seed {seed}: rises {rise:.1} m, stretches ×{stretch:.2}, winds {winding:.1}°/s, {group:.2} together"
        );
        assert!(rise > 1.5 && stretch > 1.4 && winding > 2.0 && group > 0.95);
    }
}

#[test]
fn a_calm_straggler_finds_its_school_again() {
    let mut simulation = open_water(30.0);
    let school = simulation.spawn(School::new(Species::shoal(), 200, [0.0, 0.0], 500.0)).unwrap();
    let mut fish = Vec::from_iter(simulation.run(5.0).fish().iter().map(|fish| (fish.position, fish.velocity)));
    fish[..5]
        .iter_mut()
        .for_each(|(position, velocity)| *position += velocity.normalize().as_dvec3().cross(DVec3::Y) * 7.0);
    simulation.place_fish(school, &fish).unwrap();
    assert!(largest_group(&simulation.fish(), 1.5) < 1.0);
    assert!(simulation.film(40.0, 1.0).iter().any(|fish| largest_group(fish, 1.5) == 1.0));
}

#[test]
fn a_crowded_shoal_does_not_flatten_into_sheets_on_the_floor_and_the_surface() {
    let mut simulation = open_water(30.0);
    simulation.set_floor(-3.0).unwrap();
    simulation.spawn(School::new(Species::shoal(), 3000, [0.0, 0.0], 3.0)).unwrap();
    let fish = simulation.run(15.0).fish();
    let at_the_limits = share(&fish, |fish| (fish.position.y + 1.5).abs() > 1.5 - 0.3);
    let farthest = fish.iter().map(|fish| on_map(fish.position).length()).fold(0.0, f64::max);
    println!("crowded: {at_the_limits:.3} within a body of the floor or the surface, out to {farthest:.1} m");
    assert!(at_the_limits < 0.05 && farthest < 12.0);
}

#[test]
fn herring_and_a_bait_ball_pack_as_real_schools_do() {
    for (seed, (species, count)) in
        seeds().flat_map(|seed| [(Species::herring(), 3000), (Species::bait_ball(), 1500)].map(|kind| (seed, kind)))
    {
        let (mut simulation, body) = (open_water(30.0), f64::from(species.body_length));
        simulation.spawn(School::new(species, count, [0.0, 0.0], 15.0).with_seed(seed)).unwrap();
        let film = simulation.run(12.0).film(18.0, 2.0);
        let (volume, touch) = (
            median(film.iter().map(|fish| volume_each(fish, body))),
            mean(film.iter().map(|fish| touching(fish, body))),
        );
        let group = film.iter().map(|fish| largest_group(fish, 3.0 * body)).fold(1.0, f64::min);
        let census = simulation.take_census();
        println!(
            "{count} packed, seed {seed}: {volume:.2} BL³, {:.2} % touch, {group:.2} in one group, {:.0} neighbours",
            100.0 * touch,
            census.schools[0].mean_neighbours
        );
        assert!((0.7..1.4).contains(&volume) && touch <= 0.01 && group >= 0.95 && census.sampled_fish == 0);
    }
}

#[test]
fn a_mill_turns_the_way_that_it_is_told_and_the_manual_s_recipe_gives_a_ring() {
    let settle = |spin: f32, tether: f32| {
        let (mut simulation, mut species) = (open_water(30.0), Species::bait_ball());
        (species.spin, species.tether) = (spin, tether);
        simulation.spawn(School::new(species, 800, [0.0, 0.0], 2.5)).unwrap();
        let fish = simulation.run(25.0).fish();
        let round = mean(
            fish.iter().map(|fish| fish.position.with_y(0.0).normalize().cross(fish.velocity.as_dvec3().normalize()).y),
        );
        assert!(round * f64::from(spin.signum()) > 0.8, "{round} for a spin of {spin}");
        fish
    };
    let in_the_middle = |fish: &[Fish]| share(fish, |fish| on_map(fish.position).length() < 1.0);
    assert!([0.4, -0.4].into_iter().all(|spin| in_the_middle(&settle(spin, 1.6)) > 0.2));
    let ring = settle(1.5, 0.0);
    let sectors = std::collections::HashSet::<_>::from_iter(
        ring.iter().map(|fish| (on_map(fish.position).to_angle() * 1.9).floor() as i32),
    );
    assert!(in_the_middle(&ring) == 0.0 && sectors.len() == 12, "{} sectors", sectors.len());
}
