//! Wavefront OBJ. A face of more than three corners is cut into a fan.

use glam::Vec3;

use super::parts::Parts;
use crate::formats::file::Fault;

pub fn read(bytes: &[u8]) -> Result<Parts, Fault> {
    if bytes.contains(&0) {
        return Err(Fault::new("this is not UTF-8 text: unpack it if it is compressed, or save it as UTF-8"));
    }
    // Only vertices and the corners of faces matter, so a missing material or a name in another encoding does no harm.
    let (text, mut shapes, mut counts) = (String::from_utf8_lossy(bytes), String::new(), [0; 2]);
    for line in text.trim_start_matches('\u{feff}').replace("\\\r\n", " ").replace("\\\n", " ").split(['\n', '\r']) {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        let Some(kind @ ("v" | "V" | "f" | "F")) = words.next() else { continue };
        let words = Vec::from_iter(words.map(|word| word.split('/').next().unwrap_or_default()));
        let is_face = kind.eq_ignore_ascii_case("f");
        if words.len() < 3 || words.iter().any(|word| word.parse::<f32>().is_err() || (is_face && *word == "0")) {
            let fix = "it needs three numbers, with decimal points and spaces between; indices count from 1";
            return Err(Fault::new(format!("`{:.80}` is cut short or mistyped: {fix}", line.trim())));
        }
        counts[usize::from(is_face)] += if is_face { words.len() - 2 } else { 1 };
        Parts::default().make_room(counts[0], counts[1])?;
        shapes.extend([if is_face { "f " } else { "v " }, &words.join(" "), "\n"]);
    }

    let options = tobj::LoadOptions { triangulate: true, ..Default::default() };
    let loaded = tobj::load_obj_buf(&mut shapes.as_bytes(), &options, |_| Ok(Default::default()));
    let (models, _) = loaded.map_err(|cause| Fault::new(format!("it is not valid OBJ: {cause}")))?;
    let mut parts = Parts::default();
    for tobj::Model { mesh, .. } in models {
        let vertices = mesh.positions.as_chunks().0.iter().copied().map(Vec3::from).collect();
        parts.add(vertices, mesh.indices.as_chunks().0.iter().copied())?;
    }
    Ok(parts)
}
