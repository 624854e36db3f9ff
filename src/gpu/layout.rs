//! The Rust twins of the structs and constants in `wgsl/`, which documents them. A test compares the two with naga.

use bytemuck::{Pod, Zeroable};

use crate::world::species::Storage;

pub const UNITS_PER_METRE: f64 = 65536.0;
pub const UNITS_PER_RADIUS: f64 = 252.0;
pub const HEADING_UNITS: f64 = 65536.0;
pub const DRY: f32 = 1e30;
pub const ID_MASK: u32 = crate::limits::FISH - 1;
pub const ALARM_SHIFT: u32 = 26;
pub const MAX_ALARM: u32 = 15;
pub const STATE_SHIFT: u32 = 30;
pub const STARTLE_SHIFT: u32 = 27;
pub const MAX_STARTLE: u32 = 31;
pub const SWIMMING: u32 = 0;
pub const HELD: u32 = 2;
pub const REMOVED: u32 = 3;
pub const UNCHANGED: u32 = 4;
pub const EVENTS: u32 = crate::limits::EVENTS;
pub const EATEN: u32 = 0;
pub const STARTLED: u32 = 1;
pub const LURED: u32 = 2;
pub const AGROUND: u32 = 3;
pub const CALM_SECONDS: f32 = 3.0;
pub const MOST_TICKS: u32 = 1023;
pub const PHASE_SHIFT: u32 = 30;
pub const RESTING: u32 = 2;
pub const HUNTERS_AN_ENTRY: u32 = 8;
pub const CLEAR: f32 = 0.0;
pub const OPAQUE_FROM_WITHOUT: f32 = 1.0;
pub const OPAQUE: f32 = 2.0;
pub const WORKGROUP_SIZE: u32 = 128;
pub const DISPATCH_ROW: u32 = 4096;
pub const BLOCK_SLOTS: u32 = crate::limits::BLOCK_SLOTS;
pub const SCAN_SLOTS: u32 = 16;
pub const CROWDED_CELL: u32 = 16;
pub const SINGLE_CELL_FISH: u32 = 64;
pub const FISH_PER_BUCKET: u32 = 8;
#[cfg(test)]
pub const LEAF: u32 = crate::collision::bvh::LEAF;
#[cfg(test)]
pub const HULL: u32 = crate::collision::bvh::HULL;
#[cfg(test)]
pub const OVERLAPPING_SCHOOLS: u32 = crate::limits::OVERLAPPING_SCHOOLS;
pub const FORESEEN_TURN: f32 = 0.6;
#[cfg(test)]
pub const LEASH: f64 = crate::limits::LEASH;
#[cfg(test)]
pub const SCHOOLS: u32 = crate::limits::SCHOOLS;
#[cfg(test)]
pub const VIEWPOINTS: u32 = crate::limits::VIEWPOINTS;
pub const LONGEST_LEAP: u32 = crate::world::viewpoint::LONGEST_LEAP;
pub const BOUNDS_BIAS: u32 = 1 << 30;
pub const TILE_SHIFT: u32 = 2;
pub const STRETCHES: usize = 32;
pub const FLOW_ROW: u32 = 1024;
pub const DIGITS: u32 = 6;
pub const DIGIT_VALUES: u32 = 2048;
pub const CENSUS_SLOTS: u32 = 32;

/// A species is its parameters in order, in what is left of a school's 256 bytes.
const SPECIES_WORDS: usize = 25;
const _: () = assert!(crate::Species::count_in(Storage::Record) <= SPECIES_WORDS, "list a number that only steers");
const _: () = assert!(size_of::<School>() * crate::limits::SCHOOLS as usize <= 128 << 20, "past a default binding");

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Species([f32; SPECIES_WORDS]);

impl Default for Species {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl From<&crate::Species> for Species {
    fn from(species: &crate::Species) -> Self {
        let mut numbers = species.numbers_in(Storage::Record);
        Self(std::array::from_fn(|_| numbers.next().unwrap_or(0.0)))
    }
}

/// Declares `#[repr(C)]` structs, and for tests the name, offset and type of each field.
macro_rules! twins {
    ($($(#[$meta:meta])* $vis:vis struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        $vis struct $name {
            $($(#[$doc])* pub $field: $type,)*
        }

        #[cfg(test)]
        impl $name {
            pub(crate) const TWIN: $crate::tests::shaders::Twin = $crate::tests::shaders::Twin {
                name: stringify!($name),
                size: size_of::<Self>(),
                fields: &[$((stringify!($field), std::mem::offset_of!(Self, $field), stringify!($type))),*],
            };
        }
    )*};
}
pub(crate) use twins;

twins! {
    pub struct Position {
        fixed: [i32; 3],
        owner: u32,
    }

    pub struct Motion {
        velocity: [f32; 3],
        tag: u32,
    }

    pub struct School {
        home: [i32; 3],
        first: u32,
        current: [f32; 3],
        count: u32,
        home_metres: [i32; 2],
        home_radius: f32,
        grid_scale: f32,
        near_solids: [u32; 4],
        near_threats: [u32; 2],
        partners: [u32; 2],
        leap: u32,
        seed: u32,
        birth: u32,
        serial: u32,
        steering_at: u32,
        roused_at: u32,
        fear_radius: f32,
        fear_scale: f32,
        look: u32,
        tan_quarter_turn: f32,
        sin_max_pitch: f32,
        cos_half_view: f32,
        drawn_leap: u32,
        inside: u32,
        wander_rate: u32,
        burst_rate: u32,
        groups: u32,
        affects: u32,
        path_pieces: u32,
        species: Species,
    }

    pub struct Terrain {
        origin_metres: [i32; 2],
        origin_fraction: [f32; 2],
        samples: [f32; 2],
        wrap: [f32; 2],
        cells_per_metre: f32,
        flat_floor: f32,
        cell_metres: i32,
        cell_fraction: f32,
    }

    pub struct Item {
        metres: [i32; 3],
        link: u32,
        fraction: [f32; 3],
        radius: f32,
        size: [f32; 3],
        strength: f32,
        velocity: [f32; 3],
        shelter: f32,
    }

    pub struct Body {
        metres: [i32; 3],
        mesh_at: u32,
        fraction: [f32; 3],
        mesh_end: u32,
        size: [f32; 3],
        radius: f32,
        rotation: [f32; 4],
    }

    pub struct Movement {
        velocity: [f32; 3],
        reach: f32,
        spin: [f32; 3],
        growth: f32,
        carry_x: [f32; 4],
        carry_y: [f32; 4],
        carry_z: [f32; 4],
        padding: [u32; 2],
        has_jumped: u32,
        is_fresh: u32,
    }

    pub struct GridRegions {
        padding: [u32; 3],
        crowd_counters: u32,
        predator_buckets: u32,
        school_bounds: u32,
        school_boxes: u32,
        tile_sums: u32,
        ranks: u32,
        predator_links: u32,
        claims: u32,
        neighbour_counts: u32,
    }

    pub struct Frame {
        epochs: [u32; 2],
        step: u32,
        dt: f32,
        terrain: Terrain,
        surface: Terrain,
        awake_blocks: [u32; 2],
        small_blocks: [u32; 2],
        large_groups: [u32; 2],
        school_order: [u32; 2],
        threats: [u32; 2],
        flows: [u32; 2],
        solids: [u32; 3],
        placements_at: u32,
        placed_meshes: u32,
        time: f32,
        vicinity: f32,
        has_force: u32,
        hunters: [u32; 2],
        drives_at: u32,
        any_fresh: u32,
        force_uniforms: [[f32; 4]; 8],
        regions: GridRegions,
        padding: [u32; 2],
        is_scheduled: u32,
        viewpoint_count: u32,
        viewpoints: [Viewpoint; 16],
    }

    pub struct Viewpoint {
        metres: [i32; 3],
        full_rate_within: f32,
        padding: [u32; 3],
        sleep_beyond: f32,
    }

    pub struct Timing {
        calming_steps: u32,
        longest_leap: u32,
        turn: u32,
        placings: u32,
        carried: [i32; 2],
    }

    pub struct Stride {
        high: [u32; 3],
        serial: u32,
        not_low: [u32; 3],
        placings: u32,
        home: [i32; 2],
        seen_at: u32,
        reached: u32,
        leap: u32,
        undone: f32,
        carry: [i32; 2],
    }

    pub struct Company {
        leader: u32,
        leap: u32,
        is_awake: u32,
    }

    pub struct Counters {
        sampled: u32,
        most_sampled: u32,
        clamps_low: u32,
        clamps_high: u32,
    }

    pub struct Name {
        serial: u32,
        school: u32,
        id: u32,
    }

    pub struct Event {
        fixed: [i32; 3],
        step_and_kind: u32,
        home_metres: [i32; 2],
        fish: Name,
        by: Name,
    }

    pub struct NewsHead {
        written: u32,
        lost_low: u32,
        lost_high: u32,
        overflow: u32,
    }

    pub struct Unrest {
        serial: u32,
        last_fright: u32,
        first_fish: u32,
    }

    pub struct Query {
        epochs: [u32; 2],
        neighbour_counts_at: u32,
        skipped_states: u32,
        metres: [i32; 3],
        radius: f32,
        fraction: [f32; 3],
        capacity: u32,
        id: u32,
        new_state: u32,
        threads: u32,
        groups: u32,
        solid: Body,
        stretches: [[u32; 4]; 32],
    }

    pub struct AnswerHead {
        matched: u32,
        written: u32,
        phase: u32,
        digit: u32,
        bound_distance: u32,
        bound_tie: u32,
        below_bound: u32,
    }

    pub struct View {
        epochs: [u32; 2],
        step: u32,
        padding: u32,
        planes: [[f32; 4]; 6],
        origin_metres: [i32; 3],
        fraction: f32,
        origin_fraction: [f32; 3],
        elapsed: f32,
        eye: [f32; 3],
        night: f32,
        max_distance: f32,
        detail_distance: f32,
        dt: f32,
        threads: u32,
        stretches: [[u32; 4]; 32],
    }
}

/// The `FOUND_WORDS` words that `report` writes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FoundFish {
    pub position: Position,
    pub motion: Motion,
    pub home_metres: [i32; 2],
    pub serial: u32,
    pub data: u32,
}

/// The `TALLY_WORDS` words that `hand_in` writes. Pairs are the low and high words of a sum.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tally {
    pub count: u32,
    pub stranded: u32,
    pub high: [u32; 3],
    pub not_low: [u32; 3],
    pub position: [[u32; 2]; 3],
    pub heading: [[u32; 2]; 3],
    pub neighbours: [u32; 2],
}
