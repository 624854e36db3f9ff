//! `shoaling render`.

mod attachment;
mod camera;
mod canvas;
mod encode;
mod subject;

use std::path::PathBuf;

use self::camera::Camera;
use self::canvas::Canvas;
use crate::outcome::Result;
use crate::output::Output;
use crate::parse::parse_size;
use crate::playback::{Playback, SceneArguments, parse_seconds};

const MAX_SIDE: u32 = 4096;
const MAX_ANIMATION_PIXELS: u64 = 1 << 28;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneArguments,
    /// A .png for a picture of the last moment, or a .gif for an animation up to it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Draw by moonlight, with the fish glowing
    #[arg(long)]
    night: bool,
    /// The size in pixels [default: 1280x720, or 640x360 for an animation]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// The index of the school to frame [default: the one with the most fish]
    #[arg(long, value_name = "N")]
    school: Option<u64>,
    /// How many times nearer to come than would show the whole school
    #[arg(long, value_name = "Z", default_value_t = 1.0, value_parser = parse_factor)]
    zoom: f64,
    /// When an animation begins, in seconds
    #[arg(long, value_name = "S", default_value_t = 0.0, value_parser = parse_seconds)]
    from: f64,
    /// An animation's frames a second
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..=50))]
    fps: u16,
    /// How many times faster than life an animation plays
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = parse_factor)]
    speed: f64,
}

fn parse_factor(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|factor| (0.01..=100.0).contains(factor)).ok_or("use a number from 0.01 to 100")
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let animated = match arguments.out.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "png" || extension == "gif" => extension == "gif",
        _ => return Err(format!("--out is {}: name a .png or a .gif file", arguments.out.display()).into()),
    };
    let size = arguments.size.unwrap_or(if animated { [640, 360] } else { [1280, 720] });
    if size.iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
        return Err(format!("--size is {}x{}: use sides from 1 to {MAX_SIDE}", size[0], size[1]).into());
    }
    let times = if animated { frame_times(arguments, size)? } else { vec![arguments.scene.seconds] };
    let scene = arguments.scene.read()?;
    let mut output = Output::create("--out", &arguments.out, scene.files())?;
    let mut playback = Playback::new(scene, |scene, gpu| Ok(scene.start(gpu.device())?))?;
    let steps: Vec<u64> = times.into_iter().map(|time| playback.steps_in(time)).collect();
    playback.progress.set_length(2 * steps[steps.len() - 1] - steps[0]);

    // The camera stands still, so the clip is played once to see where the fish go.
    playback.play_to(steps[0])?;
    let opening = playback.gpu.ask(|encoder| playback.simulation.save(encoder))?;
    let subject = subject::follow(&mut playback, &steps, arguments.school)?;
    // A tank is drawn as glass, so it is no bar to the camera. The load puts it back.
    let tanks = Vec::from_iter(playback.simulation.schools().filter_map(|(_, school)| school.inside));
    let opaque = (0..).zip(playback.simulation.solids()).filter(|(index, _)| !tanks.contains(index));
    playback.simulation.set_solids(&Vec::from_iter(opaque.map(|(_, solid)| solid)))?;
    let camera = Camera::framing(&subject, &playback.simulation, size, arguments.zoom);
    playback.simulation.load(&opening)?;

    let mut canvas = Canvas::new(&playback.gpu, &playback.simulation, &camera, size, arguments.night)?;
    playback.scene.set_models(playback.gpu.queue(), &mut canvas.fish)?;
    let frames = steps.iter().map(|step| {
        playback.play_to(*step)?;
        canvas.draw(&playback.gpu, &mut playback.simulation)
    });
    let frames = frames.collect::<Result<Vec<_>>>()?;
    if animated {
        encode::gif(&mut output, size, &frames, arguments.fps)
    } else {
        encode::png(&mut output, size, &frames[0])
    }?;
    Ok(output.finish()?)
}

fn frame_times(arguments: &Arguments, [width, height]: [u32; 2]) -> Result<Vec<f64>> {
    let (from, to) = (arguments.from, arguments.scene.seconds);
    if from > to {
        return Err(format!("--from is {from}: use a time at or before --seconds, which is {to}").into());
    }
    let interval = arguments.speed / f64::from(arguments.fps);
    let frames = ((to - from) / interval).round() as u64 + 1;
    if frames.saturating_mul(u64::from(width * height).max(1 << 14)) > MAX_ANIMATION_PIXELS {
        return Err(format!(
            "{frames} frames of {width}x{height} are too many: use a later --from, or a lower --fps or --size"
        )
        .into());
    }
    Ok((0..frames).map(|frame| from + frame as f64 * interval).collect())
}
