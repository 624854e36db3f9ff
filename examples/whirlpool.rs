//! A force of your own winds a shoal into a whirlpool.

use shoaling::{Headless, School, Simulation, Species};

fn main() -> shoaling::Result<()> {
    let gpu = Headless::new()?;
    let mut simulation = Simulation::new(gpu.device(), 60.0)?;
    let shoal = simulation.spawn(School::new(Species::shoal(), 400, [0.0, 0.0], 15.0))?;
    simulation.set_force(Some(include_str!("whirlpool.wgsl")))?;
    simulation.set_force_uniforms(&[[5.0, 0.0, 4.0, 2.0]])?;
    simulation.set_fish_data(shoal, &[(0, 1)])?;

    gpu.step(&mut simulation, 900)?;
    let fish = gpu.read_fish(&mut simulation)?;
    let spins =
        fish.iter().map(|fish| (fish.position.as_vec3() - shoaling::glam::Vec3::X * 5.0).cross(fish.velocity).y);
    println!("{} of {} fish go round it", spins.filter(|spin| *spin > 0.0).count(), fish.len());
    Ok(())
}
