//! Records the kernels of `wgsl/query/`.

use crate::gpu::buffers::{Buffers, COUNTER_BYTES};
use crate::gpu::layout::{self, CENSUS_SLOTS, DIGIT_VALUES, DIGITS};
use crate::gpu::readback::{Readback, ReadbackPlan};
use crate::gpu::shader::{begin_pass, shader};
use crate::gpu::{Gpu, memory};
use crate::{Result, wgpu};

const HEAD_BYTES: u64 = size_of::<layout::AnswerHead>() as u64;

shader! {
    pub struct Select { enclose, sift, narrow, set_state }
    module: QUERY,
    bindings: Resources {
        task: Uniform, schools: Read, positions: Write, motions: Write, sorted_positions: Write, answer: Write,
        memories: Write, data: Read, bvh: Read,
    },
}

shader! {
    pub struct Count { census }
    module: CENSUS,
    bindings: Resources { task: Uniform, schools: Read, positions: Read, motions: Read, answer: Write, grid: Read },
}

#[derive(Clone)]
pub struct QueryKernels {
    select: Select,
    count: Count,
}

struct Resources<'a> {
    task: &'a wgpu::Buffer,
    schools: &'a wgpu::Buffer,
    positions: &'a wgpu::Buffer,
    motions: &'a wgpu::Buffer,
    sorted_positions: &'a wgpu::Buffer,
    answer: &'a wgpu::Buffer,
    grid: &'a wgpu::Buffer,
    memories: &'a wgpu::Buffer,
    data: &'a wgpu::Buffer,
    bvh: &'a wgpu::Buffer,
}

#[derive(Clone, Copy)]
pub enum Task {
    /// Lists the fish that match, or the nearest of them.
    Select,
    /// Finds one fish by its id.
    SetState,
    /// Sums up so many schools.
    Census(u32),
}

pub struct Question {
    pub task: Task,
    pub query: layout::Query,
}

impl Question {
    fn has_a_solid(&self) -> bool {
        self.query.solid.mesh_end != 0
    }

    /// The bytes of its answer, and those that its kernels use in all.
    fn bytes(&self) -> (u64, u64) {
        let listing = HEAD_BYTES + u64::from(self.query.capacity) * size_of::<layout::FoundFish>() as u64;
        let enclosure_words = if self.has_a_solid() { self.query.threads.div_ceil(32) } else { 0 };
        match self.task {
            Task::Select => (listing, listing + 4 * u64::from(DIGIT_VALUES + enclosure_words)),
            Task::SetState => (listing, listing),
            Task::Census(schools) => {
                let tallies = HEAD_BYTES + u64::from(schools) * size_of::<layout::Tally>() as u64;
                (tallies, tallies)
            }
        }
    }
}

impl QueryKernels {
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        Ok(Self { select: Select::new(device)?, count: Count::new(device)? })
    }

    fn record(self, pass: &mut wgpu::ComputePass<'_>, resources: &Resources<'_>, question: &Question) {
        let (Self { mut select, mut count }, slots) = (self, question.query.threads);
        match question.task {
            Task::Select => {
                select.bind(pass, resources);
                if question.has_a_solid() {
                    select.enclose.dispatch(pass, slots);
                }
                for _ in 0..DIGITS {
                    select.sift.dispatch(pass, slots);
                    select.narrow.dispatch(pass, 1);
                }
                select.sift.dispatch(pass, slots);
            }
            Task::SetState => {
                select.bind(pass, resources);
                select.set_state.dispatch(pass, slots);
            }
            Task::Census(_) => {
                count.bind(pass, resources);
                count.census.dispatch(pass, slots.div_ceil(CENSUS_SLOTS));
            }
        }
    }
}

/// What a simulation asks its questions with. It is made at the first, so that one that asks none compiles nothing.
pub struct Asker {
    /// Each question binds a clone, so that none keeps alive the buffers that the simulation has outgrown.
    kernels: QueryKernels,
    query: wgpu::Buffer,
    answer: wgpu::Buffer,
}

impl Asker {
    pub fn new(device: &wgpu::Device, kernels: QueryKernels) -> Result<Self> {
        let query = memory::uniform(device, "shoaling query", size_of::<layout::Query>())?;
        Ok(Self { kernels, query, answer: memory::storage(device, "shoaling answer", 1024)? })
    }

    pub fn bytes(&self) -> u64 {
        self.query.size() + self.answer.size()
    }

    /// Runs the kernels, and reads back the answer and the counters.
    pub fn ask(&mut self, gpu: &mut Gpu, encoder: &mut wgpu::CommandEncoder, question: &Question) -> Result<Readback> {
        let (answer_bytes, all_bytes) = question.bytes();
        if all_bytes > self.answer.size() {
            self.answer = memory::storage(&gpu.device, "shoaling answer", all_bytes.next_power_of_two())?;
        }
        let sources = [(&self.answer, 0..answer_bytes), (&gpu.buffers.grid, 0..COUNTER_BYTES)];
        let plan = ReadbackPlan::new(&gpu.device, &sources)?;
        self.act(gpu, encoder, question)?;
        plan.record(gpu, encoder)
    }

    /// Runs the kernels for what they do.
    pub fn act(&mut self, gpu: &mut Gpu, encoder: &mut wgpu::CommandEncoder, question: &Question) -> Result<()> {
        let query =
            layout::Query { neighbour_counts_at: (gpu.buffers.neighbour_count_offset(0) / 4) as u32, ..question.query };
        gpu.write_uniform(encoder, &self.query, &query)?;
        encoder.clear_buffer(&self.answer, 0, Some(question.bytes().1));

        let Buffers { schools, positions, motions, sorted_positions, grid, memories, data, bvh, .. } = &gpu.buffers;
        let (task, answer) = (&self.query, &self.answer);
        let resources =
            Resources { task, schools, positions, motions, sorted_positions, answer, grid, memories, data, bvh };
        self.kernels.clone().record(&mut begin_pass(encoder, None), &resources, question);
        Ok(())
    }
}
