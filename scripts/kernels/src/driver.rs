//! Asks a Vulkan driver what it made of a kernel. Nothing is run, so RADV's null device will do.
//!
//! The process is short, so nothing is destroyed.

use std::collections::HashMap;
use std::ffi::{CStr, CString};

use ash::khr::pipeline_executable_properties as properties;
use ash::vk;

use crate::Result;

pub struct Driver {
    device: ash::Device,
    properties: properties::Device,
    /// Dropping it would unload the driver.
    _library: ash::Entry,
}

pub struct Compiled {
    pub statistics: HashMap<String, u64>,
    pub listing: String,
}

impl Driver {
    pub fn new() -> Result<Self> {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions = [properties::NAME.as_ptr(), ash::ext::robustness2::NAME.as_ptr()];
        let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
        let mut robust = vk::PhysicalDeviceRobustness2FeaturesEXT::default().robust_buffer_access2(true);
        let mut statistics =
            vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default().pipeline_executable_info(true);
        let mut dot_product = vk::PhysicalDeviceVulkan13Features::default().shader_integer_dot_product(true);
        let device = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut robust)
            .push_next(&mut statistics)
            .push_next(&mut dot_product);
        // SAFETY: every description outlives the call that reads it.
        unsafe {
            let library = ash::Entry::load()?;
            let instance =
                library.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let adapter = *instance.enumerate_physical_devices()?.first().ok_or("the driver has no device")?;
            let device = instance.create_device(adapter, &device, None)?;
            Ok(Self { properties: properties::Device::new(&instance, &device), device, _library: library })
        }
    }

    pub fn compile(&self, module: &naga::Module, name: &str, spirv: &[u32]) -> Result<Compiled> {
        let (entry, layout) = (CString::new(name)?, self.layout(module)?);
        let capture = vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR
            | vk::PipelineCreateFlags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR;
        // SAFETY: naga has validated the module, and the layout has each of its bindings.
        unsafe {
            let shader = self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(spirv), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(shader)
                .name(&entry);
            let pipeline = vk::ComputePipelineCreateInfo::default().flags(capture).stage(stage).layout(layout);
            let pipelines = self.device.create_compute_pipelines(vk::PipelineCache::null(), &[pipeline], None);
            let executable = vk::PipelineExecutableInfoKHR::default().pipeline(pipelines.map_err(|error| error.1)?[0]);

            let mut statistics = HashMap::new();
            for statistic in self.properties.get_pipeline_executable_statistics(&executable)? {
                statistics.insert(statistic.name_as_c_str()?.to_str()?.into(), statistic.value.u64);
            }
            Ok(Compiled { statistics, listing: self.listing(&executable)? })
        }
    }

    fn layout(&self, module: &naga::Module) -> Result<vk::PipelineLayout> {
        let bindings = Vec::from_iter(module.global_variables.iter().filter_map(|(_, global)| {
            let kind = match (global.space, &module.types[global.ty].inner) {
                (naga::AddressSpace::Uniform, _) => vk::DescriptorType::UNIFORM_BUFFER,
                (_, naga::TypeInner::Image { .. }) => vk::DescriptorType::SAMPLED_IMAGE,
                (_, naga::TypeInner::Sampler { .. }) => vk::DescriptorType::SAMPLER,
                _ => vk::DescriptorType::STORAGE_BUFFER,
            };
            let binding = vk::DescriptorSetLayoutBinding::default().binding(global.binding?.binding);
            Some(binding.descriptor_type(kind).descriptor_count(1).stage_flags(vk::ShaderStageFlags::COMPUTE))
        }));
        let set = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: as in `new`.
        unsafe {
            let sets = [self.device.create_descriptor_set_layout(&set, None)?];
            Ok(self.device.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&sets), None)?)
        }
    }

    /// The last of the driver's texts, which is the assembly.
    fn listing(&self, executable: &vk::PipelineExecutableInfoKHR<'_>) -> Result<String> {
        // SAFETY: the first call gives the sizes, and the second fills a buffer of the last size.
        unsafe {
            let mut texts = self.properties.get_pipeline_executable_internal_representations(executable)?;
            let mut count = texts.len() as u32;
            let last = texts.last_mut().ok_or("the driver gives no listing")?;
            let mut bytes = vec![0u8; last.data_size];
            last.p_data = bytes.as_mut_ptr().cast();
            let fill = self.properties.fp().get_pipeline_executable_internal_representations_khr;
            fill(self.device.handle(), executable, &mut count, texts.as_mut_ptr()).result()?;
            Ok(CStr::from_bytes_until_nul(&bytes)?.to_str()?.into())
        }
    }
}
