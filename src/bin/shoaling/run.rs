//! `shoaling run`.

use std::io::Write;
use std::path::{Path, PathBuf};

use shoaling::Snapshot;

use crate::Result;
use crate::output::{Output, is_same_file};
use crate::playback::{Playback, SceneArguments, parse_seconds};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneArguments,
    /// Write the fish at the start and every E seconds, instead of at the end
    #[arg(long, value_name = "E", value_parser = parse_interval, allow_negative_numbers = true)]
    every: Option<f64>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Save a snapshot at the end
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a snapshot of this scene
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
}

fn parse_interval(text: &str) -> Result<f64, &'static str> {
    parse_seconds(text).ok().filter(|seconds| *seconds > 0.0).ok_or("use a number of seconds above 0")
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (scene, out, save) =
        (Some(arguments.scene.scene.as_path()), arguments.out.as_deref(), arguments.save.as_deref());
    for (flag, written, other) in [
        ("--out", out, scene),
        ("--out", out, save),
        ("--out", out, arguments.resume.as_deref()),
        ("--save", save, scene),
    ] {
        if let Some((written, other)) = written.zip(other).filter(|(written, other)| is_same_file(written, other)) {
            return Err(format!(
                "{flag} is {}, which would overwrite {}: name another file",
                written.display(),
                other.display()
            )
            .into());
        }
    }
    let scene = arguments.scene.read()?;
    let mut csv = arguments.out.as_deref().map_or_else(|| Ok(Output::stdout()), Output::create)?;
    let mut save = arguments.save.as_deref().map(Output::create).transpose()?;
    let mut playback = Playback::new(scene, |scene, gpu| match &arguments.resume {
        Some(path) => {
            let resumed = read_snapshot(path).and_then(|snapshot| Ok(scene.resume(gpu.device(), &snapshot)?));
            resumed.map_err(|error| format!("{}: {error}", path.display()).into())
        }
        None => Ok(scene.start(gpu.device())?),
    })?;

    let (start, steps) = (playback.simulation.steps(), playback.steps_in(arguments.scene.seconds));
    playback.progress.set_length(steps);
    writeln!(csv, "time,school,id,x,y,z,vx,vy,vz")?;
    for moment in moments(steps, arguments.every.map(|every| every * playback.simulation.step_rate())) {
        playback.play_to(start + moment)?;
        write_rows(&mut playback, &mut csv)?;
    }

    if let Some(save) = &mut save {
        playback.play_to(start + steps)?;
        save.write_all(&playback.gpu.ask(|encoder| playback.simulation.save(encoder))?.to_bytes())?;
        save.flush()?;
    }
    csv.finish()?;
    Ok(save.map_or(Ok(()), Output::finish)?)
}

fn read_snapshot(path: &Path) -> Result<Snapshot> {
    if !path.metadata()?.is_file() {
        return Err("it is not a regular file".into());
    }
    Ok(Snapshot::from_bytes(&std::fs::read(path)?)?)
}

/// The steps to write at, counted from the start. An interval under a step gives each step once.
fn moments(steps: u64, interval: Option<f64>) -> impl Iterator<Item = u64> {
    let moment =
        move |index: u64| interval.map_or(steps + index, |interval| (index as f64 * interval.max(1.0)).round() as u64);
    (0..).map(moment).take_while(move |moment| *moment <= steps)
}

fn write_rows(playback: &mut Playback, csv: &mut Output) -> Result<()> {
    let time = (playback.simulation.steps() as f64 / playback.simulation.step_rate() * 1e6).round() / 1e6;
    let fish = playback.fish()?;
    playback.progress.suspend(|| {
        for (school, fish) in fish {
            let ([x, y, z], [vx, vy, vz]) = (fish.position.to_array(), fish.velocity.to_array());
            writeln!(csv, "{time},{school},{},{x:.5},{y:.5},{z:.5},{vx:.5},{vy:.5},{vz:.5}", fish.id)?;
        }
        Ok(csv.flush()?)
    })
}
