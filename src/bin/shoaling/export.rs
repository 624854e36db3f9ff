//! `shoaling export`.

use std::io::Write;
use std::path::PathBuf;

use shoaling::{Instances, UsdStage, View};

use crate::aim::{Aim, AimArguments, NO_FISH};
use crate::drafts::Draft;
use crate::outcome::Result;
use crate::output::{Output, make_folder};
use crate::parse::parse_picture_size;
use crate::playback::{Playback, SceneArguments, parse_seconds};
use crate::shot::{Shot, parse_fps};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneArguments,
    /// A .usda file. The textures of models go in a folder beside it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// When the shot begins, in seconds
    #[arg(long, value_name = "F", default_value_t = 0.0, value_parser = parse_seconds, allow_negative_numbers = true)]
    from: f64,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = 24.0, value_parser = parse_fps, allow_negative_numbers = true)]
    fps: f64,
    /// The size of the pictures that you will render, for the camera's shape
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = parse_picture_size)]
    size: [u32; 2],
    #[command(flatten)]
    aim: AimArguments,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { ref out, from, fps, size: [width, height], .. } = *arguments;
    if !out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("usda")) {
        return Err(format!("--out is {}: name a .usda file", out.display()).into());
    }
    let (shot, aspect) = (Shot::new(from, arguments.scene.seconds, fps.recip())?, f64::from(width) / f64::from(height));
    let scene = arguments.scene.read()?;
    let mut output = Output::create("--out", out, scene.files())?;
    // A draft that is never put in place. Beside the stage there is room for it, and the system's own folder may be in
    // memory.
    let scratch_in = |folder: PathBuf| Draft::of(&folder.join("shoaling-frames"));
    let (scratch, _draft) =
        scratch_in(std::path::absolute(out)?.with_file_name("")).or_else(|_| scratch_in(std::env::temp_dir()))?;
    let mut stage = UsdStage::new(&scene, from, fps, scratch)?;

    let mut playback = Playback::new(scene.clone(), |scene, gpu| Ok(scene.start(gpu.device())?))?;
    let aim = Aim::choose(&arguments.aim, &mut playback, &shot, aspect)?;
    if aim.is_none() && arguments.aim.school.is_some() {
        return Err(NO_FISH.into());
    }
    let mut instances = Instances::new(playback.gpu.device())?;
    scene.set_motions(&mut instances)?;
    shot.play(&mut playback, |Playback { gpu, simulation, .. }, moment| {
        let view = View::default().with_fraction(moment.fraction);
        if moment.frame.is_none() {
            return Ok(gpu.run(|encoder| instances.update(encoder, simulation, &view).map(drop))?);
        }
        let poses = gpu.ask(|encoder| instances.read_poses(encoder, simulation, &view))?;
        let added = stage.add_frame(simulation, &poses);
        Ok(added.map_err(|error| format!("the frames of {} cannot be kept: {error}", out.display()))?)
    })?;

    stage.write(&mut output, aspect, |seconds| aim.as_ref()?.camera_at(&scene, seconds))?;
    for texture in stage.textures() {
        let (name, bytes) = texture?;
        let path = out.with_file_name(name);
        make_folder(&path)?;
        let mut file = Output::create("a texture", &path, scene.files())?;
        file.write_all(&bytes)?;
        file.finish()?;
    }
    Ok(output.finish()?)
}
