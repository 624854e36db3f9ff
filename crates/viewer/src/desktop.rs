//! The viewer in a window.

use std::error::Error;
use std::process::ExitCode;

use eframe::egui;

use crate::app::Viewer;
use crate::device;
use crate::source::Source;

pub fn run() -> ExitCode {
    if let Err(error) = open_window() {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn open_window() -> Result<(), Box<dyn Error>> {
    let usage = format!("usage: shoaling-viewer [{} | FILE]", Source::BUILT_IN.map(|(name, _)| name).join(" | "));
    let source = match Vec::from_iter(std::env::args_os().skip(1)).as_slice() {
        [] => Source::default(),
        [flag] if flag == "--help" || flag == "-h" => {
            println!("{usage}");
            return Ok(());
        }
        [name] if let Some(source) = name.to_str().and_then(Source::built_in) => source,
        [path] => {
            let text =
                std::fs::read_to_string(path).map_err(|error| format!("{}: {error}\n{usage}", path.display()))?;
            Source { path: path.into(), text }
        }
        _ => return Err(usage.into()),
    };
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default().with_inner_size([1200.0, 720.0]),
        wgpu_options: device::configuration(),
        ..Default::default()
    };
    Ok(eframe::run_native("Shoaling", options, Viewer::creator(source))?)
}
