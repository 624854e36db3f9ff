//! Where a new school's fish start: together, apart from each other, in the water and clear of every wall.
//!
//! Fish stand in jittered columns on a square lattice, flooding outward through connected water. This runs on the host,
//! where the floor is also known, so that a home with too little water is refused at once and not frames later.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, IVec2, Vec3, Vec3Swizzles};

use super::habitat::{Habitat, MARGIN};
use crate::collision::walls::Walls;
use crate::random::{mix, random3};
use crate::world::bounds::Bounds;
use crate::world::heightfield::Floor;
use crate::world::moving::Moves;
use crate::world::surroundings::Surroundings;
use crate::{Error, Result, School, limits};

/// The tightest lattice, in body lengths. With the jitter, no two fish start closer than 0.57.
const TIGHTEST: f64 = 0.75;
const JITTER: f64 = 0.12;

/// A position and a bearing.
type Start = (DVec3, f64);

/// A position and a velocity for each fish.
pub fn place(
    school: &School,
    around: &Surroundings,
    step_rate: f64,
) -> Result<impl Iterator<Item = (DVec3, Vec3)> + use<>> {
    let starting = school.at_its_start();
    let radius = f64::from(starting.home_radius);
    let home = Bounds::around(starting.anchor(), DVec3::new(radius, f64::INFINITY, radius), 0.0);
    let fish = find_room(&starting, &Walls::near(around, home, school.perception().into(), step_rate))?;
    let speed = school.species.cruise_speed * school.species.body_length;
    Ok(fish.into_iter().map(move |(position, bearing)| {
        let (sin, cos) = bearing.sin_cos();
        (position, Vec3::new(cos as f32, 0.0, sin as f32) * speed)
    }))
}

/// The way that a fish faces, if no wall is in the way.
fn bearing_of(school: &School, id: usize) -> f64 {
    let seed = mix(school.seed);
    let onward = school.path.as_ref().and_then(|path| (*path.points.get(1)? - path.points[0]).xz().try_normalize());
    (onward.map_or(random3(seed).x * PI, DVec2::to_angle) + 0.25 * random3(seed.wrapping_add(id as u64 + 1)).x) % TAU
}

/// Where the search for room begins, from the home.
fn start_of(school: &School, habitat: &Habitat<'_>) -> DVec2 {
    if let Some(interior) = &habitat.interior {
        return interior.samples[0].xz() - school.home;
    }
    if school.path.is_some() {
        return DVec2::ZERO;
    }
    // Schools with one home start in different parts of it, as far as there is open water from its centre.
    let length = f64::from(school.species.body_length);
    let aside = random3(school.seed).truncate() * (0.2 * f64::from(school.home_radius)).min(40.0 * length);
    let is_wet = |offset: &DVec2| habitat.depth_at(school.home + offset) > length;
    let wet = (0..=64).map(|step| aside * f64::from(step) / 64.0).take_while(is_wet).last();
    wet.map_or(DVec2::ZERO, |wet| if wet == aside { aside } else { wet / 2.0 })
}

fn find_room(school: &School, walls: &Walls<'_>) -> Result<Vec<Start>> {
    let (length, radius) = (f64::from(school.species.body_length), f64::from(school.home_radius));
    let habitat = Habitat::new(school, walls)?;
    let spacing = (0.9 * f64::from(school.species.separation_radius)).max(TIGHTEST) * length;
    let mut lattice =
        Lattice { school, habitat: &habitat, start: start_of(school, &habitat), spacing, comfortable: true };

    let (floor, surface) = (walls.around.floor.height_at(school.home), habitat.surface_at(school.home) as f32);
    let too_little = |room| Error::TooLittleWater { home: school.home, count: school.count, room, floor, surface };
    let floor = if let Floor::Flat(height) = walls.around.floor { height } else { -limits::HEIGHT };
    let highest = school.surface + if walls.around.surface.is_some() { limits::HEIGHT } else { 0.0 };
    let (depth, tightest) = (f64::from(highest - floor), TIGHTEST * length);
    let most = match &habitat.interior {
        Some(interior) => 2.0 * interior.volume / tightest.powi(3),
        None if depth > 0.0 => PI * (radius / tightest + 1.0).powi(2) * (depth / tightest + 1.0),
        None => 0.0,
    };
    if most < school.count.into() && most > 1e6 {
        return Err(too_little(most as u32));
    }

    // Each try asks less: any depth will do, then ever less room, and at last the water need not be connected.
    loop {
        let last = !lattice.comfortable && lattice.spacing <= tightest;
        let positions = lattice.fill(last);
        if positions.len() == school.count as usize {
            return Ok(positions);
        } else if last {
            return Err(too_little(positions.len() as u32));
        } else if !lattice.comfortable {
            lattice.spacing = (0.75 * lattice.spacing).max(tightest);
        }
        lattice.comfortable = false;
    }
}

struct Lattice<'a> {
    school: &'a School,
    habitat: &'a Habitat<'a>,
    /// The column that the search begins at, from the home.
    start: DVec2,
    spacing: f64,
    /// Whether fish keep to their depth band and out of the shallows.
    comfortable: bool,
}

impl Lattice<'_> {
    /// Fills the nearest body of water that holds the whole school or, with `any_water`, as many as it takes.
    fn fill(&self, any_water: bool) -> Vec<Start> {
        let count = self.school.count as usize;
        let mut positions = Vec::new();
        let mut seen = HashSet::new();
        for source in self.sources() {
            if !any_water {
                positions.clear();
            }
            let mut frontier = BinaryHeap::new();
            if seen.insert(source) {
                frontier.push((Reverse(0), source.to_array()));
            }
            while let Some((_, column)) = frontier.pop().filter(|_| positions.len() < count) {
                let column = IVec2::from(column);
                if self.add_column(column, &mut positions) {
                    let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| column + side);
                    let fresh = sides.into_iter().filter(|side| seen.insert(*side));
                    frontier.extend(
                        fresh.map(|side| (Reverse((side - source).as_i64vec2().length_squared()), side.to_array())),
                    );
                }
            }
            if positions.len() == count {
                break;
            }
        }
        positions
    }

    /// The columns that a solid is known to have water in, or else columns in widening squares. Those thin out with
    /// distance, so that a wide dry home is searched quickly.
    fn sources(&self) -> impl Iterator<Item = IVec2> {
        let samples = self.habitat.interior.iter().flat_map(|interior| &interior.samples);
        let known =
            samples.map(|sample| ((sample.xz() - self.school.home - self.start) / self.spacing).round().as_ivec2());
        let reach = if self.habitat.interior.is_some() { 0.0 } else { 1.3 * f64::from(self.school.home_radius) };
        let rings = (reach / self.spacing) as i32;
        let stride = |ring: i32| 1 + ring / 64;
        let rings = std::iter::successors(Some(1), move |ring| Some(ring + stride(*ring)))
            .take_while(move |ring| *ring <= rings);
        std::iter::once(IVec2::ZERO).chain(known).chain(rings.flat_map(move |ring| {
            (-ring..ring).step_by(stride(ring) as usize).flat_map(move |along| {
                let column = IVec2::new(ring, along);
                [column, column.perp(), -column, -column.perp()]
            })
        }))
    }

    /// The depths of a column's top and bottom fish, at most, in water of this depth.
    fn band(&self, surface: f64, depth: f64) -> (f64, f64) {
        let species = &self.school.species;
        let metres = |body_lengths: f32| f64::from(body_lengths * species.body_length);
        let margin = MARGIN * f64::from(species.body_length);
        match (&self.habitat.interior, &self.school.path) {
            (Some(interior), _) => {
                let (bounds, middle) = (interior.solid.bounds(), surface - interior.samples[0].y);
                let (top, bottom) =
                    ((surface - bounds.max.y).max(0.0) + margin, (surface - bounds.min.y).min(depth) - margin);
                let half = (middle - top).min(bottom - middle);
                if self.comfortable { (middle - half, middle + half) } else { (top, bottom) }
            }
            (None, Some(path)) if self.comfortable => {
                let within = |below: f64| (surface - path.points[0].y + below).min(depth - margin).max(margin);
                (within(-0.7 * f64::from(path.radius)), within(0.7 * f64::from(path.radius)))
            }
            _ if self.comfortable => {
                // As `depth_band` in the shader.
                let bottom = metres(species.depth_max).min(depth - metres(species.shallows).min(0.35 * depth));
                let lifted = bottom - metres(species.depth_max - species.depth_min);
                let top = metres(species.depth_min).min(lifted.max(0.3 * depth));
                (top, bottom.max(top))
            }
            _ => (margin, depth - margin),
        }
    }

    /// Adds a column's fish, up to the school's count. False if it has room for none.
    fn add_column(&self, column: IVec2, positions: &mut Vec<Start>) -> bool {
        let (school, species) = (self.school, &self.school.species);
        let length = f64::from(species.body_length);
        let metres = |body_lengths: f32| f64::from(body_lengths) * length;
        let from_home = self.start + column.as_dvec2() * self.spacing;
        let depth = self.habitat.depth_at(school.home + from_home);
        let least_depth = (2.0 * MARGIN * length).max(if self.comfortable { metres(species.shallows) } else { 0.0 });
        if from_home.length() > school.home_radius.into() || depth < least_depth {
            return false;
        }

        let (top, bottom) = self.band(self.habitat.surface_at(school.home + from_home), depth);
        let is_flat = self.comfortable && species.max_pitch == 0.0;
        let most_layers = match self.comfortable {
            _ if is_flat => 1.0,
            true => (0.7 * f64::from(school.count).cbrt()).ceil(),
            false => f64::INFINITY,
        };
        let layers = (((bottom - top) / self.spacing).floor() + 1.0).min(most_layers);
        let key = mix(mix(school.seed ^ column.x as u64) ^ column.y as u64);
        // Columns are staggered where there is room, so that a new school shows no layers.
        let stagger = if self.comfortable { (0.5 * self.spacing).min(0.5 * top) * random3(!key).x } else { 0.0 };
        let first = top.midpoint(bottom) - 0.5 * (layers - 1.0) * self.spacing;

        let before = positions.len();
        let mut layer = 0.0;
        while layer < layers && positions.len() < school.count as usize {
            let jitter = random3(key.wrapping_add(layer as u64)) * JITTER * self.spacing;
            let point = school.home + from_home + jitter.truncate();
            let below = first + layer * self.spacing + if is_flat { 0.0 } else { stagger + jitter.z };
            let below = below.min(depth - MARGIN * length).max(MARGIN * length);
            let site = DVec3::new(point.x, self.habitat.surface_at(point) - below, point.y);
            let fit = self.habitat.fit(site, bearing_of(school, positions.len()));
            positions.extend(fit.map(|bearing| (site, bearing)));
            layer += (fit.err().unwrap_or(0.0) / self.spacing).floor().max(1.0);
        }
        positions.len() > before
    }
}
