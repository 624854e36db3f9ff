//! Reads a buffer back, and waits for it. `benches/` and `tests/` share this file.

use shoaling::{Headless, Result, wgpu};

pub fn download(gpu: &Headless, buffer: &wgpu::Buffer) -> Result<Vec<u8>> {
    let (sender, receiver) = std::sync::mpsc::channel();
    wgpu::util::DownloadBuffer::read_buffer(gpu.device(), gpu.queue(), &buffer.slice(..), move |mapped| {
        drop(sender.send(mapped.map(|bytes| bytes.to_vec())));
    });
    gpu.run(|_| Ok(()))?;
    Ok(receiver.recv().ok().and_then(Result::ok).expect("a device that reports no fault maps its buffers"))
}
