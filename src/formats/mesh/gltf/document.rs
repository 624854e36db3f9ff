//! From a file's bytes to its JSON: the container, the version and the extensions.

use std::ops::Range;

use super::schema::{Head, Root};

/// Each takes up to some hundreds of bytes when it is read, however few it has in the file.
const MOST_OBJECTS: usize = 1 << 21;

const APPLIED: [&str; 7] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_node_visibility",
    "KHR_animation_pointer",
];
/// Extensions whose names hold one of these leave the shape as it is.
const HARMLESS: [&str; 9] = [
    "_materials_",
    "_texture_",
    "_technique",
    "_lights_",
    "_audio",
    "_xmp",
    "_physics_",
    "_selectability",
    "_hoverability",
];
/// Those that hold one of these change it, and so are refused even where a file calls them optional.
const RESHAPING: [&str; 6] =
    ["CESIUM_RTC", "_quantized_attributes", "_displacement", "_restart", "_voxels", "_lattice"];

/// The JSON, and where a binary file has its own buffer.
pub fn open(bytes: &[u8]) -> Result<(Root, Range<usize>), String> {
    let (json, buffer) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (0..bytes.len(), 0..0) };
    let json = String::from_utf8_lossy(&bytes[json]);
    let json = json.trim_start_matches('\u{feff}').trim_end_matches('\0');
    if json.matches('{').nth(MOST_OBJECTS).is_some() {
        return Err(format!("it has more than {MOST_OBJECTS} nodes, accessors and the like: join its meshes"));
    }
    let invalid = |cause: serde_json::Error| format!("it is not valid glTF: {:.300}", cause.to_string());
    let version = serde_json::from_str::<Head>(json).map_err(invalid)?.asset.version;
    if version.is_null() {
        return Err("it is not valid glTF 2.0: its `asset` has no `version`".into());
    }
    check_version(version.to_string().trim_matches('"'))?;
    let root: Root = serde_json::from_str(json).map_err(invalid)?;
    check_extensions(&root)?;
    Ok((root, buffer))
}

fn check_version(version: &str) -> Result<(), String> {
    match version.split('.').next() {
        Some("2") => Ok(()),
        _ => Err(format!("it is glTF {version:.20}: export it as glTF 2.0")),
    }
}

fn check_extensions(root: &Root) -> Result<(), String> {
    let holds = |name: &str, parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let unknown =
        root.extensions_required.iter().filter(|name| !APPLIED.contains(&name.as_str()) && !holds(name, &HARMLESS));
    let all = root.extensions_used.iter().chain(&root.extensions_required);
    match unknown.chain(all.filter(|name| holds(name, &RESHAPING))).next() {
        Some(name) => Err(format!("its shape depends on the extension {name:.80}: export it without that")),
        None => Ok(()),
    }
}

/// The JSON and the buffer of a binary file.
fn chunks(bytes: &[u8]) -> Result<(Range<usize>, Range<usize>), String> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let length = word(8).unwrap_or(12);
    let damaged = || format!("it is cut short or damaged, at {} of {length} bytes", bytes.len());
    check_version(&format!("{}.0", word(4).ok_or_else(damaged)?))?;
    let chunk = |at: usize, kind: &[u8]| {
        let end = (at + 8).checked_add(word(at)?).filter(|end| *end <= bytes.len())?;
        (&bytes[at + 4..at + 8] == kind).then_some(at + 8..end)
    };
    let json = chunk(12, b"JSON").filter(|_| length <= bytes.len()).ok_or_else(damaged)?;
    Ok((json.clone(), chunk(json.end, b"BIN\0").unwrap_or_default()))
}
