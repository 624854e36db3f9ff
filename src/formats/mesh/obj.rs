//! Wavefront OBJ. Only vertices and the corners of faces matter, so a missing material or a name in another encoding
//! does no harm.

use glam::Vec3;

use super::polygon::triangulate;
use crate::Mesh;
use crate::formats::file::Fault;

/// Cutting up a face can take time as the square of its corners.
const MOST_CORNERS: usize = 1 << 15;

#[derive(Default)]
struct Shape {
    vertices: Vec<Vec3>,
    /// Of all the faces, and how many each has. A face may come before its vertices.
    corners: Vec<u32>,
    faces: Vec<u32>,
}

pub fn read(bytes: &[u8]) -> Result<(Vec<Vec3>, Vec<[u32; 3]>), Fault> {
    if bytes.contains(&0) {
        return Err(Fault::new("this is not UTF-8 text: unpack it if it is compressed, or save it as UTF-8"));
    }
    let (text, mut shape) = (String::from_utf8_lossy(bytes), Shape::default());
    let mut offset = 0;
    while offset < text.len() {
        let statement = first_statement(&text[offset..]);
        shape.add(statement).map_err(|cause| Fault::at(text.as_bytes(), offset, cause))?;
        offset += statement.len();
    }

    let Shape { vertices, corners, faces } = shape;
    if let Some(corner) = corners.iter().find(|corner| **corner as usize >= vertices.len()) {
        let (index, count) = (u64::from(*corner) + 1, vertices.len());
        return Err(Fault::new(format!("a face's index {index} is out of bounds, with {count} vertices")));
    }
    let (mut triangles, mut rest) = (Vec::with_capacity(corners.len() - 2 * faces.len()), &corners[..]);
    for face in faces.iter().filter_map(|count| rest.split_off(..*count as usize)) {
        triangulate(face, &vertices, &mut triangles);
    }
    Ok((vertices, triangles))
}

/// A line with its end, and those that a backslash joins to it. One that ends a comment or a path joins nothing.
fn first_statement(text: &str) -> &str {
    let (mut length, mut is_joined) = (0, false);
    for line in text.split_inclusive(['\n', '\r']) {
        length += line.len();
        let ends_in_a_backslash = || !line.contains('#') && line.trim_end().ends_with('\\');
        is_joined = ends_in_a_backslash() || (is_joined && line == "\n" && text[..length].ends_with("\r\n"));
        if !is_joined || !text.trim_start().starts_with(['v', 'V', 'f', 'F']) {
            break;
        }
    }
    &text[..length]
}

impl Shape {
    fn add(&mut self, statement: &str) -> Result<(), String> {
        let is_gap = |letter: char| letter.is_whitespace() || matches!(letter, '\\' | '\u{feff}');
        let mut words = statement.split('#').next().unwrap_or_default().split(is_gap).filter(|word| !word.is_empty());
        let mistyped = || {
            let fix = "it needs three numbers, with decimal points and spaces between; indices count from 1";
            format!("`{:.80}` is cut short or mistyped: {fix}", statement.trim())
        };
        match words.next() {
            // A weight or a colour may follow.
            Some("v" | "V") => {
                let numbers = [(); 3].map(|()| words.next()?.parse().ok());
                let [Some(x), Some(y), Some(z)] = numbers else { return Err(mistyped()) };
                self.vertices.push(Vec3::new(x, y, z));
            }
            Some("f" | "F" | "fo") => {
                let first = self.corners.len();
                for word in words.take(MOST_CORNERS + 1) {
                    self.corners.push(self.vertex_named(word).ok_or_else(mistyped)?);
                }
                match self.corners.len() - first {
                    ..3 => return Err(mistyped()),
                    count @ ..=MOST_CORNERS => self.faces.push(count as u32),
                    _ => return Err(format!("a face has more than {MOST_CORNERS} corners: export triangles")),
                }
            }
            Some("surf") => return Err("it has a free-form surface: export it as polygons".into()),
            _ => return Ok(()),
        }
        let triangles = self.corners.len() - 2 * self.faces.len();
        Mesh::check_size(self.vertices.len() as u64, triangles as u64).map_err(|error| error.to_string())
    }

    /// An index below zero counts back from the last vertex so far.
    fn vertex_named(&self, corner: &str) -> Option<u32> {
        let index: i64 = corner.split('/').next()?.parse().ok()?;
        u32::try_from(if index < 0 { index + self.vertices.len() as i64 } else { index - 1 }).ok()
    }
}
