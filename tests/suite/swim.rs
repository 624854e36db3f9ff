//! The exported swim, run by a small kernel.

use shoaling::glam::{Vec3, Vec4};
use shoaling::{FishInstance, Instances, Simulation, Threat, View, wgpu};

use crate::harness::*;

const FISH: usize = 64;

/// For each fish: a point of its tail now and before, then two points beside that, and the normal between them.
const KERNEL: &str = "
    fn row_of(fish: FishInstance) -> array<vec3f, 5> {
        let pose = fish_pose(fish);
        let point = vec3f(0.02, 0.1, -0.45);
        let normal = vec3f(0.8, 0.0, 0.6);
        let along = vec3f(-0.006, 0.0, 0.008);
        return array(
            fish_swim(pose, point, normal).position,
            fish_swim(fish_previous_pose(fish), point, normal).position,
            fish_swim(pose, point + along, normal).position,
            fish_swim(pose, point - along, normal).position,
            fish_swim(pose, point, normal).normal,
        );
    }";

const MAIN: &str = "
    @group(0) @binding(0) var<storage> all: array<FishInstance>;
    @group(0) @binding(1) var<storage, read_write> results: array<array<vec3f, 5>>;

    @compute @workgroup_size(64)
    fn main(@builtin(local_invocation_index) index: u32) {
        results[all[index].id] = row_of(all[index]);
    }";

fn swum(instances: &mut Instances, simulation: &mut Simulation) -> Vec<[Vec3; 5]> {
    run_kernel(KERNEL, None, instances, simulation)
}

/// The kernel's `row_of` each fish. It may read a texture at binding 2.
pub fn run_kernel(
    kernel: &str,
    texture: Option<&wgpu::TextureView>,
    instances: &mut Instances,
    simulation: &mut Simulation,
) -> Vec<[Vec3; 5]> {
    let device = GPU.device();
    let source = wgpu::ShaderSource::Wgsl([FishInstance::SWIM_WGSL, kernel, MAIN].concat().into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let (size, usage) = (80 * FISH as u64, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
    let results = device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let work = |encoder: &mut wgpu::CommandEncoder| {
        instances.update(encoder, simulation, &View::default())?;
        let buffers = [instances.buffer(), &results].map(wgpu::Buffer::as_entire_binding);
        let resources = buffers.into_iter().chain(texture.map(wgpu::BindingResource::TextureView));
        let entries =
            &Vec::from_iter((0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }));
        let layout = &pipeline.get_bind_group_layout(0);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(
            0,
            &device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
            &[],
        );
        pass.dispatch_workgroups(1, 1, 1);
        Ok(())
    };
    GPU.run(work).unwrap();
    let rows = GPU.read_buffer(&results).unwrap();
    rows.chunks(80)
        .map(|row| bytemuck::pod_read_unaligned::<[[f32; 4]; 5]>(row).map(|vector| Vec4::from(vector).truncate()))
        .collect()
}

#[test]
fn the_previous_pose_is_where_a_vertex_was_and_normals_stay_square_to_the_skin() {
    let (mut simulation, mut instances) = (open_water(60.0), Instances::new(GPU.device()).unwrap());
    simulation.spawn(shoal(FISH as u32)).unwrap();
    let mut last = swum(&mut instances, simulation.run(1.0));
    assert!(last.iter().all(|[now, before, ..]| now == before), "a new fish has no motion");
    let (mut errors, mut moves) = (Vec::new(), Vec::new());
    for frame in 0..30 {
        if frame == 10 {
            simulation.set_threats(&[Threat::sphere(last[0][0], 3.0)]).unwrap();
        }
        let next = swum(&mut instances, simulation.take_steps(1 + frame % 2));
        for ([now, before, ahead, behind, normal], [was, ..]) in next.iter().zip(&last) {
            errors.push(f64::from(before.distance(*was)) / 0.3);
            moves.push(f64::from(now.distance(*was)) / 0.3);
            assert!((ahead - behind).normalize().dot(*normal).abs() < 0.01 && normal.is_normalized());
        }
        last = next;
    }
    let worst = errors.iter().copied().fold(0.0, f64::max);
    let [error, moved] = [errors, moves].map(crate::metrics::median);
    println!("a tail moves {moved:.3} BL in a frame, and its previous pose is off by {error:.4}, at most {worst:.4}");
    assert!(moved > 0.05 && error < 0.002 && worst < 0.008);
    assert!(swum(&mut instances, &mut simulation).iter().all(|[now, before, ..]| now.distance(*before) < 1e-6));
}
