//! Draws frames off screen, and reads them back.

use shoaling::render::{Backdrop, FishRenderer, Lighting, Target};
use shoaling::{Headless, Simulation, View, wgpu};

use super::attachment::attachment;
use super::camera::Camera;
use crate::outcome::Result;

const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;

pub struct Canvas {
    pub fish: FishRenderer,
    backdrop: Backdrop,
    view: View,
    lighting: Lighting,
    samples: wgpu::TextureView,
    depth: wgpu::TextureView,
    picture: wgpu::Texture,
    pixels: wgpu::Buffer,
}

impl Canvas {
    pub fn new(
        gpu: &Headless,
        simulation: &Simulation,
        camera: &Camera,
        [width, height]: [u32; 2],
        night: bool,
    ) -> Result<Self> {
        let device = gpu.device();
        let target = Target::new(COLOR).with_depth(DEPTH, wgpu::CompareFunction::Greater).with_samples(SAMPLES);
        let mut view = camera.view.clone();
        view.night = night.into();
        view.detail_distance = Some(0.08 * height as f32);
        let mut lighting = if camera.from_above { Lighting::pond() } else { Lighting::default() };
        lighting.surface = camera.centre.y as f32;
        lighting.visibility = lighting.visibility.max(camera.clear_for);

        let texture = |format, samples| attachment(device, [width, height], format, samples);
        let pixels = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("canvas"),
            size: u64::from(row_bytes(width) * height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        Ok(Self {
            fish: FishRenderer::new(device, &target)?,
            backdrop: Backdrop::new(
                device,
                &target,
                simulation,
                camera.centre,
                4.0 * lighting.visibility.max(view.eye.length()),
            )?,
            view,
            lighting,
            samples: texture(COLOR, SAMPLES).create_view(&Default::default()),
            depth: texture(DEPTH, SAMPLES).create_view(&Default::default()),
            picture: texture(COLOR, 1),
            pixels,
        })
    }

    /// A frame as RGBA, row by row.
    pub fn draw(&mut self, gpu: &Headless, simulation: &mut Simulation) -> Result<Vec<u8>> {
        let width = self.picture.width();
        gpu.run(|encoder| {
            self.backdrop.prepare(gpu.queue(), simulation, &self.view, &self.lighting)?;
            self.fish.prepare(gpu.queue(), encoder, simulation, &self.view, &self.lighting)?;
            self.record_pass(encoder);
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes(width)), ..Default::default() };
            let pixels = wgpu::TexelCopyBufferInfo { buffer: &self.pixels, layout };
            encoder.copy_texture_to_buffer(self.picture.as_image_copy(), pixels, self.picture.size());
            Ok(())
        })?;
        Ok(gpu
            .read_buffer(&self.pixels)?
            .chunks(row_bytes(width) as usize)
            .flat_map(|row| &row[..4 * width as usize])
            .copied()
            .collect())
    }

    fn record_pass(&self, encoder: &mut wgpu::CommandEncoder) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.samples,
                depth_slice: None,
                resolve_target: Some(&self.picture.create_view(&Default::default())),
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        self.backdrop.draw(&mut pass);
        self.fish.draw(&mut pass);
    }
}

fn row_bytes(width: u32) -> u32 {
    (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}
