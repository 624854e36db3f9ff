//! A shared device, seeded numbers, and short ways to build and run a simulation.

use std::sync::LazyLock;

use shoaling::glam::{DVec2, DVec3};
use shoaling::{
    Census, Error, Event, Fish, Headless, Heightfield, Parameter, Pipelines, School, Simulation, Species, wgpu,
};

/// One device, with default limits and no optional features. With no adapter, every test that needs it fails.
pub static GPU: LazyLock<Headless> = LazyLock::new(|| Headless::new().unwrap_or_else(|error| panic!("{error}")));

pub static PIPELINES: LazyLock<Pipelines> = LazyLock::new(|| Pipelines::new(GPU.device()).unwrap());

/// The numbers that a snapshot of version 1 lacks.
pub fn newer_parameters() -> impl Iterator<Item = &'static Parameter> {
    let names = "burst burst_period mood veer heading_match meander rise gathering dart contagion fountain hunt \
                 slenderness spin elbow_room rheotaxis hiding feeding menace bite rest";
    names.split(' ').map(|name| Parameter::named(name).unwrap())
}

/// The seeds that behaviour is checked with: one, or as many as `SHOALING_SEEDS` says.
pub fn seeds() -> std::ops::RangeInclusive<u64> {
    1..=std::env::var("SHOALING_SEEDS").map_or(1, |count| count.parse().expect("a number of seeds"))
}

pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 ^ (self.0 >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 11
    }

    pub fn below(&mut self, end: usize) -> usize {
        (self.bits() >> 16) as usize % end
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.bits() as f64 / 2f64.powi(53)
    }

    /// A point in the box from `-half` to `half`.
    pub fn in_box(&mut self, half: impl Into<DVec3>) -> DVec3 {
        half.into().map(|half| self.between(-half, half))
    }

    pub fn in_ball(&mut self, radius: f64) -> DVec3 {
        std::iter::repeat_with(|| self.in_box([radius; 3])).find(|point| point.length() <= radius).unwrap()
    }
}

pub fn open_water(step_rate: f64) -> Simulation {
    let mut simulation = Simulation::with_pipelines(&PIPELINES, step_rate).unwrap();
    simulation.set_floor(-12.0).unwrap();
    simulation
}

/// A heightfield of `half_width` each way from the origin.
pub fn terrain(half_width: f64, cell_size: f64, height_at: impl Fn(DVec2) -> f64) -> Heightfield {
    let side = (2.0 * half_width / cell_size) as u32 + 1;
    let point = |index: u32| DVec2::new((index % side).into(), (index / side).into()) * cell_size - half_width;
    let heights: Vec<f32> = (0..side * side).map(|index| height_at(point(index)) as f32).collect();
    Heightfield::new([side; 2], cell_size, heights).unwrap().with_origin([-half_width; 2]).unwrap()
}

pub fn over(heightfield: Heightfield, step_rate: f64) -> Simulation {
    let mut simulation = Simulation::with_pipelines(&PIPELINES, step_rate).unwrap();
    simulation.set_heightfield(heightfield).unwrap();
    simulation
}

/// A shoal at the origin, in a home that is as roomy as 15 m is for 500.
pub fn shoal(count: u32) -> School {
    School::new(Species::shoal(), count, [0.0, 0.0], 15.0 * (count.max(500) as f32 / 500.0).sqrt())
}

/// A species with all of those at zero, which swims at one pace.
pub fn steady(mut species: Species) -> Species {
    newer_parameters().for_each(|newer| newer.set(&mut species, 0.0));
    species
}

pub fn on_map(point: DVec3) -> DVec2 {
    DVec2::new(point.x, point.z)
}

pub trait Drive {
    fn take_steps(&mut self, steps: u32) -> &mut Self;
    fn run(&mut self, seconds: f64) -> &mut Self;
    fn fish(&mut self) -> Vec<Fish>;
    fn take_census(&mut self) -> Census;
    /// Those since the last call, of which none may be lost.
    fn events(&mut self) -> Vec<Event>;
    /// Runs for `seconds`, and shows `look` the fish after each step.
    fn watch(&mut self, seconds: f64, look: impl FnMut(&[Fish]));
    /// The fish at each of the moments, `every` seconds apart, in the next `seconds`.
    fn film(&mut self, seconds: f64, every: f64) -> Vec<Vec<Fish>>;
}

impl Drive for Simulation {
    fn take_steps(&mut self, steps: u32) -> &mut Self {
        GPU.step(self, steps).unwrap();
        self
    }

    fn run(&mut self, seconds: f64) -> &mut Self {
        self.take_steps((seconds * self.step_rate()).round() as u32)
    }

    fn fish(&mut self) -> Vec<Fish> {
        GPU.read_fish(self).unwrap()
    }

    fn take_census(&mut self) -> Census {
        GPU.ask(|encoder| self.census(encoder)).unwrap()
    }

    fn events(&mut self) -> Vec<Event> {
        let events = GPU.ask(|encoder| self.take_events(encoder)).unwrap();
        assert_eq!(events.lost, 0);
        events.list
    }

    fn watch(&mut self, seconds: f64, mut look: impl FnMut(&[Fish])) {
        for _ in 0..(seconds * self.step_rate()).round() as u32 {
            look(&GPU.ask(|encoder| self.step(encoder).and_then(|()| self.read_fish(encoder))).unwrap());
        }
    }

    fn film(&mut self, seconds: f64, every: f64) -> Vec<Vec<Fish>> {
        (0..(seconds / every).round() as u32).map(|_| self.run(every).fish()).collect()
    }
}

/// Positions and velocities as bits, without the handles.
pub fn bits(fish: &[Fish]) -> Vec<(u32, [u64; 3], [u32; 3])> {
    fish.iter()
        .map(|fish| (fish.id, fish.position.to_array().map(f64::to_bits), fish.velocity.to_array().map(f32::to_bits)))
        .collect()
}

/// The field that a refusal names.
#[track_caller]
pub fn refused_field<T>(outcome: Result<T, Error>) -> String {
    match outcome.map(drop) {
        Err(Error::Invalid { field, .. }) => field,
        other => panic!("expected an invalid value, and got {other:?}"),
    }
}

#[track_caller]
pub fn assert_mentions(message: impl ToString, words: &[&str]) {
    let message = message.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} should mention {words:?}");
}

/// One of the project's scenes, at time zero. The path is relative, since the portable report carries them along.
#[cfg(feature = "cli")]
pub fn project_scene(name: &str, seed: u64) -> Simulation {
    let path = std::path::Path::new("scenes").join(name).with_extension("toml");
    shoaling::Scene::read(path).unwrap().with_seed(seed).start_with(&PIPELINES).unwrap()
}

/// Saves it to bytes, loads them in `other`, and checks that both then go on alike.
#[track_caller]
pub fn assert_resumes(simulation: &mut Simulation, mut other: Simulation) {
    let save = |simulation: &mut Simulation| GPU.ask(|encoder| simulation.save(encoder)).unwrap().to_bytes();
    other.load(&shoaling::Snapshot::from_bytes(&save(simulation)).unwrap()).unwrap();
    assert!(other.fish() == simulation.fish());
    assert!(save(other.take_steps(60)) == save(simulation.take_steps(60)));
}

/// A device of a test's own, which lets a submit be rejected.
pub struct Host {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Host {
    pub fn new(required_limits: wgpu::Limits) -> Self {
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(GPU.adapter().request_device(&descriptor)).unwrap();
        Self { device, queue }
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub fn wait(&self) {
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }

    /// Makes an encoder invalid, and submits it.
    pub fn spoil(&self, mut encoder: wgpu::CommandEncoder) {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        encoder.pop_debug_group();
        self.queue.submit([encoder.finish()]);
        assert!(pollster::block_on(scope.pop()).is_some());
    }

    pub fn run<T>(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<T, Error>) -> T {
        let mut encoder = self.encoder();
        let recorded = record(&mut encoder).unwrap();
        self.queue.submit([encoder.finish()]);
        self.wait();
        recorded
    }

    pub fn fish(&self, simulation: &mut Simulation) -> Vec<Fish> {
        self.run(|encoder| simulation.read_fish(encoder)).try_take().unwrap().unwrap()
    }

    #[cfg(not(target_vendor = "apple"))]
    pub fn allocated_bytes(&self) -> u64 {
        self.device.generate_allocator_report().expect("a back end that reports").total_allocated_bytes
    }
}
