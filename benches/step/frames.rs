//! What it costs to draw a sea of distant fish: procedural, as a model with the wave, and as that model with its clip.

use std::time::Instant;

use shoaling::glam::Vec3;
use shoaling::glam::camera::rh::{proj::directx, view};
use shoaling::render::{FishRenderer, Lighting, Model, Target};
use shoaling::{Headless, Result, Simulation, View, wgpu};

use crate::attachment::attachment;
use crate::measure::milliseconds_since;
use crate::{Rounds, table};

const MANTA: &[u8] = include_bytes!("../../scenes/meshes/manta.glb");
const FORMATS: [wgpu::TextureFormat; 2] = [wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureFormat::Depth32Float];

pub fn report(gpu: &Headless, simulation: &mut Simulation) -> Result<()> {
    let manta = Model::from_bytes("manta.glb", MANTA.into(), |_| Err("it is one file".into()))?;
    let kinds = [
        ("The manta, with the wave", Some(manta.clone().with_clip("")?)),
        ("The manta, with its clip", Some(manta)),
        ("Procedural", None),
    ];
    let target = Target::new(FORMATS[0]).with_depth(FORMATS[1], wgpu::CompareFunction::Greater);
    let mut renderers = Vec::new();
    for (_, model) in &kinds {
        renderers.push(FishRenderer::new(gpu.device(), &target)?);
        renderers.last_mut().map(|renderer| renderer.set_model(gpu.queue(), 0, model.as_ref())).transpose()?;
    }
    let [color, depth] =
        FORMATS.map(|format| attachment(gpu.device(), [1280, 720], format, 1).create_view(&Default::default()));
    let eye = Vec3::new(0.0, 750.0, 0.0);
    let clip_from_world =
        directx::perspective(1.0, 1280.0 / 720.0, 2000.0, 1.0) * view::look_at_mat4(eye, Vec3::ZERO, Vec3::Z);
    let mut view = View::new(clip_from_world.to_cols_array_2d(), eye);
    view.detail_distance = Some(60.0);

    let rounds = Rounds::take(kinds.len(), 7, |kind| {
        let (renderer, start) = (&mut renderers[kind], Instant::now());
        gpu.run(|encoder| {
            renderer.prepare(gpu.queue(), encoder, simulation, &view, &Lighting::default())?;
            let color = wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            };
            let depth = wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            };
            let pass = wgpu::RenderPassDescriptor {
                color_attachments: &[Some(color)],
                depth_stencil_attachment: Some(depth),
                ..Default::default()
            };
            renderer.draw(&mut encoder.begin_render_pass(&pass));
            Ok(())
        })?;
        Ok(milliseconds_since(start))
    })?;
    table(
        "Those instances, and drawing them at 1280 × 720, all in view and distant",
        &["as", "triangles each", "ms", "time ÷ the first (quartiles)"],
    );
    for (kind, (name, model)) in kinds.iter().enumerate() {
        let triangles = model.as_ref().map(Model::bake).transpose()?.map(|baked| baked.parts[0].far.len().to_string());
        println!("| {name} | {} | {} |", triangles.unwrap_or_default(), rounds.cells(kind));
    }
    Ok(())
}
