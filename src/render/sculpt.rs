//! A procedural fish as a model, for a file. The shape is that of `wgsl/draw/fish_shape.wgsl`, and a test holds it so.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Vec2, Vec3};

use super::fish::NEAR_PARTS;
use super::mesh::Grids;
use super::parts::smooth_normals;
use super::{BakedClip, BakedModel, Look, ModelPart, ModelVertex, Paint};

const BODY_LENGTH: f32 = 0.84;
/// Where an eye is along the body, and how much of the way from the flank's middle to the back.
const EYE: [f32; 2] = [0.107, 0.2];

impl Look {
    /// Its colours are on its vertices, so its patches are soft and the same for every fish.
    pub(crate) fn sculpt(&self) -> BakedModel {
        let mut grids = Grids::<[[f32; 3]; 2]>::default();
        for (part, &[along, across]) in NEAR_PARTS.iter().enumerate() {
            // In this order the body's faces are wound outward.
            grids.add([across, along], |t, s| {
                let point = self.rest_point(part, if part == 0 { s.powf(1.4) } else { s }, t);
                [point, self.color_at(point, if part == 0 { -(TAU * t).cos() } else { 0.45 })].map(Into::into)
            });
        }
        for side in [-1.0, 1.0] {
            let centre = self.body_point(EYE[0], 0.5 + 0.25 * side * (1.0 - EYE[1]));
            grids.add([8, 2], |around, out| {
                let rim = Vec2::from_angle(side * TAU * around) * (0.5 * PI * out).sin();
                let dome = Vec3::new(0.4 * side * (0.5 * PI * out).cos(), rim.y, rim.x);
                [(centre + self.eye_size * dome).into(), [0.01; 3]]
            });
        }
        let triangles = grids.indices.as_chunks().0.to_vec();
        let positions = Vec::from_iter(grids.vertices.iter().map(|[position, _]| Vec3::from(*position)));
        let vertices = grids.vertices.iter().zip(smooth_normals(&positions, &triangles)).map(|(vertex, normal)| {
            let [position, [red, green, blue]] = *vertex;
            ModelVertex {
                position,
                normal: normal.normalize_or(Vec3::X).into(),
                uv: [0.0; 2],
                color: [red, green, blue, 1.0],
            }
        });
        BakedModel {
            vertices: vertices.collect(),
            parts: vec![ModelPart::new(triangles, Paint::plain())],
            clip: BakedClip::default(),
            radius: 1.0,
            tints: [[1.0; 3]; 2],
        }
    }

    fn body_point(&self, along: f32, around: f32) -> Vec3 {
        let swell = (PI * along.clamp(1e-6, 1.0).powf(0.66)).sin().max(1e-6);
        let girth = swell.powf(0.72 + 0.53 * along).lerp(1.0, 0.22 * smoothstep(0.3, 1.0, along));
        let half_size = 0.5 * girth * Vec2::new(self.width * (1.0 - 0.75 * along.powi(4)), self.height);
        (half_size * Vec2::from(((2.0 * around - 1.0) * PI).sin_cos())).extend(0.5 - BODY_LENGTH * along)
    }

    /// The parts are the body, the tail, the dorsal and anal fins, and the side fins.
    fn rest_point(&self, part: usize, s: f32, t: f32) -> Vec3 {
        match part {
            0 => self.body_point(s, t),
            1 => {
                let rise = 2.0 * t - 1.0;
                let reach = 0.2 * (1.0 - self.tail_fork * (1.0 - rise.abs()));
                Vec3::new(
                    0.0,
                    0.5 * rise * (0.22 * self.height).lerp(self.tail_span, s),
                    0.53 - BODY_LENGTH - s * reach,
                )
            }
            2 | 3 => {
                let (along, around, up) =
                    if part == 2 { (0.36 + 0.24 * s, 0.5, 1.0) } else { (0.68 + 0.16 * s, 0.0, -0.4) };
                let height = t * self.dorsal_fin * up * (3.0 * s).min(0.15 + 1.9 * (1.0 - s) * (1.0 - s));
                self.body_point(along, around) * Vec3::new(0.0, 0.9, 1.0) + Vec3::new(0.0, height, -0.6 * height.abs())
            }
            _ => {
                let side = if part == 4 { 1.0 } else { -1.0 };
                let spread = t * self.side_fins * (1.0 - 0.55 * s * s);
                self.body_point(0.24 + 0.07 * s, 0.5 + 0.33 * side)
                    + spread * Vec3::new(0.8 * side, -0.3, -0.45 - 0.7 * s)
            }
        }
    }

    /// `rise` runs from -1 at the belly to 1 at the back.
    fn color_at(&self, point: Vec3, rise: f32) -> Vec3 {
        let blotch =
            0.5 + 0.3 * (17.0 * point.z + 9.0 * point.x + 2.0).sin() + 0.25 * smoothstep(-0.9, 0.2, rise) - 0.25;
        let plain = self.belly_color.lerp(self.back_color, smoothstep(0.1, 0.75, rise));
        plain.lerp(self.patch_color, smoothstep(0.0, 0.05, blotch + self.patches - 1.0))
    }
}

fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
