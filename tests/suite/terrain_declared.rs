//! What a terrain file declares, within it or beside it, is applied, or the file is refused with the key that settles
//! it. GDAL wrote those in `data/declared`, each of the ground of `data/kinds`.

use std::io::Cursor;
use std::path::Path;

use shoaling::{Error, Result, TerrainFile, TerrainOptions};
use tiff::encoder::{Compression, TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::harness::*;
use crate::terrain_files::{GRID, HEIGHTS, geotiff, heights, mangle, read};
use crate::terrain_kinds::assert_is_the_ground;

const FOLDER: &str = "tests/suite/data/declared";

fn open(name: &str, height_unit: Option<f64>) -> Result<TerrainFile> {
    let mut options = TerrainOptions::default();
    options.height_unit = height_unit;
    TerrainFile::read(Path::new(FOLDER).join(name), &options)
}

/// `GRID`, with a file beside it.
fn beside(name: &str, text: impl AsRef<[u8]>) -> Result<TerrainFile> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("bay.asc"), GRID).unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    TerrainFile::read(folder.path().join("bay.asc"), &TerrainOptions::default())
}

fn first_height_and_cell(file: Result<TerrainFile>) -> [f64; 2] {
    let file = file.unwrap();
    [file.heights()[0].into(), file.into_heightfield(None).unwrap().cell_size()].map(|x: f64| (1e4 * x).round() / 1e4)
}

fn tagged(tag: Tag, value: impl tiff::encoder::TiffValue) -> TerrainFile {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<colortype::GrayI16>(3, 2).unwrap();
    image.encoder().write_tag(tag, value).unwrap();
    image.write_data(&[1, 2, 3, 4, 5, 6]).unwrap();
    read("a.tif", bytes.get_ref(), |_| ()).unwrap()
}

#[test]
fn every_way_that_gdal_declares_one_ground_gives_that_ground() {
    let names = "feet.asc depths.asc web_mercator.asc scaled.tif nodata.tif scaled.png scale_in_tie_point.tif nad27.tif \
                 esri_web_mercator.tif mercator_41.tif own_mercator.tif masked.tif least_float.tif";
    for name in names.split(' ') {
        let file = open(name, None).unwrap();
        assert_is_the_ground(name, &file, f32::NAN, 1e-4);
        let cell_size = file.into_heightfield(None).unwrap().cell_size();
        // A stretch is measured on a sphere, and these two are maps of the ellipsoid.
        let tolerance = if matches!(name, "mercator_41.tif" | "own_mercator.tif") { 0.03 } else { 1e-3 };
        assert!((cell_size - 10.0).abs() < tolerance, "{name} has cells of {cell_size} m");
    }
}

#[test]
fn a_map_in_feet_that_gives_its_heights_no_unit_needs_one() {
    assert_mentions(open("map_in_feet.tif", None).unwrap_err(), &["map_in_feet.tif", "0.3048 m", "`height_unit`"]);
    assert_is_the_ground("feet", &open("map_in_feet.tif", Some(0.3048)).unwrap(), f32::NAN, 1e-4);
    assert_eq!(open("depths.asc", Some(2.0)).unwrap().heights()[0], 10.0);
    assert_eq!(open("masked.tif", Some(-1.0)).unwrap().heights()[0], -5.0);
    assert_mentions(open("masked.tif", Some(0.0)).unwrap_err(), &["`height_unit`"]);
}

#[test]
fn what_cannot_be_applied_is_refused_with_the_key_that_settles_it() {
    let field = |bytes: &[u8]| read("a.tif", bytes, |_| ())?.into_heightfield(None);
    for (keys, words) in [
        (&[4099, 0, 1, 9005][..], ["EPSG:9005", "`height_unit`"]),
        (&[4096, 0, 1, 30000], ["EPSG:30000", "`height_unit`"]),
        (&[1024, 0, 1, 1, 3072, 0, 1, 30000, 4099, 0, 1, 9001], ["EPSG:30000", "`cell_size`"]),
        (&[1024, 0, 1, 1, 3072, 0, 1, 32767, 3075, 0, 1, 23], ["stretch", "`cell_size`"]),
    ] {
        assert_mentions(field(&geotiff(Compression::Lzw, keys)).unwrap_err(), &words);
    }
    let oblong = open("plate_carree.tif", None).unwrap().into_heightfield(None);
    assert_mentions(oblong.unwrap_err(), &["not square", "`cell_size`"]);

    let transform = [[8.0, 6.0, 0.0, 0.0], [6.0, -8.0, 0.0, 0.0], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
    let rotated = tagged(Tag::ModelTransformationTag, transform.as_flattened());
    assert_mentions(rotated.into_heightfield(None).unwrap_err(), &["rotated", "`cell_size`"]);
    let on_its_side = tagged(Tag::Orientation, 6u16);
    assert_eq!((on_its_side.size(), on_its_side.heights()), ([2, 3], &[4.0, 1.0, 5.0, 2.0, 6.0, 3.0][..]));
}

#[test]
fn a_file_beside_it_reads_the_same_however_it_was_saved() {
    let wkt = std::fs::read_to_string(Path::new(FOLDER).join("feet.prj")).unwrap();
    let arc_info = "Projection STATEPLANE\nFipszone 3104\nZunits FEET\nUnits FEET\nParameters\n";
    for text in [
        &wkt,
        &format!("\u{feff}{}\r\n\r\n", wkt.replace("],", "],\r\n    ")),
        &format!("COMPD_CS[\"both\",{wkt}]"),
        arc_info,
        &arc_info.to_lowercase().replace('\n', "\r").replace(' ', "\t"),
    ] {
        assert_eq!(first_height_and_cell(beside("bay.PRJ", text)), [-0.4572, 0.762], "{text}");
    }
    let band = "<PAMRasterBand band='1'><!-- <Scale>9</Scale> --><Scale>\n 2 </Scale><UnitType>Fathoms</UnitType></PAMRasterBand>";
    assert_eq!(first_height_and_cell(beside("bay.asc.aux.xml", band)), [-5.4864, 2.5]);
    for idle in ["", r#"LOCAL_CS["Foot Harbour",UNIT["Meter",1.0]]"#, "Projection UTM\nZunits NO\nUnits METERS"] {
        assert_eq!(heights(beside("bay.prj", idle)), HEIGHTS);
    }
}

#[test]
fn a_file_beside_it_that_cannot_be_read_is_named() {
    for (name, text) in [
        ("bay.prj", "PROJCS[\"cut short".into()),
        ("bay.prj", "A[".repeat(100_000)),
        ("bay.asc.aux.xml", "<PAMDataset><Scale>0,01</Scale></PAMDataset>".into()),
        ("bay.asc.aux.xml", "<a>".repeat(1_000_000)),
    ] {
        assert_mentions(beside(name, text).unwrap_err(), &[name, "`height_unit`"]);
    }
    assert_mentions(beside("bay.asc.msk", "no picture").unwrap_err(), &["bay.asc.msk"]);

    let random = &mut Random(5);
    for (source, name) in
        [("feet.prj", "bay.prj"), ("web_mercator.prj", "bay.prj"), ("nodata.tif.aux.xml", "bay.aux.xml")]
    {
        let bytes = std::fs::read(Path::new(FOLDER).join(source)).unwrap();
        for _ in 0..500 {
            assert!(matches!(beside(name, mangle(&bytes, random)), Ok(_) | Err(Error::File { .. })));
        }
    }
}
