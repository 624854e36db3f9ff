//! Compiled shaders, which simulations on one device can share.

use std::sync::{Arc, OnceLock};

use crate::gpu::epoch::Confirm;
use crate::gpu::layout::{self, WORKGROUP_SIZE};
use crate::gpu::uploads::PIECE_BYTES;
use crate::questions::kernels::QueryKernels;
use crate::questions::newsreader::Forget;
use crate::step::Stages;
use crate::{Error, Result, wgpu};

/// The workgroup memory of `sense`, which has the most.
const SHORTLIST_BYTES: u32 = 64 * WORKGROUP_SIZE;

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
    confirm: Confirm,
    forget: Forget,
    queries: OnceLock<Result<QueryKernels>>,
}

impl Pipelines {
    /// Compiles the step. The kernels that answer questions are compiled when the first is asked.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the device is short of a limit that the library uses. WebGPU's defaults are enough.
    /// [`Error::Shader`] if its compiler rejects a kernel.
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        check_limits(&device.limits())?;
        // On the web, wgpu's handles are not `Send` unless the host asks for that.
        #[allow(clippy::arc_with_non_send_sync)]
        Ok(Self(Arc::new(Shared {
            device: device.clone(),
            stages: Stages::new(device)?,
            confirm: Confirm::new(device)?,
            forget: Forget::new(device)?,
            queries: OnceLock::new(),
        })))
    }

    pub(crate) fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    pub(crate) fn stages(&self) -> Stages {
        self.0.stages.clone()
    }

    pub(super) fn confirm(&self) -> Confirm {
        self.0.confirm.clone()
    }

    pub(super) fn forget(&self) -> Forget {
        self.0.forget.clone()
    }

    pub(super) fn queries(&self) -> Result<QueryKernels> {
        self.0.queries.get_or_init(|| QueryKernels::new(self.device())).clone()
    }
}

impl std::fmt::Debug for Pipelines {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Pipelines").finish_non_exhaustive()
    }
}

fn check_limits(limits: &wgpu::Limits) -> Result<()> {
    macro_rules! needs {
        ($($name:ident: $least:expr),*) => { [$((stringify!($name), u64::from(limits.$name), $least as u64)),*] };
    }
    let needs = needs!(
        max_storage_buffers_per_shader_stage: 8,
        max_compute_invocations_per_workgroup: WORKGROUP_SIZE,
        max_compute_workgroup_size_x: WORKGROUP_SIZE,
        max_compute_workgroup_storage_size: SHORTLIST_BYTES,
        max_compute_workgroups_per_dimension: u16::MAX,
        max_uniform_buffer_binding_size: size_of::<layout::View>(),
        max_buffer_size: PIECE_BYTES
    );
    match needs.into_iter().find(|(_, limit, least)| limit < least) {
        Some((name, limit, least)) => {
            Err(Error::invalid(name, limit, format!("create the device with at least {least}")))
        }
        None => Ok(()),
    }
}
