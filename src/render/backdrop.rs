//! Draws open water, the floor, and what stands in the water.

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use super::lighting::Scenery;
use super::mesh::{Grids, Mesh};
use super::solids::Solids;
use super::target::{Layer, Stages, Uniform};
use super::{Lighting, Target};
use crate::error::check;
use crate::gpu::shader::shader_module;
use crate::shaders::BACKDROP;
use crate::world::point::check_point;
use crate::{Point, Result, Simulation, View, wgpu};

const GROUND_QUADS: u32 = 192;
/// Ground that is off the map, or has no data, is drawn as a bank this far above the centre, in metres.
const BANK_HEIGHT: f32 = 1.0;

/// A position from the centre, and a normal.
type Vertex = [[f32; 3]; 2];

/// Water, a shaded seabed, obstacles and solids, for tools and first pictures. A game will have its own.
///
/// Its floor is a still copy: make another when that changes. Obstacles and solids are drawn where they are at each
/// [`prepare`](Self::prepare), and a solid that a school lives [`inside`](crate::School::inside) is drawn as glass.
pub struct Backdrop {
    device: wgpu::Device,
    target: Target,
    water: wgpu::RenderPipeline,
    ground: wgpu::RenderPipeline,
    mesh: Mesh,
    solids: Solids,
    scenery: Uniform,
    centre: DVec3,
    radius: f32,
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
        let grids = ground(simulation, centre, Vec2::ZERO, radius);

        let module = &shader_module(device, BACKDROP.name, &BACKDROP.text())?;
        let layout = Uniform::layout(device);
        let groups = &[Some(&layout)];
        let buffers = &[wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
        }];
        let ground = Stages { module, name: "ground", groups, buffers, layer: Layer::Solid };
        Ok(Self {
            device: device.clone(),
            target: target.clone(),
            water: target
                .pipeline(device, &Stages { module, name: "water", groups, buffers: &[], layer: Layer::Background })?,
            ground: target.pipeline(device, &ground)?,
            solids: Solids::new(device, target, &ground)?,
            mesh: grids.upload(device),
            scenery: Uniform::new(device, &layout, &Scenery::default()),
            centre,
            radius,
        })
    }

    /// Makes its floor anew, finest round another point, for a camera that has travelled. The sand's pattern stays
    /// where it is.
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) for a point outside the world.
    pub fn move_floor(&mut self, simulation: &Simulation, middle: impl Into<Point>) -> Result<()> {
        let middle = middle.into().0;
        check_point("middle", middle)?;
        self.mesh =
            ground(simulation, self.centre, (middle - self.centre).xz().as_vec2(), self.radius).upload(&self.device);
        Ok(())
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
        self.solids.prepare(queue, simulation, view);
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
        self.solids.draw(pass);
    }
}

impl std::fmt::Debug for Backdrop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Backdrop").field("centre", &self.centre).finish_non_exhaustive()
    }
}

/// `middle` is from the centre.
fn ground(simulation: &Simulation, centre: DVec3, middle: Vec2, radius: f32) -> Grids<Vertex> {
    let mut grids = Grids::default();
    let height = |offset: Vec2| {
        let floor = simulation.floor_height(DVec2::new(centre.x, centre.z) + offset.as_dvec2());
        floor.map_or(BANK_HEIGHT, |floor| floor - centre.y as f32)
    };
    grids.add([GROUND_QUADS; 2], |s, t| {
        let share = Vec2::new(s, t) * 2.0 - 1.0;
        let offset = middle + share * (0.15 + 0.85 * share * share) * radius;
        let span = (0.15 + 2.5 * share.abs().max_element().powi(2)) * 2.0 * radius / GROUND_QUADS as f32;
        let drop = |axis: Vec2| height(offset - axis * span) - height(offset + axis * span);
        [
            [offset.x, height(offset), offset.y],
            Vec3::new(drop(Vec2::X), 2.0 * span, drop(Vec2::Y)).normalize().to_array(),
        ]
    });
    grids
}
