//! Properties of the scan and the sort, checked in the buffers themselves.

use glam::DVec3;

use crate::gpu::buffers::COUNTER_BYTES;
use crate::gpu::fixed;
use crate::gpu::layout::{self, BLOCK_SLOTS, ID_MASK, UNITS_PER_METRE, UNITS_PER_RADIUS};
use crate::gpu::shader::begin_pass;
use crate::random::mix;
use crate::step::{Inputs, Stage};
use crate::{Headless, Pipelines, School, Simulation, Species, wgpu};

fn download<T: bytemuck::Pod>(headless: &Headless, buffer: &wgpu::Buffer, skip: u64) -> Vec<T> {
    crate::questions::answers::records(&headless.read_buffer(buffer).unwrap()[skip as usize..]).collect()
}

#[test]
fn the_scan_gives_exclusive_sums_over_any_blocks_and_leaves_the_others() {
    let headless = Headless::new().unwrap();
    let pipelines = Pipelines::new(headless.device()).unwrap();
    // One block; around a tile's edge; and more tiles than the middle pass has threads.
    for (seed, blocks, one_in) in [(1, 1, 1), (2, 7, 1), (3, 8, 1), (4, 9, 1), (5, 40, 3), (6, 1025, 1), (7, 4300, 2)] {
        let mut simulation = Simulation::with_pipelines(&pipelines, 60.0).unwrap();
        let awake =
            Vec::from_iter((0..blocks).filter(|block| mix(seed << 32 | u64::from(*block)).is_multiple_of(one_in)));
        let mut cells = Vec::from_iter(
            (0..2 * blocks * BLOCK_SLOTS).map(|cell| (mix(seed + u64::from(cell)) % 40).saturating_sub(20) as u32),
        );
        for block in 0..blocks {
            let mut school = School::new(Species::shoal(), BLOCK_SLOTS, [100.0 * f64::from(block), 0.0], 15.0);
            school.asleep = awake.binary_search(&block).is_err();
            simulation.spawn(school).unwrap();
        }
        let scan = |encoder: &mut wgpu::CommandEncoder| {
            simulation.sync(encoder)?;
            let Simulation { gpu, roster, around, bvhs, uniforms, stages, .. } = &mut simulation;
            let (mut uploads, grid) = (crate::gpu::uploads::Uploads::new(&gpu.device), gpu.buffers.grid.clone());
            let inputs =
                Inputs { step: 0, step_rate: 60.0, roster, around, bvhs, has_force: false, is_scheduled: false };
            let resources = uniforms.prepare(gpu, encoder, &inputs)?;
            uploads.begin(encoder).write(&[&grid], COUNTER_BYTES as u32 / 4, &cells)?;
            stages.record_stage(Stage::Scan, &mut begin_pass(encoder, None), &resources);
            Ok(())
        };
        headless.run(scan).unwrap();

        let mut sum = 0;
        for cell in awake.iter().flat_map(|block| 2 * block * BLOCK_SLOTS..2 * (block + 1) * BLOCK_SLOTS) {
            sum += std::mem::replace(&mut cells[cell as usize], sum);
        }
        assert!(
            download::<u32>(&headless, &simulation.gpu.buffers.grid, COUNTER_BYTES)[..cells.len()] == cells,
            "{blocks} blocks"
        );
    }
}

#[test]
fn the_sort_keeps_each_fish_in_its_school_and_each_cell_together() {
    let headless = Headless::new().unwrap();
    let mut simulation = Simulation::new(headless.device(), 60.0).unwrap();
    let unit = |key: u64| (mix(key) >> 11) as f64 / 2f64.powi(53) - 0.5;
    let mut schools = Vec::new();
    for (count, width) in [(1, 1.0), (64, 9.0), (65, 3.0), (700, 400.0), (257, 0.0), (9000, 2.0), (5000, 20.0)] {
        let id = simulation.spawn(School::new(Species::shoal(), count, [0.0, 0.0], 50.0)).unwrap();
        let position = |fish: u32| {
            DVec3::from([0, 1, 2].map(|axis| unit(u64::from(count) << 32 | u64::from(3 * fish + axis)))) * width
        };
        let fish = Vec::from_iter((0..count).map(|fish| (position(fish), [1.0, 0.0, 0.0])));
        simulation.place_fish(id, &fish).unwrap();
        schools.push((id, fish));
    }
    headless.step(&mut simulation, 1).unwrap();

    let buffers = simulation.gpu.buffers.clone();
    let positions: Vec<layout::Position> = download(&headless, &buffers.sorted_positions, 0);
    let motions: Vec<layout::Motion> = download(&headless, &buffers.sorted_motions, 0);
    let starts: Vec<u32> = download(&headless, &buffers.grid, COUNTER_BYTES);
    for (id, fish) in schools {
        let member = simulation.roster.get(id).unwrap();
        let scale = (UNITS_PER_RADIUS / UNITS_PER_METRE / f64::from(member.school.perception())) as f32;
        let (mut ids, mut table_cells) = (Vec::new(), std::collections::HashMap::new());
        let starts = &starts[2 * member.first as usize..2 * member.slots().end as usize];
        for (rank, slot) in (0..).zip(member.slots().map(|slot| slot as usize)) {
            let (id, fixed) = (motions[slot].tag & ID_MASK, positions[slot].fixed);
            assert_eq!(fixed, fixed::wrap(fish[id as usize].0));
            let [x, y, z] = fixed.map(|units| (units as f32 * scale).floor() as i32);
            let table_cell = starts.partition_point(|start| start - starts[0] <= rank);
            assert_eq!(*table_cells.entry([x >> 6, y >> 8, z >> 8]).or_insert(table_cell), table_cell);
            ids.push(id);
        }
        ids.sort_unstable();
        assert!(ids.into_iter().eq(0..fish.len() as u32));
    }
}
