//! Terrain files as people have them. Every sample here is made by the test.

use std::io::Cursor;

use shoaling::{Error, Result, TerrainFile, TerrainOptions};
use tiff::encoder::{Compression, TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::harness::*;

pub const GRID: &str =
    "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 0\ncellsize 2.5\nNODATA_value -9999\n-1.5 -2 3\n4 -9999 -6.25\n";
pub const HEIGHTS: [Option<f32>; 6] = [Some(-1.5), Some(-2.0), Some(3.0), Some(4.0), None, Some(-6.25)];

pub fn read(name: &str, bytes: impl AsRef<[u8]>, choose: impl FnOnce(&mut TerrainOptions)) -> Result<TerrainFile> {
    let mut options = TerrainOptions::default();
    choose(&mut options);
    TerrainFile::from_bytes(name, bytes.as_ref(), &options)
}

pub fn heights(file: Result<TerrainFile>) -> Vec<Option<f32>> {
    file.unwrap().heights().iter().map(|height| Some(*height).filter(|height| !height.is_nan())).collect()
}

#[test]
fn an_ascii_grid_reads_the_same_however_it_was_saved() {
    let variants = [
        GRID.into(),
        format!("\u{feff}{}", GRID.replace('\n', "\r\n")),
        GRID.replace('\n', "\r"),
        GRID.replace('\n', " \n\n"),
        GRID.replace(' ', "\t").to_uppercase(),
        GRID.replace(' ', "\n"),
        GRID.replace(' ', ","),
        GRID.replace(' ', ";"),
        GRID.replace("NODATA_value -9999\n", ""),
        GRID.replace("-9999", "999"),
        GRID.replace("-9999", "NaN"),
        GRID.replace("-9999", "-3.4028234663852886e+38"),
        GRID.replace("cellsize 2.5", "dx 2.5\ndy 2.5").replace("corner", "center"),
    ];
    for text in variants {
        assert_eq!(heights(read("bay.ASC", &text, |_| ())), HEIGHTS, "{text:?}");
        let field = read("bay.asc", &text, |_| ()).unwrap().into_heightfield(None).unwrap();
        assert_eq!((field.size(), field.cell_size()), ([3, 2], 2.5));
    }
}

#[test]
fn row_0_is_the_first_unless_the_file_is_flipped() {
    let text = GRID.replace("4 -9999", "4 5");
    let corner = |flip| {
        read("a.asc", &text, |options| options.flip_rows = flip)
            .unwrap()
            .into_heightfield(Some(1.0))
            .unwrap()
            .height_at([2.0, 0.0])
    };
    assert_eq!([corner(false), corner(true)], [Some(3.0), Some(-6.25)]);
}

#[test]
fn a_doubtful_ascii_grid_gets_a_message_that_names_the_cause() {
    let cases: [(String, &[&str]); 8] = [
        (GRID.replace('.', ","), &["bay.asc:5", "decimal comma"]),
        (GRID.replace("-1.5", "-1,5"), &["bay.asc:7", "decimal comma"]),
        (GRID.replace(" -6.25", ""), &["5 values", "6"]),
        (GRID.replace("-6.25", "deep"), &["bay.asc:8", "deep"]),
        (GRID.replace("nrows", "rows"), &["bay.asc:2", "rows", "nrows"]),
        (GRID.replace("ncols 3\nnrows 2", "ncols 1000000\nnrows 1000000"), &["1000000000000", "16384"]),
        (GRID.replace("-6.25", "-32768"), &["row 1, column 2", "nodata"]),
        (String::new(), &["ncols"]),
    ];
    cases.into_iter().for_each(|(text, words)| assert_mentions(read("bay.asc", text, |_| ()).unwrap_err(), words));
    assert_mentions(read("bay.jpg", "", |_| ()).unwrap_err(), &[".jpg", ".asc"]);

    let in_degrees = read("bay.asc", GRID.replace("2.5", "0.0167").replace("500000", "-156.5"), |_| ()).unwrap();
    assert_mentions(in_degrees.clone().into_heightfield(None).unwrap_err(), &["degrees", "cell_size"]);
    assert_eq!(in_degrees.into_heightfield(Some(3.0)).unwrap().cell_size(), 3.0);
}

#[test]
fn raw_reads_in_either_byte_order_and_a_square_needs_no_size() {
    let (levels, expected) = ([0u16, 13_107, 52_428, 65_535], [-20.0, -12.0, 12.0, 20.0].map(Some));
    let range = |options: &mut TerrainOptions| options.height_range = Some([-20.0, 20.0]);
    let (little, big) = (levels.map(u16::to_le_bytes).concat(), [0u16, 256, 1, 2].map(u16::to_be_bytes).concat());
    assert_eq!(heights(read("a.r16", &little, range)), expected);
    let big = read("a.RAW", big, |options| {
        (options.big_endian, options.height_range, options.nodata) = (true, Some([0.0, 655.35]), Some(0.0))
    });
    assert!(heights(big).iter().map(|height| height.map(|height| (100.0 * height).round())).eq([
        None,
        Some(256.0),
        Some(1.0),
        Some(2.0)
    ]));
    assert_mentions(read("a.r16", &little, |_| ()).unwrap_err(), &["height_range"]);

    let floats = HEIGHTS.map(|height| height.unwrap_or(f32::NAN).to_le_bytes()).concat();
    assert_eq!(heights(read("a.r32", &floats, |options| options.size = Some([3, 2]))), HEIGHTS);
    assert_mentions(read("a.r32", &floats, |_| ()).unwrap_err(), &["24 bytes", "size"]);
    assert_mentions(
        read("a.r32", &floats, |options| options.size = Some([4, 2])).unwrap_err(),
        &["24 bytes", "32 bytes"],
    );
}

fn png(color: png::ColorType, depth: png::BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

#[test]
fn grey_png_reads_at_any_depth_and_colour_is_refused() {
    use png::BitDepth::{Eight, Sixteen};
    use png::ColorType::{Grayscale, Rgb, Rgba};
    let range = |options: &mut TerrainOptions| options.height_range = Some([-20.0, 20.0]);
    let (levels, mut expected) = ([0u8, 51, 204, 255], [-20.0, -12.0, 12.0, 20.0].map(Some));
    assert_eq!(heights(read("a.png", png(Grayscale, Eight, &levels), range)), expected);
    assert_eq!(
        heights(read("a.PNG", png(Grayscale, Sixteen, &levels.map(|level| [level; 2]).concat()), range)),
        expected
    );
    assert_eq!(heights(read("a.png", png(Rgb, Eight, &levels.map(|level| [level; 3]).concat()), range)), expected);
    expected[0] = None;
    assert_eq!(heights(read("a.png", png(Rgba, Eight, &levels.map(|level| [level; 4]).concat()), range)), expected);

    assert_mentions(read("a.png", png(Rgb, Eight, &[[1, 2, 3]; 4].concat()), range).unwrap_err(), &["colour"]);
    assert_mentions(read("a.png", png(Grayscale, Eight, &levels), |_| ()).unwrap_err(), &["height_range"]);
}

/// Heights in quarters of a metre, with these GeoTIFF keys.
pub fn geotiff(compression: Compression, keys: &[u16]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap().with_compression(compression);
    let mut image = encoder.new_image::<colortype::GrayI16>(3, 2).unwrap();
    image.rows_per_strip(1).unwrap();
    let tags = image.encoder();
    tags.write_tag(Tag::GdalNodata, "-32768").unwrap();
    tags.write_tag(Tag::Unknown(42112), r#"<Item name="SCALE" sample="0" role="scale">0.25</Item>"#).unwrap();
    tags.write_tag(Tag::ModelPixelScaleTag, &[10.0, 10.0, 0.0][..]).unwrap();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &[&[1, 1, 0, keys.len() as u16 / 4], keys].concat()[..]).unwrap();
    image.write_data(&HEIGHTS.map(|height| height.map_or(i16::MIN, |height| (4.0 * height) as i16))).unwrap();
    bytes.into_inner()
}

#[test]
fn geotiff_gives_its_heights_no_data_and_units() {
    for compression in
        [Compression::Uncompressed, Compression::Lzw, Compression::Deflate(Default::default()), Compression::Packbits]
    {
        assert_eq!(heights(read("a.TIFF", geotiff(compression, &[1024, 0, 1, 1]), |_| ())), HEIGHTS);
    }
    let field = |keys| read("a.tif", geotiff(Compression::Lzw, keys), |_| ()).unwrap().into_heightfield(None);
    assert_eq!(field(&[1024, 0, 1, 1]).unwrap().cell_size(), 10.0);
    assert_eq!(field(&[1024, 0, 1, 1, 3076, 0, 1, 9002, 4099, 0, 1, 9001]).unwrap().cell_size(), 3.048);
    assert_mentions(field(&[1024, 0, 1, 2]).unwrap_err(), &["degrees"]);

    let (mut floats, mut colour) = (Cursor::new(Vec::new()), Cursor::new(Vec::new()));
    TiffEncoder::new(&mut floats)
        .unwrap()
        .write_image::<colortype::Gray32Float>(3, 2, &HEIGHTS.map(|height| height.unwrap_or(f32::NAN)))
        .unwrap();
    TiffEncoder::new(&mut colour).unwrap().write_image::<colortype::RGB8>(2, 2, &[9, 90, 9].repeat(4)).unwrap();
    assert_eq!(heights(read("a.tif", floats.get_ref(), |_| ())), HEIGHTS);
    assert_mentions(read("a.tif", colour.get_ref(), |_| ()).unwrap_err(), &["colour"]);
}

/// Overwrites, inserts or cuts out a few bytes.
pub fn mangle(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..1 + random.below(3) {
        let at = random.below(bytes.len());
        let byte = [b"-0123456789.e,\n []=\"\0\xff"[random.below(22)], random.bits() as u8][random.below(4) / 3];
        bytes.splice(at..at + random.below(2), [byte].repeat(random.below(3)));
    }
    bytes
}

#[test]
fn any_bytes_give_heights_or_an_error() {
    let grey = png(png::ColorType::Grayscale, png::BitDepth::Eight, &[1, 2, 3, 4]);
    let samples = [
        ("a.asc", GRID.into()),
        ("a.r32", vec![1; 36]),
        ("a.r16", vec![1; 32]),
        ("a.png", grey),
        ("a.tif", geotiff(Compression::Lzw, &[])),
        ("a.tif", include_bytes!("data/kinds/mask_band.tif").into()),
        ("a.tif", include_bytes!("data/kinds/alpha_band.tif").into()),
    ];
    let mut random = Random(1);
    for (name, bytes) in samples.iter().cycle().take(25_000) {
        match read(name, mangle(bytes, &mut random), |options| options.height_range = Some([0.0, 1.0])) {
            Ok(file) => assert!(file.into_heightfield(Some(1.0)).is_ok()),
            Err(error) => assert!(matches!(error, Error::File { .. })),
        }
    }
}
