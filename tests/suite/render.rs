//! The ready-made renderer, in the caller's attachments.

use shoaling::glam::Vec3;
use shoaling::glam::camera::rh::{proj::directx, view};
use shoaling::render::{FishRenderer, Lighting, Look, Target};
use shoaling::wgpu::{self, CompareFunction, TextureFormat};
use shoaling::{School, Species, View};

use crate::harness::*;

const SIDE: u32 = 128;

#[derive(Clone, Copy)]
pub struct Shot {
    format: TextureFormat,
    reversed: bool,
    samples: u32,
    night: f32,
    /// The distance of a wall that is already in the depth buffer. The fish is 1.3 of its lengths away.
    wall: f32,
}

pub const PLAIN: Shot =
    Shot { format: TextureFormat::Rgba8UnormSrgb, reversed: false, samples: 1, night: 0.0, wall: 50.0 };

/// The pixels that one fish lights, seen from its side against black.
fn shoot(species: Species, shot: Shot) -> Vec<[u8; 4]> {
    picture_of(species, shot, |_, _| ()).into_iter().filter(|pixel| *pixel != [0; 4]).collect()
}

/// The whole picture. The fish's nose is to the right.
pub fn picture_of(species: Species, shot: Shot, dress: impl FnOnce(&mut FishRenderer, &mut View)) -> Vec<[u8; 4]> {
    let (mut simulation, length) = (open_water(60.0), species.body_length);
    let school = simulation.spawn(School::new(species, 1, [0.0, 0.0], 9.0).with_seed(2)).unwrap();
    simulation.place_fish(school, &[([0.0, -1.0, 0.0], [1.0, 0.0, 0.0])]).unwrap();
    let (near, far, compare) =
        if shot.reversed { (100.0, 0.1, CompareFunction::Greater) } else { (0.1, 100.0, CompareFunction::Less) };
    let (projection, eye) =
        (directx::perspective(1.0, 1.0, near * length, far * length), Vec3::new(0.0, -1.0, 1.3 * length));
    let mut view = View::new((projection * view::look_at_mat4(eye, Vec3::NEG_Y, Vec3::Y)).to_cols_array_2d(), eye);
    view.night = shot.night;

    let texture = |format, samples| {
        let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        usage.set(wgpu::TextureUsages::COPY_SRC, samples == 1);
        GPU.device().create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            sample_count: samples,
            mip_level_count: 1,
            view_formats: &[],
            #[cfg(not(any(feature = "wgpu-29", feature = "wgpu-30")))]
            texture_binding_view_dimension: None,
        })
    };
    let picture = texture(shot.format, 1);
    let [resolved, samples, depth] =
        [picture.clone(), texture(shot.format, shot.samples), texture(TextureFormat::Depth32Float, shot.samples)]
            .map(|texture| texture.create_view(&Default::default()));
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC;
    let pixels = GPU.device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (4 * SIDE * SIDE).into(),
        usage,
        mapped_at_creation: false,
    });

    let target = Target::new(shot.format).with_depth(TextureFormat::Depth32Float, compare).with_samples(shot.samples);
    let mut renderer = FishRenderer::new(GPU.device(), &target).unwrap();
    dress(&mut renderer, &mut view);
    let frame = |encoder: &mut wgpu::CommandEncoder| {
        renderer.prepare(GPU.queue(), encoder, &mut simulation, &view, &Lighting::default())?;
        let (view, resolve_target) = if shot.samples > 1 { (&samples, Some(&resolved)) } else { (&resolved, None) };
        let load = wgpu::LoadOp::Clear(projection.project_point3(Vec3::NEG_Z * shot.wall * length).z);
        let depth_ops = Some(wgpu::Operations { load, store: wgpu::StoreOp::Discard });
        renderer.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                resolve_target,
                depth_slice: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        }));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
        encoder.copy_texture_to_buffer(
            picture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &pixels, layout },
            picture.size(),
        );
        Ok(())
    };
    GPU.run(frame).unwrap();
    GPU.read_buffer(&pixels).unwrap().as_chunks().0.to_vec()
}

fn brightness(pixels: &[[u8; 4]]) -> f64 {
    pixels.iter().map(|pixel| f64::from(pixel[1])).sum()
}

#[test]
fn a_fish_looks_the_same_in_any_format_depth_order_and_sample_count() {
    let plain = shoot(Species::shoal(), PLAIN);
    assert!((600..2500).contains(&plain.len()), "{}", plain.len());
    for shot in [
        Shot { format: TextureFormat::Bgra8Unorm, ..PLAIN },
        Shot { reversed: true, ..PLAIN },
        Shot { samples: 4, ..PLAIN },
    ] {
        assert!((brightness(&shoot(Species::shoal(), shot)) / brightness(&plain) - 1.0).abs() < 0.12);
        assert!(shoot(Species::shoal(), Shot { wall: 1.0, ..shot }).is_empty(), "the wall hides it");
    }
}

#[test]
fn only_koi_are_orange_and_only_glowing_fish_shine_at_night() {
    let orange =
        |species| shoot(species, PLAIN).iter().filter(|[red, _, blue, _]| *red > 120 && *blue < red / 2).count();
    assert!(orange(Species::koi()) > 50 && orange(Species::shoal()) + orange(Species::cruiser()) == 0);

    let mut dull = Species::shoal();
    dull.glow = 0.0;
    let at = |species: &Species, night| brightness(&shoot(species.clone(), Shot { night, ..PLAIN }));
    assert!(at(&Species::shoal(), 0.0) == at(&dull, 0.0) && at(&Species::shoal(), 1.0) > 2.0 * at(&dull, 1.0));
}

#[test]
fn a_bad_target_look_or_view_is_an_error() {
    assert_eq!(
        refused_field(FishRenderer::new(GPU.device(), &Target::new(TextureFormat::Rgba8Unorm).with_samples(3))),
        "target"
    );
    let mut renderer = FishRenderer::new(GPU.device(), &Target::new(TextureFormat::Rgba16Float)).unwrap();
    let mut look = Look::koi();
    assert_eq!(refused_field(renderer.set_look(GPU.queue(), Species::LOOKS, &look)), "index");
    look.sway = f32::NAN;
    assert_eq!(refused_field(renderer.set_look(GPU.queue(), 0, &look)), "sway");
    let prepare = |encoder: &mut _| {
        renderer.prepare(GPU.queue(), encoder, &mut open_water(60.0), &View::default(), &Lighting::default())
    };
    assert_eq!(refused_field(GPU.run(prepare)), "clip_from_origin");
}
