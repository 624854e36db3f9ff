//! Draws frames off screen, and reads them back. A large one is drawn in tiles, so no device limits its size.

use std::io::Write;

use shoaling::glam::{DVec3, Mat4, UVec2, Vec2};
use shoaling::render::{Backdrop, FishRenderer, Lighting, Target};
use shoaling::{Headless, Simulation, View, wgpu};

use super::attachment::attachment;
use crate::outcome::Result;

const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;
const MAX_TILE_SIDE: u32 = 2048;

pub struct Canvas {
    pub fish: FishRenderer,
    pub backdrop: Backdrop,
    pub size: [u32; 2],
    samples: wgpu::TextureView,
    depth: wgpu::TextureView,
    tile: wgpu::Texture,
    pixels: wgpu::Buffer,
}

impl Canvas {
    /// `centre` and `radius` are the backdrop's.
    pub fn new(gpu: &Headless, simulation: &Simulation, size: [u32; 2], centre: DVec3, radius: f32) -> Result<Self> {
        let device = gpu.device();
        let target = Target::new(COLOR).with_depth(DEPTH, wgpu::CompareFunction::Greater).with_samples(SAMPLES);
        let [width, height] = size.map(|side| side.div_ceil(side.div_ceil(MAX_TILE_SIDE)));
        let texture = |format, samples| attachment(device, [width, height], format, samples);
        let pixels = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("canvas"),
            size: u64::from(row_bytes(width) * height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        Ok(Self {
            fish: FishRenderer::new(device, &target)?,
            backdrop: Backdrop::new(device, &target, simulation, centre, radius)?,
            size,
            samples: texture(COLOR, SAMPLES).create_view(&Default::default()),
            depth: texture(DEPTH, SAMPLES).create_view(&Default::default()),
            tile: texture(COLOR, 1),
            pixels,
        })
    }

    /// Writes a frame as RGBA, in whole rows. It holds one row of tiles at a time.
    pub fn draw(
        &mut self,
        gpu: &Headless,
        simulation: &mut Simulation,
        view: &View,
        lighting: &Lighting,
        out: &mut dyn Write,
    ) -> Result<()> {
        let ([width, height], tile) = (self.size, self.tile.size());
        let stride = row_bytes(tile.width) as usize;
        for top in (0..height).step_by(tile.height as usize) {
            let lefts = (0..width).step_by(tile.width as usize);
            let tiles = lefts.map(|left| self.draw_tile(gpu, simulation, &self.cropped(view, [left, top]), lighting));
            let tiles = tiles.collect::<Result<Vec<_>>>()?;
            for row in 0..tile.height.min(height - top) as usize {
                let pieces =
                    Vec::from_iter(tiles.iter().map(|pixels| &pixels[row * stride..][..4 * tile.width as usize]));
                out.write_all(&pieces.concat()[..4 * width as usize])?;
            }
        }
        Ok(())
    }

    /// The part of a view that the tile with this top left corner shows.
    fn cropped(&self, view: &View, corner: [u32; 2]) -> View {
        let (size, tile) =
            (UVec2::from(self.size).as_vec2(), UVec2::new(self.tile.width(), self.tile.height()).as_vec2());
        let shift = (size - tile - 2.0 * UVec2::from(corner).as_vec2()) / tile * Vec2::new(1.0, -1.0);
        let crop = Mat4::from_translation(shift.extend(0.0)) * Mat4::from_scale((size / tile).extend(1.0));
        let mut view = view.clone();
        view.clip_from_origin =
            view.clip_from_origin.map(|whole| (crop * Mat4::from_cols_array_2d(&whole)).to_cols_array_2d());
        view
    }

    fn draw_tile(
        &mut self,
        gpu: &Headless,
        simulation: &mut Simulation,
        view: &View,
        lighting: &Lighting,
    ) -> Result<Vec<u8>> {
        gpu.run(|encoder| {
            self.backdrop.prepare(gpu.queue(), simulation, view, lighting)?;
            self.fish.prepare(gpu.queue(), encoder, simulation, view, lighting)?;
            self.record_pass(encoder);
            let bytes_per_row = Some(row_bytes(self.tile.width()));
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
            let pixels = wgpu::TexelCopyBufferInfo { buffer: &self.pixels, layout };
            encoder.copy_texture_to_buffer(self.tile.as_image_copy(), pixels, self.tile.size());
            Ok(())
        })?;
        Ok(gpu.read_buffer(&self.pixels)?)
    }

    fn record_pass(&self, encoder: &mut wgpu::CommandEncoder) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.samples,
                depth_slice: None,
                resolve_target: Some(&self.tile.create_view(&Default::default())),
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
