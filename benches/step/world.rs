//! What distance saves: `world` beside `ocean`, and the host's time with very many schools.

use std::time::Instant;

use shoaling::{Result, School, Simulation, Species};

use crate::measure::{mean, milliseconds_since, neighbours, percentile, time_step};
use crate::workloads::{Workload, move_viewpoint};
use crate::{Bench, table};

/// A round is one step of `ocean`, and as many of `world` as give every far school one.
const ROUNDS: u32 = 6;
const STEPS_A_ROUND: u32 = 8;
const SCHOOLS: u32 = 100_000;

pub fn report(Bench { gpu, fish, .. }: &Bench) -> Result<()> {
    let mut ocean = Workload::Ocean.build(gpu, *fish, 34.0)?;
    let mut world = Workload::World.build(gpu, *fish, 34.0)?;
    time_step(gpu, &mut ocean)?;
    let (mut near, mut far) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        near.push(time_step(gpu, &mut ocean)?.0);
        for _ in 0..STEPS_A_ROUND {
            move_viewpoint(&mut world)?;
            far.push(time_step(gpu, &mut world)?.0);
        }
    }
    let columns = ["workload", "neighbours", "mean ms", "time ÷ `ocean`", "worst step ÷ mean"];
    table(&format!("An open world of {fish} fish, in turns"), &columns);
    for (name, simulation, times) in [("ocean", &mut ocean, &near), ("world", &mut world, &far)] {
        let (count, ms, worst) = (neighbours(gpu, simulation)?.0, mean(times), percentile(times.clone(), 1.0));
        println!("| `{name}` | {count:.1} | {ms:.3} | {:.3} | {:.2} |", ms / mean(&near), worst / ms);
    }

    let mut ponds = Simulation::new(gpu.device(), 60.0)?;
    for index in 0..SCHOOLS {
        let home = [index % 400, index / 400].map(|cell| 40.0 * f64::from(cell) - 5000.0);
        ponds.spawn(School::new(Species::koi(), 1, home, 4.0))?;
    }
    let recordings = (0..41).map(|_| {
        gpu.run(|encoder| {
            let start = Instant::now();
            move_viewpoint(&mut ponds)?;
            ponds.step(encoder).map(|()| milliseconds_since(start))
        })
    });
    let recording = percentile(recordings.collect::<Result<_>>()?, 0.5);
    println!("\nMoving the viewpoint and recording a step of {SCHOOLS} schools takes {recording:.3} ms.");
    Ok(())
}
