//! Learns when a buffer is mapped. wgpu calls an encoder's callbacks once it is submitted, and drops them if it is
//! dropped.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Waker;

use crate::wgpu;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Status {
    #[default]
    Waiting,
    Done,
    Failed,
    Dropped,
}

#[derive(Clone, Default)]
pub struct Receipt(Arc<Mutex<(Status, Option<Waker>)>>);

/// The callback's end of a receipt.
struct Sender(Receipt);

impl Receipt {
    /// Maps the buffer after the submit, and settles then.
    pub fn for_mapping(encoder: &wgpu::CommandEncoder, buffer: &wgpu::Buffer, mode: wgpu::MapMode) -> Self {
        let receipt = Self::default();
        let sender = Sender(receipt.clone());
        encoder.map_buffer_on_submit(buffer, mode, .., move |mapped| {
            sender.send(mapped.map_or(Status::Failed, |()| Status::Done))
        });
        receipt
    }

    pub fn status(&self) -> Status {
        self.lock().0
    }

    /// As `status`, and wakes `waker` when that changes.
    pub fn watch(&self, waker: &Waker) -> Status {
        let mut state = self.lock();
        state.1 = Some(waker.clone());
        state.0
    }

    fn lock(&self) -> MutexGuard<'_, (Status, Option<Waker>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sender {
    fn send(&self, status: Status) {
        let mut state = self.0.lock();
        if state.0 == Status::Waiting {
            state.0 = status;
        }
        let waker = state.1.take();
        drop(state);
        waker.into_iter().for_each(Waker::wake);
    }
}

impl Drop for Sender {
    fn drop(&mut self) {
        self.send(Status::Dropped);
    }
}
