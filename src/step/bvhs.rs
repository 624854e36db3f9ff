//! Keeps the `bvh` buffer: each mesh once, then the BVHs over solids, threats and flows.
//!
//! What rests and what moves have a BVH each, end to end, so that a step rebuilds only the second and one walk takes
//! both.

use std::collections::{BTreeSet, HashMap};

use bytemuck::cast;
use glam::{DVec3, Vec3};

use super::bodies::{self, Stepping};
use crate::collision::bvh::{self, Vector};
use crate::collision::tracks::Passages;
use crate::gpu::fixed;
use crate::gpu::layout::{Body, Item, UNITS_PER_METRE};
use crate::gpu::mirror::Mirror;
use crate::world::bounds::Bounds;
use crate::world::capsule::Capsule;
use crate::world::moving::Moves;
use crate::world::solid::meshes_of;
use crate::world::surroundings::Surroundings;
use crate::{Flow, Mesh, Solid, limits};

/// A mesh's BVH has at most four vectors for each triangle.
const MESH_VECTORS: usize = 4 * limits::TRIANGLES as usize;
/// Shaders take the index zero to mean nothing.
const FIRST: u32 = 1;

#[derive(Default)]
pub struct Bvhs {
    /// The meshes in the buffer and where they start, by their addresses. Some may no longer be placed.
    meshes: HashMap<usize, (Mesh, u32)>,
    mesh_vectors: u32,
    walls: Forest,
    threats: Forest,
    flows: Forest,
    /// The solids that a school lives in.
    tanks: BTreeSet<u32>,
    is_current: bool,
    pub places: Places,
    pub any_fresh: bool,
    pub any_lures: bool,
}

/// Where things are in the buffer, for the frame.
#[derive(Clone, Copy, Default)]
pub struct Places {
    pub solids: [u32; 3],
    pub threats: [u32; 2],
    pub flows: [u32; 2],
    pub placements_at: u32,
}

/// A box in metres, and what its leaf holds.
type Leaf<const N: usize> = (Bounds, [Vector; N]);

/// The BVHs over one list of things.
#[derive(Default)]
struct Forest {
    /// Each with its place in the list.
    resting: Vec<(usize, [Vector; 4])>,
    moving: Vec<usize>,
    trees: [Tree; 2],
}

#[derive(Default)]
struct Tree {
    nodes: Vec<Vector>,
    /// The place in the list of each leaf's thing.
    order: Vec<usize>,
}

impl Bvhs {
    /// Notes that threats, obstacles, solids or flows have been set, or that one has come to rest.
    pub fn mark_stale(&mut self) {
        self.is_current = false;
    }

    pub fn set_tanks(&mut self, tanks: BTreeSet<u32>) {
        self.is_current &= tanks == self.tanks;
        self.tanks = tanks;
    }

    /// One of the solids, for a kernel that runs between steps.
    pub fn body_of(&mut self, buffer: &mut Mirror<Vector>, around: &Surroundings, solid: &Solid) -> Body {
        if !self.is_current {
            self.store_meshes(buffer, &meshes_of(&around.solids.set));
        }
        bodies::of_solid(solid, self.meshes[&solid.mesh.address()].1, false)
    }

    pub fn update(&mut self, buffer: &mut Mirror<Vector>, around: &Surroundings, passages: &Passages, step_rate: f64) {
        let is_stale = !std::mem::replace(&mut self.is_current, true);
        if is_stale {
            self.store_meshes(buffer, &meshes_of(&around.solids.set));
            self.any_lures = around.threats.set.iter().any(|threat| threat.strength < 0.0);
        }
        let obstacles = Stepping { list: &around.obstacles, passage: &passages.obstacles, step_rate };
        let solids = Stepping { list: &around.solids, passage: &passages.solids, step_rate };
        self.any_fresh = obstacles.any_fresh() || solids.any_fresh();

        // Walls are numbered with the obstacles first.
        let as_solid = |index: usize| index.checked_sub(around.obstacles.set.len());
        let body = |index| match as_solid(index).map(|index| (solids.end(index), index as u32)) {
            Some((solid, index)) => {
                let mesh_at = self.meshes[&solid.mesh.address()].1;
                (solid.bounds(), cast(bodies::of_solid(&solid, mesh_at, self.tanks.contains(&index))))
            }
            None => (obstacles.end(index).bounds(), cast(bodies::of_capsule(&obstacles.end(index)))),
        };
        let moving_body = |index| -> Leaf<10> {
            let (bounds, movement) =
                as_solid(index).map_or_else(|| obstacles.movement(index), |at| solids.movement(at));
            let (body, movement): ([Vector; 4], [Vector; 6]) = (body(index).1, cast(movement));
            (bounds, std::array::from_fn(|at| if at < 4 { body[at] } else { movement[at - 4] }))
        };
        let threat = |index| of_threat(around.threats.one_now(index, step_rate));
        let flow = |index| of_flow(&around.flows[index], Flow::samples_in(&around.flows[..index]));
        if is_stale {
            let is_moving =
                |index| as_solid(index).map_or_else(|| obstacles.is_moving(index), |at| solids.is_moving(at));
            self.walls.replant(around.obstacles.set.len() + around.solids.set.len(), is_moving, body);
            let threats = &around.threats.set;
            self.threats.replant(threats.len(), |index| threats[index].velocity != Vec3::ZERO, threat);
            self.flows.replant(around.flows.len(), |_| false, flow);
        }

        let walls @ [.., threats_at] = self.walls.write(buffer, FIRST + self.mesh_vectors, is_stale, moving_body);
        let [.., flows_at] = self.threats.write(buffer, threats_at, is_stale, threat);
        let [.., placements_at] = self.flows.write(buffer, flows_at, is_stale, flow);
        let places =
            Places { solids: walls, threats: [threats_at, flows_at], flows: [flows_at, placements_at], placements_at };
        self.places = places;

        if is_stale || self.walls.moving.last().is_some_and(|index| as_solid(*index).is_some()) {
            let placement = |Bounds { min, max, .. }| [(min.y as f32).to_bits(), (max.y as f32).to_bits(), 0, 0];
            let mut placements = Vec::from_iter(around.solids.now(step_rate).map(|solid| placement(solid.bounds())));
            for (tree, at) in self.walls.trees.iter().zip(walls) {
                for (index, leaf) in tree.order.iter().zip(bvh::leaves(&tree.nodes)) {
                    as_solid(*index).into_iter().for_each(|index| placements[index][2] = at + leaf as u32);
                }
            }
            buffer.update(placements_at, &placements);
        }
    }

    /// New meshes go after the old. Once most of those are no longer placed, or there is no room, it starts afresh.
    fn store_meshes(&mut self, buffer: &mut Mirror<Vector>, meshes: &[&Mesh]) {
        let vectors = |stored: bool| -> usize {
            let chosen = meshes.iter().filter(|mesh| self.meshes.contains_key(&mesh.address()) == stored);
            chosen.map(|mesh| mesh.bvh().len()).sum()
        };
        let (kept, new, stored) = (vectors(true), vectors(false), self.mesh_vectors as usize);
        if 2 * kept < stored || stored + new > MESH_VECTORS {
            (self.meshes, self.mesh_vectors) = Default::default();
        }
        for &mesh in meshes {
            self.meshes.entry(mesh.address()).or_insert_with(|| {
                let at = FIRST + self.mesh_vectors;
                buffer.write(at, mesh.bvh());
                self.mesh_vectors += mesh.bvh().len() as u32;
                (mesh.clone(), at)
            });
        }
    }
}

impl Forest {
    /// Takes a list that has been set anew.
    fn replant(&mut self, count: usize, is_moving: impl Fn(usize) -> bool, leaf: impl Fn(usize) -> Leaf<4>) {
        let resting: Vec<usize>;
        (self.moving, resting) = (0..count).partition(|index| is_moving(*index));
        let leaves = Vec::from_iter(resting.iter().map(|index| (*index, leaf(*index).1)));
        if leaves != self.resting {
            (self.resting, self.trees[0]) = (leaves, Tree::over(&resting, leaf));
        }
    }

    /// Writes its BVHs from `at`, and returns where each starts and where they end.
    fn write<const N: usize>(
        &mut self,
        buffer: &mut Mirror<Vector>,
        at: u32,
        is_stale: bool,
        moving: impl Fn(usize) -> Leaf<N>,
    ) -> [u32; 3] {
        if is_stale {
            buffer.update(at, &self.trees[0].nodes);
        }
        let moving_at = at + self.trees[0].nodes.len() as u32;
        self.trees[1] = Tree::over(&self.moving, moving);
        buffer.update(moving_at, &self.trees[1].nodes);
        [at, moving_at, moving_at + self.trees[1].nodes.len() as u32]
    }
}

impl Tree {
    fn over<const N: usize>(indices: &[usize], leaf: impl Fn(usize) -> Leaf<N>) -> Self {
        let leaves = Vec::from_iter(indices.iter().map(|index| leaf(*index)));
        let mut things = Vec::from_iter(leaves.iter().map(|leaf| leaf.0.scaled(UNITS_PER_METRE)).zip(0..));
        let mut nodes = Vec::new();
        bvh::build(&mut things, 1, &|at: &usize| leaves[*at].1, &|_, _| None, &mut nodes);
        Self { nodes, order: things.iter().map(|(_, at)| indices[*at]).collect() }
    }
}

fn item_at(centre: DVec3) -> Item {
    let (metres, fraction) = fixed::split(centre);
    Item { metres, fraction, ..Default::default() }
}

fn of_threat(threat: Capsule) -> Leaf<4> {
    let Capsule { a, b, radius, strength, velocity, affects, shelter } = threat;
    let (size, velocity) = (((b - a) / 2.0).as_vec3().to_array(), velocity.to_array());
    (threat.bounds(), cast(Item { link: affects, radius, strength, size, velocity, shelter, ..item_at(a.midpoint(b)) }))
}

fn of_flow(flow: &Flow, first_sample: usize) -> Leaf<4> {
    let (link, radius, size) = (first_sample as u32, flow.cell_size() as f32, flow.size().map(|side| side as f32));
    (flow.bounds(), cast(Item { link, radius, size, ..item_at(flow.origin()) }))
}
