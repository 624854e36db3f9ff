//! Values as USD's text has them.

use std::fmt::{self, Display, Formatter};
use std::io::{self, Write};

use glam::Quat;

/// A string in quotes. Nothing in it can end it, or its line.
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("\"")?;
        for letter in self.0.chars() {
            match letter {
                '"' | '\\' => write!(f, "\\{letter}"),
                // In octal, since an escape in hexadecimal would run on into the letters after it.
                _ if letter.is_ascii_control() => write!(f, "\\{:03o}", u32::from(letter)),
                _ => write!(f, "{letter}"),
            }?;
        }
        f.write_str("\"")
    }
}

/// A number to five decimal places, with no zeros after the last that counts. In metres that is 0.01 mm.
#[derive(Clone, Copy)]
pub struct Number(pub f64);

impl Display for Number {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // Adding zero turns -0 into 0.
        Display::fmt(&((self.0 * 1e5).round() / 1e5 + 0.0), f)
    }
}

pub struct Tuple<const N: usize>([f64; N]);

pub fn tuple<T: Into<f64>, const N: usize>(numbers: impl Into<[T; N]>) -> Tuple<N> {
    Tuple(numbers.into().map(Into::into))
}

/// USD has the real part first.
pub fn rotation(turn: Quat) -> Tuple<4> {
    tuple([turn.w, turn.x, turn.y, turn.z])
}

impl<const N: usize> Display for Tuple<N> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, number) in self.0.into_iter().enumerate() {
            f.write_str(if index == 0 { "(" } else { "," })?;
            Number(number).fmt(f)?;
        }
        f.write_str(")")
    }
}

/// Writes each item as it comes, so that a list of any length takes no memory.
pub fn list(out: &mut dyn Write, items: impl IntoIterator<Item: Display>) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, item) in items.into_iter().enumerate() {
        write!(out, "{}{item}", if index == 0 { "" } else { "," })?;
    }
    out.write_all(b"]")
}

/// A line that gives an attribute a list. With `is_on_vertices` it is a primvar with a value for each.
pub fn array(
    out: &mut dyn Write,
    declaration: &str,
    is_on_vertices: bool,
    items: impl IntoIterator<Item: Display>,
) -> io::Result<()> {
    write!(out, "  {declaration} = ")?;
    list(out, items)?;
    writeln!(out, "{}", if is_on_vertices { " (interpolation = \"vertex\")" } else { "" })
}

/// A mesh's faces, which are flat and seen from both sides.
pub fn faces<const N: usize>(out: &mut dyn Write, faces: impl Iterator<Item = [u32; N]> + Clone) -> io::Result<()> {
    writeln!(out, "  uniform token subdivisionScheme = \"none\"\n  uniform bool doubleSided = true")?;
    array(out, "int[] faceVertexCounts", false, faces.clone().map(|_| N))?;
    array(out, "int[] faceVertexIndices", false, faces.flatten())
}

/// A mesh's points, and the box round them.
pub fn points(out: &mut dyn Write, points: impl Iterator<Item = glam::DVec3> + Clone) -> io::Result<()> {
    let corners = [glam::DVec3::min, glam::DVec3::max].map(|pick| points.clone().reduce(pick).unwrap_or_default());
    array(out, "float3[] extent", false, corners.map(tuple))?;
    array(out, "point3f[] points", false, points.map(tuple))
}
