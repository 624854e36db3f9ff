//! How long the host takes to find a way, or to say that there is none.

use std::time::Instant;

use shoaling::glam::DVec3;
use shoaling::{Headless, Heightfield, Mesh, Obstacle, Result, School, Simulation, Solid, Species};

use crate::measure::{milliseconds_since, percentile};
use crate::table;
use crate::workloads::Random;

const ROUTES: u32 = 21;
const SIDE: u32 = 301;

/// 300 m square, with banks that reach the surface, 600 boulders of 2 to 10 m and 6,000 stalks of kelp.
fn reef(gpu: &Headless, boulder: &Mesh) -> Result<Simulation> {
    let (mut simulation, random) = (Simulation::new(gpu.device(), 60.0)?, &mut Random(5));
    let height = |at: u32| 5.5 * (0.11 * (at % SIDE) as f32).sin() * (0.09 * (at / SIDE) as f32).sin() - 6.0;
    let floor = Heightfield::new([SIDE; 2], 1.0, Vec::from_iter((0..SIDE * SIDE).map(height)))?;
    simulation.set_heightfield(floor.with_origin([-150.0; 2])?)?;
    let mut anywhere = |y| DVec3::new(190.0 * random.unit() - 95.0, y, 300.0 * random.unit() - 150.0);
    let rock = |index| Solid::new(boulder, anywhere(-5.0)).with_scale([0.25 + (index % 11) as f32 / 10.0; 3]);
    simulation.set_solids(&Vec::from_iter((0..600).map(rock)))?;
    let feet = (0..6000).map(|_| anywhere(-12.0));
    simulation
        .set_obstacles(&Vec::from_iter(feet.map(|foot| Obstacle::capsule(foot, foot.with_y(-1.0) + DVec3::X, 0.1))))?;
    Ok(simulation)
}

pub fn report(gpu: &Headless) -> Result<()> {
    let (vertices, triangles) = crate::reef::boulder(1000);
    let boulder = Mesh::new(&vertices, &triangles)?;
    let mut simulation = reef(gpu, &boulder)?;
    let row = |name: &str, simulation: &Simulation, count: u32| {
        let school = School::new(Species::shoal(), count, [0.0, 0.0], 10.0);
        let routes = Vec::from_iter((0..ROUTES).map(|index| {
            let (start, z) = (Instant::now(), 10.0 * f64::from(index) - 100.0);
            let is_found = simulation.find_route(&school, [-100.0, -3.0, z], [100.0, -3.0, 0.0]).is_ok();
            (milliseconds_since(start), is_found)
        }));
        let [median, most] = [0.5, 1.0].map(|share| percentile(routes.iter().map(|route| route.0).collect(), share));
        let found = routes.iter().filter(|route| route.1).count();
        println!("| {name} | {count} | {found} of {ROUTES} | {median:.1} | {most:.1} |");
    };
    table(
        "Routes of 200 m or more through a cluttered reef, on the host",
        &["goal", "fish", "found", "median ms", "most ms"],
    );
    [1, 200, 5000].into_iter().for_each(|count| row("In the open", &simulation, count));
    let shell = Solid::new(&boulder, [100.0, -3.0, 0.0]);
    simulation.set_solids(&Vec::from_iter(simulation.solids().chain([shell])))?;
    row("Shut in a hollow rock", &simulation, 200);
    simulation.update_heightfield([150, 0], [2, SIDE], &[1.0; 2 * SIDE as usize])?;
    simulation.set_solids(&Vec::from_iter(simulation.solids().take(600)))?;
    row("Beyond a dam across the whole reef", &simulation, 200);
    Ok(())
}
