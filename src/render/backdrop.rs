//! Draws open water, the floor and the obstacles.

use std::f32::consts::{PI, TAU};

use glam::{DVec2, DVec3, Quat, Vec2, Vec3};

use super::lighting::Scenery;
use super::mesh::{Grids, Mesh};
use super::target::{Layer, Stages, Uniform};
use super::{Lighting, Target};
use crate::error::check;
use crate::{Obstacle, Point, Result, Simulation, View, wgpu};

pub const SHADER: &str =
    concat!(include_str!("../../wgsl/draw/water.wgsl"), include_str!("../../wgsl/draw/backdrop.wgsl"));

const GROUND_QUADS: u32 = 192;
/// Ground that is off the map, or has no data, is drawn as a bank this far above the centre, in metres.
const BANK_HEIGHT: f32 = 1.0;

/// A position from the centre, and a normal.
type Vertex = [[f32; 3]; 2];

/// Water, a shaded seabed and rocks, for tools and first pictures. A game will have its own.
///
/// It is a still copy of the floor and the obstacles: make another when they change.
pub struct Backdrop {
    target: Target,
    water: wgpu::RenderPipeline,
    ground: wgpu::RenderPipeline,
    mesh: Mesh,
    scenery: Uniform,
    centre: DVec3,
}

impl Backdrop {
    /// The simulation's floor for `radius` metres around `centre`, which is a point on the water's surface. It is
    /// finest near the centre.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) for a radius out of range, or a target that cannot be drawn to.
    pub fn new(
        device: &wgpu::Device,
        target: &Target,
        simulation: &Simulation,
        centre: impl Into<Point>,
        radius: f32,
    ) -> Result<Self> {
        check("radius", radius, 0.1..=1e6)?;
        let centre = centre.into().0;
        let mut grids = Grids::default();
        add_ground(&mut grids, simulation, centre, radius);
        simulation.obstacles().for_each(|obstacle| add_obstacle(&mut grids, &obstacle, centre));

        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let module =
            &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("shoaling backdrop"), source });
        let layout = Uniform::layout(device);
        let groups = &[Some(&layout)];
        let buffers = &[wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
        }];
        Ok(Self {
            target: target.clone(),
            water: target
                .pipeline(device, &Stages { module, name: "water", groups, buffers: &[], layer: Layer::Background })?,
            ground: target
                .pipeline(device, &Stages { module, name: "ground", groups, buffers, layer: Layer::Solid })?,
            mesh: grids.upload(device),
            scenery: Uniform::new(device, &layout, &Scenery::default()),
            centre,
        })
    }

    /// Readies a frame: call it once for each submit.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) for a view with no camera, or a light out of range.
    pub fn prepare(
        &mut self,
        queue: &wgpu::Queue,
        simulation: &Simulation,
        view: &View,
        lighting: &Lighting,
    ) -> Result<()> {
        let scenery = lighting.scenery(&self.target, simulation, view, self.centre)?;
        queue.write_buffer(&self.scenery.buffer, 0, bytemuck::bytes_of(&scenery));
        Ok(())
    }

    /// Draws over the whole viewport, so call it first.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_bind_group(0, &self.scenery.group, &[]);
        pass.set_pipeline(&self.water);
        pass.draw(0..3, 0..1);
        pass.set_pipeline(&self.ground);
        self.mesh.bind(pass);
        pass.draw_indexed(0..self.mesh.index_count, 0, 0..1);
    }
}

impl std::fmt::Debug for Backdrop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Backdrop").field("centre", &self.centre).finish_non_exhaustive()
    }
}

fn add_ground(grids: &mut Grids<Vertex>, simulation: &Simulation, centre: DVec3, radius: f32) {
    let height = |offset: Vec2| {
        let floor = simulation.floor_height(DVec2::new(centre.x, centre.z) + offset.as_dvec2());
        floor.map_or(BANK_HEIGHT, |floor| floor - centre.y as f32)
    };
    grids.add([GROUND_QUADS; 2], |s, t| {
        let share = Vec2::new(s, t) * 2.0 - 1.0;
        let offset = share * (0.15 + 0.85 * share * share) * radius;
        let span = (0.15 + 2.5 * share.abs().max_element().powi(2)) * 2.0 * radius / GROUND_QUADS as f32;
        let drop = |axis: Vec2| height(offset - axis * span) - height(offset + axis * span);
        [
            [offset.x, height(offset), offset.y],
            Vec3::new(drop(Vec2::X), 2.0 * span, drop(Vec2::Y)).normalize().to_array(),
        ]
    });
}

fn add_obstacle(grids: &mut Grids<Vertex>, obstacle: &Obstacle, centre: DVec3) {
    let [a, b] = [obstacle.a, obstacle.b].map(|end| (end - centre).as_vec3());
    let upright = Quat::from_rotation_arc(Vec3::Y, (b - a).normalize_or(Vec3::Y));
    // An odd number of bands, so that the middle one is the straight part.
    grids.add([24, 17], |around, up| {
        let ((sin, cos), (ring, drop)) = ((TAU * around).sin_cos(), (PI * up).sin_cos());
        let normal = upright * Vec3::new(ring * cos, -drop, ring * sin);
        [(if up < 0.5 { a } else { b } + normal * obstacle.radius).to_array(), normal.to_array()]
    });
}
