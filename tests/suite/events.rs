//! The host hears of each thing once, in a fixed order.

use shoaling::glam::DVec3;
use shoaling::{Error, EventKind, Events, FishState, School, Simulation, Species, Threat, limits, wgpu};

use crate::harness::*;

fn kinds(simulation: &mut Simulation) -> Vec<(u64, EventKind)> {
    simulation.events().iter().map(|event| (event.step, event.kind)).collect()
}

#[test]
fn a_school_is_startled_once_until_it_has_been_calm() {
    let (mut simulation, far) = (open_water(30.0), DVec3::new(3e6, 0.0, -7e6));
    let school = simulation.spawn(School::new(Species::koi(), 70, on_map(far), 6.0)).unwrap();
    assert_eq!(kinds(simulation.take_steps(9)), []);
    let (before, fright) = (simulation.fish(), [Threat::sphere(far, 500.0)]);
    simulation.set_threats(&fright).unwrap();
    let after = simulation.take_steps(1).fish();
    let [event] = simulation.take_steps(20).events()[..] else { panic!("not one event") };
    assert_eq!((event.step, event.kind, event.school, event.id), (10, EventKind::Startled, school, 0));
    assert!(event.position == after[0].position && event.position != before[0].position);

    for (calm, heard) in [(2.5, 0), (3.5, 1)] {
        simulation.set_threats(&[]).unwrap();
        let saved = GPU.ask(|encoder| simulation.run(calm).save(encoder)).unwrap();
        simulation.load(&shoaling::Snapshot::from_bytes(&saved.to_bytes()).unwrap()).unwrap();
        simulation.set_threats(&fright).unwrap();
        assert_eq!(kinds(simulation.take_steps(3)).len(), heard, "{calm}");
    }

    simulation.despawn(school).unwrap();
    let successor = simulation.spawn(School::new(Species::koi(), 3, on_map(far), 6.0)).unwrap();
    assert_eq!(Vec::from_iter(simulation.take_steps(2).events().iter().map(|event| event.school)), [successor]);
}

#[test]
fn each_stranding_is_heard_once_in_order_and_outlives_its_school_and_a_save() {
    let mut simulation = open_water(60.0);
    let schools = [300, 5].map(|count| simulation.spawn(shoal(count)).unwrap());
    simulation.take_steps(3).set_floor(1.0).unwrap();
    let fish = simulation.take_steps(4).fish();
    simulation.despawn(schools[0]).unwrap();
    simulation.spawn(shoal(9000).with_surface(20.0)).unwrap();
    let mut loaded = open_water(60.0);
    let saved = GPU.ask(|encoder| simulation.save(encoder)).unwrap();
    loaded.load(&shoaling::Snapshot::from_bytes(&saved.to_bytes()).unwrap()).unwrap();

    let events = simulation.events();
    assert!(events.iter().all(|event| (event.step, event.kind) == (4, EventKind::Stranded)));
    let heard = events.iter().map(|event| (event.school, event.id, event.position, FishState::Stranded));
    assert!(heard.eq(fish.iter().map(|fish| (fish.school, fish.id, fish.position, fish.state))));
    assert!(loaded.events() == events && simulation.take_steps(2).events().is_empty());
}

#[test]
fn an_overflow_is_counted_and_leaves_only_whole_steps() {
    for (many, listed) in [(limits::EVENTS, 7), (limits::EVENTS - 7, limits::EVENTS)] {
        let mut simulation = open_water(60.0);
        for school in [7, many, 2].map(|count| simulation.spawn(shoal(count)).unwrap()) {
            simulation.edit(school, |school| school.surface = -20.0).unwrap();
            simulation.take_steps(1);
        }
        let Events { list, lost, .. } = GPU.ask(|encoder| simulation.take_events(encoder)).unwrap();
        assert_eq!((list.len() as u32, lost as u32), (listed, many + 9 - listed));
        assert!(list[..7].iter().all(|event| event.step == 1) && simulation.take_steps(1).events().is_empty());
    }
}

#[test]
fn none_is_lost_or_repeated_when_an_encoder_is_dropped_or_rejected() {
    let host = Host::new(wgpu::Limits::default());
    let mut simulation = Simulation::new(&host.device, 60.0).unwrap();
    for (index, is_rejected, has_an_upload) in [(0, false, false), (1, true, false), (2, false, true), (3, true, true)]
    {
        let school = simulation.spawn(shoal(4).with_seed(index)).unwrap();
        simulation.edit(school, |school| school.surface = -40.0).unwrap();
        host.run(|encoder| simulation.step(encoder));

        if has_an_upload {
            simulation.spawn(shoal(1).with_seed(index)).unwrap();
        }
        let (mut lost, mut next) = (host.encoder(), host.encoder());
        let mut answers = vec![simulation.take_events(&mut lost).unwrap(), simulation.take_events(&mut next).unwrap()];
        if is_rejected {
            host.spoil(lost)
        } else {
            drop(lost)
        }
        host.queue.submit([next.finish()]);
        host.wait();
        answers.extend([0, 1].map(|_| host.run(|encoder| simulation.take_events(encoder))));

        let heard = answers.iter_mut().flat_map(|answer| match answer.try_take().unwrap() {
            Err(Error::NotSubmitted) => Vec::new(),
            other => other.unwrap().list,
        });
        assert_eq!(Vec::from_iter(heard.map(|event| (event.school, event.id))), [0, 1, 2, 3].map(|id| (school, id)));
    }
}
