//! What meshes and very many things cost: to make ready, and in a step.

use std::time::Instant;

use crate::measure::{Measurement, milliseconds_since};
use shoaling::{Headless, Mesh, Obstacle, Result, School, Simulation, Solid, Species, Threat, limits};

use crate::table;

/// A mesh of about so many triangles, and the milliseconds that it took to make ready.
fn boulder(triangles: u32) -> Result<(Mesh, f64)> {
    let (vertices, indices) = crate::reef::boulder(triangles);
    let start = Instant::now();
    Ok((Mesh::new(&vertices, &indices)?, milliseconds_since(start)))
}

pub fn report() -> Result<()> {
    let gpu = &Headless::new()?;
    let row = |name: &str, ready: String, furnish: &dyn Fn(&mut Simulation) -> Result<()>| {
        let mut simulation = Simulation::new(gpu.device(), 60.0)?;
        simulation.set_floor(-8.0)?;
        furnish(&mut simulation)?;
        simulation.spawn(School::new(Species::shoal(), 5000, [0.0, 0.0], 12.0))?;
        let Measurement { ms_per_step, mean_neighbours, gpu_bytes, .. } =
            Measurement::take(gpu, &mut simulation, 61, |_| Ok(()))?;
        println!("| {name} | {ready} | {:.1} | {mean_neighbours:.1} | {ms_per_step:.2} |", gpu_bytes as f64 / 1e6);
        Ok(())
    };

    table("5,000 fish among things", &["things", "ms to make ready", "MB", "neighbours", "ms a step"]);
    row("Nothing", String::new(), &|_| Ok(()))?;
    for triangles in [1_000, 100_000, 1_000_000] {
        let (mesh, ready) = boulder(triangles)?;
        let name = format!("A boulder of {triangles} triangles in their midst");
        row(&name, format!("{ready:.0}"), &|simulation| simulation.set_solids(&[Solid::new(&mesh, [0.0, -5.0, 0.0])]))?;
    }
    let (mesh, _) = boulder(1000)?;
    let lattice =
        |count: u32| (0..count).map(|index| [index % 181, 0, index / 181].map(|at| 12.0 * (f64::from(at) - 10.0)));
    let around = |count| lattice(count).map(|[x, _, z]| if x.hypot(z) < 25.0 { [x, -500.0, z] } else { [x, -5.0, z] });
    row("The most obstacles, solids and threats, all round them", String::new(), &|simulation| {
        simulation.set_obstacles(&Vec::from_iter(around(limits::OBSTACLES).map(|at| Obstacle::sphere(at, 1.0))))?;
        simulation.set_solids(&Vec::from_iter(around(limits::SOLIDS).map(|at| Solid::new(&mesh, at))))?;
        simulation.set_threats(&Vec::from_iter(around(limits::THREATS).map(|at| Threat::sphere(at, 3.0))))
    })
}
