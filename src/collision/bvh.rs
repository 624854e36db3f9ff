//! Bounding-volume hierarchies, in the form that `wgsl/collision/bvh.wgsl` describes and walks.
//!
//! Each node is split across its longest side, where the surface area heuristic is least. A median would cut through
//! clusters, and walks would visit a third more nodes. Trying all three sides gains nothing more. What moves is split
//! at the median all the same: its tree is built again for every step, and the heuristic nearly doubles that time.

use glam::{DVec3, UVec3};

use super::hull::Hull;
use crate::world::bounds::Bounds;

pub type Vector = [u32; 4];

pub const LEAF: u32 = 1 << 23;
/// It shares a bit with the speed, which a mesh has none of.
pub const HULL: u32 = 1 << 24;
/// Centres wrap, so a box that is wider than this is taken to be everywhere.
const WIDEST: f64 = (1 << 29) as f64;
/// A split is chosen from the edges between so many slices. Each side keeps one thing in so many, which bounds the
/// depth.
const SLICES: usize = 8;

fn node(bounds: Bounds, skip: usize, is_leaf: bool) -> Vector {
    let centre = bounds.centre().as_i64vec3() & !0xff_i64;
    let half_width = (bounds.max - centre.as_dvec3()).max(centre.as_dvec3() - bounds.min);
    let [x, y, z] = [0, 1, 2].map(|axis| match half_width[axis] {
        wide if wide > WIDEST => 0xff,
        half_width => centre[axis] as u32 | small_float(half_width),
    });
    [x, y, z, small_float(bounds.speed) << 24 | if is_leaf { LEAF } else { 0 } | skip as u32]
}

/// The least byte whose value is safely above this one.
fn small_float(value: f64) -> u32 {
    let bits = ((1.001 * value).max(1.0) as f32).to_bits() - 1f32.to_bits();
    bits.div_ceil(1 << 20).min(0xff)
}

/// Builds a BVH with at most `leaf_size` things in a leaf, each stored as the vectors that `store` gives. It leaves
/// them in the order of the leaves. `cleave` may give a node a hull, and then splits it in its own way.
pub fn build<T, const N: usize>(
    things: &mut [(Bounds, T)],
    leaf_size: usize,
    store: &impl Fn(&T) -> [Vector; N],
    cleave: &impl Fn(&mut [(Bounds, T)], Bounds) -> Option<(Hull, usize)>,
    tree: &mut Vec<Vector>,
) {
    if things.is_empty() {
        return;
    }
    let (at, bounds) = (tree.len(), Bounds::of_all(things.iter().map(|(bounds, _)| *bounds)));
    let is_leaf = things.len() <= leaf_size;
    tree.push([0; 4]);
    let cloven = cleave(things, bounds);
    if is_leaf {
        tree.extend(things.iter().flat_map(|(_, thing)| store(thing)));
    } else {
        tree.extend(cloven.iter().flat_map(|(hull, _)| hull.to_vectors()));
        let middle = cloven.map_or_else(|| split(things, bounds.speed, leaf_size), |(_, middle)| middle);
        let (low, high) = things.split_at_mut(middle);
        build(low, leaf_size, store, cleave, tree);
        build(high, leaf_size, store, cleave, tree);
    }
    tree[at] = node(bounds, tree.len() - at, is_leaf);
    tree[at][3] |= if cloven.is_some() { HULL } else { 0 };
}

/// Orders things into two groups, and returns the size of the first.
fn split<T>(things: &mut [(Bounds, T)], speed: f64, leaf_size: usize) -> usize {
    let centres = Bounds::of_points(things.iter().map(|(bounds, _)| bounds.centre()));
    let axis = (centres.max - centres.min).max_position();
    let cheapest = (speed == 0.0).then(|| cheapest_split(things, centres, axis, leaf_size.div_ceil(2)));
    let middle = cheapest.flatten().unwrap_or(things.len() / 2);
    let key = |(bounds, _): &(Bounds, T)| bounds.min[axis] + bounds.max[axis];
    things.select_nth_unstable_by(middle, |a, b| key(a).total_cmp(&key(b)));
    middle
}

/// How many things lie below the cheapest edge of a slice, if any edge has `least` on each side.
fn cheapest_split<T>(things: &[(Bounds, T)], centres: Bounds, axis: usize, least: usize) -> Option<usize> {
    let slices_a_unit = SLICES as f64 / (centres.max - centres.min)[axis];
    let join = |a: (Bounds, usize), b: (Bounds, usize)| (a.0.union(b.0), a.1 + b.1);
    let mut below = [(Bounds::NOTHING, 0); SLICES];
    for (bounds, _) in things {
        let slice = (((bounds.centre()[axis] - centres.min[axis]) * slices_a_unit) as usize).min(SLICES - 1);
        below[slice] = join(below[slice], (*bounds, 1));
    }
    let mut above = below;
    for slice in 1..SLICES {
        below[slice] = join(below[slice], below[slice - 1]);
        above[SLICES - 1 - slice] = join(above[SLICES - 1 - slice], above[SLICES - slice]);
    }

    let cost = |(bounds, count): &(Bounds, usize)| bounds.half_area() * *count as f64;
    (below.iter().zip(&above[1..]))
        .filter(|(low, high)| low.1.min(high.1) >= least.max(things.len() / SLICES))
        .map(|(low, high)| (cost(low) + cost(high), low.1))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, count)| count)
}

/// Where each leaf's contents start, in a tree that has no hulls.
pub fn leaves(tree: &[Vector]) -> impl Iterator<Item = usize> {
    let is_leaf = |at: &usize| tree[*at][3] & LEAF != 0;
    let next = move |at: &usize| at + if is_leaf(at) { (tree[*at][3] % LEAF) as usize } else { 1 };
    let within = |at: usize| (at < tree.len()).then_some(at);
    std::iter::successors(within(0), move |at| within(next(at))).filter(is_leaf).map(|at| at + 1)
}

/// What the leaves hold whose boxes, widened by `margin`, meet a line. Everything is at rest, and in the tree's units.
/// Centres wrap, and each is taken to be the one that is nearest to `near`.
pub fn along(
    tree: &[Vector],
    near: DVec3,
    start: DVec3,
    travel: DVec3,
    margin: DVec3,
) -> impl Iterator<Item = &[Vector]> {
    let per_travel = travel.map(|step| if step == 0.0 { 1e30 } else { step.recip() });
    let (near, mut rest) = (near.as_i64vec3(), tree);
    std::iter::from_fn(move || {
        loop {
            let [x, y, z, link] = *rest.first()?;
            let words = UVec3::new(x, y, z);
            let centre =
                (words & !0xff).as_ivec3().wrapping_sub(near.as_ivec3()).as_dvec3() + (near.as_dvec3() - start);
            let half_width = words.to_array().map(|word| f32::from_bits(((word & 0xff) << 20) + 1f32.to_bits()).into());
            let (middle, reach) = (centre * per_travel, (DVec3::from(half_width) + margin + 1.0) * per_travel.abs());
            let met = (middle - reach).max_element().max(0.0) <= (middle + reach).min_element().min(1.0);
            let (node, after) = rest.split_at((link % LEAF) as usize);
            let hull = node[1..].first_chunk().filter(|_| link & HULL != 0);
            let met = met && hull.is_none_or(|hull| Hull::from_vectors(*hull).meets(start, travel, margin.length()));
            rest = if met && link & LEAF == 0 { &rest[1 + hull.map_or(0, |hull| hull.len())..] } else { after };
            if met && link & LEAF != 0 {
                return Some(&node[1..]);
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A tree over boxes at these places along x, with one vector for each, and its depth.
    fn shape(places: impl Iterator<Item = f64>, leaf_size: usize) -> (Vec<Vector>, usize) {
        let mut things = Vec::from_iter(places.map(|x| (Bounds::around(DVec3::X * x, DVec3::ONE, 0.0), ())));
        let mut tree = Vec::new();
        build(&mut things, leaf_size, &|()| [[0; 4]], &|_, _| None, &mut tree);
        let (mut at, mut ends, mut deepest) = (0, Vec::new(), 0);
        while let Some([.., link]) = tree.get(at) {
            ends.retain(|end| *end > at);
            ends.push(at + (link % LEAF) as usize);
            deepest = deepest.max(ends.len());
            at += if link & LEAF == 0 { 1 } else { (link % LEAF) as usize };
        }
        (tree, deepest)
    }

    #[test]
    fn a_split_falls_between_clusters() {
        let (tree, _) = shape((0..30).map(|index| f64::from(index / 10 * 1000 + index)), 1);
        let things_on_the_left = (tree[1][3] % LEAF + 1) / 3;
        assert!([10, 20].contains(&things_on_the_left), "{things_on_the_left}");
    }

    #[test]
    fn a_tree_is_shallow_and_has_fewer_nodes_than_triangles_however_they_lie() {
        for growth in [1.0f64, 1.001, 1.02, 1.3] {
            let (tree, depth) = shape((0..2000).map(|index| growth.powi(-index) * 1e8), 4);
            assert!(tree.len() < 2 * 2000 && depth < 60, "{growth}: {} vectors, {depth} deep", tree.len());
        }
    }
}
