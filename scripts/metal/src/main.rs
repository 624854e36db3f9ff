//! `write-metal OUT_DIR BEVY_SHADER MODULE.wgsl... < LIST` leaves `NAME.MAJOR.metal` in OUT_DIR, for each module and
//! for each pass of the Bevy plugin's shader. LIST names Bevy's own WGSL files, one a line.

mod bevy;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A module's Metal text, with the options that wgpu gives it.
macro_rules! metal {
    ($naga:ident, $module:expr) => {{
        use $naga::{back, proc, valid};
        let module = $module;
        let info = valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::all()).validate(module)?;
        let (module, info) = back::pipeline_constants::process_overrides(module, &info, None, &Default::default())?;
        let checked = proc::BoundsCheckPolicy::Restrict;
        let bounds_check_policies =
            proc::BoundsCheckPolicies { index: checked, buffer: checked, image_load: checked, ..Default::default() };
        let options = back::msl::Options { lang_version: (2, 4), bounds_check_policies, ..Default::default() };
        back::msl::write_string(&module, &info, &options, &Default::default())?.0
    }};
}

fn main() -> Result<()> {
    let paths = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let [out, plugin, modules @ ..] = &paths[..] else {
        return Err("usage: write-metal OUT_DIR BEVY_SHADER MODULE.wgsl... < LIST".into());
    };
    for path in modules {
        let wgsl = fs::read_to_string(path)?;
        let name = out.join(path.file_name().ok_or("a module needs a name")?);
        write(&name, &naga29::front::wgsl::parse_str(&wgsl)?, &wgsl)?;
    }

    let library =
        std::io::stdin().lines().map(|path| fs::read_to_string(path?)).collect::<std::io::Result<Vec<_>>>()?;
    for (pass, module) in bevy::passes(&fs::read_to_string(plugin)?, &library)? {
        write(&out.join(format!("bevy_{pass}")), &module, &bevy::to_wgsl(&module)?)?;
    }
    Ok(())
}

/// Bevy hands naga 29 a module and not text, and writing that out would rename what Metal trips on.
fn write(name: &Path, module: &naga29::Module, wgsl: &str) -> Result<()> {
    fs::write(name.with_extension("29.metal"), metal!(naga29, module))?;
    fs::write(name.with_extension("30.metal"), metal!(naga30, &naga30::front::wgsl::parse_str(wgsl)?))?;
    fs::write(name.with_extension("31.metal"), metal!(naga31, &naga31::front::wgsl::parse_str(wgsl)?))?;
    Ok(())
}
