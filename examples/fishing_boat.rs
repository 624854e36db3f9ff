//! A boat crosses an endless sea. Terrain streams in under it, schools come and go around it, and it drops bait and
//! nets what gathers. The frame never waits for an answer: a catch is counted when the GPU reports it.

use std::collections::VecDeque;

use shoaling::glam::{DVec2, DVec3};
use shoaling::{Headless, Heightfield, Obstacle, Query, School, Simulation, Species, Threat};

const STEP_RATE: u32 = 30;
const CELL: f64 = 2.0;
const SIDE: u32 = 65;
/// The boat sails for the first 5 s of each leg, fishes for the rest, and hauls the net at its end.
const LEG_STEPS: u32 = 15 * STEP_RATE;
const SAILING_STEPS: u32 = 5 * STEP_RATE;
const SPEED: f64 = 6.0;

fn seabed(point: DVec2) -> f32 {
    (-9.0 + 2.5 * (0.05 * point.x).sin() * (0.08 * point.y).cos()) as f32
}

fn main() -> shoaling::Result<()> {
    let gpu = Headless::new()?;
    let mut simulation = Simulation::new(gpu.device(), STEP_RATE.into())?;
    let corner = DVec2::splat(-CELL * f64::from(SIDE / 2));
    let samples =
        (0..SIDE * SIDE).map(|index| seabed(corner + CELL * DVec2::new((index % SIDE).into(), (index / SIDE).into())));
    simulation.set_heightfield(Heightfield::new([SIDE; 2], CELL, Vec::from_iter(samples))?.with_origin(corner)?)?;

    let (mut boat, mut window_x) = (DVec3::ZERO, 0.0);
    let (mut schools, mut hauls) = (VecDeque::new(), VecDeque::new());
    for step in 0..4 * LEG_STEPS + 2 {
        let sailing = step % LEG_STEPS < SAILING_STEPS;
        let velocity = DVec3::X * if sailing { SPEED } else { 0.0 };
        let bait = boat.with_y(-3.5);

        if boat.x - window_x >= CELL {
            simulation.slide_heightfield([1, 0], seabed)?;
            window_x += CELL;
        }
        if step % LEG_STEPS == 0 {
            schools.push_back(simulation.spawn(School::new(Species::shoal(), 300, [boat.x + 32.0, 6.0], 10.0))?);
            let left_behind = schools.len().saturating_sub(2);
            schools.drain(..left_behind).try_for_each(|school| simulation.despawn(school))?;
        }
        let (stern, bow) = (boat - 2.0 * DVec3::X, boat + 2.0 * DVec3::X);
        simulation.set_obstacles(&[Obstacle::capsule(stern, bow, 1.0).with_velocity(velocity.as_vec3())])?;
        simulation.set_threats(&[match sailing {
            true => Threat::capsule(stern, bow, 4.0).with_velocity(velocity.as_vec3()),
            false => Threat::sphere(bait, 20.0).with_strength(-1.0),
        }])?;

        gpu.run(|encoder| {
            simulation.step(encoder)?;
            if step % LEG_STEPS == LEG_STEPS - 1 {
                hauls.push_back(simulation.remove_found(encoder, &Query::sphere(bait, 2.0), 50)?);
            }
            Ok(())
        })?;
        if let Some(haul) = hauls.front_mut().and_then(|haul| haul.try_take()).transpose()? {
            println!("at {:3.0} m: {} fish were in the net, and {} were landed", boat.x, haul.count, haul.fish.len());
            hauls.pop_front();
        }
        boat += velocity / f64::from(STEP_RATE);
    }
    Ok(())
}
