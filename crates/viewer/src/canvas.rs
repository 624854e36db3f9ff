//! Draws the world into a texture for egui to show, so that its attachments are not tied to egui's.

use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use shoaling::render::{Backdrop, FishRenderer, Lighting, Target};
use shoaling::{Result, Simulation, View};
use wgpu::{TextureFormat, TextureUsages};

/// Samples are resolved, and glow is blended, in linear light.
const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
/// egui wants the same bytes undecoded.
const COLOR_FOR_EGUI: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

pub struct Canvas {
    gpu: RenderState,
    samples: u32,
    pub fish: FishRenderer,
    backdrop: Backdrop,
    attachments: Attachments,
    texture: TextureId,
}

impl Canvas {
    /// The floor is drawn for `radius` metres around `centre`, which is on the surface.
    pub fn new(gpu: &RenderState, simulation: &Simulation, centre: [f64; 3], radius: f32) -> Result<Self> {
        // A software adapter pays for every sample.
        let samples = if gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu { 1 } else { 4 };
        let target = Target::new(COLOR).with_depth(DEPTH, wgpu::CompareFunction::Greater).with_samples(samples);
        let fish = FishRenderer::new(&gpu.device, &target)?;
        let backdrop = Backdrop::new(&gpu.device, &target, simulation, centre, radius)?;
        let attachments = Attachments::new(&gpu.device, [1, 1], samples);
        let texture =
            gpu.renderer.write().register_native_texture(&gpu.device, &attachments.shown, wgpu::FilterMode::Linear);
        Ok(Self { gpu: gpu.clone(), samples, fish, backdrop, attachments, texture })
    }

    /// What [`draw`](Self::draw) draws into.
    pub fn texture(&self) -> TextureId {
        self.texture
    }

    /// In pixels.
    pub fn resize(&mut self, size: [u32; 2]) {
        let RenderState { device, renderer, .. } = &self.gpu;
        let size = size.map(|side| side.clamp(1, device.limits().max_texture_dimension_2d));
        if size != self.attachments.size {
            self.attachments = Attachments::new(device, size, self.samples);
            let (shown, filter) = (&self.attachments.shown, wgpu::FilterMode::Linear);
            renderer.write().update_egui_texture_from_wgpu_texture(device, shown, filter, self.texture);
        }
    }

    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &mut Simulation,
        mut view: View,
        lighting: &Lighting,
    ) -> Result<()> {
        let Attachments { size: [_, height], picture, multisampled, depth, .. } = &self.attachments;
        // Fish under about 20 pixels long get the cheap mesh.
        view.detail_distance = Some(0.06 * *height as f32);
        self.backdrop.prepare(&self.gpu.queue, simulation, &view, lighting)?;
        self.fish.prepare(&self.gpu.queue, encoder, simulation, &view, lighting)?;

        let store = if multisampled.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("canvas"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: multisampled.as_ref().unwrap_or(picture),
                depth_slice: None,
                resolve_target: multisampled.as_ref().and(Some(picture)),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        self.backdrop.draw(&mut pass);
        self.fish.draw(&mut pass);
        Ok(())
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        self.gpu.renderer.write().free_texture(&self.texture);
    }
}

struct Attachments {
    size: [u32; 2],
    picture: wgpu::TextureView,
    /// The picture, as egui samples it.
    shown: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

impl Attachments {
    fn new(device: &wgpu::Device, size @ [width, height]: [u32; 2], samples: u32) -> Self {
        let descriptor = |format, sample_count| wgpu::TextureDescriptor {
            label: Some("canvas"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        };
        let attachment = |format| device.create_texture(&descriptor(format, samples)).create_view(&Default::default());
        let picture = device.create_texture(&wgpu::TextureDescriptor {
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            view_formats: &[COLOR_FOR_EGUI],
            ..descriptor(COLOR, 1)
        });
        Self {
            size,
            picture: picture.create_view(&Default::default()),
            shown: picture
                .create_view(&wgpu::TextureViewDescriptor { format: Some(COLOR_FOR_EGUI), ..Default::default() }),
            multisampled: (samples > 1).then(|| attachment(COLOR)),
            depth: attachment(DEPTH),
        }
    }
}
