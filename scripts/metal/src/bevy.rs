//! Puts the plugin's shader together from Bevy's own files, as Bevy does, but without building Bevy.

use naga_oil::compose::get_preprocessor_data;
use naga_oil::compose::{ComposableModuleDescriptor, Composer, NagaModuleDescriptor, ShaderDefValue};
use naga29::{Module, back, valid};

use crate::Result;

const NUMBERS: &[(&str, u32)] = &[
    ("MATERIAL_BIND_GROUP", 3),
    ("MAX_CASCADES_PER_LIGHT", 4),
    ("MAX_DIRECTIONAL_LIGHTS", 10),
    ("MAX_RECT_LIGHTS", 8),
    ("AVAILABLE_STORAGE_BUFFER_BINDINGS", 8),
];
const ALWAYS: &str = "VERTEX_POSITIONS VERTEX_COLORS VERTEX_OUTPUT_INSTANCE_INDEX";
/// Between them, these take every branch of the shader.
const PASSES: &[(&str, &str)] = &[
    ("forward", "VERTEX_NORMALS VERTEX_TANGENTS VERTEX_UVS_A VERTEX_UVS_B"),
    ("shadow", "PREPASS_PIPELINE UNCLIPPED_DEPTH_ORTHO_EMULATION"),
    ("prepass", "PREPASS_PIPELINE NORMAL_PREPASS_OR_DEFERRED_PREPASS MOTION_VECTOR_PREPASS VERTEX_NORMALS"),
];

/// The shader's module for each pass. `library` is the text of each file that it may import.
pub fn passes(source: &str, library: &[String]) -> Result<Vec<(&'static str, Module)>> {
    let mut composer = Composer::default().with_capabilities(valid::Capabilities::all());
    add_imports(&mut composer, source, library)?;
    let compose = |&(pass, flags): &(&'static str, &str)| {
        let flags = ALWAYS.split(' ').chain(flags.split(' ')).map(|flag| (flag.into(), ShaderDefValue::Bool(true)));
        let numbers = NUMBERS.iter().map(|&(name, number)| (name.into(), ShaderDefValue::UInt(number)));
        let descriptor =
            NagaModuleDescriptor { source, shader_defs: flags.chain(numbers).collect(), ..Default::default() };
        Ok((pass, composer.make_naga_module(descriptor).map_err(|error| error.emit_to_string(&composer))?))
    };
    PASSES.iter().map(compose).collect()
}

fn add_imports(composer: &mut Composer, importer: &str, library: &[String]) -> Result<()> {
    for import in get_preprocessor_data(importer).1 {
        if !composer.contains_module(&import.import) {
            let heading = format!("#define_import_path {}", import.import);
            let source = library.iter().find(|text| text.lines().any(|line| line == heading)).ok_or(heading)?;
            add_imports(composer, source, library)?;
            composer.add_composable_module(ComposableModuleDescriptor { source, ..Default::default() })?;
        }
    }
    Ok(())
}

pub fn to_wgsl(module: &Module) -> Result<String> {
    let info = valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::all()).validate(module)?;
    Ok(back::wgsl::write_string(module, &info, back::wgsl::WriterFlags::empty())?)
}
