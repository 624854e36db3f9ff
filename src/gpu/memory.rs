//! Allocation that reports a lack of memory as an error.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use crate::{Error, Result, wgpu};

/// Runs `create` inside error scopes, which leave the device's own handler alone. A browser answers too late for
/// this; there, the fault reaches the handler when the resource is first used.
pub fn allocate<T>(device: &wgpu::Device, bytes: u64, create: impl FnOnce() -> T) -> Result<T> {
    let scopes =
        [wgpu::ErrorFilter::OutOfMemory, wgpu::ErrorFilter::Validation].map(|kind| device.push_error_scope(kind));
    let created = create();
    let mut outcome = Ok(created);
    for scope in scopes.into_iter().rev() {
        match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Some(wgpu::Error::OutOfMemory { .. })) => outcome = Err(Error::OutOfMemory { bytes }),
            Poll::Ready(Some(other)) => outcome = Err(Error::device(other)),
            _ => {}
        }
    }
    outcome
}

/// A buffer that can be mapped for writing starts out mapped.
pub fn buffer(device: &wgpu::Device, label: &str, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
    let mapped_at_creation = usage.contains(wgpu::BufferUsages::MAP_WRITE);
    let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation };
    allocate(device, size, || device.create_buffer(&descriptor))
}

pub fn storage(device: &wgpu::Device, label: &str, size: u64) -> Result<wgpu::Buffer> {
    use wgpu::BufferUsages as Use;
    buffer(device, label, size, Use::STORAGE | Use::COPY_SRC | Use::COPY_DST)
}

pub fn uniform(device: &wgpu::Device, label: &str, size: usize) -> Result<wgpu::Buffer> {
    buffer(device, label, size as u64, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST)
}
