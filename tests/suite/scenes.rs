//! Scene files.

use shoaling::glam::DVec3;
use shoaling::{Error, Scene, Simulation, Species};

use crate::harness::*;

pub const SCENE: &str = r#"seed = 7
step_rate = 20
[terrain]
floor = -9
[[school]]
preset = "koi"
count = 3
home = [500, 0]
home_radius = 4
start = 1
end = 2.0
[[school]]
preset = "shoal"
count = 70
home = [0, 0.5]
home_radius = 15
surface = 1
body_length = 0.25
cohesion = 3
[[threat]]
position = [-4, -3, 0]
velocity = [2, 0, 0]
fear_radius = 6
start = 0.5
end = 2.5
[[obstacle]]
a = [9, -9, 0]
b = [9, 2, 0]
radius = 1
velocity = [0, 0, 1]
"#;

fn play(scene: &Scene, simulation: &mut Simulation, steps: u32) {
    (0..steps).for_each(|_| scene.apply(simulation.take_steps(1)).unwrap());
}

fn after(text: &str, steps: u32) -> Simulation {
    let scene = Scene::from_text("bay.toml", text).unwrap();
    let mut simulation = scene.start_with(&PIPELINES).unwrap();
    play(&scene, &mut simulation, steps);
    simulation
}

#[test]
fn a_scene_sets_its_numbers_and_plays_its_times() {
    let labels = |steps| Vec::from_iter(after(SCENE, steps).schools().map(|(_, school)| school.label));
    assert_eq!([19, 20, 39, 40].map(labels), [vec![1], vec![1, 0], vec![1, 0], vec![1]]);

    let mut simulation = after(SCENE, 10);
    let (_, school) = simulation.schools().next().unwrap();
    assert_eq!(
        (school.surface, school.home.y, school.species.body_length, school.species.cohesion),
        (1.0, 0.5, 0.25, 3.0)
    );
    assert_eq!(simulation.obstacles().next().unwrap().b, DVec3::new(9.0, 2.0, 0.5));
    assert_eq!(after(SCENE, 30).threats().next().unwrap().a, DVec3::new(-2.0, -3.0, 0.0));
    let fearless = SCENE.replace("cohesion = 3", "cohesion = 3\nfear = 0");
    assert!(simulation.fish() == after(&fearless, 10).fish() && after(SCENE, 11).fish() != after(&fearless, 11).fish());
}

#[test]
fn a_scene_reads_the_same_however_it_was_saved_and_whatever_distant_schools_it_has() {
    let without_koi =
        format!("{}{}", &SCENE[..SCENE.find("[[school]]").unwrap()], &SCENE[SCENE.rfind("[[school]]").unwrap()..]);
    let windows = format!("\u{feff}{}", SCENE.replace('\n', "\r\n\r\n").replace(" = ", "\t=\t"));
    for text in [
        windows,
        SCENE.replace('\n', "\r"),
        SCENE.replace("\"shoal\"", "'Shoal'").replace("= 70", "= 7e1"),
        without_koi,
    ] {
        assert!(bits(&after(&text, 45).fish()) == bits(&after(SCENE, 45).fish()), "{text}");
    }
    assert!(after(&SCENE.replace("seed = 7", "seed = 8"), 0).fish() != after(SCENE, 0).fish());
}

#[test]
fn a_mistake_gives_the_file_the_line_and_the_key() {
    let mistakes: [(&str, &str, &[&str]); 15] = [
        ("cohesion", "cohesoin", &["bay.toml:19:", "cohesoin", "cohesion", "home_radius"]),
        ("\"koi\"", "\"carp\"", &["bay.toml:6:", "carp", "shoal, bait_ball, koi, cruiser"]),
        ("count = 70", "count = 4000000000", &["bay.toml:14:", "count", "4000000000"]),
        ("count = 70", "count = 1.5", &["bay.toml:14:", "count", "whole number"]),
        ("count = 70\n", "", &["bay.toml:12:", "count", "missing"]),
        ("[0, 0.5]", "[0, 0, 0.5]", &["bay.toml:15:", "home", "2 numbers"]),
        ("= 15", "= -15", &["bay.toml:16:", "home_radius", "-15"]),
        ("0.25", "nan", &["bay.toml:18:", "body_length", "NaN"]),
        ("0.25", "0,25", &["bay.toml:18:", "body_length = 0,25"]),
        ("end = 2.5", "end = 0.1", &["bay.toml:25:", "end", "start"]),
        ("fear_radius = 6", "fear_radius = \"6\"", &["bay.toml:23:", "fear_radius", "a number"]),
        ("[[threat]]", "[threat]", &["bay.toml:20:", "[[threat]]"]),
        ("floor = -9", "file = 'gone.asc'", &["bay.toml:4:", "gone.asc"]),
        ("surface = 1", "surface = -9", &["bay.toml:12:", "school 1", "no water"]),
        ("count = 3", "count = 30000", &["bay.toml:5:", "school 0", "too little water"]),
    ];
    for (right, wrong, words) in mistakes {
        let outcome =
            Scene::from_text("bay.toml", &SCENE.replace(right, wrong)).and_then(|scene| scene.start_with(&PIPELINES));
        assert_mentions(outcome.unwrap_err(), words);
    }
    let threats = "[[threat]]\nposition = [0, 0, 0]\nfear_radius = 1\n".repeat(4096);
    assert_mentions(
        Scene::from_text("bay.toml", &(SCENE.to_owned() + &threats)).unwrap_err(),
        &["4097 threats", "4096"],
    );
}

#[test]
fn any_text_gives_a_scene_or_an_error() {
    let mut random = Random(1);
    for _ in 0..10_000 {
        let bytes = crate::terrain_files::mangle(SCENE.as_bytes(), &mut random);
        assert!(matches!(
            Scene::from_text("a.toml", &String::from_utf8_lossy(&bytes)),
            Ok(_) | Err(Error::File { .. })
        ));
    }
}

#[test]
fn the_project_s_scenes_start_and_the_manual_lists_every_number() {
    for name in ["burst", "hunt", "living_reef", "open_water", "pond", "reef"] {
        assert!(!project_scene(name, 1).take_steps(1).fish().is_empty());
    }
    for name in ["aquarium", "wreck"] {
        crate::shapes::watch_solids(&mut project_scene(name, 1), 0.2, |fish| assert!(fish.len() > 50));
    }
    for parameter in Species::PARAMETERS {
        let values =
            Species::PRESETS.iter().map(|name| format!(" {} |", parameter.get(&Species::preset(name).unwrap())));
        let row = format!("| `{}` | {} |{}", parameter.name(), parameter.unit(), String::from_iter(values));
        assert!(include_str!("../../docs/tuning.md").contains(&row), "docs/tuning.md lacks {row}");
    }
}

#[test]
fn a_copied_school_does_not_spawn_inside_the_original() {
    let fish = after(&"[[school]]\npreset = 'koi'\ncount = 5\nhome = [0, 0]\nhome_radius = 9\n".repeat(2), 0).fish();
    assert!(fish[..5].iter().zip(&fish[5..]).all(|(first, copy)| first.position != copy.position));
}

const SCHOOL: &str = "[[school]]\npreset = 'koi'\ncount = 5\nhome = [0, 0]\nhome_radius = 9\n";

#[test]
fn paths_and_groups_are_read_and_their_mistakes_named() {
    let more = "groups = [0, 31]\naffects = []\npath = [[0, -1, 0], [4, -1, 2.5]]\npath_loop = true\n\
                [[threat]]\nposition = [0, 0, 0]\nfear_radius = 1\naffects = [1, 2]";
    let simulation = after(&format!("{SCHOOL}{more}"), 0);
    let (_, school) = simulation.schools().next().unwrap();
    assert_eq!(school.path, Some(shoaling::Path::new([[0.0, -1.0, 0.0], [4.0, -1.0, 2.5]], 5.0).with_loop(true)));
    assert_eq!((school.groups, school.affects, simulation.threats().next().unwrap().affects), (0x8000_0001, 0, 6));
    for (line, word) in [
        ("path = []", "0 points"),
        ("path = [[1, 2]]", "[x, y, z]"),
        ("path = [[nan, 0, 0]]", "NaN"),
        ("path_radius = 2", "needs a `path`"),
        ("groups = [32]", "0 to 31"),
    ] {
        assert_mentions(Scene::from_text("a.toml", &format!("{SCHOOL}{line}")).unwrap_err(), &["a.toml:6", word]);
    }
}

#[test]
fn a_path_needs_no_home_and_one_in_the_air_gets_a_warning() {
    let text = "[[school]]\npreset = 'shoal'\ncount = 40\npath = [[900, -4, 50], [910, 4, 50]]";
    assert_eq!(Scene::from_text("a.toml", text).unwrap().warnings(), [""; 0]);
    let fish = after(text, 0).fish();
    assert!(fish.len() == 40 && fish.iter().all(|fish| fish.position.distance([900.0, -4.0, 50.0].into()) < 3.0));
    let in_the_air = Scene::from_text("a.toml", &text.replace("-4", "4")).unwrap();
    assert_mentions(in_the_air.warnings().concat(), &["a.toml:4", "above the water"]);
}

#[test]
fn a_flow_that_misses_the_terrain_gets_a_warning() {
    let (path, river) = ("scenes/river.toml", include_str!("../../scenes/river.toml"));
    let warnings = |origin: &str| {
        let text = river.replace("max_speed = 1.2", &format!("max_speed = 1.2\norigin = {origin}"));
        Scene::from_text(path, &text).unwrap().warnings().concat()
    };
    assert_eq!(warnings("[-5, 5]"), "");
    for origin in ["[900, 0]", "[0, -900]"] {
        assert_mentions(warnings(origin), &["river.toml:14", "off the terrain"]);
    }
}

#[test]
fn a_flow_map_has_x_in_red_and_z_in_green() {
    let folder = tempfile::tempdir().unwrap();
    let read = |colour, pixels: &[u8], more: &str| {
        let mut encoder = png::Encoder::new(std::fs::File::create(folder.path().join("a.png")).unwrap(), 2, 2);
        encoder.set_color(colour);
        encoder.write_header().unwrap().write_image_data(pixels).unwrap();
        let flow = "[[flow]]\nfile = 'a.png'\ncell_size = 3\norigin = [1, 2]\nmax_speed = 1.5\n";
        Scene::from_text(folder.path().join("a.toml"), &format!("{SCHOOL}{flow}{more}"))?.start_with(&PIPELINES)
    };
    let pixels = [255, 0, 9, 255, 0, 0, 9, 255, 0, 255, 9, 255, 255, 255, 9, 0];
    let corners = |more| {
        let simulation = read(png::ColorType::Rgba, &pixels, more).unwrap();
        [[1.0, 2.0], [4.0, 2.0], [1.0, 5.0], [4.0, 5.0]]
            .map(|[x, z]| simulation.flows().next().unwrap().velocity_at([x, -7.0, z]).to_array())
    };
    let wanted = [[1.5, 0.0, -1.5], [-1.5, 0.0, -1.5], [-1.5, 0.0, 1.5], [0.0; 3]];
    assert_eq!([corners(""), corners("flip_rows = true")], [wanted, [2, 3, 0, 1].map(|corner| wanted[corner])]);
    assert_mentions(read(png::ColorType::Grayscale, &[9; 4], "").unwrap_err(), &["a.toml:7", "grey"]);
}

#[test]
fn a_late_school_that_an_obstacle_will_cover_is_refused_before_the_first_step() {
    let rolling = "[[obstacle]]\na = [400, -3, 0]\nradius = 20\nvelocity = [100, 0, 0]\n";
    let start = |more: &str| Scene::from_text("bay.toml", &[SCENE, rolling, more].concat())?.start_with(&PIPELINES);
    assert_mentions(start("").unwrap_err(), &["bay.toml:5:", "school 0", "obstacles"]);
    assert!(start("end = 0.9").is_ok());
}
