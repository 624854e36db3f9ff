//! `shoaling render`.

mod attachment;
mod canvas;
mod encode;
mod numbered;
mod studio;

use std::path::PathBuf;

use self::numbered::Numbered;
use self::studio::Studio;
use crate::aim::{Aim, AimArguments, NO_FISH};
use crate::outcome::Result;
use crate::output::{Output, make_folder};
use crate::parse::{parse_factor, parse_picture_size};
use crate::playback::{Playback, SceneArguments, parse_seconds};
use crate::shot::{Moment, Shot, parse_fps};

/// A GIF's frames are all kept until their palette is known.
const MAX_GIF_PIXELS: u64 = 1 << 28;
const MAX_GIF_FPS: f64 = 50.0;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneArguments,
    /// A .png for a picture of the last moment. For an animation up to it, a .gif, or frames such as frames/%04d.png
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Draw by moonlight, with the fish glowing
    #[arg(long)]
    night: bool,
    /// The size in pixels [default: 1280x720, or 640x360 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = parse_picture_size)]
    size: Option<[u32; 2]>,
    #[command(flatten)]
    aim: AimArguments,
    /// When an animation begins, in seconds
    #[arg(long, value_name = "F", default_value_t = 0.0, value_parser = parse_seconds, allow_negative_numbers = true)]
    from: f64,
    /// An animation's frames a second [default: 24, or 20 for a GIF]
    #[arg(long, value_name = "N", value_parser = parse_fps, allow_negative_numbers = true)]
    fps: Option<f64>,
    /// How many times faster than life an animation plays
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = parse_factor)]
    speed: f64,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (out, extension) = (arguments.out.display(), arguments.out.extension().unwrap_or_default());
    match Numbered::parse(&arguments.out) {
        Some(names) if extension.eq_ignore_ascii_case("png") => numbered(arguments, &names),
        Some(_) => Err(format!("--out is {out}: numbered frames are .png files").into()),
        None if extension.eq_ignore_ascii_case("png") => still(arguments),
        None if extension.eq_ignore_ascii_case("gif") => gif(arguments),
        None => Err(format!("--out is {out}: name a .png or a .gif file, or frames such as frames/%04d.png").into()),
    }
}

fn still(arguments: &Arguments) -> Result<()> {
    let (scene, size) = (arguments.scene.read()?, arguments.size.unwrap_or([1280, 720]));
    let mut output = Output::create("--out", &arguments.out, scene.files())?;
    film(arguments, scene, &Shot::still(arguments.scene.seconds), size, |studio, playback, moment| {
        encode::png(&mut output, size, png::Compression::High, |rows| studio.draw(playback, moment, rows))
    })?;
    Ok(output.finish()?)
}

/// Each frame is put in place once it is whole, so a shot that is stopped keeps those that it has.
fn numbered(arguments: &Arguments, names: &Numbered) -> Result<()> {
    let shot = Shot::new(arguments.from, arguments.scene.seconds, arguments.speed / arguments.fps.unwrap_or(24.0))?;
    let (scene, size) = (arguments.scene.read()?, arguments.size.unwrap_or([1280, 720]));
    let kept = scene.files().to_vec();
    let create = |frame| Output::create("--out", &names.path(frame), &kept);
    make_folder(&arguments.out)?;
    // What would be refused part of the way through is refused now.
    let doubtful = kept.iter().filter_map(|file| names.frame_named(file)).filter(|frame| *frame < shot.frames);
    doubtful.chain([0]).try_for_each(|frame| create(frame).map(drop))?;
    film(arguments, scene, &shot, size, |studio, playback, moment| {
        let mut output = create(moment.frame.unwrap_or_default())?;
        encode::png(&mut output, size, png::Compression::Balanced, |rows| studio.draw(playback, moment, rows))?;
        Ok(output.finish()?)
    })
}

fn gif(arguments: &Arguments) -> Result<()> {
    let (fps, size @ [width, height]) = (arguments.fps.unwrap_or(20.0), arguments.size.unwrap_or([640, 360]));
    let instead = "or frames such as --out frames/%04d.png";
    if fps > MAX_GIF_FPS {
        return Err(format!("--fps is {fps}: for a GIF use at most {MAX_GIF_FPS}, {instead}").into());
    }
    let shot = Shot::new(arguments.from, arguments.scene.seconds, arguments.speed / fps)?;
    if shot.frames.saturating_mul(u64::from(width * height).max(1 << 14)) > MAX_GIF_PIXELS {
        let fix = format!("use a later --from, a lower --fps or --size, {instead}");
        return Err(format!("{} frames of {width}x{height} are too many for a GIF: {fix}", shot.frames).into());
    }
    let scene = arguments.scene.read()?;
    let (mut output, mut frames) = (Output::create("--out", &arguments.out, scene.files())?, Vec::new());
    film(arguments, scene, &shot, size, |studio, playback, moment| {
        let mut frame = Vec::with_capacity(4 * (width * height) as usize);
        studio.draw(playback, moment, &mut frame).map(|()| frames.push(frame))
    })?;
    encode::gif(&mut output, size, &frames, fps)?;
    Ok(output.finish()?)
}

/// Plays the shot, and has `take` draw each of its frames.
fn film(
    arguments: &Arguments,
    scene: shoaling::Scene,
    shot: &Shot,
    size: [u32; 2],
    mut take: impl FnMut(&mut Studio, &mut Playback, Moment) -> Result<()>,
) -> Result<()> {
    let mut playback = Playback::new(scene, |scene, gpu| Ok(scene.start(gpu.device())?))?;
    let aim = Aim::choose(&arguments.aim, &mut playback, shot, f64::from(size[0]) / f64::from(size[1]))?;
    let mut studio = Studio::new(&playback, aim.ok_or(NO_FISH)?, size, arguments.night)?;
    shot.play(&mut playback, |playback, moment| match moment.frame {
        Some(_) => take(&mut studio, playback, moment),
        None => studio.rehearse(playback, moment),
    })
}
