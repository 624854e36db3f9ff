//! The usual measures of a school.

use shoaling::Fish;
use shoaling::glam::DVec3;

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn share(fish: &[Fish], holds: impl Fn(&Fish) -> bool) -> f64 {
    fish.iter().filter(|fish| holds(fish)).count() as f64 / fish.len() as f64
}

pub fn centre(fish: &[Fish]) -> DVec3 {
    fish.iter().map(|fish| fish.position).sum::<DVec3>() / fish.len() as f64
}

fn heading(fish: &Fish) -> DVec3 {
    fish.velocity.as_dvec3().normalize()
}

pub fn mean_speed(fish: &[Fish]) -> f64 {
    mean(fish.iter().map(|fish| fish.velocity.length().into()))
}

pub fn polarisation(fish: &[Fish]) -> f64 {
    fish.iter().map(heading).sum::<DVec3>().length() / fish.len() as f64
}

/// The length of the mean of (unit vector from the centre) × (unit heading).
pub fn angular_momentum(fish: &[Fish]) -> f64 {
    let centre = centre(fish);
    fish.iter().map(|fish| (fish.position - centre).normalize().cross(heading(fish))).sum::<DVec3>().length()
        / fish.len() as f64
}

/// The standard deviation along each axis.
pub fn deviations(fish: &[Fish]) -> DVec3 {
    let centre = centre(fish);
    (fish.iter().map(|fish| (fish.position - centre).powf(2.0)).sum::<DVec3>() / fish.len() as f64).map(f64::sqrt)
}

/// The angle that each fish turned through, in degrees.
pub fn turns<'a>(before: &'a [Fish], after: &'a [Fish]) -> impl Iterator<Item = f64> + 'a {
    before.iter().zip(after).map(|(a, b)| (2.0 * (heading(a).distance(heading(b)) / 2.0).min(1.0).asin()).to_degrees())
}

/// Every pair closer than `distance`, by sweeping along x.
pub fn close_pairs(fish: &[Fish], distance: f64) -> Vec<(usize, usize)> {
    let mut order = Vec::from_iter(fish.iter().map(|fish| fish.position).enumerate());
    order.sort_by(|a, b| a.1.x.total_cmp(&b.1.x));
    let mut pairs = Vec::new();
    for (at, (index, position)) in order.iter().enumerate() {
        let ahead = order[at + 1..].iter().take_while(|(_, other)| other.x - position.x < distance);
        pairs.extend(
            ahead
                .filter(|(_, other)| other.distance_squared(*position) < distance * distance)
                .map(|(other, _)| (*index, *other)),
        );
    }
    pairs
}

/// The least distance between two fish, if it is under `limit`; else `limit`.
pub fn least_gap(fish: &[Fish], limit: f64) -> f64 {
    close_pairs(fish, limit).into_iter().map(|(a, b)| fish[a].position.distance(fish[b].position)).fold(limit, f64::min)
}

/// The share of fish that are closer than `distance` to another.
pub fn overlapping(fish: &[Fish], distance: f64) -> f64 {
    let close: std::collections::HashSet<usize> =
        close_pairs(fish, distance).into_iter().flat_map(|(a, b)| [a, b]).collect();
    close.len() as f64 / fish.len() as f64
}

/// The share of fish in the largest group that is chain-linked within `link`.
pub fn largest_group(fish: &[Fish], link: f64) -> f64 {
    fn root(parents: &mut [usize], mut node: usize) -> usize {
        while parents[node] != node {
            parents[node] = parents[parents[node]];
            node = parents[node];
        }
        node
    }
    let mut parents = Vec::from_iter(0..fish.len());
    for (a, b) in close_pairs(fish, link) {
        let a = root(&mut parents, a);
        parents[a] = root(&mut parents, b);
    }
    let mut sizes = vec![0; fish.len()];
    (0..fish.len()).for_each(|node| sizes[root(&mut parents, node)] += 1);
    f64::from(sizes.into_iter().max().unwrap()) / fish.len() as f64
}

/// The share of fish whose axis, 0.9 of a body long, comes within 0.15 of a body of another's.
pub fn touching(fish: &[Fish], body: f64) -> f64 {
    let touches = |&(a, b): &(usize, usize)| {
        (-18..=18).any(|along| {
            let point = fish[a].position + heading(&fish[a]) * body * f64::from(along) / 40.0 - fish[b].position;
            let nearest = heading(&fish[b]) * point.dot(heading(&fish[b])).clamp(-0.45 * body, 0.45 * body);
            point.distance(nearest) < 0.15 * body
        })
    };
    let touched = close_pairs(fish, 1.05 * body).into_iter().filter(touches).flat_map(|(a, b)| [a, b]);
    touched.collect::<std::collections::HashSet<_>>().len() as f64 / fish.len() as f64
}

/// The indices of the points that are nearest to one of them, itself first.
pub fn nearest(points: &[DVec3], to: usize, count: usize) -> Vec<usize> {
    let mut all = Vec::from_iter(points.iter().map(|point| point.distance_squared(points[to])).zip(0..));
    all.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0));
    all[..count].sort_by(|a, b| a.0.total_cmp(&b.0));
    all[..count].iter().map(|(_, index)| *index).collect()
}

/// Cubic body lengths a fish: the median volume of the sphere out to the 20th neighbour, over 20.
pub fn volume_each(fish: &[Fish], body: f64) -> f64 {
    let points = Vec::from_iter(fish.iter().map(|fish| fish.position / body));
    let radii =
        (0..points.len()).step_by(7).map(|index| points[index].distance(points[nearest(&points, index, 21)[20]]));
    4.0 / 3.0 * std::f64::consts::PI * median(radii).powi(3) / 20.0
}
