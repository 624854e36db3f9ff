//! `cargo bench -- [SECTION]... [FISH]` prints Markdown tables.
//!
//! The sections are `baseline`, `workloads`, `neighbours`, `host`, `meshes`, `drawing`, `sizes` and `scaling`; the
//! default is the first two, and `all` is every one. FISH is 1,000,000 on a GPU and 100,000 on a software adapter,
//! unless given.

mod baseline;
mod drawing;
mod meshes;

use shoaling::{Headless, Result, School, Simulation, Species, limits};

use self::baseline::{Baseline, Variant};
use shoaling::bench::measure::{
    Measurement, WARM_UP_STEPS, adapter_name, is_software, neighbours, percentile, time_step,
};
use shoaling::bench::workloads::Workload;

const ROUNDS: u32 = 21;

type Section = fn(&Bench) -> Result<()>;

const SECTIONS: [(&str, Section); 8] = [
    ("baseline", |bench| bench.beside_baseline(34.0, &[Variant::Textbook, Variant::Strips, Variant::Clipped])),
    ("workloads", Bench::workloads),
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

impl Bench {
    /// Each takes one step in turn, and ratios are taken within a round, so that a change in the machine's speed falls
    /// on all alike.
    fn beside_baseline(&self, count: f64, variants: &[Variant]) -> Result<()> {
        let Self { gpu, fish, .. } = self;
        let mut simulation = Workload::Uniform.build(gpu, *fish, count)?;
        let baselines =
            Vec::from_iter(variants.iter().map(|variant| Baseline::new(gpu.device(), *variant, *fish, count)));
        let mut rounds = Vec::new();
        for _ in 0..WARM_UP_STEPS + ROUNDS {
            let ours = time_step(gpu, &mut simulation).map(|(time, _)| time);
            let theirs = baselines.iter().map(|baseline| baseline.time_step(gpu));
            rounds.push(std::iter::once(ours).chain(theirs).collect::<Result<Vec<f64>>>()?);
        }
        let rounds = &rounds[WARM_UP_STEPS as usize..];
        let median = |column: usize| percentile(rounds.iter().map(|round| round[column]).collect(), 0.5);
        let ratio =
            |column: usize, share| percentile(rounds.iter().map(|round| round[column] / round[0]).collect(), share);

        table(
            &format!("{fish} fish, sized for {count} neighbours"),
            &["code", "neighbours", "ms a step", "time ÷ ours", "its quartiles"],
        );
        let (mean, sampled) = neighbours(gpu, &mut simulation)?;
        println!("| `uniform` ({sampled} sampled) | {mean:.1} | {:.3} | 1 | |", median(0));
        for (column, (variant, baseline)) in (1..).zip(variants.iter().zip(&baselines)) {
            let name = format!("{variant:?}").to_lowercase();
            println!(
                "| `{name}` | {:.1} | {:.3} | {:.2} | {:.2} to {:.2} |",
                baseline.mean_neighbours(gpu)?,
                median(column),
                ratio(column, 0.5),
                ratio(column, 0.25),
                ratio(column, 0.75)
            );
        }
        if let Some(fastest) = (1..=variants.len()).map(|column| ratio(column, 0.5)).min_by(f64::total_cmp) {
            println!("\nThe fastest of these takes {fastest:.2} times our time.");
        }
        Ok(())
    }

    fn measure(&self, gpu: &Headless, workload: Workload, fish: u32) -> Result<Measurement> {
        Measurement::take(gpu, &mut workload.build(gpu, fish, 34.0)?, self.steps, || ())
    }

    fn workloads(&self) -> Result<()> {
        let passes = format!("ms in {}", Simulation::PASSES.join(", "));
        let columns = [
            "workload",
            "schools",
            "neighbours",
            "sampled",
            "ms a step",
            "p99",
            "ns a neighbour",
            &passes,
            "ms to record",
        ];
        table(&format!("Workloads of {} fish", self.fish), &columns);
        for workload in
            [Workload::Uniform, Workload::Ocean, Workload::Reef, Workload::Ball, Workload::Ponds, Workload::Crowd]
        {
            let Measurement {
                schools, mean_neighbours, sampled_fish, ms_per_step, ms_p99, ms_to_record, pass_ms, ..
            } = self.measure(&self.gpu, workload, self.fish)?;
            let (name, each) =
                (format!("{workload:?}").to_lowercase(), 1e6 * ms_per_step / mean_neighbours / f64::from(self.fish));
            println!(
                "| `{name}` | {schools} | {mean_neighbours:.1} | {sampled_fish} | {ms_per_step:.3} | {ms_p99:.3} | \
                 {each:.3} | {pass_ms:.3?} | {ms_to_record:.3} |"
            );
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
            let measured = Measurement::take(&self.gpu, &mut simulation, 31, || ())?;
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
