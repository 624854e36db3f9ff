//! The `shoaling` binary, as scripts use it.

use std::process::{Command, Stdio};

use crate::harness::assert_mentions;
use crate::scenes::SCENE;

/// A folder that holds `bay.toml`, to run commands in.
pub struct Folder(pub tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("bay.toml", SCENE);
        folder
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        // The portable report runs these tests away from the build folder.
        let mut command =
            Command::new(std::env::var("SHOALING_BINARY").unwrap_or(env!("CARGO_BIN_EXE_shoaling").into()));
        command.args(line.split(' ')).current_dir(&self.0).env("XDG_RUNTIME_DIR", self.0.path());
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn refusal(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{line}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    pub fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(line)).unwrap()
    }
}

/// Each row's time, school and id.
fn keys(csv: &str) -> Vec<[f64; 3]> {
    assert!(csv.starts_with("time,school,id,x,y,z,vx,vy,vz\n"));
    let rows = csv.lines().skip(1).map(|row| Vec::from_iter(row.split(',').map(|field| field.parse::<f64>().unwrap())));
    rows.map(|row| <[f64; 9]>::try_from(row).unwrap()).map(|row| [row[0], row[1], row[2]]).collect()
}

#[test]
fn run_writes_each_moment_once_in_order() {
    let folder = Folder::new();
    let times = |line| {
        let keys = keys(&folder.run(line));
        assert!(keys.is_sorted_by(|a, b| a < b));
        Vec::from_iter(keys.into_iter().filter(|key| key[1..] == [1.0, 0.0]).map(|key| key[0]))
    };
    assert_eq!(times("run bay.toml --seconds 1.52"), [1.5]);
    assert_eq!(times("run bay.toml --seconds 0"), [0.0]);
    assert_eq!(times("run bay.toml --seconds 1.5 --every 0.33"), [0.0, 0.35, 0.65, 1.0, 1.3]);
    assert_eq!(times("run bay.toml --seconds 0.15 --every 0.001"), [0.0, 0.05, 0.1, 0.15]);
    assert_eq!(keys(&folder.run("run bay.toml --seconds 1"))[2..4], [[1.0, 0.0, 2.0], [1.0, 1.0, 0.0]]);
    assert_ne!(folder.run("run bay.toml --seconds 0 --seed 1"), folder.run("run bay.toml --seconds 0"));
}

#[test]
fn a_resumed_run_writes_what_an_unbroken_one_does() {
    let folder = Folder::new();
    folder.run("run bay.toml --seconds 1 --every 0.7 --save bay.save --out first.csv");
    folder.run("run bay.toml --seconds 0.5 --resume bay.save --save bay.save");
    assert_eq!(folder.run("run bay.toml --seconds 1.5 --resume bay.save"), folder.run("run bay.toml --seconds 3"));

    let another = "[[school]]\npreset = 'koi'\ncount = 1\nhome = [0, 0]\nhome_radius = 5";
    for other in [SCENE.replace("= 70", "= 71"), SCENE.replace("[500, 0]", "[900, 0]"), SCENE.to_owned() + another] {
        folder.write("other.toml", other);
        assert_mentions(folder.refusal("run other.toml --seconds 1 --resume bay.save"), &["bay.save", "other.toml"]);
    }
}

#[test]
fn a_failed_run_leaves_the_old_files_and_no_new_one() {
    let folder = Folder::new();
    folder.write("old.csv", "kept");
    folder.write("cut.save", "SHOALING");
    assert_mentions(
        folder.refusal("run bay.toml --seconds 1 --out old.csv --save new.save --resume cut.save"),
        &["cut.save", "cut short"],
    );
    assert_mentions(
        folder.refusal("run bay.toml --seconds 1 --out new.csv --save nowhere/new.save"),
        &["nowhere/new.save"],
    );
    assert_eq!((folder.read("old.csv"), folder.0.path().read_dir().unwrap().count()), (b"kept".into(), 3));
}

#[test]
fn render_does_not_stand_behind_a_long_capsule() {
    let folder = Folder::new();
    let school = "[[school]]\npreset = 'bait_ball'\ncount = 60\nhome = [0, 0]\nhome_radius = 1\n";
    let wall = |a: [i32; 2], b: [i32; 2]| {
        format!("[[obstacle]]\na = [{}, -4, {}]\nb = [{}, -4, {}]\nradius = 1.5\n", a[0], a[1], b[0], b[1])
    };
    let walls = [-3, 3].map(|at| wall([-40, at], [40, at]) + &wall([at, -40], [at, 40])).concat();
    // Fish glow at night, and nothing else is bright. The glow is faint, and a fish must be some pixels long to show
    // it.
    let [open, walled] = [school.to_owned(), school.to_owned() + &walls].map(|scene| {
        folder.write("a.toml", scene);
        folder.run("render a.toml --seconds 0 --night --size 320x240 --zoom 0.7 --out a.png");
        let mut picture = png::Decoder::new(std::io::Cursor::new(folder.read("a.png"))).read_info().unwrap();
        let mut bytes = vec![0; picture.output_buffer_size().unwrap()];
        picture.next_frame(&mut bytes).unwrap();
        bytes.chunks(bytes.len() / (320 * 240)).filter(|pixel| pixel[1] > 60).count()
    });
    assert!(open > 50 && 2 * walled > open, "{walled} of {open} pixels");
}

#[test]
fn mistakes_are_refused_by_name() {
    let folder = Folder::new();
    for (line, word) in [
        ("run gone.toml --seconds 1", "gone.toml"),
        ("run bay.toml --seconds -1", "--seconds"),
        ("run bay.toml --seconds nan", "--seconds"),
        ("run bay.toml --seconds 1 --every 0", "--every"),
        ("run bay.toml --seconds 1 --out ./bay.toml", "overwrite"),
        ("run bay.toml --seconds 1 --out a --save ./a", "overwrite"),
        ("bench --fish 4000000000", "4000000000"),
        ("bench --workload lake", "uniform"),
        ("render bay.toml --seconds 1 --out a.jpg", ".png"),
        ("render bay.toml --seconds 0 --out a.png --school 0", "no fish"),
        ("terrain bay.toml", ".asc"),
    ] {
        assert_mentions(folder.refusal(line), &[word]);
    }
    let no_adapter = folder.command("bench").env("WGPU_BACKEND", "noop").output().unwrap();
    assert_mentions(String::from_utf8_lossy(&no_adapter.stderr), &["mesa-vulkan-drivers"]);
}

#[test]
fn a_closed_pipe_ends_a_run_quietly() {
    let folder = Folder::new();
    let mut run = folder
        .command("run bay.toml --seconds 9999 --every 0.05")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(run.stdout.take());
    let output = run.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn terrain_describes_a_file_and_a_scene_finds_it_beside_itself() {
    let folder = Folder::new();
    std::fs::create_dir(folder.0.path().join("maps")).unwrap();
    folder.write("maps/bed.raw", [0u16, 0, 0, 13_107, 13_107, 65_535].map(u16::to_be_bytes).concat());
    let expected =
        serde_json::json!({"columns": 3, "rows": 2, "min": -20.0, "max": -12.0, "mean": -16.8, "nodata_cells": 1});
    assert_eq!(
        folder.json("terrain maps/bed.raw --size 3x2 --height-range -20,20 --big-endian --nodata 65535"),
        expected
    );

    let terrain = "file = 'bed.raw'\nsize = [3, 2]\nheight_range = [-20, 20]\nbig_endian = true\n\
                   cell_size = 900\norigin = [-99, -99]";
    folder.write("maps/bay.toml", SCENE.replace("floor = -9", terrain));
    assert_eq!(keys(&folder.run("run maps/bay.toml --seconds 1")).len(), 73);
}

#[test]
fn bench_reports_every_workload_and_repeats_its_checksum() {
    let folder = Folder::new();
    let bench = |workload: &str| folder.json(&format!("bench --workload {workload} --fish 2500 --steps 2 --json"));
    for (workload, neighbours) in
        [("uniform", 26.0..34.0), ("ocean", 25.0..80.0), ("ball", 25.0..80.0), ("ponds", 2.0..9.0), ("crowd", 1e3..4e3)]
    {
        let report = bench(workload);
        assert!(neighbours.contains(&report["mean_neighbours"].as_f64().unwrap()), "{report}");
        assert!(
            report["workload"] == workload
                && report["fish"] == 2500
                && report["steps"] == 2
                && report["adapter"].is_string()
        );
        assert!(["ms_per_step", "ms_p99", "gpu_bytes"].iter().all(|key| report[key].as_f64().unwrap() > 0.0));
        assert_eq!(report["sampled_fish"] != 0, workload == "crowd");
    }
    let reef = bench("reef");
    assert!(
        reef["near_wall"].as_f64() >= Some(0.25) && reef["frightened"].as_f64() >= Some(0.05) && reef["fish"] == 2500,
        "{reef}"
    );
    assert_eq!(bench("crowd")["checksum"].as_str().unwrap(), bench("crowd")["checksum"]);
    assert_mentions(folder.run("bench --fish 1 --steps 1"), &["adapter", "neighbours", "ms"]);
}

#[test]
fn render_draws_day_night_and_an_animation() {
    let folder = Folder::new();
    let [day, night] = ["", " --night"].map(|flag| {
        folder.run(&format!("render bay.toml --seconds 1 --size 150x90 --out a.png{flag}"));
        let mut reader = png::Decoder::new(std::io::Cursor::new(folder.read("a.png"))).read_info().unwrap();
        let mut pixels = vec![0; 150 * 90 * 3];
        assert_eq!(reader.next_frame(&mut pixels).unwrap().buffer_size(), pixels.len());
        pixels.into_iter().map(u32::from).sum::<u32>()
    });
    assert!(day > 2 * night && night > 0);

    folder.run("render bay.toml --from 0.5 --seconds 1 --fps 10 --size 64x48 --out a.gif");
    assert_eq!(gif::Decoder::new(&folder.read("a.gif")[..]).unwrap().into_iter().flatten().count(), 6);
}
