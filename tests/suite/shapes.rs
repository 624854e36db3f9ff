//! Meshes for the tests, and a brute-force check that no fish passes through one.

use std::f32::consts::TAU;

use shoaling::glam::{DVec3, Vec3};
use shoaling::{Fish, Mesh, Simulation, Solid};

use crate::harness::{Drive, open_water};

/// Quads, each with its corners anticlockwise as seen from its front.
#[derive(Clone, Default)]
pub struct Shape(pub Vec<[Vec3; 4]>);

impl Shape {
    /// `columns` × `rows` quads of a surface over the unit square.
    pub fn sheet([columns, rows]: [u32; 2], point: impl Fn(f32, f32) -> Vec3) -> Self {
        let corner = |column: u32, row: u32| point(column as f32 / columns as f32, row as f32 / rows as f32);
        let quad = |at: u32| [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(x, y)| corner(at % columns + x, at / columns + y));
        Self((0..columns * rows).map(quad).collect())
    }

    /// Upright walls through these corners and back to the first, facing outward if they go from x toward z.
    pub fn fence(corners: &[[f32; 2]], bottom: f32, top: f32) -> Self {
        let ends = corners.iter().zip(corners.iter().cycle().skip(1));
        let wall = |(a, b): (&[f32; 2], &[f32; 2])| {
            [(a, bottom), (a, top), (b, top), (b, bottom)].map(|([x, z], y)| Vec3::new(*x, y, *z))
        };
        Self(ends.map(wall).collect())
    }

    /// The same, open between the last corner and the first.
    pub fn screen(corners: &[[f32; 2]], bottom: f32, top: f32) -> Self {
        Self(Self::fence(corners, bottom, top).0[..corners.len() - 1].to_vec())
    }

    /// A level rectangle that faces up.
    pub fn slab([x, z]: [f32; 2], [far_x, far_z]: [f32; 2], y: f32) -> Self {
        Self::sheet([1, 1], |s, t| Vec3::new(x + s * (far_x - x), y, z + t * (far_z - z)))
    }

    /// A box with no lid.
    pub fn tub(min: [f32; 3], max: [f32; 3]) -> Self {
        let ([x, bottom, z], [far_x, top, far_z]) = (min, max);
        Self::fence(&[[x, z], [far_x, z], [far_x, far_z], [x, far_z]], bottom, top)
            .and(Self::slab([x, z], [far_x, far_z], bottom).inside_out())
    }

    pub fn block(min: [f32; 3], max: [f32; 3]) -> Self {
        Self::tub(min, max).and(Self::slab([min[0], min[2]], [max[0], max[2]], max[1]))
    }

    /// A lumpy mound with no underside, of twice so many triangles.
    pub fn mound(radius: f32, quads: [u32; 2]) -> Self {
        Self::sheet(quads, |around, up| {
            let ((sin, cos), (rise, out)) = ((TAU * around).sin_cos(), (TAU * up / 4.0).sin_cos());
            Vec3::new(out * cos, rise, out * sin)
                * radius
                * (1.0 + 0.12 * (3.0 * TAU * around).sin() * (TAU * up).sin())
        })
    }

    /// A closed surface that faces outward, at `radius` from the origin in each direction.
    pub fn globe(quads: [u32; 2], radius: impl Fn(Vec3) -> f32) -> Self {
        Self::sheet(quads, |around, up| {
            let direction = match up {
                0.0 | 1.0 => Vec3::Y * (2.0 * up - 1.0),
                _ => Vec3::NEG_Y.rotate_z(TAU * up / 2.0).rotate_y(-TAU * around.fract()),
            };
            direction * radius(direction)
        })
    }

    pub fn two_sided(self) -> Self {
        self.clone().inside_out().and(self)
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub fn inside_out(self) -> Self {
        Self(self.0.into_iter().map(|[a, b, c, d]| [d, c, b, a]).collect())
    }

    pub fn mesh(&self) -> Mesh {
        let quads =
            (0..self.0.len() as u32).flat_map(|quad| [[0, 1, 2], [0, 2, 3]].map(|ends| ends.map(|end| 4 * quad + end)));
        Mesh::new(self.0.as_flattened(), &Vec::from_iter(quads)).unwrap()
    }

    pub fn solid(&self) -> Solid {
        Solid::new(&self.mesh(), [0.0; 3])
    }
}

/// Open water over a flat floor, with these solids.
pub fn among(solids: &[Solid], floor: f32, step_rate: f64) -> Simulation {
    let mut simulation = open_water(step_rate);
    simulation.set_floor(floor).unwrap();
    simulation.set_solids(solids).unwrap();
    simulation
}

/// A point in the frame of a solid's mesh.
pub fn local(solid: &Solid, point: DVec3) -> DVec3 {
    solid.rotation.as_dquat().normalize().inverse() * (point - solid.position) / solid.scale.as_dvec3()
}

fn crosses(mesh: &Mesh, from: DVec3, to: DVec3) -> bool {
    let volume = |a: DVec3, b: DVec3, c: DVec3, d: DVec3| (b - a).cross(c - a).dot(d - a) > 0.0;
    mesh.triangles().iter().any(|triangle| {
        let [a, b, c] = triangle.map(|corner| mesh.vertices()[corner as usize].as_dvec3());
        volume(a, b, c, from) != volume(a, b, c, to) && {
            let sides = [volume(from, to, a, b), volume(from, to, b, c), volume(from, to, c, a)];
            sides == [true; 3] || sides == [false; 3]
        }
    })
}

/// As `watch`, and fails at any move that crosses a triangle, as seen from its solid.
#[track_caller]
pub fn watch_solids(simulation: &mut Simulation, seconds: f64, mut look: impl FnMut(&[Fish])) {
    let mut before = simulation.fish();
    for _ in 0..(seconds * simulation.step_rate()).round() as u32 {
        let solids = Vec::from_iter(simulation.solids());
        let after = simulation.take_steps(1).fish();
        for (was, is) in solids.iter().zip(simulation.solids()) {
            for (old, new) in before.iter().zip(&after) {
                let crossed = crosses(&is.mesh, local(was, old.position), local(&is, new.position));
                assert!(!crossed, "at step {}, {old:?} went through {is:?} to {}", simulation.steps(), new.position);
            }
        }
        look(&after);
        before = after;
    }
}

/// Whether a point is within so many metres of a wall.
pub fn is_near_wall(simulation: &Simulation, point: DVec3, metres: f32) -> bool {
    simulation.cast_sphere(point, point, metres).unwrap().is_some()
}

/// The longest that any fish stays within 0.1 m of one place, in frames.
pub fn longest_stay(film: &[Vec<Fish>]) -> usize {
    let stay = |id: usize, from: usize| {
        film[from..].iter().take_while(|fish| fish[id].position.distance(film[from][id].position) < 0.1).count() - 1
    };
    (0..film[0].len()).flat_map(|id| (0..film.len()).map(move |from| stay(id, from))).max().unwrap()
}
