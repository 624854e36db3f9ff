//! The `shoaling` command. Results go to standard output, and progress and warnings to standard error.

mod aim;
mod bench;
mod drafts;
mod events;
mod export;
mod mesh;
mod outcome;
mod output;
mod parse;
mod picture;
mod playback;
mod run;
mod shot;
mod terrain;

use std::process::ExitCode;

use clap::Parser;

/// Schools of fish, simulated on the GPU.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Time whole steps of a standard workload
    Bench(bench::Arguments),
    /// Simulate a scene, and write its fish as CSV
    Run(run::Arguments),
    /// Describe a terrain file, as JSON
    Terrain(terrain::Arguments),
    /// Describe a mesh file, as JSON
    Mesh(mesh::Arguments),
    /// Draw a scene, as a PNG picture, numbered frames or a GIF animation
    Render(picture::Arguments),
    /// Write a scene and its fish as USD, for Blender and the like
    Export(export::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Bench(arguments) => bench::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Terrain(arguments) => terrain::run(&arguments),
        Command::Mesh(arguments) => mesh::run(&arguments),
        Command::Render(arguments) => picture::run(&arguments),
        Command::Export(arguments) => export::run(&arguments),
    };
    match outcome {
        Err(error) if !output::is_closed_pipe(&*error) => {
            output::tell(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
