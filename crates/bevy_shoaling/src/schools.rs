//! Keeps a school in the simulation for each [`School`] component.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use shoaling::{SchoolId, Simulation, Species};

use crate::complaint::Complaint;
use crate::models::Models;
use crate::solids::Placed;
use crate::{Affects, FishData, FishModel, Floor, Groups, Inside, Sea, Surface, SwimPath};

/// Fish of one species. The entity stands on the water's surface, above the centre of their home; its rotation and
/// scale are ignored. Move it and they swim after it.
///
/// A change that is refused leaves the school as it was, and is tried again when the component, the transform, the
/// [`Floor`], the [`Surface`] or the set of solids changes.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct School {
    /// How its fish behave.
    pub species: Species,
    /// How many fish spawn. Changing it replaces them all.
    pub count: u32,
    /// Beyond this horizontal distance from the entity, in metres, fish turn back.
    pub home_radius: f32,
    /// The flow that carries its fish, in metres a second.
    pub current: Vec3,
    /// Above zero, its fish are predators: each frightens other schools' fish within this many metres. At zero,
    /// the species' `menace` stands in.
    pub fear_radius: f32,
    /// A sleeping school is drawn, but not stepped.
    pub asleep: bool,
    /// Decides where its fish spawn, and how they vary and wander. `None` makes one from its first home and its count.
    pub seed: Option<u64>,
}

impl School {
    /// A school of `count` fish that stay within about `home_radius` metres of the entity.
    pub fn new(species: Species, count: u32, home_radius: f32) -> Self {
        Self { species, count, home_radius, current: Vec3::ZERO, fear_radius: 0.0, asleep: false, seed: None }
    }

    fn describe(&self, entity: Entity, position: Vec3) -> shoaling::School {
        let home = position.xz().as_dvec2().to_array();
        let mut school = shoaling::School::new(self.species.clone(), self.count, home, self.home_radius);
        school.surface = position.y;
        school.current = self.current.to_array().into();
        school.fear_radius = self.fear_radius;
        school.asleep = self.asleep;
        school.seed = self.seed.unwrap_or(school.seed);
        school.label = entity.to_bits();
        school
    }
}

/// What became of each component.
#[derive(Default)]
pub struct Register(EntityHashMap<Entry>);

#[derive(Default)]
struct Entry {
    school: Option<SchoolId>,
    extras: Extras,
    /// The school that was last given a [`FishData`].
    labelled: Option<SchoolId>,
    complaint: Complaint,
}

/// What the components beside a [`School`] last said.
#[derive(Clone, Copy, Default, PartialEq)]
struct Extras {
    inside: Option<u32>,
    groups: Option<Groups>,
    affects: Option<Affects>,
    has_path: bool,
    look: Option<u32>,
}

impl Register {
    pub fn school(&self, entity: Entity) -> Option<SchoolId> {
        self.0.get(&entity)?.school
    }
}

type Parts<'a> =
    (Entity, Ref<'a, School>, Ref<'a, GlobalTransform>, Option<&'a Inside>, Option<&'a FishModel>, Direction<'a>);
type Direction<'a> = (Option<Ref<'a, SwimPath>>, Option<&'a Groups>, Option<&'a Affects>, Option<Ref<'a, FishData>>);

pub fn sync(
    schools: Query<Parts>,
    floor: Res<Floor>,
    surface: Option<Res<Surface>>,
    (solids, models): (Res<Placed>, Res<Models>),
    sea: ResMut<Sea>,
) {
    let Sea { simulation, register, .. } = sea.into_inner();
    for (_, gone) in register.0.extract_if(|entity, _| !schools.contains(*entity)) {
        // The one error is that game code has already despawned it.
        gone.school.and_then(|id| simulation.despawn(id).ok());
    }
    let has_new_water =
        floor.is_changed() || solids.is_changed() || surface.is_some_and(|surface| surface.is_changed());
    for (entity, school, transform, tank, model, (path, groups, affects, data)) in &schools {
        let entry = register.0.entry(entity).or_default();
        let inside = tank.and_then(|Inside(tank)| solids.indices.get(tank).copied());
        if entry.school.is_none() && (solids.is_loading || inside.is_some() != tank.is_some()) {
            continue;
        }
        let is_new = entry.school.is_none() && !entry.complaint.stands();
        let may_now_work = entry.complaint.stands() && has_new_water;
        let extras = Extras {
            inside,
            groups: groups.copied(),
            affects: affects.copied(),
            has_path: path.is_some(),
            look: model.and_then(|model| models.look_of(model)),
        };
        let is_redirected =
            std::mem::replace(&mut entry.extras, extras) != extras || path.as_ref().is_some_and(Ref::is_changed);
        if is_new || school.is_changed() || transform.is_changed() || is_redirected || may_now_work {
            let mut wanted = school.describe(entity, transform.translation());
            (wanted.inside, wanted.path) = (inside, path.map(|path| path.0.clone()));
            wanted.species.look = extras.look.unwrap_or(wanted.species.look);
            wanted.groups = groups.map_or(wanted.groups, |groups| groups.0);
            wanted.affects = affects.map_or(wanted.affects, |affects| affects.0);
            let attempt = apply(simulation, entry.school, wanted, school.seed);
            entry.school = entry.complaint.check(format_args!("the school of {entity}"), attempt).or(entry.school);
        }
        let labelled = entry.school.filter(|_| data.is_some());
        if std::mem::replace(&mut entry.labelled, labelled) != labelled || data.as_ref().is_some_and(Ref::is_changed) {
            // As above, the one error is that game code has despawned it.
            entry.school.and_then(|id| label(simulation, id, data.as_ref().map_or(&[], |data| &data.0)).ok());
        }
    }
}

fn label(simulation: &mut Simulation, school: SchoolId, words: &[u32]) -> shoaling::Result<()> {
    let words = (0..simulation.school(school)?.count).zip(words.iter().copied().chain(std::iter::repeat(0)));
    simulation.set_fish_data(school, &Vec::from_iter(words))
}

/// Edits the school if that can make it as wanted, and otherwise spawns one in its place.
fn apply(
    simulation: &mut Simulation,
    old: Option<SchoolId>,
    mut wanted: shoaling::School,
    seed: Option<u64>,
) -> shoaling::Result<SchoolId> {
    match old.and_then(|id| Some((id, simulation.school(id).ok()?))) {
        Some((id, live)) if live.count == wanted.count => {
            // The default seed follows the home, and fish must not change size as their home moves.
            wanted.seed = seed.unwrap_or(live.seed);
            simulation.edit(id, |school| *school = wanted).map(|()| id)
        }
        Some((id, _)) => {
            let replacement = simulation.spawn(wanted)?;
            simulation.despawn(id).map(|()| replacement)
        }
        None => simulation.spawn(wanted),
    }
}
