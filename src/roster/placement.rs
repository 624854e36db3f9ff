//! Where a new school's fish start: together, apart from each other, in the water and outside obstacles.
//!
//! Fish stand in jittered columns on a square lattice, flooding outward through connected water. This runs on the host,
//! where the floor is also known, so that a home with too little water is refused at once and not frames later.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, IVec2, Vec3};

use crate::random::{mix, random3};
use crate::world::heightfield::Floor;
use crate::world::threat::Capsule;
use crate::{Error, Result, School};

/// The tightest lattice, in body lengths. With the jitter, no two fish start closer than 0.57.
const TIGHTEST: f64 = 0.75;
const JITTER: f64 = 0.12;
/// No fish starts nearer than this to the floor, the surface or an obstacle, in body lengths.
const MARGIN: f64 = 0.3;

/// A position and a velocity for each fish.
pub(crate) fn place(
    school: &School,
    floor: &Floor,
    obstacles: &[Capsule],
) -> Result<impl Iterator<Item = (DVec3, Vec3)> + use<>> {
    let positions = find_room(school, floor, obstacles)?;
    let (seed, speed) = (mix(school.seed), school.species.cruise_speed * school.species.body_length);
    let bearing = random3(seed).x * PI;
    Ok((1..).zip(positions).map(move |(id, position)| {
        let (sin, cos) = ((bearing + 0.25 * random3(seed.wrapping_add(id)).x) % TAU).sin_cos();
        (position, Vec3::new(cos as f32, 0.0, sin as f32) * speed)
    }))
}

fn find_room(school: &School, floor: &Floor, obstacles: &[Capsule]) -> Result<Vec<DVec3>> {
    let species = &school.species;
    let (length, radius) = (f64::from(species.body_length), f64::from(school.home_radius));
    let near = |solid: &Capsule| {
        solid.gap_to(school.anchor().with_y(solid.a.y)) <= radius + solid.a.distance(solid.b) + length
    };
    let obstacles: Vec<Capsule> = obstacles.iter().copied().filter(near).collect();
    // Schools with one home start in different parts of it, as far as there is open water from its centre.
    let aside = random3(school.seed).truncate() * (0.2 * radius).min(40.0 * length);
    let is_wet = |offset: &DVec2| {
        floor.height_at(school.home + offset).is_some_and(|floor| f64::from(school.surface - floor) > length)
    };
    let wet = (0..=64).map(|step| aside * f64::from(step) / 64.0).take_while(is_wet).last();
    let start = wet.map_or(DVec2::ZERO, |wet| if wet == aside { aside } else { wet / 2.0 });
    let spacing = (0.9 * f64::from(species.separation_radius)).max(TIGHTEST) * length;
    let mut lattice = Lattice { school, floor, obstacles, start, spacing, comfortable: true };

    let too_little = |room| Error::TooLittleWater { home: school.home, count: school.count, room };
    let depth =
        f64::from(school.surface - if let Floor::Flat(height) = floor { *height } else { -crate::limits::HEIGHT });
    let tightest = TIGHTEST * length;
    let most = if depth > 0.0 { PI * (radius / tightest + 1.0).powi(2) * (depth / tightest + 1.0) } else { 0.0 };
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
    floor: &'a Floor,
    obstacles: Vec<Capsule>,
    /// The column that the search begins at, from the home.
    start: DVec2,
    spacing: f64,
    /// Whether fish keep to their depth band and out of the shallows.
    comfortable: bool,
}

impl Lattice<'_> {
    /// Fills the nearest body of water that holds the whole school or, with `any_water`, as many as it takes.
    fn fill(&self, any_water: bool) -> Vec<DVec3> {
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

    /// Columns in widening squares. They thin out with distance, so that a wide dry home is searched quickly.
    fn sources(&self) -> impl Iterator<Item = IVec2> {
        let rings = (1.3 * f64::from(self.school.home_radius) / self.spacing) as i32;
        let stride = |ring: i32| 1 + ring / 64;
        let rings = std::iter::successors(Some(1), move |ring| Some(ring + stride(*ring)))
            .take_while(move |ring| *ring <= rings);
        std::iter::once(IVec2::ZERO).chain(rings.flat_map(move |ring| {
            (-ring..ring).step_by(stride(ring) as usize).flat_map(move |along| {
                let column = IVec2::new(ring, along);
                [column, column.perp(), -column, -column.perp()]
            })
        }))
    }

    fn depth_at(&self, point: DVec2) -> f64 {
        self.floor.height_at(point).map_or(0.0, |floor| f64::from(self.school.surface - floor))
    }

    /// Adds a column's fish, up to the school's count. False if it has room for none.
    fn add_column(&self, column: IVec2, positions: &mut Vec<DVec3>) -> bool {
        let (school, species) = (self.school, &self.school.species);
        let length = f64::from(species.body_length);
        let metres = |body_lengths: f32| f64::from(body_lengths) * length;
        let from_home = self.start + column.as_dvec2() * self.spacing;
        let depth = self.depth_at(school.home + from_home);
        let least_depth = (2.0 * MARGIN * length).max(if self.comfortable { metres(species.shallows) } else { 0.0 });
        if from_home.length() > school.home_radius.into() || depth < least_depth {
            return false;
        }

        let (top, bottom, most_layers) = if self.comfortable {
            let top = metres(species.depth_min).min(0.3 * depth);
            let bottom = metres(species.depth_max).min(depth - metres(species.shallows).min(0.35 * depth));
            (top, bottom.max(top), (0.7 * f64::from(school.count).cbrt()).ceil())
        } else {
            (MARGIN * length, depth - MARGIN * length, f64::INFINITY)
        };
        let layers = (((bottom - top) / self.spacing).floor() + 1.0).min(most_layers);
        let key = mix(mix(school.seed ^ column.x as u64) ^ column.y as u64);
        // Columns are staggered where there is room, so that a new school shows no layers.
        let stagger = if self.comfortable { (0.5 * self.spacing).min(0.5 * top) * random3(!key).x } else { 0.0 };
        let first = top.midpoint(bottom) - 0.5 * (layers - 1.0) * self.spacing + stagger;
        let room = school.count as usize - positions.len();
        let sites = (0..layers as u64).filter_map(|layer| {
            let jitter = random3(key.wrapping_add(layer)) * JITTER * self.spacing;
            let point = school.home + from_home + jitter.truncate();
            let deepest = self.depth_at(point) - MARGIN * length;
            let below =
                (first + layer as f64 * self.spacing + jitter.z).min(depth - MARGIN * length).max(MARGIN * length);
            let site = DVec3::new(point.x, f64::from(school.surface) - below, point.y);
            let free = self.obstacles.iter().all(|solid| solid.gap_to(site) > MARGIN * length);
            (below <= deepest && free).then_some(site)
        });
        positions.extend(sites.take(room));
        school.count as usize - positions.len() < room
    }
}
