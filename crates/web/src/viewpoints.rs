//! Where the sea is seen from, so that far schools take fewer steps.

use shoaling::glam::DVec3;
use shoaling::{Error, Simulation, Viewpoint};
use wasm_bindgen::prelude::*;

use crate::refusal::{Refusal, Result, array};

/// Those that the page has set, and the camera's if the world says how far that sees.
#[derive(Clone, Default)]
pub struct Viewpoints {
    own: Vec<Viewpoint>,
    camera: Option<Viewpoint>,
    /// Until the first picture, the camera is nowhere.
    is_camera_placed: bool,
}

impl Viewpoints {
    /// The simulation checks the distances, and is left with no viewpoint.
    pub fn with_camera(simulation: &mut Simulation, full_rate_within: f32, sleep_beyond: Option<f32>) -> Result<Self> {
        let camera = viewpoint([0.0; 3], full_rate_within, sleep_beyond);
        simulation.set_viewpoints(&[camera]).map_err(|error| match error {
            Error::Invalid { .. } => Refusal(error.to_string().replace("viewpoints[0].", "")),
            other => other.into(),
        })?;
        simulation.set_viewpoints(&[])?;
        Ok(Self { camera: Some(camera), ..Self::default() })
    }

    pub fn set_own(&mut self, simulation: &mut Simulation, own: Vec<Viewpoint>) -> Result {
        self.replace(simulation, Self { own, ..self.clone() })
    }

    pub fn move_camera(&mut self, simulation: &mut Simulation, eye: DVec3) -> Result {
        let Some(mut camera) = self.camera else { return Ok(()) };
        camera.position = eye;
        self.replace(simulation, Self { camera: Some(camera), is_camera_placed: true, ..self.clone() })
    }

    fn replace(&mut self, simulation: &mut Simulation, new: Self) -> Result {
        let camera = new.camera.filter(|_| new.is_camera_placed);
        simulation.set_viewpoints(&Vec::from_iter(new.own.iter().copied().chain(camera)))?;
        *self = new;
        Ok(())
    }
}

fn viewpoint(position: [f64; 3], full_rate_within: f32, sleep_beyond: Option<f32>) -> Viewpoint {
    sleep_beyond.into_iter().fold(Viewpoint::new(position, full_rate_within), Viewpoint::with_sleep_beyond)
}

/// A list that is built item by item, as `Solids` is.
#[wasm_bindgen]
#[derive(Default)]
pub struct ViewpointList(pub(crate) Vec<Viewpoint>);

#[wasm_bindgen]
impl ViewpointList {
    #[wasm_bindgen(constructor)]
    pub fn new() -> ViewpointList {
        Self::default()
    }

    pub fn push(&mut self, position: &[f64], full_rate_within: f32, sleep_beyond: Option<f32>) -> Result {
        self.0.push(viewpoint(array("position", position)?, full_rate_within, sleep_beyond));
        Ok(())
    }
}
