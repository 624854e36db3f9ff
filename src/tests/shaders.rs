//! naga validates every shader, and each shared struct and constant is compared with its Rust twin.

use std::path::Path;

use crate::FishInstance;
use crate::compat::naga::valid::GlobalUse;
use crate::compat::naga::{self, AddressSpace, Expression, Literal, Module, ScalarKind, StorageAccess, TypeInner};
use crate::gpu::epoch::Confirm;
use crate::gpu::layout;
use crate::gpu::shader::{Access, Source};
use crate::instances::fill::{Fill, Label, Leaps};
use crate::questions::kernels::{Count, Select};
use crate::questions::newsreader::Forget;
use crate::shaders::{self, Wgsl};
use crate::step::force::{Force, whole_module};

/// A Rust struct, as the `twins!` macro describes it.
pub struct Twin {
    pub name: &'static str,
    pub size: usize,
    /// Name, offset and type.
    pub fields: &'static [(&'static str, usize, &'static str)],
}

/// It has a name that the library has too.
const A_FORCE: &str = "
    fn hash(fish: ForceInput) -> vec3f { return fish.uniforms[fish.data].xyz; }
    fn force(fish: ForceInput) -> vec3f { return fish.current + hash(fish); }";

fn compute_shaders() -> impl Iterator<Item = Source> {
    let others =
        [Select::SOURCE, Count::SOURCE, Fill::SOURCE, Label::SOURCE, Confirm::SOURCE, Forget::SOURCE, Force::SOURCE];
    crate::step::SOURCES.into_iter().chain(others).chain([Leaps::SOURCE])
}

/// The compute shaders come first.
pub fn every_module() -> impl Iterator<Item = Wgsl> {
    let modules = compute_shaders().map(|shader| shader.wgsl);
    #[cfg(feature = "render")]
    let modules = modules.chain([shaders::FISH, shaders::BACKDROP, shaders::MODEL]);
    modules
}

fn sources() -> Vec<(&'static str, String)> {
    let text = |wgsl: Wgsl| if wgsl.name == shaders::FORCE.name { whole_module(A_FORCE).unwrap() } else { wgsl.text() };
    every_module().map(|wgsl| (wgsl.name, text(wgsl))).collect()
}

fn modules() -> Vec<Module> {
    let parse = |(name, source): (_, String)| {
        naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&source)))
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
        validator.validate(&module).unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&source)));
        if let Some(folder) = std::env::var_os("SHOALING_WGSL_DIR") {
            std::fs::write(Path::new(&folder).join(name.to_lowercase()).with_extension("wgsl"), source).unwrap();
        }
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
            assert!(!uses.is_empty(), "{} does not use {name}", shader.wgsl.name);
            let access = match (global.space, &module.types[global.ty].inner) {
                (AddressSpace::Uniform, _) => Access::Uniform,
                (AddressSpace::Storage { access: StorageAccess::LOAD }, _) => Access::Read,
                (AddressSpace::Storage { .. }, _) => Access::Write,
                (_, TypeInner::Image { .. }) => Access::Texture,
                _ => Access::Sampler,
            };
            assert_eq!(access == Access::Write, uses.contains(GlobalUse::WRITE), "{name} in {}", shader.wgsl.name);
            Some((binding, (name, access)))
        }));
        declared.sort_by_key(|(binding, _)| *binding);
        assert_eq!(declared, Vec::from_iter((0..).zip(shader.bindings.iter().copied())), "{}", shader.wgsl.name);
    }
}

#[test]
fn every_shared_struct_matches_its_twin_field_by_field() {
    use layout::*;
    let twins = [Position::TWIN, Motion::TWIN, School::TWIN, Terrain::TWIN, Item::TWIN, GridRegions::TWIN, Frame::TWIN];
    let twins =
        twins.into_iter().chain([Body::TWIN, Movement::TWIN, Name::TWIN, Event::TWIN, NewsHead::TWIN, Unrest::TWIN]);
    let twins = twins.chain([Viewpoint::TWIN, Timing::TWIN, Stride::TWIN, Company::TWIN]);
    let twins = twins.chain([Counters::TWIN, Query::TWIN, AnswerHead::TWIN, View::TWIN, FishInstance::TWIN]);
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
        ("TIMING_WORDS", size_of::<layout::Timing>() as f64 / 4.0),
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
            STARTLE_SHIFT,
            MAX_STARTLE,
            SINGLE_CELL_FISH,
            FISH_PER_BUCKET,
            FLOW_ROW,
            STRETCHES,
            SCHOOLS,
            TILE_SHIFT,
            DISPATCH_ROW,
            HULL,
            OVERLAPPING_SCHOOLS,
            FORESEEN_TURN,
            LEASH
        ))
        .chain(named!(UNCHANGED, EVENTS, EATEN, STARTLED, LURED, AGROUND, CALM_SECONDS, MOST_TICKS, PHASE_SHIFT))
        .chain(named!(RESTING, HUNTERS_AN_ENTRY, CLEAR, OPAQUE_FROM_WITHOUT, OPAQUE))
        .chain(named!(VIEWPOINTS, LONGEST_LEAP, BOUNDS_BIAS))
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
    let module = naga::front::wgsl::parse_str(FishInstance::SWIM_WGSL).unwrap();
    let input = module.types.iter().find(|(_, named)| named.name.as_deref() == Some("FishPackedInput"));
    let TypeInner::Struct { members, .. } = &input.unwrap().1.inner else { panic!("it is no struct") };
    let attributes = FishInstance::PACKED_LAYOUT.attributes;
    let mut fields = FishInstance::TWIN.fields.to_vec();
    let last_four = fields.split_off(fields.len() - 4);
    fields.push(("words", last_four[0].1, "[u32; 4]"));
    assert_eq!([members.len(), attributes.len()], [fields.len(); 2]);
    for ((member, attribute), (name, offset, kind)) in members.iter().zip(attributes).zip(fields) {
        assert_eq!((member.name.as_deref(), rust_type(&module, member.ty).as_str()), (Some(name), kind));
        assert!(matches!(member.binding, Some(naga::Binding::Location { location, .. })
                if location == attribute.shader_location));
        assert_eq!(
            (attribute.offset, format!("{:?}", attribute.format).starts_with("Uint")),
            (offset as u64, kind.contains("u32"))
        );
    }
}
