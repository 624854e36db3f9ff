//! Typed compute shaders: each is a struct of its kernels, with the one bind group that they share.

use super::layout::{DISPATCH_ROW, WORKGROUP_SIZE};
use super::memory::first_fault;
use crate::shaders::Wgsl;
use crate::{Error, Result, wgpu};

/// How a shader uses a resource.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Uniform,
    Read,
    Write,
    Texture,
    Sampler,
}

impl Access {
    fn binding_type(self) -> wgpu::BindingType {
        let buffer = |ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        match self {
            Self::Uniform => buffer(wgpu::BufferBindingType::Uniform),
            Self::Read | Self::Write => buffer(wgpu::BufferBindingType::Storage { read_only: self == Self::Read }),
            Self::Texture => wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Float { filterable: false },
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            },
            Self::Sampler => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering),
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Resource {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl Resource {
    fn binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        }
    }
}

/// A whole WGSL module, and its bindings in the order of their numbers. A test compares those with the module's own.
pub struct Source {
    pub wgsl: Wgsl,
    pub bindings: &'static [(&'static str, Access)],
}

/// Declares a struct with a [`Kernel`] for each entry point. Each binding is taken from the field of its name in the
/// struct of resources, and its module is one of [`crate::shaders`]. One that is `from text` has no `new`, since its
/// module is not whole.
macro_rules! shader {
    (
        $(#[$meta:meta])*
        pub struct $name:ident { $($kernel:ident),* $(,)? } from text
        module: $module:ident,
        bindings: $resources:ident { $($binding:ident: $access:ident),* $(,)? } $(,)?
    ) => {
        $(#[$meta])*
        #[derive(Clone)]
        pub struct $name {
            $($kernel: $crate::gpu::shader::Kernel,)*
            group: $crate::gpu::shader::Group,
        }

        impl $name {
            pub const SOURCE: $crate::gpu::shader::Source = $crate::gpu::shader::Source {
                wgsl: $crate::shaders::$module,
                bindings: &[$((stringify!($binding), $crate::gpu::shader::Access::$access)),*],
            };

            fn bind(&mut self, pass: &mut $crate::wgpu::ComputePass<'_>, resources: &$resources<'_>) {
                self.group.bind(pass, &[$($crate::gpu::shader::resource!($access, resources.$binding.clone())),*]);
            }
        }
    };
    ($(#[$meta:meta])* pub struct $name:ident { $($kernel:ident),* $(,)? } $($rest:tt)*) => {
        $crate::gpu::shader::shader! { $(#[$meta])* pub struct $name { $($kernel),* } from text $($rest)* }

        impl $name {
            pub fn new(device: &$crate::wgpu::Device) -> $crate::Result<Self> {
                let module = $crate::gpu::shader::Module::trusted(device, &Self::SOURCE)?;
                Ok(Self { $($kernel: module.kernel(stringify!($kernel))?,)* group: module.group })
            }
        }
    };
}

macro_rules! resource {
    (Texture, $view:expr) => {
        $crate::gpu::shader::Resource::Texture($view)
    };
    (Sampler, $sampler:expr) => {
        $crate::gpu::shader::Resource::Sampler($sampler)
    };
    ($access:ident, $buffer:expr) => {
        $crate::gpu::shader::Resource::Buffer($buffer)
    };
}

pub(crate) use {resource, shader};

pub struct Module {
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    pub group: Group,
}

impl Module {
    /// A module that is all the library's own.
    pub fn trusted(device: &wgpu::Device, source: &Source) -> Result<Self> {
        Ok(Self::new(device, source, without_loop_counters(device, source)?))
    }

    /// A module with the bindings of `source` and other people's code.
    pub fn checked(device: &wgpu::Device, source: &Source, wgsl: &str) -> Result<Self> {
        Ok(Self::new(device, source, shader_module(device, source.wgsl.name, wgsl)?))
    }

    fn new(device: &wgpu::Device, source: &Source, module: wgpu::ShaderModule) -> Self {
        let entries = Vec::from_iter((0..).zip(source.bindings).map(|(binding, (_, access))| {
            let visibility = wgpu::ShaderStages::COMPUTE;
            wgpu::BindGroupLayoutEntry { binding, visibility, ty: access.binding_type(), count: None }
        }));
        let label = Some(source.wgsl.name);
        let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let layout = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&group)], immediate_size: 0 };
        Self {
            module,
            layout: device.create_pipeline_layout(&layout),
            group: Group { device: device.clone(), layout: group, bound: None },
        }
    }

    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let descriptor = wgpu::ComputePipelineDescriptor {
            label: Some(name),
            layout: Some(&self.layout),
            module: &self.module,
            entry_point: Some(name),
            // Every kernel writes its workgroup memory before it reads it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        };
        compile(&self.group.device, name, || Kernel(self.group.device.create_compute_pipeline(&descriptor)))
    }
}

/// Runs `create`, and returns a back end's refusal as an error that names the shader.
fn compile<T>(device: &wgpu::Device, name: &str, create: impl FnOnce() -> T) -> Result<T> {
    first_fault(device, create).map_err(|fault| Error::shader(name, fault))
}

fn descriptor<'a>(name: &'a str, wgsl: &'a str) -> wgpu::ShaderModuleDescriptor<'a> {
    wgpu::ShaderModuleDescriptor { label: Some(name), source: wgpu::ShaderSource::Wgsl(wgsl.into()) }
}

/// A module with all of wgpu's checks.
pub fn shader_module(device: &wgpu::Device, name: &str, wgsl: &str) -> Result<wgpu::ShaderModule> {
    compile(device, name, || device.create_shader_module(descriptor(name, wgsl)))
}

/// Bounds checks stay on. Only wgpu's counter in every loop is left out: `docs/performance.md` has what it costs a GPU.
#[allow(unsafe_code)]
fn without_loop_counters(device: &wgpu::Device, source: &Source) -> Result<wgpu::ShaderModule> {
    let text = source.wgsl.text();
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
    // SAFETY: every loop in `wgsl/` ends whatever the buffers hold. Each steps an integer toward a bound that is fixed
    // when it starts, clears one bit of a mask a turn, or takes a row or some slots from a search, which has a bounded
    // number of each. None counts in floats, which stop growing.
    let create = || unsafe { device.create_shader_module_trusted(descriptor(source.wgsl.name, &text), checks) };
    compile(device, source.wgsl.name, create)
}

#[derive(Clone)]
pub struct Kernel(wgpu::ComputePipeline);

impl Kernel {
    /// Runs it on at least so many threads.
    pub fn dispatch(&self, pass: &mut wgpu::ComputePass<'_>, threads: u32) {
        let groups = threads.div_ceil(WORKGROUP_SIZE).max(1);
        let row = if groups > u16::MAX.into() { DISPATCH_ROW } else { groups };
        pass.set_pipeline(&self.0);
        pass.dispatch_workgroups(row, groups.div_ceil(row), 1);
    }
}

/// A bind group, which is made again only when one of its resources is replaced.
#[derive(Clone)]
pub struct Group {
    device: wgpu::Device,
    layout: wgpu::BindGroupLayout,
    bound: Option<(Vec<Resource>, wgpu::BindGroup)>,
}

impl Group {
    pub fn bind(&mut self, pass: &mut wgpu::ComputePass<'_>, resources: &[Resource]) {
        self.bound.take_if(|(bound, _)| bound != resources);
        let (_, group) = self.bound.get_or_insert_with(|| {
            let entry = |(binding, bound)| wgpu::BindGroupEntry { binding, resource: Resource::binding(bound) };
            let entries = &Vec::from_iter((0..).zip(resources).map(entry));
            let descriptor = wgpu::BindGroupDescriptor { label: Some("shoaling"), layout: &self.layout, entries };
            (resources.to_vec(), self.device.create_bind_group(&descriptor))
        });
        pass.set_bind_group(0, &*group, &[]);
    }
}

pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    timestamp_writes: Option<wgpu::ComputePassTimestampWrites<'_>>,
) -> wgpu::ComputePass<'a> {
    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("shoaling"), timestamp_writes })
}
