//! Adds the user's own force.
//!
//! Its text is first checked alone, with only the struct that it is given, so it cannot come to rely on anything else.
//! In the whole module the library's names all have a prefix, so that none can clash with the user's.

use std::collections::HashSet;

use super::Resources;
use crate::compat::naga;
use crate::gpu::shader::{Module, shader, wgsl};
use crate::{Error, Result, limits, wgpu};

const INPUT: &str = wgsl!("force/input");
const PREFIX: &str = "shoaling_";

shader! {
    pub struct Force { add_force } from text
    files: [
        "shared/frame", "shared/grid", "shared/intent", "grid/blocks", "grid/slots", "shared/data", "water/maps",
        "water/swimmer", "water/tree", "water/flows", "move/startle", "move/integrate", "force/add_force",
    ],
    bindings: Resources {
        frame: Uniform, schools: Read, lists: Read, sorted_positions: Read, sorted_motions: Read, positions: Write,
        motions: Write, trees: Read, data: Read, flows: Texture, levels: Texture, heights_sampler: Sampler,
    },
}

impl Force {
    pub fn compile(device: &wgpu::Device, text: &str) -> Result<Self> {
        let module = Module::checked(device, &Self::SOURCE, &whole_module(text)?)?;
        Ok(Self { add_force: module.kernel(&format!("{PREFIX}add_force"))?, group: module.group })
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
    let alone = format!("{text}\n{INPUT}");
    check_interface(&validated(&alone, text)?, text)?;
    let whole = alone + &with_prefix(Force::SOURCE.wgsl);
    validated(&whole, text).map(|_| whole)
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
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    validator.validate(&module).map_err(|error| {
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

/// Puts the prefix before every use of a name that the WGSL declares at its top level.
fn with_prefix(wgsl: &str) -> String {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let declared = wgsl.lines().filter_map(|line| match line.split_once(' ')? {
        ("fn" | "struct" | "const", rest) => rest.split(|letter| !is_letter(letter)).next(),
        ("@group(0)", rest) => rest.split(':').next()?.rsplit(' ').next(),
        _ => None,
    });
    let declared: HashSet<&str> = declared.collect();
    let words = wgsl.split_inclusive(|letter| !is_letter(letter)).flat_map(|word| {
        [if declared.contains(word.trim_end_matches(|letter| !is_letter(letter))) { PREFIX } else { "" }, word]
    });
    words.collect()
}
