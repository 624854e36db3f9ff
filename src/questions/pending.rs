//! An answer that the GPU has yet to give.

use std::pin::Pin;
use std::task::{Context, Poll};

use crate::gpu::readback::Readback;
use crate::{Error, Result};

type Decode<T> = Box<dyn FnOnce(&[&[u8]]) -> T + Send + Sync>;

/// An answer that arrives once its encoder has been submitted and the GPU has run it, usually a frame or two later.
///
/// Call [`try_take`](Self::try_take) each frame, or `.await` it. On native back ends wgpu only notices finished work
/// during `Queue::submit` or `Device::poll`. Dropping it is harmless, and does not undo what was recorded.
#[must_use = "the answer is lost when this is dropped"]
pub struct Pending<T> {
    waiting: Option<(Readback, Decode<T>)>,
}

impl<T> Pending<T> {
    pub(crate) fn new(readback: Readback, decode: impl FnOnce(&[&[u8]]) -> T + Send + Sync + 'static) -> Self {
        Self { waiting: Some((readback, Box::new(decode))) }
    }

    /// The answer, once, when it has arrived. It is `None` before and after, and never blocks.
    ///
    /// # Errors
    /// [`Error::NotSubmitted`] if the work was not done, and [`Error::Device`] if the device is lost.
    pub fn try_take(&mut self) -> Option<Result<T>> {
        let (readback, decode) = self.waiting.take_if(|(readback, _)| readback.is_settled(None))?;
        Some(readback.read(decode))
    }
}

impl<T> Future for Pending<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        match &self.waiting {
            Some((readback, _)) if !readback.is_settled(Some(context.waker())) => Poll::Pending,
            _ => Poll::Ready(self.try_take().unwrap_or_else(|| Err(already_taken()))),
        }
    }
}

pub(crate) fn already_taken() -> Error {
    Error::invalid("pending", "already taken", "take each answer once")
}

impl<T> std::fmt::Debug for Pending<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Pending").field("taken", &self.waiting.is_none()).finish()
    }
}
