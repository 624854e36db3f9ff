//! Threats, refuges and obstacles, which are gathered afresh each frame.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use shoaling::{Simulation, limits};

use crate::complaint::Complaint;
use crate::{Affects, Sea};

/// A threat that moves faster than this, in metres a second, has been teleported, and is not felt on its way.
const TELEPORT_SPEED: f32 = 200.0;

/// Something that fish flee from or, with a negative strength, are drawn to. It moves, turns and scales with its
/// entity. One that is refused, or is past [`limits::THREATS`], is left out.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
pub struct Threat {
    /// Where it is felt, in metres.
    pub reach: Capsule3d,
    /// Multiplies each species' fear. Below zero it is a lure, and multiplies their appetite.
    pub strength: f32,
}

impl Threat {
    /// A threat of strength 1 that is felt within `fear_radius` metres of the entity.
    pub fn sphere(fear_radius: f32) -> Self {
        Self { reach: Capsule3d::new(fear_radius, 0.0), strength: 1.0 }
    }
}

/// A place that frightened fish hide in, and where none is eaten. It moves, turns and scales with its entity, and
/// counts toward [`limits::THREATS`].
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
pub struct Refuge(pub Capsule3d);

impl Refuge {
    /// A ball, with a radius in metres.
    pub fn sphere(radius: f32) -> Self {
        Self(Capsule3d::new(radius, 0.0))
    }
}

/// A solid that fish swim around, in the shape of the same capsule's mesh. It moves, turns and scales with its entity.
/// One that is refused, or is past [`limits::OBSTACLES`], is left out.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
pub struct Obstacle(pub Capsule3d);

impl Obstacle {
    /// A solid ball, with a radius in metres.
    pub fn sphere(radius: f32) -> Self {
        Self(Capsule3d::new(radius, 0.0))
    }
}

/// A component that the simulation takes as one of a list of capsules.
pub trait Capsule: Component {
    type Placed;
    const NAME: &str;
    const LIMIT: u32;

    fn place(&self, now: &GlobalTransform, velocity: Vec3, seconds: f32, affects: u32) -> Self::Placed;
    fn set(simulation: &mut Simulation, all: &[Self::Placed]) -> shoaling::Result<()>;

    /// What an earlier system has put in the same list in this frame.
    fn already_in(_: &Simulation) -> Vec<Self::Placed> {
        Vec::new()
    }
}

impl Capsule for Threat {
    type Placed = shoaling::Threat;
    const NAME: &str = "threat";
    const LIMIT: u32 = limits::THREATS;

    /// It starts where it was as the frame began, and the frame's steps carry it to where it now is.
    fn place(&self, now: &GlobalTransform, velocity: Vec3, seconds: f32, affects: u32) -> Self::Placed {
        let start = GlobalTransform::from_translation(-velocity * seconds) * *now;
        let ([a, b], radius) = ends_and_radius(&start, self.reach);
        shoaling::Threat::capsule(a, b, radius)
            .with_velocity(velocity.to_array())
            .with_strength(self.strength)
            .with_affects(affects)
    }

    fn set(simulation: &mut Simulation, all: &[Self::Placed]) -> shoaling::Result<()> {
        simulation.set_threats(all)
    }
}

impl Capsule for Refuge {
    type Placed = shoaling::Threat;
    const NAME: &str = "refuge";
    const LIMIT: u32 = limits::THREATS;

    fn place(&self, now: &GlobalTransform, velocity: Vec3, seconds: f32, affects: u32) -> Self::Placed {
        let room = Threat { reach: self.0, strength: -1.0 }.place(now, velocity, seconds, affects);
        let mut refuge = shoaling::Threat::refuge(room.a, room.fear_radius).with_velocity(room.velocity);
        refuge.b = room.b;
        refuge.with_affects(affects)
    }

    fn set(simulation: &mut Simulation, all: &[Self::Placed]) -> shoaling::Result<()> {
        simulation.set_threats(all)
    }

    fn already_in(simulation: &Simulation) -> Vec<Self::Placed> {
        simulation.threats().collect()
    }
}

impl Capsule for Obstacle {
    type Placed = shoaling::Obstacle;
    const NAME: &str = "obstacle";
    const LIMIT: u32 = limits::OBSTACLES;

    fn place(&self, now: &GlobalTransform, _: Vec3, _: f32, _: u32) -> Self::Placed {
        let ([a, b], radius) = ends_and_radius(now, self.0);
        shoaling::Obstacle::capsule(a, b, radius)
    }

    fn set(simulation: &mut Simulation, all: &[Self::Placed]) -> shoaling::Result<()> {
        // A new list has its BVH built again, and most worlds' obstacles never move.
        if simulation.obstacles().eq(all.iter().cloned()) { Ok(()) } else { simulation.set_obstacles(all) }
    }
}

/// A capsule cannot be flattened, so its radius takes the largest of the scales.
fn ends_and_radius(transform: &GlobalTransform, shape: Capsule3d) -> ([[f32; 3]; 2], f32) {
    let ends = [Vec3::NEG_Y, Vec3::Y].map(|end| transform.transform_point(end * shape.half_length).to_array());
    (ends, shape.radius * transform.scale().abs().max_element())
}

/// What is kept of an entity from one frame to the next.
#[derive(Default)]
pub struct Track {
    position: Option<Vec3>,
    complaint: Complaint,
}

pub fn sync<C: Capsule>(
    capsules: Query<(Entity, &C, &GlobalTransform, Option<&Affects>)>,
    time: Res<Time<Virtual>>,
    mut sea: ResMut<Sea>,
    mut tracks: Local<EntityHashMap<Track>>,
    mut crowded: Local<bool>,
) {
    tracks.retain(|entity, _| capsules.contains(*entity));
    let mut accepted = C::already_in(&sea.simulation);
    let (earlier, mut entities) = (accepted.len(), Vec::new());
    for (entity, capsule, transform, affects) in &capsules {
        let track = tracks.entry(entity).or_default();
        let before = track.position.replace(transform.translation());
        let affects = affects.map_or(u32::MAX, |affects| affects.0);
        // No comparison holds for NaN, so a paused clock and a broken transform count as teleports too.
        let velocity = before.map(|before| (transform.translation() - before) / time.delta_secs());
        let velocity = velocity.filter(|velocity| velocity.length() <= TELEPORT_SPEED).unwrap_or_default();
        accepted.push(capsule.place(transform, velocity, time.delta_secs(), affects));
        entities.push(entity);
    }
    if C::set(&mut sea.simulation, &accepted).is_ok() {
        tracks.values_mut().for_each(|track| track.complaint = Complaint::default());
        return *crowded = false;
    }
    // One bad capsule has its whole list refused, so each is tried alone.
    for (entity, placed) in entities.into_iter().zip(accepted.split_off(earlier)) {
        let attempt = C::set(&mut sea.simulation, std::slice::from_ref(&placed)).map(|()| placed);
        let complaint = &mut tracks.entry(entity).or_default().complaint;
        accepted.extend(complaint.check(format_args!("the {} of {entity}", C::NAME), attempt));
    }
    let was_crowded = std::mem::replace(&mut *crowded, accepted.len() > C::LIMIT as usize);
    if *crowded && !was_crowded {
        error!("only {} of the {} {}s are simulated", C::LIMIT, accepted.len(), C::NAME);
    }
    accepted.truncate(C::LIMIT as usize);
    if let Err(error) = C::set(&mut sea.simulation, &accepted) {
        error_once!("the {}s were refused: {error}", C::NAME);
    }
}
