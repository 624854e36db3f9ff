//! The instance that a vertex shader receives.

use crate::gpu::layout::twins;
use crate::{shaders, wgpu};

twins! {
    /// One drawn fish, as it lies in the instance buffer. Its mesh should be one unit long and centred, with the nose
    /// toward +Z and the back toward +Y.
    #[non_exhaustive]
    pub struct FishInstance {
        /// Metres from [`View::origin`](crate::View::origin), between the last two steps.
        position: [f32; 3],
        /// Its body length, in metres.
        scale: f32,
        /// Where the last update drew it, from this update's origin: for motion vectors.
        previous_position: [f32; 3],
        /// From 0 to 2π with each beat of the tail, or each cycle of a clip. It beats faster as the fish swims faster.
        tail_phase: f32,
        /// A unit quaternion (x, y, z, w) that turns the mesh into the world, with banking.
        orientation: [f32; 4],
        /// The species' glow, times [`View::night`](crate::View::night).
        glow: f32,
        /// The curvature of its path, in radians per body length; positive toward the mesh's +X.
        bend: f32,
        /// Its school's [index](crate::SchoolId::index).
        school: u32,
        /// Its id within the school. An instance's place in the buffer changes; this does not.
        id: u32,
        /// 0 while it swims, 1 when it is stranded, and 2 when it is held. Later releases may add states.
        state: u32,
        /// The word that [`set_fish_data`](crate::Simulation::set_fish_data) gave it.
        data: u32,
        /// Packed: read it with [`startle`](Self::startle) and [`stroke`](Self::stroke), or with
        /// [`SWIM_WGSL`](Self::SWIM_WGSL).
        effort: u32,
        /// Packed: what leads back to its last pose, for `fish_previous_pose`.
        turn_back: u32,
    }
}

impl FishInstance {
    /// WGSL to put before your shader: the struct `FishInstance`, for reading the buffer as storage, and
    /// `fish_rotate(orientation, vector)`.
    pub const WGSL: &str = shaders::INSTANCE;

    /// WGSL that makes any mesh swim as the library's own fish do. It includes [`WGSL`](Self::WGSL), so use it in place
    /// of that, with [`PACKED_LAYOUT`](Self::PACKED_LAYOUT) or with the buffer bound as storage.
    ///
    /// | it has | for |
    /// |---|---|
    /// | `FishPackedInput`, `fish_instance(input)` | A vertex shader's parameter, and the `FishInstance` in it |
    /// | `fish_pose(fish)`, `fish_previous_pose(fish)` | Its `FishPose` in this update and the last |
    /// | `fish_swim(pose, point, normal)` | A `FishVertex`: the `position` and `normal` of a mesh's vertex |
    /// | `fish_play(pose, point, normal, clip, index)` | The same for a baked model, with its clip if it has one |
    /// | `fish_data(fish)`, `fish_startle(fish)`, `fish_variation(fish)` | Your word, its startle, and a random number |
    ///
    /// Later releases may add fields and names, and pack the last words in another way. So get the structs from these
    /// functions, and begin no name of your own with `fish_` or `Fish`.
    pub const SWIM_WGSL: &str = shaders::SWIM;

    /// The instance buffer's layout for `FishPackedInput`, at locations 6 to 15. Locations 0 to 5 are left for your
    /// mesh.
    pub const PACKED_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            6 => Float32x3, 7 => Float32, 8 => Float32x3, 9 => Float32, 10 => Float32x4,
            11 => Float32, 12 => Float32, 13 => Uint32, 14 => Uint32, 15 => Uint32x4,
        ],
    };

    /// The word that [`set_fish_data`](crate::Simulation::set_fish_data) gave it.
    pub fn data(&self) -> u32 {
        self.data
    }

    /// From 0 to 1: how much it is darting. A renderer can flash its flanks by this.
    pub fn startle(&self) -> f32 {
        f32::from(self.effort.to_le_bytes()[0]) / 255.0
    }

    /// From 0 to 1: how hard its tail beats. It is near zero in a glide, and 1 for a fish that does not glide.
    pub fn stroke(&self) -> f32 {
        f32::from(self.effort.to_le_bytes()[1]) / 255.0
    }
}
