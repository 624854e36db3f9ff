//! Threats, lures and predators that act on some schools only.

use shoaling::{School, Species, Threat};

use crate::harness::*;

#[test]
fn a_threat_or_a_lure_acts_only_on_the_groups_that_it_affects() {
    let after = |strength, affects| {
        let mut simulation = open_water(30.0);
        simulation.spawn(shoal(60).with_groups(0b0110)).unwrap();
        let threat = Threat::sphere([1.0, -3.0, 0.0], 9.0).with_strength(strength).with_affects(affects);
        simulation.set_threats(&[threat]).unwrap();
        assert_resumes(&mut simulation, open_water(60.0));
        simulation.fish()
    };
    let unmoved = after(0.0, u32::MAX);
    for strength in [1.0, -1.0] {
        assert!(after(strength, 0b1001) == unmoved);
        assert!(after(strength, 0b0100) == after(strength, u32::MAX) && after(strength, 0b0100) != unmoved);
    }
}

#[test]
fn a_predator_frightens_and_hunts_only_the_groups_that_it_affects() {
    let after = |fear_radius, affects| {
        let mut simulation = open_water(30.0);
        simulation.spawn(shoal(60).with_groups(1 << 31)).unwrap();
        let predator = School::new(Species::cruiser(), 1, [3.0, 0.0], 5.0).with_fear_radius(fear_radius);
        simulation.spawn(predator.with_affects(affects)).unwrap();
        assert_resumes(&mut simulation, open_water(60.0));
        simulation.fish()
    };
    let harmless = after(0.0, u32::MAX);
    assert!(after(8.0, 1) == harmless);
    assert!(after(8.0, 1 << 31).iter().zip(&harmless).all(|(fish, calm)| fish != calm));
}
