//! Learns what became of an encoder: wgpu calls its callbacks once it has run, and drops them if it is dropped.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Waker;

use crate::wgpu;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Fate {
    #[default]
    Waiting,
    Done,
    Failed,
    Dropped,
}

#[derive(Clone, Default)]
pub struct Receipt(Arc<Mutex<(Fate, Option<Waker>)>>);

/// The callback's end of a receipt.
struct Signer(Receipt);

impl Receipt {
    /// Settles when the encoder has run.
    pub fn for_work(encoder: &wgpu::CommandEncoder) -> Self {
        let receipt = Self::default();
        let signer = Signer(receipt.clone());
        encoder.on_submitted_work_done(move || signer.sign(Fate::Done));
        receipt
    }

    /// Maps the buffer when the encoder has run, and settles then.
    pub fn for_mapping(encoder: &wgpu::CommandEncoder, buffer: &wgpu::Buffer, mode: wgpu::MapMode) -> Self {
        let receipt = Self::default();
        let signer = Signer(receipt.clone());
        encoder.map_buffer_on_submit(buffer, mode, .., move |mapped| {
            signer.sign(mapped.map_or(Fate::Failed, |()| Fate::Done))
        });
        receipt
    }

    pub fn fate(&self) -> Fate {
        self.lock().0
    }

    /// As `fate`, and wakes `waker` when that changes.
    pub fn watch(&self, waker: &Waker) -> Fate {
        let mut state = self.lock();
        state.1 = Some(waker.clone());
        state.0
    }

    fn lock(&self) -> MutexGuard<'_, (Fate, Option<Waker>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Signer {
    fn sign(&self, fate: Fate) {
        let mut state = self.0.lock();
        if state.0 == Fate::Waiting {
            state.0 = fate;
        }
        let waker = state.1.take();
        drop(state);
        waker.into_iter().for_each(Waker::wake);
    }
}

impl Drop for Signer {
    fn drop(&mut self) {
        self.sign(Fate::Dropped);
    }
}
