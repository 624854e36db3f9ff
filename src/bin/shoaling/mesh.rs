//! `shoaling mesh`.

use std::io::Write;
use std::path::PathBuf;

use shoaling::MeshFile;
use shoaling::glam::Vec3;

use crate::outcome::Result;
use crate::output::shortest;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf or .obj file
    file: PathBuf,
}

pub fn run(Arguments { file }: &Arguments) -> Result<()> {
    let mesh = MeshFile::read(file)?;
    let triangles = || mesh.triangles.iter().map(|triangle| triangle.map(|corner| mesh.vertices[corner as usize]));
    let area = |[a, b, c]: [Vec3; 3]| (b.as_dvec3() - a.as_dvec3()).cross(c.as_dvec3() - a.as_dvec3()).length() / 2.0;
    let corner = |pick| triangles().flatten().reduce(pick).map(|corner: Vec3| corner.to_array().map(shortest));
    let summary = serde_json::json!({
        "triangles": mesh.triangles.len(),
        "area": triangles().map(area).sum::<f64>(),
        "min": corner(Vec3::min as fn(_, _) -> _),
        "max": corner(Vec3::max),
        "clips": mesh.clips,
    });
    Ok(writeln!(std::io::stdout(), "{summary}")?)
}
