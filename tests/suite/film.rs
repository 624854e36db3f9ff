//! A scene's camera and its threats' paths, poses, and numbered frames.

use shoaling::glam::{DVec3, Vec3};
use shoaling::{Flow, Instances, Pose, Scene, School, Simulation, Species, View};

use crate::cli::Folder;
use crate::harness::*;

const SCHOOL: &str = "[[school]]\npreset = 'koi'\ncount = 5\nhome = [0, 0]\nhome_radius = 9\n";

fn scene(more: &str) -> shoaling::Result<Scene> {
    Scene::from_text("a.toml", &format!("{more}\n{SCHOOL}"))
}

fn camera(time: f64, eye: [f64; 3], more: &str) -> String {
    format!("[[camera]]\ntime = {time}\neye = {eye:?}\ntarget = [0, -4, 0]\n{more}\n")
}

fn poses(instances: &mut Instances, simulation: &mut Simulation, view: &View) -> Vec<Pose> {
    GPU.ask(|encoder| instances.read_poses(encoder, simulation, view)).unwrap()
}

/// Its size, and its rows of RGB.
fn picture(folder: &Folder, name: &str) -> ([u32; 2], Vec<u8>) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(folder.read(name))).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    ([frame.width, frame.height], bytes)
}

#[test]
fn a_camera_passes_smoothly_through_its_tables_and_holds_one_that_is_repeated() {
    let keys = [(1.0, [0.0, -3.0, 8.0]), (2.0, [8.0, -2.0, 1.0]), (6.0, [1.0, -3.0, -8.0]), (7.0, [1.0, -3.0, -8.0])];
    let tables = keys.map(|(time, eye)| camera(time, eye, if time == 2.0 { "fov = 20" } else { "" }));
    let scene = scene(&tables.concat()).unwrap();
    let at = |seconds: f64| scene.camera_at(seconds).unwrap();
    for (time, eye) in [(0.0, keys[0].1), (6.5, keys[2].1), (99.0, keys[3].1)].into_iter().chain(keys) {
        assert_eq!((at(time).eye, at(time).target), (eye.into(), DVec3::new(0.0, -4.0, 0.0)));
    }
    for time in [2.0, 6.0] {
        let [before, after] = [-1e-5, 1e-5].map(|step| (at(time + step).eye - at(time).eye) / step);
        assert!(before.distance(after) < 0.01 && (time == 6.0) == (before.length() < 0.01), "{before} and {after}");
    }
    for camera in (0..80).map(|tenth| at(f64::from(tenth) / 10.0)) {
        assert!((19.999..=50.001).contains(&camera.fov.to_degrees()), "it overshoots: {camera:?}");
        let (ahead, turn) = ((camera.target - camera.eye).normalize().as_vec3(), camera.orientation());
        assert!((turn * Vec3::NEG_Z).abs_diff_eq(ahead, 1e-5) && (turn * Vec3::X).y.abs() < 1e-5);
    }
    let above = self::scene("[[camera]]\neye = [0, 9, 0]\ntarget = [0, -4, 0]").unwrap().camera_at(3.0).unwrap();
    assert!((above.orientation() * Vec3::Y).abs_diff_eq(Vec3::NEG_Z, 1e-5));
    assert_eq!(self::scene("").unwrap().camera_at(0.0), None);
}

#[test]
fn a_school_sleeps_until_the_camera_comes_and_is_then_posed_smoothly_in_its_long_steps() {
    let cameras = [(1.0, 900.0), (1.1, 200.0)].map(|(time, x)| camera(time, [x, -3.0, 0.0], "")).concat();
    let scene = scene(&format!("full_rate_within = 20\nsleep_beyond = 500\n{cameras}")).unwrap();
    let (mut simulation, mut instances) =
        (scene.start_with(&PIPELINES).unwrap(), Instances::new(GPU.device()).unwrap());
    let places = Vec::from_iter((0..120).map(|_| {
        scene.apply(simulation.take_steps(1)).unwrap();
        [simulation.fish()[0].position, poses(&mut instances, &mut simulation, &View::default())[0].position]
    }));
    let moves =
        |steps: &[[DVec3; 2]]| [0, 1].map(|way| steps.windows(2).filter(|pair| pair[0][way] != pair[1][way]).count());
    let ([asleep, _], [stepped, posed]) = (moves(&places[30..60]), moves(&places[87..]));
    assert!(asleep == 0 && (4..=16).contains(&stepped) && posed == 32, "{asleep}, {stepped} and {posed} moves");
}

#[test]
fn a_threat_follows_its_path_at_one_speed_and_then_stays_or_goes_round_again() {
    let threat = "[[threat]]\nfear_radius = 1\nstart = 0.5\npath = [[0, -3, 0], [4, -3, 0], [4, -3, 4], [0, -3, 4]]\n";
    let tables = ["path_duration = 2\nb = [0, 0, 0]\n", "path_duration = 2\npath_loop = true\n", "end = 4.5\n"];
    let scene = scene(&format!("step_rate = 10\n{}", tables.map(|more| [threat, more].concat()).concat())).unwrap();
    let mut simulation = scene.start_with(&PIPELINES).unwrap();
    let steps = Vec::from_iter((0..35).map(|_| {
        scene.apply(simulation.take_steps(1)).unwrap();
        Vec::from_iter(simulation.threats())
    }));
    let steps = &steps[4..];
    let is_at =
        |step: usize, threat: usize, [x, z]: [f64; 2]| steps[step][threat].a.distance([x, -3.0, z].into()) < 0.01;
    assert!(is_at(0, 0, [0.0, 0.0]) && is_at(20, 0, [0.0, 4.0]) && is_at(30, 0, [0.0, 4.0]));
    assert!(is_at(5, 1, [4.0, 0.0]) && is_at(20, 1, [0.0, 0.0]) && is_at(30, 1, [4.0, 4.0]));
    assert!(steps[20][2].a.distance(steps[10][0].a) < 1e-9, "without a duration it takes until its end");
    for (step, pair) in steps.windows(2).enumerate() {
        let (now, speed) = (&pair[0][0], pair[0][0].velocity.length());
        assert!((now.a + now.velocity.as_dvec3() / 10.0).distance(pair[1][0].a) < 1e-5);
        assert!(if step < 20 { (5.7..6.5).contains(&speed) } else { speed == 0.0 }, "{speed} m/s at step {step}");
        assert!((now.b - now.a).distance(3.0 * DVec3::Y) < 1e-9);
    }
}

#[test]
fn mistakes_in_cameras_and_threats_paths_give_the_line_the_key_and_the_fix() {
    let (one, threat) = (camera(1.0, [0.0, -3.0, 8.0], ""), "[[threat]]\nfear_radius = 1\n");
    let path = format!("{threat}path = [[0, 0, 0], [90, 0, 0]]\n");
    let fine = "[[threat]]\nfear_radius = 1\nend = 1\npath = [[0, 0, 0], [0.01, 0, 0], [90, 0, 0]]\n".repeat(1025);
    let mistakes: [(String, &[&str]); 15] = [
        (one.replace("8.0", "nan"), &["a.toml:3:", "`eye`", "NaN"]),
        (camera(1.0, [0.0, -4.0, 0.0], ""), &["a.toml:4:", "`target`", "apart from `eye`"]),
        (format!("{one}fov = 180"), &["a.toml:6:", "`fov` is 180", "1 to 170"]),
        (one.repeat(2), &["a.toml:7:", "`time` is 1", "after"]),
        (one.clone() + &one.replace("time = 1", ""), &["a.toml:6:", "`time` is missing"]),
        ("full_rate_within = 100".into(), &["a.toml:1:", "`full_rate_within` is 100", "add a [[camera]]"]),
        (format!("full_rate_within = -1\n{one}"), &["a.toml:1:", "`full_rate_within` is -1"]),
        (format!("sleep_beyond = 900\n{one}"), &["a.toml:1:", "`sleep_beyond` needs a `full_rate_within`"]),
        (
            format!("full_rate_within = 100\nsleep_beyond = 50\n{one}"),
            &["a.toml:2:", "`sleep_beyond` is 50", "from 100"],
        ),
        (path.clone(), &["a.toml:3:", "`path_duration` is missing"]),
        (format!("{path}path_duration = 0.001"), &["a.toml:4:", "`path_duration` is 0.001"]),
        (format!("{path}velocity = [1, 0, 0]"), &["a.toml:4:", "takes the place of `velocity`"]),
        (format!("{threat}path = []\nend = 1"), &["a.toml:3:", "0 points"]),
        (format!("{threat}path_loop = true"), &["a.toml:3:", "needs a `path`"]),
        (fine, &["a.toml:4100:", "`path`", "more evenly"]),
    ];
    for (text, words) in mistakes {
        assert_mentions(scene(&text).unwrap_err(), words);
    }
}

#[test]
fn poses_are_the_fish_at_a_step_and_lie_between_two_steps_however_far_out() {
    let (mut simulation, mut instances) = (open_water(30.0), Instances::new(GPU.device()).unwrap());
    assert_eq!(poses(&mut instances, &mut simulation, &View::default()), []);
    let gone = simulation.spawn(shoal(3)).unwrap();
    let mut far = School::new(Species::koi(), 9, [3e6, -2e5], 9.0);
    far.current = Vec3::X * 0.2;
    let (near, far) = (simulation.spawn(shoal(300)).unwrap(), simulation.spawn(far).unwrap());
    let flow = Flow::new([2, 2, 1], 200.0, &[Vec3::Z * 0.1; 4]).and_then(|flow| flow.with_origin([-99.0, 0.0, -99.0]));
    simulation.set_flows(&[flow.unwrap()]).unwrap();
    simulation.despawn(gone).unwrap();
    let before = simulation.take_steps(10).fish();
    let after = simulation.take_steps(1).fish();

    let between = poses(&mut instances, &mut simulation, &View::default().with_fraction(0.25));
    assert_eq!(between.len(), 309);
    for ((pose, before), after) in between.iter().zip(&before).zip(&after) {
        assert_eq!((pose.school, pose.id, pose.velocity), (after.school, after.id, after.velocity));
        assert!(pose.position.distance(before.position.lerp(after.position, 0.25)) < 1e-4, "{pose:?}");
        let heading = before.velocity.lerp(after.velocity, 0.25).normalize();
        assert!((pose.orientation * Vec3::Z).abs_diff_eq(heading, 1e-3) && (pose.orientation * Vec3::Y).y > 0.0);
        assert!(pose.drift.abs_diff_eq(if pose.school == far { Vec3::X * 0.2 } else { Vec3::Z * 0.1 }, 1e-6));
        assert!((pose.length / simulation.school(pose.school).unwrap().species.body_length - 1.0).abs() < 0.4);
    }

    // Only those in view are read.
    let mut view = View::default();
    view.max_distance = Some(1000.0);
    let seen = poses(&mut instances, &mut simulation, &view);
    assert!(
        seen.iter().map(|pose| (pose.school, pose.position)).eq(after[..300].iter().map(|fish| (near, fish.position)))
    );
}

#[test]
fn numbered_frames_are_at_their_own_times_and_the_same_wherever_the_shot_begins() {
    let folder = Folder::new();
    let school = "step_rate = 10\n[[school]]\npreset = 'shoal'\ncount = 30\nhome = [0, 0]\nhome_radius = 1\n";
    folder.write("a.toml", school.to_owned() + &camera(0.0, [0.0, -3.0, 4.0], ""));
    folder.run("render a.toml --seconds 0.5 --fps 24 --size 64x36 --out new/frames/a%04d.png");
    folder.run("render a.toml --from 0.375 --seconds 0.5 --size 64x36 --out new/%d.png");
    assert_eq!(folder.0.path().join("new/frames").read_dir().unwrap().count(), 13);
    let frames = Vec::from_iter((0..13).map(|frame| picture(&folder, &format!("new/frames/a{frame:04}.png"))));
    assert!(frames.windows(2).all(|pair| pair[0].0 == [64, 36] && pair[0] != pair[1]));
    for (frame, (_, whole)) in frames[9..].iter().enumerate() {
        let piece = picture(&folder, &format!("new/{frame}.png")).1;
        assert!(whole.iter().zip(piece).filter(|(a, b)| a.abs_diff(*b) > 2).count() < 10, "frame {frame}");
    }
}

#[test]
fn a_picture_shows_what_the_camera_aims_at_and_one_larger_than_a_tile_has_no_seam() {
    // A long thin rod that rises to the right, whose underside is dark against the water.
    let rod = "[[obstacle]]\na = [-40, -4.2, 0]\nb = [40, -3.8, 0]\nradius = 0.08\n[terrain]\nfloor = -900\n";
    let school = SCHOOL.replace("[0, 0]", "[0, 500]");
    let folder = Folder::new();
    folder.write("a.toml", [rod, &school, &camera(0.0, [0.0, -4.0, 20.0], "fov = 1")].concat());
    for ([width, height], columns) in
        [([4200, 60], [700, 1399, 1400, 2100, 2799, 2800, 3500].as_slice()), ([4, 2100], &[2])]
    {
        folder.run(&format!("render a.toml --seconds 0 --size {width}x{height} --out a.png"));
        let (size, pixels) = picture(&folder, "a.png");
        assert_eq!(size, [width as u32, height as u32]);
        let radius = 0.08 / (20.0 * 0.5f64.to_radians().tan()) * height as f64 / 2.0;
        for column in columns {
            let blue = |row: usize| i32::from(pixels[3 * (row * width + column) + 2]);
            let underside = (2..height).max_by_key(|row| blue(*row) - blue(row - 2)).unwrap() as f64 - 0.5;
            let wanted = height as f64 / 2.0 + radius - (*column as f64 - width as f64 / 2.0) * 0.4 / 80.0;
            assert!((underside - wanted).abs() < 1.5 + 0.05 * radius, "column {column}: {underside}, not {wanted}");
        }
    }
}

#[test]
fn mistakes_in_a_shot_are_refused_before_any_file_is_made() {
    let folder = Folder::new();
    let mut encoder = png::Encoder::new(std::fs::File::create(folder.0.path().join("07.png")).unwrap(), 2, 2);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&[128; 12]).unwrap();
    folder.write("a.toml", format!("{SCHOOL}[[flow]]\nfile = '07.png'\ncell_size = 1\nmax_speed = 1"));
    for (line, word) in [
        ("render a.toml --seconds 1 --out %02d.png", "overwrite"),
        ("render a.toml --seconds 1 --out %02d.gif", "are .png"),
        ("render a.toml --seconds 1 --from 2 --out a%d.png", "--from is 2"),
        ("render a.toml --seconds 1 --fps 0 --out a%d.png", "--fps"),
        ("render a.toml --seconds 1 --size 70000x9 --out a.png", "65535"),
        ("render a.toml --seconds 1 --fps 60 --out a.gif", "%04d"),
        ("render a.toml --seconds 999 --out a.gif", "%04d"),
        ("export a.toml --seconds 1 --out a.usdc", ".usda"),
        ("export a.toml --seconds 1 --fps nan --out a.usda", "--fps"),
        ("export a.toml --seconds 1 --from 2 --out a.usda", "--from is 2"),
        ("export a.toml --seconds 1 --out nowhere/a.usda", "nowhere/a.usda"),
        ("export a.toml --seconds 0 --school 3 --out a.usda", "no fish"),
    ] {
        assert_mentions(folder.refusal(line), &[word]);
    }
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 3);
}
