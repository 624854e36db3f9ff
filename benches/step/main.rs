//! `cargo bench -- [SECTION]... [FISH]` prints Markdown tables.
//!
//! The sections are `baseline`, `workloads`, `walls`, `world`, `sharks`, `routes`, `neighbours`, `host`, `meshes`,
//! `drawing`, `sizes` and `scaling`; the default is the first two, and `all` is every one. FISH is 1,000,000 on a GPU
//! and 100,000 on a software adapter, unless given.

mod baseline;
mod drawing;
#[cfg(all(feature = "render", feature = "mesh"))]
mod frames;
mod meshes;
mod routes;
mod sharks;
mod world;

// These belong to `shoaling bench`, which reads more of a measurement than the tables do.
#[cfg(all(feature = "render", feature = "mesh"))]
#[path = "../../src/bin/shoaling/picture/attachment.rs"]
mod attachment;
#[path = "../../src/bin/shoaling/bench/homes.rs"]
mod homes;
#[expect(dead_code)]
#[path = "../../src/bin/shoaling/bench/measure.rs"]
mod measure;
#[path = "../../src/bin/shoaling/bench/reef.rs"]
mod reef;
#[path = "../../src/bin/shoaling/bench/timestamps.rs"]
mod timestamps;
#[path = "../../src/bin/shoaling/bench/workloads.rs"]
mod workloads;

use std::time::Instant;

use shoaling::{Headless, Result, School, Simulation, Species, limits, wgpu};

use self::baseline::{Baseline, Variant};
use crate::measure::{
    Measurement, WARM_UP_STEPS, adapter_name, batch_clock, batch_steps, is_software, milliseconds_since, neighbours,
    percentile, time_batch, time_step,
};
use crate::workloads::Workload;

const ROUNDS: u32 = 21;
const BATCH_ROUNDS: u32 = 7;

type Section = fn(&Bench) -> Result<()>;

const SECTIONS: [(&str, Section); 12] = [
    ("baseline", |bench| bench.beside_baseline(34.0, &[Variant::Textbook, Variant::Strips, Variant::Clipped])),
    ("workloads", Bench::workloads),
    ("walls", Bench::walls),
    ("world", world::report),
    ("sharks", sharks::report),
    ("routes", |bench| routes::report(&bench.gpu)),
    ("neighbours", |bench| {
        [7.0, 65.0].into_iter().try_for_each(|count| bench.beside_baseline(count, &[Variant::Textbook]))
    }),
    ("host", Bench::host),
    ("meshes", |_| meshes::report()),
    ("drawing", |_| drawing::report()),
    ("sizes", Bench::sizes),
    ("scaling", Bench::scaling),
];

struct Bench {
    gpu: Headless,
    fish: u32,
    steps: u32,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let gpu = Headless::with_adapter_limits()?;
    let (mut fish, steps) = if is_software(&gpu) { (100_000, 7) } else { (1_000_000, 31) };
    let mut sections = Vec::new();
    for word in std::env::args().skip(1).filter(|word| word != "--bench") {
        let named = Vec::from_iter(SECTIONS.into_iter().filter(|(name, _)| word == *name || word == "all"));
        match word.parse() {
            Ok(count @ 1..=baseline::MAX_FISH) => fish = count,
            _ if !named.is_empty() => sections.extend(named),
            _ => {
                return Err(format!(
                    "{word}: give `all`, one of {:?}, or up to 4000000 fish",
                    SECTIONS.map(|(name, _)| name)
                )
                .into());
            }
        }
    }

    println!(
        "Adapter: {}{}",
        adapter_name(&gpu),
        if is_software(&gpu) { " (a software adapter, not a GPU)" } else { "" }
    );
    let bench = Bench { gpu, fish, steps };
    Ok(if sections.is_empty() { &SECTIONS[..2] } else { &sections }
        .iter()
        .try_for_each(|(_, section)| section(&bench))?)
}

fn table(title: &str, columns: &[&str]) {
    println!("\n{title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// The times of several codes, of which the first is ours. Each is timed in turn, and ratios are taken within a round,
/// so that a change in the machine's speed falls on all alike.
struct Rounds(Vec<Vec<f64>>);

impl Rounds {
    fn take(codes: usize, rounds: u32, mut time: impl FnMut(usize) -> Result<f64>) -> Result<Self> {
        let rounds = (0..WARM_UP_STEPS + rounds).map(|_| (0..codes).map(&mut time).collect());
        Ok(Self(rounds.collect::<Result<Vec<_>>>()?.split_off(WARM_UP_STEPS as usize)))
    }

    fn median(&self, code: usize) -> f64 {
        percentile(self.0.iter().map(|round| round[code]).collect(), 0.5)
    }

    /// A code's time and its ratio to ours, as two cells of a table.
    fn cells(&self, code: usize) -> String {
        let ratios = Vec::from_iter(self.0.iter().map(|round| round[code] / round[0]));
        let [low, median, high] = [0.25, 0.5, 0.75].map(|share| percentile(ratios.clone(), share));
        format!("{:.3} | {median:.2} ({low:.2} to {high:.2})", self.median(code))
    }
}

impl Bench {
    fn beside_baseline(&self, count: f64, variants: &[Variant]) -> Result<()> {
        let Self { gpu, fish, .. } = self;
        let mut simulation = Workload::Uniform.build(gpu, *fish, count)?;
        let baselines =
            Vec::from_iter(variants.iter().map(|variant| Baseline::new(gpu.device(), *variant, *fish, count)));
        let mut step = |code: usize, encoder: &mut wgpu::CommandEncoder| match code.checked_sub(1) {
            None => simulation.step(encoder),
            Some(index) => {
                baselines[index].step(encoder);
                Ok(())
            }
        };
        let codes = 1 + baselines.len();
        let alone = Rounds::take(codes, ROUNDS, |code| {
            let start = Instant::now();
            gpu.run(|encoder| step(code, encoder)).map(|()| milliseconds_since(start))
        })?;
        let steps = batch_steps(alone.median(0));
        let batched = Rounds::take(codes, BATCH_ROUNDS, |code| time_batch(gpu, steps, |encoder| step(code, encoder)))?;

        let in_batch = format!("ms in a batch of {steps}, by {}", batch_clock(gpu));
        let ratio = "time ÷ ours (quartiles)";
        table(
            &format!("{fish} fish, sized for {count} neighbours"),
            &["code", "neighbours", "ms alone, by the wall clock", ratio, &in_batch, ratio],
        );
        let (mean, sampled) = neighbours(gpu, &mut simulation)?;
        println!("| `uniform` ({sampled} sampled) | {mean:.1} | {} | {} |", alone.cells(0), batched.cells(0));
        for (code, (variant, baseline)) in (1..).zip(variants.iter().zip(&baselines)) {
            let (name, mean) = (format!("{variant:?}").to_lowercase(), baseline.mean_neighbours(gpu)?);
            println!("| `{name}` | {mean:.1} | {} | {} |", alone.cells(code), batched.cells(code));
        }
        Ok(())
    }

    fn measure(&self, gpu: &Headless, workload: Workload, fish: u32) -> Result<Measurement> {
        Measurement::take(gpu, &mut workload.build(gpu, fish, 34.0)?, self.steps, |simulation| {
            workload.direct(simulation)
        })
    }

    fn workloads(&self) -> Result<()> {
        let passes = format!("ms in {}", Simulation::PASSES.join(", "));
        let in_batch = format!("ms in a batch, by {}", batch_clock(&self.gpu));
        let columns = [
            "workload",
            "schools",
            "neighbours",
            "sampled",
            "ms alone, by the wall clock",
            "p99",
            &in_batch,
            &passes,
            "ms to record",
        ];
        table(&format!("Workloads of {} fish", self.fish), &columns);
        for workload in [
            Workload::Uniform,
            Workload::Ocean,
            Workload::Reef,
            Workload::TurningReef,
            Workload::World,
            Workload::Ball,
            Workload::Ponds,
            Workload::Crowd,
        ] {
            let Measurement {
                schools,
                mean_neighbours,
                sampled_fish,
                ms_per_step,
                ms_p99,
                ms_in_batch,
                ms_to_record,
                pass_ms,
                ..
            } = self.measure(&self.gpu, workload, self.fish)?;
            let name = format!("{workload:?}").replace("Turning", "turning-").to_lowercase();
            println!(
                "| `{name}` | {schools} | {mean_neighbours:.1} | {sampled_fish} | {ms_per_step:.3} | {ms_p99:.3} | \
                 {ms_in_batch:.3} | {pass_ms:.3?} | {ms_to_record:.3} |"
            );
        }
        Ok(())
    }

    fn walls(&self) -> Result<()> {
        let kinds = [("ocean", Workload::Ocean), ("reef", Workload::Reef), ("turning-reef", Workload::TurningReef)];
        let worlds = kinds.iter().map(|(_, workload)| workload.build(&self.gpu, self.fish, 34.0));
        let mut worlds = worlds.collect::<Result<Vec<_>>>()?;
        let rounds = Rounds::take(kinds.len(), 11, |kind| Ok(time_step(&self.gpu, &mut worlds[kind])?.0))?;
        table("Walls against open water, in turns", &["workload", "neighbours", "ms", "time ÷ `ocean` (quartiles)"]);
        for (kind, ((name, _), world)) in kinds.iter().zip(&mut worlds).enumerate() {
            println!("| `{name}` | {:.1} | {} |", neighbours(&self.gpu, world)?.0, rounds.cells(kind));
        }
        Ok(())
    }

    fn host(&self) -> Result<()> {
        table("Schools of one koi", &["schools", "ms to record", "ms a step", "bytes allocated by the steps"]);
        for (count, asleep) in [(1, false), (100_000, false), (100_000, true)] {
            let mut simulation = Simulation::new(self.gpu.device(), 60.0)?;
            for index in 0..count {
                let mut school =
                    School::new(Species::koi(), 1, [index % 400, index / 400].map(|cell| 100.0 * f64::from(cell)), 4.0);
                school.asleep = asleep;
                simulation.spawn(school)?;
            }
            let measured = Measurement::take(&self.gpu, &mut simulation, 31, |_| Ok(()))?;
            let before = simulation.gpu_bytes();
            (0..5).try_for_each(|_| time_step(&self.gpu, &mut simulation).map(drop))?;
            let (state, grown) = (if asleep { " asleep" } else { "" }, simulation.gpu_bytes() - before);
            println!("| {count}{state} | {:.3} | {:.3} | {grown} |", measured.ms_to_record, measured.ms_per_step);
        }
        Ok(())
    }

    /// Eight times the fish against a tenth of that, on default limits. Each round gives both as long a time.
    fn scaling(&self) -> Result<()> {
        let gpu = &Headless::new()?;
        let fish = 10 * (8 * self.fish.min(1_000_000)).div_ceil(10);
        let mut large = Workload::Uniform.build(gpu, fish, 34.0)?;
        let mut small = Workload::Uniform.build(gpu, fish / 10, 34.0)?;
        let mut ratios = Vec::new();
        for _ in 0..WARM_UP_STEPS + self.steps {
            let ten_small: f64 = (0..10).map(|_| Ok(time_step(gpu, &mut small)?.0)).sum::<Result<_>>()?;
            ratios.push(10.0 * time_step(gpu, &mut large)?.0 / ten_small);
        }
        let ratios = &ratios[WARM_UP_STEPS as usize..];
        let [low, median, high] = [0.25, 0.5, 0.75].map(|share| percentile(ratios.to_vec(), share));
        table("Ten times the fish", &["fish", "time ÷ that of a tenth", "its quartiles"]);
        println!("| {fish} | {median:.1} | {low:.1} to {high:.1} |");
        Ok(())
    }

    /// Up to eight times the fish on default limits, and 64 million where the adapter has the room.
    fn sizes(&self) -> Result<()> {
        table("`uniform` by size", &["fish", "neighbours", "ms a step", "bytes a fish", "checksum"]);
        let defaults = Headless::new()?;
        let sizes = [10_000, 30_000, 100_000, 300_000, 800_000, 2_000_000, 8_000_000];
        let sizes = sizes.into_iter().filter(|fish| *fish <= 8 * self.fish).map(|fish| (&defaults, fish));
        let largest = Some((&self.gpu, 64_000_000))
            .filter(|(gpu, fish)| !is_software(gpu) && *fish <= limits::max_fish(&gpu.device().limits()));
        for (gpu, fish) in sizes.chain(largest) {
            let Measurement { mean_neighbours, ms_per_step, gpu_bytes, checksum, .. } =
                self.measure(gpu, Workload::Uniform, fish)?;
            println!(
                "| {fish} | {mean_neighbours:.1} | {ms_per_step:.3} | {:.1} | {checksum:016x} |",
                gpu_bytes as f64 / f64::from(fish)
            );
        }
        Ok(())
    }
}
