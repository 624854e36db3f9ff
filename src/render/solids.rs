//! Draws obstacles and solids, each as an instance of its shape, where they are at the moment.

use std::collections::{HashMap, HashSet};
use std::f32::consts::{PI, TAU};
use std::ops::Range;

use glam::{DVec3, Quat, Vec3};

use super::mesh::{Grids, Mesh, filled};
use super::target::{Layer, Stages, Target};
use crate::world::moving::Moves;
use crate::{Obstacle, Result, Simulation, Solid, View, wgpu};

/// A point of a mesh and zero, or a point of a unit ball and the end of the capsule that it belongs to: -1 or 1.
type Vertex = [f32; 4];
/// The position from the view's origin and half a capsule's length; the rotation; the scale.
type Instance = [[f32; 4]; 3];

pub struct Solids {
    device: wgpu::Device,
    opaque: wgpu::RenderPipeline,
    glass: wgpu::RenderPipeline,
    capsule: Mesh,
    /// By their addresses, which the clones keep from being reused.
    meshes: HashMap<usize, (crate::Mesh, Mesh)>,
    instances: wgpu::Buffer,
    draws: Vec<(Shape, Range<u32>)>,
}

/// In the order of drawing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    Capsule,
    Opaque(usize),
    /// A solid that a school lives in.
    Glass(usize),
}

impl Solids {
    pub fn new(device: &wgpu::Device, target: &Target, stages: &Stages<'_>) -> Result<Self> {
        let buffers = &[
            wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![0 => Float32x4],
            },
            wgpu::VertexBufferLayout {
                array_stride: size_of::<Instance>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![1 => Float32x4, 2 => Float32x4, 3 => Float32x4],
            },
        ];
        let pipeline = |name, layer| target.pipeline(device, &Stages { name, buffers, layer, ..*stages });
        let mut capsule = Grids::default();
        // An odd number of bands, so that the middle one is the straight part.
        capsule.add([16, 11], |around, up| {
            let ((sin, cos), (ring, drop)) = ((TAU * around).sin_cos(), (PI * up).sin_cos());
            [ring * cos, -drop, ring * sin, (up - 0.5).signum()]
        });
        Ok(Self {
            device: device.clone(),
            opaque: pipeline("solid", Layer::Solid)?,
            glass: pipeline("glass", Layer::Blended)?,
            capsule: capsule.upload(device),
            meshes: HashMap::new(),
            instances: instance_buffer(device, 1),
            draws: Vec::new(),
        })
    }

    pub fn prepare(&mut self, queue: &wgpu::Queue, simulation: &Simulation, view: &View) {
        let tanks: HashSet<u32> = simulation.schools().filter_map(|(_, school)| school.inside).collect();
        let behind = f64::from(1.0 - view.fraction) / simulation.step_rate();
        let place = |position: DVec3, velocity: Vec3| (position - velocity.as_dvec3() * behind - view.origin).as_vec3();

        let mut all = Vec::from_iter(simulation.obstacles().map(|Obstacle { a, b, radius, velocity }| {
            let axis = (b - a).as_vec3();
            let upright = Quat::from_rotation_arc(Vec3::Y, axis.normalize_or(Vec3::Y));
            let centre = place(a.midpoint(b), velocity).extend(axis.length() / 2.0);
            (Shape::Capsule, [centre.to_array(), upright.to_array(), [radius; 4]])
        }));
        let mut known = std::mem::take(&mut self.meshes);
        for (index, solid) in (0..).zip(simulation.solids()) {
            let Solid { mesh, position, rotation, scale, .. } = solid.after(-behind);
            let address = mesh.address();
            self.meshes
                .entry(address)
                .or_insert_with(|| known.remove(&address).unwrap_or_else(|| upload(&self.device, mesh)));
            let shape = if tanks.contains(&index) { Shape::Glass(address) } else { Shape::Opaque(address) };
            let instance = [place(position, Vec3::ZERO).extend(0.0), rotation.normalize().into(), scale.extend(0.0)];
            all.push((shape, instance.map(|row| row.to_array())));
        }

        all.sort_by_key(|(shape, _)| *shape);
        self.draws.clear();
        for alike in all.chunk_by(|a, b| a.0 == b.0) {
            let first = self.draws.last().map_or(0, |(_, instances)| instances.end);
            self.draws.push((alike[0].0, first..first + alike.len() as u32));
        }
        let instances: Vec<Instance> = all.into_iter().map(|(_, instance)| instance).collect();
        if size_of_val(instances.as_slice()) as u64 > self.instances.size() {
            self.instances = instance_buffer(&self.device, instances.len().next_power_of_two());
        }
        queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(&instances));
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_vertex_buffer(1, self.instances.slice(..));
        for (shape, instances) in &self.draws {
            let (pipeline, mesh) = match shape {
                Shape::Capsule => (&self.opaque, &self.capsule),
                Shape::Opaque(address) => (&self.opaque, &self.meshes[address].1),
                Shape::Glass(address) => (&self.glass, &self.meshes[address].1),
            };
            pass.set_pipeline(pipeline);
            mesh.bind(pass);
            pass.draw_indexed(0..mesh.index_count, 0, instances.clone());
        }
    }
}

fn instance_buffer(device: &wgpu::Device, count: usize) -> wgpu::Buffer {
    filled(device, &vec![Instance::default(); count], wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST)
}

fn upload(device: &wgpu::Device, mesh: crate::Mesh) -> (crate::Mesh, Mesh) {
    let vertices: Vec<Vertex> = mesh.vertices().iter().map(|vertex| vertex.extend(0.0).to_array()).collect();
    let uploaded = Mesh::new(device, &vertices, mesh.triangles().as_flattened());
    (mesh, uploaded)
}
