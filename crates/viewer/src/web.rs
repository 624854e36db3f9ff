//! The viewer on a page's canvas.

use wasm_bindgen::prelude::*;

use crate::app::Viewer;
use crate::device;
use crate::source::Source;

/// The page's handle to a running viewer.
#[wasm_bindgen]
pub struct WebViewer(eframe::WebRunner);

#[wasm_bindgen]
impl WebViewer {
    /// Starts a built-in scene.
    pub async fn start(canvas: web_sys::HtmlCanvasElement, scene: Option<String>) -> Result<WebViewer, JsValue> {
        let source = match scene {
            Some(name) => Source::built_in(&name).ok_or_else(|| format!("there is no scene called {name:?}"))?,
            None => Source::default(),
        };
        let options = eframe::WebOptions { wgpu_options: device::configuration(), ..Default::default() };
        let runner = eframe::WebRunner::new();
        runner.start(canvas, options, Viewer::creator(source)).await?;
        Ok(Self(runner))
    }

    /// The tuned school, as last read back from the GPU.
    pub fn census(&self) -> Option<Census> {
        let viewer = self.0.app_mut::<Viewer>()?;
        let (step, school) = viewer.world().census()?;
        Some(Census { step: step as f64, count: school.count, centre: school.centre.to_array().into() })
    }
}

/// A school in a few numbers.
#[wasm_bindgen(getter_with_clone)]
pub struct Census {
    /// The number of steps before it was taken.
    pub step: f64,
    /// Its fish.
    pub count: u32,
    /// Their mean position, in metres.
    pub centre: Vec<f64>,
}
