//! Random calls, in two encoders at once that are submitted, dropped or rejected, against two models.
//!
//! One is a list of the fish that must be left, and their data. The other is a twin that is given the same calls, but
//! for those whose answers said that they were not done, each in an encoder that is submitted at once.

use std::collections::BTreeMap;

use shoaling::glam::{DVec3, Vec3};
use shoaling::{
    Error, Flow, Mesh, Obstacle, Path, Pending, Pipelines, Query, School, SchoolId, Simulation, Solid, Species, Threat,
    wgpu,
};

use crate::harness::*;

/// The fish that a call removed, once it has been done.
type Answer = Box<dyn FnMut() -> Result<Vec<(SchoolId, u32)>, Error>>;
/// Each fish's data.
type Model = BTreeMap<(SchoolId, u32), u32>;

fn answer<T: 'static>(pending: Result<Pending<T>, Error>, removed: fn(T) -> Vec<shoaling::Fish>) -> Answer {
    let mut pending = pending.unwrap();
    Box::new(move || Ok(removed(pending.try_take().unwrap()?).iter().map(|fish| (fish.school, fish.id)).collect()))
}

fn somewhere(random: &mut Random) -> DVec3 {
    random.in_box([12.0, 3.0, 12.0]) - 4.0 * DVec3::Y
}

fn some_fish(simulation: &Simulation, random: &mut Random) -> Option<(SchoolId, u32)> {
    let schools = Vec::from_iter(simulation.schools().map(|(id, school)| (id, school.count)));
    let (school, count) = *schools.get(random.below(schools.len().max(1)))?;
    Some((school, random.below(count as usize) as u32))
}

/// A call that takes no encoder.
fn edit(simulation: &mut Simulation, model: &mut Model, random: &mut Random) -> Result<(), Error> {
    let (at, velocity) = (somewhere(random), random.in_ball(1.0).as_vec3());
    let path = Path::new([at, somewhere(random), somewhere(random)], 2.0).with_loop(random.below(2) == 0);
    let kind = random.below(14);
    let Some((id, fish)) = some_fish(simulation, random).filter(|_| kind > 1) else {
        let species = Species::preset(Species::PRESETS[random.below(5)]).unwrap();
        let mut school = School::new(species, 1 + (random.below(18) as u32).pow(2), on_map(at), 25.0);
        (school.fear_radius, school.path) = ([0.0, 2.0][random.below(2)], Some(path).filter(|_| kind == 0));
        let (count, id) = (school.count, simulation.spawn(school)?);
        model.extend((0..count).map(|fish| ((id, fish), 0)));
        return Ok(());
    };
    match kind {
        2 => simulation.despawn(id).map(|()| model.retain(|(school, _), _| *school != id)),
        3 => simulation.edit(id, |school| (school.home, school.asleep) = (on_map(at), !school.asleep)),
        4 => simulation.edit(id, |school| school.path = Some(path).filter(|_| fish % 3 > 0)),
        5 => simulation.set_fish_data(id, &[(fish, fish + 7)]).map(|()| _ = model.insert((id, fish), fish + 7)),
        6 => simulation.set_threats(&vec![Threat::sphere(at, 4.0).with_velocity(velocity); random.below(70)]),
        7 => simulation.set_obstacles(&[Obstacle::sphere(at, 1.0).with_velocity(velocity)][..random.below(2)]),
        8 => {
            let sheet = Mesh::new(&[Vec3::ZERO, 3.0 * Vec3::X, 3.0 * Vec3::Y], &vec![[0, 1, 2]; 1 + random.below(99)])?;
            simulation.set_solids(&[Solid::new(&sheet, at).with_velocity(velocity)])
        }
        9 => {
            let side = 2 + random.below(50) as u32;
            let flow = Flow::new([side, side, 1], 1.0, &vec![velocity; (side * side) as usize])?;
            simulation.set_flows(&[flow.with_origin(at - 15.0)?])
        }
        10 => {
            simulation.set_heightfield(terrain(60.0, [5.0, 10.0][random.below(2)], |point| at.y - 8.0 + 0.02 * point.x))
        }
        11 => simulation.set_surface((fish % 2 == 0).then(|| terrain(30.0, 10.0, |point| 0.002 * at.x * point.y))),
        12 => simulation.reserve(simulation.capacity() + 256),
        _ => {
            assert!(simulation.edit(id, |school| school.home_radius = f32::NAN).is_err());
            assert!(simulation.set_fish_data(id, &[(fish, 1), (u32::MAX, 1)]).is_err());
            Ok(())
        }
    }
}

/// A call that takes an encoder. One with no answer of its own is followed by a census, which shares its fate.
fn record(simulation: &mut Simulation, encoder: &mut wgpu::CommandEncoder, random: &mut Random) -> Answer {
    let at = somewhere(random);
    match (random.below(8), some_fish(simulation, random)) {
        (0, Some((school, id))) => return answer(simulation.remove_fish(encoder, school, id), Vec::from_iter),
        (1, _) => return answer(simulation.remove_found(encoder, &Query::sphere(at, 6.0), 5), |found| found.fish),
        (2, Some((school, id))) => simulation.hold_fish(encoder, school, id, at),
        (3, Some((school, id))) => simulation.release_fish(encoder, school, id),
        _ => simulation.step(encoder),
    }
    .unwrap();
    answer(simulation.census(encoder), |_| Vec::new())
}

#[test]
fn whatever_becomes_of_its_encoders_a_simulation_is_what_its_answers_say() {
    let host = Host::new(Default::default());
    let pipelines = Pipelines::new(&host.device).unwrap();
    let (mut done, mut undone) = (0, 0);
    for seed in 0..12 * seeds().count().pow(2) as u64 {
        let [mut simulation, mut twin] = [0, 1].map(|_| Simulation::with_pipelines(&pipelines, 30.0).unwrap());
        let (random, mut model, mut calls) = (&mut Random(seed), Model::new(), Vec::new());
        for _ in 0..12 {
            let mut encoders = [host.encoder(), host.encoder()];
            for encoder in &mut encoders {
                for _ in 0..random.below(6) {
                    let (seed, is_edit) = (random.bits(), random.below(2) == 0);
                    calls.push((seed, (!is_edit).then(|| record(&mut simulation, encoder, &mut Random(seed)))));
                    if is_edit {
                        edit(&mut simulation, &mut model, &mut Random(seed)).unwrap();
                    }
                }
            }
            for encoder in encoders {
                match random.below(8) {
                    0 => drop(encoder),
                    1 => host.spoil(encoder),
                    _ => drop(host.queue.submit([encoder.finish()])),
                }
            }
            if random.below(2) == 0 {
                host.wait();
            }
        }
        host.wait();

        for (seed, answer) in calls {
            let Some(answer) = answer.map(|mut answer| answer()) else {
                edit(&mut twin, &mut Model::new(), &mut Random(seed)).unwrap();
                continue;
            };
            let mut encoder = host.encoder();
            drop(record(&mut twin, &mut encoder, &mut Random(seed)));
            match answer {
                Ok(removed) => {
                    host.queue.submit([encoder.finish()]);
                    removed.iter().for_each(|fish| _ = model.remove(fish));
                    done += 1;
                }
                Err(error) => undone += u32::from(error == Error::NotSubmitted),
            }
        }
        let fish = host.fish(&mut simulation);
        assert!(fish.iter().map(|fish| ((fish.school, fish.id), fish.data)).eq(model), "seed {seed}");
        let saved = |simulation: &mut Simulation| {
            host.run(|encoder| simulation.save(encoder)).try_take().unwrap().unwrap().to_bytes()
        };
        assert!(saved(&mut simulation) == saved(&mut twin), "seed {seed}");
    }
    assert!(done > 100 && undone > 50, "{done} calls were done, and {undone} were not");
}
