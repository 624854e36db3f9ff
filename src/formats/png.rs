//! The pixels of a PNG of any kind, for terrain and flow maps.

use super::file::Fault;

/// Deflate packs at most 1,032 to one, and a one-bit pixel expands to at most four bytes.
const MAX_EXPANSION: usize = 1032 * 32;

pub struct Picture {
    pub size: [u32; 2],
    pub is_grey: bool,
    /// The level of full brightness.
    pub largest: u16,
    channels: usize,
    bytes: Vec<u8>,
}

impl Picture {
    /// `check_size` may refuse the columns and rows that the header claims, before anything is allocated for them.
    pub fn decode(bytes: &[u8], check_size: impl FnOnce([u32; 2]) -> Result<(), Fault>) -> Result<Self, Fault> {
        let damaged = |cause| Fault::new(format!("it is not a whole PNG: {cause}"));
        let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::EXPAND);
        let size = decoder.read_header_info().map_err(damaged)?.size().into();
        check_size(size)?;

        let mut reader = decoder.read_info().map_err(damaged)?;
        let length = reader.output_buffer_size().filter(|length| length / MAX_EXPANSION <= bytes.len());
        let too_short = || Fault::new(format!("it is too short for the {size:?} pixels that it claims"));
        let mut bytes = vec![0; length.ok_or_else(too_short)?];
        let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
        if [frame.width, frame.height] != size {
            return Err(Fault::new("it is an animation: save one frame"));
        }
        let channels = frame.color_type.samples();
        let largest = if frame.bit_depth == png::BitDepth::Sixteen { u16::MAX } else { u8::MAX.into() };
        Ok(Self { size, is_grey: channels < 3, largest, channels, bytes })
    }

    /// Red, green and blue, row by row. A transparent pixel is `None`.
    pub fn pixels(&self) -> impl Iterator<Item = Option<[u16; 3]>> {
        let is_wide = self.largest == u16::MAX;
        self.bytes.chunks_exact(self.channels << usize::from(is_wide)).map(move |pixel| {
            let level = |channel: usize| match is_wide {
                true => u16::from_be_bytes([pixel[2 * channel], pixel[2 * channel + 1]]),
                false => pixel[channel].into(),
            };
            let is_opaque = self.channels % 2 == 1 || level(self.channels - 1) > 0;
            is_opaque.then(|| [0, 1, 2].map(|channel| level(if self.is_grey { 0 } else { channel })))
        })
    }
}
