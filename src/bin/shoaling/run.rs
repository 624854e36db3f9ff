//! `shoaling run`.

use std::io::Write;
use std::path::PathBuf;

use shoaling::Snapshot;

use crate::events::{EventLog, seconds_at};
use crate::outcome::Result;
use crate::output::{Output, is_closed_pipe};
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
    /// Also write what happens to the fish to this file
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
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
    let (scene, Arguments { out, events, save, resume, .. }) = (arguments.scene.read()?, arguments);
    let not_for_csv = scene.files().iter().chain(save).chain(resume);
    let log =
        events.as_ref().map(|path| Output::create("--events", path, not_for_csv.clone().chain(out))).transpose()?;
    let mut csv = out.as_ref().map_or_else(|| Ok(Output::stdout()), |out| Output::create("--out", out, not_for_csv))?;
    let mut save = save.as_ref().map(|save| Output::create("--save", save, scene.files())).transpose()?;
    let mut playback = Playback::new(scene, |scene, gpu| match &arguments.resume {
        Some(path) => {
            let snapshot = Snapshot::read(path)?;
            scene.resume(gpu.device(), &snapshot).map_err(|error| format!("{}: {error}", path.display()).into())
        }
        None => Ok(scene.start(gpu.device())?),
    })?;

    // Those that a snapshot holds happened before this run.
    playback.gpu.ask(|encoder| playback.simulation.take_events(encoder))?;
    playback.events = log.map(|csv| EventLog::new(csv, &playback.simulation)).transpose()?;

    let (start, steps) = (playback.simulation.steps(), playback.steps_in(arguments.scene.seconds));
    playback.progress.set_length(steps);
    let mut moments = moments(steps, arguments.every.map(|every| every * playback.simulation.step_rate()));
    let written = writeln!(csv, "time,school,id,x,y,z,vx,vy,vz").map_err(Into::into).and_then(|()| {
        moments
            .try_for_each(|moment| playback.play_to(start + moment).and_then(|()| write_rows(&mut playback, &mut csv)))
    });
    // A reader that has had enough of the rows does not call off the save or the events.
    let is_whole = written.is_ok();
    written.or_else(|error| if is_closed_pipe(&*error) { Ok(()) } else { Err(error) })?;

    let unsaved = |error: std::io::Error| error.to_string();
    if save.is_some() || playback.events.is_some() {
        playback.play_to(start + steps)?;
    }
    if let Some(save) = &mut save {
        // So a save is the same with `--events` and without.
        playback.gpu.ask(|encoder| playback.simulation.take_events(encoder))?;
        let snapshot = playback.gpu.ask(|encoder| playback.simulation.save(encoder))?;
        save.write_all(&snapshot.to_bytes()).and_then(|()| save.flush()).map_err(unsaved)?;
    }
    playback.events.map_or(Ok(()), EventLog::finish)?;
    if is_whole {
        csv.finish()?;
    }
    Ok(save.map_or(Ok(()), Output::finish).map_err(unsaved)?)
}

/// The steps to write at, counted from the start. An interval under a step gives each step once.
fn moments(steps: u64, interval: Option<f64>) -> impl Iterator<Item = u64> {
    let moment =
        move |index: u64| interval.map_or(steps + index, |interval| (index as f64 * interval.max(1.0)).round() as u64);
    (0..).map(moment).take_while(move |moment| *moment <= steps)
}

fn write_rows(playback: &mut Playback, csv: &mut Output) -> Result<()> {
    let time = seconds_at(playback.simulation.steps(), playback.simulation.step_rate());
    let fish = playback.fish()?;
    playback.progress.suspend(|| {
        for (school, fish) in fish {
            let ([x, y, z], [vx, vy, vz]) = (fish.position.to_array(), fish.velocity.to_array());
            writeln!(csv, "{time},{school},{},{x:.5},{y:.5},{z:.5},{vx:.5},{vy:.5},{vz:.5}", fish.id)?;
        }
        Ok(csv.flush()?)
    })
}
