//! naga validates every shader, and each shared struct and constant is compared with its Rust twin.

use std::path::Path;
use std::sync::LazyLock;

use crate::compat::naga::valid::GlobalUse;
use crate::compat::naga::{self, AddressSpace, Expression, Literal, Module, ScalarKind, StorageAccess, TypeInner};
use crate::gpu::layout;
use crate::gpu::shader::{Access, Source};
use crate::instances::fill::{Fill, Label};
use crate::step::force::Force;
use crate::world::species::Home;
use crate::{FishInstance, Parameter, Species};

/// A Rust struct, as the `twins!` macro describes it.
pub struct Twin {
    pub name: &'static str,
    pub size: usize,
    /// Name, offset and type.
    pub fields: &'static [(&'static str, usize, &'static str)],
}

static WITH_A_FORCE: LazyLock<String> = LazyLock::new(|| {
    let force = "fn force(fish: ForceInput) -> vec3f { return fish.current + fish.uniforms[fish.data].xyz; }\n";
    [force, include_str!("../../wgsl/force/input.wgsl"), Force::SOURCE.wgsl].concat()
});

fn compute_shaders() -> impl Iterator<Item = Source> {
    let others = [
        crate::questions::kernels::QueryKernels::SOURCE,
        Fill::SOURCE,
        Label::SOURCE,
        crate::gpu::epoch::Confirm::SOURCE,
    ];
    let force = Source { wgsl: WITH_A_FORCE.as_str(), ..Force::SOURCE };
    crate::step::SOURCES.into_iter().chain(others).chain([force])
}

fn sources() -> Vec<(&'static str, &'static str)> {
    let sources = compute_shaders().map(|shader| (shader.name, shader.wgsl));
    #[cfg(feature = "render")]
    let sources = sources.chain(["fish", "backdrop", "model"].into_iter().zip(crate::render::SHADERS));
    sources.collect()
}

fn modules() -> Vec<Module> {
    let parse = |(name, source)| {
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)))
    };
    sources().into_iter().map(parse).collect()
}

/// A WGSL type as Rust would spell it.
fn rust_type(module: &Module, handle: naga::Handle<naga::Type>) -> String {
    let scalar = |scalar: naga::Scalar| match scalar.kind {
        ScalarKind::Float => "f32",
        ScalarKind::Sint => "i32",
        _ => "u32",
    };
    match module.types[handle].inner {
        TypeInner::Scalar(kind) | TypeInner::Atomic(kind) => scalar(kind).into(),
        TypeInner::Vector { size, scalar: kind } => format!("[{}; {}]", scalar(kind), size as u8),
        TypeInner::Matrix { columns, rows, scalar: kind } => {
            format!("[[{}; {}]; {}]", scalar(kind), rows as u8, columns as u8)
        }
        TypeInner::Array { base, size: naga::ArraySize::Constant(size), .. } => {
            format!("[{}; {size}]", rust_type(module, base))
        }
        _ => module.types[handle].name.clone().unwrap_or_default(),
    }
}

/// With `SHOALING_WGSL_DIR` set it also writes them there, for outside compilers.
#[test]
fn every_shader_is_valid_without_optional_capabilities() {
    for ((name, source), module) in sources().into_iter().zip(modules()) {
        let mut validator =
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty());
        validator.validate(&module).unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)));
        if let Some(folder) = std::env::var_os("SHOALING_WGSL_DIR") {
            std::fs::write(Path::new(&folder).join(name.to_lowercase()).with_extension("wgsl"), source).unwrap();
        }
    }
}

#[test]
#[cfg(feature = "render")]
fn every_wgsl_file_is_part_of_a_shader() {
    for path in super::files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("wgsl")) {
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(
            sources().iter().any(|(_, source)| source.contains(&text)) || text == FishInstance::VERTEX_WGSL,
            "{} is unused",
            path.display()
        );
    }
}

#[test]
fn every_shader_declares_the_bindings_that_its_stage_makes_and_writes_only_what_it_must() {
    for (shader, module) in compute_shaders().zip(modules()) {
        let info = naga::valid::Validator::new(Default::default(), Default::default()).validate(&module).unwrap();
        let mut declared = Vec::from_iter(module.global_variables.iter().filter_map(|(handle, global)| {
            let uses = (0..module.entry_points.len()).map(|kernel| info.get_entry_point(kernel)[handle]);
            let uses = uses.fold(GlobalUse::empty(), |all, more| all | more);
            let (name, binding) = (global.name.as_deref()?, global.binding?.binding);
            assert!(!uses.is_empty(), "{} does not use {name}", shader.name);
            let access = match (global.space, &module.types[global.ty].inner) {
                (AddressSpace::Uniform, _) => Access::Uniform,
                (AddressSpace::Storage { access: StorageAccess::LOAD }, _) => Access::Read,
                (AddressSpace::Storage { .. }, _) => Access::Write,
                (_, TypeInner::Image { .. }) => Access::Texture,
                _ => Access::Sampler,
            };
            assert_eq!(access == Access::Write, uses.contains(GlobalUse::WRITE), "{name} in {}", shader.name);
            Some((binding, (name, access)))
        }));
        declared.sort_by_key(|(binding, _)| *binding);
        assert_eq!(declared, Vec::from_iter((0..).zip(shader.bindings.iter().copied())), "{}", shader.name);
    }
}

#[test]
fn the_shaders_have_every_parameter_in_order() {
    let modules = modules();
    for (name, home) in [("Species", Home::Species), ("Will", Home::Will)] {
        let types = |module: &'_ Module| {
            module
                .types
                .iter()
                .find(|(_, named)| named.name.as_deref() == Some(name))
                .map(|(_, named)| named.inner.clone())
        };
        let Some(TypeInner::Struct { members, .. }) = modules.iter().find_map(types) else { panic!("no {name}") };
        let parameters = Species::PARAMETERS.iter().filter(|parameter| parameter.home == home);
        let fields = members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset));
        assert_eq!(Vec::from_iter(fields), Vec::from_iter(parameters.map(Parameter::name).zip((0..).step_by(4))));
    }
}

#[test]
fn every_shared_struct_matches_its_twin_field_by_field() {
    use layout::*;
    let twins = [Position::TWIN, Motion::TWIN, School::TWIN, Terrain::TWIN, Item::TWIN, Frame::TWIN];
    let twins =
        twins.into_iter().chain([Counters::TWIN, Query::TWIN, AnswerHead::TWIN, View::TWIN, FishInstance::TWIN]);
    #[cfg(feature = "render")]
    let twins = twins.chain(crate::render::TWINS);

    let modules = modules();
    for twin in twins {
        let mut found = 0;
        for module in &modules {
            for (_, named) in module.types.iter().filter(|(_, named)| named.name.as_deref() == Some(twin.name)) {
                let TypeInner::Struct { members, span } = &named.inner else { panic!("{} is no struct", twin.name) };
                let wgsl = members
                    .iter()
                    .map(|member| (member.name.clone().unwrap(), member.offset as usize, rust_type(module, member.ty)));
                let rust = twin.fields.iter().map(|(name, offset, kind)| (name.to_string(), *offset, kind.to_string()));
                assert_eq!((Vec::from_iter(wgsl), *span as usize), (Vec::from_iter(rust), twin.size), "{}", twin.name);
                found += 1;
            }
        }
        assert!(found > 0, "no shader has {}", twin.name);
    }
}

#[test]
fn every_shared_constant_matches_its_twin() {
    macro_rules! named {
        ($($name:ident),*) => { [$((stringify!($name), layout::$name as f64)),*] };
    }
    let numbers =
        named!(UNITS_PER_METRE, UNITS_PER_RADIUS, HEADING_UNITS, DRY, ID_MASK, ALARM_SHIFT, MAX_ALARM, STATE_SHIFT);
    let more = named!(SWIMMING, HELD, REMOVED, WORKGROUP_SIZE, BLOCK_SLOTS, SCAN_SLOTS, CROWDED_CELL, LEAF);
    let sizes = [
        ("FOUND_WORDS", size_of::<layout::FoundFish>() as f64 / 4.0),
        ("TALLY_WORDS", size_of::<layout::Tally>() as f64 / 4.0),
    ];

    let modules = modules();
    for (name, value) in numbers
        .into_iter()
        .chain(more)
        .chain(named!(
            DIGITS,
            DIGIT_VALUES,
            CENSUS_SLOTS,
            BATCHES,
            STARTLE_SHIFT,
            MAX_STARTLE,
            SINGLE_CELL_FISH,
            FISH_PER_BUCKET,
            FLOW_ROW,
            STRETCHES,
            SCHOOLS,
            TILE_SHIFT,
            DISPATCH_ROW,
            LEASH
        ))
        .chain(sizes)
    {
        let in_wgsl = modules.iter().find_map(|module| {
            let (_, constant) = module.constants.iter().find(|(_, constant)| constant.name.as_deref() == Some(name))?;
            match module.global_expressions[constant.init] {
                Expression::Literal(Literal::U32(value)) => Some(f64::from(value)),
                Expression::Literal(Literal::F32(value)) => Some(f64::from(value)),
                _ => None,
            }
        });
        assert_eq!(in_wgsl, Some(value), "{name}");
    }
}

#[test]
fn the_vertex_layout_and_its_wgsl_match_the_instance() {
    let module = naga::front::wgsl::parse_str(FishInstance::VERTEX_WGSL).unwrap();
    let members = module.types.iter().find_map(|(_, named)| match &named.inner {
        TypeInner::Struct { members, .. } => Some(members),
        _ => None,
    });
    let (members, attributes) = (members.unwrap(), FishInstance::VERTEX_LAYOUT.attributes);
    assert_eq!([members.len(), attributes.len()], [FishInstance::TWIN.fields.len() - 1; 2], "all but `reserved`");
    for ((member, attribute), (name, offset, kind)) in members.iter().zip(attributes).zip(FishInstance::TWIN.fields) {
        assert_eq!((member.name.as_deref(), rust_type(&module, member.ty).as_str()), (Some(*name), *kind));
        assert!(matches!(member.binding, Some(naga::Binding::Location { location, .. })
                if location == attribute.shader_location));
        assert_eq!(
            (attribute.offset, format!("{:?}", attribute.format).starts_with("Uint")),
            (*offset as u64, *kind == "u32")
        );
    }
}
