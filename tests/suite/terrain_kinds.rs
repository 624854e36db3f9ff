//! One ground as other tools save it, and what is said when a file cannot be honoured.

use shoaling::{Scene, TerrainFile, TerrainOptions};
use tiff::encoder::Compression;
use tiff::tags::Tag;

use crate::harness::*;
use crate::terrain_files::{GRID, HEIGHTS, geotiff, heights, read};

macro_rules! kinds {
    ($($name:literal),*) => { [$(($name, &include_bytes!(concat!("data/kinds/", $name))[..])),*] };
}

/// 12 columns by 8 rows: a slope with a pool in it, and a last cell of `hole`.
#[track_caller]
pub fn assert_is_the_ground(name: &str, file: &TerrainFile, hole: f32, tolerance: f32) {
    for (index, height) in (0u8..).zip(file.heights()) {
        let (row, column) = (index / 12, index % 12);
        let is_pool = (1..=3).contains(&row) && (1..=5).contains(&column);
        let wanted = if index == 95 {
            hole
        } else if is_pool {
            -10.0
        } else {
            5.0 + 0.25 * f32::from(column)
        };
        assert!(
            (height - wanted).abs() <= tolerance || (height.is_nan() && wanted.is_nan()),
            "{name}[{index}] is {height}"
        );
    }
    assert_eq!((file.size(), file.warnings()), ([12, 8], &[][..]), "{name}");
}

#[test]
fn every_survey_of_one_ground_gives_that_ground() {
    let surveys = kinds!(
        "clean.tif",
        "feet_in_vertical_crs.tif",
        "feet_in_band_unit.tif",
        "depth_crs.tif",
        "south_up.tif",
        "mercator_at_60n.tif",
        "mask_band.tif",
        "alpha_band.tif"
    );
    for (name, bytes) in surveys {
        let file = read(name, bytes, |_| ()).unwrap();
        assert_is_the_ground(name, &file, f32::NAN, 1e-4);
        assert!((file.clone().into_heightfield(None).unwrap().cell_size() - 10.0).abs() < 0.01, "{name}");
        assert_eq!(file.into_heightfield(Some(3.0)).unwrap().cell_size(), 3.0);

        let with_a_range = read(name, bytes, |options| options.height_range = Some([-20.0, 20.0]));
        assert_mentions(with_a_range.as_ref().unwrap().warnings().concat(), &[name, "`height_range` is ignored"]);
        assert_eq!(heights(with_a_range), heights(read(name, bytes, |_| ())));
    }
    let (name, south_up) = surveys[4];
    assert_is_the_ground(name, &read(name, south_up, |options| options.flip_rows = true).unwrap(), f32::NAN, 0.0);
}

#[test]
fn every_picture_of_it_gives_it_too_and_none_is_guessed_at_without_its_range() {
    let pictures = kinds!(
        "levels_unit_float.tif",
        "levels_unit_float.r32",
        "levels_16_bit.tif",
        "levels_grey_as_rgb.tif",
        "levels_almost_grey.png"
    );
    for ((name, bytes), tolerance) in pictures.into_iter().zip([1e-4, 1e-4, 1e-3, 0.08, 0.08]) {
        let size = name.ends_with("r32").then_some([12, 8]);
        let file = read(name, bytes, |options| (options.size, options.height_range) = (size, Some([-20.0, 20.0])));
        assert_is_the_ground(name, &file.unwrap(), 0.0, tolerance);
        let said = read(name, bytes, |options| options.size = size)
            .map_or_else(|error| error.to_string(), |file| file.warnings().concat());
        assert_mentions(said, &[name, "height_range"]);
    }
}

/// Changes the value of a tag that is one little-endian number.
fn retag(bytes: &mut [u8], tag: Tag, value: u16) {
    let at = bytes
        .windows(8)
        .position(|entry| entry[..2] == tag.to_u16().to_le_bytes() && entry[3..] == [0, 1, 0, 0, 0])
        .unwrap();
    bytes[at + 8..at + 10].copy_from_slice(&value.to_le_bytes());
}

#[test]
fn a_missing_strip_is_no_data_and_an_unknown_compression_is_named() {
    let mut bytes = geotiff(Compression::Uncompressed, &[]);
    let lengths = bytes.windows(8).position(|words| words == [6, 0, 0, 0, 6, 0, 0, 0]).unwrap();
    bytes[lengths] = 0;
    assert_eq!(heights(read("a.tif", &bytes, |_| ())), [[None; 3].as_slice(), &HEIGHTS[3..]].concat());
    retag(&mut bytes, Tag::Compression, 34887);
    assert_mentions(read("a.tif", &bytes, |_| ()).unwrap_err(), &["LERC"]);
}

#[test]
fn a_key_that_a_file_has_no_use_for_gets_a_warning() {
    let idle = read("a.asc", GRID, |options| (options.size, options.big_endian) = (Some([3, 2]), true));
    assert_mentions(idle.unwrap().warnings().concat(), &["`size`", "`big_endian`"]);
    let scene = Scene::from_text("a.toml", &crate::scenes::SCENE.replace("floor = -9", "floor = -9\ncell_size = 2"));
    assert_mentions(scene.unwrap().warnings().concat(), &["a.toml:5", "`cell_size`"]);
}

#[test]
fn eight_bit_raw_is_read_with_its_size_and_named_without() {
    let options =
        |size| move |options: &mut TerrainOptions| (options.size, options.height_range) = (size, Some([0.0, 5.0]));
    for (name, size) in [("a.raw", Some([2, 2])), ("a.r8", None)] {
        assert_eq!(heights(read(name, [0, 51, 204, 255], options(size))), [0.0, 1.0, 4.0, 5.0].map(Some));
    }
    assert_mentions(read("a.raw", [7; 81], options(None)).unwrap_err(), &["8-bit", "9x9"]);
}
