//! A back end's refusal reaches the caller.

use crate::Error;
use crate::gpu::shader::{Module, Source};
use crate::shaders::Wgsl;

#[test]
fn a_rejected_shader_is_an_error_that_names_it_and_spares_the_devices_handler() {
    let gpu = crate::Headless::new().unwrap();
    let rejected = |wgsl| {
        let module =
            Module::checked(gpu.device(), &Source { wgsl: Wgsl { name: "Module", files: &[] }, bindings: &[] }, wgsl);
        match module.and_then(|module| module.kernel("wide")) {
            Err(Error::Shader { name, .. }) => name,
            _ => panic!("{wgsl} was not rejected"),
        }
    };
    assert_eq!(rejected("fn wide( {}"), "Module");
    assert_eq!(rejected("@compute @workgroup_size(1024) fn wide() {}"), "wide");
    gpu.run(|_| Ok(())).unwrap();
}
