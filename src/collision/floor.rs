//! Follows a line over the floor, exactly: along it, each cell's surface is a parabola.

use glam::{DVec2, DVec3, Vec2Swizzles, Vec3Swizzles};

use super::shapes::Touch;
use crate::Heightfield;
use crate::world::heightfield::Floor;

/// Where a point first goes under the floor, off the map or over ground without data.
pub fn trace(floor: &Floor, start: DVec3, travel: DVec3) -> Option<Touch> {
    let Some(height) = floor.height_at(start.xz()).map(f64::from).filter(|height| start.y >= *height) else {
        return Some((0.0, DVec3::Y));
    };
    match floor {
        Floor::Flat(_) => (start.y + travel.y < height).then(|| ((height - start.y) / travel.y, DVec3::Y)),
        Floor::Field(field) => (travel != DVec3::ZERO).then(|| trace_cells(field, start, travel)).flatten(),
    }
}

fn trace_cells(field: &Heightfield, start: DVec3, travel: DVec3) -> Option<Touch> {
    let (point, cells) = ((start.xz() - field.origin()) / field.cell_size(), travel.xz() / field.cell_size());
    let mut cell = point.floor().min(DVec2::from(field.size().map(f64::from)) - 2.0);
    let (mut entered, mut entered_by) = (0.0, DVec2::ZERO);
    loop {
        let Some([first, along_x, along_z, far]) = field.corners(cell.as_ivec2()) else {
            return Some((entered, DVec3::new(entered_by.x, 0.0, entered_by.y)));
        };
        let (within, twist) = (point + cells * entered - cell, first - along_x - along_z + far);
        let slope_at = |within: DVec2| DVec2::new(along_x, along_z) - first + twist * within.yx();
        let height = first + slope_at(within / 2.0).dot(within);
        let exits = DVec2::select(cells.cmpgt(DVec2::ZERO), 1.0 - within, within).max(DVec2::ZERO) / cells.abs();
        let exits = DVec2::select(cells.cmpeq(DVec2::ZERO), DVec2::INFINITY, exits);

        // The gap is `gap + closing × t + bend × t²`. This form of its first root holds where the bend is zero too.
        let gap = (start.y + travel.y * entered - height).max(0.0);
        let (closing, bend) = (travel.y - slope_at(within).dot(cells), -twist * cells.x * cells.y);
        let root = 2.0 * gap / ((closing * closing - 4.0 * bend * gap).sqrt() - closing);
        if (0.0..exits.min_element().min(1.0 - entered)).contains(&root) {
            let slope = slope_at(within + cells * root) / field.cell_size();
            return Some((entered + root, DVec3::new(-slope.x, 1.0, -slope.y).normalize()));
        }
        entered += exits.min_element();
        if entered >= 1.0 {
            return None;
        }
        entered_by = -DVec2::AXES[exits.min_position()] * cells.signum();
        cell -= entered_by;
    }
}
