//! RGBA frames as files.

use std::io::{self, Write};

use crate::outcome::Result;

/// The palette's last entry stands for a pixel that has not changed.
const UNCHANGED: u8 = 255;
/// A pixel is redrawn when a channel has drifted this far, which leaves most of the water alone from frame to frame.
const NOTICEABLE: u8 = 12;
const CHUNK_BYTES: usize = 1 << 18;

/// `draw` writes the picture as RGBA, in whole pixels. It is compressed as it comes.
pub fn png(
    output: impl Write,
    [width, height]: [u32; 2],
    compression: png::Compression,
    draw: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let mut encoder = png::Encoder::new(output, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(compression);
    let mut writer = encoder.write_header()?;
    let mut rows = writer.stream_writer_with_size(CHUNK_BYTES)?;
    draw(&mut WithoutAlpha(&mut rows))?;
    rows.finish()?;
    Ok(writer.finish()?)
}

struct WithoutAlpha<W>(W);

impl<W: Write> Write for WithoutAlpha<W> {
    fn write(&mut self, rgba: &[u8]) -> io::Result<usize> {
        self.0.write_all(&Vec::from_iter(rgba.chunks(4).flat_map(|pixel| &pixel[..3]).copied())).map(|()| rgba.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// All frames share one palette, so that the water does not flicker.
pub fn gif(output: impl Write, size: [u32; 2], frames: &[Vec<u8>], fps: f64) -> Result<()> {
    let [width, height] = size.map(|side| side as u16);
    let sample: Vec<u8> = frames.iter().step_by(frames.len().div_ceil(8)).flatten().copied().collect();
    let quantiser = color_quant::NeuQuant::new(2, UNCHANGED.into(), &sample);
    let mut encoder = gif::Encoder::new(output, width, height, &quantiser.color_map_rgb())?;
    encoder.set_repeat(gif::Repeat::Infinite)?;

    let mut shown = frames[0].clone();
    for (number, frame) in frames.iter().enumerate() {
        let indices = frame.chunks(4).zip(shown.chunks_mut(4)).map(|(pixel, shown)| {
            if number > 0 && pixel.iter().zip(&*shown).all(|(new, old)| new.abs_diff(*old) < NOTICEABLE) {
                return UNCHANGED;
            }
            shown.copy_from_slice(pixel);
            quantiser.index_of(pixel) as u8
        });
        // Delays are whole hundredths of a second, so they alternate to keep the rate.
        let delay = ((100.0 * (number + 1) as f64 / fps).floor() - (100.0 * number as f64 / fps).floor()) as u16;
        let buffer = Vec::from_iter(indices).into();
        encoder.write_frame(&gif::Frame {
            width,
            height,
            delay,
            transparent: Some(UNCHANGED),
            buffer,
            ..Default::default()
        })?;
    }
    encoder.into_inner()?;
    Ok(())
}
