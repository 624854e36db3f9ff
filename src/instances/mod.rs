//! Draw instances, filled and culled on the GPU.

pub mod fill;
pub mod poses;
mod record;
mod view;

use std::collections::BTreeMap;
use std::ops::Range;

use self::fill::{Fill, Label, Leaps, Resources};
pub use self::record::FishInstance;
pub use self::view::View;
use crate::error::check;
use crate::gpu::buffers::Buffers;
use crate::gpu::layout;
use crate::gpu::memory;
use crate::gpu::shader::begin_pass;
use crate::simulation::drawing::Drawable;
use crate::{Error, Result, Simulation, Species, limits, wgpu};

const INSTANCE_BYTES: u64 = size_of::<FishInstance>() as u64;
const POSE_BYTES: u64 = 32;
/// Five words serve `draw_indexed_indirect`, and their first four `draw_indirect`.
type DrawArguments = [u32; 5];
/// Batches start at multiples of 256 bytes, so that each can be bound as storage.
const BATCH_ALIGNMENT: u32 = 16;

/// A look's record in the buffer of draws: `LookDraws` in `wgsl/draw/instances.wgsl`.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct LookDraws {
    arguments: [DrawArguments; 2],
    starts: [u32; 2],
    clip_rate: f32,
    radius: f32,
}

/// Whether a batch holds the fish within [`View::detail_distance`], or those beyond it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Detail {
    /// Near enough for the full mesh.
    Near,
    /// Far enough for a cheap one.
    Far,
}

/// The fish of one look at one level of detail, whatever their schools: one indirect draw.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Batch {
    /// Their [`Species::look`].
    pub look: u32,
    /// Their level of detail.
    pub detail: Detail,
    /// The bytes of [`Instances::buffer`] to bind. The visible fish are at the front, in no fixed order.
    pub instances: Range<u64>,
    /// The offset of its arguments in [`Instances::draw_arguments`].
    pub arguments: u64,
}

/// A buffer of [`FishInstance`]s for one camera, and the indirect arguments that draw them.
///
/// A simulation without one does no work for drawing. `docs/embedding.md` shows it in a frame.
pub struct Instances {
    leaps: Leaps,
    fill: Fill,
    label: Label,
    view: wgpu::Buffer,
    poses: wgpu::Buffer,
    instances: wgpu::Buffer,
    draws: wgpu::Buffer,
    looks: Vec<LookDraws>,
    batches: Vec<Batch>,
    /// The step and the fraction of the last update.
    drawn: Option<(u64, f32)>,
}

impl Instances {
    /// Instances with no fish in them yet.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] and [`Error::Shader`].
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        use wgpu::BufferUsages as Use;
        let draws_usage = Use::INDIRECT | Use::STORAGE | Use::COPY_DST | Use::COPY_SRC;
        Ok(Self {
            leaps: Leaps::new(device)?,
            fill: Fill::new(device)?,
            label: Label::new(device)?,
            view: memory::uniform(device, "shoaling view", size_of::<layout::View>())?,
            poses: memory::storage(device, "shoaling poses", POSE_BYTES)?,
            instances: instance_buffer(device, INSTANCE_BYTES)?,
            draws: memory::buffer(
                device,
                "shoaling draws",
                size_of::<[LookDraws; Species::LOOKS as usize]>() as u64,
                draws_usage,
            )?,
            looks: vec![LookDraws { radius: 1.0, ..Default::default() }; Species::LOOKS as usize],
            batches: Vec::new(),
            drawn: None,
        })
    }

    /// The limits to create a device with, to simulate and draw `fish`. The defaults draw 1.6 million, or half
    /// that with a [`detail_distance`](View::detail_distance); these allow for one.
    pub fn required_limits(fish: u32) -> wgpu::Limits {
        limits::with_binding(2 * (u64::from(fish) + u64::from(BATCH_ALIGNMENT * Species::LOOKS)) * INSTANCE_BYTES)
    }

    /// Says how many vertices, or indices, the mesh of a look has, for its indirect arguments from the next update on.
    /// Until then they draw nothing.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless the look is below [`Species::LOOKS`].
    pub fn set_mesh(&mut self, look: u32, detail: Detail, elements: u32) -> Result<()> {
        self.look(look).map(|draws| draws.arguments[usize::from(detail == Detail::Far)][0] = elements)
    }

    /// Says how a look's model moves. With the `seconds` of a clip, [`tail_phase`](FishInstance::tail_phase) goes round
    /// once in that time at cruising speed, and faster or slower with the fish's effort. A fish is culled as a ball of
    /// `radius` body lengths, which is 1 until it is set.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless the look is below [`Species::LOOKS`], and the numbers are above zero.
    pub fn set_motion(&mut self, look: u32, seconds: Option<f32>, radius: f32) -> Result<()> {
        seconds.map_or(Ok(()), |seconds| check("seconds", seconds, 1e-3..=1e6))?;
        check("radius", radius, 1e-3..=1e6)?;
        self.look(look).map(|draws| (draws.clip_rate, draws.radius) = (seconds.map_or(0.0, f32::recip), radius))
    }

    fn look(&mut self, look: u32) -> Result<&mut LookDraws> {
        check("look", look, 0..=Species::LOOKS - 1).map(|()| &mut self.looks[look as usize])
    }

    /// Records the work that fills the instances. Call it once a frame, after the frame's steps and before its render
    /// pass. It returns true if it replaced [`buffer`](Self::buffer) with a larger one, so that bind groups of yours
    /// that hold it must be made again.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a view out of range, or more fish than the device's limits can draw.
    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &mut Simulation,
        view: &View,
    ) -> Result<bool> {
        let mut uniform = view.to_gpu()?;
        let (steps, step_rate) = (simulation.steps(), simulation.step_rate());
        let fish =
            simulation.drawable(encoder, |centre, radius| view::may_show(&uniform, centre - view.origin, radius))?;
        let batches = plan_batches(fish.fish_by_look, view.detail_distance.is_some());
        let replaced = self.make_room(encoder, &fish, &batches)?;

        for batch in &batches {
            let start = (batch.instances.start / INSTANCE_BYTES) as u32;
            self.looks[batch.look as usize].starts[usize::from(batch.detail == Detail::Far)] = start;
        }
        let looks = fish.fish_by_look.last_key_value().map_or(1, |(last, _)| *last as usize + 1);
        let (step, fraction) = self.drawn.unwrap_or((steps, view.fraction));
        let steps_passed = steps as f64 - step as f64 + f64::from(view.fraction - fraction);
        uniform.elapsed = (steps_passed.max(0.0) / step_rate) as f32;
        uniform.dt = step_rate.recip() as f32;
        (uniform.threads, uniform.stretches, uniform.step) = (fish.in_view.threads, fish.in_view.table, steps as u32);

        let mut upload = fish.gpu.uploads.begin(encoder);
        fish.gpu.epochs.write_guarded(&mut upload, &self.view, &uniform)?;
        upload.write(&[&self.draws], 0, &self.looks[..looks])?;
        drop(upload);

        let Buffers { schools, positions, motions, sorted_positions, sorted_motions, data, strides, capacity, .. } =
            &fish.gpu.buffers;
        let resources = Resources {
            task: &self.view,
            schools,
            positions,
            motions,
            previous_positions: sorted_positions,
            previous_motions: sorted_motions,
            data,
            strides,
            poses: &self.poses,
            instances: &self.instances,
            draws: &self.draws,
        };
        let pass = &mut begin_pass(encoder, None);
        if fish.has_strides {
            self.leaps.record(pass, &resources, capacity.schools);
        }
        self.fill.record(pass, &resources, uniform.threads);
        if let Some(last) = batches.last().filter(|_| capacity.has_data) {
            self.label.record(pass, &resources, (last.instances.end / INSTANCE_BYTES) as u32);
        }
        self.batches = batches;
        self.drawn = Some((steps, view.fraction));
        Ok(replaced)
    }

    /// The batches of the last update that may hold fish.
    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    /// The instances, with usage `VERTEX | STORAGE | COPY_SRC`. An update may replace it.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.instances
    }

    /// The batches' arguments, for `draw_indirect` and `draw_indexed_indirect` alike. The second word of each is its
    /// number of visible fish. This buffer is never replaced.
    pub fn draw_arguments(&self) -> &wgpu::Buffer {
        &self.draws
    }

    fn make_room(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        fish: &Drawable<'_>,
        batches: &[Batch],
    ) -> Result<bool> {
        let device = &fish.gpu.device;
        let (bytes, pose_bytes) =
            (batches.last().map_or(0, |batch| batch.instances.end), u64::from(fish.slots) * POSE_BYTES);
        if bytes <= self.instances.size() && pose_bytes <= self.poses.size() {
            return Ok(false);
        }
        let most = device.limits().max_storage_buffer_binding_size.min(device.limits().max_buffer_size);
        if bytes.max(pose_bytes) > most {
            let fish: u32 = fish.fish_by_look.values().sum();
            let room = u64::from(fish) * most / bytes.max(pose_bytes);
            let fix = format!("this device can draw {room}; create it with `Instances::required_limits`");
            return Err(Error::invalid("fish", fish, fix));
        }
        if pose_bytes > self.poses.size() {
            let ample = u64::from(fish.gpu.buffers.capacity.slots).min(most / POSE_BYTES) * POSE_BYTES;
            let poses = memory::storage(device, "shoaling poses", ample)?;
            encoder.copy_buffer_to_buffer(&self.poses, 0, &poses, 0, self.poses.size());
            self.poses = poses;
        }
        if bytes <= self.instances.size() {
            return Ok(false);
        }
        let ample = bytes.max(self.instances.size() * 3 / 2).min(most) / INSTANCE_BYTES * INSTANCE_BYTES;
        self.instances = instance_buffer(device, ample)?;
        Ok(true)
    }
}

impl std::fmt::Debug for Instances {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Instances").field("batches", &self.batches).finish_non_exhaustive()
    }
}

fn instance_buffer(device: &wgpu::Device, bytes: u64) -> Result<wgpu::Buffer> {
    use wgpu::BufferUsages as Use;
    memory::buffer(device, "shoaling instances", bytes, Use::VERTEX | Use::STORAGE | Use::COPY_SRC)
}

/// Gives each batch room for all its look's fish. Packed batches would need `first_instance` in indirect draws, which
/// is an optional feature.
fn plan_batches(fish_by_look: &BTreeMap<u32, u32>, with_far: bool) -> Vec<Batch> {
    let details = &[Detail::Near, Detail::Far][..1 + usize::from(with_far)];
    let mut batches: Vec<Batch> = Vec::new();
    for (&look, fish) in fish_by_look.iter().filter(|(_, fish)| **fish > 0) {
        for (level, &detail) in details.iter().enumerate() {
            let start = batches.last().map_or(0, |batch| batch.instances.end);
            let instances = start..start + u64::from(fish.next_multiple_of(BATCH_ALIGNMENT)) * INSTANCE_BYTES;
            let arguments = (look as usize * size_of::<LookDraws>() + level * size_of::<DrawArguments>()) as u64;
            batches.push(Batch { look, detail, instances, arguments });
        }
    }
    batches
}
