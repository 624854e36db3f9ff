//! Poses a model on the host, for a file. It is `fish_play` of `wgsl/shared/swim.wgsl`, and a test holds it so.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::BakedModel;
use super::baked::CLIP_REACH;

/// How a fish holds its body.
#[derive(Clone, Copy)]
pub struct Posture {
    /// In radians.
    pub tail_phase: f32,
    /// How far its tail swings to each side, in body lengths.
    pub swing: f32,
    pub bend: f32,
}

impl BakedModel {
    /// A vertex's position and normal.
    pub(crate) fn posed(&self, index: usize, Posture { tail_phase, swing, bend }: Posture) -> [Vec3; 2] {
        let [mut point, mut normal] = [self.vertices[index].position, self.vertices[index].normal].map(Vec3::from);
        let (mut aside, mut slope) = (0.0, 0.0);
        if self.clip.seconds.is_some() {
            let frames = self.clip.size.depth_or_array_layers as usize;
            let at = tail_phase / TAU * frames as f32;
            let [before, after] = [0, 1].map(|next| self.clip_frame(index, (at as usize + next) % frames));
            point += before[0].lerp(after[0], at.fract());
            normal = before[1].lerp(after[1], at.fract());
        } else {
            let behind = 0.5 - point.z;
            let (reach, growth) = (swing * (0.2 - 0.7 * behind + 1.5 * behind * behind), swing * (3.0 * behind - 0.7));
            let (sin, cos) = (tail_phase - 5.5 * behind).sin_cos();
            (aside, slope) = (reach * sin, 5.5 * reach * cos - growth * sin);
        }
        let from_pivot = point.z - 0.1;
        [
            point + Vec3::X * (aside + 0.7 * bend * from_pivot * from_pivot),
            (normal - Vec3::Z * (slope + 1.4 * bend * from_pivot) * normal.x).normalize_or_zero(),
        ]
    }

    /// A vertex's offset and normal in one frame of the clip.
    fn clip_frame(&self, index: usize, frame: usize) -> [Vec3; 2] {
        let layer = (self.clip.size.width * self.clip.size.height) as usize;
        let texel: [u8; 8] = self.clip.bytes.as_chunks().0[frame * layer + index];
        let offset = [0, 2, 4].map(|at| f32::from(i16::from_le_bytes([texel[at], texel[at + 1]])) / 32_767.0);
        let folded = Vec2::from([6, 7].map(|at| f32::from(texel[at].cast_signed()) / 127.0));
        let z = 1.0 - folded.abs().element_sum();
        [CLIP_REACH * Vec3::from(offset), (folded + folded.signum() * z.min(0.0)).extend(z)]
    }
}
