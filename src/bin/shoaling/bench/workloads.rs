//! The standard workloads, built through the public API.
//!
//! No force is switched off, and each has a rolling heightfield and eight threats among the fish. Only the reefs meet a
//! shore, a solid, a flow, a lure or a predator.

use std::f64::consts::PI;

use shoaling::glam::{DVec3, Vec3, Vec3Swizzles};

use shoaling::{Fish, Headless, Heightfield, Result, School, Simulation, Species, Threat, Viewpoint};

use super::homes::{HOME_RADIUS, Homes, SHOAL_FISH, STEP_RATE};

/// The baseline's perception radius, in metres.
pub const RADIUS: f64 = 1.5;
/// In metres.
const WORLD_SIDE: f64 = 4000.0;
const TOUR_RADIUS: f64 = 500.0;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Workload {
    /// One school, spread evenly in a cube: the baseline's work
    Uniform,
    /// Formed shoals of 1,000
    Ocean,
    /// One school in a ball, at its settled density
    Ball,
    /// Schools of 1 to 10 koi, scattered over 100 km
    Ponds,
    /// All fish in a ball 1 m across: the worst case
    Crowd,
    /// As `ocean`, but each shoal meets a shore, a mesh, 20 capsules, a flow, a lure and a predator
    Reef,
    /// As `reef`, with every mesh turning at 10 degrees a second
    TurningReef,
    /// The shoals of `ocean` over 4 × 4 km, with a viewpoint among them that moves at 10 m/s
    World,
}

/// The baseline's generator.
pub struct Random(pub u64);

impl Random {
    pub fn unit(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f64 / 16_777_216.0
    }

    /// A point in the cube from -1 to 1.
    fn in_cube(&mut self) -> DVec3 {
        DVec3::new(self.unit(), self.unit(), self.unit()) * 2.0 - 1.0
    }
}

/// The side of a cube in which each of `fish` has so many neighbours.
pub fn cube_side(fish: u32, neighbours: f64) -> f64 {
    (f64::from(fish) * 4.0 / 3.0 * PI * RADIUS.powi(3) / neighbours).cbrt()
}

impl Workload {
    /// `neighbours` only matters to `Uniform`.
    pub fn build(self, gpu: &Headless, fish: u32, neighbours: f64) -> Result<Simulation> {
        let mut simulation = Simulation::new(gpu.device(), STEP_RATE)?;
        simulation.reserve(fish)?;
        let random = &mut Random(1);
        match self {
            Self::Uniform => uniform(&mut simulation, fish, neighbours, random),
            Self::Ocean => ocean(gpu, &mut simulation, fish, &Homes::for_fish(fish)),
            Self::World => world(gpu, &mut simulation, fish),
            Self::Ball => ball(gpu, &mut simulation, fish, random),
            Self::Ponds => ponds(&mut simulation, fish, random),
            Self::Reef => super::reef::build(gpu, &mut simulation, fish, 0.0),
            Self::TurningReef => super::reef::build(gpu, &mut simulation, fish, 10.0),
            Self::Crowd => crowd(&mut simulation, fish, random),
        }?;
        Ok(simulation)
    }

    /// What the host does before each step.
    pub fn direct(self, simulation: &mut Simulation) -> Result<()> {
        if self == Self::World { move_viewpoint(simulation) } else { Ok(()) }
    }
}

/// A floor that rolls by a metre about `-depth`, for `half_width` each way.
fn lay_floor(simulation: &mut Simulation, half_width: f64, depth: f64) -> Result<()> {
    const SIDE: u32 = 129;
    let height = |index: u32| (f64::from(index % SIDE) * 0.3).sin() * (f64::from(index / SIDE) * 0.23).cos() - depth;
    let heights: Vec<f32> = (0..SIDE * SIDE).map(|index| height(index) as f32).collect();
    let half_width = half_width.max(128.0);
    let field = Heightfield::new([SIDE; 2], 2.0 * half_width / f64::from(SIDE - 1), heights)?;
    simulation.set_heightfield(field.with_origin([-half_width; 2])?)
}

fn set_threats(simulation: &mut Simulation, mut position: impl FnMut(u32) -> DVec3) -> Result<()> {
    let threat = |index| Threat::sphere(position(index), 5.0).with_velocity([1.0, 0.0, 0.5]);
    simulation.set_threats(&Vec::from_iter((0..8).map(threat)))
}

/// One school of given fish that lie within `extent` of the origin, moved down into the water.
fn one_school(
    simulation: &mut Simulation,
    mut species: Species,
    extent: f64,
    mut fish: Vec<(DVec3, Vec3)>,
) -> Result<()> {
    // Room for the school to spawn in, before its fish are put where they belong.
    let half = extent.max(0.4 * (fish.len() as f64).cbrt());
    let centre = DVec3::new(0.0, -half - 2.0, 0.0);
    fish.iter_mut().for_each(|(position, _)| *position += centre);
    species.depth_max = (2.0 * half + 2.0) as f32 / species.body_length;

    lay_floor(simulation, 2.0 * half, 2.0 * half + 5.0)?;
    let school = simulation.spawn(School::new(species, fish.len() as u32, [0.0, 0.0], 1.25 * half as f32))?;
    simulation.place_fish(school, &fish)?;
    set_threats(simulation, |corner| {
        centre + DVec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -0.5 } else { 0.5 })) * extent
    })
}

fn uniform(simulation: &mut Simulation, fish: u32, neighbours: f64, random: &mut Random) -> Result<()> {
    let mut species = Species::shoal();
    species.perception_radius = RADIUS as f32 / species.body_length;
    species.separation_radius = 0.4 * species.perception_radius;
    let half = cube_side(fish, neighbours) / 2.0;
    let fish = (0..fish).map(|_| (random.in_cube() * half, random.in_cube().as_vec3() * 2.0));
    one_school(simulation, species, half, fish.collect())
}

fn crowd(simulation: &mut Simulation, fish: u32, random: &mut Random) -> Result<()> {
    let candidates = std::iter::repeat_with(|| (random.in_cube() * 0.5, random.in_cube().as_vec3()));
    let fish = candidates.filter(|(position, _)| position.length() <= 0.5).take(fish as usize);
    one_school(simulation, Species::shoal(), 0.5, fish.collect())
}

/// A shoal after ten seconds in open water.
fn formed_shoal(gpu: &Headless, school: School) -> Result<Vec<Fish>> {
    let mut simulation = Simulation::new(gpu.device(), 30.0)?;
    simulation.spawn(school)?;
    gpu.step(&mut simulation, 300)?;
    gpu.read_fish(&mut simulation)
}

/// The density is measured in the inner half of a formed shoal, and the ball is a jittered lattice of that density.
fn ball(gpu: &Headless, simulation: &mut Simulation, fish: u32, random: &mut Random) -> Result<()> {
    let species = Species::shoal();
    let radius = f64::from(species.perception_radius * species.body_length);
    let formed = formed_shoal(gpu, School::new(species.clone(), 2 * SHOAL_FISH, [0.0, 0.0], 30.0))?;
    let near = |fish: &Fish| formed.iter().filter(|other| other.position.distance(fish.position) < radius).count();
    let mut counts: Vec<usize> = formed.iter().map(near).collect();
    counts.sort_unstable();
    let spacing = radius * (4.0 / 3.0 * PI / counts[counts.len() * 3 / 4] as f64).cbrt();

    let reach = (f64::from(fish) * 0.75 / PI).cbrt() as i32 + 2;
    let axis = || (-reach..=reach).map(f64::from);
    let mut sites: Vec<DVec3> =
        axis().flat_map(|x| axis().flat_map(move |y| axis().map(move |z| DVec3::new(x, y, z)))).collect();
    sites.sort_by_cached_key(|site| site.length_squared() as u32);
    let heading = Vec3::new(0.8, 0.0, 0.6) * species.cruise_speed * species.body_length;
    let fish = sites[..fish as usize]
        .iter()
        .map(|site| ((site + 0.3 * random.in_cube()) * spacing, heading + 0.1 * random.in_cube().as_vec3()));
    one_school(simulation, species, f64::from(reach) * spacing, fish.collect())
}

/// One shoal is formed, and every home gets a copy of it, turned its own way. Next-door shoals can meet.
fn ocean(gpu: &Headless, simulation: &mut Simulation, fish: u32, homes: &Homes) -> Result<()> {
    let formed = formed_shoal(gpu, School::new(Species::shoal(), SHOAL_FISH, [0.0, 0.0], HOME_RADIUS))?;
    lay_floor(simulation, f64::from(homes.across + 2) * homes.apart / 2.0, 12.0)?;

    let mut first_fish = Vec::new();
    for index in 0..homes.count {
        let count = SHOAL_FISH.min(fish - index * SHOAL_FISH);
        let school = simulation.spawn(School::new(Species::shoal(), count, homes.at(index).xz(), HOME_RADIUS))?;
        let (at, turn) = (homes.at(index), 2.4 * f64::from(index) % (2.0 * PI));
        let copy = formed[..count as usize]
            .iter()
            .map(|fish| (at + fish.position.rotate_y(turn), fish.velocity.rotate_y(turn as f32)));
        let copy: Vec<_> = copy.collect();
        first_fish.push(copy[0].0);
        simulation.place_fish(school, &copy)?;
    }
    set_threats(simulation, |index| first_fish[(index * homes.count / 8) as usize])
}

/// The first steps find the fish, and give each school its turn.
fn world(gpu: &Headless, simulation: &mut Simulation, fish: u32) -> Result<()> {
    let homes = Homes::for_fish(fish);
    ocean(gpu, simulation, fish, &Homes { apart: WORLD_SIDE / f64::from(homes.across), ..homes })?;
    move_viewpoint(simulation)?;
    gpu.step(simulation, 10)
}

/// Puts the viewpoint of `world` where it is in the coming step: it goes round and round the middle.
pub fn move_viewpoint(simulation: &mut Simulation) -> Result<()> {
    let angle = 10.0 * simulation.steps() as f64 / STEP_RATE / TOUR_RADIUS;
    let position = DVec3::new(TOUR_RADIUS, -3.0, 0.0).rotate_y(angle);
    simulation.set_viewpoints(&[Viewpoint::new(position, 100.0)])
}

fn ponds(simulation: &mut Simulation, fish: u32, random: &mut Random) -> Result<()> {
    lay_floor(simulation, 50_100.0, 3.0)?;
    let mut homes = Vec::new();
    let mut left = fish;
    while left > 0 {
        let count = left.min(1 + (10.0 * random.unit()) as u32);
        let home = random.in_cube().with_y(0.0) * 50_000.0;
        simulation.spawn(School::new(Species::koi(), count, [home.x, home.z], 4.0))?;
        homes.push(home);
        left -= count;
    }
    set_threats(simulation, |index| homes[index as usize % homes.len()])
}
