//! Allocation that reports a lack of memory as an error.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use crate::{Error, Result, wgpu};

/// Runs `create` inside error scopes, which leave the device's own handler alone. A browser answers too late for
/// this; there, the fault reaches the handler when the resource is first used.
pub fn first_fault<T>(device: &wgpu::Device, create: impl FnOnce() -> T) -> Result<T, wgpu::Error> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    // What follows a fault fails validation, so that scope is asked first and yields to the others.
    let scopes = [OutOfMemory, Internal, Validation].map(|kind| device.push_error_scope(kind));
    let mut outcome = Ok(create());
    for scope in scopes.into_iter().rev() {
        if let Poll::Ready(Some(fault)) = pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            outcome = Err(fault);
        }
    }
    outcome
}

pub fn allocate<T>(device: &wgpu::Device, bytes: u64, create: impl FnOnce() -> T) -> Result<T> {
    first_fault(device, create).map_err(|fault| match fault {
        wgpu::Error::OutOfMemory { .. } => Error::OutOfMemory { bytes },
        other => Error::device(other),
    })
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
