//! The floor is set, changed and asked about.

use glam::DVec2;

use crate::world::heightfield::{Floor, Rect, Sheet};
use crate::world::point::check_height;
use crate::{Error, Heightfield, Result, Simulation};

/// # Terrain
///
/// A fish that the floor rises over is lifted, if there is still water above it. A fish whose water goes away is
/// [stranded](crate::FishState::Stranded) until it comes back.
impl Simulation {
    /// Makes the floor an endless flat bed at this height, in metres.
    ///
    /// # Errors
    /// [`Error::Invalid`] beyond [`limits::HEIGHT`](crate::limits::HEIGHT).
    pub fn set_floor(&mut self, height: f32) -> Result<()> {
        check_height("floor", height)?;
        self.replace_floor(Floor::Flat(height))
    }

    /// Makes a heightfield the floor.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a side is longer than the device's largest texture.
    pub fn set_heightfield(&mut self, heightfield: Heightfield) -> Result<()> {
        self.replace_floor(Floor::Field(heightfield))
    }

    pub(crate) fn replace_floor(&mut self, floor: Floor) -> Result<()> {
        self.replace_heights(Sheet::Floor, floor.field())?;
        self.around.floor = floor;
        Ok(())
    }

    pub(super) fn replace_heights(&mut self, sheet: Sheet, field: Option<&Heightfield>) -> Result<()> {
        let most = self.gpu.device.limits().max_texture_dimension_2d;
        if let Some([columns, rows]) = field.map(Heightfield::size)
            && columns.max(rows) > most
        {
            let fix = format!("use at most {most} samples a side, or raise the device's `max_texture_dimension_2d`");
            return Err(Error::invalid("size", format!("{columns} × {rows}"), fix));
        }
        self.gpu.replace_heights(sheet, field)
    }

    /// The heightfield as it now is, unless the floor is flat.
    pub fn heightfield(&self) -> Option<&Heightfield> {
        self.around.floor.field()
    }

    /// Overwrites a rectangle of `size` = `[columns, rows]` samples from `start` = `[column, row]`, with heights in
    /// metres, row by row. The cost follows the rectangle.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is no heightfield, the rectangle leaves it, or `heights` does not fit.
    pub fn update_heightfield(&mut self, start: [u32; 2], size: [u32; 2], heights: &[f32]) -> Result<()> {
        let changed = self.field_mut()?.update(Rect { start: start.into(), size: size.into() }, heights)?;
        self.gpu.write_heights(Sheet::Floor, changed);
        Ok(())
    }

    /// Slides the heightfield over a larger world by `[columns, rows]`. `height_at` is asked for the x and z of each
    /// sample that comes into view, and the cost follows their number. Ground that goes out of view is dry land, so
    /// first despawn its schools or put them to sleep.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is no heightfield, or a height or the new origin is out of range.
    pub fn slide_heightfield(&mut self, by: [i32; 2], height_at: impl FnMut(DVec2) -> f32) -> Result<()> {
        let changed = self.field_mut()?.slide(by.into(), height_at)?;
        self.gpu.write_heights(Sheet::Floor, changed);
        Ok(())
    }

    /// The height of the floor that the fish see at an x and z, in metres. `None` off the map and where it has no data.
    pub fn floor_height(&self, point: impl Into<DVec2>) -> Option<f32> {
        self.around.floor.height_at(point.into())
    }

    fn field_mut(&mut self) -> Result<&mut Heightfield> {
        match &mut self.around.floor {
            Floor::Field(field) => Ok(field),
            Floor::Flat(_) => Err(Error::invalid("heightfield", "not set", "call `set_heightfield` first")),
        }
    }
}
