//! The greatest value near each part of a heightfield, which tells a fish in one load that it is in open water.
//!
//! Each mip level has tiles twice as wide as the last, and the last tile of a row takes in what is left over. A texel
//! holds the greatest of its tile and the eight round it, so it speaks for all that is within a tile's width. Tiles
//! lie over the samples as they are stored, and wrap as those do, so that a sliding window changes only its new edge.

use std::ops::Range;

use glam::UVec2;

use super::layout::TILE_SHIFT;
use super::texture::Texture;
use super::uploads::Upload;
use crate::world::heightfield::Rect;
use crate::{Result, wgpu};

pub struct Tiles {
    pub texture: Texture,
    samples: UVec2,
    levels: Vec<Level>,
}

/// The greatest value in each tile alone, row by row.
struct Level {
    size: UVec2,
    values: Vec<f32>,
}

impl Level {
    fn at(&self, column: u32, row: u32) -> f32 {
        self.values[(row * self.size.x + column) as usize]
    }

    /// Works out anew the tiles over a rectangle of a finer grid, and returns them.
    fn update(&mut self, changed: Rect, finer: UVec2, shift: u32, value: impl Fn(u32, u32) -> f32) -> Rect {
        let last = self.size - 1;
        let [start, end] = [changed.start, changed.start + changed.size - 1].map(|at| (at >> shift).min(last));
        let under = |tile: u32, axis| tile << shift..if tile == last[axis] { finer[axis] } else { (tile + 1) << shift };
        for row in start.y..=end.y {
            for column in start.x..=end.x {
                let values = under(row, 1).map(|y| greatest(under(column, 0).map(|x| value(x, y))));
                self.values[(row * self.size.x + column) as usize] = greatest(values);
            }
        }
        Rect { start, size: end - start + 1 }
    }

    fn greatest_round(&self, column: u32, row: u32) -> f32 {
        let round =
            |at: u32, size: u32| [at.checked_sub(1).unwrap_or(size - 1), at, if at + 1 < size { at + 1 } else { 0 }];
        let across = |y| greatest(round(column, self.size.x).map(|x| self.at(x, y)));
        greatest(round(row, self.size.y).map(across))
    }
}

fn greatest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::MIN, f32::max)
}

/// Some tiles of a row that wraps, and one more on each side.
fn widened(start: u32, count: u32, size: u32) -> impl Iterator<Item = Range<u32>> {
    let (start, count) = ((start + size - 1) % size, (count + 2).min(size));
    [start..size.min(start + count), 0..(start + count).saturating_sub(size)]
        .into_iter()
        .filter(|part| !part.is_empty())
}

impl Tiles {
    pub fn new(device: &wgpu::Device, samples: UVec2) -> Result<Self> {
        let finest = (samples >> TILE_SHIFT).max(UVec2::ONE);
        let sizes = (0..=finest.max_element().ilog2()).map(|level| (finest >> level).max(UVec2::ONE));
        let levels =
            Vec::from_iter(sizes.map(|size| Level { size, values: vec![0.0; size.element_product() as usize] }));
        let texture =
            Texture::new(device, "shoaling tiles", finest, levels.len() as u32, wgpu::TextureFormat::R32Float)?;
        Ok(Self { texture, samples, levels })
    }

    /// Uploads the tiles that a rectangle of samples bears on. `value` takes a sample's column and row.
    pub fn write(&mut self, upload: &mut Upload<'_>, samples: Rect, value: impl Fn(u32, u32) -> f32) -> Result<()> {
        let mut changed = self.levels[0].update(samples, self.samples, TILE_SHIFT, value);
        for index in 0..self.levels.len() {
            if let [.., finer, level] = &mut self.levels[..=index] {
                changed = level.update(changed, finer.size, 1, |column, row| finer.at(column, row));
            }
            let level = &self.levels[index];
            for rows in widened(changed.start.y, changed.size.y, level.size.y) {
                for columns in widened(changed.start.x, changed.size.x, level.size.x) {
                    let start = UVec2::new(columns.start, rows.start);
                    let rect = Rect { start, size: UVec2::new(columns.end, rows.end) - start };
                    self.texture.write_floats(upload, index as u32, rect, |x, y| level.greatest_round(x, y))?;
                }
            }
        }
        Ok(())
    }
}
