//! A host that is short of memory. It has an allocator of its own, and so is not part of the suite.

use std::alloc::{GlobalAlloc, Layout, System};

use shoaling::{Error, Headless, School, Simulation, Species};

struct Short;

// SAFETY: it passes every call on to the system's allocator, or reports a failure.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Short {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > 64 << 20 { std::ptr::null_mut() } else { unsafe { System.alloc(layout) } }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Short = Short;

#[test]
fn a_spawn_that_the_host_has_no_room_for_is_an_error() {
    let gpu = Headless::new().unwrap();
    let mut simulation = Simulation::new(gpu.device(), 60.0).unwrap();
    let school = |count| School::new(Species::shoal(), count, [0.0, 0.0], 2000.0);
    assert!(matches!(simulation.spawn(school(8_000_000)), Err(Error::OutOfMemory { .. })));
    simulation.spawn(school(9)).unwrap();
    assert_eq!(gpu.read_fish(&mut simulation).unwrap().len(), 9);
}
