//! Buffer views that meshopt has packed. `optimesh` is that library in Rust, so it needs no C++ and builds for the web.

use bytemuck::{cast_slice, cast_slice_mut};
use optimesh::{indexcodec, vertexcodec, vertexfilter};

use super::schema::Meshopt;

/// No mode packs more tightly than this.
const MAX_EXPANSION: usize = 4096;

/// `None` if it is damaged.
pub fn unpack(packing: &Meshopt, packed: &[u8]) -> Option<Vec<u8>> {
    let Meshopt { count, byte_stride: stride, .. } = *packing;
    let length = count.checked_mul(stride).filter(|length| *length > 0 && length / MAX_EXPANSION <= packed.len())?;
    // Words, so that every kind of number is aligned.
    let mut words = vec![0u32; length.div_ceil(4)];
    match (packing.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
            vertexcodec::decode_vertex_buffer(cast_slice_mut(&mut words), count, stride, packed).ok()?;
            unfilter(&packing.filter, stride, &mut words)?;
        }
        ("TRIANGLES", _) if !count.is_multiple_of(3) => return None,
        ("TRIANGLES", 2) => {
            indexcodec::decode_index_buffer::<u16>(&mut cast_slice_mut(&mut words)[..count], packed).ok()?
        }
        ("TRIANGLES", 4) => indexcodec::decode_index_buffer(&mut words, packed).ok()?,
        ("INDICES", 2) => {
            indexcodec::decode_index_sequence::<u16>(&mut cast_slice_mut(&mut words)[..count], packed).ok()?
        }
        ("INDICES", 4) => indexcodec::decode_index_sequence(&mut words, packed).ok()?,
        _ => return None,
    }
    Some(cast_slice(&words)[..length].to_vec())
}

fn unfilter(filter: &str, stride: usize, words: &mut [u32]) -> Option<()> {
    match (filter, stride) {
        ("" | "NONE", _) => {}
        ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(words)),
        ("OCTAHEDRAL", 8) => vertexfilter::decode_filter_oct16(cast_slice_mut(words)),
        ("QUATERNION", 8) => vertexfilter::decode_filter_quat(cast_slice_mut(words)),
        ("EXPONENTIAL", _) => vertexfilter::decode_filter_exp(words),
        ("COLOR", 4) => vertexfilter::decode_filter_color8(cast_slice_mut(words)),
        ("COLOR", 8) => vertexfilter::decode_filter_color16(cast_slice_mut(words)),
        _ => return None,
    }
    Some(())
}
