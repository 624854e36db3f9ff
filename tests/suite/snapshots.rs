//! Saving and loading.

use shoaling::glam::{DVec2, DVec3, Vec3};
use shoaling::{Error, FishState, Obstacle, School, Simulation, Snapshot, Species, Threat};

use crate::harness::*;

/// Written by the first release. It must never be replaced.
const VERSION_1: &[u8] = include_bytes!("data/version-1.snapshot");

/// A world with something of everything that a snapshot holds.
fn eventful(shoal_count: u32) -> Simulation {
    let floor = |point: DVec2| if point == DVec2::splat(12.0) { f64::NAN } else { -6.0 + 0.125 * point.x };
    let mut simulation = over(terrain(16.0, 4.0, floor), 50.0);
    simulation.slide_heightfield([1, 0], |point| floor(point) as f32).unwrap();
    let gone = simulation.spawn(shoal(3)).unwrap();
    let fish = simulation.spawn(School::new(Species::shoal(), shoal_count, [0.0, 0.0], 8.0).with_seed(11)).unwrap();
    simulation.spawn(School::new(Species::cruiser(), 1, [2.0, 1.0], 8.0).with_fear_radius(4.0)).unwrap();
    let koi = simulation.spawn(School::new(Species::koi(), 2, [-5.0, 5.0], 3.0).with_surface(0.5)).unwrap();
    simulation.despawn(gone).unwrap();
    simulation.set_threats(&[Threat::sphere([-3.0, -2.0, 0.0], 4.0).with_velocity([2.0, 0.0, 0.0])]).unwrap();
    simulation
        .set_obstacles(&[Obstacle::capsule([6.0, -9.0, 0.0], [6.0, 1.0, 0.0], 0.5).with_velocity([0.0, 0.0, 0.25])])
        .unwrap();

    simulation
        .take_steps(10)
        .edit(fish, |school| (school.home.x, school.current, school.label) = (1.5, Vec3::Z * 0.125, 77))
        .unwrap();
    simulation.edit(koi, |school| school.asleep = true).unwrap();
    GPU.run(|encoder| simulation.hold_fish(encoder, fish, 1, [1.0, 0.5, 2.0])).unwrap();
    GPU.ask(|encoder| simulation.remove_fish(encoder, fish, 2)).unwrap();
    simulation.take_steps(10);
    simulation
}

fn save(simulation: &mut Simulation) -> Vec<u8> {
    GPU.ask(|encoder| simulation.save(encoder)).unwrap().to_bytes()
}

/// Mends the length and the checksum, as `docs/snapshot-format.md` defines them.
fn reseal(mut bytes: Vec<u8>) -> Vec<u8> {
    let (length, end) = (bytes.len() as u64, bytes.len() - 8);
    bytes[12..20].copy_from_slice(&length.to_le_bytes());
    let sum = bytes[..end]
        .iter()
        .fold(0xcbf2_9ce4_8422_2325u64, |sum, byte| (sum ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3));
    bytes[end..].copy_from_slice(&sum.to_le_bytes());
    bytes
}

#[test]
fn a_resumed_run_equals_one_that_never_stopped() {
    let (mut original, mut resumed) = (eventful(400), open_water(60.0));
    resumed.spawn(shoal(50)).unwrap();
    resumed.take_steps(1).load(&Snapshot::from_bytes(&save(&mut original)).unwrap()).unwrap();
    assert!(resumed.fish() == original.fish(), "the handles are the same too");
    assert!(save(resumed.take_steps(200)) == save(original.take_steps(200)));
}

#[test]
fn a_handle_from_after_the_save_stays_stale() {
    let mut simulation = eventful(6);
    let saved = Snapshot::from_bytes(&save(&mut simulation)).unwrap();
    let later = simulation.spawn(shoal(5)).unwrap();
    simulation.load(&saved).unwrap();
    simulation.spawn(shoal(5)).unwrap();
    assert_eq!(simulation.despawn(later), Err(Error::StaleSchool(later)));
}

#[test]
fn one_school_goes_on_exactly_in_another_simulation() {
    let (mut original, mut other) = (open_water(60.0), open_water(60.0));
    let school = original.spawn(shoal(200)).unwrap();
    let saved = GPU.ask(|encoder| original.take_steps(7).save_school(encoder, school)).unwrap();
    let saved = Snapshot::from_bytes(&saved.to_bytes()).unwrap();
    assert_mentions(other.load(&saved).unwrap_err(), &["load_school"]);
    other.take_steps(3).load_school(&saved).unwrap();
    assert!(bits(&other.take_steps(30).fish()) == bits(&original.take_steps(30).fish()));
}

#[test]
fn the_version_1_file_opens_whole() {
    let mut simulation = open_water(60.0);
    simulation.load(&Snapshot::from_bytes(VERSION_1).unwrap()).unwrap();
    assert_eq!((simulation.steps(), simulation.step_rate()), (20, 50.0));
    assert_eq!(
        [[18.0, 0.0], [11.0, 11.0], [-13.0, 0.0]].map(|point| simulation.floor_height(point)),
        [Some(-3.75), None, None]
    );
    assert!(simulation.obstacles().next().unwrap().a.distance(DVec3::new(6.0, -9.0, 0.1)) < 1e-9);

    let schools = Vec::from_iter(simulation.schools().map(|(_, school)| school.clone()));
    assert_eq!(
        Vec::from_iter(schools.iter().map(|school| (school.count, school.species.body_length))),
        [(6, 0.3), (1, 2.0), (2, 0.5)]
    );
    assert_eq!((schools[0].home.x, schools[0].current.z, schools[0].seed, schools[0].label), (1.5, 0.125, 11, 77));
    assert_eq!(
        (schools[1].fear_radius, schools[2].asleep, schools[2].surface, schools[2].species.look),
        (4.0, true, 0.5, 1)
    );

    let fish = simulation.fish();
    assert_eq!(Vec::from_iter(fish.iter().map(|fish| fish.id)), [0, 1, 3, 4, 5, 0, 0, 1]);
    assert_eq!((fish[1].state, fish[1].position), (FishState::Held, DVec3::new(1.0, 0.5, 2.0)));
    assert_eq!(
        (fish[0].position, fish[0].velocity),
        (
            DVec3::new(-1.2119598388671875, -3.414154052734375, -1.8560028076171875),
            Vec3::new(2.0005188, -1.3576423, -1.5599468)
        )
    );
    let mut again = open_water(60.0);
    again.load(&Snapshot::from_bytes(&save(&mut simulation)).unwrap()).unwrap();
    assert!(again.fish() == fish && again.schools().eq(simulation.schools()), "nothing is lost on the way through");
    assert!(again.threats().eq(simulation.threats()) && again.obstacles().eq(simulation.obstacles()));
    assert_ne!(simulation.take_steps(1).fish()[0].position, fish[0].position);
}

#[test]
fn cut_damaged_newer_and_foreign_files_are_told_apart() {
    let open = |bytes: &[u8]| Snapshot::from_bytes(bytes).unwrap_err();
    (0..VERSION_1.len()).for_each(|length| assert_mentions(open(&VERSION_1[..length]), &["cut short"]));
    for at in 20..VERSION_1.len() {
        let mut bytes = VERSION_1.to_vec();
        bytes[at] ^= 1 << (at % 8);
        assert_mentions(open(&bytes), &["damaged"]);
    }
    assert_mentions(open(&[&VERSION_1[..8], &[99], &VERSION_1[9..]].concat()), &["version 99", "upgrade"]);
    assert_mentions(open(b"time,school,id,x,y,z,vx,vy,vz\n"), &["other kind of file"]);
}

#[test]
fn any_bytes_behind_a_good_checksum_give_a_simulation_or_an_error() {
    let (mut random, mut simulation, mut outcomes) = (Random(1), open_water(60.0), [0; 2]);
    for round in 0..20_000 {
        let mut bytes = VERSION_1.to_vec();
        for _ in 0..1 + random.below(3) {
            let at = 20 + random.below(bytes.len() - 28);
            bytes[at] = [0, 0xff, 0x7f, random.bits() as u8][random.below(4)];
        }
        let opened = Snapshot::from_bytes(&reseal(bytes));
        outcomes[usize::from(opened.is_ok())] += 1;
        if round < 100 && opened.is_ok_and(|snapshot| simulation.load(&snapshot).is_ok()) {
            assert!(simulation.take_steps(1).fish().iter().all(|fish| fish.velocity.is_finite()));
        }
    }
    assert!(outcomes.iter().all(|count| *count > 1000), "{outcomes:?}");
}
