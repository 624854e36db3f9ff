//! `shoaling terrain`.

use std::io::Write;
use std::path::PathBuf;

use shoaling::{TerrainFile, TerrainOptions};

use crate::outcome::Result;
use crate::output::{shortest, tell, warn};
use crate::parse::{parse_pair, parse_size};

#[derive(clap::Args)]
pub struct Arguments {
    /// An .asc, .tif, .png, .raw, .r8, .r16 or .r32 file
    file: PathBuf,
    /// The size of RAW that is not square, or has 8 bits
    #[arg(long, value_name = "COLSxROWS", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// For levels: the heights of 0 and of the largest value, or of 1 for floats, in metres
    #[arg(long, value_name = "LOW,HIGH", value_parser = parse_range, allow_hyphen_values = true)]
    height_range: Option<[f32; 2]>,
    /// The metres in a unit of its heights, in place of the file's: 0.3048 for feet, and below zero for depths
    #[arg(long, value_name = "METRES", allow_hyphen_values = true)]
    height_unit: Option<f64>,
    /// RAW has its most significant byte first
    #[arg(long)]
    big_endian: bool,
    /// A stored value that means no data
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    nodata: Option<f32>,
}

fn parse_range(text: &str) -> Result<[f32; 2], &'static str> {
    parse_pair(text, ',').ok_or("use two numbers with a comma between them, such as -20,20")
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut options = TerrainOptions::default();
    options.size = arguments.size;
    options.height_range = arguments.height_range;
    options.height_unit = arguments.height_unit;
    options.big_endian = arguments.big_endian;
    options.nodata = arguments.nodata;
    let file = TerrainFile::read(&arguments.file, &options)?;
    warn(file.warnings());
    if let Some(degrees) = file.cell_size_in_degrees() {
        let name = arguments.file.display();
        tell(format_args!(
            "warning: {name}: its cell size of {degrees} seems to be in degrees: \
             a scene must give `cell_size`, in metres"
        ));
    }

    let known = || file.heights().iter().copied().filter(|height| !height.is_nan());
    let summary = serde_json::json!({
        "columns": file.size()[0],
        "rows": file.size()[1],
        "min": known().reduce(f32::min).and_then(shortest),
        "max": known().reduce(f32::max).and_then(shortest),
        "mean": known().map(f64::from).sum::<f64>() / known().count() as f64,
        "nodata_cells": file.heights().len() - known().count(),
    });
    Ok(writeln!(std::io::stdout(), "{summary}")?)
}
