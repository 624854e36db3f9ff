//! Goes on from a snapshot, if that is of this scene.

use glam::{Vec3, Vec3Swizzles};

use super::Scene;
use crate::world::heightfield::Floor;
use crate::{Error, Heightfield, Parameter, Path, Result, School, Simulation, Snapshot, Solid, Species, wgpu};

impl Scene {
    /// Makes the scene's simulation from a snapshot of it.
    ///
    /// # Errors
    /// Those of [`Simulation::load`], and [`Error::Snapshot`] if it was saved from some other scene.
    pub fn resume(&self, device: &wgpu::Device, snapshot: &Snapshot) -> Result<Simulation> {
        self.check_room(device)?;
        let mut simulation = Simulation::new(device, self.step_rate)?;
        simulation.load(snapshot)?;
        let step = simulation.steps();
        let mut saved = Vec::from_iter(simulation.schools().map(|(_, school)| school));
        saved.sort_by_key(|school| school.label);
        let due = Vec::from_iter((0..self.schools.len()).filter(|index| self.schools[*index].steps.contains(&step)));
        let all_match =
            due.len() == saved.len() && due.iter().zip(saved).all(|(index, saved)| self.made(*index, step, saved));
        let heights = simulation.heightfield().map_or_else(
            || Floor::Flat(simulation.floor_height([0.0; 2]).unwrap_or_default()),
            |field| Floor::Field(field.clone()),
        );
        let is_still = |solid: &Solid| solid.velocity == Vec3::ZERO && solid.angular_velocity == Vec3::ZERO;
        let solids = self.solids_at(step).map(|(_, solid)| solid).filter(is_still);
        let likenesses = [
            ("step rate", simulation.step_rate() == self.step_rate),
            ("schools", all_match),
            ("terrain", is_same_floor(&heights, &self.floor)),
            ("surface", are_alike(simulation.surface(), self.surface.as_ref(), is_same_field)),
            ("flows", simulation.flows().eq(self.flows.iter().cloned())),
            ("solids", are_alike(simulation.solids().filter(is_still), solids, is_same_solid)),
        ];
        if let Some((what, _)) = likenesses.into_iter().find(|(_, is_same)| !is_same) {
            let scene = self.path.display();
            return Err(Error::snapshot(format!(
                "it differs from {scene} in its {what}: use the scene and the files that it was saved from"
            )));
        }
        self.apply(&mut simulation)?;
        Ok(simulation)
    }

    /// Whether a saved school came from this table. It brings its own seed, its way to its goal, and the numbers that
    /// its preset had in the release that saved it. No release has changed a preset's size, speed or look, which tell
    /// them apart.
    fn made(&self, index: usize, step: u64, saved: &School) -> bool {
        let mut own = self.school(index, step);
        if let Some(goal) = &self.schools[index].item.goal {
            let ends_there = |path: &Path| path.points.last().is_some_and(|end| end.xz() == goal.points[0].xz());
            own.path = Some(saved.path.clone().filter(ends_there).unwrap_or_else(|| goal.clone()));
        }
        let lasting = |species: &Species| (species.body_length, species.cruise_speed, species.look);
        let is_kept = |parameter: &&Parameter| parameter.get(&own.species) == parameter.get(&saved.species);
        lasting(&own.species) == lasting(&saved.species)
            && self.schools[index].item.stated.iter().all(is_kept)
            && School { seed: saved.seed, species: saved.species.clone(), ..own } == *saved
    }
}

fn are_alike<T>(
    saved: impl IntoIterator<Item = T>,
    own: impl IntoIterator<Item = T>,
    is_same: fn(T, T) -> bool,
) -> bool {
    let mut own = own.into_iter();
    saved.into_iter().all(|saved| own.next().is_some_and(|own| is_same(saved, own))) && own.next().is_none()
}

fn is_same_floor(saved: &Floor, own: &Floor) -> bool {
    match (saved, own) {
        (Floor::Flat(saved), Floor::Flat(own)) => saved == own,
        (Floor::Field(saved), Floor::Field(own)) => is_same_field(saved, own),
        _ => false,
    }
}

/// Releases may work out a projection's stretch, or convert a height, a little differently.
fn is_same_field(saved: &Heightfield, own: &Heightfield) -> bool {
    let is_same = |saved: f32, own: f32| (saved - own).abs() < 0.01 || (saved.is_nan() && own.is_nan());
    (saved.size(), saved.origin()) == (own.size(), own.origin())
        && (saved.cell_size() / own.cell_size() - 1.0).abs() < 0.007
        && are_alike(saved.heights(), own.heights(), is_same)
}

/// They may also cut a face into other triangles, so a mesh is known by its box.
fn is_same_solid(saved: Solid, own: Solid) -> bool {
    let [saved_box, own_box] = [&saved, &own].map(|solid| solid.mesh.bounds());
    let slack = 1e-4 * own_box.min.distance(own_box.max);
    (saved.position, saved.scale) == (own.position, own.scale)
        && saved.rotation.abs_diff_eq(own.rotation, 1e-5)
        && saved_box.min.abs_diff_eq(own_box.min, slack)
        && saved_box.max.abs_diff_eq(own_box.max, slack)
}
