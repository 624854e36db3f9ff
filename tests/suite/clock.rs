//! Frame times become fixed steps.

use std::time::Duration;

use shoaling::{Clock, Threat};

use crate::harness::*;

#[test]
fn the_frame_rate_does_not_change_the_fish() {
    let [slow, fast] = [30, 144].map(|frame_rate| {
        let (mut simulation, mut clock) = (open_water(60.0), Clock::new(60.0).unwrap());
        simulation.spawn(shoal(100)).unwrap();
        simulation.set_threats(&[Threat::sphere([-6.0, -3.0, 0.0], 5.0).with_velocity([4.0, 0.0, 0.0])]).unwrap();
        let frames = (0..2 * frame_rate).map(|_| Duration::from_secs(1) / frame_rate).chain([Duration::from_millis(1)]);
        frames.for_each(|frame_time| _ = simulation.take_steps(clock.advance(frame_time)));
        (simulation.steps(), bits(&simulation.fish()))
    });
    assert!(slow.0 == 120 && slow == fast);
}

#[test]
fn a_long_frame_is_capped_and_not_owed_later() {
    let mut clock = Clock::new(60.0).unwrap();
    assert_eq!([5_000, 0, 17].map(|ms| clock.advance(Duration::from_millis(ms))), [15, 0, 1]);
    clock.set_max_steps(2);
    assert_eq!(clock.advance(Duration::MAX), 2);
    assert!((0.0..=1.0).contains(&clock.fraction()));
}

#[test]
fn time_scale_and_pause_move_the_fraction() {
    let (mut clock, frame) = (Clock::new(50.0).unwrap(), Duration::from_millis(10));
    assert_eq!((clock.advance(frame), clock.fraction()), (0, 0.5));
    clock.set_paused(true);
    assert_eq!((clock.advance(9 * frame), clock.fraction()), (0, 0.5));
    clock.set_paused(false);
    clock.set_time_scale(3.5).unwrap();
    assert_eq!((clock.advance(frame), clock.fraction()), (2, 0.25));
    clock.set_time_scale(100.0).unwrap();
    assert_eq!(clock.advance(frame), 50);
}

#[test]
fn no_frame_is_owed_more_steps_than_metal_takes_in_one_submit() {
    let mut clock = Clock::new(1000.0).unwrap();
    clock.set_time_scale(1000.0).unwrap();
    assert_eq!(clock.advance(Duration::from_secs(1)), 256);
    clock.set_max_steps(u32::MAX);
    assert_eq!(clock.advance(Duration::from_secs(1)), shoaling::limits::STEPS_PER_SUBMIT);
}
