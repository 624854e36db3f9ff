//! What it costs to start, to draw, and to pass over sleepers.

use std::time::Instant;

use crate::measure::{milliseconds_since, percentile};
use crate::workloads::Workload;
use shoaling::{Headless, Instances, Pipelines, Query, Result, School, Simulation, Species, View, wgpu};

use crate::table;

const DRAWN_FISH: u32 = 100_000;

/// The median milliseconds of some work, from recording to completion.
fn time(gpu: &Headless, mut work: impl FnMut(&mut wgpu::CommandEncoder) -> Result<()>) -> Result<f64> {
    let times = (0..11).map(|_| {
        let start = Instant::now();
        gpu.run(&mut work).map(|()| milliseconds_since(start))
    });
    Ok(percentile(times.collect::<Result<_>>()?, 0.5))
}

pub fn report() -> Result<()> {
    let gpu = &Headless::new()?;
    table("Starting and drawing", &["work", "ms"]);
    // A driver may put off compiling until a pipeline is first used.
    let start = Instant::now();
    let mut simulation = Simulation::new(gpu.device(), 60.0)?;
    println!("| `Simulation::new` | {:.0} |", milliseconds_since(start));
    simulation.spawn(School::new(Species::shoal(), 1000, [0.0, 0.0], 20.0))?;
    gpu.step(&mut simulation, 1)?;
    println!("| That, a spawn of 1,000 and the first step | {:.0} |", milliseconds_since(start));
    let pipelines = Pipelines::new(gpu.device())?;
    println!(
        "| `Simulation::with_pipelines` | {:.2} |",
        time(gpu, |_| Simulation::with_pipelines(&pipelines, 60.0).map(drop))?
    );

    let (mut instances, mut view) = (Instances::new(gpu.device())?, View::default());
    view.max_distance = Some(100.0);
    for sleepers in [0, 2000] {
        for index in 0..sleepers {
            let mut school = School::new(Species::shoal(), 500, [1000.0 + 100.0 * f64::from(index), 0.0], 15.0);
            school.asleep = true;
            simulation.spawn(school)?;
        }
        let fill = time(gpu, |encoder| instances.update(encoder, &mut simulation, &view).map(drop))?;
        let find = time(gpu, |encoder| simulation.find_fish(encoder, &Query::sphere([0.0; 3], 50.0), 99).map(drop))?;
        println!(
            "| Instances, and a query, of those 1,000 with {sleepers} schools of 500 asleep out of range | {fill:.2}, {find:.2} |"
        );
    }

    let mut simulation = Workload::Ocean.build(gpu, DRAWN_FISH, 0.0)?;
    let fill = time(gpu, |encoder| instances.update(encoder, &mut simulation, &View::default()).map(drop))?;
    println!("| Instances of {DRAWN_FISH} fish | {fill:.1} |");
    #[cfg(feature = "render")]
    println!("| That, and drawing them at 1280 × 720, all in view and distant | {:.0} |", draw(gpu, &mut simulation)?);
    Ok(())
}

#[cfg(feature = "render")]
fn draw(gpu: &Headless, simulation: &mut Simulation) -> Result<f64> {
    use crate::attachment::attachment;
    use shoaling::glam::Vec3;
    use shoaling::glam::camera::rh::{proj::directx, view};
    use shoaling::render::{FishRenderer, Lighting, Target};

    let formats = [wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureFormat::Depth32Float];
    let [color, depth] =
        formats.map(|format| attachment(gpu.device(), [1280, 720], format, 1).create_view(&Default::default()));
    let mut renderer = FishRenderer::new(
        gpu.device(),
        &Target::new(formats[0]).with_depth(formats[1], wgpu::CompareFunction::Greater),
    )?;
    let eye = Vec3::new(0.0, 750.0, 0.0);
    let clip_from_world =
        directx::perspective(1.0, 1280.0 / 720.0, 2000.0, 1.0) * view::look_at_mat4(eye, Vec3::ZERO, Vec3::Z);
    let mut view = View::new(clip_from_world.to_cols_array_2d(), eye);
    view.detail_distance = Some(60.0);
    time(gpu, |encoder| {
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
    })
}
