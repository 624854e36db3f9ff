//! Trees of boxes, in the form that `wgsl/water/tree.wgsl` describes and walks.
//!
//! Each node is split at the median of its longest side. Splitting by surface area gives slightly quicker walks, but a
//! tree over what moves is built again for every step, and a median bounds both the depth and the size.

use glam::{DVec3, IVec3, UVec3};

pub type Vector = [u32; 4];

pub const LEAF: u32 = 1 << 23;
/// Centres wrap, so a box that is wider than this is taken to be everywhere.
const WIDEST: f64 = (1 << 29) as f64;

/// A box in a tree's units, and the speed of what it holds.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
    pub speed: f64,
}

impl Bounds {
    pub fn around(centre: DVec3, half_width: DVec3, speed: f64) -> Self {
        Self { min: centre - half_width, max: centre + half_width, speed }
    }

    pub fn of_points(points: impl IntoIterator<Item = DVec3>) -> Self {
        Self::of_all(points.into_iter().map(|point| Self { min: point, max: point, speed: 0.0 }))
    }

    fn of_all(all: impl Iterator<Item = Self>) -> Self {
        let nothing = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY, speed: 0.0 };
        all.fold(nothing, |a, b| Self { min: a.min.min(b.min), max: a.max.max(b.max), speed: a.speed.max(b.speed) })
    }

    pub fn centre(self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    pub fn scaled(self, by: f64) -> Self {
        Self { min: self.min * by, max: self.max * by, speed: self.speed * by }
    }

    pub fn holds(self, point: DVec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    fn node(self, skip: usize, is_leaf: bool) -> Vector {
        let centre = self.centre().as_i64vec3() & !0xff_i64;
        let half_width = (self.max - centre.as_dvec3()).max(centre.as_dvec3() - self.min);
        let [x, y, z] = [0, 1, 2].map(|axis| match half_width[axis] {
            wide if wide > WIDEST => 0xff,
            half_width => centre[axis] as u32 | small_float(half_width),
        });
        [x, y, z, small_float(self.speed) << 24 | if is_leaf { LEAF } else { 0 } | skip as u32]
    }
}

/// The least byte whose value is safely above this one.
fn small_float(value: f64) -> u32 {
    let bits = ((1.001 * value).max(1.0) as f32).to_bits() - 1f32.to_bits();
    bits.div_ceil(1 << 20).min(0xff)
}

/// Builds a tree with at most `leaf_size` things in a leaf, each stored as the vectors that `store` gives.
pub fn build<T, const N: usize>(
    things: &mut [(Bounds, T)],
    leaf_size: usize,
    store: &impl Fn(&T) -> [Vector; N],
    tree: &mut Vec<Vector>,
) {
    if things.is_empty() {
        return;
    }
    let (at, bounds) = (tree.len(), Bounds::of_all(things.iter().map(|(bounds, _)| *bounds)));
    let is_leaf = things.len() <= leaf_size;
    tree.push([0; 4]);
    if is_leaf {
        tree.extend(things.iter().flat_map(|(_, thing)| store(thing)));
    } else {
        let centres = Bounds::of_points(things.iter().map(|(bounds, _)| bounds.centre()));
        let (axis, middle) = ((centres.max - centres.min).max_position(), things.len() / 2);
        let key = |(bounds, _): &(Bounds, T)| bounds.min[axis] + bounds.max[axis];
        things.select_nth_unstable_by(middle, |a, b| key(a).total_cmp(&key(b)));
        let (low, high) = things.split_at_mut(middle);
        build(low, leaf_size, store, tree);
        build(high, leaf_size, store, tree);
    }
    tree[at] = bounds.node(tree.len() - at, is_leaf);
}

/// What the leaves hold whose boxes, widened by `margin`, meet a line. Everything is in the tree's units.
pub fn along(tree: &[Vector], start: DVec3, travel: DVec3, margin: DVec3) -> impl Iterator<Item = &[Vector]> {
    let per_travel = travel.map(|step| if step == 0.0 { 1e30 } else { step.recip() });
    let mut rest = tree;
    std::iter::from_fn(move || {
        loop {
            let [x, y, z, link] = *rest.first()?;
            let words = UVec3::new(x, y, z);
            let centre: IVec3 = (words & !0xff).as_ivec3().wrapping_sub(start.as_i64vec3().as_ivec3());
            let half_width = words.to_array().map(|word| f32::from_bits(((word & 0xff) << 20) + 1f32.to_bits()).into());
            let (middle, reach) =
                (centre.as_dvec3() * per_travel, (DVec3::from(half_width) + margin + 1.0) * per_travel.abs());
            let met = (middle - reach).max_element().max(0.0) <= (middle + reach).min_element().min(1.0);
            let (node, after) = rest.split_at((link % LEAF) as usize);
            rest = if met && link & LEAF == 0 { &rest[1..] } else { after };
            if met && link & LEAF != 0 {
                return Some(&node[1..]);
            }
        }
    })
}
