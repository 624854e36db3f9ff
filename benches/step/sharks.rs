//! What eating costs: `ocean` with a shark at each shoal, beside the same with sharks that only frighten.

use shoaling::glam::{DVec3, Vec3Swizzles};
use shoaling::{EventKind, Result, School, Simulation, Species};

use crate::homes::HOME_RADIUS;
use crate::measure::{neighbours, time_step};
use crate::workloads::Workload;
use crate::{Bench, Rounds, table};

const ROUNDS: u32 = 21;

/// Every shark starts just outside its shoal and faces it, so that all rush at once: the worst case.
fn sea(Bench { gpu, fish, .. }: &Bench, shark: &Species) -> Result<Simulation> {
    let mut simulation = Workload::Ocean.build(gpu, *fish, 34.0)?;
    for shoal in gpu.ask(|encoder| simulation.census(encoder))?.schools {
        let school = simulation.spawn(School::new(shark.clone(), 1, shoal.centre.xz(), HOME_RADIUS))?;
        let start = shoal.centre.with_x(shoal.centre.x.midpoint(shoal.min.x) - 2.0);
        simulation.place_fish(school, &[(start, (5.0 * DVec3::X).as_vec3())])?;
    }
    Ok(simulation)
}

pub fn report(bench: &Bench) -> Result<()> {
    let mut harmless = Species::shark();
    (harmless.hunt, harmless.bite) = (0.0, 0.0);
    let mut seas = [sea(bench, &harmless)?, sea(bench, &Species::shark())?];
    let rounds = Rounds::take(seas.len(), ROUNDS, |kind| Ok(time_step(&bench.gpu, &mut seas[kind])?.0))?;
    let columns = ["sharks", "neighbours", "fish eaten", "ms", "time ÷ the first (quartiles)"];
    table(&format!("A shark to each 1,000 of {} fish, in turns", bench.fish), &columns);
    for (kind, (name, sea)) in ["That only frighten", "That hunt and eat"].into_iter().zip(&mut seas).enumerate() {
        let events = bench.gpu.ask(|encoder| sea.take_events(encoder))?.list;
        let eaten = events.iter().filter(|event| matches!(event.kind, EventKind::Eaten { .. })).count();
        println!("| {name} | {:.1} | {eaten} | {} |", neighbours(&bench.gpu, sea)?.0, rounds.cells(kind));
    }
    Ok(())
}
