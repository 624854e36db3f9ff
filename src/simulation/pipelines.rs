//! Compiled shaders, which simulations on one device can share.

use std::sync::{Arc, OnceLock};

use crate::questions::kernels::QueryKernels;
use crate::step::Stages;
use crate::{Error, Result, wgpu};

/// The library's compute pipelines, compiled for one device. Clones share them.
///
/// Compiling is most of the cost of [`Simulation::new`](crate::Simulation::new). A host that makes several simulations
/// can keep one of these, and give it to each.
///
/// ```
/// # use shoaling::{Headless, Pipelines, Simulation};
/// # let gpu = Headless::new()?;
/// let pipelines = Pipelines::new(gpu.device())?;
/// let sea = Simulation::with_pipelines(&pipelines, 60.0)?;
/// let pond = Simulation::with_pipelines(&pipelines, 30.0)?;
/// # Ok::<(), shoaling::Error>(())
/// ```
#[derive(Clone)]
pub struct Pipelines(Arc<Shared>);

struct Shared {
    device: wgpu::Device,
    stages: Stages,
    queries: OnceLock<QueryKernels>,
}

impl Pipelines {
    /// Compiles the step. The kernels that answer questions are compiled when the first is asked.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the device is short of WebGPU's default limits.
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        check_limits(&device.limits())?;
        // On the web, wgpu's handles are not `Send` unless the host asks for that.
        #[allow(clippy::arc_with_non_send_sync)]
        Ok(Self(Arc::new(Shared { device: device.clone(), stages: Stages::new(device), queries: OnceLock::new() })))
    }

    pub(crate) fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    pub(crate) fn stages(&self) -> Stages {
        self.0.stages.clone()
    }

    pub(super) fn queries(&self) -> QueryKernels {
        self.0.queries.get_or_init(|| QueryKernels::new(self.device())).clone()
    }
}

impl std::fmt::Debug for Pipelines {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Pipelines").finish_non_exhaustive()
    }
}

fn check_limits(limits: &wgpu::Limits) -> Result<()> {
    let defaults = wgpu::Limits::default();
    type Limit = fn(&wgpu::Limits) -> u64;
    let needs: [(&str, Limit); 5] = [
        ("max_storage_buffers_per_shader_stage", |limits| limits.max_storage_buffers_per_shader_stage.into()),
        ("max_compute_invocations_per_workgroup", |limits| limits.max_compute_invocations_per_workgroup.into()),
        ("max_uniform_buffer_binding_size", |limits| limits.max_uniform_buffer_binding_size),
        ("max_storage_buffer_binding_size", |limits| limits.max_storage_buffer_binding_size),
        ("max_buffer_size", |limits| limits.max_buffer_size),
    ];
    match needs.into_iter().find(|(_, limit)| limit(limits) < limit(&defaults)) {
        Some((name, limit)) => Err(Error::invalid(
            name,
            limit(limits),
            format!("create the device with WebGPU's default of {}", limit(&defaults)),
        )),
        None => Ok(()),
    }
}
