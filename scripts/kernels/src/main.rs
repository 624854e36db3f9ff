//! `kernel-stats OUT_DIR MODULE.wgsl...` translates each entry point as wgpu does, and has the Vulkan driver compile
//! the compute ones. It leaves `NAME.hlsl` and the listing `NAME.s` in OUT_DIR, and prints a Markdown table.
//!
//! It fails if a kernel uses scratch memory, or more vector registers than the comment above it allows.

mod driver;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use naga::back::{hlsl, pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{ModuleInfo, Validator};

use self::driver::Driver;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const BUDGET: &str = "// Register budget: ";

fn main() -> Result<()> {
    let paths = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let (out, modules) = paths.split_first().ok_or("usage: kernel-stats OUT_DIR MODULE.wgsl...")?;
    fs::create_dir_all(out)?;
    let driver = Driver::new()?;

    println!("| kernel | registers | budget | scratch | workgroup bytes | instructions |\n|---|---|---|---|---|---|");
    let mut over = Vec::new();
    for path in modules {
        over.extend(report(&driver, &fs::read_to_string(path)?, out)?);
    }
    if over.is_empty() { Ok(()) } else { Err(format!("over budget, or using scratch: {}", over.join(", ")).into()) }
}

/// Prints a row for each kernel of a module, and returns the names of those that fail.
fn report(driver: &Driver, source: &str, out: &Path) -> Result<Vec<String>> {
    let whole = naga::front::wgsl::parse_str(source).map_err(|error| error.emit_to_string(source))?;
    let info = Validator::new(Default::default(), Default::default()).validate(&whole)?;
    let mut over = Vec::new();
    for naga::EntryPoint { name, stage, .. } in &whole.entry_points {
        let (module, info) =
            pipeline_constants::process_overrides(&whole, &info, Some((*stage, name)), &Default::default())?;
        fs::write(out.join(name).with_extension("hlsl"), to_hlsl(&module, &info)?)?;
        if *stage != naga::ShaderStage::Compute {
            continue;
        }
        let compiled = driver.compile(&module, name, &to_spirv(&module, &info, name)?)?;
        fs::write(out.join(name).with_extension("s"), &compiled.listing)?;

        let budget = budget_of(source, name).ok_or_else(|| format!("`{name}` needs a comment: {BUDGET}N"))?;
        let [registers, scratch, shared, instructions] =
            ["VGPRs", "Scratch size", "LDS size", "Instructions"].map(|name| compiled.statistics[name]);
        println!("| `{name}` | {registers} | {budget} | {scratch} | {shared} | {instructions} |");
        over.extend((registers > budget || scratch > 0).then(|| name.clone()));
    }
    Ok(over)
}

/// The budget stands on the line above the kernel's `@compute`.
fn budget_of(source: &str, name: &str) -> Option<u64> {
    let (before, _) = source.split_once(&format!("\nfn {name}("))?;
    before.lines().nth_back(1)?.strip_prefix(BUDGET)?.parse().ok()
}

fn to_hlsl(module: &naga::Module, info: &ModuleInfo) -> Result<String> {
    // The library turns wgpu's loop counters and its clearing of workgroup memory off for its kernels alone.
    let drawn = module.entry_points[0].stage != naga::ShaderStage::Compute;
    let options =
        hlsl::Options { force_loop_bounding: drawn, zero_initialize_workgroup_memory: drawn, ..Default::default() };
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None)?;
    Ok(text)
}

fn to_spirv(module: &naga::Module, info: &ModuleInfo, name: &str) -> Result<Vec<u32>> {
    let options = spv::Options {
        lang_version: (1, 6),
        flags: spv::WriterFlags::empty(),
        // wgpu leaves the buffers' bounds to the driver's robust access.
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            buffer: BoundsCheckPolicy::Unchecked,
            ..Default::default()
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: false,
        ..Default::default()
    };
    let entry = spv::PipelineOptions { shader_stage: naga::ShaderStage::Compute, entry_point: name.into() };
    Ok(spv::write_vec(module, info, &options, Some(&entry))?)
}
