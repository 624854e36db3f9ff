//! A school's place in its leap, to and from a snapshot.

use glam::{DVec3, IVec2, IVec3, Vec3};

use crate::gpu::layout::{BOUNDS_BIAS, Motion, Position, Stride};
use crate::gpu::{Gpu, Region, fixed};
use crate::roster::Member;

/// What the schedule knows of a school. `wgsl/schedule/stride.wgsl` says what it is for.
#[derive(Clone, Debug, Default)]
pub struct Leap {
    /// In steps: its length, or zero while the school sleeps, and how much of it the world has yet to take.
    pub length: u32,
    pub ahead: u32,
    /// Whether the next two are as of the last step.
    pub is_current: bool,
    /// The low and the high corner of the box round its fish, in whole metres.
    pub bounds: Option<[IVec3; 2]>,
    /// The x and z of its home, in wrapped fixed point.
    pub home: IVec2,
    /// While it is ahead: each fish's position and velocity as the leap began, in id order.
    pub starts: Vec<(DVec3, Vec3)>,
}

impl Leap {
    /// With no starts. It is `None` if the next step would make no use of the stride.
    pub fn of(stride: &Stride, serial: u32, placings: u32, step: u32) -> Option<Self> {
        let ahead = Some(stride.reached.wrapping_sub(step)).filter(|ahead| *ahead <= stride.leap).unwrap_or(0);
        let is_recent = stride.seen_at.wrapping_add(1) == step;
        let corner = |biased: [u32; 3]| IVec3::from(biased.map(|word| word.wrapping_sub(BOUNDS_BIAS) as i32));
        (stride.serial == serial.wrapping_add(1) && (is_recent || ahead > 0)).then(|| Self {
            length: stride.leap,
            ahead,
            is_current: is_recent && stride.placings == placings,
            bounds: (stride.high[0] != 0).then(|| [corner(stride.not_low.map(|word| !word)), corner(stride.high)]),
            home: stride.home.into(),
            starts: Vec::new(),
        })
    }

    /// For a school whose fish have just been written, in id order.
    pub fn restore(&self, gpu: &mut Gpu, member: &Member, step: u32) {
        let biased = |corner: IVec3| corner.to_array().map(|metres| (metres as u32).wrapping_add(BOUNDS_BIAS));
        let stride = Stride {
            high: self.bounds.map_or([0; 3], |[_, high]| biased(high)),
            not_low: self.bounds.map_or([0; 3], |[low, _]| biased(low).map(|word| !word)),
            serial: member.id.serial.wrapping_add(1),
            placings: member.history.placings.wrapping_sub(u32::from(!self.is_current)),
            home: self.home.into(),
            seen_at: step.wrapping_sub(1),
            reached: step.wrapping_add(self.ahead),
            leap: self.length,
            ..Default::default()
        };
        let positions = self.starts.iter().map(|(position, _)| Position { fixed: fixed::wrap(*position), owner: 0 });
        let motions = self.starts.iter().map(|(_, velocity)| Motion { velocity: velocity.to_array(), tag: 0 });
        write(gpu, Region::Strides, member.id.index, &[stride]);
        write(gpu, Region::PreviousPositions, member.first, &Vec::from_iter(positions));
        write(gpu, Region::PreviousMotions, member.first, &Vec::from_iter(motions));
    }
}

fn write<T: bytemuck::Pod>(gpu: &mut Gpu, region: Region, first: u32, records: &[T]) {
    gpu.write_words(region, first * (size_of::<T>() / 4) as u32, bytemuck::cast_slice(records).to_vec());
}
