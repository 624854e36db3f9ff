//! The tables of a scene that name files: terrain, the surface, flows and solids.

use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};

use glam::{DVec2, DVec3, Quat, Vec3};

use super::table::Table;
use crate::error::check;
use crate::formats::file::Fault;
use crate::world::heightfield::Floor;
use crate::world::point::check_height;
use crate::{Flow, Heightfield, Mesh, Solid, TerrainFile, TerrainOptions, limits};

const FILE_KEYS: [&str; 9] =
    ["file", "cell_size", "origin", "height_range", "height_unit", "size", "big_endian", "flip_rows", "nodata"];
pub const SOLID_KEYS: [&str; 11] =
    ["file", "position", "scale", "yaw", "pitch", "roll", "velocity", "angular_velocity", "opaque", "start", "end"];

/// The scene's own file, and every other that reading it looks at.
pub fn all_named(root: &Table<'_>, scene_path: &Path) -> Result<Vec<PathBuf>, Fault> {
    let mut tables = Vec::from_iter([root.table("terrain")?, root.table("surface")?].into_iter().flatten());
    for key in ["flow", "solid", "school"] {
        tables.extend(root.tables(key)?);
    }
    let names = tables.iter().flat_map(|table| ["file", "mesh", "mesh_distant"].map(|key| table.text(key).ok()?));
    let mut files = vec![scene_path.into()];
    for name in std::collections::BTreeSet::from_iter(names.flatten()) {
        let file = scene_path.with_file_name("").join(name);
        files.extend(TerrainFile::files_beside(&file));
        #[cfg(feature = "mesh")]
        files.extend(crate::formats::mesh::linked_files(&file));
        files.push(file);
    }
    Ok(files)
}

pub fn floor(table: &Table<'_>, scene_path: &Path, warnings: &mut Vec<String>) -> Result<Floor, Fault> {
    table.refuse_keys_but(&[&["floor"], FILE_KEYS.as_slice()].concat())?;
    match (table.float("floor")?, table.text("file")?) {
        (Some(height), None) => {
            let idle = FILE_KEYS.into_iter().filter(|key| table.has(key));
            warnings.extend(
                idle.map(|key| table.warning(scene_path, key, format!("`{key}` is ignored: a `floor` has no file"))),
            );
            check_height("floor", height).map(|()| Floor::Flat(height)).map_err(|error| table.locate(error))
        }
        (None, Some(_)) => heightfield(table, scene_path, warnings).map(Floor::Field),
        _ => Err(table.fault("floor", "[terrain] needs either `file` or `floor`, and not both")),
    }
}

pub fn surface(table: &Table<'_>, scene_path: &Path, warnings: &mut Vec<String>) -> Result<Heightfield, Fault> {
    table.refuse_keys_but(&FILE_KEYS)?;
    heightfield(table, scene_path, warnings)
}

fn heightfield(table: &Table<'_>, scene_path: &Path, warnings: &mut Vec<String>) -> Result<Heightfield, Fault> {
    let file = scene_path.with_file_name("").join(table.require("file", Table::text)?);
    let options = TerrainOptions {
        size: table.counts("size")?,
        height_range: table.numbers("height_range")?.map(|range: [f64; 2]| range.map(|height| height as f32)),
        height_unit: table.number("height_unit")?,
        big_endian: table.flag("big_endian")?.unwrap_or(false),
        flip_rows: table.flag("flip_rows")?.unwrap_or(false),
        nodata: table.float("nodata")?,
    };
    let (cell_size, origin) = (table.number("cell_size")?, DVec2::from(table.numbers("origin")?.unwrap_or_default()));
    let field = TerrainFile::read(file, &options)
        .inspect(|file| warnings.extend_from_slice(file.warnings()))
        .and_then(|file| file.into_heightfield(cell_size)?.with_origin(origin));
    field.map_err(|error| table.locate(error))
}

pub fn flows(tables: &[Table<'_>], scene_path: &Path) -> Result<Vec<Flow>, Fault> {
    let mut flows = Vec::new();
    for table in tables {
        table.refuse_keys_but(&["file", "cell_size", "origin", "max_speed", "flip_rows"])?;
        let file = scene_path.with_file_name("").join(table.require("file", Table::text)?);
        let (cell_size, max_speed) =
            (table.require("cell_size", Table::number)?, table.require("max_speed", Table::float)?);
        let ([x, z], flip_rows) = (table.numbers("origin")?.unwrap_or_default(), table.flag("flip_rows")?);
        let mut add = || {
            check("max_speed", max_speed, 0.0..=limits::CURRENT)?;
            let ([columns, rows], mut shares) = read_flow_map(&file)?;
            if flip_rows == Some(true) {
                shares = shares.rchunks(columns as usize).flatten().copied().collect();
            }
            let velocities = Vec::from_iter(shares.iter().map(|share| share * max_speed));
            flows.push(Flow::new([columns, rows, 1], cell_size, &velocities)?.with_origin([x, 0.0, z])?);
            Flow::check_list(&flows)
        };
        add().map_err(|error| table.locate(error))?;
    }
    Ok(flows)
}

/// Its size, and each velocity as a share of the greatest. A transparent pixel is still water.
#[cfg(feature = "png")]
fn read_flow_map(path: &Path) -> crate::Result<([u32; 2], Vec<Vec3>)> {
    let bytes = crate::formats::file::read_file(path, limits::TERRAIN_FILE_BYTES)?;
    let check_size = |[columns, rows]: [u32; 2]| Flow::check_size([columns, rows, 1]).map_err(Fault::new);
    let picture = crate::formats::png::Picture::decode(&bytes, check_size).map_err(|fault| fault.in_file(path))?;
    if picture.is_grey {
        return Err(Fault::new("it is grey, and a flow map has x in red and z in green: save it as RGB").in_file(path));
    }
    let share = |level| 2.0 * f32::from(level) / f32::from(picture.largest) - 1.0;
    let shares = picture.pixels().map(|pixel| pixel.map_or(Vec3::ZERO, |[x, z, _]| Vec3::new(share(x), 0.0, share(z))));
    Ok((picture.size, shares.collect()))
}

#[cfg(not(feature = "png"))]
fn read_flow_map(path: &Path) -> crate::Result<([u32; 2], Vec<Vec3>)> {
    Err(Fault::new("this build reads no flow maps: enable the feature `png`").in_file(path))
}

pub fn solids(tables: &[Table<'_>], scene_path: &Path) -> Result<Vec<Solid>, Fault> {
    if let Some(table) = tables.get(limits::SOLIDS as usize) {
        return Err(table.fault("", format!("there are {} solids, and the limit is {}", tables.len(), limits::SOLIDS)));
    }
    let (mut meshes, mut triangles) = (HashMap::new(), 0);
    let solids = tables.iter().map(|table| {
        table.refuse_keys_but(&SOLID_KEYS)?;
        let mesh = match meshes.entry(table.require("file", Table::text)?) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let mesh = read_mesh(&scene_path.with_file_name("").join(new.key()));
                let mesh = mesh.map_err(|error| table.locate(error))?;
                triangles += mesh.triangles().len();
                Mesh::check_size(0, triangles as u64)
                    .map_err(|error| table.fault("file", format!("with this `file`, {error}")))?;
                new.insert(mesh)
            }
        };
        placed(table, mesh)
    });
    solids.collect()
}

pub fn placed(table: &Table<'_>, mesh: &Mesh) -> Result<Solid, Fault> {
    let turn = |key, axis| -> Result<Quat, Fault> {
        let degrees = table.float(key)?.unwrap_or(0.0);
        check(key, degrees, -1e6..=1e6).map_err(|error| table.locate(error))?;
        Ok(Quat::from_axis_angle(axis, degrees.to_radians()))
    };
    let scale = table.numbers("scale").map(|axes| axes.map(|axes: [f64; 3]| DVec3::from(axes).as_vec3()));
    let scale = scale.or_else(|_| table.float("scale").map(|scale| scale.map(Vec3::splat)))?;
    let (spin, most) = (table.velocity("angular_velocity")?, limits::SPIN.to_degrees().floor());
    let checked = spin.to_array().into_iter().try_for_each(|degrees| check("angular_velocity", degrees, -most..=most));
    checked.map_err(|error| table.locate(error))?;
    let solid = Solid::new(mesh, table.numbers::<3>("position")?.unwrap_or_default())
        .with_rotation(turn("yaw", Vec3::Y)? * turn("pitch", Vec3::X)? * turn("roll", Vec3::Z)?)
        .with_scale(scale.unwrap_or(Vec3::ONE))
        .with_velocity(table.velocity("velocity")?)
        .with_angular_velocity(spin.map(f32::to_radians));
    Solid { opaque: table.flag("opaque")?, ..solid }.validated().map_err(|error| table.locate(error))
}

#[cfg(feature = "mesh")]
fn read_mesh(path: &Path) -> crate::Result<Mesh> {
    Mesh::read(path)
}

#[cfg(not(feature = "mesh"))]
fn read_mesh(path: &Path) -> crate::Result<Mesh> {
    Err(Fault::new("this build reads no meshes: enable the feature `mesh`").in_file(path))
}
