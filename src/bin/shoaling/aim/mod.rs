//! Which camera a shot is seen by: the scene's own, or one that stands still and frames a school.

mod framing;
mod subject;

use shoaling::{Scene, SceneCamera};

use self::framing::Framing;
pub use self::framing::{CLEAR_DISTANCES, FIELD_OF_VIEW};
use crate::outcome::Result;
use crate::parse::parse_factor;
use crate::playback::Playback;
use crate::shot::Shot;

pub const NO_FISH: &str = "there are no fish to frame at that time: check --seconds and --school against the scene";
/// How many moments of a shot show where its school goes.
const GLANCES: u64 = 16;

#[derive(clap::Args)]
pub struct AimArguments {
    /// The index of a school to frame [default: the scene's [[camera]], or the school with the most fish]
    #[arg(long, value_name = "N")]
    pub school: Option<u64>,
    /// How many times nearer to come than would show the whole school, or to lengthen a [[camera]]'s lens
    #[arg(long, value_name = "Z", default_value_t = 1.0, value_parser = parse_factor)]
    zoom: f64,
}

pub enum Aim {
    Scene { zoom: f64 },
    School(Framing),
}

impl Aim {
    /// It is `None` if there are no fish to frame. The scene is left at the shot's opening, or before.
    pub fn choose(arguments: &AimArguments, playback: &mut Playback, shot: &Shot, aspect: f64) -> Result<Option<Self>> {
        if arguments.school.is_none() && playback.scene.camera_at(0.0).is_some() {
            return Ok(Some(Self::Scene { zoom: arguments.zoom }));
        }
        // The camera stands still, so the shot is played once to see where the fish go.
        let rate = playback.simulation.step_rate();
        let glances = (0..shot.frames as i64).step_by(shot.frames.div_ceil(GLANCES) as usize);
        let steps = Vec::from_iter(glances.map(|frame| shot.moment(frame, rate).step));
        playback.progress.set_length(steps[steps.len() - 1]);
        // A snapshot has no step before its own, so a moment between two is reached from the earlier.
        let opening = shot.opening(rate);
        playback.play_to(opening.step.saturating_sub((opening.fraction < 1.0).into()))?;
        let opening = playback.gpu.ask(|encoder| playback.simulation.save(encoder))?;
        let subject = subject::follow(playback, &steps, arguments.school)?;

        // A tank is drawn as glass, so it is no bar to the camera. The load puts it back.
        let tanks = Vec::from_iter(playback.simulation.schools().filter_map(|(_, school)| school.inside));
        let opaque = (0..).zip(playback.simulation.solids()).filter(|(index, _)| !tanks.contains(index));
        playback.simulation.set_solids(&Vec::from_iter(opaque.map(|(_, solid)| solid)))?;
        let framing = subject.map(|subject| Framing::of(&subject, &playback.simulation, aspect, arguments.zoom));
        playback.simulation.load(&opening)?;
        playback.scene.apply(&mut playback.simulation)?;
        Ok(framing.map(Self::School))
    }

    pub fn camera_at(&self, scene: &Scene, seconds: f64) -> Option<SceneCamera> {
        match self {
            Self::School(framing) => Some(framing.camera),
            Self::Scene { zoom } => scene.camera_at(seconds).map(|mut camera| {
                camera.fov = 2.0 * ((camera.fov / 2.0).tan() / zoom).atan();
                camera
            }),
        }
    }
}
