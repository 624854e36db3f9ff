//! `shoaling bench`. `cargo bench` takes in the workloads and their timing from the files beside this one.

mod homes;
mod measure;
mod reef;
mod timestamps;
mod workloads;

use std::io::Write;

use clap::ValueEnum;
use shoaling::{Headless, Pipelines, Simulation};

use self::measure::{Measurement, adapter_name, batch_clock, is_software};
use self::workloads::Workload;
use crate::outcome::Result;
use crate::output::{progress_bar, tell};

#[derive(clap::Args)]
pub struct Arguments {
    /// How the fish are laid out
    #[arg(long, value_name = "W", default_value = "uniform")]
    workload: Workload,
    /// How many fish [default: 1000000, or 100000 on a software adapter]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    fish: Option<u32>,
    /// The neighbours of each fish in `uniform`
    #[arg(long, value_name = "K", default_value_t = 34.0, value_parser = parse_neighbours)]
    neighbours: f64,
    /// How many steps to time, after the warm-up
    #[arg(long, value_name = "S", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    steps: u32,
    /// Print one JSON object instead of a table
    #[arg(long)]
    json: bool,
    /// Use WebGPU's default limits instead of the adapter's, and no timestamps
    #[arg(long)]
    default_limits: bool,
}

fn parse_neighbours(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|count| (0.1..=10_000.0).contains(count)).ok_or("use a number from 0.1 to 10000")
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let gpu = if arguments.default_limits { Headless::new() } else { Headless::with_adapter_limits() }?;
    let fish = arguments.fish.unwrap_or(if is_software(&gpu) { 100_000 } else { 1_000_000 });
    if is_software(&gpu) {
        tell(format_args!(
            "warning: {} is a software adapter: these are a CPU's times, not a GPU's",
            gpu.adapter().get_info().name
        ));
    }

    let mut simulation = arguments.workload.build(&gpu, fish, arguments.neighbours)?;
    let progress = progress_bar(arguments.steps.into());
    let measured = Measurement::take(&gpu, &mut simulation, arguments.steps, |simulation| {
        progress.inc(1);
        arguments.workload.direct(simulation)
    })?;
    drop(progress);

    let workload = arguments.workload.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
    let mut shares = Vec::new();
    if matches!(arguments.workload, Workload::Reef | Workload::TurningReef) {
        shares.extend(["near_wall", "frightened"].into_iter().zip(reef::shares(
            &Pipelines::new(gpu.device())?,
            &simulation,
            &measured.fish,
        )?));
    }
    let report = if arguments.json { json } else { table };
    Ok(writeln!(std::io::stdout(), "{}", report(&gpu, &workload, arguments.steps, &measured, &shares))?)
}

fn json(gpu: &Headless, workload: &str, steps: u32, measured: &Measurement, shares: &[(&str, f64)]) -> String {
    let passes = Simulation::PASSES.iter().zip(&measured.pass_ms).map(|(pass, ms)| (pass.to_string(), (*ms).into()));
    let mut object = serde_json::json!({
        "adapter": adapter_name(gpu),
        "software_adapter": is_software(gpu),
        "workload": workload,
        "fish": measured.fish.len(),
        "schools": measured.schools,
        "steps": steps,
        "ms_per_step": measured.ms_per_step,
        "ms_mean": measured.ms_mean,
        "ms_p99": measured.ms_p99,
        "ms_in_batch": measured.ms_in_batch,
        "batch_steps": measured.batch_steps,
        "batch_clock": batch_clock(gpu),
        "ms_to_record": measured.ms_to_record,
        "ms_per_pass": serde_json::Map::from_iter(passes),
        "mean_neighbours": measured.mean_neighbours,
        "sampled_fish": measured.sampled_fish,
        "gpu_bytes": measured.gpu_bytes,
        "checksum": format!("{:016x}", measured.checksum),
    });
    shares.iter().for_each(|&(name, share)| object[name] = share.into());
    object.to_string()
}

fn table(gpu: &Headless, workload: &str, steps: u32, measured: &Measurement, shares: &[(&str, f64)]) -> String {
    let Measurement { schools, ms_per_step, ms_p99, ms_to_record, ms_in_batch, batch_steps, gpu_bytes, .. } = *measured;
    let fish = measured.fish.len() as u32;
    let kind = if is_software(gpu) { ": a software adapter, not a GPU" } else { "" };
    let spread = format!("median of {steps}; mean {:.3}, p99 {ms_p99:.3}", measured.ms_mean);
    let mut rows = vec![
        ("adapter".into(), format!("{}{kind}", adapter_name(gpu))),
        ("workload".into(), format!("{workload}, {fish} fish in {schools} school(s)")),
        (
            "neighbours".into(),
            format!("{:.1} a fish; {} fish sampled", measured.mean_neighbours, measured.sampled_fish),
        ),
        ("step".into(), format!("{ms_per_step:.3} ms alone in a submit, by the wall clock ({spread})")),
        ("in a batch".into(), format!("{ms_in_batch:.3} ms each, {batch_steps} to a submit, by {}", batch_clock(gpu))),
    ];
    rows.extend(
        Simulation::PASSES.iter().zip(&measured.pass_ms).map(|(pass, ms)| (format!("  {pass}"), format!("{ms:.3} ms"))),
    );
    rows.extend(shares.iter().map(|(name, share)| (name.to_string(), format!("{share:.2} of the fish"))));
    rows.extend([
        ("recording".into(), format!("{ms_to_record:.3} ms on the host")),
        ("speed".into(), format!("{:.2} million fish-steps a second", f64::from(fish) / ms_per_step / 1e3)),
        (
            "GPU memory".into(),
            format!("{:.1} MB, {:.1} bytes a fish", gpu_bytes as f64 / 1e6, gpu_bytes as f64 / f64::from(fish)),
        ),
        ("checksum".into(), format!("{:016x}", measured.checksum)),
    ]);
    Vec::from_iter(rows.into_iter().map(|(name, value): (String, String)| format!("{name:12}{value}"))).join("\n")
}
