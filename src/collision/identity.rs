//! Which thing of a new list is which of the last. Lists are set whole, in any order, and their things have no handles.

use std::collections::HashMap;

use glam::DVec3;

use crate::Solid;
use crate::world::capsule::Capsule;

/// How far a thing may move and still be known by its place in the list, in metres.
const STRIDE: f64 = 1.0;

/// A direction along which no lattice lines up.
const ASKEW: DVec3 = DVec3::new(0.7211, 0.4362, 0.5381);

/// What tells things apart.
#[derive(Clone, Copy)]
pub struct Likeness {
    /// Things of two kinds are the same only if nothing else explains a place in the list.
    pub kind: usize,
    /// Two points that move with it.
    pub marks: [DVec3; 2],
}

type Key = (usize, [[u64; 3]; 2]);

impl From<&Solid> for Likeness {
    fn from(solid: &Solid) -> Self {
        let corner = solid.turn() * (solid.mesh.bounds().max * solid.scale.as_dvec3());
        Self { kind: solid.mesh.address(), marks: [solid.centre(), solid.position + corner] }
    }
}

impl From<&Capsule> for Likeness {
    fn from(capsule: &Capsule) -> Self {
        Self { kind: 0, marks: [capsule.a, capsule.b] }
    }
}

impl Likeness {
    fn distance(&self, other: &Self) -> f64 {
        self.marks[0].distance(other.marks[0]).max(self.marks[1].distance(other.marks[1]))
    }

    fn key(&self) -> Key {
        (self.kind, self.marks.map(|mark| mark.to_array().map(f64::to_bits)))
    }
}

struct Pairs {
    earlier: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairs {
    /// Pairs two things, unless either has a partner.
    fn join(&mut self, old: usize, new: usize) {
        if self.earlier[new].is_none() && !std::mem::replace(&mut self.is_taken[old], true) {
            self.earlier[new] = Some(old);
        }
    }
}

/// For each new thing, the old one that it is.
///
/// In turn: one that has not moved; one that keeps its place in a list that keeps its length; the nearest of its kind;
/// and whatever else stood there, or had its place in the list.
pub fn predecessors(old: &[Likeness], new: &[Likeness]) -> Vec<Option<usize>> {
    let mut pairs = Pairs { earlier: vec![None; new.len()], is_taken: vec![false; old.len()] };
    let in_place = || (0..old.len().min(new.len())).map(|index| (index, &old[index], &new[index]));
    in_place().filter(|(_, was, is)| was.key() == is.key()).for_each(|(index, ..)| pairs.join(index, index));

    let left = |pairs: &Pairs| Vec::from_iter((0..old.len()).filter(|index| !pairs.is_taken[*index]));
    let fresh = |pairs: &Pairs| Vec::from_iter((0..new.len()).filter(|index| pairs.earlier[*index].is_none()));
    let join_equal = |pairs: &mut Pairs, key: fn(&Likeness) -> Key| {
        let waiting = HashMap::<_, _>::from_iter(left(pairs).into_iter().map(|index| (key(&old[index]), index)));
        for index in fresh(pairs) {
            waiting.get(&key(&new[index])).into_iter().for_each(|earlier| pairs.join(*earlier, index));
        }
    };
    join_equal(&mut pairs, Likeness::key);
    let kept =
        in_place().filter(|(_, was, is)| old.len() == new.len() && was.kind == is.kind && was.distance(is) <= STRIDE);
    kept.for_each(|(index, ..)| pairs.join(index, index));

    let mut candidates = left(&pairs);
    let rank = |thing: &Likeness| (thing.kind, thing.marks[0].dot(ASKEW));
    candidates.sort_by(|a, b| rank(&old[*a]).partial_cmp(&rank(&old[*b])).unwrap_or(std::cmp::Ordering::Equal));
    let nearest = fresh(&pairs).into_iter().filter_map(|index| {
        let thing = &new[index];
        let (below, above) = candidates.split_at(candidates.partition_point(|other| rank(&old[*other]) < rank(thing)));
        let mut best: Option<(f64, usize, usize)> = None;
        for side in [&mut below.iter().rev() as &mut dyn Iterator<Item = &usize>, &mut above.iter()] {
            for &other in side.take_while(|other| old[**other].kind == thing.kind) {
                let to_beat = best.map_or(f64::INFINITY, |best| best.0);
                if (rank(&old[other]).1 - rank(thing).1).abs() >= to_beat {
                    break;
                }
                let distance = thing.distance(&old[other]);
                best = if distance < to_beat { Some((distance, other, index)) } else { best };
            }
        }
        best
    });
    let mut nearest = Vec::from_iter(nearest);
    nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
    nearest.into_iter().for_each(|(_, earlier, index)| pairs.join(earlier, index));
    join_equal(&mut pairs, |thing| (0, thing.key().1));
    in_place().for_each(|(index, ..)| pairs.join(index, index));
    pairs.earlier
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paired(old: &[(usize, f64)], new: &[(usize, f64)]) -> Vec<Option<usize>> {
        let likeness = |&(kind, x): &(usize, f64)| Likeness { kind, marks: [DVec3::X * x; 2] };
        let [old, new] = [old, new].map(|things| Vec::from_iter(things.iter().map(likeness)));
        predecessors(&old, &new)
    }

    #[test]
    fn things_are_known_again_when_they_move_and_their_list_changes() {
        let row = [(1, 0.0), (1, 0.5), (1, 9.0), (2, 9.0)];
        assert_eq!(paired(&row, &[(1, 0.4), (1, 0.9), (1, 9.4), (2, 9.4)]), [0, 1, 2, 3].map(Some), "all move");
        assert_eq!(paired(&row, &[(2, 9.0), (1, 9.0), (1, 0.5), (1, 0.0)]), [3, 2, 1, 0].map(Some), "reversed");
        assert_eq!(paired(&row, &[(1, 0.6), (1, 9.1), (2, 500.0)]), [1, 2, 3].map(Some), "one goes, and one jumps");
        assert_eq!(paired(&row[..1], &[(1, 3.0), (1, 0.1)]), [None, Some(0)], "one comes");
        assert_eq!(paired(&row[2..], &[(3, 9.0), (2, 9.0)]), [0, 1].map(Some), "one is made anew");
    }
}
