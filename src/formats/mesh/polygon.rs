//! Cuts a face into triangles that cover it and nothing else.

use glam::{DVec3, Vec3};

/// The triangles face the same way as the face.
pub fn triangulate(face: &[u32], vertices: &[Vec3], triangles: &mut Vec<[u32; 3]>) {
    let corner = |at: usize| vertices[face[at] as usize].as_dvec3() - vertices[face[0] as usize].as_dvec3();
    let twice_area = |[a, b, c]: [usize; 3]| (corner(b) - corner(a)).cross(corner(c) - corner(a));
    let fan = || (2..face.len()).map(|at| [0, at - 1, at]);
    let normal: DVec3 = fan().map(twice_area).sum();
    if normal.is_finite() && fan().any(|blade| twice_area(blade).dot(normal) < 0.0) {
        let ((across, up), mut ears) = (normal.normalize().any_orthonormal_pair(), Vec::<usize>::new());
        let flat = (0..face.len()).map(|at| [across, up].map(|axis| corner(at).dot(axis)));
        earcut::Earcut::new().earcut(flat, &[], &mut ears);
        let covered: f64 = ears.as_chunks().0.iter().map(|ear| twice_area(*ear).dot(normal).abs()).sum();
        // A face that crosses itself has no ears that cover it. A fan at least leaves no hole.
        if (covered / normal.length_squared() - 1.0).abs() < 1e-3 {
            let facing =
                |&[a, b, c]: &[usize; 3]| if twice_area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
            return triangles.extend(ears.as_chunks().0.iter().map(|ear| facing(ear).map(|at| face[at])));
        }
    }
    triangles.extend(fan().map(|blade| blade.map(|at| face[at])));
}
