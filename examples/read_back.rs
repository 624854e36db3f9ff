//! Reads fish back as a game would: it asks in one frame, and takes the answer in a later one without waiting.

use std::time::Duration;

use shoaling::{Headless, School, Simulation, Species};

fn main() -> shoaling::Result<()> {
    let gpu = Headless::new()?;
    let mut simulation = Simulation::new(gpu.device(), 60.0)?;
    simulation.set_floor(-2.0)?;
    simulation.spawn(School::new(Species::koi(), 5, [0.0, 0.0], 4.0))?;

    let mut pending = None;
    loop {
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        simulation.step(&mut encoder)?;
        let answer = match &mut pending {
            Some(answer) => answer,
            None => pending.insert(simulation.read_fish(&mut encoder)?),
        };
        gpu.queue().submit([encoder.finish()]);

        if let Some(fish) = answer.try_take() {
            for fish in fish? {
                println!("koi {} is at {:.2}, swimming at {:.2} m/s", fish.id, fish.position, fish.velocity.length());
            }
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(16));
    }
}
