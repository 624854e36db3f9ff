//! Finds a school's way through the water: a search over a lattice, and then a line that is pulled straight.
//!
//! A navigation mesh or a voxel grid would have to be baked, and baked again whenever a solid moved.

mod room;
mod search;

use glam::DVec3;

use self::room::Room;
use self::search::{Outcome, Terms, Waypoint};
use crate::collision::walls::Walls;
use crate::world::bounds::Bounds;
use crate::world::point::check_point;
use crate::world::surroundings::Surroundings;
use crate::{Error, Path, Result, School, limits};

/// The search strays so many metres from the two ends, or so many times their distance if that is more.
const STRAY: (f64, f64) = (150.0, 2.0);
/// A wide way will do if it is at most this many times as long as the straight line. Otherwise narrower ones
/// are sought.
const DETOUR: f64 = 1.6;
/// A quick search visits so many points from each end, and so many more for each stride between them.
const QUICK_POINTS: (f64, f64) = (400.0, 2.0);
/// A long one visits so many.
const MOST_POINTS: usize = 20_000;
/// A leg is pulled straight with this share of the room that its points have.
const SLACK: f64 = 0.85;
/// The path's radius is this share of its room, since the outermost fish swim beyond that.
const TUBE: f64 = 0.6;

pub fn find(school: &School, [from, to]: [DVec3; 2], around: &Surroundings, step_rate: f64) -> Result<Path> {
    school.validate()?;
    for (field, point) in [("from", from), ("to", to)] {
        check_point(field, point)?;
        if (point - school.anchor()).with_y(0.0).length() > limits::HOME_RADIUS.into() {
            let fix = format!("keep it within {} m of the school's home, or move that first", limits::HOME_RADIUS);
            return Err(Error::invalid(field, point, fix));
        }
    }
    let refuse = |cause| Error::NoRoute { from, to, cause };
    let stray = STRAY.0.max(STRAY.1 * from.distance(to)).min(limits::HOME_RADIUS.into());
    let region = Bounds::of_points([from, to]).widened(stray);
    let walls = Walls::near(around, region, 0.0, step_rate);
    let mut room = Room::new(school, &walls, region, [from, to]);
    let start = room.afloat(from, 0).ok_or_else(|| refuse("it starts on dry land or off the terrain"))?;
    room.only_height = (school.species.max_pitch == 0.0).then_some(start.y);
    let end = room.afloat(to, 0).ok_or_else(|| refuse("it ends on dry land or off the terrain"))?;

    let way = best_way(&room, [start, end]).map_err(refuse)?;
    let path = path_along(&room, &pull_straight(&room, &way));
    path.validate(school.anchor()).map_err(|_| refuse("it winds too far for one path; ask for it in parts"))?;
    Ok(path)
}

/// Quick searches settle for ever less room. If none finds a direct way, others ask for ever more, since long strides
/// get round large things soonest. Then one long search looks for a detour, and another feels along walls for a door.
fn best_way(room: &Room<'_>, ends @ [start, end]: [DVec3; 2]) -> Result<Vec<Waypoint>, &'static str> {
    let length = |way: &[Waypoint]| way.windows(2).map(|leg| leg[0].point.distance(leg[1].point)).sum::<f64>();
    let quick = (0..=room.wide).rev().chain(room.wide + 1..room.widest).map(|level| {
        let strides = start.distance(end) / (room.unit * f64::from(1 << level));
        (level, MOST_POINTS.min((QUICK_POINTS.0 + QUICK_POINTS.1 * strides) as usize))
    });
    let mut best = None;
    for (least_level, most_points) in quick.chain([(room.wide - 1, MOST_POINTS), (0, MOST_POINTS)]) {
        let to_beat = best.as_ref().map_or(f64::INFINITY, |(_, cost)| *cost);
        match search::between(room, ends, Terms { least_level, to_beat, most_points }) {
            Outcome::Found(way, _) if length(&way) <= DETOUR * start.distance(end) + room.width() => return Ok(way),
            Outcome::Found(way, cost) if cost < to_beat => best = Some((way, cost)),
            Outcome::ShutIn if least_level == 0 && best.is_none() => {
                return Err("walls shut one end in; move it, or leave a gap of two body lengths");
            }
            _ if least_level == room.wide && room.is_parted(ends) => return Err("dry land or shallows lie between"),
            _ => {}
        }
    }
    best.map(|(way, _)| way).ok_or("none was found near them; if there is a long one, ask for it in parts")
}

/// The corners, each with the level of the leg that ends at it. No leg joins a wide stretch to a narrow one, which
/// would narrow both.
fn pull_straight(room: &Room<'_>, way: &[Waypoint]) -> Vec<Waypoint> {
    let level = |at: usize| way[at].level.min(room.wide);
    let (mut corners, mut from) = (vec![way[0]], 0);
    while from + 1 < way.len() {
        let mut levels = [level(from), level(from + 1)];
        levels.sort_unstable();
        let mut reached = (from + 1, levels[0]);
        for to in from + 2..way.len() {
            levels = [levels[0].min(level(to)), levels[1].max(level(to))];
            if levels[1] > levels[0] + 1
                || !room.is_open(way[from].point, way[to].point, SLACK * room.radius(levels[0]))
            {
                break;
            }
            reached = (to, levels[0]);
        }
        corners.push(Waypoint { point: way[reached.0].point, level: reached.1 });
        from = reached.0;
    }
    corners
}

/// A point close by each corner keeps the curve from bulging out of a long leg's room.
fn path_along(room: &Room<'_>, corners: &[Waypoint]) -> Path {
    let mut points = vec![corners[0].point];
    for leg in corners.windows(2) {
        let (from, to, close) = (leg[0].point, leg[1].point, 2.0 * room.radius(leg[1].level));
        if from.distance(to) > 3.0 * close {
            points.extend([from.move_towards(to, close), to.move_towards(from, close)]);
        }
        points.push(to);
    }
    let narrowest = corners[1..].iter().map(|corner| corner.level).min().unwrap_or(room.wide);
    Path::new(points, (TUBE * room.radius(narrowest.max(room.wide - 1))).clamp(0.011, 1000.0) as f32)
}
