//! RGBA frames as files.

use std::io::Write;

use crate::outcome::Result;

/// The palette's last entry stands for a pixel that has not changed.
const UNCHANGED: u8 = 255;
/// A pixel is redrawn when a channel has drifted this far, which leaves most of the water alone from frame to frame.
const NOTICEABLE: u8 = 12;

pub fn png(output: impl Write, [width, height]: [u32; 2], rgba: &[u8]) -> Result<()> {
    let mut encoder = png::Encoder::new(output, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::High);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&Vec::from_iter(rgba.chunks(4).flat_map(|pixel| &pixel[..3]).copied()))?;
    Ok(writer.finish()?)
}

/// All frames share one palette, so that the water does not flicker.
pub fn gif(output: impl Write, size: [u32; 2], frames: &[Vec<u8>], fps: u16) -> Result<()> {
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
        let delay = (100 * (number + 1) / usize::from(fps) - 100 * number / usize::from(fps)) as u16;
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
