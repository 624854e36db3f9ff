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
    #[cfg(all(feature = "render", feature = "mesh"))]
    crate::frames::report(gpu, &mut simulation)?;
    Ok(())
}
