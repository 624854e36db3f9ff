//! Fish in a plain winit window, with a pipeline of your own: `cargo run --release --example window`.

use std::{sync::Arc, time::Instant};

use shoaling::glam::Vec3;
use shoaling::glam::camera::rh::{proj::directx::perspective_infinite_reverse, view::look_at_mat4};
use shoaling::{Clock, Detail, FishInstance, Instances, School, Simulation, Species, View, wgpu};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};
use winit::{application::ApplicationHandler, event::WindowEvent};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const EYE: Vec3 = Vec3::new(0.0, -3.0, 10.0);
const FOCUS: Vec3 = Vec3::new(0.0, -4.8, 0.0);
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
// The shader's `WATER`, and the length of its `MESH`.
const WATER: wgpu::Color = wgpu::Color { r: 0.004, g: 0.06, b: 0.13, a: 1.0 };
const VERTICES: u32 = 15;

fn main() -> Result<()> {
    Ok(EventLoop::new()?.run_app(&mut App(None))?)
}

struct App(Option<(Screen, Aquarium)>);

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let screen = pollster::block_on(Screen::new(event_loop)).expect("no window to draw in");
        let aquarium = Aquarium::new(&screen.device, screen.config.format).expect("the fish could not be spawned");
        self.0 = Some((screen, aquarium));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.0) {
            (WindowEvent::CloseRequested, _) => event_loop.exit(),
            (WindowEvent::Resized(_), Some((screen, _))) => screen.fit(),
            (WindowEvent::RedrawRequested, Some((screen, aquarium))) => screen.show(aquarium).expect("a frame failed"),
            _ => {}
        }
    }
}

struct Aquarium {
    simulation: Simulation,
    instances: Instances,
    clock: Clock,
    last_frame: Instant,
    pipeline: wgpu::RenderPipeline,
    camera: wgpu::Buffer,
    camera_group: wgpu::BindGroup,
}

impl Aquarium {
    fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Result<Self> {
        let mut simulation = Simulation::new(device, 60.0)?;
        simulation.set_floor(-10.0)?;
        simulation.spawn(School::new(Species::bait_ball(), 2000, [0.0, 0.0], 8.0))?;
        let mut instances = Instances::new(device)?;
        instances.set_mesh(Species::bait_ball().look, Detail::Near, VERTICES)?;
        let clock = Clock::new(simulation.step_rate())?;

        let pipeline = fish_pipeline(device, format);
        let (size, usage) = (size_of::<[f32; 16]>() as u64, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
        let camera =
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        let layout = &pipeline.get_bind_group_layout(0);
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: camera.as_entire_binding() }];
        let camera_group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        Ok(Self { simulation, instances, clock, last_frame: Instant::now(), pipeline, camera, camera_group })
    }

    /// Takes the steps that are owed, and fills the instances with the fish that the camera sees.
    fn update(&mut self, queue: &wgpu::Queue, encoder: &mut wgpu::CommandEncoder, aspect: f32) -> Result<()> {
        let previous = std::mem::replace(&mut self.last_frame, Instant::now());
        for _ in 0..self.clock.advance(self.last_frame - previous) {
            self.simulation.step(encoder)?;
        }
        let clip_from_world = perspective_infinite_reverse(0.9, aspect, 0.1) * look_at_mat4(EYE, FOCUS, Vec3::Y);
        queue.write_buffer(&self.camera, 0, bytemuck::bytes_of(&clip_from_world.to_cols_array()));
        let view = View::new(clip_from_world.to_cols_array_2d(), EYE).with_fraction(self.clock.fraction());
        self.instances.update(encoder, &mut self.simulation, &view)?;
        Ok(())
    }

    /// Only the GPU knows how many fish were culled, so the draws are indirect.
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.camera_group, &[]);
        for batch in self.instances.batches() {
            pass.set_vertex_buffer(0, self.instances.buffer().slice(batch.instances.clone()));
            pass.draw_indirect(self.instances.draw_arguments(), batch.arguments);
        }
    }
}

fn fish_pipeline(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let source = [FishInstance::SWIM_WGSL, include_str!("window.wgsl")].concat();
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("fish"), source });
    let (buffers, targets, entry_point) =
        (&[FishInstance::PACKED_LAYOUT].map(Into::into), &[Some(format.into())], None);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("fish"),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point, compilation_options: Default::default(), buffers },
        fragment: Some(wgpu::FragmentState { module, entry_point, compilation_options: Default::default(), targets }),
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// What any wgpu program with a window has.
struct Screen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    depth: wgpu::TextureView,
}

impl Screen {
    async fn new(event_loop: &ActiveEventLoop) -> Result<Self> {
        let window = Arc::new(event_loop.create_window(Window::default_attributes().with_title("shoaling"))?);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or("the adapter cannot draw to the window")?;
        (config.format, config.present_mode) = (config.format.add_srgb_suffix(), wgpu::PresentMode::AutoVsync);
        let mut screen = Self { depth: depth_buffer(&device, &config), window, surface, config, device, queue };
        screen.fit();
        Ok(screen)
    }

    fn fit(&mut self) {
        let size = self.window.inner_size();
        (self.config.width, self.config.height) = (size.width.max(1), size.height.max(1));
        self.surface.configure(&self.device, &self.config);
        self.depth = depth_buffer(&self.device, &self.config);
    }

    fn show(&mut self, aquarium: &mut Aquarium) -> Result<()> {
        use wgpu::CurrentSurfaceTexture::{Outdated, Suboptimal, Success};
        self.window.request_redraw();
        let frame = match self.surface.get_current_texture() {
            Success(frame) | Suboptimal(frame) => frame,
            Outdated => {
                self.fit();
                return Ok(());
            }
            _ => return Ok(()),
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        aquarium.update(&self.queue, &mut encoder, self.config.width as f32 / self.config.height as f32)?;
        aquarium.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &frame.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(WATER), store: wgpu::StoreOp::Store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        }));
        self.queue.submit([encoder.finish()]);
        #[cfg(feature = "wgpu-29")]
        frame.present();
        #[cfg(not(feature = "wgpu-29"))]
        self.queue.present(frame);
        Ok(())
    }
}

fn depth_buffer(device: &wgpu::Device, config: &wgpu::SurfaceConfiguration) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("depth"),
        size: wgpu::Extent3d { width: config.width, height: config.height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: DEPTH,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        #[cfg(not(any(feature = "wgpu-29", feature = "wgpu-30")))]
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}
