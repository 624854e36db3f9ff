//! Adds the user's own force.
//!
//! Its text is first checked alone, with only the struct that it is given, so it cannot come to rely on anything else.
//! Then naga writes it out again with a prefix on each of its names, so that none can clash with the library's.

use super::Resources;
use crate::compat::naga;
use crate::gpu::shader::{Module, shader};
use crate::shaders::{FORCE, FORCE_INPUT};
use crate::{Error, Result, limits, wgpu};

const PREFIX: &str = "users_";
/// The names by which the library calls a force.
const INTERFACE: [&str; 2] = ["force", "ForceInput"];

shader! {
    pub struct Force { add_force } from text
    module: FORCE,
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, sorted_positions: Read, sorted_motions: Read, contacts: Write,
        intents: Write, bvh: Read, data: Read, flows: Texture, levels: Texture, heights_sampler: Sampler,
    },
}

impl Force {
    pub fn compile(device: &wgpu::Device, text: &str) -> Result<Self> {
        let module = Module::checked(device, &Self::SOURCE, &whole_module(text)?)?;
        Ok(Self { add_force: module.kernel("add_force")?, group: module.group })
    }

    pub fn record(&mut self, pass: &mut wgpu::ComputePass<'_>, step: &Resources<'_>) {
        self.bind(pass, step);
        self.add_force.dispatch(pass, step.slots);
    }
}

pub fn whole_module(text: &str) -> Result<String> {
    if text.len() as u64 > limits::FORCE_BYTES {
        let fix = format!("use at most {}", limits::FORCE_BYTES);
        return Err(Error::invalid("force", format!("{} bytes long", text.len()), fix));
    }
    // The user's text comes first, so that its lines keep their numbers.
    let text = text.trim_start_matches('\u{feff}');
    let mut module = validated(&format!("{text}\n{FORCE_INPUT}"), text)?;
    check_interface(&module, text)?;
    add_prefixes(&mut module);
    let info = validator().validate(&module).map_err(|error| fault(text, [], error))?;
    let renamed = naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty());
    Ok(renamed.map_err(|error| fault(text, [], error))? + &FORCE.text())
}

fn validator() -> naga::valid::Validator {
    naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default())
}

/// A fault at the last of these places that is in the user's text. Those before it are what enclose it.
fn fault(text: &str, places: impl IntoIterator<Item = naga::Span>, message: impl ToString) -> Error {
    let starts = places.into_iter().filter_map(|span| text.get(..span.to_range()?.start));
    Error::Force { line: starts.last().map(|before| before.matches('\n').count() + 1), message: message.to_string() }
}

fn validated(source: &str, text: &str) -> Result<naga::Module> {
    let module = naga::front::wgsl::parse_str(source).map_err(|error| {
        // What is left open at the end of the text is only noticed after it.
        let end = naga::Span::new(text.trim_end().len() as u32, text.len() as u32 + 1);
        let within =
            error.labels().map(|(span, _)| span).find(|span| span.to_range().is_some_and(|at| at.start < text.len()));
        fault(text, [within.unwrap_or(end)], error.message())
    })?;
    validator().validate(&module).map_err(|error| {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |cause| cause.source());
        fault(text, error.spans().map(|(span, _)| *span), Vec::from_iter(causes.map(ToString::to_string)).join(": "))
    })?;
    Ok(module)
}

fn check_interface(module: &naga::Module, text: &str) -> Result<()> {
    let shared = module.global_variables.iter().filter(|(_, global)| global.space != naga::AddressSpace::Private);
    let overrides = module.overrides.iter().map(|(handle, _)| module.overrides.get_span(handle));
    if let Some(span) = shared.map(|(handle, _)| module.global_variables.get_span(handle)).chain(overrides).next() {
        let fix = "a force has no bindings, overrides or workgroup memory: pass numbers in `uniforms` or `data`";
        return Err(fault(text, [span], fix));
    }
    let force = module.functions.iter().find(|(_, function)| function.name.as_deref() == Some("force"));
    let vector = naga::TypeInner::Vector { size: naga::VectorSize::Tri, scalar: naga::Scalar::F32 };
    let fits = force.is_some_and(|(_, force)| {
        matches!(&force.arguments[..], [fish] if module.types[fish.ty].name.as_deref() == Some("ForceInput"))
            && force.result.as_ref().is_some_and(|result| module.types[result.ty].inner == vector)
    });
    if !fits || !module.entry_points.is_empty() {
        let place = force.map(|(handle, _)| module.functions.get_span(handle));
        return Err(fault(text, place, "it must declare `fn force(fish: ForceInput) -> vec3f`, and no entry point"));
    }
    Ok(())
}

fn add_prefixes(module: &mut naga::Module) {
    let prefixed = |name: &Option<String>| {
        name.as_deref().map(|name| if INTERFACE.contains(&name) { name.into() } else { format!("{PREFIX}{name}") })
    };
    let functions = module.functions.iter_mut().map(|(_, function)| &mut function.name);
    let constants = module.constants.iter_mut().map(|(_, constant)| &mut constant.name);
    let variables = module.global_variables.iter_mut().map(|(_, variable)| &mut variable.name);
    functions.chain(constants).chain(variables).for_each(|name| *name = prefixed(name));
    for (handle, old) in Vec::from_iter(module.types.iter().map(|(handle, old)| (handle, old.clone()))) {
        let name = prefixed(&old.name);
        if name != old.name {
            module.types.replace(handle, naga::Type { name, ..old });
        }
    }
}
