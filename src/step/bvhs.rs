//! Keeps the `bvh` buffer: each mesh once, then the BVHs over solids, threats and flows.
//!
//! What rests and what moves have a BVH each, end to end, so that a step rebuilds only the second and one walk takes
//! both.

use std::collections::HashMap;

use glam::{DVec3, Quat, Vec3};

use crate::collision::bvh::{self, Vector};
use crate::gpu::fixed;
use crate::gpu::layout::{Item, UNITS_PER_METRE};
use crate::gpu::mirror::Mirror;
use crate::world::bounds::Bounds;
use crate::world::capsule::Capsule;
use crate::world::moving::Moves;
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
    is_current: bool,
    pub places: Places,
}

/// Where things are in the buffer, for the frame.
#[derive(Clone, Copy, Default)]
pub struct Places {
    pub solids: [u32; 2],
    pub threats: [u32; 2],
    pub flows: [u32; 2],
    pub extents_at: u32,
}

/// The BVHs over one list of things.
#[derive(Default)]
struct Forest {
    resting: Vec<Item>,
    resting_bvh: Vec<Vector>,
    moving: Vec<usize>,
}

impl Bvhs {
    /// Notes that threats, obstacles, solids or flows have been set.
    pub fn mark_stale(&mut self) {
        self.is_current = false;
    }

    pub fn update(&mut self, buffer: &mut Mirror<Vector>, around: &Surroundings, step_rate: f64) {
        let is_stale = !std::mem::replace(&mut self.is_current, true);
        if is_stale {
            self.store_meshes(buffer, &around.solids.meshes());
        }
        let obstacles = around.obstacles.set.len();
        let wall = |index: usize| match index.checked_sub(obstacles) {
            None => of_capsule(around.obstacles.one_now(index, step_rate)),
            Some(index) => {
                let solid = around.solids.one_now(index, step_rate);
                of_solid(&solid, self.meshes[&solid.mesh.address()].1)
            }
        };
        let threat = |index| of_capsule(around.threats.one_now(index, step_rate));

        let walls_at = FIRST + self.mesh_vectors;
        let walls = is_stale.then_some(obstacles + around.solids.set.len());
        let threats_at = self.walls.write(buffer, walls_at, walls, wall);
        let flows_at = self.threats.write(buffer, threats_at, is_stale.then_some(around.threats.set.len()), threat);
        let flow = |index| of_flow(&around.flows[index], Flow::samples_in(&around.flows[..index]));
        let extents_at = self.flows.write(buffer, flows_at, is_stale.then_some(around.flows.len()), flow);
        self.places = Places {
            solids: [walls_at, threats_at],
            threats: [threats_at, flows_at],
            flows: [flows_at, extents_at],
            extents_at,
        };

        if is_stale || self.walls.moving.last().is_some_and(|index| *index >= obstacles) {
            let extent = |Bounds { min, max, .. }| [min.y as f32, max.y as f32, 0.0, 0.0].map(f32::to_bits);
            buffer
                .update(extents_at, &Vec::from_iter(around.solids.now(step_rate).map(|solid| extent(solid.bounds()))));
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
    /// Writes its BVHs from `at`, and returns their end. `new_count` is the list's length if it has been set anew.
    fn write(
        &mut self,
        buffer: &mut Mirror<Vector>,
        at: u32,
        new_count: Option<usize>,
        thing: impl Fn(usize) -> (Bounds, Item),
    ) -> u32 {
        if let Some(count) = new_count {
            self.moving.clear();
            let mut resting = Vec::new();
            for (index, thing) in (0..count).map(&thing).enumerate() {
                if thing.0.speed == 0.0 { resting.push(thing) } else { self.moving.push(index) }
            }
            if !resting.iter().map(|(_, item)| item).eq(&self.resting) {
                self.resting = resting.iter().map(|(_, item)| *item).collect();
                self.resting_bvh = bvh_over(resting);
            }
            buffer.update(at, &self.resting_bvh);
        }
        let moving_at = at + self.resting_bvh.len() as u32;
        let moving_bvh = bvh_over(self.moving.iter().map(|index| thing(*index)).collect());
        buffer.update(moving_at, &moving_bvh);
        moving_at + moving_bvh.len() as u32
    }
}

fn bvh_over(mut things: Vec<(Bounds, Item)>) -> Vec<Vector> {
    let mut nodes = Vec::new();
    bvh::build(&mut things, 1, &|item| bytemuck::cast::<Item, [Vector; 5]>(*item), &mut nodes);
    nodes
}

fn item_at(centre: DVec3, rotation: Quat, velocity: Vec3) -> Item {
    let (metres, fraction) = fixed::split(centre);
    Item { metres, fraction, rotation: rotation.to_array(), velocity: velocity.to_array(), ..Default::default() }
}

fn of_capsule(capsule: Capsule) -> (Bounds, Item) {
    let Capsule { a, b, radius, strength, velocity, affects } = capsule;
    let size = ((b - a) / 2.0).as_vec3().to_array();
    let item = Item { link: affects, radius, strength, size, ..item_at(a.midpoint(b), Quat::IDENTITY, velocity) };
    (capsule.bounds().scaled(UNITS_PER_METRE), item)
}

fn of_solid(solid: &Solid, mesh_at: u32) -> (Bounds, Item) {
    let (mesh_end, size) = (mesh_at + solid.mesh.bvh().len() as u32, solid.unit().as_vec3().to_array());
    let item =
        Item { link: mesh_at, mesh_end, size, ..item_at(solid.centre(), solid.turn().as_quat(), solid.velocity) };
    (solid.bounds().scaled(UNITS_PER_METRE), item)
}

fn of_flow(flow: &Flow, first_sample: usize) -> (Bounds, Item) {
    let (link, radius, size) = (first_sample as u32, flow.cell_size() as f32, flow.size().map(|side| side as f32));
    let item = Item { link, radius, size, ..item_at(flow.origin(), Quat::IDENTITY, Vec3::ZERO) };
    (flow.bounds().scaled(UNITS_PER_METRE), item)
}
