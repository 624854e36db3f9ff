//! Watch and tune schools of fish, on the desktop or in a browser.
//!
//! `shoaling-viewer [ocean | pond | cruiser | FILE]` opens a scene. In a browser, `?scene=pond` does.

mod app;
mod camera;
mod canvas;
mod controls;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
mod device;
mod export;
mod readout;
mod source;
mod timer;
mod tuning;
#[cfg(target_arch = "wasm32")]
mod web;
mod world;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    desktop::run()
}

/// The page starts the viewer, through [`web::WebViewer`].
#[cfg(target_arch = "wasm32")]
fn main() {}
