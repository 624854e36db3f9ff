//! Draws a simulation's fish.

use std::collections::btree_map::{BTreeMap, Entry};

use super::lighting::Scenery;
use super::mesh::{Grids, Mesh};
use super::painter::{Painted, Painter};
use super::target::{Layer, Stages, Uniform};
use super::{BakedModel, Lighting, Look, Model, Target};
#[cfg(doc)]
use crate::Error;
use crate::error::check;
use crate::gpu::shader::shader_module;
use crate::shaders::FISH;
use crate::{Batch, Detail, FishInstance, Instances, Result, Simulation, Species, View, wgpu};

/// The quads of each part, in the shader's order: body, tail, dorsal fin, anal fin, side fins.
pub(super) const NEAR_PARTS: &[[u32; 2]] = &[[16, 10], [2, 4], [3, 1], [3, 1], [2, 1], [2, 1]];
const FAR_PARTS: &[[u32; 2]] = &[[3, 4], [1, 2]];

/// Fish for one camera, procedural or from your models: one indirect draw for each look and level of detail, and
/// another for their glow.
pub struct FishRenderer {
    device: wgpu::Device,
    layout: wgpu::BindGroupLayout,
    /// Compiled for the first model.
    painter: Option<Painter>,
    target: Target,
    instances: Instances,
    body: wgpu::RenderPipeline,
    halo: wgpu::RenderPipeline,
    near: Mesh,
    far: Mesh,
    scenery: Uniform,
    /// Those that have been changed, or do not begin as `plain`.
    looks: BTreeMap<u32, Dress>,
    plain: Dress,
    glowing: bool,
}

/// How one look is drawn.
struct Dress {
    numbers: Uniform,
    model: Option<Painted>,
    is_visible: bool,
}

impl Dress {
    fn at_first(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, index: u32) -> Result<Self> {
        Ok(Self {
            numbers: Uniform::new(device, layout, &Look::at_first(index).to_gpu()?),
            model: None,
            is_visible: true,
        })
    }
}

impl FishRenderer {
    /// A renderer whose looks 0, 1 and 2 are [silver](Look::silver), [koi](Look::koi) and [cruiser](Look::cruiser).
    ///
    /// # Errors
    /// [`Error::Invalid`] if the device cannot draw to, or blend into, the target.
    pub fn new(device: &wgpu::Device, target: &Target) -> Result<Self> {
        let module = &shader_module(device, FISH.name, &FISH.text())?;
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
        for index in 0..Species::LOOKS {
            instances.set_mesh(index, Detail::Near, near.index_count)?;
            instances.set_mesh(index, Detail::Far, far.index_count)?;
        }
        let dress = |index| Dress::at_first(device, &layout, index);
        Ok(Self {
            target: target.clone(),
            instances,
            body: pipeline("fish", Layer::Solid)?,
            halo: pipeline("halo", Layer::Blended)?,
            near,
            far,
            scenery: Uniform::new(device, &layout, &Scenery::default()),
            looks: BTreeMap::from([(1, dress(1)?), (2, dress(2)?)]),
            plain: dress(0)?,
            glowing: false,
            device: device.clone(),
            layout,
            painter: None,
        })
    }

    /// Sets how the species with this [`look`](Species::look) are drawn, from the queue's next submit.
    ///
    /// # Errors
    /// [`Error::Invalid`] for an index from [`Species::LOOKS`] on, or a number out of range.
    pub fn set_look(&mut self, queue: &wgpu::Queue, index: u32, look: &Look) -> Result<()> {
        queue.write_buffer(&self.dress(index)?.numbers.buffer, 0, bytemuck::bytes_of(&look.to_gpu()?));
        Ok(())
    }

    /// Draws the species with this [`look`](Species::look) as a model or, with `None`, procedurally again. Their
    /// [`Look`] still gives their shine, glow and, with no clip, sway. Call it before [`prepare`](Self::prepare).
    ///
    /// # Errors
    /// [`Error::Invalid`] for an index from [`Species::LOOKS`] on, or a model that is too large for one of the device's
    /// buffers, and those of [`Model::bake`].
    pub fn set_model(&mut self, queue: &wgpu::Queue, index: u32, model: Option<&Model>) -> Result<()> {
        self.dress(index)?;
        match model {
            Some(model) => self.set_baked(queue, index, &model.bake()?),
            None => self.wear(index, None, None, 1.0),
        }
    }

    pub(crate) fn set_baked(&mut self, queue: &wgpu::Queue, index: u32, model: &BakedModel) -> Result<()> {
        let painter = self.painter.take().map_or_else(|| Painter::new(&self.device, &self.target, &self.layout), Ok)?;
        let painted = self.painter.insert(painter).paint(&self.device, queue, model)?;
        self.wear(index, Some(painted), model.clip.seconds, model.radius)
    }

    fn wear(&mut self, index: u32, model: Option<Painted>, seconds: Option<f32>, radius: f32) -> Result<()> {
        self.instances.set_motion(index, seconds, radius)?;
        self.dress(index).map(|dress| dress.model = model)
    }

    /// Hides a look, for a host that draws those fish itself, or shows it again.
    ///
    /// # Errors
    /// [`Error::Invalid`] for an index from [`Species::LOOKS`] on.
    pub fn set_visible(&mut self, index: u32, is_visible: bool) -> Result<()> {
        self.dress(index).map(|dress| dress.is_visible = is_visible)
    }

    fn dress(&mut self, index: u32) -> Result<&mut Dress> {
        check("index", index, 0..=Species::LOOKS - 1)?;
        Ok(match self.looks.entry(index) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Dress::at_first(&self.device, &self.layout, index)?),
        })
    }

    fn visible(&self) -> impl Iterator<Item = (&Batch, &Dress)> {
        let dressed = |batch: &Batch| self.looks.get(&batch.look).unwrap_or(&self.plain);
        self.instances.batches().iter().map(move |batch| (batch, dressed(batch))).filter(|(_, dress)| dress.is_visible)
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
        for (batch, dress) in self.visible() {
            dress.model.iter().for_each(|model| model.copy_count(encoder, self.instances.draw_arguments(), batch));
        }
        queue.write_buffer(&self.scenery.buffer, 0, bytemuck::bytes_of(&scenery));
        self.glowing = view.night > 0.0;
        Ok(())
    }

    /// Draws the fish, after your solid things so that their glow lies over them. It changes the pass's pipeline, index
    /// buffer, first two vertex buffers, and first two bind groups; with a model, the third too.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_bind_group(0, &self.scenery.group, &[]);
        for layer in [Layer::Solid, Layer::Blended] {
            for (batch, dress) in self.visible() {
                pass.set_bind_group(1, &dress.numbers.group, &[]);
                pass.set_vertex_buffer(1, self.instances.buffer().slice(batch.instances.clone()));
                if let Some((model, painter)) = dress.model.as_ref().zip(self.painter.as_ref()) {
                    painter.draw(pass, model, batch, layer);
                }
                let (pipeline, is_drawn) = if layer == Layer::Solid {
                    (&self.body, dress.model.is_none())
                } else {
                    (&self.halo, self.glowing)
                };
                if is_drawn {
                    pass.set_pipeline(pipeline);
                    if batch.detail == Detail::Near { &self.near } else { &self.far }.bind(pass);
                    pass.draw_indexed_indirect(self.instances.draw_arguments(), batch.arguments);
                }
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
