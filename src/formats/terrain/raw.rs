//! Headerless RAW: 8-bit or 16-bit levels, or float32 metres.

use super::stored::{Samples, Stored, TerrainOptions, checked_size};
use crate::formats::file::Fault;

pub fn read_bytes(bytes: &[u8], options: &TerrainOptions) -> Result<Stored, Fault> {
    let (size, values) = read(bytes, options, |[level]| level.into())?;
    Ok(Stored::new(size, values, Samples::Levels(u8::MAX.into())))
}

pub fn read_levels(bytes: &[u8], options: &TerrainOptions) -> Result<Stored, Fault> {
    let decode = if options.big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
    let (size, values) = read(bytes, options, |sample| decode(sample).into())?;
    Ok(Stored::new(size, values, Samples::Levels(u16::MAX)))
}

pub fn read_floats(bytes: &[u8], options: &TerrainOptions) -> Result<Stored, Fault> {
    let (size, values) =
        read(bytes, options, if options.big_endian { f32::from_be_bytes } else { f32::from_le_bytes })?;
    Ok(Stored::new(size, values, Samples::Floats))
}

fn read<const BYTES: usize>(
    bytes: &[u8],
    options: &TerrainOptions,
    decode: impl Fn([u8; BYTES]) -> f32,
) -> Result<([u32; 2], Vec<f32>), Fault> {
    let (samples, rest) = bytes.as_chunks::<BYTES>();
    let count = samples.len() as u64;
    let length = format!("it is {} bytes long, at {BYTES} a sample", bytes.len());
    let size = match options.size {
        Some([columns, rows]) => checked_size(columns.into(), rows.into())?,
        None if count.isqrt().pow(2) == count && rest.is_empty() => checked_size(count.isqrt(), count.isqrt())?,
        None => {
            // A square of bytes is as long as some oblong of 16-bit samples, and as a square of floats.
            let side = bytes.len().isqrt();
            let bytes_fix = format!("; for 8-bit RAW named .raw, that is {side}x{side}");
            let fix = format!(
                "give `size` (or --size COLSxROWS){}",
                if side * side == bytes.len() { &bytes_fix } else { "" }
            );
            return Err(Fault::new(format!("{length}, which is no square, so its size is unclear: {fix}")));
        }
    };
    let needed = (size[0] * size[1]) as usize * BYTES;
    if needed != bytes.len() {
        return Err(Fault::new(format!("{length}, and a `size` of {} × {} needs {needed} bytes", size[0], size[1])));
    }
    Ok((size, samples.iter().copied().map(decode).collect()))
}
