//! Records the kernels of `wgsl/query/`.

use super::buffers::COUNTER_BYTES;
use super::kernels::{Binding, Kernels};
use super::readback::{Readback, ReadbackPlan};
use super::{Gpu, layout, memory, shaders};
use crate::{Result, wgpu};

const HEAD_BYTES: u64 = size_of::<layout::AnswerHead>() as u64;

pub struct Question<'a> {
    pub query: layout::Query,
    pub dispatches: &'a [(&'a str, u32)],
    /// The bytes that follow the answer's head.
    pub answer_bytes: u64,
    /// The bytes after those that the kernels work in.
    pub work_bytes: u64,
}

impl<'a> Question<'a> {
    /// One whose answer is a list of fish.
    pub fn listing(query: layout::Query, dispatches: &'a [(&'a str, u32)]) -> Self {
        let answer_bytes = u64::from(query.capacity) * size_of::<layout::FoundFish>() as u64;
        Self { query, dispatches, answer_bytes, work_bytes: 0 }
    }
}

/// It is made at the first question, so that a simulation that asks none compiles none of this.
#[derive(Clone)]
pub struct Queries {
    kernels: Kernels,
    query: wgpu::Buffer,
    answer: wgpu::Buffer,
}

impl Queries {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let query = memory::uniform(&gpu.device, "shoaling query", size_of::<layout::Query>())?;
        let answer = memory::storage(&gpu.device, "shoaling answer", 1024)?;
        Ok(Self {
            kernels: Kernels::new(&gpu.device, &[shaders::QUERY], &bindings(gpu, &query, &answer)),
            query,
            answer,
        })
    }

    pub fn bytes(&self) -> u64 {
        self.query.size() + self.answer.size()
    }

    /// Runs the kernels, and reads back the answer and the counters.
    pub fn ask(
        &mut self,
        gpu: &mut Gpu,
        encoder: &mut wgpu::CommandEncoder,
        question: &Question<'_>,
        step: u64,
    ) -> Result<Readback> {
        let bytes = HEAD_BYTES + question.answer_bytes + question.work_bytes;
        if bytes > self.answer.size() {
            self.answer = memory::storage(&gpu.device, "shoaling answer", bytes.next_power_of_two())?;
        }
        let sources = [(&self.answer, 0..HEAD_BYTES + question.answer_bytes), (&gpu.buffers.grid, 0..COUNTER_BYTES)];
        let plan = ReadbackPlan::new(&gpu.device, &sources)?;
        self.act(gpu, encoder, question)?;
        plan.record(gpu, encoder, step)
    }

    /// Runs the kernels for what they do.
    pub fn act(&mut self, gpu: &mut Gpu, encoder: &mut wgpu::CommandEncoder, question: &Question<'_>) -> Result<()> {
        let query = layout::Query { notes_at: (gpu.buffers.note_offset(0) / 4) as u32, ..question.query };
        gpu.uploads.begin(encoder).write(&[&self.query], 0, &[query])?;
        encoder.clear_buffer(&self.answer, 0, Some(HEAD_BYTES + question.answer_bytes + question.work_bytes));
        self.kernels.bind(&gpu.device, &bindings(gpu, &self.query, &self.answer));
        self.kernels.run(encoder, None, question.dispatches);
        Ok(())
    }
}

fn bindings(gpu: &Gpu, query: &wgpu::Buffer, answer: &wgpu::Buffer) -> [Binding; 7] {
    let buffers = gpu.buffers.clone();
    [
        Binding::Uniform(query.clone()),
        Binding::Read(buffers.schools),
        Binding::Write(buffers.positions),
        Binding::Write(buffers.motions),
        Binding::Write(buffers.sorted_positions),
        Binding::Write(answer.clone()),
        Binding::Read(buffers.grid),
    ]
}
