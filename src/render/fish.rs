//! Draws a simulation's fish.

use super::lighting::Scenery;
use super::mesh::{Grids, Mesh};
use super::target::{Layer, Stages, Uniform};
use super::{Lighting, Look, Target};
use crate::{Detail, Error, FishInstance, Instances, Result, Simulation, Species, View, wgpu};

pub const SHADER: &str = concat!(
    include_str!("../../wgsl/shared/instance.wgsl"),
    include_str!("../../wgsl/shared/packed_input.wgsl"),
    include_str!("../../wgsl/draw/water.wgsl"),
    include_str!("../../wgsl/draw/fish_shape.wgsl"),
    include_str!("../../wgsl/draw/fish.wgsl"),
);

/// The quads of each part, in the shader's order: body, tail, dorsal fin, anal fin, side fins.
const NEAR_PARTS: &[[u32; 2]] = &[[16, 10], [2, 4], [3, 1], [3, 1], [2, 1], [2, 1]];
const FAR_PARTS: &[[u32; 2]] = &[[3, 4], [1, 2]];

/// Procedural fish for one camera: one indirect draw for each look and level of detail, and another for their glow.
pub struct FishRenderer {
    target: Target,
    instances: Instances,
    body: wgpu::RenderPipeline,
    halo: wgpu::RenderPipeline,
    near: Mesh,
    far: Mesh,
    scenery: Uniform,
    looks: Vec<Uniform>,
    glowing: bool,
}

impl FishRenderer {
    /// A renderer whose looks 0, 1 and 2 are [silver](Look::silver), [koi](Look::koi) and [cruiser](Look::cruiser).
    ///
    /// # Errors
    /// [`Error::Invalid`] if the device cannot draw to, or blend into, the target.
    pub fn new(device: &wgpu::Device, target: &Target) -> Result<Self> {
        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let module =
            &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("shoaling fish"), source });
        let layout = Uniform::layout(device);
        let mesh_layout = wgpu::VertexBufferLayout {
            array_stride: size_of::<[f32; 3]>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3],
        };
        let (groups, buffers) = (&[Some(&layout); 2], &[mesh_layout, FishInstance::PACKED_LAYOUT]);
        let pipeline = |name, layer| target.pipeline(device, &Stages { module, name, groups, buffers, layer });

        let (near, far) = (mesh(device, NEAR_PARTS), mesh(device, FAR_PARTS));
        let mut instances = Instances::new(device)?;
        let mut looks = Vec::new();
        for index in 0..Species::LOOKS {
            instances.set_mesh(index, Detail::Near, near.index_count)?;
            instances.set_mesh(index, Detail::Far, far.index_count)?;
            let look = match index {
                1 => Look::koi(),
                2 => Look::cruiser(),
                _ => Look::silver(),
            };
            looks.push(Uniform::new(device, &layout, &look.to_gpu()?));
        }
        Ok(Self {
            target: target.clone(),
            instances,
            body: pipeline("fish", Layer::Solid)?,
            halo: pipeline("halo", Layer::Glow)?,
            near,
            far,
            scenery: Uniform::new(device, &layout, &Scenery::default()),
            looks,
            glowing: false,
        })
    }

    /// Sets how the species with this [`look`](Species::look) are drawn, from the queue's next submit.
    ///
    /// # Errors
    /// [`Error::Invalid`] for an index from [`Species::LOOKS`] on, or a number out of range.
    pub fn set_look(&mut self, queue: &wgpu::Queue, index: u32, look: &Look) -> Result<()> {
        let no_such_look = || Error::invalid("index", index, format!("use one below {}", Species::LOOKS));
        let uniform = self.looks.get(index as usize).ok_or_else(no_such_look)?;
        queue.write_buffer(&uniform.buffer, 0, bytemuck::bytes_of(&look.to_gpu()?));
        Ok(())
    }

    /// Readies a frame: call it once for each submit, after the steps and before the render pass. Fish beyond the
    /// view's [`detail_distance`](View::detail_distance) get a cheap mesh; 60 suits a screen 1,000 pixels high.
    ///
    /// # Errors
    /// Those of [`Instances::update`], and [`Error::Invalid`] for a view with no camera or a light out of range.
    pub fn prepare(
        &mut self,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &mut Simulation,
        view: &View,
        lighting: &Lighting,
    ) -> Result<()> {
        let scenery = lighting.scenery(&self.target, simulation, view, view.origin)?;
        self.instances.update(encoder, simulation, view)?;
        queue.write_buffer(&self.scenery.buffer, 0, bytemuck::bytes_of(&scenery));
        self.glowing = view.night > 0.0;
        Ok(())
    }

    /// Draws the fish, after your solid things so that their glow lies over them. It changes the pass's pipeline, index
    /// buffer, and first two bind groups and vertex buffers.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_bind_group(0, &self.scenery.group, &[]);
        for pipeline in [Some(&self.body), self.glowing.then_some(&self.halo)].into_iter().flatten() {
            pass.set_pipeline(pipeline);
            for batch in self.instances.batches() {
                if batch.detail == Detail::Near { &self.near } else { &self.far }.bind(pass);
                pass.set_bind_group(1, &self.looks[batch.look as usize].group, &[]);
                pass.set_vertex_buffer(1, self.instances.buffer().slice(batch.instances.clone()));
                pass.draw_indexed_indirect(self.instances.draw_arguments(), batch.arguments);
            }
        }
    }
}

impl std::fmt::Debug for FishRenderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FishRenderer").field("target", &self.target).finish_non_exhaustive()
    }
}

fn mesh(device: &wgpu::Device, parts: &[[u32; 2]]) -> Mesh {
    let mut grids = Grids::default();
    for (part, quads) in (0u8..).zip(parts) {
        // The body's rings crowd toward the nose, where it curves most.
        grids.add(*quads, |s, t| [if part == 0 { s.powf(1.4) } else { s }, t, part.into()]);
    }
    grids.upload(device)
}
