//! Runs a shoal for ten seconds without a window, and prints how well it schools.

use shoaling::{Headless, School, Simulation, Species};

fn main() -> shoaling::Result<()> {
    let gpu = Headless::new()?;
    let mut simulation = Simulation::new(gpu.device(), 60.0)?;
    simulation.set_floor(-12.0)?;
    simulation.spawn(School::new(Species::shoal(), 2_000, [0.0, 0.0], 30.0))?;

    for second in 1..=10 {
        gpu.step(&mut simulation, 60)?;
        let shoal = &gpu.ask(|encoder| simulation.census(encoder))?.schools[0];
        println!("{second:2} s: centre {:.1}, polarisation {:.2}", shoal.centre, shoal.polarisation);
    }
    Ok(())
}
